//! Functions that give a list, but stay lazy on an endless range or a generated sequence.

use super::declare::builtins;
use crate::limits;
use crate::math::word_size::clamped;
use crate::report::Result;
use crate::syntax::ast::Operator;
use crate::value::{
    Callable, Cursor, Cx, FromValue, List, Rest, Sequence, Text, Value, ValueIter, arithmetic,
    expected, iter_with,
};

/// Makes the next item from cursors on its sources. Each pass has a fresh clone, and so may keep
/// what it has seen.
trait Step: FnMut(Cx, &mut [Cursor]) -> Result<Option<Value>> + Clone + 'static {}

impl<F: FnMut(Cx, &mut [Cursor]) -> Result<Option<Value>> + Clone + 'static> Step for F {}

struct Derived<S> {
    sources: Vec<Value>,
    step: S,
    is_endless: bool,
}

fn cursors_on(cx: Cx, sources: &[Value]) -> Result<Vec<Cursor>> {
    sources.iter().map(|source| Cursor::new(cx, source)).collect()
}

impl<S: Step> Sequence for Derived<S> {
    fn iter(&self, cx: Cx) -> Result<Box<dyn ValueIter>> {
        let mut cursors = cursors_on(cx, &self.sources)?;
        let mut step = self.step.clone();
        Ok(iter_with(move |cx| step(cx, &mut cursors)))
    }

    fn is_endless(&self) -> bool {
        self.is_endless
    }
}

fn derive(cx: Cx, sources: Vec<Value>, step: impl Step) -> Result<Value> {
    let is_endless = sources.iter().all(Value::is_endless);
    Derived { sources, step, is_endless }.into_value(cx)
}

impl<S: Step> Derived<S> {
    fn into_value(mut self, cx: Cx) -> Result<Value> {
        // One finite collection bounds the result, which is then made at once.
        let is_lazy = |source: &Value| source.is_endless() || matches!(source, Value::Lazy(_));
        if self.sources.iter().all(is_lazy) {
            return Ok(Value::lazy(self));
        }
        let mut cursors = cursors_on(cx, &self.sources)?;
        let mut list = List::default();
        while let Some(item) = (self.step)(cx, &mut cursors)? {
            list.push(item)?;
        }
        Ok(list.into())
    }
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

/// The number of items in a window or a chunk.
struct Size(usize);

impl FromValue for Size {
    fn from_value(cx: Cx, value: Value) -> Result<Self> {
        match value {
            Value::Int(..=0) => Err(expected("1 or more", &value)),
            _ => usize::from_value(cx, value).map(Self),
        }
    }
}

/// Where each character of a text starts, and where the last ends.
fn boundaries(text: &Text) -> impl Iterator<Item = usize> + Clone {
    text.char_indices().map(|(offset, _)| offset).chain([text.len()])
}

/// Each stretch of a list as a list of its own, which is copied at once and not item by item.
fn copies_of<'a>(stretches: impl ExactSizeIterator<Item = &'a [Value]>) -> Result<Value> {
    let mut copies = List::reserving(stretches.len())?;
    for stretch in stretches {
        limits::spend(stretch.len())?;
        let mut copy = List::reserving(stretch.len())?;
        copy.extend(stretch)?;
        copies.append(copy.into());
    }
    Ok(copies.into())
}

/// Adds items to a list until it has so many, or there are no more.
fn fill(cx: Cx, list: &mut List, size: usize, cursor: &mut Cursor) -> Result<()> {
    while list.len() < size
        && let Some(item) = cursor.next(cx)?
    {
        list.push(item)?;
    }
    Ok(())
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
        derive(cx, sources, move |cx, cursors| {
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
        derive(cx, sources, move |cx, cursors| {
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
    fn drop(cx: Cx, items: Value, count: u64) -> Result<Value> {
        if let Value::Str(text) = &items {
            let length = text.characters();
            return Ok(text.slice(clamped(count).min(length)..length).into());
        }
        let mut left = count;
        derive(cx, vec![items], move |cx, cursors| {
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
        // With no collection to end it, it would give empty lists forever.
        if collections.0.is_empty() {
            return Ok(Vec::<Value>::new().into());
        }
        derive(cx, collections.0.into_vec(), |cx, cursors| {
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
        let mut position = 0;
        derive(cx, vec![items], move |cx, cursors| {
            position += 1;
            Ok(cursors[0].next(cx)?.map(|item| [Value::Int(position), item].into()))
        })
    }

    /// The running totals of the items; or, with a function, each result of folding with it.
    ///
    /// > [accumulate(1..5), accumulate([3, 1, 4, 1, 5], max)]
    /// [[1, 3, 6, 10, 15], [3, 3, 4, 4, 5]]
    #[tags(KeepsSequence)]
    #[symbolic(Accumulate)]
    fn accumulate(cx: Cx, items: Value, function: Option<Callable>) -> Result<Value> {
        let mut total = Value::ABSENT;
        derive(cx, collection(items, "accumulate")?, move |cx, cursors| {
            let Some(item) = cursors[0].next(cx)? else { return Ok(None) };
            let next = match &function {
                _ if total.is_vacant() => item,
                Some(Callable(function)) => cx.call(function, &[total.clone(), item])?,
                None if let Some(sum) = arithmetic::of_inline(Operator::Add, &total, &item) => sum,
                None => arithmetic::apply(Operator::Add, &total, &item)?,
            };
            total.set(next.clone());
            Ok(Some(next))
        })
    }

    /// Each run of so many neighboring items, as a list; of a string, as a string.
    ///
    /// > [windows(1..4, 3), windows("knight", 4)]
    /// [[[1, 2, 3], [2, 3, 4]], ["knig", "nigh", "ight"]]
    #[symbolic(Rearranges)]
    fn windows(cx: Cx, items: Value, size: Size) -> Result<Value> {
        let Size(size) = size;
        if let Value::Str(text) = &items {
            let ends = boundaries(text).zip(boundaries(text).skip(size));
            return Ok(List::gather(ends.map(|(start, end)| &text[start..end]))?.into());
        }
        if let Value::List(list) = &items {
            return copies_of(list.windows(size));
        }
        let mut last = List::default();
        derive(cx, vec![items], move |cx, cursors| {
            let mut window = List::reserving(last.len())?;
            window.extend(last.get(1..).unwrap_or(&[]))?;
            fill(cx, &mut window, size, &mut cursors[0])?;
            last = window.clone();
            Ok((window.len() == size).then(|| window.into()))
        })
    }

    /// The items cut into lists of so many, of which the last may be shorter; a string, into
    /// strings.
    ///
    /// > [chunks(1..5, 2), chunks("knight", 3)]
    /// [[[1, 2], [3, 4], [5]], ["kni", "ght"]]
    #[symbolic(Rearranges)]
    fn chunks(cx: Cx, items: Value, size: Size) -> Result<Value> {
        let Size(size) = size;
        if let Value::Str(text) = &items {
            let starts = text.char_indices().map(|(offset, _)| offset).step_by(size);
            let ends = starts.clone().skip(1).chain([text.len()]);
            return Ok(List::gather(starts.zip(ends).map(|(start, end)| &text[start..end]))?.into());
        }
        if let Value::List(list) = &items {
            return copies_of(list.chunks(size));
        }
        derive(cx, vec![items], move |cx, cursors| {
            let mut chunk = List::reserving(cursors[0].length_hint().min(size))?;
            fill(cx, &mut chunk, size, &mut cursors[0])?;
            Ok((!chunk.is_empty()).then(|| chunk.into()))
        })
    }

    /// The items before the first that fails a test; of a string, as a string.
    ///
    /// > list(take_while(primes(), p => p < 10))
    /// [2, 3, 5, 7]
    #[symbolic(TakeWhile)]
    fn take_while(cx: Cx, items: Value, test: Value) -> Result<Value> {
        let text = if let Value::Str(text) = &items { Some(text.clone()) } else { None };
        let sources = collection(items, "take_while")?;
        let Callable(test) =
            Callable::from_value(cx, test).map_err(|error| error.in_argument("test"))?;
        let step = move |cx: Cx, cursors: &mut [Cursor]| {
            let Some(item) = cursors[0].next(cx)? else { return Ok(None) };
            Ok(cx.holds(&test, std::slice::from_ref(&item))?.then_some(item))
        };
        // It may end, though its source does not.
        let taken = Derived { sources, step, is_endless: false }.into_value(cx)?;
        Ok(match (text, taken.stored_length()) {
            (Some(text), Some(length)) => text.slice(0..length).into(),
            _ => taken,
        })
    }
);
