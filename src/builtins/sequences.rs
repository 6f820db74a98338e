//! Functions that give a list, but stay lazy on an endless range or a generated sequence.

use std::rc::Rc;

use super::declare::builtins;
use crate::report::Result;
use crate::value::{
    Callable, Cursor, Cx, FromValue, List, Rest, Sequence, Value, ValueIter, data, expected,
    iter_with,
};

type Step = dyn Fn(Cx, &mut [Cursor], usize) -> Result<Option<Value>>;

/// Makes each item from cursors on its sources, and the number of items made so far.
struct Derived {
    sources: Vec<Value>,
    step: Rc<Step>,
    is_endless: bool,
}

impl Sequence for Derived {
    fn iter(&self, cx: Cx) -> Result<Box<dyn ValueIter>> {
        let cursors = self.sources.iter().map(|source| Cursor::new(cx, source));
        let mut cursors = cursors.collect::<Result<Vec<_>>>()?;
        let step = self.step.clone();
        let mut made = 0;
        Ok(iter_with(move |cx| {
            made += 1;
            step(cx, &mut cursors, made - 1)
        }))
    }

    fn is_endless(&self) -> bool {
        self.is_endless
    }
}

fn derive(
    cx: Cx,
    sources: Vec<Value>,
    step: impl Fn(Cx, &mut [Cursor], usize) -> Result<Option<Value>> + 'static,
) -> Result<Value> {
    // One finite collection bounds the result, which is then made at once.
    let stays_lazy =
        sources.iter().all(|source| source.is_endless() || matches!(source, Value::Lazy(_)));
    let is_endless = sources.iter().all(Value::is_endless);
    let derived = Value::lazy(Derived { sources, step: Rc::new(step), is_endless });
    if stays_lazy { Ok(derived) } else { data::to_list(cx, &derived).map(Value::List) }
}

/// Catches Python's order of arguments.
fn collection(items: Value, name: &str) -> Result<Vec<Value>> {
    if items.is_function() {
        return Err(expected("a collection", &items)
            .in_argument("items")
            .hint(format!("the collection comes first: `{name}(xs, f)`")));
    }
    Ok(vec![items])
}

builtins!(
    /// What a function gives for each item.
    ///
    /// > map(1..4, n => n^2)
    /// [1, 4, 9, 16]
    #[symbolic(Map)]
    fn map(cx: Cx, items: Value, function: Value) -> Result<Value> {
        let sources = collection(items, "map")?;
        // Checked here and not by its type, so that swapped arguments get the hint above.
        let Callable(function) =
            Callable::from_value(cx, function).map_err(|error| error.in_argument("function"))?;
        derive(cx, sources, move |cx, cursors, _| {
            cursors[0].next(cx)?.map(|item| cx.call(&function, &[item])).transpose()
        })
    }

    /// The items that pass a test.
    ///
    /// > filter(1..10, is_prime)
    /// [2, 3, 5, 7]
    #[symbolic(Filter)]
    fn filter(cx: Cx, items: Value, test: Value) -> Result<Value> {
        let sources = collection(items, "filter")?;
        let Callable(test) =
            Callable::from_value(cx, test).map_err(|error| error.in_argument("test"))?;
        derive(cx, sources, move |cx, cursors, _| {
            while let Some(item) = cursors[0].next(cx)? {
                if cx.holds(&test, std::slice::from_ref(&item))? {
                    return Ok(Some(item));
                }
            }
            Ok(None)
        })
    }

    /// All but the first items, or all but the first characters of a string.
    ///
    /// > drop(1..5, 2)
    /// [3, 4, 5]
    #[symbolic(Rearranges)]
    fn drop(cx: Cx, items: Value, count: usize) -> Result<Value> {
        if let Value::Str(text) = &items {
            let length = text.characters();
            return Ok(text.slice(count.min(length)..length).into());
        }
        derive(cx, vec![items], move |cx, cursors, made| {
            let mut left = if made == 0 { count } else { 0 };
            while left > 0 && cursors[0].next(cx)?.is_some() {
                left -= 1;
            }
            cursors[0].next(cx)
        })
    }

    /// Lists of the first items of several collections, then of the second, until the shortest
    /// ends.
    ///
    /// > zip("abc", 1..inf)
    /// [["a", 1], ["b", 2], ["c", 3]]
    #[tags(KeepsSequence)]
    #[symbolic(Rearranges)]
    fn zip(cx: Cx, collections: Rest) -> Result<Value> {
        // With no collection to end it, it would give empty lists for ever.
        if collections.0.is_empty() {
            return Ok(Vec::<Value>::new().into());
        }
        derive(cx, collections.0.into_vec(), |cx, cursors, _| {
            let mut items = List::with_capacity(cursors.len());
            for cursor in cursors {
                let Some(item) = cursor.next(cx)? else { return Ok(None) };
                items.append(item);
            }
            Ok(Some(items.into()))
        })
    }

    /// Each item as `[position, item]`, counting from 1.
    ///
    /// > enumerate("ab")
    /// [[1, "a"], [2, "b"]]
    #[tags(KeepsSequence)]
    #[symbolic(Enumerate)]
    fn enumerate(cx: Cx, items: Value) -> Result<Value> {
        derive(cx, vec![items], |cx, cursors, made| {
            Ok(cursors[0].next(cx)?.map(|item| [Value::from(made + 1), item].into()))
        })
    }
);
