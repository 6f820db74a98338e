//! Arrangements and selections, as iterators over indexes in lexicographic order.
//!
//! A multiset is given by how many it has of each kind, so equal items are never told apart.

/// Words of one length that use each kind at most as often as it is in stock.
pub struct Words {
    stock: Vec<usize>,
    word: Vec<usize>,
    length: usize,
    /// Only words whose kinds never decrease, which are the selections.
    is_sorted: bool,
    has_started: bool,
}

impl Words {
    pub fn arrangements(stock: Vec<usize>, length: usize) -> Self {
        Self { stock, word: Vec::new(), length, is_sorted: false, has_started: false }
    }

    pub fn selections(stock: Vec<usize>, length: usize) -> Self {
        Self { is_sorted: true, ..Self::arrangements(stock, length) }
    }

    /// Completes the word with the least letters, of which the first is at least `from`.
    fn complete(&mut self, from: usize) -> bool {
        let missing = self.length - self.word.len();
        let mut kinds = (from..self.stock.len()).filter(|&kind| self.stock[kind] > 0).peekable();
        let Some(&first) = kinds.peek() else { return missing == 0 };
        let mut on_hand = kinds.scan(0, |sum, kind| {
            *sum += self.stock[kind];
            Some(*sum)
        });
        // An arrangement may use any kind after its first letter, so only the very first can
        // run short.
        if missing > 0
            && (self.is_sorted || !self.has_started)
            && !on_hand.any(|sum| sum >= missing)
        {
            return false;
        }
        let mut kind = first;
        for placed in 0..missing {
            if placed == 1 && !self.is_sorted {
                kind = 0;
            }
            while self.stock[kind] == 0 {
                kind += 1;
            }
            self.stock[kind] -= 1;
            self.word.push(kind);
        }
        true
    }

    pub fn advance(&mut self) -> Option<&[usize]> {
        let mut found = !self.has_started && self.complete(0);
        self.has_started = true;
        while !found {
            let last = self.word.pop()?;
            self.stock[last] += 1;
            found = self.complete(last + 1);
        }
        Some(&self.word)
    }
}

/// Every choice of one index below each size, the last changing fastest.
pub fn tuples(sizes: Vec<usize>) -> impl Iterator<Item = Vec<usize>> {
    let first = sizes.iter().all(|&size| size > 0).then(|| vec![0; sizes.len()]);
    std::iter::successors(first, move |tuple| {
        let turning = (0..sizes.len()).rfind(|&place| tuple[place] + 1 < sizes[place])?;
        let mut next = tuple.clone();
        next[turning] += 1;
        next[turning + 1..].fill(0);
        Some(next)
    })
}

/// The partitions of a multiset, each part as its stock, parts in decreasing order (Knuth, TAOCP
/// 7.2.1.5).
///
/// With one kind these are the partitions of an integer, and with one of each kind those of a set.
pub struct Partitions {
    left: Vec<u64>,
    parts: Vec<Vec<u64>>,
    most_parts: u64,
    has_started: bool,
}

impl Partitions {
    pub fn new(stock: Vec<u64>, most_parts: u64) -> Self {
        Self { left: stock, parts: Vec::new(), most_parts, has_started: false }
    }

    /// Takes the greatest part that fits what is left and is at most `bound`.
    fn take_greatest(&mut self, bound: &[u64]) {
        let mut is_below = false;
        let choose = |(left, &most): (&mut u64, &u64)| {
            let taken = if is_below { *left } else { most.min(*left) };
            is_below |= taken < most;
            *left -= taken;
            taken
        };
        let part = self.left.iter_mut().zip(bound).map(choose).collect();
        self.parts.push(part);
    }

    /// Takes parts back until one can be made smaller, and gives the bound on its successor.
    fn back_up(&mut self) -> Option<Vec<u64>> {
        loop {
            let mut part = self.parts.pop()?;
            for (left, taken) in self.left.iter_mut().zip(&part) {
                *left += taken;
            }
            let first = part.iter().position(|&n| n > 0)?;
            let last = part.iter().rposition(|&n| n > 0)?;
            part[last] -= 1;
            part[last + 1..].fill(u64::MAX);
            // Later parts are no greater, so this one must keep its share of the first kind that is
            // left.
            let parts_left = self.most_parts - self.parts.len() as u64;
            if part[first].saturating_mul(parts_left) >= self.left[first] {
                return Some(part);
            }
        }
    }

    /// Moves on to the next candidate, which `current` may yet turn down; `false` at the end.
    pub fn step(&mut self) -> bool {
        let bound = if self.has_started { self.back_up() } else { Some(self.left.clone()) };
        self.has_started = true;
        let Some(mut bound) = bound else { return false };
        while self.left.iter().any(|&left| left > 0) && (self.parts.len() as u64) < self.most_parts
        {
            self.take_greatest(&bound);
            bound.clone_from(&self.parts[self.parts.len() - 1]);
        }
        true
    }

    pub fn current(&self) -> Option<&[Vec<u64>]> {
        self.left.iter().all(|&left| left == 0).then_some(&self.parts)
    }
}
