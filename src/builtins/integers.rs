//! Divisibility, roots and the counting functions.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{Pow, Signed, ToPrimitive, Zero};

use super::declare::builtins;
use crate::math::{gcd, integers};
use crate::report::{Result, fail};
use crate::value::number::{SLOW_BITS, SLOW_QUADRATIC_BITS, check_size, log2, off_thread_if};
use crate::value::{Cx, FromValue, Rest, Value, expected, number};

/// A modular power of this many bits takes cubic time, and long enough to need its own thread.
pub(super) const SLOW_CUBIC_BITS: u64 = 2000;

/// Folds several integers, or one collection of them.
fn combine(
    cx: Cx,
    Rest(given): Rest,
    start: u8,
    join: fn(&BigInt, &BigInt) -> BigInt,
) -> Result<BigInt> {
    let numbers: Vec<BigInt> = match &given[..] {
        [collection] if !collection.is_number() => Vec::from_value(cx, collection.clone())?,
        _ => given.into_iter().map(|n| BigInt::from_value(cx, n)).collect::<Result<_>>()?,
    };
    let mut total = BigInt::from(start);
    for n in numbers {
        cx.budget().check()?;
        let bits = total.bits() + n.bits();
        check_size(bits as f64)?;
        total = off_thread_if(bits > SLOW_QUADRATIC_BITS, move || join(&total, &n))?;
    }
    Ok(total)
}

/// `n (n - 1) ... (n - k + 1) / k!` for a fraction.
fn binomial_of_fraction(n: &BigRational, k: u64) -> Result<BigRational> {
    let factor_bits = n.numer().bits() + 2 * n.denom().bits() + 2 * u64::from(k.max(1).ilog2() + 1);
    check_size(k as f64 * factor_bits as f64)?;
    let n = n.clone();
    Ok(off_thread_if(k * factor_bits > SLOW_QUADRATIC_BITS, move || {
        let top: BigInt = (0..k).map(|i| n.numer() - n.denom() * i).product();
        let bottom = Pow::pow(n.denom(), k) * BigInt::from(integers::factorial(k));
        gcd::in_lowest_terms(&top, &bottom)
    })?)
}

fn binomial_of_natural(n: BigUint, k: &BigUint) -> Result<BigInt> {
    if *k > n {
        return Ok(BigInt::ZERO);
    }
    // Choosing k is choosing the n - k that are left, so the smaller will do. One that fits no
    // word is refused for its size below.
    let k = k.min(&(&n - k)).to_u64().unwrap_or(u64::MAX);
    let bits = k as f64 * log2(&(&n + 1u8).into());
    check_size(bits)?;
    Ok(off_thread_if(bits > SLOW_BITS as f64, move || integers::binomial(&n, k))?.into())
}

fn is_perfect_square(n: &BigInt) -> Result<bool> {
    let Some(n) = n.to_biguint() else { return Ok(false) };
    Ok(off_thread_if(n.bits() > SLOW_QUADRATIC_BITS, move || {
        integers::exact_root(&n, 2).is_some()
    })?)
}

builtins!(
    /// The product of the integers from 1 to n.
    ///
    /// > factorial(20)
    /// 2432902008176640000
    fn factorial(_: Cx, n: u64) -> Result<BigUint> {
        // Stirling's formula: about n log2(n / e).
        let bits = n as f64 * ((n as f64 + 3.0).log2() - std::f64::consts::LOG2_E);
        check_size(bits)?;
        Ok(off_thread_if(bits > SLOW_BITS as f64, move || integers::factorial(n))?)
    }

    /// The number of ways to choose k things among n: `n (n - 1) ... (n - k + 1) / k!`, for a
    /// negative or fractional n too. It is 0 for a negative k.
    ///
    /// > [binomial(52, 5), binomial(-2, 3), binomial(1/2, 3)]
    /// [2598960, -4, 1/16]
    fn binomial(_: Cx, n: Value, k: BigInt) -> Result<Value> {
        let exact = if let Value::Float(x) = n { number::exact(x.get()) } else { Some(n.clone()) };
        let Some(exact) = exact.as_ref().and_then(number::rational) else {
            return Err(expected("a finite number", &n).in_argument("n"));
        };
        let size = exact.numer().magnitude();
        let result: Value = match k.to_biguint() {
            None => Value::Int(0),
            Some(k) if !exact.is_integer() => {
                binomial_of_fraction(&exact, k.to_u64().unwrap_or(u64::MAX))?.into()
            }
            // The factors are those of a choice among |n| + k - 1, each with its sign changed.
            Some(k) if exact.is_negative() => {
                let ways = binomial_of_natural(size + &k - 1u8, &k)?;
                if k.is_odd() { -ways } else { ways }.into()
            }
            Some(k) => binomial_of_natural(size.clone(), &k)?.into(),
        };
        if matches!(n, Value::Float(_)) {
            number::float(number::to_float(&result)?)
        } else {
            Ok(result)
        }
    }

    /// The greatest common divisor of some integers, or of one collection of them.
    ///
    /// > gcd(12, 18)
    /// 6
    #[quick([Value::Int(a), Value::Int(b)] => Some(a.unsigned_abs().gcd(&b.unsigned_abs()).into()))]
    fn gcd(cx: Cx, numbers: Rest) -> Result<BigInt> {
        combine(cx, numbers, 0, gcd::gcd)
    }

    /// The least common multiple of some integers, or of one collection of them.
    ///
    /// > lcm(1..10)
    /// 2520
    fn lcm(cx: Cx, numbers: Rest) -> Result<BigInt> {
        combine(cx, numbers, 1, |a, b| {
            if b.is_zero() { BigInt::ZERO } else { (a * (b / gcd::gcd(a, b))).abs() }
        })
    }

    /// The greatest integer whose square is at most n.
    ///
    /// > isqrt(99)
    /// 9
    #[quick([Value::Int(n)] => n.checked_isqrt().map(Value::Int))]
    fn isqrt(_: Cx, n: BigUint) -> Result<BigUint> {
        Ok(off_thread_if(n.bits() > SLOW_QUADRATIC_BITS, move || n.sqrt())?)
    }

    /// A power modulo a positive integer. A negative exponent takes the inverse.
    ///
    /// > [pow_mod(2, 340, 341), pow_mod(3, -1, 7)]
    /// [1, 5]
    fn pow_mod(_: Cx, base: BigInt, exponent: BigInt, modulus: BigInt) -> Result<BigInt> {
        if !modulus.is_positive() {
            return Err(expected("a positive integer", &modulus.into()).in_argument("modulus"));
        }
        if let Some(base) = base.to_u64()
            && let Some(exponent) = exponent.to_u64()
            && let Some(modulus) = modulus.to_u64()
        {
            return Ok(integers::small_pow_mod(base, exponent, modulus).into());
        }
        let is_slow =
            modulus.bits().max(exponent.bits() / 16).max(base.bits() / 256) > SLOW_CUBIC_BITS;
        let power = off_thread_if(is_slow, move || {
            let base = if exponent.is_negative() { base.modinv(&modulus)? } else { base };
            Some(base.modpow(&exponent.abs(), &modulus))
        })?;
        let Some(power) = power else {
            fail!("the base has no inverse, since it shares a factor with the modulus")
        };
        Ok(power)
    }

    /// The number of ones in the binary digits of an integer, whatever its sign.
    ///
    /// > bit_count(0b1011)
    /// 3
    #[quick([Value::Int(n)] => Some(n.unsigned_abs().count_ones().into()))]
    fn bit_count(_: Cx, n: BigInt) -> Result<u64> {
        Ok(n.magnitude().count_ones())
    }

    /// Whether an exact number is the square of one.
    ///
    /// > [is_square(10^40), is_square(4/9), is_square(-4)]
    /// [true, true, false]
    #[quick([&Value::Int(n @ 0..)] => Some((n.isqrt().pow(2) == n).into()))]
    fn is_square(cx: Cx, n: Value) -> Result<bool> {
        if let Value::Fraction(n) = &n {
            return Ok(is_perfect_square(n.numer())? && is_perfect_square(n.denom())?);
        }
        is_perfect_square(&BigInt::from_value(cx, n).map_err(|error| error.in_argument("n"))?)
    }
);
