//! Errors are data. An operation fails without a place, and the interpreter attaches the span on
//! the way out.

use std::ops::{Deref, DerefMut};
use std::rc::Rc;

use super::{Correction, Hint, Source, Sources, Span};
use crate::limits::Stop;
use crate::math::sorting::StableSort;

pub type Result<T> = std::result::Result<T, Error>;

/// Makes a hint from the code at an error's place, if that has the shape that it knows.
pub type Remedy = fn(&Source, Span) -> Option<String>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Mistake,
    FailedCheck,
    /// The text ends inside a bracket, a string or an expression, so more lines could mend it.
    Unfinished,
    /// A `???` was reached.
    Hole,
    Stopped(Stop),
    TooDeep,
    /// Whoever was reading the output has gone, or will take no more.
    OutputClosed,
    /// Never seen by a script: a symbolic run has come to something that only the interpreter does.
    NeedsInterpreter,
}

/// One call that was under way.
#[derive(Clone, Debug)]
pub struct Call {
    pub name: Option<Rc<str>>,
    pub site: Span,
}

/// What marking came upon. It is for the teacher, so no report shows it.
#[derive(Clone, Debug)]
pub enum Finding {
    /// The two sides of a comparison, each with its value.
    Sides([(Span, String); 2]),
    False {
        part: Span,
        reason: Option<String>,
    },
    /// The value of the pupil's variable that the check names.
    Answer {
        name: Rc<str>,
        value: String,
    },
    /// The message of an error that a hidden check keeps to itself.
    Raised(String),
    /// The work failed by itself, before any check ran, so the error has nothing that is hidden.
    BeforeChecks,
}

#[derive(Clone, Debug)]
pub struct Details {
    pub cause: Cause,
    pub message: String,
    pub span: Option<Span>,
    pub label: Option<String>,
    pub other_labels: Vec<(Span, String)>,
    /// The parameter of a built-in that is to blame, until the call turns it into a span.
    pub argument: Option<&'static str>,
    pub notes: Vec<String>,
    pub hint: Option<String>,
    pub corrections: Vec<Correction>,
    pub finding: Option<Finding>,
    /// Tried when the error is drawn, in place of `hint`.
    pub remedy: Option<Remedy>,
    /// Innermost first.
    pub trace: Vec<Call>,
    /// Further mistakes found in the same pass.
    pub others: Vec<Error>,
    /// What its spans point into, once it has left its session.
    pub sources: Option<Sources>,
}

/// Boxed, so that a `Result` stays small.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

/// Returns an error with a formatted message, and after a `;` a formatted hint.
macro_rules! fail {
    ($($message:expr),+ $(; $($hint:expr),+)?) => {
        return Err($crate::report::Error::new(format!($($message),+))$(.hint(format!($($hint),+)))?)
    };
}
pub(crate) use fail;

impl Error {
    /// The message is one short lower-case line that says what was expected and what was found.
    #[cold]
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            cause: Cause::Mistake,
            message: message.into(),
            span: None,
            label: None,
            other_labels: Vec::new(),
            argument: None,
            notes: Vec::new(),
            hint: None,
            corrections: Vec::new(),
            finding: None,
            remedy: None,
            trace: Vec::new(),
            others: Vec::new(),
            sources: None,
        }))
    }

    /// Several mistakes as one, in the order of the text.
    pub fn together(mut errors: Vec<Self>) -> Result<()> {
        const MAX_ERRORS: usize = 10;
        errors.stable_sort_by_key(|error| error.span.map(|span| span.start));
        let mut errors = errors.into_iter().take(MAX_ERRORS);
        let Some(mut first) = errors.next() else { return Ok(()) };
        first.others.extend(errors);
        Err(first)
    }

    pub fn because(mut self, cause: Cause) -> Self {
        self.cause = cause;
        self
    }

    /// Places the error, unless it already has a place.
    pub fn at(mut self, span: Span) -> Self {
        self.span.get_or_insert(span);
        self
    }

    /// Blames the named parameter of the built-in being called.
    pub fn in_argument(mut self, parameter: &'static str) -> Self {
        self.argument.get_or_insert(parameter);
        self
    }

    pub fn label(mut self, label: impl Into<String>) -> Self {
        self.label = Some(label.into());
        self
    }

    /// Labels a second place.
    pub fn also(mut self, span: Span, label: impl Into<String>) -> Self {
        self.other_labels.push((span, label.into()));
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// The remedy: ideally the user's own code, corrected.
    pub fn hint(self, hint: impl Into<Hint>) -> Self {
        self.with_hint(hint.into())
    }

    fn with_hint(mut self, Hint { text, corrections }: Hint) -> Self {
        self.hint = Some(text);
        self.corrections = corrections;
        self.remedy = None;
        self
    }

    /// `None` leaves any earlier hint in place.
    pub fn maybe_hint(self, hint: Option<String>) -> Self {
        match hint {
            Some(hint) => self.hint(hint),
            None => self,
        }
    }

    /// For an operation that cannot see its code, but could give a better hint from it.
    pub fn remedy(mut self, remedy: Remedy) -> Self {
        self.remedy = Some(remedy);
        self
    }

    pub fn called_from(mut self, name: Option<Rc<str>>, site: Span) -> Self {
        self.trace.push(Call { name, site });
        self
    }

    /// Lets the error be drawn after its session has gone.
    pub fn with_sources(mut self, sources: &Sources) -> Self {
        self.sources = Some(sources.clone());
        self
    }

    /// Whether `attempt` may catch it.
    pub fn is_catchable(&self) -> bool {
        matches!(
            self.cause,
            Cause::Mistake | Cause::FailedCheck | Cause::Stopped(Stop::TooLarge(_))
        )
    }
}

impl Deref for Error {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl DerefMut for Error {
    fn deref_mut(&mut self) -> &mut Details {
        &mut self.0
    }
}

impl From<Stop> for Error {
    #[cold]
    fn from(stop: Stop) -> Self {
        let message = match stop {
            Stop::Interrupted => "interrupted",
            Stop::Timeout => "the time limit was reached",
            Stop::Memory => "this needs more memory than the limit allows",
            Stop::TooLarge(limit) => &format!("too large: {limit}"),
        };
        Self::new(message).because(Cause::Stopped(stop))
    }
}
