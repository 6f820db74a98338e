//! The context in which built-ins run on known values. Functions that they call are run here too,
//! so their steps are counted. Input, output and chance abandon the run.

use std::path::Path;
use std::rc::Rc;

use super::run::{Flow, Halt, ObstacleKind, Run, abandon};
use crate::limits::Budget;
use crate::math::random::Random;
use crate::report::{Cause, Error, Result};
use crate::value::{Context, Cx, Function, Host, Signature, Value};

pub struct Sandbox {
    /// Why the built-in that is running must not be believed.
    halt: Option<Halt>,
    random: Random,
    caught_errors: u64,
}

impl Default for Sandbox {
    fn default() -> Self {
        Self { halt: None, random: Random::new(0), caught_errors: 0 }
    }
}

impl Sandbox {
    fn note_effect(&mut self) {
        self.halt.get_or_insert_with(|| abandon(ObstacleKind::Effect, Vec::new()));
    }

    fn refuse<T>(&mut self) -> Result<T> {
        self.note_effect();
        Err(Error::new(String::new()).because(Cause::NeedsInterpreter))
    }
}

impl Host for Sandbox {
    fn print(&mut self, _: &str) -> Result<()> {
        self.refuse()
    }

    fn read_line(&mut self, _: &str) -> Result<Option<String>> {
        self.refuse()
    }

    fn read_file(&mut self, _: &Path) -> Result<String> {
        self.refuse()
    }

    fn write_file(&mut self, _: &Path, _: &str) -> Result<()> {
        self.refuse()
    }
}

impl Run {
    /// Works on known values. `None` if that raises an error.
    pub fn attempt<T>(&mut self, work: impl FnOnce(Cx) -> Result<T>) -> Flow<Option<T>> {
        let result = work(self);
        if let Some(halt) = self.sandbox.halt.take() {
            return Err(halt);
        }
        match result {
            Ok(result) => Ok(Some(result)),
            Err(error) if error.is_catchable() => Ok(None),
            Err(error) if self.budget.check().is_err() => Err(Halt::Stopped(error)),
            // A hole, or a request for too much memory, on values that other rules may exclude.
            Err(error) if error.cause != Cause::NeedsInterpreter => Err(self.too_long()),
            Err(_) => Err(abandon(ObstacleKind::Effect, Vec::new())),
        }
    }

    /// The same, where an error is the rule's.
    pub fn natively<T>(&mut self, work: impl FnOnce(Cx) -> Result<T>) -> Flow<T> {
        self.attempt(work)?.ok_or_else(|| self.raise())
    }

    /// A call whose result, and whether it raises, must be known. `None` if it raises.
    pub fn call_known(&mut self, function: &Value, arguments: Vec<Value>) -> Flow<Option<Value>> {
        let raises_before = self.raises.len();
        let cell_writes = self.cell_writes;
        let result = self.call_value(function, arguments, &[]);
        let raises: Vec<_> = self.raises.drain(raises_before..).map(|it| it.term).collect();
        match result {
            Err(Halt::PathEnded) => Ok(None),
            Ok(_) if self.cell_writes != cell_writes => {
                Err(abandon(ObstacleKind::Effect, Vec::new()))
            }
            Ok(value) if raises.is_empty() && self.is_known(&value) => Ok(Some(value)),
            Ok(value) => {
                let terms = [raises, self.terms_in(&[value])?].concat();
                Err(abandon(ObstacleKind::TooManyCases, terms))
            }
            Err(halt) => Err(halt),
        }
    }
}

impl Context for Run {
    fn call(&mut self, function: &Value, arguments: &[Value]) -> Result<Value> {
        match self.call_known(function, arguments.to_vec()) {
            Ok(Some(value)) => Ok(value),
            Ok(None) => Err(Error::new(String::new())),
            Err(halt) => {
                self.sandbox.halt.get_or_insert(halt);
                self.sandbox.refuse()
            }
        }
    }

    fn hand_over(&mut self, function: &Value, arguments: [Value; 2]) -> Result<Value> {
        self.call(function, &arguments)
    }

    fn budget(&self) -> &Budget {
        &self.budget
    }

    fn host(&mut self) -> &mut dyn Host {
        self.sandbox.note_effect();
        &mut self.sandbox
    }

    fn random(&mut self) -> &mut Random {
        self.sandbox.note_effect();
        &mut self.sandbox.random
    }

    fn signature(&self, function: &Function) -> Rc<Signature> {
        self.script.function(function.code).signature.clone()
    }

    fn is_checked(&mut self) -> bool {
        false
    }

    fn tell_why(&mut self, _: String) {}

    fn caught_errors(&mut self) -> &mut u64 {
        // What was caught has lost its message.
        self.sandbox.note_effect();
        &mut self.sandbox.caught_errors
    }
}
