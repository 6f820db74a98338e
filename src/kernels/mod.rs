//! Search and counting engines: plain Rust that knows no script value or span.

pub mod backtracking;
pub mod circuit;
pub mod clauses;
pub mod constraints;
pub mod cycles;
pub mod frontier;
pub mod games;
pub mod moves;
mod outcome;
pub mod parallel;
pub mod placing;
pub mod routes;
pub mod search;
pub mod share;

pub use outcome::{Lookup, Outcome, Pick};
pub fn knob(name: &str) -> u64 {
    static K: std::sync::OnceLock<Vec<(String, String)>> = std::sync::OnceLock::new();
    K.get_or_init(|| std::env::vars().filter(|it| it.0.len() <= 3).collect())
        .iter()
        .find(|it| it.0 == name)
        .map_or(0, |it| it.1.parse().unwrap_or(0))
} // KNOB
