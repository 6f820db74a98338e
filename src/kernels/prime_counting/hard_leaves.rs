//! The hard special leaves, and the products of two primes, from one sieve up to x / y.
//!
//! When the first b primes have been crossed off, phi(v, b) is the number of survivors up to v. So
//! each segment is sieved a prime at a time, and between two primes the leaves whose v falls in it
//! are counted. When all have been crossed off, the survivors give pi(v).
//!
//! The sieve is cut into stretches for the threads. A stretch counts survivors from its own start,
//! and notes how many times those before it are to be added.

use super::segment::{BLOCK_SPAN, Segment};
use super::tables::{Tables, WHEEL_PRIMES};
use crate::kernels::{instructions, parallel};
use crate::limits::{Budget, Stoppable};
use crate::math::primes::primes_between;

/// A segment of this many numbers stays in the processor's fastest cache.
const SEGMENT_SPAN: u64 = 384 * BLOCK_SPAN;
const STRETCHES_PER_WORKER: u64 = 8;

/// What a stretch knows of the sieve with the first b primes crossed off.
#[derive(Clone, Copy, Default)]
struct Level {
    survivors: u64,
    /// The sum of the signs of the terms that were counted at this level.
    signs: i64,
}

struct Stretch {
    sum: i128,
    levels: Vec<Level>,
}

pub fn segments(tables: &Tables) -> u64 {
    (tables.x / tables.y).div_ceil(SEGMENT_SPAN)
}

/// The sum of the hard leaves, less the number of products of two primes above y.
pub fn sum_less_products(tables: &Tables, workers: usize, budget: &Budget) -> Stoppable<i128> {
    let end = tables.x / tables.y;
    let span = SEGMENT_SPAN.min(end.next_multiple_of(BLOCK_SPAN));
    let segments = segments(tables);
    let last_level = tables.pi(end.isqrt()).max(WHEEL_PRIMES.len());
    let stretches =
        if workers == 1 { 1 } else { segments.min(workers as u64 * STRETCHES_PER_WORKER) };
    budget.reserve_items::<Level>(last_level * stretches as usize)?;

    // Most leaves have a small v, so the early stretches are the short ones.
    let boundary = |stretch: u64| (segments * stretch.pow(2) / stretches.pow(2)).max(stretch);
    let job = |segment: &mut Segment, number: usize| {
        let mut stretch = Stretch { sum: 0, levels: vec![Level::default(); last_level + 1] };
        for index in boundary(number as u64)..boundary(number as u64 + 1) {
            let low = index * span;
            segment.reset(low, span);
            instructions::with_best(
                #[inline(always)]
                || stretch.count_segment(tables, segment, low, low + span, budget),
            )?;
            budget.advance(1);
        }
        Ok(stretch)
    };
    let mut sum = 0;
    let mut lesser_factors = 0;
    let mut survivors_before = vec![0; last_level + 1];
    for stretch in parallel::map_with(stretches as usize, workers, Segment::default, job)? {
        sum += stretch.sum;
        lesser_factors -= stretch.levels[last_level].signs;
        for (level, before) in stretch.levels.iter().zip(&mut survivors_before) {
            sum += i128::from(level.signs) * *before;
            *before += i128::from(level.survivors);
        }
    }
    // Of each pi(x / p) - pi(p) + 1, the sieve has counted only the survivors up to x / p. They
    // lack the primes that were crossed off, and have the number 1 too many.
    let count = i128::from(lesser_factors);
    let uncounted_primes = count * (last_level as i128 - 1);
    // And pi(p) - 1 takes the values a, a + 1, and so on.
    let lesser_primes = count * tables.pi(tables.y) as i128 + count * (count - 1) / 2;
    Ok(sum - uncounted_primes + lesser_primes)
}

impl Stretch {
    /// Counts the terms with low < v <= high.
    #[inline(always)]
    fn count_segment(
        &mut self,
        tables: &Tables,
        segment: &mut Segment,
        low: u64,
        high: u64,
        budget: &Budget,
    ) -> Stoppable<()> {
        let Tables { x, y, .. } = *tables;
        let last_level = self.levels.len() - 1;
        let first_with_prime_leaves = tables.first_with_prime_leaves();
        for b in WHEEL_PRIMES.len()..last_level {
            budget.check()?;
            // The leaves are -mu(m) phi(x / pm, b), for y / p < m <= y with no factor up to p.
            let p = u64::from(tables.primes[b]);
            let quotient = x / p;
            let m_above = quotient / (high + 1);
            let m_up_to = quotient / (low + 1);
            if b < first_with_prime_leaves {
                let place = |m: u64| tables.squarefree.partition_point(|n| u64::from(n.m) <= m);
                let end = place(m_up_to);
                let numbers = &tables.squarefree[place(m_above.max(y / p)).min(end)..end];
                let numbers = numbers.iter().rev().filter(|n| u64::from(n.least_factor) > p);
                self.add_terms(b, segment, numbers.map(|n| Term::new(quotient, n.m, -n.mu)));
            } else if m_up_to > p {
                // A leaf whose v is at most y is easy.
                let primes = tables.primes_between(m_above.max(p), m_up_to.min(quotient / (y + 1)));
                self.add_terms(b, segment, primes.iter().rev().map(|&q| Term::new(quotient, q, 1)));
            }
            segment.remove(p);
        }

        // A prime p with y < p <= sqrt(x) is the lesser factor of pi(x / p) - pi(p) + 1 products.
        let p_above = (x / (high + 1)).max(y);
        let p_up_to = (x / (low + 1)).min(x.isqrt());
        let primes = primes_between(p_above, p_up_to, budget)?;
        // The square root of the largest x fits in 32 bits.
        self.add_terms(
            last_level,
            segment,
            primes.iter().rev().map(|&p| Term::new(x, p as u32, -1)),
        );
        Ok(())
    }

    #[inline(always)]
    fn add_terms(&mut self, b: usize, segment: &Segment, terms: impl Iterator<Item = Term>) {
        let mut counter = segment.counter();
        let mut sum = 0;
        let mut signs = 0;
        for Term { v, sign } in terms {
            sum += sign * counter.up_to(v) as i64;
            signs += sign;
        }
        let level = &mut self.levels[b];
        self.sum += i128::from(sum) + i128::from(signs) * i128::from(level.survivors);
        level.signs += signs;
        level.survivors += segment.survivors();
    }
}

/// The survivors up to v, added or taken away.
struct Term {
    v: u64,
    sign: i64,
}

impl Term {
    fn new(dividend: u64, divisor: u32, sign: i8) -> Self {
        Self { v: dividend / u64::from(divisor), sign: sign.into() }
    }
}
