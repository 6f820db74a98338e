//! The weights of edges and the costs of moves, whose totals are exact.
//!
//! A sum of floats depends on the order of its terms, so two routes of the same steps would not
//! tie. Each float is therefore added as an exact number, and only a total that is shown is rounded.

use num_bigint::BigInt;
use num_rational::BigRational;

use super::{Value, arithmetic, number};
use crate::report::Result;
use crate::syntax::ast::Operator;

/// A weight as it is added. A float of a few digits is the decimal that was typed, so that
/// 0.1 and 0.2 weigh 0.3; any other is its own exact value, so that `2 * sqrt(2)` is twice `sqrt(2)`.
pub fn exact(weight: &Value) -> Value {
    const TYPED_DIGITS: usize = 14;
    let Value::Float(x) = weight else { return weight.clone() };
    let shortest = format!("{:e}", x.get());
    let decimal = shortest.split_once('e').and_then(|(mantissa, exponent)| {
        let digits = mantissa.replace('.', "");
        let length = digits.trim_start_matches('-').len();
        let exponent = exponent.parse::<i32>().ok()? + 1 - length as i32;
        let digits = digits.parse::<i64>().ok().filter(|_| length <= TYPED_DIGITS)?;
        let power = BigInt::from(10).pow(exponent.unsigned_abs());
        Some(match exponent {
            ..0 => BigRational::new(digits.into(), power).into(),
            0.. => (power * digits).into(),
        })
    });
    decimal.or_else(|| number::exact(x.get())).unwrap_or_else(|| weight.clone())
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
