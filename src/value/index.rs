//! Reading and writing the parts of a value: `xs[i]`, `b[r, c]` and `m.key`.

use std::rc::Rc;

use num_bigint::BigUint;
use num_traits::{Signed, ToPrimitive};

use super::{Cursor, Cx, Kind, Map, Value, brief, expected, number};
use crate::kernels::Lookup;
use crate::limits::ensure_stack;
use crate::report::{Error, Result, closest, fail, grouped, listed};
use crate::syntax::remedies;

/// A minus sign written at the front of an index counts from the end; a computed index never does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counting {
    FromStart,
    FromEnd,
}

/// One step into a value. Its keys are data.
pub enum Key {
    Index(Value, Counting),
    Cell(Value, Value),
    Field(Value),
}

/// The position, from 1 and perhaps outside, that an index means among `length` items.
pub(super) fn position(index: &Value, counting: Counting, length: u64) -> Result<i64> {
    let n = match index {
        Value::Int(n) => *n,
        Value::Big(n) => {
            if n.is_negative() {
                i64::MIN
            } else {
                i64::MAX
            }
        }
        Value::Fraction(_) => {
            return Err(
                expected("an integer as an index", index).hint("`//` divides and rounds down")
            );
        }
        _ => return Err(expected("an integer as an index", index)),
    };
    match counting {
        Counting::FromStart => Ok(n),
        Counting::FromEnd if n < 0 => Ok(n + length as i64 + 1),
        Counting::FromEnd => {
            fail!("an index that starts with `-` counts from the end, but this one is {n}";
            "the last item is `[-1]`; to count from the start, put the minus sign elsewhere")
        }
    }
}

/// The offset, from 0, of an index among `length` items.
pub fn offset(index: &Value, counting: Counting, length: usize) -> Result<usize> {
    Ok(position_within(index, counting, length as u64)? as usize - 1)
}

/// The position, from 1, of an index among `length` items, which may be more than memory holds.
pub(super) fn position_within(index: &Value, counting: Counting, length: u64) -> Result<i64> {
    let position = position(index, counting, length)?;
    if (1..=length as i64).contains(&position) {
        return Ok(position);
    }
    let (are, items) = if length == 1 { ("is", "item") } else { ("are", "items") };
    let message =
        format!("there is no item {}: there {are} {} {items}", brief(index), grouped(length));
    let error = Error::new(message);
    Err(match counting {
        Counting::FromStart if position == 0 => error
            .hint("counting starts at 1: the first item is `[1]`, and the last `[-1]`")
            .remedy(remedies::item_zero),
        Counting::FromStart if position < 0 => {
            error.hint("only a minus sign that is written counts from the end, as in `xs[-k]`")
        }
        Counting::FromStart if position == length as i64 + 1 => error
            .hint("to add an item at the end, use `xs.push(x)`")
            .remedy(remedies::item_past_end),
        _ => error,
    })
}

pub fn get(cx: Cx, target: &Value, key: &Key) -> Result<Value> {
    match (target, key) {
        (Value::List(list), Key::Index(index, counting)) => {
            Ok(list[offset(index, *counting, list.len())?].clone())
        }
        (Value::Str(text), Key::Index(index, counting)) => {
            let offset = offset(index, *counting, text.characters())?;
            Ok(text.slice(offset..offset + 1).into())
        }
        (Value::Range(_) | Value::Lazy(_), Key::Index(index, counting)) => {
            item_of_sequence(cx, target, index, *counting)
        }
        (Value::Object(object), Key::Index(index, counting)) if object.items().is_some() => {
            item_of_sequence(cx, target, index, *counting)
        }
        (Value::Map(map), Key::Index(key, _) | Key::Field(key)) => {
            map.get(key).cloned().ok_or_else(|| missing_key(map, key))
        }
        (Value::Map(_) | Value::Object(_), Key::Cell(row, column)) => {
            get(cx, target, &Key::Index([row, column].into(), Counting::FromStart))
        }
        (Value::Board(board), Key::Index(..) | Key::Cell(..)) => {
            Ok(board.contents()[cell_of(board, key)?].clone())
        }
        (Value::Object(object), Key::Index(key, _) | Key::Field(key)) => object.index(key),
        (_, Key::Field(name)) => field(target, name.as_str().unwrap_or_default()),
        _ => Err(not_indexable(target, key)?),
    }
}

/// The fields of a built-in value.
pub fn fields(target: &Value) -> &'static [&'static str] {
    match target {
        Value::Board(_) => &["height", "width"],
        Value::Path(_) => &["states", "moves", "cost"],
        _ => &[],
    }
}

fn field(target: &Value, name: &str) -> Result<Value> {
    let fields = match (target, name) {
        (Value::Board(board), "height") => return Ok(board.height().into()),
        (Value::Board(board), "width") => return Ok(board.width().into()),
        (Value::Path(path), "states") => return Ok(path.states()?.clone().into()),
        (Value::Path(path), "moves") => return Ok(path.moves()?.clone().into()),
        (Value::Path(path), "cost") => return Ok(path.cost().clone()),
        _ => fields(target),
    };
    let hint = match (closest(name, fields), target) {
        (Some(near), _) => format!("did you mean `.{near}`?"),
        (_, Value::None) => {
            "`solve` gives `none` for an impossible puzzle, and `explain` says why".to_owned()
        }
        _ if matches!(name, "length" | "size" | "len") => "the length is `len(xs)`".to_owned(),
        _ if fields.is_empty() => {
            format!("a function is called with parentheses, as in `.{name}()`")
        }
        _ => format!(
            "its fields are {}; a function needs parentheses, as in `.{name}()`",
            listed(fields, "and")
        ),
    };
    Err(Error::new(format!("{} has no field `{name}`", target.kind()?.with_article())).hint(hint))
}

fn cell_of(board: &super::Board, key: &Key) -> Result<usize> {
    match key {
        Key::Cell(Value::Int(row), Value::Int(column))
            if let Some(cell) = board.at(*row, *column) =>
        {
            Ok(cell)
        }
        Key::Cell(row, column) => board.cell(&[row, column].into()),
        Key::Index(row @ Value::Int(_), _) => {
            Err(expected("a row and a column", row)
                .hint("write `b[row, column]`, or `rows(b)[row]`"))
        }
        Key::Index(name, _) | Key::Field(name) => board.cell(name),
    }
}

/// The item at an index from 0, if the sequence can come to it without listing.
pub(super) fn look_up(cx: Cx, sequence: &Value, index: &BigUint) -> Result<Lookup<Value>> {
    match sequence.as_generated() {
        Some(generated) => ensure_stack(|| generated.item(cx, index)),
        None => Ok(Lookup::NeedsListing),
    }
}

fn item_of_sequence(cx: Cx, sequence: &Value, index: &Value, counting: Counting) -> Result<Value> {
    // Called for its errors alone, since an index here may be of any size.
    position(index, counting, 0)?;
    let mut wanted = number::integer(index).expect("the index has a position") - 1u8;
    if counting == Counting::FromEnd {
        let length = number::integer(&sequence.length(cx)?).expect("a length is an integer");
        wanted += length + 1u8;
    }
    let found = match sequence {
        _ if wanted.is_negative() => None,
        Value::Range(range) if range.length.as_ref().is_some_and(|length| &wanted >= length) => {
            None
        }
        Value::Range(range) => Some(range.item(&wanted)?.into()),
        _ => match look_up(cx, sequence, wanted.magnitude())? {
            Lookup::Found(item) => Some(item),
            Lookup::Absent => None,
            Lookup::NeedsListing => {
                let mut cursor = Cursor::new(cx, sequence)?;
                // No run gets as far as the greatest `u64`.
                let mut skip = wanted.to_u64().unwrap_or(u64::MAX);
                while skip > 0 && cursor.next(cx)?.is_some() {
                    skip -= 1;
                }
                cursor.next(cx)?
            }
        },
    };
    found.ok_or_else(|| {
        Error::new(format!("the sequence has no item {}", brief(index)))
            .maybe_hint((*index == Value::Int(0)).then(|| "counting starts at 1".to_owned()))
    })
}

#[cold]
pub fn missing_key(map: &Map, key: &Value) -> Error {
    let near = key
        .as_str()
        .and_then(|word| closest(word, map.keys().take(10_000).filter_map(Value::as_str)));
    Error::new(format!("the map has no key {}", brief(key))).hint(match near {
        Some(near) => format!("did you mean {}?", brief(&near.into())),
        None => format!("`m.get({}, 0)` gives 0 for a key that is not there", brief(key)),
    })
}

#[cold]
fn not_indexable(target: &Value, key: &Key) -> Result<Error> {
    let error = Error::new(format!("cannot take an item of {}", target.described()?));
    Ok(match (target.kind()?, key) {
        (Kind::List, Key::Cell(row, column)) => Error::new("a list takes one index").hint(format!(
            "write `[{}][{}]`",
            brief(row),
            brief(column)
        )),
        (Kind::Set, _) => error.hint("a set has no positions; `list(s)` and `sorted(s)` do"),
        (Kind::Heap, _) => {
            error.hint("its least item is `first(h)`, and `list(h)` has all in order")
        }
        (Kind::Integer, _) => error.hint("its digits are `digits(n)`"),
        (Kind::Path, _) => error.hint("take an item of its `.states` or its `.moves`"),
        (Kind::Permutation, _) => error.hint("apply it with parentheses, as in `p(1)`"),
        (Kind::Function, _) => error.hint("call it with parentheses, `(...)`, in place of `[...]`"),
        _ => error,
    })
}

/// The part of a value that a key names, to be changed. The containers on the way are unshared
/// first.
pub fn get_mut<'a>(target: &'a mut Value, key: &Key) -> Result<&'a mut Value> {
    if let Value::Range(range) = target {
        *target = range.to_list()?.into();
    }
    match (target, key) {
        (Value::List(list), Key::Index(index, counting)) => {
            let offset = offset(index, *counting, list.len())?;
            Ok(&mut list.make_mut()?[offset])
        }
        (target @ Value::Map(_), Key::Cell(row, column)) => {
            get_mut(target, &Key::Field([row, column].into()))
        }
        (Value::Map(map), Key::Index(key, _) | Key::Field(key)) => {
            if !map.contains(key) {
                return Err(missing_key(map, key));
            }
            Map::make_mut(map)?.get_mut(key).ok_or_else(|| Error::new("the key is gone"))
        }
        (Value::Board(board), Key::Index(..) | Key::Cell(..)) => {
            let cell = cell_of(board, key)?;
            Ok(Rc::make_mut(board).content_mut(cell))
        }
        (Value::Str(_), _) => fail!("the characters of a string cannot be changed";
            "change `list(text)` and `join` it, or use `replace`"),
        (Value::Lazy(_), _) => {
            fail!("a generated sequence cannot be changed";
                "make a list of it first, with `list(...)`")
        }
        (target, Key::Field(name)) => {
            fail!("cannot change the field {} of {}", brief(name), target.described()?)
        }
        (target, _) => Err(not_indexable(target, key)?),
    }
}

/// `target[key] = value`. Only a map gains a key this way.
pub fn set(target: &mut Value, key: Key, value: Value) -> Result<()> {
    match (target, key) {
        (Value::Map(map), Key::Index(key, _) | Key::Field(key)) => {
            drop(Map::make_mut(map)?.insert(key, value)?)
        }
        (Value::Map(map), Key::Cell(row, column)) => {
            drop(Map::make_mut(map)?.insert([row, column].into(), value)?)
        }
        (target, key) => *get_mut(target, &key)? = value,
    }
    Ok(())
}
