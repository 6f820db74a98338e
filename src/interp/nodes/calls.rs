//! The nodes for calls: straight to a known function's code, to a built-in, or to whatever a value
//! turns out to be.

use std::rc::Rc;

use super::plain::{Peek, for_plain};
use super::variables::Location;
use super::{Compiler, Eval, Fetch, Operand, node};
use crate::interp::calls::{Arguments, places_for_builtin};
use crate::interp::machine::{Exit, Flow, Machine, Unwind};
use crate::interp::symbols::{Binding, Role};
use crate::report::{Error, Span};
use crate::syntax::ast::{Argument, Expr, ExprKind, Name};
use crate::value::{Builtin, CodeId, Usage, Value, guard};

impl Machine {
    /// Evaluates operands onto the stack.
    #[inline(always)]
    pub(super) fn push_all(&mut self, operands: &[Operand]) -> Flow<()> {
        let base = self.top;
        for operand in operands {
            match operand.fetch(self) {
                Ok(value) => self.push(value),
                Err(Unwind) => {
                    self.release(base);
                    return Err(Unwind);
                }
            }
        }
        Ok(())
    }

    /// An error from inside a call gains a line of trace; one about the call itself gains its
    /// place.
    #[cold]
    fn fail_in_call(&mut self, error: Error, name: Option<Rc<str>>, span: Span) -> Unwind {
        self.leave(Exit::Error(if error.span.is_some() {
            error.called_from(name, span)
        } else {
            error.at(span)
        }))
    }

    #[inline(always)]
    fn call_code(&mut self, code: CodeId, base: usize, span: Span) -> Flow<Value> {
        #[cold]
        fn failed(machine: &mut Machine, code: CodeId, span: Span) -> Unwind {
            let (error, name) = (machine.take_error(), machine.code(code).signature.name.clone());
            machine.fail_in_call(error, name, span)
        }
        self.enter(&self.code(code), base).map_err(|Unwind| failed(self, code, span))
    }
}

/// A call of a built-in whose arguments were matched to its parameters beforehand.
pub struct NativeCall {
    pub builtin: &'static Builtin,
    arguments: Vec<(Operand, usize, Span)>,
    size: usize,
    span: Span,
}

impl NativeCall {
    #[inline(always)]
    pub fn fetch(&self, machine: &mut Machine, slots: &mut [Value]) -> Flow<()> {
        for (argument, place, _) in &self.arguments {
            slots[*place].set(argument.fetch(machine)?);
        }
        Ok(())
    }

    pub fn slots(&self) -> Arguments {
        smallvec::smallvec![Value::ABSENT; self.size]
    }

    #[inline(always)]
    pub fn run(&self, machine: &mut Machine, slots: &mut [Value]) -> Flow<Value> {
        guard::catch(|| (self.builtin.run)(machine, slots))
            .map_err(|error| self.failed(machine, error))
    }

    #[cold]
    fn failed(&self, machine: &mut Machine, mut error: Error) -> Unwind {
        let blamed = error
            .argument
            .take()
            .and_then(|name| self.builtin.parameters.iter().position(|it| it.name == name));
        match self.arguments.iter().find(|(_, place, _)| Some(*place) == blamed) {
            Some(&(_, place, span)) if error.span.is_none() => {
                error.label.get_or_insert_with(|| {
                    format!(
                        "`{}` of `{}`",
                        self.builtin.parameters[place].name,
                        self.builtin.name()
                    )
                });
                machine.fail(error, span)
            }
            _ => machine.fail_in_call(error, Some(self.builtin.name().into()), self.span),
        }
    }

    fn into_node<const SIZE: usize>(self) -> Eval {
        node(move |machine| {
            let mut slots = [Value::ABSENT; SIZE];
            self.fetch(machine, &mut slots)?;
            let result = self.run(machine, &mut slots);
            slots.into_iter().for_each(Value::discard);
            result
        })
    }
}

/// The name that is called, if it is a name, and the arguments.
fn call_parts(call: &Expr) -> (Option<&Name>, &[Argument]) {
    match &call.kind {
        ExprKind::Call(callee, arguments) => {
            (if let ExprKind::Name(name) = &callee.kind { Some(name) } else { None }, arguments)
        }
        ExprKind::Method(name, arguments) => (Some(name), arguments),
        _ => (None, &[]),
    }
}

fn names_of(arguments: &[Argument]) -> Vec<Rc<str>> {
    arguments.iter().filter_map(|argument| Some(argument.name.as_ref()?.text.clone())).collect()
}

impl Compiler<'_> {
    /// `None` unless the expression calls a built-in by name, with arguments that fit.
    pub(super) fn native_call(&mut self, call: &Expr) -> Option<NativeCall> {
        let (name, arguments) = call_parts(call);
        let Binding::Native(builtin) = self.binding(name?) else { return None };
        let (places, size) = places_for_builtin(builtin, arguments.len(), &names_of(arguments))
            .ok()
            .filter(|_| builtin.usage != Usage::Constant)?;
        let arguments = arguments
            .iter()
            .zip(places)
            .map(|(it, place)| (self.operand(&it.value), place, it.value.span))
            .collect();
        Some(NativeCall { builtin, arguments, size, span: call.span })
    }

    pub(super) fn call(&mut self, call: &Expr) -> Eval {
        if let Some(native) = self.native_call(call) {
            return match native.size {
                1 => native.into_node::<1>(),
                2 => native.into_node::<2>(),
                3 if native.builtin.name() == "get" => {
                    self.quick_get(call_parts(call).1, native.into_node::<3>())
                }
                3 => native.into_node::<3>(),
                4 => native.into_node::<4>(),
                _ => node(move |machine| {
                    let mut slots = native.slots();
                    native.fetch(machine, &mut slots)?;
                    native.run(machine, &mut slots)
                }),
            };
        }
        let (span, (name, arguments)) = (call.span, call_parts(call));
        let names = names_of(arguments);
        if let Some(id) = name.and_then(|name| self.variable(name))
            && let Role::Function { code, arity, is_direct: true } = self.symbols[id].role
            && (names.is_empty() && arity == arguments.len())
            && matches!(self.locate(id), Location::Global(_) | Location::Sibling(_))
        {
            if let [only] = arguments
                && let Some(plain) = self.plain(&only.value)
            {
                let general = self.value(&only.value);
                return for_plain!(plain => node(move |machine| {
                    let (base, argument) = match plain.peek(machine) {
                        Some(n) => (machine.top, Value::Int(n)),
                        None => (machine.top, general(machine)?),
                    };
                    machine.push(argument);
                    machine.call_code(code, base, span)
                }));
            }
            let operands = self.operands(arguments.iter().map(|argument| &argument.value));
            return node(move |machine| {
                let base = machine.top;
                machine.push_all(&operands)?;
                machine.call_code(code, base, span)
            });
        }
        let operands = self.operands(arguments.iter().map(|argument| &argument.value));
        let callee = match (&call.kind, name) {
            (ExprKind::Call(callee, _), _) => self.operand(callee),
            (_, name) => name.map_or(Operand::Integer(0), |name| self.read(name)),
        };
        let hidden = name.filter(|name| self.hides_built_in(name)).cloned();
        node(move |machine| {
            let (callee, base) = (callee.fetch(machine)?, machine.top);
            machine.push_all(&operands)?;
            guard::catch(|| machine.call_value(&callee, base, &names))
                .map_err(|error| failed_call(machine, error, &callee, hidden.as_ref(), span))
        })
    }

    fn hides_built_in(&self, name: &Name) -> bool {
        self.variable(name).is_some_and(|id| self.symbols[id].hides_built_in)
    }
}

#[cold]
fn failed_call(
    machine: &mut Machine,
    mut error: Error,
    callee: &Value,
    hidden: Option<&Name>,
    span: Span,
) -> Unwind {
    if let Some(Name { text, .. }) =
        hidden.filter(|_| !callee.is_function() && !matches!(callee, Value::Hole))
    {
        error = error.hint(format!(
            "your variable `{text}` hides the built-in; rename it, or call the built-in with a dot: `x.{text}()`"
        ));
    }
    let name = match callee {
        Value::Function(function) => function.name.clone(),
        Value::Native(builtin) => Some(builtin.name().into()),
        _ => None,
    };
    machine.fail_in_call(error, name, span)
}
