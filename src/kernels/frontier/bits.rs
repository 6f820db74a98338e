//! States that are strings of bits: one machine number where that is wide enough, else a list.

use smallvec::{SmallVec, smallvec};

use super::State;

/// 2^64 divided by the golden ratio, for Fibonacci hashing.
const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

impl State for u64 {
    #[inline(always)]
    fn hash(&self) -> u64 {
        // A product carries bits only upwards, so the high ones are first folded down.
        (self ^ self >> 29).wrapping_mul(MULTIPLIER)
    }
}

impl State for u128 {
    #[inline(always)]
    fn hash(&self) -> u64 {
        let high = (self >> 64) as u64;
        (*self as u64 ^ high.wrapping_mul(MULTIPLIER)).hash()
    }
}

impl State for WideBits {
    fn hash(&self) -> u64 {
        self.0.iter().fold(0, |hash: u64, word| (hash ^ word).hash())
    }
}

/// Runs `$body` with the type `$bits` set to one that holds `$width` bits.
macro_rules! with_bits {
    ($width:expr, $bits:ident => $body:expr) => {
        if $width <= 128 {
            type $bits = u128;
            $body
        } else {
            type $bits = $crate::kernels::frontier::WideBits;
            $body
        }
    };
}
pub(crate) use with_bits;

/// The two operands of an operation have the same width.
pub trait Bits: State {
    fn zero(width: usize) -> Self;

    fn set(&mut self, bit: usize);

    fn has(&self, bit: usize) -> bool;

    fn low_word(&self) -> u64;

    fn intersects(&self, other: &Self) -> bool;

    fn union(&self, other: &Self) -> Self;

    fn without(&self, other: &Self) -> Self;

    /// The sum as numbers, which must fit. It adds to several counters at once.
    fn plus(&self, other: &Self) -> Self;

    fn of(width: usize, bits: impl IntoIterator<Item = usize>) -> Self {
        let mut all = Self::zero(width);
        for bit in bits {
            all.set(bit);
        }
        all
    }

    /// A number whose lowest bit is put at `shift`.
    fn number(width: usize, number: u64, shift: usize) -> Self {
        let ones = (0..64).filter(|bit| number >> bit & 1 == 1);
        Self::of(width, ones.map(|bit| shift + bit))
    }
}

impl Bits for u128 {
    fn zero(_: usize) -> Self {
        0
    }

    fn set(&mut self, bit: usize) {
        *self |= 1 << bit;
    }

    #[inline(always)]
    fn has(&self, bit: usize) -> bool {
        self >> bit & 1 == 1
    }

    #[inline(always)]
    fn low_word(&self) -> u64 {
        *self as u64
    }

    #[inline(always)]
    fn intersects(&self, other: &Self) -> bool {
        self & other != 0
    }

    #[inline(always)]
    fn union(&self, other: &Self) -> Self {
        self | other
    }

    #[inline(always)]
    fn without(&self, other: &Self) -> Self {
        self & !other
    }

    #[inline(always)]
    fn plus(&self, other: &Self) -> Self {
        self + other
    }
}

/// Words, the lowest first. There is at least one.
#[derive(Clone, PartialEq, Eq)]
pub struct WideBits(SmallVec<[u64; 4]>);

impl WideBits {
    fn combined(&self, other: &Self, mut combine: impl FnMut(u64, u64) -> u64) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(&a, &b)| combine(a, b)).collect())
    }
}

impl Bits for WideBits {
    fn zero(width: usize) -> Self {
        Self(smallvec![0; width.div_ceil(64).max(1)])
    }

    fn set(&mut self, bit: usize) {
        self.0[bit / 64] |= 1 << (bit % 64);
    }

    fn has(&self, bit: usize) -> bool {
        self.0[bit / 64] >> (bit % 64) & 1 == 1
    }

    fn low_word(&self) -> u64 {
        self.0[0]
    }

    fn intersects(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).any(|(a, b)| a & b != 0)
    }

    fn union(&self, other: &Self) -> Self {
        self.combined(other, |a, b| a | b)
    }

    fn without(&self, other: &Self) -> Self {
        self.combined(other, |a, b| a & !b)
    }

    fn plus(&self, other: &Self) -> Self {
        let mut carry = false;
        self.combined(other, |a, b| {
            let sum;
            (sum, carry) = a.carrying_add(b, carry);
            sum
        })
    }
}
