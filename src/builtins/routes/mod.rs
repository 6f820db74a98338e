//! Trails, mazes, tours and dominoes.

use crate::value::Builtin;

pub static GROUPS: &[&[Builtin]] = &[];
