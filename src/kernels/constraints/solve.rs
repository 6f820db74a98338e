//! One solution. Clause learning has most of the time. The sweep has the rest, since it settles
//! some local problems that are exponential for clauses, as the mutilated chessboard is.

use num_traits::Zero;

use super::sweep::Plan;
use super::{Judge, Problem, Search, Solver, positions_of};
use crate::kernels::Outcome;
use crate::kernels::frontier::Builder;
use crate::limits::{Budget, Stoppable};

const FIRST_CONFLICTS: u64 = 20_000;
/// What the sweep may do for each conflict, which comes to about a tenth of the time.
const STATES_PER_CONFLICT: u64 = 16;
const PLANNING_PER_CONFLICT: u64 = 100;
const MOST_STATES: u64 = 1 << 24;

enum Sweeping {
    Unplanned,
    Building(Box<dyn Builder>),
    TooLarge,
}

/// A search for one solution, which can take turns with another. No rule is opaque.
pub struct Attempts {
    problem: Problem,
    solver: Solver,
    sweeping: Sweeping,
}

impl Attempts {
    pub fn new<J: Judge>(problem: &Problem, judge: &J, budget: &Budget) -> Result<Self, J::Error> {
        let problem = problem.with_colors_fixed().unwrap_or_else(|| problem.clone());
        let solver = Solver::new(&problem, None, judge, budget)?;
        Ok(Self { problem, solver, sweeping: Sweeping::Unplanned })
    }

    /// Goes on for about so many conflicts.
    pub fn next_within(&mut self, conflicts: u64, budget: &Budget) -> Stoppable<Outcome<Vec<u32>>> {
        match self.solver.solve_within(&[], conflicts, &mut super::NoJudge)? {
            Outcome::GaveUp => self.sweep(budget),
            outcome => Ok(outcome.map(|()| self.solver.assignment.clone())),
        }
    }

    fn sweep(&mut self, budget: &Budget) -> Stoppable<Outcome<Vec<u32>>> {
        let conflicts = self.solver.conflicts();
        if let Sweeping::Unplanned = self.sweeping
            && let Some(plan) = Plan::new(&self.problem, conflicts * PLANNING_PER_CONFLICT, budget)?
        {
            self.sweeping = Sweeping::Building(plan.builder());
        }
        while let Sweeping::Building(builder) = &mut self.sweeping
            && builder.states() < conflicts * STATES_PER_CONFLICT
        {
            let most = MOST_STATES.min(budget.memory_limit() as u64 / 1024);
            if builder.expected_states() > most {
                self.sweeping = Sweeping::TooLarge;
            } else if let Some(diagram) = builder.advance(budget)? {
                if diagram.total().is_zero() {
                    return Ok(Outcome::Exhausted);
                }
                return Ok(Outcome::Found(positions_of(
                    &self.problem,
                    diagram.unrank(Zero::zero()),
                )));
            }
        }
        Ok(Outcome::GaveUp)
    }
}

/// `None` is a proof that there is no solution.
pub fn solve<J: Judge>(
    problem: &Problem,
    judge: &mut J,
    budget: &Budget,
) -> Result<Option<Vec<u32>>, J::Error> {
    if problem.has_opaque_rules() || crate::kernels::knob("BT") == 1 {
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
