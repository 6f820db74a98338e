//! Making functions: their code, their captures, and the table of a `memo fn`.

use std::cell::RefCell;
use std::rc::Rc;

use super::variables::{Frame, LocalCell, Location};
use super::{Compiler, Eval, Exec, Fetch, Slot, node};
use crate::interp::calls::Arguments;
use crate::interp::machine::{Code, Exit, ParameterInfo, Unwind};
use crate::interp::symbols::{Binding, Home, Role, VariableId};
use crate::report::Span;
use crate::syntax::ast::{self, Block, Pattern, Statement, StatementKind};
use crate::value::{CodeId, Environment, Function, Memo, Signature, Value, data};

fn closure(code: CodeId, name: Option<Rc<str>>, environment: Rc<Environment>) -> Value {
    Value::Function(Rc::new(Function { code, name, environment }))
}

fn remembering(body: Eval, code: CodeId, arity: usize, span: Span) -> Eval {
    node(move |machine| {
        let mut arguments = Arguments::new();
        for slot in 0..arity {
            let argument = machine.local(slot).copy();
            arguments.push(machine.at(span, |machine| data::to_argument(machine, &argument))?);
        }
        let hash = Memo::hash(&arguments);
        let tables = machine.environment.remembered.borrow();
        if let Some(known) = tables.get(&code).and_then(|table| table.get(hash, &arguments)) {
            return Ok(known.copy());
        }
        drop(tables);
        machine.memo_calls += 1;
        let outer = machine.remembering.replace((code, machine.memo_calls));
        let result = body(machine);
        machine.remembering = outer;
        let result = result.or_else(|Unwind| match &mut machine.exit {
            Exit::Return(value) => Ok(std::mem::take(value)),
            _ => Err(Unwind),
        })?;
        let mut tables = machine.environment.remembered.borrow_mut();
        tables.entry(code).or_default().insert(hash, arguments.into_iter(), result.copy());
        Ok(result)
    })
}

struct Declared<'a> {
    function: &'a ast::Function,
    name: Rc<str>,
    id: VariableId,
    code: CodeId,
}

impl Compiler<'_> {
    fn declared_functions<'s>(
        &self,
        statements: impl Iterator<Item = &'s Statement>,
    ) -> Vec<Declared<'s>> {
        let declared = |statement: &'s Statement| {
            let StatementKind::Function(function) = &statement.kind else { return None };
            let name = function.name.as_ref()?;
            let id = self.variable(name)?;
            let Role::Function { code, .. } = self.symbols[id].role else { return None };
            Some(Declared { function, name: name.text.clone(), id, code })
        };
        statements.filter_map(declared).collect()
    }

    /// They capture nothing, so their values are known before the script runs. Each comes with its
    /// global's slot.
    pub fn top_level_functions(&mut self, statements: &[&Statement]) -> Vec<(usize, Value)> {
        self.frames.push(Frame::default());
        let mut functions = Vec::new();
        for Declared { function, name, id, code } in
            self.declared_functions(statements.iter().copied())
        {
            self.function(function, code, Frame::default());
            if let Home::Global(slot) = self.symbols[id].home {
                functions.push((slot, closure(code, Some(name), Rc::default())));
            }
        }
        self.frames.pop();
        functions
    }

    /// What a block does on entry: it makes its `fn`s, after the cells of the `let`s that they
    /// capture.
    pub(super) fn hoisted(&mut self, block: &Block) -> Vec<Exec> {
        let declared = self.declared_functions(block.statements.iter());
        if declared.is_empty() {
            return Vec::new();
        }
        let mut cells = Vec::new();
        for name in block.statements.iter().flat_map(Statement::declared) {
            if matches!(self.binding(name), Binding::Declares(id) if self.symbols[id].is_captured_early)
                && let Location::LocalCell(LocalCell(slot)) = self.place_of(name)
            {
                cells.push(slot);
            }
        }
        let mut frame =
            Frame { siblings: declared.iter().map(|each| each.id).collect(), ..Frame::default() };
        let mut functions = Vec::new();
        for Declared { function, name, id, code } in declared {
            frame = self.function(
                function,
                code,
                Frame { captures: frame.captures, siblings: frame.siblings, ..Frame::default() },
            );
            functions.push((self.frame().slot(id), code, name));
        }
        let capture = self.capturer(&frame);
        vec![node(move |machine| {
            for &slot in &cells {
                machine.local_mut(slot).set(Value::Shared(Rc::new(RefCell::new(Value::ABSENT))));
            }
            let environment = Environment::new(capture(machine), machine.memo_calls);
            for (slot, code, name) in &functions {
                machine.local_mut(*slot).set(closure(
                    *code,
                    Some(name.clone()),
                    environment.clone(),
                ));
            }
            Ok(())
        })]
    }

    pub(super) fn lambda(&mut self, function: &ast::Function) -> Eval {
        let code = self.resolution.lambdas[&function.parameters_span.start];
        let frame = self.function(function, code, Frame::default());
        if frame.captures.is_empty() {
            let constant = closure(code, None, Rc::default());
            return node(move |_| Ok(constant.clone()));
        }
        let capture = self.capturer(&frame);
        node(move |machine| {
            Ok(closure(code, None, Environment::new(capture(machine), machine.memo_calls)))
        })
    }

    /// Compiles and stores a function's code, and gives back its frame.
    fn function(&mut self, function: &ast::Function, code: CodeId, frame: Frame) -> Frame {
        let arity = function.parameters.len();
        self.frames.push(Frame { size: arity, ..frame });
        let (mut prologue, mut parameters) = (Vec::<Exec>::new(), Vec::new());
        for (slot, parameter) in function.parameters.iter().enumerate() {
            if let Some(default) = &parameter.default {
                let default = self.operand(default);
                prologue.push(node(move |machine| {
                    if machine.local(slot).is_vacant() {
                        *machine.local_mut(slot) = default.fetch(machine)?;
                    }
                    Ok(())
                }));
            }
            let name = if let Pattern::Place(place) = &parameter.pattern {
                Some(&place.name)
            } else {
                None
            };
            match name
                .and_then(|name| self.variable(name))
                .filter(|&id| !self.symbols[id].is_shared())
            {
                Some(id) => _ = self.frame().slots.insert(id, slot),
                None => {
                    let target = self.target(&parameter.pattern);
                    prologue.push(node(move |machine| {
                        Slot(slot).fetch(machine).and_then(|value| target.bind(machine, value))
                    }));
                }
            }
            parameters.push(ParameterInfo {
                name: name.map(|name| name.text.clone()),
                has_default: parameter.default.is_some(),
            });
        }
        let mut body = self.block_value(&function.body, prologue, true).into_tree();
        if function.is_memo {
            body = remembering(body, code, arity, function.parameters_span);
        }
        let frame = self.frames.pop().unwrap_or_default();
        let written = self.source.slice(function.parameters_span);
        let signature = Signature {
            name: function.name.as_ref().map(|name| name.text.clone()),
            parameters: if written.starts_with('(') {
                written.to_owned()
            } else {
                format!("({written})")
            },
            doc: function.doc.clone(),
        };
        self.codes.resize(self.codes.len().max(self.symbols.codes as usize), None);
        self.codes[code.0 as usize] = Some(Rc::new(Code {
            body,
            frame_size: frame.size,
            parameters,
            signature: Rc::new(signature),
        }));
        frame
    }
}
