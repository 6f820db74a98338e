//! Reading a part of a value: an index, a slice, a cell or a field.

use super::variables::{Holder, Location, for_location};
use super::{Compiler, Eval, Fetch, Operand, node};
use crate::interp::machine::{Flow, Machine};
use crate::report::Span;
use crate::syntax::ast::{Expr, ExprKind, Step};
use crate::value::index::{self, Counting, Key};
use crate::value::{Value, data};

/// Indexes a variable with an index that has been evaluated.
type Indexer = Box<dyn Fn(&mut Machine, Value) -> Flow<Value>>;

/// The common cases, which cannot fail.
#[inline(always)]
fn quick_item(target: &Value, index: &Value) -> Option<Value> {
    match (target, index) {
        (Value::List(list), Value::Int(at)) => list.at(*at).map(Value::copy),
        _ => looked_up(target, index),
    }
}

#[inline(never)]
fn looked_up(target: &Value, key: &Value) -> Option<Value> {
    match (target, key) {
        (Value::Map(map), Value::Int(_) | Value::Str(_)) => map.get(key).map(Value::copy),
        (Value::Object(object), Value::Int(_) | Value::Str(_)) => object.index(key).ok(),
        _ => None,
    }
}

#[inline(never)]
fn item(
    machine: &mut Machine,
    target: Value,
    index: Value,
    counting: Counting,
    span: Span,
) -> Flow<Value> {
    machine.at(span, |machine| match (&target, &index) {
        (
            Value::List(_) | Value::Str(_) | Value::Range(_) | Value::Lazy(_),
            Value::Range(range),
        ) => index::slice_by_range(machine, &target, range),
        _ => {
            let key = Key::Index(data::to_data(machine, index)?, counting);
            index::get(machine, &target, &key)
        }
    })
}

fn variable_item_node(target: impl Holder, index: Operand, slowly: Indexer) -> Eval {
    node(move |machine| {
        let index = index.fetch(machine)?;
        match target.with(machine, |target| quick_item(target, &index)) {
            Some(found) => {
                index.discard();
                Ok(found)
            }
            None => slowly(machine, index),
        }
    })
}

impl Compiler<'_> {
    pub(super) fn counting(&self, index: &Expr) -> Counting {
        if self.source.slice(index.span).starts_with('-') {
            Counting::FromEnd
        } else {
            Counting::FromStart
        }
    }

    /// Neither a slice nor counted from the end.
    pub(super) fn is_plain_index(&self, index: &Expr) -> bool {
        !matches!(index.kind, ExprKind::Range(_)) && self.counting(index) == Counting::FromStart
    }

    fn indexer(&mut self, variable: &Expr, index: &Expr, span: Span) -> Indexer {
        let (target, counting) = (self.operand(variable), self.counting(index));
        Box::new(move |machine, index| {
            let target = target.fetch(machine)?;
            item(machine, target, index, counting, span)
        })
    }

    pub(super) fn part(&mut self, target: &Expr, step: &Step, span: Span) -> Eval {
        if let Step::Index(index) = step
            && self.is_plain_index(index)
            && let Some(location) = self.location_of(target)
// The variable is read after the index, which must not be able to change it meanwhile.
&& !matches!(&target.kind, ExprKind::Name(name) if index.may_change(&name.text, !matches!(location, Location::Local(_))))
        {
            let (slowly, index) = (self.indexer(target, index, span), self.operand(index));
            return for_location!(location => variable_item_node(location, index, slowly));
        }
        let target = self.operand(target);
        match step {
            Step::Index(Expr { kind: ExprKind::Range(range), .. }) => {
                let [first, last] =
                    [&range.first, &range.last].map(|end| (self.operand(end), self.counting(end)));
                let step =
                    range.step.as_ref().map_or(Operand::Integer(1), |step| self.operand(step));
                node(move |machine| {
                    let target = target.fetch(machine)?;
                    let (from, to, step) =
                        (first.0.fetch(machine)?, last.0.fetch(machine)?, step.fetch(machine)?);
                    machine.at(span, |machine| {
                        index::slice(machine, &target, [(&from, first.1), (&to, last.1)], &step)
                    })
                })
            }
            Step::Index(index) => {
                let (counting, index) = (self.counting(index), self.operand(index));
                node(move |machine| {
                    let (target, index) = (target.fetch(machine)?, index.fetch(machine)?);
                    match quick_item(&target, &index).filter(|_| counting == Counting::FromStart) {
                        Some(found) => Ok(found),
                        None => item(machine, target, index, counting, span),
                    }
                })
            }
            _ => {
                let key = self.key(step, span);
                node(move |machine| {
                    let (target, key) = (target.fetch(machine)?, key(machine)?);
                    machine.at(span, |machine| index::get(machine, &target, &key))
                })
            }
        }
    }

    /// Evaluates a step into a value, with its indexes made data.
    pub(super) fn key(&mut self, step: &Step, span: Span) -> super::Node<Key> {
        match step {
            Step::Index(index) => {
                let (counting, index) = (self.counting(index), self.operand(index));
                node(move |machine| Ok(Key::Index(fetch_data(&index, machine, span)?, counting)))
            }
            Step::Cell(row, column) => {
                let (row, column) = (self.operand(row), self.operand(column));
                node(move |machine| {
                    Ok(Key::Cell(
                        fetch_data(&row, machine, span)?,
                        fetch_data(&column, machine, span)?,
                    ))
                })
            }
            Step::Field(name) => {
                let name = Value::from(&*name.text);
                node(move |_| Ok(Key::Field(name.clone())))
            }
        }
    }
}

#[inline(always)]
pub fn fetch_data(operand: &Operand, machine: &mut Machine, span: Span) -> Flow<Value> {
    match operand.fetch(machine)? {
        plain @ (Value::Int(_) | Value::Str(_)) => Ok(plain),
        other => machine.at(span, |machine| data::to_data(machine, other)),
    }
}
