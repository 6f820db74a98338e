//! Notes on code that is allowed and runs, but is almost never what its writer meant.

use rustc_hash::FxHashMap;

use super::Resolver;
use super::refusals::hint_to_call;
use super::symbols::{Symbols, VariableId};
use super::tree::{
    Argument, Expr, ExprKind, Operator, Pattern, Program, Relation, Statement, StatementKind,
};
use super::walk::Node;
use crate::report::{Origin, Source, Span, visible};

pub struct Slip {
    /// `None` if it is the entry as a whole.
    pub span: Option<Span>,
    pub text: String,
}

impl Slip {
    pub fn to_note(&self, source: &Source) -> String {
        let Some(span) = self.span else { return self.text.clone() };
        let line = source.line_number(span.start as usize);
        format!("{}:{line}: {}", visible(&source.name()), self.text)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Content {
    /// What `input` gave.
    TypedText,
    Number,
    Unknown,
}

struct Reader<'a> {
    resolver: Resolver<'a>,
    symbols: &'a Symbols,
    /// What each variable was last given, as far as the text has been read.
    contents: FxHashMap<VariableId, Content>,
    slips: Vec<Slip>,
}

pub fn slips(resolver: Resolver, program: &Program, symbols: &Symbols) -> Vec<Slip> {
    if let Origin::Library(_) = resolver.source.origin {
        return Vec::new();
    }
    let mut reader =
        Reader { resolver, symbols, contents: FxHashMap::default(), slips: Vec::new() };
    for top in &program.statements {
        reader.visit(Node::Statement(&top.statement));
    }
    let last = program.statements.last().map(|top| &top.statement);
    match last.map(|last| &last.kind) {
        _ if resolver.options.is_part => {}
        _ if !resolver.options.shows_last => reader.discarded(last),
        Some(StatementKind::Expression(expr))
            if resolver.options.is_interactive
                && let Some(hint) = hint_to_call(expr, symbols) =>
        {
            reader.slips.push(Slip { span: None, text: hint });
        }
        _ => {}
    }
    reader.slips
}

impl Reader<'_> {
    fn note(&mut self, span: Span, text: &str) {
        self.slips.push(Slip { span: Some(span), text: visible(text) });
    }

    fn visit(&mut self, node: Node) {
        node.for_each_child(&mut |child| self.visit(child));
        match node {
            Node::Statement(statement) => self.statement(statement),
            Node::Expr(expr) => self.expression(expr),
            _ => {}
        }
    }

    fn statement(&mut self, statement: &Statement) {
        match &statement.kind {
            StatementKind::Bind(Pattern::Declare(variable), value) => {
                self.contents.insert(variable.id, self.content(value));
            }
            StatementKind::Bind(Pattern::Assign(place), value) if place.steps.is_empty() => {
                self.contents.insert(place.variable.id, self.content(value));
            }
            StatementKind::For(_, items, body) => {
                self.range_in_brackets(items);
                self.discarded(body.statements.last());
            }
            StatementKind::While(_, body) => self.discarded(body.statements.last()),
            _ => {}
        }
    }

    fn expression(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Compare(left, rest)
                if let [(Relation::Equal | Relation::NotEqual, right)] = &rest[..] =>
            {
                self.typed_beside_number(left, right, "never equals a number");
            }
            ExprKind::Binary(Operator::Multiply, left, right) => {
                self.typed_beside_number(left, right, "is repeated by `*`");
            }
            ExprKind::Call(_, arguments) => {
                for [first, second] in arguments.array_windows::<2>() {
                    self.thousands(first, second);
                }
            }
            _ => {}
        }
    }

    fn content(&self, expr: &Expr) -> Content {
        match &expr.kind {
            ExprKind::Constant(value) if value.is_number() => Content::Number,
            ExprKind::Variable(variable) => {
                self.contents.get(&variable.id).copied().unwrap_or(Content::Unknown)
            }
            ExprKind::Binary(_, left, right)
                if [left, right].iter().all(|side| self.content(side) == Content::Number) =>
            {
                Content::Number
            }
            ExprKind::Call(callee, arguments) if let ExprKind::Builtin(builtin) = callee.kind => {
                let takes_range = matches!(
                    &arguments[..],
                    [Argument { value: Expr { kind: ExprKind::Range(_), .. }, .. }]
                );
                match builtin.name() {
                    "input" => Content::TypedText,
                    "random" if takes_range => Content::Number,
                    _ => Content::Unknown,
                }
            }
            _ => Content::Unknown,
        }
    }

    /// `reply == 42`, where `reply` is what `input` gave.
    fn typed_beside_number(&mut self, left: &Expr, right: &Expr, consequence: &str) {
        for (text, other) in [(left, right), (right, left)] {
            if self.content(text) == Content::TypedText && self.content(other) == Content::Number {
                let code = self.resolver.quote(text.span);
                let note = format!(
                    "`input` gives text, which {consequence}; `int({code})` reads a number from it"
                );
                self.note(text.span, &note);
            }
        }
    }

    /// `print(1,000)`.
    fn thousands(&mut self, first: &Argument, second: &Argument) {
        let source = self.resolver.source;
        let left = source.slice(first.value.span);
        let right = source.slice(second.value.span);
        let is_one_number = left.ends_with(|c: char| c.is_ascii_digit())
            && first.value.span.end + 1 == second.value.span.start
            && right.starts_with('0')
            && right.bytes().take_while(u8::is_ascii_digit).count() == 3;
        if is_one_number {
            let note = "this comma parts two arguments; a thousand is written `1000` or `1_000`";
            self.note(second.value.span, note);
        }
    }

    /// `for i in [1..10]`.
    fn range_in_brackets(&mut self, items: &Expr) {
        if let ExprKind::List(list) = &items.kind
            && let [range @ Expr { kind: ExprKind::Range(_), .. }] = &list[..]
        {
            let range = self.resolver.quote(range.span);
            let note = format!("`[{range}]` is a list of one item; to count, write `in {range}`");
            self.note(items.span, &note);
        }
    }

    /// The last statement of a loop or a file, whose value nothing takes.
    fn discarded(&mut self, last: Option<&Statement>) {
        let Some(StatementKind::Expression(expr)) = last.map(|last| &last.kind) else { return };
        let code = self.resolver.quote(expr.span);
        let note = match &expr.kind {
            ExprKind::If(arms, otherwise) => {
                for block in arms.iter().map(|(_, block)| block).chain(otherwise) {
                    self.discarded(block.statements.last());
                }
                return;
            }
            _ if let Some(hint) = hint_to_call(expr, self.symbols) => hint,
            ExprKind::Binary(_, left, _) if let Some(variable) = left.as_variable() => {
                let name = &variable.name.text;
                format!(
                    "this value is never used; \
                     `{name} = {code}` keeps it, and `print({code})` shows it"
                )
            }
            ExprKind::Binary(..) | ExprKind::Variable(_) => {
                format!("this value is never used; `print({code})` shows it")
            }
            _ => return,
        };
        self.note(expr.span, &note);
    }
}
