//! Backtracking: list the solutions of a tree of choices, find one, or count them in parts.
//!
//! A puzzle brings a [`Tree`]. A solution is given as the choices that lead to it.

mod parts;
mod walker;

pub use parts::{ParallelListing, count};
pub use walker::Walker;

use super::Outcome;
use crate::limits::{Budget, Stoppable};

/// A partial solution that can be extended by a choice, and taken back.
pub trait Tree: Clone + Send + Sync {
    fn is_solved(&self) -> bool;

    /// Adds the choices here, which divide the solutions among them. They depend only on the
    /// choices made so far.
    fn choices(&self, out: &mut Vec<u32>);

    fn enter(&mut self, choice: u32);

    /// Takes back the last choice.
    fn leave(&mut self, choice: u32);

    /// The number of solutions from here, if it is known without search.
    fn known_count(&self) -> Option<u64> {
        self.is_solved().then_some(1)
    }
}

/// One solution, of about `depth` choices; `None` is a proof that there is none.
pub fn find<T: Tree>(tree: &T, depth: usize, budget: &Budget) -> Stoppable<Option<Vec<u32>>> {
    match find_within(tree, depth, u64::MAX, budget)? {
        Outcome::Found(choices) => Ok(Some(choices)),
        Outcome::Exhausted => Ok(None),
        Outcome::GaveUp => unreachable!("no search lasts for 2^64 nodes"),
    }
}

/// The same, but it gives up after about `node_limit` nodes.
///
/// One bad early choice can hold a depth-first search forever, so the search in order takes turns
/// with short searches in random order, whose lengths follow Luby, Sinclair and Zuckerman (1993).
/// The search in order keeps it complete.
pub fn find_within<T: Tree>(
    tree: &T,
    depth: usize,
    node_limit: u64,
    budget: &Budget,
) -> Stoppable<Outcome<Vec<u32>>> {
    let mut in_order = Walker::new(tree.clone());
    let mut shuffled = Walker::shuffled(tree.clone());
    let mut lengths = Luby::default();
    while in_order.visited() < node_limit {
        let nodes = lengths.next().saturating_mul(2 * depth as u64 + 200);
        shuffled.restart_at(&[]);
        for walker in [&mut in_order, &mut shuffled] {
            match walker.next_within(nodes, budget)? {
                Outcome::GaveUp => {}
                decided => return Ok(decided.map(<[u32]>::to_vec)),
            }
        }
    }
    Ok(Outcome::GaveUp)
}

/// The sequence 1, 1, 2, 1, 1, 2, 4, ..., by Knuth's "reluctant doubling".
#[derive(Clone)]
pub struct Luby {
    round: u64,
    length: u64,
}

impl Default for Luby {
    fn default() -> Self {
        Self { round: 1, length: 1 }
    }
}

impl Luby {
    pub fn next(&mut self) -> u64 {
        let length = self.length;
        if 1 << self.round.trailing_zeros() == length {
            self.round += 1;
            self.length = 1;
        } else {
            self.length *= 2;
        }
        length
    }
}
