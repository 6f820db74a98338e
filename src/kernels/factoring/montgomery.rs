//! Arithmetic modulo an odd number n, without division (Montgomery, 1985).
//!
//! Let R be 2^64 to the number of limbs. The residue x is kept as xR mod n. The product of two such
//! has an R too many, which is removed a limb at a time: add the multiple of n that makes the
//! lowest limb zero, and drop that limb.

use std::hint::select_unpredictable;

use num_bigint::BigUint;

use super::limbs::{self, Limbs};
use crate::limits::{Budget, Stop, Stoppable};

pub struct Montgomery<L> {
    pub modulus: L,
    /// The residue 1, which is R mod n.
    pub one: L,
    r_squared: L,
    /// 1/n modulo 2^64.
    inverse: u64,
}

/// Why work modulo n ended early.
pub enum Halt<L> {
    /// A residue had this divisor in common with n. It may be n itself.
    Divisor(L),
    Stopped(Stop),
}

impl<L> From<Stop> for Halt<L> {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

impl Montgomery<[u64; 1]> {
    pub fn for_word(n: u64) -> Self {
        let one = n.wrapping_neg() % n;
        let r_squared = (u128::from(one).pow(2) % u128::from(n)) as u64;
        Self { modulus: [n], one: [one], r_squared: [r_squared], inverse: limbs::word_inverse(n) }
    }
}

impl<L: Limbs> Montgomery<L> {
    /// For an odd n above 1 that fits in `L`.
    pub fn new(n: &BigUint) -> Self {
        let modulus = L::from_big(n, n.iter_u64_digits().len());
        let length = modulus.as_ref().len();
        let one = (BigUint::from(1u8) << (64 * length)) % n;
        Self {
            r_squared: L::from_big(&(&one * &one % n), length),
            one: L::from_big(&one, length),
            inverse: limbs::word_inverse(modulus.as_ref()[0]),
            modulus,
        }
    }

    #[inline(always)]
    pub fn zero(&self) -> L {
        L::zero(self.modulus.as_ref().len())
    }

    pub fn residue(&self, value: u64) -> L {
        let mut plain = self.zero();
        plain.as_mut()[0] = value;
        self.multiply(&self.r_squared, &plain)
    }

    #[inline(always)]
    pub fn add(&self, a: &L, b: &L) -> L {
        let mut sum = a.clone();
        let carry = limbs::add(sum.as_mut(), b.as_ref());
        self.reduced(sum, carry)
    }

    #[inline(always)]
    pub fn subtract(&self, a: &L, b: &L) -> L {
        let mut difference = a.clone();
        let borrow = limbs::subtract(difference.as_mut(), b.as_ref());
        limbs::add_if(borrow, difference.as_mut(), self.modulus.as_ref());
        difference
    }

    /// Brings a number below 2n, whose top bit is `carry`, below n.
    #[inline(always)]
    fn reduced(&self, mut value: L, carry: bool) -> L {
        let borrow = limbs::subtract(value.as_mut(), self.modulus.as_ref());
        limbs::add_if(borrow & !carry, value.as_mut(), self.modulus.as_ref());
        value
    }

    #[inline]
    pub fn multiply(&self, a: &L, b: &L) -> L {
        let n = self.modulus.as_ref();
        let length = n.len();
        let a = &a.as_ref()[..length];
        let mut result = self.zero();
        let sum = &mut result.as_mut()[..length];
        if length == 1 {
            sum[0] = self.multiply_words(a[0], b.as_ref()[0]);
            return result;
        }
        let mut top = false;
        for &digit in b.as_ref() {
            let (lowest, mut product_carry) = a[0].carrying_mul(digit, sum[0]);
            let multiple = lowest.wrapping_mul(self.inverse.wrapping_neg());
            let (_, mut multiple_carry) = n[0].carrying_mul(multiple, lowest);
            for i in 1..length {
                (sum[i], product_carry) = a[i].carrying_mul_add(digit, sum[i], product_carry);
                (sum[i - 1], multiple_carry) =
                    n[i].carrying_mul_add(multiple, sum[i], multiple_carry);
            }
            (sum[length - 1], top) = product_carry.carrying_add(multiple_carry, top);
        }
        self.reduced(result, top)
    }

    /// With one limb it is quicker to subtract the multiple of n, since nothing is carried.
    #[inline(always)]
    fn multiply_words(&self, a: u64, b: u64) -> u64 {
        let n = self.modulus.as_ref()[0];
        let (low, high) = a.carrying_mul(b, 0);
        let (_, multiple_high) = low.wrapping_mul(self.inverse).carrying_mul(n, 0);
        let (difference, borrow) = high.overflowing_sub(multiple_high);
        select_unpredictable(borrow, difference.wrapping_add(n), difference)
    }

    #[inline(always)]
    pub fn square(&self, a: &L) -> L {
        self.multiply(a, a)
    }

    /// The greatest common divisor of a residue and n, by the binary method (Stein, 1967).
    pub fn gcd(&self, a: &L, budget: &Budget) -> Stoppable<L> {
        let mut rest = a.clone();
        let mut odd = self.modulus.clone();
        while !limbs::is_zero(rest.as_ref()) {
            budget.check()?;
            remove_twos(rest.as_mut(), |_| ());
            let is_less = limbs::is_less(rest.as_ref(), odd.as_ref());
            swap_if(is_less, &mut rest, &mut odd);
            limbs::subtract(rest.as_mut(), odd.as_ref());
        }
        Ok(odd)
    }

    /// The inverse of a residue, by the same method extended.
    pub fn invert(&self, a: &L, budget: &Budget) -> Result<L, Halt<L>> {
        let mut rest = a.clone();
        let mut odd = self.modulus.clone();
        // Throughout, each of the two is its cofactor times a, over R squared.
        let mut rest_cofactor = self.r_squared.clone();
        let mut odd_cofactor = self.zero();
        while !limbs::is_zero(rest.as_ref()) {
            budget.check()?;
            remove_twos(rest.as_mut(), |count| self.halve(&mut rest_cofactor, count));
            let is_less = limbs::is_less(rest.as_ref(), odd.as_ref());
            swap_if(is_less, &mut rest, &mut odd);
            swap_if(is_less, &mut rest_cofactor, &mut odd_cofactor);
            limbs::subtract(rest.as_mut(), odd.as_ref());
            rest_cofactor = self.subtract(&rest_cofactor, &odd_cofactor);
        }
        if limbs::is_one(odd.as_ref()) { Ok(odd_cofactor) } else { Err(Halt::Divisor(odd)) }
    }

    /// Halves a residue fewer than 64 times.
    #[inline(always)]
    fn halve(&self, value: &mut L, times: u32) {
        let value = value.as_mut();
        let multiple = value[0].wrapping_mul(self.inverse.wrapping_neg()) & ((1 << times) - 1);
        let top = limbs::add_multiple(value, self.modulus.as_ref(), multiple);
        limbs::shift_right(value, times, top);
    }
}

/// Makes a positive number odd, and tells `removed` of each shift.
#[inline(always)]
fn remove_twos(value: &mut [u64], mut removed: impl FnMut(u32)) {
    loop {
        let count = (value[0] | 1 << 63).trailing_zeros();
        limbs::shift_right(value, count, 0);
        removed(count);
        if value[0] % 2 == 1 {
            return;
        }
    }
}

/// Without a branch, which would be mispredicted half of the time.
#[inline(always)]
pub fn swap_if<L: Limbs>(condition: bool, a: &mut L, b: &mut L) {
    for (a, b) in a.as_mut().iter_mut().zip(b.as_mut()) {
        let change = select_unpredictable(condition, *a ^ *b, 0);
        *a ^= change;
        *b ^= change;
    }
}

#[cfg(test)]
mod tests {
    use num_integer::Integer;

    use super::*;
    use crate::math::random::Random;

    fn agrees_with_big_integers<L: Limbs>(bits: usize) {
        let mut random = Random::new(1985);
        let budget = Budget::default();
        let bound = BigUint::from(1u8) << bits;
        for round in 0..200 {
            // The largest modulus makes every carry happen.
            let drawn = if round < 20 { &bound - 1u8 } else { random.below_big(&bound) };
            let n = drawn | BigUint::from(3u8);
            let ring = Montgomery::<L>::new(&n);
            let length = ring.modulus.as_ref().len();
            let residue = |x: &BigUint| L::from_big(&((x << (64 * length)) % &n), length);
            let a = (random.below_big(&n) << random.below(80)) % &n;
            let b = &n - 1u8 - (random.below_big(&n) >> random.below(2 * bits));
            assert!(ring.multiply(&residue(&a), &residue(&b)) == residue(&(&a * &b)));
            assert!(ring.add(&residue(&a), &residue(&b)) == residue(&(&a + &b)));
            assert!(ring.subtract(&residue(&a), &residue(&b)) == residue(&(&a + &n - &b)));
            assert!(ring.residue(round) == residue(&round.into()));
            let gcd = L::from_big(&a.gcd(&n), length);
            assert!(ring.gcd(&residue(&a), &budget) == Ok(gcd.clone()));
            match ring.invert(&residue(&a), &budget) {
                Ok(inverse) => assert!(ring.multiply(&inverse, &residue(&a)) == ring.one),
                Err(halt) => assert!(matches!(halt, Halt::Divisor(divisor) if divisor == gcd)),
            }
        }
    }

    #[test]
    fn every_size_agrees_with_big_integers() {
        agrees_with_big_integers::<[u64; 1]>(64);
        agrees_with_big_integers::<[u64; 2]>(70);
        agrees_with_big_integers::<[u64; 2]>(128);
        agrees_with_big_integers::<[u64; 6]>(300);
        agrees_with_big_integers::<Vec<u64>>(640);
    }
}
