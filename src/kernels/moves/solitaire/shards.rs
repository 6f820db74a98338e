//! One shard of a layer: a small hash table while it is gathered, and then a list that can be
//! scanned for a jump.

use num_bigint::BigUint;

use super::layout::Jump;
use super::packed::Pegs;
use crate::limits::{Budget, Stoppable};

/// How many positions are tested at once: one for each bit of a word.
pub const BLOCK: usize = 64;
/// Slots for each position, so that nearly every one is found at the first try.
const SPARSENESS: usize = 4;

pub trait Ways: Clone + Default + Send + Sync + From<u8> {
    /// Adds, and tells whether the sum fits.
    fn absorb(&mut self, more: &Self) -> bool;
}

impl Ways for u64 {
    #[inline(always)]
    fn absorb(&mut self, more: &Self) -> bool {
        let overflowed;
        (*self, overflowed) = self.overflowing_add(*more);
        !overflowed
    }
}

impl Ways for BigUint {
    fn absorb(&mut self, more: &Self) -> bool {
        *self += more;
        true
    }
}

/// Open addressing. A jump always leaves a peg, so the empty board marks a free slot, and a new
/// position is added to just as an old one is, with no branch between them.
pub struct Tally<const N: usize, W> {
    slots: Vec<(Pegs<N>, W)>,
    /// One less than the number of slots open to this shard, which are few enough to stay in the
    /// cache.
    mask: usize,
    /// The slots in use are the first `len` of these.
    used: Vec<u32>,
    len: usize,
}

impl<const N: usize, W: Ways> Tally<N, W> {
    pub fn new() -> Self {
        Self { slots: vec![(Pegs::NONE, W::default())], mask: 0, used: Vec::new(), len: 0 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// Suits an empty tally to about so many positions.
    pub fn restart(&mut self, expected: usize) {
        self.mask = (expected * SPARSENESS).next_power_of_two().min(self.slots.len()) - 1;
    }

    pub fn make_room(&mut self, more: usize, budget: &Budget) -> Stoppable<()> {
        if 2 * (self.len + more) > self.mask {
            let slots = ((self.len + more) * SPARSENESS).next_power_of_two();
            // A slot's number must fit 32 bits, so a larger table counts as out of memory.
            let needed = if slots > u32::MAX as usize { usize::MAX } else { slots };
            budget.reserve_items::<(Pegs<N>, W)>(needed)?;
            let old: Vec<_> = self.drain().collect();
            self.slots.resize(slots.max(self.slots.len()), (Pegs::NONE, W::default()));
            self.used.resize(self.slots.len() / 2, 0);
            self.mask = slots - 1;
            for (pegs, ways) in old {
                self.add(pegs, &ways);
            }
        }
        budget.check()
    }

    /// Reads the slots that are about to be needed, so that the waits for memory overlap.
    #[inline(always)]
    pub fn prefetch(&self, positions: impl Iterator<Item = Pegs<N>>) {
        for pegs in positions {
            std::hint::black_box(self.slots[pegs.scramble() as usize & self.mask].0.word(0));
        }
    }

    #[inline(always)]
    fn slot_of(&self, pegs: Pegs<N>) -> usize {
        let mut slot = pegs.scramble() as usize & self.mask;
        while self.slots[slot].0.is_other_than(pegs) {
            slot = (slot + 1) & self.mask;
        }
        slot
    }

    /// There must be room. Tells whether the sum fits.
    #[inline(always)]
    pub fn add(&mut self, pegs: Pegs<N>, ways: &W) -> bool {
        let slot = self.slot_of(pegs);
        let known = &mut self.slots[slot];
        // Always written, and kept only if the slot was free: this needs no branch.
        self.used[self.len] = slot as u32;
        self.len += usize::from(known.0 == Pegs::NONE);
        known.0 = pegs;
        known.1.absorb(ways)
    }

    #[inline(always)]
    pub fn get(&self, pegs: Pegs<N>) -> Option<&W> {
        let known = &self.slots[self.slot_of(pegs)];
        (known.0 != Pegs::NONE).then_some(&known.1)
    }

    /// The positions in the order that they first came. They must all be taken.
    #[inline(always)]
    pub fn drain(&mut self) -> impl Iterator<Item = (Pegs<N>, W)> {
        let Self { slots, used, len, .. } = self;
        let take =
            |&slot: &u32| std::mem::replace(&mut slots[slot as usize], (Pegs::NONE, W::default()));
        used[..std::mem::take(len)].iter().map(take)
    }
}

pub struct Shard<const N: usize, W> {
    pub positions: Vec<(Pegs<N>, W)>,
    /// For each hole and each block of positions, those that have a peg there.
    planes: Vec<u64>,
}

impl<const N: usize, W> Shard<N, W> {
    #[inline(always)]
    pub fn new(mut positions: Vec<(Pegs<N>, W)>, holes: usize) -> Self {
        positions.shrink_to_fit();
        let blocks = positions.len().div_ceil(BLOCK);
        let mut planes = vec![0; holes * blocks];
        for (block, members) in positions.chunks(BLOCK).enumerate() {
            for word in 0..holes.div_ceil(64) {
                let mut rows = [0; BLOCK];
                for index in 0..members.len() {
                    rows[index] = members[index].0.word(word);
                }
                transpose(&mut rows);
                for hole in 64 * word..holes.min(64 * word + 64) {
                    planes[hole * blocks + block] = rows[hole % 64];
                }
            }
        }
        Self { positions, planes }
    }

    pub fn blocks(&self) -> usize {
        self.positions.len().div_ceil(BLOCK)
    }

    /// The positions of a block that allow a jump, as bits.
    #[inline(always)]
    pub fn allowing(&self, jump: &Jump, block: usize) -> u64 {
        let blocks = self.blocks();
        let mut legal =
            self.planes[jump.from * blocks + block] & !self.planes[jump.to * blocks + block];
        for hole in &jump.over {
            legal &= self.planes[hole * blocks + block];
        }
        legal
    }
}

/// Exchanges the two off-diagonal quarters of a square of bits, then those of each quarter, and so
/// on.
#[inline(always)]
fn transpose(rows: &mut [u64; BLOCK]) {
    for half in [32, 16, 8, 4, 2, 1] {
        let low_halves = u64::MAX / ((1 << half) + 1);
        for pair in 0..BLOCK / 2 {
            let row = pair / half * half + pair;
            let differing = (rows[row] >> half ^ rows[row + half]) & low_halves;
            rows[row] ^= differing << half;
            rows[row + half] ^= differing;
        }
    }
}
