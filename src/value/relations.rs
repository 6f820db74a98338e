//! `==`, `<` and `in` as scripts write them, on values that need not be data.

use std::cmp::Ordering;

use super::data::{as_data, is_data};
use super::text::BYTES_PER_STEP;
use super::{Cursor, Cx, Kind, List, Map, Value, brief, expected, floats};
use crate::limits::{self, ensure_stack};
use crate::report::{Error, Result, fail};
use crate::syntax::remedies;

/// `==` where it takes a short, bounded time and cannot fail.
#[inline(always)]
pub fn quick_equal(a: &Value, b: &Value) -> Option<bool> {
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => Some(a == b),
        (Value::Str(a), Value::Str(b)) => {
            (a.characters() < 64 * BYTES_PER_STEP).then(|| **a == **b)
        }
        _ => quick_equal_of_others(a, b),
    }
}

fn quick_equal_of_others(a: &Value, b: &Value) -> Option<bool> {
    use Value::{False, List, Map, Set, True};
    match (a, b) {
        (Value::None, Value::None) | (True, True) | (False, False) => Some(true),
        (List(a), List(b)) if a.len() != b.len() => Some(false),
        (List(a), List(b))
            if a.len() <= 64
                && let Some(is_equal) = are_equal_atoms(a, b) =>
        {
            Some(is_equal)
        }
        (Set(a), Set(b)) if a.len() != b.len() => Some(false),
        (Map(a), Map(b)) if a.len() != b.len() => Some(false),
        (Value::None, other) | (other, Value::None) => {
            // Comparing a hole is an error, which the general code reports.
            (!matches!(other, Value::Hole | Value::Vacant(_))).then_some(false)
        }
        _ => (a.is_small_data() && b.is_small_data()).then(|| a == b),
    }
}

/// Of two lists of one length; `None` if it comes to anything but integers and short strings.
#[inline]
fn are_equal_atoms(a: &[Value], b: &[Value]) -> Option<bool> {
    for pair in a.iter().zip(b) {
        let is_equal = match pair {
            (Value::Int(a), Value::Int(b)) => a == b,
            (Value::Str(a), Value::Str(b)) if a.characters() < BYTES_PER_STEP => **a == **b,
            _ => return None,
        };
        if !is_equal {
            return Some(false);
        }
    }
    Some(true)
}

/// `==`, which walks a sequence only as far as it must.
#[inline]
pub fn equal(cx: Cx, a: &Value, b: &Value) -> Result<bool> {
    match quick_equal(a, b) {
        Some(is_equal) => Ok(is_equal),
        None => ensure_stack(|| equal_within(cx, a, b)),
    }
}

fn equal_within(cx: Cx, a: &Value, b: &Value) -> Result<bool> {
    limits::spend(a.size().min(b.size()))?;
    match (a, b) {
        // `quick_equal` has dealt with lists and maps of different sizes.
        (Value::List(a), Value::List(b)) => {
            for (a, b) in a.iter().zip(b.iter()) {
                if !equal(cx, a, b)? {
                    return Ok(false);
                }
            }
            Ok(true)
        }
        (Value::Range(a), Value::Range(b)) => Ok(a == b),
        (
            Value::List(_) | Value::Range(_) | Value::Lazy(_),
            Value::List(_) | Value::Range(_) | Value::Lazy(_),
        ) => {
            if a.is_endless() && b.is_endless() {
                fail!("cannot compare two endless sequences";
                    "compare their first items, with `take`");
            }
            let mut a = Cursor::new(cx, a)?;
            let mut b = Cursor::new(cx, b)?;
            loop {
                match (a.next(cx)?, b.next(cx)?) {
                    (Some(a), Some(b)) if equal(cx, &a, &b)? => {}
                    (None, None) => return Ok(true),
                    _ => return Ok(false),
                }
            }
        }
        (Value::Map(a), Value::Map(b)) => {
            for (key, value) in a.iter() {
                let Some(other) = b.get(key) else { return Ok(false) };
                if !equal(cx, value, other)? {
                    return Ok(false);
                }
            }
            Ok(true)
        }
        (Value::Path(a), Value::Path(b)) if a.len() != b.len() => Ok(false),
        _ if let Some(order) = inclusion(cx, a, b)? => Ok(order == Some(Ordering::Equal)),
        _ => Ok(as_data(cx, a)? == as_data(cx, b)?),
    }
}

/// The order of two objects that are compared by what they hold, as groups are: `None` for other
/// values, and `Some(None)` where neither holds the other.
fn inclusion(cx: Cx, a: &Value, b: &Value) -> Result<Option<Option<Ordering>>> {
    let (Value::Object(first), Value::Object(second)) = (a, b) else { return Ok(None) };
    let Some(is_below) = first.is_within(cx, b)? else { return Ok(None) };
    let is_above = second.is_within(cx, a)? == Some(true);
    Ok(Some(match (is_below, is_above) {
        (true, true) => Some(Ordering::Equal),
        (true, false) => Some(Ordering::Less),
        (false, true) => Some(Ordering::Greater),
        (false, false) => None,
    }))
}

/// The order behind `<`, where it takes a short, bounded time and cannot fail.
#[inline]
pub fn quick_order(a: &Value, b: &Value) -> Option<Ordering> {
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => Some(a.cmp(b)),
        (Value::Str(a), Value::Str(b)) => (a.characters() < BYTES_PER_STEP).then(|| a.compare(b)),
        (Value::Big(_), Value::Int(_)) | (Value::Int(_), Value::Big(_)) => Some(a.cmp(b)),
        (Value::List(_), Value::List(_)) if a.is_small_data() && b.is_small_data() => {
            a.compare(b).ok()
        }
        _ => floats::lossless(a)?.partial_cmp(&floats::lossless(b)?),
    }
}

/// The order behind `<`, which is defined within one kind only. Sets that do not nest have none.
pub fn order(cx: Cx, a: &Value, b: &Value) -> Result<Option<Ordering>> {
    if let (Value::Set(a), Value::Set(b)) = (a, b) {
        let (small, large) = if a.len() <= b.len() { (a, b) } else { (b, a) };
        return Ok(small.is_subset(large)?.then(|| a.len().cmp(&b.len())));
    }
    if let Some(order) = inclusion(cx, a, b)? {
        return Ok(order);
    }
    let a = as_data(cx, a)?;
    let b = as_data(cx, b)?;
    let comparable =
        (a.is_number() && b.is_number()) || (a.kind()? == b.kind()? && a.kind()? != Kind::None);
    if !comparable {
        let spells_number =
            |side: &Value| side.as_str().is_some_and(|text| text.trim().parse::<f64>().is_ok());
        let message = format!("cannot compare {} with {}", a.described()?, b.described()?);
        let mut error = Error::new(message);
        if spells_number(&a) || spells_number(&b) {
            let remedy =
                if spells_number(&a) { remedies::text_on_left } else { remedies::text_on_right };
            error = error.hint("`int(text)` turns a string into a number").remedy(remedy);
        }
        return Err(error);
    }
    Ok(Some(a.compare(&b)?))
}

/// `item in container`, where no script code can be needed and the time is short.
#[inline]
pub fn quick_contains(container: &Value, item: &Value) -> Option<bool> {
    const SHORT: usize = 256;
    match (container, item) {
        (Value::Set(set), _) if item.is_small_data() => Some(set.contains(item)),
        (Value::Map(map), _) if item.is_small_data() => Some(map.contains(item)),
        (Value::List(list), _) if list.len() <= SHORT => {
            for other in list.iter() {
                if quick_equal(other, item)? {
                    return Some(true);
                }
            }
            // An empty list has not looked at the item, which may be a hole.
            item.is_small_data().then_some(false)
        }
        (Value::Str(text), Value::Str(part)) if text.characters() <= SHORT => {
            Some(match part.as_bytes() {
                [byte] => text.as_bytes().contains(byte),
                _ => text.contains(&***part),
            })
        }
        _ => None,
    }
}

/// `item in container`.
pub fn contains(cx: Cx, container: &Value, item: &Value) -> Result<bool> {
    match container {
        Value::Set(set) => Ok(set.contains(&*as_data(cx, item)?)),
        Value::Map(map) => Ok(map.contains(&*as_data(cx, item)?)),
        Value::Heap(heap) => {
            let items = List::gather(heap.items())?;
            Ok(position_of_data(&items, &*as_data(cx, item)?)?.is_some())
        }
        Value::Str(text) => {
            let part = item.as_str().ok_or_else(|| expected("a string to look for", item))?;
            Ok(text.contains(part))
        }
        Value::Board(board) => Ok(board.find(&*as_data(cx, item)?)?.is_some()),
        Value::Graph(graph) => Ok(graph.find(&*as_data(cx, item)?).is_some()),
        Value::Range(range) => Ok(range.position(item)?.is_some()),
        Value::Object(object) => object.contains(cx, item),
        Value::Lazy(lazy) => match lazy.contains(cx, item)? {
            Some(known) => Ok(known),
            None => Ok(position(cx, container, item)?.is_some()),
        },
        Value::List(_) => Ok(position(cx, container, item)?.is_some()),
        _ => Err(expected("a collection to look in", container)),
    }
}

/// Where a piece of data first stands in a list, from 0. What is not data differs from it.
pub fn position_of_data(list: &[Value], item: &Value) -> Result<Option<usize>> {
    let size = item.size();
    for (place, other) in list.iter().enumerate() {
        let is_equal = match (other, item) {
            (Value::Int(a), Value::Int(b)) => a == b,
            _ => {
                limits::spend(size)?;
                match quick_equal(other, item) {
                    Some(is_equal) => is_equal,
                    None => {
                        let is_data = is_data(other)?;
                        // This fails for a hole, which may not be passed over in silence.
                        other.kind()?;
                        is_data && other == item
                    }
                }
            }
        };
        if is_equal {
            return Ok(Some(place));
        }
    }
    Ok(None)
}

/// Where an item first stands in a collection, from 0.
pub fn position(cx: Cx, container: &Value, item: &Value) -> Result<Option<u64>> {
    if let (Value::List(list), Value::Int(_) | Value::Str(_)) = (container, item) {
        return Ok(position_of_data(list, item)?.map(|place| place as u64));
    }
    let mut cursor = Cursor::new(cx, container)?;
    let mut place = 0;
    while let Some(other) = cursor.next(cx)? {
        if equal(cx, &other, item)? {
            return Ok(Some(place));
        }
        place += 1;
    }
    Ok(None)
}

/// Adds to a map that is being built, where a key may repeat only with the same value.
#[inline]
pub fn add_entry(cx: Cx, map: &mut Map, key: Value, value: Value) -> Result<()> {
    if let Some(old) = map.insert(key.clone(), value.clone())?
        && !equal(cx, &old, &value)?
    {
        fail!("the key {} is given both {} and {}", brief(&key), brief(&old), brief(&value);
            "a key has one value; to let the last one win, assign `m[key] = value` in a loop");
    }
    Ok(())
}
