//! Lazy arrangements, selections and partitions.

use std::rc::Rc;

use indexmap::IndexMap;
use num_bigint::{BigInt, BigUint};
use rustc_hash::FxBuildHasher;

use super::declare::builtins;
use crate::limits;
use crate::math::combinatorics::{Partitions, Words, tuples};
use crate::math::integers::{binomial, factorial, falling};
use crate::report::Result;
use crate::value::number::off_thread_if;
use crate::value::{
    Cx, Data, FromValue, Rest, Sequence, Set, Value, ValueIter, expected, iter_of, iter_with,
};

/// The kinds of item in order of first appearance, and how many there are of each. For "abba" with
/// equal items alike, `kinds` is a, b and `stock` is 2, 2.
#[derive(Clone)]
struct Multiset {
    kinds: Rc<[Value]>,
    stock: Vec<usize>,
    is_set: bool,
}

/// The items to choose from.
struct Pool {
    items: Vec<Value>,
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
    fn into_multiset(self, alike: bool) -> Result<Multiset> {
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
    fn size(&self) -> usize {
        self.stock.iter().sum()
    }

    /// Its size, if no kind repeats.
    fn distinct_size(&self) -> Option<BigUint> {
        (self.size() == self.kinds.len()).then(|| self.size().into())
    }

    /// Some of its kinds, as a set if it came from one and `as_set` allows.
    fn gather(&self, kinds: impl Iterator<Item = usize>, as_set: bool) -> Value {
        let items = kinds.map(|kind| self.kinds[kind].clone());
        if as_set && self.is_set { items.collect::<Set>().into() } else { Value::list(items) }
    }

    /// The words of each generator in turn, with items in place of the numbers of their kinds.
    fn words(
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

/// A sequence whose length a formula may give.
struct Counted<W, L> {
    /// Of the collection that it chooses from.
    size: usize,
    walk: W,
    length: L,
}

impl<W: Fn() -> Box<dyn ValueIter>, L: Fn() -> Option<BigUint> + Clone + Send + 'static> Sequence
    for Counted<W, L>
{
    fn iter(&self, _: Cx) -> Result<Box<dyn ValueIter>> {
        Ok((self.walk)())
    }

    fn length(&self, _: Cx) -> Result<Option<BigInt>> {
        let is_slow = self.size > 10_000;
        let length = off_thread_if(is_slow, self.length.clone())?;
        Ok(length.map(Into::into))
    }
}

fn counted(
    size: usize,
    walk: impl Fn() -> Box<dyn ValueIter> + 'static,
    length: impl Fn() -> Option<BigUint> + Clone + Send + 'static,
) -> Value {
    Value::lazy(Counted { size, walk, length })
}

/// The number of arrangements of all the items, when there are so many of each kind.
fn multinomial(stock: &[usize]) -> BigUint {
    let all: usize = stock.iter().sum();
    stock.iter().fold(factorial(all as u64), |ways, &alike| ways / factorial(alike as u64))
}

builtins!(
    /// Every arrangement of the items, or of so many of them, lazily.
    ///
    /// Equal items are alike, so each arrangement comes once, as anagrams need. With
    /// `alike: false` they are told apart by their places.
    ///
    /// > list(permutations("aab").map(join))
    /// ["aab", "aba", "baa"]
    fn permutations(
        _: Cx,
        items: Pool,
        size: Option<usize>,
        #[named] alike: Option<bool>,
    ) -> Result<Value> {
        let items = items.into_multiset(alike.unwrap_or(true))?;
        let all = items.size();
        let size = size.unwrap_or(all);
        let stock = items.stock.clone();
        let distinct = items.distinct_size();
        let length = move || match &distinct {
            Some(n) => Some(falling(n, size as u64)),
            None if size == all => Some(multinomial(&stock)),
            // Part of a multiset has no simple formula, so it is counted by walking.
            None => None,
        };
        let walk = move || {
            let arrangements = Words::arrangements(items.stock.clone(), size);
            items.clone().words([arrangements], false)
        };
        Ok(counted(all, walk, length))
    }

    /// Every choice of so many of the items, each as a list, lazily.
    ///
    /// Equal items are told apart by their places, as the balls in an urn are. With `alike: true`
    /// each choice comes once.
    ///
    /// > [len(combinations("rrb", 2)), len(combinations("rrb", 2, alike: true))]
    /// [3, 2]
    /// > list(combinations(1..4, 2))
    /// [[1, 2], [1, 3], [1, 4], [2, 3], [2, 4], [3, 4]]
    #[symbolic(Chooses)]
    fn combinations(
        _: Cx,
        items: Pool,
        size: usize,
        #[named] alike: Option<bool>,
    ) -> Result<Value> {
        let items = items.into_multiset(alike.unwrap_or(false))?;
        let all = items.size();
        let distinct = items.distinct_size();
        let length = move || {
            if size > all {
                Some(BigUint::ZERO)
            } else {
                distinct.as_ref().map(|n| binomial(n, size as u64))
            }
        };
        let walk = move || {
            let selections = Words::selections(items.stock.clone(), size);
            items.clone().words([selections], false)
        };
        Ok(counted(all, walk, length))
    }

    /// Every choice among the items, smallest first, lazily: sets from a set, and otherwise lists.
    ///
    /// Equal items are told apart by their places. With `alike: true` each choice comes once.
    ///
    /// > list(subsets({1, 2}))
    /// [set(), {1}, {2}, {1, 2}]
    fn subsets(_: Cx, items: Pool, #[named] alike: Option<bool>) -> Result<Value> {
        let items = items.into_multiset(alike.unwrap_or(false))?;
        let all = items.size();
        let stock = items.stock.clone();
        // Each kind is taken from none to all of its times.
        let length = move || Some(stock.iter().map(|alike| BigUint::from(alike + 1)).product());
        let walk = move || {
            let stock = items.stock.clone();
            let of_each_size = (0..=all).map(move |size| Words::selections(stock.clone(), size));
            items.clone().words(of_each_size, true)
        };
        Ok(counted(all, walk, length))
    }

    /// Every list of one item from each collection, lazily. `repeat:` takes the collections so many
    /// times over.
    ///
    /// An item that a collection has twice is chosen twice, as the faces of a die are.
    ///
    /// > list(cartesian(0..1, repeat: 2))
    /// [[0, 0], [0, 1], [1, 0], [1, 1]]
    #[symbolic(Chooses)]
    fn cartesian(cx: Cx, collections: Rest, #[named] repeat: Option<usize>) -> Result<Value> {
        let mut once = Vec::<Rc<[Value]>>::new();
        for collection in collections.0 {
            once.push(Pool::from_value(cx, collection)?.items.into());
        }
        let places = once.len().saturating_mul(repeat.unwrap_or(1));
        cx.budget().reserve_items::<[Value; 4]>(places)?;
        let factors: Rc<[_]> = once.into_iter().cycle().take(places).collect();
        let sizes: Vec<_> = factors.iter().map(|factor| factor.len()).collect();
        let length = move || Some(sizes.iter().map(|&size| BigUint::from(size)).product());
        let walk = move || {
            let factors = factors.clone();
            let sizes = factors.iter().map(|factor| factor.len()).collect();
            iter_of(tuples(sizes).map(move |tuple| {
                Value::list(factors.iter().zip(tuple).map(|(factor, index)| &factor[index]))
            }))
        };
        Ok(counted(places, walk, length))
    }

    /// Every way to write a number as a sum, or to split a collection into parts, lazily; or those
    /// with so many parts.
    ///
    /// Equal items are alike, so each split comes once.
    ///
    /// > list(partitions(4))
    /// [[4], [3, 1], [2, 2], [2, 1, 1], [1, 1, 1, 1]]
    /// > list(partitions(1..3, 2))
    /// [[[1, 2], [3]], [[1, 3], [2]], [[1], [2, 3]]]
    fn partitions(cx: Cx, whole: Value, parts: Option<usize>) -> Result<Value> {
        // A number n is split as a multiset of n items that are all alike.
        let (stock, items) = match whole {
            Value::Int(n @ 0..) => (vec![n as usize], None),
            _ if whole.is_number() => {
                let error = expected("a collection, or an integer from 0 up", &whole);
                return Err(error.in_argument("whole"));
            }
            _ => {
                let items = Pool::from_value(cx, whole)?.into_multiset(true)?;
                (items.stock.clone(), Some(items))
            }
        };
        Ok(Value::lazy(move |_: Cx| {
            let mut partitions = Partitions::new(stock.clone(), parts.unwrap_or(usize::MAX));
            let items = items.clone();
            let part = move |stock: &Vec<usize>| {
                let Some(items) = &items else { return Value::from(stock[0]) };
                let copies = |(kind, &times): (usize, &usize)| std::iter::repeat_n(kind, times);
                items.gather(stock.iter().enumerate().flat_map(copies), true)
            };
            Ok(iter_with(move |cx| {
                while partitions.step() {
                    cx.budget().check()?;
                    if let Some(found) = partitions.current()
                        && parts.is_none_or(|parts| parts == found.len())
                    {
                        return Ok(Some(Value::list(found.iter().map(&part))));
                    }
                }
                Ok(None)
            }))
        }))
    }
);
