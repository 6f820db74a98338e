//! Adds up the counts of equal states. The entries lie in a row, so emptying the table reads no
//! gaps.

use std::ops::AddAssign;

use super::state::Packed;

const VACANT: u32 = u32::MAX;

/// Open addressing with linear probing, at most a quarter full so that a probe seldom goes on.
#[derive(Default)]
pub(super) struct Tally<K, C> {
    entries: Vec<(K, C)>,
    indices: Vec<u32>,
    shift: u32,
}

impl<K: Packed, C: Clone + for<'a> AddAssign<&'a C>> Tally<K, C> {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Sizes the table for about this many states, which is no fewer than it holds. It must come
    /// before `add`.
    #[cold]
    pub fn expect(&mut self, states: usize) {
        let size = (4 * states.max(4)).next_power_of_two();
        self.indices.clear();
        self.indices.resize(size, VACANT);
        self.shift = u64::BITS - size.ilog2();
        for index in 0..self.entries.len() {
            let place = self.place(self.entries[index].0);
            self.indices[place] = index as u32;
        }
    }

    /// Where the state's index is, or else would go.
    #[inline(always)]
    fn place(&self, state: K) -> usize {
        let mut place = (state.scrambled() >> self.shift) as usize;
        while self.entries.get(self.indices[place] as usize).is_some_and(|entry| entry.0 != state) {
            place = (place + 1) & (self.indices.len() - 1);
        }
        place
    }

    #[inline(always)]
    pub fn add(&mut self, state: K, count: &C) {
        let place = self.place(state);
        if let Some(entry) = self.entries.get_mut(self.indices[place] as usize) {
            entry.1 += count;
            return;
        }
        self.indices[place] = self.entries.len() as u32;
        self.entries.push((state, count.clone()));
        if 4 * self.entries.len() > self.indices.len() {
            self.expect(self.entries.len());
        }
    }

    pub fn drain(&mut self) -> impl Iterator<Item = (K, C)> {
        self.indices.clear();
        self.entries.drain(..)
    }
}
