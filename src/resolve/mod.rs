//! From the syntax tree to the resolved tree, before anything runs.
//!
//! `bind` builds the tree. `refusals` and `bans` read it for what must not run, and `slips` for
//! what runs but is seldom meant. `layout` and `liveness` add what the interpreter needs. Nothing
//! after this looks at source text, or finds anything by its name.

mod bans;
mod bind;
mod index;
mod inspection;
mod layout;
mod library;
mod liveness;
mod outline;
mod refusals;
mod slips;
mod symbols;
pub mod tree;
pub mod walk;

pub use bans::Bans;
pub use index::{Callee, KnownCall, Meaning};
pub use inspection::Inspection;
pub use library::{Library, LibraryFile};
pub use outline::{NameSet, Outline, Part, StatementSet};
pub use refusals::{may_have_effect, stale_memo};
pub use slips::{Slip, slips};
pub use symbols::{Names, Namespace, Role, Storage, Symbols, VariableId};

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::report::{Error, Result, Source, Span};
use crate::syntax::ast;
use tree::Program;

#[derive(Default)]
pub struct Options {
    pub is_interactive: bool,
    /// Whether the value of the last statement is shown, and so is not thrown away.
    pub shows_last: bool,
    /// Whether later entries at a prompt may replace its functions.
    pub is_open: bool,
    pub runs_exercises: bool,
    pub bans: Bans,
    /// Whether the statements are only some of their file's.
    pub is_part: bool,
    /// Whether no other source will name its variables, and nothing runs after an error in it.
    pub is_final: bool,
}

/// Resolves one source against the library.
#[derive(Clone, Copy)]
pub struct Resolver<'a> {
    pub source: &'a Source,
    pub library: &'a Library,
    pub options: &'a Options,
}

pub struct Resolution {
    pub program: Program,
    /// The files of the standard library that it names something in.
    pub library_files: Vec<&'static LibraryFile>,
    /// Whether it declares or changes a top-level name.
    pub touches_globals: bool,
}

/// One path for all the ways to a file.
pub fn file_identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

pub fn used_in_a_circle(path: &Path) -> Error {
    Error::new(format!("`{}` is used in a circle", path.display()))
        .hint("move what the files share into another that both use")
}

impl<'a> Resolver<'a> {
    pub fn resolve(
        self,
        statements: &[&ast::Statement],
        symbols: &mut Symbols,
        namespace: &mut Namespace,
    ) -> Result<Resolution> {
        let (resolution, mut mistakes) = self.analyze(statements, symbols, namespace);
        mistakes.extend(refusals::stale_memos(symbols));
        // An unknown name, say, is reported once however often it is used.
        let mut messages = FxHashSet::default();
        mistakes.retain(|error| messages.insert(error.message.clone()));
        Error::together(mistakes)?;

        layout::lay_out(&resolution.program, symbols);
        liveness::mark_uses(&resolution.program, symbols, self.options.is_final);
        Ok(resolution)
    }

    /// The tree as far as it can be made, and all the mistakes in it.
    fn analyze(
        self,
        statements: &[&ast::Statement],
        symbols: &mut Symbols,
        namespace: &mut Namespace,
    ) -> (Resolution, Vec<Error>) {
        let (resolution, mut mistakes) = bind::bind(self, statements, symbols, namespace);
        mistakes.extend(self.options.bans.violations(&resolution.program, symbols));
        mistakes.extend(refusals::refusals(self, &resolution.program, symbols));
        (resolution, mistakes)
    }

    /// Source text for a hint, if it is short.
    fn quote(&self, span: Span) -> &'a str {
        let text = self.source.slice(span);
        if text.len() <= 80 && !text.contains('\n') { text } else { "..." }
    }
}
