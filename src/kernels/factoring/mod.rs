//! Factoring integers into primes.
//!
//! The methods are tried from the cheapest, and each divisor that one finds splits the number into
//! pieces that are treated in the same way.
//!
//! | method | finds | its time depends on |
//! |---|---|---|
//! | `trial_division` | factors of 3 digits, or more in a long number | the factor |
//! | `special_forms` | powers, parts of b^k - 1, and two close factors | |
//! | `rho` | factors of up to about 6 digits | the factor |
//! | `ecm`, elliptic curves | factors of up to about 35 digits | the factor |
//! | `siqs`, the quadratic sieve | any factor of a number of up to 100 digits | the number |
//!
//! Threads may change which divisor is found first, but never the primes that come out.

mod ecm;
mod limbs;
mod modular;
mod montgomery;
mod primality;
mod rho;
mod ring;
mod siqs;
mod special_forms;
#[cfg(test)]
mod tests;
mod trial_division;
mod word;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use self::ring::Ring;
use self::special_forms::Power;
pub use self::word::factor_word;
use crate::limits::{Budget, Stoppable};

/// Up to this size the general methods are so quick that looking for a special form does not pay.
const SPECIAL_FORM_BITS: u64 = 140;

/// The prime factors, with repeats, in increasing order. 0 and 1 have none.
///
/// A number with two prime factors of over 40 digits and more than 100 digits in all is beyond
/// these methods, and the search goes on until the budget stops it.
pub fn factor(mut n: BigUint, budget: &Budget) -> Stoppable<Vec<BigUint>> {
    if let Some(word) = n.to_u64() {
        return Ok(factor_word(word).into_iter().map(BigUint::from).collect());
    }
    let callers_progress = budget.progress();
    let bits = n.bits();
    let mut factors = Factors::default();
    trial_division::remove_small_factors(&mut n, &mut factors, budget)?;
    let parts = if n.bits() > SPECIAL_FORM_BITS {
        special_forms::split_algebraically(n, bits, budget)?
    } else {
        vec![n]
    };
    let mut pending: Vec<_> = parts.into_iter().map(|part| Piece::new(part, 1)).collect();
    while let Some(piece) = pending.pop() {
        piece.split(&mut pending, &mut factors, budget)?;
    }
    budget.set_progress(callers_progress);
    factors.into_sorted(budget)
}

/// The primes found so far, each with how often it divides. A prime may come more than once.
#[derive(Default)]
struct Factors(Vec<PrimePower>);

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct PrimePower {
    prime: BigUint,
    times: u64,
}

impl Factors {
    fn push(&mut self, prime: BigUint, times: u64) {
        self.0.push(PrimePower { prime, times });
    }

    fn into_sorted(mut self, budget: &Budget) -> Stoppable<Vec<BigUint>> {
        self.0.sort_unstable();
        let mut sorted = Vec::new();
        for PrimePower { prime, times } in self.0 {
            let bytes = size_of::<BigUint>() as u64 + prime.bits().div_ceil(64) * 8;
            budget.reserve(usize::try_from(bytes * times).unwrap_or(usize::MAX))?;
            for _ in 0..times {
                budget.check()?;
                sorted.push(prime.clone());
            }
        }
        Ok(sorted)
    }
}

/// A divisor that is still to be factored. It is odd, and has been through trial division.
struct Piece {
    value: BigUint,
    /// How often it divides the whole number.
    times: u64,
    /// How many elliptic curves have been tried on it, or on a multiple of it.
    curves_tried: u64,
}

impl Piece {
    fn new(value: BigUint, times: u64) -> Self {
        Self { value, times, curves_tried: 0 }
    }

    /// Turns the piece into primes, or into smaller pieces.
    fn split(
        mut self,
        pending: &mut Vec<Self>,
        factors: &mut Factors,
        budget: &Budget,
    ) -> Stoppable<()> {
        if let Some(word) = self.value.to_u64() {
            for prime in factor_word(word) {
                factors.push(prime.into(), self.times);
            }
            return Ok(());
        }
        if let Some(Power { root, degree }) = special_forms::as_power(&self.value, budget)? {
            pending.push(Self { value: root, times: self.times * u64::from(degree), ..self });
            return Ok(());
        }
        let ring = ring::modulo(&self.value);
        if ring.is_probable_prime(budget)? {
            factors.push(self.value, self.times);
            return Ok(());
        }
        let divisor = self.proper_divisor(&*ring, budget)?;
        let repeats = trial_division::remove_powers(&mut self.value, &divisor, budget)?;
        // The divisor's own factors may all be small, so its search starts afresh.
        pending.push(Self::new(divisor, self.times * repeats));
        pending.push(self);
        Ok(())
    }

    /// For a composite that is no perfect power.
    fn proper_divisor(&mut self, ring: &dyn Ring, budget: &Budget) -> Stoppable<BigUint> {
        let n = &self.value;
        if self.curves_tried == 0
            && let Some(divisor) = ring.rho(budget)?
        {
            return Ok(divisor);
        }
        if n.bits() > SPECIAL_FORM_BITS
            && let Some(divisor) = special_forms::close_divisor(n)
        {
            return Ok(divisor);
        }
        match ecm::find_divisor(ring, n.bits(), &mut self.curves_tried, budget)? {
            Some(divisor) => Ok(divisor),
            None => siqs::find_divisor(n, budget),
        }
    }
}

fn gcd(a: &BigUint, b: &BigUint) -> BigUint {
    crate::math::gcd::gcd(&a.clone().into(), &b.clone().into()).into_parts().1
}
