//! Keeps count of the candidates that each need has left, to branch on the need that has fewest.

use crate::math::integers::bits;

/// On a huge board, looking at every need at every step would take longer than the search.
const MOST_COMPARED: usize = 1024;

#[derive(Clone)]
pub struct Candidates {
    left: Vec<u32>,
    /// One bit a need: it has some candidate; it has exactly one.
    some: Vec<u64>,
    one: Vec<u64>,
    alive: usize,
}

fn members(words: &[u64]) -> impl Iterator<Item = usize> {
    let nonzero = words.iter().enumerate().filter(|(_, word)| **word != 0);
    nonzero.flat_map(|(at, &word)| bits(word).map(move |bit| at * 64 + bit))
}

impl Candidates {
    pub fn new(left: impl ExactSizeIterator<Item = usize>) -> Self {
        let words = vec![0; left.len().div_ceil(64)];
        let mut candidates =
            Self { left: vec![0; left.len()], some: words.clone(), one: words, alive: 0 };
        for (need, left) in left.enumerate() {
            candidates.set(need, left as u32);
        }
        candidates
    }

    /// How many needs still have a candidate.
    pub fn alive(&self) -> usize {
        self.alive
    }

    #[inline]
    pub fn set(&mut self, need: usize, left: u32) {
        let before = std::mem::replace(&mut self.left[need], left);
        self.alive = self.alive + usize::from(left > 0) - usize::from(before > 0);
        self.some[need / 64] ^= u64::from((left > 0) != (before > 0)) << (need % 64);
        self.one[need / 64] ^= u64::from((left == 1) != (before == 1)) << (need % 64);
    }

    #[inline]
    pub fn gain(&mut self, need: usize) {
        self.change(need, self.left[need] + 1);
    }

    #[inline]
    pub fn lose(&mut self, need: usize) {
        self.change(need, self.left[need] - 1);
    }

    /// For a change by one, which above two touches no bit.
    #[inline]
    fn change(&mut self, need: usize, left: u32) {
        if left > 2 { self.left[need] = left } else { self.set(need, left) }
    }

    /// The first of the needs that have fewest candidates, but some.
    pub fn scarcest(&self) -> Option<usize> {
        let fewest = || members(&self.some).take(MOST_COMPARED).min_by_key(|&need| self.left[need]);
        members(&self.one).next().or_else(fewest)
    }
}
