//! The tree that runs. Each node is a closure, made for the shape of its operands: a slot, a small
//! constant or a subtree.
//!
//! An expression is compiled for its value (`Eval`), as a condition (`Test`), or for its effect
//! (`Exec`).

mod calls;
mod checks;
mod collections;
mod comprehensions;
mod control;
mod functions;
mod operators;
mod parts;
mod places;
mod plain;
mod shortcuts;
mod variables;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::machine::{Code, Flow, Machine};
use super::resolve::Resolution;
use super::session::{Module, Options};
use super::symbols::Symbols;
use crate::report::Source;
use crate::syntax::ast::{Expr, ExprKind, Literal};
use crate::value::Value;
use variables::{Frame, Location};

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

pub struct Compiler<'a> {
    source: &'a Source,
    resolution: &'a Resolution,
    symbols: &'a mut Symbols,
    codes: &'a mut Vec<Option<Rc<Code>>>,
    options: &'a Options,
    /// The file behind each `use`, by where the statement starts.
    used: FxHashMap<u32, Rc<Module>>,
    frames: Vec<Frame>,
}

/// Somewhere that a node gets a value from.
trait Fetch: 'static {
    fn fetch(&self, machine: &mut Machine) -> Flow<Value>;
}

#[derive(Clone, Copy)]
struct Slot(usize);

impl Fetch for Slot {
    #[inline(always)]
    fn fetch(&self, machine: &mut Machine) -> Flow<Value> {
        Ok(machine.local(self.0).copy())
    }
}

impl Fetch for i64 {
    #[inline(always)]
    fn fetch(&self, _: &mut Machine) -> Flow<Value> {
        Ok(Value::Int(*self))
    }
}

impl Fetch for Eval {
    #[inline(always)]
    fn fetch(&self, machine: &mut Machine) -> Flow<Value> {
        self(machine)
    }
}

enum Operand {
    Slot(Slot),
    Integer(i64),
    Tree(Eval),
}

impl Fetch for Operand {
    #[inline(always)]
    fn fetch(&self, machine: &mut Machine) -> Flow<Value> {
        match self {
            Self::Slot(slot) => slot.fetch(machine),
            Self::Integer(n) => n.fetch(machine),
            Self::Tree(tree) => tree(machine),
        }
    }
}

/// Compiles `$body` once for each shape of an operand, so that the node need not ask at run time.
macro_rules! for_shape {
    ($operand:ident => $body:expr) => {
        match $operand {
            $crate::interp::nodes::Operand::Slot($operand) => $body,
            $crate::interp::nodes::Operand::Integer($operand) => $body,
            $crate::interp::nodes::Operand::Tree($operand) => $body,
        }
    };
}
use for_shape;

fn node<T>(run: impl Fn(&mut Machine) -> Flow<T> + 'static) -> Node<T> {
    Node(Box::new(run))
}

impl Operand {
    fn into_tree(self) -> Eval {
        match self {
            Self::Slot(slot) => node(move |machine| slot.fetch(machine)),
            Self::Integer(n) => node(move |_| Ok(Value::Int(n))),
            Self::Tree(tree) => tree,
        }
    }

    fn constant(value: Value) -> Self {
        Self::Tree(match value {
            Value::Int(n) => return Self::Integer(n),
            Value::True => node(|_| Ok(Value::True)),
            Value::False => node(|_| Ok(Value::False)),
            _ => node(move |_| Ok(value.clone())),
        })
    }
}

impl<'a> Compiler<'a> {
    pub fn new(
        source: &'a Source,
        resolution: &'a Resolution,
        symbols: &'a mut Symbols,
        codes: &'a mut Vec<Option<Rc<Code>>>,
        options: &'a Options,
        used: FxHashMap<u32, Rc<Module>>,
    ) -> Self {
        Self { source, resolution, symbols, codes, options, used, frames: Vec::new() }
    }

    fn value(&mut self, expr: &Expr) -> Eval {
        self.operand(expr).into_tree()
    }

    fn operands<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Vec<Operand> {
        exprs.into_iter().map(|expr| self.operand(expr)).collect()
    }

    fn operand(&mut self, expr: &Expr) -> Operand {
        let span = expr.span;
        Operand::Tree(match &expr.kind {
            ExprKind::Literal(literal) => return Operand::constant(collections::literal(literal)),
            ExprKind::Name(name) => return self.read(name),
            ExprKind::Negate(inner) => return self.negate(inner, span),
            ExprKind::Text(parts) => self.text(parts),
            ExprKind::List(items) => self.list(items),
            ExprKind::Set(members) => self.set(members),
            ExprKind::Map(entries) => self.map(entries),
            ExprKind::Graph { directed, walks } => self.graph(*directed, walks),
            ExprKind::Range(range) => self.range(range, span),
            ExprKind::Comprehension(comprehension) => self.comprehension(comprehension, span),
            ExprKind::Binary(operator, left, right) => {
                let general = self.binary(*operator, left, right, span);
                self.quick_value(expr, general)
            }
            ExprKind::Not(_) | ExprKind::And(..) | ExprKind::Or(..) | ExprKind::Compare(..) => {
                let test = self.test(expr);
                node(move |machine| test(machine).map(Value::from))
            }
            ExprKind::Call(..) | ExprKind::Method(..) => self.call(expr),
            ExprKind::Mutate(mutation, place, arguments) => {
                self.mutation(*mutation, place, arguments, span)
            }
            ExprKind::Part(target, step) => {
                let general = self.part(target, step, span);
                self.quick_value(expr, general)
            }
            ExprKind::If(arms, otherwise) => self.choice(arms, otherwise.as_ref(), false),
            ExprKind::Function(function) => self.lambda(function),
        })
    }

    /// Where an expression's value lies, if it is simply a variable.
    fn location_of(&mut self, expr: &Expr) -> Option<Location> {
        if let ExprKind::Name(name) = &expr.kind {
            self.variable(name).map(|id| self.locate(id))
        } else {
            None
        }
    }
}

fn is_hole(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Literal(Literal::Hole))
}
