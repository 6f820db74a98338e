//! Where each name is declared, visible and used, as the resolved tree has it.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::symbols::{Role, Symbols, VariableId};
use super::tree::{
    Argument, Expr, ExprKind, Function, Name, Pattern, Program, Statement, StatementKind, Variable,
};
use super::walk::Node;
use crate::report::Span;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Meaning {
    Own(VariableId),
    BuiltIn,
}

#[derive(Clone, Copy)]
pub struct Mention {
    pub span: Span,
    pub meaning: Meaning,
}

/// Of one source.
#[derive(Default)]
pub struct Index {
    /// In the order of the text. A named argument is a mention of its parameter.
    pub mentions: Vec<Mention>,
    /// Each variable that it declares, and where that can be named.
    pub scopes: Vec<(VariableId, Span)>,
    /// Named arguments to a function that is not known before the script runs.
    pub loose_arguments: Vec<Name>,
}

/// What each `fn` is, and each variable that a `let` gives a function.
pub type Functions = FxHashMap<VariableId, Rc<Function>>;

struct Indexer<'a> {
    symbols: &'a Symbols,
    functions: &'a mut Functions,
    index: Index,
    /// They wait until every function has been met.
    calls: Vec<(&'a Expr, &'a [Argument])>,
}

impl Index {
    /// Adds the program's functions to those of the files that it uses.
    pub fn of(
        program: &Program,
        whole: Span,
        symbols: &Symbols,
        functions: &mut Functions,
    ) -> Self {
        let mut indexer = Indexer { symbols, functions, index: Self::default(), calls: Vec::new() };
        for top in &program.statements {
            indexer.visit(Node::Statement(&top.statement), whole);
        }
        for (callee, arguments) in std::mem::take(&mut indexer.calls) {
            indexer.named_arguments(callee, arguments);
        }
        let mut index = indexer.index;
        index.mentions.sort_unstable_by_key(|mention| mention.span.start);
        index
    }

    /// A cursor just after a name is on it too.
    pub fn mention_at(&self, offset: usize) -> Option<Mention> {
        let after = self.mentions.partition_point(|it| it.span.range().start <= offset);
        self.mentions[..after].last().copied().filter(|it| offset <= it.span.range().end)
    }
}

impl<'a> Indexer<'a> {
    /// `scope` is where a variable that is declared here would be visible.
    fn visit(&mut self, node: Node<'a>, scope: Span) {
        let scope = match node {
            Node::Statement(statement) => self.statement(statement, scope),
            Node::Block(block) => block.span,
            Node::Expr(expr) => {
                self.expression(expr);
                expr.span
            }
            Node::Pattern(Pattern::Declare(variable)) => return self.declare(variable, scope),
            Node::Place(place) => {
                self.mention(&place.variable);
                scope
            }
            // Its body may reach past its expression, where that is only sketched.
            Node::Function(function) => function.parameters_span.to(function.body.span),
            Node::Pattern(_) => scope,
        };
        node.for_each_child(&mut |child| self.visit(child, scope));
    }

    /// Gives the scope of the patterns in it.
    fn statement(&mut self, statement: &Statement, block: Span) -> Span {
        match &statement.kind {
            StatementKind::Function(variable, function) => {
                self.declare(variable, block);
                self.functions.insert(variable.id, function.clone());
            }
            StatementKind::Bind(pattern, value) => {
                if let (Pattern::Declare(variable), ExprKind::Function(function)) =
                    (pattern, &value.kind)
                {
                    self.functions.insert(variable.id, function.clone());
                }
                return Span { start: statement.span.end, ..block };
            }
            _ => {}
        }
        statement.span
    }

    fn expression(&mut self, expr: &'a Expr) {
        match &expr.kind {
            ExprKind::Variable(variable) => self.mention(variable),
            ExprKind::Builtin(_) => {
                self.index.mentions.push(Mention { span: expr.span, meaning: Meaning::BuiltIn })
            }
            ExprKind::Call(callee, arguments) => self.calls.push((callee, arguments)),
            _ => {}
        }
    }

    fn declare(&mut self, variable: &Variable, scope: Span) {
        self.index.scopes.push((variable.id, scope));
        self.mention(variable);
    }

    fn mention(&mut self, variable: &Variable) {
        let meaning = match self.symbols[variable.id].role {
            Role::Library => Meaning::BuiltIn,
            _ => Meaning::Own(variable.id),
        };
        self.index.mentions.push(Mention { span: variable.name.span, meaning });
    }

    fn named_arguments(&mut self, callee: &Expr, arguments: &[Argument]) {
        let function = match &callee.kind {
            ExprKind::Builtin(_) => return,
            ExprKind::Variable(variable) => match &self.symbols[variable.id] {
                symbol if symbol.role == Role::Library => return,
                symbol if symbol.changed_at.is_some() => None,
                _ => self.functions.get(&variable.id),
            },
            ExprKind::Function(function) => Some(function),
            _ => None,
        };
        for argument in arguments {
            let Some(text) = &argument.name else { continue };
            let span = Span { end: argument.span.start + text.len() as u32, ..argument.span };
            let Some(function) = function else {
                self.index.loose_arguments.push(Name { text: text.clone(), span });
                continue;
            };
            for parameter in &function.parameters {
                if let Pattern::Declare(variable) = &parameter.pattern
                    && variable.name.text == *text
                {
                    self.index.mentions.push(Mention { span, meaning: Meaning::Own(variable.id) });
                }
            }
        }
    }
}
