//! `recre learn`: watches the learner's current file, and marks it at each save.

use std::io::IsTerminal;
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use super::lessons::{Course, Lesson};
use super::marking::Verdict;
use super::sheet::Document;
use super::worker::{self, Job, Mark, Task};
use crate::cli::console::{flush, say};
use crate::cli::runner::Runner;
use crate::cli::style::TextStyle;
use crate::render::indented;
use crate::report::{Look, Result};
use crate::syntax::ast;

const POLL: Duration = Duration::from_millis(150);
const MOST_PRINTED_LINES: usize = 40;

struct Learner<'a> {
    runner: &'a Runner,
    look: Look,
    course: Course,
    current: usize,
    /// The text that was last marked, or why it could not be read.
    marked: Option<std::result::Result<String, String>>,
    /// The first exercise of the lesson that has not passed.
    open: Option<usize>,
}

pub fn learn(runner: &Runner, folder: &Path, sheets: Option<&Path>) -> Result<()> {
    runner.catch_interrupts();
    let course = Course::open(runner, folder, sheets)?;
    let last = course
        .lessons
        .iter()
        .position(|lesson| Some(&lesson.name) == course.record.current.as_ref())
        .unwrap_or(0);
    let mut learner = Learner {
        runner,
        look: runner.look(&std::io::stdout()),
        current: course.first_open(last).unwrap_or(last),
        course,
        marked: None,
        open: None,
    };
    let (sender, typed) = mpsc::channel();
    std::thread::spawn(move || {
        std::io::stdin().lines().map_while(|line| line.ok()).try_for_each(|line| sender.send(line))
    });
    loop {
        learner.mark_if_saved()?;
        flush()?;
        runner.budget.check()?;
        let word = match typed.recv_timeout(POLL) {
            Ok(line) => line.trim().to_lowercase(),
            Err(RecvTimeoutError::Timeout) => continue,
            Err(RecvTimeoutError::Disconnected) => return learner.leave(),
        };
        learner.mark_if_saved()?;
        match &*word {
            "h" | "hint" => learner.hint()?,
            "" if learner.open.is_some() => learner.marked = None,
            "" | "n" | "next" => match learner.course.first_open(learner.current + 1) {
                Some(next) => learner.turn_to(next)?,
                None => return say("You have passed every lesson. Well done!"),
            },
            "l" | "list" => learner.list()?,
            "q" | "quit" => return learner.leave(),
            _ if let Some(number) = word
                .parse()
                .ok()
                .filter(|number| (1..=learner.course.lessons.len()).contains(number)) =>
            {
                learner.turn_to(number - 1)?
            }
            _ => learner.menu()?,
        }
    }
}

impl Learner<'_> {
    fn lesson(&self) -> &Lesson {
        &self.course.lessons[self.current]
    }

    fn turn_to(&mut self, lesson: usize) -> Result<()> {
        (self.current, self.marked) = (lesson, None);
        self.course.record.current = Some(self.lesson().name.clone());
        self.course.save()
    }

    fn leave(&self) -> Result<()> {
        say(&format!("`recre learn {}` goes on from here.", self.course.folder.display()))
    }

    fn menu(&self) -> Result<()> {
        let keys = "Type a letter and Enter: h hint, n next, l list, q quit; or a lesson's number.";
        say(&TextStyle::Faint.on(keys, self.look))
    }

    fn mark_if_saved(&mut self) -> Result<()> {
        let work = Document::read(&self.lesson().file);
        let seen = Some(
            work.as_ref().map(|work| work.text.clone()).map_err(|error| error.message.clone()),
        );
        if std::mem::replace(&mut self.marked, seen) == self.marked {
            return Ok(());
        }
        let Lesson { name, sheet, file } = &self.course.lessons[self.current];
        let (exercises, look) = (sheet.exercises(), self.look);
        let tasks: Vec<_> =
            (0..exercises.len()).map(Task::Exercise).chain([Task::Script]).collect();
        let marks = match work {
            Ok(work) => worker::run(
                Job { sheet: sheet.document.clone(), work, tasks, look, keeps_output: true },
                &self.runner.settings,
                &self.runner.budget,
            )?,
            Err(error) => {
                vec![
                    Mark::of(&Err(error.hint("start `recre learn` again to get a fresh one")), look);
                    tasks.len()
                ]
            }
        };
        let clear = if std::io::stdout().is_terminal() && look == Look::Colored {
            "\x1b[H\x1b[2J"
        } else {
            "\n"
        };
        let heading = format!(
            "Lesson {} of {}: {}",
            self.current + 1,
            self.course.lessons.len(),
            file.display()
        );
        say(&format!("{clear}{}\n", TextStyle::Bold.on(&heading, look)))?;
        for (exercise, mark) in exercises.iter().zip(&marks) {
            say(&mark.verdict.line(&exercise.written.title, look))?;
        }
        self.open =
            marks[..exercises.len()].iter().position(|mark| mark.verdict != Verdict::Passed);
        let shown = &marks[self.open.unwrap_or(exercises.len())];
        let printed = [&marks[exercises.len()].printed, &shown.printed]
            .into_iter()
            .find(|printed| !printed.is_empty());
        if let Some(printed) = printed {
            say(&format!(
                "\nIt printed:\n{}",
                indented(
                    &printed.lines().take(MOST_PRINTED_LINES).collect::<Vec<_>>().join("\n"),
                    "  "
                )
            ))?;
        }
        match (self.open, shown.verdict) {
            (Some(_), Verdict::ToDo) => say(
                "\nOpen the file in an editor, read it, put your answer in place of `???`, and save.",
            )?,
            (Some(_), _) => say(&format!("\n{}", shown.report.trim_end()))?,
            (None, _) => {
                let answers = sheet.find(|statement| statement.mark == ast::Mark::Answer);
                let answers: Vec<_> = answers
                    .iter()
                    .map(|answer| {
                        sheet
                            .outline
                            .source
                            .slice(answer.span)
                            .trim_start_matches("answer")
                            .trim_start()
                    })
                    .collect();
                if !answers.iter().any(|answer| answer.contains("???")) {
                    say(&format!(
                        "\nCompare your answer with this one:\n\n{}",
                        indented(&answers.join("\n"), "  ")
                    ))?;
                }
                say("\nPress Enter for the next lesson.")?;
                self.course.record.passed.insert(name.clone());
                self.course.save()?;
            }
        }
        self.menu()
    }

    /// Those given before come again, with one more.
    fn hint(&mut self) -> Result<()> {
        let Some(open) = self.open else { return say("It passes already.") };
        let Lesson { name, sheet, .. } = &self.course.lessons[self.current];
        let exercise = &sheet.exercises()[open];
        let hints: Vec<_> = exercise.hints().collect();
        let given = self
            .course
            .record
            .hints
            .entry(format!("{name}: {}", exercise.written.title))
            .or_default();
        *given = hints.len().min(given.saturating_add(1));
        for (number, hint) in (1..).zip(&hints[..*given]) {
            say(&format!(
                "{} {hint}",
                TextStyle::Cyan.on(&format!("Hint {number} of {}:", hints.len()), self.look)
            ))?;
        }
        if hints.is_empty() { say("This exercise has no hints.") } else { self.course.save() }
    }

    fn list(&self) -> Result<()> {
        (1..).zip(&self.course.lessons).try_for_each(|(number, lesson)| {
            let verdict = if self.course.record.passed.contains(&lesson.name) {
                Verdict::Passed
            } else {
                Verdict::ToDo
            };
            say(&format!("{number:3}  {}", verdict.line(&lesson.name, self.look)))
        })
    }
}
