//! The general search over states packed in bytes: shortest routes, cheapest routes, all routes,
//! and the whole space.

mod breadth_first;
mod cheapest;
mod farthest;
mod free_cycles;
mod routes;
mod simple;
mod store;
#[cfg(test)]
mod tests;

pub use breadth_first::{Explored, explore, shortest};
pub use cheapest::{Weighted, cheapest};
pub use farthest::{costliest, farthest};
pub use routes::{Route, Routes, Want};
pub use simple::{SimpleRoutes, any_route};
pub use store::{Id, Move, Store, Successors};

use crate::limits::Stop;

/// A puzzle as the search sees it. Expanding a state must always give the same successors in the
/// same order.
pub trait Space {
    type Error: From<Stop>;

    fn expand(&mut self, state: &[u8], next: &mut Successors) -> Result<(), Self::Error>;

    /// A space that is only explored needs no goal.
    fn is_goal(&mut self, _state: &[u8]) -> Result<bool, Self::Error> {
        Ok(false)
    }
}
