//! What every curve with the same bounds does, worked out once.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::One;

use crate::limits::{Budget, Stoppable};
use crate::math::primes::Primes;

/// Stage 1 looks for a divisor after each multiplier of about this size.
const MULTIPLIER_BITS: u64 = 4096;
/// Strides with many small factors, so that few baby steps are coprime to them.
const STRIDES: [u64; 9] = [60, 120, 210, 420, 840, 2310, 4620, 9240, 30030];

pub struct Plan {
    /// Their product is that of all the prime powers up to B1.
    pub multipliers: Vec<BigUint>,
    /// Stage 2 writes each of its primes as a multiple of this, the giant step, plus or minus a
    /// baby step.
    pub stride: u64,
    /// The numbers below half of the stride that are coprime to it.
    pub baby_steps: Vec<u64>,
    /// A row for each giant step from 1, with a bit for each baby step that makes a prime with it.
    pairs: Vec<u64>,
}

impl Plan {
    pub fn new(b1: u64, budget: &Budget) -> Stoppable<Self> {
        // With this B2, stage 2 takes about half as long as stage 1.
        let b2 = b1 * if b1 < 1000 { 40 } else { 100 };
        // This balances the cost of the baby steps with that of the giant steps.
        let ideal_stride = (6 * b2).isqrt();
        let stride = STRIDES.into_iter().rfind(|&stride| stride <= ideal_stride);
        let stride = stride.unwrap_or(STRIDES[0]);
        let mut plan = Self {
            multipliers: multipliers(b1, budget)?,
            stride,
            baby_steps: (1..stride / 2).filter(|step| step.gcd(&stride) == 1).collect(),
            pairs: Vec::new(),
        };
        plan.mark_pairs(b1, b2.div_ceil(stride), budget)?;
        Ok(plan)
    }

    fn row_length(&self) -> usize {
        self.baby_steps.len().div_ceil(64)
    }

    pub fn rows(&self) -> std::slice::ChunksExact<'_, u64> {
        self.pairs.chunks_exact(self.row_length())
    }

    fn mark_pairs(&mut self, b1: u64, giant_steps: u64, budget: &Budget) -> Stoppable<()> {
        let half = self.stride / 2;
        let mut columns = vec![0; half as usize];
        for (column, &step) in self.baby_steps.iter().enumerate() {
            columns[step as usize] = column;
        }
        let row_length = self.row_length();
        budget.reserve_items::<u64>(giant_steps as usize * row_length)?;
        self.pairs = vec![0; giant_steps as usize * row_length];
        // A prime below half of the stride is itself a baby step, and needs no pair.
        let mut primes = Primes::above(b1.max(half));
        let mut prime = primes.next_u64();
        for (row, giant) in self.pairs.chunks_exact_mut(row_length).zip(1..) {
            budget.check()?;
            let center = giant * self.stride;
            while prime < center + half {
                let column = columns[prime.abs_diff(center) as usize];
                row[column / 64] |= 1 << (column % 64);
                prime = primes.next_u64();
            }
        }
        Ok(())
    }
}

fn multipliers(b1: u64, budget: &Budget) -> Stoppable<Vec<BigUint>> {
    budget.reserve(b1 as usize / 4)?;
    let mut multipliers = Vec::new();
    // The order of each curve is a multiple of 12, so 2 and 3 come more often than by chance.
    let mut product = BigUint::from(6u8);
    for prime in Primes::default().take_while(|&prime| prime <= b1) {
        if product.bits() >= MULTIPLIER_BITS {
            budget.check()?;
            multipliers.push(std::mem::replace(&mut product, BigUint::one()));
        }
        product *= prime.pow(b1.ilog(prime));
    }
    multipliers.push(product);
    Ok(multipliers)
}
