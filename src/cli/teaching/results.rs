//! A class's marks as a table, as CSV and as JSON.

use std::path::PathBuf;

use serde_json::json;

use super::marking::Verdict;
use super::points::Points;
use super::worker::Mark;
use crate::render::grid::table;
use crate::report::visible;

pub struct Topic {
    pub title: String,
    pub points: Points,
}

impl Topic {
    pub fn score(&self, mark: &Mark) -> Points {
        if mark.verdict == Verdict::Passed { self.points } else { Points::default() }
    }
}

pub struct Marked {
    pub file: PathBuf,
    /// A mark for each topic, or why the file is set aside.
    pub marks: Result<Vec<Mark>, String>,
}

pub struct Results {
    pub topics: Vec<Topic>,
    pub files: Vec<Marked>,
}

/// Puts a `'` wherever a spreadsheet could start a formula. Where `;` or a tab separates columns,
/// as in much of Europe, that is after those too.
fn as_spreadsheet_text(text: &str) -> String {
    let starts_formula = |piece: &str| {
        let piece = piece.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        piece.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
    };
    let pieces = text.split_inclusive([';', '\t', '\n', '\r']);
    pieces.flat_map(|piece| [if starts_formula(piece) { "'" } else { "" }, piece]).collect()
}

impl Results {
    fn scores<'a>(&'a self, marks: &'a [Mark]) -> impl Iterator<Item = Points> {
        self.topics.iter().zip(marks).map(|(topic, mark)| topic.score(mark))
    }

    pub fn total(&self, marks: &[Mark]) -> Points {
        self.scores(marks).sum()
    }

    pub fn out_of(&self) -> Points {
        self.topics.iter().map(|topic| topic.points).sum()
    }

    /// `text` makes a name or a title harmless. `unmarked` stands for each score of a file set aside.
    fn rows(&self, text: impl Fn(&str) -> String, unmarked: &str) -> Vec<Vec<String>> {
        let titles = self.topics.iter().map(|topic| &*topic.title);
        let mut rows =
            vec![["file"].into_iter().chain(titles).chain(["total"]).map(&text).collect()];
        for Marked { file, marks } in &self.files {
            let mut row = vec![text(&file.to_string_lossy())];
            match marks {
                Ok(marks) => row
                    .extend(self.scores(marks).chain([self.total(marks)]).map(|it| it.to_string())),
                Err(_) => row.resize(self.topics.len() + 2, unmarked.to_owned()),
            }
            rows.push(row);
        }
        rows
    }

    pub fn table(&self) -> String {
        let mut rows = self.rows(|text| visible(text).replace(['\n', '\t'], " "), "-");
        let most = self.topics.iter().map(|topic| topic.points).chain([self.out_of()]);
        rows.push(["out of".to_owned()].into_iter().chain(most.map(|it| it.to_string())).collect());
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
        let exercise = |(topic, mark): (&Topic, &Mark)| {
            json!({
                "title": topic.title,
                "status": mark.verdict,
                "points": topic.score(mark).to_json(),
                "out_of": topic.points.to_json(),
                "feedback": mark.report,
            })
        };
        let entry = |Marked { file, marks }: &Marked| {
            let exercises = self.topics.iter().zip(marks.iter().flatten()).map(exercise);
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
