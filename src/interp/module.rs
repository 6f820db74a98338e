//! A compiled file, or entry at the REPL.

use std::cell::Cell;

use super::buffer::Buffer;
use super::machine::{EarlyExit, Machine};
use super::memory::Slot;
use super::nodes::Eval;
use crate::report::{Cause, Result, Span};
use crate::resolve::Names;
use crate::value::Value;

/// A top-level statement, which has a frame of its own.
pub struct Unit {
    pub body: Eval,
    pub frame_size: usize,
    pub span: Span,
}

#[derive(Default)]
pub struct Module {
    pub units: Vec<Unit>,
    /// Its top-level functions, and the globals that they go in.
    pub functions: Vec<(Slot, Value)>,
    pub names: Names,
    /// Whether a `none` from its last statement is a result, rather than the lack of one.
    pub shows_none: bool,
    pub has_run: Cell<bool>,
    pub finished_units: Cell<usize>,
}

impl Module {
    /// Runs it, unless it has run, and gives the value of its last statement.
    pub fn run(&self, machine: &mut Machine) -> Result<Value> {
        let mut last = Value::None;
        if self.has_run.replace(true) {
            return Ok(last);
        }
        for (slot, function) in &self.functions {
            machine.memory.at_mut(*slot).set(function.clone());
        }
        for unit in &self.units {
            machine.budget.set_progress(None);
            // Kept, the previous value could make this statement copy what it changes.
            last.set(Value::None);
            let result =
                machine.in_frame(&mut <Vec<_> as Buffer>::new(unit.frame_size), &*unit.body);
            let result = result.map_err(|EarlyExit| machine.take_error().at(unit.span));
            match (result, &mut machine.check_results.failures) {
                (Ok(value), _) => last = value,
                (Err(error), Some(failures)) if error.cause == Cause::FailedCheck => {
                    failures.push(error)
                }
                (Err(error), _) => return Err(error),
            }
            self.finished_units.update(|finished| finished + 1);
        }
        Ok(last)
    }
}
