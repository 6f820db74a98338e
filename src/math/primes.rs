//! Primes: the Baillie-PSW test, and a segmented sieve of Eratosthenes.
//!
//! The sieve keeps a bit for each odd number. In a segment from the even number `start`, bit `i`
//! stands for `start + 2i + 1`, and is set until that number is crossed off.

use num_bigint::BigUint;
use num_prime::{PrimalityTestConfig, nt_funcs};
use num_traits::ToPrimitive;

use super::integers::bits;
use crate::limits::{Budget, Stoppable};

/// How many integers one word of a sieve spans.
pub const WORD_SPAN: u64 = 128;

/// Proved below 2^64. Above, no composite is known to pass.
pub fn is_prime(n: &BigUint) -> bool {
    match n.to_u64() {
        Some(small) => nt_funcs::is_prime64(small),
        None => nt_funcs::is_prime::<BigUint>(n, Some(PrimalityTestConfig::bpsw())).probably(),
    }
}

/// The bit of the first odd multiple of a prime that is in the segment and at least its square.
pub fn first_multiple_bit(start: u64, prime: u64) -> u64 {
    let cofactor = start.div_ceil(prime).max(prime) | 1;
    (cofactor * prime - start) / 2
}

/// Crosses off the multiples of an odd prime, from its square on.
pub fn cross_off(words: &mut [u64], start: u64, prime: u64) {
    let mut bit = first_multiple_bit(start, prime);
    if prime >= 64 {
        let length = words.len() as u64 * 64;
        while bit < length {
            words[(bit / 64) as usize] &= !(1 << (bit % 64));
            bit += prime;
        }
        return;
    }
    // A small prime has several multiples in a word, and one mask takes them all.
    let mask = (0..64).step_by(prime as usize).fold(0u64, |mask, place| mask | 1 << place);
    let drift = 64 % prime;
    let mut shift = bit % 64;
    let mut rest = words.iter_mut().skip((bit / 64) as usize);
    let Some(first) = rest.next() else { return };
    *first &= !(mask << shift);
    shift %= prime;
    for word in rest {
        shift = if shift >= drift { shift - drift } else { shift + prime - drift };
        *word &= !(mask << shift);
    }
}

/// The odd numbers that a segment has left, in order.
fn survivors(words: &[u64], start: u64) -> Vec<u64> {
    let mut numbers = Vec::with_capacity(words.iter().map(|word| word.count_ones() as usize).sum());
    for (index, &word) in words.iter().enumerate() {
        let first = start + index as u64 * WORD_SPAN + 1;
        for place in bits(word) {
            numbers.push(first + 2 * place as u64);
        }
    }
    // The bit of 1, which is no prime, stands in for 2, which has no bit.
    if start == 0 {
        numbers[0] = 2;
    }
    numbers
}

/// The primes above `low` and up to `high`, from a single segment. The primes that sieve it are not
/// kept, so a short range of large numbers takes little memory.
pub fn primes_between(low: u64, high: u64, budget: &Budget) -> Stoppable<Vec<u64>> {
    if low >= high {
        return Ok(Vec::new());
    }
    let start = segment_start_above(low);
    // The bits take a sixteenth of a byte for each number, and the primes less than the rest.
    budget.reserve(usize::try_from(high - start).unwrap_or(usize::MAX))?;
    let mut words = vec![u64::MAX; (high - start).div_ceil(WORD_SPAN) as usize];
    let root = high.isqrt();
    for prime in Primes::above(2).take_while(|&prime| prime <= root) {
        budget.check()?;
        cross_off(&mut words, start, prime);
    }
    let mut primes = survivors(&words, start);
    primes.truncate(primes.partition_point(|&prime| prime <= high));
    Ok(primes)
}

/// A segment starts at an even number, and only the one from 0 holds the prime 2.
fn segment_start_above(bound: u64) -> u64 {
    if bound < 2 { 0 } else { bound.next_multiple_of(2) }
}

/// The primes in order, a segment at a time.
#[derive(Default)]
pub struct Primes {
    /// Where the next segment starts.
    sieved: u64,
    /// The odd primes that segments are sieved with: all of them up to the last.
    sieving: Vec<u64>,
    found: std::vec::IntoIter<u64>,
}

impl Primes {
    /// The primes that are greater than `bound`.
    pub fn above(bound: u64) -> Self {
        Self { sieved: segment_start_above(bound), ..Self::default() }
    }

    /// Like `next`, where the prime may not fit a `usize`.
    #[inline]
    pub fn next_u64(&mut self) -> u64 {
        loop {
            match self.found.next() {
                Some(prime) => return prime,
                None => self.sieve_segment(),
            }
        }
    }

    fn sieve_segment(&mut self) {
        const MOST_WORDS: u64 = 1 << 12;
        let start = self.sieved;
        // Segments grow with the numbers, so that a few small primes cost little.
        let length = (start / WORD_SPAN).clamp(2, MOST_WORDS);
        self.sieved = start + length * WORD_SPAN;
        let root = self.sieved.isqrt();
        self.extend_sieving_primes(root);

        let mut words = vec![u64::MAX; length as usize];
        for &prime in self.sieving.iter().take_while(|&&prime| prime <= root) {
            cross_off(&mut words, start, prime);
        }
        self.found = survivors(&words, start).into_iter();
    }

    fn extend_sieving_primes(&mut self, bound: u64) {
        if self.sieving.is_empty() {
            // These sieve the first segment, which ends the recursion below.
            self.sieving.extend([3, 5, 7, 11, 13, 17]);
        }
        if self.sieving.last().is_some_and(|&last| last < bound) {
            let odd_primes = Self::default().skip(1);
            self.sieving = odd_primes.take_while(|&prime| prime <= 2 * bound).collect();
        }
    }
}

impl Iterator for Primes {
    type Item = u64;

    #[inline]
    fn next(&mut self) -> Option<u64> {
        Some(self.next_u64())
    }
}

#[test]
fn the_sieve_agrees_with_the_test() {
    let tested_above = |bound: u64| (bound + 1..).filter(|&n| nt_funcs::is_prime64(n));
    let sieved = Primes::default();
    assert!(sieved.take(100_000).eq(tested_above(0).take(100_000)));
    for bound in (0..400).chain([3720, 3721, 1 << 32, 10u64.pow(12)]) {
        let mut sieved = Primes::above(bound);
        assert!(tested_above(bound).take(200).all(|prime| prime == sieved.next_u64()), "{bound}");
        for high in [bound, bound + 1, bound + 2, bound + 300] {
            let wanted = tested_above(bound).take_while(|&prime| prime <= high).collect();
            assert_eq!(primes_between(bound, high, &Budget::default()), Ok(wanted));
        }
    }
}
