//! `recre learn`: watches the learner's current file, and marks it at each save.

use std::io::IsTerminal;
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use super::lessons::{Course, Lesson};
use super::worker::{self, Job, Mark, Task};
use crate::cli::console::{flush, say};
use crate::cli::runner::Runner;
use crate::cli::style::TextStyle;
use crate::marking::{Document, Sheet, Verdict, course};
use crate::render::indented;
use crate::report::{Look, Result};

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
    let is_current = |lesson: &Lesson| Some(&lesson.name) == course.record.current.as_ref();
    let last = course.lessons.iter().position(is_current).unwrap_or(0);
    let mut learner = Learner {
        runner,
        look: runner.look(&std::io::stdout()),
        current: course.first_open(last).unwrap_or(last),
        course,
        marked: None,
        open: None,
    };
    // Reading blocks, so it has a thread of its own while this one watches the file.
    let (sender, typed) = mpsc::channel();
    std::thread::spawn(move || {
        for line in std::io::stdin().lines().map_while(|line| line.ok()) {
            if sender.send(line).is_err() {
                break;
            }
        }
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
            // Forgetting what was marked has it marked again.
            "" if learner.open.is_some() => learner.marked = None,
            "" | "n" | "next" => match learner.course.first_open(learner.current + 1) {
                Some(next) => learner.turn_to(next)?,
                None => return say("You have passed every lesson. Well done!"),
            },
            "l" | "list" => learner.list()?,
            "q" | "quit" => return learner.leave(),
            _ => match word.parse::<usize>() {
                Ok(number @ 1..) if number <= learner.course.lessons.len() => {
                    learner.turn_to(number - 1)?
                }
                _ => learner.menu()?,
            },
        }
    }
}

fn show_printed(printed: &str) -> Result<()> {
    let lines: Vec<_> = printed.lines().take(MOST_PRINTED_LINES).collect();
    say(&format!("\nIt printed:\n{}", indented(&lines.join("\n"), "  ")))
}

fn show_model_answers(sheet: &Sheet) -> Result<()> {
    let Some(answers) = course::model_answers(sheet) else { return Ok(()) };
    let answers = indented(&answers, "  ");
    say(&format!("\nCompare your answer with this one:\n\n{answers}"))
}

impl Learner<'_> {
    fn lesson(&self) -> &Lesson {
        &self.course.lessons[self.current]
    }

    fn turn_to(&mut self, lesson: usize) -> Result<()> {
        self.current = lesson;
        self.marked = None;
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
        let seen = match &work {
            Ok(work) => Ok(work.text.clone()),
            Err(error) => Err(error.message.clone()),
        };
        if self.marked.as_ref() == Some(&seen) {
            return Ok(());
        }
        self.marked = Some(seen);
        let marks = self.mark(work)?;
        self.show_heading()?;
        self.show_marks(&marks)?;
        self.menu()
    }

    /// A mark for each exercise, and then one for the file as a plain script.
    fn mark(&self, work: Result<Document>) -> Result<Vec<Mark>> {
        let sheet = &self.lesson().sheet;
        let exercises = (0..sheet.exercises().len()).map(Task::Exercise);
        let tasks: Vec<_> = exercises.chain([Task::Script]).collect();
        match work {
            Ok(work) => {
                let sheet = sheet.document.clone();
                let job = Job { sheet, work, tasks, look: self.look, keeps_output: true };
                worker::run(job, &self.runner.settings, &self.runner.budget)
            }
            Err(error) => {
                let error = error.hint("start `recre learn` again to get a fresh one");
                Ok(vec![Mark::of(&Err(error), self.look); tasks.len()])
            }
        }
    }

    fn show_heading(&self) -> Result<()> {
        const CLEAR_SCREEN: &str = "\x1b[H\x1b[2J";
        let can_clear = std::io::stdout().is_terminal() && self.look == Look::Colored;
        let opening = if can_clear { CLEAR_SCREEN } else { "\n" };
        let count = self.course.lessons.len();
        let file = self.lesson().file.display();
        let heading = format!("Lesson {} of {count}: {file}", self.current + 1);
        say(&format!("{opening}{}\n", TextStyle::Bold.on(&heading, self.look)))
    }

    /// Also records a lesson that has passed.
    fn show_marks(&mut self, marks: &[Mark]) -> Result<()> {
        let Lesson { name, sheet, .. } = &self.course.lessons[self.current];
        let (script, marks) = marks.split_last().expect("the last mark is the script's");
        for (exercise, mark) in sheet.exercises().iter().zip(marks) {
            say(&mark.verdict.line(&exercise.written.title, self.look))?;
        }
        self.open = marks.iter().position(|mark| mark.verdict != Verdict::Passed);
        let open = self.open.map(|open| &marks[open]);
        let printed = match open {
            Some(mark) if script.printed.is_empty() => &mark.printed,
            _ => &script.printed,
        };
        if !printed.is_empty() {
            show_printed(printed)?;
        }
        match open {
            Some(mark) if mark.verdict == Verdict::ToDo => {
                say("\nOpen the file in an editor, put your answer in place of `???`, and save.")
            }
            Some(mark) => say(&format!("\n{}", mark.report.trim_end())),
            None => {
                show_model_answers(sheet)?;
                say("\nPress Enter for the next lesson.")?;
                self.course.record.passed.insert(name.clone());
                self.course.save()
            }
        }
    }

    /// Those given before come again, with one more.
    fn hint(&mut self) -> Result<()> {
        let Some(open) = self.open else { return say("It passes already.") };
        let Lesson { name, sheet, .. } = &self.course.lessons[self.current];
        let exercise = &sheet.exercises()[open];
        let hints: Vec<_> = exercise.hints().collect();
        let key = course::hint_key(name, exercise);
        let given = self.course.record.hints.entry(key).or_default();
        *given = hints.len().min(given.saturating_add(1));
        for (number, hint) in (1..).zip(&hints[..*given]) {
            let label = format!("Hint {number} of {}:", hints.len());
            say(&format!("{} {hint}", TextStyle::Cyan.on(&label, self.look)))?;
        }
        if hints.is_empty() { say("This exercise has no hints.") } else { self.course.save() }
    }

    fn list(&self) -> Result<()> {
        for (number, lesson) in (1..).zip(&self.course.lessons) {
            let has_passed = self.course.record.passed.contains(&lesson.name);
            let verdict = if has_passed { Verdict::Passed } else { Verdict::ToDo };
            say(&format!("{number:3}  {}", verdict.line(&lesson.name, self.look)))?;
        }
        Ok(())
    }
}
