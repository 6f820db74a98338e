//! Gives each key a value so that some rules hold.
//!
//! A rule is a truth of a `Circuit`, or else is opaque, and known only by what a `Judge` says of
//! it. A key's value is given by its *position* among all of that key's. Three engines share the
//! work, and take turns that are measured in steps:
//!
//! - clause learning (`learning`) finds solutions, best ones, proofs and reasons;
//! - backtracking (`search`) lists and counts, and asks clause learning when it is stuck;
//! - the frontier sweep (`sweep`) counts, indexes and samples where the rules are local.
//!
//! For a best solution, branch and bound on a relaxation (`linear`) joins them.

mod candidates;
mod cliques;
mod count;
mod deduce;
mod diagram;
mod dimacs;
mod distinct_pairs;
mod encode;
mod facts;
mod learning;
mod linear;
mod listing;
mod memory;
mod network;
mod optimize;
mod pieces;
mod presolve;
mod pruning;
mod reasons;
mod rivals;
mod schedule;
mod search;
mod solve;
mod sweep;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use count::{count, count_if_few};
pub use deduce::{Deduction, Deductions};
pub use dimacs::Dimacs;
pub use learning::Solver;
pub use listing::{listing, positions_of};
pub use optimize::{Goal, Optimum, minimize};
pub use reasons::{Clues, Unfit, conflict, error_witness, forced, needed_clues};
pub use search::Search;
pub use solve::{Attempts, solve};

use super::circuit::{Circuit, Truth};
use crate::limits::Stop;

/// The position of a key that has no value yet.
pub const UNSET: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// Where it raises an error, `holds` means nothing.
    Encoded {
        holds: Truth,
        raises: Truth,
    },
    Opaque,
}

impl Rule {
    /// A rule that cannot raise.
    pub fn plain(holds: Truth) -> Self {
        Self::Encoded { holds, raises: Truth::FALSE }
    }
}

/// A solution is an assignment on which every rule holds, and none raises.
#[derive(Clone)]
pub struct Model {
    pub circuit: Arc<Circuit>,
    pub rules: Vec<Rule>,
}

/// For each key, the positions that are open to it, in order. There is one at least.
#[derive(Clone)]
pub struct Domains(Arc<Vec<Vec<u32>>>);

impl Domains {
    fn whole(circuit: &Circuit) -> Self {
        let all = |key| (0..circuit.key_values(key).len() as u32).collect();
        Self(Arc::new((0..circuit.key_count() as u32).map(all).collect()))
    }

    pub fn of(&self, key: u32) -> &[u32] {
        &self.0[key as usize]
    }
}

/// One of the truths into which a rule falls.
#[derive(Clone, Copy)]
struct Constraint {
    truth: Truth,
    rule: usize,
}

/// A model, or an independent part of one, made ready for the engines.
#[derive(Clone)]
pub struct Problem {
    circuit: Arc<Circuit>,
    domains: Domains,
    /// In order. An assignment has a position for each. With an opaque rule, they are all the keys.
    keys: Vec<u32>,
    constraints: Vec<Constraint>,
    opaque_rules: Vec<usize>,
    /// Keys that differ in pairs, and have no value to spare.
    cliques: Vec<Vec<u32>>,
    /// Rules that were seen, without search, not to hold together.
    clash: Option<Vec<usize>>,
}

impl Problem {
    pub fn has_opaque_rules(&self) -> bool {
        !self.opaque_rules.is_empty()
    }

    /// Where a key stands in an assignment.
    fn place_of(&self, key: u32) -> usize {
        self.keys.binary_search(&key).expect("a problem has the keys of its constraints")
    }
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

/// A rule that an assignment breaks, and keys whose values are enough to break it.
pub struct Objection {
    pub rule: usize,
    pub keys: Vec<usize>,
}

/// Runs the opaque rules, each of which depends on nothing but the keys that it reads.
pub trait Judge {
    type Error: From<Stop>;

    /// Fills `reads` with the set keys that the rule read, each once, in order.
    fn judge_part(
        &mut self,
        rule: usize,
        positions: &[u32],
        reads: &mut Vec<usize>,
    ) -> Result<Verdict, Self::Error>;

    /// Judges a whole assignment that the encoded rules allow.
    fn objection(
        &mut self,
        rules: &[usize],
        positions: &[u32],
    ) -> Result<Option<Objection>, Self::Error>;

    /// The error for a limit that was met while a rule was being encoded.
    fn stopped_in(&self, _rule: usize, stop: Stop) -> Self::Error {
        stop.into()
    }

    /// The same, before any rule.
    fn stopped_in_keys(&self, stop: Stop) -> Self::Error {
        stop.into()
    }
}

/// The judge of a problem that has no opaque rule.
pub struct NoJudge;

impl Judge for NoJudge {
    type Error = Stop;

    fn judge_part(&mut self, _: usize, _: &[u32], _: &mut Vec<usize>) -> Result<Verdict, Stop> {
        unreachable!("no rule is opaque")
    }

    fn objection(&mut self, _: &[usize], _: &[u32]) -> Result<Option<Objection>, Stop> {
        unreachable!("no rule is opaque")
    }
}
