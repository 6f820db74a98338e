//! `for` and `while`, and the head of a loop, which comprehensions share.

use super::bindings::Target;
use super::control::run_all;
use super::operands::{Operand, Shape};
use super::{Compiler, Exec, for_length, node};
use crate::interp::machine::{EarlyExit, Exit, Flow, Machine};
use crate::interp::memory::Slot;
use crate::report::Span;
use crate::resolve::tree::{Block, Expr, ExprKind, Pattern};
use crate::value::{Cursor, Range, Value};

/// `for pattern in items`.
pub struct LoopHead {
    items: Items,
    target: Target,
    span: Span,
}

#[repr(u8)]
enum Items {
    /// Of small integers, it builds no value.
    Range([Operand; 3]),
    Other(Operand),
}

impl LoopHead {
    /// The variable and the step, if the step is 1 or -1 and the ends need no call.
    fn counter(&self) -> Option<(Slot, i64)> {
        let (Items::Range([first, last, step]), Target::Slot(slot)) = (&self.items, &self.target)
        else {
            return None;
        };
        let step = step.as_integer().filter(|step| matches!(step, 1 | -1))?;
        (!first.is_tree() && !last.is_tree()).then_some((*slot, step))
    }

    #[inline(always)]
    fn small_ends(&self, machine: &Machine) -> Option<(i64, i64)> {
        let Items::Range([first, last, _]) = &self.items else { return None };
        Some((first.small(machine)?, last.small(machine)?))
    }

    #[inline(always)]
    pub fn open(&self, machine: &mut Machine) -> Flow<Cursor> {
        match &self.items {
            Items::Range([first, last, step]) => {
                if let Some(first) = first.small(machine)
                    && let Some(last) = last.small(machine)
                    && let Some(step) = step.small(machine)
                    && step != 0
                {
                    return Ok(Cursor::integers(first, last, step));
                }
                self.open_range(machine, [first, last, step])
            }
            Items::Other(items) => {
                items.fetch(machine).and_then(|items| self.open_other(machine, items))
            }
        }
    }

    #[inline(never)]
    fn open_range(
        &self,
        machine: &mut Machine,
        [first, last, step]: [&Operand; 3],
    ) -> Flow<Cursor> {
        match (first.fetch(machine)?, last.fetch(machine)?, step.fetch(machine)?) {
            parts @ (Value::Int(first), Value::Int(last), Value::Int(step)) if step != 0 => {
                std::mem::forget(parts);
                Ok(Cursor::integers(first, last, step))
            }
            (first, last, step) => {
                let range = machine.at(self.span, |_| Range::new(&first, &last, &step))?;
                self.open_other(machine, range.into())
            }
        }
    }

    #[inline(never)]
    fn open_other(&self, machine: &mut Machine, items: Value) -> Flow<Cursor> {
        match items {
            Value::List(list) => Ok(Cursor::List(list, 0)),
            items => machine.at(self.span, |machine| Cursor::new(machine, &items)),
        }
    }

    /// Binds the pattern to the next item, or says that there is none.
    #[inline(always)]
    pub fn advance(&self, machine: &mut Machine, cursor: &mut Cursor) -> Flow<bool> {
        machine.poll(&self.span)?;
        let Cursor::List(list, next) = cursor else { return self.advance_other(machine, cursor) };
        let Some(item) = list.get(*next) else { return Ok(false) };
        *next += 1;
        self.target.bind_copy(machine, item).map(|()| true)
    }

    #[inline(never)]
    fn advance_other(&self, machine: &mut Machine, cursor: &mut Cursor) -> Flow<bool> {
        let item = match cursor {
            Cursor::Generated(_) => machine.at(self.span, |machine| cursor.next(machine))?,
            _ => cursor.next_stored(),
        };
        let Some(item) = item else { return Ok(false) };
        self.target.bind(machine, item).map(|()| true)
    }

    /// Calls `iteration` for each item, until it gives `false`. Says whether it never did.
    #[inline(always)]
    pub fn each(
        &self,
        machine: &mut Machine,
        cursor: Cursor,
        mut iteration: impl FnMut(&mut Machine) -> Flow<bool>,
    ) -> Flow<bool> {
        if let Cursor::Integers { mut next, step, left } = cursor {
            std::mem::forget(cursor);
            for _ in 0..left {
                machine.poll(&self.span)?;
                if !matches!(self.target, Target::Ignore) {
                    self.target.bind(machine, Value::Int(next))?;
                }
                if !iteration(machine)? {
                    return Ok(false);
                }
                // It can wrap only after the last item.
                next = next.wrapping_add(step);
            }
            return Ok(true);
        }
        let mut cursor = cursor;
        while self.advance(machine, &mut cursor)? {
            if !iteration(machine)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// Runs a loop's body once, and says whether the loop goes on.
#[inline(always)]
fn iteration(machine: &mut Machine, body: &[Exec]) -> Flow<bool> {
    match run_all(machine, body) {
        Ok(()) => Ok(true),
        Err(EarlyExit) => match machine.exit {
            Exit::Break => Ok(false),
            Exit::Continue => Ok(true),
            _ => Err(EarlyExit),
        },
    }
}

/// A loop that counts up or down by one in a plain variable, as most do. It needs no cursor, which
/// is much of the cost of a short inner loop.
fn counting_loop(
    head: LoopHead,
    slot: Slot,
    step: i64,
    body: impl AsRef<[Exec]> + 'static,
) -> Exec {
    #[inline(never)]
    fn in_general(machine: &mut Machine, head: &LoopHead, body: &[Exec]) -> Flow<()> {
        let cursor = head.open(machine)?;
        head.each(machine, cursor, |machine| iteration(machine, body)).map(drop)
    }
    node(move |machine| {
        let Some((mut next, last)) = head.small_ends(machine) else {
            return in_general(machine, &head, body.as_ref());
        };
        let is_empty = if step > 0 { next > last } else { next < last };
        if is_empty {
            return Ok(());
        }
        loop {
            machine.poll(&head.span)?;
            machine.memory.at_mut(slot).set(Value::Int(next));
            if !iteration(machine, body.as_ref())? || next == last {
                return Ok(());
            }
            // It has not reached `last`, so this cannot overflow.
            next += step;
        }
    })
}

impl Compiler<'_> {
    pub(super) fn head(&mut self, pattern: &Pattern, items: &Expr) -> LoopHead {
        let span = items.span;
        let items = match &items.kind {
            ExprKind::Range(range) => Items::Range(self.range_parts(range)),
            _ => Items::Other(self.operand(items)),
        };
        LoopHead { items, target: self.target(pattern), span }
    }

    pub(super) fn for_loop(&mut self, pattern: &Pattern, items: &Expr, body: &Block) -> Exec {
        let head = self.head(pattern, items);
        let body = self.statements(body);
        if let Some((slot, step)) = head.counter() {
            return for_length!(body in 1, 2 => counting_loop(head, slot, step, body));
        }
        for_length!(body in 1, 2 => node(move |machine| {
            let cursor = head.open(machine)?;
            head.each(machine, cursor, |machine| iteration(machine, &body)).map(drop)
        }))
    }

    pub(super) fn while_loop(&mut self, condition: &Expr, body: &Block) -> Exec {
        let span = condition.span;
        let test = self.test(condition);
        let body = self.statements(body);
        for_length!(body in 1, 2 => node(move |machine| {
            while test(machine)? {
                machine.poll(&span)?;
                if !iteration(machine, &body)? {
                    break;
                }
            }
            Ok(())
        }))
    }
}
