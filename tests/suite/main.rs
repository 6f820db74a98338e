//! The command, tested from outside.

mod books;
mod classroom;
mod cluster;
mod command;
mod course;
mod formatting;
mod grading;
mod hints;
mod keeping;
mod language_server;
mod layers;
mod limits;
mod ordinary_files;
mod page;
#[cfg(unix)]
mod play;
#[cfg(unix)]
mod prompt;
mod random_rules;
#[cfg(unix)]
mod repl;
mod scripts;
mod sheets;
mod signals;
mod snapshots;
mod spelling;
mod stopping;
mod support;
