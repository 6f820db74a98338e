//! What some constraints say that lets others be encoded better: which keys differ, and how large a
//! connected region can be.

use rustc_hash::{FxHashMap, FxHashSet};

use super::cliques::differing_keys;
use crate::kernels::circuit::{Bounds, Circuit, Int, Neighbors, Node, Sum, Term, Truth};

#[derive(Default)]
pub struct Facts {
    /// Keys that all differ, each group in order; and apart from those, the pairs.
    groups: Vec<Vec<u32>>,
    groups_of: FxHashMap<u32, Vec<usize>>,
    pairs: FxHashSet<[u32; 2]>,
    /// For sums, by their terms: what they lie within, without a constant.
    totals: FxHashMap<Vec<(Term, Int)>, Bounds>,
}

/// A connected region of limited size, which has a vertex that is always present.
pub struct SmallRegion {
    /// How many steps a vertex that is present can be from that one.
    pub radius: usize,
    /// How many it is in the whole graph, for those that are near enough.
    pub distances: Vec<Option<usize>>,
}

/// The sum that a truth keeps within bounds, and those of its terms without its constant.
pub fn bounded_sum(circuit: &Circuit, truth: Truth) -> Option<(&Sum, Bounds)> {
    let (term, low, high) = match (circuit.node(truth.term), truth.is_negated) {
        (&Node::Equals(term, total), false) => (term, total, total),
        (&Node::AtLeast(term, least), false) => (term, least, circuit.bounds(term).high),
        (&Node::AtLeast(term, least), true) => (term, circuit.bounds(term).low, least - 1),
        _ => return None,
    };
    let Node::Linear(sum) = circuit.node(term) else { return None };
    Some((sum, Bounds { low: low - sum.constant, high: high - sum.constant }))
}

impl Facts {
    pub fn new(circuit: &Circuit, constraints: impl Iterator<Item = Truth> + Clone) -> Self {
        let mut this = Self::default();
        let is_region = |truth: Truth| matches!(circuit.node(truth.term), Node::Connected(..));
        let has_regions = constraints.clone().any(is_region);
        for truth in constraints {
            match differing_keys(circuit, truth) {
                Some((keys, _)) => this.add_group(keys),
                None if has_regions => this.add_total(circuit, truth),
                None => {}
            }
        }
        this
    }

    fn add_group(&mut self, mut keys: Vec<u32>) {
        keys.sort_unstable();
        if let [a, b] = keys[..] {
            self.pairs.insert([a, b]);
            return;
        }
        for &key in &keys {
            self.groups_of.entry(key).or_default().push(self.groups.len());
        }
        self.groups.push(keys);
    }

    fn add_total(&mut self, circuit: &Circuit, truth: Truth) {
        let Some((sum, bounds)) = bounded_sum(circuit, truth) else { return };
        for sign in [1, -1] {
            let signed = sum.terms.iter().map(|&(term, factor)| (term, sign * factor)).collect();
            let known = self.totals.entry(signed).or_insert(bounds.scaled(sign));
            known.high = known.high.min(bounds.scaled(sign).high);
        }
    }

    /// Whether each two of these keys are known to differ.
    pub fn all_differ(&self, keys: &[u32]) -> bool {
        let differ = |a: u32, b: u32| {
            let mut groups = self.groups_of.get(&a).into_iter().flatten();
            self.pairs.contains(&[a.min(b), a.max(b)])
                || groups.any(|&group| self.groups[group].binary_search(&b).is_ok())
        };
        (0..keys.len()).all(|place| keys[..place].iter().all(|&other| differ(keys[place], other)))
    }

    /// The vertex `root` is always present.
    pub fn small_region(
        &self,
        present: &[Truth],
        neighbors: &Neighbors,
        root: usize,
    ) -> Option<SmallRegion> {
        let open = present.iter().filter(|truth| truth.as_constant().is_none());
        let mut terms: Vec<_> =
            open.map(|it| (it.term, if it.is_negated { -1 } else { 1 })).collect();
        terms.sort_unstable();
        // A negated truth counts 1 less its term.
        let ones = present.iter().filter(|it| it.as_constant().unwrap_or(it.is_negated)).count();
        let most = self.totals.get(&terms)?.high + ones as Int;
        let radius = usize::try_from(most - 1).unwrap_or(0);
        let mut distances = vec![None; present.len()];
        let mut layer = vec![root];
        distances[root] = Some(0);
        for distance in 1..=radius.min(present.len()) {
            let around = layer.iter().flat_map(|&vertex| &neighbors[vertex]).map(|&it| it as usize);
            let is_new = |&near: &usize| {
                distances[near].is_none() && distances[near].replace(distance).is_none()
            };
            layer = around.filter(is_new).collect();
        }
        Some(SmallRegion { radius, distances })
    }
}
