//! With no thread to watch it, the work itself looks at the clock, the memory and the Stop button.

use std::sync::OnceLock;

use super::stack::without_borrowing;
use super::{Global, by_way_of, seconds_since_start};
use crate::limits::current::current_budget;
use crate::limits::{Budget, Stop, Stoppable};

/// Reading the clock costs as much as some twenty turns of a script's loop.
const STEPS_PER_LOOK: u32 = 2048;
const SECONDS_PER_TICK: f64 = 0.05;
/// How long work that has been stopped has to notice that by itself, before it is left.
const GRACE_IN_SECONDS: f64 = 0.1;
const ALLOCATIONS_PER_LOOK: u32 = 32;

/// What the host does some twenty times a second while a run lasts. It may interrupt the run.
pub static ON_TICK: OnceLock<fn(&Budget)> = OnceLock::new();

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Catches what `abandon` throws.
    fn run_abandonable(job: *mut std::ffi::c_void);
    fn abandon() -> !;
}

/// Work that may be left unfinished.
struct Abandonable {
    budget: Budget,
    stopped_at: Option<f64>,
}

static STEPS_LEFT: Global<u32> = Global::new(0);
static LAST_TICK: Global<f64> = Global::new(0.0);
/// 0 while no work may be left.
static ALLOCATIONS_LEFT: Global<u32> = Global::new(0);
static ABANDONABLE: Global<Option<Abandonable>> = Global::new(None);

pub fn watch(_: &Budget) {}

#[inline(always)]
pub fn count_work(budget: &Budget, steps: u32) {
    match STEPS_LEFT.get().checked_sub(steps) {
        Some(left) => STEPS_LEFT.set(left),
        None => look(budget),
    }
}

#[cold]
fn look(budget: &Budget) {
    STEPS_LEFT.set(STEPS_PER_LOOK);
    // A tick allocates, and must not be left half done.
    let allocations_left = ALLOCATIONS_LEFT.replace(0);
    let now = seconds_since_start();
    if budget.look_at_limits(|| now)
        && now - LAST_TICK.get() >= SECONDS_PER_TICK
        && let Some(tick) = ON_TICK.get()
    {
        LAST_TICK.set(now);
        tick(budget);
    }
    ALLOCATIONS_LEFT.set(allocations_left);
}

/// Runs what cannot be interrupted, and leaves it unfinished if the budget runs out.
///
/// Such work is arithmetic on huge integers, which allocates all the time, so the allocator looks
/// at the budget for it. It owns all that it touches, so leaving it loses only its memory.
#[inline(never)]
pub fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Stoppable<T> {
    if ALLOCATIONS_LEFT.get() > 0 {
        return Ok(work());
    }
    let budget = current_budget();
    budget.check()?;
    ABANDONABLE.set(Some(Abandonable { budget: budget.clone(), stopped_at: None }));
    ALLOCATIONS_LEFT.set(ALLOCATIONS_PER_LOOK);
    // The engine cannot change stacks beneath a frame of JavaScript.
    let result = without_borrowing(|| by_way_of(run_abandonable, work));
    ALLOCATIONS_LEFT.set(0);
    ABANDONABLE.set(None);
    result.ok_or_else(|| budget.check().err().unwrap_or(Stop::Interrupted))
}

#[inline(always)]
pub(super) fn count_allocation() {
    match ALLOCATIONS_LEFT.get() {
        0 => {}
        1 => abandon_if_stopped(),
        left => ALLOCATIONS_LEFT.set(left - 1),
    }
}

#[cold]
fn abandon_if_stopped() {
    ALLOCATIONS_LEFT.set(0);
    let Some(mut work) = ABANDONABLE.take() else { return };
    look(&work.budget);
    let now = seconds_since_start();
    let is_overdue = work.budget.check().is_err()
        && now - *work.stopped_at.get_or_insert(now) > GRACE_IN_SECONDS;
    ABANDONABLE.set(Some(work));
    if is_overdue {
        // SAFETY: the frames that are dropped without their destructors hold only the work's own
        // numbers, and the allocator has not yet begun to change anything.
        unsafe { abandon() }
    }
    ALLOCATIONS_LEFT.set(ALLOCATIONS_PER_LOOK);
}
