//! The ways in which the process ends other than by finishing: Ctrl-C, and limits met where no
//! error can be returned.

use std::io::Write;
use std::time::Duration;

use super::{console, play};
use crate::limits::{Budget, Stop};

/// How long a run that has been stopped has to make its own report. It may be stuck in a write.
const GRACE: Duration = Duration::from_secs(2);

/// Dies by the signal, which is how a shell knows to leave the loop that it was running.
pub fn by_interrupt() -> ! {
    #[cfg(unix)]
    let _ = signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGINT);
    std::process::exit(130)
}

/// From here on Ctrl-C stops the computation, and the process if that does not end.
pub fn on_interrupt(budget: Budget) {
    // This fails if the signal is ignored, as for a job in the background; then it stays so.
    let _ = ctrlc::try_set_handler(move || {
        budget.interrupt();
        std::thread::sleep(GRACE);
        by_interrupt()
    });
}

/// Ends the process if a run goes on after its time limit.
pub fn after_time_limit(budget: Budget) {
    let Some(limit) = budget.time_limit() else { return };
    std::thread::spawn(move || {
        std::thread::sleep(limit);
        while budget.check() != Err(Stop::Timeout) {
            std::thread::sleep(GRACE / 20);
        }
        std::thread::sleep(GRACE);
        with_report("  × the time limit was reached\n")
    });
}

pub fn out_of_memory() -> ! {
    with_report(
        "  × this needs more memory than the limit allows\n  \
         help: the system gave no more; `ulimit` or a job's settings may limit it\n",
    )
}

/// Asks for no memory, and waits for no other thread.
fn with_report(report: &str) -> ! {
    play::restore_terminal();
    console::send_if_free();
    let _ = std::io::stderr().write_all(report.as_bytes());
    signal_hook::low_level::exit(1)
}
