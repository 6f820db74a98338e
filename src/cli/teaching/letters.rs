//! A letter of feedback for each pupil.

use std::path::{Component, Path, PathBuf};

use rustc_hash::FxHashSet;

use super::marking::Verdict;
use super::results::{Marked, Results};
use crate::cli::files;
use crate::report::{Look, Result, fail, visible};

const NOT_MARKED: &str = "not marked";

/// Whether a text has the heading and the first entry of a letter, which no script could have.
pub fn is_letter(text: &str) -> bool {
    let mut lines = text.lines();
    let (Some(heading), Some(""), Some(first)) = (lines.next(), lines.next(), lines.next()) else {
        return false;
    };
    let Some((_, result)) = heading.rsplit_once(": ") else { return false };
    let is_score = |text: &str| {
        text.split_once(" out of ")
            .is_some_and(|(got, most)| [got, most].iter().all(|it| it.parse::<f64>().is_ok()))
    };
    let entry_score = first.strip_suffix(')').and_then(|entry| entry.rsplit_once(" ("));
    (result == NOT_MARKED && first.starts_with("It could not be marked: "))
        || (is_score(result) && entry_score.is_some_and(|(_, score)| is_score(score)))
}

/// The deepest folder that holds all the files, which is empty if their paths share nothing.
fn common_folder(files: &[&Path]) -> PathBuf {
    let folders = files.iter().map(|file| file.parent().map(PathBuf::from).unwrap_or_default());
    let shared = folders.reduce(|a, b| {
        let common = a.components().zip(b.components()).take_while(|(a, b)| a == b);
        common.map(|(part, _)| part).collect()
    });
    shared.unwrap_or_default()
}

/// Where each pupil's letter goes. Its name is what tells that pupil's path from the others.
/// Only an earlier letter is ever replaced.
pub fn places(folder: &Path, submitted: &[&Path]) -> Result<Vec<PathBuf>> {
    let shared = common_folder(submitted);
    let mut taken = FxHashSet::default();
    let mut places = Vec::new();
    for file in submitted {
        let own = file.strip_prefix(&shared).unwrap_or(file).with_extension("");
        let parts = own.components().filter(|part| matches!(part, Component::Normal(_)));
        let parts: Vec<_> = parts.map(|part| part.as_os_str().to_string_lossy()).collect();
        let stem = parts.join("-");
        let mut name = format!("{stem}.txt");
        let mut copy = 1;
        // Some file systems do not tell capitals from small letters.
        while !taken.insert(name.to_lowercase()) {
            copy += 1;
            name = format!("{stem}-{copy}.txt");
        }
        let place = folder.join(name);
        let is_earlier_letter =
            || place.is_file() && files::read(&place).is_ok_and(|it| is_letter(&it));
        if place.symlink_metadata().is_ok() && !is_earlier_letter() {
            fail!("a letter would replace `{}`, which is not a letter", place.display();
                "give `--feedback` a folder of its own");
        }
        places.push(place);
    }
    Ok(places)
}

pub fn letter(results: &Results, marked: &Marked) -> String {
    let file = visible(&marked.file.to_string_lossy()).replace('\n', " ");
    let marks = match &marked.marks {
        Ok(marks) => marks,
        Err(cause) => return format!("{file}: {NOT_MARKED}\n\nIt could not be marked: {cause}.\n"),
    };
    let mut letter = format!("{file}: {} out of {}\n", results.total(marks), results.out_of());
    let mut previous = "";
    for (question, mark) in results.questions.iter().zip(marks) {
        let line = mark.verdict.line(&question.title, Look::Plain);
        letter += &format!("\n{line} ({} out of {})\n", question.score(mark), question.points);
        if mark.verdict == Verdict::Failed {
            letter +=
                if mark.report == previous { "  for the same reason\n" } else { &mark.report };
            previous = &mark.report;
        }
    }
    letter
}
