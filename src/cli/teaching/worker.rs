//! Marks a pupil's work in a process of its own, so that nothing it does can touch anyone else's.
//!
//! The process reads a `Job` as JSON, and writes a line of JSON for each mark. Scripts never reach
//! its real output. It ends after a limit is met, since memory or a thread may be left behind;
//! then, or after a crash, another is started.

use std::cell::RefCell;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::rc::Rc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::cli::arguments::Settings;
use crate::cli::runner::Runner;
use crate::cli::{console, files};
use crate::interp::{Mode, Session};
use crate::limits::Budget;
use crate::marking::{
    Assessment, Document, LONGEST_WORK, Marking, Sheet, TIME_PER_EXERCISE, Verdict, Wrong,
};
use crate::report::{Cause, Error, Look, Result, draw};
use crate::value::Host;

const DEFAULT_MEMORY: usize = 512 << 20;
const MOST_OUTPUT: usize = 1 << 20;
/// How long after its time limit a process that has not stopped itself is ended.
const GRACE: Duration = Duration::from_secs(3);
const POLL: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Task {
    /// The work as a plain script, for what it prints.
    Script,
    /// By its number among the exercises, from 0.
    Exercise(usize),
    /// One check of an exercise, alone.
    Check { exercise: usize, check: usize },
}

#[derive(Serialize, Deserialize)]
pub struct Job {
    pub sheet: Document,
    pub work: Document,
    pub tasks: Vec<Task>,
    pub look: Look,
    pub keeps_output: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Mark {
    pub verdict: Verdict,
    pub report: String,
    pub printed: String,
    /// What was wrong, in a line that only the teacher may see.
    pub wrong: Option<Wrong>,
    /// Whether the process ends after this mark.
    pub is_last: bool,
}

impl Mark {
    pub fn of(result: &Result<()>, look: Look) -> Self {
        let error = result.as_ref().err();
        Self {
            verdict: Verdict::of(result),
            report: error.map(|error| draw(error, look)).unwrap_or_default(),
            printed: String::new(),
            wrong: error.map(|error| error.message.clone().into()),
            is_last: error.is_some_and(|error| matches!(error.cause, Cause::Stopped(_))),
        }
    }
}

struct Sandbox {
    printed: Rc<RefCell<String>>,
    /// Only where `use` has been held to the sheet's own files.
    allows_use: bool,
}

impl Host for Sandbox {
    fn print(&mut self, text: &str) -> Result<()> {
        if self.printed.borrow().len() + text.len() > MOST_OUTPUT {
            return Err(Error::new("more than 1 MiB was printed").because(Cause::OutputClosed));
        }
        self.printed.borrow_mut().push_str(text);
        Ok(())
    }

    fn read_script(&mut self, path: &Path) -> Result<String> {
        if self.allows_use { files::read(path) } else { self.read_file(path) }
    }
}

/// The worker's side.
pub fn serve(runner: &Runner) -> Result<()> {
    let job: Job = serde_json::from_str(&files::read_input()?)
        .map_err(|error| Error::new(format!("this is no job: {error}")))?;
    let sheet = Sheet::new(runner, job.sheet)?;
    let exercises = sheet.exercises();
    let mut sources = sheet.sources.clone();
    let work = job.work.outline(runner, &mut sources);
    for task in job.tasks {
        let printed = Rc::<RefCell<String>>::default();
        let host = |allows_use| -> Box<dyn Host> {
            // An exercise that fails may be run again, and prints afresh.
            printed.take();
            Box::new(Sandbox { printed: printed.clone(), allows_use })
        };
        let marking = |work| Marking { runtime: runner, sheet: &sheet, work, sources: &sources };
        let assessment = match (&work, task) {
            (Err(error), _) => Assessment::failed(error.clone()),
            (Ok(work), Task::Exercise(number)) if let Some(exercise) = exercises.get(number) => {
                marking(work).mark(exercise, &|| host(true))
            }
            (Ok(work), Task::Check { exercise, check })
                if let Some(exercise) = exercises.get(exercise) =>
            {
                marking(work).mark_check(exercise, check, &|| host(true))
            }
            _ => {
                let mut session =
                    Session::new(runner.library.clone(), host(false), runner.budget.clone());
                let result = session.run(job.work.origin(), &job.work.text, Mode::Script);
                Assessment { result: result.map(drop), wrong: None }
            }
        };
        let mut mark = Mark { wrong: assessment.wrong, ..Mark::of(&assessment.result, job.look) };
        if job.keeps_output {
            mark.printed = printed.take();
        }
        console::say(&serde_json::to_string(&mark).expect("a mark is plain data"))?;
        // The parent times each task from the mark before it.
        console::flush()?;
        if mark.is_last {
            break;
        }
    }
    Ok(())
}

/// A mark for each task of the job.
pub fn run(mut job: Job, settings: &Settings, budget: &Budget) -> Result<Vec<Mark>> {
    if job.work.text.len() > LONGEST_WORK {
        let mark = Mark::of(&Err(Error::new("a pupil's file is at most 1 MiB")), job.look);
        return Ok(vec![mark; job.tasks.len()]);
    }
    let mut marks = Vec::new();
    while !job.tasks.is_empty() {
        let more = run_once(&job, settings, budget)
            .map_err(|error| Error::new(format!("cannot start a process to mark in: {error}")))?;
        budget.check()?;
        job.tasks.drain(..more.len());
        marks.extend(more);
    }
    Ok(marks)
}

/// The marks that one process gives: at least one.
fn run_once(job: &Job, settings: &Settings, budget: &Budget) -> std::io::Result<Vec<Mark>> {
    let time = settings.timeout.unwrap_or(TIME_PER_EXERCISE);
    let memory = settings.max_memory.unwrap_or(DEFAULT_MEMORY);
    let mut child = Command::new(std::env::current_exe()?)
        .args(["mark-apart", "--threads", "1"])
        .args(["--timeout", &time.as_secs_f64().to_string()])
        .args(["--max-memory", &memory.to_string()])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    let input = child.stdin.take().expect("it is piped");
    let output = child.stdout.take().expect("it is piped");
    // A read from a pipe cannot time out, but one from a channel can.
    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || {
        for line in BufReader::new(output).lines().map_while(|line| line.ok()) {
            if sender.send(line).is_err() {
                break;
            }
        }
    });
    // If it cannot take its job it has crashed, which shows below.
    let _ = serde_json::to_writer(std::io::BufWriter::new(input), job);

    let mut marks = Vec::<Mark>::new();
    let mut since = Instant::now();
    let ended = |why: &str| Mark { is_last: true, ..Mark::of(&Err(Error::new(why)), job.look) };
    while marks.len() < job.tasks.len()
        && !marks.last().is_some_and(|mark| mark.is_last)
        && budget.check().is_ok()
    {
        marks.push(match lines.recv_timeout(POLL) {
            Ok(line) if let Ok(mark) = serde_json::from_str(&line) => mark,
            Err(RecvTimeoutError::Timeout) if since.elapsed() < time.saturating_add(GRACE) => {
                continue;
            }
            Err(RecvTimeoutError::Timeout) => ended("the time limit was reached"),
            _ => ended("the program crashed"),
        });
        since = Instant::now();
    }
    let _ = child.kill();
    child.wait()?;
    Ok(marks)
}
