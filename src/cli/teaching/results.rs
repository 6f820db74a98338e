//! A class's marks as a table, as CSV and as JSON.

use std::path::PathBuf;

use serde_json::json;

use super::marking::Verdict;
use super::points::Points;
use super::worker::Mark;
use crate::builtins::csv::starts_formula;
use crate::render::grid::table;
use crate::report::visible;

/// An exercise as the results show it. Unlike the sheet's own, it can be shared between threads.
pub struct Question {
    pub title: String,
    pub points: Points,
}

impl Question {
    pub fn score(&self, mark: &Mark) -> Points {
        if mark.verdict == Verdict::Passed { self.points } else { Points::default() }
    }
}

pub struct Marked {
    pub file: PathBuf,
    /// A mark for each question, or why the file is set aside.
    pub marks: Result<Vec<Mark>, String>,
}

pub struct Results {
    pub questions: Vec<Question>,
    pub files: Vec<Marked>,
}

/// Puts a `'` wherever a spreadsheet could start a formula. Where `;` or a tab separates columns,
/// as in much of Europe, that is after those too.
fn as_spreadsheet_text(text: &str) -> String {
    let pieces = text.split_inclusive([';', '\t', '\n', '\r']);
    pieces.flat_map(|piece| [if starts_formula(piece) { "'" } else { "" }, piece]).collect()
}

impl Results {
    fn scores<'a>(&'a self, marks: &'a [Mark]) -> impl Iterator<Item = Points> {
        self.questions.iter().zip(marks).map(|(question, mark)| question.score(mark))
    }

    pub fn total(&self, marks: &[Mark]) -> Points {
        self.scores(marks).sum()
    }

    pub fn out_of(&self) -> Points {
        self.questions.iter().map(|question| question.points).sum()
    }

    /// `text` makes a name or a title harmless. `unmarked` stands for each score of a file set
    /// aside.
    fn rows(&self, text: impl Fn(&str) -> String, unmarked: &str) -> Vec<Vec<String>> {
        let mut header = vec![text("file")];
        header.extend(self.questions.iter().map(|question| text(&question.title)));
        header.push(text("total"));
        let mut rows = vec![header];
        for Marked { file, marks } in &self.files {
            let mut row = vec![text(&file.to_string_lossy())];
            match marks {
                Ok(marks) => {
                    row.extend(self.scores(marks).map(|score| score.to_string()));
                    row.push(self.total(marks).to_string());
                }
                Err(_) => row.resize(self.questions.len() + 2, unmarked.to_owned()),
            }
            rows.push(row);
        }
        rows
    }

    pub fn table(&self) -> String {
        let mut rows = self.rows(|text| visible(text).replace(['\n', '\t'], " "), "-");
        let mut footer = vec!["out of".to_owned()];
        footer.extend(self.questions.iter().map(|question| question.points.to_string()));
        footer.push(self.out_of().to_string());
        rows.push(footer);
        table(&rows) + "\n"
    }

    pub fn csv(&self) -> String {
        let mut writer = csv::Writer::from_writer(Vec::new());
        for row in self.rows(as_spreadsheet_text, "") {
            writer.write_record(row).expect("the rows have one length, and go to memory");
        }
        let bytes = writer.into_inner().expect("it goes to memory");
        // Without a byte order mark, Excel reads UTF-8 in a local code page.
        let mark = if bytes.is_ascii() { "" } else { "\u{feff}" };
        format!("{mark}{}", String::from_utf8_lossy(&bytes))
    }

    pub fn json(&self) -> String {
        let exercise = |(question, mark): (&Question, &Mark)| {
            json!({
                "title": question.title,
                "status": mark.verdict,
                "points": question.score(mark).to_json(),
                "out_of": question.points.to_json(),
                "feedback": mark.report,
            })
        };
        let entry = |Marked { file, marks }: &Marked| {
            let given = marks.as_deref().unwrap_or(&[]);
            let exercises = self.questions.iter().zip(given).map(exercise);
            let mut entry = json!({
                "file": file.to_string_lossy(),
                "total": marks.as_ref().ok().map(|marks| self.total(marks).to_json()),
                "out_of": self.out_of().to_json(),
                "exercises": exercises.collect::<Vec<_>>(),
            });
            if let Err(cause) = marks {
                entry["set_aside"] = cause.as_str().into();
            }
            entry
        };
        format!("{:#}\n", self.files.iter().map(entry).collect::<serde_json::Value>())
    }
}
