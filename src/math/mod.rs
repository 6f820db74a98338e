//! Integers, boards, graphs and permutations.

pub mod burnside;
pub mod combinatorics;
pub mod connectivity;
pub mod counting;
pub mod fixed_point;
pub mod gcd;
pub mod graph;
pub mod graph6;
pub mod grid;
pub mod group;
pub mod integers;
pub mod isomorphism;
pub mod lattice;
pub mod linear;
pub mod matching;
pub mod numeration;
pub mod permutation;
pub mod piece;
pub mod primes;
pub mod random;
pub mod real;
pub mod sorting;
pub mod space;
pub mod word_size;
