//! Search and counting engines: plain Rust that knows no script value or span.

pub mod moves;
pub mod routes;
pub mod search;
