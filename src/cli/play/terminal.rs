//! Taking the whole screen, and giving it back however the game ends: by a key, an error, a panic
//! or a signal.

use std::io::{self, Write};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use crossterm::event::{DisableMouseCapture, EnableMouseCapture};
use crossterm::terminal::{
    self, Clear, ClearType, DisableLineWrap, EnableLineWrap, EnterAlternateScreen,
    LeaveAlternateScreen,
};
use crossterm::{cursor, execute, queue, style};

use crate::cli::console;

static IS_TAKEN: AtomicBool = AtomicBool::new(false);
/// For a terminal that does not tell.
const USUAL_SIZE: [usize; 2] = [80, 24];

/// It can be called at any time and from any thread.
pub fn restore_terminal() {
    if !IS_TAKEN.swap(false, SeqCst) {
        return;
    }
    // The terminal may have gone, and then there is nothing to restore.
    let _ = execute!(io::stdout(), DisableMouseCapture, style::ResetColor, EnableLineWrap);
    let _ = execute!(io::stdout(), LeaveAlternateScreen, cursor::Show);
    let _ = terminal::disable_raw_mode();
}

/// A release aborts on a panic, so no destructor would run.
fn restore_before_ending() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        restore_terminal();
        report(panic);
    }));
    #[cfg(unix)]
    {
        use signal_hook::consts::{SIGHUP, SIGQUIT, SIGTERM};
        // A handler cannot be taken away again, so this one stays, and does what the signal would.
        if let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGHUP, SIGQUIT, SIGTERM]) {
            std::thread::spawn(move || {
                for signal in signals.forever() {
                    restore_terminal();
                    let _ = signal_hook::low_level::emulate_default_handler(signal);
                }
            });
        }
    }
}

pub struct Screen {
    /// What is on it now.
    lines: Vec<String>,
}

impl Screen {
    pub fn take() -> io::Result<Self> {
        static HOOKS: Once = Once::new();
        HOOKS.call_once(restore_before_ending);
        console::start_clean_line();
        // Made first, so that it is dropped if a later step fails.
        let mut screen = Self { lines: Vec::new() };
        screen.enter()?;
        Ok(screen)
    }

    fn enter(&mut self) -> io::Result<()> {
        console::set_muted(true);
        IS_TAKEN.store(true, SeqCst);
        terminal::enable_raw_mode()?;
        execute!(
            io::stdout(),
            EnterAlternateScreen,
            cursor::Hide,
            DisableLineWrap,
            EnableMouseCapture
        )?;
        self.clear()
    }

    /// Ctrl-Z: the shell has the terminal until it lets the process go on.
    pub fn suspend(&mut self) -> io::Result<()> {
        restore_terminal();
        #[cfg(unix)]
        signal_hook::low_level::raise(signal_hook::consts::SIGTSTP)?;
        self.enter()
    }

    pub fn clear(&mut self) -> io::Result<()> {
        self.lines.clear();
        execute!(io::stdout(), Clear(ClearType::All))
    }

    pub fn size() -> [usize; 2] {
        match terminal::size() {
            Ok((width @ 1.., height @ 1..)) => [width.into(), height.into()],
            _ => USUAL_SIZE,
        }
    }

    /// Writes only the lines that have changed, and those at once, so that nothing flickers.
    pub fn show(&mut self, mut lines: Vec<String>) -> io::Result<()> {
        lines.resize(lines.len().max(self.lines.len()), String::new());
        let mut changes = Vec::new();
        for (row, line) in (0..=u16::MAX).zip(&lines) {
            if self.lines.get(usize::from(row)) != Some(line) {
                let erase = Clear(ClearType::CurrentLine);
                queue!(changes, cursor::MoveTo(0, row), erase, style::Print(line))?;
            }
        }
        self.lines = lines;
        let mut out = io::stdout().lock();
        // A signal may have had the screen given back.
        if IS_TAKEN.load(SeqCst) {
            out.write_all(&changes)?;
        }
        out.flush()
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore_terminal();
        console::set_muted(false);
    }
}
