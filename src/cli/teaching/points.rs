//! Points, which may be decimals and add up exactly.

use std::fmt;
use std::iter::Sum;

use crate::syntax::ast::Exercise;

/// In the smallest parts that an exercise can be worth.
#[derive(Clone, Copy, Default)]
pub struct Points(pub u64);

impl Sum for Points {
    fn sum<I: Iterator<Item = Self>>(points: I) -> Self {
        Self(points.fold(0, |total, each| total.saturating_add(each.0)))
    }
}

impl fmt::Display for Points {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let whole = self.0 / Exercise::PARTS_OF_A_POINT;
        let places = Exercise::PARTS_OF_A_POINT.ilog10() as usize;
        match self.0 % Exercise::PARTS_OF_A_POINT {
            0 => write!(out, "{whole}"),
            parts => write!(out, "{whole}.{}", format!("{parts:0places$}").trim_end_matches('0')),
        }
    }
}

impl Points {
    pub fn to_json(self) -> serde_json::Number {
        self.to_string().parse().expect("a decimal is a JSON number")
    }
}
