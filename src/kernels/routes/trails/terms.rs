//! Tables of graphs with a number each, which stay quick to interrupt however large they grow.

use std::hash::BuildHasher;

use num_bigint::BigUint;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Multigraph;
use crate::limits::{Budget, Stop, Stoppable, drop_later};

const MOST_IN_ONE: usize = 1 << 16;
const SHARDS: usize = 256;

/// A hash table cannot poll the budget while it doubles, so a large one is split into shards that
/// double apart.
pub struct Terms(Vec<FxHashMap<Multigraph, BigUint>>);

impl Default for Terms {
    fn default() -> Self {
        Self(vec![FxHashMap::default()])
    }
}

impl Terms {
    fn shard(&self, multigraph: &Multigraph) -> usize {
        if self.0.len() == 1 {
            0
        } else {
            (FxBuildHasher.hash_one(multigraph) >> 16) as usize % SHARDS
        }
    }

    pub fn get(&self, multigraph: &Multigraph) -> Option<&BigUint> {
        self.0[self.shard(multigraph)].get(multigraph)
    }

    pub fn add(&mut self, multigraph: Multigraph, times: BigUint) {
        if self.0.len() == 1 && self.0[0].len() == MOST_IN_ONE {
            let whole = std::mem::replace(self, Self(vec![FxHashMap::default(); SHARDS]));
            for (multigraph, times) in whole.into_entries() {
                self.add(multigraph, times);
            }
        }
        let shard = self.shard(&multigraph);
        *self.0[shard].entry(multigraph).or_default() += times;
    }

    pub fn into_entries(self) -> impl Iterator<Item = (Multigraph, BigUint)> + Default + Send {
        self.0.into_iter().flatten()
    }
}

/// Polls the budget. Freeing millions of graphs takes seconds, so on Ctrl-C or a timeout another
/// thread frees them.
pub fn check_holding<T: Send + 'static>(
    budget: &Budget,
    take_tables: impl FnOnce() -> T,
) -> Stoppable<()> {
    budget.check().inspect_err(|&stop| {
        if stop != Stop::Memory {
            drop_later(take_tables());
        }
    })
}
