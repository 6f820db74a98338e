//! Pollard's rho method (1975), in Brent's form (1980).
//!
//! Modulo a prime factor p, the sequence x, x^2 + c, ... repeats after about sqrt(p) steps. The
//! difference of two terms that are equal modulo p then shares p with n.

use super::limbs::{self, Limbs};
use super::montgomery::Montgomery;
use crate::limits::{Budget, Stoppable};

/// The differences are multiplied together, so that one gcd serves this many.
const BATCH: u64 = 128;

/// A proper divisor, if the sequence with this c gives one by a cycle of at most `longest` steps.
pub fn find_divisor<L: Limbs>(
    ring: &Montgomery<L>,
    c: u64,
    longest: u64,
    budget: &Budget,
) -> Stoppable<Option<L>> {
    let c = ring.residue(c);
    let step = |term: &L| ring.subtract(&ring.square(term), &c);
    let mut term = ring.residue(3);
    let mut length = 32;
    while length <= longest {
        // This term is compared with each of the next `length`.
        let saved = term.clone();
        for _ in 0..length.div_ceil(BATCH) {
            let batch_start = term.clone();
            let mut product = ring.one.clone();
            for _ in 0..length.min(BATCH) {
                budget.check()?;
                term = step(&term);
                product = ring.multiply(&product, &ring.subtract(&term, &saved));
            }
            let mut divisor = ring.gcd(&product, budget)?;
            if limbs::is_one(divisor.as_ref()) {
                continue;
            }
            if divisor == ring.modulus {
                // Every factor came in one batch, so it is gone through again a step at a time.
                term = batch_start;
                loop {
                    term = step(&term);
                    divisor = ring.gcd(&ring.subtract(&term, &saved), budget)?;
                    if !limbs::is_one(divisor.as_ref()) {
                        break;
                    }
                }
            }
            return Ok((divisor != ring.modulus).then_some(divisor));
        }
        length *= 2;
    }
    Ok(None)
}
