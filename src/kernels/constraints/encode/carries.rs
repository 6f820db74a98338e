//! A wide equation, column by column with carries, as a sum is done by hand.
//!
//! The factors of an alphametic have few digits in its base: in SEND + MORE - MONEY, that of E is
//! 100 + 1 - 10. So the base is the one in which the factors have the smallest digits, and each
//! column is then a narrow sum.

use super::Encoder;
use super::sums::PartialSum;
use crate::kernels::circuit::{Int, Sum};
use crate::kernels::clauses::Literal;
use crate::limits::Stoppable;

const MOST_BASE: Int = 128;
/// Past this many clauses in all, bits are better.
const MOST_CLAUSES: Int = 2_000_000;

/// The digits of a number, lowest first, each as near to 0 as can be.
fn balanced_digits(mut number: Int, base: Int) -> Vec<Int> {
    let mut digits = Vec::new();
    while number != 0 {
        let mut digit = number % base;
        if 2 * digit.abs() > base {
            digit -= base * digit.signum();
        }
        digits.push(digit);
        number = (number - digit) / base;
    }
    digits
}

impl Encoder {
    /// That the terms, without the constant, add up to `wanted`; `None` if a column is too large.
    pub(super) fn equals_by_carries(
        &mut self,
        sum: &Sum,
        wanted: Int,
    ) -> Stoppable<Option<Literal>> {
        let weight = |base: &Int| -> Int {
            let digits = sum.terms.iter().flat_map(|&(_, factor)| balanced_digits(factor, *base));
            digits.map(Int::abs).sum()
        };
        let base = (2..=MOST_BASE).min_by_key(weight).expect("there are bases");
        let mut columns = Vec::new();
        for &(term, factor) in &sum.terms {
            let digits = balanced_digits(factor, base);
            columns.resize(columns.len().max(digits.len()), Vec::new());
            for (column, digit) in columns.iter_mut().zip(digits) {
                column.extend((digit != 0).then_some((term, digit)));
            }
        }
        let mut shapes = Vec::new();
        let mut clauses = 0;
        for column in &columns {
            if column.is_empty() {
                shapes.push(None);
                continue;
            }
            let Some((shape, cost)) = self.cheapest_shape(column, Int::MAX / 2)? else {
                return Ok(None);
            };
            shapes.push(Some(shape));
            clauses += cost;
        }
        if clauses > MOST_CLAUSES {
            return Ok(None);
        }
        let mut conditions = Vec::new();
        let mut carry: Option<PartialSum> = None;
        let mut rest = wanted;
        for (column, shape) in columns.iter().zip(shapes) {
            let own = shape.map(|shape| self.tree_of_terms(column, shape)).transpose()?;
            let total = match (own, carry) {
                (Some(own), Some(carry)) => Some(self.sums.pair(own, carry)),
                _ => own.or(carry),
            };
            let digit = rest.rem_euclid(base);
            rest = rest.div_euclid(base);
            conditions.push(match total {
                Some(total) => self.total_is(total, |value| value.rem_euclid(base) == digit)?,
                None => Literal::of(digit == 0),
            });
            carry = total.map(|total| self.sums.quotient(total, base));
        }
        let carry = carry.expect("the last column has a digit");
        conditions.push(self.total_is(carry, |value| value == rest)?);
        Ok(Some(self.cnf.and(&conditions)))
    }

    /// That a total passes a test.
    fn total_is(&mut self, total: PartialSum, passes: impl Fn(Int) -> bool) -> Stoppable<Literal> {
        let values = self.sums.values(total).clone();
        let mut gaps = Vec::new();
        for run in values.chunk_by(|&a, &b| passes(a) == passes(b)).filter(|run| !passes(run[0])) {
            let from = self.total_at_least(total, run[0])?;
            let beyond = self.total_at_least(total, run[run.len() - 1] + 1)?;
            gaps.push(self.cnf.and(&[from, !beyond]));
        }
        Ok(!self.cnf.or(&gaps))
    }
}
