//! The kinds of value, and the error for the wrong one.

use super::{Value, brief};
use crate::report::{Cause, Error, Result};

/// In the order in which `sorted` puts them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    None,
    Boolean,
    Integer,
    Fraction,
    Float,
    String,
    List,
    Sequence,
    Set,
    Map,
    Heap,
    Permutation,
    Board,
    Graph,
    Piece,
    Path,
    Function,
    Puzzle,
    Group,
    Picture,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Boolean => "boolean",
            Self::Integer => "integer",
            Self::Fraction => "fraction",
            Self::Float => "float",
            Self::String => "string",
            Self::List => "list",
            Self::Sequence => "sequence",
            Self::Set => "set",
            Self::Map => "map",
            Self::Heap => "heap",
            Self::Permutation => "permutation",
            Self::Board => "board",
            Self::Graph => "graph",
            Self::Piece => "piece",
            Self::Path => "path",
            Self::Function => "function",
            Self::Puzzle => "puzzle",
            Self::Group => "group",
            Self::Picture => "picture",
        }
    }

    /// `a list`, `an integer`.
    pub fn with_article(self) -> String {
        match self {
            Self::None => "`none`".to_owned(),
            Self::Integer => "an integer".to_owned(),
            other => format!("a {}", other.name()),
        }
    }
}

impl Value {
    /// Asking the kind of a hole is a use of it.
    pub fn kind(&self) -> Result<Kind> {
        self.kind_unless_hole().ok_or_else(hole_error)
    }

    pub(super) fn kind_unless_hole(&self) -> Option<Kind> {
        Some(match self {
            Self::None | Self::Vacant(_) | Self::Shared(_) => Kind::None,
            Self::False | Self::True => Kind::Boolean,
            Self::Int(_) | Self::Big(_) => Kind::Integer,
            Self::Fraction(_) => Kind::Fraction,
            Self::Float(_) => Kind::Float,
            Self::Str(_) => Kind::String,
            Self::List(_) => Kind::List,
            Self::Range(_) | Self::Lazy(_) | Self::Feed(_) => Kind::Sequence,
            Self::Set(_) => Kind::Set,
            Self::Map(_) => Kind::Map,
            Self::Heap(_) => Kind::Heap,
            Self::Permutation(_) => Kind::Permutation,
            Self::Board(_) => Kind::Board,
            Self::Graph(_) => Kind::Graph,
            Self::Piece(_) => Kind::Piece,
            Self::Path(_) => Kind::Path,
            Self::Function(_) | Self::Native(_) => Kind::Function,
            Self::Object(object) => object.kind(),
            Self::Hole => return None,
        })
    }

    /// For a message: `the string "a"`, `a board`.
    pub fn described(&self) -> Result<String> {
        Ok(match self.kind()? {
            Kind::None | Kind::Boolean => format!("`{}`", brief(self)),
            kind @ (Kind::Integer
            | Kind::Fraction
            | Kind::Float
            | Kind::String
            | Kind::List
            | Kind::Set) => {
                format!("the {} {}", kind.name(), brief(self))
            }
            kind => kind.with_article(),
        })
    }
}

/// `expected a board, found the integer 3`.
#[cold]
pub fn expected(wanted: &str, found: &Value) -> Error {
    let Ok(described) = found.described() else { return hole_error() };
    let hint = match found {
        Value::None => Some(
            "`none` is what `solve` gives for an impossible puzzle, \
             and a function without a result",
        ),
        Value::Function(_) | Value::Native(_) => {
            Some("to call a function, put `(...)` after its name")
        }
        _ => None,
    };
    Error::new(format!("expected {wanted}, found {described}")).maybe_hint(hint.map(str::to_owned))
}

#[cold]
pub fn hole_error() -> Error {
    Error::new("this needs a value that is still `???`")
        .because(Cause::Hole)
        .hint("put your answer in place of `???`")
}
