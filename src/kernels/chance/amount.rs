//! Fractions that are added without being reduced. The denominators along a walk mostly divide one
//! another, so their common multiple is found at once, where lowest terms would take long.

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Zero};

use crate::math::gcd::{self, made_coprime};
use crate::math::linear::lifting::Quotient;

/// A fraction this short is reduced all the same.
const SHORT_BITS: u64 = 128;

#[derive(Clone)]
pub struct Amount {
    top: BigInt,
    bottom: BigInt,
}

impl Default for Amount {
    fn default() -> Self {
        Self { top: BigInt::ZERO, bottom: BigInt::one() }
    }
}

/// As `made_coprime`, for two positive numbers of which one is likely to divide the other.
fn cofactors(a: &BigInt, b: &BigInt) -> [BigInt; 2] {
    if a < b {
        let [of_b, of_a] = cofactors(b, a);
        return [of_a, of_b];
    }
    match a.div_rem(b) {
        (quotient, rest) if rest.is_zero() => [quotient, BigInt::one()],
        _ => made_coprime(a, b),
    }
}

impl Amount {
    pub fn new((top, bottom): Quotient) -> Self {
        let [top, bottom] =
            if bottom.bits() <= SHORT_BITS { made_coprime(&top, &bottom) } else { [top, bottom] };
        Self { top, bottom }
    }

    pub fn add(&mut self, other: Self) {
        if self.top.is_zero() {
            *self = other;
        } else if self.bottom == other.bottom {
            *self = Self::new((other.top + &self.top, other.bottom));
        } else {
            let [own, others] = cofactors(&self.bottom, &other.bottom);
            *self = Self::new((&self.top * others + other.top * &own, other.bottom * own));
        }
    }

    pub fn times(&self, factor: &BigInt) -> Self {
        if factor.is_one() {
            return self.clone();
        }
        let [factor, bottom] = made_coprime(factor, &self.bottom);
        Self { top: &self.top * factor, bottom }
    }

    pub fn over(self, divisor: &BigInt) -> Self {
        let [top, divisor] = made_coprime(&self.top, divisor);
        Self { top, bottom: self.bottom * divisor }
    }

    /// Their numerators, and that denominator.
    pub fn over_one_denominator(amounts: Vec<Self>) -> (Vec<BigInt>, BigInt) {
        let mut common = BigInt::one();
        for amount in amounts.iter().filter(|amount| !amount.top.is_zero()) {
            let [_, more] = cofactors(&common, &amount.bottom);
            common *= more;
        }
        let top = |Self { top, bottom }| if top.is_zero() { top } else { top * (&common / bottom) };
        (amounts.into_iter().map(top).collect(), common)
    }

    pub fn in_lowest_terms(self) -> BigRational {
        gcd::in_lowest_terms(&self.top, &self.bottom)
    }
}
