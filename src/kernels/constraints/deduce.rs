//! Steps that a person could follow, each from as few rules as can be found (Bogaerts, Gamba and
//! Guns, 2021).
//!
//! The work goes in rounds. A round strikes out all that each rule excludes alone; failing that,
//! what two rules exclude together; and failing that, one value by a small set of rules. Most of
//! this is of no use to a reader. So a step is given only when a key is left with one value: first
//! those strikes that its proof needs, and then the placing.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::reasons::places_of;
use super::{Domains, Judge, Model, Rule, Solver};
use crate::kernels::clauses::Literal;
use crate::limits::{Budget, Stoppable};
use crate::math::sorting::StableSort;

/// Of a key with more values, it is asked only whether one alone is left.
const MOST_VALUES_TO_TRY: usize = 256;
/// A key that more rules read makes no pairs of them.
const MOST_READERS_TO_PAIR: usize = 64;
/// For a hard step: how many values are refuted, and how many of those proofs are made small.
const MOST_TARGETS: usize = 48;
const MOST_SHRUNK: usize = 6;
const CONFLICTS_TO_SHRINK: u64 = 2_000;

pub struct Deduction {
    pub key: u32,
    pub position: u32,
    /// Whether the key has the value, or else cannot have it.
    pub is_placed: bool,
    /// It follows from these and the steps before it.
    pub rules: Vec<usize>,
}

struct Strike {
    position: u32,
    rules: Vec<usize>,
    round: usize,
    is_given: bool,
}

/// A key, and one of its strikes.
type StrikeId = (u32, usize);

pub struct Deductions {
    model: Model,
    domains: Domains,
    scopes: Vec<Vec<u32>>,
    readers: Vec<Vec<usize>>,
    /// The position of each key that is forced, and has yet to be placed.
    goals: Vec<Option<u32>>,
    open: Vec<Vec<u32>>,
    strikes: Vec<Vec<Strike>>,
    is_placed: Vec<bool>,
    round: usize,
    /// For each rule, the last round that changed one of its keys.
    changed_in: Vec<usize>,
    /// The round in which each pair of rules last showed nothing.
    pairs_tried: FxHashMap<[usize; 2], usize>,
    /// The rules whose keys have changed since they were tried alone.
    due: Vec<usize>,
    lone_solvers: FxHashMap<usize, Solver>,
    /// All the rules, each with its switch.
    whole: Option<(Solver, Vec<Literal>)>,
    ready: VecDeque<Deduction>,
    budget: Budget,
}

impl Deductions {
    /// `goals` has the position of each key that is forced, and is to get a step.
    pub fn new(model: Model, mut goals: Vec<Option<u32>>, budget: &Budget) -> Stoppable<Self> {
        let circuit = &model.circuit;
        let count = circuit.key_count();
        let domains = Domains::whole(circuit);
        let mut scopes = Vec::new();
        let mut readers = vec![Vec::new(); count];
        for (number, rule) in model.rules.iter().enumerate() {
            budget.check()?;
            let mut scope = match *rule {
                Rule::Encoded { holds, raises } => circuit.scope([holds.term, raises.term]),
                Rule::Opaque => (0..count as u32).collect(),
            };
            scope.sort_unstable();
            for &key in &scope {
                readers[key as usize].push(number);
            }
            scopes.push(scope);
        }
        let open = domains.0.to_vec();
        let is_placed: Vec<_> = open.iter().map(|positions| positions.len() == 1).collect();
        let mut ready = VecDeque::new();
        for key in (0..count).filter(|&key| is_placed[key] && goals[key].take().is_some()) {
            ready.push_back(Deduction {
                key: key as u32,
                position: 0,
                is_placed: true,
                rules: Vec::new(),
            });
        }
        Ok(Self {
            strikes: (0..count).map(|_| Vec::new()).collect(),
            changed_in: vec![0; scopes.len()],
            due: (0..scopes.len()).collect(),
            round: 0,
            pairs_tried: FxHashMap::default(),
            lone_solvers: FxHashMap::default(),
            whole: None,
            budget: budget.clone(),
            model,
            domains,
            scopes,
            readers,
            goals,
            open,
            is_placed,
            ready,
        })
    }

    /// The judge must not count an error against a rule.
    pub fn next<J: Judge>(&mut self, judge: &mut J) -> Result<Option<Deduction>, J::Error> {
        while self.ready.is_empty() && self.goals.iter().any(Option::is_some) {
            self.round += 1;
            let mut findings = Vec::new();
            for rule in std::mem::take(&mut self.due) {
                findings.push((vec![rule], self.excluded_by(&[rule], judge)?));
            }
            findings.retain(|(_, excluded)| !excluded.is_empty());
            if findings.is_empty() {
                findings.push(match self.by_a_pair(judge)? {
                    Some(finding) => finding,
                    None => self.by_several(judge)?,
                });
            }
            self.end_round(findings, judge)?;
        }
        Ok(self.ready.pop_front())
    }

    /// Runs `work` on a solver for just these rules and their keys.
    fn with_solver<T, J: Judge>(
        &mut self,
        rules: &[usize],
        judge: &mut J,
        work: impl FnOnce(&Self, &mut Solver, &mut J) -> Result<T, J::Error>,
    ) -> Result<T, J::Error> {
        let lone = if let [only] = *rules { Some(only) } else { None };
        let mut solver = match lone.and_then(|rule| self.lone_solvers.remove(&rule)) {
            Some(solver) => solver,
            None => {
                let mut keys: Vec<_> =
                    rules.iter().flat_map(|&it| &self.scopes[it]).copied().collect();
                keys.sort_unstable();
                keys.dedup();
                let circuit = &self.model.circuit;
                let mut solver =
                    Solver::without_rules(circuit, &self.domains, keys, None, &self.budget)?;
                for &rule in rules {
                    solver.add_rule(rule, self.model.rules[rule], Literal::TRUE, judge)?;
                }
                solver
            }
        };
        let result = work(self, &mut solver, judge)?;
        self.lone_solvers.extend(lone.map(|rule| (rule, solver)));
        Ok(result)
    }

    /// All that is known of a solver's keys.
    fn knowledge(&self, solver: &mut Solver) -> Stoppable<Vec<Literal>> {
        let mut known = Vec::new();
        for key in solver.keys().to_vec() {
            if let [only] = self.open[key as usize][..] {
                known.push(solver.encoder.key_is(key, only)?);
                continue;
            }
            for strike in &self.strikes[key as usize] {
                known.push(!solver.encoder.key_is(key, strike.position)?);
            }
        }
        Ok(known)
    }

    /// The open values, as keys and positions, that these rules exclude.
    fn excluded_by<J: Judge>(
        &mut self,
        rules: &[usize],
        judge: &mut J,
    ) -> Result<Vec<(u32, u32)>, J::Error> {
        if rules
            .iter()
            .flat_map(|&rule| &self.scopes[rule])
            .all(|&key| self.is_placed[key as usize])
        {
            return Ok(Vec::new());
        }
        self.with_solver(rules, judge, |this, solver, judge| {
            let known = this.knowledge(solver)?;
            let keys = solver.keys().to_vec();
            let mut possible = FxHashSet::default();
            let mut excluded = Vec::new();
            for (place, &key) in
                keys.iter().enumerate().filter(|it| !this.is_placed[*it.1 as usize])
            {
                let open = &this.open[key as usize];
                if open.len() > MOST_VALUES_TO_TRY {
                    solver.solve(&known, judge)?;
                    let found = solver.assignment[place];
                    let differs = !solver.encoder.key_is(key, found)?;
                    if !solver.solve(&[&known[..], &[differs]].concat(), judge)? {
                        excluded
                            .extend(open.iter().filter(|&&it| it != found).map(|&it| (key, it)));
                    }
                    continue;
                }
                for &position in open {
                    if possible.contains(&(key, position)) {
                        continue;
                    }
                    let has_it = solver.encoder.key_is(key, position)?;
                    if solver.solve(&[&known[..], &[has_it]].concat(), judge)? {
                        possible
                            .extend(keys.iter().copied().zip(solver.assignment.iter().copied()));
                    } else {
                        excluded.push((key, position));
                    }
                }
            }
            Ok(excluded)
        })
    }

    fn by_a_pair<J: Judge>(&mut self, judge: &mut J) -> Result<Option<Finding>, J::Error> {
        for key in 0..self.open.len() {
            let readers = self.readers[key].clone();
            if self.is_placed[key] || readers.len() > MOST_READERS_TO_PAIR {
                continue;
            }
            for (place, &second) in readers.iter().enumerate() {
                for &first in &readers[..place] {
                    let changed = self.changed_in[first].max(self.changed_in[second]);
                    if self.pairs_tried.get(&[first, second]).is_some_and(|&round| round > changed)
                    {
                        continue;
                    }
                    let excluded = self.excluded_by(&[first, second], judge)?;
                    if !excluded.is_empty() {
                        return Ok(Some((vec![first, second], excluded)));
                    }
                    self.pairs_tried.insert([first, second], self.round);
                }
            }
        }
        Ok(None)
    }

    fn by_several<J: Judge>(&mut self, judge: &mut J) -> Result<Finding, J::Error> {
        let (mut solver, switches) = match self.whole.take() {
            Some(whole) => whole,
            None => {
                let mut solver = self.model.bare_solver(&self.budget)?;
                let switches = self.model.add_switched(&mut solver, 0..self.scopes.len(), judge)?;
                (solver, switches)
            }
        };
        for literal in self.knowledge(&mut solver)? {
            solver.encoder.cnf.add(&[literal]);
        }
        // The wrong values of forced keys; first those of the keys that are nearly placed.
        let mut targets = Vec::new();
        for (key, goal) in self.goals.iter().enumerate().filter(|(_, goal)| goal.is_some()) {
            let wrong = self.open[key].iter().filter(|&&position| Some(position) != *goal);
            targets.extend(wrong.map(|&position| (key as u32, position)));
        }
        targets.stable_sort_by_key(|&(key, _)| self.open[key as usize].len());
        targets.truncate(MOST_TARGETS);
        let mut proofs = Vec::new();
        for &(key, position) in &targets {
            let has_it = solver.encoder.key_is(key, position)?;
            // A rule that does not end may have been needed, and is not asked here.
            let is_refuted = !solver.solve(&[&[has_it], &switches[..]].concat(), judge)?;
            let core = if is_refuted { solver.core_among(&switches) } else { switches.clone() };
            proofs.push((core, has_it, (key, position)));
        }
        proofs.stable_sort_by_key(|proof| proof.0.len());
        proofs.truncate(MOST_SHRUNK);
        for (core, has_it, _) in &mut proofs {
            *core =
                solver.irreducible(&[*has_it], std::mem::take(core), CONFLICTS_TO_SHRINK, judge)?;
        }
        let best = proofs.into_iter().min_by_key(|proof| proof.0.len());
        let (core, _, target) = best.expect("a key that is not placed has a wrong value");
        let rules = places_of(&core, &switches);
        self.whole = Some((solver, switches));
        let is_wide = self.open[target.0 as usize].len() > MOST_VALUES_TO_TRY;
        if is_wide {
            // One value at a time would take too many rounds, so all the rules strike them all.
            let wrong = self.open[target.0 as usize].iter();
            let wrong = wrong.filter(|&&it| Some(it) != self.goals[target.0 as usize]);
            return Ok((
                (0..self.scopes.len()).collect(),
                wrong.map(|&it| (target.0, it)).collect(),
            ));
        }
        Ok((rules, vec![target]))
    }

    /// Records what a round has found, and gives the steps for the keys that it has settled.
    fn end_round<J: Judge>(
        &mut self,
        findings: Vec<Finding>,
        judge: &mut J,
    ) -> Result<(), J::Error> {
        // For each key that has changed, the sets of rules that changed it.
        let mut causes = std::collections::BTreeMap::<u32, Vec<&[usize]>>::new();
        let mut struck = FxHashSet::default();
        for (rules, excluded) in &findings {
            for &(key, position) in excluded {
                let causes = causes.entry(key).or_default();
                if causes.last() != Some(&&rules[..]) {
                    causes.push(rules);
                }
                if struck.insert((key, position)) {
                    let strike = Strike {
                        position,
                        rules: rules.clone(),
                        round: self.round,
                        is_given: false,
                    };
                    self.strikes[key as usize].push(strike);
                }
            }
        }
        let mut placings = Vec::new();
        for (&key, causes) in &causes {
            self.open[key as usize].retain(|&position| !struck.contains(&(key, position)));
            for &rule in &self.readers[key as usize] {
                if std::mem::replace(&mut self.changed_in[rule], self.round) != self.round {
                    self.due.push(rule);
                }
            }
            let [position] = self.open[key as usize][..] else { continue };
            let mut proofs = Vec::new();
            for &rules in causes {
                let step = Deduction { key, position, is_placed: true, rules: rules.to_vec() };
                proofs.push((self.premises(&step, self.round, judge)?, step));
            }
            placings.extend(proofs.into_iter().min_by_key(|(premises, _)| premises.len()));
        }
        self.due.sort_unstable();
        placings.stable_sort_by_key(|(premises, _)| premises.len());
        for (premises, step) in placings {
            self.give_strikes(premises, judge)?;
            self.is_placed[step.key as usize] = true;
            self.goals[step.key as usize] = None;
            self.ready.push_back(step);
        }
        Ok(())
    }

    /// Gives strikes as steps, each after those that it needs.
    fn give_strikes<J: Judge>(
        &mut self,
        strikes: Vec<StrikeId>,
        judge: &mut J,
    ) -> Result<(), J::Error> {
        for (key, number) in strikes {
            let Strike { position, ref rules, round, is_given } =
                self.strikes[key as usize][number];
            if is_given || self.is_placed[key as usize] {
                continue;
            }
            let step = Deduction { key, position, is_placed: false, rules: rules.clone() };
            let premises = self.premises(&step, round, judge)?;
            crate::limits::ensure_stack(|| self.give_strikes(premises, judge))?;
            self.strikes[key as usize][number].is_given = true;
            self.ready.push_back(step);
        }
        Ok(())
    }

    /// The strikes that a step of some round needs, beyond what the reader has been given.
    fn premises<J: Judge>(
        &mut self,
        step: &Deduction,
        round: usize,
        judge: &mut J,
    ) -> Result<Vec<StrikeId>, J::Error> {
        self.with_solver(&step.rules, judge, |this, solver, judge| {
            let mut given =
                vec![solver.encoder.key_is(step.key, step.position)?.negated_if(step.is_placed)];
            let mut usable = Vec::new();
            for key in solver.keys().to_vec() {
                if this.is_placed[key as usize] {
                    given.push(solver.encoder.key_is(key, this.open[key as usize][0])?);
                    continue;
                }
                for (number, strike) in this.strikes[key as usize].iter().enumerate() {
                    // A placing may use what other rules struck from its key in the same round.
                    let is_own = step.is_placed && key == step.key && strike.rules != step.rules;
                    if strike.is_given {
                        given.push(!solver.encoder.key_is(key, strike.position)?);
                    } else if strike.round < round || is_own {
                        let literal = !solver.encoder.key_is(key, strike.position)?;
                        usable.push((strike.round, literal, (key, number)));
                    }
                }
            }
            usable.stable_sort_by_key(|&(round, ..)| round);
            let literals: Vec<_> = usable.iter().map(|&(_, literal, _)| literal).collect();
            if solver.solve(&[&given[..], &literals].concat(), judge)? {
                return Ok(Vec::new());
            }
            let core = solver.core_among(&literals);
            let needed = solver.irreducible(&given, core, CONFLICTS_TO_SHRINK, judge)?;
            Ok(places_of(&needed, &literals).into_iter().map(|place| usable[place].2).collect())
        })
    }
}

/// Some rules, and the values, as keys and positions, that they exclude.
type Finding = (Vec<usize>, Vec<(u32, u32)>);
