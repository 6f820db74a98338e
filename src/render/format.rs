//! Python's format specifications: `[[fill]align][sign][#][0][width][,|_][.precision][type]`.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Pow, Signed};

use super::text;
use crate::math::integers::round_half_even;
use crate::report::{Error, Result, fail};
use crate::value::{Value, expected, number};

const WIDEST: usize = 10_000_000;
/// The standard formatter takes no more.
const MOST_FLOAT_PLACES: usize = 1000;

#[derive(Clone, Copy, PartialEq)]
enum Align {
    Left,
    Right,
    Center,
    AfterSign,
}

#[derive(Clone, Copy, PartialEq)]
enum Notation {
    Text,
    Radix(u32),
    Fixed,
    Exponent,
    General,
    Percent,
}

#[derive(Default)]
struct Spec {
    fill: Option<char>,
    align: Option<Align>,
    plus: &'static str,
    prefixed: bool,
    zeros: bool,
    width: usize,
    separator: Option<char>,
    precision: Option<usize>,
    notation: Option<Notation>,
    upper: bool,
}

impl Spec {
    fn parse(mut rest: &str) -> Option<Self> {
        fn eat(rest: &mut &str, among: &str) -> Option<char> {
            let first = rest.chars().next().filter(|first| among.contains(*first))?;
            *rest = &rest[1..];
            Some(first)
        }
        fn count(rest: &mut &str) -> Option<usize> {
            let (digits, after) =
                rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
            *rest = after;
            if digits.is_empty() {
                Some(0)
            } else {
                digits.parse().ok().filter(|&count| count <= WIDEST)
            }
        }
        let mut spec = Self::default();
        let mut characters = rest.chars();
        if let (Some(fill), true) =
            (characters.next(), characters.as_str().starts_with(['<', '>', '^', '=']))
        {
            (spec.fill, rest) = (Some(fill), characters.as_str());
        }
        spec.align = eat(&mut rest, "<>^=").map(|mark| match mark {
            '<' => Align::Left,
            '>' => Align::Right,
            '^' => Align::Center,
            _ => Align::AfterSign,
        });
        spec.plus = match eat(&mut rest, "+- ") {
            Some('+') => "+",
            Some(' ') => " ",
            _ => "",
        };
        (spec.prefixed, spec.zeros) =
            (eat(&mut rest, "#").is_some(), eat(&mut rest, "0").is_some());
        (spec.width, spec.separator) = (count(&mut rest)?, eat(&mut rest, ",_"));
        if eat(&mut rest, ".").is_some() {
            spec.precision = Some(count(&mut rest)?);
        }
        spec.upper = matches!(rest, "X" | "E" | "F" | "G");
        spec.notation = match rest {
            "" => None,
            "s" => Some(Notation::Text),
            "b" => Some(Notation::Radix(2)),
            "o" => Some(Notation::Radix(8)),
            "d" => Some(Notation::Radix(10)),
            "x" | "X" => Some(Notation::Radix(16)),
            "f" | "F" => Some(Notation::Fixed),
            "e" | "E" => Some(Notation::Exponent),
            "g" | "G" => Some(Notation::General),
            "%" => Some(Notation::Percent),
            _ => return None,
        };
        Some(spec)
    }

    /// The digits of a number that is not negative.
    fn digits(&self, size: &Value) -> Result<String> {
        let places = self.precision.unwrap_or(6);
        let exact = || {
            if let Value::Float(x) = size {
                BigRational::from_float(x.get())
            } else {
                number::rational(size)
            }
        };
        Ok(match (self.notation, exact()) {
            (Some(Notation::Radix(radix)), _) => {
                let n = number::integer(size)
                    .ok_or_else(|| expected("an integer for this format", size))?;
                number::patiently(n.bits() > number::SLOW_BITS, move || n.to_str_radix(radix))
            }
            (Some(Notation::Fixed), Some(exact)) => fixed(exact, places),
            (Some(Notation::Percent), Some(exact)) => {
                fixed(exact * BigInt::from(100), places) + "%"
            }
            (Some(Notation::Exponent), Some(_)) => scientific(number::to_float(size)?, places),
            (_, Some(exact)) if self.notation.is_some() || self.precision.is_some() => {
                general(exact, number::to_float(size)?, places.max(1))
            }
            _ => text(size),
        })
    }
}

/// Exact, so that `"{1/3:.50f}"` has fifty threes.
fn fixed(size: BigRational, places: usize) -> String {
    let is_slow = places as u64 * 4 + size.numer().bits() > number::SLOW_QUADRATIC_BITS;
    let digits = number::patiently(is_slow, move || {
        let scaled = size.numer() * Pow::pow(BigInt::from(10), places);
        round_half_even(&scaled, size.denom()).to_string()
    });
    let digits = "0".repeat((places + 1).saturating_sub(digits.len())) + &digits;
    let (whole, fraction) = digits.split_at(digits.len() - places);
    if places == 0 { digits } else { format!("{whole}.{fraction}") }
}

fn scientific(size: f64, places: usize) -> String {
    let plain = format!("{size:.*e}", places.min(MOST_FLOAT_PLACES));
    let (mantissa, exponent) = plain.split_once('e').unwrap_or((&plain, "0"));
    format!("{mantissa}e{:+03}", exponent.parse::<i32>().unwrap_or(0))
}

fn general(exact: BigRational, size: f64, significant: usize) -> String {
    let trimmed = |digits: &str| {
        if digits.contains('.') {
            digits.trim_end_matches('0').trim_end_matches('.')
        } else {
            digits
        }
        .to_owned()
    };
    let long = scientific(size, significant - 1);
    let (mantissa, exponent) = long.split_once('e').unwrap_or((&long, "0"));
    match exponent.parse::<i64>().unwrap_or(0) {
        power if (-4..significant as i64).contains(&power) => {
            trimmed(&fixed(exact, (significant as i64 - 1 - power) as usize))
        }
        _ => format!("{}e{exponent}", trimmed(mantissa)),
    }
}

fn separated(digits: &str, separator: char, radix: u32) -> String {
    let (whole, rest) =
        digits.split_at(digits.find(|c: char| !c.is_digit(radix)).unwrap_or(digits.len()));
    let groups: Vec<_> = whole
        .as_bytes()
        .rchunks(if radix == 10 { 3 } else { 4 })
        .rev()
        .map(String::from_utf8_lossy)
        .collect();
    groups.join(&separator.to_string()) + rest
}

pub fn formatted(value: &Value, spec: &str) -> Result<String> {
    let spec = Spec::parse(spec).ok_or_else(|| {
        Error::new(format!("`{spec}` is not a format"))
            .hint("formats are as in Python: `>6`, `08b`, `,` or `.2f`, at most 10,000,000 wide")
    })?;
    let (mut sign, mut body) = (String::new(), String::new());
    let is_numeric = value.is_number() && spec.notation != Some(Notation::Text);
    if is_numeric {
        let is_negative = number::rational(value)
            .map_or_else(|| *value < Value::Int(0), |exact| exact.is_negative());
        let radix = if let Some(Notation::Radix(radix)) = spec.notation { radix } else { 10 };
        sign += if is_negative { "-" } else { spec.plus };
        sign += [(2, "0b"), (8, "0o"), (16, "0x")]
            .iter()
            .find(|known| spec.prefixed && known.0 == radix)
            .map_or("", |known| known.1);
        body = spec.digits(&if is_negative { number::negate(value)? } else { value.clone() })?;
        if let Some(separator) = spec.separator {
            body = separated(&body, separator, radix);
        }
        if spec.upper {
            (sign, body) = (sign.to_uppercase(), body.to_uppercase());
        }
    } else if spec.notation.is_some_and(|notation| notation != Notation::Text) {
        fail!("this format is for numbers, not for {}", value.described());
    } else {
        body.extend(text(value).chars().take(spec.precision.unwrap_or(usize::MAX)));
    }
    let fill = spec.fill.unwrap_or(if spec.zeros { '0' } else { ' ' }).to_string();
    let gap = spec.width.saturating_sub(sign.len() + body.chars().count());
    let usual = if !is_numeric {
        Align::Left
    } else if spec.zeros {
        Align::AfterSign
    } else {
        Align::Right
    };
    let [before, between, after] = match spec.align.unwrap_or(usual) {
        Align::Left => [0, 0, gap],
        Align::Right => [gap, 0, 0],
        Align::Center => [gap / 2, 0, gap - gap / 2],
        Align::AfterSign => [0, gap, 0],
    }
    .map(|count| fill.repeat(count));
    Ok([before, sign, between, body, after].concat())
}
