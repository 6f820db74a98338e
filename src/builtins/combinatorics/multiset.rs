//! The items that choices are made among.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::limits;
use crate::math::combinatorics::Words;
use crate::report::Result;
use crate::value::{Cx, Data, FromValue, Set, Value, ValueIter, iter_with};

/// The kinds of item in order of first appearance, and how many there are of each. For "abba" with
/// equal items alike, `kinds` is a, b and `stock` is 2, 2.
#[derive(Clone)]
pub struct Multiset {
    pub kinds: Rc<[Value]>,
    pub stock: Vec<usize>,
    is_set: bool,
}

/// The items to choose from.
pub struct Pool {
    pub items: Vec<Value>,
    is_set: bool,
}

impl FromValue for Pool {
    fn from_value(cx: Cx, value: Value) -> Result<Self> {
        let is_set = matches!(value, Value::Set(_));
        let items = Vec::from_value(cx, value)?.into_iter().map(|Data(item)| item).collect();
        Ok(Self { items, is_set })
    }
}

impl Pool {
    /// Equal items are of one kind if they are `alike`; otherwise each item is a kind of its own.
    pub fn into_multiset(self, alike: bool) -> Result<Multiset> {
        let Self { items, is_set } = self;
        if !alike {
            return Ok(Multiset { stock: vec![1; items.len()], kinds: items.into(), is_set });
        }
        let mut counts = IndexMap::<_, usize, FxBuildHasher>::default();
        for item in items {
            limits::spend(1)?;
            *counts.entry(item).or_default() += 1;
        }
        let stock = counts.values().copied().collect();
        Ok(Multiset { stock, kinds: counts.into_keys().collect(), is_set })
    }
}

impl Multiset {
    pub fn size(&self) -> usize {
        self.stock.iter().sum()
    }

    /// Some of its kinds, as a set if it came from one and `as_set` allows.
    pub fn gather(&self, kinds: impl Iterator<Item = usize>, as_set: bool) -> Value {
        let items = kinds.map(|kind| self.kinds[kind].clone());
        if as_set && self.is_set { items.collect::<Set>().into() } else { Value::list(items) }
    }

    /// The words of each generator in turn, with items in place of the numbers of their kinds.
    pub fn words(
        self,
        generators: impl IntoIterator<Item = Words, IntoIter: 'static>,
        as_set: bool,
    ) -> Box<dyn ValueIter> {
        let mut generators = generators.into_iter();
        let mut words = generators.next();
        iter_with(move |_| {
            while let Some(current) = &mut words {
                if let Some(word) = current.advance() {
                    return Ok(Some(self.gather(word.iter().copied(), as_set)));
                }
                words = generators.next();
            }
            Ok(None)
        })
    }
}
