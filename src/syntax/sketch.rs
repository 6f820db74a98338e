//! Reads as much as can be read of a text that is being typed, for an editor.
//!
//! `recovery` gives up a whole top-level statement for one mistake, which is just the function that
//! the person is working in. Here such a statement is read again, line by line as its indentation
//! suggests, and what still does not parse is replaced by a stand-in that declares the same names.

use std::ops::Range;

use pest::Parser;

use super::ast::{
    Block, Expr, ExprKind, Function, Literal, Mark, Name, Parameter, Pattern, Place, Statement,
    StatementKind,
};
use super::recovery::{self, next_start};
use super::tokens::{self, Kind, Token};
use super::{Builder, Grammar, Rule, check_limits, indentation, required};
use crate::limits::ensure_stack;
use crate::report::{Error, Result, Source, Span};

/// Each attempt may read to the end of the text, so after this many the rest is left unread.
const MAX_FAILURES: usize = 200;

#[derive(Default)]
pub struct Sketch {
    /// None is `Broken`.
    pub statements: Vec<Statement>,
    pub mistakes: Vec<Error>,
    /// The top-level statements that have those mistakes, whose trees are guesses.
    pub guessed: Vec<Range<usize>>,
    /// The parts of them that are in no tree.
    pub unread: Vec<Range<usize>>,
}

struct Reader<'a> {
    source: &'a Source,
    unread: Vec<Range<usize>>,
    failures: usize,
}

/// Only a text past the limits is an error.
pub fn sketch(source: &Source) -> Result<Sketch> {
    let mut sketch = Sketch::default();
    let mut reader = Reader { source, unread: Vec::new(), failures: 0 };
    check_limits(source)?;
    // Most texts here have a mistake, so no time goes on trying the whole at once.
    let mut statements = recovery::statements(source).into_iter().peekable();
    while let Some(statement) = statements.next() {
        let Some(mistake) = statement.mistake() else {
            sketch.statements.push(statement);
            continue;
        };
        sketch.mistakes.push(mistake.clone());
        let Range { start, end } = statement.span.range();
        let mut end = end.max(reader.extent(start..source.text.len()));
        // After a stray closing bracket, the rest of a body has been taken for the top level.
        while let Some(inner) = statements.next_if(|next| next.span.range().start < end) {
            sketch.mistakes.extend(inner.mistake().cloned());
            end = end.max(inner.span.range().end);
        }
        sketch.statements.extend(reader.statements(start..end));
        sketch.guessed.push(start..end);
    }
    Ok(Sketch { unread: reader.unread, ..sketch })
}

/// The block that a statement ends in.
fn last_block(kind: &mut StatementKind) -> Option<&mut Block> {
    match kind {
        StatementKind::Function(function) => Some(&mut function.body),
        StatementKind::For(_, _, body) | StatementKind::While(_, body) => Some(body),
        StatementKind::Exercise(exercise) => Some(&mut exercise.body),
        StatementKind::Let(_, value)
        | StatementKind::Assign(_, value)
        | StatementKind::Expression(value) => match &mut value.kind {
            ExprKind::Function(function) => Some(&mut function.body),
            ExprKind::If(arms, otherwise) => otherwise.as_mut().or(Some(&mut arms.last_mut()?.1)),
            _ => None,
        },
        _ => None,
    }
}

impl Reader<'_> {
    fn span(&self, range: Range<usize>) -> Span {
        Span::new(self.source.id, range)
    }

    fn statements(&mut self, within: Range<usize>) -> Vec<Statement> {
        let text = &self.source.text[..within.end];
        let mut statements = Vec::new();
        let mut at = within.start;
        while let Some(start) = next_start(text, at) {
            if self.failures >= MAX_FAILURES {
                self.unread.push(start..within.end);
                break;
            }
            let statement = self.first_statement(start, &text[start..]).unwrap_or_else(|| {
                self.failures += 1;
                ensure_stack(|| self.guess(start..self.extent(start..within.end)))
            });
            at = statement.span.range().end;
            statements.push(statement);
        }
        statements
    }

    fn first_statement(&self, offset: usize, text: &str) -> Option<Statement> {
        let pair = required(&mut Grammar::parse(Rule::first_statement, text).ok()?);
        Builder { source: self.source, offset, depth: 0 }.statement(pair).ok()
    }

    /// Where the first statement ends: after the lines that are indented under it, or close it.
    fn extent(&self, within: Range<usize>) -> usize {
        let first_line = self.source.line_around(within.start);
        let margin = indentation(&self.source.text[first_line.clone()]);
        let mut end = first_line.end.min(within.end);
        for line in self.source.text[end..within.end].split('\n').skip(1) {
            let code = line.trim_start();
            let closes = code.starts_with(['}', ')', ']']) || code.starts_with("else");
            let is_inside = indentation(line) > margin || (closes && indentation(line) == margin);
            if !is_inside && !code.is_empty() && !code.starts_with('#') {
                break;
            }
            end += 1 + line.len();
        }
        end
    }

    fn guess(&mut self, range: Range<usize>) -> Statement {
        let span = self.span(range.clone());
        let first_line = range.start..self.source.line_around(range.start).end.min(range.end);
        let mut head = tokens::scan_within(&self.source.text, first_line.clone());
        head.retain(Token::is_code);
        let mut body = Block { statements: Vec::new(), span };
        match head.last().filter(|last| last.kind == Kind::Open && last.text == "{") {
            None => self.unread.push(range),
            Some(brace) => {
                let closed = format!("{}}}", &self.source.text[range.start..=brace.start]);
                let whole_head = |it: &Statement| it.span.range().len() == closed.len();
                let statement = self.first_statement(range.start, &closed).filter(whole_head);
                let Some(mut statement) = statement else {
                    self.unread.push(first_line.clone());
                    body.statements = self.statements(first_line.end..range.end);
                    return self.stand_in(&head, body);
                };
                if let Some(block) = last_block(&mut statement.kind) {
                    block.statements = self.statements(first_line.end..range.end);
                    block.span = span;
                    return Statement { span, ..statement };
                }
                // The brace opens a set, a map or a board.
                self.unread.push(range);
            }
        }
        self.stand_in(&head, body)
    }

    /// Declares what the first line seems to, around the body.
    fn stand_in(&self, head: &[Token], body: Block) -> Statement {
        let span = body.span;
        let hole = || Expr::new(ExprKind::Literal(Literal::Hole), span);
        let is_mark = |token: &&Token| matches!(token.text, "answer" | "hidden" | "given" | "memo");
        let head = &head[head.iter().take_while(is_mark).count()..];
        let kind = match head {
            [keyword, rest @ ..] if keyword.text == "let" => {
                let value = Expr::new(ExprKind::If(vec![(hole(), body)], None), span);
                StatementKind::Let(Pattern::List(self.names(rest), span), value)
            }
            [keyword, rest @ ..] if keyword.text == "for" => {
                StatementKind::For(Pattern::List(self.names(rest), span), hole(), body)
            }
            [keyword, name, rest @ ..] if keyword.text == "fn" && name.kind == Kind::Name => {
                let parameter = |pattern| Parameter { pattern, default: None };
                let close = rest.iter().find(|token| token.kind == Kind::Close && token.depth == 0);
                let end = close.or(rest.last()).unwrap_or(name).range().end;
                StatementKind::Function(Box::new(Function {
                    name: Some(self.name(name)),
                    is_memo: false,
                    parameters: self.names(rest).into_iter().map(parameter).collect(),
                    parameters_span: self.span(name.range().end..end),
                    body,
                    doc: self.source.doc_above(span),
                }))
            }
            _ => StatementKind::While(hole(), body),
        };
        Statement { kind, mark: Mark::Plain, span }
    }

    fn name(&self, token: &Token) -> Name {
        Name { text: token.text.into(), span: self.span(token.range()) }
    }

    /// Those of the pattern or the parameters that some tokens start with.
    fn names(&self, tokens: &[Token]) -> Vec<Pattern> {
        let is_within = |token: &&Token| {
            token.kind == Kind::Name || matches!(token.text, "(" | "[" | "]" | "," | "..")
        };
        let names = tokens.iter().take_while(is_within).filter(|token| token.kind == Kind::Name);
        let place = |name: Name| Place { span: name.span, name, steps: Vec::new() };
        names.map(|token| Pattern::Place(place(self.name(token)))).collect()
    }
}
