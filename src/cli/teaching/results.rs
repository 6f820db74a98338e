//! A class's marks as a table, as CSV and as JSON.

use rustc_hash::FxHashSet;
use serde_json::json;

use super::class::Class;
use super::matching::Entry;
use super::points::Points;
use super::roster::Separator;
use super::worker::Mark;
use crate::builtins::csv::starts_formula;
use crate::marking::{Verdict, Wrong};
use crate::render::grid::table;
use crate::report::one_line;

/// An exercise as the results show it. Unlike the sheet's own, it can be shared between threads.
pub struct Question {
    pub title: String,
    pub points: Points,
    /// The points fall into so many equal shares: one, unless the exercise is `partial`.
    pub shares: usize,
    pub is_hidden: bool,
}

impl Question {
    pub fn earned(&self, score: &Score) -> Points {
        self.points.share(score.shares, self.shares)
    }
}

/// How one pupil did at one question.
pub struct Score {
    pub verdict: Verdict,
    pub shares: usize,
    pub report: String,
    /// What the failed checks came upon, each once. It is for the teacher alone.
    pub wrong: Vec<Wrong>,
}

impl Score {
    /// From a mark for each share.
    pub fn of(marks: Vec<Mark>) -> Self {
        let verdicts: Vec<_> = marks.iter().map(|mark| mark.verdict).collect();
        let shares = verdicts.iter().filter(|&&verdict| verdict == Verdict::Passed).count();
        let mut report = String::new();
        if marks.len() > 1 && shares < marks.len() {
            report = format!("  {shares} of {} checks pass.\n", marks.len());
        }
        for mark in &marks {
            if !report.contains(&mark.report) {
                report += &mark.report;
            }
        }
        let mut seen = FxHashSet::default();
        let wrong = marks.into_iter().filter_map(|mark| mark.wrong);
        let wrong = wrong.filter(|wrong| seen.insert(wrong.found.clone())).collect();
        Self { verdict: Verdict::of_checks(&verdicts), shares, report, wrong }
    }
}

/// With a score for each question.
pub type Marked<'a> = Entry<'a, Vec<Score>>;

pub struct Results<'a> {
    pub questions: Vec<Question>,
    pub entries: Vec<Marked<'a>>,
    pub class: Option<&'a Class>,
}

/// Puts a `'` wherever a spreadsheet could start a formula. Where `;` or a tab separates columns,
/// as in much of Europe, that is after those too; and after a comma, where that does.
pub fn as_spreadsheet_text(text: &str, separator: Separator) -> String {
    let divides = |c: char| ";\t\n\r".contains(c) || (c == ',' && separator != Separator::Comma);
    let pieces = text.split_inclusive(divides);
    pieces.flat_map(|piece| [if starts_formula(piece) { "'" } else { "" }, piece]).collect()
}

/// A heading for a new column. The roster may be a gradebook that has last week's `total`.
pub fn heading_apart(heading: &str, columns: &[String]) -> String {
    let taken: FxHashSet<_> = columns.iter().map(|column| column.to_lowercase()).collect();
    let mut spellings =
        [heading.to_owned()].into_iter().chain((2..).map(|n| format!("{heading} ({n})")));
    spellings.find(|it| !taken.contains(&it.to_lowercase())).expect("they have no end")
}

pub fn csv_text(rows: &[Vec<String>], separator: Separator) -> String {
    let mut writer = csv::WriterBuilder::new().delimiter(separator.byte()).from_writer(vec![]);
    for row in rows {
        writer.write_record(row).expect("the rows have one length, and go to memory");
    }
    let bytes = writer.into_inner().expect("it goes to memory");
    // Without a byte order mark, Excel reads UTF-8 in a local code page.
    let mark = if bytes.is_ascii() { "" } else { "\u{feff}" };
    format!("{mark}{}", String::from_utf8_lossy(&bytes))
}

impl Results<'_> {
    fn earned<'a>(&'a self, scores: &'a [Score]) -> impl Iterator<Item = Points> {
        self.questions.iter().zip(scores).map(|(question, score)| question.earned(score))
    }

    pub fn total(&self, scores: &[Score]) -> Points {
        self.earned(scores).sum()
    }

    pub fn out_of(&self) -> Points {
        self.questions.iter().map(|question| question.points.clone()).sum()
    }

    fn headings(&self) -> impl Iterator<Item = &str> {
        self.questions.iter().map(|question| &*question.title).chain(["total"])
    }

    /// The points for each question, and their total. `unmarked` stands for each if there are none.
    fn figures(&self, entry: &Marked, unmarked: &str) -> Vec<String> {
        let Ok(scores) = &entry.work else {
            return vec![unmarked.to_owned(); self.questions.len() + 1];
        };
        self.earned(scores).chain([self.total(scores)]).map(|it| it.to_string()).collect()
    }

    /// The pupil's name where it is known, and otherwise the file's.
    pub fn title(&self, entry: &Marked) -> String {
        match self.class.zip(entry.pupil) {
            Some((class, pupil)) => class.title(pupil),
            None => one_line(&entry.file_name()),
        }
    }

    pub fn table(&self) -> String {
        let first = if self.class.is_some() { "pupil" } else { "file" };
        let mut rows = vec![[first].into_iter().chain(self.headings()).map(one_line).collect()];
        for entry in &self.entries {
            rows.push([vec![self.title(entry)], self.figures(entry, "-")].concat());
        }
        let mut footer = vec!["out of".to_owned()];
        footer.extend(self.questions.iter().map(|question| question.points.to_string()));
        footer.push(self.out_of().to_string());
        rows.push(footer);
        table(&rows) + "\n"
    }

    /// With a class, it is the roster with more columns: a row for each pupil, and no other.
    pub fn csv(&self) -> String {
        let separator = self.class.map_or(Separator::Comma, |class| class.separator);
        let columns = self.class.map_or(&[][..], |class| &class.columns);
        let added =
            ["file"].into_iter().chain(self.headings()).map(|it| heading_apart(it, columns));
        let text = |cell: String| as_spreadsheet_text(&cell, separator);
        let mut rows = vec![columns.iter().cloned().chain(added).map(text).collect::<Vec<_>>()];
        // Where semicolons separate the cells, a spreadsheet would take 1.5 for the first of May.
        let point = if separator == Separator::Semicolon { "," } else { "." };
        for entry in self.entries.iter().filter(|it| it.pupil.is_some() == self.class.is_some()) {
            let cells = entry.pupil.map_or(Vec::new(), |pupil| pupil.row.clone());
            let cells = cells.into_iter().chain([entry.file_name()]).map(text);
            let figures = self.figures(entry, "").into_iter().map(|it| it.replace('.', point));
            rows.push(cells.chain(figures).collect());
        }
        csv_text(&rows, separator)
    }

    pub fn json(&self) -> String {
        let exercise = |(question, score): (&Question, &Score)| {
            json!({
                "title": question.title,
                "status": score.verdict,
                "points": question.earned(score).to_json(),
                "out_of": question.points.to_json(),
                "feedback": score.report,
            })
        };
        let object = |entry: &Marked| {
            let scores = entry.work.as_deref().unwrap_or(&[]);
            let exercises = self.questions.iter().zip(scores).map(exercise);
            let mut object = json!({
                "file": entry.file.as_ref().map(|file| file.to_string_lossy()),
                "total": entry.work.as_ref().ok().map(|scores| self.total(scores).to_json()),
                "out_of": self.out_of().to_json(),
                "exercises": exercises.collect::<Vec<_>>(),
            });
            if self.class.is_some() {
                object["pupil"] = json!(entry.pupil.map(|pupil| &pupil.name));
                object["row"] = json!(entry.pupil.map(|pupil| &pupil.row));
            }
            if let Err(cause) = &entry.work {
                object["set_aside"] = cause.as_str().into();
            }
            object
        };
        format!("{:#}\n", self.entries.iter().map(object).collect::<serde_json::Value>())
    }
}
