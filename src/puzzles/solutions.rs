//! A puzzle's solutions as a sequence: counted, indexed and sampled by the puzzle's best method,
//! and else by listing.

use num_bigint::{BigInt, BigUint};
use num_traits::{ToPrimitive, Zero};

use super::{AnyPuzzle, Count, UpTo};
use crate::kernels::share::{Portion, Share};
use crate::kernels::{Lookup, Pick};
use crate::limits::Unit;
use crate::report::{Error, Result};
use crate::value::{Cx, Sequence, Value, ValueIter, brief, iter_of, iter_with};

const SOLUTIONS_PER_REPORT: u64 = 1024;
/// To list so many solutions would take hours at the least.
const MOST_PASSED_OVER: u64 = 10_000_000_000;

pub struct Solutions {
    pub(super) puzzle: AnyPuzzle,
    /// The puzzle has accepted it.
    pub(super) up_to: UpTo,
}

impl Solutions {
    fn is_by_classes(&self) -> bool {
        self.up_to != UpTo::default()
    }

    pub fn count(&self, cx: Cx, share: Share) -> Result<BigUint> {
        if self.puzzle.has_obstacle(cx)? {
            return Ok(BigUint::ZERO);
        }
        let portion = match self.count_without_listing(cx, share)? {
            Count::Known(portion) => portion,
            Count::NeedsListing => share.undivided(|| self.count_by_listing(cx))?,
        };
        if share.of > 1 && matches!(portion, Portion::Undivided(_)) {
            let puzzle = self.puzzle.0.describe();
            let shares = share.of;
            cx.host().note(&format!(
                "the count of <{puzzle}> cannot be divided into {shares} much smaller shares, \
                 so share 1 is all of it and the others are 0"
            ));
        }
        Ok(portion.count())
    }

    fn count_without_listing(&self, cx: Cx, share: Share) -> Result<Count> {
        let abilities = self.puzzle.0.abilities();
        match (abilities.symmetry, abilities.counting) {
            (Some(symmetry), _) if self.is_by_classes() => {
                symmetry.count_classes(cx, self.up_to, share)
            }
            (_, Some(counting)) => counting.count(cx, share).map(Count::Known),
            (_, None) => Ok(Count::NeedsListing),
        }
    }

    fn count_by_listing(&self, cx: Cx) -> Result<BigUint> {
        let mut all = self.iter(cx)?;
        Ok(pass_over(cx, &mut *all, u64::MAX)?.into())
    }

    /// Lists as far as a solution, unless it is hopelessly far.
    fn list_up_to(&self, cx: Cx, index: &BigUint) -> Result<Lookup<Value>> {
        let Some(index) = index.to_u64().filter(|&index| index <= MOST_PASSED_OVER) else {
            let total = self.count(cx, Share::WHOLE)?;
            return if *index < total { Err(self.too_many(total)) } else { Ok(Lookup::Absent) };
        };
        let mut all = self.iter(cx)?;
        let solution = if pass_over(cx, &mut *all, index)? == index { all.next(cx)? } else { None };
        Ok(solution.map_or(Lookup::Absent, Lookup::Found))
    }

    fn too_many(&self, total: BigUint) -> Error {
        let what = if self.is_by_classes() { "classes" } else { "solutions" };
        let message = format!(
            "<{}> has {} {what}: too many to list, and listing is the only way to them",
            self.puzzle.0.describe(),
            brief(&total.into())
        );
        Error::new(message).hint("`take(solutions(p), n)` gives the first few")
    }

    fn pick_unlisted(&self, cx: Cx, pick: Pick) -> Result<Lookup<Value>> {
        match self.puzzle.0.abilities().indexing {
            _ if self.puzzle.has_obstacle(cx)? => Ok(Lookup::Absent),
            Some(indexing) if !self.is_by_classes() => indexing.pick(cx, pick),
            _ => Ok(Lookup::NeedsListing),
        }
    }

    fn draw(&self, cx: Cx) -> Result<Lookup<Value>> {
        // The puzzle needs `cx` while it draws, so it gets a copy of the generator.
        let mut random = cx.random().clone();
        let drawn = self.pick_unlisted(cx, Pick::Random(&mut random))?;
        if !matches!(drawn, Lookup::NeedsListing) {
            *cx.random() = random;
            return Ok(drawn);
        }
        // With the count known, a listing need keep nothing, and may stop at the one that is drawn.
        let Count::Known(total) = self.count_without_listing(cx, Share::WHOLE)? else {
            return Ok(Lookup::NeedsListing);
        };
        let total = total.count();
        if total.is_zero() {
            return Ok(Lookup::Absent);
        }
        if total > MOST_PASSED_OVER.into() {
            return Err(self.too_many(total));
        }
        let index = cx.random().index_below(&total);
        self.list_up_to(cx, &index)
    }
}

/// Passes over up to so many solutions, and tells how many there were.
fn pass_over(cx: Cx, all: &mut dyn ValueIter, most: u64) -> Result<u64> {
    let mut passed = 0;
    while passed < most && all.next(cx)?.is_some() {
        cx.budget().check()?;
        passed += 1;
        if passed % SOLUTIONS_PER_REPORT == 0 {
            cx.budget().report(passed, None, Unit::Solutions);
        }
    }
    Ok(passed)
}

/// Once a search has ended well, what it reported of its progress is no longer true.
pub fn searching<T>(cx: Cx, search: impl FnOnce(Cx) -> Result<T>) -> Result<T> {
    let outer = cx.budget().progress();
    let result = search(cx)?;
    cx.budget().set_progress(outer);
    Ok(result)
}

impl Sequence for Solutions {
    fn iter(&self, cx: Cx) -> Result<Box<dyn ValueIter>> {
        if self.puzzle.has_obstacle(cx)? {
            return Ok(iter_of([]));
        }
        let puzzle = self.puzzle.0.clone();
        let mut all = puzzle.clone().solutions(cx)?;
        if !self.is_by_classes() {
            return Ok(all);
        }
        let up_to = self.up_to;
        Ok(iter_with(move |cx| {
            let symmetry = puzzle.abilities().symmetry.expect("the puzzle accepted `up_to:`");
            while let Some(solution) = all.next(cx)? {
                cx.budget().check()?;
                let images = symmetry.images(cx, &solution, up_to)?;
                if images.iter().all(|image| images[0] <= *image) {
                    return Ok(Some(solution));
                }
            }
            Ok(None)
        }))
    }

    fn length(&self, cx: Cx) -> Result<Option<BigInt>> {
        Ok(Some(searching(cx, |cx| self.count(cx, Share::WHOLE))?.into()))
    }

    fn item(&self, cx: Cx, index: &BigUint) -> Result<Lookup<Value>> {
        searching(cx, |cx| match self.pick_unlisted(cx, Pick::At(index))? {
            Lookup::NeedsListing if *index > MOST_PASSED_OVER.into() => self.list_up_to(cx, index),
            lookup => Ok(lookup),
        })
    }

    fn random_item(&self, cx: Cx) -> Result<Lookup<Value>> {
        searching(cx, |cx| self.draw(cx))
    }
}
