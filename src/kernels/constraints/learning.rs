//! Clause learning on the encoded rules. What the formula leaves out, as it does opaque rules, is
//! tested on each model, and a failure adds a clause.

use std::sync::Arc;

use super::encode::Encoder;
use super::facts::Facts;
use super::{Domains, Judge, Problem, Rule};
use crate::kernels::Outcome;
use crate::kernels::circuit::{Circuit, Truth};
use crate::kernels::clauses::{self, ClauseSolver, Literal};
use crate::limits::{Budget, Stoppable};

/// To find a model and reject it costs as much as a conflict, and another for so many variables.
const VARIABLES_PER_CONFLICT: usize = 200;

pub struct Solver {
    pub(super) encoder: Encoder,
    backend: Box<dyn ClauseSolver>,
    keys: Vec<u32>,
    /// Each with the literal that switches it on.
    opaque_rules: Vec<(usize, Literal)>,
    /// What the rejected models have cost, in conflicts.
    rejections: u64,
    /// The last solution.
    pub assignment: Vec<u32>,
}

impl Problem {
    /// Writes the clauses, calling `after_each` with the rule behind each constraint and how that
    /// went.
    pub(super) fn encode<E>(
        &self,
        encoder: &mut Encoder,
        mut after_each: impl FnMut(&mut Encoder, usize, Stoppable<()>) -> Result<(), E>,
    ) -> Result<(), E> {
        let facts = Facts::new(&self.circuit, self.constraints.iter().map(|it| it.truth));
        for constraint in &self.constraints {
            let result = encoder.require(Literal::TRUE, constraint.truth, &facts);
            after_each(encoder, constraint.rule, result)?;
        }
        Ok(())
    }
}

impl Solver {
    /// For these keys, under no rule yet.
    pub(super) fn without_rules(
        circuit: &Arc<Circuit>,
        domains: &Domains,
        keys: Vec<u32>,
        seed: Option<u64>,
        budget: &Budget,
    ) -> Stoppable<Self> {
        let mut encoder = Encoder::new(circuit, domains, budget);
        for &key in &keys {
            budget.check()?;
            encoder.add_key(key)?;
        }
        let backend = clauses::solver(seed, budget);
        let assignment = Vec::new();
        Ok(Self { encoder, backend, keys, opaque_rules: Vec::new(), rejections: 0, assignment })
    }

    /// With a seed, the solutions that it finds vary.
    pub fn new<J: Judge>(
        problem: &Problem,
        seed: Option<u64>,
        judge: &J,
        budget: &Budget,
    ) -> Result<Self, J::Error> {
        let Problem { circuit, domains, keys, .. } = problem;
        let bare = Self::without_rules(circuit, domains, keys.clone(), seed, budget);
        let mut this = bare.map_err(|stop| judge.stopped_in_keys(stop))?;
        problem.encode(&mut this.encoder, |encoder, rule, result| {
            let result = result.and_then(|()| this.backend.load(&encoder.cnf));
            result.map_err(|stop| judge.stopped_in(rule, stop))
        })?;
        for clique in &problem.cliques {
            let items: Vec<_> = clique.iter().map(|&key| (Truth::TRUE, circuit.key(key))).collect();
            this.encoder.require_distinct(Literal::TRUE, &items)?;
        }
        this.opaque_rules =
            problem.opaque_rules.iter().map(|&rule| (rule, Literal::TRUE)).collect();
        Ok(this)
    }

    /// Where the guard holds, the rule is not false: it holds or it raises.
    pub(super) fn add_rule<J: Judge>(
        &mut self,
        number: usize,
        rule: Rule,
        guard: Literal,
        judge: &J,
    ) -> Result<(), J::Error> {
        let Rule::Encoded { holds, raises } = rule else {
            self.opaque_rules.push((number, guard));
            return Ok(());
        };
        let mut add = || {
            let raises = self.encoder.truth(raises)?;
            let guard = self.encoder.cnf.and(&[guard, !raises]);
            let conjuncts = self.encoder.circuit.conjuncts(holds);
            let facts = Facts::new(&self.encoder.circuit, conjuncts.iter().copied());
            for truth in conjuncts {
                self.encoder.require(guard, truth, &facts)?;
                self.backend.load(&self.encoder.cnf)?;
            }
            Ok(())
        };
        add().map_err(|stop| judge.stopped_in(number, stop))
    }

    /// Lets it encode the terms of a circuit that has grown from its own.
    pub fn follow(&mut self, circuit: &Arc<Circuit>) {
        self.encoder.circuit = circuit.clone();
    }

    pub fn new_switch(&mut self) -> Literal {
        self.encoder.cnf.new_literal()
    }

    pub fn literal_of(&mut self, truth: Truth) -> Stoppable<Literal> {
        self.encoder.truth(truth)
    }

    /// Leaves only solutions that differ from this one.
    pub fn exclude(&mut self, assignment: &[u32]) -> Stoppable<()> {
        let pairs = self.keys.iter().zip(assignment);
        let same: Stoppable<Vec<_>> =
            pairs.map(|(&key, &at)| self.encoder.key_is(key, at)).collect();
        self.encoder.cnf.add_implication(&same?, []);
        Ok(())
    }

    pub(super) fn keys(&self) -> &[u32] {
        &self.keys
    }

    pub(super) fn is_fixed(&self, literal: Literal) -> bool {
        self.backend.is_fixed(literal)
    }

    /// The conflicts so far, counting the models that were rejected.
    pub(super) fn conflicts(&self) -> u64 {
        self.backend.conflicts() + self.rejections
    }

    pub(super) fn propagations(&self) -> u64 {
        self.backend.propagations() + 100 * self.rejections
    }

    /// Looks for a solution under the assumptions, for about so many conflicts.
    pub fn solve_within<J: Judge>(
        &mut self,
        assumptions: &[Literal],
        conflicts: u64,
        judge: &mut J,
    ) -> Result<Outcome<()>, J::Error> {
        let end = self.conflicts().saturating_add(conflicts);
        while let Some(left) = end.checked_sub(self.conflicts()) {
            match self.backend.solve(&mut self.encoder.cnf, assumptions, left)? {
                Outcome::Found(()) if self.rejects_model(judge)? => {
                    let cost = 1 + self.encoder.cnf.variables() / VARIABLES_PER_CONFLICT;
                    self.rejections += cost as u64;
                }
                outcome => return Ok(outcome),
            }
        }
        Ok(Outcome::GaveUp)
    }

    /// Says whether there is a solution under the assumptions.
    pub fn solve<J: Judge>(
        &mut self,
        assumptions: &[Literal],
        judge: &mut J,
    ) -> Result<bool, J::Error> {
        Ok(self.solve_within(assumptions, u64::MAX, judge)? == Outcome::Found(()))
    }

    fn rejects_model<J: Judge>(&mut self, judge: &mut J) -> Result<bool, J::Error> {
        let holds = |literal| self.backend.holds(literal);
        if self.encoder.correct_regions(holds) {
            return Ok(true);
        }
        let assignment: Vec<_> =
            self.keys.iter().map(|&it| self.encoder.read_key(it, holds)).collect();
        let active = self.opaque_rules.iter().filter(|&&(_, guard)| holds(guard));
        let rules: Vec<_> = active.clone().map(|&(rule, _)| rule).collect();
        let objection =
            if rules.is_empty() { None } else { judge.objection(&rules, &assignment)? };
        let Some(objection) = objection else {
            self.assignment = assignment;
            return Ok(false);
        };
        let guards = active.filter(|(rule, _)| *rule == objection.rule).map(|&(_, guard)| guard);
        let mut conditions: Vec<_> = guards.collect();
        for key in objection.keys {
            conditions.push(self.encoder.key_is(key as u32, assignment[key])?);
        }
        self.encoder.cnf.add_implication(&conditions, []);
        Ok(true)
    }

    /// After a search has found nothing: those of these assumptions that it needed, in order.
    pub(super) fn core_among(&self, assumptions: &[Literal]) -> Vec<Literal> {
        let mut core = self.backend.core();
        core.sort_unstable();
        assumptions.iter().copied().filter(|it| core.binary_search(it).is_ok()).collect()
    }

    /// The candidates have no solution, together with what is `given`. Leaves out one after
    /// another, the last first, as long as that can still be shown within so many conflicts.
    pub(super) fn irreducible<J: Judge>(
        &mut self,
        given: &[Literal],
        mut candidates: Vec<Literal>,
        conflicts: u64,
        judge: &mut J,
    ) -> Result<Vec<Literal>, J::Error> {
        let mut needed = Vec::new();
        while let Some(doubtful) = candidates.pop() {
            let rest = [given, &needed, &candidates].concat();
            match self.solve_within(&rest, conflicts, judge)? {
                Outcome::Exhausted => candidates = self.core_among(&candidates),
                _ => needed.push(doubtful),
            }
        }
        needed.reverse();
        Ok(needed)
    }
}
