//! A handout's text: the sheet with each answer made a hole, and all that is hidden removed.

use std::ops::Range;

use super::sheet::Sheet;
use crate::report::Source;
use crate::syntax::ast::{Mark, Statement, StatementKind};

#[derive(Clone, Copy, PartialEq)]
pub enum Hints {
    Kept,
    Removed,
}

pub fn text_of(sheet: &Sheet, hints: Hints) -> String {
    let is_hint = |statement: &Statement| {
        hints == Hints::Removed && matches!(statement.kind, StatementKind::Hint(_))
    };
    let source = &sheet.outline.source;
    let mut text = String::new();
    let mut done = 0;
    for statement in sheet.find(|statement| statement.mark.is_secret() || is_hint(statement)) {
        let (range, replacement) = if statement.mark == Mark::Answer {
            hole(source, statement)
        } else {
            (extent(source, statement), "")
        };
        // The last removal may have taken the start of this one with it.
        text += &source.text[done..range.start.max(done)];
        text += replacement;
        done = range.end.max(done);
        // Two blank lines would show where something was.
        if (text.is_empty() || text.ends_with("\n\n")) && source.text[done..].starts_with('\n') {
            done += 1;
        }
    }
    text += &source.text[done..];
    format!("{}\n", text.trim_end())
}

fn hole(source: &Source, answer: &Statement) -> (Range<usize>, &'static str) {
    if let StatementKind::Function(function) = &answer.kind {
        let is_tall = source.slice(function.body.span).contains('\n');
        return (function.body.span.range(), if is_tall { "{\n  ???\n}" } else { "{ ??? }" });
    }
    let sign = source.slice(answer.span).find('=').unwrap_or(0);
    (answer.span.start as usize + sign..answer.span.end as usize, "= ???")
}

/// A statement with its `;`; or, if it has its lines to itself, those lines and the doc comment
/// above them.
fn extent(source: &Source, statement: &Statement) -> Range<usize> {
    let Range { start, end } = statement.span.range();
    let mut first = source.line_around(start);
    let last = source.line_around(end);
    let after = source.text[end..last.end].trim_start_matches([' ', '\t', ';']);
    let end = if after.starts_with('#') { last.end } else { last.end - after.len() };
    let shares_a_line = !source.text[first.start..start].trim().is_empty() || end < last.end;
    if shares_a_line {
        return start..end;
    }
    while let Some(above) = first.start.checked_sub(1).map(|newline| source.line_around(newline))
        && source.text[above.clone()].trim_start().starts_with("##")
    {
        first = above;
    }
    first.start..source.text.len().min(end + 1)
}
