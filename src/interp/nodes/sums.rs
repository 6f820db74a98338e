//! Indexes and arguments are mostly small sums such as `n - 1` or `row + column`, which need no node of their own.

use super::variables::Location;
use super::{Compiler, Eval, Fetch, Operand, Slot};
use crate::interp::machine::{Flow, Machine};
use crate::syntax::ast::{Expr, ExprKind, Literal, Operator};
use crate::value::Value;

/// `first + sign * second + constant`. Where there is no second variable, the sign is 0.
pub struct Sum {
    first: Slot,
    second: Slot,
    sign: i64,
    constant: i64,
    /// The same as a tree, for what is not a small integer.
    slowly: Eval,
}

impl Sum {
    #[inline(always)]
    fn quickly(&self, machine: &Machine) -> Option<i64> {
        let (Value::Int(first), Value::Int(second)) = (machine.local(self.first.0), machine.local(self.second.0))
        else {
            return None;
        };
        first.checked_add(second.checked_mul(self.sign)?)?.checked_add(self.constant)
    }
}

impl Fetch for Sum {
    #[inline(always)]
    fn fetch(&self, machine: &mut Machine) -> Flow<Value> {
        match self.quickly(machine) {
            Some(sum) => Ok(Value::Int(sum)),
            None => (self.slowly)(machine),
        }
    }
}

pub enum Subscript {
    Slot(Slot),
    Sum(Sum),
    Tree(Eval),
}

/// Compiles `$body` once for each shape of a subscript.
macro_rules! for_subscript {
    ($subscript:ident => $body:expr) => {
        match $subscript {
            $crate::interp::nodes::sums::Subscript::Slot($subscript) => $body,
            $crate::interp::nodes::sums::Subscript::Sum($subscript) => $body,
            $crate::interp::nodes::sums::Subscript::Tree($subscript) => $body,
        }
    };
}
pub(super) use for_subscript;

/// The two sides of a sum or difference, with the sign of the right one.
fn sides(expr: &Expr) -> Option<(&Expr, i64, &Expr)> {
    match &expr.kind {
        ExprKind::Binary(Operator::Add, left, right) => Some((left, 1, right)),
        ExprKind::Binary(Operator::Subtract, left, right) => Some((left, -1, right)),
        _ => None,
    }
}

impl Compiler<'_> {
    pub(super) fn subscript(&mut self, expr: &Expr) -> Subscript {
        match (self.operand(expr), self.terms(expr)) {
            (Operand::Slot(slot), _) => Subscript::Slot(slot),
            (Operand::Tree(slowly), Some((first, second, sign, constant))) => {
                Subscript::Sum(Sum { first, second, sign, constant, slowly })
            }
            (other, _) => Subscript::Tree(other.into_tree()),
        }
    }

    fn terms(&mut self, expr: &Expr) -> Option<(Slot, Slot, i64, i64)> {
        let (rest, constant) = match sides(expr)? {
            (rest, sign, Expr { kind: ExprKind::Literal(Literal::Integer(n)), .. }) => {
                (rest, i64::try_from(n).ok()?.checked_mul(sign)?)
            }
            _ => (expr, 0),
        };
        let (first, sign, second) = sides(rest).unwrap_or((rest, 0, rest));
        match (self.location_of(first)?, self.location_of(second)?) {
            (Location::Local(first), Location::Local(second)) => Some((first, second, sign, constant)),
            _ => None,
        }
    }
}
