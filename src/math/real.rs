//! Functions of exact numbers whose results are floats.
//!
//! Rounding the argument first can lose the whole answer: 10^23 as a float is off by millions of
//! turns of a sine, and 1 + 1/10^20 becomes 1. So each function here takes the argument apart
//! exactly, and rounds only a part to which the result is not sensitive.

use std::f64::consts::LN_2;
use std::sync::LazyLock;

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive, Zero};

use super::fixed_point;
use super::integers::round_half_even;
use crate::limits::Budget;

/// The nearest float, which may be infinite or zero. The fraction need not be in lowest terms.
pub fn quotient(top: BigInt, bottom: BigInt) -> f64 {
    nearest(&BigRational::new_raw(top, bottom))
}

pub fn nearest(x: &BigRational) -> f64 {
    x.to_f64().expect("a denominator is not zero")
}

/// `x * 2^exponent`, without the overflow of the power alone.
fn scaled(x: f64, exponent: i64) -> f64 {
    let exponent = exponent.clamp(-3000, 3000) as i32;
    let third = exponent / 3;
    x * 2f64.powi(third) * 2f64.powi(third) * 2f64.powi(exponent - 2 * third)
}

/// The top and bottom of `x / 2^exponent`.
fn unscaled(x: &BigRational, exponent: i64) -> (BigInt, BigInt) {
    (x.numer() << (-exponent).max(0), x.denom() << exponent.max(0))
}

/// The base-2 logarithm of a number's size, to within 1.
fn binary_exponent(x: &BigRational) -> i64 {
    x.numer().bits() as i64 - x.denom().bits() as i64
}

/// What is left of `x` when the finite float `near` is taken from it.
fn excess(x: &BigRational, near: f64) -> f64 {
    let near = BigRational::from_float(near).expect("the float is finite");
    quotient(x.numer() * near.denom() - near.numer() * x.denom(), x.denom() * near.denom())
}

/// `x` is not negative.
pub fn sqrt(x: &BigRational) -> f64 {
    // An integer root of 100 bits or so is rounded as the true root would be.
    let half = binary_exponent(x) / 2 - 100;
    let (top, bottom) = unscaled(x, 2 * half);
    let (square, rest) = top.div_rem(&bottom);
    let root = square.sqrt();
    let is_exact = rest.is_zero() && &root * &root == square;
    // A last bit that is set when anything was cut off keeps a near tie from rounding as a tie.
    let sticky = root * 2u8 + u8::from(!is_exact);
    scaled(nearest(&sticky.into()), half - 1)
}

/// `x` is positive.
pub fn ln(x: &BigRational) -> f64 {
    let near = nearest(x);
    // Near 1, rounding the argument would lose the digits that make the logarithm.
    if (0.5..2.0).contains(&near) {
        return excess(x, 1.0).ln_1p();
    }
    if near.is_normal() {
        return near.ln();
    }
    let exponent = binary_exponent(x);
    let (top, bottom) = unscaled(x, exponent);
    quotient(top, bottom).ln() + exponent as f64 * LN_2
}

pub fn exp(x: &BigRational) -> f64 {
    let near = nearest(x);
    let rough = near.exp();
    if rough.is_normal() { rough + rough * excess(x, near) } else { rough }
}

/// An exact base to a finite float power; NaN if the result is not real.
pub fn power_of_exact(base: &BigRational, exponent: f64) -> f64 {
    let sign = if base.is_negative() { (-1f64).powf(exponent) } else { 1.0 };
    let base = base.abs();
    let near = nearest(&base);
    if near.is_normal() {
        // base = near * (1 + error), and the second factor's power is a small correction.
        let correction = exponent * excess(&base, near) / near;
        if correction.abs() > 1e-3 {
            return sign * (exponent * ln(&base)).exp();
        }
        let rough = near.powf(exponent);
        return sign * if rough.is_normal() { rough + rough * correction.exp_m1() } else { rough };
    }
    // base = m * 2^e, and e * exponent is split into a whole part and a small one.
    let twos = binary_exponent(&base);
    let product = twos as f64 * exponent;
    if product.abs() > 3000.0 {
        return sign * product.exp2();
    }
    let (top, bottom) = unscaled(&base, twos);
    let small = (twos as f64).mul_add(exponent, -product.round());
    sign * scaled(quotient(top, bottom).powf(exponent) * small.exp2(), product.round() as i64)
}

/// A finite float to a power that is not whole; NaN if the base is negative.
pub fn power_by_fraction(base: f64, exponent: &BigRational) -> f64 {
    if base < 0.0 {
        return f64::NAN;
    }
    let near = nearest(exponent);
    if base == 0.0 || near.is_infinite() {
        return base.powf(if exponent.is_negative() { f64::NEG_INFINITY } else { f64::INFINITY });
    }
    let rough = base.powf(near);
    if rough.is_normal() { rough + rough * excess(exponent, near) * base.ln() } else { rough }
}

/// `2^bits * π / 2`, to within 2.
fn half_pi(bits: u64) -> BigInt {
    fixed_point::pi(bits - 1, &Budget::default()).expect("nothing stops a budget of its own")
}

/// `x` as a number of quarter turns, modulo 4, and an angle of at most an eighth of a turn.
fn quarter_turns(x: &BigRational) -> (u8, f64) {
    const USUAL_BITS: u64 = 256;
    static USUAL: LazyLock<BigInt> = LazyLock::new(|| half_pi(USUAL_BITS));
    let mut bits = USUAL_BITS.max(binary_exponent(x).max(0) as u64 + 128);
    loop {
        let quarter = if bits == USUAL_BITS { USUAL.clone() } else { half_pi(bits) } * x.denom();
        let angle = x.numer() << bits;
        let turns = round_half_even(&angle, &quarter);
        let rest = angle - &turns * quarter;
        // Each turn brings an error of 2 * denominator, which must lie far below what is left.
        if turns.is_zero() || rest.bits() > turns.bits() + x.denom().bits() + 64 {
            let turns = turns.mod_floor(&4.into()).to_u8().expect("it is below 4");
            return (turns, quotient(rest, x.denom() << bits));
        }
        bits *= 2;
    }
}

/// The sine of `x` and `more` quarter turns.
fn sine_after(x: &BigRational, more: u8) -> f64 {
    let (turns, angle) = quarter_turns(x);
    match (turns + more) % 4 {
        0 => angle.sin(),
        1 => angle.cos(),
        2 => -angle.sin(),
        _ => -angle.cos(),
    }
}

pub fn sin(x: &BigRational) -> f64 {
    sine_after(x, 0)
}

pub fn cos(x: &BigRational) -> f64 {
    sine_after(x, 1)
}

#[test]
fn on_a_float_each_agrees_with_the_standard_library() {
    let mut random = super::random::Random::new(1);
    let close = |ours: f64, theirs: f64| (ours - theirs).abs() <= theirs.abs() * 1e-15;
    for _ in 0..300 {
        let x = scaled(random.unit() + 0.01, random.below(400) as i64 - 200);
        let exact = BigRational::from_float(x).unwrap();
        assert_eq!(sqrt(&exact), x.sqrt());
        assert!(close(ln(&exact), x.ln()), "{x}");
        assert!(close(sin(&exact), x.sin()) && close(cos(&-&exact), x.cos()), "{x}");
        assert!(close(power_of_exact(&exact, -1.5), x.powf(-1.5)), "{x}");
    }
}
