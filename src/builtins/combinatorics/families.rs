//! Each family of choices, with its generator and its formulas.

use std::rc::Rc;

use indexmap::IndexSet;
use num_bigint::BigUint;
use rustc_hash::FxBuildHasher;

use super::formula::Formula;
use super::multiset::Multiset;
use crate::limits::{Budget, Stoppable};
use crate::math::combinatorics::{Partitions, Words, tuples};
use crate::math::counting::{integer_partitions, set_partitions, words};
use crate::math::group::polya::Rows;
use crate::math::word_size::clamped;
use crate::report::Result;
use crate::value::number::off_thread_if;
use crate::value::{Value, ValueIter, iter_of, iter_with};

/// No listing is worth waiting for beyond this.
const MOST_STEPS: u128 = 1 << 36;

/// Works out a count from some sizes. With many items, one product of it can be too long to wait
/// for, so it gets a thread that can be abandoned.
fn count_by(
    sizes: &[usize],
    budget: &Budget,
    formula: impl FnOnce(&[usize], &Budget) -> Stoppable<BigUint> + Send + 'static,
) -> Result<BigUint> {
    const MANY: usize = 10_000;
    let is_slow = sizes.iter().copied().fold(0, usize::saturating_add) > MANY;
    let (sizes, budget) = (sizes.to_vec(), budget.clone());
    Ok(off_thread_if(is_slow, move || formula(&sizes, &budget))??)
}

pub struct Arrangements {
    pub items: Multiset,
    pub length: usize,
}

impl Formula for Arrangements {
    fn walk(&self) -> Box<dyn ValueIter> {
        let arrangements = Words::arrangements(self.items.stock.clone(), self.length);
        self.items.clone().words([arrangements], false)
    }

    fn count(&self, budget: &Budget) -> Result<BigUint> {
        let length = self.length;
        count_by(&self.items.stock, budget, move |stock, budget| {
            words::count_arrangements(stock, length, budget)
        })
    }

    fn at(&self, index: BigUint, budget: &Budget) -> Stoppable<Option<Value>> {
        let word = words::arrangement_at(&self.items.stock, self.length, index, budget)?;
        Ok(Some(self.items.gather(word.into_iter(), false)))
    }

    fn rows(&self) -> Option<Rows> {
        Some(Rows::Arrangements { stock: self.items.stock.clone(), length: self.length })
    }
}

pub struct Selections {
    pub items: Multiset,
    pub size: usize,
}

impl Formula for Selections {
    fn walk(&self) -> Box<dyn ValueIter> {
        self.items.clone().words([Words::selections(self.items.stock.clone(), self.size)], false)
    }

    fn count(&self, budget: &Budget) -> Result<BigUint> {
        let size = self.size;
        count_by(&self.items.stock, budget, move |stock, budget| {
            words::count_selections(stock, size, budget)
        })
    }

    fn at(&self, index: BigUint, budget: &Budget) -> Stoppable<Option<Value>> {
        let word = words::selection_at(&self.items.stock, self.size, index, budget)?;
        Ok(Some(self.items.gather(word.into_iter(), false)))
    }
}

pub struct Subsets(pub Multiset);

impl Formula for Subsets {
    fn walk(&self) -> Box<dyn ValueIter> {
        let stock = self.0.stock.clone();
        let sizes = 0..=self.0.size();
        self.0.clone().words(sizes.map(move |size| Words::selections(stock.clone(), size)), true)
    }

    fn count(&self, budget: &Budget) -> Result<BigUint> {
        count_by(&self.0.stock, budget, |stock, _| Ok(words::count_subsets(stock)))
    }

    fn at(&self, index: BigUint, budget: &Budget) -> Stoppable<Option<Value>> {
        let word = words::subset_at(&self.0.stock, index, budget)?;
        Ok(Some(self.0.gather(word.into_iter(), true)))
    }
}

/// The items that each place chooses among.
#[derive(Clone)]
pub struct Tuples(pub Rc<[Rc<[Value]>]>);

impl Tuples {
    fn sizes(&self) -> Vec<usize> {
        self.0.iter().map(|factor| factor.len()).collect()
    }

    fn gather(&self, choices: Vec<usize>) -> Value {
        Value::list(self.0.iter().zip(choices).map(|(factor, choice)| &factor[choice]))
    }
}

impl Formula for Tuples {
    fn walk(&self) -> Box<dyn ValueIter> {
        let this = self.clone();
        iter_of(tuples(self.sizes()).map(move |choices| this.gather(choices)))
    }

    fn count(&self, budget: &Budget) -> Result<BigUint> {
        count_by(&self.sizes(), budget, |sizes, _| {
            Ok(sizes.iter().copied().map(BigUint::from).product())
        })
    }

    fn at(&self, index: BigUint, budget: &Budget) -> Stoppable<Option<Value>> {
        Ok(Some(self.gather(words::digits_in(&self.sizes(), index, budget)?)))
    }

    fn rows(&self) -> Option<Rows> {
        let mut palettes = IndexSet::<Vec<&Value>, FxBuildHasher>::default();
        let mut palette_of = Vec::new();
        for factor in self.0.iter() {
            let mut items: Vec<_> = factor.iter().collect();
            items.sort_unstable();
            palette_of.push(palettes.insert_full(items).0);
        }
        Some(Rows::Colorings { colors: palettes.iter().map(Vec::len).collect(), palette_of })
    }
}

/// The partitions of a multiset that have the wanted number of parts, with `part` made of the stock
/// of each.
fn partitions_of(
    stock: Vec<u64>,
    parts: Option<usize>,
    part: impl Fn(&Vec<u64>) -> Value + 'static,
) -> Box<dyn ValueIter> {
    let mut partitions = Partitions::new(stock, parts.map_or(u64::MAX, |parts| parts as u64));
    iter_with(move |cx| {
        while partitions.step() {
            cx.budget().check()?;
            if let Some(found) = partitions.current()
                && parts.is_none_or(|parts| parts == found.len())
            {
                return Ok(Some(Value::list(found.iter().map(&part))));
            }
        }
        Ok(None)
    })
}

/// The partitions of a number.
pub struct Sums {
    pub total: u64,
    pub parts: Option<u64>,
}

impl Formula for Sums {
    fn walk(&self) -> Box<dyn ValueIter> {
        // A number is split as a multiset of items that are all alike. With just so many parts,
        // each first gets 1, so that no partition with fewer is made in vain.
        let Some(parts) = self.parts else {
            return partitions_of(vec![self.total], None, |stock| stock[0].into());
        };
        let Some(rest) = self.total.checked_sub(parts) else { return iter_of([]) };
        let mut partitions = Partitions::new(vec![rest], parts);
        let parts = clamped(parts);
        iter_with(move |cx| {
            while partitions.step() {
                cx.budget().reserve_items::<Value>(parts)?;
                if let Some(found) = partitions.current() {
                    let part = |place: usize| found.get(place).map_or(0, |stock| stock[0]) + 1;
                    return Ok(Some(Value::list((0..parts).map(part))));
                }
            }
            Ok(None)
        })
    }

    fn count(&self, budget: &Budget) -> Result<BigUint> {
        Ok(integer_partitions::count(self.total, self.parts, budget)?)
    }

    fn at(&self, index: BigUint, budget: &Budget) -> Stoppable<Option<Value>> {
        Ok(Some(integer_partitions::at(self.total, self.parts, index, budget)?.into()))
    }

    fn steps(&self) -> u128 {
        u128::from(self.total).pow(2).min(MOST_STEPS)
    }
}

/// The partitions of a collection.
pub struct Splits {
    pub items: Multiset,
    pub parts: Option<usize>,
}

impl Formula for Splits {
    fn walk(&self) -> Box<dyn ValueIter> {
        let items = self.items.clone();
        let stock = items.stock.iter().map(|&alike| alike as u64).collect();
        partitions_of(stock, self.parts, move |stock| {
            let copies = |(kind, &times): (usize, &u64)| std::iter::repeat_n(kind, times as usize);
            items.gather(stock.iter().enumerate().flat_map(copies), true)
        })
    }

    fn count(&self, budget: &Budget) -> Result<BigUint> {
        let parts = self.parts;
        count_by(&self.items.stock, budget, move |stock, budget| {
            set_partitions::count(stock, parts, budget)
        })
    }

    fn at(&self, index: BigUint, budget: &Budget) -> Stoppable<Option<Value>> {
        if self.items.size() > self.items.kinds.len() {
            return Ok(None);
        }
        let partition = set_partitions::at(self.items.size(), self.parts, index, budget)?;
        let part = |kinds: Vec<usize>| self.items.gather(kinds.into_iter(), true);
        Ok(Some(Value::list(partition.into_iter().map(part))))
    }

    fn steps(&self) -> u128 {
        let size = self.items.size();
        if size > self.items.kinds.len() {
            MOST_STEPS
        } else {
            (size as u128).pow(3).min(MOST_STEPS)
        }
    }
}
