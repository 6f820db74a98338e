//! The functions and constants that are floats.

use num_rational::BigRational;
use num_traits::Signed;

use super::declare::{builtins, constants};
use super::numbers::{Exact, quick_real};
use crate::math::real;
use crate::report::{Result, fail};
use crate::syntax::ast::Operator;
use crate::value::{FromValue, Value, brief, expected, floats, number};

/// A function of any number: `of_float` where a float equals it, and otherwise `of_exact`.
fn real_function(
    x: &Value,
    of_float: fn(f64) -> f64,
    of_exact: fn(&BigRational) -> f64,
) -> Result<f64> {
    if let Some(x) = floats::lossless(x) {
        return Ok(of_float(x));
    }
    let exact = number::rational(x).ok_or_else(|| expected("a number", x).in_argument("x"))?;
    let bits = exact.numer().bits() + exact.denom().bits();
    Ok(number::off_thread_if(bits > number::SLOW_QUADRATIC_BITS, move || of_exact(&exact))?)
}

fn natural_log(x: &Value) -> Result<f64> {
    if !x.is_number() || *x <= Value::Int(0) {
        return Err(expected("a positive number", x));
    }
    real_function(x, f64::ln, real::ln)
}

builtins!(
    /// The square root, as a float. For an exact one, see `isqrt`.
    ///
    /// > sqrt(2)
    /// 1.4142135623730951
    #[quick([x] => quick_real(x, f64::sqrt))]
    fn sqrt(_: Cx, x: Value) -> Result<Value> {
        if x.is_number() && x < Value::Int(0) {
            fail!("{} is negative, and has no square root", brief(&x));
        }
        let root = real_function(&x, f64::sqrt, real::sqrt)?;
        if root.is_infinite() && !matches!(x, Value::Float(_)) {
            fail!("the square root of {} is too large for a float", brief(&x);
                "`isqrt(n)` gives its whole part");
        }
        number::float(root)
    }

    /// The natural logarithm, or the logarithm to a base, as a float.
    ///
    /// > log(1024, 2)
    /// 10.0
    #[quick([x] => quick_real(x, f64::ln))]
    fn log(_: Cx, x: Value, base: Option<Value>) -> Result<Value> {
        let natural = natural_log(&x).map_err(|error| error.in_argument("x"))?;
        let Some(base) = base else { return number::float(natural) };
        let divisor = natural_log(&base).map_err(|error| error.in_argument("base"))?;
        if divisor == 0.0 {
            fail!("there is no logarithm to the base 1");
        }
        // An exact power deserves a whole answer, which the quotient can miss by a hair.
        let quotient = natural / divisor;
        let whole = quotient.round();
        let is_exact = (quotient - whole).abs() < 1e-9
            && number::exact(whole).is_some_and(|exponent| {
                let power = number::apply(Operator::Power, &base, &exponent);
                power.is_ok_and(|power| power == Some(x))
            });
        number::float(if is_exact { whole } else { quotient })
    }

    /// The exponential function, as a float.
    ///
    /// > exp(0)
    /// 1.0
    #[quick([x] => quick_real(x, f64::exp))]
    fn exp(_: Cx, x: Value) -> Result<Value> {
        number::float(real_function(&x, f64::exp, real::exp)?)
    }

    /// The sine of an angle in radians.
    ///
    /// > sin(pi / 2)
    /// 1.0
    #[quick([x] => quick_real(x, f64::sin))]
    fn sin(_: Cx, x: Value) -> Result<Value> {
        number::float(real_function(&x, f64::sin, real::sin)?)
    }

    /// The cosine of an angle in radians.
    ///
    /// > cos(0)
    /// 1.0
    #[quick([x] => quick_real(x, f64::cos))]
    fn cos(_: Cx, x: Value) -> Result<Value> {
        number::float(real_function(&x, f64::cos, real::cos)?)
    }

    /// The tangent of an angle in radians.
    ///
    /// > round(tan(pi / 4), 9)
    /// 1.0
    #[quick([x] => quick_real(x, f64::tan))]
    fn tan(_: Cx, x: Value) -> Result<Value> {
        number::float(real_function(&x, f64::tan, |x| real::sin(x) / real::cos(x))?)
    }

    /// The angle in radians whose tangent is y. With x, the angle of the point `[x, y]`, from -π to
    /// π.
    ///
    /// > [4 * atan(1), atan(0, -1)]
    /// [3.141592653589793, 3.141592653589793]
    #[quick([y] => quick_real(y, f64::atan))]
    fn atan(cx: Cx, y: Value, x: Option<Value>) -> Result<Value> {
        let x = x.unwrap_or(Value::Int(1));
        if let (Some(y), Some(x)) = (floats::lossless(&y), floats::lossless(&x)) {
            return number::float(y.atan2(x));
        }
        let Exact(y) = Exact::from_value(cx, y).map_err(|error| error.in_argument("y"))?;
        let Exact(x) = Exact::from_value(cx, x).map_err(|error| error.in_argument("x"))?;
        // Only their ratio matters, so they are brought into the range of floats together.
        let size = y.abs().max(x.abs());
        let [y, x] =
            [y, x].map(|it| real::quotient(it.numer() * size.denom(), it.denom() * size.numer()));
        number::float(y.atan2(x))
    }
);

constants!(
    /// Infinity, a float above every number, and the end of an endless range.
    ///
    /// > take(1..inf by 2, 3)
    /// [1, 3, 5]
    fn inf(_: Cx) -> Result<Value> {
        number::float(f64::INFINITY)
    }

    /// The float nearest to π.
    ///
    /// > pi
    /// 3.141592653589793
    fn pi(_: Cx) -> Result<Value> {
        number::float(std::f64::consts::PI)
    }
);
