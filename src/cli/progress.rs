//! A thread that keeps output flowing, and shows how far a long search has got.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use super::console;
use crate::limits::{Budget, Progress, Unit};
use crate::report::how_far;

const TICK: Duration = Duration::from_millis(100);
const QUIET: Duration = Duration::from_secs(1);

/// When the search that is under way was first seen, and how far it was then.
struct Sighting {
    at: Instant,
    first: Progress,
}

pub fn watch(budget: Budget) {
    std::thread::spawn(move || {
        // A dumb terminal cannot erase a line.
        let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
        let is_shown = std::io::stderr().is_terminal() && !is_dumb;
        let mut sighting = None;
        loop {
            std::thread::sleep(TICK);
            let _ = console::flush();
            console::set_status(|| line(budget.progress().filter(|_| is_shown), &mut sighting));
        }
    });
}

fn line(progress: Option<Progress>, sighting: &mut Option<Sighting>) -> Option<String> {
    sighting.take_if(|_| progress.is_none());
    let progress = progress?;
    let Sighting { at, first } =
        sighting.get_or_insert_with(|| Sighting { at: Instant::now(), first: progress });
    let elapsed = Some(at.elapsed()).filter(|&elapsed| elapsed >= QUIET)?;
    // Branches are of much the same size, which layers are not.
    let is_steady = progress.unit == Unit::Branches
        && progress.total == first.total
        && progress.done > first.done;
    let left = progress.total.filter(|_| is_steady).map(|total| {
        let seconds = elapsed.as_secs_f64() * total.saturating_sub(progress.done) as f64
            / (progress.done - first.done) as f64;
        format!(", about {} to go", roughly(seconds))
    });
    Some(format!(
        "searching for {}: {}{}",
        roughly(elapsed.as_secs_f64()),
        how_far(progress),
        left.unwrap_or_default()
    ))
}

fn roughly(seconds: f64) -> String {
    let units = [(31_557_600.0, "years"), (86_400.0, "days"), (3600.0, "hours"), (60.0, "min")];
    let (size, name) =
        units.into_iter().find(|(size, _)| seconds >= 2.0 * size).unwrap_or((1.0, "s"));
    format!("{:.0} {name}", (seconds / size).max(1.0))
}
