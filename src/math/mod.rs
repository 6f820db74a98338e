//! Integers, boards, graphs and permutations, and the budget that every long loop answers to.

pub mod combinatorics;
pub mod gcd;
pub mod graph;
pub mod graph6;
pub mod grid;
pub mod group;
pub mod integers;
pub mod isomorphism;
pub mod numeration;
pub mod permutation;
pub mod piece;
pub mod primes;
pub mod random;
pub mod real;
pub mod sorting;
