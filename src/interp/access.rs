//! What another reader of the resolved tree may know of a running script.

use std::rc::Rc;

use super::nodes::machine_of;
use crate::report::{Result, Sources};
use crate::resolve::tree;
use crate::value::{CodeId, Cx, Value};

/// The functions and the global variables, as they are at one moment.
pub struct Script {
    functions: Vec<Option<Rc<tree::Function>>>,
    pub globals: Vec<Value>,
}

impl Script {
    pub fn of(cx: Cx) -> Result<Self> {
        let machine = machine_of(cx)?;
        Ok(Self { functions: machine.functions(), globals: machine.memory.globals().to_vec() })
    }

    pub fn function(&self, code: CodeId) -> &Rc<tree::Function> {
        self.functions[code.0 as usize].as_ref().expect("code is stored before anything runs")
    }
}

pub fn sources(cx: Cx) -> Result<Sources> {
    Ok(machine_of(cx)?.sources.clone())
}

pub fn global(cx: Cx, slot: usize) -> Result<Value> {
    Ok(machine_of(cx)?.memory.globals()[slot].clone())
}

pub fn set_global(cx: Cx, slot: usize, value: Value) -> Result<()> {
    let machine = machine_of(cx)?;
    machine.memory.change_globals(0, |globals| globals[slot] = value);
    // At the REPL, a `memo fn` may depend on a variable that is declared again.
    machine.memo_state.epoch += 1;
    Ok(())
}
