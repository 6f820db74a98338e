//! Each state is kept once, in one block of bytes, and known by its number in order of discovery.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;

use super::Space;
use crate::limits::{Budget, Stop, Unit};

pub type Id = u32;

const REPORT_EVERY: usize = 1 << 10;

/// Byte strings laid end to end. Each has a key that identifies it, and may have a fuller form
/// after that.
#[derive(Clone, Default)]
struct Records {
    bytes: Vec<u8>,
    count: usize,
    /// The length of every record, while they are all keys of one length, as is usual.
    width: usize,
    /// After that, where each record's key ends, and where the record does.
    ends: Vec<(usize, usize)>,
}

impl Records {
    #[inline]
    fn push(&mut self, key: &[u8], form: &[u8]) {
        if self.count == 0 {
            self.width = key.len();
        }
        self.bytes.extend_from_slice(key);
        if !self.ends.is_empty() || key.len() != self.width || !form.is_empty() {
            self.end_irregular(form);
        }
        self.count += 1;
    }

    fn end_irregular(&mut self, form: &[u8]) {
        let key_end = self.bytes.len();
        let width = self.width;
        self.bytes.extend_from_slice(form);
        // The first irregular record writes out the ends of the regular ones before it.
        for count in self.ends.len() + 1..=self.count {
            self.ends.push((count * width, count * width));
        }
        self.ends.push((key_end, self.bytes.len()));
    }

    #[inline(always)]
    fn get(&self, index: usize) -> (&[u8], &[u8]) {
        if self.ends.is_empty() {
            return (&self.bytes[index * self.width..][..self.width], &[]);
        }
        let start = index.checked_sub(1).map_or(0, |previous| self.ends[previous].1);
        let (key_end, end) = self.ends[index];
        (&self.bytes[start..key_end], &self.bytes[key_end..end])
    }

    #[inline]
    fn state(&self, index: usize) -> &[u8] {
        let (key, form) = self.get(index);
        if form.is_empty() { key } else { form }
    }
}

/// The states one move away. Also the way to hand a search its start.
#[derive(Clone, Default)]
pub struct Successors {
    records: Records,
    keeps_repeats: bool,
}

impl Successors {
    pub fn one(state: &[u8]) -> Self {
        let mut start = Self::default();
        start.push(state);
        start
    }

    #[inline]
    pub fn push(&mut self, state: &[u8]) {
        self.records.push(state, &[]);
    }

    /// States with equal keys are one state, and the search goes on from the first that it met.
    pub fn push_keyed(&mut self, key: &[u8], state: &[u8]) {
        self.records.push(key, if key == state { &[] } else { state });
    }

    /// Makes two moves to one state count as two.
    pub fn keep_repeats(&mut self) {
        self.keeps_repeats = true;
    }

    pub fn state(&self, choice: usize) -> &[u8] {
        self.records.state(choice)
    }

    pub fn states(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.records.count).map(|choice| self.state(choice))
    }

    pub fn clear(&mut self) {
        self.records.bytes.clear();
        self.records.ends.clear();
        self.records.count = 0;
        self.keeps_repeats = false;
    }
}

/// One move out of a state.
#[derive(Clone, Copy, Debug)]
pub struct Move {
    /// Its place among the successors as they were pushed.
    pub choice: u32,
    pub to: Id,
    pub is_new: bool,
}

pub struct Store {
    records: Records,
    /// Half the hash rides along, so that growing never reads the states again.
    table: HashTable<(Id, u32)>,
    pub successors: Successors,
    budget: Budget,
}

/// Spreads half a hash over a word, since the table reads the top bits as well as the bottom.
fn widen(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl Store {
    /// The start becomes state 0.
    pub fn new(start: Successors, budget: &Budget) -> Self {
        let mut store = Self {
            records: Records::default(),
            table: HashTable::new(),
            successors: start,
            budget: budget.clone(),
        };
        store.intern(0);
        store
    }

    pub fn len(&self) -> usize {
        self.records.count
    }

    pub fn state(&self, id: Id) -> &[u8] {
        self.records.state(id as usize)
    }

    pub fn key(&self, id: Id) -> &[u8] {
        self.records.get(id as usize).0
    }

    #[inline]
    fn intern(&mut self, choice: usize) -> (Id, bool) {
        let (key, form) = self.successors.records.get(choice);
        let hash = FxBuildHasher.hash_one(key) as u32;
        let records = &mut self.records;
        let same = |&(id, other): &(Id, u32)| other == hash && records.get(id as usize).0 == key;
        match self.table.entry(widen(hash), same, |&(_, hash)| widen(hash)) {
            Entry::Occupied(known) => (known.get().0, false),
            Entry::Vacant(vacant) => {
                let id = records.count as Id;
                vacant.insert((id, hash));
                records.push(key, form);
                (id, true)
            }
        }
    }

    /// Replaces `moves` with the moves out of a state, storing the states that are new.
    pub fn expand<S: Space>(
        &mut self,
        space: &mut S,
        id: Id,
        moves: &mut Vec<Move>,
    ) -> Result<(), S::Error> {
        self.budget.check()?;
        self.successors.clear();
        space.expand(self.records.state(id as usize), &mut self.successors)?;
        self.add_successors(moves)
    }

    /// The same for `successors` that the caller has pushed.
    #[inline]
    pub fn add_successors<E: From<Stop>>(&mut self, moves: &mut Vec<Move>) -> Result<(), E> {
        let before = self.len();
        let count = self.successors.records.count;
        if before + count >= Id::MAX as usize {
            return Err(Stop::TooLarge("a search holds at most 4,294,967,294 states").into());
        }
        if before + count > self.table.capacity() {
            self.budget.reserve_items::<(Id, u32)>(2 * before)?;
        }
        moves.clear();
        for choice in 0..count {
            let (to, is_new) = self.intern(choice);
            moves.push(Move { choice: choice as u32, to, is_new });
        }
        if !self.successors.keeps_repeats {
            drop_repeats(moves);
        }
        if before < REPORT_EVERY || before / REPORT_EVERY != self.len() / REPORT_EVERY {
            self.budget.report(self.len() as u64, None, Unit::States);
        }
        Ok(())
    }
}

fn drop_repeats(moves: &mut Vec<Move>) {
    const FEW: usize = 24;
    // A few moves are quicker compared in pairs than sorted, and a new state repeats none.
    let is_first =
        |at: usize| moves[at].is_new || moves[..at].iter().all(|step| step.to != moves[at].to);
    let plainly_distinct = moves.len() <= FEW && (1..moves.len()).all(is_first);
    if !plainly_distinct {
        // The sort is stable, so the first move to each state is the one kept.
        moves.sort_by_key(|step| step.to);
        moves.dedup_by_key(|step| step.to);
        moves.sort_unstable_by_key(|step| step.choice);
    }
}
