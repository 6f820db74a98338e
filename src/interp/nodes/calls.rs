//! The nodes for calls: straight to a known function's code, or to whatever a value proves to be.

use std::rc::Rc;

use super::operands::{Operand, Shape};
use super::{Compiler, Eval, for_length, node};
use crate::interp::buffer::{Buffer, for_buffer};
use crate::interp::calls::Arguments;
use crate::interp::machine::{EarlyExit, Flow, Machine};
use crate::report::{Error, Span};
use crate::resolve::Role;
use crate::resolve::tree::{Area, Argument, Expr, Location, ReadTime};
use crate::value::{CodeId, Environment, Value};

/// An argument, and its position.
type Positioned = (Operand, usize);

impl Machine {
    /// An error from inside a call gains a line of trace; one about the call itself gains its
    /// place.
    #[cold]
    pub(super) fn fail_in_call(
        &mut self,
        error: Error,
        name: Option<Rc<str>>,
        span: Span,
    ) -> EarlyExit {
        let error =
            if error.span.is_some() { error.called_from(name, span) } else { error.at(span) };
        self.raise(error)
    }

    #[cold]
    fn fail_in_code(&mut self, code: CodeId, span: &Span) -> EarlyExit {
        let error = self.take_error();
        let name = self.code(code).function.signature.name.clone();
        self.fail_in_call(error, name, *span)
    }
}

/// Works out the arguments into vacant slots.
#[inline(always)]
fn fill(machine: &mut Machine, slots: &mut [Value], arguments: &[Positioned]) -> Flow<()> {
    for (argument, position) in arguments {
        let value = argument.fetch(machine)?;
        std::mem::forget(std::mem::replace(&mut slots[*position], value));
    }
    Ok(())
}

fn direct_call<Frame: Buffer>(
    code: CodeId,
    size: usize,
    arguments: impl AsRef<[Positioned]> + 'static,
    span: Span,
) -> Eval {
    node(move |machine| {
        let mut frame = Frame::new(size);
        fill(machine, &mut frame, arguments.as_ref())?;
        machine.enter(code, &mut frame).map_err(|EarlyExit| machine.fail_in_code(code, &span))
    })
}

struct ValueCall {
    callee: Operand,
    arguments: Vec<Positioned>,
    /// Of the last arguments.
    names: Vec<Rc<str>>,
    /// The built-in that the callee's name hides.
    hidden: Option<Rc<str>>,
    span: Span,
}

impl ValueCall {
    fn into_node(self) -> Eval {
        node(move |machine| {
            let this = &self;
            let held = this.callee.hold_container(machine)?;
            if let Value::Function(function) = this.callee.view(machine, &held)
                && let code = machine.code(function.code)
                && code.arity == this.arguments.len()
                && this.names.is_empty()
            {
                let size = code.frame_size;
                let code = function.code;
                let environment = function.environment.clone();
                held.discard();
                return for_buffer!(size, Frame in 4, 8, 16 => {
                    this.of_closure::<Frame>(machine, code, environment, size)
                });
            }
            this.of_anything(machine, held)
        })
    }

    #[inline(never)]
    fn of_closure<Frame: Buffer>(
        &self,
        machine: &mut Machine,
        code: CodeId,
        environment: Rc<Environment>,
        size: usize,
    ) -> Flow<Value> {
        let mut frame = Frame::new(size);
        fill(machine, &mut frame, &self.arguments)?;
        let result = machine.enter_closure(code, environment, &mut frame);
        result.map_err(|EarlyExit| machine.fail_in_code(code, &self.span))
    }

    #[inline(never)]
    fn of_anything(&self, machine: &mut Machine, held: Value) -> Flow<Value> {
        let callee = self.callee.own(machine, held)?;
        let mut given: Arguments = smallvec::smallvec![Value::ABSENT; self.arguments.len()];
        fill(machine, &mut given, &self.arguments)?;
        machine
            .call_any(&callee, given, &self.names)
            .map_err(|error| self.failed(machine, error, &callee))
    }

    #[cold]
    fn failed(&self, machine: &mut Machine, error: Error, callee: &Value) -> EarlyExit {
        let (name, hidden) = match callee {
            Value::Function(function) => (function.name.clone(), None),
            Value::Native(builtin) => (Some(builtin.name().into()), None),
            Value::Hole => (None, None),
            _ => (None, self.hidden.as_ref()),
        };
        let hint = hidden.map(|name| {
            format!(
                "your variable `{name}` hides the built-in; \
                 rename it, or call the built-in with a dot: `x.{name}()`"
            )
        });
        machine.fail_in_call(error.maybe_hint(hint), name, self.span)
    }
}

pub fn names_of(arguments: &[Argument]) -> Vec<Rc<str>> {
    arguments.iter().filter_map(|argument| argument.name.clone()).collect()
}

impl Compiler<'_> {
    /// A variable at its last use comes after the rest, which may still read it, and is moved.
    fn positioned(&mut self, arguments: &[Argument]) -> Vec<Positioned> {
        let is_moved = |argument: &Argument| {
            argument.value.as_variable().is_some_and(|it| it.read_time.get() == ReadTime::LastUse)
        };
        let (moved, others): (Vec<_>, Vec<_>) =
            arguments.iter().enumerate().partition(|it| is_moved(it.1));
        let in_order = others.into_iter().chain(moved);
        in_order.map(|(position, it)| (self.operand(&it.value), position)).collect()
    }

    pub(super) fn call(&mut self, callee: &Expr, arguments: &[Argument], span: Span) -> Eval {
        if let Some(call) = self.builtin_call(callee, arguments, span) {
            return call.into_node();
        }
        let names = names_of(arguments);
        let arguments = self.positioned(arguments);
        let variable = callee.as_variable();
        // A top-level `fn` captures nothing, and a sibling shares this function's captures, so
        // neither needs a change of environment.
        if let Some(variable) = variable
            && let Role::Function { code, arity, is_direct: true } = self.symbols[variable.id].role
            && let Location::Direct(Area::Globals, _) | Location::Sibling(_) =
                variable.location.get()
            && let Some(routine) = self.symbols.routine(code)
            && names.is_empty()
            && arity == arguments.len()
        {
            let size = routine.frame_size.get();
            return for_buffer!(size, Frame in 2, 4, 8, 16 => for_length!(arguments in 1, 2 => {
                direct_call::<Frame>(code, size, arguments, span)
            }));
        }
        let hidden =
            variable.filter(|it| self.symbols[it.id].hides_built_in).map(|it| it.name.text.clone());
        ValueCall { callee: self.operand(callee), arguments, names, hidden, span }.into_node()
    }
}
