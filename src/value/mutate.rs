//! The six names that change the place before their dot.

use std::rc::Rc;

use super::index::{Counting, missing_key, offset};
use super::table::Table;
use super::{Heap, Kind, Map, Set, Value, brief, relations};
use crate::limits::Stoppable;
use crate::report::{Error, Result, counted, fail};
use crate::syntax::ast::Mutation;

/// The commonest changes, on a container that need not be copied.
#[inline(always)]
pub fn quick(
    mutation: Mutation,
    target: &mut Value,
    arguments: &mut [Value],
) -> Option<Stoppable<Value>> {
    use std::mem::take;
    Some(match (mutation, target, arguments) {
        // The general code may first let go of the other owner, and so spare a copy.
        (_, Value::List(list), _) if list.is_shared() && !list.is_empty() => return None,
        (Mutation::Push, Value::List(list), [item]) => list.push(take(item)).map(|()| Value::None),
        (Mutation::Pop, Value::List(list), []) => list.remove(list.len().checked_sub(1)?),
        (Mutation::PopFront, Value::List(list), []) if !list.is_empty() => list.remove(0),
        (Mutation::Add, Value::Set(set), [member]) if member.is_small_data() => {
            Rc::get_mut(set)?.add(take(member)).map(|_| Value::None)
        }
        (Mutation::Push, Value::Heap(heap), [item]) if item.is_small_data() => {
            Rc::get_mut(heap)?.push(take(item)).map(|()| Value::None)
        }
        (Mutation::Pop, Value::Heap(heap), []) => Ok(Rc::get_mut(heap)?.pop()?),
        _ => return None,
    })
}

/// `counting` tells how a first argument that is an index was written. Keys among the arguments are
/// data, and so is what goes into a heap.
pub fn apply(
    mutation: Mutation,
    target: &mut Value,
    arguments: &mut [Value],
    counting: Counting,
) -> Result<Value> {
    use Mutation::{Add, Insert, Pop, PopFront, Push, Remove};
    use std::mem::take;
    // A range cannot change, so the variable becomes the list that it equals.
    if let Value::Range(range) = target {
        *target = range.to_list()?.into();
    }
    let empty =
        |kind: &str| Error::new(format!("cannot `{}` from an empty {kind}", mutation.name()));
    match (mutation, &mut *target, &mut *arguments) {
        (Push, Value::List(list), [item]) => list.push(take(item))?,
        (Pop | PopFront, Value::List(list), []) => {
            let last = list.len().checked_sub(1).ok_or_else(|| empty("list"))?;
            return Ok(list.remove(if mutation == Pop { last } else { 0 })?);
        }
        (Pop, Value::List(list), [index]) => {
            let offset = offset(index, counting, list.len())?;
            return Ok(list.remove(offset)?);
        }
        (Insert, Value::List(list), [index, item]) => {
            let offset = offset(index, counting, list.len() + 1)?;
            list.insert(offset, take(item))?;
        }
        (Remove, Value::List(list), [item]) => {
            let Some(offset) = relations::position_of_data(list, item)? else {
                fail!("{} is not in the list", brief(item);
                    "`remove` takes a value, and `pop` an index");
            };
            list.remove(offset)?;
        }
        (Push, Value::Heap(heap), [item]) => Heap::make_mut(heap)?.push(take(item))?,
        (Pop, Value::Heap(heap), []) => {
            return Heap::make_mut(heap)?.pop().ok_or_else(|| empty("heap"));
        }
        (Add, Value::Set(set), [member]) => _ = Set::make_mut(set)?.add(take(member))?,
        (Remove, Value::Set(set), [member]) => {
            if Set::make_mut(set)?.remove(member).is_none() {
                fail!("{} is not in the set", brief(member);
                    "`s -= {{x}}` removes a member if it is there");
            }
        }
        (Pop | PopFront, Value::Set(set), []) => {
            let (member, ()) =
                pop_entry(Set::make_mut(set)?, mutation).ok_or_else(|| empty("set"))?;
            return Ok(member);
        }
        (Pop | PopFront, Value::Map(map), []) => {
            let (key, value) =
                pop_entry(Map::make_mut(map)?, mutation).ok_or_else(|| empty("map"))?;
            return Ok([key, value].into());
        }
        (Insert, Value::Map(map), [key, value]) => {
            _ = Map::make_mut(map)?.insert(take(key), take(value))?
        }
        (Remove, Value::Map(map), [key]) => {
            return Map::make_mut(map)?.remove(key).ok_or_else(|| missing_key(map, key));
        }
        _ => return Err(misuse(mutation, target.kind()?, arguments.len())),
    }
    Ok(Value::None)
}

fn pop_entry<V: Clone + Default>(table: &mut Table<V>, end: Mutation) -> Option<(Value, V)> {
    let key = if end == Mutation::Pop { table.keys().next_back() } else { table.keys().next() };
    let key = key?.clone();
    let value = table.remove(&key)?;
    Some((key, value))
}

#[cold]
fn misuse(mutation: Mutation, kind: Kind, arguments: usize) -> Error {
    let hint = match kind {
        Kind::List => {
            "a list has `push(x)`, `pop()`, `pop(i)`, `pop_front()`, `insert(i, x)` and `remove(x)`"
        }
        Kind::Set => "a set has `add(x)`, `remove(x)`, `pop()` and `pop_front()`",
        Kind::Map if mutation == Mutation::Add => "`{}` is an empty map; an empty set is `set()`",
        Kind::Map => {
            "a map has `m[key] = value`, `insert(key, value)`, `remove(key)`, \
             `pop()` and `pop_front()`"
        }
        Kind::Heap => "a heap has `push(x)`, and `pop()`, which takes its least item",
        Kind::String => "a string grows with `text += more`",
        Kind::Sequence => "make a list of it first, with `list(...)`",
        _ => "only lists, sets, maps and heaps change in place",
    };
    let kind = kind.with_article();
    let arguments = counted(arguments, "argument");
    Error::new(format!("{kind} has no `{}` with {arguments}", mutation.name())).hint(hint)
}
