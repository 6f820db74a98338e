//! Arrangements and selections of a multiset, which is given by its `stock` of each kind. A word is
//! a list of kinds.

use std::collections::VecDeque;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, ToPrimitive};

use super::series::Series;
use crate::limits::{Budget, Stoppable};
use crate::math::integers::{binomial, factorial, falling};

fn are_distinct(stock: &[usize]) -> bool {
    stock.iter().all(|&alike| alike == 1)
}

/// The digits of a number in mixed bases, the highest first.
pub fn digits_in(bases: &[usize], mut number: BigUint, budget: &Budget) -> Stoppable<Vec<usize>> {
    let mut digits = vec![0; bases.len()];
    for (digit, &base) in digits.iter_mut().zip(bases).rev() {
        budget.check()?;
        let (quotient, remainder) = number.div_rem(&base.into());
        *digit = remainder.to_usize().expect("it is below its base");
        number = quotient;
    }
    Ok(digits)
}

pub fn count_arrangements(stock: &[usize], length: usize, budget: &Budget) -> Stoppable<BigUint> {
    let all: usize = stock.iter().sum();
    if length > all || are_distinct(stock) {
        return Ok(falling(&all.into(), length as u64));
    }
    if length == all {
        let repeats: BigUint = stock.iter().map(|&alike| factorial(alike as u64)).product();
        return Ok(factorial(all as u64) / repeats);
    }
    // The words of each length over the kinds so far. A new kind takes some of a word's places.
    let mut words = vec![BigUint::ZERO; length + 1];
    words[0] = BigUint::one();
    for &alike in stock {
        for size in (1..=length).rev() {
            let mut choices = BigUint::one();
            for places in 1..=alike.min(size) {
                budget.check()?;
                choices = choices * (size + 1 - places) / places;
                let more = &words[size - places] * &choices;
                words[size] += more;
            }
        }
    }
    Ok(words.swap_remove(length))
}

pub fn arrangement_at(
    stock: &[usize],
    length: usize,
    mut index: BigUint,
    budget: &Budget,
) -> Stoppable<Vec<usize>> {
    let mut left: usize = stock.iter().sum();
    let mut word = Vec::with_capacity(length);
    if are_distinct(stock) {
        // The digits are Lehmer's code: each tells which of the unused items comes next.
        let bases: Vec<_> = (left + 1 - length..=left).rev().collect();
        let mut unused: VecDeque<_> = (0..left).collect();
        for digit in digits_in(&bases, index, budget)? {
            budget.check()?;
            word.extend(unused.remove(digit));
        }
        return Ok(word);
    }
    let mut stock = stock.to_vec();
    let mut total = count_arrangements(&stock, length, budget)?;
    for missing in (1..=length).rev() {
        for kind in 0..stock.len() {
            budget.check()?;
            if stock[kind] == 0 {
                continue;
            }
            stock[kind] -= 1;
            // Where all are used, each item comes first equally often.
            let block = match missing == left {
                true => &total * (stock[kind] + 1) / left,
                false => count_arrangements(&stock, missing - 1, budget)?,
            };
            if index < block {
                word.push(kind);
                total = block;
                break;
            }
            index -= block;
            stock[kind] += 1;
        }
        left -= 1;
    }
    Ok(word)
}

/// The product of `1 + x + ... + x^alike` over the kinds, which counts the selections by size.
fn selections_by_size(stock: &[usize], largest: usize, budget: &Budget) -> Stoppable<Series> {
    let mut series = Series::one(largest, budget)?;
    for &alike in stock {
        series.scale(alike + 1, 1, budget)?;
    }
    Ok(series)
}

pub fn count_selections(stock: &[usize], size: usize, budget: &Budget) -> Stoppable<BigUint> {
    let all: usize = stock.iter().sum();
    let Some(left_out) = all.checked_sub(size) else { return Ok(BigUint::ZERO) };
    let size = size.min(left_out);
    if are_distinct(stock) {
        return Ok(binomial(&all.into(), size as u64));
    }
    Ok(selections_by_size(stock, size, budget)?.at(size).clone())
}

pub fn selection_at(
    stock: &[usize],
    size: usize,
    mut index: BigUint,
    budget: &Budget,
) -> Stoppable<Vec<usize>> {
    let mut word = Vec::with_capacity(size);
    if are_distinct(stock) {
        let mut total = count_selections(stock, size, budget)?;
        for kind in 0..stock.len() {
            budget.check()?;
            let with_it = &total * (size - word.len()) / (stock.len() - kind);
            if index < with_it {
                word.push(kind);
                total = with_it;
            } else {
                index -= &with_it;
                total -= with_it;
            }
        }
        return Ok(word);
    }
    let mut later_kinds = selections_by_size(stock, size, budget)?;
    for (kind, &alike) in stock.iter().enumerate() {
        later_kinds.scale(1, alike + 1, budget)?;
        let missing = size - word.len();
        let mut copies = alike.min(missing);
        while index >= *later_kinds.at(missing - copies) {
            index -= later_kinds.at(missing - copies);
            copies -= 1;
        }
        word.extend(std::iter::repeat_n(kind, copies));
    }
    Ok(word)
}

/// Each kind is taken from none to all of its times.
pub fn count_subsets(stock: &[usize]) -> BigUint {
    stock.iter().map(|alike| BigUint::from(alike + 1)).product()
}

/// Among the selections of every size, the smallest first.
pub fn subset_at(stock: &[usize], mut index: BigUint, budget: &Budget) -> Stoppable<Vec<usize>> {
    let is_binomial = are_distinct(stock);
    let mut size = 0;
    let mut block = BigUint::one();
    while index >= block {
        budget.check()?;
        index -= &block;
        size += 1;
        block = match is_binomial {
            true => block * (stock.len() + 1 - size) / size,
            false => count_selections(stock, size, budget)?,
        };
    }
    selection_at(stock, size, index, budget)
}
