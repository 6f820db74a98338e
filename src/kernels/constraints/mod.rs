//! Gives each key a value so that some rules hold: backtracking with forward checking, the tightest
//! key first (Haralick and Elliott, 1980). Keys and values are numbers, and a rule is a black box
//! that reads keys.

mod conflict;
mod domains;
mod memory;
mod search;
#[cfg(test)]
mod tests;

pub use conflict::{Constraint, conflict};
pub use search::Search;

use crate::limits::Stop;

/// The value of a key that has none yet.
pub const UNSET: u32 = u32::MAX;

#[derive(Clone)]
pub struct Problem {
    /// The values of each key, all below `values`.
    pub domains: Vec<Vec<u32>>,
    pub values: usize,
    /// Keys that must all differ.
    pub groups: Vec<Vec<usize>>,
    /// The numbers by which the judge knows the rules.
    pub rules: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Holds,
    Broken,
    /// The rule tried to read this key, which is unset.
    Needs(usize),
    /// The rule can judge only a whole assignment.
    NeedsAll,
}

/// Runs the rules, each of which depends on nothing but the keys that it reads.
pub trait Judge {
    type Error: From<Stop>;

    /// Fills `reads` with the set keys that the rule read, each once, in order.
    fn judge_part(
        &mut self,
        rule: usize,
        values: &[u32],
        reads: &mut Vec<usize>,
    ) -> Result<Verdict, Self::Error>;

    fn judge_whole(&mut self, rule: usize, values: &[u32]) -> Result<bool, Self::Error>;
}
