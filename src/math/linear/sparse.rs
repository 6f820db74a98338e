//! Gaussian elimination of a sparse matrix modulo a prime. The pivots are on the diagonal, and the
//! row with the fewest entries goes first, which keeps the rest sparse (Tinney and Walker, 1967).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::field::Field;
use crate::limits::{Budget, Stoppable};

/// A column, and the residue there.
pub type Entry = (u32, u64);

struct Pivot {
    index: u32,
    inverse: u64,
    /// Where its entries end in `Factors::below`, and in `Factors::after`.
    ends: [usize; 2],
}

/// What the elimination did, so that it can be done again on any right side.
pub struct Factors {
    field: Field,
    pivots: Vec<Pivot>,
    /// For each pivot, the later rows, each with the multiple of the pivot's row that it gained.
    below: Vec<Entry>,
    /// For each pivot, the rest of its row, negated.
    after: Vec<Entry>,
}

/// The same rows without their diagonal, and with a 0 wherever only the mirror image has an entry.
/// So the rows that have an entry in a column are the columns of that row.
fn mirrored(rows: &[Vec<Entry>]) -> Vec<Vec<Entry>> {
    let mut all = vec![Vec::new(); rows.len()];
    for (index, row) in (0..).zip(rows) {
        for &(column, value) in row.iter().filter(|entry| entry.0 != index) {
            all[index as usize].push((column, value));
            all[column as usize].push((index, 0));
        }
    }
    for row in &mut all {
        row.sort_unstable_by_key(|&(column, value)| (column, Reverse(value)));
        row.dedup_by_key(|entry| entry.0);
    }
    all
}

impl Factors {
    /// No row has a column twice. `None` if a pivot is 0.
    pub fn new(rows: &[Vec<Entry>], field: Field, budget: &Budget) -> Stoppable<Option<Self>> {
        let own = |(index, row): (u32, &Vec<Entry>)| {
            row.iter().find(|it| it.0 == index).map_or(0, |it| it.1)
        };
        let mut diagonal: Vec<_> = (0..).zip(rows).map(own).collect();
        let mut rows = mirrored(rows);
        let mut is_done = vec![false; rows.len()];
        let mut shortest: BinaryHeap<_> =
            rows.iter().map(Vec::len).zip(0u32..).map(Reverse).collect();
        // The pivot's row by columns; and for each of them, the last row that was seen to have it.
        let mut spread = vec![None; rows.len()];
        let mut met_in = vec![(u32::MAX, u32::MAX); rows.len()];
        let mut factors = Self { field, pivots: Vec::new(), below: Vec::new(), after: Vec::new() };
        while let Some(Reverse((length, index))) = shortest.pop() {
            if is_done[index as usize] || length != rows[index as usize].len() {
                continue;
            }
            is_done[index as usize] = true;
            let Some(inverse) = field.inverse(diagonal[index as usize]) else { return Ok(None) };
            let pivot_row = std::mem::take(&mut rows[index as usize]);
            for &(column, value) in &pivot_row {
                spread[column as usize] = Some(value);
            }
            for &(other, above) in &pivot_row {
                budget.check()?;
                let row = &mut rows[other as usize];
                let place = row.iter().position(|it| it.0 == index).expect("the rows are mirrored");
                let multiple = field.product(field.negated(row.swap_remove(place).1), inverse);
                diagonal[other as usize] =
                    field.add_product(diagonal[other as usize], multiple, above);
                for (column, value) in row.iter_mut() {
                    if let Some(added) = spread[*column as usize] {
                        *value = field.add_product(*value, multiple, added);
                        met_in[*column as usize] = (index, other);
                    }
                }
                let is_new =
                    |entry: &&Entry| entry.0 != other && met_in[entry.0 as usize] != (index, other);
                let new = pivot_row.iter().filter(is_new);
                row.extend(new.map(|&(column, added)| (column, field.product(multiple, added))));
                shortest.push(Reverse((row.len(), other)));
                factors.below.extend((multiple != 0).then_some((other, multiple)));
            }
            for (column, value) in pivot_row {
                spread[column as usize] = None;
                factors.after.extend((value != 0).then_some((column, field.negated(value))));
            }
            let ends = [factors.below.len(), factors.after.len()];
            factors.pivots.push(Pivot { index, inverse, ends });
        }
        Ok(Some(factors))
    }

    /// Turns a right side into the solution.
    pub fn solve(&self, values: &mut [u64]) {
        let field = self.field;
        let mut start = 0;
        for pivot in &self.pivots {
            let own = values[pivot.index as usize];
            for &(row, multiple) in &self.below[start..pivot.ends[0]] {
                values[row as usize] = field.add_product(values[row as usize], multiple, own);
            }
            start = pivot.ends[0];
        }
        for (place, pivot) in self.pivots.iter().enumerate().rev() {
            let start = place.checked_sub(1).map_or(0, |before| self.pivots[before].ends[1]);
            let mut sum = values[pivot.index as usize];
            // So many products fit 128 bits.
            for entries in self.after[start..pivot.ends[1]].chunks(32) {
                let term = |&(column, value): &Entry| {
                    u128::from(value) * u128::from(values[column as usize])
                };
                sum = field.reduce(u128::from(sum) + entries.iter().map(term).sum::<u128>());
            }
            values[pivot.index as usize] = field.product(sum, pivot.inverse);
        }
    }
}
