//! Python's format specifications, with the true digits of exact numbers.

mod decimal;
mod spec;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::ToPrimitive;

use super::text;
use crate::report::{Error, Result, fail};
use crate::value::{Value, expected, number};
use decimal::Digits;
use spec::{Align, Notation, Sign, Spec};

const USUAL_PRECISION: usize = 6;

pub fn formatted(value: &Value, written: &str) -> Result<String> {
    if written.is_empty() {
        return text(value);
    }
    let spec = Spec::parse(written).ok_or_else(|| {
        Error::new(format!("`{written}` is not a format"))
            .hint("formats are as in Python: `>6`, `08b`, `,` or `.2f`, at most 10,000,000 wide")
    })?;
    if value.is_number() && spec.notation != Some(Notation::Text) {
        of_number(value, &spec)
    } else {
        of_text(value, &spec)
    }
}

fn of_text(value: &Value, spec: &Spec) -> Result<String> {
    let is_for_numbers = spec.notation.is_some_and(|notation| notation != Notation::Text)
        || spec.sign.is_some()
        || spec.separator.is_some()
        || spec.align == Some(Align::AfterSign)
        || spec.is_alternate
        || spec.unsigned_zero;
    if value.is_number() {
        fail!("the format `s` is for text, not for {}", value.described()?; "leave the `s` out");
    } else if is_for_numbers {
        fail!("this format is for numbers, not for {}", value.described()?);
    }
    let body: String = text(value)?.chars().take(spec.precision.unwrap_or(usize::MAX)).collect();
    Ok(padded("", &body, spec, spec.align.unwrap_or(Align::Left)))
}

fn of_number(value: &Value, spec: &Spec) -> Result<String> {
    let is_integer = matches!(value, Value::Int(_) | Value::Big(_));
    let notation = match spec.notation {
        Some(Notation::Number) if is_integer => Some(Notation::Radix(10)),
        Some(Notation::Number) => Some(Notation::General),
        other => other,
    };
    check_options(spec, notation)?;
    let mut is_negative = match value {
        Value::Float(x) => x.get().is_sign_negative(),
        _ => *value < Value::Int(0),
    };
    let size = if is_negative { number::negate(value)? } else { value.clone() };
    let radix = if let Some(Notation::Radix(radix)) = notation { radix } else { 10 };
    let body = match notation {
        Some(Notation::Character) => character(value)?.to_string(),
        Some(Notation::Radix(_)) => {
            let n = number::integer(&size)
                .ok_or_else(|| expected("an integer for this format", value))?;
            number::off_thread_if(n.bits() > number::SLOW_BITS, move || n.to_str_radix(radix))?
        }
        _ => in_decimals(&size, notation, spec)?,
    };
    let is_zero = || body.chars().take_while(|&c| c != 'e').all(|c| "0.%".contains(c));
    if spec.unsigned_zero && is_zero() {
        is_negative = false;
    }

    let sign = match spec.sign {
        _ if is_negative => "-",
        Some(Sign::Plus) => "+",
        Some(Sign::Space) => " ",
        Some(Sign::Nothing) | None => "",
    };
    let prefix = match radix {
        2 if spec.is_alternate => "0b",
        8 if spec.is_alternate => "0o",
        16 if spec.is_alternate => "0x",
        _ => "",
    };
    let head = [sign, prefix].concat();
    let usual = if spec.pads_with_zeros { Align::AfterSign } else { Align::Right };
    let align = spec.align.unwrap_or(usual);
    let body = match spec.separator {
        Some(separator) => {
            // Zeros that pad a number are digits of it, and are grouped too.
            let has_zeros = align == Align::AfterSign && fill(spec) == '0';
            let least = if has_zeros { spec.width.saturating_sub(head.len()) } else { 0 };
            separated(&body, separator, radix, least)
        }
        None => body,
    };
    let [head, body] = [head, body].map(|it| if spec.is_upper { it.to_uppercase() } else { it });
    Ok(padded(&head, &body, spec, align))
}

/// The options that mean nothing together.
fn check_options(spec: &Spec, notation: Option<Notation>) -> Result<()> {
    let is_character = notation == Some(Notation::Character);
    let is_whole = is_character || matches!(notation, Some(Notation::Radix(_)));
    if is_whole && spec.precision.is_some() {
        fail!("a format for integers takes no precision";
            "`.2f` gives two places, and `03` three digits");
    } else if is_whole && spec.unsigned_zero {
        fail!("a format for integers takes no `z`");
    } else if is_character && (spec.sign.is_some() || spec.is_alternate) {
        fail!("the format `c` takes no sign and no `#`");
    }
    let takes_separator = match spec.notation {
        Some(Notation::Character | Notation::Number) => false,
        Some(Notation::Radix(2 | 8 | 16)) => spec.separator != Some(','),
        _ => true,
    };
    match spec.separator {
        Some(separator) if !takes_separator => {
            fail!("this format takes no `{separator}`";
                "`,` groups decimal digits, and `_` those of `b`, `o` and `x` too")
        }
        _ => Ok(()),
    }
}

fn character(code: &Value) -> Result<char> {
    let character = number::integer(code).and_then(|code| char::from_u32(code.to_u32()?));
    character.ok_or_else(|| expected("the number of a character", code))
}

/// A number that is not negative, in a notation that may have a point.
fn in_decimals(size: &Value, notation: Option<Notation>, spec: &Spec) -> Result<String> {
    let point = if spec.is_alternate { "." } else { "" };
    let percent = if notation == Some(Notation::Percent) { "%" } else { "" };
    let is_plain = notation.is_none() && spec.precision.is_none();
    let exact = match size {
        Value::Float(x) if is_plain && x.get().is_finite() => {
            // Python's `repr` turns to an exponent at 10^16.
            return Ok(general(&Digits::shortest(x.get()), 16, ".0", point));
        }
        Value::Float(x) if percent.is_empty() => BigRational::from_float(x.get()),
        Value::Float(x) => BigRational::from_float(x.get() * 100.0),
        _ if is_plain => return text(size),
        _ if percent.is_empty() => number::rational(size),
        _ => number::rational(size).map(|exact| {
            BigRational::new_raw(exact.numer() * BigInt::from(100), exact.denom().clone())
        }),
    };
    // Only an infinity has no exact value.
    let Some(exact) = exact else { return Ok(format!("inf{percent}")) };
    let precision = spec.precision.unwrap_or(USUAL_PRECISION);
    let keeps_zeros = spec.is_alternate;
    // A decimal digit takes under four bits.
    let bits = precision as u64 * 4 + exact.numer().bits() + exact.denom().bits();
    Ok(number::off_thread_if(bits > number::SLOW_QUADRATIC_BITS, move || match notation {
        Some(Notation::Fixed | Notation::Percent) => {
            Digits::to_places(&exact, precision).plain(point) + percent
        }
        Some(Notation::Exponent) => Digits::significant(&exact, precision + 1).scientific(point),
        _ => {
            let count = precision.max(1);
            let mut digits = Digits::significant(&exact, count);
            if !keeps_zeros {
                digits.drop_last_zeros();
            }
            // Without a type a digit always follows the point, so the whole part has one fewer.
            match notation {
                Some(_) => general(&digits, count, point, point),
                None => general(&digits, count - 1, ".0", point),
            }
        }
    })?)
}

/// Plain if the whole part has at most `room` digits and the number is not tiny; else scientific.
fn general(digits: &Digits, room: usize, plain_point: &str, scientific_point: &str) -> String {
    if (-4..room as i64).contains(&digits.exponent) {
        digits.plain(plain_point)
    } else {
        digits.scientific(scientific_point)
    }
}

/// Groups the digits before the point, with zeros in front until the text is `least` long.
fn separated(body: &str, separator: char, radix: u32, least: usize) -> String {
    if let Some((top, bottom)) = body.split_once('/') {
        let bottom = separated(bottom, separator, radix, 0);
        let top = separated(top, separator, radix, least.saturating_sub(bottom.len() + 1));
        return format!("{top}/{bottom}");
    }
    let rest = body.trim_start_matches(|character: char| character.is_digit(radix));
    let whole = &body[..body.len() - rest.len()];
    if whole.is_empty() {
        return body.to_owned();
    }
    let group = if radix == 10 { 3 } else { 4 };
    let mut backwards = Vec::new();
    for (place, digit) in whole.chars().rev().chain(std::iter::repeat('0')).enumerate() {
        if place >= whole.len() && backwards.len() + rest.len() >= least {
            break;
        }
        if place > 0 && place % group == 0 {
            backwards.push(separator);
        }
        backwards.push(digit);
    }
    backwards.into_iter().rev().chain(rest.chars()).collect()
}

fn fill(spec: &Spec) -> char {
    spec.fill.unwrap_or(if spec.pads_with_zeros { '0' } else { ' ' })
}

/// `head` is a number's sign and prefix.
fn padded(head: &str, body: &str, spec: &Spec, align: Align) -> String {
    let gap = spec.width.saturating_sub(head.len() + body.chars().count());
    let gaps = match align {
        Align::Left => [0, 0, gap],
        Align::Right => [gap, 0, 0],
        Align::Center => [gap / 2, 0, gap - gap / 2],
        Align::AfterSign => [0, gap, 0],
    };
    let [before, between, after] = gaps.map(|count| fill(spec).to_string().repeat(count));
    [&before, head, &between, body, &after].concat()
}
