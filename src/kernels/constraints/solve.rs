//! One solution: by clause learning, with turns for its rivals.

use super::rivals::{Backtracking, Sweeping};
use super::{Judge, NoJudge, Problem, Search, Solver};
use crate::kernels::Outcome;
use crate::limits::{Budget, Stoppable, get_or_try_insert};

const FIRST_CONFLICTS: u64 = 10_000;

/// A search for one solution, which can take turns with another. No rule is opaque.
pub struct Attempts {
    problem: Problem,
    solver: Solver,
    backtracking: Option<Backtracking>,
    sweeping: Sweeping,
}

impl Attempts {
    pub fn new<J: Judge>(problem: &Problem, judge: &J, budget: &Budget) -> Result<Self, J::Error> {
        let problem = problem.with_colors_fixed().unwrap_or_else(|| problem.clone());
        let solver = Solver::new(&problem, None, judge, budget)?;
        Ok(Self { problem, solver, backtracking: None, sweeping: Sweeping::default() })
    }

    /// Goes on for about so many conflicts.
    pub fn next_within(&mut self, conflicts: u64, budget: &Budget) -> Stoppable<Outcome<Vec<u32>>> {
        let outcome = self.solver.solve_within(&[], conflicts, &mut NoJudge)?;
        if outcome != Outcome::GaveUp {
            return Ok(outcome.map(|()| self.solver.assignment.clone()));
        }
        let conflicts = self.solver.conflicts();
        let backtracking =
            get_or_try_insert(&mut self.backtracking, || Backtracking::new(&self.problem, budget))?;
        match backtracking.advance(conflicts)? {
            Outcome::GaveUp => self.sweeping.advance(&self.problem, conflicts, budget),
            outcome => Ok(outcome),
        }
    }
}

/// `None` is a proof that there is no solution.
pub fn solve<J: Judge>(
    problem: &Problem,
    judge: &mut J,
    budget: &Budget,
) -> Result<Option<Vec<u32>>, J::Error> {
    if problem.has_opaque_rules() {
        return Ok(Search::new(problem, None, budget)?.next(judge)?.map(<[u32]>::to_vec));
    }
    let mut attempts = Attempts::new(problem, judge, budget)?;
    let mut conflicts = FIRST_CONFLICTS;
    loop {
        match attempts.next_within(conflicts, budget)? {
            Outcome::Found(solution) => return Ok(Some(solution)),
            Outcome::Exhausted => return Ok(None),
            Outcome::GaveUp => conflicts *= 3,
        }
    }
}
