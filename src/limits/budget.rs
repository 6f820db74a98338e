//! One budget carries the cancel flag, the deadline, the memory limit and progress into every loop.
//!
//! In a process a thread watches the clock and the memory, so a loop pays for one relaxed load. In
//! a browser it also counts its steps, and now and then looks for itself.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::platform::{self, memory, seconds_since_start};

/// How many turns of a script's loop one poll of a search is taken to be worth.
const STEPS_PER_CHECK: u32 = 128;
/// Smaller requests are left to the watcher, since asking the system costs microseconds.
const SMALL_REQUEST: usize = 1 << 20;

/// Why a computation ended without an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Interrupted,
    Timeout,
    Memory,
    /// Past a stated limit of an engine; the sentence names the limit.
    TooLarge(&'static str),
}

pub type Stoppable<T> = Result<T, Stop>;

/// What a search counts as it goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    States,
    Branches,
    Layers,
    Solutions,
    /// The elliptic curves that have been tried on a number to be factored.
    Curves,
    /// The relations that the quadratic sieve has found.
    Relations,
    /// The parts of a count of primes, which differ in size.
    Parts,
    /// The conflicts of clause learning, with the best value so far if it optimizes.
    DeadEnds(Option<Score>),
}

/// A value to show, as a float's bits so that reports can be compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Score(u64);

impl Score {
    pub fn new(value: f64) -> Self {
        Self(value.to_bits())
    }

    pub fn get(self) -> f64 {
        f64::from_bits(self.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    pub done: u64,
    pub total: Option<u64>,
    pub unit: Unit,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    pub time: Option<Duration>,
    /// In bytes, for the whole process; by default three quarters of the machine's.
    pub memory: Option<usize>,
}

#[derive(Clone, Copy)]
#[repr(u8)]
enum Signal {
    Running,
    Interrupted,
    Timeout,
    Memory,
}

#[derive(Default)]
pub(super) struct Shared {
    signal: AtomicU8,
    limits: Limits,
    /// In `seconds_since_start`.
    started: Mutex<Option<f64>>,
    progress: Mutex<Option<Progress>>,
}

/// A handle to one run's limits. Clones share them, and may go to worker threads.
#[derive(Clone, Default)]
pub struct Budget(pub(super) Arc<Shared>);

/// Also where a thread has panicked while it held the lock.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Budget {
    /// A budget whose limits are watched from each `restart` until the next `rest`.
    pub fn new(limits: Limits) -> Self {
        let budget = Self(Arc::new(Shared { limits, ..Shared::default() }));
        platform::watch(&budget);
        budget
    }

    /// Starts the clock afresh and forgets any earlier stop.
    pub fn restart(&self) {
        // Held to the end, so that the watcher cannot signal in between.
        let mut started = lock(&self.0.started);
        *started = Some(seconds_since_start());
        self.0.signal.store(Signal::Running as u8, Relaxed);
        self.set_progress(None);
    }

    /// Stops watching, as while the REPL waits for an entry.
    pub fn rest(&self) {
        *lock(&self.0.started) = None;
        self.set_progress(None);
    }

    pub fn interrupt(&self) {
        self.0.signal.store(Signal::Interrupted as u8, Relaxed);
    }

    #[inline(always)]
    pub fn check(&self) -> Stoppable<()> {
        self.check_after(STEPS_PER_CHECK)
    }

    /// The same for a loop whose turns may take only nanoseconds.
    #[inline(always)]
    pub fn check_often(&self) -> Stoppable<()> {
        self.check_after(1)
    }

    #[inline(always)]
    fn check_after(&self, steps: u32) -> Stoppable<()> {
        platform::count_work(self, steps);
        if self.0.signal.load(Relaxed) == Signal::Running as u8 {
            Ok(())
        } else {
            Err(self.reason())
        }
    }

    #[cold]
    fn reason(&self) -> Stop {
        match self.0.signal.load(Relaxed) {
            signal if signal == Signal::Timeout as u8 => Stop::Timeout,
            signal if signal == Signal::Memory as u8 => Stop::Memory,
            _ => Stop::Interrupted,
        }
    }

    /// Signals a limit that has been passed. Says whether a run is under way.
    pub(super) fn look_at_limits(&self, now: impl FnOnce() -> f64) -> bool {
        // Held while signaling, so that a stale verdict cannot land after a restart.
        let started = lock(&self.0.started);
        let Some(since) = *started else { return false };
        let signal = if self.time_limit().is_some_and(|limit| now() - since > limit.as_secs_f64()) {
            Signal::Timeout
        } else if !memory::fits(0, self.memory_limit()) {
            Signal::Memory
        } else {
            return true;
        };
        // The first reason to stop stands, so a Ctrl-C is not turned into a timeout.
        let running = Signal::Running as u8;
        let _ = self.0.signal.compare_exchange(running, signal as u8, Relaxed, Relaxed);
        true
    }

    /// Asks, before a large allocation, whether `bytes` more would fit.
    #[inline]
    pub fn reserve(&self, bytes: usize) -> Stoppable<()> {
        if bytes >= SMALL_REQUEST && !memory::fits(bytes, self.memory_limit()) {
            return Err(Stop::Memory);
        }
        self.check()
    }

    /// Like `reserve`, for `count` items of type `T`.
    #[inline]
    pub fn reserve_items<T>(&self, count: usize) -> Stoppable<()> {
        self.reserve(count.saturating_mul(size_of::<T>()))
    }

    /// Records how far a search has got, for the progress line and for the report if a limit stops
    /// it.
    pub fn report(&self, done: u64, total: Option<u64>, unit: Unit) {
        self.set_progress(Some(Progress { done, total, unit }));
    }

    /// Adds to the last report, for workers that share one total.
    pub fn advance(&self, more: u64) {
        if let Some(progress) = lock(&self.0.progress).as_mut() {
            progress.done += more;
        }
    }

    /// The same, unless the search that reports counts something else.
    pub fn advance_dead_ends(&self, more: u64) {
        if let Some(progress) = lock(&self.0.progress).as_mut()
            && matches!(progress.unit, Unit::DeadEnds(_))
        {
            progress.done += more;
        }
    }

    pub fn progress(&self) -> Option<Progress> {
        *lock(&self.0.progress)
    }

    pub fn set_progress(&self, progress: Option<Progress>) {
        *lock(&self.0.progress) = progress;
    }

    pub fn time_limit(&self) -> Option<Duration> {
        self.0.limits.time
    }

    pub fn memory_limit(&self) -> usize {
        let machine = memory::available();
        self.0.limits.memory.map_or(machine / 4 * 3, |limit| limit.min(machine))
    }
}

/// Tells when a search has gone on long enough to deserve a word of advice. No result may depend
/// on it.
pub struct Stopwatch(f64);

impl Stopwatch {
    pub fn start() -> Self {
        Self(seconds_since_start())
    }

    pub fn has_passed_a_second(&self) -> bool {
        seconds_since_start() - self.0 > 1.0
    }
}
