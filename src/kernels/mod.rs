//! Search and counting engines: plain Rust that knows no script value or span.

pub mod backtracking;
pub mod chance;
pub mod circuit;
pub mod clauses;
pub mod constraints;
pub mod cycles;
pub mod factoring;
pub mod frontier;
pub mod games;
pub mod guess;
mod instructions;
pub mod moves;
mod outcome;
pub mod parallel;
pub mod placing;
pub mod prime_counting;
pub mod routes;
pub mod search;
pub mod share;

pub use outcome::{Lookup, Outcome, Pick};
