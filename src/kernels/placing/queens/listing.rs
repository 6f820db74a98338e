//! Queens as a tree for listing: a queen on each row in turn, with the attacks kept as bits.

use super::Row;
use crate::kernels::backtracking::Tree;
use crate::math::integers::bits;

/// The lines that hold a queen. A diagonal is numbered by where it would cross one fixed row.
#[derive(Clone, Copy, Default)]
struct Taken {
    columns: u64,
    falling: u64,
    rising: u64,
}

/// A choice is a column.
#[derive(Clone)]
pub struct RowByRow {
    rows: Vec<Row>,
    taken: Taken,
    filled: usize,
}

impl RowByRow {
    pub fn new(rows: Vec<Row>) -> Self {
        Self { rows, taken: Taken::default(), filled: 0 }
    }

    /// Puts a queen on the first row that is not filled, or takes her off again.
    #[inline]
    fn toggle(&mut self, column: u32) {
        let row = self.rows[self.filled].number;
        let queen = 1u64 << column;
        self.taken.columns ^= queen;
        self.taken.falling ^= queen << (31 - row);
        self.taken.rising ^= queen << row;
    }
}

impl Tree for RowByRow {
    #[inline]
    fn is_solved(&self) -> bool {
        self.filled == self.rows.len()
    }

    #[inline]
    fn choices(&self, out: &mut Vec<u32>) {
        let Row { number, free } = self.rows[self.filled];
        let Taken { columns, falling, rising } = self.taken;
        let attacked = columns | falling >> (31 - number) | rising >> number;
        for column in bits(u64::from(free) & !attacked) {
            out.push(column as u32);
        }
    }

    #[inline]
    fn enter(&mut self, column: u32) {
        self.toggle(column);
        self.filled += 1;
    }

    #[inline]
    fn leave(&mut self, column: u32) {
        self.filled -= 1;
        self.toggle(column);
    }
}
