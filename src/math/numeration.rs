//! Numbers in positive, negative and balanced bases. Digits come most significant first.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

use crate::limits::{Budget, Stop, Stoppable};

const LONGEST_FRACTION: usize = 10_000_000;

/// The digits in any base from 2.
pub fn digits(n: &BigUint, base: &BigUint, budget: &Budget) -> Stoppable<Vec<BigUint>> {
    budget.reserve_items::<BigUint>((n.bits() / (base.bits() - 1)) as usize)?;
    // The library takes larger radixes without complaint, and gives wrong digits.
    if let Some(radix) = base.to_u32().filter(|&radix| radix <= 256) {
        return Ok(n.to_radix_be(radix).into_iter().map(Into::into).collect());
    }
    let mut rest = n.clone();
    let mut digits = Vec::new();
    while digits.is_empty() || !rest.is_zero() {
        budget.check()?;
        let (quotient, digit) = rest.div_rem(base);
        rest = quotient;
        digits.push(digit);
    }
    digits.reverse();
    Ok(digits)
}

/// The digits of any integer, each from `least` to `least + |base| - 1`: for a negative base, or a
/// balanced one.
pub fn signless_digits(n: &BigInt, base: i32, least: i32, budget: &Budget) -> Stoppable<Vec<i32>> {
    let mut rest = n.clone();
    let mut digits = Vec::new();
    while digits.is_empty() || !rest.is_zero() {
        budget.check()?;
        let remainder = (&rest - least).mod_floor(&base.abs().into());
        let digit = remainder.to_i32().expect("a remainder is below the base") + least;
        rest = (rest - digit) / base;
        digits.push(digit);
    }
    digits.reverse();
    Ok(digits)
}

/// The digits after the point of a fraction in lowest terms between 0 and 1: those that come once,
/// and those that repeat. The base is at most 36.
pub fn expansion(
    mut rest: BigUint,
    denominator: &BigUint,
    base: u32,
    budget: &Budget,
) -> Stoppable<[Vec<u8>; 2]> {
    let mut written = 0;
    let mut next_digit = |rest: &mut BigUint| {
        budget.check()?;
        written += 1;
        if written > LONGEST_FRACTION {
            return Err(Stop::TooLarge(
                "a fraction is written with at most 10,000,000 digits after the point",
            ));
        }
        let (digit, left) = (&*rest * base).div_rem(denominator);
        *rest = left;
        Ok(digit.to_u8().expect("a digit is below the base"))
    };
    // The period starts once the factors that the denominator shares with the base are used up.
    let mut once = Vec::new();
    let mut repeating = Vec::new();
    let mut coprime = denominator.clone();
    loop {
        let shared = (&coprime % base).gcd(&base.into());
        if shared.is_one() {
            break;
        }
        coprime /= shared;
        once.push(next_digit(&mut rest)?);
    }
    let start = rest.clone();
    while !rest.is_zero() && (repeating.is_empty() || rest != start) {
        repeating.push(next_digit(&mut rest)?);
    }
    Ok([once, repeating])
}

/// The number with these digits, joined in pairs so that long numbers take less than quadratic
/// time.
pub fn from_digits(mut digits: Vec<BigInt>, base: &BigInt) -> BigInt {
    let mut weight = base.clone();
    digits.reverse();
    while digits.len() > 1 {
        let join = |pair: &[BigInt]| {
            pair.iter().rev().fold(BigInt::ZERO, |high, low| high * &weight + low)
        };
        digits = digits.chunks(2).map(join).collect();
        // The last square would be the costliest, and is never used.
        if digits.len() > 1 {
            weight = weight.abs().pow(2);
        }
    }
    digits.pop().unwrap_or(BigInt::ZERO)
}
