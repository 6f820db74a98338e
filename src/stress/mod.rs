//! Tests that whatever a script does ends soon, in a value or a report.

mod calls;
mod fuzz;
mod jumbles;
mod quick;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::builtins;
use crate::interp::Session;
use crate::limits::{Budget, Limits};
use crate::report::{Look, Result, draw};
use crate::value::Host;

/// The memory is that of the whole process, which other tests share.
const LIMITS: Limits = Limits { time: Some(Duration::from_millis(10)), memory: Some(1 << 30) };
/// Far beyond the time limit, so that only a job that never polls the budget meets it.
const HANG: Duration = Duration::from_secs(20);

struct Silence;

impl Host for Silence {
    fn print(&mut self, _: &str) -> Result<()> {
        Ok(())
    }
}

/// Runs trials under tight limits, and gathers those that panic.
struct Trials {
    budget: Budget,
    current: Arc<Mutex<(String, Instant)>>,
    panics: Vec<String>,
}

impl Trials {
    fn new() -> Self {
        let current = Arc::new(Mutex::new((String::new(), Instant::now())));
        let watched = Arc::downgrade(&current);
        std::thread::spawn(move || {
            while let Some(current) = watched.upgrade() {
                let (name, since) = current.lock().unwrap().clone();
                if since.elapsed() > HANG {
                    // A test's own `eprintln!` is held back until it ends.
                    let _ = std::io::Write::write_fmt(
                        &mut std::io::stderr(),
                        format_args!("this hangs: {name}\n"),
                    );
                    std::process::exit(1);
                }
                std::thread::sleep(Duration::from_secs(1));
            }
        });
        Self { budget: Budget::new(LIMITS), current, panics: Vec::new() }
    }

    fn session(&self) -> Session {
        Session::new(builtins::library(), Box::new(Silence), self.budget.clone())
    }

    /// Its result, if it gave one and not a report.
    fn run<T>(&mut self, name: String, trial: impl FnOnce() -> Result<T>) -> Option<T> {
        *self.current.lock().unwrap() = (name, Instant::now());
        let result = catch_unwind(AssertUnwindSafe(|| {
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

    fn conclude(self) {
        assert!(self.panics.is_empty(), "these panic:\n{}", self.panics.join("\n"));
    }
}
