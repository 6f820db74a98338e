//! The direct parts of each piece of the resolved tree, in the order in which they are worked out.

use super::tree::{
    Block, Collection, Comprehension, Expr, ExprKind, Function, Pattern, Place, Range, Statement,
    StatementKind, Step, TextPart,
};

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
    pub fn each_part(self, visit: &mut dyn FnMut(Self)) {
        match self {
            Self::Statement(statement) => parts_of_statement(&statement.kind, visit),
            Self::Expr(expr) => parts_of_expression(&expr.kind, visit),
            Self::Block(block) => block.statements.iter().map(Self::Statement).for_each(visit),
            Self::Pattern(Pattern::List(items, _)) => {
                items.iter().map(Self::Pattern).for_each(visit)
            }
            Self::Pattern(Pattern::Assign(place)) => visit(Self::Place(place)),
            Self::Pattern(_) => {}
            Self::Place(place) => place.keys().map(Self::Expr).for_each(visit),
            Self::Function(function) => {
                for parameter in &function.parameters {
                    parameter.default.iter().map(Self::Expr).for_each(&mut *visit);
                    visit(Self::Pattern(&parameter.pattern));
                }
                visit(Self::Block(&function.body));
            }
        }
    }

    /// Visits it, and then all that is within it.
    pub fn each(self, visit: &mut dyn FnMut(Self)) {
        visit(self);
        self.each_part(&mut |part| part.each(visit));
    }
}

fn parts_of_statement<'a>(kind: &'a StatementKind, visit: &mut dyn FnMut(Node<'a>)) {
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
    parts.iter().copied().for_each(visit);
}

pub fn parts_of_expression<'a>(kind: &'a ExprKind, visit: &mut dyn FnMut(Node<'a>)) {
    let mut expr = |expr: &'a Expr| visit(Node::Expr(expr));
    match kind {
        ExprKind::Constant(_)
        | ExprKind::Variable(_)
        | ExprKind::Builtin(_)
        | ExprKind::Unknown => {}
        ExprKind::Text(parts) => {
            for part in parts {
                if let TextPart::Value(value, format) = part {
                    [value].into_iter().chain(format).for_each(&mut expr);
                }
            }
        }
        ExprKind::List(items) | ExprKind::Set(items) => items.iter().for_each(expr),
        ExprKind::Map(entries) => {
            entries.iter().flat_map(|(key, value)| [key, value]).for_each(expr)
        }
        ExprKind::Graph { walks, .. } => {
            let stops = walks.iter().flatten();
            stops.flat_map(|stop| [&stop.vertex].into_iter().chain(&stop.weight)).for_each(expr)
        }
        ExprKind::Negate(operand) | ExprKind::Not(operand) => expr(operand),
        ExprKind::Binary(_, left, right)
        | ExprKind::And(left, right)
        | ExprKind::Or(left, right) => {
            expr(left);
            expr(right);
        }
        ExprKind::Compare(first, rest) => {
            expr(first);
            rest.iter().for_each(|(_, next)| expr(next));
        }
        ExprKind::Range(range) => range.parts().for_each(expr),
        ExprKind::Call(callee, arguments) => {
            expr(callee);
            arguments.iter().for_each(|argument| expr(&argument.value));
        }
        ExprKind::Path(target, steps) => {
            expr(target);
            steps.iter().flat_map(|(step, _)| step.keys()).for_each(expr);
        }
        ExprKind::Slice(target, range, _) => {
            [&**target].into_iter().chain(range.parts()).for_each(expr)
        }
        ExprKind::Mutate(_, place, arguments, _) => {
            visit(Node::Place(place));
            arguments.iter().map(Node::Expr).for_each(visit);
        }
        ExprKind::Comprehension(comprehension) => {
            for level in &comprehension.levels {
                visit(Node::Expr(&level.items));
                visit(Node::Pattern(&level.pattern));
                level.filters.iter().map(Node::Expr).for_each(&mut *visit);
            }
            comprehension.results().map(Node::Expr).for_each(visit);
        }
        ExprKind::If(arms, otherwise) => {
            for (condition, block) in arms {
                visit(Node::Expr(condition));
                visit(Node::Block(block));
            }
            otherwise.iter().map(Node::Block).for_each(visit);
        }
        ExprKind::Function(function) => visit(Node::Function(function)),
    }
}
