//! The commands for exercise sheets: handing out, grading, and learning alone.

mod class;
pub mod grade;
mod gradescope;
pub mod hand_out;
mod headings;
pub mod learn;
mod lessons;
mod letters;
mod matching;
mod names;
mod page;
mod points;
mod reading;
mod results;
mod roster;
mod submissions;
mod summary;
mod verdicts;
pub mod worker;
