//! Natural numbers as limbs: digits in base 2^64, the least significant first.
//!
//! The functions take slices of equal length. Given arrays, they are inlined and unrolled.

use num_bigint::BigUint;

/// An array for a number of a common size, or a vector for one of any size.
pub trait Limbs: AsRef<[u64]> + AsMut<[u64]> + Clone + PartialEq + Send + Sync {
    /// Zero, in at least `length` limbs.
    fn zero(length: usize) -> Self;

    /// The number must fit.
    fn from_big(n: &BigUint, length: usize) -> Self {
        let mut limbs = Self::zero(length);
        for (limb, digit) in limbs.as_mut().iter_mut().zip(n.iter_u64_digits()) {
            *limb = digit;
        }
        limbs
    }
}

impl<const LENGTH: usize> Limbs for [u64; LENGTH] {
    #[inline(always)]
    fn zero(_: usize) -> Self {
        [0; LENGTH]
    }
}

impl Limbs for Vec<u64> {
    fn zero(length: usize) -> Self {
        vec![0; length]
    }
}

pub fn to_big(limbs: &[u64]) -> BigUint {
    BigUint::new(limbs.iter().flat_map(|&limb| [limb as u32, (limb >> 32) as u32]).collect())
}

#[inline(always)]
pub fn is_zero(limbs: &[u64]) -> bool {
    limbs.iter().all(|&limb| limb == 0)
}

#[inline(always)]
pub fn is_one(limbs: &[u64]) -> bool {
    limbs[0] == 1 && is_zero(&limbs[1..])
}

#[inline(always)]
pub fn is_less(a: &[u64], b: &[u64]) -> bool {
    a.iter().zip(b).fold(false, |borrow, (&a, &b)| a.borrowing_sub(b, borrow).1)
}

/// `a += b` if the condition holds, without a branch. Gives the carry.
#[inline(always)]
pub fn add_if(condition: bool, a: &mut [u64], b: &[u64]) -> bool {
    let mut carry = false;
    for (a, &b) in a.iter_mut().zip(b) {
        let addend = std::hint::select_unpredictable(condition, b, 0);
        (*a, carry) = a.carrying_add(addend, carry);
    }
    carry
}

/// `a += b`. Gives the carry.
#[inline(always)]
pub fn add(a: &mut [u64], b: &[u64]) -> bool {
    add_if(true, a, b)
}

/// `a -= b`. Gives the borrow.
#[inline(always)]
pub fn subtract(a: &mut [u64], b: &[u64]) -> bool {
    let mut borrow = false;
    for (a, &b) in a.iter_mut().zip(b) {
        (*a, borrow) = a.borrowing_sub(b, borrow);
    }
    borrow
}

/// `a += b * factor`. Gives the limb that is carried out.
#[inline(always)]
pub fn add_multiple(a: &mut [u64], b: &[u64], factor: u64) -> u64 {
    let mut carry = 0;
    for (a, &b) in a.iter_mut().zip(b) {
        (*a, carry) = b.carrying_mul_add(factor, *a, carry);
    }
    carry
}

/// Shifts right by fewer than 64 bits, as if `top` were one more limb.
#[inline(always)]
pub fn shift_right(limbs: &mut [u64], bits: u32, mut top: u64) {
    for limb in limbs.iter_mut().rev() {
        let both = u128::from(top) << 64 | u128::from(*limb);
        top = *limb;
        *limb = (both >> (bits % 64)) as u64;
    }
}

/// The inverse of an odd number modulo 2^64.
pub const fn word_inverse(odd: u64) -> u64 {
    // An odd number is its own inverse modulo 8, and each step of Newton's doubles the good bits.
    let mut inverse = odd;
    while odd.wrapping_mul(inverse) != 1 {
        inverse = inverse.wrapping_mul(2u64.wrapping_sub(odd.wrapping_mul(inverse)));
    }
    inverse
}
