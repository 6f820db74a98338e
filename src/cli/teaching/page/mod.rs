//! A handout as a page to print: comments as prose, code as code, and variables as pictures.
//!
//! A pupil's page is made from the text of the handout, so it has nothing that the handout lacks.

mod figures;
mod markup;

use super::points::Points;
use crate::cli::runner::Runner;
use crate::marking::Sheet;
use crate::marking::handout::{Hints, text_of};
use crate::report::{Result, Source, listed};
use crate::syntax::ast::{self, ExprKind, Literal, Mark, Statement, StatementKind};
use figures::{Figure, Figures};
use markup::{code_block, escaped, inline, prose};

const OPENING: &str =
    "<!DOCTYPE html>\n<meta charset=\"utf-8\">\n<meta name=\"generator\" content=\"recre\">";

#[derive(Clone, Copy, PartialEq)]
pub enum Audience {
    Pupil,
    /// The key, which has the answers and all that is hidden.
    Teacher,
}

pub fn is_page(text: &str) -> bool {
    text.starts_with(OPENING)
}

/// Each of the pages starts on a new sheet of paper.
pub fn document(title: &str, pages: &[String]) -> String {
    format!(
        "{OPENING}\n<meta name=\"viewport\" content=\"width=device-width\">\n\
         <title>{}</title>\n<style>\n{}</style>\n{}",
        escaped(title),
        include_str!("page.css"),
        pages.concat()
    )
}

/// `sheet` has its givens as literals. `title` serves if it does not open with one.
pub fn page(
    runner: &Runner,
    sheet: &Sheet,
    title: &str,
    pupil: Option<&str>,
    audience: Audience,
) -> Result<String> {
    let figures = figures::of(runner, sheet, audience)?;
    let shown = match audience {
        Audience::Teacher => sheet,
        Audience::Pupil => &sheet.rewritten(runner, text_of(sheet, Hints::Kept))?,
    };
    let source = &shown.outline.source;
    let (own_title, start) = title_line(&source.text);
    let mut writer = Writer { source, figures, audience, html: String::new(), code: Vec::new() };
    writer.heading(shown, own_title.unwrap_or(title), pupil);
    writer.statements(&shown.outline.statements, start, source.text.len());
    Ok(format!("<article>\n{}</article>\n", writer.html))
}

/// A short comment that stands alone at the top, and where the text goes on after it.
fn title_line(text: &str) -> (Option<&str>, usize) {
    const LONGEST: usize = 70;
    let start = if text.starts_with("#!") { text.find('\n').unwrap_or(text.len()) } else { 0 };
    let rest = text[start..].trim_start();
    if let Some((line, after)) = rest.split_once('\n')
        && let Some(title) = line.strip_prefix("# ")
        && title.chars().count() <= LONGEST
        && (after.starts_with('\n') || after.starts_with("#\n"))
    {
        return (Some(title.trim().trim_end_matches('.')), text.len() - after.len());
    }
    (None, start)
}

fn in_words(points: &Points) -> String {
    let figure = points.to_string();
    format!("{figure} {}", if figure == "1" { "point" } else { "points" })
}

/// Whether its picture says all that its text does.
fn is_drawing(statement: &Statement) -> bool {
    let StatementKind::Let(_, value) = &statement.kind else { return false };
    matches!(value.kind, ExprKind::Literal(Literal::Board(_)) | ExprKind::Graph { .. })
}

struct Writer<'a> {
    source: &'a Source,
    figures: Figures,
    audience: Audience,
    html: String,
    /// Statements that follow each other go into one block.
    code: Vec<String>,
}

impl Writer<'_> {
    fn write(&mut self, html: &str) {
        if !self.code.is_empty() && !html.is_empty() {
            self.html += &code_block(&std::mem::take(&mut self.code).join("\n"), "code");
        }
        self.html += html;
    }

    fn heading(&mut self, sheet: &Sheet, title: &str, pupil: Option<&str>) {
        let key = if self.audience == Audience::Teacher { ": the key" } else { "" };
        let name = match pupil {
            Some(name) => format!("<b>{}</b>", escaped(name)),
            None if self.audience == Audience::Teacher => String::new(),
            None => "Name <span class=\"blank\"></span>".to_owned(),
        };
        let points = sheet.exercises().iter().map(|it| Points::of(it.written)).sum();
        self.write(&format!(
            "<header><h1>{}{key}</h1><p><span>{name}</span><span>{}</span></p></header>\n",
            inline(title),
            in_words(&points)
        ));
    }

    /// With the comments around them, between two offsets.
    fn statements(&mut self, statements: &[Statement], start: usize, end: usize) {
        let text = &self.source.text;
        let mut done = start;
        for statement in statements {
            let range = statement.span.range();
            self.write(&prose(&text[done.min(range.start)..range.start]));
            // A comment at the end of its line stays with the code.
            let line_end = self.source.line_around(range.end).end.min(end);
            let has_comment = text[range.end..line_end].trim_start().starts_with('#');
            done = if has_comment { line_end } else { range.end };
            self.statement(statement, &text[range.end..done]);
        }
        self.write(&prose(&text[done..end]));
        // Ends the block of code.
        self.write("\n");
    }

    /// Without its mark, and without the indentation of its first line.
    fn code_of(&self, statement: &Statement, comment: &str) -> String {
        let line = &self.source.text[self.source.line_around(statement.span.start as usize)];
        let margin = &line[..line.len() - line.trim_start().len()];
        let written = self.source.slice(statement.span);
        let bare = match statement.mark {
            Mark::Given | Mark::Answer => written.trim_start_matches(char::is_alphabetic),
            Mark::Plain | Mark::Hidden => written,
        };
        bare.trim_start().replace(&format!("\n{margin}"), "\n") + comment
    }

    fn statement(&mut self, statement: &Statement, comment: &str) {
        let code = self.code_of(statement, comment);
        let mut figures = Vec::new();
        for name in statement.declared() {
            figures.extend(self.figures.remove_entry(&name.text));
        }
        let is_drawn = is_drawing(statement) && !figures.is_empty();
        match &statement.kind {
            StatementKind::Exercise(exercise) => self.exercise(exercise, statement.mark),
            StatementKind::Hint(hint) => {
                self.write(&format!("<p class=\"hint\"><i>Hint.</i> {}</p>\n", inline(hint)))
            }
            _ if statement.mark == Mark::Answer => self.answer(statement, &code),
            _ if is_drawn => self.write(&prose(comment)),
            _ => self.code.push(code),
        }
        for (name, figure) in figures {
            let name = escaped(&name);
            self.write(&match figure {
                Figure::Picture(svg) => {
                    format!("<figure>{svg}<figcaption><code>{name}</code></figcaption></figure>\n")
                }
                Figure::Text(text) => {
                    format!("<pre class=\"value\">{name} is {}</pre>\n", escaped(&text))
                }
                Figure::InPuzzle => String::new(),
            });
        }
    }

    /// A pupil's has room to write in.
    fn answer(&mut self, statement: &Statement, code: &str) {
        if self.audience == Audience::Teacher {
            return self.write(&code_block(code, "answer"));
        }
        let is_function = matches!(statement.kind, StatementKind::Function(_));
        let code = match code.split_once("???") {
            Some((head, tail)) if is_function => {
                format!("{}{}{}", head.trim_end(), "\n".repeat(6), tail.trim_start())
            }
            Some((head, tail)) => format!("{head}{}{tail}", "_".repeat(24)),
            None => code.to_owned(),
        };
        self.write(&code_block(&code, "answer"));
    }

    fn exercise(&mut self, exercise: &ast::Exercise, mark: Mark) {
        let mut worth = in_words(&Points::of(exercise));
        if exercise.is_partial {
            worth += ", shared among the checks";
        }
        if mark == Mark::Hidden {
            worth += "; hidden";
        }
        let title = escaped(&exercise.title);
        self.write(&format!("<section><h2><span>{title}</span><small>{worth}</small></h2>\n"));
        if !exercise.forbidden.is_empty() {
            let names = exercise.forbidden.iter().map(|name| format!("`{}`", name.text));
            self.write(&format!("<p>Do not use {}.</p>\n", inline(&listed(names, "or"))));
        }
        // Within the braces.
        let body = exercise.body.span.range();
        // The figures are of top-level variables, which the exercise's own may hide.
        let figures = std::mem::take(&mut self.figures);
        self.statements(&exercise.body.statements, body.start + 1, body.end - 1);
        self.figures = figures;
        self.write("</section>\n");
    }
}
