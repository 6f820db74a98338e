//! The distinct states of a layer, each with a value. The entries lie in a row, in order of
//! arrival, so emptying the table reads no gaps.

use std::ops::AddAssign;

use super::State;

const VACANT: u32 = u32::MAX;

/// Open addressing with linear probing, at most a quarter full so that a probe seldom goes on.
pub(super) struct Table<S, V> {
    entries: Vec<(S, V)>,
    /// For each slot, the place of its entry.
    slots: Vec<u32>,
    /// A hash shifted down by this much is a slot.
    shift: u32,
}

impl<S: State, V> Table<S, V> {
    /// About what each state costs, counting its slots.
    pub const BYTES_PER_STATE: usize = size_of::<(S, V)>() + 4 * size_of::<u32>();

    /// `prepare` must come before the first state, and again after each `drain`.
    pub fn new() -> Self {
        Self { entries: Vec::new(), slots: Vec::new(), shift: 0 }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Sizes the table for about this many states, which is no fewer than it holds.
    #[cold]
    pub fn prepare(&mut self, states: usize) {
        let size = (4 * states.max(4)).next_power_of_two();
        self.slots.clear();
        self.slots.resize(size, VACANT);
        self.shift = u64::BITS - size.ilog2();
        for place in 0..self.entries.len() {
            let slot = self.slot_of(&self.entries[place].0);
            self.slots[slot] = place as u32;
        }
    }

    /// The slot that has the state, or else the vacant one where it would go.
    #[inline(always)]
    fn slot_of(&self, state: &S) -> usize {
        let mut slot = (state.hash() >> self.shift) as usize;
        // `VACANT` is past the last entry, so one test serves for both.
        while self.entries.get(self.slots[slot] as usize).is_some_and(|entry| entry.0 != *state) {
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        slot
    }

    #[inline(always)]
    fn insert(&mut self, slot: usize, state: S, value: V) {
        self.slots[slot] = self.entries.len() as u32;
        self.entries.push((state, value));
        if 4 * self.entries.len() > self.slots.len() {
            self.prepare(self.entries.len());
        }
    }

    /// Adds to the count of a state.
    #[inline(always)]
    pub fn add(&mut self, state: S, count: &V)
    where
        V: Clone + for<'a> AddAssign<&'a V>,
    {
        let slot = self.slot_of(&state);
        match self.entries.get_mut(self.slots[slot] as usize) {
            Some(entry) => entry.1 += count,
            None => self.insert(slot, state, count.clone()),
        }
    }

    pub fn drain(&mut self) -> impl Iterator<Item = (S, V)> {
        self.slots.clear();
        self.entries.drain(..)
    }
}

impl<S: State> Table<S, ()> {
    /// The state's place in order of arrival. A new state is added.
    #[inline(always)]
    pub fn number(&mut self, state: S) -> u32 {
        let slot = self.slot_of(&state);
        if self.slots[slot] != VACANT {
            return self.slots[slot];
        }
        self.insert(slot, state, ());
        self.entries.len() as u32 - 1
    }
}
