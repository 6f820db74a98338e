//! The public interface. Whatever is public is kept for good, so it is small.

use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

use crate::builtins;
use crate::interp::{Mode, Session};
use crate::limits::{Budget, Limits};
use crate::report::{Look, Origin, draw};
use crate::value::{Host, Value, data, repr};

/// What a script that ran to its end printed and gave.
#[derive(Clone, Debug)]
pub struct Outcome {
    printed: String,
    value: String,
}

impl Outcome {
    /// All that the script printed.
    pub fn printed(&self) -> &str {
        &self.printed
    }

    /// The value of its last statement, as source text that reads back equal.
    pub fn value(&self) -> &str {
        &self.value
    }
}

/// Why a script did not run to its end. It displays as the command would show it, without color.
#[derive(Clone, Debug)]
pub struct Report {
    message: String,
    drawn: String,
}

impl Report {
    /// The first line of the report.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.drawn)
    }
}

impl std::error::Error for Report {}

/// A host that keeps what is printed.
struct Recorder(Rc<RefCell<String>>);

impl Host for Recorder {
    fn print(&mut self, text: &str) -> crate::report::Result<()> {
        self.0.borrow_mut().push_str(text);
        Ok(())
    }
}

/// Runs a script, as under `--safe`: it touches no file.
pub fn run(source: &str) -> Result<Outcome, Report> {
    let printed = Rc::default();
    let host = Box::new(Recorder(Rc::clone(&printed)));
    let mut session = Session::new(builtins::library(), host, Budget::new(Limits::default()));
    let value = session.run(Origin::Typed, source, Mode::Script).and_then(|value| {
        // A script that ends with a statement, such as a `let`, gives `none`.
        let value = value.unwrap_or(Value::None);
        session.with_context(|cx| {
            let shown = data::to_shown(cx, &value)?;
            Ok(repr(&shown)?)
        })
    });
    match value {
        Ok(value) => Ok(Outcome { printed: printed.take(), value }),
        Err(error) => {
            Err(Report { message: error.message.clone(), drawn: draw(&error, Look::Plain) })
        }
    }
}
