//! Reading and writing the parts of a value: `xs[i]`, `xs[a..b]`, `b[r, c]` and `m.key`.

use std::rc::Rc;

use num_bigint::BigInt;
use num_bigint::BigUint;
use num_traits::{Signed, ToPrimitive, Zero};

use super::{Cursor, Cx, Kind, List, Map, Range, Value, brief, data, expected, number};
use crate::kernels::Lookup;
use crate::limits;
use crate::limits::ensure_stack;
use crate::report::{Error, Result, closest, counted, fail, listed};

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
fn position(index: &Value, counting: Counting, length: usize) -> Result<i64> {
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
    let position = position(index, counting, length)?;
    if (1..=length as i64).contains(&position) {
        return Ok(position as usize - 1);
    }
    let hint = match counting {
        Counting::FromStart if position == 0 => {
            Some("counting starts at 1: the first item is `[1]`, and the last `[-1]`")
        }
        Counting::FromStart if position < 0 => {
            Some("only a minus sign that is written counts from the end, as in `xs[-k]`")
        }
        Counting::FromStart if position == length as i64 + 1 => {
            Some("to add an item at the end, use `xs.push(x)`")
        }
        _ => None,
    };
    let (index, are) = (brief(index), if length == 1 { "is" } else { "are" });
    Err(Error::new(format!("there is no item {index}: there {are} {}", counted(length, "item")))
        .maybe_hint(hint.map(str::to_owned)))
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
fn look_up(cx: Cx, sequence: &Value, index: &BigUint) -> Result<Lookup<Value>> {
    match sequence {
        Value::Lazy(lazy) => ensure_stack(|| lazy.item(cx, index)),
        _ => Ok(Lookup::NeedsListing),
    }
}

/// A slice of a sequence that can be indexed, item by item. `None` leaves it to a listing, which
/// also has the errors.
fn looked_up_slice(
    cx: Cx,
    sequence: &Value,
    ends: [(&Value, Counting); 2],
    step: &Value,
) -> Result<Option<Value>> {
    /// Up to here, listing from the start is as quick.
    const NEAR: u16 = 1000;
    let [(first, Counting::FromStart), (last, Counting::FromStart)] = ends else { return Ok(None) };
    let is_far = |end: &Value| number::integer(end).is_some_and(|end| end > NEAR.into());
    if !is_far(first) || !is_far(last) || number::integer(step).is_none_or(|step| step.is_zero()) {
        return Ok(None);
    }
    let positions = Range::new(first, last, step)?;
    let mut items = Vec::new();
    while Some(items.len().into()) != positions.length {
        let position = positions.item(&items.len().into())?;
        match look_up(cx, sequence, (&position - 1u8).magnitude())? {
            Lookup::Found(item) => items.push(item),
            Lookup::Absent => fail!("the sequence has no item {}", brief(&position.into())),
            Lookup::NeedsListing => return Ok(None),
        }
        cx.budget().check()?;
    }
    Ok(Some(items.into()))
}

fn item_of_sequence(cx: Cx, sequence: &Value, index: &Value, counting: Counting) -> Result<Value> {
    let length =
        |cx: Cx| Ok::<_, Error>(number::integer(&sequence.length(cx)?).unwrap_or_default());
    position(index, counting, 0)?;
    let mut wanted = number::integer(index).unwrap_or_default() - 1u8;
    if counting == Counting::FromEnd {
        wanted += length(cx)? + 1u8;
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
        (Kind::Integer, _) => error.hint("its digits are `digits(n)`"),
        (Kind::Path, _) => error.hint("take an item of its `.states` or its `.moves`"),
        (Kind::Permutation | Kind::Function, _) => {
            error.hint("apply it with parentheses, as in `p(1)`")
        }
        _ => error,
    })
}

/// The common slice: a few neighbouring items of a list or a string.
#[inline]
fn short_stretch(target: &Value, ends: [(&Value, Counting); 2], step: &Value) -> Option<Value> {
    const MOST: usize = 1 << 12;
    let length = target.stored_length().filter(|_| matches!(step, Value::Int(1)))?;
    let position = |end| match end {
        (&Value::Int(n), Counting::FromStart) => usize::try_from(n).ok(),
        (&Value::Int(n @ ..0), Counting::FromEnd) => {
            (length + 1).checked_add_signed(n.try_into().ok()?)
        }
        _ => None,
    };
    let (start, end) = (position(ends[0])?.checked_sub(1)?, position(ends[1])?);
    match target {
        _ if start > end || end > length || end - start > MOST => None,
        Value::List(list) => Some(List::from(&list[start..end]).into()),
        Value::Str(text) => Some(text.slice(start..end).into()),
        _ => None,
    }
}

/// `target[first..last by step]`.
pub fn slice(cx: Cx, target: &Value, ends: [(&Value, Counting); 2], step: &Value) -> Result<Value> {
    if let Some(stretch) = short_stretch(target, ends, step) {
        return Ok(stretch);
    }
    let length = match target {
        Value::List(list) => list.len(),
        Value::Str(text) => text.characters(),
        Value::Range(range)
            if let Some(length) = range.length.as_ref().and_then(|it| it.to_i64()) =>
        {
            length as usize
        }
        // It is longer than any index that fits a word.
        Value::Range(_)
            if ends.iter().all(|end| matches!(end, (Value::Int(_), Counting::FromStart))) =>
        {
            isize::MAX as usize - 1
        }
        Value::Range(_) | Value::Lazy(_) => {
            if let Some(items) = looked_up_slice(cx, target, ends, step)? {
                return Ok(items);
            }
            let list = match ends {
                [(Value::Int(a), Counting::FromStart), (Value::Int(b), Counting::FromStart)] => {
                    take(cx, target, (*a).max(*b).max(0) as usize)?
                }
                _ => data::to_list(cx, target)?,
            };
            return slice(cx, &list.into(), ends, step);
        }
        Value::Map(_) | Value::Board(_) => {
            let key = Range::new(ends[0].0, ends[1].0, step)?.to_list()?.into();
            return get(cx, target, &Key::Index(key, Counting::FromStart));
        }
        _ => fail!("cannot take a slice of {}", target.described()?),
    };
    let [first, last] = ends.map(|(end, counting)| position(end, counting, length));
    let (first, last) = (first?, last?);
    let Value::Int(step @ (..=-1 | 1..)) = *step else {
        return Err(expected("a step other than 0", step));
    };
    let positions = Cursor::integers(first, last, step);
    if positions.length_hint() > 0 {
        let more = "a slice stays within its list: `-1` is the last item, and `take(xs, n)` stops at the end";
        for (end, counting) in ends {
            offset(end, counting, length)
                .map_err(|error| if *end == Value::Int(0) { error } else { error.hint(more) })?;
        }
    }
    let count = positions.length_hint();
    limits::reserve(count.saturating_mul(if target.as_str().is_some() {
        1
    } else {
        size_of::<Value>()
    }))?;
    let offsets = (0..count).map(|turn| (first + turn as i64 * step - 1) as usize);
    let stretch = || first as usize - 1..last as usize;
    Ok(match target {
        Value::Str(text) if step == 1 && count > 0 => text.slice(stretch()).into(),
        Value::Str(text) => {
            offsets.map(|offset| text.slice(offset..offset + 1)).collect::<String>().into()
        }
        Value::List(list) if step == 1 && count > 0 => List::from(&list[stretch()]).into(),
        Value::Range(range) => range.items_at(offsets)?.into(),
        _ => Value::list(offsets.filter_map(|offset| target.as_list()?.get(offset))),
    })
}

/// `target[range]`, for a range that was computed rather than written.
pub fn slice_by_range(cx: Cx, target: &Value, range: &Range) -> Result<Value> {
    let Some(length) = &range.length else {
        fail!("a slice must end"; "`-1` is the last item, as in `xs[2..-1]`")
    };
    let ends = [range.first.clone(), range.item(&(length - BigInt::from(1)))?].map(Value::from);
    slice(
        cx,
        target,
        ends.each_ref().map(|end| (end, Counting::FromStart)),
        &range.step.clone().into(),
    )
}

/// The first items of a collection, or all if it has fewer.
pub fn take(cx: Cx, collection: &Value, most: usize) -> Result<List> {
    let mut cursor = Cursor::new(cx, collection)?;
    let mut items = List::reserving(cursor.length_hint().min(most))?;
    while items.len() < most
        && let Some(item) = cursor.next(cx)?
    {
        items.push(item)?;
    }
    Ok(items)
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
            fail!("a generated sequence cannot be changed"; "make a list of it first, with `list(...)`")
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
