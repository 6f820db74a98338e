//! Where sequences meet data: a sequence equals the list of its items, and becomes it as a key or a
//! state.

use std::borrow::Cow;

use super::{Cursor, Cx, List, Map, Value, hole_error};
use crate::limits::{self, Stoppable, ensure_stack};
use crate::report::{Error, Result};

impl Value {
    /// Whether it is data that has no parts, and is quick to hash.
    #[inline(always)]
    pub fn is_atom(&self) -> bool {
        use Value::{False, Float, Int, None, Str, True};
        matches!(self, None | False | True | Int(_) | Float(_) | Str(_))
    }

    /// Whether a short, bounded look shows it to be data, as it does for most keys.
    #[inline(always)]
    pub fn is_small_data(&self) -> bool {
        self.is_atom() || matches!(self, Self::List(list) if is_small_list(list))
    }
}

fn is_small_list(list: &[Value]) -> bool {
    const FEW: usize = 64;
    let is_flat = |items: &[Value]| items.len() <= FEW && items.iter().all(Value::is_atom);
    for item in list.iter().take(FEW) {
        if !item.is_atom() && !item.as_list().is_some_and(is_flat) {
            return false;
        }
    }
    list.len() <= FEW
}

/// Whether no part of it is a sequence, a function, a puzzle or a hole.
///
/// It reads all of the value within the budget, even parts that can only be data. That bounds the
/// time of hashing and comparing it, which cannot be stopped.
#[inline]
pub fn is_data(value: &Value) -> Stoppable<bool> {
    if value.is_small_data() { Ok(true) } else { is_data_for(Purpose::Comparing, value) }
}

/// The same for a value that will not be compared now, as in a cell of a board.
pub fn can_be_kept(value: &Value) -> Stoppable<bool> {
    is_data_for(Purpose::Keeping, value)
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Comparing,
    /// Only lists and the values of maps need be read, since nothing else can hold what is not
    /// data.
    Keeping,
}

fn is_data_for(purpose: Purpose, value: &Value) -> Stoppable<bool> {
    fn all<'a>(purpose: Purpose, parts: impl Iterator<Item = &'a Value>) -> Stoppable<bool> {
        for part in parts.filter(|part| !part.is_atom()) {
            if !ensure_stack(|| is_data_for(purpose, part))? {
                return Ok(false);
            }
        }
        Ok(true)
    }
    limits::spend(value.size())?;
    match value {
        Value::List(list) => all(purpose, list.iter()),
        Value::Map(map) if purpose == Purpose::Keeping => all(purpose, map.values()),
        Value::Set(_) | Value::Heap(_) | Value::Board(_) | Value::Graph(_) | Value::Path(_)
            if purpose == Purpose::Keeping =>
        {
            Ok(true)
        }
        Value::Set(set) => all(purpose, set.keys()),
        Value::Heap(heap) => all(purpose, heap.items()),
        Value::Map(map) => Ok(all(purpose, map.values())? && all(purpose, map.keys())?),
        Value::Board(board) => all(purpose, board.contents().iter()),
        Value::Graph(network) => all(purpose, network.names()),
        Value::Path(path) => all(purpose, path.states()?.iter().chain(path.moves()?.iter())),
        Value::Range(_)
        | Value::Lazy(_)
        | Value::Function(_)
        | Value::Native(_)
        | Value::Object(_)
        | Value::Hole => Ok(false),
        _ => Ok(true),
    }
}

/// Rebuilds the lists and maps within a value, with `leaf` applied to all else.
fn rebuild(cx: Cx, value: &Value, leaf: &dyn Fn(Cx, &Value) -> Result<Value>) -> Result<Value> {
    limits::spend(1)?;
    ensure_stack(|| match value {
        Value::List(list) => {
            let mut rebuilt = List::reserving(list.len())?;
            for item in list.iter() {
                rebuilt.append(rebuild(cx, item, leaf)?);
            }
            Ok(rebuilt.into())
        }
        Value::Map(map) => {
            let mut rebuilt = Map::default();
            for (key, value) in map.iter() {
                rebuilt.insert(key.clone(), rebuild(cx, value, leaf)?)?;
            }
            Ok(rebuilt.into())
        }
        _ => leaf(cx, value),
    })
}

fn leaf_to_data(cx: Cx, value: &Value) -> Result<Value> {
    match value {
        Value::Range(_) | Value::Lazy(_) => {
            let list = to_list(cx, value)?;
            to_data(cx, list.into())
        }
        Value::Function(_) | Value::Native(_) | Value::Object(_) | Value::Hole => {
            Err(Error::new(format!("{} is not data", value.kind()?.with_article()))
                .hint("only data can be compared, sorted, or be a key, a set member or a state"))
        }
        _ => Ok(value.clone()),
    }
}

/// The value as a key or a state: sequences become lists, and what is not data is an error.
#[inline]
pub fn to_data(cx: Cx, value: Value) -> Result<Value> {
    if is_data(&value)? { Ok(value) } else { rebuild(cx, &value, &leaf_to_data) }
}

/// The same for what a board or a path is to hold.
pub fn to_contents(cx: Cx, value: Value) -> Result<Value> {
    if can_be_kept(&value)? { Ok(value) } else { rebuild(cx, &value, &leaf_to_data) }
}

#[inline]
pub fn as_data<'a>(cx: Cx, value: &'a Value) -> Result<Cow<'a, Value>> {
    if is_data(value)? {
        Ok(Cow::Borrowed(value))
    } else {
        rebuild(cx, value, &leaf_to_data).map(Cow::Owned)
    }
}

/// An argument as a `memo fn` keeps it: as data, in which a sequence is marked as having been one.
pub fn to_argument(cx: Cx, value: &Value) -> Result<Value> {
    if is_data(value)? {
        return Ok(value.clone());
    }
    rebuild(cx, value, &|cx, leaf| {
        // No script can make a `Vacant`, so the marked list equals no argument of a script's own.
        let mark = match leaf {
            Value::Range(_) => Value::Vacant(1),
            Value::Lazy(_) => Value::Vacant(2),
            _ => return leaf_to_data(cx, leaf),
        };
        let items = to_list(cx, leaf)?.into();
        Ok([mark, to_argument(cx, &items)?].into())
    })
}

/// Whether two pieces of data are equal, and of the same kinds throughout.
#[inline]
pub fn is_identical(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => a == b,
        (Value::Str(a), Value::Str(b)) => **a == **b,
        _ => ensure_stack(|| is_identical_within(a, b)),
    }
}

fn is_identical_within(a: &Value, b: &Value) -> bool {
    match (a, b) {
        // By bits, since 0.0 and -0.0 are equal but print differently.
        (Value::Float(a), Value::Float(b)) => a.0 == b.0,
        (Value::Float(_), _) | (_, Value::Float(_)) => false,
        (Value::List(a), Value::List(b)) => a.is_same(b) || are_identical(a, b),
        (Value::Set(a), Value::Set(b)) => {
            let is_shared =
                |member| b.entry(member).is_some_and(|(own, ())| is_identical(member, own));
            a.len() == b.len() && a.keys().all(is_shared)
        }
        (Value::Map(a), Value::Map(b)) => {
            let is_shared = |(key, value)| {
                b.entry(key).is_some_and(|(own_key, own_value)| {
                    is_identical(key, own_key) && is_identical(value, own_value)
                })
            };
            a.len() == b.len() && a.iter().all(is_shared)
        }
        (Value::Heap(a), Value::Heap(b)) => {
            let mut pairs = a.identity().into_iter().zip(b.identity());
            a.len() == b.len() && pairs.all(|(a, b)| is_identical(a, b))
        }
        (Value::Board(a), Value::Board(b)) => {
            a.shape() == b.shape() && are_identical(a.contents(), b.contents())
        }
        (Value::Graph(a), Value::Graph(b)) => {
            let ours = a.graph();
            let theirs = b.graph();
            ours.order == theirs.order
                && ours.directed == theirs.directed
                && ours.edges == theirs.edges
                && a.names().zip(b.names()).all(|(a, b)| is_identical(a, b))
                && are_identical(a.weights().unwrap_or(&[]), b.weights().unwrap_or(&[]))
        }
        (Value::Path(a), Value::Path(b)) => {
            let (states, moves, cost) = a.identity();
            let (other_states, other_moves, other_cost) = b.identity();
            are_identical(states, other_states)
                && are_identical(moves, other_moves)
                && is_identical(cost, other_cost)
        }
        _ => a == b,
    }
}

#[inline]
pub fn are_identical(a: &[Value], b: &[Value]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_identical(a, b))
}

/// The value ready to be printed: generated sequences that end become lists.
pub fn to_shown(cx: Cx, value: &Value) -> Result<Value> {
    if can_be_kept(value)? {
        return Ok(value.clone());
    }
    rebuild(cx, value, &|cx, leaf| match leaf {
        Value::Lazy(lazy) if !lazy.is_endless() => {
            let list = to_list(cx, leaf)?;
            to_shown(cx, &list.into())
        }
        Value::Hole => Err(hole_error()),
        _ => Ok(leaf.clone()),
    })
}

/// The items of any collection or finite sequence.
pub fn to_list(cx: Cx, value: &Value) -> Result<List> {
    match value {
        Value::List(list) => return Ok(list.clone()),
        // Short enough that it need not ask the budget.
        Value::Str(text) if text.len() < 1 << 12 => {
            return Ok(super::convert::characters(text.chars(), text.characters()));
        }
        _ => {}
    }
    let mut cursor = Cursor::finite(cx, value)?;
    let mut list = List::reserving(cursor.length_hint())?;
    while let Some(item) = cursor.next(cx)? {
        list.push(item)?;
    }
    Ok(list)
}

/// Arithmetic takes a generated sequence for its list.
#[inline]
pub fn listed_if_lazy(cx: Cx, value: Value) -> Result<Value> {
    if matches!(value, Value::Lazy(_)) { to_list(cx, &value).map(Value::List) } else { Ok(value) }
}
