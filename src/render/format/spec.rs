//! Reads `[[fill]align][sign][z][#][0][width][,|_][.precision][type]`.

pub const WIDEST: usize = 10_000_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Align {
    Left,
    Right,
    Center,
    AfterSign,
}

/// What stands before a number that is not negative.
#[derive(Clone, Copy, PartialEq)]
pub enum Sign {
    Plus,
    Space,
    Nothing,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Notation {
    Text,
    Character,
    Radix(u32),
    Fixed,
    Exponent,
    General,
    Percent,
    /// `n`: `d` for an integer, and otherwise `g`.
    Number,
}

#[derive(Default)]
pub struct Spec {
    pub fill: Option<char>,
    pub align: Option<Align>,
    pub sign: Option<Sign>,
    /// `z`: a number that rounds to zero has no minus sign.
    pub unsigned_zero: bool,
    /// `#`: an integer has its prefix, and any other number keeps its point and its last zeros.
    pub is_alternate: bool,
    pub pads_with_zeros: bool,
    pub width: usize,
    pub separator: Option<char>,
    pub precision: Option<usize>,
    pub notation: Option<Notation>,
    pub is_upper: bool,
}

/// Takes the first character, if it is one of these.
fn eat(rest: &mut &str, among: &str) -> Option<char> {
    let first = rest.chars().next().filter(|first| among.contains(*first))?;
    // All that is ever asked for is ASCII, so it is one byte.
    *rest = &rest[1..];
    Some(first)
}

fn eat_digits<'a>(rest: &mut &'a str) -> &'a str {
    let after = rest.trim_start_matches(|character: char| character.is_ascii_digit());
    let digits = &rest[..rest.len() - after.len()];
    *rest = after;
    digits
}

fn size(digits: &str) -> Option<usize> {
    digits.parse().ok().filter(|&size| size <= WIDEST)
}

impl Spec {
    pub fn parse(mut rest: &str) -> Option<Self> {
        let mut spec = Self::default();
        let mut characters = rest.chars();
        if let Some(fill) = characters.next()
            && characters.as_str().starts_with(['<', '>', '^', '='])
        {
            spec.fill = Some(fill);
            rest = characters.as_str();
        }
        spec.align = eat(&mut rest, "<>^=").map(|mark| match mark {
            '<' => Align::Left,
            '>' => Align::Right,
            '^' => Align::Center,
            _ => Align::AfterSign,
        });
        spec.sign = eat(&mut rest, "+- ").map(|mark| match mark {
            '+' => Sign::Plus,
            ' ' => Sign::Space,
            _ => Sign::Nothing,
        });
        spec.unsigned_zero = eat(&mut rest, "z").is_some();
        spec.is_alternate = eat(&mut rest, "#").is_some();
        // After a fill, a 0 is only the first digit of the width.
        spec.pads_with_zeros = spec.fill.is_none() && eat(&mut rest, "0").is_some();
        spec.width = match eat_digits(&mut rest) {
            "" => 0,
            digits => size(digits)?,
        };
        spec.separator = eat(&mut rest, ",_");
        if eat(&mut rest, ".").is_some() {
            spec.precision = Some(size(eat_digits(&mut rest))?);
        }
        spec.is_upper = matches!(rest, "X" | "E" | "F" | "G");
        spec.notation = match rest {
            "" => None,
            "s" => Some(Notation::Text),
            "c" => Some(Notation::Character),
            "b" => Some(Notation::Radix(2)),
            "o" => Some(Notation::Radix(8)),
            "d" => Some(Notation::Radix(10)),
            "x" | "X" => Some(Notation::Radix(16)),
            "f" | "F" => Some(Notation::Fixed),
            "e" | "E" => Some(Notation::Exponent),
            "g" | "G" => Some(Notation::General),
            "%" => Some(Notation::Percent),
            "n" => Some(Notation::Number),
            _ => return None,
        };
        Some(spec)
    }
}
