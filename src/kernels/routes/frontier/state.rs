//! A frontier packed in one word, and what a step can make of it.

use std::hash::Hash;
use std::ops::{Add, BitAnd, BitOr, Not, Shl, Shr};

use super::plan::{Slots, Step};

/// A slot holds one of these, or `END` plus the slot of its path's other end. A free slot is bare.
const BARE: u32 = 0;
const FULL: u32 = 1;
const END: u32 = 2;

pub(super) trait Packed:
    Copy
    + Default
    + Eq
    + Hash
    + Send
    + Sync
    + From<u32>
    + Add<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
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

    /// A hash whose high bits are the good ones.
    fn scrambled(self) -> u64;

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

            #[inline(always)]
            fn scrambled(self) -> u64 {
                const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
                let wide = u128::from(self);
                let folded = (wide as u64) ^ ((wide >> 64) as u64).wrapping_mul(ODD);
                (folded ^ folded >> 29).wrapping_mul(ODD)
            }
        }
    };
}
packed!(u64, 4, 14);
packed!(u128, 5, 25);

/// The edges that a vertex chose, by their numbers.
pub(super) type Choice = [Option<u32>; 2];

/// A step with its sets of slots spread to fit the word.
pub(super) struct Rule<'a, K> {
    step: &'a Step,
    needed: K,
    retired: K,
    closing: Option<K>,
    untouched: K,
}

impl<'a, K: Packed> Rule<'a, K> {
    pub fn new(step: &'a Step) -> Self {
        let touched = step
            .edges
            .iter()
            .map(|edge| edge.0)
            .chain(step.slot)
            .fold(0, |slots, slot| slots | 1 << slot);
        let (needed, retired, untouched) =
            (K::spread(step.needed), K::spread(step.retired), K::spread(!touched));
        Self { step, needed, retired, closing: step.closing.map(K::spread), untouched }
    }

    /// The degrees of the slots that this step leaves alone. States that differ here can never
    /// merge in it.
    #[inline(always)]
    pub fn invariant(&self, state: K) -> K {
        let ends = state.ends();
        (ends & self.untouched) << 1 | (state & !ends & self.untouched)
    }

    /// Gives each state that may follow, or `None` for a finished cycle.
    #[inline(always)]
    pub fn apply(&self, state: K, mut give: impl FnMut(Option<K>, Choice)) {
        let (own, state) =
            self.step.slot.map_or((BARE, state), |slot| (state.get(slot), state.with(slot, BARE)));
        let edges = self.step.edges.as_slice();
        if own == FULL || (own == BARE && self.step.is_optional) {
            self.go_on(state, [None; 2], &mut give);
        }
        if own >= END {
            for &(slot, edge) in edges {
                self.extend(state, own - END, slot, [Some(edge), None], &mut give);
            }
        } else if own == BARE {
            for (index, &(first, first_edge)) in edges.iter().enumerate() {
                let (state, far) = match state.get(first) {
                    FULL => continue,
                    BARE => (state, first),
                    end => (state.with(first, FULL), end - END),
                };
                for &(slot, edge) in &edges[index + 1..] {
                    self.extend(state, far, slot, [Some(first_edge), Some(edge)], &mut give);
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
        give: &mut impl FnMut(Option<K>, Choice),
    ) {
        if slot == far {
            let state = state.with(slot, FULL);
            if state.ends() == K::default() && self.closing.is_some_and(|full| state & full == full)
            {
                give(None, choice);
            }
            return;
        }
        let value = state.get(slot);
        if value != FULL {
            let other = if value == BARE { slot } else { value - END };
            self.go_on(
                state.with(slot, FULL).with(far, END + other).with(other, END + far),
                choice,
                give,
            );
        }
    }

    #[inline(always)]
    fn go_on(&self, state: K, choice: Choice, give: &mut impl FnMut(Option<K>, Choice)) {
        let ends = state.ends();
        if (ends & self.retired) | (!(ends | state) & self.needed) == K::default() {
            give(Some(state & !self.retired), choice);
        }
    }
}
