//! The interpreter: `nodes` turns the resolved tree into a tree of closures, each made for the
//! shape of its operands, and running a script is calling the root of that tree.

mod access;
mod arguments;
mod buffer;
mod calls;
mod exercise;
mod machine;
mod memory;
mod module;
mod nodes;
mod session;

pub use access::{Script, global, set_global, sources};
pub use arguments::{positions_for_builtin, positions_for_script};
pub use session::{Mode, Session};
