//! The values still open to each key, as bit sets whose changes can be undone.

use super::{Problem, UNSET};
use crate::limits::{Budget, Stoppable};

pub struct Domains {
    words: usize,
    bits: Vec<u64>,
    /// Each word that was changed, with what it held.
    trail: Vec<(usize, u64)>,
    /// For each word of a group's values: those open to some key, and those open to several.
    offers: Vec<(u64, u64)>,
}

impl Domains {
    pub fn new(problem: &Problem, budget: &Budget) -> Stoppable<Self> {
        let words = problem.values.div_ceil(64);
        budget.reserve_items::<u64>(words.saturating_mul(problem.domains.len()))?;
        let mut bits = vec![0; words * problem.domains.len()];
        for (key, domain) in problem.domains.iter().enumerate() {
            domain
                .iter()
                .for_each(|&value| bits[key * words + value as usize / 64] |= 1 << (value % 64));
        }
        Ok(Self { words, bits, trail: Vec::new(), offers: vec![(0, 0); words] })
    }

    #[inline]
    fn of(&self, key: usize) -> &[u64] {
        &self.bits[key * self.words..][..self.words]
    }

    #[inline]
    pub fn size(&self, key: usize) -> u32 {
        self.of(key).iter().map(|word| word.count_ones()).sum()
    }

    /// The least open value that is at least `from`.
    #[inline]
    pub fn next(&self, key: usize, from: u32) -> Option<u32> {
        let (mut place, mut wanted) = (from as usize / 64, u64::MAX << (from % 64));
        loop {
            match self.of(key).get(place)? & wanted {
                0 => (place, wanted) = (place + 1, u64::MAX),
                open => return Some(place as u32 * 64 + open.trailing_zeros()),
            }
        }
    }

    #[inline]
    fn keep(&mut self, word: usize, kept: u64) {
        if self.bits[word] & !kept != 0 {
            self.trail.push((word, self.bits[word]));
            self.bits[word] &= kept;
        }
    }

    #[inline]
    pub fn remove(&mut self, key: usize, value: u32) {
        self.keep(key * self.words + value as usize / 64, !(1 << (value % 64)));
    }

    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    pub fn undo(&mut self, mark: usize) {
        self.trail.drain(mark..).rev().for_each(|(word, bits)| self.bits[word] = bits);
    }

    /// The pigeonhole principle for keys that must differ: they need as many values as they are,
    /// and if they have just enough, a value that only one can take is that key's. Says whether
    /// there are enough.
    pub fn share_out(&mut self, group: &[usize], values: &[u32]) -> bool {
        let unset = group.iter().copied().filter(|&key| values[key] == UNSET);
        let (mut offered, mut has_lone_value) = (0, false);
        for (place, offer) in self.offers.iter_mut().enumerate() {
            let open = unset.clone().map(|key| self.bits[key * self.words + place]);
            *offer =
                open.fold((0, 0), |(some, several), open| (some | open, several | (some & open)));
            offered += offer.0.count_ones() as usize;
            has_lone_value |= offer.0 != offer.1;
        }
        let needed = unset.clone().count();
        for key in unset.filter(|_| offered == needed && has_lone_value) {
            let lone = |this: &Self, place: usize| this.of(key)[place] & !this.offers[place].1;
            match (0..self.words).map(|place| lone(self, place).count_ones()).sum() {
                0u32 => {}
                1 => (0..self.words)
                    .for_each(|place| self.keep(key * self.words + place, lone(self, place))),
                _ => return false,
            }
        }
        offered >= needed
    }
}
