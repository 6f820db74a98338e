//! Rules as a circuit: integer terms and truths over the keys, in which equal parts are one node.
//!
//! The rule `v.x + v.y < 9 and v.x != 3` is an `And` of two truths. One is an `AtLeast`, negated,
//! on a `Linear` of two `Key`s. The other is a `Table`, with a row for each value of `x`.
//!
//! Every node is a total function of its inputs, and has exact bounds. A truth is a node that is 0
//! or 1. A node comes after its inputs, so the order of the terms is an order of evaluation.

mod arithmetic;
mod evaluate;
mod linear;
mod logic;
mod tables;

use std::hash::BuildHasher;
use std::ops::Not;
use std::sync::{Arc, OnceLock};

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

pub use evaluate::Program;
pub use linear::Sum;
pub use logic::{Ends, Neighbors};
pub use tables::{MOST_VALUES, Spread, Values, for_each_row, position};

/// Wide enough for a word of an alphametic in any usual base.
pub type Int = i128;

/// No term may pass this in size, which leaves room to add bounds without a check.
pub const LARGEST: Int = 1 << 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(u32);

/// A term that is 0 or 1, or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Truth {
    pub term: Term,
    pub is_negated: bool,
}

impl Truth {
    pub const TRUE: Self = Self { term: Term(0), is_negated: false };
    pub const FALSE: Self = Self { term: Term(0), is_negated: true };

    pub fn of(truth: bool) -> Self {
        if truth { Self::TRUE } else { Self::FALSE }
    }

    pub fn as_constant(self) -> Option<bool> {
        (self.term == Self::TRUE.term).then_some(!self.is_negated)
    }

    /// Whether it holds when its term has this value.
    #[inline]
    pub fn holds_at(self, value: Int) -> bool {
        (value != 0) != self.is_negated
    }
}

impl Not for Truth {
    type Output = Self;

    fn not(self) -> Self {
        Self { is_negated: !self.is_negated, ..self }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Constant(Int),
    Key(u32),
    Linear(Sum),
    Product(Term, Term),
    /// Rounded down. The divisor is positive, as is that of a `Remainder`.
    Quotient(Term, Int),
    Remainder(Term, Int),
    Max(Term, Term),
    /// An index, and an option for each of its values.
    Select(Term, Box<[Term]>),
    /// A result for each choice of the inputs' values, the last input changing fastest.
    Table(Box<[Term]>, Arc<[Int]>),
    AtLeast(Term, Int),
    Equals(Term, Int),
    And(Box<[Truth]>),
    /// No two of the terms that are present are equal.
    Distinct(Box<[(Truth, Term)]>),
    /// The vertices that are present form one piece of a graph, or there are none. If they stand
    /// for the edges of a loop, the ends of each are given; a constraint on them then comes with
    /// others, that each end has two edges or none.
    Connected(Box<[Truth]>, Neighbors, Option<Ends>),
}

impl Node {
    pub fn inputs(&self) -> SmallVec<[Term; 4]> {
        match self {
            Self::Constant(_) | Self::Key(_) => SmallVec::new(),
            Self::Linear(sum) => sum.terms.iter().map(|&(term, _)| term).collect(),
            Self::Product(a, b) | Self::Max(a, b) => [*a, *b].into_iter().collect(),
            Self::Quotient(term, _)
            | Self::Remainder(term, _)
            | Self::AtLeast(term, _)
            | Self::Equals(term, _) => [*term].into_iter().collect(),
            Self::Select(index, options) => [index].into_iter().chain(options).copied().collect(),
            Self::Table(inputs, _) => inputs.iter().copied().collect(),
            Self::And(truths) | Self::Connected(truths, ..) => {
                truths.iter().map(|truth| truth.term).collect()
            }
            Self::Distinct(items) => {
                items.iter().flat_map(|&(present, term)| [present.term, term]).collect()
            }
        }
    }
}

/// The least and the greatest value that a term can have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bounds {
    pub low: Int,
    pub high: Int,
}

impl Bounds {
    pub fn point(value: Int) -> Self {
        Self { low: value, high: value }
    }

    pub fn is_point(self) -> bool {
        self.low == self.high
    }

    pub fn width(self) -> Int {
        self.high - self.low
    }

    pub fn contains(self, value: Int) -> bool {
        (self.low..=self.high).contains(&value)
    }

    pub fn scaled(self, factor: Int) -> Self {
        let ends = [self.low.saturating_mul(factor), self.high.saturating_mul(factor)];
        Self { low: ends[0].min(ends[1]), high: ends[0].max(ends[1]) }
    }

    fn fits(self) -> bool {
        -LARGEST <= self.low && self.high <= LARGEST
    }
}

/// The keys that a term depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Support {
    Nothing,
    One(u32),
    Several,
}

#[derive(Clone)]
struct Entry {
    node: Node,
    bounds: Bounds,
    support: Support,
    /// The longest way down to a key.
    depth: u32,
    values: OnceLock<Option<Values>>,
}

#[derive(Clone)]
pub struct Circuit {
    entries: Vec<Entry>,
    known_nodes: HashTable<Term>,
    keys: Vec<Term>,
    /// Long sums that were used, each with its flat form, on which longer sums then build.
    used_sums: FxHashMap<Term, Term>,
}

impl Default for Circuit {
    fn default() -> Self {
        let mut circuit = Self {
            entries: Vec::new(),
            known_nodes: HashTable::new(),
            keys: Vec::new(),
            used_sums: FxHashMap::default(),
        };
        // `Truth::TRUE`.
        circuit.constant(1);
        circuit
    }
}

impl Circuit {
    /// Adds the next key. It has a value at least; they rise, and none passes `LARGEST`.
    pub fn add_key(&mut self, values: Values) -> Term {
        let key = self.keys.len() as u32;
        let bounds = Bounds { low: values[0], high: values[values.len() - 1] };
        let term = Term(self.entries.len() as u32);
        let values = OnceLock::from(Some(values));
        let support = Support::One(key);
        self.entries.push(Entry { node: Node::Key(key), bounds, support, depth: 0, values });
        self.keys.push(term);
        term
    }

    pub fn key_count(&self) -> usize {
        self.keys.len()
    }

    pub fn key(&self, key: u32) -> Term {
        self.keys[key as usize]
    }

    pub fn key_values(&self, key: u32) -> &Values {
        self.values(self.key(key)).expect("a key has its values")
    }

    #[inline]
    pub fn node(&self, term: Term) -> &Node {
        &self.entries[term.0 as usize].node
    }

    #[inline]
    pub fn bounds(&self, term: Term) -> Bounds {
        self.entries[term.0 as usize].bounds
    }

    pub fn as_constant(&self, term: Term) -> Option<Int> {
        let bounds = self.bounds(term);
        bounds.is_point().then_some(bounds.low)
    }

    pub fn as_key(&self, term: Term) -> Option<u32> {
        if let Node::Key(key) = *self.node(term) { Some(key) } else { None }
    }

    /// The key that a term depends on, if there is just one.
    pub fn only_key(&self, term: Term) -> Option<u32> {
        if let Support::One(key) = self.entries[term.0 as usize].support { Some(key) } else { None }
    }

    /// The value does not pass `LARGEST`.
    pub fn constant(&mut self, value: Int) -> Term {
        self.insert(Node::Constant(value), Bounds::point(value), Support::Nothing)
    }

    /// The terms that these depend on, themselves included, each after its inputs. The deepest
    /// input is followed first, so the keys of a loop come in the order in which it read them.
    pub fn cone(&self, roots: impl IntoIterator<Item = Term>) -> Vec<Term> {
        let mut order = Vec::new();
        let mut seen = FxHashSet::default();
        let mut pending: Vec<_> = roots.into_iter().map(|root| (root, false)).collect();
        pending.reverse();
        while let Some((term, has_inputs_done)) = pending.pop() {
            if has_inputs_done {
                order.push(term);
            } else if seen.insert(term) {
                pending.push((term, true));
                let mut inputs = self.node(term).inputs();
                let depth = |place: &usize| self.entries[inputs[*place].0 as usize].depth;
                if let Some(deepest) = (0..inputs.len()).rev().max_by_key(depth) {
                    inputs[..=deepest].rotate_right(1);
                }
                pending.extend(inputs.into_iter().rev().map(|input| (input, false)));
            }
        }
        order
    }

    /// The keys that these terms depend on, in the order of `cone`.
    pub fn scope(&self, roots: impl IntoIterator<Item = Term>) -> Vec<u32> {
        self.cone(roots).into_iter().filter_map(|term| self.as_key(term)).collect()
    }

    /// The term for a node, or `None` if it could pass `LARGEST`.
    fn try_add(&mut self, node: Node) -> Option<Term> {
        let inputs = node.inputs();
        let input_bounds: SmallVec<[_; 4]> = inputs.iter().map(|&it| self.bounds(it)).collect();
        let bounds = self.bounds_of(&node, &input_bounds);
        if !bounds.fits() {
            return None;
        }
        if bounds.is_point() {
            return Some(self.constant(bounds.low));
        }
        let supports = inputs.iter().map(|input| self.entries[input.0 as usize].support);
        let support = supports.fold(Support::Nothing, |all, next| match (all, next) {
            (Support::Nothing, only) | (only, Support::Nothing) => only,
            _ if all == next => all,
            _ => Support::Several,
        });
        if let Support::One(key) = support
            && let Some(table) = self.as_table_on(key, &node)
        {
            return Some(table);
        }
        Some(self.insert(node, bounds, support))
    }

    /// For a node whose values are no larger than those of its inputs.
    fn add(&mut self, node: Node) -> Term {
        self.try_add(node).expect("only sums and products grow")
    }

    fn insert(&mut self, node: Node, bounds: Bounds, support: Support) -> Term {
        let Self { entries, known_nodes, .. } = self;
        let hash = FxBuildHasher.hash_one(&node);
        if let Some(&known) = known_nodes.find(hash, |term| entries[term.0 as usize].node == node) {
            return known;
        }
        let depths = node.inputs().into_iter().map(|input| entries[input.0 as usize].depth + 1);
        let depth = depths.max().unwrap_or(0);
        let term = Term(entries.len() as u32);
        entries.push(Entry { node, bounds, support, depth, values: OnceLock::new() });
        let rehash = |term: &Term| FxBuildHasher.hash_one(&entries[term.0 as usize].node);
        known_nodes.insert_unique(hash, term, rehash);
        term
    }
}
