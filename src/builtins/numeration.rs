//! Writing and reading numbers in other bases.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{Pow, Signed, ToPrimitive};
use smallvec::SmallVec;

use super::declare::builtins;
use crate::limits;
use crate::math::numeration;
use crate::report::{Error, Result, fail};
use crate::value::number::{self, SLOW_BITS, SLOW_QUADRATIC_BITS, check_size, off_thread_if};
use crate::value::{Cx, FromValue, Value, brief, expected};

/// A base that has a character for each digit.
fn written_base(base: &BigInt) -> Result<i32> {
    if let Some(base) = base.to_i32()
        && (2..=36).contains(&base.unsigned_abs())
    {
        return Ok(base);
    }
    let mut error = expected("a base from 2 to 36, or from -2 to -36", &base.clone().into());
    if *base > 36.into() {
        error = error.hint("`digits(n, base)` gives a list, in any base");
    }
    Err(error.in_argument("base"))
}

fn spelled(digits: impl IntoIterator<Item = impl Into<i32>>) -> String {
    // The only digit without a character of its own is the -1 of balanced ternary.
    let character = |digit: i32| char::from_digit(digit as u32, 36).unwrap_or('T');
    digits.into_iter().map(|digit| character(digit.into())).collect()
}

/// The digits before the point, and the point with all that follows it. The sign is left out.
fn in_positive_base(cx: Cx, x: &BigRational, base: u32) -> Result<(String, String)> {
    let top = x.numer().magnitude().clone();
    let bottom = x.denom().magnitude().clone();
    let (whole, rest) = off_thread_if(top.bits() > SLOW_BITS, move || {
        let (whole, rest) = top.div_rem(&bottom);
        (whole.to_str_radix(base), rest)
    })?;
    let expansion = numeration::expansion(rest, x.denom().magnitude(), base, cx.budget())?;
    let fraction = match expansion.map(spelled) {
        _ if x.is_integer() => String::new(),
        [once, repeating] if repeating.is_empty() => format!(".{once}"),
        [once, repeating] => format!(".{once}({repeating})"),
    };
    Ok((whole, fraction))
}

fn joined(digits: Vec<BigInt>, base: BigInt) -> Result<BigInt> {
    let bits = digits.len() as f64 * number::log2(&base);
    check_size(bits)?;
    let is_slow = bits > SLOW_QUADRATIC_BITS as f64;
    Ok(off_thread_if(is_slow, move || numeration::from_digits(digits, &base))?)
}

/// Reads `whole.once(repeating)`, of which any part may be absent.
fn read_text(text: &str, base: i32) -> Result<Value> {
    let digits = |text: &str| {
        let digit = |character: char| match character.to_digit(base.unsigned_abs()) {
            Some(digit) => Ok(BigInt::from(digit)),
            None if base == 3 && matches!(character, 'T' | 't') => Ok(BigInt::from(-1)),
            None => fail!("{} is not a digit in base {base}", brief(&character.into())),
        };
        limits::reserve(text.len().saturating_mul(size_of::<BigInt>()))?;
        joined(text.chars().map(digit).collect::<Result<_>>()?, base.into())
    };
    let size = text.strip_prefix(['-', '+']).unwrap_or(text);
    let (whole, fraction) = size.split_once('.').unwrap_or((size, ""));
    let (once, repeating) =
        fraction.strip_suffix(')').and_then(|open| open.split_once('(')).unwrap_or((fraction, ""));
    if whole.len() + once.len() + repeating.len() == 0 {
        fail!("there are no digits to read");
    }
    let fixed = digits(&[whole, once].concat())?;
    let period = digits(repeating)?;
    let places = [once.len(), repeating.len()];
    let is_slow = fraction.len() as u64 * 5 > SLOW_QUADRATIC_BITS;
    let size = off_thread_if(is_slow, move || {
        let [shift, cycle] = places.map(|places| Pow::pow(BigInt::from(base), places));
        match places {
            [0, 0] => fixed.into(),
            [_, 0] => BigRational::new(fixed, shift),
            // A period of k digits is worth period / (base^k - 1), as 0.(27) is 27/99.
            _ => BigRational::new(fixed * (&cycle - 1u8) + period, shift * (cycle - 1u8)),
        }
    })?;
    Ok(if text.starts_with('-') { -size } else { size }.into())
}

/// The common case, in machine integers.
fn read_small(digits: &[Value], base: i64) -> Option<i64> {
    digits.iter().try_fold(0i64, |n, digit| match digit {
        Value::Int(digit) if (0..base).contains(digit) => n.checked_mul(base)?.checked_add(*digit),
        _ => None,
    })
}

/// Inlined, so that a constant base is divided by without a division.
#[inline(always)]
fn small_digits(n: i64, base: i64) -> Value {
    let mut rest = n.unsigned_abs();
    let base = base.unsigned_abs();
    let mut digits = SmallVec::<[_; 64]>::new();
    while digits.is_empty() || rest > 0 {
        digits.push((rest % base) as i64);
        rest /= base;
    }
    Value::list(digits.iter().rev().copied())
}

builtins!(
    /// A number written in a base from 2 to 36 or their negatives: binary, ternary, hexadecimal.
    ///
    /// The repeating digits of a fraction stand in parentheses. `width:` pads the whole part with
    /// zeros, and `balanced: true` gives balanced ternary, where `T` is -1.
    ///
    /// > [to_base(255, 16), to_base(5, 2, width: 6), to_base(1/3, 2), to_base(5, 3, balanced: true)]
    /// ["ff", "000101", "0.(01)", "1TT"]
    fn to_base(
        cx: Cx,
        x: Value,
        base: BigInt,
        #[named] width: Option<usize>,
        #[named] balanced: Option<bool>,
    ) -> Result<String> {
        let base = written_base(&base)?;
        let balanced = balanced.unwrap_or(false);
        let exact = number::rational(&x)
            .ok_or_else(|| expected("an integer or a fraction", &x).in_argument("x"))?;
        if balanced && base != 3 {
            fail!("only base 3 is written balanced");
        }
        // These systems write negative numbers with their digits alone.
        let is_signless = balanced || base < 0;
        let sign = if exact.is_negative() && !is_signless { "-" } else { "" };
        let (whole, fraction) = if is_signless {
            if !exact.is_integer() {
                fail!("a fraction is written only in an ordinary positive base");
            }
            let least_digit = if balanced { -1 } else { 0 };
            let digits =
                numeration::signless_digits(exact.numer(), base, least_digit, cx.budget())?;
            (spelled(digits), String::new())
        } else {
            in_positive_base(cx, &exact, base as u32)?
        };
        let zeros = width.unwrap_or(0).saturating_sub(whole.len());
        cx.budget().reserve(zeros.saturating_mul(2))?;
        Ok([sign, &"0".repeat(zeros), &whole, &fraction].concat())
    }

    /// The number that a string or a list of digits stands for in a base. It undoes `to_base` and
    /// `digits`.
    ///
    /// > [from_base("FF", 16), from_base("0.(01)", 2), from_base([1, 30], 60)]
    /// [255, 1/3, 90]
    #[symbolic(FromBase)]
    fn from_base(cx: Cx, digits: Value, base: BigInt) -> Result<Value> {
        let blame = |error: Error| error.in_argument("digits");
        if let Some(text) = digits.as_str() {
            return read_text(text.trim(), written_base(&base)?).map_err(blame);
        }
        if base.magnitude().bits() < 2 {
            let error = expected("a base from 2 up, or from -2 down", &base.into());
            return Err(error.in_argument("base"));
        }
        if let Some(digits) = digits.as_list()
            && let Some(base) = base.to_i64()
            && let Some(small) = read_small(digits, base)
        {
            return Ok(small.into());
        }
        let digits = Vec::<BigInt>::from_value(cx, digits).map_err(blame)?;
        if let Some(wrong) = digits.iter().find(|digit| digit.magnitude() >= base.magnitude()) {
            let wrong = brief(&wrong.clone().into());
            let base = brief(&base.into());
            return Err(blame(Error::new(format!("{wrong} is not a digit in base {base}"))));
        }
        Ok(joined(digits, base)?.into())
    }

    /// The digits of a number as a list, most significant first, in base 10 or any base from 2.
    ///
    /// > [digits(1891), digits(3661, 60)]
    /// [[1, 8, 9, 1], [1, 1, 1]]
    #[quick(
        [Value::Int(n @ 0..)] => Some(small_digits(*n, 10)),
        [Value::Int(n @ 0..), Value::Int(base @ 2..)] => Some(small_digits(*n, *base)),
    )]
    fn digits(cx: Cx, n: BigUint, base: Option<BigInt>) -> Result<Vec<BigUint>> {
        let base = base.unwrap_or(10.into());
        let Some(base) = base.to_biguint().filter(|base| base.bits() >= 2) else {
            return Err(expected("a base from 2 up", &base.into()).in_argument("base"));
        };
        let budget = cx.budget().clone();
        Ok(off_thread_if(n.bits() > SLOW_BITS, move || numeration::digits(&n, &base, &budget))??)
    }
);
