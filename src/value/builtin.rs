//! What is declared, once, about a built-in. It feeds calls, errors, `help`, completion and the
//! manual.

use super::{Cx, FromValue, Value};
use crate::report::Result;

#[derive(Clone, Copy)]
pub struct Builtin {
    /// With `r#` in front where Rust needs it; see `name`.
    pub identifier: &'static str,
    pub parameters: &'static [Parameter],
    /// A summary, more text, and examples: each is a line `> code` and then its output.
    pub doc: &'static str,
    pub usage: Usage,
    pub tags: &'static [Tag],
    /// Takes one value a parameter, `Value::ABSENT` for those left out; the values for a `Rest`
    /// follow those.
    pub run: fn(Cx, &mut [Value]) -> Result<Value>,
    pub quick: Option<Quick>,
    pub symbolic: Option<Symbolic>,
}

/// What a built-in does with unknown values, when a rule is run on those. Without a form, it is
/// tabulated. Most forms are named after the one built-in that has them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbolic {
    /// It never looks at the items of its lists, maps and boards, and so runs as it is.
    Rearranges,
    /// It makes lists of the items of its arguments, whatever they are.
    Chooses,
    /// A rule that calls it is opaque.
    Never,
    Abs,
    Accumulate,
    All,
    AllDifferent,
    Any,
    Cells,
    Count,
    Enumerate,
    Filter,
    First,
    Flatten,
    FromBase,
    Get,
    /// Only as the argument of `is_connected`.
    Graph,
    Index,
    Int,
    IsConnected,
    IsLoop,
    Items,
    Keys,
    Len,
    List,
    Map,
    Max,
    Min,
    Product,
    Reduce,
    Reversed,
    Runs,
    Set,
    Sorted,
    Sum,
    TakeWhile,
    Tally,
    Unique,
    Values,
}

/// The common cases of a built-in, which need no context and cannot fail. It borrows the arguments
/// of a call that names none, and gives what `run` would, or `None` to leave the call to `run`.
pub type Quick = fn(&[&Value]) -> Option<Value>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    /// Called for its result, which it is a mistake to drop.
    Function,
    /// Called for what it does.
    Effect,
    /// Not called: its name stands for its result.
    Constant,
}

/// What the resolver and marking must know of a built-in, beyond its signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tag {
    /// It does not walk a generated sequence during the call, so a comprehension stays lazy.
    KeepsSequence,
    /// Under `check`, it can tell why it gives `false`.
    Explains,
    /// It takes a regular expression.
    TakesPattern,
    /// It draws on chance, or seeds it.
    Random,
    /// It runs a puzzle's solver.
    Solver,
    /// It runs a solver when it is given a puzzle, and has other uses too.
    SometimesSolver,
}

pub struct Parameter {
    pub name: &'static str,
    pub passing: Passing,
    /// Whether it is a `Stream`.
    pub streams: bool,
}

/// Any parameter but `Rest` may be given by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    Required,
    Optional,
    /// Optional, and by name only.
    Named,
    /// All the remaining positional arguments.
    Rest,
}

impl Builtin {
    pub fn is(&self, tag: Tag) -> bool {
        self.tags.contains(&tag)
    }

    pub fn name(&self) -> &'static str {
        self.identifier.trim_start_matches("r#")
    }

    /// `tour(place, piece:, closed:)`; an optional positional parameter ends in `?`.
    pub fn heading(&self) -> String {
        if self.usage == Usage::Constant {
            return self.name().to_owned();
        }
        let parameters = self.parameters.iter().map(|parameter| {
            let mark = match parameter.passing {
                Passing::Required => "",
                Passing::Optional => "?",
                Passing::Named => ":",
                Passing::Rest => "...",
            };
            format!("{}{mark}", parameter.name)
        });
        format!("{}({})", self.name(), parameters.collect::<Vec<_>>().join(", "))
    }
}

/// A type that a built-in's parameter can have.
pub trait Argument: Sized {
    const PASSING: Passing;
    const STREAMS: bool = false;

    fn take(cx: Cx, value: Value, rest: &mut [Value]) -> Result<Self>;
}

impl<T: FromValue> Argument for T {
    const PASSING: Passing = Passing::Required;

    #[inline]
    fn take(cx: Cx, value: Value, _: &mut [Value]) -> Result<Self> {
        T::from_value(cx, value)
    }
}

impl<T: FromValue> Argument for Option<T> {
    const PASSING: Passing = Passing::Optional;

    #[inline]
    fn take(cx: Cx, value: Value, _: &mut [Value]) -> Result<Self> {
        if value.is_vacant() { Ok(None) } else { T::from_value(cx, value).map(Some) }
    }
}

pub struct Rest(pub smallvec::SmallVec<[Value; 3]>);

impl Argument for Rest {
    const PASSING: Passing = Passing::Rest;

    #[inline]
    fn take(_: Cx, _: Value, rest: &mut [Value]) -> Result<Self> {
        Ok(Self(rest.iter_mut().map(std::mem::take).collect()))
    }
}

/// A type that a built-in can return.
pub trait Returned {
    const USAGE: Usage;

    fn into_value(self) -> Value;
}

impl<T: Into<Value>> Returned for T {
    const USAGE: Usage = Usage::Function;

    #[inline]
    fn into_value(self) -> Value {
        self.into()
    }
}

/// The result of a built-in that may stand as a statement.
#[derive(Default)]
pub struct Effect(pub Value);

impl Returned for Effect {
    const USAGE: Usage = Usage::Effect;

    fn into_value(self) -> Value {
        self.0
    }
}
