//! The interpreter: `resolve` binds every name, `nodes` turns the syntax tree into a tree of
//! closures specialised for their operands, and running a script is calling the root of that tree.

mod calls;
mod exercise;
mod library;
mod machine;
mod nodes;
mod outline;
mod resolve;
mod session;
mod symbols;

pub use library::{Library, LibraryFile};
pub use outline::Outline;
pub use session::{Bans, Mode, Session};
