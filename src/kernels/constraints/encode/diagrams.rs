//! Clauses for a diagram, such that propagation strikes out every value that lies on no open path
//! (Abío, Gange, Mayer-Eichberger and Stuckey, 2016).

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Encoder;
use crate::kernels::clauses::Literal;
use crate::kernels::constraints::diagram::{DEAD, Diagram, Layer};
use crate::limits::Stoppable;
use crate::math::integers::bits;

/// With no more layers, each has few enough nodes for the bits of a word.
pub const MOST_TRUTHS: usize = 6;

/// Values of a key that a layer does not tell apart.
struct Class {
    /// That the key has one of them.
    literal: Literal,
    /// For each node, where they lead.
    children: Vec<u32>,
}

impl Encoder {
    fn literals_of(&mut self, layer: &Layer) -> Stoppable<Vec<Literal>> {
        layer.positions.iter().map(|&position| self.key_is(layer.key, position)).collect()
    }

    fn classes_of(&mut self, layer: &Layer) -> Stoppable<Vec<Class>> {
        let literals = self.literals_of(layer)?;
        let mut members = IndexMap::<Vec<u32>, Vec<usize>, FxBuildHasher>::default();
        for value in 0..literals.len() {
            members
                .entry(layer.nodes().map(|children| children[value]).collect())
                .or_default()
                .push(value);
        }
        let class = |(children, values): (Vec<u32>, Vec<usize>)| {
            let mut others =
                (0..literals.len()).filter(|value| values.binary_search(value).is_err());
            let literal = match literals.len() - values.len() {
                0 => Literal::TRUE,
                1 if values.len() > 1 => !literals[others.next().expect("there is one")],
                _ => self.cnf.or(&values.iter().map(|&value| literals[value]).collect::<Vec<_>>()),
            };
            Class { literal, children }
        };
        Ok(members.into_iter().map(class).collect())
    }

    /// A constraint on two keys: each value excludes a few of the other key's, or needs one of a
    /// few (Gent, 2002).
    pub(super) fn require_pairs(&mut self, guard: Literal, diagram: &Diagram) -> Stoppable<()> {
        const MOST_EXCLUDED: usize = 3;
        let literals =
            [self.literals_of(&diagram.layers[0])?, self.literals_of(&diagram.layers[1])?];
        let allows = |first: usize, second: usize| {
            let node = diagram.layers[0].child(0, first);
            node != DEAD && diagram.layers[1].child(node, second) != DEAD
        };
        // The values of the first key whose exclusions are written, and need not be again.
        let mut is_written = vec![false; literals[0].len()];
        for side in 0..2 {
            let others = &literals[1 - side];
            for (value, &literal) in literals[side].iter().enumerate() {
                self.budget.check()?;
                let is_allowed = |&other: &usize| {
                    if side == 0 { allows(value, other) } else { allows(other, value) }
                };
                let (allowed, excluded): (Vec<_>, Vec<_>) = (0..others.len()).partition(is_allowed);
                if excluded.len() > MOST_EXCLUDED.min(allowed.len()) {
                    self.cnf
                        .add_implication(&[guard, literal], allowed.iter().map(|&it| others[it]));
                    continue;
                }
                for other in excluded.into_iter().filter(|&it| side == 0 || !is_written[it]) {
                    self.cnf.add(&[!guard, !literal, !others[other]]);
                }
                if side == 0 {
                    is_written[value] = true;
                }
            }
        }
        Ok(())
    }

    /// A literal for each node and each edge, which holds if the keys' path goes through it.
    pub(super) fn require_path(&mut self, guard: Literal, diagram: &Diagram) -> Stoppable<()> {
        let classes = diagram.layers.iter().map(|layer| self.classes_of(layer));
        let all_classes: Vec<_> = classes.collect::<Stoppable<_>>()?;
        if self.require_without_nodes(guard, &all_classes) {
            return Ok(());
        }
        let mut nodes = vec![guard];
        for (number, classes) in all_classes.iter().enumerate() {
            let below = match diagram.layers.get(number + 1).map_or(1, |next| next.nodes().len()) {
                1 => vec![guard],
                count => (0..count).map(|_| self.cnf.new_literal()).collect(),
            };
            self.join_layers(guard, &nodes, classes, &below);
            nodes = below;
        }
        Ok(())
    }

    /// A constraint on a few truths needs no new variables: it is the shortest clauses that follow
    /// from it, its prime implicates. Says whether it is such, and those are few.
    fn require_without_nodes(&mut self, guard: Literal, layers: &[Vec<Class>]) -> bool {
        const MOST_CLAUSES: usize = 40;
        if layers.len() > MOST_TRUTHS || layers.iter().any(|classes| classes.len() > 2) {
            return false;
        }
        // A cube picks, in each layer, a class or either: the digits 0, 1 and 2 of its number. For
        // each, the nodes that it reaches, as bits.
        const EITHER: usize = 2;
        let mut reached = vec![1u64];
        for classes in layers {
            let through = |nodes: u64, class: Option<&Class>| {
                let children = bits(nodes).filter_map(|node| Some(class?.children[node]));
                children.filter(|&child| child != DEAD).fold(0, |all, child| all | 1 << child)
            };
            let longer = |&nodes: &u64| {
                let each = [through(nodes, classes.first()), through(nodes, classes.get(1))];
                [each[0], each[1], each[0] | each[1]]
            };
            reached = reached.iter().flat_map(longer).collect();
        }
        let mut clauses = Vec::new();
        for cube in (0..reached.len()).filter(|&cube| reached[cube] == 0) {
            let places = std::iter::successors(Some(1), |place| Some(3 * place));
            let digits = layers
                .iter()
                .rev()
                .zip(places)
                .map(|(classes, place)| (classes, place, cube / place % 3));
            let picked = digits.filter(|&(.., digit)| digit != EITHER);
            // It is prime if freeing any one of its layers lets a path through.
            let is_needed = |(_, place, digit)| reached[cube + (EITHER - digit) * place] != 0;
            if picked.clone().all(is_needed) {
                let literals = picked.map(|(classes, _, digit)| Some(classes.get(digit)?.literal));
                clauses.extend(literals.chain([Some(guard)]).collect::<Option<Vec<_>>>());
            }
        }
        if clauses.len() > MOST_CLAUSES {
            return false;
        }
        for conditions in &clauses {
            self.cnf.add_implication(conditions, []);
        }
        true
    }

    fn join_layers(
        &mut self,
        guard: Literal,
        nodes: &[Literal],
        classes: &[Class],
        below: &[Literal],
    ) {
        let mut parents = vec![Vec::new(); below.len()];
        let mut exit_counts = vec![0; nodes.len()];
        for (node, exits) in exit_counts.iter_mut().enumerate() {
            for child in classes.iter().map(|class| class.children[node]).filter(|&it| it != DEAD) {
                if parents[child as usize].last() != Some(&node) {
                    parents[child as usize].push(node);
                    *exits += 1;
                }
            }
        }
        let mut exits = vec![Vec::new(); nodes.len()];
        let mut supports = vec![Vec::new(); classes.len()];
        for (child, parents) in parents.iter().enumerate() {
            let mut entries = Vec::new();
            for &node in parents {
                // An edge that is the only way out of a node, or into one, shares its literal.
                let edge = match (exit_counts[node], parents.len()) {
                    (1, _) => nodes[node],
                    (_, 1) => below[child],
                    _ => self.cnf.new_literal(),
                };
                for end in [nodes[node], below[child]].into_iter().filter(|&end| end != edge) {
                    self.cnf.add(&[!edge, end]);
                }
                let is_taken = |&class: &usize| classes[class].children[node] == child as u32;
                let taken: Vec<_> = (0..classes.len()).filter(is_taken).collect();
                if taken.len() < classes.len() {
                    self.cnf.add_implication(&[edge], taken.iter().map(|&it| classes[it].literal));
                }
                for class in taken {
                    supports[class].push(edge);
                    if exit_counts[node] > 1 {
                        self.cnf.add(&[!nodes[node], !classes[class].literal, edge]);
                    }
                }
                exits[node].push(edge);
                entries.push(edge);
            }
            self.cnf.add_implication(&[below[child]], entries);
        }
        for (&node, exits) in nodes.iter().zip(exits).filter(|(_, exits)| exits.len() > 1) {
            self.cnf.add_implication(&[node], exits);
        }
        for (class, supports) in classes.iter().zip(supports) {
            self.cnf.add_implication(&[guard, class.literal], supports);
        }
    }
}
