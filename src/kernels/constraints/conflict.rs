//! A small set of constraints that cannot hold together, by leaving out ever shorter runs of them
//! while the rest is still proved impossible (delta debugging; Zeller and Hildebrandt, 2002).

use super::{Judge, Problem, Search};
use crate::limits::Budget;

/// Fewer rules can take far longer to refute, so a trial gets this many times the branches of the
/// whole.
const NODE_LIMIT_FACTOR: u64 = 10;
const MIN_NODE_LIMIT: u64 = 50_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constraint {
    Rule(usize),
    Group(usize),
}

/// The problem has no solution. `is_mistake` picks out the errors that a rule may raise once its
/// guard is left out.
pub fn conflict<J: Judge>(
    problem: &Problem,
    judge: &mut J,
    is_mistake: impl Fn(&J::Error) -> bool,
    budget: &Budget,
) -> Result<Vec<Constraint>, J::Error> {
    let mut whole = Search::new(problem, budget)?;
    whole.next(judge)?;
    let node_limit = whole.branches.saturating_mul(NODE_LIMIT_FACTOR).max(MIN_NODE_LIMIT);
    let rules = problem.rules.iter().copied().map(Constraint::Rule);
    let groups = (0..problem.groups.len()).map(Constraint::Group);
    let mut kept: Vec<_> = rules.chain(groups).collect();
    let mut run = kept.len().next_power_of_two();
    while run > 0 {
        let mut start = 0;
        while start < kept.len() {
            let end = kept.len().min(start + run);
            let rest = [&kept[..start], &kept[end..]].concat();
            let mut trial = Search::new(&with_only(problem, &rest), budget)?;
            trial.node_limit = node_limit;
            match trial.next(judge).map(|solution| solution.is_some()) {
                Ok(false) if !trial.gave_up() => kept = rest,
                Err(error) if !is_mistake(&error) => return Err(error),
                // The rest has a solution, or was not refuted: this run stays.
                _ => start += run,
            }
        }
        run /= 2;
    }
    Ok(kept)
}

pub(super) fn with_only(problem: &Problem, constraints: &[Constraint]) -> Problem {
    let mut part = Problem { groups: Vec::new(), rules: Vec::new(), ..problem.clone() };
    for constraint in constraints {
        match *constraint {
            Constraint::Rule(rule) => part.rules.push(rule),
            Constraint::Group(group) => part.groups.push(problem.groups[group].clone()),
        }
    }
    part
}
