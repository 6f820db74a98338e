//! Systems of linear equations, solved exactly: in fractions, or modulo any integer.
//!
//! A row of a system has the coefficients of the unknowns, and then the right side.

pub mod field;
pub mod invariants;
pub mod lifting;
pub mod modular;
pub mod rational;
mod sparse;
#[cfg(test)]
mod tests;
