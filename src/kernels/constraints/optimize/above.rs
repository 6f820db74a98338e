//! Better and better solutions, each asked of clause learning.

use super::Gap;
use crate::kernels::Outcome;
use crate::kernels::circuit::Int;
use crate::kernels::constraints::{Judge, Problem, Solver};
use crate::limits::Budget;
use crate::math::random::Random;

pub struct FromAbove {
    pub solver: Solver,
    /// That of the problem that the solver was made for.
    pub size: usize,
    /// How much better the next solution is asked to be. It doubles while that works.
    stride: Int,
    /// How many keys in a thousand may differ from the best solution, when one near it is sought.
    freedom: usize,
    random: Random,
}

impl FromAbove {
    pub fn new<J: Judge>(problem: &Problem, judge: &J, budget: &Budget) -> Result<Self, J::Error> {
        Ok(Self {
            solver: Solver::new(problem, None, judge, budget)?,
            size: problem.size(),
            stride: 1,
            freedom: 100,
            random: Random::new(0),
        })
    }

    pub fn advance<J: Judge>(
        &mut self,
        gap: &mut Gap,
        conflicts: u64,
        judge: &mut J,
    ) -> Result<(), J::Error> {
        let end = self.solver.conflicts() + conflicts;
        while !gap.is_closed()
            && let Some(left) = end.checked_sub(self.solver.conflicts())
        {
            let goal = gap.best - self.stride.min((gap.best - gap.low + 1) / 2);
            let misses_goal = self.solver.encoder.at_least(gap.objective, goal + 1)?;
            match self.solver.solve_within(&[!misses_goal], left, judge)? {
                Outcome::Found(()) => {
                    gap.offer(&self.solver.assignment);
                    self.stride = (2 * self.stride).min((gap.best - gap.low) / 8).max(1);
                }
                Outcome::Exhausted => {
                    gap.low = goal + 1;
                    self.stride = 1;
                }
                Outcome::GaveUp => {
                    self.stride = 1;
                    return self.look_nearby(gap, conflicts / 4, judge);
                }
            }
        }
        Ok(())
    }

    /// Looks for better solutions that keep most of the best one's values (large neighborhood
    /// search; Shaw, 1998). It goes on for as long as that succeeds within so many conflicts.
    fn look_nearby<J: Judge>(
        &mut self,
        gap: &mut Gap,
        conflicts: u64,
        judge: &mut J,
    ) -> Result<(), J::Error> {
        const CONFLICTS_EACH: u64 = 100;
        let mut left = conflicts;
        while left > 0 && !gap.is_closed() {
            let mut kept = Vec::new();
            for (key, &position) in (0..).zip(&gap.best_solution) {
                if self.random.below(1000) >= self.freedom {
                    kept.push(self.solver.encoder.key_is(key, position)?);
                }
            }
            kept.push(!self.solver.encoder.at_least(gap.objective, gap.best)?);
            let before = self.solver.conflicts();
            match self.solver.solve_within(&kept, CONFLICTS_EACH, judge)? {
                Outcome::Found(()) => {
                    gap.offer(&self.solver.assignment);
                    left = conflicts;
                }
                Outcome::Exhausted => self.freedom = (self.freedom * 9 / 8 + 1).min(900),
                Outcome::GaveUp => self.freedom = self.freedom * 3 / 4,
            }
            left = left.saturating_sub(self.solver.conflicts() - before + 4);
        }
        Ok(())
    }
}
