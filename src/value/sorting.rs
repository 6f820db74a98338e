//! Sorting values, stably and within the budget.
//!
//! Comparing two lists or strings waits on memory, so each key is first cut down to a number that
//! keeps the order as far as it goes (the abbreviated keys of Nyberg and others, AlphaSort, 1994).
//! The numbers are sorted, and only keys with the same number are compared.

use smallvec::SmallVec;

use super::{List, Text, Value};
use crate::limits::{self, Stoppable};

/// Sorting so many numbers takes no noticeable time, so it need not be stoppable.
const MOST_ABBREVIATED: usize = 1 << 22;
/// An abbreviation takes the bits above these, which hold the item's index.
const INDEX_BITS: u32 = 32;

/// `a < b` implies that this is at most that of `b`. `None` for a number that a float cannot stand
/// for.
#[inline]
fn abbreviated(key: &Value) -> Option<u128> {
    const KIND_BITS: u32 = 4;
    const LISTS: u128 = 5;
    // A list is ordered first by its first item, so that stands for it, after a mark for each
    // level.
    let mut key = key;
    let mut lists = 0;
    let mut used = 0;
    while let Some([first, ..]) = key.as_list()
        && used < 4 * KIND_BITS
    {
        key = first;
        used += KIND_BITS;
        lists |= LISTS << (u128::BITS - used);
    }
    let number = |x: f64| {
        // Adding zero makes the two zeros one.
        let bits = (x + 0.0).to_bits();
        // With these bits flipped, floats are in order as unsigned integers.
        let ordered = if x < 0.0 { !bits } else { bits | 1 << 63 };
        u128::from(ordered) << 64
    };
    let (kind, contents) = match key {
        Value::None => (0, 0),
        Value::False => (1, 0),
        Value::True => (2, 0),
        Value::Int(n) => (3, number(*n as f64)),
        Value::Float(x) => (3, number(x.get())),
        Value::Big(_) | Value::Fraction(_) => return None,
        Value::Str(text) => {
            let bytes = text.bytes().take(12).enumerate();
            (4, bytes.fold(0, |all, (place, byte)| all | u128::from(byte) << (120 - 8 * place)))
        }
        Value::List(_) => (LISTS, 0),
        _ => (LISTS + 1, 0),
    };
    let innermost = kind << (u128::BITS - KIND_BITS) | contents >> KIND_BITS;
    Some(lists | innermost >> used)
}

/// The items in the order of their keys, which are data.
pub fn sorted_by(items: &[Value], keys: &[Value], is_reversed: bool) -> Stoppable<List> {
    limits::reserve(2 * size_of_val(items))?;
    let compare = |a: usize, b: usize| {
        if is_reversed { keys[b].compare(&keys[a]) } else { keys[a].compare(&keys[b]) }
    };
    let Some(mut ranked) = ranked(keys, is_reversed) else {
        let mut order: Vec<_> = (0..items.len()).collect();
        limits::sort_by(&mut order, &compare)?;
        return Ok(order.iter().map(|&index| items[index].clone()).collect());
    };
    // This sort finds the runs that are in order already.
    ranked.sort();
    let index = |entry: u128| entry as u32 as usize;
    for ties in ranked.chunk_by_mut(|a, b| a >> INDEX_BITS == b >> INDEX_BITS) {
        if ties.len() > 1 {
            limits::sort_by(ties, &|a, b| compare(index(a), index(b)))?;
        }
    }
    Ok(ranked.iter().map(|&entry| items[index(entry)].clone()).collect())
}

/// The characters of a text that is short, in order.
pub fn sorted_characters(text: &Text) -> List {
    let mut characters: SmallVec<[_; 16]> = text.chars().collect();
    characters.sort_unstable();
    super::convert::characters(characters.iter().copied(), characters.len())
}

/// Each key's abbreviation, above its index.
#[inline]
fn ranked(keys: &[Value], is_reversed: bool) -> Option<SmallVec<[u128; 16]>> {
    if keys.len() > MOST_ABBREVIATED {
        return None;
    }
    let mut ranked = SmallVec::with_capacity(keys.len());
    for (index, key) in keys.iter().enumerate() {
        // Only the abbreviation is inverted, so that ties still keep their order.
        let rank = if is_reversed { !abbreviated(key)? } else { abbreviated(key)? };
        ranked.push(rank >> INDEX_BITS << INDEX_BITS | index as u128);
    }
    Some(ranked)
}

#[test]
fn it_agrees_with_a_plain_stable_sort() {
    fn value(random: &mut crate::math::random::Random, depth: usize) -> Value {
        let small = random.below(5) as i64 - 2;
        match random.below(if depth == 0 { 7 } else { 12 }) {
            0 => [Value::None, Value::True, Value::False][random.below(3)].clone(),
            1 => Value::Int(small),
            2 => Value::Int((1 << 60) + small),
            3 => super::number::float(small as f64 * -0.5).unwrap(),
            4 => ["", "a", "a\0", "é", "twelve bytes.", "twelve bytes!"][random.below(6)].into(),
            5 => super::Set::from_iter([Value::Int(small)]).into(),
            6 => super::number::float(f64::INFINITY.copysign(small as f64)).unwrap(),
            _ => Value::list(
                (0..random.below(3)).map(|_| value(random, depth - 1)).collect::<Vec<_>>(),
            ),
        }
    }
    let mut random = crate::math::random::Random::new(1891);
    for round in 0..400 {
        let mut keys: Vec<_> = (0..round % 60).map(|_| value(&mut random, 7)).collect();
        if round % 7 == 0 {
            // This has no abbreviation, so the plain sort is tried too.
            keys.push(Value::from(u64::MAX));
        }
        let items = Value::list(0..keys.len());
        let is_reversed = round % 2 == 0;
        let mut wanted: Vec<_> = (0..keys.len()).collect();
        wanted.sort_by(
            |&a, &b| if is_reversed { keys[b].cmp(&keys[a]) } else { keys[a].cmp(&keys[b]) },
        );
        let sorted = sorted_by(items.as_list().unwrap(), &keys, is_reversed).unwrap();
        assert_eq!(Value::List(sorted), Value::from(wanted));
    }
}
