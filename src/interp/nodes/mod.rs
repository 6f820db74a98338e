//! The tree that runs. Each node is a closure, made for the shapes of its operands.
//!
//! An expression is compiled for its value (`Eval`), as a condition (`Test`), or for its effect
//! (`Exec`). A node first tries the common cases on borrowed operands, where nothing can fail. If
//! they do not apply it takes its own copies to the general code in `value`, which has every rule
//! and every error.
//!
//! Two idioms recur:
//!
//! - `mem::forget` on a value that is known to be inline or vacant. It owns nothing, so nothing
//!   leaks, and the node is spared the test that dropping it would make.
//! - `let this = &self` in a `move` closure. The closure then captures `self` whole, and not each
//!   field that it names.

mod arithmetic;
mod bindings;
mod builtins;
mod calls;
mod changes;
mod checks;
mod collections;
mod comprehensions;
mod conditions;
mod control;
mod functions;
mod generators;
mod items;
mod links;
mod loops;
mod mutations;
mod operands;
mod paths;
mod places;

use std::rc::Rc;

pub use comprehensions::machine_of;

use super::machine::{Flow, Machine};
use super::module::{Module, Unit};
use crate::limits::ensure_stack;
use crate::resolve::Symbols;
use crate::resolve::tree::{Expr, ExprKind, Program, StatementKind};
use crate::value::Value;

type Closure<T> = dyn Fn(&mut Machine) -> Flow<T>;

/// Called like its closure. A bare `Box` is called through a shim that only the release profile
/// inlines.
pub struct Node<T>(Box<Closure<T>>);

impl<T> std::ops::Deref for Node<T> {
    type Target = Closure<T>;

    #[inline(always)]
    fn deref(&self) -> &Closure<T> {
        &*self.0
    }
}

pub type Eval = Node<Value>;
type Test = Node<bool>;
type Exec = Node<()>;

fn node<T>(run: impl Fn(&mut Machine) -> Flow<T> + 'static) -> Node<T> {
    Node(Box::new(run))
}

fn constant(value: Value) -> Eval {
    node(move |_| Ok(value.clone()))
}

/// Compiles `$body` once for each listed variant and once for the rest, with `$known` as a closure
/// that gives it.
macro_rules! for_variant {
    ($known:ident in $($variant:path),* => $body:expr) => {
        match $known {
            $($variant => {
                let $known = || $variant;
                $body
            })*
            other => {
                let $known = move || other;
                $body
            }
        }
    };
}
use for_variant;

/// Compiles `$body` with `$items` as an array, if it has one of these lengths, so that loops
/// unroll.
macro_rules! for_length {
    ($items:ident in $($length:literal),* => $body:expr) => {
        match $items.len() {
            $($length => {
                let Ok($items) = <[_; $length]>::try_from($items) else { unreachable!() };
                $body
            })*
            _ => $body,
        }
    };
}
use for_length;

pub struct Compiler<'a> {
    pub symbols: &'a Symbols,
    pub machine: &'a mut Machine,
    /// Whether a `hidden check` keeps its values to itself.
    pub redacts: bool,
    /// The files that the program uses, in order.
    pub used: &'a [Rc<Module>],
}

impl Compiler<'_> {
    pub fn module(&mut self, program: &Program) -> Module {
        let mut module = Module::default();
        for top in &program.statements {
            let statement = &top.statement;
            if let Some((variable, function)) = statement.as_function() {
                let slot = operands::slot_of(variable);
                module.functions.push((slot, self.top_level_function(function)));
            }
            let body = match &statement.kind {
                StatementKind::Expression(expr) => self.value(expr),
                _ => {
                    let nodes = Vec::from_iter(self.statement(statement));
                    control::and_then(nodes, constant(Value::None))
                }
            };
            let frame_size = top.frame_size.get();
            module.units.push(Unit { body, frame_size, span: statement.span });
        }
        module
    }

    fn value(&mut self, expr: &Expr) -> Eval {
        ensure_stack(|| self.node_for_value(expr))
    }

    fn node_for_value(&mut self, expr: &Expr) -> Eval {
        let span = expr.span;
        match &expr.kind {
            ExprKind::Constant(value) => constant(value.clone()),
            ExprKind::Variable(variable) => operands::reader(variable),
            ExprKind::Builtin(builtin) => self.builtin_value(builtin, span),
            ExprKind::Negate(inner) => self.negate(inner, span),
            ExprKind::Text(parts) => self.text(parts, span),
            ExprKind::List(items) => self.list(items),
            ExprKind::Set(members) => self.set(members),
            ExprKind::Map(entries) => self.map(entries),
            ExprKind::Graph { directed, walks } => self.graph(*directed, walks),
            ExprKind::Range(range) => self.range(range, span),
            ExprKind::Comprehension(comprehension) => self.comprehension(comprehension, span),
            ExprKind::Binary(operator, left, right) => self.binary(*operator, left, right, span),
            ExprKind::Not(_) | ExprKind::And(..) | ExprKind::Or(..) | ExprKind::Compare(..) => {
                let test = self.test(expr);
                node(move |machine| test(machine).map(Value::from))
            }
            ExprKind::Call(callee, arguments) => self.call(callee, arguments, span),
            ExprKind::Mutate(mutation, place, arguments, counting) => {
                self.mutation(*mutation, place, arguments, *counting, span)
            }
            ExprKind::Path(root, steps) => self.path(root, steps),
            ExprKind::Slice(target, range, counting) => self.slice(target, range, *counting, span),
            ExprKind::If(arms, otherwise) => self.if_value(arms, otherwise.as_ref(), false),
            ExprKind::Function(function) => self.lambda(function),
            ExprKind::Unknown => unreachable!("a program with a mistake is not compiled"),
        }
    }
}
