//! The state of a running script, and the reason for which its nodes are exiting early.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::memory::Memory;
use super::nodes::Eval;
use crate::limits::{Budget, Stop, Stoppable, fresh_seed};
use crate::math::random::Random;
use crate::report::{Error, Result, Sources, Span};
use crate::resolve::tree::{self, Name};
use crate::value::{CodeId, Context, Function, Host, Signature, Value};

/// A node is exiting early, for the reason in `Machine::exit`. It is empty so that results stay in
/// registers.
pub struct EarlyExit;

pub type Flow<T> = std::result::Result<T, EarlyExit>;

#[derive(Clone, Copy, PartialEq)]
pub enum Exit {
    Break,
    Continue,
    /// With the value in `Machine::returned`.
    Return,
    /// With the error in `Machine::error`.
    Error,
}

/// A function as it runs.
pub struct Code {
    pub body: Eval,
    pub frame_size: usize,
    pub arity: usize,
    pub function: Rc<tree::Function>,
}

/// The checks made so far.
#[derive(Default)]
pub struct Tally {
    pub passed: usize,
    /// If set, a failed check at the top level is recorded here and the script goes on.
    pub failures: Option<Vec<Error>>,
}

/// What keeps the tables of `memo` functions true.
#[derive(Default)]
pub struct MemoState {
    /// The innermost `memo fn` that is running, and the number of that call.
    pub running: Option<(CodeId, u64)>,
    pub calls: u64,
    /// It goes up when the REPL replaces something that a table may depend on.
    pub epoch: u64,
    /// For each routine that depends on a variable that changes: that variable, where it is named.
    pub changing: FxHashMap<CodeId, Name>,
}

/// `repr(C)` keeps `memory` first, where the shortest instructions reach it.
#[repr(C)]
pub struct Machine {
    pub memory: Memory,
    pub depth: usize,
    codes: Vec<Option<Code>>,
    pub exit: Exit,
    pub returned: Value,
    error: Option<Error>,
    pub budget: Budget,
    pub host: Box<dyn Host>,
    pub check_results: Tally,
    /// Whether a `check` is calling a built-in, and what that says of its `false`.
    pub is_checking: bool,
    pub reason: Option<String>,
    pub memo_state: MemoState,
    /// The strings of one ASCII character, which indexing lends.
    pub ascii_strings: [Value; 128],
    /// Those of the session, for a note that points into them.
    pub sources: Sources,
    caught: u64,
    random: Random,
}

impl Machine {
    pub fn new(host: Box<dyn Host>, budget: Budget) -> Self {
        Self {
            memory: Memory::default(),
            depth: 0,
            codes: Vec::new(),
            exit: Exit::Break,
            returned: Value::None,
            error: None,
            budget,
            host,
            check_results: Tally::default(),
            is_checking: false,
            reason: None,
            memo_state: MemoState::default(),
            ascii_strings: std::array::from_fn(|code| char::from(code as u8).into()),
            sources: Sources::default(),
            caught: 0,
            random: Random::new(fresh_seed()),
        }
    }

    /// Only while nothing runs.
    pub fn store_code(&mut self, code: Code) {
        let id = code.function.routine.code.0 as usize;
        if self.codes.len() <= id {
            self.codes.resize_with(id + 1, || None);
        }
        self.codes[id] = Some(code);
    }

    #[inline(always)]
    pub fn code(&self, id: CodeId) -> &Code {
        self.codes[id.0 as usize].as_ref().expect("code is stored before anything runs")
    }

    /// The tree of each function, by its `CodeId`.
    pub fn functions(&self) -> Vec<Option<Rc<tree::Function>>> {
        self.codes.iter().map(|code| Some(code.as_ref()?.function.clone())).collect()
    }

    #[inline(always)]
    pub fn run_code(&mut self, id: CodeId) -> Flow<Value> {
        let body = std::ptr::from_ref(&*self.code(id).body);
        // SAFETY: the closure is boxed, and no code is stored or dropped while any runs. Safe code
        // would count a reference to it at every call.
        unsafe { (*body)(self) }
    }

    #[inline(always)]
    pub fn in_frame<T>(&mut self, frame: &mut [Value], work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.memory.open_frame(frame);
        let result = work(self);
        self.memory.close_frame(outer);
        result
    }

    #[inline(always)]
    pub fn leave(&mut self, exit: Exit) -> EarlyExit {
        self.exit = exit;
        EarlyExit
    }

    /// Exits with an error, which may have no place yet.
    #[cold]
    pub fn raise(&mut self, error: Error) -> EarlyExit {
        self.error = Some(error);
        self.leave(Exit::Error)
    }

    #[cold]
    pub fn fail(&mut self, error: Error, span: Span) -> EarlyExit {
        self.raise(error.at(span))
    }

    #[cold]
    fn stop(&mut self, stop: Stop, span: &Span) -> EarlyExit {
        self.fail(stop.into(), *span)
    }

    /// Runs an operation on values, and places its error.
    #[inline(always)]
    pub fn at<T>(&mut self, span: Span, work: impl FnOnce(&mut Self) -> Result<T>) -> Flow<T> {
        work(self).map_err(|error| self.fail(error, span))
    }

    #[inline(always)]
    pub fn unless_stopped<T>(&mut self, result: Stoppable<T>, span: &Span) -> Flow<T> {
        result.map_err(|stop| self.stop(stop, span))
    }

    #[inline(always)]
    pub fn poll(&mut self, span: &Span) -> Flow<()> {
        self.unless_stopped(self.budget.check_often(), span)
    }

    /// The error that the nodes are exiting with, if that is why.
    pub fn error(&self) -> Option<&Error> {
        if self.exit == Exit::Error { self.error.as_ref() } else { None }
    }

    /// Takes that error. The resolver lets no other exit get this far.
    #[cold]
    pub fn take_error(&mut self) -> Error {
        let stray = || Error::new("`break`, `continue` or `return` has nowhere to go");
        self.error.take().unwrap_or_else(stray)
    }

    /// What a function's body gives, by its end or by `return`.
    #[inline(always)]
    pub fn result_of(&mut self, body: Flow<Value>) -> Flow<Value> {
        match body {
            Err(EarlyExit) if self.exit == Exit::Return => Ok(std::mem::take(&mut self.returned)),
            other => other,
        }
    }
}

impl Context for Machine {
    fn call(&mut self, function: &Value, arguments: &[Value]) -> Result<Value> {
        self.call_value(function, arguments)
    }

    fn hand_over(&mut self, function: &Value, arguments: [Value; 2]) -> Result<Value> {
        self.call_with_owned(function, arguments)
    }

    fn budget(&self) -> &Budget {
        &self.budget
    }

    fn host(&mut self) -> &mut dyn Host {
        &mut *self.host
    }

    fn random(&mut self) -> &mut Random {
        &mut self.random
    }

    fn signature(&self, function: &Function) -> Rc<Signature> {
        self.code(function.code).function.signature.clone()
    }

    fn is_checked(&mut self) -> bool {
        std::mem::take(&mut self.is_checking)
    }

    fn caught_errors(&mut self) -> &mut u64 {
        &mut self.caught
    }

    fn tell_why(&mut self, reason: String) {
        self.reason = Some(reason);
    }
}
