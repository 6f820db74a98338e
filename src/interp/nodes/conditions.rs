//! Comparisons, and `and`, `or` and `not`.

use std::cmp::Ordering;

use super::items::for_sides;
use super::operands::{Operand, Shape, for_shape, hold_both};
use super::{Compiler, Test, for_length, node};
use crate::interp::machine::{EarlyExit, Flow, Machine};
use crate::report::Span;
use crate::resolve::tree::{Expr, ExprKind, Range, Relation};
use crate::syntax::remedies;
use crate::value::{self, Value, expected, relations};

/// A relation, or its negation, with where it is written.
#[derive(Clone, Copy)]
pub struct Predicate {
    relation: Relation,
    wanted: bool,
    /// A bit each for less, equal and greater, which is the answer for two numbers in that order.
    answers: u8,
    span: Span,
}

fn accepts(relation: Relation, order: Ordering) -> bool {
    match relation {
        Relation::Equal | Relation::In => order.is_eq(),
        Relation::NotEqual | Relation::NotIn => order.is_ne(),
        Relation::Less => order.is_lt(),
        Relation::AtMost => order.is_le(),
        Relation::Greater => order.is_gt(),
        Relation::AtLeast => order.is_ge(),
    }
}

fn is_membership(relation: Relation) -> bool {
    matches!(relation, Relation::In | Relation::NotIn)
}

impl Predicate {
    pub fn new(relation: Relation, wanted: bool, span: Span) -> Self {
        let answer = |order| u8::from(accepts(relation, order) == wanted);
        let answers = answer(Ordering::Less)
            | (answer(Ordering::Equal) << 1)
            | (answer(Ordering::Greater) << 2);
        Self { relation, wanted, answers, span }
    }

    /// The answer for two integers or two floats, if the relation is not membership.
    #[inline(always)]
    fn of_inline(&self, a: &Value, b: &Value) -> Option<bool> {
        let (is_at_least, is_greater) = match (a, b) {
            (Value::Int(a), Value::Int(b)) => (a >= b, a > b),
            (Value::Float(a), Value::Float(b)) => (a.get() >= b.get(), a.get() > b.get()),
            _ => return None,
        };
        // 0 for less, 1 for equal and 2 for greater, so no branch is needed on the relation.
        let bit = u8::from(is_at_least) + u8::from(is_greater);
        Some((self.answers >> bit) & 1 == 1)
    }

    fn quick_answer(&self, a: &Value, b: &Value) -> Option<bool> {
        // Equality and membership have the answer for equal if they hold, and the other if not.
        let holds = match self.relation {
            Relation::Equal | Relation::NotEqual => relations::quick_equal(a, b)?,
            Relation::In | Relation::NotIn => relations::quick_contains(b, a)?,
            _ => {
                let bit = relations::quick_order(a, b)? as i8 + 1;
                return Some((self.answers >> bit) & 1 == 1);
            }
        };
        Some(holds == (self.answers & 2 != 0))
    }

    #[inline(never)]
    pub fn answer(&self, machine: &mut Machine, a: &Value, b: &Value) -> Flow<bool> {
        if let Some(answer) = self.quick_answer(a, b) {
            return Ok(answer);
        }
        let holds = machine.at(self.span, |machine| match self.relation {
            Relation::Equal => relations::equal(machine, a, b),
            Relation::NotEqual => Ok(!relations::equal(machine, a, b)?),
            Relation::In => relations::contains(machine, b, a),
            Relation::NotIn => Ok(!relations::contains(machine, b, a)?),
            relation => {
                Ok(relations::order(machine, a, b)?.is_some_and(|order| accepts(relation, order)))
            }
        })?;
        Ok(holds == self.wanted)
    }
}

struct Comparison<L, R> {
    predicate: Predicate,
    left: L,
    right: R,
}

impl<L: Shape, R: Shape> Comparison<L, R> {
    fn into_node(self) -> Test {
        node(move |machine| {
            let this = &self;
            let (a, b) = hold_both(machine, &this.left, &this.right)?;
            let left = this.left.view(machine, &a);
            let right = this.right.view(machine, &b);
            match this.predicate.of_inline(left, right) {
                Some(answer) => {
                    std::mem::forget((a, b));
                    Ok(answer)
                }
                None => this.answer(machine, a, b),
            }
        })
    }

    fn into_membership_node(self) -> Test {
        node(move |machine| {
            let this = &self;
            let (a, b) = hold_both(machine, &this.left, &this.right)?;
            this.answer(machine, a, b)
        })
    }

    #[inline(never)]
    fn answer(&self, machine: &mut Machine, a: L::Held, b: R::Held) -> Flow<bool> {
        let left = self.left.view(machine, &a);
        let right = self.right.view(machine, &b);
        if let Some(answer) = self.predicate.quick_answer(left, right) {
            L::release(a);
            R::release(b);
            return Ok(answer);
        }
        let a = self.left.own(machine, a)?;
        let b = self.right.own(machine, b)?;
        self.predicate.answer(machine, &a, &b)
    }
}

/// `a < b <= c`, of which each operand is worked out once, and only if it is needed.
fn chain(
    first: Operand,
    links: impl AsRef<[(Predicate, Operand)]> + 'static,
    wanted: bool,
) -> Test {
    /// Goes on from a link whose two sides have been worked out.
    #[inline(never)]
    fn in_general(
        machine: &mut Machine,
        links: &[(Predicate, Operand)],
        mut a: Value,
        mut b: Value,
    ) -> Flow<bool> {
        for (index, (predicate, _)) in links.iter().enumerate() {
            if !predicate.answer(machine, &a, &b)? {
                return Ok(false);
            }
            if let Some((_, next)) = links.get(index + 1) {
                a = std::mem::replace(&mut b, next.fetch(machine)?);
            }
        }
        Ok(true)
    }
    let has_membership =
        links.as_ref().iter().any(|(predicate, _)| is_membership(predicate.relation));
    node(move |machine| {
        let links = links.as_ref();
        let mut a = first.fetch(machine)?;
        for (index, (predicate, operand)) in links.iter().enumerate() {
            let Ok(b) = operand.fetch(machine) else {
                a.discard();
                return Err(EarlyExit);
            };
            let quick = if has_membership { None } else { predicate.of_inline(&a, &b) };
            let Some(holds) = quick else {
                return in_general(machine, &links[index..], a, b).map(|holds| holds == wanted);
            };
            // Both are inline.
            std::mem::forget(std::mem::replace(&mut a, b));
            if !holds {
                std::mem::forget(a);
                return Ok(!wanted);
            }
        }
        a.discard();
        Ok(wanted)
    })
}

#[inline(always)]
pub fn as_condition(value: &Value) -> Option<bool> {
    let is_true = matches!(value, Value::True);
    (is_true || matches!(value, Value::False)).then_some(is_true)
}

#[inline(always)]
pub fn truth(machine: &mut Machine, value: Value, span: &Span) -> Flow<bool> {
    #[cold]
    fn not_a_condition(machine: &mut Machine, value: Value, span: &Span) -> EarlyExit {
        let error = expected("`true` or `false`", &value);
        let error = match value {
            Value::Hole => error,
            Value::Int(_) | Value::Big(_) => {
                error.hint("compare it, as in `n != 0`").remedy(remedies::number_as_condition)
            }
            Value::List(_) | Value::Set(_) | Value::Map(_) | Value::Str(_) => error
                .hint("to ask whether it is empty, write `len(xs) > 0`")
                .remedy(remedies::collection_as_condition),
            Value::Function(_) | Value::Native(_) => error
                .hint("to call a function, put `(...)` after its name")
                .remedy(remedies::function_as_condition),
            _ => error.hint("compare it, as in `x != none`"),
        };
        machine.fail(error, *span)
    }
    let Some(truth) = as_condition(&value) else {
        return Err(not_a_condition(machine, value, span));
    };
    std::mem::forget(value);
    Ok(truth)
}

/// Runs the tests until one gives `decisive`, which is then the answer.
fn short_circuit(tests: impl AsRef<[Test]> + 'static, decisive: bool) -> Test {
    node(move |machine| {
        let Some((last, others)) = tests.as_ref().split_last() else { return Ok(!decisive) };
        for test in others {
            if test(machine)? == decisive {
                return Ok(decisive);
            }
        }
        last(machine)
    })
}

impl Compiler<'_> {
    pub(super) fn test(&mut self, expr: &Expr) -> Test {
        self.test_for(expr, true)
    }

    /// The conditions that `and` joins in an expression, which may be just one.
    pub(super) fn conjuncts(&mut self, expr: &Expr) -> Vec<Test> {
        self.joined(expr, true, true)
    }

    fn joined(&mut self, expr: &Expr, by_and: bool, wanted: bool) -> Vec<Test> {
        match (&expr.kind, by_and) {
            (ExprKind::And(left, right), true) | (ExprKind::Or(left, right), false) => {
                let mut tests = self.joined(left, by_and, wanted);
                tests.extend(self.joined(right, by_and, wanted));
                tests
            }
            _ => vec![self.test_for(expr, wanted)],
        }
    }

    /// A test of whether the condition comes out as `wanted`, which lets a `not` cost nothing.
    fn test_for(&mut self, expr: &Expr, wanted: bool) -> Test {
        let span = expr.span;
        match &expr.kind {
            ExprKind::Not(inner) => self.test_for(inner, !wanted),
            ExprKind::And(..) | ExprKind::Or(..) => {
                let is_and = matches!(expr.kind, ExprKind::And(..));
                let tests = self.joined(expr, is_and, wanted);
                // By De Morgan's laws, a negated `and` is an `or` of negated tests.
                for_length!(tests in 2 => short_circuit(tests, is_and != wanted))
            }
            ExprKind::Compare(first, rest) => self.comparison(first, rest, wanted, span),
            ExprKind::Path(root, steps) => self.path_test(root, steps, wanted, span),
            _ => {
                let value = self.shaped(expr);
                for_shape!(value => node(move |machine| {
                    let value = value.fetch(machine)?;
                    Ok(truth(machine, value, &span)? == wanted)
                }))
            }
        }
    }

    fn comparison(
        &mut self,
        first: &Expr,
        rest: &[(Relation, Expr)],
        wanted: bool,
        span: Span,
    ) -> Test {
        let [(relation, second)] = rest else {
            let first = self.operand(first);
            let link = |(relation, next): &(_, _)| {
                (Predicate::new(*relation, true, span), self.operand(next))
            };
            let links: Vec<_> = rest.iter().map(link).collect();
            return for_length!(links in 2 => chain(first, links, wanted));
        };
        let predicate = Predicate::new(*relation, wanted, span);
        if !is_membership(*relation) {
            let (left, right) = self.sides(first, second);
            return for_sides!(left, right => Comparison { predicate, left, right }.into_node());
        }
        match &second.kind {
            ExprKind::Range(range) if range.step.is_none() => {
                self.in_range(first, range, second.span, predicate)
            }
            _ => {
                let left = self.operand(first);
                let right = self.operand(second);
                Comparison { predicate, left, right }.into_membership_node()
            }
        }
    }

    /// `x in a..b`, which for small integers builds no range.
    fn in_range(&mut self, item: &Expr, range: &Range, span: Span, predicate: Predicate) -> Test {
        let [item, low, high] = [item, &range.first, &range.last].map(|part| self.operand(part));
        let if_within = (predicate.relation == Relation::In) == predicate.wanted;
        node(move |machine| {
            match (item.fetch(machine)?, low.fetch(machine)?, high.fetch(machine)?) {
                parts @ (Value::Int(x), Value::Int(low), Value::Int(high)) => {
                    std::mem::forget(parts);
                    Ok((low..=high).contains(&x) == if_within)
                }
                (x, low, high) => {
                    let range =
                        machine.at(span, |_| value::Range::new(&low, &high, &Value::Int(1)))?;
                    predicate.answer(machine, &x, &range.into())
                }
            }
        })
    }
}
