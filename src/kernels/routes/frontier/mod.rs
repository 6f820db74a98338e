//! Counts cycles without listing them, by the frontier method (Knuth's SIMPATH and DYNAHAM).
//!
//! Vertices are removed one at a time, each choosing its edges to those that remain. All that the
//! future needs to know of those choices is, for each vertex of the frontier, whether it is bare,
//! full, or the end of a path, and which vertex is that path's other end. Choices that agree on
//! this are counted together.
//!
//! Tours and paths become cycles by way of an added vertex that joins their ends.

mod layers;
mod plan;
mod state;
mod tally;
mod witness;

pub use plan::{Cover, Plan};
pub use witness::Witness;
