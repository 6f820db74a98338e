//! The built-ins that place things on boards.

use crate::value::Builtin;

pub static GROUPS: &[&[Builtin]] = &[];
