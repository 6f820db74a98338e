//! Integers of 192 bits, which hold the values of polynomials without allocating.

use num_bigint::{BigInt, BigUint, Sign};

use crate::kernels::factoring::limbs::{self, Limbs};

/// In two's complement. Arithmetic wraps, so only a final result has to fit.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Wide([u64; 3]);

impl From<&BigInt> for Wide {
    fn from(n: &BigInt) -> Self {
        let magnitude = Self(Limbs::from_big(n.magnitude(), 3));
        if n.sign() == Sign::Minus { magnitude.negated() } else { magnitude }
    }
}

impl Wide {
    pub fn times_plus(self, factor: u32, mut addend: Self) -> Self {
        limbs::add_multiple(&mut addend.0, &self.0, factor.into());
        addend
    }

    pub fn is_negative(self) -> bool {
        self.0[2] >> 63 == 1
    }

    pub fn abs(self) -> Self {
        if self.is_negative() { self.negated() } else { self }
    }

    fn negated(self) -> Self {
        let mut result = [0; 3];
        limbs::subtract(&mut result, &self.0);
        Self(result)
    }

    // The rest is for numbers that are not negative.

    pub fn to_big(self) -> BigUint {
        limbs::to_big(&self.0)
    }

    pub fn to_u32(self) -> Option<u32> {
        u32::try_from(self.0[0]).ok().filter(|_| limbs::is_zero(&self.0[1..]))
    }

    pub fn bits(self) -> u32 {
        let top = self.0.iter().rposition(|&limb| limb != 0);
        top.map_or(0, |top| 64 * top as u32 + self.0[top].ilog2() + 1)
    }

    /// Makes the number odd, and tells how many twos that took; unless they fill a whole limb.
    pub fn remove_twos(&mut self) -> Option<u32> {
        let twos = (self.0[0] != 0).then_some(self.0[0].trailing_zeros())?;
        limbs::shift_right(&mut self.0, twos, 0);
        Some(twos)
    }

    /// The quotient by an odd divisor, if nothing is left over. It is found from the lowest limb
    /// up, with the divisor's inverse modulo 2^64 in place of a division (Jebelean, 1993).
    #[inline]
    pub fn divided_exactly(mut self, divisor: u32, inverse: u64) -> Option<Self> {
        let mut owed = 0;
        for limb in &mut self.0 {
            let (rest, borrow) = limb.overflowing_sub(owed);
            *limb = rest.wrapping_mul(inverse);
            owed = limb.carrying_mul(divisor.into(), 0).1 + u64::from(borrow);
        }
        (owed == 0).then_some(self)
    }
}
