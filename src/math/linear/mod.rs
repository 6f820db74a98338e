//! Systems of linear equations, solved exactly: in fractions, or modulo any integer.
//!
//! A row of a system has the coefficients of the unknowns, and then the right side.

pub mod invariants;
pub mod modular;
pub mod rational;
#[cfg(test)]
mod tests;
