//! Integers, boards, graphs and permutations, and the budget that every long loop answers to.

pub mod budget;
pub mod graph;
pub mod grid;
pub mod isomorphism;
pub mod piece;
pub mod random;
