//! Sums of columns in exact integers, and the rows that they make.

use std::collections::BTreeMap;

use super::{LARGEST_FACTOR, Range, Row, Terms};
use crate::kernels::circuit::Int;

/// A sum of columns, among which one may come twice.
#[derive(Clone, Default)]
pub struct Form {
    pub terms: Vec<(usize, Int)>,
    pub constant: Int,
}

impl Form {
    pub fn of_column(column: usize) -> Self {
        Self { terms: vec![(column, 1)], constant: 0 }
    }

    /// `None` if it overflows.
    pub fn add(&mut self, other: &Self, times: Int) -> Option<()> {
        self.constant = self.constant.checked_add(other.constant.checked_mul(times)?)?;
        for &(column, factor) in &other.terms {
            self.terms.push((column, factor.checked_mul(times)?));
        }
        Some(())
    }

    /// `None` if a factor is too large.
    pub fn merged(&self) -> Option<Terms> {
        let mut factors = BTreeMap::<_, Int>::new();
        for &(column, factor) in &self.terms {
            let total = factors.entry(column).or_default();
            *total = total.checked_add(factor)?;
        }
        factors.retain(|_, factor| *factor != 0);
        let small = |(column, factor)| Some((column, within(factor, LARGEST_FACTOR)?));
        factors.into_iter().map(small).collect()
    }

    /// The row that keeps it between two values, given the ranges of the columns. `None` if that
    /// says nothing, or is too large.
    pub fn between(&self, low: Int, high: Int, ranges: &[Range]) -> Option<Row> {
        let terms = self.merged()?;
        let mut whole = Range { low: 0, high: 0 };
        for &(column, factor) in &terms {
            let ends = [factor * ranges[column].low, factor * ranges[column].high];
            whole.low += ends[0].min(ends[1]);
            whole.high += ends[0].max(ends[1]);
        }
        let clamped = |bound: Int| {
            bound.saturating_sub(self.constant).clamp(whole.low.into(), whole.high.into()) as i64
        };
        let range = Range { low: clamped(low), high: clamped(high) };
        (range != whole && range.low <= range.high).then_some(Row { terms, range })
    }
}

pub fn within(number: Int, largest: i64) -> Option<i64> {
    i64::try_from(number).ok().filter(|number| (-largest..=largest).contains(number))
}
