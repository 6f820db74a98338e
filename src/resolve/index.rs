//! Where each name is declared, visible and used, as the resolved tree has it.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::bans::built_in_name;
use super::symbols::{Role, Symbols, VariableId};
use super::tree::{
    Argument, Expr, ExprKind, Function, Name, Pattern, Program, Statement, StatementKind, Variable,
};
use super::walk::Node;
use crate::report::Span;
use crate::value::{Builtin, Usage};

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

pub enum Callee {
    BuiltIn(&'static Builtin),
    Own(Rc<Function>),
}

/// A call of a function that is known before the script runs.
pub struct KnownCall {
    pub callee: Callee,
    /// Of the function's name.
    pub span: Span,
    pub argument_count: usize,
    /// Of the last arguments.
    pub names: Vec<Name>,
}

/// Of one source.
#[derive(Default)]
pub struct Index {
    /// In the order of the text. A named argument is a mention of its parameter.
    pub mentions: Vec<Mention>,
    /// Each variable that it declares, and where that can be named.
    pub scopes: Vec<(VariableId, Span)>,
    pub calls: Vec<KnownCall>,
    /// The named arguments of the other calls.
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
            indexer.call(callee, arguments);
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

    fn known(&self, callee: &Expr) -> Option<Callee> {
        Some(match &callee.kind {
            ExprKind::Builtin(builtin) if builtin.usage != Usage::Constant => {
                Callee::BuiltIn(builtin)
            }
            ExprKind::Variable(variable) if self.symbols[variable.id].changed_at.is_none() => {
                Callee::Own(self.functions.get(&variable.id)?.clone())
            }
            ExprKind::Function(function) => Callee::Own(function.clone()),
            _ => return None,
        })
    }

    fn call(&mut self, callee: &Expr, arguments: &[Argument]) {
        let known = self.known(callee);
        let mut names = Vec::new();
        for argument in arguments {
            let Some(text) = &argument.name else { continue };

            let span = Span { end: argument.span.start + text.len() as u32, ..argument.span };
            let name = Name { text: text.clone(), span };
            names.push(name.clone());
            match &known {
                Some(Callee::Own(function)) => self.named_argument(function, &name),
                _ if built_in_name(callee, self.symbols).is_some() => {}
                _ => self.index.loose_arguments.push(name),
            }
        }
        let span = callee.span;
        let argument_count = arguments.len();
        self.index.calls.extend(known.map(|callee| KnownCall {
            callee,
            span,
            argument_count,
            names,
        }));
    }

    fn named_argument(&mut self, function: &Function, name: &Name) {
        for parameter in &function.parameters {
            if let Pattern::Declare(variable) = &parameter.pattern
                && variable.name.text == name.text
            {
                self.index
                    .mentions
                    .push(Mention { span: name.span, meaning: Meaning::Own(variable.id) });
            }
        }
    }
}
