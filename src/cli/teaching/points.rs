//! Points, which may be decimals or shares, and add up exactly.

use std::fmt;
use std::iter::Sum;

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;

use crate::syntax::ast::Exercise;

#[derive(Clone)]
pub struct Points(BigRational);

impl Sum for Points {
    fn sum<I: Iterator<Item = Self>>(points: I) -> Self {
        Self(points.map(|each| each.0).sum())
    }
}

/// In full where a sheet could state them, and otherwise to two places, as a third is 0.33.
impl fmt::Display for Points {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let fine = BigInt::from(Exercise::PARTS_OF_A_POINT);
        let is_decimal = (&self.0 * &fine).is_integer();
        let places = if is_decimal { Exercise::PARTS_OF_A_POINT.ilog10() } else { 2 };
        let scale = BigInt::from(10).pow(places);
        let (whole, rest) = (&self.0 * &scale).round().to_integer().div_rem(&scale);
        let decimals = format!("{rest:00$}", places as usize);
        match decimals.trim_end_matches('0') {
            "" => write!(out, "{whole}"),
            decimals => write!(out, "{whole}.{decimals}"),
        }
    }
}

impl Points {
    pub fn of(exercise: &Exercise) -> Self {
        Self(BigRational::new(exercise.parts.into(), Exercise::PARTS_OF_A_POINT.into()))
    }

    /// `whole` is not 0.
    pub fn share(&self, part: usize, whole: usize) -> Self {
        Self(&self.0 * BigRational::new(part.into(), whole.into()))
    }

    pub fn to_json(&self) -> serde_json::Number {
        self.to_string().parse().expect("a decimal is a JSON number")
    }
}
