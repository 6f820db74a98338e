//! The children of each node of the resolved tree, in the order in which they are evaluated.

use super::tree::{
    Block, Collection, Comprehension, Expr, ExprKind, Function, Pattern, Place, Range, Statement,
    StatementKind, Step, TextPart,
};
use crate::limits::ensure_stack;

#[derive(Clone, Copy)]
pub enum Node<'a> {
    Statement(&'a Statement),
    Block(&'a Block),
    Expr(&'a Expr),
    Pattern(&'a Pattern),
    Place(&'a Place),
    Function(&'a Function),
}

impl Step {
    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &Expr> {
        let keys = match self {
            Self::Index(index, _) => [Some(index), None],
            Self::Cell(row, column) => [Some(row), Some(column)],
            Self::Field(_) => [None, None],
        };
        keys.into_iter().flatten()
    }
}

impl Place {
    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &Expr> {
        self.steps.iter().flat_map(Step::keys)
    }
}

impl Range {
    pub fn parts(&self) -> impl Iterator<Item = &Expr> {
        [&self.first, &self.last].into_iter().chain(&self.step)
    }
}

impl Comprehension {
    /// The item, and in a map its value.
    pub fn results(&self) -> impl Iterator<Item = &Expr> {
        let value = if let Collection::Map(value) = &self.collection { Some(value) } else { None };
        [&self.item].into_iter().chain(value)
    }
}

impl<'a> Node<'a> {
    pub fn for_each_child(self, visit: &mut dyn FnMut(Self)) {
        ensure_stack(|| match self {
            Self::Statement(statement) => children_of_statement(&statement.kind, visit),
            Self::Expr(expr) => children_of_expression(&expr.kind, visit),
            Self::Block(block) => {
                for statement in &block.statements {
                    visit(Self::Statement(statement));
                }
            }
            Self::Pattern(Pattern::List(items, _)) => {
                for item in items {
                    visit(Self::Pattern(item));
                }
            }
            Self::Pattern(Pattern::Rest(rest)) => visit(Self::Pattern(rest)),
            Self::Pattern(Pattern::Assign(place)) => visit(Self::Place(place)),
            Self::Pattern(_) => {}
            Self::Place(place) => visit_all(place.keys(), visit),
            Self::Function(function) => {
                for parameter in &function.parameters {
                    visit_all(&parameter.default, visit);
                    visit(Self::Pattern(&parameter.pattern));
                }
                visit(Self::Block(&function.body));
            }
        })
    }

    /// Visits it, and then all that is within it.
    pub fn walk(self, visit: &mut dyn FnMut(Self)) {
        visit(self);
        self.for_each_child(&mut |part| part.walk(visit));
    }
}

fn children_of_statement<'a>(kind: &'a StatementKind, visit: &mut dyn FnMut(Node<'a>)) {
    use Node::{Block, Expr, Pattern};
    let parts: &[Node] = match kind {
        StatementKind::Bind(pattern, value) => &[Expr(value), Pattern(pattern)],
        StatementKind::Update(place, _, value) => &[Node::Place(place), Expr(value)],
        StatementKind::Function(_, function) => &[Node::Function(function)],
        StatementKind::For(pattern, items, body) => &[Expr(items), Pattern(pattern), Block(body)],
        StatementKind::While(condition, body) => &[Expr(condition), Block(body)],
        StatementKind::Check(condition, Some(message)) => &[Expr(condition), Expr(message)],
        StatementKind::Check(expr, None)
        | StatementKind::Return(Some(expr))
        | StatementKind::Expression(expr) => &[Expr(expr)],
        StatementKind::Exercise(Some(body)) => &[Block(body)],
        _ => &[],
    };
    for &part in parts {
        visit(part);
    }
}

fn visit_all<'a>(exprs: impl IntoIterator<Item = &'a Expr>, visit: &mut dyn FnMut(Node<'a>)) {
    for expr in exprs {
        visit(Node::Expr(expr));
    }
}

pub fn children_of_expression<'a>(kind: &'a ExprKind, visit: &mut dyn FnMut(Node<'a>)) {
    match kind {
        ExprKind::Constant(_)
        | ExprKind::Variable(_)
        | ExprKind::Builtin(_)
        | ExprKind::Unknown => {}
        ExprKind::Text(parts) => {
            for part in parts {
                if let TextPart::Value(value, format) = part {
                    visit(Node::Expr(value));
                    visit_all(format, visit);
                }
            }
        }
        ExprKind::List(items) | ExprKind::Set(items) => visit_all(items, visit),
        ExprKind::Map(entries) => {
            for (key, value) in entries {
                visit_all([key, value], visit);
            }
        }
        ExprKind::Graph { walks, .. } => {
            for stop in walks.iter().flatten() {
                visit(Node::Expr(&stop.vertex));
                visit_all(&stop.weight, visit);
            }
        }
        ExprKind::Negate(operand) | ExprKind::Not(operand) => visit(Node::Expr(operand)),
        ExprKind::Binary(_, left, right)
        | ExprKind::And(left, right)
        | ExprKind::Or(left, right) => {
            visit(Node::Expr(left));
            visit(Node::Expr(right));
        }
        ExprKind::Compare(first, rest) => {
            visit(Node::Expr(first));
            visit_all(rest.iter().map(|(_, next)| next), visit);
        }
        ExprKind::Range(range) => visit_all(range.parts(), visit),
        ExprKind::Call(callee, arguments) => {
            visit(Node::Expr(callee));
            visit_all(arguments.iter().map(|argument| &argument.value), visit);
        }
        ExprKind::Path(target, steps) => {
            visit(Node::Expr(target));
            for (step, _) in steps {
                visit_all(step.keys(), visit);
            }
        }
        ExprKind::Slice(target, range, _) => {
            visit(Node::Expr(target));
            visit_all(range.parts(), visit);
        }
        ExprKind::Mutate(_, place, arguments, _) => {
            visit(Node::Place(place));
            visit_all(arguments, visit);
        }
        ExprKind::Comprehension(comprehension) => {
            for level in &comprehension.levels {
                visit(Node::Expr(&level.items));
                visit(Node::Pattern(&level.pattern));
                visit_all(&level.filters, visit);
            }
            visit_all(comprehension.results(), visit);
        }
        ExprKind::If(arms, otherwise) => {
            for (condition, block) in arms {
                visit(Node::Expr(condition));
                visit(Node::Block(block));
            }
            if let Some(block) = otherwise {
                visit(Node::Block(block));
            }
        }
        ExprKind::Function(function) => visit(Node::Function(function)),
    }
}
