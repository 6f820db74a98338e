//! Between Rust's types and script values.

use std::rc::Rc;

use compact_str::CompactString;
use num_bigint::{BigInt, BigUint};
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive};

use super::{
    Board, Cx, Heap, List, Map, Network, Path, Range, Set, Text, Value, brief, data, expected,
    hole_error, number,
};
use crate::math::permutation::Permutation;
use crate::math::piece::Piece;
use crate::math::word_size::clamped;
use crate::report::{Error, Result, closest, fail, listed};

impl From<bool> for Value {
    #[inline]
    fn from(truth: bool) -> Self {
        if truth { Self::True } else { Self::False }
    }
}

macro_rules! from_integers {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Value {
            #[inline]
            fn from(n: $integer) -> Self {
                n.to_i64().map_or_else(|| Self::Big(Rc::new(n.into())), Self::Int)
            }
        }
    )*};
}
from_integers!(u8, u16, i32, u32, i64, u64, usize, i128, u128, BigInt, BigUint);

impl From<BigRational> for Value {
    fn from(fraction: BigRational) -> Self {
        if fraction.is_integer() {
            fraction.into_raw().0.into()
        } else {
            Self::Fraction(Rc::new(fraction))
        }
    }
}

impl From<CompactString> for Value {
    #[inline]
    fn from(string: CompactString) -> Self {
        Self::Str(Rc::new(Text::new(string)))
    }
}

impl From<String> for Value {
    fn from(string: String) -> Self {
        CompactString::from(string).into()
    }
}

impl From<List> for Value {
    #[inline]
    fn from(list: List) -> Self {
        Self::List(list)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        match text.as_bytes() {
            // One byte is an ASCII character, whose value is made once and shared.
            &[byte] => char::from(byte).into(),
            _ => CompactString::new(text).into(),
        }
    }
}

thread_local! {
    static ASCII: [Value; 128] = std::array::from_fn(|code| new_character(char::from(code as u8)));
}

fn new_character(character: char) -> Value {
    CompactString::new(character.encode_utf8(&mut [0; 4])).into()
}

#[inline(always)]
fn character_from(ascii: &[Value; 128], character: char) -> Value {
    ascii.get(character as usize).map_or_else(|| new_character(character), Value::clone)
}

impl From<char> for Value {
    #[inline]
    fn from(character: char) -> Self {
        ASCII.with(|ascii| character_from(ascii, character))
    }
}

/// So many characters, which are few, as a list.
#[inline]
pub(super) fn characters(characters: impl Iterator<Item = char>, count: usize) -> List {
    let mut list = List::with_capacity(count);
    ASCII.with(|ascii| characters.for_each(|it| list.append(character_from(ascii, it))));
    list
}

impl From<&Self> for Value {
    #[inline]
    fn from(value: &Self) -> Self {
        value.clone()
    }
}

impl<T: Into<Self>> From<Vec<T>> for Value {
    #[inline]
    fn from(items: Vec<T>) -> Self {
        Self::list(items)
    }
}

impl<T: Into<Self>, const N: usize> From<[T; N]> for Value {
    fn from(items: [T; N]) -> Self {
        Self::list(items)
    }
}

impl<T: Into<Self>> From<Option<T>> for Value {
    fn from(maybe: Option<T>) -> Self {
        maybe.map_or(Self::None, Into::into)
    }
}

/// A type that can be read from a script value, with an error that says what was expected.
pub trait FromValue: Sized {
    fn from_value(cx: Cx, value: Value) -> Result<Self>;
}

macro_rules! behind_rc {
    ($($variant:ident($inner:ty) $name:literal),*) => {$(
        impl From<$inner> for Value {
            #[inline]
            fn from(inner: $inner) -> Self {
                Self::$variant(Rc::new(inner))
            }
        }

        impl From<Rc<$inner>> for Value {
            fn from(inner: Rc<$inner>) -> Self {
                Self::$variant(inner)
            }
        }

        impl FromValue for Rc<$inner> {
            #[inline]
            fn from_value(_: Cx, value: Value) -> Result<Self> {
                match value {
                    Value::$variant(inner) => Ok(inner),
                    other => Err(expected($name, &other)),
                }
            }
        }
    )*};
}
behind_rc!(
    Str(Text) "a string", Set(Set) "a set", Map(Map) "a map", Range(Range) "a range",
    Permutation(Permutation) "a permutation", Board(Board) "a board", Graph(Network) "a graph",
    Piece(Piece) "a piece, such as `knight`", Path(Path) "a path", Heap(Heap) "a heap"
);

impl FromValue for Value {
    #[inline]
    fn from_value(_: Cx, value: Value) -> Result<Self> {
        if matches!(value, Self::Hole) { Err(hole_error()) } else { Ok(value) }
    }
}

impl FromValue for bool {
    fn from_value(_: Cx, value: Value) -> Result<Self> {
        match value {
            Value::True => Ok(true),
            Value::False => Ok(false),
            other => Err(expected("`true` or `false`", &other)),
        }
    }
}

impl FromValue for BigInt {
    fn from_value(_: Cx, value: Value) -> Result<Self> {
        number::integer(&value).ok_or_else(|| not_an_integer(&value))
    }
}

#[cold]
fn not_an_integer(value: &Value) -> Error {
    let hint = match value {
        Value::Fraction(_) => Some("`/` is exact; `//` divides and rounds down"),
        Value::Float(_) => Some("`floor(x)` and `round(x)` give integers, and a million is `10^6`"),
        Value::Str(_) => Some("`int(text)` turns a string into a number"),
        _ => None,
    };
    expected("an integer", value).maybe_hint(hint.map(str::to_owned))
}

impl FromValue for i64 {
    #[inline]
    fn from_value(_: Cx, value: Value) -> Result<Self> {
        match value {
            Value::Int(n) => Ok(n),
            Value::Big(_) => fail!("{} is too large here", brief(&value)),
            other => Err(not_an_integer(&other)),
        }
    }
}

impl FromValue for BigUint {
    fn from_value(cx: Cx, value: Value) -> Result<Self> {
        let n = BigInt::from_value(cx, value.clone())?;
        if n.is_negative() { Err(expected("0 or more", &value)) } else { Ok(n.into_parts().1) }
    }
}

impl FromValue for u64 {
    #[inline]
    fn from_value(cx: Cx, value: Value) -> Result<Self> {
        let n = i64::from_value(cx, value)?;
        Self::try_from(n).map_err(|_| expected("0 or more", &n.into()))
    }
}

/// For the size of something in memory. A number that is computed with, or that a report repeats,
/// is read as a `u64`, since this one stops at 2^31 - 1 where a word has 32 bits.
impl FromValue for usize {
    #[inline]
    fn from_value(cx: Cx, value: Value) -> Result<Self> {
        u64::from_value(cx, value).map(clamped)
    }
}

/// Any collection or finite sequence, with each item converted.
impl<T: FromValue> FromValue for Vec<T> {
    fn from_value(cx: Cx, value: Value) -> Result<Self> {
        let items = data::to_list(cx, &value)?;
        items.iter().map(|item| T::from_value(cx, item.clone())).collect()
    }
}

impl<T: FromValue, const N: usize> FromValue for [T; N] {
    fn from_value(cx: Cx, value: Value) -> Result<Self> {
        let wrong = || expected(&format!("a list of {N} items"), &value);
        // A string or a set of the right size would convert too, and hide a mistake.
        if !matches!(value, Value::List(_) | Value::Range(_) | Value::Lazy(_)) {
            return Err(wrong());
        }
        Vec::from_value(cx, value.clone())?.try_into().map_err(|_| wrong())
    }
}

/// Any collection or finite sequence as a list, without a copy if it is one.
pub struct Items(pub List);

impl FromValue for Items {
    fn from_value(cx: Cx, value: Value) -> Result<Self> {
        if let Value::List(list) = value {
            Ok(Self(list))
        } else {
            data::to_list(cx, &value).map(Self)
        }
    }
}

/// A value that can be a key or a state.
pub struct Data(pub Value);

impl FromValue for Data {
    #[inline]
    fn from_value(cx: Cx, value: Value) -> Result<Self> {
        data::to_data(cx, value).map(Self)
    }
}

/// Data that is only to be kept, in a board or a path.
pub struct Contents(pub Value);

impl FromValue for Contents {
    fn from_value(cx: Cx, value: Value) -> Result<Self> {
        data::to_contents(cx, value).map(Self)
    }
}

/// A function, or a permutation, which can be called like one.
#[derive(Clone)]
pub struct Callable(pub Value);

impl FromValue for Callable {
    fn from_value(_: Cx, value: Value) -> Result<Self> {
        if value.is_function() || matches!(value, Value::Permutation(_)) {
            return Ok(Self(value));
        }
        Err(expected("a function", &value).hint("write one as in `x => x + 1`"))
    }
}

/// Reads a string that names one of a few options.
pub fn choice<T: Copy>(value: &Value, options: &[(&str, T)]) -> Result<T> {
    if let Some((_, chosen)) = options.iter().find(|(name, _)| Some(*name) == value.as_str()) {
        return Ok(*chosen);
    }
    let names = || options.iter().map(|(name, _)| *name);
    let wanted = listed(names().map(|name| format!("\"{name}\"")), "or");
    let near = value.as_str().and_then(|word| closest(word, names()));
    let hint = near.map(|name| format!("did you mean \"{name}\"?"));
    Err(expected(&wanted, value).maybe_hint(hint))
}
