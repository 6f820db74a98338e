//! The partitions of a set or a multiset, with any number of parts or with just so many.

use num_bigint::{BigInt, BigUint};
use num_traits::{One, Pow, Zero};

use super::integer_partitions;
use crate::limits::{Budget, Stoppable};
use crate::math::combinatorics::tuples;
use crate::math::integers::factorial;

/// The sum over j up to k of `binomial(k, j) (k - j)^n weight(j)`, divided by k!.
fn sum_of_powers(
    n: usize,
    k: usize,
    mut weight: impl FnMut(usize) -> BigInt,
    budget: &Budget,
) -> Stoppable<BigUint> {
    let mut sum = BigInt::ZERO;
    let mut choices = BigInt::one();
    for j in 0..=k {
        budget.check()?;
        sum += &choices * weight(j) * Pow::pow(BigInt::from(k - j), n);
        choices = choices * (k - j) / (j + 1);
    }
    Ok(sum.into_parts().1 / factorial(k as u64))
}

fn sign(j: usize) -> BigInt {
    if j.is_multiple_of(2) { 1.into() } else { (-1).into() }
}

/// Stirling's number of the second kind, by inclusion and exclusion of the parts that stay empty.
fn stirling(n: usize, parts: usize, budget: &Budget) -> Stoppable<BigUint> {
    if parts > n { Ok(BigUint::ZERO) } else { sum_of_powers(n, parts, sign, budget) }
}

/// Bell's number. In the sum of Stirling's numbers the signs add up to numbers of derangements.
fn bell(n: usize, budget: &Budget) -> Stoppable<BigUint> {
    let mut derangements = BigInt::ZERO;
    let next = |j: usize| {
        derangements = &derangements * j + sign(j);
        derangements.clone()
    };
    sum_of_powers(n, n, next, budget)
}

/// As change is counted: each kind of part in turn is added to all the smaller multisets.
fn count_of_multiset(stock: &[usize], parts: Option<usize>, budget: &Budget) -> Stoppable<BigUint> {
    let sizes: Vec<_> = stock.iter().map(|alike| alike + 1).collect();
    // Where the parts are counted, there is a column for each number of them.
    let columns = parts.map_or(1, |parts| parts + 1);
    let shift = usize::from(parts.is_some());
    let entries = sizes.iter().fold(columns, |entries, &size| entries.saturating_mul(size));
    budget.reserve_items::<BigUint>(entries)?;
    let row_of = |multiset: &[usize]| {
        multiset.iter().zip(&sizes).fold(0, |row, (alike, size)| row * size + alike) * columns
    };
    let mut ways = vec![BigUint::ZERO; entries];
    ways[0] = BigUint::one();
    for part in tuples(sizes.clone()).skip(1) {
        let room = sizes.iter().zip(&part).map(|(size, taken)| size - taken).collect();
        let offset = row_of(&part) + shift;
        for rest in tuples(room) {
            budget.check()?;
            let row = row_of(&rest);
            for from in row..row + columns - shift {
                let (lower, higher) = ways.split_at_mut(from + offset);
                higher[0] += &lower[from];
            }
        }
    }
    Ok(ways.swap_remove(entries - 1))
}

pub fn count(stock: &[usize], parts: Option<usize>, budget: &Budget) -> Stoppable<BigUint> {
    let all: usize = stock.iter().sum();
    match parts {
        Some(parts) if parts > all => Ok(BigUint::ZERO),
        _ if stock.len() == 1 => {
            integer_partitions::count(all as u64, parts.map(|parts| parts as u64), budget)
        }
        _ if stock.len() < all => count_of_multiset(stock, parts, budget),
        Some(parts) => stirling(all, parts, budget),
        None => bell(all, budget),
    }
}

/// The number of partitions of each set of up to so many items.
struct BySize {
    counts: Vec<BigUint>,
    parts: Option<usize>,
}

impl BySize {
    fn new(largest: usize, parts: Option<usize>, budget: &Budget) -> Stoppable<Self> {
        let mut counts = vec![BigUint::one()];
        let Some(parts) = parts else {
            // Aitken's triangle, whose rows start with Bell's numbers.
            let mut row = vec![BigUint::one()];
            while counts.len() <= largest {
                budget.check()?;
                row.insert(0, row[row.len() - 1].clone());
                for place in 1..row.len() {
                    row[place] = &row[place] + &row[place - 1];
                }
                counts.push(row[0].clone());
            }
            return Ok(Self { counts, parts });
        };
        // S(n, k) = k S(n - 1, k) + S(n - 1, k - 1).
        counts.resize(largest + 1, BigUint::ZERO);
        for k in 1..=parts {
            budget.check()?;
            counts.pop();
            counts.insert(0, BigUint::ZERO);
            for n in 1..=largest {
                counts[n] = &counts[n] + &counts[n - 1] * k;
            }
        }
        Ok(Self { counts, parts: Some(parts) })
    }

    /// The same recurrence backwards, which reaches one item less far.
    fn drop_a_part(&mut self) {
        let Some(parts @ 1..) = self.parts else { return };
        self.counts = self.counts.windows(2).map(|pair| &pair[1] - &pair[0] * parts).collect();
        self.parts = Some(parts - 1);
    }

    /// The partitions of `sure` items together with any of `optional` others.
    fn with_any_of(&self, sure: usize, optional: usize) -> BigUint {
        let mut sum = BigUint::ZERO;
        let mut choices = BigUint::one();
        for (taken, count) in self.counts[sure..=sure + optional].iter().enumerate() {
            if !count.is_zero() {
                sum += count * &choices;
            }
            choices = choices * (optional - taken) / (taken + 1);
        }
        sum
    }
}

/// The partition of the items below n at an index. Each part takes the first item that is left, and
/// those that take the next one too come first.
pub fn at(
    n: usize,
    parts: Option<usize>,
    mut index: BigUint,
    budget: &Budget,
) -> Stoppable<Vec<Vec<usize>>> {
    let mut later_parts = BySize::new(n, parts, budget)?;
    let mut partition = Vec::new();
    let mut left: Vec<_> = (0..n).collect();
    while let Some((&first, others)) = left.split_first() {
        later_parts.drop_a_part();
        let mut part = vec![first];
        let mut passed_over = Vec::new();
        for (decided, &item) in (1..).zip(others) {
            budget.check()?;
            let with_it = later_parts.with_any_of(passed_over.len(), others.len() - decided);
            if index < with_it {
                part.push(item);
            } else {
                index -= with_it;
                passed_over.push(item);
            }
        }
        partition.push(part);
        left = passed_over;
    }
    Ok(partition)
}
