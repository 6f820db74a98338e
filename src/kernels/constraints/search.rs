//! Lists the solutions by backtracking, the tightest key first, which is the fastest way through
//! many solutions of loose rules.
//!
//! Under tight rules it would be lost in dead ends. So when it has gone on for too long without a
//! solution, it asks clause learning about the largest subtree that has given none. The answer is a
//! solution to go straight to, or a proof that the subtree can be left. "Too long" follows what
//! such a question costs, so neither engine holds the other up for long.

use std::sync::Arc;

use super::candidates::Candidates;
use super::memory::Memory;
use super::network::{Network, Scratch};
use super::{Judge, Problem, Solver, UNSET, Verdict};
use crate::kernels::Outcome;
use crate::limits::{Budget, Stoppable, get_or_try_insert};
use crate::math::random::Random;

/// In the units of `Scratch::work`, as are the three below.
const LEAST_PATIENCE: u64 = 4_000;
const MOST_EARNED_PATIENCE: u64 = 1 << 24;
pub const WORK_PER_PROPAGATION: u64 = 6;
const WORK_PER_VERDICT: u64 = 10;
/// The tightest key is sought among so many, lest a node of a large board cost too much.
const WINDOW: usize = 256;

/// Keys, each with its position.
pub type Prefix = Vec<(usize, u32)>;

/// A key has a position, or once that is done with, has not.
#[derive(Clone, Copy)]
struct Decision {
    key: usize,
    position: u32,
    is_negated: bool,
    /// No lower position was open.
    lowest: u32,
    mark: usize,
    first_open: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Status {
    /// The constraints have not been looked at.
    New,
    Open,
    /// The node is a dead end, or its solution has been given.
    Closed,
    Exhausted,
}

pub struct Search {
    network: Arc<Network>,
    candidates: Candidates,
    scratch: Scratch,
    memory: Memory,
    /// The keys that opaque rules have yet to be told of.
    news: Vec<usize>,
    path: Vec<Decision>,
    /// So many decisions are never taken back.
    pinned: usize,
    /// So many lead to the largest subtree that has given no solution.
    barren_from: usize,
    /// In the network's order, no key before this is open.
    first_open: usize,
    status: Status,
    is_root_open: bool,
    oracle: Option<Solver>,
    /// A solution that the oracle has found, and the search is on its way to.
    guide: Option<Vec<u32>>,
    patience: u64,
    /// The work done at the last solution or question.
    waiting_since: u64,
    budget: Budget,
}

impl Search {
    /// The oracle, if there is one already, has the same solutions.
    pub fn new(problem: &Problem, oracle: Option<Solver>, budget: &Budget) -> Stoppable<Self> {
        Self::on(Arc::new(Network::new(problem, budget)?), oracle, budget)
    }

    pub(super) fn on(
        network: Arc<Network>,
        oracle: Option<Solver>,
        budget: &Budget,
    ) -> Stoppable<Self> {
        Ok(Self {
            candidates: Candidates::new(&network.problem, budget)?,
            scratch: network.scratch(),
            memory: Memory::new(&network.problem),
            news: Vec::new(),
            path: Vec::new(),
            pinned: 0,
            barren_from: 0,
            first_open: 0,
            status: Status::New,
            is_root_open: true,
            // The first question pays for the clauses too.
            patience: LEAST_PATIENCE + if oracle.is_some() { 0 } else { 100 * network.size },
            oracle,
            guide: None,
            waiting_since: 0,
            budget: budget.clone(),
            network,
        })
    }

    /// One that never asks clause learning.
    pub(super) fn without_oracle(self) -> Self {
        Self { patience: u64::MAX, ..self }
    }

    /// One that asks at every node, so that small problems test that too.
    #[cfg(test)]
    pub(super) fn impatient(&mut self) {
        self.patience = 0;
    }

    pub(super) fn network(&self) -> &Arc<Network> {
        &self.network
    }

    /// In units of about ten nanoseconds.
    pub fn work(&self) -> u64 {
        self.scratch.work
    }

    /// The position of each key in the next solution.
    pub fn next<J: Judge>(&mut self, judge: &mut J) -> Result<Option<&[u32]>, J::Error> {
        Ok(match self.next_before(u64::MAX, judge)? {
            Outcome::Found(solution) => Some(solution),
            _ => None,
        })
    }

    /// The same, unless all the work comes to `end` first. A search that gave up can go on.
    pub fn next_before<J: Judge>(
        &mut self,
        end: u64,
        judge: &mut J,
    ) -> Result<Outcome<&[u32]>, J::Error> {
        while self.work() < end {
            self.budget.check()?;
            let waited = self.work() - self.waiting_since;
            match self.status {
                Status::New => self.begin(judge)?,
                Status::Exhausted => return Ok(Outcome::Exhausted),
                Status::Closed => self.backtrack(judge)?,
                Status::Open if waited > self.patience && self.guide.is_none() => {
                    self.consult(judge)?
                }
                Status::Open => {
                    if let Some((key, lowest)) = self.choice() {
                        let guided = self.guide.as_ref().map(|guide| guide[key]);
                        let guided = guided.filter(|&position| self.candidates.has(key, position));
                        self.decide(key, guided.unwrap_or(lowest), lowest, judge)?;
                        continue;
                    }
                    self.status = Status::Closed;
                    if self.memory.accepts(judge, &self.candidates.positions)? {
                        if self.guide.take().is_none() && self.patience < MOST_EARNED_PATIENCE {
                            self.patience += waited;
                        }
                        self.waiting_since = self.work();
                        self.barren_from = usize::MAX;
                        return Ok(Outcome::Found(&self.candidates.positions));
                    }
                }
            }
        }
        Ok(Outcome::GaveUp)
    }

    fn begin<J: Judge>(&mut self, judge: &mut J) -> Result<(), J::Error> {
        self.propagate(judge)?;
        for rule in 0..self.memory.rule_count() {
            if self.status == Status::Open {
                self.status = Status::Closed;
                if self.revise(judge, rule)? {
                    self.propagate(judge)?;
                }
            }
        }
        self.is_root_open = self.status == Status::Open;
        Ok(())
    }

    /// The key to decide next, and its lowest open position; `None` if all are set.
    #[inline]
    fn choice(&mut self) -> Option<(usize, u32)> {
        let candidates = &self.candidates;
        let lowest =
            |key, from| Some((key, candidates.next(key, from).expect("a key has a value")));
        if let Some(last) = self.path.last()
            && !candidates.is_set(last.key)
        {
            return lowest(last.key, last.lowest);
        }
        let order = &self.network.order;
        self.first_open +=
            order[self.first_open..].iter().position(|&key| !candidates.is_set(key))?;
        let mut tightest = order[self.first_open];
        let window = &order[self.first_open..order.len().min(self.first_open + WINDOW)];
        for &key in window {
            if !candidates.is_set(key) && candidates.size(key) < candidates.size(tightest) {
                tightest = key;
            }
            if candidates.size(tightest) == 2 {
                break;
            }
        }
        self.scratch.work += 2 + window.len() as u64 / 16;
        lowest(tightest, 0)
    }

    fn decide<J: Judge>(
        &mut self,
        key: usize,
        position: u32,
        lowest: u32,
        judge: &mut J,
    ) -> Result<(), J::Error> {
        let mark = self.candidates.mark();
        let first_open = self.first_open;
        self.path.push(Decision { key, position, is_negated: false, lowest, mark, first_open });
        self.candidates.set(key, position);
        self.propagate(judge)
    }

    /// Takes back the decisions from this depth on.
    fn rewind(&mut self, depth: usize) {
        if let Some(first) = self.path.get(depth) {
            self.candidates.undo(first.mark);
            self.first_open = first.first_open;
            self.path.truncate(depth);
        }
    }

    fn backtrack<J: Judge>(&mut self, judge: &mut J) -> Result<(), J::Error> {
        self.guide = None;
        let Some(depth) = (self.pinned..self.path.len()).rfind(|&it| !self.path[it].is_negated)
        else {
            self.status = Status::Exhausted;
            return Ok(());
        };
        let decision = self.path[depth];
        self.rewind(depth);
        self.path.push(Decision { is_negated: true, ..decision });
        self.barren_from = self.barren_from.min(self.path.len());
        // The key had two values at least, so it keeps one.
        self.candidates.strike(decision.key, decision.position);
        self.propagate(judge)
    }

    #[inline]
    fn propagate<J: Judge>(&mut self, judge: &mut J) -> Result<(), J::Error> {
        self.status = Status::Closed;
        self.scratch.work += 1;
        self.news.clear();
        let has_readers = self.memory.rule_count() > 0;
        loop {
            let tell = |key| self.news.extend(has_readers.then_some(key));
            if !self.network.propagate(&mut self.candidates, &mut self.scratch, tell) {
                return Ok(());
            }
            let Some(key) = self.news.pop() else { break };
            // By index, since revising a rule needs the memory that holds this list.
            for reader in 0..self.memory.readers[key].len() {
                if !self.revise(judge, self.memory.readers[key][reader])? {
                    return Ok(());
                }
            }
        }
        self.status = Status::Open;
        Ok(())
    }

    /// Tries an opaque rule. If it waits for a key, the values of that key that break it are struck
    /// out. Says whether it may still hold.
    fn revise<J: Judge>(&mut self, judge: &mut J, rule: usize) -> Result<bool, J::Error> {
        self.scratch.work += WORK_PER_VERDICT;
        let key = match self.memory.verdict(judge, rule, &self.candidates.positions)? {
            Verdict::Needs(key) => key,
            verdict => return Ok(verdict != Verdict::Broken),
        };
        let mut broken = Vec::new();
        let mut from = 0;
        while let Some(position) = self.candidates.next(key, from) {
            from = position + 1;
            self.scratch.work += WORK_PER_VERDICT;
            self.candidates.positions[key] = position;
            let verdict = self.memory.verdict(judge, rule, &self.candidates.positions);
            self.candidates.positions[key] = UNSET;
            match verdict? {
                Verdict::Broken => broken.push(position),
                // The other values would most likely wait too, and asking costs a call for each.
                Verdict::Needs(_) | Verdict::NeedsAll if self.memory.is_full(rule) => break,
                _ => {}
            }
        }
        Ok(broken.into_iter().all(|position| self.candidates.strike(key, position)))
    }

    fn consult<J: Judge>(&mut self, judge: &mut J) -> Result<(), J::Error> {
        let problem = &self.network.problem;
        let oracle = get_or_try_insert(&mut self.oracle, || {
            Solver::new(problem, None, judge, &self.budget)
        })?;
        let mut assumptions = Vec::new();
        for decision in &self.path[..self.barren_from] {
            let literal = oracle.encoder.key_is(problem.keys[decision.key], decision.position)?;
            assumptions.push(literal.negated_if(decision.is_negated));
        }
        // Where it knows all the rules, clause learning is by far the likelier to get through.
        let work_per_conflict = if problem.has_opaque_rules() { 2_000 } else { 100 };
        let before = oracle.propagations();
        let outcome =
            oracle.solve_within(&assumptions, self.patience / work_per_conflict, judge)?;
        let cost = (oracle.propagations() - before) * WORK_PER_PROPAGATION;
        let after_answer = LEAST_PATIENCE.max(cost / 8).max(self.patience / 2);
        match outcome {
            Outcome::Found(()) => {
                self.guide = Some(oracle.assignment.clone());
                self.rewind(self.barren_from);
                self.patience = after_answer;
            }
            Outcome::Exhausted => {
                let last_needed = oracle.core_among(&assumptions).pop();
                let depth = assumptions.iter().rposition(|&it| Some(it) == last_needed);
                self.rewind(depth.map_or(0, |depth| depth + 1).max(self.pinned));
                self.status = Status::Closed;
                self.patience = after_answer;
            }
            Outcome::GaveUp => self.patience = after_answer.max(2 * self.patience),
        }
        self.scratch.work += cost;
        self.waiting_since = self.work();
        Ok(())
    }

    /// Starts afresh, for the solutions in which some keys have these positions.
    pub(super) fn restart_at<J: Judge>(
        &mut self,
        prefix: &Prefix,
        judge: &mut J,
    ) -> Result<(), J::Error> {
        if self.status == Status::New {
            self.begin(judge)?;
        }
        self.rewind(0);
        self.status = if self.is_root_open { Status::Open } else { Status::Closed };
        for &(key, position) in prefix {
            if self.status == Status::Open && !self.candidates.has(key, position) {
                self.status = Status::Closed;
            } else if self.status == Status::Open && !self.candidates.is_set(key) {
                self.decide(key, position, 0, judge)?;
            }
        }
        self.guide = None;
        self.pinned = self.path.len();
        self.barren_from = self.pinned;
        self.waiting_since = self.work();
        Ok(())
    }

    /// The next key, and each of its open positions; `None` at a dead end or a solution.
    fn branches(&mut self) -> Option<(usize, Vec<u32>)> {
        let (key, lowest) = (self.status == Status::Open).then(|| self.choice())??;
        let all = std::iter::successors(Some(lowest), |last| self.candidates.next(key, last + 1));
        Some((key, all.collect()))
    }

    /// Prefixes that divide the solutions among them: so many at least, if the tree has so many.
    pub(super) fn split<J: Judge>(
        &mut self,
        wanted: usize,
        judge: &mut J,
    ) -> Result<Vec<Prefix>, J::Error> {
        let mut open = std::collections::VecDeque::from([Prefix::new()]);
        let mut solved = Vec::new();
        // A tree that hardly widens is not followed to its end.
        for _ in 0..8 * wanted {
            let is_enough = open.len() + solved.len() >= wanted;
            let Some(prefix) = open.pop_front_if(|_| !is_enough) else { break };
            self.budget.check()?;
            self.restart_at(&prefix, judge)?;
            match self.branches() {
                Some((key, all)) => {
                    open.extend(all.iter().map(|&it| [&prefix[..], &[(key, it)]].concat()))
                }
                None if self.status == Status::Open => solved.push(prefix),
                None => {}
            }
        }
        solved.extend(open);
        Ok(solved)
    }

    /// A guess at the work of going through the whole tree, from random walks down it (Knuth,
    /// 1975).
    pub(super) fn estimate<J: Judge>(&mut self, judge: &mut J) -> Result<f64, J::Error> {
        const MOST_WALKS: u32 = 200;
        const MOST_WORK: u64 = 1 << 20;
        let mut random = Random::new(0);
        let end = self.work() + MOST_WORK;
        let mut total = 0.0;
        let mut walks = 0;
        while walks < MOST_WALKS && self.work() < end {
            walks += 1;
            self.restart_at(&Prefix::new(), judge)?;
            let mut nodes = 1.0;
            while let Some((key, all)) = self.branches() {
                self.budget.check()?;
                let before = self.work();
                nodes *= all.len() as f64;
                self.decide(key, all[random.below(all.len())], 0, judge)?;
                total += nodes * (self.work() - before + 4) as f64;
            }
        }
        Ok(total / f64::from(walks))
    }
}
