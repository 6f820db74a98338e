//! Primes: a segmented sieve, the Baillie-PSW test, and factoring by Pollard's rho in Brent's form
//! (1980).

use num_bigint::BigUint;
use num_integer::Integer;
use num_prime::{PrimalityTestConfig, nt_funcs};
use num_traits::{One, ToPrimitive, Zero};

use super::sorting::StableSort;
use crate::limits::{Budget, Stoppable};

/// Proved below 2^64. Above, no composite is known to pass.
pub fn is_prime(n: &BigUint) -> bool {
    match n.to_u64() {
        Some(small) => nt_funcs::is_prime64(small),
        None => nt_funcs::is_prime::<BigUint>(n, Some(PrimalityTestConfig::bpsw())).probably(),
    }
}

/// The primes in order, a stretch at a time.
#[derive(Default)]
pub struct Primes {
    sieved: usize,
    /// The primes that later stretches are sieved with.
    small: Vec<usize>,
    found: std::vec::IntoIter<usize>,
}

impl Iterator for Primes {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        const STRETCH: usize = 1 << 17;
        const LARGEST_SIEVING_PRIME: usize = 1 << 24;
        while self.found.len() == 0 {
            let low = self.sieved.max(2);
            // A stretch at most doubles the range, so the primes that sieve it are already known.
            self.sieved = low + low.min(STRETCH);
            let mut is_prime = vec![true; self.sieved - low];
            for &prime in self.small.iter().take_while(|&&prime| prime * prime < self.sieved) {
                let first = low.next_multiple_of(prime) - low;
                for multiple in is_prime.iter_mut().skip(first).step_by(prime) {
                    *multiple = false;
                }
            }
            let found: Vec<_> = (low..self.sieved).filter(|n| is_prime[n - low]).collect();
            self.small.extend(found.iter().filter(|&&prime| prime < LARGEST_SIEVING_PRIME));
            self.found = found.into_iter();
        }
        self.found.next()
    }
}

/// The prime factors of a positive number, with repeats, in increasing order.
pub fn factor(mut n: BigUint, budget: &Budget) -> Stoppable<Vec<BigUint>> {
    let mut factors = Vec::new();
    // The library factors a word by itself, so only a larger number gets trial division.
    let trial_divisors = if n.bits() > 64 { 2000 } else { 0 };
    for prime in Primes::default().take(trial_divisors) {
        while (&n % prime).is_zero() {
            budget.check()?;
            n /= prime;
            factors.push(prime.into());
        }
    }
    let mut pending = vec![n];
    while let Some(n) = pending.pop() {
        if let Some(small) = n.to_u64() {
            for (prime, times) in nt_funcs::factorize64(small) {
                factors.extend(std::iter::repeat_n(prime.into(), times));
            }
        } else if is_prime(&n) {
            factors.push(n);
        } else {
            let divisor = proper_divisor(&n, budget)?;
            pending.extend([n / &divisor, divisor]);
        }
    }
    factors.stable_sort();
    Ok(factors)
}

fn proper_divisor(composite: &BigUint, budget: &Budget) -> Stoppable<BigUint> {
    // Rho is at its slowest on a power of a large prime.
    let roots =
        (2..=composite.bits() as u32 / 14).map(|degree| (composite.nth_root(degree), degree));
    for (root, degree) in roots.take(64) {
        if root.pow(degree) == *composite {
            return Ok(root);
        }
    }
    let mut offset = 1u32;
    let mut batch = 128;
    loop {
        let mut hare = BigUint::from(2u8);
        let mut product = BigUint::one();
        let mut divisor = BigUint::one();
        let mut tortoise = hare.clone();
        let mut steps = 0u64;
        while divisor.is_one() {
            budget.check()?;
            steps += 1;
            hare = (&hare * &hare + offset) % composite;
            let difference = if hare > tortoise { &hare - &tortoise } else { &tortoise - &hare };
            // The differences are multiplied together, so that one gcd serves a whole batch.
            product = product * difference % composite;
            if steps.is_multiple_of(batch) {
                divisor = product.gcd(composite);
            }
            if steps.is_power_of_two() {
                tortoise.clone_from(&hare);
            }
        }
        if divisor != *composite {
            return Ok(divisor);
        }
        // Every factor came at once. Try another polynomial, with a gcd at each step.
        offset += 1;
        batch = 1;
    }
}
