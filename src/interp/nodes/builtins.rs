//! Calls of built-ins, whose arguments are matched to their parameters beforehand.

use super::calls::names_of;
use super::operands::{Operand, Shape};
use super::{Compiler, Eval, constant, node};
use crate::interp::arguments::positions_for_builtin;
use crate::interp::buffer::{Buffer, StackBuffer, for_buffer};
use crate::interp::machine::{EarlyExit, Flow, Machine};
use crate::report::{Error, Span};
use crate::resolve::tree::{Argument, Collection, Expr, ExprKind};
use crate::value::{Builtin, Quick, Usage, Value};

struct BuiltinArgument {
    operand: Operand,
    /// Among the values that the built-in's `run` takes.
    position: usize,
    span: Span,
}

pub struct BuiltinCall {
    builtin: &'static Builtin,
    arguments: Vec<BuiltinArgument>,
    /// How many values its `run` takes.
    size: usize,
    has_names: bool,
    span: Span,
}

impl BuiltinCall {
    #[inline(always)]
    pub fn fetch<Slots: Buffer>(&self, machine: &mut Machine) -> Flow<Slots> {
        let mut slots = Slots::new(self.size);
        for argument in &self.arguments {
            slots[argument.position].set(argument.operand.fetch(machine)?);
        }
        Ok(slots)
    }

    #[inline(always)]
    pub fn run(&self, machine: &mut Machine, slots: &mut [Value]) -> Flow<Value> {
        (self.builtin.run)(machine, &mut slots[..self.size])
            .map_err(|error| self.failed(machine, error))
    }

    #[cold]
    fn failed(&self, machine: &mut Machine, mut error: Error) -> EarlyExit {
        let name = self.builtin.name();
        let parameters = self.builtin.parameters;
        let blamed = error.argument.take();
        let blamed = blamed.and_then(|name| parameters.iter().position(|it| it.name == name));
        match self.arguments.iter().find(|argument| Some(argument.position) == blamed) {
            Some(argument) if error.span.is_none() => {
                let parameter = parameters[argument.position].name;
                error.label.get_or_insert_with(|| format!("`{parameter}` of `{name}`"));
                machine.fail(error, argument.span)
            }
            _ => machine.fail_in_call(error, Some(name.into()), self.span),
        }
    }

    pub fn into_node(self) -> Eval {
        // A quick form takes its arguments by position.
        let quick = if self.has_names { None } else { self.builtin.quick };
        match (quick, self.arguments.len()) {
            (Some(quick), 1) => self.into_quick_node::<1>(quick),
            (Some(quick), 2) => self.into_quick_node::<2>(quick),
            (Some(quick), 3) => self.into_quick_node::<3>(quick),
            (Some(quick), 4) => self.into_quick_node::<4>(quick),
            _ => for_buffer!(self.size, Slots in 2, 4, 8 => node(move |machine| {
                let mut slots = self.fetch::<Slots>(machine)?;
                self.run(machine, &mut slots)
            })),
        }
    }

    /// Lends the `N` arguments to the built-in's quick form first.
    fn into_quick_node<const N: usize>(self, quick: Quick) -> Eval {
        node(move |machine| {
            let this = &self;
            let arguments = &this.arguments[..N];
            let mut held = StackBuffer::<N>::new(N);
            for (argument, slot) in arguments.iter().zip(held.iter_mut()) {
                std::mem::forget(std::mem::replace(slot, argument.operand.hold(machine)?));
            }
            let lent: [_; N] = std::array::from_fn(|position| {
                arguments[position].operand.view(machine, &held[position])
            });
            match quick(&lent) {
                Some(result) => Ok(result),
                None => this.run_held(machine, &mut held),
            }
        })
    }

    #[inline(never)]
    fn run_held(&self, machine: &mut Machine, held: &mut [Value]) -> Flow<Value> {
        for_buffer!(self.size, Slots in 4 => {
            let mut slots = <Slots as Buffer>::new(self.size);
            for (argument, held) in self.arguments.iter().zip(held) {
                slots[argument.position].set(argument.operand.own(machine, std::mem::take(held))?);
            }
            self.run(machine, &mut slots)
        })
    }
}

/// A comprehension that is listed for a built-in. An error in it is traced as in one that streams.
fn traced_list(builtin: &'static Builtin, list: Eval, span: Span) -> Eval {
    node(move |machine| {
        list(machine).map_err(|EarlyExit| {
            let error = machine.take_error();
            machine.fail_in_call(error, Some(builtin.name().into()), span)
        })
    })
}

impl Compiler<'_> {
    /// A built-in that is named but not called.
    pub(super) fn builtin_value(&mut self, builtin: &'static Builtin, span: Span) -> Eval {
        if builtin.usage != Usage::Constant {
            return constant(Value::Native(builtin));
        }
        match (builtin.run)(self.machine, &mut []) {
            Ok(value) => constant(value),
            Err(error) => node(move |machine| Err(machine.fail(error.clone(), span))),
        }
    }

    /// `None` unless the callee is a built-in, and the arguments fit it.
    pub(super) fn builtin_call(
        &mut self,
        callee: &Expr,
        arguments: &[Argument],
        span: Span,
    ) -> Option<BuiltinCall> {
        let builtin = callee.as_builtin().filter(|it| it.usage != Usage::Constant)?;
        let names = names_of(arguments);
        // If they do not fit, the general call reports that when it is reached.
        let (positions, size) = positions_for_builtin(builtin, arguments.len(), &names).ok()?;
        let streams = arguments.len() == 1 && builtin.parameters[0].streams;
        let given = |(Argument { value, .. }, position): (&Argument, usize)| {
            let operand = match &value.kind {
                ExprKind::Comprehension(inner)
                    if matches!(inner.collection, Collection::Consumed) =>
                {
                    let tree = if streams {
                        constant(self.feed(inner))
                    } else {
                        traced_list(builtin, self.value(value), span)
                    };
                    Operand::tree(tree)
                }
                _ => self.operand(value),
            };
            BuiltinArgument { operand, position, span: value.span }
        };
        let arguments = arguments.iter().zip(positions).map(given).collect();
        Some(BuiltinCall { builtin, arguments, size, has_names: !names.is_empty(), span })
    }
}
