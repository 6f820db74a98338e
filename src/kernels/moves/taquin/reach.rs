//! Decides a taquin of one gap without searching. Once the gap is on its last cell, its round trips
//! shuffle each block apart from the others: a ring only turns, and any other block allows exactly
//! the even permutations (Wilson, 1974; his one exception has odd circuits, so is never made of
//! grid cells). Tiles outside the blocks come back unmoved.

use super::site::PathFinder;
use super::{GAP, Label, Taquin, gap_of, slide_along};
use crate::math::connectivity::{Block, blocks};
use crate::math::sorting::StableSort;

#[derive(Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// Every move is one exchange and one step of the gap, but these two numbers differ in parity.
    Parity { exchanges: usize, gap_steps: usize },
    /// The gap cannot get to its place.
    GapCutOff,
    /// With the gap brought home, these cells hold other tiles than the goal wants, and can never
    /// trade them.
    Confined(Vec<usize>),
    /// The tiles round this ring are in another order.
    Ring(Vec<usize>),
    /// With the gap brought home, the tiles of this block need an odd number of exchanges.
    BlockParity(Vec<usize>),
}

/// The first steps of a solution, after which each block can be put right by itself.
pub(super) struct Plan {
    pub gap_path: Vec<usize>,
    pub labels: Vec<Label>,
    pub blocks: Vec<Block>,
}

fn sorted_by_label(cells: &[usize], labels: &[Label]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..cells.len()).collect();
    order.stable_sort_by_key(|&index| labels[cells[index]]);
    order
}

/// Where the tiles on some cells are to go, all as places in the list of those cells.
pub(super) struct Assignment {
    pub homes: Vec<usize>,
    /// Two tiles that are alike, and so could trade homes.
    pub twins: Option<(usize, usize)>,
}

impl Assignment {
    pub fn new(cells: &[usize], labels: &[Label], goal: &[Label]) -> Option<Self> {
        let tiles = sorted_by_label(cells, labels);
        let mut homes = vec![0; cells.len()];
        for (&tile, home) in tiles.iter().zip(sorted_by_label(cells, goal)) {
            if goal[cells[home]] != labels[cells[tile]] {
                return None;
            }
            homes[tile] = home;
        }
        let twins = tiles.windows(2).find(|pair| labels[cells[pair[0]]] == labels[cells[pair[1]]]);
        Some(Self { homes, twins: twins.map(|pair| (pair[0], pair[1])) })
    }

    /// The fewest exchanges that send every tile home.
    pub fn exchanges(&self) -> usize {
        let mut homes = self.homes.clone();
        let mut exchanges = 0;
        for place in 0..homes.len() {
            while homes[place] != place {
                let home = homes[place];
                homes.swap(place, home);
                exchanges += 1;
            }
        }
        exchanges
    }
}

/// How many places back along a ring its tiles must move.
pub(super) fn turns(ring: &[usize], labels: &[Label], goal: &[Label]) -> Option<usize> {
    let fits = |turns: usize| {
        (0..ring.len()).all(|at| labels[ring[(at + turns) % ring.len()]] == goal[ring[at]])
    };
    (0..ring.len()).find(|&turns| fits(turns))
}

impl Taquin {
    fn parity(&self, gap_steps: usize) -> Option<Obstacle> {
        let cells: Vec<usize> = (0..self.site.area()).collect();
        let assignment = Assignment::new(&cells, &self.start, &self.goal)?;
        // Two like tiles can trade homes, which changes the parity.
        if assignment.twins.is_some() {
            return None;
        }
        let exchanges = assignment.exchanges();
        (exchanges % 2 != gap_steps % 2).then_some(Obstacle::Parity { exchanges, gap_steps })
    }

    pub(super) fn plan(&self) -> Result<Plan, Obstacle> {
        let gap_path = PathFinder::new(&self.site).path(
            gap_of(&self.start),
            |_| true,
            |cell| self.goal[cell] == GAP,
        );
        let &home = gap_path.last().ok_or(Obstacle::GapCutOff)?;
        if let Some(obstacle) = self.parity(gap_path.len() - 1) {
            return Err(obstacle);
        }
        let mut labels = self.start.clone();
        slide_along(&mut labels, &gap_path);
        let neighbors = |cell: usize| self.site.neighbors[cell].iter().copied();
        let mut blocks = blocks(self.site.area(), home, neighbors);
        blocks.retain(Block::has_cycle);
        let mut is_fixed = vec![true; labels.len()];
        for block in &blocks {
            let cells = &block.vertices;
            for &cell in cells {
                is_fixed[cell] = false;
            }
            let Some(assignment) = Assignment::new(cells, &labels, &self.goal) else {
                return Err(Obstacle::Confined(cells.clone()));
            };
            if block.is_ring() && turns(cells, &labels, &self.goal).is_none() {
                return Err(Obstacle::Ring(cells.clone()));
            }
            if assignment.twins.is_none() && assignment.exchanges() % 2 == 1 {
                return Err(Obstacle::BlockParity(cells.clone()));
            }
        }
        match (0..labels.len()).find(|&cell| is_fixed[cell] && labels[cell] != self.goal[cell]) {
            Some(cell) => Err(Obstacle::Confined(vec![cell])),
            None => Ok(Plan { gap_path, labels, blocks }),
        }
    }
}
