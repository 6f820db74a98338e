//! How a search, or a look-up among its solutions, can end.

use num_bigint::BigUint;

use crate::math::random::Random;

/// How a search with a limit on its effort ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome<T> {
    Found(T),
    /// Everything was tried, which proves that there is no solution, or no further one.
    Exhausted,
    /// The limit was reached, which proves nothing.
    GaveUp,
}

impl<T> Outcome<T> {
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Outcome<U> {
        match self {
            Self::Found(found) => Outcome::Found(change(found)),
            Self::Exhausted => Outcome::Exhausted,
            Self::GaveUp => Outcome::GaveUp,
        }
    }
}

/// Which one item of a sequence is wanted.
pub enum Pick<'a> {
    /// The one at this index, from 0.
    At(&'a BigUint),
    /// Any, each being as likely.
    Random(&'a mut Random),
}

/// The result of asking for one item of a sequence without going through those before it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Lookup<T> {
    Found(T),
    /// The sequence is too short.
    Absent,
    /// There is no better way than to list the items.
    NeedsListing,
}

impl<T> Lookup<T> {
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Lookup<U> {
        match self {
            Self::Found(found) => Lookup::Found(change(found)),
            Self::Absent => Lookup::Absent,
            Self::NeedsListing => Lookup::NeedsListing,
        }
    }

    pub fn try_map<U, E>(self, change: impl FnOnce(T) -> Result<U, E>) -> Result<Lookup<U>, E> {
        Ok(match self {
            Self::Found(found) => Lookup::Found(change(found)?),
            Self::Absent => Lookup::Absent,
            Self::NeedsListing => Lookup::NeedsListing,
        })
    }
}
