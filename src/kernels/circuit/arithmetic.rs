//! Products, division, extremes and choices.

use super::{Circuit, Int, Node, Sum, Term, Truth, for_each_row};

/// A product of two terms with no more pairs of values than this is a table.
const MOST_PRODUCTS: usize = 1 << 13;

impl Circuit {
    /// `None` if it could grow too large, as for those below.
    pub fn difference(&mut self, a: Term, b: Term) -> Option<Term> {
        self.sum(&[(a, 1), (b, -1)], 0)
    }

    pub fn product(&mut self, a: Term, b: Term) -> Option<Term> {
        for (factor, other) in [(a, b), (b, a)] {
            if let Some(factor) = self.as_constant(factor) {
                return self.sum(&[(other, factor)], 0);
            }
        }
        for (factor, other) in [(a, b), (b, a)] {
            let bounds = self.bounds(factor);
            if (bounds.low, bounds.high) == (0, 1) {
                let factor = self.flat(factor);
                let is_one = self.equals(factor, 1);
                let zero = self.constant(0);
                return Some(self.if_else(is_one, other, zero));
            }
        }
        let [a, b] = [a.min(b), a.max(b)].map(|term| self.flat(term));
        let wide = self.try_add(Node::Product(a, b))?;
        let (Some(left), Some(right)) = (self.values(a), self.values(b)) else { return Some(wide) };
        if a == b {
            return Some(self.mapped(a, |value| value * value));
        }
        if left.len().saturating_mul(right.len()) > MOST_PRODUCTS {
            return Some(wide);
        }
        let mut rows = Vec::new();
        for_each_row(&[left, right], |row| rows.push(row[0] * row[1]));
        Some(self.table(&[a, b], rows))
    }

    /// Rounded down. The divisor is positive.
    pub fn quotient(&mut self, term: Term, divisor: Int) -> Term {
        let term = self.flat(term);
        if self.values(term).is_some() {
            return self.mapped(term, |value| value.div_euclid(divisor));
        }
        self.add(Node::Quotient(term, divisor))
    }

    /// The divisor is positive.
    pub fn remainder(&mut self, term: Term, divisor: Int) -> Term {
        // Only the factors' own remainders matter, which makes a long number a short sum.
        let Sum { mut terms, constant } = self.flattened(term);
        for (_, factor) in &mut terms {
            *factor %= divisor;
        }
        let term = self.sum(&terms, constant % divisor).unwrap_or(term);
        let term = self.flat(term);
        if self.values(term).is_some() {
            return self.mapped(term, |value| value.rem_euclid(divisor));
        }
        self.add(Node::Remainder(term, divisor))
    }

    pub fn negative(&mut self, term: Term) -> Term {
        self.sum(&[(term, -1)], 0).expect("the limits on size are symmetric")
    }

    pub fn max(&mut self, a: Term, b: Term) -> Term {
        for (larger, other) in [(a, b), (b, a)] {
            if larger == other || self.bounds(larger).low >= self.bounds(other).high {
                return larger;
            }
        }
        let [a, b] = [a.min(b), a.max(b)].map(|term| self.flat(term));
        self.add(Node::Max(a, b))
    }

    pub fn min(&mut self, a: Term, b: Term) -> Term {
        let [a, b] = [a, b].map(|term| self.negative(term));
        let larger = self.max(a, b);
        self.negative(larger)
    }

    pub fn absolute(&mut self, term: Term) -> Term {
        if self.bounds(term).low >= 0 {
            return term;
        }
        let term = self.flat(term);
        if self.values(term).is_some() {
            return self.mapped(term, Int::abs);
        }
        let negative = self.negative(term);
        self.max(term, negative)
    }

    pub fn if_else(&mut self, condition: Truth, then: Term, otherwise: Term) -> Term {
        match condition.as_constant() {
            Some(true) => return then,
            Some(false) => return otherwise,
            None if then == otherwise => return then,
            None if condition.is_negated => return self.if_else(!condition, otherwise, then),
            None => {}
        }
        if let (Some(then), Some(otherwise)) = (self.as_constant(then), self.as_constant(otherwise))
            && let Some(sum) = self.sum(&[(condition.term, then - otherwise)], otherwise)
        {
            return sum;
        }
        // `if n >= 1 { n } else { 0 }`, as in a look-up of a tally, is `n` itself.
        if let Node::AtLeast(compared, least) = *self.node(condition.term)
            && compared == self.flat(then)
            && self.as_constant(otherwise) == Some(least - 1)
            && self.bounds(compared).low == least - 1
        {
            return then;
        }
        if let Some(larger) = self.as_extreme(condition, then, otherwise) {
            return larger;
        }
        // Where all depends on one key, a table is better than a sum, as it keeps exact values.
        let keys = [condition.term, then, otherwise].map(|term| self.only_key(term));
        let has_one_key = keys[0].is_some() && keys.iter().all(|key| *key == keys[0]);
        if !has_one_key && let Some((shared, [then, otherwise])) = self.shared_part(then, otherwise)
        {
            let rest = self.if_else(condition, then, otherwise);
            if let Some(sum) = self.sum(&[(shared, 1), (rest, 1)], 0) {
                return sum;
            }
        }
        self.select_by(condition, then, otherwise)
    }

    /// The same as `if_else`, but never a sum, so that it has just the values of its branches.
    pub fn select_by(&mut self, condition: Truth, then: Term, otherwise: Term) -> Term {
        let options = if condition.is_negated { [then, otherwise] } else { [otherwise, then] };
        match condition.as_constant() {
            Some(_) => options[1],
            None => self.select(condition.term, &options),
        }
    }

    /// `if a > b { a } else { b }` is `max(a, b)`, of which much more follows; and so for `min`.
    fn as_extreme(&mut self, condition: Truth, then: Term, otherwise: Term) -> Option<Term> {
        let Node::AtLeast(compared, least) = *self.node(condition.term) else { return None };
        let Node::Linear(Sum { terms, constant: 0 }) = self.node(compared) else { return None };
        let [(a, 1), (b, -1)] = terms[..] else { return None };
        match least {
            0 | 1 if (then, otherwise) == (a, b) => Some(self.max(a, b)),
            0 | 1 if (then, otherwise) == (b, a) => Some(self.min(a, b)),
            _ => None,
        }
    }

    /// There is an option for each of the index's values.
    pub fn select(&mut self, index: Term, options: &[Term]) -> Term {
        if options.iter().all(|option| *option == options[0]) {
            return options[0];
        }
        if let Some(rows) = options.iter().map(|&option| self.as_constant(option)).collect() {
            return self.table(&[index], rows);
        }
        let options = options.iter().map(|&option| self.flat(option)).collect();
        self.add(Node::Select(index, options))
    }
}
