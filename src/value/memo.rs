//! The table of a `memo fn`.
//!
//! Arguments are the same only if no script could tell them apart by their kinds: 1 and 1.0 are
//! equal, but `x / 3` differs for them. The order within a set or a map does not count, or a table
//! keyed by sets would hold one entry for each order of insertion.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::{Value, data, guard};

/// Each call's arguments and then its result, laid end to end.
#[derive(Default)]
pub struct Memo {
    values: Vec<Value>,
    /// Where each call starts, with its hash, so that growing never reads the arguments again.
    calls: HashTable<(usize, u64)>,
}

impl Memo {
    /// The arguments come from `data::to_argument`.
    pub fn hash(arguments: &[Value]) -> u64 {
        FxBuildHasher.hash_one(arguments)
    }

    pub fn get(&self, hash: u64, arguments: &[Value]) -> Option<&Value> {
        let is_this_call = |&(start, other): &(usize, u64)| {
            other == hash
                && data::are_identical(&self.values[start..][..arguments.len()], arguments)
        };
        let &(start, _) = self.calls.find(hash, is_this_call)?;
        Some(&self.values[start + arguments.len()])
    }

    pub fn insert(&mut self, hash: u64, arguments: impl Iterator<Item = Value>, result: Value) {
        if self.calls.len() == self.calls.capacity() {
            guard::reserve(2 * self.calls.len() * size_of::<(usize, u64)>());
        }
        self.calls.insert_unique(hash, (self.values.len(), hash), |&(_, hash)| hash);
        self.values.extend(arguments);
        self.values.push(result);
    }
}
