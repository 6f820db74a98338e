//! Sequences that are counted, indexed and sampled by formula.

use std::cell::OnceCell;

use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

use crate::kernels::Lookup;
use crate::limits::{Budget, Stoppable, get_or_try_init};
use crate::math::group::polya::Rows;
use crate::report::Result;
use crate::value::{Cx, Sequence, Value, ValueIter};

/// An item this near the start is reached sooner by listing than the count is worked out.
const NEAR: u32 = 100;

pub trait Formula: 'static {
    fn walk(&self) -> Box<dyn ValueIter>;

    fn count(&self, budget: &Budget) -> Result<BigUint>;

    /// The item at an index below the count; `None` where no formula gives it.
    fn at(&self, index: BigUint, budget: &Budget) -> Stoppable<Option<Value>>;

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
}

impl<F: Formula> Sequence for Counted<F> {
    fn iter(&self, _: Cx) -> Result<Box<dyn ValueIter>> {
        Ok(self.formula.walk())
    }

    fn length(&self, cx: Cx) -> Result<Option<BigInt>> {
        Ok(Some(self.count(cx.budget())?.clone().into()))
    }

    fn item(&self, cx: Cx, index: &BigUint) -> Result<Lookup<Value>> {
        if *index < NEAR.into() {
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
        if let Some(item) = self.formula.at(index.clone(), cx.budget())? {
            return Ok(Lookup::Found(item));
        }
        let mut items = self.formula.walk();
        while !index.is_zero() {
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
