//! The holes of a board, numbered in reading order, and the jumps between them.

use crate::kernels::moves::Metric;
use crate::math::grid::Shape;
use crate::math::lattice::{Lattice, Step};
use crate::math::sorting::StableSort;

pub const MAX_HOLES: usize = 512;

/// Whether each hole holds a peg.
pub type Position = Vec<bool>;

/// A peg leaps `order` pegs in line along one of `steps`, either way, and takes them all.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    pub order: usize,
    pub steps: Vec<Step>,
}

impl Default for Rule {
    fn default() -> Self {
        Self::along(Lattice::Square)
    }
}

impl Rule {
    /// The usual jump, over one neighbor.
    pub fn along(lattice: Lattice) -> Self {
        let forward = lattice.steps().iter().copied().filter(|&step| step > (0, 0));
        Self { order: 1, steps: forward.collect() }
    }

    /// Each step and its opposite, once.
    pub fn directions(&self) -> Vec<Step> {
        let mut all: Vec<Step> =
            self.steps.iter().flat_map(|&(down, right)| [(down, right), (-down, -right)]).collect();
        all.stable_sort();
        all.dedup();
        all
    }
}

#[derive(Clone, Debug)]
pub struct Jump {
    pub from: usize,
    pub over: Vec<usize>,
    pub to: usize,
}

impl Jump {
    /// The holes that the jump empties.
    pub fn emptied(&self) -> impl Iterator<Item = usize> + '_ {
        self.over.iter().copied().chain([self.from])
    }

    pub fn changed(&self) -> impl Iterator<Item = usize> + '_ {
        self.emptied().chain([self.to])
    }

    pub fn is_legal(&self, position: &[bool]) -> bool {
        !position[self.to] && self.emptied().all(|hole| position[hole])
    }

    pub fn after(&self, position: &[bool]) -> Position {
        let mut next = position.to_vec();
        for hole in self.changed() {
            next[hole] ^= true;
        }
        next
    }
}

#[derive(Clone)]
pub struct Layout {
    pub shape: Shape,
    pub rule: Rule,
    /// The cell of each hole.
    pub cells: Vec<usize>,
    pub jumps: Vec<Jump>,
}

impl Layout {
    pub fn new(shape: Shape, rule: Rule) -> Self {
        let directions = rule.directions();
        let mut layout = Self { cells: shape.cells().collect(), shape, rule, jumps: Vec::new() };
        for from in 0..layout.holes() {
            for &step in &directions {
                let line = std::iter::successors(Some(layout.cells[from]), |&cell| {
                    layout.shape.step(cell, step)
                });
                let length = layout.rule.order + 1;
                let mut over: Vec<usize> =
                    line.skip(1).take(length).map(|cell| layout.hole(cell)).collect();
                if over.len() == length
                    && let Some(to) = over.pop()
                {
                    layout.jumps.push(Jump { from, over, to });
                }
            }
        }
        layout
    }

    pub fn holes(&self) -> usize {
        self.cells.len()
    }

    /// The number of the hole at a cell of the shape.
    pub fn hole(&self, cell: usize) -> usize {
        self.cells.partition_point(|&earlier| earlier < cell)
    }

    /// The row and column of a hole.
    pub fn place(&self, hole: usize) -> (usize, usize) {
        self.shape.position(self.cells[hole])
    }

    /// Visits each legal move with the position after it: a jump, or in the metric of moves, any
    /// chain of them by one peg. It stops at the first for which `visit` gives an error.
    pub fn each_move<E>(
        &self,
        position: &[bool],
        metric: Metric,
        visit: &mut impl FnMut(&[usize], &Position) -> Result<(), E>,
    ) -> Result<(), E> {
        self.extend(position, metric, &mut Vec::new(), visit)
    }

    fn extend<E>(
        &self,
        position: &[bool],
        metric: Metric,
        chain: &mut Vec<usize>,
        visit: &mut impl FnMut(&[usize], &Position) -> Result<(), E>,
    ) -> Result<(), E> {
        let jumper = chain.last().map(|&last| self.jumps[last].to);
        for (number, jump) in self.jumps.iter().enumerate() {
            if jumper.is_none_or(|hole| hole == jump.from) && jump.is_legal(position) {
                let after = jump.after(position);
                chain.push(number);
                visit(chain, &after)?;
                if metric == Metric::Move {
                    self.extend(&after, metric, chain, visit)?;
                }
                chain.pop();
            }
        }
        Ok(())
    }

    pub fn lone_peg(&self, hole: usize) -> Position {
        (0..self.holes()).map(|other| other == hole).collect()
    }
}
