//! Where sequences meet data: a sequence equals the list of its items, and becomes it as a key or a
//! state.

use std::borrow::Cow;
use std::cmp::Ordering;

use super::{Cursor, Cx, Kind, Map, Value, expected, guard};
use crate::render::brief;
use crate::report::{Error, Result, fail};

/// Whether any part of it is a sequence, a function, a puzzle or a hole.
fn has_non_data(value: &Value) -> bool {
    let within = |item: &Value| !matches!(item, Value::Int(_)) && has_non_data(item);
    match value {
        Value::List(list) => list
            .iter()
            .any(|item| !matches!(item, Value::Int(_)) && guard::descend(1, || within(item))),
        Value::Map(map) => guard::descend(map.len(), || map.values().any(within)),
        Value::Range(_)
        | Value::Lazy(_)
        | Value::Function(_)
        | Value::Native(_)
        | Value::Object(_)
        | Value::Hole => true,
        _ => false,
    }
}

pub fn is_data(value: &Value) -> bool {
    !has_non_data(value)
}

/// Rebuilds the lists and maps within a value, with `leaf` applied to all else.
fn rebuild(cx: Cx, value: &Value, leaf: &dyn Fn(Cx, &Value) -> Result<Value>) -> Result<Value> {
    guard::descend(1, || match value {
        Value::List(list) => {
            Ok(list.iter().map(|item| rebuild(cx, item, leaf)).collect::<Result<Vec<_>>>()?.into())
        }
        Value::Map(map) => {
            let entries =
                map.iter().map(|(key, value)| Ok((key.clone(), rebuild(cx, value, leaf)?)));
            Ok(entries.collect::<Result<Map>>()?.into())
        }
        _ => leaf(cx, value),
    })
}

fn leaf_to_data(cx: Cx, value: &Value) -> Result<Value> {
    match value {
        Value::Range(_) | Value::Lazy(_) => {
            let list = to_list(cx, value)?;
            to_data(cx, list)
        }
        Value::Function(_) | Value::Native(_) | Value::Object(_) | Value::Hole => {
            Err(Error::new(format!("{} is not data", value.kind().with_article()))
                .hint("only data can be compared, sorted, or be a key, a set member or a state"))
        }
        _ => Ok(value.clone()),
    }
}

/// The value as a key or a state: sequences become lists, and what is not data is an error.
#[inline]
pub fn to_data(cx: Cx, value: Value) -> Result<Value> {
    if matches!(value, Value::Int(_) | Value::Str(_)) || !has_non_data(&value) {
        return Ok(value);
    }
    rebuild(cx, &value, &leaf_to_data)
}

/// An argument as a `memo fn` keeps it: as data, in which a sequence is marked as having been one.
pub fn to_argument(cx: Cx, value: &Value) -> Result<Value> {
    if !has_non_data(value) {
        return Ok(value.copy());
    }
    rebuild(cx, value, &|cx, leaf| {
        let mark = match leaf {
            Value::Range(_) => Value::Vacant(1),
            Value::Lazy(_) => Value::Vacant(2),
            _ => return leaf_to_data(cx, leaf),
        };
        let items = to_list(cx, leaf)?;
        Ok([mark, to_argument(cx, &items)?].into())
    })
}

/// Whether two pieces of data are equal, and of the same kinds throughout.
pub fn is_identical(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => a == b,
        (Value::Float(a), Value::Float(b)) => a.0 == b.0,
        (Value::Float(_), _) | (_, Value::Float(_)) => false,
        (Value::List(a), Value::List(b)) => guard::descend(a.len(), || are_identical(a, b)),
        (Value::Set(a), Value::Set(b)) => guard::descend(a.len(), || {
            let is_shared =
                |member| b.entry(member).is_some_and(|(own, ())| is_identical(member, own));
            a.len() == b.len() && a.keys().all(is_shared)
        }),
        (Value::Map(a), Value::Map(b)) => guard::descend(a.len(), || {
            let is_shared = |(key, value)| {
                b.entry(key)
                    .is_some_and(|own| is_identical(key, own.0) && is_identical(value, own.1))
            };
            a.len() == b.len() && a.iter().all(is_shared)
        }),
        (Value::Board(a), Value::Board(b)) => guard::descend(a.contents().len(), || {
            a.shape() == b.shape() && are_identical(a.contents(), b.contents())
        }),
        (Value::Graph(a), Value::Graph(b)) => guard::descend(a.graph().edges.len(), || {
            let (ours, theirs) = (a.graph(), b.graph());
            (ours.order, ours.directed, &ours.edges)
                == (theirs.order, theirs.directed, &theirs.edges)
                && a.names().zip(b.names()).all(|(a, b)| is_identical(a, b))
                && are_identical(a.weights().unwrap_or(&[]), b.weights().unwrap_or(&[]))
        }),
        (Value::Path(a), Value::Path(b)) => guard::descend(a.len(), || {
            are_identical(a.states(), b.states())
                && are_identical(a.moves(), b.moves())
                && is_identical(a.cost(), b.cost())
        }),
        _ => a == b,
    }
}

pub fn are_identical(a: &[Value], b: &[Value]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_identical(a, b))
}

pub fn as_data<'a>(cx: Cx, value: &'a Value) -> Result<Cow<'a, Value>> {
    Ok(if has_non_data(value) {
        Cow::Owned(rebuild(cx, value, &leaf_to_data)?)
    } else {
        Cow::Borrowed(value)
    })
}

/// The value ready to be printed: generated sequences that end become lists.
pub fn to_shown(cx: Cx, value: &Value) -> Result<Value> {
    if !has_non_data(value) {
        return Ok(value.clone());
    }
    rebuild(cx, value, &|cx, leaf| match leaf {
        Value::Lazy(lazy) if !lazy.is_endless() => {
            let list = to_list(cx, leaf)?;
            to_shown(cx, &list)
        }
        Value::Hole => Err(guard::hole_error()),
        _ => Ok(leaf.clone()),
    })
}

/// The items of any collection or finite sequence, as a list.
pub fn to_list(cx: Cx, value: &Value) -> Result<Value> {
    Ok(if matches!(value, Value::List(_)) { value.clone() } else { items(cx, value)?.into() })
}

pub fn items(cx: Cx, value: &Value) -> Result<Vec<Value>> {
    let mut cursor = Cursor::finite(cx, value)?;
    let expected_length = cursor.length_hint();
    cx.budget().reserve_items::<Value>(expected_length)?;
    let mut items = Vec::with_capacity(expected_length);
    while let Some(item) = cursor.next(cx)? {
        items.push(item);
    }
    Ok(items)
}

/// `==`, which walks a sequence only as far as it must.
pub fn equal(cx: Cx, a: &Value, b: &Value) -> Result<bool> {
    guard::descend(1, || match (a, b) {
        (Value::List(a), Value::List(b)) => {
            let mut same = a.len() == b.len();
            for pair in a.iter().zip(b.iter()) {
                same = same
                    && if let (Value::Int(a), Value::Int(b)) = pair {
                        a == b
                    } else {
                        equal(cx, pair.0, pair.1)?
                    };
                if !same {
                    break;
                }
            }
            Ok(same)
        }
        (Value::Range(a), Value::Range(b)) => Ok(a == b),
        (
            Value::List(_) | Value::Range(_) | Value::Lazy(_),
            Value::List(_) | Value::Range(_) | Value::Lazy(_),
        ) => {
            if a.is_endless() && b.is_endless() {
                fail!("cannot compare two endless sequences"; "compare their first items, with `take`");
            }
            let (mut a, mut b) = (Cursor::new(cx, a)?, Cursor::new(cx, b)?);
            loop {
                match (a.next(cx)?, b.next(cx)?) {
                    (Some(a), Some(b)) if equal(cx, &a, &b)? => {}
                    (None, None) => return Ok(true),
                    _ => return Ok(false),
                }
            }
        }
        (Value::Map(a), Value::Map(b)) if a.len() == b.len() => {
            for (key, value) in a.iter() {
                if !b.get(key).map_or(Ok(false), |other| equal(cx, value, other))? {
                    return Ok(false);
                }
            }
            Ok(true)
        }
        _ if a.is_none() || b.is_none() => Ok(a == b),
        _ => Ok(as_data(cx, a)? == as_data(cx, b)?),
    })
}

/// The order behind `<`, which is defined within one kind only. Sets that do not nest have none.
pub fn order(cx: Cx, a: &Value, b: &Value) -> Result<Option<Ordering>> {
    if let (Value::Set(a), Value::Set(b)) = (a, b) {
        let (small, large) = if a.len() <= b.len() { (a, b) } else { (b, a) };
        return Ok(small.is_subset(large).then(|| a.len().cmp(&b.len())));
    }
    let (a, b) = (as_data(cx, a)?, as_data(cx, b)?);
    let comparable =
        (a.is_number() && b.is_number()) || (a.kind() == b.kind() && a.kind() != Kind::None);
    if !comparable {
        let digits = [&a, &b]
            .iter()
            .any(|side| side.as_str().is_some_and(|text| text.trim().parse::<f64>().is_ok()));
        return Err(Error::new(format!("cannot compare {} with {}", a.described(), b.described()))
            .maybe_hint(digits.then(|| "`int(text)` turns a string into a number".to_owned())));
    }
    Ok(Some(a.cmp(&b)))
}

/// `item in container`.
pub fn contains(cx: Cx, container: &Value, item: &Value) -> Result<bool> {
    match container {
        Value::Set(set) => Ok(set.contains(&*as_data(cx, item)?)),
        Value::Map(map) => Ok(map.contains(&*as_data(cx, item)?)),
        Value::Str(text) => {
            Ok(text.contains(item.as_str().ok_or_else(|| expected("a string to look for", item))?))
        }
        Value::Board(board) => Ok(board.find(&*as_data(cx, item)?)?.is_some()),
        Value::Graph(graph) => Ok(graph.find(&*as_data(cx, item)?).is_some()),
        Value::Range(range) => Ok(range.position(item).is_some()),
        Value::Object(object) => object.contains(cx, item),
        Value::Lazy(lazy) => match lazy.contains(cx, item)? {
            Some(known) => Ok(known),
            None => Ok(position(cx, container, item)?.is_some()),
        },
        Value::List(_) => Ok(position(cx, container, item)?.is_some()),
        _ => Err(expected("a collection to look in", container)),
    }
}

/// Where an item first stands in a collection, from 0.
pub fn position(cx: Cx, container: &Value, item: &Value) -> Result<Option<usize>> {
    if let (Value::List(list), Value::Int(_) | Value::Str(_)) = (container, item) {
        return Ok(list.iter().position(|other| other == item));
    }
    let (mut cursor, mut place) = (Cursor::new(cx, container)?, 0);
    while let Some(other) = cursor.next(cx)? {
        if equal(cx, &other, item)? {
            return Ok(Some(place));
        }
        place += 1;
    }
    Ok(None)
}

/// Adds to a map that is being built, where a key may repeat only with the same value.
pub fn add_entry(cx: Cx, map: &mut Map, key: Value, value: Value) -> Result<()> {
    if let Some(old) = map.insert(key.copy(), value.copy())
        && !equal(cx, &old, &value)?
    {
        fail!("the key {} is given both {} and {}", brief(&key), brief(&old), brief(&value);
            "a key has one value; to let the last one win, assign `m[key] = value` in a loop");
    }
    Ok(())
}
