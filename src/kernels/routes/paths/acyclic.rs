//! Where the arrows make no cycle, every path is simple, and the counts add up in topological
//! order.

use num_bigint::BigUint;

use super::Problem;
use crate::kernels::frontier::{Choice, Next, Sweep};
use crate::limits::{Budget, Stoppable};
use crate::math::graph::{Adjacency, Exit};

pub struct Acyclic {
    adjacency: Adjacency,
    /// Vertices in an order that every useful arrow follows, up to the end.
    order: Vec<u32>,
    start: u32,
    end: u32,
}

impl Acyclic {
    /// `None` without arrows, or if a cycle lies before the end. The ends differ.
    pub(super) fn new(&Problem { ref graph, start, end }: &Problem) -> Option<Self> {
        if !graph.directed {
            return None;
        }
        let mut acyclic = Self { adjacency: graph.adjacency(), order: Vec::new(), start, end };
        // Kahn's method: a vertex takes its place once all that lead to it have theirs.
        let mut entrances = vec![0usize; graph.order];
        for exit in (0..graph.order as u32).flat_map(|vertex| acyclic.exits(vertex)) {
            entrances[exit.to as usize] += 1;
        }
        let mut order: Vec<_> =
            (0..graph.order as u32).filter(|&vertex| entrances[vertex as usize] == 0).collect();
        let mut done = 0;
        while *order.get(done)? != end {
            for exit in acyclic.exits(order[done]) {
                entrances[exit.to as usize] -= 1;
                if entrances[exit.to as usize] == 0 {
                    order.push(exit.to);
                }
            }
            done += 1;
        }
        order.truncate(done);
        acyclic.order = order;
        Some(acyclic)
    }

    /// Those that a simple path could take.
    fn exits(&self, from: u32) -> impl Iterator<Item = &Exit> {
        let is_useful = move |to: u32| from != self.end && to != from && to != self.start;
        self.adjacency.exits(from as usize).iter().filter(move |exit| is_useful(exit.to))
    }

    /// It reads each arrow once, where the sweep would carry every open path through every step.
    pub fn count(&self, budget: &Budget) -> Stoppable<BigUint> {
        let mut counts = vec![BigUint::ZERO; self.adjacency.order()];
        counts[self.start as usize] = 1u8.into();
        for &vertex in &self.order {
            budget.check()?;
            let count = std::mem::take(&mut counts[vertex as usize]);
            for exit in self.exits(vertex) {
                counts[exit.to as usize] += &count;
            }
        }
        Ok(counts.swap_remove(self.end as usize))
    }
}

/// A step for each vertex. A state is the vertex that the path has come to, which waits for its
/// step.
impl Sweep for Acyclic {
    type State = u64;
    type Step = u32;

    fn steps(&self) -> usize {
        self.order.len()
    }

    fn start(&self) -> u64 {
        self.start.into()
    }

    fn step(&self, number: usize) -> u32 {
        self.order[number]
    }

    fn choices(&self, &vertex: &u32, &at: &u64, mut visit: impl FnMut(Choice, Next<u64>)) {
        if at != u64::from(vertex) {
            return visit(Choice::Nothing, Next::State(at));
        }
        for exit in self.exits(vertex) {
            let next = if exit.to == self.end { Next::Solved } else { Next::State(exit.to.into()) };
            visit(Choice::One(exit.edge() as u32), next);
        }
    }

    fn most_choices(&self, &vertex: &u32) -> u64 {
        self.exits(vertex).count().max(1) as u64
    }

    fn invariant(&self, _: &u32, _: &u64) -> u64 {
        0
    }

    fn is_solution(&self, _: &u64) -> bool {
        false
    }
}
