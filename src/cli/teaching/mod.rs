//! Exercise sheets: handing out, marking, and learning alone.

mod feedback;
pub mod grade;
pub mod handout;
pub mod learn;
mod lessons;
mod letters;
pub mod marking;
mod points;
mod results;
mod sheet;
mod submissions;
pub mod worker;

pub use sheet::{Document, Sheet};
