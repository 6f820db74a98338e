//! From source text to a tree with spans.

pub mod ast;
mod diagnose;
mod expressions;
mod foreign;
#[cfg(not(target_family = "wasm"))]
pub mod format;
mod grouping;
mod line;
mod literals;
mod mistakes;
mod operators;
mod recovery;
pub mod remedies;
pub mod sketch;
mod statements;
pub mod tokens;
pub mod visit;

use pest::Parser;
use pest::error::InputLocation;

use crate::limits::ensure_stack;
use crate::report::{Cause, Error, Result, Source, Span};
pub use foreign::{foreign_call, foreign_name, missing_name, product_written_out, respelled};

pub const MAX_BRACKET_DEPTH: usize = 200;
/// Operators and calls nest too; this bounds the stack that one expression can use.
const MAX_TREE_DEPTH: usize = 2000;
const MAX_SOURCE_BYTES: usize = 1 << 28;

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
    /// Where the text that pest was given starts in the source.
    offset: usize,
    depth: usize,
}

impl Builder<'_> {
    fn span(&self, pair: &Pair) -> Span {
        let start = self.offset + pair.as_span().start();
        Span::new(self.source.id, start..start + pair.as_str().trim_end().len())
    }

    fn text(&self, span: Span) -> &str {
        self.source.slice(span)
    }
}

/// The next child of a rule, where the grammar guarantees one.
fn required<'a>(parts: &mut impl Iterator<Item = Pair<'a>>) -> Pair<'a> {
    parts.next().expect("the grammar requires this part")
}

/// In bytes.
fn indentation(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

fn failure_offset(error: &pest::error::Error<Rule>) -> usize {
    let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
    offset
}

/// Where the grammar fails on a text whose depth has been checked, if it does.
fn first_failure(text: &str) -> Option<usize> {
    Grammar::parse(Rule::script, text).err().map(|error| failure_offset(&error))
}

/// What comes of giving pest the whole text at once.
enum Parsed {
    Statements(Vec<ast::Statement>),
    /// Where the grammar first fails.
    FailedAt(usize),
}

fn check_limits(source: &Source) -> Result<()> {
    if source.text.len() > MAX_SOURCE_BYTES {
        return Err(Error::new("a script is at most 256 MiB"));
    }
    // pest recurses for each bracket, so the depth is checked before it starts.
    diagnose::check_depth(source, &tokens::scan(&source.text))
}

fn parse_whole(source: &Source) -> Result<Parsed> {
    check_limits(source)?;
    let script = match Grammar::parse(Rule::script, &source.text) {
        Ok(mut pairs) => required(&mut pairs),
        Err(error) => return Ok(Parsed::FailedAt(failure_offset(&error))),
    };
    let pairs = script.into_inner().filter(|pair| pair.as_rule() == Rule::statement);
    let build = |pair| Builder { source, offset: 0, depth: 0 }.statement(pair);
    // Asked once here, since otherwise each expression could need a stack of its own.
    let built: Result<_> = ensure_stack(|| pairs.map(build).collect());
    // Building stops at its first mistake. Recovery finds that one again, and the others too.
    let statements = built.unwrap_or_else(|_| recovery::statements(source));
    Ok(Parsed::Statements(statements))
}

/// The statements of a script, or its independent mistakes together.
pub fn parse(source: &Source) -> Result<Vec<ast::Statement>> {
    let statements = match parse_whole(source)? {
        Parsed::Statements(statements) => statements,
        Parsed::FailedAt(offset) => {
            // More lines may mend it all, and the prompt must know that.
            let first = diagnose::explain(source, &tokens::scan(&source.text), offset);
            if first.cause == Cause::Unfinished {
                return Err(first);
            }
            recovery::statements(source)
        }
    };
    let mistakes = statements.iter().filter_map(ast::Statement::mistake).cloned().collect();
    Error::together(mistakes)?;
    Ok(statements)
}

/// The statements of a script, of which those that cannot be read are `Broken`. Only a text past
/// the limits is an error.
pub fn parse_with_recovery(source: &Source) -> Result<Vec<ast::Statement>> {
    match parse_whole(source)? {
        Parsed::Statements(statements) => Ok(statements),
        Parsed::FailedAt(_) => Ok(recovery::statements(source)),
    }
}

/// Whether the text could be the name of a variable.
pub fn is_name(text: &str) -> bool {
    Grammar::parse(Rule::name, text).is_ok_and(|found| found.as_str() == text)
}

fn is_number(text: &str) -> bool {
    Grammar::parse(Rule::number, text).is_ok_and(|found| found.as_str() == text)
}
