//! The decimal digits of an exact number that is not negative. A tie is rounded to the even digit.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Pow, Zero};

use crate::math::integers::round_half_even;
use crate::value::number;

/// The top and bottom of `size * 10^places`.
fn shifted(size: &BigRational, places: i64) -> (BigInt, BigInt) {
    let power = Pow::pow(BigInt::from(10), places.unsigned_abs());
    if places >= 0 {
        (size.numer() * power, size.denom().clone())
    } else {
        (size.numer().clone(), size.denom() * power)
    }
}

/// The digits of `size * 10^places`, rounded to an integer.
fn rounded(size: &BigRational, places: i64) -> String {
    let (top, bottom) = shifted(size, places);
    round_half_even(&top, &bottom).to_string()
}

/// The power of 10 of the first digit.
fn magnitude(size: &BigRational) -> i64 {
    let bits = number::log2(size.numer()) - number::log2(size.denom());
    // Rounding gives the answer or one more, and an exact comparison tells which.
    let guess = (bits * std::f64::consts::LOG10_2).round() as i64;
    let (top, bottom) = shifted(size, -guess);
    if top < bottom { guess - 1 } else { guess }
}

/// A number as some digits, and the power of 10 of the first of them.
pub struct Digits {
    pub digits: String,
    pub exponent: i64,
}

impl Digits {
    pub fn to_places(size: &BigRational, places: usize) -> Self {
        let digits = rounded(size, places as i64);
        Self { exponent: digits.len() as i64 - 1 - places as i64, digits }
    }

    pub fn significant(size: &BigRational, count: usize) -> Self {
        if size.is_zero() {
            return Self { digits: "0".repeat(count), exponent: 0 };
        }
        let exponent = magnitude(size);
        let mut digits = rounded(size, count as i64 - 1 - exponent);
        // 9.99 may round up to 10.0.
        let carry = (digits.len() - count) as i64;
        digits.truncate(count);
        Self { digits, exponent: exponent + carry }
    }

    /// The fewest that read back as this finite float.
    pub fn shortest(size: f64) -> Self {
        let text = format!("{size:e}");
        let (mantissa, exponent) = text.split_once('e').expect("this format has an exponent");
        Self {
            digits: mantissa.replace('.', ""),
            exponent: exponent.parse().expect("an exponent is an integer"),
        }
    }

    pub fn drop_last_zeros(&mut self) {
        self.digits.truncate(self.digits.trim_end_matches('0').len().max(1));
    }

    /// `123.45`. `point` stands after a whole number.
    pub fn plain(&self, point: &str) -> String {
        let Ok(whole) = usize::try_from(self.exponent) else {
            // Below 1, so zeros come between the point and the first digit.
            let zeros = "0".repeat(self.exponent.unsigned_abs() as usize - 1);
            return format!("0.{zeros}{}", self.digits);
        };
        match self.digits.split_at_checked(whole + 1) {
            Some((whole, places)) if !places.is_empty() => format!("{whole}.{places}"),
            _ => [&self.digits, &"0".repeat(whole + 1 - self.digits.len()), point].concat(),
        }
    }

    /// `1.2345e+02`. `point` stands after a lone digit.
    pub fn scientific(&self, point: &str) -> String {
        let (first, others) = self.digits.split_at(1);
        let point = if others.is_empty() { point } else { "." };
        format!("{first}{point}{others}e{:+03}", self.exponent)
    }
}
