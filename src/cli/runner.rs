//! What every command shares: the limits, the colours, Ctrl-C, and the exit status.

use std::io::IsTerminal;
use std::rc::Rc;

use clap::ColorChoice;

use super::arguments::Settings;
use super::host::{Terminal, remark, say};
use crate::interp::{Library, Mode, Session};
use crate::math::budget::{Budget, Limits, Stop};
use crate::report::{Cause, Error, Look, Origin, Result, Sources, counted, draw};
use crate::value::data;
use crate::{builtins, render};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Success = 0,
    Failure = 1,
    Interrupted = 130,
}

pub struct Runner {
    pub settings: Settings,
    pub budget: Budget,
    pub library: Rc<Library>,
}

impl Runner {
    pub fn new(settings: Settings) -> Self {
        let budget = Budget::new(Limits { time: settings.timeout, memory: settings.max_memory });
        if let Some(threads) = settings.threads {
            let _ = rayon::ThreadPoolBuilder::new().num_threads(threads).build_global();
        }
        Self { settings, budget, library: builtins::library() }
    }

    /// From here on Ctrl-C stops the computation, not the process.
    pub fn catch_interrupts(&self) {
        let budget = self.budget.clone();
        let _ = ctrlc::set_handler(move || budget.interrupt());
    }

    pub fn look(&self, stream: &impl IsTerminal) -> Look {
        let is_unwanted = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        match self.settings.color {
            ColorChoice::Always => Look::Colored,
            ColorChoice::Auto if stream.is_terminal() && !is_unwanted => Look::Colored,
            _ => Look::Plain,
        }
    }

    pub fn session(&self, arguments: Vec<String>) -> Session {
        Session::new(
            self.library.clone(),
            Box::new(Terminal { arguments, is_safe: self.settings.safe }),
            self.budget.clone(),
        )
    }

    /// Shows an error on stderr, and gives the status that it calls for.
    pub fn complain(&self, error: &Error, session: Option<&Session>) -> Status {
        if error.cause == Cause::OutputClosed {
            return Status::Success;
        }
        let look = self.look(&std::io::stderr());
        remark(&session.map_or_else(|| draw(error, &Sources::default(), look), |session| session.report(error, look)));
        if error.cause == Cause::Stopped(Stop::Interrupted) { Status::Interrupted } else { Status::Failure }
    }

    /// The status of a command whose error, if any, points into no script.
    pub fn conclude(&self, result: Result<()>) -> Status {
        result.map_or_else(|error| self.complain(&error, None), |()| Status::Success)
    }

    /// Runs a script. Code that is not from a file also has its last value printed.
    pub fn script(&self, origin: Origin, text: Result<String>, arguments: Vec<String>) -> Status {
        self.catch_interrupts();
        let mut session = self.session(arguments);
        let result = text.and_then(|text| match (session.run(origin.clone(), &text, Mode::Script)?, &origin) {
            (Some(value), Origin::Typed) => session.with_context(|cx| say(&render::text(&data::to_shown(cx, &value)?))),
            _ => Ok(()),
        });
        if let (skipped @ 1.., Origin::File(path)) = (session.skipped_exercises(), &origin) {
            remark(&format!("{} skipped; `recre test {}` runs them", counted(skipped, "exercise"), path.display()));
        }
        let status = result.map_or_else(|error| self.complain(&error, Some(&session)), |()| Status::Success);
        // The process is about to end, which frees it all faster.
        std::mem::forget(session);
        status
    }
}
