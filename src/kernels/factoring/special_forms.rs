//! Numbers whose form gives their factors away: perfect powers, divisors of b^k - 1, and products
//! of two close numbers.

use num_bigint::BigUint;
use num_prime::nt_funcs::is_prime64;
use num_traits::{One, ToPrimitive};

use super::modular::{power, remainder};
use super::trial_division::LEAST_FACTOR_BITS;
use crate::limits::{Budget, Stoppable};
use crate::math::integers::exact_root;
use crate::math::primes::Primes;

pub struct Power {
    pub root: BigUint,
    pub degree: u32,
}

/// Writes n, which has no small factor, as a power with a prime degree.
pub fn as_power(n: &BigUint, budget: &Budget) -> Stoppable<Option<Power>> {
    let highest = n.bits() / LEAST_FACTOR_BITS;
    for degree in Primes::default().take_while(|&degree| degree <= highest) {
        budget.check()?;
        let degree = degree as u32;
        if may_be_power(n, degree)
            && let Some(root) = exact_root(n, degree.into())
        {
            return Ok(Some(Power { root, degree }));
        }
    }
    Ok(None)
}

/// Modulo a prime of the form k * degree + 1, only one number in `degree` is such a power: those
/// whose k-th power is 1 (Euler's criterion). A few such primes save nearly every root.
fn may_be_power(n: &BigUint, degree: u32) -> bool {
    let candidates = (1..=u32::MAX).step_by(2 * degree as usize);
    let mut primes = candidates.filter(|&candidate| is_prime64(candidate.into())).take(6);
    primes.all(|prime| power(remainder(n, prime.into()) as u32, prime / degree, prime) <= 1)
}

/// Splits an n that divides b^k - 1, for a small base b and a k that is not large beside `bits`.
/// For each d that divides k, b^d - 1 divides b^k - 1, and takes its own share of n. This covers
/// Mersenne numbers, repunits and b^k + 1. Any other number comes back whole.
pub fn split_algebraically(mut n: BigUint, bits: u64, budget: &Budget) -> Stoppable<Vec<BigUint>> {
    let mut parts = Vec::new();
    for base in [2u64, 3, 5, 6, 7, 10, 11, 12] {
        // b^k + 1 divides b^2k - 1, and b^2k + b^k + 1 divides b^3k - 1.
        let highest = 3 * bits / u64::from(base.ilog2());
        let Some(order) = order(base, &n, highest, budget)? else { continue };
        for exponent in (1..order).filter(|&exponent| order.is_multiple_of(exponent)) {
            budget.check()?;
            let multiple = BigUint::from(base).pow(exponent) - 1u8;
            let part = super::gcd(&n, &multiple);
            n /= &part;
            parts.push(part);
        }
        break;
    }
    parts.push(n);
    Ok(parts)
}

/// The least k for which base^k is 1 modulo n, if it is well within `highest`. The number n is
/// larger than a word, and coprime to the base.
fn order(base: u64, n: &BigUint, highest: u64, budget: &Budget) -> Stoppable<Option<u32>> {
    // The exponent goes up by as much as fits a word. Just past k, the power is a small one again.
    let stride = u64::MAX.ilog(base);
    let highest = u32::try_from(highest).unwrap_or(u32::MAX);
    let mut power = BigUint::one();
    for exponent in (stride..=highest).step_by(stride as usize) {
        budget.check()?;
        power = power * base.pow(stride) % n;
        if let Some(small) = power.to_u64()
            && let Some(excess) = (0..stride).find(|&excess| base.pow(excess) == small)
        {
            return Ok(Some(exponent - excess));
        }
    }
    Ok(None)
}

/// The first step of Fermat's method (1643): if n = a^2 - b^2, then a - b divides it. That finds
/// two factors which agree in the first half of their digits, such as neighboring primes.
pub fn close_divisor(n: &BigUint) -> Option<BigUint> {
    let a = n.sqrt() + 1u8;
    let b = exact_root(&(&a * &a - n), 2)?;
    Some(a - b)
}

#[test]
fn orders_are_found_whatever_the_stride() {
    for base in [2, 3, 10] {
        for k in 70..200 {
            let n = BigUint::from(base).pow(k) + 1u8;
            assert_eq!(order(base, &n, 3 * u64::from(k), &Budget::default()), Ok(Some(2 * k)));
        }
    }
}
