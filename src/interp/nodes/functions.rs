//! Making functions: their code, their captures, and the table of a `memo fn`.

use std::cell::OnceCell;
use std::rc::Rc;

use super::bindings::{Target, new_cell};
use super::operands::{Shape, sibling, slot_of};
use super::{Compiler, Eval, Exec, constant, node};
use crate::interp::buffer::{Buffer, for_buffer};
use crate::interp::machine::{Code, Flow, Machine};
use crate::interp::memory::Slot;
use crate::report::Span;
use crate::resolve::tree::{self, Block, Capture, Location, StatementKind};
use crate::value::{CodeId, Environment, Function, Memo, Value, data};

/// Makes the environment of a new closure.
pub struct Capturer(Vec<Location>);

impl Capturer {
    pub fn new(captures: &OnceCell<Vec<Capture>>) -> Self {
        let captures = captures.get().into_iter().flatten();
        Self(captures.map(|capture| capture.from).collect())
    }

    pub fn capture(&self, machine: &Machine) -> Rc<Environment> {
        let value = |location: &Location| match *location {
            Location::Direct(area, index) => machine.memory.at(Slot::new(area, index)).clone(),
            Location::Cell(area, index) => machine.memory.value(Slot::new(area, index)).clone(),
            Location::Sibling(code) => sibling(machine, code),
        };
        Environment::new(self.0.iter().map(value).collect(), machine.memo_state.calls)
    }
}

fn closure(function: &tree::Function, environment: Rc<Environment>) -> Value {
    let code = function.routine.code;
    let name = function.signature.name.clone();
    Value::Function(Rc::new(Function { code, name, environment }))
}

/// The body of a `memo fn`.
struct MemoBody {
    body: Eval,
    code: CodeId,
    arity: usize,
    span: Span,
}

impl MemoBody {
    /// `Key` has room for the arguments.
    fn into_node<Key: Buffer>(self) -> Eval {
        node(move |machine| {
            let this = &self;
            let mut key = Key::new(this.arity);
            let key = &mut key[..this.arity];
            for (kept, argument) in key.iter_mut().zip(machine.memory.arguments(this.arity)) {
                kept.set(argument.clone());
            }
            if !key.iter().all(Value::is_small_data) {
                this.make_data(machine, key)?;
            }
            let hash = Memo::hash(key);
            let epoch = machine.memo_state.epoch;
            if let Some(known) = machine.memory.environment().memo(this.code, epoch).get(hash, key)
            {
                return Ok(known.clone());
            }
            machine.memo_state.calls += 1;
            let outer = machine.memo_state.running.replace((this.code, machine.memo_state.calls));
            let result = (this.body)(machine);
            machine.memo_state.running = outer;
            let result = machine.result_of(result)?;
            // The table is fetched again, since a recursive body has used it in between.
            let environment = machine.memory.environment();
            let kept = environment.memo(this.code, epoch).insert(hash, key, result.clone());
            machine.unless_stopped(kept, &this.span).map(|()| result)
        })
    }

    #[inline(never)]
    fn make_data(&self, machine: &mut Machine, key: &mut [Value]) -> Flow<()> {
        for argument in key {
            *argument = machine.at(self.span, |machine| data::to_argument(machine, argument))?;
        }
        Ok(())
    }
}

impl Compiler<'_> {
    /// It captures nothing, so its value is known before the script runs.
    pub(super) fn top_level_function(&mut self, function: &Rc<tree::Function>) -> Value {
        self.store_code(function);
        closure(function, Rc::default())
    }

    /// What a block does on entry: it makes its `fn`s, after the cells of the `let`s that they
    /// capture.
    pub(super) fn hoisted(&mut self, block: &Block) -> Option<Exec> {
        let functions: Vec<_> =
            block.functions().map(|(variable, it)| (slot_of(variable), it.clone())).collect();
        if functions.is_empty() {
            return None;
        }
        for (_, function) in &functions {
            self.store_code(function);
        }
        let declared = block.statements.iter().flat_map(|statement| match &statement.kind {
            StatementKind::Bind(pattern, _) => pattern.declared(),
            _ => Vec::new(),
        });
        let cells: Vec<_> =
            declared.filter(|it| self.symbols[it.id].is_captured_early).map(slot_of).collect();
        let capturer = Capturer::new(&block.captures);
        Some(node(move |machine| {
            for &slot in &cells {
                machine.memory.at_mut(slot).set(new_cell(Value::ABSENT));
            }
            let environment = capturer.capture(machine);
            for (slot, function) in &functions {
                machine.memory.at_mut(*slot).set(closure(function, environment.clone()));
            }
            Ok(())
        }))
    }

    pub(super) fn lambda(&mut self, function: &Rc<tree::Function>) -> Eval {
        self.store_code(function);
        let capturer = Capturer::new(&function.routine.captures);
        let function = function.clone();
        if capturer.0.is_empty() {
            return constant(closure(&function, Rc::default()));
        }
        node(move |machine| Ok(closure(&function, capturer.capture(machine))))
    }

    fn store_code(&mut self, function: &Rc<tree::Function>) {
        let code = function.routine.code;
        let arity = function.parameters.len();
        let prologue = self.prologue(function);
        let mut body = self.block_value(&function.body, prologue, true).into_tree();
        if function.is_memo {
            let memo_body = MemoBody { body, code, arity, span: function.parameters_span };
            body = for_buffer!(arity, Key in 2, 6 => memo_body.into_node::<Key>());
        }
        let frame_size = function.routine.frame_size.get();
        self.machine.store_code(Code { body, frame_size, arity, function: function.clone() });
    }

    /// Fills in the defaults, takes patterns apart, and puts shared parameters in their cells.
    fn prologue(&mut self, function: &tree::Function) -> Vec<Exec> {
        let mut prologue = Vec::new();
        for (index, parameter) in function.parameters.iter().enumerate() {
            let slot = Slot::local(index);
            if let Some(default) = &parameter.default {
                let default = self.operand(default);
                prologue.push(node(move |machine| {
                    if machine.memory.at(slot).is_vacant() {
                        *machine.memory.at_mut(slot) = default.fetch(machine)?;
                    }
                    Ok(())
                }));
            }
            match self.target(&parameter.pattern) {
                Target::Slot(_) | Target::Ignore => {}
                target => prologue.push(node(move |machine| {
                    let value = std::mem::take(machine.memory.at_mut(slot));
                    target.bind(machine, value)
                })),
            }
        }
        prologue
    }
}
