//! Keys and clicks. They are read on a thread of their own, so that one can stop a search.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver};
use std::thread::JoinHandle;
use std::time::Duration;

use crossterm::event::{
    self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseEventKind,
};

use super::watch::Watch;

/// How soon the reader sees that the game has ended.
const POLL: Duration = Duration::from_millis(20);

pub struct Input {
    events: Receiver<Event>,
    watch: Watch,
    has_ended: Arc<AtomicBool>,
    reader: Option<JoinHandle<()>>,
}

pub fn with_control(key: &KeyEvent) -> Option<char> {
    // AltGr, which types letters, arrives as Ctrl and Alt.
    key.code.as_char().filter(|_| key.modifiers == KeyModifiers::CONTROL)
}

/// Esc, Ctrl-C, or the key that quits.
pub fn asks_to_stop(event: &Event) -> bool {
    let Event::Key(key) = event else { return false };
    matches!(key.code, KeyCode::Esc | KeyCode::Char('q')) || with_control(key) == Some('c')
}

fn matters(event: &Event) -> bool {
    match event {
        Event::Key(key) => key.kind != KeyEventKind::Release,
        Event::Mouse(mouse) => mouse.kind != MouseEventKind::Moved,
        Event::Resize(..) => true,
        _ => false,
    }
}

impl Input {
    pub fn start(watch: &Watch) -> Self {
        let (sender, events) = mpsc::channel();
        let has_ended = Arc::new(AtomicBool::new(false));
        let reader = {
            let (watch, has_ended) = (watch.clone(), has_ended.clone());
            std::thread::spawn(move || {
                while !has_ended.load(Relaxed) {
                    match event::poll(POLL)
                        .and_then(|is_ready| is_ready.then(event::read).transpose())
                    {
                        Ok(Some(event)) if matters(&event) => {
                            watch.input_came(asks_to_stop(&event));
                            // It fails only once the game has ended.
                            let _ = sender.send(event);
                        }
                        Ok(_) => {}
                        Err(_) => return,
                    }
                }
            })
        };
        Self { events, watch: watch.clone(), has_ended, reader: Some(reader) }
    }

    /// `None` if the terminal has gone.
    pub fn next(&self) -> Option<Event> {
        self.events.recv().ok().inspect(|event| self.watch.input_taken(asks_to_stop(event)))
    }
}

impl Drop for Input {
    /// The reader must be gone before the prompt reads again.
    fn drop(&mut self) {
        self.has_ended.store(true, Relaxed);
        if let Some(reader) = self.reader.take() {
            let _ = reader.join();
        }
    }
}
