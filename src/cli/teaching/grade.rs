//! `recre grade`.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::marking::Verdict;
use super::results::{Results, Submission, Topic};
use super::sheet::{Document, Sheet};
use super::worker::{self, Job, Mark, Task};
use crate::cli::console::{remark, write_out};
use crate::cli::files;
use crate::cli::runner::Runner;
use crate::report::{Look, Result};

#[derive(Clone, Copy)]
pub enum Format {
    Table,
    Csv,
    Json,
}

pub fn grade(
    runner: &Runner,
    sheet: &Path,
    paths: &[PathBuf],
    format: Format,
    feedback: Option<&Path>,
) -> Result<()> {
    runner.catch_interrupts();
    let sheet = Sheet::read(runner, sheet)?;
    let topics: Vec<_> = sheet
        .exercises()
        .iter()
        .map(|it| Topic { title: it.written.title.clone(), points: it.written.points })
        .collect();
    let (document, settings, budget) = (&sheet.document, &runner.settings, &runner.budget);
    let mark = |work: Document| {
        let tasks = (0..topics.len()).map(Task::Exercise).collect();
        worker::run(
            Job { sheet: document.clone(), work, tasks, look: Look::Plain, keeps_output: false },
            settings,
            budget,
        )
    };
    for (topic, own) in
        topics.iter().zip(mark(document.clone())?).filter(|(_, own)| own.verdict == Verdict::Failed)
    {
        remark(&format!(
            "warning: the sheet's own answer fails \"{}\" under these limits:\n{}",
            topic.title, own.report
        ));
    }
    warn_of_other_files(paths);
    let submission = |path: &PathBuf| {
        let marks = Document::read(path).map_or_else(|error| unreadable(error, topics.len()), mark);
        // An error cannot leave its thread.
        marks
            .map(|marks| Submission { file: path.clone(), marks })
            .map_err(|error| error.message.clone())
    };
    let submissions = files::scripts(paths)?
        .par_iter()
        .with_max_len(1)
        .map(submission)
        .collect::<std::result::Result<_, _>>();
    budget.check()?;
    let results = Results { submissions: submissions.map_err(crate::report::Error::new)?, topics };
    if let Some(folder) = feedback {
        files::make_folder(folder)?;
        results
            .feedback()
            .iter()
            .try_for_each(|(name, text)| files::write(&folder.join(name), text))?;
    }
    write_out(&match format {
        Format::Table => results.table(),
        Format::Csv => results.csv(),
        Format::Json => results.json(),
    })
}

/// A pupil whose editor added `.txt` would otherwise seem to have handed nothing in.
fn warn_of_other_files(paths: &[PathBuf]) {
    for entry in paths
        .iter()
        .flat_map(|path| walkdir::WalkDir::new(path).min_depth(1).sort_by_file_name())
        .flatten()
    {
        let is_script = entry.path().extension().is_some_and(|extension| extension == "rec");
        let is_hidden = entry
            .path()
            .iter()
            .rev()
            .take(entry.depth())
            .any(|part| part.as_encoded_bytes()[0] == b'.');
        if entry.file_type().is_file() && !is_script && !is_hidden {
            remark(&format!(
                "warning: {:?} is not marked, because its name does not end in `.rec`",
                entry.path()
            ));
        }
    }
}

fn unreadable(error: crate::report::Error, exercises: usize) -> Result<Vec<Mark>> {
    remark(&format!("warning: {}", error.message));
    Ok(vec![Mark::of(&Err(error), Look::Plain); exercises])
}
