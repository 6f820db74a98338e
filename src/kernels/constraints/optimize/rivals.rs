//! The ways to the least value that need every rule encoded: backtracking, the sweep, and branch
//! and bound.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Gap, Goal, HEAD_START, Optimum};
use crate::kernels::Outcome;
use crate::kernels::circuit::{Int, Term};
use crate::kernels::constraints::linear::BranchAndBound;
use crate::kernels::constraints::rivals::{
    Backtracking, PLANNING_PER_CONFLICT, STATES_PER_CONFLICT, most_states,
};
use crate::kernels::constraints::sweep::Plan;
use crate::kernels::constraints::{Domains, Problem, positions_of};
use crate::limits::{Budget, Stoppable, get_or_try_insert};

/// A sweep that ends the search is worth more time than one that only might.
const SWEEP_SHARE: u64 = 8;
/// The solutions that tie with the best are listed only if there are no more.
const MOST_TIES: usize = 1_000;

#[derive(Default)]
pub struct Rivals {
    /// For the solutions that are better than this value.
    backtracking: Option<(Int, Backtracking)>,
    plan: Option<Arc<Plan>>,
    /// The sweep is tried afresh only once the conflicts have come to this.
    next_sweep: u64,
}

impl Rivals {
    pub fn backtrack(&mut self, gap: &mut Gap, conflicts: u64, budget: &Budget) -> Stoppable<()> {
        // Each better solution starts a new search, of a smaller tree.
        const MOST_RESTARTS: usize = 8;
        for _ in 0..MOST_RESTARTS {
            self.backtracking.take_if(|(bound, _)| *bound != gap.best);
            let new =
                || Ok((gap.best, Backtracking::new(&gap.at_most(gap.best - 1, budget)?, budget)?));
            let made: Stoppable<_> = get_or_try_insert(&mut self.backtracking, new);
            match made?.1.advance(conflicts)? {
                Outcome::Found(solution) => gap.offer(&solution),
                Outcome::Exhausted => gap.low = gap.best,
                Outcome::GaveUp => break,
            }
            if gap.is_closed() {
                break;
            }
        }
        Ok(())
    }

    pub fn sweep(&mut self, gap: &mut Gap, conflicts: u64, budget: &Budget) -> Stoppable<()> {
        if conflicts < self.next_sweep {
            return Ok(());
        }
        self.next_sweep = 4 * conflicts;
        let Some(costs) = costs_by_key(gap.problem, gap.objective) else { return Ok(()) };
        if self.plan.is_none() {
            self.plan =
                Plan::new(gap.problem, conflicts * PLANNING_PER_CONFLICT * SWEEP_SHARE, budget)?;
        }
        let states = most_states(budget).min(conflicts * STATES_PER_CONFLICT * SWEEP_SHARE);
        if let Some(plan) = &self.plan
            && let Some(elements) = plan.cheapest_within(&costs, states, budget)?
        {
            gap.offer(&positions_of(gap.problem, elements));
            gap.low = gap.best;
        }
        Ok(())
    }
}

/// Gives the relaxation so much more work. Says whether it has gone through its whole tree.
pub fn branch(tree: &mut BranchAndBound, gap: &mut Gap, work: u64) -> Stoppable<bool> {
    let end = tree.work() + work;
    while !gap.is_closed() {
        match tree.next_before(gap.best - 1, end)? {
            Outcome::Found(solution) => gap.offer(&solution),
            Outcome::Exhausted => return Ok(true),
            Outcome::GaveUp => break,
        }
    }
    Ok(false)
}

/// The result, once the relaxation has gone through its whole tree. Clauses would take far longer
/// to prove that there are no more ties, so it looks for those too.
pub fn after_branching(
    tree: &mut BranchAndBound,
    gap: &Gap,
    goal: Goal,
) -> Stoppable<Outcome<Optimum>> {
    if gap.best == Int::MAX {
        return Ok(Outcome::Exhausted);
    }
    let end = 8 * tree.work() + HEAD_START;
    let mut ties = BTreeSet::new();
    let mut domains = None;
    tree.restart();
    while goal.wants_ties && ties.len() <= MOST_TIES {
        match tree.next_before(gap.best, end)? {
            Outcome::Found(solution) => drop(ties.insert(solution)),
            Outcome::Exhausted => {
                let of_key = |key: usize| BTreeSet::from_iter(ties.iter().map(|it| it[key]));
                let all = (0..gap.best_solution.len()).map(|key| Vec::from_iter(of_key(key)));
                domains = Some(Domains(Arc::new(all.collect())));
                break;
            }
            Outcome::GaveUp => break,
        }
    }
    Ok(Outcome::Found(Optimum { least: gap.best, solver: None, domains }))
}

/// What each position of each key adds to the objective, one key after another, if it is a sum of
/// such parts.
pub fn costs_by_key(problem: &Problem, objective: Term) -> Option<Vec<Int>> {
    let circuit = &problem.circuit;
    let zeros = |&key: &u32| vec![0; circuit.key_values(key).len()];
    let mut costs: Vec<_> = problem.keys.iter().map(zeros).collect();
    let mut pending = circuit.flattened(objective).terms;
    while let Some((term, factor)) = pending.pop() {
        let Some(key) = circuit.only_key(term) else {
            let inner = circuit.flattened(term).terms;
            if inner == [(term, 1)] {
                return None;
            }
            for (part, own) in inner {
                pending.push((part, own.checked_mul(factor)?));
            }
            continue;
        };
        for (cost, value) in costs[key as usize].iter_mut().zip(circuit.column(term, key)?.iter()) {
            *cost += factor * value;
        }
    }
    Some(costs.concat())
}
