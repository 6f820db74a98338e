//! Sums, and the comparisons that are made of them.
//!
//! A sum is built a step at a time, as a chain, and is made flat only where it is used. So a loop
//! that adds up n terms takes n steps.

use std::collections::BTreeMap;

use num_integer::Integer;

use super::{Circuit, Int, LARGEST, MOST_VALUES, Node, Term, Truth, position};
use crate::limits::ensure_stack;

/// A used sum of so many terms is kept whole within later ones, as a running total needs.
const LONG_SUM: usize = 8;
/// How far back the two branches of an `if` are searched for a total that they share.
const MOST_STEPS_BACK: usize = 8;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sum {
    /// Each with its factor, in the order of the terms.
    pub terms: Vec<(Term, Int)>,
    pub constant: Int,
}

/// A sum whose inner sums are being opened, the latest first, so that each is opened once.
#[derive(Default)]
struct Expansion {
    factors: BTreeMap<Term, Int>,
    constant: Int,
}

impl Expansion {
    fn of(term: Term) -> Self {
        Self { factors: BTreeMap::from([(term, 1)]), constant: 0 }
    }

    fn add(&mut self, term: Term, factor: Int) -> Option<()> {
        let total = self.factors.entry(term).or_default();
        *total = total.checked_add(factor)?;
        Some(())
    }

    fn add_sum(&mut self, sum: &Sum, times: Int) -> Option<()> {
        self.constant = self.constant.checked_add(sum.constant.checked_mul(times)?)?;
        sum.terms.iter().try_for_each(|&(term, factor)| self.add(term, factor.checked_mul(times)?))
    }

    fn into_terms(self) -> (Vec<(Term, Int)>, Int) {
        (self.factors.into_iter().collect(), self.constant)
    }
}

impl Circuit {
    /// `None` if it could grow too large.
    pub fn sum(&mut self, terms: &[(Term, Int)], constant: Int) -> Option<Term> {
        let mut all = Expansion { constant, ..Expansion::default() };
        for &(term, factor) in terms {
            match self.node(term) {
                _ if let Some(value) = self.as_constant(term) => {
                    all.constant = all.constant.checked_add(value.checked_mul(factor)?)?;
                }
                Node::Linear(inner) if inner.terms.len() == 1 => all.add_sum(inner, factor)?,
                _ => all.add(term, factor)?,
            }
        }
        let (mut terms, constant) = all.into_terms();
        terms.retain(|&(_, factor)| factor != 0);
        // Large parts that cancel would overflow when the sum is worked out.
        let is_small = |&(term, factor): &(Term, Int)| self.bounds(term).scaled(factor).fits();
        if !terms.iter().all(is_small) || !(-LARGEST..=LARGEST).contains(&constant) {
            return None;
        }
        match terms[..] {
            [] => Some(self.constant(constant)),
            [(only, 1)] if constant == 0 => Some(only),
            _ => self.try_add(Node::Linear(Sum { terms, constant })),
        }
    }

    /// A term as a sum of terms that are no sums, except for long ones that were used before.
    pub fn flattened(&self, term: Term) -> Sum {
        self.try_flatten(term).unwrap_or_else(|| Sum { terms: vec![(term, 1)], constant: 0 })
    }

    fn try_flatten(&self, root: Term) -> Option<Sum> {
        let mut open = Expansion::of(root);
        let mut closed = Expansion::default();
        while let Some((term, factor)) = open.factors.pop_last() {
            match (self.node(term), self.used_sums.get(&term)) {
                (Node::Linear(_), Some(&flat)) if term != root => closed.add(flat, factor)?,
                (Node::Linear(sum), _) => open.add_sum(sum, factor)?,
                _ if let Some(value) = self.as_constant(term) => {
                    open.constant = open.constant.checked_add(value.checked_mul(factor)?)?;
                }
                _ => closed.add(term, factor)?,
            }
        }
        let (mut terms, _) = closed.into_terms();
        terms.retain(|&(_, factor)| factor != 0);
        Some(Sum { terms, constant: open.constant })
    }

    /// An equal term that is no chain of sums, to be the input of another kind of node.
    pub fn flat(&mut self, term: Term) -> Term {
        if !matches!(self.node(term), Node::Linear(_)) {
            return term;
        }
        if let Some(&flat) = self.used_sums.get(&term) {
            return flat;
        }
        let Sum { terms, constant } = self.flattened(term);
        let flat = self.sum(&terms, constant).unwrap_or(term);
        let has_inner_sum = terms.iter().any(|&(it, _)| matches!(self.node(it), Node::Linear(_)));
        let is_long = terms.len() >= LONG_SUM || has_inner_sum;
        if is_long && self.bounds(flat).width() < MOST_VALUES as Int {
            self.used_sums.insert(term, flat);
            self.used_sums.insert(flat, flat);
        }
        flat
    }

    /// A term as `base * scale + offset`, where the base's factors have no common divisor and the
    /// first is positive. So `x - y` and `2 * y - 2 * x` have one base.
    fn normalized(&mut self, term: Term) -> (Term, Int, Int) {
        let flat = self.flat(term);
        let Node::Linear(sum) = self.node(flat) else { return (flat, 1, 0) };
        if self.used_sums.contains_key(&flat) {
            return (flat, 1, 0);
        }
        let offset = sum.constant;
        let divisor = sum.terms.iter().fold(0, |all, (_, factor)| factor.gcd(&all));
        let scale = divisor * sum.terms[0].1.signum();
        let terms: Vec<_> = sum.terms.iter().map(|&(it, factor)| (it, factor / scale)).collect();
        self.sum(&terms, 0).map_or((flat, 1, 0), |base| (base, scale, offset))
    }

    pub fn at_least(&mut self, term: Term, least: Int) -> Truth {
        let (base, scale, offset) = self.normalized(term);
        if scale > 0 {
            self.base_at_least(base, Integer::div_ceil(&(least - offset), &scale))
        } else {
            !self.base_at_least(base, Integer::div_floor(&(least - offset), &scale) + 1)
        }
    }

    fn base_at_least(&mut self, base: Term, least: Int) -> Truth {
        let bounds = self.bounds(base);
        if least <= bounds.low || least > bounds.high {
            return Truth::of(least <= bounds.low);
        }
        // So a limit on a maximum falls into a constraint for each of its terms.
        if let Node::Max(a, b) = *self.node(base) {
            let either = [a, b].map(|term| ensure_stack(|| self.at_least(term, least)));
            return self.any(either);
        }
        self.test(base, |value| value >= least, Node::AtLeast(base, least))
    }

    pub fn equals(&mut self, term: Term, wanted: Int) -> Truth {
        let (base, scale, offset) = self.normalized(term);
        let (wanted, remainder) = (wanted - offset).div_rem(&scale);
        let bounds = self.bounds(base);
        if remainder != 0 || !bounds.contains(wanted) {
            return Truth::FALSE;
        }
        if bounds.is_point() {
            return Truth::TRUE;
        }
        let is_sum = matches!(self.node(base), Node::Linear(_));
        if !is_sum && self.values(base).is_some_and(|values| position(values, wanted).is_none()) {
            return Truth::FALSE;
        }
        self.test(base, |value| value == wanted, Node::Equals(base, wanted))
    }

    /// The truth of a test that its term's bounds do not decide.
    fn test(&mut self, base: Term, passes: impl Fn(Int) -> bool, node: Node) -> Truth {
        let bounds = self.bounds(base);
        if (bounds.low, bounds.high) == (0, 1) {
            return Truth { term: base, is_negated: !passes(1) };
        }
        let term = match self.node(base) {
            Node::Table(..) => self.mapped(base, |value| passes(value).into()),
            _ => self.add(node),
        };
        self.truth(term)
    }

    /// Splits two terms into what they share and the rest of each. Where one branch of an `if` has
    /// added to a total, the result is then a sum too.
    pub(super) fn shared_part(&mut self, a: Term, b: Term) -> Option<(Term, [Term; 2])> {
        let mut sides = [Expansion::of(a), Expansion::of(b)];
        for _ in 0..MOST_STEPS_BACK {
            let is_shared = |(term, factor): (&Term, &Int)| {
                let is_same = sides[1].factors.get(term) == Some(factor);
                (is_same && self.as_constant(*term).is_none()).then_some((*term, *factor))
            };
            let shared: Vec<_> = sides[0].factors.iter().filter_map(is_shared).collect();
            if !shared.is_empty() {
                let [a, b] = sides.map(|mut side| {
                    side.factors.retain(|term, _| shared.iter().all(|other| other.0 != *term));
                    let (terms, constant) = side.into_terms();
                    self.sum(&terms, constant)
                });
                return Some((self.sum(&shared, 0)?, [a?, b?]));
            }
            let terms = sides.iter().flat_map(|side| side.factors.keys().copied());
            let latest = terms.filter(|&term| matches!(self.node(term), Node::Linear(_))).max()?;
            let Node::Linear(sum) = self.node(latest) else { unreachable!("it was chosen so") };
            if sum.terms.len() > LONG_SUM {
                return None;
            }
            for side in &mut sides {
                if let Some(factor) = side.factors.remove(&latest) {
                    side.add_sum(sum, factor)?;
                }
            }
        }
        None
    }
}
