//! The direct parts of each piece of the tree, in the order in which they are evaluated.

use super::ast::{Block, Clause, Expr, ExprKind, Place, Statement, StatementKind, Step, TextPart};

pub enum Part<'a> {
    Expr(&'a Expr),
    Block(&'a Block),
}

impl Step {
    pub fn expressions(&self) -> Vec<&Expr> {
        match self {
            Self::Index(index) => vec![index],
            Self::Cell(row, column) => vec![row, column],
            Self::Field(_) => Vec::new(),
        }
    }
}

impl Place {
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        self.steps.iter().flat_map(Step::expressions)
    }
}

impl Statement {
    fn parts(&self) -> Vec<Part<'_>> {
        match &self.kind {
            StatementKind::Assign(pattern, value) => {
                let indexes = pattern.places().into_iter().flat_map(Place::expressions);
                [value].into_iter().chain(indexes).map(Part::Expr).collect()
            }
            StatementKind::Update(place, _, value) => {
                place.expressions().chain([value]).map(Part::Expr).collect()
            }
            StatementKind::Check(condition, message) => {
                [condition].into_iter().chain(message).map(Part::Expr).collect()
            }
            StatementKind::Let(_, expr)
            | StatementKind::Return(Some(expr))
            | StatementKind::Expression(expr) => vec![Part::Expr(expr)],
            StatementKind::For(_, expr, block) | StatementKind::While(expr, block) => {
                vec![Part::Expr(expr), Part::Block(block)]
            }
            StatementKind::Function(function) => {
                let defaults = function.parameters.iter().filter_map(|it| it.default.as_ref());
                defaults.map(Part::Expr).chain([Part::Block(&function.body)]).collect()
            }
            StatementKind::Exercise(exercise) => vec![Part::Block(&exercise.body)],
            _ => Vec::new(),
        }
    }

    /// The statements of the outermost blocks within it.
    pub fn inner_statements(&self) -> Vec<&Self> {
        let mut parts = self.parts();
        let mut statements = Vec::new();
        while let Some(part) = parts.pop() {
            match part {
                Part::Expr(expr) => parts.extend(expr.parts()),
                Part::Block(block) => statements.extend(&block.statements),
            }
        }
        statements
    }

    /// Every expression within it, each before its own parts.
    pub fn expressions(&self) -> Vec<&Expr> {
        let mut parts = self.parts();
        let mut expressions = Vec::new();
        while let Some(part) = parts.pop() {
            match part {
                Part::Expr(expr) => {
                    expressions.push(expr);
                    parts.extend(expr.parts());
                }
                Part::Block(block) => parts.extend(block.statements.iter().flat_map(Self::parts)),
            }
        }
        expressions
    }
}

impl Expr {
    pub fn parts(&self) -> Vec<Part<'_>> {
        let mut blocks = Vec::new();
        let expressions: Vec<&Self> = match &self.kind {
            ExprKind::Literal(_) | ExprKind::Name(_) => Vec::new(),
            ExprKind::Text(parts) => {
                let values = parts.iter().filter_map(|part| match part {
                    TextPart::Value(value, format) => Some([value].into_iter().chain(format)),
                    TextPart::Fixed(_) => None,
                });
                values.flatten().collect()
            }
            ExprKind::List(items) | ExprKind::Set(items) => items.iter().collect(),
            ExprKind::Map(entries) => {
                entries.iter().flat_map(|(key, value)| [key, value]).collect()
            }
            ExprKind::Comprehension(comprehension) => {
                let clauses = comprehension
                    .clauses
                    .iter()
                    .map(|(Clause::For(_, expr) | Clause::If(expr))| expr);
                clauses.chain([&comprehension.item]).chain(&comprehension.value).collect()
            }
            ExprKind::Graph { walks, .. } => walks
                .iter()
                .flatten()
                .flat_map(|stop| [&stop.vertex].into_iter().chain(&stop.weight))
                .collect(),
            ExprKind::Negate(operand) | ExprKind::Not(operand) => vec![operand],
            ExprKind::Binary(_, left, right)
            | ExprKind::And(left, right)
            | ExprKind::Or(left, right) => {
                vec![left, right]
            }
            ExprKind::Compare(first, rest) => {
                [&**first].into_iter().chain(rest.iter().map(|(_, next)| next)).collect()
            }
            ExprKind::Range(range) => {
                [&range.first, &range.last].into_iter().chain(&range.step).collect()
            }
            ExprKind::Call(callee, arguments) => [&**callee]
                .into_iter()
                .chain(arguments.iter().map(|argument| &argument.value))
                .collect(),
            ExprKind::Method(_, arguments) => {
                arguments.iter().map(|argument| &argument.value).collect()
            }
            ExprKind::Mutate(_, place, arguments) => place.expressions().chain(arguments).collect(),
            ExprKind::Part(target, step) => [vec![&**target], step.expressions()].concat(),
            ExprKind::If(arms, otherwise) => {
                blocks.extend(arms.iter().map(|(_, block)| block).chain(otherwise));
                arms.iter().map(|(condition, _)| condition).collect()
            }
            ExprKind::Function(function) => {
                blocks.push(&function.body);
                function
                    .parameters
                    .iter()
                    .filter_map(|parameter| parameter.default.as_ref())
                    .collect()
            }
        };
        expressions.into_iter().map(Part::Expr).chain(blocks.into_iter().map(Part::Block)).collect()
    }
}
