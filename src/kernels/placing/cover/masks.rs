//! The options of a small cover as numbers of 128 bits.
//!
//! An item has one bit. If it is in stock more than once it has a counter instead, whose top bit
//! comes on at its last use. So an option fits while its mask shares no bit with what is used.

use super::Cover;

pub struct Masks {
    /// For each option, the top bits of its items.
    pub masks: Vec<u128>,
    /// For each option, what using it adds.
    pub adds: Vec<u128>,
    /// What is used before any option is.
    pub start: u128,
    pub required: u128,
}

impl Masks {
    /// `None` if the items do not fit.
    pub fn new(cover: &Cover) -> Option<Self> {
        // The lowest bit of each item, and then the end of the last.
        let mut lowest = vec![0];
        let mut start = 0;
        for &stock in &cover.stock {
            let own = lowest[lowest.len() - 1];
            let room = stock.next_power_of_two();
            lowest.push(Some(own + room.ilog2() + 1).filter(|&end| end <= u128::BITS)?);
            start |= u128::from(room - stock) << own;
        }
        // A counter cannot tell that two uses at once are too many.
        if cover.options().any(|items| items.array_windows().any(|[a, b]| a == b)) {
            return None;
        }
        let bits_of = |bit: &dyn Fn(usize) -> u32| {
            let number =
                |items: &[u32]| items.iter().map(|&item| 1 << bit(item as usize)).sum::<u128>();
            cover.options().map(number).collect()
        };
        Some(Self {
            masks: bits_of(&|item| lowest[item + 1] - 1),
            adds: bits_of(&|item| lowest[item]),
            start,
            required: (0..cover.required).map(|item| 1 << item).sum(),
        })
    }
}
