//! What is known of the numbers up to y.

use crate::limits::{Budget, Stoppable};
use crate::math::primes::{Primes, WORD_SPAN};

/// The primes that an ordinary leaf has left.
pub const WHEEL_PRIMES: [u64; 6] = [2, 3, 5, 7, 11, 13];

/// pi(v) for each v up to a limit, in a bit for each odd number.
pub struct PiTable(Vec<PiEntry>);

#[derive(Clone, Copy, Default)]
struct PiEntry {
    /// Bit i is for the number 2i + 1 of this entry's span.
    odd_primes: u64,
    primes_before: u32,
}

impl PiTable {
    pub fn new(limit: u64, budget: &Budget) -> Stoppable<Self> {
        let length = (limit / WORD_SPAN + 1) as usize;
        budget.reserve_items::<PiEntry>(length)?;
        let mut entries = vec![PiEntry::default(); length];
        for prime in Primes::above(2).take_while(|&prime| prime <= limit) {
            budget.check()?;
            entries[(prime / WORD_SPAN) as usize].odd_primes |= 1 << (prime / 2 % 64);
        }
        // The prime 2 has no bit.
        let mut count = 1;
        for entry in &mut entries {
            entry.primes_before = count;
            count += entry.odd_primes.count_ones();
        }
        Ok(Self(entries))
    }

    #[inline(always)]
    pub fn pi(&self, v: u64) -> usize {
        if v < 2 {
            return 0;
        }
        let last_odd = (v - 1) / 2;
        let entry = self.0[(last_odd / 64) as usize];
        let up_to_v = entry.odd_primes << (63 - last_odd % 64);
        (entry.primes_before + up_to_v.count_ones()) as usize
    }
}

/// A squarefree number above 1 with no factor among the wheel's primes.
#[derive(Clone, Copy)]
pub struct Squarefree {
    pub m: u32,
    /// Cut to `u16::MAX`, since it is only compared with primes up to the square root of y.
    pub least_factor: u16,
    pub mu: i8,
}

pub struct Tables {
    pub x: u64,
    pub y: u64,
    /// The primes up to y. The index of p(b + 1) is b, the number of primes before it.
    pub primes: Vec<u32>,
    /// Those up to y, in order.
    pub squarefree: Vec<Squarefree>,
    pi_table: PiTable,
}

impl Tables {
    pub fn new(x: u64, y: u64, budget: &Budget) -> Stoppable<Self> {
        // The lists take under two bytes for each number, and making them takes two more.
        budget.reserve(4 * y as usize)?;
        let mut primes = Vec::new();
        for prime in Primes::default().take_while(|&prime| prime <= y) {
            budget.check()?;
            primes.push(prime as u32);
        }
        let squarefree = squarefree_numbers(y as usize, &primes, budget)?;
        Ok(Self { x, y, primes, squarefree, pi_table: PiTable::new(y, budget)? })
    }

    /// For v up to y.
    #[inline(always)]
    pub fn pi(&self, v: u64) -> usize {
        self.pi_table.pi(v)
    }

    /// The primes above `low` and up to `high`, as far as y.
    pub fn primes_between(&self, low: u64, high: u64) -> &[u32] {
        let high = high.min(self.y);
        &self.primes[self.pi(low.min(high))..self.pi(high)]
    }

    /// The index of the first prime p whose special leaves all have a prime m: a composite with no
    /// factor up to p is above y.
    pub fn first_with_prime_leaves(&self) -> usize {
        self.pi(self.y.isqrt()).max(WHEEL_PRIMES.len())
    }
}

fn squarefree_numbers(y: usize, primes: &[u32], budget: &Budget) -> Stoppable<Vec<Squarefree>> {
    // The entry at index i is for the odd number 2i + 1.
    let mut mu = vec![1i8; y.div_ceil(2)];
    let mut least_factors = vec![0u16; y.div_ceil(2)];
    // From the largest prime down, so that the least factor is written last.
    for &prime in primes[1..].iter().rev() {
        budget.check()?;
        let prime = prime as usize;
        for index in (prime / 2..mu.len()).step_by(prime) {
            mu[index] = -mu[index];
            least_factors[index] = u16::try_from(prime).unwrap_or(u16::MAX);
        }
        let square = prime.saturating_mul(prime);
        for index in (square / 2..mu.len()).step_by(square) {
            mu[index] = 0;
        }
    }
    let mut numbers = Vec::with_capacity(y / 5);
    for (index, (&mu, &least_factor)) in mu.iter().zip(&least_factors).enumerate() {
        budget.check()?;
        if mu != 0 && u64::from(least_factor) > WHEEL_PRIMES[WHEEL_PRIMES.len() - 1] {
            numbers.push(Squarefree { m: 2 * index as u32 + 1, least_factor, mu });
        }
    }
    Ok(numbers)
}
