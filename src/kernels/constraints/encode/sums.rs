//! Narrow sums, as a tree of partial sums in the order encoding: a totalizer (Bailleux and
//! Boufkhad, 2003) whose literals are made on demand.
//!
//! `a + b >= 5` holds if `a >= 2` and `b >= 3`, and fails if `a <= 2` and `b < 3`; and so on for
//! each value of `a`.

use std::collections::BTreeMap;

use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::{Encoder, Test};
use crate::kernels::circuit::{Int, Spread, Sum, Term, Values};
use crate::kernels::clauses::Literal;
use crate::limits::{Stoppable, ensure_stack};

/// A tree that would have more clauses than this, and this many more for each term, loses to bits.
const MOST_CLAUSES: Int = 400_000;
const CLAUSES_PER_TERM: Int = 400;
/// No partial sum may have more values.
const MOST_TOTALS: Int = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PartialSum(usize);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Parts {
    /// A term times a factor.
    Term(Term, Int),
    /// 1 where it holds, and else 0.
    Literal(Literal),
    Pair(PartialSum, PartialSum),
    /// Rounded down; the divisor is positive.
    Quotient(PartialSum, Int),
}

struct Entry {
    parts: Parts,
    values: Values,
    /// By place among the values.
    at_least: BTreeMap<usize, Literal>,
}

#[derive(Default)]
pub struct Sums {
    entries: Vec<Entry>,
    known: FxHashMap<Parts, PartialSum>,
    /// The tree of each sum of the circuit that has one.
    trees: FxHashMap<Term, PartialSum>,
}

impl Sums {
    fn add(&mut self, parts: Parts, values: impl FnOnce(&Self) -> Values) -> PartialSum {
        if let Some(&known) = self.known.get(&parts) {
            return known;
        }
        let sum = PartialSum(self.entries.len());
        self.entries.push(Entry { parts, values: values(self), at_least: BTreeMap::new() });
        self.known.insert(parts, sum);
        sum
    }

    pub fn values(&self, sum: PartialSum) -> &Values {
        &self.entries[sum.0].values
    }

    pub fn pair(&mut self, a: PartialSum, b: PartialSum) -> PartialSum {
        self.add(Parts::Pair(a, b), |this| {
            let [a, b] = [this.values(a), this.values(b)];
            let spread = Spread::of(a, 1).plus(Spread::of(b, 1));
            if spread.count() <= a.len() as Int * b.len() as Int {
                return spread.values().collect();
            }
            let mut totals: Vec<_> = a.iter().flat_map(|a| b.iter().map(move |b| a + b)).collect();
            totals.sort_unstable();
            totals.dedup();
            totals.into()
        })
    }

    pub fn quotient(&mut self, sum: PartialSum, divisor: Int) -> PartialSum {
        self.add(Parts::Quotient(sum, divisor), |this| {
            let mut values: Vec<_> =
                this.values(sum).iter().map(|it| it.div_euclid(divisor)).collect();
            values.dedup();
            values.into()
        })
    }

    /// There is one part at least.
    pub fn tree(&mut self, parts: &[PartialSum], shape: Shape) -> PartialSum {
        if shape == Shape::Chain || parts.len() == 1 {
            return parts[1..].iter().fold(parts[0], |total, &part| self.pair(total, part));
        }
        let (left, right) = parts.split_at(parts.len() / 2);
        let halves = [self.tree(left, shape), self.tree(right, shape)];
        self.pair(halves[0], halves[1])
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Balanced,
    /// One part at a time, which is smaller where the totals are many and each part has few values.
    Chain,
}

/// A guess at a partial sum, made before any is built.
#[derive(Clone, Copy)]
struct Estimate {
    spread: Spread,
    totals: Int,
    /// Those of its parts, were each of its own literals asked for.
    inner_clauses: Int,
    clauses_per_literal: Int,
}

impl Estimate {
    /// Only totals within `window` of one end are ever asked for.
    fn pair(self, other: Self, window: Int) -> Self {
        let asked = |side: Self| side.totals.min(window / side.spread.step.max(1) + 2);
        let all_clauses = |side: Self| {
            side.inner_clauses.saturating_add(asked(side).saturating_mul(side.clauses_per_literal))
        };
        let spread = self.spread.plus(other.spread);
        Self {
            spread,
            totals: spread.count().min(self.totals.saturating_mul(other.totals)),
            inner_clauses: all_clauses(self).saturating_add(all_clauses(other)),
            clauses_per_literal: asked(self).min(asked(other)).saturating_mul(2),
        }
    }

    fn of_tree(parts: &[Self], shape: Shape, window: Int) -> Self {
        if shape == Shape::Chain || parts.len() == 1 {
            return parts[1..].iter().fold(parts[0], |total, &part| total.pair(part, window));
        }
        let (left, right) = parts.split_at(parts.len() / 2);
        Self::of_tree(left, shape, window).pair(Self::of_tree(right, shape, window), window)
    }
}

impl Encoder {
    pub(super) fn test_sum(
        &mut self,
        term: Term,
        sum: &Sum,
        test: Test,
        value: Int,
    ) -> Stoppable<Literal> {
        let wanted = value - sum.constant;
        match (&sum.terms[..], test) {
            (&[(only, factor)], Test::AtLeast) => {
                return self.scaled_at_least(only, factor, wanted);
            }
            (&[(only, factor)], Test::Equals) => return self.scaled_equals(only, factor, wanted),
            (&[a, b], Test::Equals) if let Some(literal) = self.pair_equals(a, b, wanted)? => {
                return Ok(literal);
            }
            _ => {}
        }
        match (self.tree_of(term, sum, value)?, test) {
            (Some(tree), Test::AtLeast) => self.total_at_least(tree, wanted),
            (Some(_), Test::Equals) => self.between(term, value, value),
            (None, Test::Equals) if let Some(literal) = self.equals_by_carries(sum, wanted)? => {
                Ok(literal)
            }
            (None, _) => self.test_bits(term, test, value),
        }
    }

    fn scaled_at_least(&mut self, term: Term, factor: Int, least: Int) -> Stoppable<Literal> {
        if factor > 0 {
            self.at_least(term, Integer::div_ceil(&least, &factor))
        } else {
            Ok(!self.at_least(term, Integer::div_floor(&least, &factor) + 1)?)
        }
    }

    pub(super) fn scaled_equals(
        &mut self,
        term: Term,
        factor: Int,
        wanted: Int,
    ) -> Stoppable<Literal> {
        if wanted % factor == 0 { self.equals(term, wanted / factor) } else { Ok(Literal::FALSE) }
    }

    /// Two terms, by their values one by one, so that striking a value from one strikes its partner
    /// from the other. `None` if either is wide.
    fn pair_equals(
        &mut self,
        a: (Term, Int),
        b: (Term, Int),
        wanted: Int,
    ) -> Stoppable<Option<Literal>> {
        let (Some(left), Some(right)) = (self.open_values(a.0)?, self.open_values(b.0)?) else {
            return Ok(None);
        };
        let literal = self.cnf.new_literal();
        for (own, values, other, is_first) in [(a, left, b, true), (b, right, a, false)] {
            for &value in values.iter() {
                let has_value = self.equals(own.0, value)?;
                let has_partner = self.scaled_equals(other.0, other.1, wanted - own.1 * value)?;
                self.cnf.add(&[!literal, !has_value, has_partner]);
                if is_first {
                    self.cnf.add(&[literal, !has_value, !has_partner]);
                }
            }
        }
        Ok(Some(literal))
    }

    /// The tree of a sum that is to be compared with a value, unless it would be too large.
    fn tree_of(&mut self, term: Term, sum: &Sum, value: Int) -> Stoppable<Option<PartialSum>> {
        if let Some(&known) = self.sums.trees.get(&term) {
            return Ok(Some(known));
        }
        if self.binaries.contains_key(&term) {
            return Ok(None);
        }
        let bounds = self.circuit.bounds(term);
        let window = (value - bounds.low).min(bounds.high - value) + 1;
        let Some((shape, _)) = self.cheapest_shape(&sum.terms, window)? else { return Ok(None) };
        let tree = self.tree_of_terms(&sum.terms, shape)?;
        self.sums.trees.insert(term, tree);
        Ok(Some(tree))
    }

    /// With about how many clauses it takes; `None` if that is too many, or a term is wide.
    pub(super) fn cheapest_shape(
        &mut self,
        terms: &[(Term, Int)],
        window: Int,
    ) -> Stoppable<Option<(Shape, Int)>> {
        let mut parts = Vec::new();
        for &(term, factor) in terms {
            let Some(values) = self.open_values(term)? else { return Ok(None) };
            let spread = Spread::of(&values, factor);
            let totals = values.len() as Int;
            parts.push(Estimate { spread, totals, inner_clauses: 0, clauses_per_literal: 0 });
        }
        let most = MOST_CLAUSES + CLAUSES_PER_TERM * terms.len() as Int;
        let cost = |shape: Shape| {
            let estimate = Estimate::of_tree(&parts, shape, window);
            let fits = estimate.inner_clauses <= most && estimate.totals <= MOST_TOTALS;
            // A balanced tree has fewer variables, so it wins unless it is far larger.
            let weight = if shape == Shape::Chain { 3 } else { 1 };
            fits.then(|| (shape, weight * estimate.inner_clauses))
        };
        let costs = [Shape::Balanced, Shape::Chain].into_iter().filter_map(cost);
        Ok(costs.min_by_key(|&(_, clauses)| clauses))
    }

    /// The terms are narrow.
    pub(super) fn tree_of_terms(
        &mut self,
        terms: &[(Term, Int)],
        shape: Shape,
    ) -> Stoppable<PartialSum> {
        let mut parts = Vec::new();
        for &(term, factor) in terms {
            let values = self.open_values(term)?.expect("the term is narrow");
            let mut scaled: Vec<_> = values.iter().map(|value| value * factor).collect();
            scaled.sort_unstable();
            parts.push(self.sums.add(Parts::Term(term, factor), |_| scaled.into()));
        }
        // Terms that have one value are gathered apart, where they cost no clause.
        let (fixed, mut open): (Vec<_>, Vec<_>) =
            parts.into_iter().partition(|&part| self.sums.values(part).len() == 1);
        open.extend((!fixed.is_empty()).then(|| self.sums.tree(&fixed, Shape::Balanced)));
        Ok(self.sums.tree(&open, shape))
    }

    /// How many of these hold. There is one at least.
    pub fn count_of(&mut self, literals: &[Literal]) -> PartialSum {
        let part = |&literal| self.sums.add(Parts::Literal(literal), |_| [0, 1].into());
        let parts: Vec<_> = literals.iter().map(part).collect();
        self.sums.tree(&parts, Shape::Balanced)
    }

    pub fn total_at_least(&mut self, sum: PartialSum, least: Int) -> Stoppable<Literal> {
        let entry = &self.sums.entries[sum.0];
        let place = entry.values.partition_point(|&value| value < least);
        if place == 0 || place == entry.values.len() {
            return Ok(Literal::of(place == 0));
        }
        if let Some(&known) = entry.at_least.get(&place) {
            return Ok(known);
        }
        let least = entry.values[place];
        let literal = match entry.parts {
            Parts::Term(term, factor) => self.scaled_at_least(term, factor, least)?,
            Parts::Literal(literal) => literal,
            Parts::Quotient(inner, divisor) => self.total_at_least(inner, least * divisor)?,
            Parts::Pair(a, b) => {
                let literal = ensure_stack(|| self.pair_at_least(a, b, least))?;
                // The order of the literals follows from the rest, but not by propagation.
                let known = &self.sums.entries[sum.0].at_least;
                if let Some((_, &weaker)) = known.range(..place).next_back() {
                    self.cnf.add(&[!literal, weaker]);
                }
                if let Some((_, &stronger)) = known.range(place..).next() {
                    self.cnf.add(&[!stronger, literal]);
                }
                literal
            }
        };
        self.sums.entries[sum.0].at_least.insert(place, literal);
        Ok(literal)
    }

    fn pair_at_least(&mut self, a: PartialSum, b: PartialSum, least: Int) -> Stoppable<Literal> {
        self.budget.check()?;
        let is_fewer = self.sums.values(a).len() <= self.sums.values(b).len();
        let (few, other) = if is_fewer { (a, b) } else { (b, a) };
        let values = self.sums.values(few).clone();
        let others = self.sums.values(other);
        let other_high = others[others.len() - 1];
        // Of the values that are too small whatever the other is, the largest speaks for all.
        let start = values.partition_point(|value| value + other_high < least).saturating_sub(1);
        if let [only] = values[..] {
            return self.total_at_least(other, least - only);
        }
        let literal = self.cnf.new_literal();
        for &value in &values[start..] {
            let has_rest = self.total_at_least(other, least - value)?;
            if has_rest != Literal::FALSE {
                let has_value = self.total_at_least(few, value)?;
                self.cnf.add(&[!has_value, !has_rest, literal]);
            }
            if has_rest == Literal::TRUE {
                break;
            }
            let has_more = self.total_at_least(few, value + 1)?;
            self.cnf.add(&[has_more, has_rest, !literal]);
        }
        Ok(literal)
    }
}
