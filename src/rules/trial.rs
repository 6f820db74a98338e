//! Calls a script's function on values that the script never gave it. Such a call might print, or
//! never end, so it is run here, where it has no effect and few steps.

use super::domain::Codes;
use super::run::{Halt, Run};
use crate::interp::Script;
use crate::report::Result;
use crate::value::{Cx, Value};

const STEPS_PER_CALL: u64 = 1_000_000;

pub struct Trials {
    run: Run,
    steps_left: u64,
}

pub enum Trial {
    Gives(Value),
    Raises,
    /// It tried to have an effect, or the steps ran out.
    Abandoned,
}

impl Trials {
    /// All the calls together may take so many steps.
    pub fn new(cx: Cx, steps: u64) -> Result<Self> {
        Ok(Self {
            run: Run::new(Script::of(cx)?, Codes::default(), cx.budget()),
            steps_left: steps,
        })
    }

    pub fn call(&mut self, function: &Value, argument: Value) -> Result<Trial> {
        let allowed = self.steps_left.min(STEPS_PER_CALL);
        self.run.steps_left = allowed;
        let result = self.run.call_known(function, vec![argument]);
        self.steps_left -= allowed - self.run.steps_left;
        match result {
            Ok(result) => Ok(result.map_or(Trial::Raises, Trial::Gives)),
            Err(Halt::Stopped(error)) => Err(error),
            Err(_) => Ok(Trial::Abandoned),
        }
    }
}
