//! Magic tours: with the cells numbered in the order of the visits, every row and column has one
//! sum. This file has the rules, and the proofs that there is none.

mod listing;
mod numbering;
mod quartes;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Tours;
use crate::kernels::backtracking;
use crate::kernels::routes::walk::Ends;
use crate::kernels::share::Share;
use crate::limits::{Budget, Stop, Stoppable};
use crate::math::graph::Adjacency;
use crate::math::grid::Shape;
use crate::math::random::Random;
use numbering::Numbering;

const LONGEST_SIDE_SEARCHED: usize = 32;

/// The vertices in the order of their numbers. A closed tour does not repeat the first.
pub type Route = Vec<u32>;

/// Why no tour is magic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// The rows cannot share the total equally.
    Indivisible { total: u64 },
    /// Every move changes color and the side is odd, so the first two rows have sums of unlike
    /// parity.
    OddSide,
    /// Every move changes color and the side is 4k + 2, so two equal sums of even numbers would be
    /// odd.
    SinglyEvenSide,
}

/// A square board, which may lack cells, and the moves on it.
pub struct MagicTours {
    side: usize,
    /// The row and the column of each vertex. Columns are numbered on from the rows.
    lines: Vec<[usize; 2]>,
    adjacency: Adjacency,
    /// The start of a closed tour is the vertex numbered 1.
    ends: Ends,
    /// A symmetry that must keep the tour's edges.
    kept_by: Option<Vec<u32>>,
    /// Where each rotation and reflection of the board sends each vertex.
    symmetries: Vec<Vec<u32>>,
    changes_color: bool,
    has_quartes: bool,
}

impl MagicTours {
    /// The vertices of the tours are the cells of the shape, in order.
    pub fn new(tours: &Tours, shape: &Shape, symmetries: Vec<Vec<u32>>) -> Arc<Self> {
        let Tours { graph, adjacency, ends, kept_by, .. } = tours;
        let side = shape.width;
        let positions: Vec<_> = shape.cells().map(|cell| shape.position(cell)).collect();
        let steps = || {
            graph.edges.iter().map(|edge| {
                let [from, to] = edge.map(|vertex| positions[vertex as usize]);
                (from.0.abs_diff(to.0), from.1.abs_diff(to.1))
            })
        };
        let is_knight = steps().all(|(down, across)| down * across == 2);
        Arc::new(Self {
            side,
            lines: positions.iter().map(|&(row, column)| [row, side + column]).collect(),
            adjacency: adjacency.clone(),
            ends: *ends,
            kept_by: kept_by.clone(),
            symmetries,
            changes_color: steps().all(|(down, across)| (down + across) % 2 == 1),
            has_quartes: is_knight && shape.is_rectangle() && side.is_multiple_of(4),
        })
    }

    fn order(&self) -> usize {
        self.lines.len()
    }

    fn is_full(&self) -> bool {
        self.order() == self.side * self.side
    }

    fn total(&self) -> u64 {
        let order = self.order() as u64;
        order * (order + 1) / 2
    }

    /// That of a checkerboard: 0 or 1.
    fn color(&self, vertex: u32) -> usize {
        let [row, column] = self.lines[vertex as usize];
        (row + column) % 2
    }

    /// Where the number 1 may stand.
    fn starts(&self) -> impl Iterator<Item = u32> + '_ {
        (0..self.order() as u32).filter(|&cell| self.ends.start.is_none_or(|start| start == cell))
    }

    /// Whether the first and the last number may stand on these vertices.
    fn allows_ends(&self, first: u32, last: u32) -> bool {
        // A closed tour of two cells would make one move twice.
        let closes = || self.order() > 2 && self.adjacency.leads(last, first);
        self.ends.allow(first, last) && (!self.ends.closed || closes())
    }

    fn is_symmetric(&self, route: &[u32]) -> bool {
        let Some(image) = &self.kept_by else { return true };
        let onward = route[1..].iter().chain(self.ends.closed.then_some(&route[0]));
        let edge = |a: u32, b: u32| [a.min(b), a.max(b)];
        let edges: FxHashSet<_> = route.iter().zip(onward).map(|(&a, &b)| edge(a, b)).collect();
        edges.iter().all(|&[a, b]| edges.contains(&edge(image[a as usize], image[b as usize])))
    }

    /// Whether a magic tour stays so when it is walked backwards, which takes each number from one
    /// total. It does if all lines have equally many cells.
    pub fn is_reversible(&self) -> bool {
        let mut cells = vec![0; 2 * self.side];
        for &line in self.lines.iter().flatten() {
            cells[line] += 1;
        }
        cells.iter().all(|&count| count == cells[0])
    }

    pub fn obstacle(&self) -> Option<Obstacle> {
        if !self.total().is_multiple_of(self.side as u64) {
            return Some(Obstacle::Indivisible { total: self.total() });
        }
        if !self.changes_color || !self.is_full() || self.side == 1 {
            return None;
        }
        match self.side % 4 {
            0 => None,
            2 => Some(Obstacle::SinglyEvenSide),
            _ => Some(Obstacle::OddSide),
        }
    }

    fn check_size(&self) -> Stoppable<()> {
        if self.side > LONGEST_SIDE_SEARCHED {
            return Err(Stop::TooLarge("a magic tour is sought on at most 32 by 32 cells"));
        }
        Ok(())
    }

    pub fn count(self: &Arc<Self>, share: Share, budget: &Budget) -> Stoppable<u128> {
        self.check_size()?;
        backtracking::count(&Numbering::new(self.clone(), 0), share, budget)
    }
}

/// A number below 50 that looks random, but depends only on the seed, the depth and the choice.
fn jitter(seed: u64, depth: usize, choice: u32) -> i64 {
    // The three lie in bits of their own: a depth is at most 1,024, and a choice below 2^20.
    let key = seed << 32 | (depth as u64) << 20 | u64::from(choice);
    (Random::new(key).bits() % 50) as i64
}
