//! What the cell that is running shows. Printed text is gathered, since a message for each line
//! would swamp the front end.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use uuid::Uuid;

use super::messages::{Display, Event, StreamName};
use super::wire::{Message, Wire};
use crate::cli::progress::{SearchStart, status_line};
use crate::limits::{Budget, lock};
use crate::value::Shown;

pub const TICK: Duration = Duration::from_millis(50);
const TICKS_BETWEEN_PROGRESS: usize = 10;
/// A cell that prints more in one tick is made to wait, so that nothing piles up or is dropped.
const MOST_IN_A_TICK: usize = 1 << 18;

struct Cell {
    request: Message,
    is_silent: bool,
    is_interrupted: bool,
    unsent: String,
    search: Option<SearchStart>,
    /// The id of the line of progress, while one is shown.
    progress: Option<String>,
}

pub struct Output {
    wire: Arc<Wire>,
    budget: Budget,
    running: Mutex<Option<Cell>>,
}

impl Output {
    pub fn start(wire: Arc<Wire>, budget: Budget) -> Arc<Self> {
        let output = Arc::new(Self { wire, budget, running: Mutex::default() });
        let watched = output.clone();
        std::thread::spawn(move || {
            for tick in (0..TICKS_BETWEEN_PROGRESS).cycle() {
                std::thread::sleep(TICK);
                watched.with_cell(|cell| watched.tick(cell, tick == 0));
            }
        });
        output
    }

    fn with_cell(&self, work: impl FnOnce(&mut Cell)) {
        if let Some(cell) = lock(&self.running).as_mut() {
            work(cell);
        }
    }

    pub fn begin(&self, request: &Message, is_silent: bool) {
        *lock(&self.running) = Some(Cell {
            request: request.clone(),
            is_silent,
            is_interrupted: false,
            unsent: String::new(),
            search: None,
            progress: None,
        });
    }

    pub fn end(&self) {
        if let Some(mut cell) = lock(&self.running).take() {
            self.flush(&mut cell);
            self.set_progress(&mut cell, None);
        }
    }

    /// Between cells there is nothing to stop.
    pub fn interrupt(&self) {
        self.with_cell(|cell| {
            cell.is_interrupted = true;
            self.budget.interrupt();
        });
    }

    pub fn print(&self, text: &str) {
        let mut must_wait = false;
        self.with_cell(|cell| {
            cell.unsent += text;
            must_wait = cell.unsent.len() > MOST_IN_A_TICK;
        });
        if must_wait {
            std::thread::sleep(TICK);
        }
    }

    /// After all that has been printed.
    pub fn show(&self, event: Event) {
        self.with_cell(|cell| {
            self.flush(cell);
            self.announce(cell, event);
        });
    }

    /// A front end that shows the picture hides the text, which tells what is left out.
    pub fn display(&self, shown: Shown) -> Display {
        if let Some(picture) = shown.picture.as_ref().filter(|picture| picture.is_partial) {
            self.print(&format!("This shows only {}.\n", picture.subject));
        }
        Display::of(shown)
    }

    fn announce(&self, cell: &Cell, event: Event) {
        if !cell.is_silent {
            self.wire.announce(&cell.request, event);
        }
    }

    fn flush(&self, cell: &mut Cell) {
        let text = std::mem::take(&mut cell.unsent);
        if !text.is_empty() {
            self.announce(cell, Event::Stream { name: StreamName::Stdout, text });
        }
    }

    fn tick(&self, cell: &mut Cell, shows_progress: bool) {
        // The budget starts afresh for each step of a cell, which would lose an early interrupt.
        if cell.is_interrupted {
            self.budget.interrupt();
        }
        self.flush(cell);
        let line = status_line(self.budget.progress(), &mut cell.search);
        if shows_progress {
            self.set_progress(cell, line.map(|line| line + "\n"));
        }
    }

    /// An output cannot be taken back, so a line that is over is made empty.
    fn set_progress(&self, cell: &mut Cell, line: Option<String>) {
        let event = match (cell.progress.take(), line) {
            (None, None) => return,
            (Some(id), None) => Event::UpdateDisplayData(Display::passing(String::new(), id)),
            (Some(id), Some(line)) => {
                cell.progress = Some(id.clone());
                Event::UpdateDisplayData(Display::passing(line, id))
            }
            (None, Some(line)) => {
                let id = cell.progress.insert(Uuid::new_v4().to_string()).clone();
                Event::DisplayData(Display::passing(line, id))
            }
        };
        self.announce(cell, event);
    }
}
