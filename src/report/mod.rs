//! Source text, places in it, errors as data, and how miette draws them.

mod description;
mod draw;
mod error;
mod excerpt;
mod hint;
mod source;
mod words;

pub use description::Description;
pub use draw::{Look, draw};
pub(crate) use error::fail;
pub use error::{Cause, Error, Finding, Result};
pub use hint::{Correction, Hint};
pub use source::{Origin, Source, SourceId, Sources, Span, clean_text, line_around};
pub use words::{
    closest, counted, describe_progress, did_you_mean, grouped, leaving, listed, one_line, some_of,
    visible,
};
