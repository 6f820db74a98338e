//! Truths: `and` and `or`, and the two that speak of many terms at once.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::{Circuit, Node, Term, Truth};

/// For each vertex of a graph, those that it is joined to.
pub type Neighbors = Arc<[Vec<u32>]>;
/// For each edge of a graph, its two vertices.
pub type Ends = Arc<[[u32; 2]]>;

impl Circuit {
    /// A term that is 0 or 1, as a truth. A test and its opposite get one term.
    pub fn truth(&mut self, term: Term) -> Truth {
        match self.node(term) {
            _ if let Some(value) = self.as_constant(term) => Truth::of(value != 0),
            Node::Table(_, rows) if rows[0] == 1 => {
                Truth { term: self.mapped(term, |value| 1 - value), is_negated: true }
            }
            _ => Truth { term, is_negated: false },
        }
    }

    /// 1 where it holds, and else 0.
    pub fn indicator(&mut self, truth: Truth) -> Term {
        if !truth.is_negated {
            return truth.term;
        }
        self.sum(&[(truth.term, -1)], 1).expect("it is 0 or 1")
    }

    pub fn all(&mut self, truths: impl IntoIterator<Item = Truth>) -> Truth {
        let open = truths.into_iter().filter(|&truth| truth != Truth::TRUE);
        self.conjunction(open.collect())
    }

    fn conjunction(&mut self, mut truths: SmallVec<[Truth; 4]>) -> Truth {
        truths.sort_unstable();
        truths.dedup();
        let has_opposites = truths.windows(2).any(|pair| pair[0].term == pair[1].term);
        match truths[..] {
            [] => Truth::TRUE,
            [only] => only,
            _ if has_opposites || truths[0] == Truth::FALSE => Truth::FALSE,
            _ => {
                let term = self.add(Node::And(truths.into_boxed_slice()));
                self.truth(term)
            }
        }
    }

    pub fn any(&mut self, truths: impl IntoIterator<Item = Truth>) -> Truth {
        !self.all(truths.into_iter().map(|truth| !truth))
    }

    pub fn and(&mut self, a: Truth, b: Truth) -> Truth {
        self.all([a, b])
    }

    pub fn or(&mut self, a: Truth, b: Truth) -> Truth {
        self.any([a, b])
    }

    /// `then` where the condition holds, and `otherwise` elsewhere.
    pub fn choice(&mut self, condition: Truth, then: Truth, otherwise: Truth) -> Truth {
        match (then, otherwise) {
            _ if then == otherwise => then,
            (Truth::FALSE, _) => self.and(!condition, otherwise),
            (_, Truth::FALSE) => self.and(condition, then),
            // As two implications, a rule that ends so falls into two constraints.
            _ => {
                let first = self.or(!condition, then);
                let second = self.or(condition, otherwise);
                self.and(first, second)
            }
        }
    }

    pub fn distinct(&mut self, items: impl IntoIterator<Item = (Truth, Term)>) -> Truth {
        let possible = items.into_iter().filter(|&(present, _)| present != Truth::FALSE);
        let mut items: Vec<_> =
            possible.map(|(present, term)| (present, self.flat(term))).collect();
        items.sort_unstable();
        if items.len() < 2 {
            return Truth::TRUE;
        }
        let term = self.add(Node::Distinct(items.into()));
        self.truth(term)
    }

    pub fn connected(
        &mut self,
        present: Vec<Truth>,
        neighbors: Neighbors,
        ends: Option<Ends>,
    ) -> Truth {
        let term = self.add(Node::Connected(present.into(), neighbors, ends));
        self.truth(term)
    }

    /// Truths, none of them an `And`, that all hold just when this one does.
    pub fn conjuncts(&self, truth: Truth) -> Vec<Truth> {
        let mut conjuncts = Vec::new();
        let mut seen = FxHashSet::default();
        let mut pending = vec![truth];
        while let Some(truth) = pending.pop() {
            match self.node(truth.term) {
                _ if truth == Truth::TRUE || !seen.insert(truth) => {}
                Node::And(parts) if !truth.is_negated => pending.extend(parts.iter().rev()),
                _ => conjuncts.push(truth),
            }
        }
        conjuncts
    }
}
