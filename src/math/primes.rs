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
            self.sieved = low + low.min(STRETCH);
            let mut is_prime = vec![true; self.sieved - low];
            for &prime in self.small.iter().take_while(|&&prime| prime * prime < self.sieved) {
                is_prime
                    .iter_mut()
                    .skip(low.next_multiple_of(prime) - low)
                    .step_by(prime)
                    .for_each(|flag| *flag = false);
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
    for prime in Primes::default().take(if n.bits() > 64 { 2000 } else { 0 }) {
        while (&n % prime).is_zero() {
            budget.check()?;
            n /= prime;
            factors.push(prime.into());
        }
    }
    let mut pending = vec![n];
    while let Some(n) = pending.pop() {
        if let Some(small) = n.to_u64() {
            let powers = nt_funcs::factorize64(small).into_iter();
            factors
                .extend(powers.flat_map(|(prime, times)| std::iter::repeat_n(prime.into(), times)));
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
    let (mut offset, mut batch) = (1u32, 128);
    loop {
        let (mut hare, mut product, mut divisor) =
            (BigUint::from(2u8), BigUint::one(), BigUint::one());
        let (mut tortoise, mut steps) = (hare.clone(), 0u64);
        while divisor.is_one() {
            budget.check()?;
            steps += 1;
            hare = (&hare * &hare + offset) % composite;
            product = product * if hare > tortoise { &hare - &tortoise } else { &tortoise - &hare }
                % composite;
            if steps % batch == 0 {
                divisor = product.gcd(composite);
            }
            if steps.is_power_of_two() {
                tortoise.clone_from(&hare);
            }
        }
        if divisor != *composite {
            return Ok(divisor);
        }
        (offset, batch) = (offset + 1, 1);
    }
}
