//! Turns any three tiles on two rings that share a stretch, for blocks that have no square of four
//! cells.
//!
//! The gap goes round either ring in laps. Two shuffles that disturb just one place in common make,
//! as a commutator, a turn of three tiles. Any other three are first brought to those places, and
//! afterwards taken back.

use crate::limits::{Budget, Stoppable};

/// The number of a lap. Its last bit tells the direction.
type Lap = u8;
type Triple = [u16; 3];

const UNSEEN: Lap = Lap::MAX;

pub struct Laps {
    junction: usize,
    /// The cells of both rings but the junction. A place is a number in this list.
    pub cells: Vec<usize>,
    /// The cells that the gap passes on each lap.
    routes: [Vec<usize>; 4],
    /// Where each lap takes the tile on each place.
    images: [Vec<u16>; 4],
    /// Laps that turn the three tiles on `turned`, each to the place of the next.
    turn: Vec<Lap>,
    turned: Triple,
    /// For any three places, the first lap on the way from them to `turned`.
    first_laps: Vec<Lap>,
}

fn undone(laps: &[Lap]) -> Vec<Lap> {
    laps.iter().rev().map(|lap| lap ^ 1).collect()
}

fn conjugate(laps: &[Lap], setup: &[Lap]) -> Vec<Lap> {
    [setup, laps, &undone(setup)].concat()
}

fn commutator(one: &[Lap], other: &[Lap]) -> Vec<Lap> {
    [conjugate(other, one), undone(other)].concat()
}

impl Laps {
    /// Each ring is given without the junction, where the gap stands. `None` if no turn of three
    /// tiles was found.
    pub fn new(
        junction: usize,
        rings: [Vec<usize>; 2],
        budget: &Budget,
    ) -> Stoppable<Option<Self>> {
        let mut cells = rings.concat();
        cells.sort_unstable();
        cells.dedup();
        budget.reserve_items::<(Lap, Triple)>(cells.len().saturating_pow(3))?;
        let mut routes = [0, 0, 1, 1].map(|ring| rings[ring].clone());
        // Laps 1 and 3 are laps 0 and 2 the other way round.
        routes[1].reverse();
        routes[3].reverse();
        let place = |cell: &usize| cells.partition_point(|other| other < cell);
        let images = routes.each_ref().map(|route| {
            let mut image: Vec<u16> = (0..cells.len() as u16).collect();
            let behind = route.iter().cycle().skip(route.len() - 1);
            for (from, to) in route.iter().zip(behind) {
                image[place(from)] = place(to) as u16;
            }
            image
        });
        let mut laps = Self {
            junction,
            cells,
            routes,
            images,
            turn: vec![],
            turned: [0; 3],
            first_laps: vec![],
        };
        let Some(found) = laps.find_turn(budget)? else { return Ok(None) };
        (laps.turn, laps.turned) = found;
        laps.first_laps = laps.find_first_laps(budget)?;
        Ok(Some(laps))
    }

    fn after(&self, place: u16, laps: &[Lap]) -> u16 {
        laps.iter().fold(place, |place, &lap| self.images[lap as usize][place as usize])
    }

    fn find_turn(&self, budget: &Budget) -> Stoppable<Option<(Vec<Lap>, Triple)>> {
        let places = self.cells.len();
        let small = commutator(&[0], &[2]);
        let setups = (0..places)
            .flat_map(|one| (0..places).map(move |other| [vec![0; other], vec![2; one]].concat()));
        let others = setups.map(|setup| commutator(&small, &conjugate(&small, &setup)));
        for laps in [small.clone()].into_iter().chain(others) {
            budget.check()?;
            let moved: Vec<u16> =
                (0..places as u16).filter(|&place| self.after(place, &laps) != place).collect();
            if let [first, _, _] = moved[..] {
                let second = self.after(first, &laps);
                let third = self.after(second, &laps);
                return Ok(Some((laps, [first, second, third])));
            }
        }
        Ok(None)
    }

    fn index(&self, triple: Triple) -> usize {
        triple.iter().fold(0, |index, &place| index * self.cells.len() + place as usize)
    }

    /// A breadth-first search over triples of places, outwards from `turned`.
    fn find_first_laps(&self, budget: &Budget) -> Stoppable<Vec<Lap>> {
        let mut first_laps = vec![UNSEEN; self.cells.len().pow(3)];
        let mut queue = vec![self.turned];
        let mut next = 0;
        while let Some(&triple) = queue.get(next) {
            budget.check()?;
            for lap in 0..4 {
                let reached = triple.map(|place| self.after(place, &[lap]));
                if first_laps[self.index(reached)] == UNSEEN {
                    first_laps[self.index(reached)] = lap ^ 1;
                    queue.push(reached);
                }
            }
            next += 1;
        }
        Ok(first_laps)
    }

    /// The way of the gap that takes the tile on each of three cells to the next, and leaves all
    /// others as they were. The laps allow every even permutation (Wilson, 1974), so any three
    /// places have a first lap.
    pub fn turning(&self, cells: [usize; 3]) -> impl Iterator<Item = usize> {
        let mut triple = cells.map(|cell| self.cells.partition_point(|&other| other < cell) as u16);
        let mut setup = Vec::new();
        while triple != self.turned {
            let lap = self.first_laps[self.index(triple)];
            triple = triple.map(|place| self.after(place, &[lap]));
            setup.push(lap);
        }
        let route = |lap: Lap| self.routes[lap as usize].iter().copied().chain([self.junction]);
        conjugate(&self.turn, &setup).into_iter().flat_map(route)
    }
}
