//! The two output streams. Output to a pipe or a file is gathered and sent in blocks, and a line of
//! progress on the terminal makes way for whatever else is written.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use crate::report::{Cause, Error, Result};

const BLOCK: usize = 1 << 15;
const ERASE_LINE: &str = "\r\x1b[K";

struct Console {
    is_terminal: bool,
    unsent: String,
    /// The first error in writing, which every later write reports.
    failure: Option<ErrorKind>,
    shows_status: bool,
    is_mid_line: bool,
    /// While a game has the whole screen, whatever else would be written is dropped.
    is_muted: bool,
}

static CONSOLE: LazyLock<Mutex<Console>> = LazyLock::new(|| {
    let is_terminal = io::stdout().is_terminal();
    Mutex::new(Console {
        is_terminal,
        unsent: String::new(),
        failure: None,
        shows_status: false,
        is_mid_line: false,
        is_muted: false,
    })
});

fn console() -> MutexGuard<'static, Console> {
    CONSOLE.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Console {
    fn erase_status(&mut self) {
        if std::mem::take(&mut self.shows_status) {
            let _ = io::stderr().write_all(ERASE_LINE.as_bytes());
        }
    }

    fn send(&mut self) {
        // The buffer is put back afterwards, to keep its allocation.
        let mut unsent = std::mem::take(&mut self.unsent);
        self.send_now(&unsent);
        unsent.clear();
        self.unsent = unsent;
    }

    fn send_now(&mut self, text: &str) {
        if text.is_empty() || self.is_muted {
            return;
        }
        self.erase_status();
        let mut out = io::stdout().lock();
        if let Err(error) = out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
            self.failure.get_or_insert(error.kind());
        }
        self.is_mid_line = self.is_terminal && !text.ends_with('\n');
    }

    fn state(&self) -> Result<()> {
        let Some(kind) = self.failure else { return Ok(()) };
        // A reader such as `head` closes the pipe when it has enough, which is no mistake.
        let cause =
            if kind == ErrorKind::BrokenPipe { Cause::OutputClosed } else { Cause::Mistake };
        Err(Error::new(format!("cannot write the output: {kind}")).because(cause))
    }
}

pub fn write_out(text: &str) -> Result<()> {
    let mut console = console();
    if console.is_terminal || console.unsent.len() + text.len() >= BLOCK {
        console.send();
        console.send_now(text);
    } else {
        console.unsent.push_str(text);
    }
    console.state()
}

/// Text on stderr, after all that was written before it.
pub fn write_error(text: &str) -> Result<()> {
    let mut console = console();
    console.send();
    console.erase_status();
    if console.is_muted {
        return Ok(());
    }
    let sent = io::stderr().write_all(text.as_bytes());
    sent.map_err(|error| Error::new(format!("cannot write to stderr: {}", error.kind())))
}

/// For a process that must end now: another thread may be stuck in a write.
pub fn send_if_free() {
    if let Some(Ok(mut console)) = LazyLock::get(&CONSOLE).map(Mutex::try_lock) {
        console.send();
    }
}

/// A line on stdout.
pub fn say(line: &str) -> Result<()> {
    write_out(&format!("{line}\n"))
}

/// A line on stderr, which may be closed.
pub fn remark(line: &str) {
    let _ = write_error(&format!("{}\n", line.trim_end()));
}

/// Sends what is gathered.
pub fn flush() -> Result<()> {
    let mut console = console();
    console.send();
    console.state()
}

/// Leaves the cursor at the start of a clean line, for a prompt.
pub fn start_clean_line() {
    let mut console = console();
    console.send();
    console.erase_status();
    if console.is_mid_line {
        console.unsent.push('\n');
        console.send();
    }
}

/// Such a terminal can neither erase a line nor move the cursor.
pub fn is_dumb() -> bool {
    std::env::var_os("TERM").is_some_and(|name| name == "dumb")
}

pub fn set_muted(is_muted: bool) {
    console().is_muted = is_muted;
}

/// Shows or erases the line of progress. `line` is asked while nothing else can write, so it is
/// never stale.
pub fn set_status(line: impl FnOnce() -> Option<String>) {
    let mut console = console();
    match line() {
        // It would erase a line that the script has begun.
        Some(line) if !console.is_mid_line && !console.is_muted => {
            console.shows_status = write!(io::stderr(), "{ERASE_LINE}{line}").is_ok();
        }
        _ => console.erase_status(),
    }
}
