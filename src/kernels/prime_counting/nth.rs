//! The n-th prime: estimate it, count the primes up to the estimate, and sieve the gap.

use super::prime_count;
use crate::limits::{Budget, Stop, Stoppable};
use crate::math::primes::primes_between;

const LARGEST_N: u64 = 10u64.pow(16);
/// The most numbers that are sieved at once.
const LONGEST_WINDOW: u64 = 1 << 25;

/// The n-th prime, for n from 1 to 10^16. The first is 2, which is also the answer for 0.
pub fn nth_prime(n: u64, budget: &Budget) -> Stoppable<u64> {
    if n > LARGEST_N {
        return Err(Stop::TooLarge("the n-th prime is found for n up to 10^16"));
    }
    let n = n.max(1);
    // Throughout, `count` primes are at most x.
    let mut x = estimate(n);
    let mut count = prime_count(x, budget)?;
    while count >= n {
        let low = x.saturating_sub(window(x, count - n));
        let primes = primes_between(low, x, budget)?;
        count -= primes.len() as u64;
        if count < n {
            return Ok(primes[(n - count - 1) as usize]);
        }
        x = low;
    }
    loop {
        let high = x + window(x, n - count);
        let primes = primes_between(x, high, budget)?;
        if n - count <= primes.len() as u64 {
            return Ok(primes[(n - count - 1) as usize]);
        }
        count += primes.len() as u64;
        x = high;
    }
}

/// A length that most likely holds more than so many primes. Near x they are ln x apart.
fn window(x: u64, primes: u64) -> u64 {
    let length = (1.1 * primes as f64 + 20.0) * (x as f64).ln().max(1.0);
    (length as u64).min(LONGEST_WINDOW)
}

/// Solves li(x) - li(sqrt x) / 2 = n by Newton's method. These are the first terms of Riemann's
/// formula for pi(x) (1859), and leave a gap of the order of sqrt(x).
fn estimate(n: u64) -> u64 {
    let n = n as f64;
    let mut x = n * n.ln() + 10.0;
    for _ in 0..4 {
        let expected = logarithmic_integral(x.ln()) - logarithmic_integral(x.ln() / 2.0) / 2.0;
        x = (x + (n - expected) * x.ln()).max(2.0);
    }
    x as u64
}

/// li(x), given ln x, by its series: Euler's constant + ln ln x + the sum of (ln x)^k / (k k!).
fn logarithmic_integral(log: f64) -> f64 {
    let mut sum = std::f64::consts::EULER_GAMMA + log.ln();
    let mut power_over_factorial = 1.0;
    // Later terms are too small to change a float.
    for k in 1..(3.0 * log) as u32 + 10 {
        power_over_factorial *= log / f64::from(k);
        sum += power_over_factorial / f64::from(k);
    }
    sum
}
