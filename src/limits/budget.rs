//! One budget carries the cancel flag, the deadline, the memory limit and progress into every loop.
//!
//! A watcher thread reads the clock and the resident size, so a loop pays for one relaxed load.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use super::memory;

const WATCH_INTERVAL: Duration = Duration::from_millis(10);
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
struct Shared {
    signal: AtomicU8,
    limits: Limits,
    started: Mutex<Option<Instant>>,
    progress: Mutex<Option<Progress>>,
}

/// A handle to one run's limits. Clones share them, and may go to worker threads.
#[derive(Clone, Default)]
pub struct Budget(Arc<Shared>);

/// Also where a thread has panicked while it held the lock.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Budget {
    /// A budget whose limits are watched from each `restart` until the next `rest`.
    pub fn new(limits: Limits) -> Self {
        let budget = Self(Arc::new(Shared { limits, ..Shared::default() }));
        // The watcher has only a weak handle, so that it ends when the last budget is dropped.
        let weak = Arc::downgrade(&budget.0);
        std::thread::spawn(move || watch(&weak));
        budget
    }

    /// Starts the clock afresh and forgets any earlier stop.
    pub fn restart(&self) {
        // Held to the end, so that the watcher cannot signal in between.
        let mut started = lock(&self.0.started);
        *started = Some(Instant::now());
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
pub struct Stopwatch(Instant);

impl Stopwatch {
    pub fn start() -> Self {
        Self(Instant::now())
    }

    pub fn has_passed_a_second(&self) -> bool {
        self.0.elapsed() > Duration::from_secs(1)
    }
}

/// Since it was first asked.
pub fn seconds_since_start() -> f64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_secs_f64()
}

fn watch(shared: &Weak<Shared>) {
    loop {
        std::thread::sleep(WATCH_INTERVAL);
        let Some(budget) = shared.upgrade().map(Budget) else { return };
        // Held while signaling, so that a stale verdict cannot land after a restart.
        let started = lock(&budget.0.started);
        let Some(since) = *started else { continue };
        let signal = if budget.time_limit().is_some_and(|limit| since.elapsed() > limit) {
            Signal::Timeout
        } else if !memory::fits(0, budget.memory_limit()) {
            Signal::Memory
        } else {
            continue;
        };
        // The first reason to stop stands, so a Ctrl-C is not turned into a timeout.
        let running = Signal::Running as u8;
        let _ = budget.0.signal.compare_exchange(running, signal as u8, Relaxed, Relaxed);
    }
}
