//! The number of partitions of n, by the series of Hardy and Ramanujan (1918) and Rademacher
//! (1937).
//!
//! With c = (π / 6) √(24n - 1), p(n) is 4 / (24n - 1) times the sum over k of
//! S(k) (cosh(c / k) - sinh(c / k) / (c / k)). In Selberg's form, S(k) is the sum of
//! (-1)^j cos((6j + 1) π / 6k) over the j below 2k for which k divides n + j (3j + 1) / 2.
//!
//! The terms that are left out add up to less than 1/4, and rounding loses far less, so the nearest
//! integer is exact.

use std::f64::consts::{LOG2_E, PI, SQRT_2};

use num_bigint::{BigInt, BigUint};

use crate::limits::{Budget, Stop, Stoppable};
use crate::math::fixed_point;

const LARGEST: u64 = 10_000_000_000;
/// The bits after the point that each term is good for.
const SPARE_BITS: u64 = 64;

/// Rademacher's bound on what follows so many terms.
fn remainder_bound(n: f64, terms: f64) -> f64 {
    let first = 44.0 * PI * PI / (225.0 * (3.0 * terms).sqrt());
    let growth = (PI / terms * (2.0 * n / 3.0).sqrt()).sinh();
    first + PI * SQRT_2 / 75.0 * (terms / (n - 1.0)).sqrt() * growth
}

/// The j of Selberg's sum.
fn selberg_indexes(n: u64, k: u64) -> Vec<u64> {
    let mut indexes = Vec::new();
    // Successive values of j (3j + 1) / 2 differ by 2, 5, 8 and so on.
    let mut residue = n % k;
    let mut difference = 2 % k;
    let reduced = |sum: u64| if sum >= k { sum - k } else { sum };
    let three = 3 % k;
    for j in 0..2 * k {
        if residue == 0 {
            indexes.push(j);
        }
        residue = reduced(residue + difference);
        difference = reduced(difference + three);
    }
    indexes
}

/// n is at least 2.
pub fn partition_number(n: u64, budget: &Budget) -> Stoppable<BigUint> {
    if n > LARGEST {
        return Err(Stop::TooLarge("partitions are counted for a number of at most 10^10"));
    }
    let denominator = 24 * n - 1;
    // A term is about exp(c / k), so the later ones need few bits.
    let rough_c = PI / 6.0 * (denominator as f64).sqrt();
    let bits_for = |k: u64| (rough_c / k as f64 * LOG2_E) as u64 + SPARE_BITS;
    let most_bits = bits_for(1);
    let pi = fixed_point::pi(most_bits, budget)?;
    let root = (BigInt::from(denominator) << (2 * most_bits)).sqrt();
    let c = ((&pi * root) >> most_bits) / 6u8;

    let mut sum = BigInt::ZERO;
    for k in (1..).take_while(|&k| k == 1 || remainder_bound(n as f64, (k - 1) as f64) >= 0.25) {
        budget.check()?;
        let indexes = selberg_indexes(n, k);
        if indexes.is_empty() {
            continue;
        }
        let bits = bits_for(k);
        let pi = &pi >> (most_bits - bits);
        let mut cosines = BigInt::ZERO;
        for j in indexes {
            let cosine = fixed_point::cos(&(&pi * (6 * j + 1) / (6 * k)), bits, budget)?;
            cosines += if j % 2 == 0 { cosine } else { -cosine };
        }
        let x = (&c >> (most_bits - bits)) / k;
        let growing = fixed_point::exp(&x, bits, budget)?;
        let shrinking = (BigInt::from(1) << (2 * bits)) / &growing;
        let cosh = (&growing + &shrinking) >> 1u8;
        let sinh = (growing - shrinking) >> 1u8;
        let factor = cosh - (sinh << bits) / x;
        sum += (cosines * factor) >> (2 * bits - SPARE_BITS);
    }
    let half = BigInt::from(1) << (SPARE_BITS - 1);
    let nearest = (sum * 4u8 / denominator + half) >> SPARE_BITS;
    Ok(nearest.into_parts().1)
}
