//! Exercise sheets: handing out, marking, and learning alone.

mod class;
mod feedback;
pub mod givens;
pub mod grade;
mod gradescope;
pub mod hand_out;
mod handout;
mod headings;
mod label;
pub mod learn;
mod lessons;
mod letters;
pub mod marking;
mod matching;
mod names;
mod page;
pub mod partial;
mod points;
mod results;
mod roster;
mod sheet;
mod stored;
mod submissions;
mod summary;
pub mod worker;
mod wrong_values;

pub use sheet::{Document, Exercise, Sheet};
