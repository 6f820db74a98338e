//! Counts the magic squares of order 3 to 5 on different numbers, without arranging any.
//!
//! A series is a set of n numbers with the magic sum, kept as bits. The rows of a square are n
//! disjoint series, and so are its columns, each meeting each row once. Two more series that meet
//! every row and column once can be made its diagonals exactly when the step from one to the other
//! along the columns swaps the rows in pairs, bar the middle one. Then any order of those pairs
//! will do, either way round, and either series may be the main diagonal.

use std::cmp::Ordering;

use super::Magic;
use crate::kernels::share::Share;
use crate::limits::{Budget, Stoppable};
use crate::math::integers::bits;

pub const ORDERS: std::ops::RangeInclusive<usize> = 3..=LARGEST;
const LARGEST: usize = 5;

type Series = u32;

fn is_single(set: Series) -> bool {
    set != 0 && set & (set - 1) == 0
}

/// A filter without a branch: every series is written, and only one that is kept is passed.
fn filtered(list: &[Series], keep: impl Fn(Series) -> bool) -> Vec<Series> {
    let mut kept = vec![0; list.len()];
    let mut count = 0;
    for &series in list {
        kept[count] = series;
        count += usize::from(keep(series));
    }
    kept.truncate(count);
    kept
}

fn all_series(numbers: &[i64], size: usize, sum: i64) -> Vec<Series> {
    if size == 0 {
        return if sum == 0 { vec![0] } else { Vec::new() };
    }
    let ending_at = |last: usize| {
        let rests = all_series(&numbers[..last], size - 1, sum - numbers[last]);
        rests.into_iter().map(move |rest| rest | 1 << last)
    };
    (0..numbers.len()).flat_map(ending_at).collect()
}

/// The search for the sets of series that can be the rows.
struct RowSearch {
    side: usize,
    everything: Series,
    /// The middle number. The row and the column through it are chosen first, to break the
    /// symmetries.
    pivot: usize,
    /// Whether the numbers lie evenly about the pivot, so that each square has a complement.
    has_complements: bool,
}

impl RowSearch {
    fn complement(&self, series: Series) -> Series {
        if self.has_complements {
            series.reverse_bits() >> self.everything.leading_zeros()
        } else {
            series
        }
    }

    /// Of a square and its transpose, only the one whose first row has the lower rank is visited.
    fn rank(&self, series: Series) -> Series {
        series.min(self.complement(series))
    }

    /// The squares with these first rows. `apart` and `across` hold the series that meet all but
    /// the last of these rows never, and once.
    fn with_rows(
        &self,
        rows: &mut Vec<Series>,
        apart: &[Series],
        across: &[Series],
        budget: &Budget,
    ) -> Stoppable<u64> {
        budget.check()?;
        let last = rows[rows.len() - 1];
        let left = rows.iter().fold(self.everything, |left, row| left & !row);
        let across = filtered(across, |series| is_single(series & last));
        if rows.len() + 1 == self.side {
            return Ok(match across.len() {
                ..=128 => Columns::<2>::count(self, rows, &across),
                129..=256 => Columns::<4>::count(self, rows, &across),
                // Four numbers of a series settle the fifth, so there are at most 5^4.
                _ => Columns::<10>::count(self, rows, &across),
            });
        }
        let apart = filtered(apart, |series| series & last == 0);
        let mut total = 0;
        // The next row holds the least number left, so each set of rows comes once.
        for &row in apart.iter().filter(|&&row| row >> left.trailing_zeros() & 1 == 1) {
            rows.push(row);
            total += self.with_rows(rows, &apart, &across, budget)?;
            rows.pop();
        }
        Ok(total)
    }
}

/// The search for columns and diagonals among the series that cross given rows. Sets of those take
/// `WORDS` words.
struct Columns<'a, const WORDS: usize> {
    search: &'a RowSearch,
    across: &'a [Series],
    /// For each number, the series of `across` that hold it.
    holding: [[u64; WORDS]; 32],
    row_of: [u8; 32],
    chosen: [Series; LARGEST],
}

impl<'a, const WORDS: usize> Columns<'a, WORDS> {
    fn count(search: &'a RowSearch, rows: &[Series], across: &'a [Series]) -> u64 {
        let mut columns = Self {
            search,
            across,
            holding: [[0; WORDS]; 32],
            row_of: [0; 32],
            chosen: [0; LARGEST],
        };
        // The last row is not among `rows`, and keeps the number 0.
        for (row, &series) in (1..).zip(rows) {
            for number in bits(series.into()) {
                columns.row_of[number] = row;
            }
        }
        for (at, &series) in across.iter().enumerate() {
            for number in bits(series.into()) {
                columns.holding[number][at / 64] |= 1 << (at % 64);
            }
        }
        let mut total = 0;
        let all = [u64::MAX; WORDS];
        for &column in across.iter().filter(|&&series| series >> search.pivot & 1 == 1) {
            // A find stands for its transpose too, unless that is found by itself.
            let times = match search.rank(column).cmp(&search.rank(rows[0])) {
                Ordering::Less => 0,
                Ordering::Equal => 1,
                Ordering::Greater => 2,
            };
            if times > 0 {
                total += times * columns.after(0, column, search.everything, all, all);
            }
        }
        total
    }

    /// Takes one more column from the numbers `left`, and narrows the series that could be columns
    /// or diagonals.
    fn after(
        &mut self,
        depth: usize,
        column: Series,
        left: Series,
        mut apart: [u64; WORDS],
        mut diagonals: [u64; WORDS],
    ) -> u64 {
        let mut once = [0; WORDS];
        let mut twice = [0; WORDS];
        let left = left & !column;
        for number in bits(column.into()) {
            for (word, holding) in self.holding[number].into_iter().enumerate() {
                twice[word] |= once[word] & holding;
                once[word] |= holding;
            }
        }
        for word in 0..WORDS {
            apart[word] &= !once[word];
            diagonals[word] &= once[word] & !twice[word];
        }
        self.chosen[depth] = column;
        if depth + 2 == self.search.side {
            self.chosen[depth + 1] = left;
            return self.pairs(diagonals);
        }
        let mut total = 0;
        let holding = self.holding[left.trailing_zeros() as usize];
        for word in 0..WORDS {
            for at in bits(apart[word] & holding[word]) {
                total += self.after(depth + 1, self.across[word * 64 + at], left, apart, diagonals);
            }
        }
        total
    }

    fn pairs(&self, diagonals: [u64; WORDS]) -> u64 {
        // A diagonal is a permutation, so there are at most 5!.
        let mut earlier = [0; 120];
        let mut count = 0;
        let mut total = 0;
        for (word, members) in diagonals.into_iter().enumerate() {
            for diagonal in bits(members).map(|at| self.across[word * 64 + at]) {
                let partners =
                    earlier[..count].iter().filter(|&&other| self.can_cross(diagonal, other));
                total += partners.count() as u64;
                earlier[count] = diagonal;
                count += 1;
            }
        }
        total
    }

    fn can_cross(&self, a: Series, b: Series) -> bool {
        let side = self.search.side;
        // The diagonals share the middle cell, if there is one, and no other.
        let meet_rightly = if side % 2 == 1 { is_single(a & b) } else { a & b == 0 };
        if !meet_rightly {
            return false;
        }
        // The step between rows, as a matrix of bits. It swaps pairs if it equals its transpose.
        let mut there = 0u64;
        let mut back = 0u64;
        for column in &self.chosen[..side] {
            let [from, to] = [a, b]
                .map(|diagonal| self.row_of[(diagonal & column).trailing_zeros() as usize % 32]);
            there |= 1 << (8 * from + to);
            back |= 1 << (8 * to + from);
        }
        there == back
    }
}

pub fn count(magic: &Magic, share: Share, budget: &Budget) -> Stoppable<u128> {
    let side = magic.side;
    let numbers = &magic.numbers;
    let pivot = numbers.len() / 2;
    let has_complements =
        numbers.iter().zip(numbers.iter().rev()).all(|(a, b)| a + b == 2 * numbers[pivot]);
    let search = RowSearch { side, everything: (1 << numbers.len()) - 1, pivot, has_complements };
    let all = all_series(numbers, side, magic.sum());
    let mut starts = Vec::new();
    for &first in all.iter().filter(|&&row| row >> pivot & 1 == 1 && search.rank(row) == row) {
        let lowest = first.trailing_ones();
        for &second in &all {
            if second & first == 0 && second >> lowest & 1 == 1 {
                starts.push([first, second]);
            }
        }
    }
    let below = |(): &mut (), rows: &[Series; 2]| {
        let apart = filtered(&all, |series| series & rows[0] == 0);
        let across = filtered(&all, |series| is_single(series & rows[0]));
        let times = if search.complement(rows[0]) == rows[0] { 1 } else { 2 };
        Ok(times * u128::from(search.with_rows(&mut rows.to_vec(), &apart, &across, budget)?))
    };
    let arrangements = 2 * (1..=side as u128 / 2).map(|pairs| 2 * pairs).product::<u128>();
    Ok(arrangements * share.sum_parts(&starts, budget, || (), below)?)
}
