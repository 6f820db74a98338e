//! Applies precedence to a flat run of operands and operators, by precedence climbing.

use std::iter::Peekable;

use pest::iterators::Pairs;

use super::ast::{Expr, ExprKind, Operator, Range, Relation};
use super::{Builder, DEEPEST_TREE, Pair, Rule, part};
use crate::report::{Error, Result, Span, grouped};

pub(super) type Run<'a> = Peekable<Pairs<'a, Rule>>;

/// From loosest to tightest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Any,
    Or,
    And,
    Not,
    Compare,
    Range,
    BitOr,
    Xor,
    BitAnd,
    Shift,
    Sum,
    Product,
    Negate,
    Power,
}

#[derive(Clone, Copy)]
enum Infix {
    Or,
    And,
    Relation(Relation),
    Range,
    By,
    Operator(Operator),
}

impl Infix {
    fn of(pair: &Pair) -> Self {
        match pair.as_str() {
            "or" => Self::Or,
            "and" => Self::And,
            ".." => Self::Range,
            "by" => Self::By,
            text => Operator::spelled(text).map_or_else(
                || Self::Relation(Relation::spelled(text).unwrap_or(Relation::NotIn)),
                Self::Operator,
            ),
        }
    }

    fn level(self) -> Level {
        match self {
            Self::Or => Level::Or,
            Self::And => Level::And,
            Self::Relation(_) => Level::Compare,
            Self::Range | Self::By => Level::Range,
            Self::Operator(Operator::Or) => Level::BitOr,
            Self::Operator(Operator::Xor) => Level::Xor,
            Self::Operator(Operator::And) => Level::BitAnd,
            Self::Operator(Operator::ShiftLeft | Operator::ShiftRight) => Level::Shift,
            Self::Operator(Operator::Add | Operator::Subtract) => Level::Sum,
            Self::Operator(Operator::Power) => Level::Power,
            Self::Operator(_) => Level::Product,
        }
    }
}

impl Builder<'_> {
    pub(super) fn expression(&mut self, pair: Pair) -> Result<Expr> {
        self.tighter_than(Level::Any, &mut pair.into_inner().peekable())
    }

    pub(super) fn optional(&mut self, pair: Option<Pair>) -> Result<Option<Expr>> {
        pair.map(|pair| self.expression(pair)).transpose()
    }

    /// Counts one more level of the tree.
    pub(super) fn deeper(&mut self, span: Span) -> Result<()> {
        self.depth += 1;
        if self.depth > DEEPEST_TREE {
            let message =
                format!("an expression nests at most {} operations deep", grouped(DEEPEST_TREE));
            return Err(Error::new(message)
                .at(span)
                .hint("name some of its parts with `let`, or use `sum([...])`"));
        }
        Ok(())
    }

    fn tighter_than(&mut self, floor: Level, run: &mut Run) -> Result<Expr> {
        let (outer_depth, first) = (self.depth, part(run));
        let start = self.span(&first);
        self.deeper(start)?;
        let mut left = match (first.as_rule(), first.as_str()) {
            (Rule::prefix, "-") => {
                let operand = self.tighter_than(Level::Negate, run)?;
                let span = start.to(operand.span);
                Expr::new(ExprKind::Negate(Box::new(operand)), span)
            }
            (Rule::prefix, _) if floor > Level::Not => {
                return Err(Error::new("`not` cannot stand here")
                    .at(start)
                    .hint("put it in parentheses: `(not ...)`"));
            }
            (Rule::prefix, _) => {
                let operand = self.tighter_than(Level::Not, run)?;
                let span = start.to(operand.span);
                Expr::new(ExprKind::Not(Box::new(operand)), span)
            }
            _ => self.operand(first, run)?,
        };
        while let Some(sign) = run.next_if(|sign| Infix::of(sign).level() > floor) {
            let infix = Infix::of(&sign);
            self.deeper(self.span(&sign))?;
            let right = self.tighter_than(infix.level().min(Level::Negate), run)?;
            let span = left.span.to(right.span);
            left = Expr::new(self.join(left, infix, right).map_err(|error| error.at(span))?, span);
        }
        self.depth = outer_depth;
        Ok(left)
    }

    fn join(&self, left: Expr, infix: Infix, right: Expr) -> Result<ExprKind> {
        let is_open = !left.in_parentheses;
        Ok(match (infix, left) {
            (Infix::Or, left) => ExprKind::Or(Box::new(left), Box::new(right)),
            (Infix::And, left) => ExprKind::And(Box::new(left), Box::new(right)),
            (
                Infix::Relation(relation),
                Expr { kind: ExprKind::Compare(first, mut rest), span, .. },
            ) if is_open => {
                if let Some((_, middle)) = rest.last() {
                    self.refuse_chained_bits(span, middle, &right)?;
                }
                rest.push((relation, right));
                ExprKind::Compare(first, rest)
            }
            (Infix::Relation(relation), left) => {
                ExprKind::Compare(Box::new(left), vec![(relation, right)])
            }
            (Infix::Range, Expr { kind: ExprKind::Range(_), .. }) => {
                return Err(Error::new("a range has two ends")
                    .hint("give its step with `by`, as in `1..9 by 2`"));
            }
            (Infix::Range, first) => {
                ExprKind::Range(Box::new(Range { first, last: right, step: None }))
            }
            (Infix::By, Expr { kind: ExprKind::Range(mut range), .. })
                if is_open && range.step.is_none() =>
            {
                range.step = Some(right);
                ExprKind::Range(range)
            }
            (Infix::By, _) => {
                return Err(Error::new("`by` gives the step of a range").hint("write `1..9 by 2`"));
            }
            (Infix::Operator(operator), left) => {
                self.refuse_gray_code(operator, &left, &right)?;
                ExprKind::Binary(operator, Box::new(left), Box::new(right))
            }
        })
    }

    /// `a < 3 xor b < 3` would be the chain `a < (3 xor b) < 3`.
    fn refuse_chained_bits(&self, chain: Span, middle: &Expr, last: &Expr) -> Result<()> {
        let ExprKind::Binary(operator @ (Operator::Xor | Operator::And | Operator::Or), a, b) =
            &middle.kind
        else {
            return Ok(());
        };
        if middle.in_parentheses {
            return Ok(());
        }
        let word = match operator {
            Operator::And => "and",
            Operator::Or => "or",
            _ => "xor",
        };
        let (left, right) = (self.text(chain.to(a.span)), self.text(b.span.to(last.span)));
        Err(Error::new(format!(
            "`{}` in a chain of comparisons needs parentheses",
            operator.symbol()
        ))
        .hint(format!(
            "write `({left}) {word} ({right})`, or put `({})` in parentheses",
            self.text(middle.span)
        )))
    }

    /// `n ^ (n >> 1)` and its rearrangements mean exclusive or in other languages.
    fn refuse_gray_code(&self, operator: Operator, left: &Expr, right: &Expr) -> Result<()> {
        let is_shift = |operator| matches!(operator, Operator::ShiftLeft | Operator::ShiftRight);
        let same = |a: &Expr, b: &Expr| {
            !matches!(a.kind, ExprKind::Literal(_)) && self.text(a.span) == self.text(b.span)
        };
        let shifts = |shift: &Expr, n: &Expr| matches!(&shift.kind, ExprKind::Binary(by, a, _) if is_shift(*by) && same(a, n));
        let corrected = match &left.kind {
            _ if operator == Operator::Power && (shifts(left, right) || shifts(right, left)) => {
                format!("{} xor {}", self.text(left.span), self.text(right.span))
            }
            ExprKind::Binary(Operator::Power, a, b)
                if is_shift(operator) && !left.in_parentheses && same(a, b) =>
            {
                format!("{} xor ({})", self.text(a.span), self.text(b.span.to(right.span)))
            }
            _ => return Ok(()),
        };
        Err(Error::new("`^` is a power, not exclusive or").hint(format!("write `{corrected}`")))
    }
}
