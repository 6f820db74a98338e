//! Calls a script's function on values that the script never gave it. Such a call might print, or
//! never end, so it is run here, where it has no effect and few steps.

use super::domain::Codes;
use super::run::{Halt, Run};
use crate::interp::Script;
use crate::report::Result;
use crate::value::{Cx, Value};

pub struct Trials(Run);

pub enum Trial {
    Gives(Value),
    Raises,
    /// It tried to have an effect, or the steps ran out.
    Abandoned,
}

impl Trials {
    /// All the calls together may take so many steps.
    pub fn new(cx: Cx, steps: u64) -> Result<Self> {
        let mut run = Run::new(Script::of(cx)?, Codes::default(), cx.budget());
        run.steps_left = steps;
        Ok(Self(run))
    }

    pub fn call(&mut self, function: &Value, argument: Value) -> Result<Trial> {
        match self.0.call_known(function, vec![argument]) {
            Ok(result) => Ok(result.map_or(Trial::Raises, Trial::Gives)),
            Err(Halt::Stopped(error)) => Err(error),
            Err(_) => Ok(Trial::Abandoned),
        }
    }
}
