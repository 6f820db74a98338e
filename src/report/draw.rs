//! Draws an error with miette: the source, its labels, the hint and the calls that led there.

use std::fmt::{self, Display};

use miette::{Diagnostic, GraphicalReportHandler, GraphicalTheme, LabeledSpan, SourceCode};

use super::excerpt::Excerpt;
use super::{Description, Error, Sources};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Look {
    Plain,
    Colored,
}

pub fn draw(error: &Error, look: Look) -> String {
    let sources = &error.sources.clone().unwrap_or_default();
    let theme = match look {
        Look::Plain => GraphicalTheme::unicode_nocolor(),
        Look::Colored => GraphicalTheme::unicode(),
    };
    let handler =
        GraphicalReportHandler::new_themed(theme).with_wrap_lines(false).with_context_lines(0);
    let mut text = String::new();
    for error in [error].into_iter().chain(&error.others) {
        let _ = handler.render_report(&mut text, &Drawing::new(error, sources));
    }
    text
}

/// One error in the form that miette takes.
#[derive(Debug)]
struct Drawing {
    message: String,
    hint: Option<String>,
    excerpt: Option<Excerpt>,
}

impl Drawing {
    fn new(error: &Error, sources: &Sources) -> Self {
        let Description { message, notes, hint, labels } = Description::of(error, sources);
        let source = labels.first().map(|(span, _)| sources.get(span.source));
        let excerpt = source.map(|source| Excerpt::new(source, labels));
        Self { message: [vec![message], notes].concat().join("\n"), hint, excerpt }
    }
}

impl Display for Drawing {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for Drawing {}

impl Diagnostic for Drawing {
    fn help(&self) -> Option<Box<dyn Display + '_>> {
        self.hint.as_ref().map(|hint| Box::new(hint) as _)
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        self.excerpt.as_ref().map(|excerpt| excerpt as _)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        self.excerpt.as_ref().map(|excerpt| Box::new(excerpt.labels.iter().cloned()) as _)
    }
}
