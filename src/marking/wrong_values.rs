//! What a failed answer came to, in a line for the teacher. Equal mistakes give equal lines.

use serde::{Deserialize, Serialize};

use super::sheet::Sheet;
use crate::report::{Cause, Error, Finding, Span};
use crate::syntax::tokens::{Kind, scan};

#[derive(Clone, Serialize, Deserialize)]
pub struct Wrong {
    pub found: String,
    /// The other side of a comparison, which may depend on the pupil's givens.
    pub against: Option<String>,
}

impl From<String> for Wrong {
    fn from(found: String) -> Self {
        Self { found, against: None }
    }
}

/// `None` for an answer that is still to do.
pub fn wrong_value(error: &Error, sheet: &Sheet) -> Option<Wrong> {
    let code = |span: Span| {
        let text = error.sources.as_ref().map_or("", |all| all.get(span.source).slice(span));
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    };
    let found = match &error.finding {
        _ if error.cause == Cause::Hole => return None,
        Some(Finding::Sides([left, right])) => {
            let is_turned = pupils_part(&code(right.0), sheet) > pupils_part(&code(left.0), sheet);
            let (theirs, other) = if is_turned { (right, left) } else { (left, right) };
            let found = format!("{} is {}", code(theirs.0), theirs.1);
            return Some(Wrong { found, against: Some(other.1.clone()) });
        }
        Some(Finding::False { part, reason: Some(reason) }) => format!("{}: {reason}", code(*part)),
        Some(Finding::False { part, reason: None }) => format!("{} is false", code(*part)),
        Some(Finding::Answer { name, value }) => format!("{name} is {value}"),
        Some(Finding::Raised(message)) => message.clone(),
        Some(Finding::BeforeChecks) | None => error.message.clone(),
    };
    Some(found.into())
}

/// How much one side of a comparison has to do with the pupil's answer.
#[derive(PartialEq, PartialOrd)]
enum PupilsPart {
    None,
    /// Through some variable, perhaps.
    Possible,
    Named,
}

fn pupils_part(side: &str, sheet: &Sheet) -> PupilsPart {
    let answers = sheet.outline.answers();
    let names: Vec<_> = scan(side).into_iter().filter(|token| token.kind == Kind::Name).collect();
    if names.iter().any(|name| answers.contains(name.text)) {
        PupilsPart::Named
    } else if names.is_empty() {
        PupilsPart::None
    } else {
        PupilsPart::Possible
    }
}
