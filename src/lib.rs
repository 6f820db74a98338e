//! Rec, a small language for recreational mathematics.
//!
//! The whole interface is [`run`]: source text goes in, and an [`Outcome`] or a [`Report`] comes
//! out.
//!
//! ```
//! let outcome = recre::run("print(2^10); count(1..100, is_prime)").unwrap();
//! assert_eq!(outcome.printed(), "1024\n");
//! assert_eq!(outcome.value(), "25");
//! assert_eq!(recre::run("1 / 0").unwrap_err().message(), "division by zero");
//! ```

// What only the command uses is left out of the page by the linker.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]

mod api;
#[cfg(target_family = "wasm")]
#[path = "../web/binding.rs"]
mod binding;
mod browser;
mod builtins;
#[cfg(not(target_family = "wasm"))]
mod cli;
mod interp;
mod kernels;
mod limits;
mod marking;
mod math;
mod play;
mod prompt;
mod puzzles;
mod render;
mod report;
mod resolve;
mod rules;
#[cfg(any(test, fuzzing))]
mod stress;
mod syntax;
mod value;

pub use api::{Outcome, Report, run};
/// The host of the web page, for the tests. It is no part of the interface.
#[doc(hidden)]
pub use browser::{Page, Typed, Worker};
#[cfg(fuzzing)]
pub use stress::fuzz;
/// The `recre` command and its allocator. They are here for `main.rs` alone, and are no part of
/// the interface.
#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
pub use {cli::command, limits::native::allocator::Mimalloc};
