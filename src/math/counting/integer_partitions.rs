//! The partitions of an integer, with any number of parts or with just so many.
//!
//! Taking 1 from each of k parts of n leaves a partition of n - k into at most k parts. Those are
//! counted by the series 1 / ((1 - x)(1 - x^2)...(1 - x^k)) (Euler, 1748).

use std::cell::RefCell;

use num_bigint::BigUint;
use num_traits::One;

use super::rademacher;
use super::series::Series;
use crate::limits::{Budget, Stoppable};
use crate::math::word_size::clamped;

/// Up to so many more entries of the table cost no more than a few of Rademacher's sums.
const NEAR: usize = 500;

thread_local! {
    /// p(0), p(1) and so on, as far as they have been needed, for loops that ask for each in turn.
    static TABLE: RefCell<Vec<BigUint>> = RefCell::new(vec![BigUint::one()]);
}

/// The next entry, by Euler's pentagonal numbers: p(n) = p(n - 1) + p(n - 2) - p(n - 5) - ...
pub(super) fn next_entry(table: &[BigUint]) -> BigUint {
    let n = table.len();
    let mut added = BigUint::ZERO;
    let mut subtracted = BigUint::ZERO;
    for k in (1..).take_while(|k| k * (3 * k - 1) / 2 <= n) {
        let sum = if k % 2 == 1 { &mut added } else { &mut subtracted };
        for pentagonal in [k * (3 * k - 1) / 2, k * (3 * k + 1) / 2] {
            if let Some(earlier) = n.checked_sub(pentagonal) {
                *sum += &table[earlier];
            }
        }
    }
    added - subtracted
}

fn count_all(n: u64, budget: &Budget) -> Stoppable<BigUint> {
    TABLE.with_borrow_mut(|table| {
        if n > (table.len() + NEAR) as u64 {
            return rademacher::partition_number(n, budget);
        }
        let n = n as usize;
        while table.len() <= n {
            budget.check()?;
            table.push(next_entry(table));
        }
        Ok(table[n].clone())
    })
}

/// Counts the partitions of each number up to `highest` into at most so many parts.
fn with_at_most(parts: usize, highest: usize, budget: &Budget) -> Stoppable<Series> {
    let mut series = Series::one(highest, budget)?;
    for part in 1..=parts.min(highest) {
        series.divide(part, budget)?;
    }
    Ok(series)
}

pub fn count(n: u64, parts: Option<u64>, budget: &Budget) -> Stoppable<BigUint> {
    let Some(parts) = parts else { return count_all(n, budget) };
    let Some(rest) = n.checked_sub(parts) else { return Ok(BigUint::ZERO) };
    if rest <= parts {
        return count_all(rest, budget);
    }
    // With few parts, the denominator is short and the power far.
    let degree = parts.saturating_mul(parts + 1) / 2;
    if degree.saturating_mul(degree).saturating_mul(64) / parts.max(1) < rest {
        let mut denominator = Series::one(clamped(degree), budget)?;
        for part in 1..=clamped(parts) {
            denominator.multiply(part, budget)?;
        }
        return denominator.reciprocal_at(rest, budget);
    }
    let rest = clamped(rest);
    Ok(with_at_most(clamped(parts), rest, budget)?.at(rest).clone())
}

/// The partition of n at an index among those with at most so many parts.
///
/// Those with at most k parts of at most m are counted by the Gaussian binomial coefficient, the
/// product of (1 - x^(m + i)) / (1 - x^i) for i up to k. One factor changes when m or k falls by 1.
fn with_at_most_at(
    parts: usize,
    n: usize,
    mut index: BigUint,
    budget: &Budget,
) -> Stoppable<Vec<usize>> {
    let mut partition = Vec::new();
    let mut left = n;
    let mut part = n;
    let mut later_parts = parts.min(n).saturating_sub(1);
    // The ways to go on after `part`.
    let mut ways = with_at_most(later_parts, n, budget)?;
    while left > 0 {
        budget.check()?;
        if let Some(rest) = left.checked_sub(part) {
            if index < *ways.at(rest) {
                partition.push(part);
                left = rest;
                ways.keep_up_to(left);
                if left > 0 {
                    ways.scale(later_parts, part + later_parts, budget)?;
                    later_parts -= 1;
                }
                continue;
            }
            index -= ways.at(rest);
        }
        ways.scale(part, part + later_parts, budget)?;
        part -= 1;
    }
    Ok(partition)
}

pub fn at(n: u64, parts: Option<u64>, index: BigUint, budget: &Budget) -> Stoppable<Vec<usize>> {
    let Some(parts) = parts else { return with_at_most_at(clamped(n), clamped(n), index, budget) };
    let rest = clamped(n - parts);
    let parts = clamped(parts);
    let mut partition = with_at_most_at(parts, rest, index, budget)?;
    budget.reserve_items::<usize>(parts)?;
    partition.resize(parts, 0);
    Ok(partition.into_iter().map(|part| part + 1).collect())
}
