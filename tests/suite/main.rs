//! The command, tested from outside.

mod scripts;
mod snapshots;
mod support;
