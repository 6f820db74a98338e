//! Integer expressions so plain that they are read in place, without a node: `n`, `row + column -
//! 1`, `xs[i]`.
//!
//! Reading one has no effect and cannot fail. Where it meets anything but small integers it gives
//! `None`.

use smallvec::SmallVec;

use super::variables::{Holder, Location};
use super::{Compiler, Slot};
use crate::interp::machine::Machine;
use crate::syntax::ast::{Expr, ExprKind, Literal, Operator, Step};
use crate::value::Value;

const MOST_TERMS: usize = 3;

pub trait Peek: 'static {
    fn peek(&self, machine: &Machine) -> Option<i64>;
}

#[inline(always)]
pub fn small(value: &Value) -> Option<i64> {
    if let Value::Int(n) = value { Some(*n) } else { None }
}

impl Peek for i64 {
    #[inline(always)]
    fn peek(&self, _: &Machine) -> Option<i64> {
        Some(*self)
    }
}

impl Peek for Slot {
    #[inline(always)]
    fn peek(&self, machine: &Machine) -> Option<i64> {
        small(machine.local(self.0))
    }
}

/// A slot plus a constant.
pub struct Offset(Slot, i64);

impl Peek for Offset {
    #[inline(always)]
    fn peek(&self, machine: &Machine) -> Option<i64> {
        self.0.peek(machine)?.checked_add(self.1)
    }
}

/// A slot plus a multiple of another.
pub struct Pair(Slot, i64, Slot);

impl Peek for Pair {
    #[inline(always)]
    fn peek(&self, machine: &Machine) -> Option<i64> {
        self.0.peek(machine)?.checked_add(self.2.peek(machine)?.checked_mul(self.1)?)
    }
}

/// A constant plus multiples of variables of any sort.
#[derive(Default)]
pub struct Sum {
    constant: i64,
    terms: SmallVec<[(i64, Location); MOST_TERMS]>,
}

impl Peek for Sum {
    #[inline(always)]
    fn peek(&self, machine: &Machine) -> Option<i64> {
        let mut sum = self.constant;
        for &(sign, variable) in &self.terms {
            let term = match variable {
                Location::Local(slot) => slot.peek(machine),
                Location::Captured(captured) => captured.with(machine, small),
                Location::Global(global) => global.with(machine, small),
                _ => None,
            };
            sum = sum.checked_add(term?.checked_mul(sign)?)?;
        }
        Some(sum)
    }
}

/// A list in one slot, indexed by another.
pub struct Item(Slot, Slot);

impl Peek for Item {
    #[inline(always)]
    fn peek(&self, machine: &Machine) -> Option<i64> {
        let Value::List(list) = machine.local(self.0.0) else { return None };
        small(list.at(self.1.peek(machine)?)?)
    }
}

pub enum Plain {
    Integer(i64),
    Slot(Slot),
    Offset(Offset),
    Pair(Pair),
    Sum(Sum),
    Item(Item),
}

/// Compiles `$body` once for each shape of a plain expression.
macro_rules! for_plain {
    ($plain:ident => $body:expr) => {{
        use $crate::interp::nodes::plain::Plain;
        match $plain {
            Plain::Integer($plain) => $body,
            Plain::Slot($plain) => $body,
            Plain::Offset($plain) => $body,
            Plain::Pair($plain) => $body,
            Plain::Sum($plain) => $body,
            Plain::Item($plain) => $body,
        }
    }};
}
pub(super) use for_plain;

impl Compiler<'_> {
    pub(super) fn plain(&mut self, expr: &Expr) -> Option<Plain> {
        if let ExprKind::Part(list, step) = &expr.kind
            && let Step::Index(index) = &**step
            && let (Location::Local(list), Location::Local(index)) =
                (self.location_of(list)?, self.location_of(index)?)
        {
            return Some(Plain::Item(Item(list, index)));
        }
        let mut sum = Sum::default();
        self.add_terms(expr, 1, MOST_TERMS, &mut sum)?;
        Some(match (&sum.terms[..], sum.constant) {
            ([], constant) => Plain::Integer(constant),
            (&[(1, Location::Local(slot))], 0) => Plain::Slot(slot),
            (&[(1, Location::Local(slot))], constant) => Plain::Offset(Offset(slot, constant)),
            (&[(1, Location::Local(first)), (sign, Location::Local(second))], 0) => {
                Plain::Pair(Pair(first, sign, second))
            }
            _ => Plain::Sum(sum),
        })
    }

    fn add_terms(&mut self, expr: &Expr, sign: i64, depth: usize, sum: &mut Sum) -> Option<()> {
        match &expr.kind {
            ExprKind::Binary(operator @ (Operator::Add | Operator::Subtract), left, right) => {
                let depth = depth.checked_sub(1)?;
                self.add_terms(left, sign, depth, sum)?;
                self.add_terms(
                    right,
                    if *operator == Operator::Add { sign } else { -sign },
                    depth,
                    sum,
                )?;
            }
            ExprKind::Negate(inner) => self.add_terms(inner, -sign, depth.checked_sub(1)?, sum)?,
            ExprKind::Literal(Literal::Integer(n)) => {
                sum.constant =
                    sum.constant.checked_add(i64::try_from(n).ok()?.checked_mul(sign)?)?;
            }
            _ => match self.location_of(expr)? {
                variable @ (Location::Local(_) | Location::Captured(_) | Location::Global(_)) => {
                    sum.terms.push((sign, variable));
                }
                _ => return None,
            },
        }
        Some(())
    }
}
