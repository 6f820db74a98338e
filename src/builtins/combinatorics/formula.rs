//! Sequences that are counted, indexed and sampled by formula.

use std::cell::OnceCell;

use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

use crate::kernels::Lookup;
use crate::limits::{Budget, Stoppable, get_or_try_init};
use crate::math::group::polya::Rows;
use crate::report::Result;
use crate::value::{Cx, Sequence, Value, ValueIter};

/// About the steps of a formula that take as long as listing one item.
const STEPS_PER_ITEM: u128 = 50;

pub trait Formula: 'static {
    fn walk(&self) -> Box<dyn ValueIter>;

    fn count(&self, budget: &Budget) -> Result<BigUint>;

    /// The item at an index below the count; `None` where no formula gives it.
    fn at(&self, index: BigUint, budget: &Budget) -> Stoppable<Option<Value>>;

    /// About how many steps `count` and `at` take.
    fn steps(&self) -> u128 {
        100 * STEPS_PER_ITEM
    }

    fn rows(&self) -> Option<Rows> {
        None
    }
}

struct Counted<F> {
    formula: F,
    count: OnceCell<BigUint>,
}

pub fn counted(formula: impl Formula) -> Value {
    Value::lazy(Counted { formula, count: OnceCell::new() })
}

impl<F: Formula> Counted<F> {
    fn count(&self, budget: &Budget) -> Result<&BigUint> {
        get_or_try_init(&self.count, || self.formula.count(budget))
    }

    fn is_sooner_listed(&self, index: &BigUint) -> bool {
        *index < (self.formula.steps() / STEPS_PER_ITEM).into()
    }
}

impl<F: Formula> Sequence for Counted<F> {
    fn iter(&self, _: Cx) -> Result<Box<dyn ValueIter>> {
        Ok(self.formula.walk())
    }

    fn length(&self, cx: Cx) -> Result<Option<BigInt>> {
        Ok(Some(self.count(cx.budget())?.clone().into()))
    }

    fn item(&self, cx: Cx, index: &BigUint) -> Result<Lookup<Value>> {
        if self.is_sooner_listed(index) {
            return Ok(Lookup::NeedsListing);
        }
        if index >= self.count(cx.budget())? {
            return Ok(Lookup::Absent);
        }
        Ok(self.formula.at(index.clone(), cx.budget())?.map_or(Lookup::NeedsListing, Lookup::Found))
    }

    fn random_item(&self, cx: Cx) -> Result<Lookup<Value>> {
        let count = self.count(cx.budget())?;
        if count.is_zero() {
            return Ok(Lookup::Absent);
        }
        let mut index = cx.random().index_below(count);
        if !self.is_sooner_listed(&index)
            && let Some(item) = self.formula.at(index.clone(), cx.budget())?
        {
            return Ok(Lookup::Found(item));
        }
        let mut items = self.formula.walk();
        while !index.is_zero() {
            cx.budget().check()?;
            items.next(cx)?;
            index -= 1u8;
        }
        Ok(items.next(cx)?.map_or(Lookup::Absent, Lookup::Found))
    }

    fn rows(&self) -> Option<Rows> {
        self.formula.rows()
    }

    fn is_fixed(&self) -> bool {
        true
    }
}
