//! Exact integers and fractions of any size, and floats.

use std::borrow::Cow;
use std::cmp::Ordering;

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Pow, Signed, ToPrimitive, Zero};

use super::{Float, Value, brief, expected, floats};
use crate::limits::{self, Stoppable};
use crate::math::gcd::{self, Terms};
use crate::math::{integers, real};
use crate::report::{Error, Result, fail, grouped};
use crate::syntax::ast::Operator;

/// About 80 million digits.
pub const MOST_BITS: u64 = 1 << 28;
/// Past this size a product, quotient or conversion takes long enough to need its own thread.
pub const SLOW_BITS: u64 = 1 << 20;
/// The same for what takes quadratic time, such as a greatest common divisor.
pub const SLOW_QUADRATIC_BITS: u64 = 1 << 16;

#[inline]
pub fn float(x: f64) -> Result<Value> {
    Float::new(x).map(Value::Float).ok_or_else(|| Error::new("the result is not a number"))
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

/// For any number; it may be infinite.
pub fn nearest_float(value: &Value) -> Option<f64> {
    match *value {
        Value::Int(n) => Some(n as f64),
        Value::Float(x) => Some(x.get()),
        _ => rational(value).map(|exact| real::nearest(&exact)),
    }
}

/// The integer or fraction that a finite float is.
pub fn exact(x: f64) -> Option<Value> {
    // 10^18 is below 2^63, so the cast is exact.
    if x.fract() == 0.0 && x.abs() < 1e18 {
        Some(Value::Int(x as i64))
    } else {
        BigRational::from_float(x).map(Into::into)
    }
}

/// The `to_f64` of `num-bigint` overlooks some low bits when it breaks a tie, and which ones
/// depends on the size of a word.
fn big_to_float(n: &BigInt) -> f64 {
    let dropped = n.bits().saturating_sub(64);
    let leading = (n.magnitude() >> dropped).to_u64().expect("64 bits are left");
    // A last bit that is set when anything was cut off keeps a near tie from rounding as a tie.
    let is_cut = n.trailing_zeros().is_some_and(|zeros| zeros < dropped);
    let size = (leading | u64::from(is_cut)) as f64 * 2f64.powi(dropped.min(1024) as i32);
    if n.is_negative() { -size } else { size }
}

pub fn to_float(value: &Value) -> Result<f64> {
    let rounded = match value {
        Value::Float(x) => return Ok(x.get()),
        Value::Int(n) => Some(*n as f64),
        Value::Big(n) => Some(big_to_float(n)),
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
        fail!("this number would be too large";
            "an integer has at most {} bits, about 80 million digits", grouped(MOST_BITS));
    }
    Ok(())
}

/// Runs `work`. If it is slow it gets a thread of its own, which the budget can abandon, since the
/// library of big integers cannot be interrupted.
pub fn off_thread_if<T: Send + 'static>(
    is_slow: bool,
    work: impl FnOnce() -> T + Send + 'static,
) -> Stoppable<T> {
    if is_slow { limits::off_thread(work) } else { Ok(work()) }
}

/// An integer or a fraction, as a numerator and a denominator.
fn terms(value: &Value) -> Option<[Cow<'_, BigInt>; 2]> {
    match value {
        Value::Fraction(x) => Some([x.numer(), x.denom()].map(Cow::Borrowed)),
        _ => Some([borrowed_integer(value)?, Cow::Owned(BigInt::one())]),
    }
}

fn borrowed<'a>(terms: &'a [Cow<BigInt>; 2]) -> Terms<'a> {
    [&terms[0], &terms[1]]
}

fn bits_of(terms: &[[Cow<BigInt>; 2]]) -> u64 {
    terms.as_flattened().iter().map(|term| term.bits()).sum()
}

/// By cross products, since the library's own comparison recurses once for each term of a continued
/// fraction.
fn compare_fractions([a, b]: Terms, [c, d]: Terms) -> Ordering {
    (a * d).cmp(&(c * b))
}

/// `None` unless both are exact, and so long that the budget must be able to abandon the work.
pub fn compare_long_fractions(a: &Value, b: &Value) -> Option<Stoppable<Ordering>> {
    let both = [terms(a)?, terms(b)?];
    if bits_of(&both) <= SLOW_BITS {
        return None;
    }
    let [a, b] = both.map(|terms| terms.map(Cow::into_owned));
    Some(limits::off_thread(move || compare_fractions(a.each_ref(), b.each_ref())))
}

pub fn compare(a: &Value, b: &Value) -> Ordering {
    match (a, b) {
        (Value::Float(a), Value::Float(b)) => {
            a.get().partial_cmp(&b.get()).expect("a float is never NaN")
        }
        (Value::Float(a), _) => match exact(a.get()) {
            Some(a) => a.cmp(b),
            // An infinity lies beyond every exact number, on the side of its sign.
            None => a.get().total_cmp(&0.0),
        },
        (_, Value::Float(_)) => compare(b, a).reverse(),
        (Value::Fraction(_), _) | (_, Value::Fraction(_)) => match (terms(a), terms(b)) {
            (Some(a), Some(b)) => compare_fractions(borrowed(&a), borrowed(&b)),
            _ => Ordering::Equal,
        },
        _ => borrowed_integer(a).cmp(&borrowed_integer(b)),
    }
}

pub fn negate(value: &Value) -> Result<Value> {
    match value {
        Value::Float(x) => float(-x.get()),
        // Widened, since the least `i64` has no negative of its own type.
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
    if let Some(a) = borrowed_integer(a)
        && let Some(b) = borrowed_integer(b)
        && operator != Divide
    {
        return of_integers(operator, &a, &b).map(|n| Some(n.into()));
    }
    let (Some(a), Some(b)) = (terms(a), terms(b)) else { return Ok(None) };
    let both = [a, b];
    let bits = bits_of(&both);
    check_size(bits as f64)?;
    let result = if bits > SLOW_QUADRATIC_BITS {
        let [a, b] = both.map(|terms| terms.map(Cow::into_owned));
        limits::off_thread(move || of_fractions(operator, a.each_ref(), b.each_ref()))?
    } else {
        of_fractions(operator, borrowed(&both[0]), borrowed(&both[1]))
    };
    Ok(result.map(Into::into))
}

/// A divisor is not zero.
fn of_fractions(operator: Operator, left: Terms, right: Terms) -> Option<BigRational> {
    let [a, b] = left;
    let [c, d] = right;
    let floor = || (a * d).div_floor(&(b * c));
    Some(match operator {
        Operator::Add => gcd::sum(left, right),
        Operator::Subtract => gcd::sum(left, [&-c, d]),
        Operator::Multiply => gcd::product(left, right),
        // The reciprocal must keep its sign in the numerator.
        Operator::Divide if c.is_negative() => gcd::product(left, [&-d, &-c]),
        Operator::Divide => gcd::product(left, [d, c]),
        Operator::FloorDivide => floor().into(),
        Operator::Remainder => {
            let taken = gcd::product([&-floor(), &BigInt::one()], right);
            gcd::sum(left, [taken.numer(), taken.denom()])
        }
        _ => return None,
    })
}

fn of_two_words(operator: Operator, a: i128, b: i128) -> Option<i128> {
    match operator {
        Operator::Add => a.checked_add(b),
        Operator::Subtract => a.checked_sub(b),
        Operator::Multiply => a.checked_mul(b),
        Operator::FloorDivide if b > 0 => Some(a.div_euclid(b)),
        Operator::Remainder if b > 0 => Some(a.rem_euclid(b)),
        Operator::And => Some(a & b),
        Operator::Or => Some(a | b),
        Operator::Xor => Some(a ^ b),
        Operator::ShiftLeft if (0..127).contains(&b) => a.checked_mul(1 << b),
        Operator::ShiftRight if b >= 0 => Some(a >> b.min(127)),
        _ => None,
    }
}

/// The operators on numbers whose terms have at most a word or two, where 128 bits hold the
/// working.
pub fn of_short(operator: Operator, left: &Value, right: &Value) -> Option<Value> {
    use Operator::{Add, Divide, Multiply, Subtract};
    let wide = |value: &Value| match value {
        Value::Int(n) => Some(i128::from(*n)),
        Value::Big(n) => n.to_i128(),
        _ => None,
    };
    if let Some(a) = wide(left)
        && let Some(b) = wide(right)
        && operator != Divide
    {
        let n = of_two_words(operator, a, b)?;
        // The library builds a number of one word without an allocation.
        return Some(u64::try_from(n).map_or_else(|_| n.into(), Value::from));
    }
    let short = |value: &Value| match value {
        Value::Int(n) => Some((i128::from(*n), 1)),
        Value::Fraction(x) => Some((x.numer().to_i64()?.into(), i128::from(x.denom().to_i64()?))),
        _ => None,
    };
    let (a, b) = short(left)?;
    let (c, d) = short(right)?;
    let (top, bottom) = match operator {
        Add => (a * d + c * b, b * d),
        Subtract => (a * d - c * b, b * d),
        Multiply => (a * c, b * d),
        Divide if c != 0 => (a * d * c.signum(), b * c.abs()),
        _ => return None,
    };
    if bottom == 1 {
        return Some(top.into());
    }
    let top = i64::try_from(top).ok()?;
    let bottom = u64::try_from(bottom).ok()?;
    let common = top.unsigned_abs().gcd(&bottom);
    let top = i128::from(top.signum()) * i128::from(top.unsigned_abs() / common);
    Some(BigRational::new_raw(top.into(), (bottom / common).into()).into())
}

/// Multiplies or divides, where the budget can abandon it if both numbers are long.
pub fn product_or_quotient<T: Send + 'static>(
    a: &BigInt,
    b: &BigInt,
    work: fn(&BigInt, &BigInt) -> T,
) -> Stoppable<T> {
    // With one short operand the work is about linear, however long the other is.
    if a.bits() + b.bits() <= SLOW_BITS || b.bits().min(a.bits()) <= 1 << 10 {
        return Ok(work(a, b));
    }
    let a = a.clone();
    let b = b.clone();
    limits::off_thread(move || work(&a, &b))
}

fn of_integers(operator: Operator, a: &BigInt, b: &BigInt) -> Result<BigInt> {
    let heavy = |work| product_or_quotient(a, b, work);
    Ok(match operator {
        Operator::Add => a + b,
        Operator::Subtract => a - b,
        Operator::Multiply => {
            check_size((a.bits() + b.bits()) as f64 - 1.0)?;
            heavy(|a, b| a * b)?
        }
        Operator::FloorDivide | Operator::Divide => heavy(Integer::div_floor)?,
        Operator::Remainder => heavy(Integer::mod_floor)?,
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
        // Any shift past the last bit gives the same, so a huge one can be cut down.
        Operator::ShiftRight => a >> b.to_u64().unwrap_or(u64::MAX).min(MOST_BITS * 2),
        Operator::Power => integer_power(a, b)?,
    })
}

/// The base-2 logarithm of a number's size.
pub fn log2(n: &BigInt) -> f64 {
    let dropped = n.bits().saturating_sub(64);
    let leading = (n.magnitude() >> dropped).to_f64().expect("64 bits fit a float");
    leading.log2() + dropped as f64
}

/// The exponent is not negative.
fn integer_power(base: &BigInt, exponent: &BigInt) -> Result<BigInt> {
    // The powers of 0, 1 and -1 stay small, however large the exponent.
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
    // The factors of two are raised by a shift, which is far quicker than multiplying.
    let twos = base.trailing_zeros().expect("the base is not zero");
    let odd = base >> twos;
    let raise = move || Pow::pow(odd, exponent) << (twos * exponent);
    Ok(off_thread_if(bits > SLOW_BITS as f64, raise)?)
}

/// The exact root of a degree above 1. An odd root of a negative number is negative.
fn root(x: BigRational, degree: &BigInt) -> Result<BigRational> {
    let shown = || brief(&x.clone().into());
    if x.is_negative() && degree.is_even() {
        fail!("{} is negative, and has no root of even degree", shown());
    }
    let small_degree = degree.to_u64().unwrap_or(u64::MAX);
    let root_of = |term: &BigInt| -> Stoppable<_> {
        let size = term.magnitude().clone();
        let is_slow = size.bits() > SLOW_QUADRATIC_BITS;
        let root = off_thread_if(is_slow, move || integers::exact_root(&size, small_degree))?;
        Ok(root.map(|root| BigInt::from_biguint(term.sign(), root)))
    };
    let (Some(top), Some(bottom)) = (root_of(x.numer())?, root_of(x.denom())?) else {
        fail!("{} has no exact root of degree {}", shown(), brief(&degree.clone().into());
            "use `sqrt(x)`, `isqrt(n)`, or `float(x)` as the base for a rounded power");
    };
    Ok(BigRational::new_raw(top, bottom))
}

fn power(base: &Value, exponent: &Value) -> Result<Value> {
    if let (Value::Int(base), Value::Int(exponent)) = (base, exponent)
        && let Ok(exponent) = u32::try_from(*exponent)
        && let Some(small) = base.checked_pow(exponent)
    {
        return Ok(Value::Int(small));
    }
    let exact = |value| rational(value).expect("neither is a float");
    let (exponent, degree) = exact(exponent).into_raw();
    let base = if degree.is_one() { exact(base) } else { root(exact(base), &degree)? };
    if base.is_zero() && exponent.is_negative() {
        fail!("division by zero");
    }
    let [top, bottom] =
        [base.numer(), base.denom()].map(|part| integer_power(part, &exponent.abs()));
    // Powers of coprime terms are coprime, so there is nothing to reduce.
    let raised = BigRational::new_raw(top?, bottom?);
    let result = if exponent.is_negative() { raised.recip() } else { raised };
    Ok(result.into())
}
