//! A constraint that must hold, by the clauses from which most follows.
//!
//! Where its diagram is small, that is encoded (Abío, Gange, Mayer-Eichberger and Stuckey, 2016).
//! Propagation then strikes out every value that the constraint alone excludes.

use rustc_hash::FxHashMap;

use super::Encoder;
use crate::kernels::circuit::{Circuit, Node, Term, Truth};
use crate::kernels::clauses::Literal;
use crate::kernels::constraints::diagram::{DEAD, Diagram, Recipe};
use crate::limits::Stoppable;

/// The work that a diagram may take, and more for each node of the constraint.
const DIAGRAM_WORK: u64 = 150_000;
const DIAGRAM_WORK_PER_NODE: u64 = 4_000;
/// Its size likewise.
const DIAGRAM_SIZE: usize = 6_000;
const DIAGRAM_SIZE_PER_NODE: usize = 20;

/// The sets of keys that are known to differ.
#[derive(Default)]
pub struct Groups {
    /// Each is in order.
    groups: Vec<Vec<u32>>,
    of_key: FxHashMap<u32, Vec<usize>>,
}

impl Groups {
    pub fn new(circuit: &Circuit, constraints: impl Iterator<Item = Truth>) -> Self {
        let mut this = Self::default();
        for constraint in constraints.filter(|constraint| !constraint.is_negated) {
            let Node::Distinct(items) = circuit.node(constraint.term) else { continue };
            let sure = items.iter().filter(|(present, _)| *present == Truth::TRUE);
            let mut keys: Vec<_> = sure.filter_map(|&(_, term)| circuit.as_key(term)).collect();
            keys.sort_unstable();
            for &key in &keys {
                this.of_key.entry(key).or_default().push(this.groups.len());
            }
            this.groups.push(keys);
        }
        this
    }

    /// Whether all these keys lie in one group.
    pub fn cover(&self, keys: &[u32]) -> bool {
        let has_all =
            |&group: &usize| keys.iter().all(|key| self.groups[group].binary_search(key).is_ok());
        self.of_key.get(&keys[0]).is_some_and(|groups| groups.iter().any(has_all))
    }
}

/// Whether the term's own literals are as good as any diagram: each depends on a key of its own.
fn is_simple(circuit: &Circuit, terms: impl Iterator<Item = Term>) -> bool {
    terms.into_iter().all(|term| circuit.only_key(term).is_some())
}

impl Encoder {
    /// Where the guard holds, so do the constraint and the groups. The constraint is no `And`.
    pub fn require(&mut self, guard: Literal, truth: Truth, groups: &Groups) -> Stoppable<()> {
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
            (Node::Connected(present, neighbors), false) => {
                return self.add_region(guard, present, neighbors, false);
            }
            (Node::And(_), true)
                if is_simple(&circuit, circuit.conjuncts(!truth).iter().map(|it| it.term)) =>
            {
                return self.require_literal(guard, truth);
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
                is_plain_sum = is_simple(&circuit, sum.terms.iter().map(|it| it.0));
            }
            _ => {}
        }
        let cone = circuit.cone([truth.term]);
        let keys: Vec<_> = cone.iter().filter_map(|&term| circuit.as_key(term)).collect();
        // A sum of distinct digits goes by the sets of digits that make it.
        let is_equation = matches!(circuit.node(truth.term), Node::Equals(..));
        let attempts: &[&[u32]] = match (groups.cover(&keys), is_plain_sum) {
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
        let options: Vec<_> = self.circuit.conjuncts(!truth).into_iter().map(|it| !it).collect();
        let options = self.truths(&options)?;
        self.cnf.add_implication(&[guard], options);
        Ok(())
    }

    fn literals_of_layers(&mut self, diagram: &Diagram) -> Stoppable<Vec<Vec<Literal>>> {
        let mut all = Vec::new();
        for layer in &diagram.layers {
            let literals = layer.positions.iter().map(|&it| self.key_is(layer.key, it));
            all.push(literals.collect::<Stoppable<_>>()?);
        }
        Ok(all)
    }

    /// A constraint on two keys: each value excludes a few of the other key's, or needs one of a
    /// few (Gent, 2002).
    fn require_pairs(&mut self, guard: Literal, diagram: &Diagram) -> Stoppable<()> {
        let literals = self.literals_of_layers(diagram)?;
        let allows = |first: usize, second: usize| {
            let node = diagram.layers[0].child(0, first);
            node != DEAD && diagram.layers[1].child(node, second) != DEAD
        };
        let mut listed_exclusions = vec![false; literals[0].len()];
        for side in 0..2 {
            for (value, &literal) in literals[side].iter().enumerate() {
                let others = &literals[1 - side];
                let is_allowed = |&other: &usize| {
                    if side == 0 { allows(value, other) } else { allows(other, value) }
                };
                let (allowed, excluded): (Vec<_>, Vec<_>) = (0..others.len()).partition(is_allowed);
                if excluded.len() > 3 || excluded.len() > allowed.len() {
                    self.cnf
                        .add_implication(&[guard, literal], allowed.iter().map(|&it| others[it]));
                    continue;
                }
                for other in excluded.into_iter().filter(|&it| side == 0 || !listed_exclusions[it])
                {
                    self.cnf.add(&[!guard, !literal, !others[other]]);
                }
                if side == 0 {
                    listed_exclusions[value] = true;
                }
            }
        }
        Ok(())
    }

    /// A literal for each node and each edge, which holds if the keys' path goes through it.
    fn require_path(&mut self, guard: Literal, diagram: &Diagram) -> Stoppable<()> {
        let literals = self.literals_of_layers(diagram)?;
        let mut nodes = vec![guard];
        for (number, (layer, values)) in diagram.layers.iter().zip(&literals).enumerate() {
            let below = diagram.layers.get(number + 1).map_or(1, |next| next.nodes().len());
            let mut parents = vec![Vec::new(); below];
            for (node, children) in layer.nodes().enumerate() {
                for &child in children.iter().filter(|&&child| child != DEAD) {
                    if parents[child as usize].last() != Some(&node) {
                        parents[child as usize].push(node);
                    }
                }
            }
            let next_nodes: Vec<_> = match below {
                1 => vec![guard],
                _ => (0..below).map(|_| self.cnf.new_literal()).collect(),
            };
            let mut exits = vec![Vec::new(); nodes.len()];
            let mut supports = vec![Vec::new(); values.len()];
            for (child, parents) in parents.iter().enumerate() {
                let mut entries = Vec::new();
                for &node in parents {
                    let leads_to = |value: usize| layer.child(node as u32, value);
                    let taken: Vec<_> =
                        (0..values.len()).filter(|&it| leads_to(it) == child as u32).collect();
                    let is_only_exit =
                        (0..values.len()).all(|it| [DEAD, child as u32].contains(&leads_to(it)));
                    // An edge that is the only way out of a node, or into one, shares its literal.
                    let edge = match (is_only_exit, parents.len()) {
                        (true, _) => nodes[node],
                        (_, 1) => next_nodes[child],
                        _ => self.cnf.new_literal(),
                    };
                    self.add_unless_same(edge, nodes[node]);
                    self.add_unless_same(edge, next_nodes[child]);
                    if taken.len() < values.len() {
                        self.cnf.add_implication(&[edge], taken.iter().map(|&it| values[it]));
                    }
                    for &value in &taken {
                        supports[value].push(edge);
                        if !is_only_exit {
                            self.cnf.add(&[!nodes[node], !values[value], edge]);
                        }
                    }
                    exits[node].push(edge);
                    entries.push(edge);
                }
                self.cnf.add_implication(&[next_nodes[child]], entries);
            }
            for (&node, exits) in nodes.iter().zip(exits).filter(|(_, exits)| exits.len() > 1) {
                self.cnf.add_implication(&[node], exits);
            }
            for (&value, supports) in values.iter().zip(supports) {
                self.cnf.add_implication(&[guard, value], supports);
            }
            nodes = next_nodes;
        }
        Ok(())
    }

    fn add_unless_same(&mut self, condition: Literal, consequence: Literal) {
        if condition != consequence {
            self.cnf.add(&[!condition, consequence]);
        }
    }
}
