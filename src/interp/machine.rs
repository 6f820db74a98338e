//! The state of a running script: one value stack, the globals, and the reason for unwinding.

use rustc_hash::FxHashMap;

use std::hash::{BuildHasher, RandomState};
use std::rc::Rc;

use super::nodes::Eval;
use crate::limits::Budget;
use crate::math::random::Random;
use crate::report::{Error, Result, Span};
use crate::syntax::ast::Name;
use crate::value::{CodeId, Context, Environment, Function, Host, Signature, Value, guard};

/// A node is leaving early, for the reason in `Machine::exit`. It is empty so that results stay in
/// registers.
pub struct Unwind;

pub type Flow<T> = std::result::Result<T, Unwind>;

#[derive(Default)]
pub enum Exit {
    #[default]
    Break,
    Continue,
    Return(Value),
    Error(Error),
}

/// A function's body, or a top-level statement. Its arguments are the first slots of its frame.
pub struct Code {
    pub body: Eval,
    pub frame_size: usize,
    pub parameters: Vec<ParameterInfo>,
    pub signature: Rc<Signature>,
}

pub struct ParameterInfo {
    /// `None` for a pattern.
    pub name: Option<Rc<str>>,
    pub has_default: bool,
}

/// The checks made so far.
#[derive(Default)]
pub struct Tally {
    pub passed: usize,
    /// If set, a failed check at the top level is recorded here and the script goes on.
    pub failures: Option<Vec<Error>>,
}

pub struct Machine {
    /// The slots from `top` on own nothing.
    pub stack: Vec<Value>,
    pub base: usize,
    pub top: usize,
    pub depth: usize,
    pub globals: Vec<Value>,
    pub environment: Rc<Environment>,
    pub codes: Vec<Option<Rc<Code>>>,
    pub exit: Exit,
    pub budget: Budget,
    pub host: Box<dyn Host>,
    pub tally: Tally,
    /// The built-in that a `check` is calling, and what it says of its `false`.
    pub checked: Option<&'static str>,
    pub reason: Option<String>,
    /// The innermost `memo fn` that is running, and the number of that call.
    pub remembering: Option<(CodeId, u64)>,
    pub memo_calls: u64,
    caught: u64,
    /// For each function that depends on a variable that changes: that variable, where it is named.
    pub changing: FxHashMap<CodeId, Name>,
    random: Random,
}

impl Machine {
    pub fn new(host: Box<dyn Host>, budget: Budget) -> Self {
        Self {
            stack: Vec::new(),
            base: 0,
            top: 0,
            depth: 0,
            globals: Vec::new(),
            environment: Rc::default(),
            codes: Vec::new(),
            exit: Exit::Break,
            budget,
            host,
            tally: Tally::default(),
            checked: None,
            reason: None,
            remembering: None,
            memo_calls: 0,
            changing: FxHashMap::default(),
            caught: 0,
            random: Random::new(RandomState::new().hash_one(0)),
        }
    }

    #[inline(always)]
    pub fn local(&self, slot: usize) -> &Value {
        &self.stack[self.base + slot]
    }

    #[inline(always)]
    pub fn local_mut(&mut self, slot: usize) -> &mut Value {
        &mut self.stack[self.base + slot]
    }

    #[inline(always)]
    pub fn code(&self, id: CodeId) -> Rc<Code> {
        self.codes[id.0 as usize].clone().expect("code is stored before anything runs")
    }

    #[inline(always)]
    pub fn raise_top(&mut self, top: usize) {
        if top > self.stack.len() {
            self.grow(top);
        }
        self.top = top;
    }

    #[cold]
    fn grow(&mut self, top: usize) {
        self.stack.resize((top * 2).max(64), Value::None);
    }

    #[inline(always)]
    pub fn push(&mut self, value: Value) {
        let slot = self.top;
        self.raise_top(slot + 1);
        std::mem::forget(std::mem::replace(&mut self.stack[slot], value));
    }

    /// Drops all from `base` up.
    #[inline(always)]
    pub fn release(&mut self, base: usize) {
        for slot in &mut self.stack[base..self.top] {
            if !slot.is_inline() {
                *slot = Value::None;
            }
        }
        self.top = base;
    }

    pub fn leave(&mut self, exit: Exit) -> Unwind {
        self.exit = exit;
        Unwind
    }

    #[cold]
    pub fn fail(&mut self, error: Error, span: Span) -> Unwind {
        self.leave(Exit::Error(error.at(span)))
    }

    /// Runs an operation on values, and places its error.
    #[inline(always)]
    pub fn at<T>(&mut self, span: Span, work: impl FnOnce(&mut Self) -> Result<T>) -> Flow<T> {
        guard::catch(|| work(self)).map_err(|error| self.fail(error, span))
    }

    #[inline(always)]
    pub fn poll(&mut self, span: Span) -> Flow<()> {
        self.budget.check().map_err(|stop| self.fail(stop.into(), span))
    }

    /// Takes the error that is unwinding. The resolver lets no other exit get this far.
    #[cold]
    pub fn take_error(&mut self) -> Error {
        match std::mem::take(&mut self.exit) {
            Exit::Error(error) => error,
            _ => Error::new("`break`, `continue` or `return` has nowhere to go"),
        }
    }
}

impl Context for Machine {
    fn call(&mut self, function: &Value, arguments: &[Value]) -> Result<Value> {
        let base = self.top;
        arguments.iter().for_each(|argument| self.push(argument.copy()));
        self.call_value(function, base, &[])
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
        self.code(function.code).signature.clone()
    }

    fn is_checked(&mut self, builtin: &str) -> bool {
        self.checked.take_if(|checked| *checked == builtin).is_some()
    }

    fn caught_errors(&mut self) -> &mut u64 {
        &mut self.caught
    }

    fn tell_why(&mut self, reason: String) {
        self.reason = Some(reason);
    }
}
