//! Arithmetic in which a float takes part. An exact operand is never rounded before the operation.

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive, Zero};

use super::number::{self, SLOW_QUADRATIC_BITS, exact, float, off_thread_if};
use super::{Value, brief};
use crate::limits::Stoppable;
use crate::math::real;
use crate::report::{Result, fail};
use crate::syntax::ast::Operator;

/// Every integer up to this size is a float.
pub const LARGEST_EXACT: u64 = 1 << f64::MANTISSA_DIGITS;

/// The float that equals a number, if there is one that is quick to find.
#[inline]
pub fn lossless(value: &Value) -> Option<f64> {
    match value {
        Value::Float(x) => Some(x.get()),
        Value::Int(n) if n.unsigned_abs() <= LARGEST_EXACT => Some(*n as f64),
        _ => None,
    }
}

/// An operator on two numbers, of which one at least is a float; `None` if it does not apply.
pub fn apply(operator: Operator, a: &Value, b: &Value) -> Result<Option<Value>> {
    if operator == Operator::Power && *a == Value::Int(0) && *b < Value::Int(0) {
        fail!("division by zero");
    }
    // An odd root of a negative number is negative.
    if let (Operator::Power, Value::Float(base), Value::Fraction(exponent)) = (operator, a, b)
        && base.get() < 0.0
        && exponent.denom().bit(0)
    {
        let size = apply(operator, &float(-base.get())?, b)?;
        return if exponent.numer().bit(0) {
            size.as_ref().map(number::negate).transpose()
        } else {
            Ok(size)
        };
    }
    let is_infinite = |value: &Value| lossless(value).is_some_and(f64::is_infinite);
    let result = match (lossless(a), lossless(b)) {
        (Some(x), Some(y)) => of_floats(operator, x, y),
        _ if is_infinite(a) || is_infinite(b) => {
            of_floats(operator, beside_infinity(a), beside_infinity(b))
        }
        (None, Some(x)) => with_fraction(operator, fraction(a, x)?, x, Side::Right)?,
        (Some(x), None) => with_fraction(operator, fraction(b, x)?, x, Side::Left)?,
        (None, None) => None,
    };
    result.map(float).transpose()
}

/// The remainder has the divisor's sign, even when it is zero.
fn remainder(x: f64, y: f64) -> f64 {
    match x % y {
        0.0 => 0f64.copysign(y),
        rest if (rest < 0.0) != (y < 0.0) => rest + y,
        rest => rest,
    }
}

fn floor_quotient(x: f64, y: f64) -> f64 {
    let rest = x % y;
    let is_below = rest != 0.0 && (rest < 0.0) != (y < 0.0);
    // `(x / y).floor()` could disagree with `%`: 1 / 0.1 rounds to 10, but 0.1 goes only 9 times.
    let whole = ((x - rest) / y).round() - f64::from(is_below);
    if whole == 0.0 { 0f64.copysign(x / y) } else { whole }
}

fn of_floats(operator: Operator, x: f64, y: f64) -> Option<f64> {
    Some(match operator {
        Operator::Add => x + y,
        Operator::Subtract => x - y,
        Operator::Multiply => x * y,
        Operator::Divide => x / y,
        Operator::FloorDivide => floor_quotient(x, y),
        Operator::Remainder => remainder(x, y),
        Operator::Power => x.powf(y),
        _ => return None,
    })
}

/// Beside an infinity, what counts is a number's sign and its side of 1, which rounding could lose.
fn beside_infinity(value: &Value) -> f64 {
    if let Some(x) = lossless(value) {
        return x;
    }
    let exact = number::rational(value).expect("a number that is no float is exact");
    let size = real::nearest(&exact).abs();
    let size = if exact.numer().magnitude() < exact.denom().magnitude() {
        size.clamp(f64::from_bits(1), 1f64.next_down())
    } else {
        size.clamp(1f64.next_up(), f64::MAX)
    };
    if exact.is_negative() { -size } else { size }
}

/// The exact operand. A large integer is refused, since its user most likely counts on every digit.
fn fraction(value: &Value, other: f64) -> Result<BigRational> {
    let Value::Fraction(fraction) = value else {
        let other = exact(other).expect("an infinity is dealt with before");
        fail!("a float would round the integer {}", brief(value);
            "stay exact with {} in place of the float, or ask for rounding with `float(...)`",
            brief(&other));
    };
    Ok((**fraction).clone())
}

/// `x` and a fraction of short terms, rounded once, without long integers.
///
/// It is worked to twice a float's precision (Dekker, 1971), and given only if all that lies within
/// the error rounds alike (Ziv, 1991).
pub fn with_short_fraction(operator: Operator, x: f64, fraction: &BigRational) -> Option<Value> {
    let term = |n: &BigInt| lossless(&Value::Int(n.to_i64()?));
    let top = term(fraction.numer())?;
    let bottom = term(fraction.denom())?;
    let (top, bottom) = match operator {
        // Near the ends of the range, the small terms below would overflow or vanish.
        _ if !(1e-200..1e200).contains(&x.abs()) => return None,
        Operator::Add | Operator::Multiply => (top, bottom),
        Operator::Subtract => (-top, bottom),
        Operator::Divide => (bottom, top),
        _ => return None,
    };
    let quotient = top / bottom;
    // A fused multiply-add rounds once, and so gives exactly what the division left over.
    let rest = (-quotient).mul_add(bottom, top) / bottom;
    let (high, low, size) = if matches!(operator, Operator::Add | Operator::Subtract) {
        // Knuth's two-sum, which finds exactly what the addition rounded away.
        let sum = x + quotient;
        let taken = sum - x;
        let lost = (x - (sum - taken)) + (quotient - taken);
        (sum, lost + rest, x.abs() + quotient.abs())
    } else {
        let product = x * quotient;
        let lost = x.mul_add(quotient, -product);
        (product, lost + x * rest, product.abs())
    };
    let error = size * 1e-29;
    let least = high + (low - error);
    let most = high + (low + error);
    if least == most { float(least).ok() } else { None }
}

/// Where the float stands.
#[derive(Clone, Copy, PartialEq)]
enum Side {
    Left,
    Right,
}

/// Works exactly, and rounds once.
fn with_fraction(
    operator: Operator,
    fraction: BigRational,
    x: f64,
    side: Side,
) -> Stoppable<Option<f64>> {
    let bits = fraction.numer().bits() + fraction.denom().bits();
    off_thread_if(bits > SLOW_QUADRATIC_BITS, move || match (operator, side) {
        (Operator::Power, Side::Left) => Some(real::power_by_fraction(x, &fraction)),
        (Operator::Power, Side::Right) => Some(real::power_of_exact(&fraction, x)),
        _ => {
            let other = BigRational::from_float(x)?;
            let sign = if fraction.is_negative() { -1.0 } else { 1.0 };
            match (operator, side) {
                // A zero has a sign, which a fraction cannot hold.
                (Operator::Multiply | Operator::Divide | Operator::FloorDivide, _) if x == 0.0 => {
                    Some(x * sign)
                }
                (_, Side::Left) => rounded_once(operator, &other, &fraction),
                (_, Side::Right) => rounded_once(operator, &fraction, &other),
            }
        }
    })
}

fn rounded_once(operator: Operator, a: &BigRational, b: &BigRational) -> Option<f64> {
    // Over a common denominator, and never reduced, which would take longer than all the rest.
    let left = a.numer() * b.denom();
    let right = b.numer() * a.denom();
    let common = a.denom() * b.denom();
    Some(match operator {
        Operator::Add => real::quotient(left + right, common),
        Operator::Subtract => real::quotient(left - right, common),
        Operator::Multiply => real::quotient(a.numer() * b.numer(), common),
        Operator::Divide => real::quotient(left, right),
        Operator::FloorDivide => real::quotient(left.div_floor(&right), BigInt::from(1)),
        Operator::Remainder => match left.mod_floor(&right) {
            rest if rest.is_zero() && right.is_negative() => -0.0,
            rest => real::quotient(rest, common),
        },
        _ => return None,
    })
}

#[test]
fn a_short_fraction_gives_what_exact_arithmetic_does() {
    let mut random = crate::math::random::Random::new(1891);
    let mut answered = 0;
    for _ in 0..20_000 {
        let mut term = || (random.bits() >> (11 + random.below(53))) as i64 + 1;
        let fraction =
            BigRational::new((-term()).into(), term().into()) * BigInt::from(term() % 2 * 2 - 1);
        let near = real::nearest(&fraction);
        let choices = [random.unit(), near, -near, near.next_up(), 3.0, 1e30 * random.unit()];
        let x = choices[random.below(choices.len())];
        for operator in [Operator::Add, Operator::Subtract, Operator::Multiply, Operator::Divide] {
            let Some(quick) = with_short_fraction(operator, x, &fraction) else { continue };
            let wanted = with_fraction(operator, fraction.clone(), x, Side::Left).unwrap().unwrap();
            assert_eq!(
                lossless(&quick).map(f64::to_bits),
                Some(wanted.to_bits()),
                "{x} {operator:?} {fraction}"
            );
            answered += 1;
        }
    }
    assert!(answered > 50_000);
}
