//! A thread that keeps output flowing, and shows how far a long search or task has got.

use std::io::IsTerminal;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::console;
use crate::limits::{Budget, Progress, Unit, lock};
use crate::report::describe_progress;

const TICK: Duration = Duration::from_millis(100);
/// A search that ends within this time shows no progress.
const QUIET: Duration = Duration::from_secs(1);

/// The task that a `Bar` stands for, while there is one.
static BAR: Mutex<Option<Tally>> = Mutex::new(None);

struct Tally {
    task: &'static str,
    done: usize,
    total: usize,
}

impl Tally {
    fn line(&self) -> String {
        const WIDTH: usize = 30;
        let Self { task, done, total } = *self;
        let filled = (WIDTH * done / total.max(1)).min(WIDTH);
        format!("{task} [{}{}] {done} of {total}", "#".repeat(filled), "-".repeat(WIDTH - filled))
    }
}

/// Shows how many of a known number of items are done, until it is dropped.
pub struct Bar(());

impl Bar {
    pub fn start(task: &'static str, total: usize) -> Self {
        *lock(&BAR) = Some(Tally { task, done: 0, total });
        Self(())
    }

    pub fn advance(&self) {
        if let Some(tally) = lock(&BAR).as_mut() {
            tally.done += 1;
        }
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        *lock(&BAR) = None;
    }
}

/// When the search that is under way was first seen, and how far it was then.
pub struct SearchStart {
    at: Instant,
    first: Progress,
}

pub fn watch(budget: Budget) {
    std::thread::spawn(move || {
        let is_shown = std::io::stderr().is_terminal() && !console::is_dumb();
        let mut start = None;
        loop {
            std::thread::sleep(TICK);
            // A failure is kept, and the script's next write reports it.
            let _ = console::flush();
            console::set_status(|| {
                let bar = lock(&BAR).as_ref().map(Tally::line);
                let line = bar.or_else(|| status_line(budget.progress(), &mut start));
                line.filter(|_| is_shown)
            });
        }
    });
}

pub fn status_line(progress: Option<Progress>, start: &mut Option<SearchStart>) -> Option<String> {
    let Some(progress) = progress else {
        *start = None;
        return None;
    };
    let SearchStart { at, first } =
        start.get_or_insert_with(|| SearchStart { at: Instant::now(), first: progress });
    let elapsed = at.elapsed();
    if elapsed < QUIET {
        return None;
    }
    let seconds = elapsed.as_secs_f64();
    let mut line = format!("searching for {}: {}", roughly(seconds), describe_progress(progress));
    // Branches are of much the same size, which layers are not.
    let is_steady = progress.unit == Unit::Branches
        && progress.total == first.total
        && progress.done > first.done;
    if is_steady && let Some(total) = progress.total {
        let done = (progress.done - first.done) as f64;
        let left = total.saturating_sub(progress.done) as f64;
        line += &format!(", about {} to go", roughly(seconds * left / done));
    }
    Some(line)
}

fn roughly(seconds: f64) -> String {
    let units = [(31_557_600.0, "years"), (86_400.0, "days"), (3600.0, "hours"), (60.0, "min")];
    let (size, name) =
        units.into_iter().find(|(size, _)| seconds >= 2.0 * size).unwrap_or((1.0, "s"));
    format!("{:.0} {name}", (seconds / size).max(1.0))
}
