//! Finding things in text: integers, and the matches of a regular expression.

use std::cell::RefCell;
use std::rc::Rc;

use regex::{Regex, RegexBuilder};
use rustc_hash::FxHashMap;

use super::declare::builtins;
use super::numbers::parse_integer;
use crate::limits;
use crate::report::{Error, Result, fail};
use crate::value::{Cx, FromValue, List, Text, Value, number};

const MINUS_SIGNS: [char; 2] = ['-', '\u{2212}'];
const MOST_KEPT_PATTERNS: usize = 64;

thread_local! {
    /// A loop gives the same patterns again and again, and compiling one costs far more than using
    /// it on a line.
    static COMPILED: RefCell<FxHashMap<String, Pattern>> = RefCell::default();
}

#[derive(Clone)]
struct Pattern {
    regex: Rc<Regex>,
    /// Whether it has a `$`.
    seeks_end: bool,
}

impl Pattern {
    /// Rewrites or refuses what the library would read otherwise than Python does, in silence.
    fn compile(text: &str) -> Result<Self> {
        let mut rewritten = String::new();
        let mut seeks_end = false;
        let mut is_in_class = false;
        let mut follows_repeat = false;
        let mut characters = text.chars();
        while let Some(character) = characters.next() {
            match character {
                '\\' => match characters.next() {
                    Some(bracket @ ('<' | '>')) => rewritten.push(bracket),
                    Some('Z') => rewritten.push_str("\\z"),
                    other => rewritten.extend(['\\'].into_iter().chain(other)),
                },
                '+' if follows_repeat => fail!("a pattern has no possessive repeats, such as `*+`"),
                _ => rewritten.push(character),
            }
            is_in_class = character == '[' || (is_in_class && character != ']');
            follows_repeat = !is_in_class && "*+?".contains(character);
            seeks_end |= !is_in_class && character == '$';
        }
        let regex = RegexBuilder::new(&rewritten).crlf(true).build().map_err(pattern_error)?;
        Ok(Self { regex: Rc::new(regex), seeks_end })
    }
}

impl FromValue for Pattern {
    fn from_value(cx: Cx, value: Value) -> Result<Self> {
        let text = Rc::<Text>::from_value(cx, value)?;
        COMPILED.with_borrow_mut(|compiled| {
            if let Some(known) = compiled.get(&**text) {
                return Ok(known.clone());
            }
            let pattern = Self::compile(&text)?;
            if compiled.len() == MOST_KEPT_PATTERNS {
                compiled.clear();
            }
            compiled.insert(text.to_string(), pattern.clone());
            Ok(pattern)
        })
    }
}

fn pattern_error(error: regex::Error) -> Error {
    let regex::Error::Syntax(report) = error else {
        return Error::new("this pattern is too large");
    };
    // The library's report ends with a line that names the cause.
    let cause = report.lines().last().unwrap_or(&report).trim_start_matches("error: ");
    Error::new(format!("this pattern does not parse: {cause}"))
        .hint(r#"a sign stands for itself after a backslash, in a raw string: `"""\(\d+\)"""`"#)
}

fn integer_of(digits: &str) -> Result<Value> {
    match digits.parse::<i64>() {
        Ok(small) => Ok(Value::Int(small)),
        Err(_) => Ok(parse_integer(digits)?.expect("they are digits").into()),
    }
}

builtins!(
    /// The integers in a text, with their minus signs. A `-` straight after a digit is a dash, as
    /// in a date or a range.
    ///
    /// > integers("x=-3, y=14, pages 2-4")
    /// [-3, 14, 2, 4]
    fn integers(_: Cx, text: Rc<Text>) -> Result<List> {
        let mut found = List::default();
        let mut rest: &str = &text;
        while let Some(start) = rest.bytes().position(|byte| byte.is_ascii_digit()) {
            let (gap, from_digits) = rest.split_at(start);
            let length = from_digits.bytes().take_while(u8::is_ascii_digit).count();
            limits::spend(1)?;
            let size = integer_of(&from_digits[..length])?;
            let before_sign = gap.strip_suffix(MINUS_SIGNS);
            let is_negative = before_sign.is_some_and(|it| !it.is_empty() || found.is_empty());
            found.push(if is_negative { number::negate(&size)? } else { size })?;
            rest = &from_digits[length..];
        }
        Ok(found)
    }

    /// The whole matches of a regular expression in a text, from the left and without overlap.
    ///
    /// Write the pattern as a raw string, in which `\` and `{` stand for themselves. The syntax is
    /// that of Rust's `regex`, which is close to Python's but has no look-around and no
    /// back-references. `\w` and `(?i)` know accented letters, and `$` passes over a last newline.
    ///
    /// > matches("mul(2,4) mul[3,7] mul(11,8)", """mul\(\d{1,3},\d{1,3}\)""")
    /// ["mul(2,4)", "mul(11,8)"]
    #[tags(TakesPattern)]
    fn matches(_: Cx, text: Rc<Text>, pattern: Pattern) -> Result<List> {
        let mut found = List::default();
        // The newline that ends a file is not something that stands before its `$`.
        let unended = text.strip_suffix("\r\n").or(text.strip_suffix('\n'));
        let text = unended.filter(|_| pattern.seeks_end).unwrap_or(&text);
        for each in pattern.regex.find_iter(text) {
            // The search for one match may read all the rest of the text.
            limits::spend(1 + (text.len() - each.start()) / 1024)?;
            found.push(each.as_str().into())?;
        }
        Ok(found)
    }
);
