//! Stops a search when the player has something better to do.
//!
//! Searches run on the interpreter's thread, so another thread watches. It stops them again and
//! again, since a search that has only just begun clears the budget's flag.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::limits::{Budget, lock};

const TICK: Duration = Duration::from_millis(10);
/// A move takes less than this, so Esc that is typed just after one does not cancel it.
const GRACE: Duration = Duration::from_millis(150);
/// How long a position is searched for a verdict that nobody has asked for.
const SPARE_TIME: Duration = Duration::from_secs(3);
/// The same where the player waits for the prompt meanwhile.
const BRIEF_TIME: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, PartialEq)]
pub enum Work {
    /// The player waits for it, and may stop it.
    Asked,
    /// It makes way for any key, and is given up in time.
    Spare,
    /// It is given up soon.
    Brief,
}

#[derive(Default)]
struct State {
    /// With when it began.
    work: Option<(Work, Instant)>,
    /// The keys and clicks that have come and are not yet taken.
    waiting: usize,
    is_stop_asked: bool,
}

#[derive(Clone)]
pub struct Watch(Arc<Mutex<State>>);

impl Watch {
    pub fn start(budget: Budget) -> Self {
        let watch = Self(Arc::default());
        let weak = Arc::downgrade(&watch.0);
        std::thread::spawn(move || {
            while let Some(state) = weak.upgrade() {
                // Held while it interrupts, so that the next piece of work is not the one to stop.
                let state = lock(&state);
                let is_unwanted = match state.work {
                    Some((Work::Asked, since)) => state.is_stop_asked && since.elapsed() > GRACE,
                    Some((Work::Spare, since)) => state.waiting > 0 || since.elapsed() > SPARE_TIME,
                    Some((Work::Brief, since)) => since.elapsed() > BRIEF_TIME,
                    None => false,
                };
                if is_unwanted {
                    budget.interrupt();
                }
                drop(state);
                std::thread::sleep(TICK);
            }
        });
        watch
    }

    pub fn during<T>(&self, work: Work, run: impl FnOnce() -> T) -> T {
        lock(&self.0).work = Some((work, Instant::now()));
        let result = run();
        lock(&self.0).work = None;
        result
    }

    pub fn input_came(&self, asks_to_stop: bool) {
        let mut state = lock(&self.0);
        state.waiting += 1;
        state.is_stop_asked |= asks_to_stop;
    }

    /// Once the key that asks to stop is taken, there is nothing left for it to stop.
    pub fn input_taken(&self, asks_to_stop: bool) {
        let mut state = lock(&self.0);
        state.waiting -= 1;
        state.is_stop_asked &= !asks_to_stop;
    }

    pub fn has_input(&self) -> bool {
        lock(&self.0).waiting > 0
    }
}
