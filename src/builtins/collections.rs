//! Functions that take a collection to a value, or to another collection at once.

use std::cmp::Ordering;
use std::rc::Rc;

use super::declare::builtins;
use crate::render::brief;
use crate::report::{Error, Result, fail};
use crate::syntax::ast::Operator;
use crate::value::index::{self, Counting, Key};
use crate::value::{
    Callable, Cursor, Cx, Data, Items, List, Map, Rest, Set, Value, arithmetic, data, expected,
    guard,
};

fn open(cx: Cx, items: &Value) -> Result<Cursor> {
    Cursor::finite(cx, items).map_err(|error| error.in_argument("items"))
}

fn sort_key(cx: Cx, key: Option<&Callable>, item: &Value) -> Result<Value> {
    let key =
        key.map_or_else(|| Ok(item.copy()), |key| cx.call(&key.0, std::slice::from_ref(item)))?;
    data::to_data(cx, key)
}

fn extreme(cx: Cx, Rest(given): Rest, key: Option<&Callable>, wanted: Ordering) -> Result<Value> {
    let mut cursor = match (&given[..], key) {
        ([Value::Int(a), Value::Int(b)], None) => {
            return Ok(Value::Int(if b.cmp(a) == wanted { *b } else { *a }));
        }
        ([collection], _) => Cursor::finite(cx, collection)?,
        _ => Cursor::new(cx, &Value::list(given))?,
    };
    let mut best: Option<(Value, Value)> = None;
    while let Some(item) = cursor.next(cx)? {
        let rank = sort_key(cx, key, &item)?;
        if best.as_ref().is_none_or(|(record, _)| rank.cmp(record) == wanted) {
            best = Some((rank, item));
        }
    }
    best.map(|(_, item)| item).ok_or_else(|| {
        Error::new("there is nothing to choose from").hint("add a fallback, as in `max([0] + xs)`")
    })
}

fn total(cx: Cx, items: &Value, operator: Operator, unit: i64) -> Result<Value> {
    let (mut cursor, mut total) = (open(cx, items)?, None);
    while let Some(item) = cursor.next(cx)? {
        match (&mut total, &item) {
            (Some(Value::Int(a)), Value::Int(b))
                if let Some(small) = arithmetic::quick(operator, *a, *b) =>
            {
                *a = small
            }
            (Some(total), _) => arithmetic::update(operator, total, &item)?,
            (None, Value::Permutation(_)) if operator == Operator::Multiply => total = Some(item),
            (None, _) if item.is_number() => total = Some(item),
            (None, Value::True | Value::False) => {
                return Err(
                    expected("numbers", &item).hint("`count(xs, test)` counts what passes a test")
                );
            }
            (None, _) => {
                return Err(expected("numbers", &item)
                    .hint("`join` joins strings, and `flatten` joins lists"));
            }
        }
    }
    Ok(total.unwrap_or(Value::Int(unit)))
}

/// The first item for which the test, or else the item itself, is `wanted`, with its position.
fn first_that_is(
    cx: Cx,
    cursor: &mut Cursor,
    test: Option<&Callable>,
    wanted: bool,
) -> Result<Option<(usize, Value)>> {
    let mut position = 0;
    while let Some(item) = cursor.next(cx)? {
        position += 1;
        let truth = match (test, &item) {
            (Some(test), _) => cx.holds(&test.0, std::slice::from_ref(&item))?,
            (None, Value::True | Value::False) => matches!(item, Value::True),
            (None, _) => return Err(expected("`true` or `false` as each item", &item)),
        };
        if truth == wanted {
            return Ok(Some((position, item)));
        }
    }
    Ok(None)
}

fn members(cx: Cx, items: &Value) -> Result<Set> {
    let (mut cursor, mut set) = (open(cx, items)?, Set::default());
    while let Some(item) = cursor.next(cx)? {
        set.add(data::to_data(cx, item)?);
    }
    Ok(set)
}

builtins!(
    /// The number of items in a collection, of characters in a string, or of moves in a path.
    ///
    /// > len("knight")
    /// 6
    fn len(cx: Cx, items: Value) -> Result<Value> {
        items.length(cx).map_err(|error| error.in_argument("items"))
    }

    /// The sum of some numbers.
    ///
    /// > sum(x^2 for x in 1..24)
    /// 4900
    fn sum(cx: Cx, items: Value) -> Result<Value> {
        total(cx, &items, Operator::Add, 0)
    }

    /// The product of some numbers, or of some permutations.
    ///
    /// > product(1..5)
    /// 120
    fn product(cx: Cx, items: Value) -> Result<Value> {
        total(cx, &items, Operator::Multiply, 1)
    }

    /// The least of several values or of one collection, or the first whose `key:` is least.
    ///
    /// > [min(3, 1), min(["king", "rook", "pawn"], key: reversed)]
    /// [1, "king"]
    fn min(cx: Cx, items: Rest, #[named] key: Option<Callable>) -> Result<Value> {
        extreme(cx, items, key.as_ref(), Ordering::Less)
    }

    /// The greatest of several values or of one collection, or the first whose `key:` is greatest.
    ///
    /// > max(1..20, key: n => len(divisors(n)))
    /// 12
    fn max(cx: Cx, items: Rest, #[named] key: Option<Callable>) -> Result<Value> {
        extreme(cx, items, key.as_ref(), Ordering::Greater)
    }

    /// The items in order, as a list. Items with equal `key:` keep their order, and `reverse: true` sorts downwards.
    ///
    /// > sorted(["queen", "rook", "king"], key: len)
    /// ["rook", "king", "queen"]
    fn sorted(
        cx: Cx,
        items: Items,
        #[named] key: Option<Callable>,
        #[named] reverse: Option<bool>,
    ) -> Result<Value> {
        cx.budget().reserve_items::<[Value; 3]>(items.0.len())?;
        let mut ranked = Vec::with_capacity(items.0.len());
        for item in items.0.iter() {
            cx.budget().check()?;
            ranked.push((sort_key(cx, key.as_ref(), item)?, item));
        }
        ranked.sort_by(|(a, _), (b, _)| {
            guard::spend(1);
            if reverse == Some(true) { b.cmp(a) } else { a.cmp(b) }
        });
        Ok(Value::list(ranked.into_iter().map(|(_, item)| item)))
    }

    /// The items backwards, as a list; or a string backwards.
    ///
    /// > reversed("sator")
    /// "rotas"
    fn reversed(cx: Cx, items: Value) -> Result<Value> {
        Ok(match items.as_str() {
            Some(text) => text.chars().rev().collect::<String>().into(),
            None => Value::list(data::items(cx, &items)?.into_iter().rev()),
        })
    }

    /// Whether some item is `true`, or passes a test.
    ///
    /// > any(n^2 == 49 for n in 1..10)
    /// true
    fn any(cx: Cx, items: Value, test: Option<Callable>) -> Result<bool> {
        let mut cursor = Cursor::new(cx, &items)?;
        Ok(first_that_is(cx, &mut cursor, test.as_ref(), true)?.is_some())
    }

    /// Whether every item is `true`, or passes a test. Under `check`, a failure names the item.
    ///
    /// > all([3, 5, 7], is_prime)
    /// true
    fn all(cx: Cx, items: Value, test: Option<Callable>) -> Result<bool> {
        let (is_checked, mut cursor) = (cx.is_checked("all"), Cursor::new(cx, &items)?);
        let Some((position, item)) = first_that_is(cx, &mut cursor, test.as_ref(), false)? else {
            return Ok(true);
        };
        if is_checked {
            let culprit = if test.is_some() { Some(brief(&item)) } else { cursor.variables(cx) };
            cx.tell_why(format!(
                "it fails for {}",
                culprit.unwrap_or_else(|| format!("item {position}"))
            ));
        }
        Ok(false)
    }

    /// The first item, or the first that passes a test; `none` if there is none.
    ///
    /// > first(n for n in 1..inf if n^2 > 1000)
    /// 32
    fn first(cx: Cx, items: Value, test: Option<Callable>) -> Result<Option<Value>> {
        let mut cursor = Cursor::new(cx, &items)?;
        if test.is_none() {
            cursor.next(cx)
        } else {
            Ok(first_that_is(cx, &mut cursor, test.as_ref(), true)?.map(|(_, item)| item))
        }
    }

    /// Where an item first stands, or a piece of text first starts; `none` if it is not there.
    ///
    /// > [index([5, 7, 9], 7), index("knight", "night")]
    /// [2, 2]
    fn index(cx: Cx, items: Value, item: Value) -> Result<Option<Value>> {
        Ok(match (&items, item.as_str()) {
            (Value::Str(text), Some(part)) => {
                text.find(part).map(|offset| (text[..offset].chars().count() + 1).into())
            }
            (Value::Range(range), _) => range.position(&item).map(|offset| (offset + 1u8).into()),
            _ => data::position(cx, &items, &item)?.map(|offset| (offset + 1).into()),
        })
    }

    /// What a map, list or board has at a key, or else a default, which is `none` unless given.
    ///
    /// > get({"a": 1}, "b", 0)
    /// 0
    fn get(cx: Cx, container: Value, key: Data, default: Option<Value>) -> Result<Value> {
        let found = match (&container, key.0) {
            (Value::Map(map), key) => map.get(&key).map(Value::copy),
            (Value::Board(board), cell) => {
                board.find(&cell)?.map(|cell| board.contents()[cell].copy())
            }
            (Value::List(list), Value::Int(position)) => list.at(position).map(Value::copy),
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
                return Err(
                    expected("a map, list, string or board", &container).in_argument("container")
                );
            }
        };
        Ok(found.or(default).unwrap_or_default())
    }

    /// A map from each item to how often it occurs.
    ///
    /// > tally("lucas's")
    /// {"l": 1, "u": 1, "c": 1, "a": 1, "s": 2, "'": 1}
    fn tally(cx: Cx, items: Value) -> Result<Map> {
        let (mut cursor, mut counts) = (open(cx, &items)?, Map::default());
        while let Some(item) = cursor.next(cx)? {
            let item = data::to_data(cx, item)?;
            match counts.get_mut(&item) {
                Some(Value::Int(count)) => *count += 1,
                _ => _ = counts.insert(item, Value::Int(1)),
            }
        }
        Ok(counts)
    }

    /// The items without repeats, as a list.
    ///
    /// > unique([3, 1, 3, 2, 1])
    /// [3, 1, 2]
    fn unique(cx: Cx, items: Value) -> Result<Value> {
        Ok(Value::list(members(cx, &items)?.keys()))
    }

    /// The items of several collections, one after another.
    ///
    /// > flatten([[1, 2], [], 3..4])
    /// [1, 2, 3, 4]
    fn flatten(_: Cx, items: Vec<Items>) -> Result<List> {
        let mut all = List::default();
        items.iter().for_each(|part| all.extend(&part.0));
        Ok(all)
    }

    /// The items of any collection or finite sequence, as a list.
    ///
    /// > list(9..1 by -4)
    /// [9, 5, 1]
    fn list(_: Cx, items: Option<Items>) -> Result<Rc<List>> {
        Ok(items.map(|items| items.0).unwrap_or_default())
    }

    /// The items of any collection or finite sequence, as a set; or the empty set.
    ///
    /// > set("anna")
    /// {"a", "n"}
    fn set(cx: Cx, items: Option<Value>) -> Result<Set> {
        items.map_or_else(|| Ok(Set::default()), |items| members(cx, &items))
    }

    /// The keys of a map, as a list.
    ///
    /// > keys({"a": 1, "b": 2})
    /// ["a", "b"]
    fn keys(_: Cx, map: Rc<Map>) -> Result<Value> {
        Ok(Value::list(map.keys()))
    }

    /// The values of a map, as a list.
    ///
    /// > values({"a": 1, "b": 2})
    /// [1, 2]
    fn values(_: Cx, map: Rc<Map>) -> Result<Value> {
        Ok(Value::list(map.values()))
    }

    /// The `[key, value]` pairs of a map, as a list.
    ///
    /// > items({"a": 1, "b": 2})
    /// [["a", 1], ["b", 2]]
    fn items(_: Cx, map: Rc<Map>) -> Result<Value> {
        Ok(Value::list(map.iter().inspect(|_| guard::spend(1)).map(|(key, value)| [key, value])))
    }

    /// The first items, as a list, or the first characters of a string. There may be fewer.
    ///
    /// > take(primes(), 5)
    /// [2, 3, 5, 7, 11]
    fn take(cx: Cx, items: Value, count: usize) -> Result<Value> {
        match &items {
            Value::Str(text) => Ok(text.slice(0..count.min(text.characters())).into()),
            Value::Int(_) => fail!("the collection comes first"; "write `take(xs, {count})`"),
            _ => Ok(index::take(cx, &items, count)?.into()),
        }
    }
);
