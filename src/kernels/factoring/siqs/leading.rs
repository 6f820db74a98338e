//! The choice of leading coefficients.
//!
//! The values over an interval of length 2M are least when A is near sqrt(kn / 2) / M. A is a
//! product of primes of the base: all but the last are drawn at random, and the last brings it near
//! to that target. The more primes it has, the larger its family.

use rustc_hash::FxHashSet;

use super::factor_base::FactorBase;
use crate::limits::{Budget, Stoppable};
use crate::math::random::Random;

/// Smaller factors would be missed in the sieve, and larger ones would make families small.
const LARGEST_TYPICAL_FACTOR: u32 = 3000;

pub struct LeadingCoefficients<'a> {
    base: &'a FactorBase,
    target: f64,
    factor_count: usize,
    /// Factors are drawn from the primes within `spread` places of this index.
    center: usize,
    spread: usize,
    used: FxHashSet<Vec<usize>>,
    random: Random,
}

impl<'a> LeadingCoefficients<'a> {
    pub fn new(base: &'a FactorBase, interval: usize) -> Self {
        let target_bits = (base.log2_kn() - 1.0) / 2.0 - (interval as f64 / 2.0).log2();
        let typical = base.primes[base.primes.len() / 3].min(LARGEST_TYPICAL_FACTOR);
        let factor_count = (target_bits / f64::from(typical).log2()).ceil().max(3.0);
        Self {
            base,
            target: target_bits.exp2(),
            factor_count: factor_count as usize,
            center: base.count_below((target_bits / factor_count).exp2() as u32),
            spread: 2 * factor_count as usize,
            used: FxHashSet::default(),
            random: Random::new(1995),
        }
    }

    /// The indices in the base of the factors of an A that has not been used yet.
    pub fn choose(&mut self, budget: &Budget) -> Stoppable<Vec<usize>> {
        loop {
            for _ in 0..20 {
                budget.check()?;
                if let Some(factors) = self.draw()
                    && self.used.insert(factors.clone())
                {
                    return Ok(factors);
                }
            }
            // The choices are running out.
            self.spread += 1;
        }
    }

    fn draw(&mut self) -> Option<Vec<usize>> {
        let primes = &self.base.primes;
        let low = self.center.saturating_sub(self.spread);
        let high = (self.center + self.spread).min(primes.len());
        let mut factors = Vec::with_capacity(self.factor_count);
        let mut rest = self.target;
        while factors.len() + 1 < self.factor_count {
            let index = low + self.random.below(high - low);
            if !factors.contains(&index) {
                factors.push(index);
                rest /= f64::from(primes[index]);
            }
        }
        let last = self.base.count_below(rest as u32);
        if last == primes.len() || factors.contains(&last) {
            return None;
        }
        factors.push(last);
        factors.sort_unstable();
        // A prime that divides kn has one square root, and so would not double the family.
        factors.iter().all(|&index| self.base.square_roots[index] != 0).then_some(factors)
    }
}
