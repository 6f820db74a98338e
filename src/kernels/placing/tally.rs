//! One layer of a frontier count: each state that the choices so far can leave, and in how many
//! ways.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use num_bigint::BigUint;
use rustc_hash::FxBuildHasher;

use crate::limits::{Budget, Stop, Stoppable};

const SHARDS: usize = 64;

pub struct Tally {
    /// The words in a state, at least one.
    width: usize,
    states: Vec<u64>,
    ways: Vec<BigUint>,
    /// In shards, so that none takes long to grow.
    index: Vec<HashTable<u32>>,
}

impl Tally {
    pub fn new(width: usize) -> Self {
        Self { width, states: Vec::new(), ways: Vec::new(), index: vec![HashTable::new(); SHARDS] }
    }

    /// The layer before any choice.
    pub fn starting(state: &[u64], budget: &Budget) -> Stoppable<Self> {
        let mut tally = Self::new(state.len());
        tally.add(state, &1u8.into(), budget)?;
        Ok(tally)
    }

    pub fn len(&self) -> usize {
        self.ways.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&[u64], &BigUint)> {
        self.states.chunks_exact(self.width).zip(&self.ways)
    }

    pub fn clear(&mut self) {
        self.states.clear();
        self.ways.clear();
        self.index.iter_mut().for_each(HashTable::clear);
    }

    pub fn add(&mut self, state: &[u64], ways: &BigUint, budget: &Budget) -> Stoppable<()> {
        let hash = FxBuildHasher.hash_one(state);
        let (states, width) = (&self.states, self.width);
        let stored = |&at: &u32| &states[at as usize * width..][..width];
        let shard = &mut self.index[(hash >> 40) as usize % SHARDS];
        if let Some(&at) = shard.find(hash, |at| stored(at).iter().zip(state).all(|(a, b)| a == b))
        {
            self.ways[at as usize] += ways;
            return budget.check();
        }
        let at = u32::try_from(self.ways.len()).map_err(|_| Stop::Memory)?;
        if at.is_power_of_two() {
            budget.reserve(self.ways.len() * (8 * width + size_of::<BigUint>()))?;
        }
        shard.insert_unique(hash, at, |at| FxBuildHasher.hash_one(stored(at)));
        self.states.extend_from_slice(state);
        self.ways.push(ways.clone());
        budget.check()
    }
}

/// Moves a window of bits on by one place.
pub fn slide(window: &mut [u64]) {
    let mut carry = 0;
    for word in window.iter_mut().rev() {
        (*word, carry) = (*word >> 1 | carry << 63, *word & 1);
    }
}

pub fn set_bit(window: &mut [u64], bit: usize) {
    window[bit / 64] |= 1 << (bit % 64);
}

pub fn has_bit(window: &[u64], bit: usize) -> bool {
    window[bit / 64] >> (bit % 64) & 1 == 1
}
