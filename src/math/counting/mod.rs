//! How many arrangements, selections and partitions there are, and which one stands at an index.
//!
//! An item is found by unranking: its first part is the one whose block of items the index falls
//! in, and so on. The order is that of the generators in `combinatorics`, an index counts from 0,
//! and it is below the count.

pub mod integer_partitions;
mod rademacher;
mod series;
pub mod set_partitions;
#[cfg(test)]
mod tests;
pub mod words;
