//! Search and counting engines: plain Rust that knows no script value or span.

pub mod constraints;
pub mod cycles;
pub mod games;
pub mod moves;
pub mod parallel;
pub mod placing;
pub mod routes;
pub mod search;
pub mod share;
