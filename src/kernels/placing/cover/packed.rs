//! Small covers, searched in the order of their items.
//!
//! The first item not yet covered can only be covered by an option that starts there. Which of
//! those still fit is read from tables, one for each byte of the number that they touch, so no
//! option is tested by itself.

use std::sync::Arc;

use super::Cover;
use super::masks::Masks;
use crate::kernels::backtracking::Tree;
use crate::math::integers::bits;
use crate::math::sorting::StableSort;

/// Up to 64 options that start at one item.
struct Batch {
    /// The position of the first in `Tables::adds`.
    first: u32,
    all: u64,
    /// For a byte of the used items, by its value, the options that it rules out.
    clashes: Vec<(usize, [u64; 256])>,
}

struct Tables {
    /// The options in order of their first items: what each adds to the number, and its own number.
    /// A choice is a place here.
    adds: Vec<u128>,
    options: Vec<u32>,
    batches: Vec<Vec<Batch>>,
    required: u128,
    /// For each item, the required items that no option starting there or later has.
    overdue: Vec<u128>,
}

#[derive(Clone)]
pub struct Packed {
    tables: Arc<Tables>,
    used: u128,
}

fn batch(first: usize, masks: &[u128]) -> Batch {
    let holders = |item: usize| {
        (0..).zip(masks).map(|(option, mask)| u64::from(mask >> item & 1 == 1) << option).sum()
    };
    let table = |byte: usize| {
        let holders: [u64; 8] = std::array::from_fn(|bit| holders(8 * byte + bit));
        let mut table = [0; 256];
        // A value rules out what its lowest bit does, and what the rest of it does.
        for value in 1..256usize {
            table[value] = table[value & (value - 1)] | holders[value.trailing_zeros() as usize];
        }
        (byte, table)
    };
    let touched = masks.iter().fold(0, |all, mask| all | mask).to_le_bytes();
    let clashes = (0..16).filter(|&byte| touched[byte] != 0).map(table).collect();
    Batch { first: first as u32, all: u64::MAX >> (64 - masks.len()), clashes }
}

impl Packed {
    pub fn new(cover: &Cover) -> Option<Self> {
        let Masks { masks, adds, start: used, required } = Masks::new(cover)?;
        let mut options: Vec<u32> = (0..cover.option_count() as u32).collect();
        options.stable_sort_by_key(|&option| cover.option(option as usize)[0]);
        let in_order = |all: Vec<u128>| options.iter().map(|&it| all[it as usize]).collect();
        let [masks, adds]: [Vec<_>; 2] = [masks, adds].map(in_order);

        // From the last item back, so that `offered` has the items of all the later options.
        let mut batches = Vec::new();
        let mut overdue = Vec::new();
        let mut offered = 0;
        let mut end = masks.len();
        for item in (0..cover.required as u32).rev() {
            let start = masks.partition_point(|mask| mask.trailing_zeros() < item);
            let runs = masks[start..end].chunks(64).enumerate();
            batches.push(runs.map(|(number, run)| batch(start + 64 * number, run)).collect());
            offered = masks[start..end].iter().fold(offered, |all, mask| all | mask);
            overdue.push(required & !offered);
            end = start;
        }
        batches.reverse();
        overdue.reverse();
        let tables = Tables { adds, options, batches, required, overdue };
        Some(Self { tables: Arc::new(tables), used })
    }

    /// The options that some choices stand for.
    pub fn options(&self, choices: Vec<u32>) -> Vec<u32> {
        choices.into_iter().map(|choice| self.tables.options[choice as usize]).collect()
    }
}

impl Tree for Packed {
    #[inline]
    fn is_solved(&self) -> bool {
        self.tables.required & !self.used == 0
    }

    #[inline]
    fn choices(&self, out: &mut Vec<u32>) {
        let item = self.used.trailing_ones() as usize;
        let bytes = self.used.to_le_bytes();
        if self.tables.overdue[item] & !self.used != 0 {
            return;
        }
        for batch in &self.tables.batches[item] {
            let mut clashes = 0;
            for (byte, table) in &batch.clashes {
                // The remainder lets the compiler drop the bounds check.
                clashes |= table[bytes[byte % 16] as usize];
            }
            for option in bits(batch.all & !clashes) {
                out.push(batch.first + option as u32);
            }
        }
    }

    #[inline]
    fn enter(&mut self, choice: u32) {
        self.used += self.tables.adds[choice as usize];
    }

    #[inline]
    fn leave(&mut self, choice: u32) {
        self.used -= self.tables.adds[choice as usize];
    }
}
