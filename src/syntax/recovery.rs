//! Reads a text that has mistakes one top-level statement at a time, so that a mistake spoils only
//! the statement that it is in.
//!
//! A statement that does not parse may lack a closing bracket, so its brackets cannot say where it
//! ends. It ends where they close, or else before the next line that looks like a fresh start. A
//! block without braces, as in Python, ends with its indentation.

use pest::Parser;

use super::ast::{Broken, Mark, Name, Statement, StatementKind};
use super::tokens::{self, Kind, Token};
use super::{Builder, Grammar, Rule, diagnose, first_failure, indentation, mistakes, required};
use crate::report::{Error, Source, Span};

/// Each attempt may read to the end of the text, so after this many the rest counts as one.
const MAX_MISTAKES: usize = 100;

/// These stand only at the top level, or nearly always do, so no statement reaches past one.
const TOP_LEVEL_OPENINGS: [&str; 6] =
    ["answer fn ", "answer let ", "answer memo ", "given let ", "exercise \"", "hidden exercise "];

/// Every statement in order; those that cannot be read are `Broken`.
pub fn statements(source: &Source) -> Vec<Statement> {
    let mut statements = Vec::new();
    let mut failures = 0;
    let mut at = 0;
    while let Some(start) = next_start(&source.text, at) {
        let rest = &source.text[start..];
        let (end, error) = match Grammar::parse(Rule::first_statement, rest) {
            Ok(mut pairs) => {
                let pair = required(&mut pairs);
                let end = start + pair.as_str().len();
                let mut builder = Builder { source, offset: start, depth: 0 };
                match builder.statement(pair) {
                    Ok(statement) => {
                        statements.push(statement);
                        at = end;
                        continue;
                    }
                    Err(error) => (end, mistakes::misplaced_equals(source, error)),
                }
            }
            Err(_) => {
                failures += 1;
                let length =
                    if failures < MAX_MISTAKES { extent(source, start) } else { rest.len() };
                (start + length, explain(source, start, start + length))
            }
        };
        statements.push(broken(source, start, end, error));
        at = end;
    }
    statements
}

/// Passes over spaces, separators and comments.
pub fn next_start(text: &str, at: usize) -> Option<usize> {
    let mut rest = &text[at..];
    loop {
        rest = rest.trim_start_matches([' ', '\t', '\n', ';']);
        if !rest.starts_with('#') {
            return (!rest.is_empty()).then(|| text.len() - rest.len());
        }
        rest = &rest[rest.find('\n')?..];
    }
}

/// Where the first line after the first one starts that passes the test.
fn line_where(text: &str, test: impl Fn(&str) -> bool) -> usize {
    let mut starts = text.match_indices('\n').map(|(newline, _)| newline + 1);
    starts.find(|&start| test(&text[start..])).unwrap_or(text.len())
}

/// The length of a statement that does not parse.
fn extent(source: &Source, start: usize) -> usize {
    let margin = indentation(&source.text[source.line_around(start).start..]);
    let opens_with = |line: &str, words: &[&str]| {
        words.iter().any(|word| line[indentation(line)..].starts_with(word))
    };
    let rest = &source.text[start..];
    let limit = line_where(rest, |line| opens_with(line, &TOP_LEVEL_OPENINGS));
    let rest = &rest[..limit];
    let tokens = tokens::scan(rest);
    let is_end = |index: &usize| {
        let token = &tokens[*index];
        let goes_on =
            tokens.get(index + 1).is_some_and(|next| matches!(next.text, "else" | "." | "{"));
        token.depth == 0 && (token.text == ";" || token.kind == Kind::Newline) && !goes_on
    };
    match (1..tokens.len()).find(is_end) {
        Some(end) if tokens[end].kind == Kind::Newline && opens_unbraced_block(&tokens[..end]) => {
            unbraced_extent(rest, margin, tokens[end].start)
        }
        Some(end) => {
            // A `}` that is left over belongs to a `{` that this statement lacks.
            let left_over = tokens[end..].iter().take_while(|it| !it.is_code() || it.text == "}");
            let last = left_over.filter(|token| token.is_code()).last();
            last.map_or(tokens[end].start, |brace| brace.range().end)
        }
        // The brackets never close, so only the indentation is left to go by.
        None => line_where(rest, |line| {
            indentation(line) <= margin
                && opens_with(line, &["fn ", "memo ", "let ", "check ", "use ", "hidden "])
        }),
    }
}

/// Whether a line is the head of a block, but has no brace.
fn opens_unbraced_block(line: &[Token]) -> bool {
    let first = line.first().map_or("", |first| first.text);
    let last = line.iter().rfind(|token| token.is_code()).map_or("", |last| last.text);
    let is_head = matches!(first, "if" | "else" | "for" | "while" | "fn" | "def" | "repeat");
    matches!(last, ":" | "then" | "do") || (is_head && last != "}")
}

/// The length of a statement whose block is marked by indentation, or by words such as `end`.
fn unbraced_extent(text: &str, margin: usize, head_end: usize) -> usize {
    let mut end = head_end;
    let mut next = head_end;
    for line in text[head_end..].split_inclusive('\n') {
        let word = line.trim_start().split(|c| !tokens::is_in_word(c)).next().unwrap_or("");
        let is_blank = line.trim().is_empty() || line.trim_start().starts_with('#');
        let is_inside = indentation(line) > margin
            || line.trim_start().starts_with('}')
            || matches!(word, "else" | "elif" | "except" | "finally" | "end");
        if !is_blank && !is_inside {
            break;
        }
        if !is_blank {
            end = next + line.trim_end().len();
        }
        next += line.len();
    }
    end
}

fn explain(source: &Source, start: usize, end: usize) -> Error {
    let text = &source.text[start..end];
    let offset = first_failure(text).unwrap_or(text.len());
    diagnose::explain(source, &tokens::scan_within(&source.text, start..end), start + offset)
}

/// Guesses from its tokens what the statement was to declare and to change.
fn broken(source: &Source, start: usize, end: usize, error: Error) -> Statement {
    let tokens = tokens::scan_within(&source.text, start..end);
    let name =
        |token: &Token| Name { text: token.text.into(), span: Span::new(source.id, token.range()) };
    let opening = tokens.first().map_or("", |first| first.text);
    let mut declares = Vec::new();
    let mut changes = Vec::new();
    if matches!(opening, "answer" | "hidden" | "given" | "let" | "fn" | "memo") {
        let is_head = |token: &&Token| !matches!(token.text, "(" | "=" | "{" | ":=" | "==" | "\n");
        let head = tokens[1..].iter().take_while(is_head);
        let names = head.filter(|token| token.kind == Kind::Name && token.text != "memo");
        declares.extend(names.map(name));
    } else if opening != "exercise" {
        changes.extend(tokens::changed_names(&tokens).map(name));
    }
    Statement {
        kind: StatementKind::Broken(Box::new(Broken { error, declares, changes })),
        mark: if opening == "answer" { Mark::Answer } else { Mark::Plain },
        span: Span::new(source.id, start..start + source.text[start..end].trim_end().len()),
    }
}
