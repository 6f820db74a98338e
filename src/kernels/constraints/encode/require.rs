//! A constraint that must hold, by the clauses from which most follows.
//!
//! Where its diagram is small, that is encoded. Propagation then strikes out every value that the
//! constraint alone excludes.

use rustc_hash::FxHashSet;

use super::Encoder;
use super::diagrams::MOST_TRUTHS;
use crate::kernels::circuit::{Circuit, Int, Node, Sum, Term, Truth};
use crate::kernels::clauses::Literal;
use crate::kernels::constraints::diagram::{Diagram, Recipe};
use crate::kernels::constraints::facts::Facts;
use crate::limits::Stoppable;

/// The work that a diagram may take, and more for each node of the constraint.
const DIAGRAM_WORK: u64 = 150_000;
const DIAGRAM_WORK_PER_NODE: u64 = 4_000;
/// Its size likewise.
const DIAGRAM_SIZE: usize = 6_000;
const DIAGRAM_SIZE_PER_NODE: usize = 20;

/// Whether the term's own literals are as good as any diagram: each depends on a key of its own.
fn is_simple(circuit: &Circuit, terms: impl Iterator<Item = Term>) -> bool {
    terms.into_iter().all(|term| circuit.only_key(term).is_some())
}

/// Whether each term tests if two keys match, and no two share a key. Their literals are then as
/// good too.
fn are_separate_matches(circuit: &Circuit, mut terms: impl Iterator<Item = Term>) -> bool {
    let mut seen = FxHashSet::default();
    terms.all(|term| {
        let Node::Equals(difference, _) = *circuit.node(term) else { return false };
        let Node::Linear(Sum { terms: sides, .. }) = circuit.node(difference) else { return false };
        let is_new =
            |&(side, _): &(Term, Int)| circuit.only_key(side).is_some_and(|key| seen.insert(key));
        sides.len() == 2 && sides.iter().all(is_new)
    })
}

/// Truths, none of them an `or`, of which one holds just when this one does.
fn options(circuit: &Circuit, truth: Truth) -> Vec<Truth> {
    circuit.conjuncts(!truth).into_iter().map(|conjunct| !conjunct).collect()
}

impl Encoder {
    /// Where the guard holds, so do the constraint and the facts. The constraint is no `And`.
    pub fn require(&mut self, guard: Literal, truth: Truth, facts: &Facts) -> Stoppable<()> {
        self.budget.check()?;
        let circuit = self.circuit.clone();
        let sum_of = |term: Term| match circuit.node(term) {
            Node::Linear(sum) => Some(sum),
            _ => None,
        };
        let mut is_plain_sum = false;
        match (circuit.node(truth.term), truth.is_negated) {
            _ if truth.as_constant().is_some() || circuit.only_key(truth.term).is_some() => {
                return self.require_literal(guard, truth);
            }
            (Node::Distinct(items), false) => return self.require_distinct(guard, items),
            (Node::Connected(present, neighbors, _), false) => {
                let root = self.truths(present)?.iter().position(|&it| it == Literal::TRUE);
                if let Some(region) = root.and_then(|it| facts.small_region(present, neighbors, it))
                {
                    self.require_near(guard, present, neighbors, &region)?;
                }
                return self.add_region(guard, present, neighbors, false);
            }
            (Node::And(_), true) => {
                let options = options(&circuit, truth);
                if is_simple(&circuit, options.iter().map(|it| it.term)) {
                    return self.require_literal(guard, truth);
                }
                if self.require_by_values(guard, &options)? {
                    return Ok(());
                }
            }
            (Node::Equals(term, total), true)
                if let Some(sum) = sum_of(*term)
                    && let [a, b] = sum.terms[..]
                    && self.require_unequal(guard, [a, b], total - sum.constant)? =>
            {
                return Ok(());
            }
            (Node::AtLeast(term, _), _) | (Node::Equals(term, _), false)
                if let Some(sum) = sum_of(*term) =>
            {
                let is_short_count = sum.terms.len() <= MOST_TRUTHS
                    && sum.terms.iter().all(|&(term, _)| circuit.bounds(term).width() == 1);
                let terms = sum.terms.iter().map(|it| it.0);
                is_plain_sum = (!is_short_count && is_simple(&circuit, terms.clone()))
                    || are_separate_matches(&circuit, terms);
            }
            _ => {}
        }
        let cone = circuit.cone([truth.term]);
        let keys: Vec<_> = cone.iter().filter_map(|&term| circuit.as_key(term)).collect();
        // A sum of distinct digits goes by the sets of digits that make it.
        let is_equation = matches!(circuit.node(truth.term), Node::Equals(..));
        let attempts: &[&[u32]] = match (facts.all_differ(&keys), is_plain_sum) {
            (true, true) if is_equation => &[&keys],
            (_, true) if is_equation && keys.len() == 2 => &[&[]],
            (_, true) => &[],
            (true, false) if keys.len() > 2 => &[&keys, &[]],
            (_, false) => &[&[]],
        };
        for &distinct in attempts {
            let recipe =
                Recipe { circuit: &circuit, domains: &self.domains, truth, keys: &keys, distinct };
            let mut work = DIAGRAM_WORK + DIAGRAM_WORK_PER_NODE * cone.len() as u64;
            let most = DIAGRAM_SIZE + DIAGRAM_SIZE_PER_NODE * cone.len();
            match Diagram::new(&recipe, &mut work, &self.budget)? {
                Some(diagram) if diagram.is_impossible() => {
                    return self.require_literal(guard, Truth::FALSE);
                }
                Some(diagram) if keys.len() == 2 => return self.require_pairs(guard, &diagram),
                Some(diagram) if diagram.size() <= most => {
                    return self.require_path(guard, &diagram);
                }
                _ => {}
            }
        }
        self.require_literal(guard, truth)
    }

    fn require_literal(&mut self, guard: Literal, truth: Truth) -> Stoppable<()> {
        // An `or` is a clause as it stands.
        let options = self.truths(&options(&self.circuit, truth))?;
        self.cnf.add_implication(&[guard], options);
        Ok(())
    }

    /// Options that each tie one term to another, as "some neighbor has the next number" does, are
    /// a clause for each value of that term. Says whether they are such.
    fn require_by_values(&mut self, guard: Literal, options: &[Truth]) -> Stoppable<bool> {
        let circuit = self.circuit.clone();
        let mut equations = Vec::new();
        let mut others = Vec::new();
        for &option in options {
            match (circuit.node(option.term), option.is_negated) {
                (&Node::Equals(term, total), false)
                    if let Node::Linear(sum) = circuit.node(term)
                        && let [a, b] = sum.terms[..] =>
                {
                    equations.push(([a, b], total - sum.constant));
                }
                _ => others.push(option),
            }
        }
        let is_in_all = |&(term, _): &(Term, Int)| {
            equations.iter().all(|it| it.0.iter().any(|part| part.0 == term))
        };
        let [(first, _), _, ..] = equations[..] else { return Ok(false) };
        let Some((shared, _)) = first.into_iter().find(is_in_all) else { return Ok(false) };
        let Some(values) = self.open_values(shared)? else { return Ok(false) };
        let others = self.truths(&others)?;
        for &value in values.iter() {
            let mut clause = others.clone();
            for &([a, b], total) in &equations {
                let (own, partner) = if a.0 == shared { (a, b) } else { (b, a) };
                clause.push(self.scaled_equals(partner.0, partner.1, total - own.1 * value)?);
            }
            let has_value = self.equals(shared, value)?;
            self.cnf.add_implication(&[guard, has_value], clause);
        }
        Ok(true)
    }
}
