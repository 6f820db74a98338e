//! A stable sort for the many places where speed does not matter.
//!
//! The library's sort is compiled afresh for each closure, at about 10 kB of code each.
//! This one is compiled once: it sorts the places of the items, and then moves the items to match.

use std::cmp::Ordering;

pub trait StableSort<T> {
    fn stable_sort_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn stable_sort_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.stable_sort_by(|a, b| key(a).cmp(&key(b)));
    }

    fn stable_sort(&mut self)
    where
        T: Ord,
    {
        self.stable_sort_by(T::cmp);
    }
}

impl<T> StableSort<T> for [T] {
    fn stable_sort_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let sources = sources(self.len(), &|a, b| compare(&self[a], &self[b]));
        permute(sources, &mut |a, b| self.swap(a, b));
    }
}

/// For each place, where its item is now.
#[inline(never)]
fn sources(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut sources: Vec<_> = (0..length).collect();
    sources.sort_by(|&a, &b| compare(a, b));
    sources
}

/// Goes round each cycle once.
#[inline(never)]
fn permute(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut place = start;
        while sources[place] != start {
            let source = std::mem::replace(&mut sources[place], place);
            swap(place, source);
            place = source;
        }
        sources[place] = place;
    }
}

#[test]
fn it_agrees_with_the_librarys_stable_sort() {
    for length in 0..100u64 {
        let mut items: Vec<_> = (0..length).map(|k| (k * k * 7919 % (length / 3 + 2), k)).collect();
        let mut wanted = items.clone();
        wanted.sort_by_key(|item| item.0);
        items.stable_sort_by_key(|item| item.0);
        assert_eq!(items, wanted);
    }
}
