//! Giving values to variables: `let`, assignment, and patterns.

use std::cell::Cell;
use std::rc::Rc;

use super::links::for_count;
use super::operands::{Operand, Shape, for_shape, slot_of};
use super::places::Place;
use super::{Compiler, Exec, for_length, node};
use crate::interp::buffer::{Buffer, for_buffer};
use crate::interp::machine::{Flow, Machine};
use crate::interp::memory::Slot;
use crate::report::{Result, Span, counted};
use crate::resolve::tree::{Expr, ExprKind, Location, Pattern, Variable};
use crate::value::{List, Value, expected, slice};

/// A compiled pattern.
#[repr(u8)]
pub enum Target {
    Slot(Slot),
    Ignore,
    Cell(Slot),
    /// A variable that closures share gets a new cell each time that its declaration runs.
    NewCell(Slot),
    Place(Box<Place>),
    /// A list of plain variables, as most are.
    Slots(Vec<Slot>, Span),
    List(Vec<Target>, Span),
    /// A list with a `..rest`, which is the target at this offset.
    WithRest(Vec<Target>, u32, Span),
}

pub fn new_cell(value: Value) -> Value {
    Value::Shared(Rc::new(Cell::new(value)))
}

impl Target {
    #[inline(always)]
    pub fn bind(&self, machine: &mut Machine, value: Value) -> Flow<()> {
        let Self::Slot(slot) = self else { return self.bind_other(machine, value) };
        machine.memory.at_mut(*slot).set(value);
        Ok(())
    }

    /// The same for an item that stays in its list.
    #[inline(always)]
    pub fn bind_copy(&self, machine: &mut Machine, value: &Value) -> Flow<()> {
        if let (Self::Slots(slots, _), Value::List(items)) = (self, value)
            && slots.len() == items.len()
        {
            fill(machine, slots, items);
            return Ok(());
        }
        self.bind(machine, value.clone())
    }

    fn bind_other(&self, machine: &mut Machine, value: Value) -> Flow<()> {
        match self {
            Self::Slots(slots, span) => {
                let items = items_for(machine, value, slots.len(), span)?;
                fill(machine, slots, &items);
            }
            Self::List(targets, span) => {
                let items = items_for(machine, value, targets.len(), span)?;
                for (target, item) in targets.iter().zip(items.iter()) {
                    target.bind(machine, item.clone())?;
                }
            }
            Self::WithRest(targets, rest, span) => {
                return bind_with_rest(machine, targets, *rest as usize, value, *span);
            }
            Self::Ignore => value.discard(),
            Self::Slot(slot) | Self::Cell(slot) => machine.memory.value_mut(*slot).set(value),
            Self::NewCell(slot) => machine.memory.at_mut(*slot).set(new_cell(value)),
            Self::Place(place) => return assign(machine, place, value),
        }
        Ok(())
    }
}

#[inline(never)]
fn bind_with_rest(
    machine: &mut Machine,
    targets: &[Target],
    rest: usize,
    value: Value,
    span: Span,
) -> Flow<()> {
    let parts =
        machine.at(span, |machine| slice::split_for_rest(machine, &value, targets.len(), rest))?;
    for (target, part) in targets.iter().zip(parts.iter()) {
        target.bind(machine, part.clone())?;
    }
    Ok(())
}

#[inline(always)]
fn fill(machine: &mut Machine, slots: &[Slot], items: &[Value]) {
    for (slot, item) in slots.iter().zip(items) {
        machine.memory.at_mut(*slot).set(item.clone());
    }
}

#[inline(always)]
fn items_for(machine: &mut Machine, value: Value, wanted: usize, span: &Span) -> Flow<List> {
    match value {
        Value::List(items) if items.len() == wanted => Ok(items),
        other => machine.at(*span, |machine| unpack(machine, other, wanted)),
    }
}

#[inline(never)]
fn assign(machine: &mut Machine, place: &Place, value: Value) -> Flow<()> {
    for_count!(
        place.links,
        K => place.assign::<K, true>(machine, value),
        place.assign_by_any_links(machine, value)
    )
}

#[cold]
fn unpack(machine: &mut Machine, value: Value, wanted: usize) -> Result<List> {
    let value = &value;
    let wrong =
        || expected(&format!("a list of {} for this pattern", counted(wanted, "item")), value);
    if !matches!(value, Value::List(_) | Value::Str(_)) && !value.is_sequence() {
        return Err(wrong());
    }
    // One more shows that there are too many, without listing an endless sequence.
    let items = slice::take(machine, value, wanted + 1)?;
    if items.len() == wanted { Ok(items) } else { Err(wrong()) }
}

/// `[a, b] = [b, a]`, which builds no list.
fn simultaneous<Values: Buffer>(pairs: impl AsRef<[(Target, Operand)]> + 'static) -> Exec {
    node(move |machine| {
        let pairs = pairs.as_ref();
        let mut values = Values::new(pairs.len());
        for ((_, operand), value) in pairs.iter().zip(values.iter_mut()) {
            std::mem::forget(std::mem::replace(value, operand.fetch(machine)?));
        }
        for ((target, _), value) in pairs.iter().zip(values.iter_mut()) {
            target.bind(machine, std::mem::take(value))?;
        }
        Ok(())
    })
}

impl Compiler<'_> {
    pub(super) fn target(&mut self, pattern: &Pattern) -> Target {
        let existing = |variable: &Variable| match variable.location.get() {
            Location::Cell(..) => Target::Cell(slot_of(variable)),
            _ => Target::Slot(slot_of(variable)),
        };
        match pattern {
            Pattern::Ignore => Target::Ignore,
            Pattern::Rest(rest) => self.target(rest),
            Pattern::List(items, span) => {
                let targets: Vec<_> = items.iter().map(|item| self.target(item)).collect();
                if let Some(rest) = items.iter().position(Pattern::is_rest) {
                    return Target::WithRest(targets, rest as u32, *span);
                }
                let slot = |target: &Target| {
                    if let Target::Slot(slot) = target { Some(*slot) } else { None }
                };
                match targets.iter().map(slot).collect() {
                    Some(slots) => Target::Slots(slots, *span),
                    None => Target::List(targets, *span),
                }
            }
            Pattern::Declare(variable) => match existing(variable) {
                // One that is captured early got its cell when its block was entered.
                Target::Cell(slot) if !self.symbols[variable.id].is_captured_early => {
                    Target::NewCell(slot)
                }
                target => target,
            },
            Pattern::Assign(place) if place.steps.is_empty() => existing(&place.variable),
            Pattern::Assign(place) => Target::Place(Box::new(self.place(place, place.span))),
        }
    }

    pub(super) fn binding(&mut self, pattern: &Pattern, value: &Expr) -> Exec {
        match (pattern, &value.kind) {
            (Pattern::Assign(place), _) if !place.steps.is_empty() => self.store(place, value),
            // `x = x + y` is `x += y`, and so need not copy `x`.
            (Pattern::Assign(place), ExprKind::Binary(operator, left, right))
                if let Some(same) = left.as_variable().filter(|it| it.id == place.variable.id) =>
            {
                self.update(place, same.read_time.get(), *operator, right, value.span)
            }
            (Pattern::List(patterns, _), ExprKind::List(items))
                if items.len() == patterns.len() && !patterns.iter().any(Pattern::is_rest) =>
            {
                let pair = |(pattern, item)| (self.target(pattern), self.operand(item));
                let pairs: Vec<_> = patterns.iter().zip(items).map(pair).collect();
                for_buffer!(pairs.len(), Values in 2, 4 => {
                    for_length!(pairs in 2 => simultaneous::<Values>(pairs))
                })
            }
            _ => match (self.target(pattern), self.shaped(value)) {
                (Target::Slot(slot), value) => for_shape!(value => node(move |machine| {
                    let value = value.fetch(machine)?;
                    machine.memory.at_mut(slot).set(value);
                    Ok(())
                })),
                (target, value) => for_shape!(value => node(move |machine| {
                    let value = value.fetch(machine)?;
                    target.bind_other(machine, value)
                })),
            },
        }
    }
}
