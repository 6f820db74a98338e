//! The values still open to each key, as bit sets whose changes can be undone.

use super::{Problem, UNSET};
use crate::limits::{Budget, Stoppable};

pub struct Domains {
    words: usize,
    bits: Vec<u64>,
    /// Each word that was changed, with what it held.
    trail: Vec<(usize, u64)>,
    /// For each word of a group's values, which of them its unset keys can take.
    offers: Vec<Offer>,
}

#[derive(Clone, Copy, Default)]
struct Offer {
    to_some: u64,
    to_several: u64,
}

impl Domains {
    pub fn new(problem: &Problem, budget: &Budget) -> Stoppable<Self> {
        let words = problem.values.div_ceil(64);
        budget.reserve_items::<u64>(words.saturating_mul(problem.domains.len()))?;
        let mut bits = vec![0; words * problem.domains.len()];
        for (key, domain) in problem.domains.iter().enumerate() {
            for &value in domain {
                bits[key * words + value as usize / 64] |= 1 << (value % 64);
            }
        }
        Ok(Self { words, bits, trail: Vec::new(), offers: vec![Offer::default(); words] })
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
        let mut place = from as usize / 64;
        let mut wanted = u64::MAX << (from % 64);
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
        for (word, bits) in self.trail.drain(mark..).rev() {
            self.bits[word] = bits;
        }
    }

    /// The pigeonhole principle for keys that must differ: they need as many values as they are,
    /// and if they have just enough, a value that only one can take is that key's. Says whether
    /// there are enough.
    pub fn apply_pigeonhole(&mut self, group: &[usize], values: &[u32]) -> bool {
        let unset = group.iter().copied().filter(|&key| values[key] == UNSET);
        let mut offered = 0;
        let mut has_lone_value = false;
        for (place, offer) in self.offers.iter_mut().enumerate() {
            let mut found = Offer::default();
            for key in unset.clone() {
                let open = self.bits[key * self.words + place];
                found.to_several |= found.to_some & open;
                found.to_some |= open;
            }
            *offer = found;
            offered += found.to_some.count_ones() as usize;
            has_lone_value |= found.to_some != found.to_several;
        }
        let needed = unset.clone().count();
        if offered == needed && has_lone_value {
            for key in unset {
                let lone = |this: &Self, place: usize| {
                    this.of(key)[place] & !this.offers[place].to_several
                };
                match (0..self.words).map(|place| lone(self, place).count_ones()).sum() {
                    0u32 => {}
                    1 => {
                        for place in 0..self.words {
                            self.keep(key * self.words + place, lone(self, place));
                        }
                    }
                    // Every value must be used, and one key cannot take two.
                    _ => return false,
                }
            }
        }
        offered >= needed
    }
}
