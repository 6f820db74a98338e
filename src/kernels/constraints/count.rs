//! Counting. Independent parts multiply. For each part, the sweep and the search take ever longer
//! turns until one ends or the solutions prove to be many. Then a guess at the size of the search
//! tells how far the sweep is worth trying, and failing that the search runs on all the threads.

use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::reasons::plainly_forced;
use super::search::Prefix;
use super::sweep::Plan;
use super::{Domains, Judge, NoJudge, Problem, Search, Solver};
use crate::kernels::Outcome;
use crate::kernels::share::{Portion, Share};
use crate::limits::{Budget, Stoppable, Unit, get_or_try_insert};

const MANY_SOLUTIONS: u64 = 1000;
/// In the search's units of work.
const FIRST_TURN: u64 = 1 << 17;
const LONG_COUNT: f64 = (1 << 25) as f64;
const MOST_PLANNING: u64 = 1 << 26;
/// Every share must try the sweep, to know that the first has counted by it.
const MOST_STATES_IN_SHARES: usize = 1 << 20;

/// The widest layer that is worth a try, beside a search of so much work.
pub fn states_worth_sweeping(work: f64) -> usize {
    ((work / 512.0) as usize).max(256)
}

struct Part {
    problem: Problem,
    plan: Option<Arc<Plan>>,
    search: Option<Search>,
    oracle: Option<Solver>,
    expected_work: Option<f64>,
}

impl Part {
    fn new(problem: Problem, oracle: Option<Solver>) -> Self {
        Self { problem, plan: None, search: None, oracle, expected_work: None }
    }

    fn search(&mut self, budget: &Budget) -> Stoppable<&mut Search> {
        get_or_try_insert(&mut self.search, || {
            Search::new(&self.problem, self.oracle.take(), budget)
        })
    }

    /// That of the whole search.
    fn expected_work<J: Judge>(&mut self, judge: &mut J, budget: &Budget) -> Result<f64, J::Error> {
        if let Some(work) = self.expected_work {
            return Ok(work);
        }
        let work = self.search(budget)?.estimate(judge)?;
        Ok(*self.expected_work.insert(work))
    }

    /// The count, if a sweep gives it for less than so much work of a search.
    fn sweep(
        &mut self,
        work: f64,
        most_states: usize,
        budget: &Budget,
    ) -> Stoppable<Option<BigUint>> {
        if self.plan.is_none() && !self.problem.has_opaque_rules() {
            let planning = MOST_PLANNING.min((work / 4.0) as u64);
            self.plan = Plan::new(&self.problem, planning, budget)?;
        }
        let Some(plan) = &self.plan else { return Ok(None) };
        plan.count_within(states_worth_sweeping(work).min(most_states), budget)
    }

    /// The count, unless the solutions are many and no small sweep gives it.
    fn count_if_easy<J: Judge>(
        &mut self,
        judge: &mut J,
        budget: &Budget,
    ) -> Result<Option<BigUint>, J::Error> {
        if self.problem.constraints.is_empty() && !self.problem.has_opaque_rules() {
            let sizes = self.problem.keys.iter().map(|&key| self.problem.domains.of(key).len());
            return Ok(Some(sizes.product()));
        }
        let mut found = 0;
        let mut turn = FIRST_TURN;
        while found < MANY_SOLUTIONS {
            if let Some(count) = self.sweep(turn as f64, usize::MAX, budget)? {
                return Ok(Some(count));
            }
            budget.report(0, None, Unit::DeadEnds(None));
            let search = self.search(budget)?;
            let end = search.work() + turn;
            while found < MANY_SOLUTIONS {
                match search.next_before(end, judge)? {
                    Outcome::Found(_) => found += 1,
                    Outcome::Exhausted => return Ok(Some(found.into())),
                    Outcome::GaveUp => break,
                }
            }
            // A question to clause learning may have taken far more than the turn.
            turn = turn.max(search.work() / 4) * 4;
        }
        Ok(None)
    }

    /// If counting would take long: the smaller parts that are left once the keys are set on which
    /// all solutions agree. The clues of a puzzle often force so much that the rest falls apart.
    fn pieces<J: Judge>(
        &mut self,
        judge: &mut J,
        budget: &Budget,
    ) -> Result<Option<Vec<Problem>>, J::Error> {
        if self.problem.has_opaque_rules() || self.expected_work(judge, budget)? < LONG_COUNT {
            return Ok(None);
        }
        let mut solver = Solver::new(&self.problem, None, judge, budget)?;
        let shared = plainly_forced(&mut solver, judge)?;
        let mut domains = Arc::unwrap_or_clone(self.problem.domains.0.clone());
        for (key, position) in shared {
            domains[key as usize] = vec![position];
        }
        let narrower = Problem { domains: Domains(Arc::new(domains)), ..self.problem.clone() };
        Ok((narrower.size() < self.problem.size()).then(|| narrower.parts()))
    }

    fn count<J: Judge>(
        &mut self,
        share: Share,
        judge: &mut J,
        budget: &Budget,
    ) -> Result<Portion, J::Error> {
        let work = self.expected_work(judge, budget)? / share.of as f64;
        let most_states = if share.of > 1 { MOST_STATES_IN_SHARES } else { usize::MAX };
        if let Some(count) = self.sweep(work, most_states, budget)? {
            return share.undivided(|| Ok(count));
        }
        let has_opaque_rules = self.problem.has_opaque_rules();
        let search = self.search(budget)?;
        let prefixes = search.split(share.parts_wanted(), judge)?;
        if has_opaque_rules {
            // The judge runs scripts, which stay on this thread.
            let ours = prefixes.iter().enumerate().filter(|&(number, _)| share.has_part(number));
            budget.report(0, Some(ours.clone().count() as u64), Unit::Branches);
            let mut total = 0;
            for (_, prefix) in ours {
                total += count_below(search, prefix, judge)?;
                budget.advance(1);
            }
            return Ok(Portion::divided(total));
        }
        let network = search.network();
        let workspace = || Search::on(network.clone(), None, budget);
        let count = |search: &mut Stoppable<Search>, prefix: &_| {
            count_below(search.as_mut().map_err(|stop| *stop)?, prefix, &mut NoJudge)
        };
        Ok(Portion::divided(share.sum_parts(&prefixes, budget, workspace, count)?))
    }
}

fn count_below<J: Judge>(
    search: &mut Search,
    prefix: &Prefix,
    judge: &mut J,
) -> Result<u128, J::Error> {
    search.restart_at(prefix, judge)?;
    let mut count = 0;
    while search.next(judge)?.is_some() {
        count += 1;
    }
    Ok(count)
}

/// The oracle, if there is one already, has the same solutions.
pub fn count<J: Judge>(
    problem: &Problem,
    oracle: Option<Solver>,
    share: Share,
    judge: &mut J,
    budget: &Budget,
) -> Result<Portion, J::Error> {
    let mut parts = if problem.has_opaque_rules() || oracle.is_some() {
        vec![Part::new(problem.clone(), oracle)]
    } else {
        problem.parts().into_iter().map(|part| Part::new(part, None)).collect()
    };
    // Shares divide the largest part, however easy it may be, since each would have to find that
    // out.
    let largest = (0..parts.len()).max_by_key(|&it| parts[it].problem.constraints.len());
    let divided = largest.filter(|_| share.of > 1).map(|largest| parts.swap_remove(largest));
    let mut product = BigUint::one();
    let mut hard = Vec::new();
    for mut part in parts {
        match part.count_if_easy(judge, budget)? {
            Some(count) if count.is_zero() => return Ok(Portion::Divided(count)),
            Some(count) => product *= count,
            None => hard.push(part),
        }
    }
    for mut part in hard {
        let Some(pieces) = part.pieces(judge, budget)? else {
            product *= part.count(Share::WHOLE, judge, budget)?.count();
            continue;
        };
        for mut piece in pieces.into_iter().map(|piece| Part::new(piece, None)) {
            product *= match piece.count_if_easy(judge, budget)? {
                Some(count) => count,
                None => piece.count(Share::WHOLE, judge, budget)?.count(),
            };
        }
    }
    match divided {
        Some(mut part) => Ok(part.count(share, judge, budget)?.map(|count| count * product)),
        None => share.undivided(|| Ok(product)),
    }
}

/// The count, unless the solutions are many. No rule is opaque.
pub fn count_if_few(problem: &Problem, budget: &Budget) -> Stoppable<Option<BigUint>> {
    Part::new(problem.clone(), None).count_if_easy(&mut NoJudge, budget)
}
