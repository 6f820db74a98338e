//! Euler's way to finish a tour (1759), known also as Pósa's rotation.
//!
//! When a path is stuck, its end is joined to an earlier vertex and all that followed that vertex
//! is reversed. This moves the end, and is repeated, steering by distance, until the end stands
//! next to a vertex that was missed. It may give up, which proves nothing.

use super::Tours;
use super::rope::Rope;
use crate::kernels::routes::walk::Ends;
use crate::limits::{Budget, Stoppable};
use crate::math::graph::Adjacency;
use crate::math::random::Random;

/// How the path goes on while it can.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Opening {
    /// To any free vertex, as Euler did.
    Random,
    /// To the one with the fewest ways on, and of those the farthest from where the tour must end.
    Warnsdorff,
}

const UNKNOWN: u32 = u32::MAX;

/// Distances from one vertex, as far as they were needed.
struct Distances {
    distances: Vec<u32>,
    met: Vec<u32>,
}

impl Distances {
    fn new(order: usize) -> Self {
        Self { distances: vec![UNKNOWN; order], met: Vec::new() }
    }

    /// Spreads until it comes to a wanted vertex.
    fn spread(
        &mut self,
        adjacency: &Adjacency,
        from: u32,
        is_wanted: impl Fn(u32) -> bool,
    ) -> Option<u32> {
        self.met.drain(..).for_each(|vertex| self.distances[vertex as usize] = UNKNOWN);
        self.met.push(from);
        self.distances[from as usize] = 0;
        for done in 0.. {
            let vertex = *self.met.get(done)?;
            if is_wanted(vertex) {
                return Some(vertex);
            }
            for exit in adjacency.exits(vertex as usize) {
                if self.distances[exit.to as usize] == UNKNOWN {
                    self.distances[exit.to as usize] = self.distances[vertex as usize] + 1;
                    self.met.push(exit.to);
                }
            }
        }
        None
    }
}

pub struct Repair<'a> {
    tours: &'a Tours,
    rope: Rope,
    /// Kept out of the path until all the rest are in.
    last: Option<u32>,
    free_neighbors: Vec<u32>,
    field: Distances,
    random: Random,
}

impl<'a> Repair<'a> {
    /// The vertices of a tour of an undirected graph that has no plain obstacle.
    pub fn run(
        tours: &'a Tours,
        opening: Opening,
        seed: u64,
        budget: &Budget,
    ) -> Stoppable<Option<Vec<u32>>> {
        let (adjacency, order, mut random) =
            (&tours.adjacency, tours.graph.order, Random::new(seed));
        let Some((start, last, is_backward)) = choose_ends(tours, seed, &mut random) else {
            return Ok(None);
        };
        let mut remoteness = Distances::new(order);
        remoteness.spread(adjacency, last.unwrap_or(start), |_| false);
        let free_neighbors =
            (0..order).map(|vertex| adjacency.exits(vertex).len() as u32).collect();
        let mut repair = Self {
            tours,
            rope: Rope::new(order, start),
            last,
            free_neighbors,
            field: Distances::new(order),
            random,
        };
        while repair.rope.len() < order {
            budget.check()?;
            let exits = adjacency.exits(repair.rope.end() as usize);
            exits.iter().for_each(|exit| repair.free_neighbors[exit.to as usize] -= 1);
            if !repair.free_the_end(budget)? {
                return Ok(None);
            }
            let salt = repair.random.bits() | 1;
            let luck = |vertex: u32| (u64::from(vertex) + 1).wrapping_mul(salt);
            let next = repair.free_moves().min_by_key(|&vertex| match opening {
                Opening::Random => (0, 0, luck(vertex)),
                Opening::Warnsdorff => (
                    repair.free_neighbors[vertex as usize],
                    !remoteness.distances[vertex as usize],
                    luck(vertex),
                ),
            });
            next.into_iter().for_each(|next| repair.rope.push(next));
        }
        let mut vertices = repair.rope.in_order();
        if is_backward {
            vertices.reverse();
        }
        Ok(Some(vertices))
    }

    fn is_free(&self, vertex: u32) -> bool {
        !self.rope.contains(vertex)
            && (self.last != Some(vertex) || self.rope.len() + 1 == self.tours.graph.order)
    }

    fn free_moves(&self) -> impl Iterator<Item = u32> {
        let exits = self.tours.adjacency.exits(self.rope.end() as usize);
        exits.iter().map(|exit| exit.to).filter(|&vertex| self.is_free(vertex))
    }

    /// Rotates until the end has a free neighbour.
    fn free_the_end(&mut self, budget: &Budget) -> Stoppable<bool> {
        if self.free_moves().next().is_some() {
            return Ok(true);
        }
        let (adjacency, end) = (&self.tours.adjacency, self.rope.end());
        // A rotation keeps the end's colour, so only the other colour can be reached.
        let differs = |vertex: u32| {
            self.tours.colors.as_ref().is_none_or(|all| all[vertex as usize] != all[end as usize])
        };
        let mut field = std::mem::replace(&mut self.field, Distances::new(0));
        let Some(target) =
            field.spread(adjacency, end, |vertex| self.is_free(vertex) && differs(vertex))
        else {
            return Ok(false);
        };
        field.spread(adjacency, target, |vertex| vertex == end);
        let radius = field.distances[end as usize];
        for _ in 0..40 * (radius + 25) {
            budget.check()?;
            let end = self.rope.end();
            // Each stay makes a place look farther off, so the end cannot circle for ever.
            if field.distances[end as usize] == UNKNOWN {
                field.met.push(end);
                field.distances[end as usize] = radius + 2;
            }
            field.distances[end as usize] += 2;
            let rotations = adjacency
                .exits(end as usize)
                .iter()
                .filter_map(|exit| Some((exit.to, self.rope.after(exit.to)?)));
            let appeal = |&(_, new_end): &(u32, u32)| {
                let distance =
                    Some(field.distances[new_end as usize]).filter(|&known| known != UNKNOWN);
                distance.unwrap_or(radius + 2) * 4 + self.random.below(12) as u32
            };
            let Some((pivot, _)) =
                rotations.filter(|&(_, new_end)| new_end != end).min_by_key(appeal)
            else {
                break;
            };
            self.rope.reverse_after(pivot);
            if self.free_moves().next().is_some() {
                self.field = field;
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// The first vertex, any fixed last one, and whether the path must then be read backwards.
fn choose_ends(tours: &Tours, seed: u64, random: &mut Random) -> Option<(u32, Option<u32>, bool)> {
    let exits = |vertex: u32| tours.adjacency.exits(vertex as usize);
    // The first try starts where there is least room; later ones roam, except for a vertex that
    // must be an end.
    let mut pick = |vertices: &[u32]| {
        let tightest = vertices.iter().copied().min_by_key(|&vertex| exits(vertex).len())?;
        Some(if seed == 0 || exits(tightest).len() < 2 {
            tightest
        } else {
            vertices[random.below(vertices.len())]
        })
    };
    match tours.ends {
        Ends { closed: true, .. } if tours.graph.order < 3 => None,
        Ends { closed: true, .. } => {
            let start = (0..tours.graph.order as u32).min_by_key(|&vertex| exits(vertex).len())?;
            let around: Vec<u32> =
                exits(start).iter().map(|exit| exit.to).filter(|&other| other != start).collect();
            Some((start, Some(pick(&around)?), false))
        }
        Ends { start: Some(start), end, .. } => Some((start, end, false)),
        Ends { end: Some(end), .. } => Some((end, None, true)),
        _ => Some((pick(&tours.possible_ends()[0])?, None, false)),
    }
}
