//! Builds statements, functions and patterns.

use super::ast::{
    Block, Exercise, Expr, ExprKind, Function, Literal, Mark, Name, Operator, Parameter, Pattern,
    Place, Statement, StatementKind, Step,
};
use super::{Builder, Pair, Rule, required};
use crate::report::{Error, Result, Span};

impl Builder<'_> {
    pub(super) fn statement(&mut self, pair: Pair) -> Result<Statement> {
        let span = self.span(&pair);
        let mut parts = pair.into_inner().peekable();
        let is_mark =
            |pair: &Pair| matches!(pair.as_rule(), Rule::answer | Rule::hidden | Rule::given);
        let mark = match parts.next_if(is_mark).map(|mark| mark.as_rule()) {
            Some(Rule::answer) => Mark::Answer,
            Some(Rule::given) => Mark::Given,
            Some(_) => Mark::Hidden,
            None => Mark::Plain,
        };
        let pair = required(&mut parts);
        let rule = pair.as_rule();
        let mut parts = pair.into_inner();
        let kind = match rule {
            Rule::let_statement => {
                let pattern = self.pattern(required(&mut parts))?;
                let value = self.expression(required(&mut parts))?;
                StatementKind::Let(pattern, value)
            }
            Rule::function => {
                let doc = self.source.doc_above(span);
                StatementKind::Function(Box::new(Function { doc, ..self.function(parts)? }))
            }
            Rule::for_loop => {
                let pattern = self.pattern(required(&mut parts))?;
                let items = self.expression(required(&mut parts))?;
                let body = self.block(required(&mut parts))?;
                StatementKind::For(pattern, items, body)
            }
            Rule::while_loop => {
                let condition = self.expression(required(&mut parts))?;
                let body = self.block(required(&mut parts))?;
                StatementKind::While(condition, body)
            }
            Rule::check => {
                let condition = self.expression(required(&mut parts))?;
                let message = self.optional(parts.next())?;
                StatementKind::Check(condition, message)
            }
            Rule::use_file => StatementKind::Use(self.fixed_string(required(&mut parts))?),
            Rule::return_statement => StatementKind::Return(self.optional(parts.next())?),
            Rule::break_statement => StatementKind::Break,
            Rule::continue_statement => StatementKind::Continue,
            Rule::exercise => StatementKind::Exercise(Box::new(self.exercise(parts)?)),
            Rule::hint => StatementKind::Hint(self.fixed_string(required(&mut parts))?),
            _ => self.assignment(parts)?,
        };
        Ok(Statement { kind, mark, span })
    }

    pub(super) fn block(&mut self, pair: Pair) -> Result<Block> {
        let span = self.span(&pair);
        let statements = pair.into_inner().map(|pair| self.statement(pair));
        Ok(Block { statements: statements.collect::<Result<_>>()?, span })
    }

    /// A `fn`, named or not, or a `=>`.
    pub(super) fn function<'p>(
        &mut self,
        parts: impl Iterator<Item = Pair<'p>>,
    ) -> Result<Function> {
        // The optional parts, `memo` and the name, come first, so the parts are read from the end.
        let parts: Vec<_> = parts.collect();
        let mut backwards = parts.into_iter().rev();
        let body = required(&mut backwards);
        let head = required(&mut backwards);
        let name = backwards.next().map(|name| self.name(&name));
        let is_memo = backwards.next().is_some();
        let parameters_span = self.span(&head);
        let parameters = match head.as_rule() {
            Rule::parameters => {
                head.into_inner().map(|pair| self.parameter(pair)).collect::<Result<_>>()?
            }
            _ => vec![Parameter { pattern: self.pattern(head)?, default: None }],
        };
        let body = match body.as_rule() {
            Rule::block => self.block(body)?,
            _ => {
                let span = self.span(&body);
                let kind = StatementKind::Expression(self.expression(body)?);
                Block { statements: vec![Statement { kind, mark: Mark::Plain, span }], span }
            }
        };
        Ok(Function { name, is_memo, parameters, parameters_span, body, doc: String::new() })
    }

    fn parameter(&mut self, pair: Pair) -> Result<Parameter> {
        let mut parts = pair.into_inner();
        let pattern = self.pattern(required(&mut parts))?;
        let default = self.optional(parts.next())?;
        Ok(Parameter { pattern, default })
    }

    pub(super) fn name(&self, pair: &Pair) -> Name {
        Name { text: pair.as_str().into(), span: self.span(pair) }
    }

    pub(super) fn pattern(&self, pair: Pair) -> Result<Pattern> {
        let span = self.span(&pair);
        Ok(match pair.as_rule() {
            Rule::list_pattern => {
                let mut rests = pair.clone().into_inner().filter(|it| it.as_rule() == Rule::rest);
                if let Some(second) = rests.nth(1) {
                    return Err(Error::new("a pattern has at most one `..`")
                        .at(self.span(&second))
                        .hint("two could share the items in several ways"));
                }
                let items = pair.into_inner().map(|item| self.pattern(item));
                Pattern::List(items.collect::<Result<_>>()?, span)
            }
            Rule::rest => {
                let name = pair.into_inner().next().map(|name| self.pattern(name)).transpose()?;
                Pattern::Rest(Box::new(name.unwrap_or(Pattern::Ignore)))
            }
            _ if pair.as_str() == "_" => Pattern::Ignore,
            _ => Pattern::Place(Place { name: self.name(&pair), steps: Vec::new(), span }),
        })
    }

    fn assignment<'p>(
        &mut self,
        mut parts: impl Iterator<Item = Pair<'p>>,
    ) -> Result<StatementKind> {
        let left = required(&mut parts);
        if left.as_rule() == Rule::list_pattern {
            let pattern = self.pattern(left)?;
            let value = self.expression(required(&mut parts.skip(1)))?;
            return Ok(StatementKind::Assign(pattern, value));
        }
        let left = self.expression(left)?;
        let Some(sign) = parts.next() else { return Ok(StatementKind::Expression(left)) };
        let value = self.expression(required(&mut parts))?;
        Ok(match Operator::spelled(sign.as_str().trim_end_matches('=')) {
            Some(operator) => StatementKind::Update(self.place(left)?, operator, value),
            None => StatementKind::Assign(self.target(left)?, value),
        })
    }

    /// The left side of an assignment, which the grammar reads as an expression.
    fn target(&self, expr: Expr) -> Result<Pattern> {
        Ok(match expr.kind {
            ExprKind::Name(name) if &*name.text == "_" => Pattern::Ignore,
            ExprKind::List(items) => {
                let targets = items.into_iter().map(|item| self.target(item));
                Pattern::List(targets.collect::<Result<_>>()?, expr.span)
            }
            _ => Pattern::Place(self.place(expr)?),
        })
    }

    pub(super) fn place(&self, mut expr: Expr) -> Result<Place> {
        let span = expr.span;
        let mut steps = Vec::new();
        loop {
            let refusal =
                Error::new("only a variable, or a part of one, can be changed").at(expr.span);
            match expr.kind {
                ExprKind::Name(name) => {
                    // The outermost access was met first, but is the last step.
                    steps.reverse();
                    return Ok(Place { name, steps, span });
                }
                ExprKind::Access(_, step)
                    if matches!(*step, Step::Index(Expr { kind: ExprKind::Range(_), .. })) =>
                {
                    return Err(refusal
                        .label("a slice is a copy")
                        .hint("join the parts, as in `xs = xs[1..2] + more`"));
                }
                ExprKind::Access(target, step) => {
                    steps.push(*step);
                    expr = *target;
                }
                ExprKind::Call(..) => {
                    let call = self.text(expr.span);
                    return Err(refusal.hint(format!(
                        "name it with `let value = {call}`, or define `fn {call} {{ ... }}`"
                    )));
                }
                _ => {
                    return Err(refusal.hint(
                        "to compare, use `==`; to change a value, first name it with `let`",
                    ));
                }
            }
        }
    }

    fn exercise<'p>(&mut self, parts: impl Iterator<Item = Pair<'p>>) -> Result<Exercise> {
        let mut parts = parts.peekable();
        let title = self.fixed_string(required(&mut parts))?;
        let mut worth = Exercise::PARTS_OF_A_POINT;
        let mut is_partial = false;
        let mut forbidden = Vec::new();
        while let Some(option) = parts.next_if(|pair| pair.as_rule() == Rule::option) {
            let mut option = option.into_inner();
            let name = self.name(&required(&mut option));
            let value = self.expression(required(&mut option))?;
            match (&*name.text, value.kind) {
                ("points", ExprKind::Literal(Literal::Integer(n))) => {
                    let points: u32 = n.try_into().map_err(|_| bad_option(value.span))?;
                    worth = u64::from(points) * Exercise::PARTS_OF_A_POINT;
                }
                ("points", ExprKind::Literal(Literal::Float(points))) => {
                    let scale = Exercise::PARTS_OF_A_POINT as f64;
                    let nearest = (points * scale).round();
                    // The round trip holds only if the number has no more places than the scale.
                    if nearest / scale != points || points > f64::from(u32::MAX) {
                        return Err(bad_option(value.span).label("at most 6 places"));
                    }
                    worth = nearest as u64;
                }
                ("partial", ExprKind::Literal(Literal::Boolean(truth))) => is_partial = truth,
                ("forbid", ExprKind::List(items)) => {
                    for item in items {
                        let ExprKind::Name(name) = item.kind else {
                            return Err(bad_option(item.span));
                        };
                        forbidden.push(name);
                    }
                }
                _ => return Err(bad_option(name.span.to(value.span))),
            }
        }
        let body = self.block(required(&mut parts))?;
        Ok(Exercise { title, parts: worth, is_partial, forbidden, body })
    }
}

fn bad_option(span: Span) -> Error {
    let message = "an exercise takes `points:` with a number such as 2 or 0.5, \
                   `partial: true`, and `forbid:` with a list of built-ins";
    let hint = "write `exercise \"Title\", points: 2, forbid: [to_base, digits] { ... }`";
    Error::new(message).at(span).hint(hint)
}
