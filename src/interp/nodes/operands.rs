//! How a node gets its operands: from a slot, as a small integer, or from a node of their own.

use std::rc::Rc;

use super::{Compiler, Eval, constant, node};
use crate::interp::machine::{EarlyExit, Flow, Machine};
use crate::interp::memory::Slot;
use crate::report::{Error, Span};
use crate::resolve::tree::{Expr, ExprKind, Location, Name, Operator, ReadTime, Variable};
use crate::value::{CodeId, Function, Value, data};

/// A node holds each operand in turn, and may then view them all, or own them.
pub trait Shape: 'static {
    /// What is kept from the operand's turn until the operation.
    type Held;

    fn hold(&self, machine: &mut Machine) -> Flow<Self::Held>;

    /// A variable that has no value yet is vacant, which no quick case accepts.
    fn view<'a>(&self, machine: &'a Machine, held: &'a Self::Held) -> &'a Value;

    fn own(&self, machine: &mut Machine, held: Self::Held) -> Flow<Value>;

    fn release(held: Self::Held);

    #[inline(always)]
    fn fetch(&self, machine: &mut Machine) -> Flow<Value> {
        self.hold(machine).and_then(|held| self.own(machine, held))
    }
}

/// A constant, or a variable that is in no cell.
pub struct Direct {
    slot: Slot,
    /// `None` for a constant.
    name: Option<Name>,
    is_last_use: bool,
}

pub fn not_yet_set(name: &Name) -> Error {
    Error::new(format!("`{}` has no value yet", name.text))
        .at(name.span)
        .hint("its declaration has not run; move the call below it")
}

#[inline(always)]
fn unless_vacant(machine: &mut Machine, value: Value, name: &Option<Name>) -> Flow<Value> {
    #[cold]
    fn vacant(machine: &mut Machine, name: &Option<Name>) -> Flow<Value> {
        Err(machine.raise(not_yet_set(name.as_ref().expect("no constant is vacant"))))
    }
    if !value.is_vacant() {
        return Ok(value);
    }
    std::mem::forget(value);
    vacant(machine, name)
}

impl Shape for Direct {
    type Held = ();

    #[inline(always)]
    fn hold(&self, _: &mut Machine) -> Flow<()> {
        Ok(())
    }

    #[inline(always)]
    fn view<'a>(&self, machine: &'a Machine, (): &()) -> &'a Value {
        machine.memory.at(self.slot)
    }

    #[inline(always)]
    fn own(&self, machine: &mut Machine, (): ()) -> Flow<Value> {
        if let Some(value) = machine.memory.at(self.slot).inline_copy() {
            return Ok(value);
        }
        let value = if self.is_last_use {
            std::mem::replace(machine.memory.at_mut(self.slot), Value::ABSENT)
        } else {
            machine.memory.at(self.slot).clone()
        };
        unless_vacant(machine, value, &self.name)
    }

    fn release((): ()) {}
}

/// The methods of a shape that holds its own value.
macro_rules! holding_its_value {
    () => {
        type Held = Value;

        #[inline(always)]
        fn view<'a>(&self, _: &'a Machine, held: &'a Value) -> &'a Value {
            held
        }

        #[inline(always)]
        fn own(&self, _: &mut Machine, held: Value) -> Flow<Value> {
            Ok(held)
        }

        #[inline(always)]
        fn release(held: Value) {
            held.discard();
        }
    };
}
pub(super) use holding_its_value;

impl Shape for i64 {
    holding_its_value!();

    #[inline(always)]
    fn hold(&self, _: &mut Machine) -> Flow<Value> {
        Ok(Value::Int(*self))
    }
}

impl Shape for Eval {
    holding_its_value!();

    #[inline(always)]
    fn hold(&self, machine: &mut Machine) -> Flow<Value> {
        self(machine)
    }
}

/// An operand of a node that is compiled once for each shape.
pub enum Shaped {
    Direct(Direct),
    Integer(i64),
    Tree(Eval),
}

impl Shaped {
    pub fn into_tree(self) -> Eval {
        match self {
            Self::Direct(direct) => node(move |machine| direct.fetch(machine)),
            Self::Integer(n) => node(move |_| Ok(Value::Int(n))),
            Self::Tree(tree) => tree,
        }
    }
}

/// Compiles `$body` once for each shape of an operand, so that the node need not ask at run time.
macro_rules! for_shape {
    ($operand:ident => $body:expr) => {
        match $operand {
            $crate::interp::nodes::operands::Shaped::Direct($operand) => $body,
            $crate::interp::nodes::operands::Shaped::Integer($operand) => $body,
            $crate::interp::nodes::operands::Shaped::Tree($operand) => $body,
        }
    };
}
pub(super) use for_shape;

/// Holds two operands, one after the other.
#[inline(always)]
pub fn hold_both<L: Shape, R: Shape>(
    machine: &mut Machine,
    left: &L,
    right: &R,
) -> Flow<(L::Held, R::Held)> {
    let first = left.hold(machine)?;
    match right.hold(machine) {
        Ok(second) => Ok((first, second)),
        Err(EarlyExit) => {
            L::release(first);
            Err(EarlyExit)
        }
    }
}

/// An operand of any shape, for a node that has too many to be compiled for each.
///
/// The commonest, `3`, `i` and `i + 1`, are all an integer in a slot plus a constant, and need no
/// call.
pub struct Operand {
    slot: Slot,
    addend: i64,
    /// Whether it is just what the slot holds, and can be read there until the operation.
    is_lent: bool,
    tree: Eval,
}

impl Operand {
    pub fn integer(n: i64) -> Self {
        Self { slot: Slot::ZERO, addend: n, is_lent: false, tree: constant(Value::Int(n)) }
    }

    pub fn tree(tree: Eval) -> Self {
        // That slot never holds an integer, so `small` fails without a test of its own.
        Self { slot: Slot::NONE, addend: 0, is_lent: false, tree }
    }

    /// Its value, if that is a small integer and needs no call.
    #[inline(always)]
    pub fn small(&self, machine: &Machine) -> Option<i64> {
        let Value::Int(n) = machine.memory.at(self.slot) else { return None };
        n.checked_add(self.addend)
    }

    /// Its value, if that is a constant small integer.
    pub fn as_integer(&self) -> Option<i64> {
        (self.slot == Slot::ZERO).then_some(self.addend)
    }

    /// Whether only `call` can give its value.
    #[inline(always)]
    pub fn is_tree(&self) -> bool {
        self.slot == Slot::NONE
    }

    #[inline(always)]
    pub fn call(&self, machine: &mut Machine) -> Flow<Value> {
        (self.tree)(machine)
    }

    pub fn lent_slot(&self) -> Option<Slot> {
        self.is_lent.then_some(self.slot)
    }

    /// Its value as a key or a member.
    #[inline(always)]
    pub fn fetch_data(&self, machine: &mut Machine, span: Span) -> Flow<Value> {
        let value = self.fetch(machine)?;
        if value.is_small_data() {
            Ok(value)
        } else {
            machine.at(span, |machine| data::to_data(machine, value))
        }
    }

    /// Like `hold`, for a container, which is never an integer.
    #[inline(always)]
    pub fn hold_container(&self, machine: &mut Machine) -> Flow<Value> {
        if self.is_lent { Ok(Value::ABSENT) } else { (self.tree)(machine) }
    }
}

impl Shape for Operand {
    /// Vacant for one that is lent.
    type Held = Value;

    #[inline(always)]
    fn hold(&self, machine: &mut Machine) -> Flow<Value> {
        match self.small(machine) {
            Some(n) => Ok(Value::Int(n)),
            None => self.hold_container(machine),
        }
    }

    #[inline(always)]
    fn view<'a>(&self, machine: &'a Machine, held: &'a Value) -> &'a Value {
        if held.is_vacant() { machine.memory.value(self.slot) } else { held }
    }

    #[inline(always)]
    fn own(&self, machine: &mut Machine, held: Value) -> Flow<Value> {
        if !held.is_vacant() {
            return Ok(held);
        }
        std::mem::forget(held);
        (self.tree)(machine)
    }

    #[inline(always)]
    fn release(held: Value) {
        held.discard();
    }

    #[inline(always)]
    fn fetch(&self, machine: &mut Machine) -> Flow<Value> {
        match self.small(machine) {
            Some(n) => Ok(Value::Int(n)),
            None => (self.tree)(machine),
        }
    }
}

/// The slot of a variable that is declared or changed, which no sibling is.
pub fn slot_of(variable: &Variable) -> Slot {
    slot_at(variable.location.get()).expect("a sibling is only read")
}

pub fn slot_at(location: Location) -> Option<Slot> {
    match location {
        Location::Direct(area, index) | Location::Cell(area, index) => Some(Slot::new(area, index)),
        Location::Sibling(_) => None,
    }
}

/// Reads `3`, `i`, `i + 1` and `i - 1` as what a slot holds plus a constant.
pub fn slot_and_addend(expr: &Expr) -> Option<(Slot, i64)> {
    let slot_in = |expr: &Expr| slot_at(expr.as_variable()?.location.get());
    match &expr.kind {
        ExprKind::Constant(Value::Int(n)) => Some((Slot::ZERO, *n)),
        ExprKind::Binary(Operator::Add, left, right) => slot_in(left).zip(right.as_integer()),
        ExprKind::Binary(Operator::Subtract, left, right) => {
            slot_in(left).zip(right.as_integer()?.checked_neg())
        }
        _ => Some((slot_in(expr)?, 0)),
    }
}

/// A `fn` of the running function's own block, as a value.
pub fn sibling(machine: &Machine, code: CodeId) -> Value {
    let name = machine.code(code).function.signature.name.clone();
    let environment = machine.memory.environment().clone();
    Value::Function(Rc::new(Function { code, name, environment }))
}

fn shaped_variable(variable: &Variable) -> Shaped {
    let name = Some(variable.name.clone());
    match variable.location.get() {
        Location::Direct(area, index) => {
            let is_last_use = variable.read_time.get() == ReadTime::LastUse;
            Shaped::Direct(Direct { slot: Slot::new(area, index), name, is_last_use })
        }
        Location::Cell(area, index) => {
            let slot = Slot::new(area, index);
            Shaped::Tree(node(move |machine| {
                let value = machine.memory.value(slot).clone();
                unless_vacant(machine, value, &name)
            }))
        }
        Location::Sibling(code) => Shaped::Tree(node(move |machine| Ok(sibling(machine, code)))),
    }
}

pub fn reader(variable: &Variable) -> Eval {
    shaped_variable(variable).into_tree()
}

impl Compiler<'_> {
    /// For an operand that nothing follows.
    pub(super) fn shaped(&mut self, expr: &Expr) -> Shaped {
        match &expr.kind {
            ExprKind::Constant(Value::Int(n)) => Shaped::Integer(*n),
            ExprKind::Constant(value) => self.in_slot(value.clone()),
            ExprKind::Variable(variable) => shaped_variable(variable),
            _ => Shaped::Tree(self.value(expr)),
        }
    }

    pub(super) fn in_slot(&mut self, constant: Value) -> Shaped {
        let slot = self.machine.memory.add_constant(constant);
        Shaped::Direct(Direct { slot, name: None, is_last_use: false })
    }

    /// For the left side of an operator.
    pub(super) fn shaped_left(&mut self, expr: &Expr) -> Shaped {
        match &expr.kind {
            ExprKind::Constant(value) => self.in_slot(value.clone()),
            // A `Direct` is read only at the operation, by when the right side may have changed it.
            ExprKind::Variable(it) if it.read_time.get() == ReadTime::Immediate => {
                Shaped::Tree(reader(it))
            }
            _ => self.shaped(expr),
        }
    }

    pub(super) fn operand(&mut self, expr: &Expr) -> Operand {
        let (place, is_lent) = match &expr.kind {
            ExprKind::Constant(Value::Int(n)) => return Operand::integer(*n),
            ExprKind::Constant(value) => {
                let slot = self.machine.memory.add_constant(value.clone());
                (Some((slot, 0)), true)
            }
            ExprKind::Variable(it) => {
                (slot_and_addend(expr), it.read_time.get() != ReadTime::Immediate)
            }
            _ => (slot_and_addend(expr), false),
        };
        let tree = self.value(expr);
        match place {
            Some((slot, addend)) => Operand { slot, addend, is_lent, tree },
            None => Operand::tree(tree),
        }
    }

    pub(super) fn operands<'e>(
        &mut self,
        exprs: impl IntoIterator<Item = &'e Expr>,
    ) -> Vec<Operand> {
        exprs.into_iter().map(|expr| self.operand(expr)).collect()
    }
}
