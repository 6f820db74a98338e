//! Seeded random numbers. The sampling is written here so that a seed gives the same draws in every
//! release.

use num_bigint::BigUint;
use rand_pcg::Pcg64;
use rand_pcg::rand_core::{Rng, SeedableRng};

#[derive(Clone)]
pub struct Random(Pcg64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Pcg64::seed_from_u64(seed))
    }

    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Uniform in `0..bound`, by rejection. The bound is positive.
    pub fn below(&mut self, bound: usize) -> usize {
        let mask = u64::MAX >> (bound as u64 | 1).leading_zeros();
        loop {
            let draw = (self.bits() & mask) as usize;
            if draw < bound {
                return draw;
            }
        }
    }

    /// The same for a bound of any size, though with other draws.
    pub fn below_big(&mut self, bound: &BigUint) -> BigUint {
        let words = bound.bits().div_ceil(32);
        loop {
            let digits = (0..words).map(|_| self.bits() as u32).collect();
            let draw = BigUint::new(digits) >> (words * 32 - bound.bits());
            if draw < *bound {
                return draw;
            }
        }
    }

    /// A place in a sequence of this length: the one that a list of its items would draw.
    pub fn index_below(&mut self, length: &BigUint) -> BigUint {
        match u32::try_from(length) {
            Ok(length) => self.below(length as usize).into(),
            Err(_) => self.below_big(length),
        }
    }

    /// Uniform in `[0, 1)`.
    pub fn unit(&mut self) -> f64 {
        // The top 53 bits are as many as a float holds exactly.
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// The Fisher-Yates shuffle.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
