//! From source text to a tree with spans.

pub mod ast;
mod diagnose;
mod expressions;
mod foreign;
mod habits;
mod literals;
mod operators;
mod statements;
pub mod tokens;
pub mod visit;

use pest::Parser;
use pest::error::InputLocation;

use crate::report::{Cause, Error, Result, Source, Span};

pub const DEEPEST_BRACKETS: usize = 200;
/// Operators and calls nest too; this bounds the stack that one expression can use.
const DEEPEST_TREE: usize = 2000;
const LONGEST_SOURCE: usize = 1 << 28;

#[derive(pest_derive::Parser)]
#[grammar = "grammar/layout.pest"]
#[grammar = "grammar/statements.pest"]
#[grammar = "grammar/expressions.pest"]
#[grammar = "grammar/literals.pest"]
struct Grammar;

type Pair<'a> = pest::iterators::Pair<'a, Rule>;

/// Turns pest's pairs into the tree.
struct Builder<'a> {
    source: &'a Source,
    depth: usize,
}

impl Builder<'_> {
    fn span(&self, pair: &Pair) -> Span {
        let start = pair.as_span().start();
        Span::new(self.source.id, start..start + pair.as_str().trim_end().len())
    }

    fn text(&self, span: Span) -> &str {
        self.source.slice(span)
    }
}

/// The next part of a rule, which the grammar promises.
fn part<'a>(parts: &mut impl Iterator<Item = Pair<'a>>) -> Pair<'a> {
    parts.next().expect("the grammar requires this part")
}

/// The statements of a script. After a mistake its statement is blanked out and the rest is read
/// again, so that independent mistakes are reported together.
pub fn parse(source: &Source) -> Result<Vec<ast::Statement>> {
    const MOST_REREADS: usize = 5;
    if source.text.len() > LONGEST_SOURCE {
        return Err(Error::new("a script is at most 256 MiB"));
    }
    let tokens = tokens::scan(&source.text);
    diagnose::check_depth(source, &tokens)?;
    let (mut text, mut errors) = (source.text.clone(), Vec::new());
    while errors.len() < MOST_REREADS {
        let offset = match Grammar::parse(Rule::script, &text) {
            Ok(mut script) => {
                let mut statements = Vec::new();
                for pair in
                    part(&mut script).into_inner().filter(|pair| pair.as_rule() == Rule::statement)
                {
                    match (Builder { source, depth: 0 }).statement(pair) {
                        Ok(statement) => statements.push(statement),
                        Err(error) => errors.push(error),
                    }
                }
                return Error::together(errors).map(|()| statements);
            }
            Err(error) => match error.location {
                InputLocation::Pos(offset) | InputLocation::Span((offset, _)) => offset,
            },
        };
        let (error, statement) = diagnose::explain(source, &tokens, offset);
        let is_last = error.cause == Cause::Unfinished || text[statement.clone()].trim().is_empty();
        errors.push(error);
        if is_last {
            break;
        }
        text.replace_range(statement.clone(), &" ".repeat(statement.len()));
    }
    errors.dedup_by_key(|error| error.span);
    Error::together(errors).map(|()| Vec::new())
}

/// Whether the text could be the name of a variable.
pub fn is_name(text: &str) -> bool {
    Grammar::parse(Rule::name, text).is_ok_and(|found| found.as_str() == text)
}

pub use foreign::{foreign_call, foreign_name};
