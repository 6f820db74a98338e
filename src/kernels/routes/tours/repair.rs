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

/// What is done to the path. It is told to an observer, so that a test can follow the method.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(test), expect(dead_code))]
pub enum Change {
    Add(u32),
    ReverseAfter(u32),
}

const UNKNOWN: u32 = u32::MAX;

/// Distances from one vertex, as far as they were needed.
#[derive(Default)]
struct Distances {
    of: Vec<u32>,
    /// The vertices that have one, so that the next search need not clear them all.
    known: Vec<u32>,
}

impl Distances {
    fn new(order: usize) -> Self {
        Self { of: vec![UNKNOWN; order], known: Vec::new() }
    }

    fn set(&mut self, vertex: u32, distance: u32) {
        self.of[vertex as usize] = distance;
        self.known.push(vertex);
    }

    /// Searches breadth first until it comes to a wanted vertex.
    fn search(
        &mut self,
        adjacency: &Adjacency,
        from: u32,
        is_wanted: impl Fn(u32) -> bool,
    ) -> Option<u32> {
        for vertex in self.known.drain(..) {
            self.of[vertex as usize] = UNKNOWN;
        }
        self.set(from, 0);
        let mut done = 0;
        loop {
            let vertex = *self.known.get(done)?;
            if is_wanted(vertex) {
                return Some(vertex);
            }
            for exit in adjacency.exits(vertex as usize) {
                if self.of[exit.to as usize] == UNKNOWN {
                    self.set(exit.to, self.of[vertex as usize] + 1);
                }
            }
            done += 1;
        }
    }
}

/// Where a path is begun, and where it must end.
struct Course {
    first: u32,
    last: Option<u32>,
    /// Whether the tour is the path read backwards.
    is_backward: bool,
}

pub struct Repair<'a> {
    tours: &'a Tours,
    rope: Rope,
    /// Kept out of the path until all the rest are in.
    last: Option<u32>,
    distances: Distances,
    random: Random,
}

impl<'a> Repair<'a> {
    /// The vertices of a tour of an undirected graph that has no plain obstacle, or `None` if it
    /// gives up.
    pub fn run(
        tours: &'a Tours,
        opening: Opening,
        seed: u64,
        budget: &Budget,
    ) -> Stoppable<Option<Vec<u32>>> {
        Self::run_observed(tours, opening, seed, budget, |_| {})
    }

    pub fn run_observed(
        tours: &'a Tours,
        opening: Opening,
        seed: u64,
        budget: &Budget,
        mut observe: impl FnMut(Change),
    ) -> Stoppable<Option<Vec<u32>>> {
        let adjacency = &tours.adjacency;
        let order = tours.graph.order;
        let mut random = Random::new(seed);
        let Some(Course { first, last, is_backward }) = choose_ends(tours, seed, &mut random)
        else {
            return Ok(None);
        };
        let mut from_finish = Distances::new(order);
        from_finish.search(adjacency, last.unwrap_or(first), |_| false);
        let mut free_neighbors: Vec<_> =
            (0..order).map(|vertex| adjacency.exits(vertex).len() as u32).collect();
        let rope = Rope::new(order, first);
        let mut repair = Self { tours, rope, last, distances: Distances::new(order), random };
        observe(Change::Add(first));
        while repair.rope.len() < order {
            budget.check()?;
            for neighbor in adjacency.neighbors(repair.rope.end() as usize) {
                free_neighbors[neighbor] -= 1;
            }
            if repair.is_stuck() && !repair.free_the_end(budget, &mut observe)? {
                return Ok(None);
            }
            // One draw puts all the candidates in a random order.
            let multiplier = repair.random.bits() | 1;
            let rank = |&vertex: &u32| {
                let tie_break = (u64::from(vertex) + 1).wrapping_mul(multiplier);
                let nearness = !from_finish.of[vertex as usize];
                match opening {
                    Opening::Random => (0, 0, tie_break),
                    Opening::Warnsdorff => (free_neighbors[vertex as usize], nearness, tie_break),
                }
            };
            let next = repair.free_moves().min_by_key(rank).expect("the end is not stuck");
            repair.rope.push(next);
            observe(Change::Add(next));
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
        self.tours.adjacency.targets(self.rope.end()).filter(|&vertex| self.is_free(vertex))
    }

    fn is_stuck(&self) -> bool {
        self.free_moves().next().is_none()
    }

    /// Rotates until the end has a free neighbor, and tells whether that came about.
    fn free_the_end(
        &mut self,
        budget: &Budget,
        observe: &mut impl FnMut(Change),
    ) -> Stoppable<bool> {
        let Some(radius) = self.measure_from_nearest_free() else { return Ok(false) };
        for _ in 0..40 * (radius + 25) {
            budget.check()?;
            let Some(pivot) = self.best_pivot(radius + 2) else { break };
            self.rope.reverse_after(pivot);
            observe(Change::ReverseAfter(pivot));
            if !self.is_stuck() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Finds the distances from the nearest free vertex that the end could come next to, and gives
    /// that of the end.
    fn measure_from_nearest_free(&mut self) -> Option<u32> {
        let adjacency = &self.tours.adjacency;
        let end = self.rope.end();
        // A rotation keeps the end's color, so only the other color can be reached.
        let colors = self.tours.colors.as_ref();
        let differs = |vertex: u32| {
            colors.is_none_or(|colors| colors[vertex as usize] != colors[end as usize])
        };
        let mut distances = std::mem::take(&mut self.distances);
        let target = distances.search(adjacency, end, |to| self.is_free(to) && differs(to));
        self.distances = distances;
        self.distances.search(adjacency, target?, |vertex| vertex == end);
        Some(self.distances.of[end as usize])
    }

    /// The neighbor of the end whose rotation brings the end nearest, give or take a random
    /// little. A vertex without a distance counts as `far`.
    fn best_pivot(&mut self, far: u32) -> Option<u32> {
        let end = self.rope.end();
        // Each stay makes a place look farther off, so the end cannot circle forever.
        if self.distances.of[end as usize] == UNKNOWN {
            self.distances.set(end, far);
        }
        self.distances.of[end as usize] += 2;
        let exits = self.tours.adjacency.exits(end as usize).iter();
        let rotations = exits.filter_map(|exit| Some((exit.to, self.rope.after(exit.to)?)));
        let score = |&(_, new_end): &(u32, u32)| {
            let distance = match self.distances.of[new_end as usize] {
                UNKNOWN => far,
                known => known,
            };
            4 * distance + self.random.below(12) as u32
        };
        let (pivot, _) = rotations.filter(|&(_, new_end)| new_end != end).min_by_key(score)?;
        Some(pivot)
    }
}

fn choose_ends(tours: &Tours, seed: u64, random: &mut Random) -> Option<Course> {
    let degree = |&vertex: &u32| tours.adjacency.exits(vertex as usize).len();
    // The first try starts where there is least room. Later ones start anywhere, unless there is a
    // vertex that must be an end.
    let mut pick = |vertices: &[u32]| {
        let tightest = vertices.iter().copied().min_by_key(degree)?;
        let must = seed == 0 || degree(&tightest) < 2;
        Some(if must { tightest } else { vertices[random.below(vertices.len())] })
    };
    let forward = |first, last| Some(Course { first, last, is_backward: false });
    match tours.ends {
        Ends { closed: true, .. } if tours.graph.order < 3 => None,
        // A closed tour is a path that ends next to its start.
        Ends { closed: true, .. } => {
            let first = (0..tours.graph.order as u32).min_by_key(degree)?;
            let neighbors = tours.adjacency.targets(first);
            let others: Vec<u32> = neighbors.filter(|&other| other != first).collect();
            forward(first, Some(pick(&others)?))
        }
        Ends { start: Some(start), end, .. } => forward(start, end),
        Ends { end: Some(end), .. } => Some(Course { first: end, last: None, is_backward: true }),
        _ => forward(pick(&tours.possible_ends()[0])?, None),
    }
}
