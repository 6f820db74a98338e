//! The graph of keys that must differ, and cliques in it, found greedily.
//!
//! A clique with too few values proves that there is no solution, which clause learning would take
//! exponential time to see. And where the values are only colors, those of one clique may be fixed.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Problem;
use crate::kernels::circuit::{Circuit, Node, Sum, Truth};
use crate::limits::{Budget, Stoppable};
use crate::math::sorting::StableSort;

/// A larger group is left out of the graph.
const LARGEST_GROUP: usize = 64;
/// How many edges may be looked at in all.
const WORK: usize = 4_000_000;
/// A smaller clique is no trouble to a search.
const SMALLEST_CLIQUE: usize = 5;

pub struct Differences {
    /// For each key, those that it differs from, each with a rule that says so.
    edges: Vec<FxHashMap<u32, usize>>,
    /// The size of the largest group that each key is in.
    largest_group: Vec<usize>,
    /// Whether the constraints say nothing else.
    is_all: bool,
}

/// The keys that a truth says all differ, and whether it says no more.
pub fn differing_keys(circuit: &Circuit, truth: Truth) -> Option<(Vec<u32>, bool)> {
    match (circuit.node(truth.term), truth.is_negated) {
        (Node::Distinct(items), false) => {
            let sure = items.iter().filter(|(present, _)| *present == Truth::TRUE);
            let keys: Vec<_> = sure.filter_map(|&(_, term)| circuit.as_key(term)).collect();
            let is_all = keys.len() == items.len();
            Some((keys, is_all))
        }
        (&Node::Equals(term, 0), true) => {
            let Node::Linear(Sum { terms, constant: 0 }) = circuit.node(term) else { return None };
            let [(a, 1), (b, -1)] = terms[..] else { return None };
            Some((vec![circuit.as_key(a)?, circuit.as_key(b)?], true))
        }
        _ => None,
    }
}

impl Differences {
    pub fn of(problem: &Problem) -> Self {
        let count = problem.circuit.key_count();
        let mut this = Self {
            edges: vec![FxHashMap::default(); count],
            largest_group: vec![0; count],
            is_all: !problem.has_opaque_rules(),
        };
        let mut size = 0;
        for constraint in &problem.constraints {
            let (keys, is_all) =
                differing_keys(&problem.circuit, constraint.truth).unwrap_or_default();
            this.is_all &= is_all;
            for &key in &keys {
                let largest = &mut this.largest_group[key as usize];
                *largest = keys.len().max(*largest);
                if keys.len() <= LARGEST_GROUP && size < WORK {
                    let others = keys.iter().filter(|&&other| other != key);
                    this.edges[key as usize].extend(others.map(|&other| (other, constraint.rule)));
                    size += keys.len();
                }
            }
        }
        this
    }

    fn degree(&self, key: u32) -> usize {
        self.edges[key as usize].len()
    }

    /// A clique that has this key, and to which no key can be added.
    fn clique_of(&self, key: u32) -> Vec<u32> {
        let mut others: Vec<_> = self.edges[key as usize].keys().copied().collect();
        others.stable_sort_by_key(|&other| (Reverse(self.degree(other)), other));
        let mut clique = vec![key];
        for other in others {
            if clique[1..].iter().all(|member| self.edges[other as usize].contains_key(member)) {
                clique.push(other);
            }
        }
        clique
    }

    /// Cliques that have no value to spare, other than groups that are given.
    pub fn crowded_cliques(&self, problem: &Problem, budget: &Budget) -> Stoppable<Vec<Vec<u32>>> {
        let mut cliques = Vec::new();
        let mut is_covered = vec![false; self.edges.len()];
        let mut work = 0;
        for &key in &problem.keys {
            let least = problem.domains.of(key).len().max(SMALLEST_CLIQUE);
            if is_covered[key as usize] || self.degree(key) + 1 < least || work > WORK {
                continue;
            }
            budget.check()?;
            let clique = self.clique_of(key);
            work += self.degree(key) * clique.len();
            for &member in clique.iter().filter(|_| clique.len() >= least) {
                is_covered[member as usize] = true;
            }
            if clique.len() < least.max(self.largest_group[key as usize] + 1) {
                continue;
            }
            let mut values: Vec<_> =
                clique.iter().flat_map(|&it| problem.open_values(it)).collect();
            values.sort_unstable();
            values.dedup();
            if values.len() <= clique.len() {
                cliques.push(clique);
            }
        }
        Ok(cliques)
    }

    /// The rules that make these keys a clique, in order.
    pub fn rules_of(&self, clique: &[u32]) -> Vec<usize> {
        let mut rules = Vec::new();
        for (place, &key) in clique.iter().enumerate() {
            rules.extend(clique[..place].iter().map(|other| self.edges[key as usize][other]));
        }
        rules.sort_unstable();
        rules.dedup();
        rules
    }
}

impl Problem {
    /// A problem that has a solution if this one has, and only solutions of this one. If the rules
    /// only say which keys differ, and all have the same values, a clique may take them in order.
    pub(super) fn with_colors_fixed(&self) -> Option<Self> {
        let first = *self.keys.first()?;
        let differences = Differences::of(self);
        let colors = self.open_values(first);
        if !differences.is_all || self.keys.iter().any(|&key| self.open_values(key) != colors) {
            return None;
        }
        let mut busiest = self.keys.clone();
        busiest.stable_sort_by_key(|&key| Reverse(differences.degree(key)));
        let cliques = busiest.iter().take(32).map(|&key| differences.clique_of(key));
        let clique = cliques.min_by_key(|clique| Reverse(clique.len()))?;
        let mut problem = self.clone();
        let domains = Arc::make_mut(&mut problem.domains.0);
        for (color, &key) in clique.iter().take(colors.len()).enumerate() {
            domains[key as usize] = vec![domains[key as usize][color]];
        }
        Some(problem)
    }
}
