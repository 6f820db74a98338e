//! `recre handout`: the sheet with each answer made a hole, and all that is hidden removed.

use std::ops::Range;
use std::path::Path;

use super::marking::{Marking, Verdict};
use super::sheet::{Document, Sheet};
use crate::cli::console::{remark, write_out};
use crate::cli::runner::Runner;
use crate::interp::{Mode, Session};
use crate::report::{Result, Source, fail, visible};
use crate::syntax::ast::{Mark, Statement, StatementKind};
use crate::value::Host;

#[derive(Clone, Copy, PartialEq)]
pub enum Hints {
    Kept,
    Removed,
}

/// Keeps what a sheet prints out of its handout.
struct Quiet(Box<dyn Host>);

impl Host for Quiet {
    fn print(&mut self, _: &str) -> Result<()> {
        Ok(())
    }

    fn read_file(&mut self, path: &Path) -> Result<String> {
        self.0.read_file(path)
    }
}

pub fn handout(runner: &Runner, path: &Path) -> Result<()> {
    runner.catch_interrupts();
    let sheet = Sheet::read(runner, path)?;
    let host = || -> Box<dyn Host> { Box::new(Quiet(runner.host(Vec::new()))) };
    for exercise in sheet.exercises() {
        let title = &exercise.written.title;
        if !sheet.has_checks(&exercise) {
            fail!("there is no handout, because \"{title}\" has no check");
        }
        let refusal =
            format!("there is no handout, because the sheet's own answers do not pass \"{title}\"");
        Marking::of_itself(runner, &sheet)
            .mark(&exercise, &host)
            .map_err(|error| error.note(refusal))?;
    }
    let document = Document {
        name: path.with_file_name("handout").display().to_string(),
        text: text_of(&sheet, Hints::Kept),
    };
    let mut trial = Session::new(runner.library.clone(), host(), runner.budget.clone());
    trial.run(document.origin(), &document.text, Mode::CompileOnly).map_err(|error| {
        error.note(
            "there is no handout, because it would have this mistake; \
             what names something hidden must be hidden too",
        )
    })?;

    let mut sources = sheet.sources.clone();
    let work = document.outline(runner, &mut sources)?;
    let marking = Marking { runner, sheet: &sheet, work: &work, sources: &sources };
    for exercise in sheet.exercises() {
        if Verdict::of(&marking.mark(&exercise, &host)) == Verdict::Passed {
            let title = visible(&exercise.written.title);
            remark(&format!(
                "warning: \"{title}\" passes with its holes unfilled; no check uses an `answer`"
            ));
        }
    }
    write_out(&document.text)
}

pub fn text_of(sheet: &Sheet, hints: Hints) -> String {
    let is_hint = |statement: &Statement| {
        hints == Hints::Removed && matches!(statement.kind, StatementKind::Hint(_))
    };
    let source = &sheet.outline.source;
    let mut text = String::new();
    let mut done = 0;
    for statement in sheet.find(|statement| statement.mark != Mark::Plain || is_hint(statement)) {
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
