//! Runs many small trials under tight limits, and watches for panics and hangs.

use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use super::SilentHost;
use crate::builtins;
use crate::interp::Session;
use crate::limits::{Budget, Limits};
use crate::report::{Look, Result, draw};

/// The memory is that of the whole process, which other tests share.
const LIMITS: Limits = Limits { time: Some(Duration::from_millis(10)), memory: Some(1 << 30) };
/// Far beyond the time limit, so that only a job that never polls the budget meets it.
const HANG: Duration = Duration::from_secs(20);

/// The name of the latest trial, and when it started.
type Current = Mutex<(String, Instant)>;

/// A thread that hangs cannot be stopped, so this ends the whole process.
fn watch_for_hangs(current: &Weak<Current>) {
    while let Some(current) = current.upgrade() {
        let (name, since) = current.lock().unwrap().clone();
        if since.elapsed() > HANG {
            // A test's own `eprintln!` is held back until it ends.
            let _ = writeln!(std::io::stderr(), "this hangs: {name}");
            std::process::exit(1);
        }
        std::thread::sleep(Duration::from_secs(1));
    }
}

/// Runs trials under tight limits, and gathers those that panic.
pub struct Trials {
    pub budget: Budget,
    current: Arc<Current>,
    panics: Vec<String>,
}

impl Trials {
    pub fn new() -> Self {
        let current = Arc::new(Mutex::new((String::new(), Instant::now())));
        let watched = Arc::downgrade(&current);
        std::thread::spawn(move || watch_for_hangs(&watched));
        Self { budget: Budget::new(LIMITS), current, panics: Vec::new() }
    }

    pub fn session(&self) -> Session {
        Session::new(builtins::library(), Box::new(SilentHost), self.budget.clone())
    }

    /// Its result, if it gave one and not a report.
    pub fn run<T>(&mut self, name: String, trial: impl FnOnce() -> Result<T>) -> Option<T> {
        *self.current.lock().unwrap() = (name, Instant::now());
        let result = catch_unwind(AssertUnwindSafe(|| {
            // The report is drawn, since that can panic too.
            trial().map_err(|error| draw(&error, Look::Plain)).ok()
        }));
        let (name, since) = &*self.current.lock().unwrap();
        if since.elapsed() > Duration::from_secs(1) {
            eprintln!("slow to stop, {:.1?}: {name}", since.elapsed());
        }
        if result.is_err() {
            eprintln!("that was from: {name}");
            self.panics.push(name.clone());
        }
        result.ok().flatten()
    }

    pub fn conclude(self) {
        assert!(self.panics.is_empty(), "these panic:\n{}", self.panics.join("\n"));
    }
}
