//! Dividing a count into shares, so that separate machines can work on it.
//!
//! A count is cut into many independent *parts*. The parts are dealt to the shares, and a share's
//! parts to its threads.

use num_bigint::BigUint;

use super::parallel;
use crate::limits::{Budget, Stoppable, Unit};

/// Share `index`, from 0, of `of`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Share {
    pub index: usize,
    pub of: usize,
}

/// What one share has of a count. Either way, the shares add up to the whole.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Portion {
    /// The work is divided among the shares.
    Divided(BigUint),
    /// The work cannot be divided, so the first share is all of it and the others are 0.
    Undivided(BigUint),
}

impl Portion {
    pub fn divided(count: impl Into<BigUint>) -> Self {
        Self::Divided(count.into())
    }

    pub fn count(self) -> BigUint {
        let (Self::Divided(count) | Self::Undivided(count)) = self;
        count
    }

    pub fn try_map<E>(self, change: impl FnOnce(BigUint) -> Result<BigUint, E>) -> Result<Self, E> {
        Ok(match self {
            Self::Divided(count) => Self::Divided(change(count)?),
            Self::Undivided(count) => Self::Undivided(change(count)?),
        })
    }

    pub fn map(self, change: impl FnOnce(BigUint) -> BigUint) -> Self {
        match self {
            Self::Divided(count) => Self::Divided(change(count)),
            Self::Undivided(count) => Self::Undivided(change(count)),
        }
    }
}

impl Share {
    pub const WHOLE: Self = Self { index: 0, of: 1 };

    /// This share of a count that cannot be divided. Only the first share works it out.
    pub fn undivided<E>(self, whole: impl FnOnce() -> Result<BigUint, E>) -> Result<Portion, E> {
        let count = if self.index == 0 { whole()? } else { BigUint::ZERO };
        Ok(Portion::Undivided(count))
    }

    /// How many parts make even shares. It does not depend on the threads, so every machine cuts
    /// alike.
    pub fn parts_wanted(self) -> usize {
        const EACH: usize = 256;
        const MOST: usize = 1 << 18;
        self.of.saturating_mul(EACH).min(MOST)
    }

    /// Each round of the deal starts one share further on, so that no period in the parts favors a
    /// share.
    pub fn has_part(self, part: usize) -> bool {
        (part + part / self.of) % self.of == self.index
    }

    /// The sum of `count` over this share's parts. Each thread has a `workspace` of its own.
    pub fn sum_parts<P: Sync, W>(
        self,
        parts: &[P],
        budget: &Budget,
        workspace: impl Fn() -> W + Send + Sync,
        count: impl Fn(&mut W, &P) -> Stoppable<u128> + Send + Sync,
    ) -> Stoppable<u128> {
        let ours: Vec<_> = (0..parts.len()).filter(|&part| self.has_part(part)).collect();
        budget.report(0, Some(ours.len() as u64), Unit::Branches);
        let count_part = |workspace: &mut W, number: usize| {
            budget.check()?;
            let found = count(workspace, &parts[ours[number]])?;
            budget.advance(1);
            Ok(found)
        };
        let counts = parallel::map_with(ours.len(), parallel::threads(), workspace, count_part)?;
        Ok(counts.into_iter().sum())
    }
}
