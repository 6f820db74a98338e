//! The solutions in an order that can be indexed and sampled, where the rules can be swept.

use super::count::states_worth_sweeping;
use super::sweep::{Plan, first_elements};
use super::{NoJudge, Problem, Search, Solver};
use crate::kernels::Outcome;
use crate::kernels::frontier::{self, Builder, Listing};
use crate::limits::{Budget, Stoppable};

/// The search's work for one of the listing's nodes.
const WORK_PER_NODE: u64 = 50;
const PLANNING_WORK: u64 = 1 << 23;
/// Where backtracking is so quick that no more states would be worth it, the sweep is tried first,
/// and is left out if it has more.
const MOST_STATES_TO_TRY: usize = 1 << 16;

struct Turns {
    search: Search,
    first_elements: Vec<u32>,
    /// The work that the search has been given. It may have done more, and then waits.
    allowed: u64,
}

impl frontier::Search for Turns {
    fn next_within(&mut self, nodes: u64, _: &Budget) -> Stoppable<Outcome<Vec<u32>>> {
        let more = nodes.saturating_mul(WORK_PER_NODE);
        self.allowed = self.allowed.min(self.search.work()).saturating_add(more);
        let outcome = self.search.next_before(self.allowed, &mut NoJudge)?;
        Ok(outcome
            .map(|it| it.iter().zip(&self.first_elements).map(|(at, first)| first + at).collect()))
    }

    fn steps(&self) -> usize {
        self.first_elements.len()
    }

    fn sweep(&self, _: u64, budget: &Budget) -> Stoppable<Option<Box<dyn Builder>>> {
        let network = self.search.network();
        let work = Search::on(network.clone(), None, budget)?.estimate(&mut NoJudge)?;
        let planning = PLANNING_WORK.min(work as u64);
        let Some(plan) = Plan::new(&network.problem, planning, budget)? else {
            return Ok(None);
        };
        let states = states_worth_sweeping(work);
        if states <= MOST_STATES_TO_TRY && plan.count_within(states, budget)?.is_none() {
            return Ok(None);
        }
        Ok(Some(plan.builder()))
    }
}

/// No rule is opaque. `positions_of` reads its solutions.
pub fn listing(problem: &Problem, oracle: Option<Solver>, budget: &Budget) -> Stoppable<Listing> {
    let search = Search::new(problem, oracle, budget)?;
    Ok(Listing::new(Turns { search, first_elements: first_elements(problem), allowed: 0 }))
}

/// The position of each key, from the elements of a solution.
pub fn positions_of(problem: &Problem, mut elements: Vec<u32>) -> Vec<u32> {
    elements.sort_unstable();
    let mut first = 0;
    for (element, &key) in elements.iter_mut().zip(&problem.keys) {
        *element -= first;
        first += problem.circuit.key_values(key).len() as u32;
    }
    elements
}
