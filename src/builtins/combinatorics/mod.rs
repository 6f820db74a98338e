//! Lazy arrangements, selections and partitions.

mod families;
mod formula;
mod multiset;

use std::rc::Rc;

use families::{Arrangements, Selections, Splits, Subsets, Sums, Tuples};
use formula::counted;
use multiset::Pool;

use super::declare::builtins;
use crate::math::word_size::clamped;
use crate::value::{FromValue, Rest, Value, expected};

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
        let length = size.unwrap_or(items.size());
        Ok(counted(Arrangements { items, length }))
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
        Ok(counted(Selections { items: items.into_multiset(alike.unwrap_or(false))?, size }))
    }

    /// Every choice among the items, smallest first, lazily: sets from a set, and otherwise lists.
    ///
    /// Equal items are told apart by their places. With `alike: true` each choice comes once.
    ///
    /// > list(subsets({1, 2}))
    /// [set(), {1}, {2}, {1, 2}]
    fn subsets(_: Cx, items: Pool, #[named] alike: Option<bool>) -> Result<Value> {
        Ok(counted(Subsets(items.into_multiset(alike.unwrap_or(false))?)))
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
        Ok(counted(Tuples(once.into_iter().cycle().take(places).collect())))
    }

    /// Every way to write a number as a sum, or to split a collection into parts, lazily; or those
    /// with so many parts.
    ///
    /// Equal items are alike, so each split comes once. Like the other choices, they are counted,
    /// indexed and drawn by formula, without a listing.
    ///
    /// > [count(partitions(100)), count(partitions(1..10, 3)), partitions(50)[10^5][1..3]]
    /// [190569292, 9330, [13, 9, 5]]
    /// > list(partitions(4))
    /// [[4], [3, 1], [2, 2], [2, 1, 1], [1, 1, 1, 1]]
    /// > list(partitions(1..3, 2))
    /// [[[1, 2], [3]], [[1, 3], [2]], [[1], [2, 3]]]
    fn partitions(cx: Cx, whole: Value, parts: Option<u64>) -> Result<Value> {
        match whole {
            Value::Int(n @ 0..) => Ok(counted(Sums { total: n as u64, parts })),
            _ if whole.is_number() => {
                let error = expected("a collection, or an integer from 0 up", &whole);
                Err(error.in_argument("whole"))
            }
            _ => Ok(counted(Splits {
                items: Pool::from_value(cx, whole)?.into_multiset(true)?,
                parts: parts.map(clamped),
            })),
        }
    }
);
