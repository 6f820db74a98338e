//! The budget of the run on this thread, for code on values that is handed no context.

use std::cell::{Cell, RefCell};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use super::{Budget, Stop, Stoppable, ensure_stack, lock};

thread_local! {
    static BUDGET: RefCell<Budget> = RefCell::default();
    static STEPS: Cell<usize> = const { Cell::new(0) };
}

/// Runs `work` with this as the thread's budget.
pub fn with_budget<T>(budget: &Budget, work: impl FnOnce() -> T) -> T {
    let outer = BUDGET.replace(budget.clone());
    let result = ensure_stack(work);
    BUDGET.set(outer);
    result
}

/// Counts work done, and now and then asks the budget.
#[inline]
pub fn spend(steps: usize) -> Stoppable<()> {
    const BETWEEN_CHECKS: usize = 1 << 12;
    let spent = STEPS.get().saturating_add(steps);
    if spent < BETWEEN_CHECKS {
        STEPS.set(spent);
        return Ok(());
    }
    // After a stop the count stays full, so that every later call fails too.
    STEPS.set(BETWEEN_CHECKS);
    ask(0)?;
    STEPS.set(0);
    Ok(())
}

/// Makes sure that `bytes` more would fit.
#[inline]
pub fn reserve(bytes: usize) -> Stoppable<()> {
    const SMALL_REQUEST: usize = 1 << 16;
    if bytes < SMALL_REQUEST { Ok(()) } else { ask(bytes) }
}

#[inline(never)]
fn ask(bytes: usize) -> Stoppable<()> {
    BUDGET.with_borrow(|budget| budget.reserve(bytes))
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
    while has_ended.recv_timeout(Duration::from_millis(10)) == Err(mpsc::RecvTimeoutError::Timeout)
    {
        ask(0)?;
    }
    Ok(())
}
