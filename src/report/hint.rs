//! What a report advises, in words and as changes that an editor can make.

use super::Span;

/// Code to put in place of a span.
#[derive(Clone, Debug)]
pub struct Correction {
    pub span: Span,
    pub code: String,
}

pub struct Hint {
    pub text: String,
    /// Those that the text shows, the likeliest first. Each stands alone.
    pub corrections: Vec<Correction>,
}

impl Hint {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), corrections: Vec::new() }
    }

    pub fn correcting(mut self, span: Span, code: impl Into<String>) -> Self {
        self.corrections.push(Correction { span, code: code.into() });
        self
    }

    /// With more words before and after it.
    pub fn between(self, before: &str, after: &str) -> Self {
        Self { text: format!("{before}{}{after}", self.text), ..self }
    }
}

impl<Text: Into<String>> From<Text> for Hint {
    fn from(text: Text) -> Self {
        Self::new(text)
    }
}
