//! What every command shares: the limits, the colors, Ctrl-C, and the exit status.

use std::rc::Rc;

use anstream::AutoStream;
use anstream::stream::RawStream;
use clap::ColorChoice;

use super::arguments::Settings;
use super::console::{remark, say};
use super::ending;
use super::host::Terminal;
use crate::interp::{Mode, Session};
use crate::limits::{self, Budget, Limits, Stop};
use crate::marking::Runtime;
use crate::report::{Cause, Error, Look, Origin, Result, counted, draw};
use crate::resolve::Library;
use crate::value::{Host, Quiet, data};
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

impl Runtime for Runner {
    fn library(&self) -> &Rc<Library> {
        &self.library
    }

    fn budget(&self) -> &Budget {
        &self.budget
    }

    fn quiet_host(&self) -> Box<dyn Host> {
        Box::new(Quiet(self.host(Vec::new())))
    }
}

impl Runner {
    pub fn new(settings: Settings) -> Self {
        let budget = Budget::new(Limits { time: settings.timeout, memory: settings.max_memory });
        if let Some(threads) = settings.threads {
            let _ = rayon_core::ThreadPoolBuilder::new().num_threads(threads).build_global();
        }
        super::progress::watch(budget.clone());
        Self { settings, budget, library: builtins::library() }
    }

    /// From here on Ctrl-C stops the computation, which makes its report before the process ends.
    pub fn catch_interrupts(&self) {
        ending::on_interrupt(self.budget.clone());
    }

    pub fn look(&self, stream: &impl RawStream) -> Look {
        match self.settings.color {
            ColorChoice::Always => Look::Colored,
            ColorChoice::Auto if AutoStream::choice(stream) != anstream::ColorChoice::Never => {
                Look::Colored
            }
            _ => Look::Plain,
        }
    }

    pub fn host(&self, arguments: Vec<String>) -> Box<dyn Host> {
        Box::new(Terminal { arguments, is_safe: self.settings.safe, notes: Default::default() })
    }

    pub fn session(&self, arguments: Vec<String>) -> Session {
        self.session_on(self.host(arguments))
    }

    pub fn session_on(&self, host: Box<dyn Host>) -> Session {
        Session::new(self.library.clone(), host, self.budget.clone())
    }

    /// Shows an error on stderr, and gives the status that it calls for.
    pub fn report_error(&self, error: &Error) -> Status {
        if error.cause == Cause::OutputClosed {
            return Status::Success;
        }
        remark(&draw(error, self.look(&std::io::stderr())));
        if error.cause == Cause::Stopped(Stop::Interrupted) {
            Status::Interrupted
        } else {
            Status::Failure
        }
    }

    pub fn conclude(&self, result: Result<()>) -> Status {
        result.map_or_else(|error| self.report_error(&error), |()| Status::Success)
    }

    /// Runs a script. Code that is not from a file also has its last value printed.
    pub fn script(
        &self,
        origin: Origin,
        read: impl FnOnce() -> Result<String>,
        arguments: Vec<String>,
    ) -> Status {
        self.catch_interrupts();
        ending::after_time_limit(self.budget.clone());
        self.budget.restart();
        let text = limits::with_budget(&self.budget, read);
        let mut session = self.session(arguments);
        let result = text.and_then(|text| {
            let last = session.run(origin.clone(), &text, Mode::Script)?;
            let (Some(value), Origin::Typed) = (last, &origin) else { return Ok(()) };
            session.with_context(|cx| {
                let shown = data::to_shown(cx, &value)?;
                say(&render::text(&shown)?)
            })
        });
        if let (skipped @ 1.., Origin::File(path)) = (session.skipped_exercises(), &origin) {
            let skipped = counted(skipped, "exercise");
            remark(&format!("{skipped} skipped; `recre test {}` runs them", path.display()));
        }
        let status = self.conclude(result);
        // The process is about to end, which frees it all faster.
        std::mem::forget(session);
        status
    }
}
