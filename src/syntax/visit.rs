//! The children of each node of the syntax tree.

use super::ast::{Block, Clause, Expr, ExprKind, Place, Statement, StatementKind, Step, TextPart};

pub enum Child<'a> {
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
    fn children(&self) -> Vec<Child<'_>> {
        match &self.kind {
            StatementKind::Assign(pattern, value) => {
                let indexes = pattern.places().into_iter().flat_map(Place::expressions);
                [value].into_iter().chain(indexes).map(Child::Expr).collect()
            }
            StatementKind::Update(place, _, value) => {
                place.expressions().chain([value]).map(Child::Expr).collect()
            }
            StatementKind::Check(condition, message) => {
                [condition].into_iter().chain(message).map(Child::Expr).collect()
            }
            StatementKind::Let(_, expr)
            | StatementKind::Return(Some(expr))
            | StatementKind::Expression(expr) => vec![Child::Expr(expr)],
            StatementKind::For(_, expr, block) | StatementKind::While(expr, block) => {
                vec![Child::Expr(expr), Child::Block(block)]
            }
            StatementKind::Function(function) => {
                let defaults = function.parameters.iter().filter_map(|it| it.default.as_ref());
                defaults.map(Child::Expr).chain([Child::Block(&function.body)]).collect()
            }
            StatementKind::Exercise(exercise) => vec![Child::Block(&exercise.body)],
            _ => Vec::new(),
        }
    }

    /// The statements of the outermost blocks within it.
    pub fn inner_statements(&self) -> Vec<&Self> {
        let mut children = self.children();
        let mut statements = Vec::new();
        while let Some(part) = children.pop() {
            match part {
                Child::Expr(expr) => children.extend(expr.children()),
                Child::Block(block) => statements.extend(&block.statements),
            }
        }
        statements
    }

    /// Every expression within it, each before its own children.
    pub fn expressions(&self) -> Vec<&Expr> {
        let mut children = self.children();
        let mut expressions = Vec::new();
        while let Some(part) = children.pop() {
            match part {
                Child::Expr(expr) => {
                    expressions.push(expr);
                    children.extend(expr.children());
                }
                Child::Block(block) => {
                    children.extend(block.statements.iter().flat_map(Self::children))
                }
            }
        }
        expressions
    }
}

impl Expr {
    pub fn children(&self) -> Vec<Child<'_>> {
        let mut blocks = Vec::new();
        let expressions: Vec<&Self> = match &self.kind {
            ExprKind::Literal(_) | ExprKind::Name(_) => Vec::new(),
            ExprKind::Text(pieces) => {
                let values = pieces.iter().filter_map(|part| match part {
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
            ExprKind::Graph { walks, .. } => {
                let stops = walks.iter().flatten();
                stops.flat_map(|stop| [&stop.vertex].into_iter().chain(&stop.weight)).collect()
            }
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
            ExprKind::Call(callee, arguments) => {
                let values = arguments.iter().map(|argument| &argument.value);
                [&**callee].into_iter().chain(values).collect()
            }
            ExprKind::Method(_, arguments) => {
                arguments.iter().map(|argument| &argument.value).collect()
            }
            ExprKind::Mutate(_, place, arguments) => place.expressions().chain(arguments).collect(),
            ExprKind::Access(target, step) => [vec![&**target], step.expressions()].concat(),
            ExprKind::If(arms, otherwise) => {
                blocks.extend(arms.iter().map(|(_, block)| block).chain(otherwise));
                arms.iter().map(|(condition, _)| condition).collect()
            }
            ExprKind::Function(function) => {
                blocks.push(&function.body);
                function.parameters.iter().filter_map(|it| it.default.as_ref()).collect()
            }
        };
        expressions
            .into_iter()
            .map(Child::Expr)
            .chain(blocks.into_iter().map(Child::Block))
            .collect()
    }
}
