//! Crossings, solitaire, the baguenaudier and the taquin.

use crate::value::Builtin;

pub static GROUPS: &[&[Builtin]] = &[];
