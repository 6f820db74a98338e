//! `recre grade`.

use std::path::{Path, PathBuf};

use super::letters;
use super::marking::Verdict;
use super::points::Points;
use super::results::{Marked, Question, Results};
use super::sheet::{Document, Exercise, Sheet};
use super::submissions::{self, Submission};
use super::worker::{self, Job, Task};
use crate::cli::console::{remark, write_out};
use crate::cli::files;
use crate::cli::runner::Runner;
use crate::kernels::parallel;
use crate::report::{Error, Look, Result, fail, visible};

#[derive(Clone, Copy)]
pub enum Format {
    Table,
    Csv,
    Json,
}

pub fn grade(
    runner: &Runner,
    sheet_file: &Path,
    paths: &[PathBuf],
    format: Format,
    feedback: Option<&Path>,
) -> Result<()> {
    runner.catch_interrupts();
    let sheet = Sheet::read(runner, sheet_file)?;
    refuse_handout(&sheet)?;
    let submissions = submissions::gather(paths, sheet_file)?;
    let submitted: Vec<_> = submissions.iter().map(|it| &*it.file).collect();
    // Before any marking, so that a bad folder is refused at once.
    let letter_places = feedback.map(|folder| letters::places(folder, &submitted)).transpose()?;

    let question = |it: &Exercise| Question {
        title: it.written.title.clone(),
        points: Points(it.written.parts),
    };
    let questions: Vec<_> = sheet.exercises().iter().map(question).collect();
    // Threads can share these, but not the runner or the sheet, which hold `Rc`s.
    let Runner { settings, budget, .. } = runner;
    let document = &sheet.document;
    let mark = |work: Document| {
        let tasks = (0..questions.len()).map(Task::Exercise).collect();
        let job =
            Job { sheet: document.clone(), work, tasks, look: Look::Plain, keeps_output: false };
        worker::run(job, settings, budget)
    };
    for (question, own) in questions.iter().zip(mark(document.clone())?) {
        if own.verdict == Verdict::Failed {
            let title = visible(&question.title);
            remark(&format!(
                "warning: the sheet's own answer fails \"{title}\" under these limits:\n{}",
                own.report
            ));
        }
    }
    let marked = |Submission { file, work }| {
        let marks = match work {
            Ok(text) => {
                let work = Document { name: file.display().to_string(), text };
                // An error cannot leave its thread.
                Ok(mark(work).map_err(|error| error.message.clone())?)
            }
            Err(cause) => Err(cause),
        };
        Ok::<_, String>(Marked { file, marks })
    };
    let marked = parallel::map_owned(submissions, marked);
    budget.check()?;
    let results = Results { files: marked.map_err(Error::new)?, questions };

    for Marked { file, marks } in &results.files {
        if let Err(cause) = marks {
            remark(&visible(&format!("`{}` is set aside, with no marks: {cause}", file.display())));
        }
    }
    if let Some((folder, places)) = feedback.zip(letter_places) {
        files::make_folder(folder)?;
        for (place, marked) in places.iter().zip(&results.files) {
            files::write(place, &letters::letter(&results, marked))?;
        }
    }
    write_out(&match format {
        Format::Table => results.table(),
        Format::Csv => results.csv(),
        Format::Json => results.json(),
    })
}

/// A handout lacks the hidden checks, so it would give marks to wrong work.
fn refuse_handout(sheet: &Sheet) -> Result<()> {
    let name = &sheet.document.name;
    if sheet.has_open_answers() && !sheet.has_hidden_parts() {
        fail!("`{name}` is a handout: its answers are `???`, and it has no hidden checks";
            "mark with the sheet that it was made from");
    }
    if let Some(exercise) = sheet.exercises().iter().find(|it| !sheet.has_checks(it)) {
        fail!("\"{}\" has no check, so `{name}` may be a pupil's copy", exercise.written.title;
            "mark with the sheet that has the hidden checks");
    }
    Ok(())
}
