//! Arithmetic, comparisons and conditions.

use std::cmp::Ordering;

use super::{Compiler, Eval, Fetch, Operand, Test, for_shape, node};
use crate::interp::machine::{Flow, Machine, Unwind};
use crate::report::{Result, Span};
use crate::syntax::ast::{Expr, ExprKind, Operator, Relation};
use crate::value::{Cx, List, Range, Value, arithmetic, data, expected, number};

/// Compiles `$body` once for each listed variant, with `$known` as a closure that gives it as a
/// constant.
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
pub(super) use for_variant;

/// Like `for_shape`, for the left of an operator, where a constant is too rare to deserve nodes of
/// its own.
macro_rules! for_left_shape {
    ($operand:ident => $body:expr) => {
        match $operand {
            Operand::Slot($operand) => $body,
            other => {
                let $operand = other.into_tree();
                $body
            }
        }
    };
}

fn arithmetic_node(
    operator: impl Fn() -> Operator + 'static,
    left: impl Fetch,
    right: impl Fetch,
    span: Span,
) -> Eval {
    node(move |machine| {
        let a = left.fetch(machine)?;
        let b = right.fetch(machine)?;
        if let (Value::Int(x), Value::Int(y)) = (&a, &b)
            && let Some(result) = arithmetic::quick(operator(), *x, *y)
        {
            std::mem::forget((a, b));
            return Ok(Value::Int(result));
        }
        apply_slowly(machine, operator(), a, b, span)
    })
}

/// Divides by a constant with a multiplication (Granlund and Montgomery, 1994), which is exact
/// below 2^63.
fn division_node(operator: Operator, left: impl Fetch, divisor: i64, span: Span) -> Eval {
    let shift = divisor.ilog2();
    let reciprocal = (1u128 << (64 + shift)).div_ceil(divisor as u128) as u64;
    node(move |machine| match left.fetch(machine)? {
        small @ Value::Int(n @ 0..) => {
            std::mem::forget(small);
            let quotient = ((n as u128 * u128::from(reciprocal)) >> 64) as i64 >> shift;
            Ok(Value::Int(if operator == Operator::Remainder {
                n - quotient * divisor
            } else {
                quotient
            }))
        }
        other => apply_slowly(machine, operator, other, Value::Int(divisor), span),
    })
}

/// `[item] * times`, without the list of one.
fn repetition_node(item: Operand, times: Operand, span: Span) -> Eval {
    node(move |machine| match (item.fetch(machine)?, times.fetch(machine)?) {
        (item, Value::Int(times)) if (0..=List::SMALL as i64).contains(&times) => {
            Ok(Value::list((0..times as usize).map(|_| item.copy())))
        }
        (item, times) => {
            apply_slowly(machine, Operator::Multiply, Value::list([item]), times, span)
        }
    })
}

#[inline(never)]
fn apply_slowly(
    machine: &mut Machine,
    operator: Operator,
    a: Value,
    b: Value,
    span: Span,
) -> Flow<Value> {
    machine.at(span, |machine| {
        // Updating in place spares a copy when the left side is a fresh list or string.
        let (mut a, b) = (listed_if_lazy(machine, a)?, listed_if_lazy(machine, b)?);
        arithmetic::update(operator, &mut a, &b).map(|()| a)
    })
}

pub fn listed_if_lazy(cx: Cx, value: Value) -> Result<Value> {
    if matches!(value, Value::Lazy(_)) { data::to_list(cx, &value) } else { Ok(value) }
}

#[inline(always)]
pub fn accepts(relation: Relation, order: Ordering) -> bool {
    match relation {
        Relation::Equal | Relation::In => order.is_eq(),
        Relation::NotEqual | Relation::NotIn => order.is_ne(),
        Relation::Less => order.is_lt(),
        Relation::AtMost => order.is_le(),
        Relation::Greater => order.is_gt(),
        Relation::AtLeast => order.is_ge(),
    }
}

#[inline(never)]
pub fn relate(
    machine: &mut Machine,
    relation: Relation,
    a: &Value,
    b: &Value,
    span: Span,
) -> Flow<bool> {
    let is_equality = matches!(relation, Relation::Equal | Relation::NotEqual);
    let is_simple = |value: &Value| {
        matches!(value, Value::None | Value::True | Value::False | Value::Int(_) | Value::Str(_))
    };
    match (a, b) {
        (Value::Int(a), Value::Int(b)) if !matches!(relation, Relation::In | Relation::NotIn) => {
            Ok(accepts(relation, a.cmp(b)))
        }
        _ if is_equality && is_simple(a) && is_simple(b) => {
            let is_same =
                std::mem::discriminant(a) == std::mem::discriminant(b) && a.as_str() == b.as_str();
            Ok(is_same == (relation == Relation::Equal))
        }
        _ => machine.at(span, |machine| match relation {
            Relation::In | Relation::NotIn => {
                Ok(data::contains(machine, b, a)? == (relation == Relation::In))
            }
            _ if is_equality => Ok(data::equal(machine, a, b)? == (relation == Relation::Equal)),
            _ => Ok(data::order(machine, a, b)?.is_some_and(|order| accepts(relation, order))),
        }),
    }
}

fn relation_node(
    relation: impl Fn() -> Relation + 'static,
    left: impl Fetch,
    right: impl Fetch,
    span: Span,
) -> Test {
    #[inline(never)]
    fn slowly(
        machine: &mut Machine,
        relation: Relation,
        a: Value,
        b: Value,
        span: Span,
    ) -> Flow<bool> {
        relate(machine, relation, &a, &b, span)
    }
    node(move |machine| {
        let a = left.fetch(machine)?;
        let b = right.fetch(machine)?;
        if let (Value::Int(x), Value::Int(y), false) =
            (&a, &b, matches!(relation(), Relation::In | Relation::NotIn))
        {
            let holds = accepts(relation(), x.cmp(y));
            std::mem::forget((a, b));
            return Ok(holds);
        }
        slowly(machine, relation(), a, b, span)
    })
}

#[inline(always)]
pub fn truth(machine: &mut Machine, value: Value, span: Span) -> Flow<bool> {
    #[cold]
    fn not_a_condition(machine: &mut Machine, value: Value, span: Span) -> Unwind {
        let hint = match value {
            Value::Int(_) | Value::Big(_) => "compare it, as in `n != 0`",
            Value::List(_) | Value::Set(_) | Value::Map(_) | Value::Str(_) => {
                "to ask whether it is empty, write `len(xs) > 0`"
            }
            _ => "compare it, as in `x != none`",
        };
        let error = expected("`true` or `false`", &value);
        machine.fail(if matches!(value, Value::Hole) { error } else { error.hint(hint) }, span)
    }
    let is_true = matches!(value, Value::True);
    if is_true || matches!(value, Value::False) {
        std::mem::forget(value);
        return Ok(is_true);
    }
    Err(not_a_condition(machine, value, span))
}

impl Compiler<'_> {
    pub(super) fn binary(
        &mut self,
        operator: Operator,
        left: &Expr,
        right: &Expr,
        span: Span,
    ) -> Eval {
        use Operator::{Add, And, FloorDivide, Multiply, Remainder, Subtract};
        if let (Multiply, ExprKind::List(items)) = (operator, &left.kind)
            && let [item] = &items[..]
        {
            return repetition_node(self.operand(item), self.operand(right), span);
        }
        let (left, right) = match (self.operand(left), self.operand(right)) {
            (Operand::Integer(n), other) if operator == Multiply => (other, Operand::Integer(n)),
            (left, Operand::Integer(divisor @ 3..))
                if matches!(operator, FloorDivide | Remainder) && divisor.count_ones() > 1 =>
            {
                return for_left_shape!(left => division_node(operator, left, divisor, span));
            }
            sides => sides,
        };
        for_variant!(operator in Add, Subtract, Multiply, FloorDivide, Remainder, And =>
            for_left_shape!(left => for_shape!(right => arithmetic_node(operator, left, right, span))))
    }

    pub(super) fn negate(&mut self, inner: &Expr, span: Span) -> Operand {
        match self.operand(inner) {
            Operand::Integer(n) if n != i64::MIN => Operand::Integer(-n),
            inner => Operand::Tree(node(move |machine| {
                let value = inner.fetch(machine)?;
                machine.at(span, |_| number::negate(&value))
            })),
        }
    }

    pub(super) fn test(&mut self, expr: &Expr) -> Test {
        self.test_for(expr, true)
    }

    /// A test of whether the condition comes out as `wanted`, which lets a `not` cost nothing.
    fn test_for(&mut self, expr: &Expr, wanted: bool) -> Test {
        let span = expr.span;
        let general = match &expr.kind {
            ExprKind::Not(inner) => return self.test_for(inner, !wanted),
            ExprKind::And(left, right) | ExprKind::Or(left, right) => {
                let (left, right) = (self.test_for(left, wanted), self.test_for(right, wanted));
                return if matches!(expr.kind, ExprKind::And(..)) == wanted {
                    node(move |machine| if left(machine)? { right(machine) } else { Ok(false) })
                } else {
                    node(move |machine| if left(machine)? { Ok(true) } else { right(machine) })
                };
            }
            ExprKind::Compare(first, rest) => {
                let test = self.comparison(first, rest, span);
                if wanted { test } else { node(move |machine| Ok(!test(machine)?)) }
            }
            _ => {
                let value = self.operand(expr);
                node(move |machine| {
                    let value = value.fetch(machine)?;
                    Ok(truth(machine, value, span)? == wanted)
                })
            }
        };
        self.quick_test(expr, wanted, general)
    }

    fn comparison(&mut self, first: &Expr, rest: &[(Relation, Expr)], span: Span) -> Test {
        use Relation::{AtLeast, AtMost, Equal, Greater, In, Less, NotEqual, NotIn};
        let left = self.operand(first);
        match rest {
            [
                (
                    relation @ (In | NotIn),
                    Expr { kind: ExprKind::Range(range), span: range_span, .. },
                ),
            ] if range.step.is_none() => {
                let (relation, range_span, ends) = (
                    *relation,
                    *range_span,
                    [&range.first, &range.last].map(|end| self.operand(end)),
                );
                node(move |machine| {
                    match (left.fetch(machine)?, ends[0].fetch(machine)?, ends[1].fetch(machine)?) {
                        (Value::Int(x), Value::Int(low), Value::Int(high)) => {
                            Ok((low..=high).contains(&x) == (relation == In))
                        }
                        (x, low, high) => {
                            let range = machine
                                .at(range_span, |_| Range::new(&low, &high, &Value::Int(1)))?;
                            relate(machine, relation, &x, &range.into(), span)
                        }
                    }
                })
            }
            [(relation, right)] => {
                let (relation, right) = (*relation, self.operand(right));
                for_variant!(relation in Equal, NotEqual, Less, AtMost, Greater, AtLeast =>
                    for_left_shape!(left => for_shape!(right => relation_node(relation, left, right, span))))
            }
            _ => {
                let links: Vec<_> =
                    rest.iter().map(|(relation, right)| (*relation, self.operand(right))).collect();
                node(move |machine| {
                    let mut a = left.fetch(machine)?;
                    for (relation, right) in &links {
                        let b = right.fetch(machine)?;
                        if !relate(machine, *relation, &a, &b, span)? {
                            return Ok(false);
                        }
                        a.set(b);
                    }
                    a.discard();
                    Ok(true)
                })
            }
        }
    }
}
