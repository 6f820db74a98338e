//! Nodes that try the commonest case of an expression first, and otherwise jump to its general
//! node.
//!
//! A shortcut calls no node, so it saves few registers. It changes nothing unless it succeeds.

use std::rc::Rc;

use super::operators::{accepts, for_variant};
use super::plain::{Peek, Plain, for_plain, small};
use super::variables::{Holder, Location, for_location};
use super::{Compiler, Eval, Exec, Node, Slot, Test, node};
use crate::interp::machine::Machine;
use crate::syntax::ast::{Argument, Expr, ExprKind, Literal, Operator, Range, Relation, Step};
use crate::value::{Cursor, Value, arithmetic};

fn trying<T: 'static>(
    general: Node<T>,
    shortcut: impl Fn(&mut Machine) -> Option<T> + 'static,
) -> Node<T> {
    node(move |machine| match shortcut(machine) {
        Some(result) => Ok(result),
        None => general(machine),
    })
}

#[inline(always)]
fn with_item<T>(
    list: impl Holder,
    at: i64,
    machine: &Machine,
    look: impl FnOnce(&Value) -> Option<T>,
) -> Option<T> {
    list.with(machine, |list| if let Value::List(list) = list { look(list.at(at)?) } else { None })
}

fn item(general: Eval, list: impl Holder, index: impl Peek) -> Eval {
    trying(general, move |machine| {
        with_item(list, index.peek(machine)?, machine, |item| match item {
            Value::Int(n) => Some(Value::Int(*n)),
            Value::List(inner) => Some(Value::List(inner.clone())),
            Value::Str(text) => Some(Value::Str(text.clone())),
            _ => None,
        })
    })
}

fn flag(general: Test, list: impl Holder, index: impl Peek, wanted: bool) -> Test {
    trying(general, move |machine| {
        with_item(list, index.peek(machine)?, machine, |item| {
            matches!(item, Value::True | Value::False)
                .then_some(matches!(item, Value::True) == wanted)
        })
    })
}

fn entry_or(general: Eval, map: impl Holder, key: impl Peek, default: i64) -> Eval {
    trying(general, move |machine| {
        let key = key.peek(machine)?;
        map.with(machine, |map| {
            let Value::Map(map) = map else { return None };
            map.get_small(key).map_or(Some(default), small).map(Value::Int)
        })
    })
}

fn operation(
    general: Eval,
    operator: impl Fn() -> Operator + 'static,
    left: Slot,
    right: impl Peek,
) -> Eval {
    trying(general, move |machine| {
        arithmetic::quick(operator(), left.peek(machine)?, right.peek(machine)?).map(Value::Int)
    })
}

/// `outcomes` are those for less, equal and greater.
fn comparison(general: Test, left: impl Peek, right: impl Peek, outcomes: [bool; 3]) -> Test {
    trying(general, move |machine| {
        let (left, right) = (left.peek(machine)?, right.peek(machine)?);
        Some(outcomes[usize::from(left >= right) + usize::from(left > right)])
    })
}

fn store(
    general: Exec,
    list: impl Holder,
    index: impl Peek,
    value: impl Fn(&Machine) -> Option<Value> + 'static,
) -> Exec {
    trying(general, move |machine| {
        let (at, value) = (index.peek(machine)?, std::mem::ManuallyDrop::new(value(machine)?));
        list.with_mut(machine, |list| {
            let Value::List(list) = list else { return None };
            let item = Rc::get_mut(list)?.at_mut(at).filter(|item| item.is_inline())?;
            std::mem::forget(std::mem::replace(item, std::mem::ManuallyDrop::into_inner(value)));
            Some(())
        })
    })
}

impl Compiler<'_> {
    /// The variable and the index of `xs[i]`.
    fn plain_item(&mut self, expr: &Expr) -> Option<(Location, Plain)> {
        let ExprKind::Part(list, step) = &expr.kind else { return None };
        let Step::Index(index) = &**step else { return None };
        self.location_of(list).zip(self.plain(index)).filter(|_| self.is_plain_index(index))
    }

    pub(super) fn quick_value(&mut self, expr: &Expr, general: Eval) -> Eval {
        use Operator::{And, FloorDivide, Multiply, Remainder};
        if let Some((list, index)) = self.plain_item(expr) {
            return for_location!(list => for_plain!(index => item(general, list, index)));
        }
        let ExprKind::Binary(operator, left, right) = &expr.kind else { return general };
        if let Some(sum) = self.plain(expr) {
            return for_plain!(sum => trying(general, move |machine| sum.peek(machine).map(Value::Int)));
        }
        let operator = *operator;
        match (self.plain(left), self.plain(right)) {
            // The general node divides by such a constant faster.
            (_, Some(Plain::Integer(n)))
                if matches!(operator, FloorDivide | Remainder) && n.count_ones() > 1 =>
            {
                general
            }
            (Some(Plain::Slot(left)), Some(Plain::Integer(right))) => {
                for_variant!(operator in Multiply, FloorDivide, Remainder, And => operation(general, operator, left, right))
            }
            (Some(Plain::Integer(left)), Some(Plain::Slot(right))) if operator == Multiply => {
                operation(general, || Multiply, right, left)
            }
            (Some(Plain::Slot(left)), Some(Plain::Slot(right))) => {
                for_variant!(operator in Multiply, Remainder, And => operation(general, operator, left, right))
            }
            _ => general,
        }
    }

    /// `counts.get(key, 0)`, given the arguments of `get`.
    pub(super) fn quick_get(&mut self, arguments: &[Argument], general: Eval) -> Eval {
        if let [map, key, default] = arguments
            && arguments.iter().all(|argument| argument.name.is_none())
            && let (Some(map), Some(key)) = (self.location_of(&map.value), self.plain(&key.value))
            && let Some(Plain::Integer(default)) = self.plain(&default.value)
        {
            return for_plain!(key => entry_or(general, map, key, default));
        }
        general
    }

    pub(super) fn quick_range(&mut self, range: &Range, general: Node<Cursor>) -> Node<Cursor> {
        let step = range.step.as_ref().map_or(Some(Plain::Integer(1)), |step| self.plain(step));
        let (Some(first), Some(last), Some(Plain::Integer(step @ (..=-1 | 1..)))) =
            (self.plain(&range.first), self.plain(&range.last), step)
        else {
            return general;
        };
        for_plain!(first => for_plain!(last => trying(general, move |machine| {
            Some(Cursor::integers(first.peek(machine)?, last.peek(machine)?, step))
        })))
    }

    pub(super) fn quick_test(&mut self, expr: &Expr, wanted: bool, general: Test) -> Test {
        use std::cmp::Ordering::{Equal, Greater, Less};
        if let Some((list, index)) = self.plain_item(expr) {
            return for_location!(list => for_plain!(index => flag(general, list, index, wanted)));
        }
        if let ExprKind::Compare(left, rest) = &expr.kind
            && let [(relation, right)] = &rest[..]
            && !matches!(relation, Relation::In | Relation::NotIn)
            && let (Some(left), Some(right)) = (self.plain(left), self.plain(right))
        {
            let outcomes = [Less, Equal, Greater].map(|order| accepts(*relation, order) == wanted);
            return for_plain!(left => for_plain!(right => comparison(general, left, right, outcomes)));
        }
        general
    }

    pub(super) fn quick_store(
        &mut self,
        list: Location,
        index: &Expr,
        value: &Expr,
        general: Exec,
    ) -> Exec {
        match (self.plain(index), &value.kind, self.plain(value)) {
            (Some(index), &ExprKind::Literal(Literal::Boolean(flag)), _) => {
                for_location!(list => for_plain!(index => store(general, list, index, move |_| Some(flag.into()))))
            }
            (Some(index), _, Some(Plain::Slot(slot))) => {
                for_plain!(index => store(general, list, index, move |machine| slot.peek(machine).map(Value::Int)))
            }
            _ => general,
        }
    }
}
