//! `recre grade`.

use std::io::IsTerminal;

use super::class::{self, Class};
use super::matching::{self, Entry};
use super::points::Points;
use super::results::{Marked, Question, Results, Score};
use super::submissions::{self, Submission};
use super::worker::{self, Job, Task};
use super::{gradescope, letters, summary};
use crate::cli::arguments::{GradeArguments, Settings};
use crate::cli::console::{remark, write_error, write_out};
use crate::cli::files;
use crate::cli::progress::Bar;
use crate::cli::runner::Runner;
use crate::kernels::parallel;
use crate::limits::Budget;
use crate::marking::givens::{Draw, Givens, Template};
use crate::marking::{Document, Exercise, Sheet, Verdict, label, partial};
use crate::report::{Error, Look, Result, fail, visible};

/// A pupil's work, and the sheet with that pupil's givens.
struct Paper {
    sheet: Document,
    work: Document,
}

/// Threads can share this, but not the runner or the sheet, which hold `Rc`s.
struct Marker<'a> {
    questions: &'a [Question],
    settings: &'a Settings,
    budget: &'a Budget,
}

pub fn grade(runner: &Runner, asked: &GradeArguments) -> Result<()> {
    runner.catch_interrupts();
    let sheet = Sheet::read(runner, &asked.sheet)?;
    refuse_handout(&sheet)?;
    let template = Template::new(runner, &sheet)?;
    let class = asked.class.as_deref().map(Class::read).transpose()?;
    if let Some(Class { sheet: made_from, .. }) = &class
        && template.has_givens()
        && asked.sheet.file_name().is_some_and(|name| name != &**made_from)
    {
        remark(&visible(&format!("warning: the class's givens were made for `{made_from}`")));
    }
    let givens = match &class {
        Some(class) => givens_of_first(class, &template)?,
        None => template.draw(&Givens::new(), Draw::Common)?,
    };
    let entries = submissions::gather(&asked.files, &asked.sheet).and_then(|found| match &class {
        Some(class) => Ok(pupils_work(class, found, &template)),
        None => common_work(found, &givens),
    });
    let entries = entries.or_else(|error| refuse(asked, error))?;
    // Before any marking, so that a bad folder is refused at once.
    let letter_places = asked.feedback.as_ref().map(|folder| letters::places(folder, &entries));
    let letter_places = letter_places.transpose()?;

    let question = |exercise: &Exercise| Question {
        title: exercise.written.title.clone(),
        points: Points::of(exercise.written),
        shares: partial::shares(&sheet, exercise),
        is_hidden: exercise.is_hidden,
    };
    let questions: Vec<_> = sheet.exercises().iter().map(question).collect();
    let marker =
        Marker { questions: &questions, settings: &runner.settings, budget: &runner.budget };
    let filled = |givens| sheet.document.with_text(template.text(givens));
    marker.try_own_answers(filled(&givens))?;
    let mut papers = Vec::new();
    for entry in entries {
        let name = entry.file_name();
        let Entry { pupil, file, work } = entry;
        let givens = pupil.map_or(&givens, |pupil| &pupil.givens);
        let work = work.map(|text| Paper { sheet: filled(givens), work: Document { name, text } });
        papers.push(Entry { pupil, file, work });
    }
    let entries = marker.mark_all(papers)?;
    let results = Results { questions, entries, class: class.as_ref() };

    if let Some((folder, places)) = asked.feedback.as_ref().zip(letter_places) {
        files::make_folder(folder)?;
        for (place, entry) in places.iter().zip(&results.entries) {
            if let Some(place) = place {
                files::write(place, &letters::letter(&results, entry))?;
            }
        }
    }
    show(&results, asked)
}

fn show(results: &Results, asked: &GradeArguments) -> Result<()> {
    for entry in results.entries.iter().filter(|entry| entry.file.is_some()) {
        if let Err(cause) = &entry.work {
            let file = entry.file_name();
            remark(&visible(&format!("`{file}` is set aside, with no marks: {cause}")));
        }
    }
    if asked.gradescope {
        let json = gradescope::results_json(results);
        return write_out(&json.or_else(|cause| refuse(asked, Error::new(cause)))?);
    }
    let [summary, missing] = [summary::summary(results), summary::missing(results)];
    if !asked.csv && !asked.json {
        return write_out(&(results.table() + &summary + &missing));
    }
    write_out(&if asked.csv { results.csv() } else { results.json() })?;
    // The marks may go to a file while a person looks on. To a program, stderr means trouble.
    if std::io::stderr().is_terminal() {
        write_error(&summary)?;
    }
    write_error(&missing)
}

/// Gradescope needs results even where nothing can be marked.
fn refuse<T>(asked: &GradeArguments, error: Error) -> Result<T> {
    if asked.gradescope {
        write_out(&gradescope::unmarked(&error.message))?;
    }
    Err(error)
}

/// Also makes sure that every pupil has all the givens that the sheet needs.
fn givens_of_first(class: &Class, template: &Template) -> Result<Givens> {
    for pupil in &class.pupils {
        if let Some(name) = template.names().find(|&name| !pupil.givens.contains_key(name)) {
            fail!("{} has no `{name}` for {}", class::RECORD, class.title(pupil);
                "the class was made from `{}`; if that has gained a given, hand it out again",
                class.sheet);
        }
    }
    Ok(class.pupils.first().map(|pupil| pupil.givens.clone()).unwrap_or_default())
}

fn pupils_work<'a>(
    class: &'a Class,
    submissions: Vec<Submission>,
    template: &Template,
) -> Vec<Entry<'a, String>> {
    let (entries, warnings) = matching::match_work(class, submissions, template.has_givens());
    for warning in warnings {
        remark(&visible(&format!("warning: {warning}")));
    }
    entries
}

/// Work on other givens would be marked wrong, though it is right.
fn common_work<'a>(
    submissions: Vec<Submission>,
    givens: &Givens,
) -> Result<Vec<Entry<'a, String>>> {
    let mut entries: Vec<Entry<String>> = submissions.into_iter().map(Entry::from).collect();
    if givens.is_empty() {
        return Ok(entries);
    }
    let common = label::common_code(givens);
    let fits = |entry: &Entry<String>| Some(label::code_in(entry.work.as_ref().ok()?)? == common);
    let fitting: Vec<_> = entries.iter().map(fits).collect();
    if fitting.contains(&Some(false)) && !fitting.contains(&Some(true)) {
        fail!("the work was handed out with other givens than the sheet has now";
            "for handouts made from a roster, give their folder as `--class FOLDER`; \
             otherwise mark with the sheet as it was");
    }
    for (entry, _) in entries.iter_mut().zip(fitting).filter(|(_, fits)| *fits == Some(false)) {
        entry.work = Err("it was handed out with other givens than the sheet has".to_owned());
    }
    Ok(entries)
}

impl Marker<'_> {
    fn try_own_answers(&self, sheet: Document) -> Result<()> {
        let scores = self.mark(Paper { work: sheet.clone(), sheet })?;
        for (question, own) in self.questions.iter().zip(scores) {
            if matches!(own.verdict, Verdict::Failed | Verdict::Partial) {
                let title = visible(&question.title);
                remark(&format!(
                    "warning: the sheet's own answer fails \"{title}\" under these limits:\n{}",
                    own.report
                ));
            }
        }
        Ok(())
    }

    fn mark_all<'a>(&self, papers: Vec<Entry<'a, Paper>>) -> Result<Vec<Marked<'a>>> {
        let bar = Bar::start("marking", papers.len());
        let marked = parallel::map_owned(papers, |Entry { pupil, file, work }| {
            let work = match work {
                // An error cannot leave its thread.
                Ok(paper) => Ok(self.mark(paper).map_err(|error| error.message.clone())?),
                Err(cause) => Err(cause),
            };
            bar.advance();
            Ok::<_, String>(Entry { pupil, file, work })
        });
        self.budget.check()?;
        marked.map_err(Error::new)
    }

    fn mark(&self, Paper { sheet, work }: Paper) -> Result<Vec<Score>> {
        let mut tasks = Vec::new();
        for (exercise, question) in self.questions.iter().enumerate() {
            match question.shares {
                1 => tasks.push(Task::Exercise(exercise)),
                shares => tasks.extend((0..shares).map(|check| Task::Check { exercise, check })),
            }
        }
        let job = Job { sheet, work, tasks, look: Look::Plain, keeps_output: false };
        let mut marks = worker::run(job, self.settings, self.budget)?.into_iter();
        let score = |question: &Question| Score::of(marks.by_ref().take(question.shares).collect());
        Ok(self.questions.iter().map(score).collect())
    }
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
