//! A frontier packed in one word, and what a step can make of it.

use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Shl, Shr};

use super::plan::{Slots, Step};
use crate::kernels::frontier::{Choice, Next, State};

/// A slot holds one of these, or `END` plus the slot of its path's other end. A free slot is bare.
const BARE: u32 = 0;
const FULL: u32 = 1;
const END: u32 = 2;

pub trait Packed:
    State
    + Copy
    + Default
    + From<u32>
    + Add<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const BITS: u32;
    const SLOTS: u32;
    /// The lowest bit of each slot, and all its bits but the highest.
    const LOWEST: Self;
    const LOWER: Self;

    fn low_bits(self) -> u32;

    #[inline(always)]
    fn get(self, slot: u32) -> u32 {
        (self >> (slot * Self::BITS)).low_bits() & ((1 << Self::BITS) - 1)
    }

    #[inline(always)]
    fn with(self, slot: u32, value: u32) -> Self {
        self & !(Self::from((1 << Self::BITS) - 1) << (slot * Self::BITS))
            | Self::from(value) << (slot * Self::BITS)
    }

    /// The lowest bit of each slot that ends a path.
    #[inline(always)]
    fn ends(self) -> Self {
        // Halving leaves something just where a slot holds `END` or more. Adding `LOWER` then
        // carries into the slot's highest bit.
        (((self >> 1) & Self::LOWER) + Self::LOWER) >> (Self::BITS - 1) & Self::LOWEST
    }

    fn spread(slots: Slots) -> Self {
        (0..Self::SLOTS).fold(Self::default(), |word, slot| word.with(slot, slots >> slot & 1))
    }
}

macro_rules! packed {
    ($word:ty, $bits:literal, $slots:literal) => {
        impl Packed for $word {
            const BITS: u32 = $bits;
            const SLOTS: u32 = $slots;
            const LOWEST: Self = ((1 << ($bits * $slots)) - 1) / ((1 << $bits) - 1);
            const LOWER: Self = Self::LOWEST * ((1 << ($bits - 1)) - 1);

            #[inline(always)]
            fn low_bits(self) -> u32 {
                self as u32
            }
        }
    };
}
packed!(u64, 4, 14);
packed!(u128, 5, 25);

/// A step with its sets of slots spread to fit the word.
pub struct Rule<K> {
    step: Step,
    needed: K,
    retired: K,
    /// The slots for which it matters whether they end a path, and of those the ones that must.
    watched: K,
    ending: K,
    closing: Option<K>,
    untouched: K,
}

impl<K: Packed> Rule<K> {
    pub(super) fn new(step: &Step) -> Self {
        let neighbors = step.edges.iter().map(|&(slot, _)| slot);
        let touched = neighbors.chain(step.slot).fold(0, |slots, slot| slots | 1 << slot);
        Self {
            step: step.clone(),
            needed: K::spread(step.needed),
            retired: K::spread(step.retired),
            watched: K::spread(step.retired | step.ending | step.not_ending),
            ending: K::spread(step.ending),
            closing: step.closing.map(K::spread),
            untouched: K::spread(!touched),
        }
    }

    /// No edge, or any one, or any two.
    pub fn most_choices(&self) -> u64 {
        let edges = self.step.edges.len() as u64;
        1 + edges * (edges + 1) / 2
    }

    /// The degrees of the slots that this step leaves alone. Their other ends may change.
    #[inline(always)]
    pub fn invariant(&self, state: K) -> K {
        let ends = state.ends();
        (ends & self.untouched) << 1 | (state & !ends & self.untouched)
    }

    /// Visits each way for the vertex to get the edges that it lacks.
    #[inline(always)]
    pub fn apply(&self, state: K, mut visit: impl FnMut(Choice, Next<K>)) {
        let (own, state) = match self.step.slot {
            Some(slot) => (state.get(slot), state.with(slot, BARE)),
            None => (BARE, state),
        };
        let edges = self.step.edges.as_slice();
        if own == FULL || (own == BARE && self.step.is_optional) {
            self.finish(state, Choice::Nothing, &mut visit);
        }
        if own >= END {
            for &(slot, edge) in edges {
                self.extend(state, own - END, slot, Choice::One(edge), &mut visit);
            }
        } else if own == BARE {
            for (place, &(first, first_edge)) in edges.iter().enumerate() {
                // The first edge makes the vertex the end of a path, whose other end is `far`.
                let (state, far) = match state.get(first) {
                    FULL => continue,
                    BARE => (state, first),
                    end => (state.with(first, FULL), end - END),
                };
                for &(slot, edge) in &edges[place + 1..] {
                    let both = Choice::Two(first_edge, edge);
                    let choice = if self.step.is_hidden { Choice::Nothing } else { both };
                    self.extend(state, far, slot, choice, &mut visit);
                }
            }
        }
    }

    /// Leads the path that ends at `far` from the removed vertex to `slot`.
    #[inline(always)]
    fn extend(
        &self,
        state: K,
        far: u32,
        slot: u32,
        choice: Choice,
        visit: &mut impl FnMut(Choice, Next<K>),
    ) {
        if slot == far {
            // The path closes, which is a solution only if nothing else is begun or lacking.
            let state = state.with(slot, FULL);
            let is_only_path = state.ends() == K::default();
            if is_only_path && self.closing.is_some_and(|full| state & full == full) {
                visit(choice, Next::Solved);
            }
            return;
        }
        let value = state.get(slot);
        if value != FULL {
            let other = if value == BARE { slot } else { value - END };
            // If the slot was bare it is `other`, and so is written again as an end.
            let joined = state.with(slot, FULL).with(far, END + other).with(other, END + far);
            self.finish(joined, choice, visit);
        }
    }

    /// Drops a state in which a neighbor can no longer get its edges, and frees the slots of those
    /// that retire.
    #[inline(always)]
    fn finish(&self, state: K, choice: Choice, visit: &mut impl FnMut(Choice, Next<K>)) {
        let ends = state.ends();
        let is_bare = !(ends | state);
        if (ends & self.watched ^ self.ending) | (is_bare & self.needed) == K::default() {
            visit(choice, Next::State(state & !self.retired));
        }
    }
}
