//! The weights of edges and the costs of moves, whose totals are exact.
//!
//! A sum of floats depends on the order of its terms, so two routes of the same steps would not
//! tie. Each float is therefore added as an exact number, and only a total that is shown is
//! rounded.

use num_bigint::BigInt;
use num_rational::BigRational;

use super::{Value, arithmetic, number};
use crate::report::Result;
use crate::syntax::ast::Operator;

/// A weight as it is added. A float of a few digits is the decimal that was typed, so that
/// 0.1 and 0.2 weigh 0.3; any other is its own exact value, so that `2 * sqrt(2)` is twice
/// `sqrt(2)`.
pub fn exact(weight: &Value) -> Value {
    let Value::Float(x) = weight else { return weight.clone() };
    let exact = short_decimal(x.get()).or_else(|| number::exact(x.get()));
    // An infinity has no exact value.
    exact.unwrap_or_else(|| weight.clone())
}

/// The decimal that reads as this float, if it has so few digits that someone may have typed it.
fn short_decimal(x: f64) -> Option<Value> {
    const TYPED_DIGITS: usize = 14;
    // Rust writes the fewest digits that read back as the float.
    let shortest = format!("{x:e}");
    let (mantissa, exponent) = shortest.split_once('e')?;
    let digits = mantissa.replace('.', "");
    let length = digits.trim_start_matches('-').len();
    if length > TYPED_DIGITS {
        return None;
    }
    let exponent = exponent.parse::<i32>().ok()? + 1 - length as i32;
    let digits = digits.parse::<i64>().ok()?;
    let power = BigInt::from(10).pow(exponent.unsigned_abs());
    Some(match exponent {
        ..0 => BigRational::new(digits.into(), power).into(),
        0.. => (power * digits).into(),
    })
}

/// The total of some weights as a script is given it: a float if any of them is one.
pub fn total<'a>(weights: impl IntoIterator<Item = &'a Value>) -> Result<Value> {
    let mut sum = Value::Int(0);
    let mut has_float = false;
    for weight in weights {
        has_float |= matches!(weight, Value::Float(_));
        sum = arithmetic::apply(Operator::Add, &sum, &exact(weight))?;
    }
    if has_float { number::float(number::to_float(&sum)?) } else { Ok(sum) }
}
