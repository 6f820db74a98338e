//! Arithmetic modulo primes just below 2^61, and the way back from a residue to a fraction.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Signed, Zero};

use crate::limits::{Budget, Stoppable};
use crate::math::gcd::leading_steps;
use crate::math::primes::is_prime;

const BITS: u32 = 61;
/// Each prime has more bits than this.
pub const SURE_BITS: f64 = 60.99;

#[derive(Clone, Copy)]
pub struct Field {
    pub prime: u64,
}

impl Field {
    /// Not that of 2^61 - 1, which is a term of too many sequences.
    pub const FIRST: Self = Self { prime: (1 << BITS) - 31 };

    /// From the first downwards. There are some 400,000.
    pub fn all() -> impl Iterator<Item = Self> {
        let candidates = ((1 << BITS) - (1 << 24)..Self::FIRST.prime).rev();
        let later = candidates.filter(|&it| it % 2 == 1 && is_prime(&BigUint::from(it)));
        [Self::FIRST].into_iter().chain(later.map(|prime| Self { prime }))
    }

    /// 2^61 leaves a small remainder, so the high bits are folded onto the low ones.
    #[inline(always)]
    pub fn reduce(self, wide: u128) -> u64 {
        const LOW: u64 = (1 << BITS) - 1;
        let remainder = (1 << BITS) - self.prime;
        let once = (wide >> BITS) * u128::from(remainder) + u128::from(wide as u64 & LOW);
        let twice = (once >> BITS) as u64 * remainder + (once as u64 & LOW);
        twice.min(twice.wrapping_sub(self.prime))
    }

    /// `sum + a * b`.
    #[inline(always)]
    pub fn add_product(self, sum: u64, a: u64, b: u64) -> u64 {
        self.reduce(u128::from(sum) + u128::from(a) * u128::from(b))
    }

    #[inline(always)]
    pub fn product(self, a: u64, b: u64) -> u64 {
        self.add_product(0, a, b)
    }

    #[inline(always)]
    pub fn negated(self, a: u64) -> u64 {
        if a == 0 { 0 } else { self.prime - a }
    }

    pub fn difference(self, a: u64, b: u64) -> u64 {
        self.reduce(u128::from(a + self.negated(b)))
    }

    /// `None` for 0.
    pub fn inverse(self, a: u64) -> Option<u64> {
        let bezout = (a != 0).then(|| (a as i64).extended_gcd(&(self.prime as i64)))?;
        Some(bezout.x.rem_euclid(self.prime as i64) as u64)
    }

    pub fn of_integer(self, n: &BigInt) -> u64 {
        let words = n.iter_u64_digits().rev();
        let size =
            words.fold(0, |high, word| self.reduce(u128::from(high) << 64 | u128::from(word)));
        if n.is_negative() { self.negated(size) } else { size }
    }

    /// `None` if the prime divides its denominator.
    pub fn of_fraction(self, x: &BigRational) -> Option<u64> {
        let top = self.of_integer(x.numer());
        if x.is_integer() {
            return Some(top);
        }
        Some(self.product(top, self.inverse(self.of_integer(x.denom()))?))
    }
}

/// Finds fractions from their residues, by Euclid's algorithm stopped halfway (Wang, 1981). Those
/// of one system mostly share a denominator, which makes all but the first quick.
///
/// The answers are the right ones if the modulus is more than twice the product of the bound on the
/// numerators and the least common denominator.
pub struct Reconstruction<'a> {
    modulus: &'a BigInt,
    numerator_bits: u64,
    /// Common to all the fractions so far.
    pub denominator: BigInt,
}

impl<'a> Reconstruction<'a> {
    /// Over the least common denominator, no numerator has more than so many bits.
    pub fn new(modulus: &'a BigInt, numerator_bits: u64) -> Self {
        Self { modulus, numerator_bits, denominator: BigInt::one() }
    }

    /// The numerator of the next fraction, over the `denominator` as it then is.
    pub fn numerator(&mut self, residue: &BigInt, budget: &Budget) -> Stoppable<BigInt> {
        let mut remainders =
            [self.modulus.clone(), (residue * &self.denominator).mod_floor(self.modulus)];
        let mut factors = [BigInt::zero(), BigInt::one()];
        while remainders[1].bits() > self.numerator_bits {
            budget.check()?;
            // Far from the end, many steps are taken at once.
            if remainders[1].bits() > self.numerator_bits + 128
                && let Some(steps) =
                    leading_steps(remainders[0].magnitude(), remainders[1].magnitude())
            {
                let stepped = |pair: &[BigInt; 2]| steps.map(|[a, b]| &pair[0] * a + &pair[1] * b);
                remainders = stepped(&remainders);
                factors = stepped(&factors);
                continue;
            }
            let (quotient, rest) = remainders[0].div_rem(&remainders[1]);
            remainders[0] = rest;
            remainders.swap(0, 1);
            let change = quotient * &factors[1];
            factors[0] -= change;
            factors.swap(0, 1);
        }
        let ([_, numerator], [_, factor]) = (remainders, factors);
        self.denominator *= factor.abs();
        Ok(if factor.is_negative() { -numerator } else { numerator })
    }

    /// The numerators of all these over one denominator, if numerators and denominator each fit
    /// half the modulus with some bits to spare. They may still be wrong, so the caller checks
    /// them.
    pub fn of_small(
        residues: impl Iterator<Item = BigInt>,
        modulus: &BigInt,
        budget: &Budget,
    ) -> Stoppable<Option<(Vec<BigInt>, BigInt)>> {
        let half = modulus.bits() / 2 - 2;
        let mut reconstruction = Reconstruction::new(modulus, half);
        let mut fractions = Vec::new();
        for residue in residues {
            let numerator = reconstruction.numerator(&residue, budget)?;
            if reconstruction.denominator.bits() > half {
                return Ok(None);
            }
            fractions.push((numerator, reconstruction.denominator.clone()));
        }
        let common = reconstruction.denominator;
        let numerators = fractions.into_iter().map(|(top, bottom)| top * (&common / bottom));
        Ok(Some((numerators.collect(), common)))
    }
}
