//! What each node means: its value, given those of its inputs, and its bounds, given theirs.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Bounds, Circuit, Int, Node, Term, Truth, position};
use crate::math::connectivity::pieces;

const EITHER: Bounds = Bounds { low: 0, high: 1 };

/// Whether a truth holds, if its term's bounds tell.
fn decided(truth: Truth, bounds: Bounds) -> Option<bool> {
    bounds.is_point().then(|| truth.holds_at(bounds.low))
}

fn has_repeat(mut values: SmallVec<[Int; 16]>) -> bool {
    values.sort_unstable();
    values.windows(2).any(|pair| pair[0] == pair[1])
}

fn hull(all: impl Iterator<Item = Bounds>) -> Bounds {
    let join = |a: Bounds, b: Bounds| Bounds { low: a.low.min(b.low), high: a.high.max(b.high) };
    all.reduce(join).expect("a term has some value")
}

impl Circuit {
    fn place_of(&self, term: Term, value: Int) -> (usize, usize) {
        let values = self.values(term).expect("an index has values");
        (position(values, value).expect("they include all that it can be"), values.len())
    }

    /// The inputs come in the order of `Node::inputs`.
    #[inline]
    pub fn value_of(&self, node: &Node, inputs: &[Int]) -> Int {
        match node {
            Node::Constant(value) => *value,
            Node::Key(_) => unreachable!("a key is given, not worked out"),
            Node::Linear(sum) => {
                let parts = sum.terms.iter().zip(inputs).map(|((_, factor), value)| factor * value);
                sum.constant + parts.sum::<Int>()
            }
            Node::Product(..) => inputs[0] * inputs[1],
            Node::Quotient(_, divisor) => inputs[0].div_euclid(*divisor),
            Node::Remainder(_, divisor) => inputs[0].rem_euclid(*divisor),
            Node::Max(..) => inputs[0].max(inputs[1]),
            Node::Select(index, _) => inputs[1 + self.place_of(*index, inputs[0]).0],
            Node::Table(terms, rows) => {
                let places = terms.iter().zip(inputs).map(|(&it, &value)| self.place_of(it, value));
                rows[places.fold(0, |row, (place, count)| row * count + place)]
            }
            Node::AtLeast(_, least) => (inputs[0] >= *least).into(),
            Node::Equals(_, wanted) => (inputs[0] == *wanted).into(),
            Node::And(truths) => {
                truths.iter().zip(inputs).all(|(truth, &value)| truth.holds_at(value)).into()
            }
            Node::Distinct(items) => {
                let pairs = items.iter().zip(inputs.chunks(2));
                let present = pairs.filter(|((present, _), pair)| present.holds_at(pair[0]));
                (!has_repeat(present.map(|(_, pair)| pair[1]).collect())).into()
            }
            Node::Connected(present, neighbors, _) => {
                let is_present = |vertex: usize| present[vertex].holds_at(inputs[vertex]);
                (pieces(neighbors, is_present).len() <= 1).into()
            }
        }
    }

    /// They are a point if those of the inputs are. They stop at the limits of an `Int`.
    pub(super) fn bounds_of(&self, node: &Node, inputs: &[Bounds]) -> Bounds {
        let truth = |is_sure: bool, is_possible: bool| Bounds {
            low: is_sure.into(),
            high: is_possible.into(),
        };
        match node {
            Node::Linear(sum) => {
                let mut total = Bounds::point(sum.constant);
                for (&(_, factor), bounds) in sum.terms.iter().zip(inputs) {
                    let part = bounds.scaled(factor);
                    total.low = total.low.saturating_add(part.low);
                    total.high = total.high.saturating_add(part.high);
                }
                total
            }
            Node::Product(..) => {
                hull([inputs[1].low, inputs[1].high].into_iter().map(|end| inputs[0].scaled(end)))
            }
            _ if inputs.iter().all(|bounds| bounds.is_point()) => {
                let values: SmallVec<[_; 8]> = inputs.iter().map(|bounds| bounds.low).collect();
                Bounds::point(self.value_of(node, &values))
            }
            Node::Constant(_) | Node::Key(_) => unreachable!("they have no inputs"),
            Node::Quotient(_, divisor) => Bounds {
                low: inputs[0].low.div_euclid(*divisor),
                high: inputs[0].high.div_euclid(*divisor),
            },
            Node::Remainder(_, divisor) => Bounds { low: 0, high: divisor - 1 },
            Node::Max(..) => Bounds {
                low: inputs[0].low.max(inputs[1].low),
                high: inputs[0].high.max(inputs[1].high),
            },
            Node::Select(index, _) => {
                hull(inputs[1..][self.within(*index, inputs[0])].iter().copied())
            }
            Node::Table(terms, rows) => {
                let open = match terms[..] {
                    [only] => &rows[self.within(only, inputs[0])],
                    _ => rows,
                };
                hull(open.iter().map(|&value| Bounds::point(value)))
            }
            Node::AtLeast(_, least) => truth(inputs[0].low >= *least, inputs[0].high >= *least),
            Node::Equals(_, wanted) => truth(false, inputs[0].contains(*wanted)),
            Node::And(truths) => {
                let mut parts = truths.iter().zip(inputs);
                truth(false, parts.all(|(&part, &bounds)| decided(part, bounds) != Some(false)))
            }
            Node::Distinct(items) => {
                let pairs = items.iter().zip(inputs.chunks(2));
                let known = pairs.filter(|((present, _), pair)| {
                    decided(*present, pair[0]) == Some(true) && pair[1].is_point()
                });
                truth(false, !has_repeat(known.map(|(_, pair)| pair[1].low).collect()))
            }
            Node::Connected(present, neighbors, _) => {
                let status = |vertex: usize| decided(present[vertex], inputs[vertex]);
                // The vertices that are sure must lie in one piece of those that are possible.
                let possible = pieces(neighbors, |vertex| status(vertex) != Some(false));
                let has_sure = |piece: &&Vec<u32>| {
                    piece.iter().any(|&vertex| status(vertex as usize) == Some(true))
                };
                if possible.iter().filter(has_sure).count() > 1 { Bounds::point(0) } else { EITHER }
            }
        }
    }

    /// The places of a term's values that lie within bounds. There is one, as the term has a value.
    fn within(&self, term: Term, bounds: Bounds) -> std::ops::Range<usize> {
        let values = self.values(term).expect("an index has values");
        let start = values.partition_point(|&value| value < bounds.low);
        start..values.partition_point(|&value| value <= bounds.high)
    }
}

/// The nodes that one term depends on, laid out to be worked through again and again.
#[derive(Clone)]
pub struct Program {
    /// Each term, with the places of its inputs in this list. The root is last.
    steps: Vec<(Term, SmallVec<[u32; 4]>)>,
}

impl Program {
    pub fn new(circuit: &Circuit, root: Term) -> Self {
        let cone = circuit.cone([root]);
        let places: FxHashMap<_, _> = cone.iter().copied().zip(0..).collect();
        let step = |term: Term| {
            (term, circuit.node(term).inputs().iter().map(|input| places[input]).collect())
        };
        Self { steps: cone.into_iter().map(step).collect() }
    }

    pub fn size(&self) -> usize {
        self.steps.len()
    }

    /// The root's bounds, given those of the keys.
    pub fn bounds(&self, circuit: &Circuit, mut of_key: impl FnMut(u32) -> Bounds) -> Bounds {
        let mut results = SmallVec::<[Bounds; 32]>::with_capacity(self.steps.len());
        let mut inputs = SmallVec::<[Bounds; 16]>::new();
        for (term, places) in &self.steps {
            inputs.clear();
            inputs.extend(places.iter().map(|&place| results[place as usize]));
            results.push(match circuit.node(*term) {
                Node::Key(key) => of_key(*key),
                node => circuit.bounds_of(node, &inputs),
            });
        }
        results[results.len() - 1]
    }

    /// The root's value, given the place of each key's value among all of its own.
    pub fn value(&self, circuit: &Circuit, position_of: impl Fn(u32) -> u32) -> Int {
        let of_key = |key| Bounds::point(circuit.key_values(key)[position_of(key) as usize]);
        self.bounds(circuit, of_key).low
    }
}
