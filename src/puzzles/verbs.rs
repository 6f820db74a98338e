//! What the verbs do for every puzzle: obstacles first, then the puzzle's best method, else a
//! listing.

use num_bigint::{BigInt, BigUint};

use super::{AnyPuzzle, Proof, Reason, UpTo};
use crate::kernels::share::Share;
use crate::limits::Unit;
use crate::report::{Result, counted};
use crate::value::{Cx, Sequence, Value, ValueIter, iter_of, iter_with};

impl AnyPuzzle {
    fn is_blocked(&self, cx: Cx) -> Result<bool> {
        Ok(self.0.obstacle(cx)?.is_some())
    }

    pub fn solve(&self, cx: Cx) -> Result<Option<Value>> {
        if self.is_blocked(cx)? { Ok(None) } else { self.0.clone().solve(cx) }
    }

    pub fn distance(&self, cx: Cx) -> Result<Option<Value>> {
        if self.is_blocked(cx)? { Ok(None) } else { self.0.clone().distance(cx) }
    }

    pub fn solutions(&self, up_to: UpTo) -> Result<Solutions> {
        if up_to != UpTo::default() {
            self.0.check_up_to(up_to).map_err(|error| error.in_argument("up_to"))?;
        }
        Ok(Solutions { puzzle: self.clone(), up_to })
    }

    pub fn explain(&self, cx: Cx) -> Result<Proof> {
        if let Some(obstacle) = self.0.obstacle(cx)? {
            return Ok(obstacle);
        }
        if let Some(assurance) = self.0.assurance(cx)? {
            return Ok(assurance);
        }
        let Some(solution) = self.0.clone().solve(cx)? else { return self.0.exhausted(cx) };
        let length = if let Value::Path(path) = &solution {
            format!(" in {}", counted(path.len(), "move"))
        } else {
            String::new()
        };
        Ok(Proof::new(
            Reason::Witness,
            format!("It can be done{length}; the field `solution` shows how."),
        )
        .with("solution", solution))
    }
}

pub struct Solutions {
    puzzle: AnyPuzzle,
    up_to: UpTo,
}

impl Solutions {
    pub fn count(&self, cx: Cx, share: Share) -> Result<BigUint> {
        let (puzzle, is_plain) = (&self.puzzle.0, self.up_to == UpTo::default());
        if self.puzzle.is_blocked(cx)? {
            return Ok(BigUint::ZERO);
        }
        if share != Share::WHOLE
            && let Some(count) = if is_plain {
                puzzle.count_share(cx, share)?
            } else {
                puzzle.count_classes_share(cx, self.up_to, share)?
            }
        {
            return Ok(count);
        }
        if share.index > 0 {
            return Ok(BigUint::ZERO);
        }
        if let Some(count) =
            if is_plain { puzzle.count(cx)? } else { puzzle.count_classes(cx, self.up_to)? }
        {
            return Ok(count);
        }
        let (mut walk, mut count) = (self.iter(cx)?, 0u64);
        while walk.next(cx)?.is_some() {
            cx.budget().check()?;
            count += 1;
            if count % 1024 == 0 {
                cx.budget().report(count, None, Unit::Solutions);
            }
        }
        Ok(count.into())
    }
}

impl Sequence for Solutions {
    fn iter(&self, cx: Cx) -> Result<Box<dyn ValueIter>> {
        if self.puzzle.is_blocked(cx)? {
            return Ok(iter_of([]));
        }
        let (puzzle, up_to) = (self.puzzle.0.clone(), self.up_to);
        let mut all = puzzle.clone().solutions(cx)?;
        if up_to == UpTo::default() {
            return Ok(all);
        }
        Ok(iter_with(move |cx| {
            while let Some(solution) = all.next(cx)? {
                cx.budget().check()?;
                let images = puzzle.images(cx, &solution, up_to)?;
                if images.iter().all(|image| images[0] <= *image) {
                    return Ok(Some(solution));
                }
            }
            Ok(None)
        }))
    }

    fn length(&self, cx: Cx) -> Result<Option<BigInt>> {
        Ok(Some(self.count(cx, Share::WHOLE)?.into()))
    }
}
