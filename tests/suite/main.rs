//! The command, tested from outside.

mod cluster;
mod command;
mod course;
mod grading;
mod layers;
mod limits;
mod ordinary_files;
#[cfg(unix)]
mod repl;
mod scripts;
mod sheets;
mod snapshots;
mod stopping;
mod support;
