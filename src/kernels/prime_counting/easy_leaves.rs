//! The leaves that need no sieve.

use std::sync::LazyLock;

use super::tables::{Tables, WHEEL_PRIMES};
use crate::kernels::{instructions, parallel};
use crate::limits::{Budget, Stoppable};

/// In how many jobs the special leaves are shared out.
pub fn jobs(tables: &Tables) -> usize {
    tables.primes.len().div_ceil(500)
}

/// The sum of the ordinary leaves, mu(m) phi(x / m, 6).
pub fn ordinary(tables: &Tables, budget: &Budget) -> Stoppable<i128> {
    let mut sum = i128::from(wheel_phi(tables.x));
    for number in &tables.squarefree {
        budget.check()?;
        sum += i128::from(number.mu) * i128::from(wheel_phi(tables.x / u64::from(number.m)));
    }
    Ok(sum)
}

/// phi(v, 6). Whether one of the wheel's primes divides a number repeats with their product.
fn wheel_phi(v: u64) -> u64 {
    const PERIOD: usize = 2 * 3 * 5 * 7 * 11 * 13;
    static COUNTS: LazyLock<Vec<u16>> = LazyLock::new(|| {
        let mut counts = vec![1; PERIOD];
        for prime in WHEEL_PRIMES {
            for multiple in (0..PERIOD).step_by(prime as usize) {
                counts[multiple] = 0;
            }
        }
        for v in 1..PERIOD {
            counts[v] += counts[v - 1];
        }
        counts
    });
    let whole_periods = v / PERIOD as u64 * u64::from(COUNTS[PERIOD - 1]);
    whole_periods + u64::from(COUNTS[(v % PERIOD as u64) as usize])
}

/// The sum of the easy special leaves: phi(v, b), where p = p(b + 1) and q are primes with
/// sqrt(y) < p < q <= y, and v = x / pq is at most y.
pub fn special(tables: &Tables, workers: usize, budget: &Budget) -> Stoppable<i128> {
    let first = tables.first_with_prime_leaves();
    let jobs = jobs(tables);
    // The small primes have the most leaves, so they are dealt out in turn.
    let job = |(): &mut (), job: usize| {
        let mut sum = 0;
        for b in (first + job..tables.primes.len()).step_by(jobs) {
            budget.check()?;
            let leaves = instructions::with_best(
                #[inline(always)]
                || leaves_of_prime(tables, b),
            );
            sum += i128::from(leaves);
        }
        budget.advance(1);
        Ok(sum)
    };
    Ok(parallel::map_with(jobs, workers, || (), job)?.into_iter().sum())
}

#[inline(always)]
fn leaves_of_prime(tables: &Tables, b: usize) -> u64 {
    let y = tables.y;
    let p = u64::from(tables.primes[b]);
    let quotient = tables.x / p;
    // Up to `low` the leaves are hard. Above `high`, v is below p, and phi counts only 1.
    let low = (quotient / (y + 1)).max(p).min(y);
    let high = (quotient / p).clamp(low, y);
    let ones = tables.primes_between(low, y).len() as u64;
    // Between them v is below p^2, so phi also counts the primes from p to v.
    let count = tables.primes_between(low, high).len() as u64;
    ones + sum_of_pi(tables, quotient, low, high) - count * b as u64
}

/// The sum of pi(n / q) over the primes q above `low` and up to `high`.
///
/// It counts the pairs of primes with qr <= n. Where q is above sqrt(n) there are fewer r than q,
/// so those pairs are counted by r instead (as in Gourdon, 2001).
#[inline(always)]
fn sum_of_pi(tables: &Tables, n: u64, low: u64, high: u64) -> u64 {
    if low == high {
        return 0;
    }
    let middle = n.isqrt().clamp(low, high);
    let by_q = direct_sum(tables, n, tables.primes_between(low, middle));
    if middle == high {
        return by_q;
    }
    // An r up to n / high goes with every q above the middle, and a larger r with those to n / r.
    let with_every_q =
        tables.pi(n / high) as u64 * tables.primes_between(middle, high).len() as u64;
    let larger = tables.primes_between(n / high, n / (middle + 1));
    by_q + with_every_q + direct_sum(tables, n, larger)
        - larger.len() as u64 * tables.pi(middle) as u64
}

#[inline(always)]
fn direct_sum(tables: &Tables, n: u64, primes: &[u32]) -> u64 {
    let mut sum = 0;
    for &prime in primes {
        sum += tables.pi(n / u64::from(prime)) as u64;
    }
    sum
}
