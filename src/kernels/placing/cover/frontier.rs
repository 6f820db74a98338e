//! Counts covers item by item, keeping of the past only which items ahead are covered and how much
//! stock is used.
//!
//! A state is a window of bits over the swept items from here on, and then a counter for each other
//! item.

use num_bigint::BigUint;

use super::Cover;
use crate::kernels::placing::parts::is_dealt;
use crate::kernels::placing::tally::{Tally, set_bit, slide};
use crate::kernels::share::Share;
use crate::limits::{Budget, Stoppable, Unit};

/// The states for each share that a layer must have before they are dealt out.
const DEALT_TO_EACH: usize = 16;

#[derive(Clone, Copy)]
struct Counter {
    word: usize,
    shift: u32,
    stock: u32,
}

impl Counter {
    fn read(self, state: &[u64]) -> u64 {
        state[self.word] >> self.shift & u64::from(u32::MAX >> self.stock.leading_zeros())
    }

    /// Uses one more, unless all are used.
    fn take(self, state: &mut [u64]) -> bool {
        let is_left = self.read(state) < self.stock.into();
        state[self.word] += u64::from(is_left) << self.shift;
        is_left
    }
}

fn counters(stocks: &[u32], first_word: usize) -> Vec<Counter> {
    let (mut word, mut used) = (first_word, 0);
    let place = |&stock: &u32| {
        let width = u32::BITS - stock.leading_zeros();
        (word, used) = if used + width > 64 { (word + 1, width) } else { (word, used + width) };
        Counter { word, shift: used - width, stock }
    };
    stocks.iter().map(place).collect()
}

/// `None` if a layer would pass `most_states`. If no layer is wide enough to be dealt out, the
/// first share is all.
pub fn count(
    cover: &Cover,
    share: Share,
    most_states: usize,
    budget: &Budget,
) -> Stoppable<Option<BigUint>> {
    let window = cover.span() / 64 + 1;
    let counters = counters(&cover.stock[cover.swept..], window);
    let mut state = vec![0; counters.last().map_or(window, |counter| counter.word + 1)];
    let mut starting = vec![Vec::new(); cover.swept];
    cover.options().for_each(|items| starting[items[0] as usize].push(items));
    let (mut layer, mut next) = (Tally::starting(&state, budget)?, Tally::new(state.len()));
    let mut is_divided = share == Share::WHOLE;
    for (item, options) in starting.iter().enumerate() {
        budget.report(item as u64, Some(cover.swept as u64), Unit::Layers);
        budget.reserve_items::<u64>(options.len() * window)?;
        let (mut masks, mut others) = (vec![0; options.len() * window], Vec::new());
        for (items, mask) in options.iter().zip(masks.chunks_mut(window)) {
            let (swept, rest) =
                items.split_at(items.partition_point(|&item| (item as usize) < cover.swept));
            swept.iter().for_each(|&ahead| set_bit(mask, ahead as usize - item));
            others.push(rest);
        }
        let divides = !is_divided && layer.len() >= DEALT_TO_EACH.saturating_mul(share.of);
        is_divided |= divides;
        for (_, (before, ways)) in
            layer.iter().enumerate().filter(|&(at, _)| !divides || is_dealt(at, share))
        {
            budget.check()?;
            if next.len() > most_states {
                return Ok(None);
            }
            if before[0] & 1 == 1 {
                state.copy_from_slice(before);
                slide(&mut state[..window]);
                next.add(&state, ways, budget)?;
                continue;
            }
            for (mask, others) in masks.chunks(window).zip(&others) {
                if mask.iter().zip(before).any(|(mask, used)| mask & used != 0) {
                    continue;
                }
                state.copy_from_slice(before);
                if others
                    .iter()
                    .all(|&other| counters[other as usize - cover.swept].take(&mut state))
                {
                    state.iter_mut().zip(mask).for_each(|(used, mask)| *used |= mask);
                    slide(&mut state[..window]);
                    next.add(&state, ways, budget)?;
                }
            }
        }
        std::mem::swap(&mut layer, &mut next);
        next.clear();
    }
    let is_whole = |state: &[u64]| {
        counters[..cover.required - cover.swept].iter().all(|counter| counter.read(state) == 1)
    };
    let ours =
        layer.iter().filter(|(state, _)| is_whole(state) && (is_divided || share.index == 0));
    Ok(Some(ours.map(|(_, ways)| ways).sum()))
}
