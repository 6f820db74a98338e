//! Exact cover: choose options so that each required item is used once, and each other item within
//! its stock.

mod dancing;
mod filtered;
mod frontier;
mod listing;
mod masks;
mod packed;
#[cfg(test)]
mod tests;

use num_bigint::BigUint;
use num_traits::Zero;

use dancing::Dancing;
use filtered::Filtered;
use frontier::{CoverSweep, Fields};
pub use listing::Covers;
use packed::Packed;

use crate::kernels::frontier::{count_within, with_bits};
use crate::kernels::share::{Portion, Share};
use crate::kernels::{Outcome, backtracking};
use crate::limits::{Budget, Stop, Stoppable};

/// The nodes of a first search, beyond one for each item.
pub const QUICK_SEARCH: u64 = 20_000;

/// Items are numbered from 0: the swept ones, then the other required ones, then the rest.
#[derive(Clone, Debug)]
pub struct Cover {
    /// Every option has one of these. A frontier count takes them in order, and is quick if
    /// options span few of them.
    swept: usize,
    required: usize,
    stock: Vec<u32>,
    /// The items of all the options, each option's in order, and where each option starts.
    entries: Vec<u32>,
    starts: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Backtracks on the item with fewest options.
    Scarcest,
    /// Backtracks on the first item not covered, which is faster when neighboring items share
    /// their options.
    InOrder,
    /// Also merges the partial covers that leave the same items.
    Frontier,
}

impl Cover {
    /// `spare` is the stock of each item that is not required.
    pub fn new(swept: usize, required: usize, spare: impl IntoIterator<Item = u32>) -> Self {
        let stock = std::iter::repeat_n(1, required).chain(spare).collect();
        Self { swept, required, stock, entries: Vec::new(), starts: vec![0] }
    }

    fn without_options(&self) -> Self {
        Self::new(self.swept, self.required, self.stock[self.required..].iter().copied())
    }

    /// Adds an option, which has a swept item and uses no item beyond its stock.
    pub fn push(&mut self, items: impl IntoIterator<Item = u32>, budget: &Budget) -> Stoppable<()> {
        const MOST_ENTRIES: usize = 50_000_000;
        let start = self.entries.len();
        self.entries.extend(items);
        self.entries[start..].sort_unstable();
        if self.entries.len() > MOST_ENTRIES {
            return Err(Stop::TooLarge(
                "the options of an exact cover hold at most 50,000,000 items in all",
            ));
        }
        self.starts.push(self.entries.len() as u32);
        budget.check()
    }

    pub fn option_count(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub fn option(&self, option: usize) -> &[u32] {
        &self.entries[self.starts[option] as usize..self.starts[option + 1] as usize]
    }

    pub fn options(&self) -> impl Iterator<Item = &[u32]> {
        (0..self.option_count()).map(|option| self.option(option))
    }

    /// The first required item that no option has.
    pub fn item_without_options(&self) -> Option<usize> {
        let mut is_offered = vec![false; self.stock.len()];
        for &item in &self.entries {
            is_offered[item as usize] = true;
        }
        (0..self.required).find(|&item| !is_offered[item])
    }

    /// The greatest distance between two swept items of an option.
    pub fn span(&self) -> usize {
        let span = |items: &[u32]| {
            items.iter().rfind(|&&item| (item as usize) < self.swept).map(|last| last - items[0])
        };
        self.options().filter_map(span).max().unwrap_or(0) as usize
    }

    /// The method for a cover whose items come in no special order.
    pub fn plain_method(&self) -> Method {
        const WIDEST_FRONTIER: usize = 24;
        if self.span() + (self.stock.len() - self.swept) < WIDEST_FRONTIER {
            Method::Frontier
        } else {
            Method::Scarcest
        }
    }

    /// The options of one solution; `None` is a proof that there is none.
    pub fn find(&self, budget: &Budget) -> Stoppable<Option<Vec<u32>>> {
        match self.find_within(QUICK_SEARCH, budget)? {
            Outcome::Found(options) => Ok(Some(options)),
            Outcome::Exhausted => Ok(None),
            Outcome::GaveUp => self.find_at_length(budget),
        }
    }

    /// The same, giving up after about so many nodes beyond one for each item.
    pub fn find_within(&self, nodes: u64, budget: &Budget) -> Stoppable<Outcome<Vec<u32>>> {
        let search = Dancing::new(self, budget)?;
        backtracking::find_within(&search, self.required, nodes + self.required as u64, budget)
    }

    /// For when a quick search has given up. A narrow frontier may still prove that there is none.
    pub fn find_at_length(&self, budget: &Budget) -> Stoppable<Option<Vec<u32>>> {
        const MOST_STATES: usize = 1 << 17;
        if self.count_by_sweep(MOST_STATES, budget)?.is_some_and(|count| count.is_zero()) {
            return Ok(None);
        }
        backtracking::find(&Dancing::new(self, budget)?, self.required, budget)
    }

    /// The number of solutions, if no layer has more than so many states.
    fn count_by_sweep(&self, most_states: usize, budget: &Budget) -> Stoppable<Option<BigUint>> {
        let fields = Fields::new(self);
        with_bits!(fields.width(), B => {
            count_within(&CoverSweep::<B>::new(self, fields), most_states, budget)
        })
    }

    pub fn count(&self, method: Method, share: Share, budget: &Budget) -> Stoppable<Portion> {
        if method == Method::Frontier {
            return share.undivided(|| {
                Ok(self.count_by_sweep(usize::MAX, budget)?.expect("no layer has so many states"))
            });
        }
        if method == Method::InOrder
            && let Some(packed) = Packed::new(self)
        {
            return backtracking::count(&packed, share, budget).map(Portion::divided);
        }
        if let Some(filtered) = Filtered::new(self) {
            return backtracking::count(&filtered, share, budget).map(Portion::divided);
        }
        backtracking::count(&Dancing::new(self, budget)?, share, budget).map(Portion::divided)
    }

    /// The same items, with only some of the options.
    pub fn restricted(&self, keep: impl Fn(usize) -> bool, budget: &Budget) -> Stoppable<Self> {
        let mut cover = self.without_options();
        for option in (0..self.option_count()).filter(|&option| keep(option)) {
            cover.push(self.option(option).iter().copied(), budget)?;
        }
        Ok(cover)
    }

    /// The cover whose solutions are those that a permutation of the options keeps: each of its
    /// cycles is one option.
    pub fn kept_by(&self, images: &[u32], budget: &Budget) -> Stoppable<Self> {
        let mut cover = self.without_options();
        for first in 0..self.option_count() {
            let cycle = std::iter::successors(Some(first), |&at| {
                Some(images[at] as usize).filter(|&next| next != first)
            });
            let mut items: Vec<_> =
                cycle.clone().flat_map(|option| self.option(option)).copied().collect();
            items.sort_unstable();
            let mut runs = items.chunk_by(|a, b| a == b);
            let is_in_stock = runs.all(|uses| uses.len() <= self.stock[uses[0] as usize] as usize);
            // Each cycle is taken once, from its least option.
            if is_in_stock && cycle.min() == Some(first) {
                cover.push(items, budget)?;
            }
        }
        Ok(cover)
    }
}
