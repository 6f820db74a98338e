//! Builds operands: brackets, calls, indexes, comprehensions and `if`.

use super::ast::{
    Argument, Clause, Collection, Comprehension, Expr, ExprKind, Literal, Mutation, Step,
};
use super::operators::Run;
use super::{Builder, Pair, Rule, part};
use crate::report::{Error, Result};

impl Builder<'_> {
    /// A primary, with the calls, indexes and fields that follow it.
    pub(super) fn operand(&mut self, primary: Pair, run: &mut Run) -> Result<Expr> {
        let mut expr = self.primary(primary)?;
        while let Some(pair) = run
            .next_if(|pair| matches!(pair.as_rule(), Rule::arguments | Rule::index | Rule::member))
        {
            let span = expr.span.to(self.span(&pair));
            self.deeper(span)?;
            let kind = match pair.as_rule() {
                Rule::arguments => self.call(expr, pair).map_err(|error| error.at(span))?,
                Rule::index => {
                    let mut parts = pair.into_inner();
                    let step =
                        match (self.expression(part(&mut parts))?, self.optional(parts.next())?) {
                            (row, Some(column)) => Step::Cell(row, column),
                            (index, None) => Step::Index(index),
                        };
                    ExprKind::Part(Box::new(expr), Box::new(step))
                }
                _ => self.member(expr, pair)?,
            };
            expr = Expr::new(kind, span);
        }
        Ok(expr)
    }

    pub(super) fn primary(&mut self, pair: Pair) -> Result<Expr> {
        let span = self.span(&pair);
        let kind = match pair.as_rule() {
            Rule::name => ExprKind::Name(self.name(&pair)),
            Rule::group => {
                return Ok(Expr {
                    span,
                    in_parentheses: true,
                    ..self.expression(part(&mut pair.into_inner()))?
                });
            }
            Rule::lambda | Rule::anonymous => {
                ExprKind::Function(Box::new(self.function(pair.into_inner())?))
            }
            Rule::list => self.list(pair)?,
            Rule::braces => self.braces(pair)?,
            Rule::if_else => self.if_else(pair)?,
            _ => self.literal(pair).map_err(|error| error.at(span))?,
        };
        Ok(Expr::new(kind, span))
    }

    fn call(&mut self, callee: Expr, pair: Pair) -> Result<ExprKind> {
        let arguments = self.arguments(pair)?;
        match (&callee.kind, arguments.as_slice()) {
            (
                ExprKind::Literal(Literal::Permutation(_)),
                [Argument { value: point @ Expr { kind: ExprKind::Literal(_), .. }, .. }],
            ) if !callee.in_parentheses => {
                let (cycles, point) = (self.text(callee.span), self.text(point.span));
                Err(Error::new(format!("`({point})` could be a fixed point or a call"))
                    .hint(format!("leave fixed points out: `{cycles}`; to apply it, write `({cycles})({point})`")))
            }
            (ExprKind::Literal(Literal::Integer(_) | Literal::Float(_)), _) => {
                Err(Error::new("a number cannot be called")
                    .hint(format!("to multiply, write `{} * (...)`", self.text(callee.span))))
            }
            _ => Ok(ExprKind::Call(Box::new(callee), arguments)),
        }
    }

    fn member(&mut self, target: Expr, pair: Pair) -> Result<ExprKind> {
        let mut parts = pair.into_inner();
        let name = self.name(&part(&mut parts));
        let Some(arguments) = parts.next() else {
            return Ok(ExprKind::Part(Box::new(target), Box::new(Step::Field(name))));
        };
        let mut arguments = self.arguments(arguments)?;
        let Some(mutation) = Mutation::spelled(&name.text) else {
            arguments.insert(0, Argument { name: None, value: target });
            return Ok(ExprKind::Method(name, arguments));
        };
        if let Some(named) = arguments.iter().find_map(|argument| argument.name.as_ref()) {
            return Err(
                Error::new(format!("`{}` takes no named argument", name.text)).at(named.span)
            );
        }
        let values = arguments.into_iter().map(|argument| argument.value).collect();
        Ok(ExprKind::Mutate(mutation, Box::new(self.place(target)?), values))
    }

    fn arguments(&mut self, pair: Pair) -> Result<Vec<Argument>> {
        let (pairs, mut arguments) = (pair.into_inner(), Vec::<Argument>::new());
        let is_alone = pairs.len() == 1;
        for pair in pairs {
            let (span, mut parts) = (self.span(&pair), pair.into_inner().peekable());
            let name =
                parts.next_if(|pair| pair.as_rule() == Rule::word).map(|word| self.name(&word));
            let mut value = self.expression(part(&mut parts))?;
            if let Some(clauses) = parts.next() {
                let whole = value.span.to(span);
                if !is_alone || name.is_some() {
                    return Err(Error::new("a lazy comprehension must be the only argument")
                        .at(whole)
                        .hint(format!("make it a list: `[{}]`", self.text(whole))));
                }
                value =
                    Expr::new(self.comprehension(Collection::Lazy, (value, None), clauses)?, whole);
            }
            let mut earlier = arguments.iter().rev().map_while(|argument| argument.name.as_ref());
            match &name {
                None if earlier.next().is_some() => {
                    return Err(Error::new("named arguments come last")
                        .at(span)
                        .hint("move this one to the front, or name it"));
                }
                Some(name) if let Some(twin) = earlier.find(|twin| twin.text == name.text) => {
                    return Err(Error::new(format!("`{}` is given twice", name.text))
                        .at(name.span)
                        .also(twin.span, "first here"));
                }
                _ => arguments.push(Argument { name, value }),
            }
        }
        Ok(arguments)
    }

    fn comprehension(
        &mut self,
        collection: Collection,
        (item, value): (Expr, Option<Expr>),
        pair: Pair,
    ) -> Result<ExprKind> {
        let mut clauses = Vec::new();
        for clause in pair.into_inner() {
            let (rule, mut parts) = (clause.as_rule(), clause.into_inner());
            clauses.push(match rule {
                Rule::for_clause => {
                    Clause::For(self.pattern(part(&mut parts)), self.expression(part(&mut parts))?)
                }
                _ => Clause::If(self.expression(part(&mut parts))?),
            });
        }
        Ok(ExprKind::Comprehension(Box::new(Comprehension { collection, item, value, clauses })))
    }

    fn list(&mut self, pair: Pair) -> Result<ExprKind> {
        let mut items = Vec::new();
        for pair in pair.into_inner() {
            if pair.as_rule() == Rule::clauses {
                return self.comprehension(Collection::List, (items.remove(0), None), pair);
            }
            items.push(self.expression(pair)?);
        }
        Ok(ExprKind::List(items))
    }

    fn braces(&mut self, pair: Pair) -> Result<ExprKind> {
        let mut entries: Vec<(Expr, Option<Expr>)> = Vec::new();
        for pair in pair.into_inner() {
            if pair.as_rule() == Rule::clauses {
                let collection =
                    if entries[0].1.is_some() { Collection::Map } else { Collection::Set };
                return self.comprehension(collection, entries.remove(0), pair);
            }
            let (span, mut parts) = (self.span(&pair), pair.into_inner());
            let entry = (self.expression(part(&mut parts))?, self.optional(parts.next())?);
            if entries.first().is_some_and(|first| first.1.is_some() != entry.1.is_some()) {
                return Err(Error::new("braces hold either a set or a map")
                    .at(span)
                    .hint("give every key a value, or none"));
            }
            entries.push(entry);
        }
        Ok(match entries.first() {
            Some((_, None)) => {
                ExprKind::Set(entries.into_iter().map(|(member, _)| member).collect())
            }
            _ => ExprKind::Map(
                entries.into_iter().filter_map(|(key, value)| Some((key, value?))).collect(),
            ),
        })
    }

    fn if_else(&mut self, pair: Pair) -> Result<ExprKind> {
        let (mut parts, mut arms) = (pair.into_inner().peekable(), Vec::new());
        while let Some(condition) = parts.next_if(|pair| pair.as_rule() == Rule::expression) {
            arms.push((self.expression(condition)?, self.block(part(&mut parts))?));
        }
        Ok(ExprKind::If(arms, parts.next().map(|block| self.block(block)).transpose()?))
    }
}
