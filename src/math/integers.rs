//! Arithmetic on integers of any size that the libraries lack.

use std::cmp::Ordering;
use std::ops::Range;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::One;

/// The nearest integer to a fraction with a positive denominator; a tie goes to the even one.
pub fn round_half_even(numerator: &BigInt, denominator: &BigInt) -> BigInt {
    let (floor, rest) = numerator.div_mod_floor(denominator);
    match (rest * 2u8).cmp(denominator) {
        Ordering::Less => floor,
        Ordering::Equal if floor.is_even() => floor,
        _ => floor + 1u8,
    }
}

/// The product of `base + k` over a range, split in halves so that the factors stay balanced.
fn product(base: &BigUint, range: Range<u64>) -> BigUint {
    if range.end - range.start <= 16 {
        return range.fold(BigUint::one(), |product, k| product * (base + k));
    }
    let middle = range.start.midpoint(range.end);
    product(base, range.start..middle) * product(base, middle..range.end)
}

/// The number whose power of this degree is n, if there is one. The degree is not 0.
pub fn exact_root(n: &BigUint, degree: u64) -> Option<BigUint> {
    if n.bits() <= 1 {
        return Some(n.clone());
    }
    // A root is at least 2, and so its power has more bits than the degree.
    let degree = u32::try_from(degree).ok().filter(|&degree| u64::from(degree) < n.bits())?;
    Some(n.nth_root(degree)).filter(|root| root.pow(degree) == *n)
}

/// The modulus is not 0.
pub fn small_pow_mod(base: u64, exponent: u64, modulus: u64) -> u64 {
    let times = |a: u64, b: u64| (u128::from(a) * u128::from(b) % u128::from(modulus)) as u64;
    let mut power = 1 % modulus;
    for bit in (0..u64::BITS - exponent.leading_zeros()).rev() {
        power = times(power, power);
        if exponent >> bit & 1 == 1 {
            power = times(power, base);
        }
    }
    power
}

pub fn factorial(n: u64) -> BigUint {
    product(&BigUint::one(), 0..n)
}

/// `n (n - 1) ... (n - k + 1)`.
pub fn falling(n: &BigUint, k: u64) -> BigUint {
    if *n < k.into() { BigUint::ZERO } else { product(&(n + 1u8 - k), 0..k) }
}

pub fn binomial(n: &BigUint, k: u64) -> BigUint {
    falling(n, k) / factorial(k)
}

/// The positions of a word's ones, from the lowest.
#[inline]
pub fn bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}
