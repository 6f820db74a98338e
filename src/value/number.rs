//! Exact integers and fractions of any size, and floats.

use std::borrow::Cow;
use std::cmp::Ordering;

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Pow, Signed, ToPrimitive, Zero};

use super::{Float, Value, expected, floats, guard};
use crate::render::brief;
use crate::report::{Error, Result, fail, grouped};
use crate::syntax::ast::Operator;

/// About 80 million digits.
pub const MOST_BITS: u64 = 1 << 28;
/// Past this size a product, quotient or conversion takes long enough to need its own thread.
pub const SLOW_BITS: u64 = 1 << 20;
/// The same for what takes quadratic time, such as a greatest common divisor.
pub const SLOW_QUADRATIC_BITS: u64 = 1 << 16;

pub fn float(x: f64) -> Result<Value> {
    if x.is_nan() {
        fail!("the result is not a number");
    }
    Ok(Value::Float(Float(x.to_bits())))
}

pub fn integer(value: &Value) -> Option<BigInt> {
    borrowed_integer(value).map(Cow::into_owned)
}

fn borrowed_integer(value: &Value) -> Option<Cow<'_, BigInt>> {
    match value {
        Value::Int(n) => Some(Cow::Owned((*n).into())),
        Value::Big(n) => Some(Cow::Borrowed(n)),
        _ => None,
    }
}

/// The integer that equals a number of any kind, as 7 does 7.0.
pub fn equal_integer(value: &Value) -> Option<BigInt> {
    if let Value::Float(x) = value { integer(&exact(x.get())?) } else { integer(value) }
}

/// An integer or a fraction.
pub fn rational(value: &Value) -> Option<BigRational> {
    if let Value::Fraction(fraction) = value {
        Some((**fraction).clone())
    } else {
        integer(value).map(Into::into)
    }
}

/// The integer or fraction that a finite float is.
pub fn exact(x: f64) -> Option<Value> {
    if x.fract() == 0.0 && x.abs() < 1e18 {
        Some(Value::Int(x as i64))
    } else {
        BigRational::from_float(x).map(Into::into)
    }
}

pub fn to_float(value: &Value) -> Result<f64> {
    let rounded = match value {
        Value::Float(x) => return Ok(x.get()),
        Value::Int(n) => Some(*n as f64),
        Value::Big(n) => n.to_f64(),
        Value::Fraction(fraction) => fraction.to_f64(),
        _ => return Err(expected("a number", value)),
    };
    rounded
        .filter(|x| x.is_finite())
        .ok_or_else(|| Error::new(format!("{} is too large for a float", brief(value))))
}

/// Refuses a result of more than `MOST_BITS` before it is computed.
pub fn check_size(bits: f64) -> Result<()> {
    if bits > MOST_BITS as f64 {
        fail!("this number would be too large"; "an integer has at most {} bits, about 80 million digits", grouped(MOST_BITS));
    }
    Ok(())
}

/// Runs `work`, where the budget can abandon it if it is slow.
pub fn patiently<T: Send + 'static>(is_slow: bool, work: impl FnOnce() -> T + Send + 'static) -> T {
    if is_slow { guard::aside(work) } else { work() }
}

pub fn compare(a: &Value, b: &Value) -> Ordering {
    match (a, b) {
        (Value::Float(a), Value::Float(b)) => {
            a.get().partial_cmp(&b.get()).unwrap_or(Ordering::Equal)
        }
        (Value::Float(a), _) => exact(a.get()).map_or(a.get().total_cmp(&0.0), |a| a.cmp(b)),
        (_, Value::Float(_)) => compare(b, a).reverse(),
        (Value::Fraction(_), _) | (_, Value::Fraction(_)) => match (rational(a), rational(b)) {
            // Cross products, since the library's own comparison recurses once for each term of a
            // continued fraction.
            (Some(a), Some(b)) => {
                let times = |x, y| product_or_quotient(x, y, |x, y| x * y);
                times(a.numer(), b.denom()).cmp(&times(b.numer(), a.denom()))
            }
            _ => Ordering::Equal,
        },
        _ => borrowed_integer(a).cmp(&borrowed_integer(b)),
    }
}

pub fn negate(value: &Value) -> Result<Value> {
    match value {
        Value::Float(x) => float(-x.get()),
        Value::Int(n) => Ok((-i128::from(*n)).into()),
        _ => rational(value)
            .map(|exact| (-exact).into())
            .ok_or_else(|| expected("a number after `-`", value)),
    }
}

/// An operator on two numbers; `None` if it does not apply to them.
pub fn apply(operator: Operator, a: &Value, b: &Value) -> Result<Option<Value>> {
    use Operator::{Divide, FloorDivide, Power, Remainder};
    if matches!(operator, Divide | FloorDivide | Remainder) && *b == Value::Int(0) {
        fail!("division by zero");
    }
    if matches!(a, Value::Float(_)) || matches!(b, Value::Float(_)) {
        return floats::apply(operator, a, b);
    }
    if operator == Power {
        return power(a, b).map(Some);
    }
    if let (Some(a), Some(b), false) =
        (borrowed_integer(a), borrowed_integer(b), operator == Divide)
    {
        return of_integers(operator, &a, &b).map(|n| Some(n.into()));
    }
    let (Some(a), Some(b)) = (rational(a), rational(b)) else { return Ok(None) };
    let bits = [&a, &b].iter().map(|side| side.numer().bits() + side.denom().bits()).sum::<u64>();
    check_size(bits as f64)?;
    Ok(patiently(bits > SLOW_QUADRATIC_BITS, move || of_fractions(operator, a, b)).map(Into::into))
}

fn of_fractions(operator: Operator, a: BigRational, b: BigRational) -> Option<BigRational> {
    Some(match operator {
        Operator::Add => a + b,
        Operator::Subtract => a - b,
        Operator::Multiply => a * b,
        Operator::Divide => a / b,
        Operator::FloorDivide => (a / b).floor(),
        Operator::Remainder => &a - (&a / &b).floor() * b,
        _ => return None,
    })
}

/// Multiplies or divides, where the budget can abandon it if both numbers are long.
pub fn product_or_quotient<T: Send + 'static>(
    a: &BigInt,
    b: &BigInt,
    work: fn(&BigInt, &BigInt) -> T,
) -> T {
    if a.bits() + b.bits() <= SLOW_BITS || b.bits().min(a.bits()) <= 1 << 10 {
        return work(a, b);
    }
    let (a, b) = (a.clone(), b.clone());
    guard::aside(move || work(&a, &b))
}

fn of_integers(operator: Operator, a: &BigInt, b: &BigInt) -> Result<BigInt> {
    let heavy = |work| product_or_quotient(a, b, work);
    Ok(match operator {
        Operator::Add => a + b,
        Operator::Subtract => a - b,
        Operator::Multiply => {
            check_size((a.bits() + b.bits()) as f64 - 1.0)?;
            heavy(|a, b| a * b)
        }
        Operator::FloorDivide | Operator::Divide => heavy(Integer::div_floor),
        Operator::Remainder => heavy(Integer::mod_floor),
        Operator::And => a & b,
        Operator::Or => a | b,
        Operator::Xor => a ^ b,
        Operator::ShiftLeft | Operator::ShiftRight if b.is_negative() => {
            fail!("cannot shift by a negative number")
        }
        Operator::ShiftLeft if a.is_zero() => BigInt::zero(),
        Operator::ShiftLeft => {
            let places = b.to_u64().unwrap_or(u64::MAX);
            check_size(a.bits() as f64 + places as f64)?;
            a << places
        }
        Operator::ShiftRight => a >> b.to_u64().unwrap_or(u64::MAX).min(MOST_BITS * 2),
        Operator::Power => integer_power(a, b)?,
    })
}

/// The base-2 logarithm of a number's size.
pub fn log2(n: &BigInt) -> f64 {
    let dropped = n.bits().saturating_sub(64);
    (n.magnitude() >> dropped).to_f64().unwrap_or(1.0).log2() + dropped as f64
}

/// The exponent is not negative.
fn integer_power(base: &BigInt, exponent: &BigInt) -> Result<BigInt> {
    if base.magnitude().bits() <= 1 {
        return Ok(if exponent.is_zero() {
            BigInt::one()
        } else if exponent.is_even() {
            base.abs()
        } else {
            base.clone()
        });
    }
    let exponent = exponent.to_u64().unwrap_or(u64::MAX);
    let bits = log2(base) * exponent as f64 + 1.0;
    check_size(bits)?;
    let twos = base.trailing_zeros().unwrap_or(0);
    let odd = base >> twos;
    Ok(patiently(bits > SLOW_BITS as f64, move || Pow::pow(odd, exponent) << (twos * exponent)))
}

fn power(base: &Value, exponent: &Value) -> Result<Value> {
    if let (Value::Int(base), Value::Int(exponent)) = (base, exponent)
        && let Some(small) =
            u32::try_from(*exponent).ok().and_then(|exponent| base.checked_pow(exponent))
    {
        return Ok(Value::Int(small));
    }
    let (Some(base), Some(exponent)) = (rational(base), integer(exponent)) else {
        fail!("a power with the exponent {} is not exact", brief(exponent);
            "use `sqrt(x)`, `isqrt(n)`, or a float exponent such as 0.5");
    };
    if base.is_zero() && exponent.is_negative() {
        fail!("division by zero");
    }
    let [top, bottom] =
        [base.numer(), base.denom()].map(|part| integer_power(part, &exponent.abs()));
    let raised = BigRational::new_raw(top?, bottom?);
    Ok(if exponent.is_negative() { raised.recip() } else { raised }.into())
}
