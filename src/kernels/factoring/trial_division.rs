//! Trial division of a number that is larger than a word.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::Zero;

use super::Factors;
use super::modular::remainder;
use crate::limits::{Budget, Stoppable};
use crate::math::primes::Primes;

/// What is left of n has no prime factor of fewer bits than this, unless it fits a word.
pub const LEAST_FACTOR_BITS: u64 = 10;

/// Moves the small prime factors of a positive n into `factors`.
pub fn remove_small_factors(
    n: &mut BigUint,
    factors: &mut Factors,
    budget: &Budget,
) -> Stoppable<()> {
    let twos = n.trailing_zeros().expect("n is positive");
    *n >>= twos;
    factors.push(2u8.into(), twos);
    let mut primes = Primes::above(2);
    let mut prime = primes.next_u64();
    let mut group = Vec::new();
    while n.bits() > 64 && prime < bound(n) {
        budget.check()?;
        // One pass over n serves as many primes as fit a word together.
        let mut product = 1u64;
        while let Some(larger) = product.checked_mul(prime) {
            product = larger;
            group.push(prime);
            prime = primes.next_u64();
        }
        let rest = remainder(n, product);
        for divisor in group.drain(..).filter(|&divisor| rest.is_multiple_of(divisor)) {
            let divisor = BigUint::from(divisor);
            let times = remove_powers(n, &divisor, budget)?;
            factors.push(divisor, times);
        }
    }
    Ok(())
}

/// The larger the number, the dearer each other method, and so the further trial division pays.
fn bound(n: &BigUint) -> u64 {
    (n.bits().saturating_pow(2) / 16).clamp(1 << LEAST_FACTOR_BITS, 1 << 22)
}

/// Divides a positive n by a divisor above 1 as often as it goes, and tells how often that was.
pub fn remove_powers(n: &mut BigUint, divisor: &BigUint, budget: &Budget) -> Stoppable<u64> {
    /// Dividing by more than this at once would keep a stop waiting.
    const LARGEST_SQUARED_BITS: u64 = 1 << 12;
    let mut times = 0;
    loop {
        budget.check()?;
        let (quotient, rest) = n.div_rem(divisor);
        if !rest.is_zero() {
            return Ok(times);
        }
        *n = quotient;
        times += 1;
        // A divisor that goes twice may go very often, which its square finds in half the steps.
        if times == 2 && divisor.bits() <= LARGEST_SQUARED_BITS {
            times += 2 * remove_powers(n, &(divisor * divisor), budget)?;
        }
    }
}
