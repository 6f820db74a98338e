//! Runs a rule once on unknown values, and so turns it into a circuit, as Rosette does (Torlak and
//! Bodik, 2014).
//!
//! This is a second reader of the resolved tree. Its values are those of scripts, with `Unknown`s
//! inside them, so the code of `value` serves wherever it need not look at an item. An `if` on an
//! unknown runs both branches and merges what they leave; loops unroll; a filtered list keeps a
//! guard on each item. An operation that has no symbolic form is tabulated, if its operands have
//! few values; failing that, the call around it; and failing that, the whole rule. Otherwise the
//! rule stays opaque.
//!
//! Nothing here has an effect on the script: an attempt at one abandons the run.

mod calls;
mod collections;
mod comparisons;
mod comprehensions;
mod control;
mod domain;
mod expressions;
mod forms;
mod maps;
mod merge;
mod operators;
mod places;
mod run;
mod sandbox;
mod snapshot;
mod statements;
mod tabulate;
mod translator;
mod trial;
mod unknown;

pub use domain::{Codes, Domain};
pub use run::{Obstacle, ObstacleKind};
pub use snapshot::Snapshot;
pub use translator::{Objective, Translator, Unknowns};
pub use trial::{Trial, Trials};
