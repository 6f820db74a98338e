//! The baguenaudier by Gros's numbering (1872): the positions form one line, and the k-th is the
//! Gray code of k.
//!
//! A position has bit 0 for ring 1. Moving rings 1 and 2 as one joins number 8q to 8q + 2, and
//! 8q + 5 to 8q + 7. These shortcuts never overlap, so the one shortest route takes all that lie
//! wholly between its ends.

use num_bigint::BigUint;

use crate::kernels::search::{Space, Successors};
use crate::limits::{Stop, Stoppable};
use crate::math::sorting::StableSort;

const PERIOD: u32 = 8;
const SHORTCUT_STARTS: [u32; 2] = [0, 5];

/// Gros's number of a position: its ordinary distance from all rings off.
fn number(rings: &BigUint) -> BigUint {
    let mut number = rings.clone();
    let mut shift = 1;
    // A Gray code is undone by the xor of all its shifts, which doubling gathers in few steps.
    while shift < rings.bits() {
        number ^= &number >> shift;
        shift *= 2;
    }
    number
}

pub fn distance(start: &BigUint, goal: &BigUint, fast: bool) -> BigUint {
    let mut ends = [number(start), number(goal)];
    ends.stable_sort();
    let [low, high] = ends;
    let ordinary = &high - &low;
    if !fast || ordinary.bits() < 2 {
        return ordinary;
    }
    let shortcuts_below = |end: &BigUint| -> BigUint {
        SHORTCUT_STARTS.iter().map(|first| (end + (PERIOD - 1 - first)) / PERIOD).sum()
    };
    ordinary + shortcuts_below(&low) - shortcuts_below(&(high - 1u32))
}

/// The positions of the shortest route, both ends included.
pub fn route(start: &BigUint, goal: &BigUint, fast: bool) -> impl Iterator<Item = BigUint> + use<> {
    let last = number(goal);
    let numbers = std::iter::successors(Some(number(start)), move |at| {
        let is_shortcut = |low: &BigUint| {
            fast && SHORTCUT_STARTS.iter().any(|&first| low % PERIOD == first.into())
        };
        if *at < last {
            let stride: u32 = if is_shortcut(at) && at + 2u32 <= last { 2 } else { 1 };
            Some(at + stride)
        } else if *at > last {
            let stride: u32 = if *at >= &last + 2u32 && is_shortcut(&(at - 2u32)) { 2 } else { 1 };
            Some(at - stride)
        } else {
            None
        }
    });
    numbers.map(|number| &number ^ (&number >> 1))
}

/// Up to 31 rings as a space for the general search.
pub struct Rings {
    pub number: u32,
    pub fast: bool,
}

impl Rings {
    pub fn pack(rings: u32) -> [u8; 4] {
        rings.to_le_bytes()
    }

    fn neighbors(&self, rings: u32) -> impl Iterator<Item = u32> {
        let beyond_rightmost = (rings & rings.wrapping_neg()) << 1;
        let pair = if self.fast && matches!(rings & 3, 0 | 3) { 3 } else { 0 };
        let changes = [1, beyond_rightmost, pair].into_iter();
        changes
            .filter(|change| (1..1 << self.number).contains(change))
            .map(move |change| rings ^ change)
    }
}

impl Space for Rings {
    type Error = Stop;

    fn expand(&mut self, state: &[u8], next: &mut Successors) -> Stoppable<()> {
        let rings = u32::from_le_bytes(state.try_into().expect("`pack` makes four bytes"));
        for after in self.neighbors(rings) {
            next.push(&Self::pack(after));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RINGS: usize = 6;

    fn neighbors(rings: usize, fast: bool) -> Vec<usize> {
        Rings { number: RINGS as u32, fast }
            .neighbors(rings as u32)
            .map(|next| next as usize)
            .collect()
    }

    #[test]
    fn the_numbering_agrees_with_a_search_between_all_positions() {
        for (fast, start) in
            [false, true].into_iter().flat_map(|fast| (0..1 << RINGS).map(move |at| (fast, at)))
        {
            let mut reached = vec![(start, 0)];
            for index in 0..1 << RINGS {
                let (goal, moves): (usize, usize) = reached[index];
                for next in neighbors(goal, fast) {
                    if reached.iter().all(|&(known, _)| known != next) {
                        reached.push((next, moves + 1));
                    }
                }
                assert_eq!(distance(&start.into(), &goal.into(), fast), moves.into());
                let route: Vec<usize> = route(&start.into(), &goal.into(), fast)
                    .map(|rings| rings.try_into().unwrap())
                    .collect();
                assert_eq!((route[0], route[moves], route.len()), (start, goal, moves + 1));
                assert!(route.windows(2).all(|pair| neighbors(pair[0], fast).contains(&pair[1])));
            }
        }
    }
}
