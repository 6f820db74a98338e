//! Builds operands: brackets, calls, indexes, comprehensions and `if`.

use super::ast::{
    Argument, Clause, Collection, Comprehension, Expr, ExprKind, Literal, Mutation, Step,
};
use super::operators::Remaining;
use super::{Builder, Pair, Rule, required};
use crate::report::{Error, Hint, Result};

impl Builder<'_> {
    /// A primary, with the calls, indexes and fields that follow it.
    pub(super) fn operand(&mut self, primary: Pair, remaining: &mut Remaining) -> Result<Expr> {
        let mut expr = self.primary(primary)?;
        let is_postfix =
            |pair: &Pair| matches!(pair.as_rule(), Rule::arguments | Rule::index | Rule::member);
        while let Some(pair) = remaining.next_if(is_postfix) {
            let span = expr.span.to(self.span(&pair));
            self.deeper(span)?;
            let kind = match pair.as_rule() {
                Rule::arguments => self.call(expr, pair).map_err(|error| error.at(span))?,
                Rule::index => ExprKind::Access(Box::new(expr), Box::new(self.index(pair)?)),
                _ => self.member(expr, pair)?,
            };
            expr = Expr::new(kind, span);
        }
        Ok(expr)
    }

    fn index(&mut self, pair: Pair) -> Result<Step> {
        let mut parts = pair.into_inner();
        let first = self.expression(required(&mut parts))?;
        Ok(match self.optional(parts.next())? {
            Some(column) => Step::Cell(first, column),
            None => Step::Index(first),
        })
    }

    pub(super) fn primary(&mut self, pair: Pair) -> Result<Expr> {
        let span = self.span(&pair);
        let kind = match pair.as_rule() {
            Rule::name => ExprKind::Name(self.name(&pair)),
            Rule::group => {
                let inner = self.expression(required(&mut pair.into_inner()))?;
                return Ok(Expr { span, in_parentheses: true, ..inner });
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
        match &callee.kind {
            // Books write fixed points as cycles of one, as in `(1 2)(3)`.
            ExprKind::Literal(Literal::Permutation(_))
                if !callee.in_parentheses
                    && let [only] = arguments.as_slice()
                    && let ExprKind::Literal(_) = only.value.kind =>
            {
                let cycles = self.text(callee.span);
                let point = self.text(only.value.span);
                let hint = format!(
                    "leave fixed points out: `{cycles}`; to apply it, write `({cycles})({point})`"
                );
                Err(Error::new(format!("`({point})` could be a fixed point or a call")).hint(hint))
            }
            ExprKind::Literal(Literal::Integer(_) | Literal::Float(_)) => {
                let end = callee.span.end as usize;
                let hint = self.source.hint_to_write(end..end, " * ");
                Err(Error::new("a product needs its `*`").hint(hint))
            }
            _ => Ok(ExprKind::Call(Box::new(callee), arguments)),
        }
    }

    fn member(&mut self, target: Expr, pair: Pair) -> Result<ExprKind> {
        let mut parts = pair.into_inner();
        let name = self.name(&required(&mut parts));
        let Some(arguments) = parts.next() else {
            return Ok(ExprKind::Access(Box::new(target), Box::new(Step::Field(name))));
        };
        let mut arguments = self.arguments(arguments)?;
        let Some(mutation) = Mutation::spelled(&name.text) else {
            arguments.insert(0, Argument { name: None, value: target });
            return Ok(ExprKind::Method(name, arguments));
        };
        if let Some(named) = arguments.iter().find_map(|argument| argument.name.as_ref()) {
            let message = format!("`{}` takes no named argument", name.text);
            return Err(Error::new(message).at(named.span));
        }
        let values = arguments.into_iter().map(|argument| argument.value).collect();
        Ok(ExprKind::Mutate(mutation, Box::new(self.place(target)?), values))
    }

    fn arguments(&mut self, pair: Pair) -> Result<Vec<Argument>> {
        let pairs = pair.into_inner();
        let mut arguments = Vec::<Argument>::new();
        let is_alone = pairs.len() == 1;
        for pair in pairs {
            let span = self.span(&pair);
            let mut parts = pair.into_inner().peekable();
            let name =
                parts.next_if(|pair| pair.as_rule() == Rule::word).map(|word| self.name(&word));
            let mut value = self.expression(required(&mut parts))?;
            if let Some(clauses) = parts.next() {
                let whole = value.span.to(span);
                if !is_alone || name.is_some() {
                    let list = format!("[{}]", self.text(whole));
                    return Err(Error::new("a lazy comprehension must be the only argument")
                        .at(whole)
                        .hint(
                            Hint::new(format!("make it a list: `{list}`")).correcting(whole, list),
                        ));
                }
                let kind = self.comprehension(Collection::Lazy, value, None, clauses)?;
                value = Expr::new(kind, whole);
            }
            let mut earlier = arguments.iter().rev().map_while(|argument| argument.name.as_ref());
            match &name {
                None if earlier.next().is_some() => {
                    return Err(Error::new("named arguments come last")
                        .at(span)
                        .hint("move this one to the front, or name it"));
                }
                Some(name)
                    if let Some(duplicate) =
                        earlier.find(|duplicate| duplicate.text == name.text) =>
                {
                    return Err(Error::new(format!("`{}` is given twice", name.text))
                        .at(name.span)
                        .also(duplicate.span, "first here"));
                }
                _ => arguments.push(Argument { name, value }),
            }
        }
        Ok(arguments)
    }

    fn comprehension(
        &mut self,
        collection: Collection,
        item: Expr,
        value: Option<Expr>,
        pair: Pair,
    ) -> Result<ExprKind> {
        let mut clauses = Vec::new();
        for clause in pair.into_inner() {
            let rule = clause.as_rule();
            let mut parts = clause.into_inner();
            if rule == Rule::for_clause {
                let pattern = self.pattern(required(&mut parts))?;
                let items = self.expression(required(&mut parts))?;
                clauses.push(Clause::For(pattern, items));
            } else {
                let condition = self.expression(required(&mut parts))?;
                clauses.push(Clause::If(condition));
            }
        }
        Ok(ExprKind::Comprehension(Box::new(Comprehension { collection, item, value, clauses })))
    }

    fn list(&mut self, pair: Pair) -> Result<ExprKind> {
        let mut items = Vec::new();
        for pair in pair.into_inner() {
            if pair.as_rule() == Rule::clauses {
                // The grammar allows clauses only after the first item.
                return self.comprehension(Collection::List, items.remove(0), None, pair);
            }
            items.push(self.expression(pair)?);
        }
        Ok(ExprKind::List(items))
    }

    fn braces(&mut self, pair: Pair) -> Result<ExprKind> {
        let mut entries: Vec<(Expr, Option<Expr>)> = Vec::new();
        for pair in pair.into_inner() {
            if pair.as_rule() == Rule::clauses {
                let (key, value) = entries.remove(0);
                let collection = if value.is_some() { Collection::Map } else { Collection::Set };
                return self.comprehension(collection, key, value, pair);
            }
            let span = self.span(&pair);
            let mut parts = pair.into_inner();
            let key = self.expression(required(&mut parts))?;
            let value = self.optional(parts.next())?;
            if let Some((_, first_value)) = entries.first()
                && first_value.is_some() != value.is_some()
            {
                return Err(Error::new("braces hold either a set or a map")
                    .at(span)
                    .hint("give every key a value, or none"));
            }
            entries.push((key, value));
        }
        // Empty braces are a map.
        if let Some((_, None)) = entries.first() {
            let members = entries.into_iter().map(|(member, _)| member);
            return Ok(ExprKind::Set(members.collect()));
        }
        let entries = entries
            .into_iter()
            .map(|(key, value)| (key, value.expect("every key has a value if the first has")));
        Ok(ExprKind::Map(entries.collect()))
    }

    fn if_else(&mut self, pair: Pair) -> Result<ExprKind> {
        let mut parts = pair.into_inner().peekable();
        let mut arms = Vec::new();
        while let Some(condition) = parts.next_if(|pair| pair.as_rule() == Rule::expression) {
            let condition = self.expression(condition)?;
            let body = self.block(required(&mut parts))?;
            arms.push((condition, body));
        }
        let otherwise = parts.next().map(|block| self.block(block)).transpose()?;
        Ok(ExprKind::If(arms, otherwise))
    }
}
