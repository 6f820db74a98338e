//! A class's marks as a table, as CSV, as JSON, and as a letter to each pupil.

use std::path::{Component, PathBuf};

use rustc_hash::FxHashSet;
use serde_json::json;

use super::marking::Verdict;
use super::worker::Mark;
use crate::render::grid::table;
use crate::report::Look;

pub struct Topic {
    pub title: String,
    pub points: u32,
}

pub struct Submission {
    pub file: PathBuf,
    pub marks: Vec<Mark>,
}

pub struct Results {
    pub topics: Vec<Topic>,
    pub submissions: Vec<Submission>,
}

impl Results {
    fn scores<'a>(&'a self, submission: &'a Submission) -> impl Iterator<Item = u64> + Clone {
        let score = |(topic, mark): (&Topic, &Mark)| {
            if mark.verdict == Verdict::Passed { topic.points.into() } else { 0 }
        };
        self.topics.iter().zip(&submission.marks).map(score)
    }

    fn out_of(&self) -> u64 {
        self.topics.iter().map(|topic| u64::from(topic.points)).sum()
    }

    /// `text` makes a name or a title harmless.
    fn rows(&self, text: impl Fn(&str) -> String) -> Vec<Vec<String>> {
        let heading = ["file"]
            .into_iter()
            .chain(self.topics.iter().map(|topic| &*topic.title))
            .chain(["total"]);
        let row = |submission: &Submission| {
            let scores = self.scores(submission).chain([self.scores(submission).sum()]);
            [text(&submission.file.to_string_lossy())]
                .into_iter()
                .chain(scores.map(|score| score.to_string()))
                .collect()
        };
        [heading.map(&text).collect()].into_iter().chain(self.submissions.iter().map(row)).collect()
    }

    pub fn table(&self) -> String {
        let mut rows = self.rows(|text| text.replace(char::is_control, "?"));
        let most = self
            .topics
            .iter()
            .map(|topic| topic.points.to_string())
            .chain([self.out_of().to_string()]);
        rows.push(["out of".to_owned()].into_iter().chain(most).collect());
        table(&rows) + "\n"
    }

    pub fn csv(&self) -> String {
        // A spreadsheet would take these for formulas.
        let as_text = |text: &str| {
            format!(
                "{}{text}",
                if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" }
            )
        };
        let mut writer = csv::Writer::from_writer(Vec::new());
        self.rows(as_text).iter().for_each(|row| drop(writer.write_record(row)));
        String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
    }

    pub fn json(&self) -> String {
        let submission = |submission: &Submission| {
            let each = self.topics.iter().zip(&submission.marks).zip(self.scores(submission));
            let exercises: Vec<_> = each
                .map(|((topic, mark), points)| json!({"title": topic.title, "status": mark.verdict, "points": points, "out_of": topic.points, "feedback": mark.report}))
                .collect();
            let total: u64 = self.scores(submission).sum();
            json!({"file": submission.file.to_string_lossy(), "total": total, "out_of": self.out_of(), "exercises": exercises})
        };
        format!("{:#}\n", self.submissions.iter().map(submission).collect::<serde_json::Value>())
    }

    /// Each letter with its file name: what tells that pupil's path from the others.
    pub fn feedback(&self) -> Vec<(String, String)> {
        let folder = |submission: &Submission| {
            submission.file.parent().map(PathBuf::from).unwrap_or_default()
        };
        let shared = self.submissions.iter().map(folder).reduce(|a, b| {
            a.components().zip(b.components()).take_while(|(a, b)| a == b).map(|(a, _)| a).collect()
        });
        let mut taken = FxHashSet::default();
        let letter = |submission: &Submission| {
            let own = submission
                .file
                .strip_prefix(shared.clone().unwrap_or_default())
                .unwrap_or(&submission.file)
                .with_extension("");
            let parts = own.components().filter(|part| matches!(part, Component::Normal(_)));
            let stem =
                parts.map(|part| part.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("-");
            let mut names = (1..).map(|copy| {
                if copy == 1 { format!("{stem}.txt") } else { format!("{stem}-{copy}.txt") }
            });
            (
                names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default(),
                self.letter(submission),
            )
        };
        self.submissions.iter().map(letter).collect()
    }

    fn letter(&self, submission: &Submission) -> String {
        let mut letter = format!(
            "{}: {} out of {}\n",
            submission.file.display(),
            self.scores(submission).sum::<u64>(),
            self.out_of()
        );
        let mut previous = "";
        for ((topic, mark), score) in
            self.topics.iter().zip(&submission.marks).zip(self.scores(submission))
        {
            letter += &format!(
                "\n{} ({score} out of {})\n",
                mark.verdict.line(&topic.title, Look::Plain),
                topic.points
            );
            if mark.verdict == Verdict::Failed {
                letter += if std::mem::replace(&mut previous, &mark.report) == mark.report {
                    "  for the same reason\n"
                } else {
                    &mark.report
                };
            }
        }
        letter
    }
}
