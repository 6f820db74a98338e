//! What `explain` gives: a tag, a proof in words, and the evidence.

use crate::report::Result;
use crate::value::style::{Display, Figure, Panel};
use crate::value::{Cx, List, Map, Value, data};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Witness,
    /// An answer breaks a rule.
    Fault,
    /// What is given already breaks a rule.
    Clash,
    Disconnected,
    OddVertices,
    Coloring,
    Parity,
    Invariant,
    Area,
    PositionClass,
    PegCount,
    Balance,
    Search,
}

impl Reason {
    fn tag(self) -> &'static str {
        match self {
            Self::Witness => "witness",
            Self::Fault => "fault",
            Self::Clash => "clash",
            Self::Disconnected => "disconnected",
            Self::OddVertices => "odd_vertices",
            Self::Coloring => "coloring",
            Self::Parity => "parity",
            Self::Invariant => "invariant",
            Self::Area => "area",
            Self::PositionClass => "position_class",
            Self::PegCount => "peg_count",
            Self::Balance => "balance",
            Self::Search => "search",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Proof {
    pub reason: Reason,
    /// Whole sentences that a pupil can follow.
    pub text: String,
    evidence: Vec<(&'static str, Value)>,
    /// Its picture.
    pub panels: Vec<Panel>,
    /// What stands under that, where the text would not suit.
    pub caption: Option<String>,
}

impl Proof {
    pub fn new(reason: Reason, text: impl Into<String>) -> Self {
        Self { reason, text: text.into(), evidence: Vec::new(), panels: Vec::new(), caption: None }
    }

    pub fn by_exhaustion() -> Self {
        Self::new(Reason::Search, "Every possibility was tried, and none works.")
    }

    /// The rule that an answer breaks.
    pub fn fault(text: impl Into<String>) -> Self {
        Self::new(Reason::Fault, text)
    }

    /// The fault of an answer that is not even of the right kind.
    pub fn wrong_kind(wanted: &str, answer: &Value) -> Self {
        let found = answer.described().unwrap_or_else(|_| "still `???`".to_owned());
        Self::fault(format!("An answer is {wanted}, and this is {found}."))
    }

    pub fn with(mut self, field: &'static str, value: impl Into<Value>) -> Self {
        self.evidence.push((field, value.into()));
        self
    }

    pub fn showing(mut self, panels: impl IntoIterator<Item = Panel>) -> Self {
        self.panels = panels.into_iter().collect();
        self
    }

    /// With this picture, unless it has one of its own.
    pub fn or_showing(self, panels: impl FnOnce() -> Vec<Panel>) -> Self {
        if self.panels.is_empty() { self.showing(panels()) } else { self }
    }
}

/// The states of an answer that should be a path, or else the fault that it is of another kind.
pub fn states_of(cx: Cx, answer: &Value) -> Result<std::result::Result<List, Proof>> {
    match answer {
        Value::Path(path) => Ok(Ok(path.states()?.clone())),
        Value::List(_) | Value::Range(_) | Value::Lazy(_) => {
            let states = data::to_data(cx, answer.clone())?;
            Ok(Ok(data::to_list(cx, &states)?))
        }
        _ => Ok(Err(Proof::wrong_kind("a path or its list of states", answer))),
    }
}

impl From<Proof> for Value {
    fn from(proof: Proof) -> Self {
        let possible = proof.reason == Reason::Witness;
        let reason = proof.reason.tag();
        // A paragraph of several lines is a board in letters, which the panels show better.
        let text = proof.caption.unwrap_or_else(|| proof.text.replace('`', ""));
        let paragraphs = text.split("\n\n").filter(|paragraph| !paragraph.contains('\n'));
        let figure = Figure { panels: proof.panels, text: paragraphs.map(str::to_owned).collect() };
        let fields =
            [("possible", possible.into()), ("reason", reason.into()), ("text", proof.text.into())];
        let fields = fields.into_iter().chain(proof.evidence);
        let mut map: Map = fields.map(|(name, value)| (name.into(), value)).collect();
        map.display = Some(Display::Proof(figure).into());
        map.into()
    }
}
