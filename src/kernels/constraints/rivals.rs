//! The engines that take turns with clause learning when it has not answered soon. Each is given
//! time in proportion to the conflicts so far.

use num_traits::Zero;

use super::sweep::Plan;
use super::{NoJudge, Problem, Search, positions_of};
use crate::kernels::Outcome;
use crate::kernels::frontier::Builder;
use crate::limits::{Budget, Stoppable};

/// What a conflict costs, in the units of `Search::work`.
const WORK_PER_CONFLICT: u64 = 3_000;
/// Backtracking has its turns only if it is expected to end within this many times the time so far.
const MOST_TIMES_LONGER: f64 = 64.0;
/// What the sweep may do for each conflict, which comes to about a tenth of the time.
pub const STATES_PER_CONFLICT: u64 = 16;
pub const PLANNING_PER_CONFLICT: u64 = 100;
const MOST_STATES: u64 = 1 << 24;

pub fn most_states(budget: &Budget) -> u64 {
    MOST_STATES.min(budget.memory_limit() as u64 / 1024)
}

/// Plain backtracking. Where clauses learn little, as among distinct differences, it goes through
/// the whole tree far sooner.
pub struct Backtracking {
    search: Search,
    expected_work: f64,
    /// The search's work before its first turn.
    start: u64,
}

impl Backtracking {
    /// No rule is opaque.
    pub fn new(problem: &Problem, budget: &Budget) -> Stoppable<Self> {
        let mut search = Search::new(problem, None, budget)?.without_oracle();
        let expected_work = search.estimate(&mut NoJudge)?;
        search.restart_at(&Vec::new(), &mut NoJudge)?;
        Ok(Self { start: search.work(), search, expected_work })
    }

    /// Its turn, once clause learning has had so many conflicts.
    pub fn advance(&mut self, conflicts: u64) -> Stoppable<Outcome<Vec<u32>>> {
        let spent = conflicts.saturating_mul(WORK_PER_CONFLICT);
        if self.expected_work > MOST_TIMES_LONGER * spent as f64 {
            return Ok(Outcome::GaveUp);
        }
        // The guess may be far too low, so it is trusted only so far.
        let work = (4 * spent).min((8.0 * self.expected_work) as u64).max(spent / 16);
        Ok(self.search.next_before(self.start + work, &mut NoJudge)?.map(<[u32]>::to_vec))
    }
}

/// The sweep, which settles some local problems that are exponential for clauses, as the mutilated
/// chessboard is.
#[derive(Default)]
pub enum Sweeping {
    #[default]
    Unplanned,
    Building(Box<dyn Builder>),
    TooLarge,
}

impl Sweeping {
    /// Its turn, once clause learning has had so many conflicts. No rule is opaque.
    pub fn advance(
        &mut self,
        problem: &Problem,
        conflicts: u64,
        budget: &Budget,
    ) -> Stoppable<Outcome<Vec<u32>>> {
        if let Self::Unplanned = self
            && let Some(plan) = Plan::new(problem, conflicts * PLANNING_PER_CONFLICT, budget)?
        {
            *self = Self::Building(plan.builder());
        }
        let progress = budget.progress();
        while let Self::Building(builder) = self
            && builder.states() < conflicts * STATES_PER_CONFLICT / 4
        {
            if builder.expected_states() > most_states(budget) {
                *self = Self::TooLarge;
            } else if let Some(diagram) = builder.advance(budget)? {
                return Ok(match diagram.total().is_zero() {
                    true => Outcome::Exhausted,
                    false => Outcome::Found(positions_of(problem, diagram.unrank(Zero::zero()))),
                });
            }
        }
        budget.set_progress(progress);
        Ok(Outcome::GaveUp)
    }
}
