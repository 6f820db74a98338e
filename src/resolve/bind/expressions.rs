//! Binding expressions, and making values of the literals among them.

use super::names::Purpose;
use super::{Binder, FrameKind};
use crate::limits::ensure_stack;
use crate::report::Span;
use crate::resolve::symbols::Role;
use crate::resolve::tree::{
    Argument, Collection, Comprehension, Effects, Expr, ExprKind, ForClause, GraphVertex, Range,
    StatementKind, Step, TextPart,
};
use crate::resolve::walk::{Node, children_of_expression};
use crate::syntax::ast::{self, Literal, Operator};
use crate::value::index::Counting;
use crate::value::{Board, Tag, Value, arithmetic, number};

fn effects_of(node: Node) -> Effects {
    let mut effects = match node {
        Node::Expr(expr) => return expr.effects,
        // Making a function does not run it.
        Node::Function(_) => return Effects::None,
        Node::Place(_) => return Effects::Changes,
        // Walking a lazy sequence runs its code.
        Node::Statement(it) if matches!(it.kind, StatementKind::For(..)) => Effects::Calls,
        _ => Effects::None,
    };
    node.for_each_child(&mut |part| effects = effects.max(effects_of(part)));
    effects
}

/// An expression, with its effects worked out from those of its children.
fn with_effects(kind: ExprKind, span: Span) -> Expr {
    let runs_code = matches!(kind, ExprKind::Call(..) | ExprKind::Comprehension(_));
    let mut effects = if runs_code { Effects::Calls } else { Effects::None };
    children_of_expression(&kind, &mut |part| effects = effects.max(effects_of(part)));
    Expr { kind, span, effects }
}

fn constant(expr: &Expr) -> Option<Value> {
    if let ExprKind::Constant(value) = &expr.kind { Some(value.clone()) } else { None }
}

/// Arithmetic on short numbers that are written out, such as `10^9 + 7`, unless it is an error.
fn folded(operator: Operator, left: &Expr, right: &Expr) -> Option<Value> {
    let short = |expr| constant(expr).filter(|value| value.is_number() && value.size() == 1);
    let left = short(left)?;
    let right = short(right)?;
    // Folding must stay cheap, since the code may never run.
    let may_be_long = matches!(operator, Operator::Power | Operator::ShiftLeft)
        && !matches!(right, Value::Int(-128..=128));
    if may_be_long { None } else { arithmetic::apply(operator, &left, &right).ok() }
}

impl Binder<'_> {
    pub(super) fn expression(&mut self, expr: &ast::Expr) -> Expr {
        ensure_stack(|| with_effects(self.kind(expr), expr.span))
    }

    pub(super) fn optional(&mut self, expr: &Option<ast::Expr>) -> Option<Expr> {
        expr.as_ref().map(|expr| self.expression(expr))
    }

    fn boxed(&mut self, expr: &ast::Expr) -> Box<Expr> {
        Box::new(self.expression(expr))
    }

    fn all(&mut self, exprs: &[ast::Expr]) -> Vec<Expr> {
        exprs.iter().map(|expr| self.expression(expr)).collect()
    }

    fn kind(&mut self, expr: &ast::Expr) -> ExprKind {
        use ast::ExprKind as Ast;
        match &expr.kind {
            Ast::Literal(literal) => ExprKind::Constant(self.literal(literal)),
            Ast::Name(name) => self.look_up(name, Purpose::Read),
            Ast::Text(parts) => ExprKind::Text(parts.iter().map(|it| self.text_part(it)).collect()),
            Ast::List(items) => {
                let items = self.all(items);
                // A list of literals is built once, and shared.
                match items.iter().map(constant).collect::<Option<Vec<_>>>() {
                    Some(known) if !known.is_empty() => ExprKind::Constant(known.into()),
                    _ => ExprKind::List(items),
                }
            }
            Ast::Set(members) => ExprKind::Set(self.all(members)),
            Ast::Map(entries) => {
                let entry = |(key, value): &(_, _)| (self.expression(key), self.expression(value));
                ExprKind::Map(entries.iter().map(entry).collect())
            }
            Ast::Comprehension(inner) => self.comprehension(inner, false),
            Ast::Graph { directed, walks } => {
                let mut stop = |it: &ast::GraphVertex| GraphVertex {
                    vertex: self.expression(&it.vertex),
                    weight: self.optional(&it.weight),
                };
                let walks = walks.iter().map(|walk| walk.iter().map(&mut stop).collect()).collect();
                ExprKind::Graph { directed: *directed, walks }
            }
            Ast::Negate(inner) => {
                let inner = self.boxed(inner);
                let negated = constant(&inner).and_then(|value| number::negate(&value).ok());
                negated.map_or(ExprKind::Negate(inner), ExprKind::Constant)
            }
            Ast::Not(inner) => ExprKind::Not(self.boxed(inner)),
            Ast::Binary(operator, left, right) => {
                let left = self.boxed(left);
                let right = self.boxed(right);
                folded(*operator, &left, &right)
                    .map_or(ExprKind::Binary(*operator, left, right), ExprKind::Constant)
            }
            Ast::And(left, right) => ExprKind::And(self.boxed(left), self.boxed(right)),
            Ast::Or(left, right) => ExprKind::Or(self.boxed(left), self.boxed(right)),
            Ast::Compare(first, rest) => {
                let first = self.boxed(first);
                let rest = rest.iter().map(|(relation, next)| (*relation, self.expression(next)));
                ExprKind::Compare(first, rest.collect())
            }
            Ast::Range(range) => ExprKind::Range(self.range(range)),
            Ast::Call(callee, arguments) => {
                let callee = self.expression(callee);
                self.call(callee, arguments)
            }
            Ast::Method(name, arguments) => {
                let callee = with_effects(self.look_up(name, Purpose::Method), name.span);
                self.call(callee, arguments)
            }
            Ast::Mutate(mutation, place, arguments) => {
                let counting =
                    arguments.first().map_or(Counting::FromStart, |it| self.counting(it));
                let place = self.place(place, true);
                // They are bound even if the place is refused, for their own mistakes.
                let arguments = self.all(arguments);
                match place {
                    Some(place) => {
                        ExprKind::Mutate(*mutation, Box::new(place), arguments, counting)
                    }
                    None => ExprKind::Unknown,
                }
            }
            Ast::Access(target, step) => self.part(target, step, expr.span),
            Ast::If(arms, otherwise) => {
                let arm =
                    |(condition, block): &(_, _)| (self.expression(condition), self.block(block));
                let arms = arms.iter().map(arm).collect();
                let otherwise = otherwise.as_ref().map(|block| self.block(block));
                ExprKind::If(arms, otherwise)
            }
            Ast::Function(function) => ExprKind::Function(self.function(function)),
        }
    }

    fn literal(&mut self, written: &Literal) -> Value {
        match written {
            Literal::None => Value::None,
            Literal::Boolean(truth) => (*truth).into(),
            Literal::Hole => Value::Hole,
            Literal::Integer(n) => n.clone().into(),
            Literal::Float(x) => number::float(*x).expect("the parser takes only finite floats"),
            Literal::String(text) => self.symbols.interned(text),
            Literal::Permutation(permutation) => permutation.clone().into(),
            Literal::Board(rows) => {
                let mut cell = |cell: &Option<Literal>| cell.as_ref().map(|it| self.literal(it));
                let rows = rows.iter().map(|row| row.iter().map(&mut cell).collect()).collect();
                Board::from_rows(rows).expect("the parser takes only rows of one length").into()
            }
        }
    }

    fn text_part(&mut self, part: &ast::TextPart) -> TextPart {
        match part {
            ast::TextPart::Fixed(text) => TextPart::Fixed(text.clone()),
            ast::TextPart::Value(value, format) => {
                TextPart::Value(self.expression(value), self.optional(format))
            }
        }
    }

    fn range(&mut self, range: &ast::Range) -> Box<Range> {
        let first = self.expression(&range.first);
        let last = self.expression(&range.last);
        Box::new(Range { first, last, step: self.optional(&range.step) })
    }

    /// A minus sign that is written at the front of an index counts from the end.
    fn counting(&self, index: &ast::Expr) -> Counting {
        let is_signed = self.resolver.source.slice(index.span).starts_with('-');
        if is_signed { Counting::FromEnd } else { Counting::FromStart }
    }

    pub(super) fn step(&mut self, step: &ast::Step) -> Step {
        match step {
            ast::Step::Index(index) => Step::Index(self.expression(index), self.counting(index)),
            ast::Step::Cell(row, column) => {
                Step::Cell(self.expression(row), self.expression(column))
            }
            ast::Step::Field(name) => Step::Field(self.symbols.interned(&name.text)),
        }
    }

    /// Steps in a row become one path, so that the values between them need never be copied out.
    fn part(&mut self, target: &ast::Expr, step: &ast::Step, span: Span) -> ExprKind {
        let target = self.expression(target);
        if let ast::Step::Index(ast::Expr { kind: ast::ExprKind::Range(range), .. }) = step {
            let counting = [&range.first, &range.last].map(|end| self.counting(end));
            return ExprKind::Slice(Box::new(target), self.range(range), counting);
        }
        let step = self.step(step);
        match target.kind {
            ExprKind::Path(root, mut steps)
                if step.keys().all(|key| key.effects == Effects::None) =>
            {
                steps.push((step, span));
                ExprKind::Path(root, steps)
            }
            _ => ExprKind::Path(Box::new(target), vec![(step, span)]),
        }
    }

    fn call(&mut self, callee: Expr, arguments: &[ast::Argument]) -> ExprKind {
        let consumes = match &callee.kind {
            ExprKind::Builtin(builtin) => !builtin.is(Tag::KeepsSequence),
            ExprKind::Variable(variable) => self.symbols[variable.id].role == Role::Library,
            _ => false,
        };
        let argument = |ast::Argument { name, value }: &ast::Argument| {
            let kind = match &value.kind {
                ast::ExprKind::Comprehension(inner) => self.comprehension(inner, consumes),
                _ => self.kind(value),
            };
            let span = name.as_ref().map_or(value.span, |name| name.span.to(value.span));
            let name = name.as_ref().map(|it| it.text.clone());
            Argument { name, value: with_effects(kind, value.span), span }
        };
        ExprKind::Call(Box::new(callee), arguments.iter().map(argument).collect())
    }

    fn comprehension(&mut self, written: &ast::Comprehension, is_consumed: bool) -> ExprKind {
        let inside = |this: &mut Self| {
            let levels = this.levels(&written.clauses);
            let item = this.expression(&written.item);
            let value = this.optional(&written.value);
            (levels, item, value)
        };
        let ((levels, item, value), collection) = match written.collection {
            ast::Collection::Lazy if is_consumed => {
                let (parts, _) = self.in_frame(FrameKind::Consumed, inside);
                (parts, Collection::Consumed)
            }
            ast::Collection::Lazy => {
                let code = self.symbols.new_code();
                let (parts, frame) = self.in_frame(FrameKind::Lazy, inside);
                (parts, Collection::Lazy(self.routine(code, frame)))
            }
            ast::Collection::Set => (self.in_scope(inside), Collection::Set),
            ast::Collection::List | ast::Collection::Map => {
                (self.in_scope(inside), Collection::List)
            }
        };
        // Only a map has a value, which its `Collection` holds.
        let collection = value.map_or(collection, Collection::Map);
        ExprKind::Comprehension(Box::new(Comprehension { collection, levels, item }))
    }

    fn levels(&mut self, clauses: &[ast::Clause]) -> Vec<ForClause> {
        let mut levels: Vec<ForClause> = Vec::new();
        for clause in clauses {
            match clause {
                ast::Clause::For(pattern, items) => {
                    let items = self.expression(items);
                    let pattern = self.declared(pattern, Role::Loop);
                    levels.push(ForClause { pattern, items, filters: Vec::new() });
                }
                ast::Clause::If(condition) => {
                    let condition = self.expression(condition);
                    levels.last_mut().expect("the first clause is a `for`").filters.push(condition);
                }
            }
        }
        levels
    }
}
