//! The outer variables that some functions read, as they were at one moment. A lazy listing runs
//! its rules with those values, whatever the script has done since.

use std::cell::RefCell;

use rustc_hash::FxHashSet;

use super::places::contents;
use super::unknown::{address, is_same, parts};
use crate::interp::{self, Script};
use crate::limits;
use crate::report::Result;
use crate::resolve::tree::{Area, Collection, ExprKind, Location};
use crate::resolve::walk::Node;
use crate::value::{Cx, Shared, Value};

#[derive(Clone)]
enum Variable {
    Global(usize),
    Cell(Shared),
}

impl Variable {
    fn get(&self, cx: Cx) -> Result<Value> {
        match self {
            Self::Global(slot) => interp::global(cx, *slot),
            Self::Cell(cell) => Ok(contents(cell)),
        }
    }

    fn set(&self, cx: Cx, value: Value) -> Result<()> {
        match self {
            Self::Global(slot) => return interp::set_global(cx, *slot, value),
            Self::Cell(cell) => cell.set(value),
        }
        Ok(())
    }
}

#[derive(Default)]
pub struct Snapshot {
    variables: RefCell<Vec<(Variable, Value)>>,
    /// Whether it has them all. A sequence or a puzzle may hide a function that reads others.
    pub is_complete: bool,
}

/// Where the code under a node finds each variable that it reads.
fn locations(node: Node, all: &mut Vec<Location>) {
    if let Node::Expr(expr) = node {
        match &expr.kind {
            ExprKind::Variable(variable) => all.push(variable.location.get()),
            ExprKind::Comprehension(it) if let Collection::Lazy(routine) = &it.collection => {
                all.extend(
                    routine.captures.get().into_iter().flatten().map(|capture| capture.from),
                );
            }
            _ => {}
        }
    }
    limits::ensure_stack(|| node.for_each_child(&mut |child| locations(child, all)));
}

impl Snapshot {
    pub fn of(cx: Cx, functions: Vec<Value>) -> Result<Self> {
        let script = Script::of(cx)?;
        let mut variables = Vec::new();
        let mut seen_values = FxHashSet::default();
        let mut seen_codes = FxHashSet::default();
        let mut seen_globals = FxHashSet::default();
        let mut pending = functions;
        let mut pending_codes = Vec::new();
        let mut is_complete = true;
        loop {
            limits::spend(1)?;
            if let Some(code) = pending_codes.pop() {
                let mut all = Vec::new();
                if seen_codes.insert(code) {
                    locations(Node::Function(script.function(code)), &mut all);
                }
                for location in all {
                    match location {
                        Location::Sibling(code) => pending_codes.push(code),
                        Location::Direct(Area::Globals, slot) if seen_globals.insert(slot) => {
                            variables.push((Variable::Global(slot), script.globals[slot].clone()));
                            pending.push(script.globals[slot].clone());
                        }
                        _ => {}
                    }
                }
                continue;
            }
            let Some(value) = pending.pop() else {
                return Ok(Self { variables: variables.into(), is_complete });
            };
            match &value {
                _ if !address(&value).is_some_and(|address| seen_values.insert(address)) => {}
                Value::Function(function) => {
                    pending_codes.push(function.code);
                    pending.extend(function.environment.captures.iter().cloned());
                }
                Value::Shared(cell) => {
                    variables.push((Variable::Cell(cell.clone()), contents(cell)));
                    pending.push(contents(cell));
                }
                Value::Lazy(sequence) => is_complete &= sequence.is_fixed(),
                Value::Object(object) => match object.functions() {
                    Some(functions) => pending.extend(functions),
                    None => is_complete = false,
                },
                // A board holds only data.
                Value::Board(_) => {}
                _ => pending.extend(parts(&value).filter(|it| address(it).is_some()).cloned()),
            }
        }
    }

    /// Whether the variables are still as they were.
    pub fn is_current(&self, cx: Cx) -> Result<bool> {
        for (variable, kept) in self.variables.borrow().iter() {
            if !is_same(&variable.get(cx)?, kept) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Works with the variables as they were. One that the work changes is left so, and is no
    /// longer kept.
    pub fn within<T>(&self, cx: Cx, work: impl FnOnce(Cx) -> Result<T>) -> Result<T> {
        let mut displaced = Vec::new();
        for (variable, kept) in self.variables.borrow().iter() {
            let now = variable.get(cx)?;
            if !is_same(&now, kept) {
                variable.set(cx, kept.clone())?;
                displaced.push((variable.clone(), kept.clone(), now));
            }
        }
        let result = work(cx);
        self.variables
            .borrow_mut()
            .retain(|(variable, kept)| variable.get(cx).is_ok_and(|it| is_same(&it, kept)));
        for (variable, kept, now) in displaced {
            if is_same(&variable.get(cx)?, &kept) {
                variable.set(cx, now)?;
            }
        }
        result
    }
}
