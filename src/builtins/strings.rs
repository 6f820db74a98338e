//! Text.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::rc::Rc;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::declare::builtins;
use crate::limits;
use crate::render;
use crate::report::{Result, fail};
use crate::value::{List, Stream, Text, TextBuilder, Value, data, expected};

fn pieces<'a>(pieces: impl Iterator<Item = &'a str>) -> Result<Value> {
    Ok(List::gather(pieces)?.into())
}

/// How often each letter occurs, as a capital without its accents.
fn letters(text: &str) -> Result<BTreeMap<char, usize>> {
    const ACCENTS: RangeInclusive<char> = '\u{300}'..='\u{36f}';
    // Other marks, such as the voicing of kana, make another letter.
    let counts = |&mark: &char| {
        !ACCENTS.contains(&mark) && (mark.is_alphanumeric() || is_combining_mark(mark))
    };
    // Unicode does not take these apart.
    const JOINED: [(char, &str); 5] =
        [('Œ', "OE"), ('Æ', "AE"), ('Ø', "O"), ('Ł', "L"), ('Đ', "D")];
    let text = JOINED.iter().fold(text.to_uppercase(), |text, (from, to)| text.replace(*from, to));
    let mut letters = BTreeMap::new();
    for letter in text.nfkd().filter(counts) {
        limits::spend(1)?;
        *letters.entry(letter).or_default() += 1;
    }
    Ok(letters)
}

builtins!(
    /// A value as `print` shows it.
    ///
    /// > str(1/3)
    /// "1/3"
    #[quick(
        [Value::Int(n)] => Some(itoa::Buffer::new().format(*n).into()),
        [text @ Value::Str(_)] => Some(text.clone()),
    )]
    fn str(cx: Cx, value: Value) -> Result<String> {
        render::text(&data::to_shown(cx, &value)?)
    }

    /// A value as source text that reads back equal.
    ///
    /// > print(repr(["a", (3 1 2)]))
    /// ["a", (1 2 3)]
    fn repr(cx: Cx, value: Value) -> Result<String> {
        Ok(crate::value::repr(&data::to_shown(cx, &value)?)?)
    }

    /// The items as one string, with a separator between them if one is given.
    ///
    /// > join(1..3, " + ")
    /// "1 + 2 + 3"
    fn join(cx: Cx, items: Stream, separator: Option<Value>) -> Result<Text> {
        let separator = match &separator {
            None => "",
            Some(Value::Str(separator)) => separator,
            Some(other) => {
                let error = expected("a string", other).in_argument("separator");
                return Err(error.hint("the items come first: `join(xs, \", \")`"));
            }
        };
        let mut joined = TextBuilder::default();
        let mut between = "";
        items.finite(cx)?.each(cx, |cx, item| {
            joined.push(between)?;
            between = separator;
            render::append_text(cx, &mut joined, &item)?;
            item.discard();
            Ok(())
        })?;
        Ok(joined.finish())
    }

    /// The words of a text, or the pieces between its separators.
    ///
    /// > [split(" a  b "), split("1,,2", ",")]
    /// [["a", "b"], ["1", "", "2"]]
    fn split(_: Cx, text: Rc<Text>, separator: Option<Rc<Text>>) -> Result<Value> {
        match separator {
            None => pieces(text.split_whitespace()),
            Some(separator) if separator.is_empty() => {
                fail!("cannot split at nothing"; "the characters are `list(text)`")
            }
            Some(separator) => pieces(text.split(&**separator)),
        }
    }

    /// The lines of a text, without their endings.
    ///
    /// > lines("one\ntwo\n")
    /// ["one", "two"]
    fn lines(_: Cx, text: Rc<Text>) -> Result<Value> {
        pieces(text.lines())
    }

    /// A text without the spaces at its ends.
    ///
    /// > trim("  a b ")
    /// "a b"
    fn trim(_: Cx, text: Rc<Text>) -> Result<Value> {
        Ok(text.trim().into())
    }

    /// A text with every `old` made `new`.
    ///
    /// > replace("1011", "1", "o")
    /// "o0oo"
    fn replace(cx: Cx, text: Rc<Text>, old: Rc<Text>, new: Rc<Text>) -> Result<String> {
        let matches = text.matches(&**old).count();
        cx.budget().reserve(matches.saturating_mul(new.len()))?;
        Ok(text.replace(&**old, &new))
    }

    /// A text in capitals.
    ///
    /// > upper("écart")
    /// "ÉCART"
    fn upper(_: Cx, text: Rc<Text>) -> Result<String> {
        Ok(text.to_uppercase())
    }

    /// A text in small letters.
    ///
    /// > lower("SEND")
    /// "send"
    fn lower(_: Cx, text: Rc<Text>) -> Result<String> {
        Ok(text.to_lowercase())
    }

    /// Whether two texts have the same letters and digits, apart from case, accents, spaces and
    /// punctuation.
    ///
    /// > is_anagram("Logarithm", "algorithm!")
    /// true
    /// > is_anagram("Révolution française", "Un veto corse la finira")
    /// true
    fn is_anagram(_: Cx, a: Rc<Text>, b: Rc<Text>) -> Result<bool> {
        Ok(letters(&a)? == letters(&b)?)
    }

    /// Whether a text starts with another.
    ///
    /// > starts_with("knight", "kn")
    /// true
    #[quick([Value::Str(text), Value::Str(start)] => Some(text.starts_with(&***start).into()))]
    fn starts_with(_: Cx, text: Rc<Text>, start: Rc<Text>) -> Result<bool> {
        Ok(text.starts_with(&**start))
    }

    /// Whether a text ends with another.
    ///
    /// > ends_with("knight", "night")
    /// true
    #[quick([Value::Str(text), Value::Str(end)] => Some(text.ends_with(&***end).into()))]
    fn ends_with(_: Cx, text: Rc<Text>, end: Rc<Text>) -> Result<bool> {
        Ok(text.ends_with(&**end))
    }

    /// The Unicode number of a character.
    ///
    /// > ord("a")
    /// 97
    #[quick([Value::Str(text)] => text.parse::<char>().ok().map(|it| u32::from(it).into()))]
    fn ord(_: Cx, character: Rc<Text>) -> Result<u32> {
        match character.parse::<char>() {
            Ok(only) => Ok(u32::from(only)),
            Err(_) => Err(expected("one character", &character.into()).in_argument("character")),
        }
    }

    /// The character with a Unicode number.
    ///
    /// > chr(9822)
    /// "♞"
    #[quick([Value::Int(code)] => char::from_u32((*code).try_into().ok()?).map(Value::from))]
    fn chr(_: Cx, code: u64) -> Result<char> {
        let character = u32::try_from(code).ok().and_then(char::from_u32);
        character
            .ok_or_else(|| expected("the number of a character", &code.into()).in_argument("code"))
    }
);
