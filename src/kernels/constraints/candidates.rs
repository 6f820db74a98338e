//! The values still open to each key of a backtracking search, with changes that can be undone.

use super::{Problem, UNSET};
use crate::limits::{Budget, Stoppable};
use crate::math::integers::bits;

#[derive(Clone, Copy)]
enum Change {
    Set { key: u32 },
    Struck { key: u32, word: u32, bits: u64 },
}

/// A key is known here by its place in the problem. Once it is set, its bits are no longer kept.
#[derive(Clone)]
pub struct Candidates {
    /// A bit for each position.
    words: Vec<u64>,
    /// Where the words of each key start, and where the last end.
    starts: Vec<u32>,
    sizes: Vec<u32>,
    pub positions: Vec<u32>,
    trail: Vec<Change>,
    /// The keys that are set, but whose consequences are not yet drawn.
    pub pending: Vec<u32>,
}

pub fn words_for(positions: usize) -> usize {
    positions.div_ceil(64)
}

impl Candidates {
    pub fn new(problem: &Problem, budget: &Budget) -> Stoppable<Self> {
        let mut this = Self {
            words: Vec::new(),
            starts: vec![0],
            sizes: Vec::new(),
            positions: vec![UNSET; problem.keys.len()],
            trail: Vec::new(),
            pending: Vec::new(),
        };
        for (place, &key) in problem.keys.iter().enumerate() {
            budget.check()?;
            let start = this.words.len();
            let domain = problem.domains.of(key);
            this.words.resize(start + words_for(problem.circuit.key_values(key).len()), 0);
            for &position in domain {
                this.words[start + position as usize / 64] |= 1 << (position % 64);
            }
            this.starts.push(this.words.len() as u32);
            this.sizes.push(domain.len() as u32);
            if let [only] = *domain {
                this.set(place, only);
            }
        }
        Ok(this)
    }

    #[inline]
    fn words_of(&self, key: usize) -> &[u64] {
        &self.words[self.starts[key] as usize..self.starts[key + 1] as usize]
    }

    #[inline]
    pub fn is_set(&self, key: usize) -> bool {
        self.positions[key] != UNSET
    }

    /// Of a key that is not set.
    #[inline]
    pub fn size(&self, key: usize) -> u32 {
        self.sizes[key]
    }

    #[inline]
    pub fn has(&self, key: usize, position: u32) -> bool {
        if self.is_set(key) {
            return self.positions[key] == position;
        }
        self.words_of(key)[position as usize / 64] >> (position % 64) & 1 == 1
    }

    /// The least open position that is at least `from`, of a key that is not set.
    #[inline]
    pub fn next(&self, key: usize, from: u32) -> Option<u32> {
        let mut place = from as usize / 64;
        let mut wanted = u64::MAX << (from % 64);
        loop {
            match self.words_of(key).get(place)? & wanted {
                0 => (place, wanted) = (place + 1, u64::MAX),
                open => return Some(place as u32 * 64 + open.trailing_zeros()),
            }
        }
    }

    /// The least and the greatest open position.
    pub fn ends(&self, key: usize) -> [u32; 2] {
        if self.is_set(key) {
            return [self.positions[key]; 2];
        }
        let words = self.words_of(key);
        let last = words.iter().rposition(|&word| word != 0).expect("a key has a value");
        let first = self.next(key, 0).expect("a key has a value");
        [first, last as u32 * 64 + words[last].ilog2()]
    }

    #[inline]
    pub fn set(&mut self, key: usize, position: u32) {
        self.positions[key] = position;
        self.trail.push(Change::Set { key: key as u32 });
        self.pending.push(key as u32);
    }

    /// Strikes the positions of one word that are not in `kept`. Says whether the key keeps a
    /// value.
    #[inline(always)]
    pub fn keep(&mut self, key: usize, place: usize, kept: u64) -> bool {
        let position = self.positions[key];
        if position != UNSET {
            return position as usize / 64 != place || kept >> (position % 64) & 1 == 1;
        }
        let word = self.starts[key] as usize + place;
        let bits = self.words[word] & !kept;
        if bits == 0 {
            return true;
        }
        self.words[word] ^= bits;
        self.sizes[key] -= bits.count_ones();
        self.trail.push(Change::Struck { key: key as u32, word: word as u32, bits });
        if self.sizes[key] == 1 {
            self.set(key, self.next(key, 0).expect("one is left"));
        }
        self.sizes[key] > 0
    }

    #[inline(always)]
    pub fn strike(&mut self, key: usize, position: u32) -> bool {
        self.keep(key, position as usize / 64, !(1 << (position % 64)))
    }

    #[inline]
    pub fn for_each(&self, key: usize, mut visit: impl FnMut(usize)) {
        if self.is_set(key) {
            return visit(self.positions[key] as usize);
        }
        for (place, &word) in self.words_of(key).iter().enumerate() {
            for bit in bits(word) {
                visit(64 * place + bit);
            }
        }
    }

    /// Keeps the positions that pass a test. Says whether one does.
    #[inline]
    pub fn retain(&mut self, key: usize, passes: impl Fn(usize) -> bool) -> bool {
        if self.is_set(key) {
            return passes(self.positions[key] as usize);
        }
        (0..self.words_of(key).len()).all(|place| {
            let mut kept = self.words_of(key)[place];
            for bit in bits(kept) {
                kept ^= u64::from(!passes(64 * place + bit)) << bit;
            }
            self.keep(key, place, kept)
        })
    }

    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    pub fn undo(&mut self, mark: usize) {
        self.pending.clear();
        for change in self.trail.drain(mark..) {
            match change {
                Change::Set { key } => self.positions[key as usize] = UNSET,
                Change::Struck { key, word, bits } => {
                    self.words[word as usize] |= bits;
                    self.sizes[key as usize] += bits.count_ones();
                }
            }
        }
    }
}
