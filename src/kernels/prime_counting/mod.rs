//! Counting primes without listing them (Meissel, 1870; Lagarias, Miller and Odlyzko, 1985;
//! Deléglise and Rivat, 1996). It takes about x^(2/3) steps, and x^(1/3) of memory.
//!
//! | symbol | meaning |
//! |---|---|
//! | pi(v) | how many primes there are up to v |
//! | p(b) | the b-th prime: p(1) = 2 |
//! | phi(v, b) | how many of 1, ..., v have none of the first b primes as a factor |
//! | mu(m) | for a squarefree m, 1 or -1 as it has an even or odd number of prime factors |
//! | y, a | a bound a little above the cube root of x, and pi(y) |
//!
//! A number up to x with no prime factor up to y is 1, a prime, or a product of two primes. So
//!
//! pi(x) = phi(x, a) + a - 1 - (the number of those products).
//!
//! The rule phi(v, b) = phi(v, b - 1) - phi(v / p(b), b - 1) unfolds phi(x, a) into a tree of terms
//! mu(m) phi(x / m, b). A branch ends in an *ordinary leaf* when only the first six primes are
//! left, and in a *special leaf* as soon as m passes y. An *easy* special leaf is read from a table
//! of pi up to y; a *hard* one is counted in a sieve up to x / y, which also counts the products.

mod easy_leaves;
mod hard_leaves;
mod nth;
mod segment;
mod tables;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

pub use self::nth::nth_prime;
use self::tables::{PiTable, Tables};
use crate::kernels::parallel;
use crate::limits::{Budget, Stop, Stoppable, Unit};

const LARGEST_X: u64 = 10u64.pow(18);
/// Up to here a sieve takes about a millisecond, once, and then each count is a look-up.
const SIEVED_X: u64 = 1 << 20;
/// A smaller count is done in about the time that it takes to wake a thread.
const THREADED_X: u64 = 10u64.pow(10);

/// How many primes there are up to x, which is at most 10^18.
pub fn prime_count(x: u64, budget: &Budget) -> Stoppable<u64> {
    static SMALL: LazyLock<PiTable> = LazyLock::new(|| {
        PiTable::new(SIEVED_X, &Budget::default()).expect("nothing stops this budget")
    });
    if x > LARGEST_X {
        return Err(Stop::TooLarge("primes are counted up to 10^18"));
    }
    if x <= SIEVED_X {
        return Ok(SMALL.pi(x) as u64);
    }
    count_with(x, balanced_y(x), budget)
}

/// A larger y makes more leaves and a shorter sieve. This balance was found by measurement.
fn balanced_y(x: u64) -> u64 {
    let digits = (x as f64).log10();
    let ratio = (digits.powi(3) / 220.0).max(1.5);
    ((x as f64).cbrt() * ratio) as u64
}

/// For a y of at least 17, above the cube root of x and at most its square root.
fn count_with(x: u64, y: u64, budget: &Budget) -> Stoppable<u64> {
    let callers_progress = budget.progress();
    let tables = Tables::new(x, y, budget)?;
    let workers = if x < THREADED_X { 1 } else { parallel::threads() };
    let a = tables.pi(y) as i128;
    let parts = easy_leaves::jobs(&tables) as u64 + hard_leaves::segments(&tables);
    budget.report(0, Some(parts), Unit::Parts);
    let ordinary = easy_leaves::ordinary(&tables, budget)?;
    let easy = easy_leaves::special(&tables, workers, budget)?;
    let hard = hard_leaves::sum_less_products(&tables, workers, budget)?;
    budget.set_progress(callers_progress);
    Ok((ordinary + easy + hard + a - 1) as u64)
}
