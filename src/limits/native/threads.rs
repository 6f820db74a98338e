//! The threads that watch a run, and that take work off it.

use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use super::seconds_since_start;
use crate::limits::current::current_budget;
use crate::limits::{Budget, Stop, Stoppable, lock};

const WATCH_INTERVAL: Duration = Duration::from_millis(10);

pub fn watch(budget: &Budget) {
    // The watcher has only a weak handle, so that it ends when the last budget is dropped.
    let weak = Arc::downgrade(&budget.0);
    std::thread::spawn(move || {
        loop {
            std::thread::sleep(WATCH_INTERVAL);
            let Some(budget) = weak.upgrade().map(Budget) else { return };
            budget.look_at_limits(seconds_since_start);
        }
    });
}

/// The watcher makes it needless.
#[inline(always)]
pub fn count_work(_: &Budget, _steps: u32) {}

/// For what takes long to free.
pub fn drop_later<T: Send + 'static>(value: T) {
    drop(std::thread::Builder::new().spawn(move || drop(value)));
}

/// Runs what cannot be interrupted on a thread of its own, which is left behind if the budget runs
/// out.
pub fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Stoppable<T> {
    let result = Arc::new(Mutex::new(None));
    let workers_result = result.clone();
    wait_for(Box::new(move || {
        let value = work();
        *lock(&workers_result) = Some(value);
    }))?;
    lock(&result).take().ok_or(Stop::Memory)
}

fn wait_for(job: Box<dyn FnOnce() + Send>) -> Stoppable<()> {
    // Nothing is ever sent: the channel closes when the worker ends, however it ends.
    let (is_running, has_ended) = mpsc::channel::<()>();
    let worker = std::thread::Builder::new().spawn(move || {
        job();
        drop(is_running);
    });
    worker.map_err(|_| Stop::Memory)?;
    while has_ended.recv_timeout(WATCH_INTERVAL) == Err(mpsc::RecvTimeoutError::Timeout) {
        current_budget().check()?;
    }
    Ok(())
}
