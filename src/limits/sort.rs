//! A stable sort that can be stopped: merge sort, with insertion for short runs (Knuth, *The Art of
//! Computer Programming*, 5.2.4).
//!
//! The library's sorts take a comparison that cannot fail, and may panic if it makes up an answer.

use std::cmp::Ordering;

use super::{Stoppable, reserve, spend};

const MAX_INSERTION_SORT: usize = 8;

/// After a stop the items are in no order, and some may stand twice.
pub fn sort_by<T: Copy>(
    items: &mut [T],
    compare: &impl Fn(T, T) -> Stoppable<Ordering>,
) -> Stoppable<()> {
    reserve(size_of_val(items) / 2)?;
    merge_sort(items, &mut Vec::new(), compare)
}

fn merge_sort<T: Copy>(
    items: &mut [T],
    scratch: &mut Vec<T>,
    compare: &impl Fn(T, T) -> Stoppable<Ordering>,
) -> Stoppable<()> {
    if items.len() <= MAX_INSERTION_SORT {
        return insertion_sort(items, compare);
    }
    let middle = items.len() / 2;
    merge_sort(&mut items[..middle], scratch, compare)?;
    merge_sort(&mut items[middle..], scratch, compare)?;
    spend(items.len())?;
    // The halves may be in order already, which makes sorted input take linear time.
    if compare(items[middle - 1], items[middle])?.is_le() {
        return Ok(());
    }
    // Only the left half is copied out: the output never overtakes the right half's next item.
    scratch.clear();
    scratch.extend_from_slice(&items[..middle]);
    let mut left = 0;
    let mut right = middle;
    while left < middle && right < items.len() {
        // A tie goes to the left, which keeps the sort stable.
        let takes_left = compare(scratch[left], items[right])?.is_le();
        items[left + right - middle] = if takes_left { scratch[left] } else { items[right] };
        left += usize::from(takes_left);
        right += usize::from(!takes_left);
    }
    items[left + right - middle..right].copy_from_slice(&scratch[left..]);
    Ok(())
}

fn insertion_sort<T: Copy>(
    items: &mut [T],
    compare: &impl Fn(T, T) -> Stoppable<Ordering>,
) -> Stoppable<()> {
    for next in 1..items.len() {
        let item = items[next];
        let mut place = next;
        while place > 0 && compare(items[place - 1], item)?.is_gt() {
            items[place] = items[place - 1];
            place -= 1;
        }
        items[place] = item;
    }
    Ok(())
}

#[test]
fn it_agrees_with_the_librarys_stable_sort() {
    for length in 0..200u64 {
        let mut items: Vec<_> = (0..length).map(|k| (k * k * 7919 % (length / 3 + 2), k)).collect();
        let mut wanted = items.clone();
        wanted.sort_by_key(|item| item.0);
        sort_by(&mut items, &|a, b| Ok(a.0.cmp(&b.0))).unwrap();
        assert_eq!(items, wanted);
    }
}
