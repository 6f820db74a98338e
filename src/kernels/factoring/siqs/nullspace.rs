//! Solutions of a sparse system of equations over GF(2), by Gaussian elimination on bits.
//!
//! A row is an equation: an even number of its columns is chosen. The sparsest rows come first, and
//! columns are numbered as they are first met, so that the early rows stay short and need little
//! elimination. Block Lanczos would scale better, but up to 100 digits the sieve takes far longer
//! than this does.

use crate::kernels::instructions;
use crate::limits::{Budget, Stoppable};
use crate::math::integers::bits;
use crate::math::random::Random;

/// The most that a system of about this many rows and columns takes: a triangle of bits.
pub fn bytes_needed(size: usize) -> usize {
    size.saturating_mul(size / 16)
}

/// 64 random solutions. Bit i of a column's word tells whether solution i chooses that column.
pub fn dependencies(
    mut rows: Vec<Vec<u32>>,
    columns: usize,
    budget: &Budget,
) -> Stoppable<Vec<u64>> {
    budget.reserve(bytes_needed(columns))?;
    rows.sort_unstable_by_key(Vec::len);
    let mut numbers = vec![None; columns];
    let mut numbered: usize = 0;
    // For each column, the row whose last bit it is. It is empty if there is none.
    let mut pivots = vec![Vec::new(); columns];
    for row in &rows {
        budget.check()?;
        let mut bits = vec![0u64; (numbered + row.len()).div_ceil(64)];
        for &column in row {
            let number = *numbers[column as usize].get_or_insert(numbered);
            numbered = numbered.max(number + 1);
            bits[number / 64] ^= 1 << (number % 64);
        }
        instructions::with_best(
            #[inline(always)]
            || eliminate(bits, &mut pivots),
        );
    }
    let solutions = substitute(&pivots, budget)?;
    // A column that is in no row takes one of the numbers that are left, which are all free.
    let mut unused = numbered..;
    let numbers = numbers.into_iter().filter_map(|number| number.or_else(|| unused.next()));
    Ok(numbers.map(|number| solutions[number]).collect())
}

/// Clears a row's last bit with the pivot of that column, until it is a new pivot or nothing.
#[inline(always)]
fn eliminate(mut row: Vec<u64>, pivots: &mut [Vec<u64>]) {
    while let Some(&last_word) = row.last() {
        if last_word == 0 {
            row.pop();
            continue;
        }
        let pivot = &mut pivots[(row.len() - 1) * 64 + last_word.ilog2() as usize];
        if pivot.is_empty() {
            // A copy, since the row's own allocation may be far longer than what is left of it.
            *pivot = row.to_vec();
            return;
        }
        for (word, other) in row.iter_mut().zip(pivot.iter()) {
            *word ^= other;
        }
    }
}

/// A column without a pivot is free, and any other follows from the columns before it.
fn substitute(pivots: &[Vec<u64>], budget: &Budget) -> Stoppable<Vec<u64>> {
    let mut random = Random::new(2);
    let mut solutions = vec![0; pivots.len()];
    for (column, pivot) in pivots.iter().enumerate() {
        budget.check()?;
        let mut choice = if pivot.is_empty() { random.bits() } else { 0 };
        for (&word, earlier) in pivot.iter().zip(solutions.chunks(64)) {
            for place in bits(word) {
                choice ^= earlier[place];
            }
        }
        solutions[column] = choice;
    }
    Ok(solutions)
}

#[test]
fn every_solution_satisfies_every_row() {
    let mut random = Random::new(1982);
    for size in [1, 5, 63, 64, 200] {
        let columns = size + 10;
        let row = |_| (0..random.below(12)).map(|_| random.below(columns) as u32).collect();
        let rows: Vec<Vec<u32>> = (0..size).map(row).collect();
        let solutions = dependencies(rows.clone(), columns, &Budget::default()).unwrap();
        assert_eq!(solutions.len(), columns);
        assert!(solutions.iter().filter(|&&word| word != 0).count() >= 10);
        for row in rows {
            assert_eq!(row.iter().fold(0, |sum, &column| sum ^ solutions[column as usize]), 0);
        }
    }
}
