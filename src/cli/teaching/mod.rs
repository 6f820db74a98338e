//! Exercise sheets: handing out, marking, and learning alone.

pub mod grade;
pub mod handout;
pub mod learn;
mod lessons;
pub mod marking;
mod results;
mod sheet;
pub mod worker;

pub use sheet::{Document, Sheet};
