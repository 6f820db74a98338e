//! Lists covers by the method that counts them.

use super::dancing::Dancing;
use super::filtered::Filtered;
use super::frontier::{CoverSweep, Fields};
use super::packed::Packed;
use super::{Cover, Method};
use crate::kernels::Outcome;
use crate::kernels::backtracking::{ParallelListing, Walker};
use crate::kernels::frontier::{self, Builder, Listing, Search, with_bits};
use crate::limits::{Budget, Stoppable};

/// With fewer, dividing the search among the threads would take longer than it saves.
const MANY_OPTIONS: usize = 200;

pub struct Covers(Source);

enum Source {
    Scarcest(Walker<Dancing>),
    Filtered(Filtered, ParallelListing<Filtered>),
    InOrder(Packed, ParallelListing<Packed>),
    Frontier(Listing),
}

impl Covers {
    /// The options of the next solution.
    pub fn next(&mut self, budget: &Budget) -> Stoppable<Option<Vec<u32>>> {
        Ok(match &mut self.0 {
            Source::Scarcest(walker) => walker.next(budget)?.map(<[u32]>::to_vec),
            Source::Filtered(filtered, listing) => {
                listing.next(budget)?.map(|choices| filtered.options(choices))
            }
            Source::InOrder(packed, listing) => {
                listing.next(budget)?.map(|choices| packed.options(choices))
            }
            Source::Frontier(listing) => listing.next(budget)?,
        })
    }
}

impl Search for Walker<Dancing> {
    fn next_within(&mut self, nodes: u64, budget: &Budget) -> Stoppable<Outcome<Vec<u32>>> {
        Ok(Walker::next_within(self, nodes, budget)?.map(<[u32]>::to_vec))
    }

    fn steps(&self) -> usize {
        self.tree().cover().swept
    }

    fn sweep(&self, _: u64, _: &Budget) -> Stoppable<Option<Box<dyn Builder>>> {
        let cover = self.tree().cover();
        let fields = Fields::new(cover);
        let builder =
            with_bits!(fields.width(), B => frontier::builder(CoverSweep::<B>::new(cover, fields)));
        Ok(Some(builder))
    }
}

impl Cover {
    pub fn list(&self, method: Method, budget: &Budget) -> Stoppable<Covers> {
        if method == Method::Frontier {
            return Ok(Covers(Source::Frontier(self.list_by_sweep(budget)?)));
        }
        if method == Method::InOrder
            && let Some(packed) = Packed::new(self)
        {
            let listing = ParallelListing::new(packed.clone(), budget)?;
            return Ok(Covers(Source::InOrder(packed, listing)));
        }
        if self.option_count() >= MANY_OPTIONS
            && let Some(filtered) = Filtered::new(self)
        {
            let listing = ParallelListing::new(filtered.clone(), budget)?;
            return Ok(Covers(Source::Filtered(filtered, listing)));
        }
        Ok(Covers(Source::Scarcest(Walker::new(Dancing::new(self, budget)?))))
    }

    /// The listing of `Method::Frontier`, which can be indexed.
    pub fn list_by_sweep(&self, budget: &Budget) -> Stoppable<Listing> {
        Ok(Listing::new(Walker::new(Dancing::new(self, budget)?)))
    }
}
