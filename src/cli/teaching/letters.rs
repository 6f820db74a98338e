//! A letter of feedback for each pupil.

use std::path::{Component, Path, PathBuf};

use rustc_hash::FxHashSet;

use super::matching::Entry;
use super::names;
use super::results::{Marked, Results};
use crate::cli::files;
use crate::marking::Verdict;
use crate::report::{Look, Result, fail, one_line};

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
fn common_folder<'a>(files: impl Iterator<Item = &'a Path>) -> PathBuf {
    let folders = files.map(|file| file.parent().map(PathBuf::from).unwrap_or_default());
    let shared = folders.reduce(|a, b| {
        let common = a.components().zip(b.components()).take_while(|(a, b)| a == b);
        common.map(|(part, _)| part).collect()
    });
    shared.unwrap_or_default()
}

/// Where the letter goes for each entry that has a file. It is named as the pupil's handout is, or
/// else by what tells that file's path from the others. Only an earlier letter is ever replaced.
pub fn places<T>(folder: &Path, entries: &[Entry<T>]) -> Result<Vec<Option<PathBuf>>> {
    let shared = common_folder(entries.iter().filter_map(|entry| entry.file.as_deref()));
    let stem_of = |file: &Path| {
        let own = file.strip_prefix(&shared).unwrap_or(file).with_extension("");
        let parts = own.components().filter(|part| matches!(part, Component::Normal(_)));
        let parts: Vec<_> = parts.map(|part| part.as_os_str().to_string_lossy()).collect();
        parts.join("-")
    };
    let mut taken = FxHashSet::default();
    let mut places = Vec::new();
    for entry in entries {
        let Some(file) = &entry.file else {
            places.push(None);
            continue;
        };
        let stem = entry.pupil.map_or_else(|| stem_of(file), |pupil| pupil.file.clone());
        let place = folder.join(format!("{}.txt", names::unused(&stem, &mut taken)));
        let is_earlier_letter =
            || place.is_file() && files::read(&place).is_ok_and(|it| is_letter(&it));
        if place.symlink_metadata().is_ok() && !is_earlier_letter() {
            fail!("a letter would replace `{}`, which is not a letter", place.display();
                "give `--feedback` a folder of its own");
        }
        places.push(Some(place));
    }
    Ok(places)
}

pub fn letter(results: &Results, entry: &Marked) -> String {
    let name = match entry.pupil {
        Some(pupil) => one_line(&pupil.name),
        None => one_line(&entry.file_name()),
    };
    let scores = match &entry.work {
        Ok(scores) => scores,
        Err(cause) => return format!("{name}: {NOT_MARKED}\n\nIt could not be marked: {cause}.\n"),
    };
    let mut letter = format!("{name}: {} out of {}\n", results.total(scores), results.out_of());
    let mut previous = "";
    for (question, score) in results.questions.iter().zip(scores) {
        let line = score.verdict.line(&question.title, Look::Plain);
        letter += &format!("\n{line} ({} out of {})\n", question.earned(score), question.points);
        if matches!(score.verdict, Verdict::Failed | Verdict::Partial) {
            letter +=
                if score.report == previous { "  for the same reason\n" } else { &score.report };
            previous = &score.report;
        }
    }
    letter
}
