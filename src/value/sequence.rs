//! Sequences: generated sequences, and the cursor that walks any collection.

use std::ops::Deref;
use std::rc::Rc;

use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

use super::{Cx, List, Range, Set, Text, Value, expected};
use crate::kernels::Lookup;
use crate::limits::ensure_stack;
use crate::math::group::polya::Rows;
use crate::report::{Error, Result};
use crate::syntax::remedies;

/// One pass over a sequence.
pub trait ValueIter {
    fn next(&mut self, cx: Cx) -> Result<Option<Value>>;

    /// The loop variables behind the last item, such as `n = 3`, for the report of a failed check.
    fn variables(&mut self, _cx: Cx) -> Option<String> {
        None
    }
}

struct IterWith<F>(F);

impl<F: FnMut(Cx) -> Result<Option<Value>>> ValueIter for IterWith<F> {
    fn next(&mut self, cx: Cx) -> Result<Option<Value>> {
        self.0(cx)
    }
}

pub fn iter_with(next: impl FnMut(Cx) -> Result<Option<Value>> + 'static) -> Box<dyn ValueIter> {
    Box::new(IterWith(next))
}

pub fn iter_of(items: impl IntoIterator<Item = Value, IntoIter: 'static>) -> Box<dyn ValueIter> {
    let mut items = items.into_iter();
    iter_with(move |_| Ok(items.next()))
}

/// A generated sequence, which can be walked again and again.
pub trait Sequence {
    fn iter(&self, cx: Cx) -> Result<Box<dyn ValueIter>>;

    /// Its length, if there is a better way than walking.
    fn length(&self, _cx: Cx) -> Result<Option<BigInt>> {
        Ok(None)
    }

    /// The item at an index from 0.
    fn item(&self, _cx: Cx, _index: &BigUint) -> Result<Lookup<Value>> {
        Ok(Lookup::NeedsListing)
    }

    /// An item drawn uniformly.
    fn random_item(&self, _cx: Cx) -> Result<Lookup<Value>> {
        Ok(Lookup::NeedsListing)
    }

    /// Whether it holds an item, if there is a better way than walking.
    fn contains(&self, _cx: Cx, _item: &Value) -> Result<Option<bool>> {
        Ok(None)
    }

    /// What its items are, if they are all the rows of some kind, whose places a group may move.
    fn rows(&self) -> Option<Rows> {
        None
    }

    /// Whether making its items is known to call none of the script's functions.
    fn is_fixed(&self) -> bool {
        false
    }

    /// Whether it is known never to end.
    fn is_endless(&self) -> bool {
        false
    }
}

impl<F: Fn(Cx) -> Result<Box<dyn ValueIter>>> Sequence for F {
    fn iter(&self, cx: Cx) -> Result<Box<dyn ValueIter>> {
        self(cx)
    }
}

pub struct Lazy(Box<dyn Sequence>);

impl Deref for Lazy {
    type Target = dyn Sequence;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}

impl Drop for Lazy {
    fn drop(&mut self) {
        // A sequence may hold another to any depth, so the drop needs room on the stack.
        ensure_stack(|| self.0 = Box::new(|_: Cx| Ok(iter_of([]))));
    }
}

pub(super) fn endless_error() -> Error {
    Error::new("this sequence never ends")
        .hint("take a part of it, as in `take(xs, 10)` or `first(xs)`")
}

impl Value {
    pub fn lazy(sequence: impl Sequence + 'static) -> Self {
        Self::Lazy(Rc::new(Lazy(Box::new(sequence))))
    }

    /// What makes its items, if it is a generated sequence or an object that is a collection.
    pub fn as_generated(&self) -> Option<&dyn Sequence> {
        match self {
            Self::Lazy(lazy) => Some(&***lazy),
            Self::Object(object) => object.items(),
            _ => None,
        }
    }

    pub fn is_endless(&self) -> bool {
        match self {
            Self::Range(range) => range.length.is_none(),
            Self::Lazy(lazy) => ensure_stack(|| lazy.is_endless()),
            _ => false,
        }
    }

    /// The length of what holds its items.
    #[inline]
    pub fn stored_length(&self) -> Option<usize> {
        match self {
            Self::List(list) => Some(list.len()),
            Self::Str(text) => Some(text.characters()),
            Self::Set(set) => Some(set.len()),
            Self::Map(map) => Some(map.len()),
            Self::Heap(heap) => Some(heap.len()),
            Self::Path(path) => Some(path.len()),
            _ => None,
        }
    }

    /// The number of items of a collection, or of moves of a path.
    pub fn length(&self, cx: Cx) -> Result<Self> {
        Ok(match self {
            _ if let Some(length) = self.stored_length() => length.into(),
            Self::Range(range) => range.length.clone().ok_or_else(endless_error)?.into(),
            _ if let Some(sequence) = self.as_generated() => {
                match ensure_stack(|| sequence.length(cx))? {
                    Some(length) => length.into(),
                    None => {
                        let mut cursor = Cursor::finite(cx, self)?;
                        let mut length = 0u64;
                        while cursor.next(cx)?.is_some() {
                            length += 1;
                        }
                        length.into()
                    }
                }
            }
            _ => return Err(not_walkable(self)),
        })
    }
}

#[cold]
fn not_walkable(value: &Value) -> Error {
    const WANTED: &str = "a list, set, string or sequence";
    let hint = match value {
        Value::Map(_) => {
            return Error::new("a map can be walked in three ways")
                .hint("choose `keys(m)`, `values(m)` or `items(m)`")
                .remedy(remedies::map_walked);
        }
        Value::Int(n) => {
            let hint =
                format!("the numbers from 1 to {n} are `1..{n}`, and its digits are `digits({n})`");
            let error = expected(WANTED, value).maybe_hint((*n > 0).then_some(hint));
            return error.remedy(remedies::number_walked);
        }
        Value::Board(_) => Some("take its `cells(b)` or its `rows(b)`".to_owned()),
        Value::Graph(_) => Some("take its `vertices(g)` or its `edges(g)`".to_owned()),
        Value::Path(_) => Some("take its `.states` or its `.moves`".to_owned()),
        Value::Permutation(_) => Some("take its `cycles(p)` or its `images(p, n)`".to_owned()),
        Value::Object(object) if object.kind() == super::Kind::Puzzle => {
            Some("take its `solutions(p)`".to_owned())
        }
        _ => None,
    };
    expected(WANTED, value).maybe_hint(hint)
}

/// A place in any collection or sequence. Each step polls the budget.
pub enum Cursor {
    Integers { next: i64, step: i64, left: u64 },
    List(List, usize),
    Set(Rc<Set>, usize),
    Characters(Rc<Text>, usize),
    Generated(Generated),
}

pub struct Generated(Option<Box<dyn ValueIter>>);

impl Drop for Generated {
    fn drop(&mut self) {
        ensure_stack(|| self.0 = None);
    }
}

impl Cursor {
    pub fn new(cx: Cx, value: &Value) -> Result<Self> {
        Ok(match value {
            Value::List(list) => Self::List(list.clone(), 0),
            Value::Set(set) => Self::Set(set.clone(), 0),
            Value::Heap(heap) => Self::List(heap.sorted()?, 0),
            Value::Str(text) => Self::Characters(text.clone(), 0),
            Value::Range(range) => Self::of_range(range),
            _ if let Some(sequence) = value.as_generated() => {
                Self::Generated(Generated(Some(ensure_stack(|| sequence.iter(cx))?)))
            }
            _ => return Err(not_walkable(value)),
        })
    }

    /// For a caller that will walk to the end.
    pub fn finite(cx: Cx, value: &Value) -> Result<Self> {
        if value.is_endless() { Err(endless_error()) } else { Self::new(cx, value) }
    }

    /// `first..last by step`, for a step that is not 0.
    #[inline]
    pub fn integers(first: i64, last: i64, step: i64) -> Self {
        let steps = match step {
            _ if if step > 0 { last < first } else { last > first } => None,
            1 | -1 => Some(last.abs_diff(first)),
            _ => Some(last.abs_diff(first) / step.unsigned_abs()),
        };
        Self::Integers { next: first, step, left: steps.map_or(0, |steps| steps.saturating_add(1)) }
    }

    fn of_range(range: &Rc<Range>) -> Self {
        if let Some((next, step, left)) = range.small() {
            return Self::Integers { next, step, left };
        }
        let range = range.clone();
        let mut index = BigInt::zero();
        Self::Generated(Generated(Some(iter_with(move |_| {
            if range.length.as_ref().is_some_and(|length| &index >= length) {
                return Ok(None);
            }
            let item = range.item(&index)?;
            index += 1u8;
            Ok(Some(item.into()))
        }))))
    }

    /// At most the number of items left.
    pub fn length_hint(&self) -> usize {
        match self {
            Self::Integers { left, .. } => usize::try_from(*left).unwrap_or(usize::MAX),
            Self::List(list, next) => list.len().saturating_sub(*next),
            Self::Characters(text, offset) if text.is_ascii() => text.len() - offset,
            _ => 0,
        }
    }

    #[inline]
    pub fn next(&mut self, cx: Cx) -> Result<Option<Value>> {
        cx.budget().check_often()?;
        match self {
            Self::Generated(Generated(Some(walk))) => {
                let item = ensure_stack(|| walk.next(cx))?;
                if item.is_none() {
                    // An empty cursor takes its place, so that it is never asked again.
                    *self = Self::integers(1, 0, 1);
                }
                Ok(item)
            }
            _ => Ok(self.next_stored()),
        }
    }

    /// The next item of a cursor that is not `Generated`.
    #[inline(always)]
    pub fn next_stored(&mut self) -> Option<Value> {
        match self {
            Self::Integers { next, step, left } => {
                *left = left.checked_sub(1)?;
                Some(Value::Int(std::mem::replace(next, next.wrapping_add(*step))))
            }
            Self::List(list, next) => {
                *next += 1;
                list.at(*next as i64).cloned()
            }
            Self::Set(set, position) => set.next_key(position).cloned(),
            Self::Characters(text, offset) => {
                let character = text[*offset..].chars().next()?;
                *offset += character.len_utf8();
                Some(character.into())
            }
            Self::Generated(_) => None,
        }
    }

    pub fn variables(&mut self, cx: Cx) -> Option<String> {
        if let Self::Generated(Generated(Some(walk))) = self { walk.variables(cx) } else { None }
    }
}
