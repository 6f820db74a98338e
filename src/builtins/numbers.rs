//! Numbers of every kind: conversion, rounding, and the terms of a fraction.

use std::str::FromStr;

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Pow, Zero};

use super::declare::builtins;
use crate::math::integers::round_half_even;
use crate::math::real;
use crate::report::{Result, fail};
use crate::value::{Cx, FromValue, List, Value, expected, floats, number};

/// Any finite number, exactly.
pub(super) struct Exact(pub BigRational);

impl FromValue for Exact {
    fn from_value(_: Cx, value: Value) -> Result<Self> {
        let exact = if let Value::Float(x) = value {
            BigRational::from_float(x.get())
        } else {
            number::rational(&value)
        };
        exact.map(Self).ok_or_else(|| expected("a finite number", &value))
    }
}

impl Exact {
    fn rounded(self, round: fn(&BigRational) -> BigInt) -> Result<BigInt> {
        let is_slow = self.0.denom().bits() > number::SLOW_BITS;
        Ok(number::off_thread_if(is_slow, move || round(&self.0))?)
    }
}

/// A number that a float equals, rounded to an integer that fits a word.
#[inline]
fn quick_whole(x: &Value, round: fn(f64) -> f64) -> Option<Value> {
    let whole = round(floats::lossless(x)?);
    (whole.abs() < 1e18).then_some(Value::Int(whole as i64))
}

/// A function of a number that a float equals, where the result is finite.
#[inline]
pub(super) fn quick_real(x: &Value, function: fn(f64) -> f64) -> Option<Value> {
    let result = function(floats::lossless(x)?);
    if result.is_finite() { number::float(result).ok() } else { None }
}

/// `None` if the text is not the digits of an integer.
pub(super) fn parse_integer(text: &str) -> Result<Option<BigInt>> {
    const BITS_PER_DIGIT: f64 = 3.32;
    let digits = text.trim().to_owned();
    number::check_size(digits.len() as f64 * BITS_PER_DIGIT)?;
    let is_slow = digits.len() as u64 > number::SLOW_QUADRATIC_BITS;
    Ok(number::off_thread_if(is_slow, move || BigInt::from_str(&digits).ok())?)
}

/// The float nearest to a continued fraction.
fn value_of_terms(terms: &[BigInt]) -> f64 {
    let step = |(top, bottom): (BigInt, BigInt), term: &BigInt| (term * &top + bottom, top);
    let (top, bottom) = terms.iter().rfold((BigInt::one(), BigInt::ZERO), step);
    real::quotient(top, bottom)
}

builtins!(
    /// The size of a number, without its sign.
    ///
    /// > abs(-1/2)
    /// 1/2
    #[symbolic(Abs)]
    #[quick(
        [Value::Int(n)] => n.checked_abs().map(Value::Int),
        [x @ Value::Float(_)] => quick_real(x, f64::abs),
    )]
    fn abs(_: Cx, x: Value) -> Result<Value> {
        match x {
            Value::Int(n) => Ok(n.unsigned_abs().into()),
            Value::Float(x) => number::float(x.get().abs()),
            _ if !x.is_number() => Err(expected("a number", &x).in_argument("x")),
            _ if x < Value::Int(0) => number::negate(&x),
            _ => Ok(x),
        }
    }

    /// An integer from text, from `true` or `false`, or from a number by dropping what follows the
    /// point.
    ///
    /// > [int("42"), int(-7/2), int(true)]
    /// [42, -3, 1]
    #[symbolic(Int)]
    #[quick(
        [Value::Str(digits)] => digits.parse().ok().map(Value::Int),
        [truth @ (Value::True | Value::False)] => {
            Some(Value::Int(matches!(truth, Value::True).into()))
        },
        [x] => quick_whole(x, f64::trunc),
    )]
    fn int(cx: Cx, x: Value) -> Result<BigInt> {
        match &x {
            Value::True | Value::False => Ok(u8::from(x == Value::True).into()),
            Value::Str(text) => parse_integer(text)?.ok_or_else(|| {
                // Such a character may be invisible, or look like a minus sign.
                let strange = text.trim().chars().find(|character| !character.is_ascii());
                let hint = strange.map(|character| {
                    format!("it holds the special character U+{:04X}", u32::from(character))
                });
                expected("the digits of an integer", &x).in_argument("x").maybe_hint(hint)
            }),
            _ => Exact::from_value(cx, x)?.rounded(BigRational::to_integer),
        }
    }

    /// The nearest float to a number, or the float that some text spells.
    ///
    /// > [float(1/4), float("2.5")]
    /// [0.25, 2.5]
    #[quick([x] => quick_real(x, |x| x))]
    fn float(_: Cx, x: Value) -> Result<Value> {
        let Some(text) = x.as_str() else { return number::float(number::to_float(&x)?) };
        match text.trim().parse() {
            Ok(parsed) => number::float(parsed),
            Err(_) => Err(expected("the digits of a number", &x).in_argument("x")),
        }
    }

    /// The greatest integer that is not above a number.
    ///
    /// > floor(-7/2)
    /// -4
    #[quick([x] => quick_whole(x, f64::floor))]
    fn floor(_: Cx, x: Exact) -> Result<BigInt> {
        x.rounded(|x| x.floor().to_integer())
    }

    /// The least integer that is not below a number.
    ///
    /// > ceil(7/2)
    /// 4
    #[quick([x] => quick_whole(x, f64::ceil))]
    fn ceil(_: Cx, x: Exact) -> Result<BigInt> {
        x.rounded(|x| x.ceil().to_integer())
    }

    /// The nearest integer, or the nearest number with so many decimal places. A tie goes to the
    /// even one.
    ///
    /// > [round(5/2), round(pi, 3)]
    /// [2, 3.142]
    #[quick([x] => quick_whole(x, f64::round_ties_even))]
    fn round(cx: Cx, x: Value, places: Option<i64>) -> Result<Value> {
        let exact = Exact::from_value(cx, x.clone())?;
        let nearest = |x: &BigRational| round_half_even(x.numer(), x.denom());
        let Some(places) = places else { return Ok(exact.rounded(nearest)?.into()) };
        if places.unsigned_abs() > 10_000 {
            fail!("a number is rounded to at most 10,000 places");
        }
        let scale = Pow::pow(BigRational::from(BigInt::from(10)), places);
        let is_slow = exact.0.numer().bits() + exact.0.denom().bits() > number::SLOW_QUADRATIC_BITS;
        let round = move || BigRational::from(nearest(&(exact.0 * &scale))) / scale;
        let rounded = Value::from(number::off_thread_if(is_slow, round)?);
        if matches!(x, Value::Float(_)) {
            number::float(number::to_float(&rounded)?)
        } else {
            Ok(rounded)
        }
    }

    /// The top of a fraction in lowest terms.
    ///
    /// > numerator(6/8)
    /// 3
    fn numerator(_: Cx, x: Exact) -> Result<BigInt> {
        Ok(x.0.into_raw().0)
    }

    /// The bottom of a fraction in lowest terms.
    ///
    /// > denominator(6/8)
    /// 4
    fn denominator(_: Cx, x: Exact) -> Result<BigInt> {
        Ok(x.0.into_raw().1)
    }

    /// The terms of a number's continued fraction.
    ///
    /// Those of a float end as soon as they give that float, so the last may not be a term of the
    /// number that the float stands for.
    ///
    /// > [continued_fraction(415/93), take(continued_fraction(pi), 5)]
    /// [[4, 2, 6, 7], [3, 7, 15, 1, 292]]
    fn continued_fraction(cx: Cx, x: Value) -> Result<List> {
        let exact = Exact::from_value(cx, x.clone()).map_err(|error| error.in_argument("x"))?;
        let (mut top, mut bottom) = exact.0.into_raw();
        let mut terms = Vec::new();
        while !bottom.is_zero() {
            cx.budget().check()?;
            let (term, rest) = number::product_or_quotient(&top, &bottom, Integer::div_mod_floor)?;
            top = std::mem::replace(&mut bottom, rest);
            terms.push(term);
            if matches!(x, Value::Float(x) if value_of_terms(&terms) == x.get()) {
                break;
            }
        }
        // 1/3 as a float is a little less than 1/3, but 0.2 is more, and would end in 4, 1.
        if let [.., before, last] = &mut terms[..]
            && last.is_one()
        {
            *before += 1u8;
            terms.pop();
        }
        Ok(List::gather(terms)?)
    }
);
