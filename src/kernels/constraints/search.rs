//! The resumable search. A rule is looked at again whenever a key that it has ever asked for is
//! set.

use super::domains::Domains;
use super::memory::Memory;
use super::{Judge, Problem, UNSET, Verdict};
use crate::limits::{Budget, Stoppable, Unit};

const REPORT_EVERY: u64 = 1 << 12;

struct Level {
    key: usize,
    /// The least value not yet tried.
    from: u32,
    mark: usize,
}

pub struct Search {
    groups: Vec<Vec<usize>>,
    groups_of: Vec<Vec<usize>>,
    /// The rules to look at before any key is set; `None` once that is done.
    unseen_rules: Option<usize>,
    domains: Domains,
    memory: Memory,
    values: Vec<u32>,
    levels: Vec<Level>,
    budget: Budget,
    /// How many values have been tried.
    pub branches: u64,
    /// Past this many it ends as if there were no more solutions; `gave_up` tells.
    pub node_limit: u64,
}

impl Search {
    pub fn new(problem: &Problem, budget: &Budget) -> Stoppable<Self> {
        let mut groups_of = vec![Vec::new(); problem.domains.len()];
        for (group, keys) in problem.groups.iter().enumerate() {
            for &key in keys {
                groups_of[key].push(group);
            }
        }
        Ok(Self {
            groups: problem.groups.clone(),
            groups_of,
            unseen_rules: Some(problem.rules.len()),
            domains: Domains::new(problem, budget)?,
            memory: Memory::new(problem),
            values: vec![UNSET; problem.domains.len()],
            levels: Vec::new(),
            budget: budget.clone(),
            branches: 0,
            node_limit: u64::MAX,
        })
    }

    pub fn gave_up(&self) -> bool {
        self.branches > self.node_limit
    }

    /// The value of each key in the next solution.
    pub fn next<J: Judge>(&mut self, judge: &mut J) -> Result<Option<&[u32]>, J::Error> {
        if let Some(rules) = self.unseen_rules.take() {
            for rule in 0..rules {
                if !self.revise(judge, rule)? {
                    return Ok(None);
                }
            }
            if self.descend(judge)? {
                return Ok(Some(&self.values));
            }
        }
        while let Some(level) = self.levels.last_mut() {
            let key = level.key;
            self.domains.undo(level.mark);
            let Some(value) = self.domains.next(key, level.from) else {
                self.values[key] = UNSET;
                self.levels.pop();
                continue;
            };
            level.from = value + 1;
            self.budget.check()?;
            self.branches += 1;
            if self.branches % REPORT_EVERY == 1 {
                self.budget.report(self.branches, None, Unit::Branches);
            }
            if self.gave_up() {
                break;
            }
            if self.set(judge, key, value)? && self.descend(judge)? {
                return Ok(Some(&self.values));
            }
        }
        Ok(None)
    }

    /// Says whether the rules still allow it.
    fn set<J: Judge>(&mut self, judge: &mut J, key: usize, value: u32) -> Result<bool, J::Error> {
        self.values[key] = value;
        for &other in self.groups_of[key].iter().flat_map(|&group| &self.groups[group]) {
            if self.values[other] == UNSET {
                self.domains.remove(other, value);
            }
        }
        // By index, since revising a rule needs the memory that holds this list.
        for reader in 0..self.memory.readers[key].len() {
            if !self.revise(judge, self.memory.readers[key][reader])? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Tries a rule. If it waits for a key, the values of that key that break it are struck out.
    #[inline]
    fn revise<J: Judge>(&mut self, judge: &mut J, rule: usize) -> Result<bool, J::Error> {
        let key = match self.memory.verdict(judge, rule, &self.values)? {
            Verdict::Needs(key) => key,
            verdict => return Ok(verdict != Verdict::Broken),
        };
        let mut from = 0;
        let mut is_open = false;
        while let Some(value) = self.domains.next(key, from) {
            self.values[key] = value;
            from = value + 1;
            let verdict = self.memory.verdict(judge, rule, &self.values)?;
            is_open |= verdict != Verdict::Broken;
            match verdict {
                Verdict::Broken => self.domains.remove(key, value),
                // The other values would most likely wait too, and asking costs a call for each.
                Verdict::Needs(_) | Verdict::NeedsAll if self.memory.is_full(rule) => break,
                _ => {}
            }
        }
        self.values[key] = UNSET;
        Ok(is_open)
    }

    /// Opens a level for the tightest key; or, when all are set, says whether they make a solution.
    fn descend<J: Judge>(&mut self, judge: &mut J) -> Result<bool, J::Error> {
        if !self.groups.iter().all(|group| self.domains.apply_pigeonhole(group, &self.values)) {
            return Ok(false);
        }
        let unset = (0..self.values.len()).filter(|&key| self.values[key] == UNSET);
        // Among equally tight keys, the one that the earliest rule reads.
        let tightest =
            unset.min_by_key(|&key| (self.domains.size(key), self.memory.first_reader[key]));
        if let Some(key) = tightest {
            self.levels.push(Level { key, from: 0, mark: self.domains.mark() });
            return Ok(false);
        }
        for index in 0..self.memory.global_rules.len() {
            if !self.memory.holds(judge, self.memory.global_rules[index], &self.values)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
