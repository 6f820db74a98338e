//! π, the exponential and the cosine to any precision. A number x is the integer x 2^bits.
//!
//! An argument is halved until its Taylor series is short, and the result is doubled back.

use num_bigint::BigInt;
use num_traits::Zero;

use crate::limits::{Budget, Stoppable};

const GUARD_BITS: u64 = 32;

/// By Machin's formula (1706): π = 16 atan(1/5) - 4 atan(1/239).
pub fn pi(bits: u64, budget: &Budget) -> Stoppable<BigInt> {
    let atan_of_reciprocal = |n: u32| {
        let mut power = (BigInt::from(1) << (bits + GUARD_BITS)) / n;
        let mut sum = BigInt::ZERO;
        let mut odd = 1u64;
        while !power.is_zero() {
            budget.check()?;
            sum += &power / odd;
            power = -power / (n * n);
            odd += 2;
        }
        Ok(sum)
    };
    Ok((atan_of_reciprocal(5)? * 16u8 - atan_of_reciprocal(239)? * 4u8) >> GUARD_BITS)
}

/// An argument made small, at the higher precision that doubling back needs.
struct Halved {
    x: BigInt,
    halvings: u64,
    bits: u64,
}

impl Halved {
    fn new(x: &BigInt, bits: u64) -> Self {
        let halvings = x.bits().saturating_sub(bits) + bits.isqrt() / 2;
        // Each doubling loses at most two bits.
        let more = 2 * halvings + GUARD_BITS;
        Self { x: x << (more - halvings), halvings, bits: bits + more }
    }

    /// The sum of terms that start at 1, each `ratio / divisor(its number)` times the one before.
    fn series(
        &self,
        ratio: &BigInt,
        divisor: fn(u64) -> u64,
        budget: &Budget,
    ) -> Stoppable<BigInt> {
        let mut term = BigInt::from(1) << self.bits;
        let mut sum = BigInt::ZERO;
        let mut number = 0;
        while term.bits() > 1 {
            budget.check()?;
            sum += &term;
            number += 1;
            term = ((term * ratio) >> self.bits) / divisor(number);
        }
        Ok(sum)
    }
}

/// For an x that is not negative. It is good to about `bits` from its first digit.
pub fn exp(x: &BigInt, bits: u64, budget: &Budget) -> Stoppable<BigInt> {
    let small = Halved::new(x, bits);
    let mut power = small.series(&small.x, |k| k, budget)?;
    for _ in 0..small.halvings {
        budget.check()?;
        power = (&power * &power) >> small.bits;
    }
    Ok(power >> (small.bits - bits))
}

pub fn cos(x: &BigInt, bits: u64, budget: &Budget) -> Stoppable<BigInt> {
    let small = Halved::new(x, bits);
    let minus_square = -((&small.x * &small.x) >> small.bits);
    let mut cosine = small.series(&minus_square, |k| (2 * k - 1) * 2 * k, budget)?;
    let one = BigInt::from(1) << small.bits;
    for _ in 0..small.halvings {
        budget.check()?;
        // cos 2x = 2 cos² x - 1.
        cosine = ((&cosine * &cosine) >> (small.bits - 1)) - &one;
    }
    Ok(cosine >> (small.bits - bits))
}
