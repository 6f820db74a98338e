//! Functions that take a collection to a value, or to another collection at once.

use std::cmp::Ordering;
use std::rc::Rc;

use super::declare::builtins;
use crate::math::word_size::clamped;
use crate::report::{Error, Result, fail};
use crate::syntax::ast::Operator;
use crate::value::index::{self, Counting, Key};
use crate::value::slice;
use crate::value::sorting::{sorted_by, sorted_characters};
use crate::value::{
    Callable, Cx, Data, Items, List, Map, Next, Set, Several, Stream, Value, arithmetic, brief,
    data, expected, relations,
};

/// A quick form does not ask the budget, so it takes no more items than this.
const SHORT: usize = 1 << 16;

fn finite(cx: Cx, items: Stream) -> Result<Stream> {
    items.finite(cx).map_err(|error| error.in_argument("items"))
}

#[inline]
fn sort_key(cx: Cx, key: Option<&Callable>, item: &Value) -> Result<Value> {
    let key = match key {
        Some(key) => cx.call(&key.0, std::slice::from_ref(item))?,
        None => item.clone(),
    };
    data::to_data(cx, key)
}

fn extreme(
    cx: Cx,
    Several(items): Several,
    key: Option<&Callable>,
    wanted: Ordering,
) -> Result<Value> {
    let mut best: Option<(Value, Value)> = None;
    items.finite(cx)?.each(cx, |cx, item| {
        let rank = sort_key(cx, key, &item)?;
        // A tie keeps the earlier item.
        let is_better = match &best {
            Some((best_rank, _)) => rank.compare(best_rank)? == wanted,
            None => true,
        };
        if is_better {
            best = Some((rank, item));
        }
        Ok(())
    })?;
    best.map(|(_, item)| item).ok_or_else(|| {
        Error::new("there is nothing to choose from").hint("add a fallback, as in `max([0] + xs)`")
    })
}

/// `None` unless `quick_order` can compare all the values.
#[inline]
fn quick_extreme<'a>(
    mut items: impl Iterator<Item = &'a Value>,
    wanted: Ordering,
) -> Option<Value> {
    let first = items.next().filter(|first| first.is_atom())?;
    let better = |best, item| {
        let order = relations::quick_order(item, best)?;
        Some(if order == wanted { item } else { best })
    };
    items.try_fold(first, better).cloned()
}

fn total(cx: Cx, items: Stream, operator: Operator, unit: i64) -> Result<Value> {
    // It starts from the first item and not from `unit`, which a permutation cannot multiply.
    let mut total = Value::ABSENT;
    finite(cx, items)?.each(cx, |_, item| {
        let quick = match operator {
            Operator::Add => arithmetic::of_inline(Operator::Add, &total, &item),
            _ => None,
        };
        match quick {
            // Both were inline and own nothing, so their drop code can be skipped.
            Some(sum) => std::mem::forget((std::mem::replace(&mut total, sum), item)),
            None if total.is_vacant() => total = first_term(operator, item)?,
            None => arithmetic::update(operator, &mut total, &item)?,
        }
        Ok(())
    })?;
    Ok(if total.is_vacant() { Value::Int(unit) } else { total })
}

fn small_sum(items: &[Value]) -> Option<i64> {
    items.iter().try_fold(0i64, |sum, item| match item {
        Value::Int(n) => sum.checked_add(*n),
        _ => None,
    })
}

fn first_term(operator: Operator, item: Value) -> Result<Value> {
    let hint = match item {
        _ if item.is_number() => return Ok(item),
        Value::Permutation(_) if operator == Operator::Multiply => return Ok(item),
        Value::True | Value::False => "`count(xs, test)` counts what passes a test",
        _ => "`join` joins strings, and `flatten` joins lists",
    };
    Err(expected("numbers", &item).hint(hint))
}

/// The first item for which the test, or else the item itself, is `wanted`, with its position.
fn first_that_is(
    cx: Cx,
    items: &mut Stream,
    test: Option<&Callable>,
    wanted: bool,
) -> Result<Option<(u64, Value)>> {
    let mut position = 0;
    let mut found = None;
    items.until(cx, |cx, item| {
        position += 1;
        let truth = match (test, &item) {
            (Some(test), _) => cx.holds(&test.0, std::slice::from_ref(&item))?,
            (None, Value::True | Value::False) => matches!(item, Value::True),
            (None, _) => return Err(expected("`true` or `false` as each item", &item)),
        };
        if truth != wanted {
            item.discard();
            return Ok(Next::Continue(()));
        }
        found = Some((position, item));
        Ok(Next::Break(()))
    })?;
    Ok(found)
}

fn members(cx: Cx, items: Stream) -> Result<Set> {
    let mut set = Set::default();
    finite(cx, items)?.each(cx, |cx, item| {
        set.add(data::to_data(cx, item)?)?;
        Ok(())
    })?;
    Ok(set)
}

#[inline]
fn quick_get(container: &Value, key: &Value, default: &Value) -> Option<Value> {
    let found = match (container, key) {
        _ if matches!(default, Value::Hole | Value::Vacant(_)) => return None,
        (Value::Map(map), _) if key.is_small_data() => map.get(key),
        (Value::List(list), Value::Int(position)) => list.at(*position),
        _ => return None,
    };
    Some(found.unwrap_or(default).clone())
}

builtins!(
    /// The number of items in a collection, of characters in a string, or of moves in a path.
    ///
    /// > len("knight")
    /// 6
    #[symbolic(Len)]
    #[quick([items] => items.stored_length().map(Value::from))]
    fn len(cx: Cx, items: Stream) -> Result<Value> {
        items.length(cx).map_err(|error| error.in_argument("items"))
    }

    /// The sum of some numbers.
    ///
    /// > sum(x^2 for x in 1..24)
    /// 4900
    #[symbolic(Sum)]
    #[quick([Value::List(list)] if list.len() <= SHORT => small_sum(list).map(Value::Int))]
    fn sum(cx: Cx, items: Stream) -> Result<Value> {
        total(cx, items, Operator::Add, 0)
    }

    /// The product of some numbers, or of some permutations.
    ///
    /// > product(1..5)
    /// 120
    #[symbolic(Product)]
    fn product(cx: Cx, items: Stream) -> Result<Value> {
        total(cx, items, Operator::Multiply, 1)
    }

    /// The least of several values or of one collection, or the first whose `key:` is least.
    ///
    /// > [min(3, 1), min(["king", "rook", "pawn"], key: reversed)]
    /// [1, "king"]
    #[symbolic(Min)]
    #[quick(
        [Value::List(list)] if list.len() <= SHORT => quick_extreme(list.iter(), Ordering::Less),
        ref several @ [_, _, ..] => quick_extreme(several.iter().copied(), Ordering::Less),
    )]
    fn min(cx: Cx, items: Several, #[named] key: Option<Callable>) -> Result<Value> {
        extreme(cx, items, key.as_ref(), Ordering::Less)
    }

    /// The greatest of several values or of one collection, or the first whose `key:` is greatest.
    ///
    /// > max(1..20, key: n => len(divisors(n)))
    /// 12
    #[symbolic(Max)]
    #[quick(
        [Value::List(list)] if list.len() <= SHORT => quick_extreme(list.iter(), Ordering::Greater),
        ref several @ [_, _, ..] => quick_extreme(several.iter().copied(), Ordering::Greater),
    )]
    fn max(cx: Cx, items: Several, #[named] key: Option<Callable>) -> Result<Value> {
        extreme(cx, items, key.as_ref(), Ordering::Greater)
    }

    /// The items in order, as a list. Items with equal `key:` keep their order, and `reverse: true`
    /// sorts downwards.
    ///
    /// > sorted(["queen", "rook", "king"], key: len)
    /// ["rook", "king", "queen"]
    #[symbolic(Sorted)]
    #[quick([Value::Str(text)] if text.len() <= SHORT => Some(sorted_characters(text).into()))]
    fn sorted(
        cx: Cx,
        items: Items,
        #[named] key: Option<Callable>,
        #[named] reverse: Option<bool>,
    ) -> Result<Value> {
        let Items(items) = items;
        let is_reversed = reverse == Some(true);
        // Atoms are data already, so they can be their own keys.
        if key.is_none() && items.iter().all(Value::is_atom) {
            return Ok(sorted_by(&items, &items, is_reversed)?.into());
        }
        let mut keys = List::reserving(items.len())?;
        for item in items.iter() {
            cx.budget().check()?;
            keys.append(sort_key(cx, key.as_ref(), item)?);
        }
        Ok(sorted_by(&items, &keys, is_reversed)?.into())
    }

    /// The items backwards, as a list; or a string backwards.
    ///
    /// > reversed("sator")
    /// "rotas"
    #[symbolic(Reversed)]
    #[quick(
        [Value::Str(text)] if text.len() <= SHORT => Some(text.reversed().into()),
        [Value::List(list)] if list.len() <= SHORT => Some(Value::list(list.iter().rev())),
    )]
    fn reversed(cx: Cx, items: Value) -> Result<Value> {
        if let Value::Str(text) = &items {
            return Ok(text.reversed().into());
        }
        let mut list = data::to_list(cx, &items)?;
        list.make_mut()?.reverse();
        Ok(list.into())
    }

    /// Whether some item is `true`, or passes a test.
    ///
    /// > any(n^2 == 49 for n in 1..10)
    /// true
    #[symbolic(Any)]
    fn any(cx: Cx, items: Stream, test: Option<Callable>) -> Result<bool> {
        let mut items = items;
        Ok(first_that_is(cx, &mut items, test.as_ref(), true)?.is_some())
    }

    /// Whether every item is `true`, or passes a test. Under `check`, a failure names the item.
    ///
    /// > all([3, 5, 7], is_prime)
    /// true
    #[tags(Explains)]
    #[symbolic(All)]
    fn all(cx: Cx, items: Stream, test: Option<Callable>) -> Result<bool> {
        let is_checked = cx.is_checked();
        let mut items = items;
        let Some((position, item)) = first_that_is(cx, &mut items, test.as_ref(), false)? else {
            return Ok(true);
        };
        if is_checked {
            let culprit = if test.is_some() { Some(brief(&item)) } else { items.variables(cx) };
            let culprit = culprit.unwrap_or_else(|| format!("item {position}"));
            cx.tell_why(format!("it fails for {culprit}"));
        }
        Ok(false)
    }

    /// The first item, or the first that passes a test; `none` if there is none.
    ///
    /// > first(n for n in 1..inf if n^2 > 1000)
    /// 32
    #[symbolic(First)]
    #[quick([Value::Heap(heap)] => Some(heap.least().into()))]
    fn first(cx: Cx, items: Stream, test: Option<Callable>) -> Result<Option<Value>> {
        let mut items = items;
        if test.is_some() {
            let found = first_that_is(cx, &mut items, test.as_ref(), true)?;
            return Ok(found.map(|(_, item)| item));
        }
        if let Some(Value::Heap(heap)) = items.value() {
            return Ok(heap.least().cloned());
        }
        let mut first = None;
        items.until(cx, |_, item| {
            first = Some(item);
            Ok(Next::Break(()))
        })?;
        Ok(first)
    }

    /// Where an item first stands, or a piece of text first starts; `none` if it is not there.
    ///
    /// > [index([5, 7, 9], 7), index("knight", "night")]
    /// [2, 2]
    #[symbolic(Index)]
    fn index(cx: Cx, items: Value, item: Value) -> Result<Option<Value>> {
        Ok(match (&items, item.as_str()) {
            (Value::Str(text), Some(part)) => {
                text.find(part).map(|offset| (text[..offset].chars().count() + 1).into())
            }
            (Value::Range(range), _) => range.position(&item)?.map(|offset| (offset + 1u8).into()),
            _ => relations::position(cx, &items, &item)?.map(|offset| (offset + 1).into()),
        })
    }

    /// What a map, list or board has at a key, or else a default, which is `none` unless given.
    ///
    /// > get({"a": 1}, "b", 0)
    /// 0
    #[symbolic(Get)]
    #[quick(
        [container, key] => quick_get(container, key, &Value::None),
        [container, key, default] => quick_get(container, key, default),
    )]
    fn get(cx: Cx, container: Value, key: Data, default: Option<Value>) -> Result<Value> {
        let found = match (&container, key.0) {
            (Value::Map(map), key) => map.get(&key).cloned(),
            (Value::Board(board), cell) => {
                board.find(&cell)?.map(|cell| board.contents()[cell].clone())
            }
            (Value::List(list), Value::Int(position)) => list.at(position).cloned(),
            (Value::Str(text), Value::Int(position))
                if !(1..=text.characters() as i64).contains(&position) =>
            {
                None
            }
            (Value::Object(object), key) if !object.has_key(&key) => None,
            (Value::List(_) | Value::Str(_) | Value::Object(_), key) => {
                Some(index::get(cx, &container, &Key::Index(key, Counting::FromStart))?)
            }
            _ => {
                let error = expected("a map, list, string or board", &container);
                return Err(error.in_argument("container"));
            }
        };
        Ok(found.or(default).unwrap_or(Value::None))
    }

    /// A map from each item to how often it occurs.
    ///
    /// > tally("lucas's")
    /// {"l": 1, "u": 1, "c": 1, "a": 1, "s": 2, "'": 1}
    #[symbolic(Tally)]
    fn tally(cx: Cx, items: Stream) -> Result<Map> {
        let mut counts = Map::default();
        finite(cx, items)?.each(cx, |cx, item| {
            match counts.entry_or_default(data::to_data(cx, item)?)? {
                Value::Int(count) => *count += 1,
                new => new.set(Value::Int(1)),
            }
            Ok(())
        })?;
        Ok(counts)
    }

    /// The items without repeats, as a list.
    ///
    /// > unique([3, 1, 3, 2, 1])
    /// [3, 1, 2]
    #[symbolic(Unique)]
    fn unique(cx: Cx, items: Stream) -> Result<Value> {
        Ok(Value::list(members(cx, items)?.keys()))
    }

    /// The items of several collections, one after another.
    ///
    /// > flatten([[1, 2], [], 3..4])
    /// [1, 2, 3, 4]
    #[symbolic(Flatten)]
    fn flatten(_: Cx, items: Vec<Items>) -> Result<List> {
        let mut all = List::default();
        for Items(part) in &items {
            all.extend(part)?;
        }
        Ok(all)
    }

    /// The items of any collection or finite sequence, as a list.
    ///
    /// > list(9..1 by -4)
    /// [9, 5, 1]
    #[symbolic(List)]
    fn list(_: Cx, items: Option<Items>) -> Result<List> {
        Ok(items.map(|items| items.0).unwrap_or_default())
    }

    /// The items of any collection or finite sequence, as a set; or the empty set.
    ///
    /// > set("anna")
    /// {"a", "n"}
    #[symbolic(Set)]
    fn set(cx: Cx, items: Option<Stream>) -> Result<Set> {
        items.map_or_else(|| Ok(Set::default()), |items| members(cx, items))
    }

    /// The keys of a map, as a list.
    ///
    /// > keys({"a": 1, "b": 2})
    /// ["a", "b"]
    #[symbolic(Keys)]
    fn keys(_: Cx, map: Rc<Map>) -> Result<Value> {
        Ok(Value::list(map.keys()))
    }

    /// The values of a map, as a list.
    ///
    /// > values({"a": 1, "b": 2})
    /// [1, 2]
    #[symbolic(Values)]
    fn values(_: Cx, map: Rc<Map>) -> Result<Value> {
        Ok(Value::list(map.values()))
    }

    /// The `[key, value]` pairs of a map, as a list.
    ///
    /// > items({"a": 1, "b": 2})
    /// [["a", 1], ["b", 2]]
    #[symbolic(Items)]
    fn items(_: Cx, map: Rc<Map>) -> Result<Value> {
        Ok(List::gather(map.iter().map(|(key, value)| [key, value]))?.into())
    }

    /// The first items, as a list, or the first characters of a string. There may be fewer.
    ///
    /// > take(primes(), 5)
    /// [2, 3, 5, 7, 11]
    #[symbolic(Rearranges)]
    fn take(cx: Cx, items: Value, count: u64) -> Result<Value> {
        let most = clamped(count);
        match &items {
            Value::Str(text) => Ok(text.slice(0..most.min(text.characters())).into()),
            Value::Int(_) => fail!("the collection comes first"; "write `take(xs, {count})`"),
            _ => Ok(slice::take(cx, &items, most)?.into()),
        }
    }
);
