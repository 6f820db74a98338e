//! The table of a `memo fn`.
//!
//! Arguments are the same only if no script could tell them apart by their kinds: 1 and 1.0 are
//! equal, but `x / 3` differs for them. The order within a set or a map does not count, or a table
//! keyed by sets would hold one entry for each order of insertion.

use hashbrown::HashTable;

use super::compare::digest_of_all;
use super::{Value, data};
use crate::limits::{self, Stop, Stoppable};

/// Each call's arguments and then its result, laid end to end.
#[derive(Default)]
pub struct Memo {
    values: Vec<Value>,
    calls: HashTable<Call>,
}

/// With its hash, so that growing never reads the arguments again. It is small, since a large table
/// waits mostly on memory.
#[derive(Clone, Copy)]
struct Call {
    number: u32,
    hash: u32,
}

/// The table takes its place from the low bits, and a tag from the high ones.
fn widened(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl Memo {
    /// The arguments come from `data::to_argument`.
    #[inline]
    pub fn hash(arguments: &[Value]) -> u32 {
        digest_of_all(arguments) as u32
    }

    #[inline]
    pub fn get(&self, hash: u32, arguments: &[Value]) -> Option<&Value> {
        let arity = arguments.len();
        let row = |call: &Call| &self.values[call.number as usize * (arity + 1)..][..=arity];
        let is_this_call =
            |call: &Call| call.hash == hash && data::are_identical(&row(call)[..arity], arguments);
        self.calls.find(widened(hash), is_this_call).map(|call| &row(call)[arity])
    }

    /// Takes the arguments.
    #[inline]
    pub fn insert(&mut self, hash: u32, arguments: &mut [Value], result: Value) -> Stoppable<()> {
        let number = u32::try_from(self.calls.len())
            .map_err(|_| Stop::TooLarge("a `memo fn` remembers at most 4,294,967,296 calls"))?;
        if self.calls.len() == self.calls.capacity() {
            limits::reserve(size_of_val(&self.values[..]))?;
        }
        self.calls.insert_unique(widened(hash), Call { number, hash }, |call| widened(call.hash));
        self.values.extend(arguments.iter_mut().map(std::mem::take));
        self.values.push(result);
        Ok(())
    }
}
