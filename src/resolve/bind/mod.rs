//! Builds the resolved tree, binding each name to its declaration by the rules of scope.

mod expressions;
mod misuse;
mod names;
mod statements;
mod unknown;

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use super::library::LibraryFile;
use super::symbols::{Names, Namespace, Symbols, VariableId};
use super::tree::{Name, Program, Reference, Routine, TopLevel};
use super::{Resolution, Resolver};
use crate::report::Error;
use crate::syntax::ast;
use crate::value::CodeId;

#[derive(Clone, Copy, PartialEq)]
enum FrameKind {
    TopLevel,
    /// With its variable, if it has a name.
    Function(Option<VariableId>),
    Lazy,
    /// A comprehension that a built-in consumes at once. It is a frame only to the rules of scope.
    Consumed,
}

struct Frame {
    kind: FrameKind,
    reads: Vec<Reference>,
    calls: Vec<VariableId>,
}

impl Frame {
    fn new(kind: FrameKind) -> Self {
        Self { kind, reads: Vec::new(), calls: Vec::new() }
    }
}

struct Scope {
    names: Names,
    number: usize,
    /// The `let`s of the block, to tell a name that comes too early from one that is unknown.
    lets: Vec<Name>,
}

struct Binder<'a> {
    resolver: Resolver<'a>,
    symbols: &'a mut Symbols,
    namespace: &'a mut Namespace,
    /// The top-level names that this text, rather than an earlier entry, declares.
    new_globals: Names,
    /// The `let`s of the top level, which has no `Scope`.
    lets: Vec<Name>,
    scopes: Vec<Scope>,
    opened_scopes: usize,
    frames: Vec<Frame>,
    in_exercise: bool,
    used_files: usize,
    library_files: Vec<&'static LibraryFile>,
    touches_globals: bool,
    mistakes: Vec<Error>,
}

pub fn bind(
    resolver: Resolver,
    statements: &[&ast::Statement],
    symbols: &mut Symbols,
    namespace: &mut Namespace,
) -> (Resolution, Vec<Error>) {
    let mut binder = Binder {
        resolver,
        symbols,
        namespace,
        new_globals: Names::default(),
        lets: Vec::new(),
        scopes: Vec::new(),
        opened_scopes: 0,
        frames: vec![Frame::new(FrameKind::TopLevel)],
        in_exercise: false,
        used_files: 0,
        library_files: Vec::new(),
        touches_globals: false,
        mistakes: Vec::new(),
    };
    let top_level = |statement| TopLevel { statement, frame_size: Cell::new(0) };
    let statements = binder.statements(statements).into_iter().map(top_level).collect();
    let Binder { library_files, touches_globals, mistakes, .. } = binder;
    (Resolution { program: Program { statements }, library_files, touches_globals }, mistakes)
}

impl Binder<'_> {
    fn refuse(&mut self, error: Error) {
        self.mistakes.push(error);
    }

    fn in_scope<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.opened_scopes += 1;
        let number = self.opened_scopes;
        self.scopes.push(Scope { names: Names::default(), number, lets: Vec::new() });
        let result = work(self);
        self.scopes.pop();
        result
    }

    fn in_frame<T>(&mut self, kind: FrameKind, work: impl FnOnce(&mut Self) -> T) -> (T, Frame) {
        self.frames.push(Frame::new(kind));
        let result = self.in_scope(work);
        let frame = self.frames.pop().expect("it was pushed above");
        (result, frame)
    }

    fn routine(&mut self, code: CodeId, Frame { reads, calls, .. }: Frame) -> Rc<Routine> {
        let frame_size = Cell::new(0);
        let captures = OnceCell::new();
        let routine = Rc::new(Routine { code, reads, calls, frame_size, captures });
        self.symbols.store_routine(&routine);
        routine
    }

    fn in_function(&self) -> bool {
        self.frames.iter().any(|frame| matches!(frame.kind, FrameKind::Function(_)))
    }
}
