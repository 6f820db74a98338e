//! Applies precedence to a flat run of operands and operators, by precedence climbing.

use std::iter::Peekable;

use pest::iterators::Pairs;

use super::ast::{Expr, ExprKind, Operator, Range, Relation};
use super::{Builder, MAX_TREE_DEPTH, Pair, Rule, required};
use crate::limits::ensure_stack;
use crate::report::{Error, Hint, Result, Span, grouped};

/// The operands and operators of one expression that are still to be read.
pub(super) type Remaining<'a> = Peekable<Pairs<'a, Rule>>;

/// From loosest to tightest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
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
        // It alone has more than one spelling, since any blanks may part its words.
        Self::spelled(pair.as_str()).unwrap_or(Self::Relation(Relation::NotIn))
    }

    fn spelled(text: &str) -> Option<Self> {
        Some(match text {
            "or" => Self::Or,
            "and" => Self::And,
            ".." => Self::Range,
            "by" => Self::By,
            text if let Some(operator) = Operator::spelled(text) => Self::Operator(operator),
            text => Self::Relation(Relation::spelled(text)?),
        })
    }

    fn precedence(self) -> Precedence {
        match self {
            Self::Or => Precedence::Or,
            Self::And => Precedence::And,
            Self::Relation(_) => Precedence::Compare,
            Self::Range | Self::By => Precedence::Range,
            Self::Operator(Operator::Or) => Precedence::BitOr,
            Self::Operator(Operator::Xor) => Precedence::Xor,
            Self::Operator(Operator::And) => Precedence::BitAnd,
            Self::Operator(Operator::ShiftLeft | Operator::ShiftRight) => Precedence::Shift,
            Self::Operator(Operator::Add | Operator::Subtract) => Precedence::Sum,
            Self::Operator(Operator::Power) => Precedence::Power,
            Self::Operator(_) => Precedence::Product,
        }
    }
}

/// Of a sign that stands between two operands.
pub fn precedence_of_sign(sign: &str) -> Option<Precedence> {
    Infix::spelled(sign).map(Infix::precedence)
}

pub fn precedence_of(operator: &Pair) -> Precedence {
    Infix::of(operator).precedence()
}

impl Builder<'_> {
    pub(super) fn expression(&mut self, pair: Pair) -> Result<Expr> {
        self.tighter_than(Precedence::Any, &mut pair.into_inner().peekable())
    }

    pub(super) fn optional(&mut self, pair: Option<Pair>) -> Result<Option<Expr>> {
        pair.map(|pair| self.expression(pair)).transpose()
    }

    /// Counts one more level of the tree.
    pub(super) fn deeper(&mut self, span: Span) -> Result<()> {
        self.depth += 1;
        if self.depth > MAX_TREE_DEPTH {
            let message =
                format!("an expression nests at most {} operations deep", grouped(MAX_TREE_DEPTH));
            return Err(Error::new(message)
                .at(span)
                .hint("name some of its parts with `let`, or use `sum([...])`"));
        }
        Ok(())
    }

    /// Reads an expression as far as its operators bind tighter than `floor`.
    fn tighter_than(&mut self, floor: Precedence, remaining: &mut Remaining) -> Result<Expr> {
        ensure_stack(|| self.climb(floor, remaining))
    }

    fn climb(&mut self, floor: Precedence, remaining: &mut Remaining) -> Result<Expr> {
        let outer_depth = self.depth;
        let first = required(remaining);
        let start = self.span(&first);
        self.deeper(start)?;
        let mut left = match (first.as_rule(), first.as_str()) {
            (Rule::prefix, "-") => {
                let operand = self.tighter_than(Precedence::Negate, remaining)?;
                let span = start.to(operand.span);
                Expr::new(ExprKind::Negate(Box::new(operand)), span)
            }
            (Rule::prefix, _) if floor > Precedence::Not => {
                return Err(Error::new("`not` cannot stand here")
                    .at(start)
                    .hint("put it in parentheses: `(not ...)`"));
            }
            (Rule::prefix, _) => {
                let operand = self.tighter_than(Precedence::Not, remaining)?;
                let span = start.to(operand.span);
                Expr::new(ExprKind::Not(Box::new(operand)), span)
            }
            _ => self.operand(first, remaining)?,
        };
        while let Some(sign) = remaining.next_if(|sign| precedence_of(sign) > floor) {
            let infix = Infix::of(&sign);
            self.deeper(self.span(&sign))?;
            // Only `^` is above `Negate`, so it alone takes its like on its right: 2^3^2 is 2^9.
            let right = self.tighter_than(infix.precedence().min(Precedence::Negate), remaining)?;
            let span = left.span.to(right.span);
            let kind = self.join(left, infix, right).map_err(|error| error.at(span))?;
            left = Expr::new(kind, span);
        }
        self.depth = outer_depth;
        Ok(left)
    }

    fn join(&self, left: Expr, infix: Infix, right: Expr) -> Result<ExprKind> {
        // Parentheses end a chain of comparisons, and keep a `by` from reaching a range.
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
        let left = self.text(chain.to(a.span));
        let right = self.text(b.span.to(last.span));
        let symbol = operator.symbol();
        let middle = self.text(middle.span);
        let hint = format!("write `({left}) {word} ({right})`, or put `({middle})` in parentheses");
        Err(Error::new(format!("`{symbol}` in a chain of comparisons needs parentheses"))
            .hint(hint))
    }

    /// `n ^ (n >> 1)` and its rearrangements mean exclusive or in other languages.
    fn refuse_gray_code(&self, operator: Operator, left: &Expr, right: &Expr) -> Result<()> {
        let is_shift = |operator| matches!(operator, Operator::ShiftLeft | Operator::ShiftRight);
        let same = |a: &Expr, b: &Expr| {
            !matches!(a.kind, ExprKind::Literal(_)) && self.text(a.span) == self.text(b.span)
        };
        let shifts = |shift: &Expr, n: &Expr| match &shift.kind {
            ExprKind::Binary(operator, shifted, _) => is_shift(*operator) && same(shifted, n),
            _ => false,
        };
        let corrected = match &left.kind {
            _ if operator == Operator::Power && (shifts(left, right) || shifts(right, left)) => {
                format!("{} xor {}", self.text(left.span), self.text(right.span))
            }
            // `n ^ n >> 1`, which has been read as `(n ^ n) >> 1`.
            ExprKind::Binary(Operator::Power, a, b)
                if is_shift(operator) && !left.in_parentheses && same(a, b) =>
            {
                format!("{} xor ({})", self.text(a.span), self.text(b.span.to(right.span)))
            }
            _ => return Ok(()),
        };
        let hint = Hint::new(format!("write `{corrected}`"));
        let hint = hint.correcting(left.span.to(right.span), corrected);
        Err(Error::new("`^` is a power, not exclusive or").hint(hint))
    }
}
