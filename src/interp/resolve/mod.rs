//! Binds each name to its declaration before anything runs, and refuses what would silently go
//! wrong.

mod names;
mod refusals;
mod statements;

pub use refusals::{may_have_effect, stale_memo};

use super::library::{Library, LibraryFile};
use super::session::Options;
use super::symbols::{Bindings, Names, Namespace, Symbols, VariableId};
use crate::report::{Error, Origin, Result, Source};
use crate::syntax::ast::{Name, Statement, StatementKind};
use crate::value::CodeId;

/// What resolving a file found out.
#[derive(Default)]
pub struct Resolution {
    pub bindings: Bindings,
    pub library_files: Vec<&'static LibraryFile>,
    /// Whether it declares or changes a top-level name.
    pub touches_globals: bool,
    /// Where the names start that are changed.
    pub changes: rustc_hash::FxHashSet<u32>,
    /// Where the lazy comprehensions start that a built-in consumes at once.
    pub consumed: rustc_hash::FxHashSet<u32>,
    /// The code of each function without a name, by where its parameters start.
    pub lambdas: rustc_hash::FxHashMap<u32, CodeId>,
    /// The built-ins that are named, each with where.
    pub built_ins: Vec<Name>,
    /// Where every mistake is, reported or not.
    pub refused: Vec<crate::report::Span>,
}

#[derive(Clone, Copy, PartialEq)]
enum FrameKind {
    TopLevel,
    /// With its variable, if it has a name.
    Function(Option<VariableId>, CodeId),
    Lazy,
    /// A lazy comprehension that a built-in consumes at once.
    Consumed,
}

struct Frame {
    kind: FrameKind,
    open_loops: usize,
}

struct Scope {
    names: Names,
    block: u32,
    frame: usize,
    /// The `let`s of the block, to tell a name that comes too early from one that is unknown.
    coming: Vec<Name>,
}

pub struct Resolver<'a> {
    source: &'a Source,
    library: &'a Library,
    symbols: &'a mut Symbols,
    namespace: &'a mut Namespace,
    options: &'a Options,
    /// The top-level names that this text, rather than an earlier entry, declares.
    fresh: Names,
    coming: Vec<Name>,
    scopes: Vec<Scope>,
    frames: Vec<Frame>,
    in_exercise: bool,
    resolution: Resolution,
    errors: Vec<Error>,
}

impl<'a> Resolver<'a> {
    pub fn new(
        source: &'a Source,
        library: &'a Library,
        symbols: &'a mut Symbols,
        namespace: &'a mut Namespace,
        options: &'a Options,
    ) -> Self {
        Self {
            source,
            library,
            symbols,
            namespace,
            options,
            fresh: Names::default(),
            coming: Vec::new(),
            scopes: Vec::new(),
            frames: vec![Frame { kind: FrameKind::TopLevel, open_loops: 0 }],
            in_exercise: false,
            resolution: Resolution::default(),
            errors: Vec::new(),
        }
    }

    pub fn file(mut self, statements: &[&Statement]) -> Result<Resolution> {
        self.statements(statements);
        // Only what is typed has its last value shown.
        if matches!(self.source.origin, Origin::File(_))
            && !self.options.is_interactive
            && !self.options.is_part
        {
            let is_run = |last: &&&Statement| !matches!(last.kind, StatementKind::Exercise(_));
            self.refuse_untaken(statements.iter().rfind(is_run).copied());
        }
        self.refuse_stale_memos();
        Error::together(self.errors).map(|()| self.resolution)
    }

    /// The bindings that can be made, whatever mistakes there are.
    pub fn survey(mut self, statements: &[Statement]) -> Resolution {
        self.statements(&statements.iter().collect::<Vec<_>>());
        self.resolution
    }

    fn refuse(&mut self, error: Error) {
        self.resolution.refused.extend(error.span);
        const PLENTY: usize = 50;
        if self.errors.len() < PLENTY
            && !self.errors.iter().any(|earlier| earlier.message == error.message)
        {
            self.errors.push(error);
        }
    }

    fn in_scope(&mut self, block: u32, work: impl FnOnce(&mut Self)) {
        self.scopes.push(Scope {
            names: Names::default(),
            block,
            frame: self.frames.len() - 1,
            coming: Vec::new(),
        });
        work(self);
        self.scopes.pop();
    }

    fn in_frame(&mut self, kind: FrameKind, block: u32, work: impl FnOnce(&mut Self)) {
        self.frames.push(Frame { kind, open_loops: 0 });
        self.in_scope(block, work);
        self.frames.pop();
    }

    fn in_function(&self) -> bool {
        self.frames.iter().any(|frame| matches!(frame.kind, FrameKind::Function(..)))
    }
}
