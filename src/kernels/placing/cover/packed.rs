//! Covers of at most 128 items, each in stock once, with the used items as the bits of one number.
//!
//! The first item not yet covered can only be covered by an option that starts there. Which of
//! those still fit is read from tables, one for each byte of the number that they touch, so no
//! option is tested by itself.

use std::sync::Arc;

use super::Cover;
use crate::kernels::placing::candidates::bits;
use crate::kernels::placing::tree::Tree;
use crate::math::sorting::StableSort;

/// Up to 64 options that start at one item.
struct Batch {
    /// The position of the first in `Tables::masks`.
    first: u32,
    all: u64,
    /// For a byte of the used items, by its value, the options that it rules out.
    clashes: Vec<(usize, [u64; 256])>,
}

struct Tables {
    masks: Vec<u128>,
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
        let (mut table, holders): (_, [u64; 8]) =
            ([0; 256], std::array::from_fn(|bit| holders(8 * byte + bit)));
        (1..256usize).for_each(|value| {
            table[value] = table[value & (value - 1)] | holders[value.trailing_zeros() as usize]
        });
        (byte, table)
    };
    let touched = masks.iter().fold(0, |all, mask| all | mask).to_le_bytes();
    let clashes = (0..16).filter(|&byte| touched[byte] != 0).map(table).collect();
    Batch { first: first as u32, all: u64::MAX >> (64 - masks.len()), clashes }
}

impl Packed {
    pub fn new(cover: &Cover) -> Option<Self> {
        if cover.stock.len() > 128 || cover.stock.iter().any(|&stock| stock != 1) {
            return None;
        }
        let mut masks: Vec<u128> =
            cover.options().map(|items| items.iter().map(|item| 1 << item).sum()).collect();
        masks.stable_sort_by_key(|mask| mask.trailing_zeros());
        let required = (0..cover.required).map(|item| 1 << item).sum();
        let (mut batches, mut overdue, mut end, mut offered) =
            (Vec::new(), Vec::new(), masks.len(), 0);
        for item in (0..cover.required as u32).rev() {
            let start = masks.partition_point(|mask| mask.trailing_zeros() < item);
            batches.push(
                (start..)
                    .step_by(64)
                    .zip(masks[start..end].chunks(64))
                    .map(|(first, masks)| batch(first, masks))
                    .collect(),
            );
            offered = masks[start..end].iter().fold(offered, |all, mask| all | mask);
            overdue.push(required & !offered);
            end = start;
        }
        batches.reverse();
        overdue.reverse();
        Some(Self { tables: Arc::new(Tables { masks, batches, required, overdue }), used: 0 })
    }
}

impl Tree for Packed {
    #[inline]
    fn is_solved(&self) -> bool {
        self.tables.required & !self.used == 0
    }

    #[inline]
    fn choices(&self, out: &mut Vec<u32>) {
        let (item, bytes) = (self.used.trailing_ones() as usize, self.used.to_le_bytes());
        if self.tables.overdue[item] & !self.used != 0 {
            return;
        }
        for batch in &self.tables.batches[item] {
            let clashes = batch
                .clashes
                .iter()
                .fold(0, |all, (byte, table)| all | table[bytes[byte % 16] as usize]);
            bits(batch.all & !clashes).for_each(|option| out.push(batch.first + option as u32));
        }
    }

    #[inline]
    fn enter(&mut self, choice: u32) {
        self.used ^= self.tables.masks[choice as usize];
    }

    #[inline]
    fn leave(&mut self, choice: u32) {
        self.enter(choice);
    }
}
