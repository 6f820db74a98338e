//! The arithmetic operators.

use super::items::{Side, for_sides};
use super::operands::{Shape, hold_both};
use super::{Compiler, Eval, for_variant, node};
use crate::interp::machine::{Flow, Machine};
use crate::math::word_size::HAS_WIDE_PRODUCT;
use crate::report::Span;
use crate::resolve::tree::{Expr, Operator};
use crate::value::data::listed_if_lazy;
use crate::value::{Value, arithmetic, number};

struct Operation<L, R> {
    operator: Operator,
    left: L,
    right: R,
    span: Span,
}

impl<L: Shape, R: Shape> Operation<L, R> {
    /// `operator` gives its own, as a constant.
    fn into_node(self, operator: impl Fn() -> Operator + 'static) -> Eval {
        node(move |machine| {
            let this = &self;
            let (a, b) = hold_both(machine, &this.left, &this.right)?;
            let left = this.left.view(machine, &a);
            let right = this.right.view(machine, &b);
            match arithmetic::of_inline(operator(), left, right) {
                Some(result) => {
                    std::mem::forget((a, b));
                    Ok(result)
                }
                None => this.apply(machine, a, b),
            }
        })
    }

    #[inline(never)]
    fn apply(&self, machine: &mut Machine, a: L::Held, b: R::Held) -> Flow<Value> {
        let left = self.left.view(machine, &a);
        let right = self.right.view(machine, &b);
        if let Some(result) = arithmetic::of_short_numbers(self.operator, left, right) {
            L::release(a);
            R::release(b);
            return Ok(result);
        }
        let a = self.left.own(machine, a)?;
        let b = self.right.own(machine, b)?;
        apply_in_general(machine, self.operator, a, b, &self.span)
    }
}

impl<L: Shape> Operation<L, i64> {
    /// Divides by a constant with a multiplication (Granlund and Montgomery, 1994), which is exact
    /// below 2^63. The divisor is positive, and no power of two.
    fn into_division_node(self) -> Eval {
        let shift = self.right.ilog2();
        let reciprocal = (1u128 << (64 + shift)).div_ceil(self.right as u128) as u64;
        node(move |machine| {
            let this = &self;
            let held = this.left.hold(machine)?;
            // The reciprocal is for a dividend that is not negative.
            let &Value::Int(n @ 0..) = this.left.view(machine, &held) else {
                return this.apply(machine, held, Value::Int(this.right));
            };
            std::mem::forget(held);
            let quotient = ((n as u128 * u128::from(reciprocal)) >> 64) as i64 >> shift;
            let is_remainder = this.operator == Operator::Remainder;
            Ok(Value::Int(if is_remainder { n - quotient * this.right } else { quotient }))
        })
    }
}

#[inline(never)]
fn apply_in_general(
    machine: &mut Machine,
    operator: Operator,
    a: Value,
    b: Value,
    span: &Span,
) -> Flow<Value> {
    machine.at(*span, |machine| {
        let a = listed_if_lazy(machine, a)?;
        let b = listed_if_lazy(machine, b)?;
        arithmetic::updated(operator, a, &b)
    })
}

impl Compiler<'_> {
    pub(super) fn binary(
        &mut self,
        operator: Operator,
        left: &Expr,
        right: &Expr,
        span: Span,
    ) -> Eval {
        use Operator::{Add, And, Divide, FloorDivide, Multiply, Remainder, Subtract};
        let (left, right) = self.sides(left, right);
        if let (FloorDivide | Remainder, &Side::Integer(right @ 3..)) = (operator, &right)
            && right.count_ones() > 1
            && HAS_WIDE_PRODUCT
        {
            return for_sides!(left => {
                Operation { operator, left, right, span }.into_division_node()
            });
        }
        for_variant!(operator in Add, Subtract, Multiply, Divide, FloorDivide, Remainder, And =>
            for_sides!(left, right => {
                Operation { operator: operator(), left, right, span }.into_node(operator)
            })
        )
    }

    pub(super) fn negate(&mut self, inner: &Expr, span: Span) -> Eval {
        let inner = self.operand(inner);
        node(move |machine| match inner.fetch(machine)? {
            Value::Int(n) if n != i64::MIN => Ok(Value::Int(-n)),
            value => machine.at(span, |_| number::negate(&value)),
        })
    }
}
