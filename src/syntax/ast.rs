//! The syntax tree.

use std::rc::Rc;

use num_bigint::BigInt;

use crate::math::permutation::Permutation;
use crate::report::{Error, Span};

#[derive(Clone, Debug)]
pub struct Name {
    pub text: Rc<str>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub mark: Mark,
    pub span: Span,
}

/// A statement's part in an exercise sheet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Plain,
    Answer,
    Hidden,
    /// A `let` that is worked out when the handout is made.
    Given,
}

impl Mark {
    /// Whether a pupil may not see the statement, or its value.
    pub fn is_secret(self) -> bool {
        matches!(self, Self::Answer | Self::Hidden)
    }
}

#[derive(Debug)]
pub enum StatementKind {
    Let(Pattern, Expr),
    Assign(Pattern, Expr),
    /// `+=` and its like.
    Update(Place, Operator, Expr),
    Function(Box<Function>),
    For(Pattern, Expr, Block),
    While(Expr, Block),
    Break,
    Continue,
    Return(Option<Expr>),
    Check(Expr, Option<Expr>),
    Use(String),
    Exercise(Box<Exercise>),
    Hint(String),
    Expression(Expr),
    /// Only from `parse_with_recovery`.
    Broken(Box<Broken>),
}

/// A top-level statement that cannot be read, with the names that it seems to declare and change.
#[derive(Debug)]
pub struct Broken {
    pub error: Error,
    pub declares: Vec<Name>,
    pub changes: Vec<Name>,
}

#[derive(Debug)]
pub struct Block {
    pub statements: Vec<Statement>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Exercise {
    pub title: String,
    /// What it is worth, in `PARTS_OF_A_POINT`.
    pub parts: u64,
    /// Whether its points are shared among its checks.
    pub is_partial: bool,
    pub forbidden: Vec<Name>,
    pub body: Block,
}

impl Exercise {
    pub const PARTS_OF_A_POINT: u64 = 1_000_000;
}

#[derive(Debug)]
pub struct Function {
    pub name: Option<Name>,
    pub is_memo: bool,
    pub parameters: Vec<Parameter>,
    pub parameters_span: Span,
    pub body: Block,
    /// The `##` lines above it.
    pub doc: String,
}

#[derive(Debug)]
pub struct Parameter {
    pub pattern: Pattern,
    pub default: Option<Expr>,
}

#[derive(Debug)]
pub enum Pattern {
    Ignore,
    /// Has steps only in an assignment.
    Place(Place),
    List(Vec<Pattern>, Span),
    /// `..rest`, which takes the items that the others of its list leave. A list has at most one.
    Rest(Box<Pattern>),
}

/// A variable, or a part of one.
#[derive(Debug)]
pub struct Place {
    pub name: Name,
    pub steps: Vec<Step>,
    pub span: Span,
}

#[derive(Debug)]
pub enum Step {
    Index(Expr),
    Cell(Expr, Expr),
    Field(Name),
}

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
    pub in_parentheses: bool,
}

#[derive(Debug)]
pub enum ExprKind {
    Literal(Literal),
    Name(Name),
    /// A string with values interpolated.
    Text(Vec<TextPart>),
    List(Vec<Expr>),
    Set(Vec<Expr>),
    Map(Vec<(Expr, Expr)>),
    Comprehension(Box<Comprehension>),
    Graph {
        directed: bool,
        walks: Vec<Vec<GraphVertex>>,
    },
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    And(Box<Expr>, Box<Expr>),
    Or(Box<Expr>, Box<Expr>),
    /// One comparison, or a chain such as `a < b <= c`.
    Compare(Box<Expr>, Vec<(Relation, Expr)>),
    Range(Box<Range>),
    Call(Box<Expr>, Vec<Argument>),
    /// `x.f(y)`, with `x` as the first argument.
    Method(Name, Vec<Argument>),
    /// `xs.push(x)` and the other methods that change their receiver.
    Mutate(Mutation, Box<Place>, Vec<Expr>),
    /// `xs[i]`, `b[row, column]` or `m.field`.
    Access(Box<Expr>, Box<Step>),
    If(Vec<(Expr, Block)>, Option<Block>),
    Function(Box<Function>),
}

#[derive(Clone, Debug)]
pub enum Literal {
    None,
    Boolean(bool),
    /// `???`, which marks what is yet to be written.
    Hole,
    Integer(BigInt),
    Float(f64),
    String(String),
    Permutation(Permutation),
    /// Rows of equal length; `None` is a missing cell.
    Board(Vec<Vec<Option<Literal>>>),
}

#[derive(Debug)]
pub enum TextPart {
    Fixed(String),
    /// A value, and its format.
    Value(Expr, Option<Expr>),
}

/// A vertex in a graph literal, with the weight of the edge that led to it.
#[derive(Debug)]
pub struct GraphVertex {
    pub vertex: Expr,
    pub weight: Option<Expr>,
}

#[derive(Debug)]
pub struct Range {
    pub first: Expr,
    pub last: Expr,
    pub step: Option<Expr>,
}

#[derive(Debug)]
pub struct Argument {
    pub name: Option<Name>,
    pub value: Expr,
}

#[derive(Debug)]
pub struct Comprehension {
    pub collection: Collection,
    /// The key, in a map.
    pub item: Expr,
    pub value: Option<Expr>,
    pub clauses: Vec<Clause>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collection {
    List,
    Set,
    Map,
    Lazy,
}

#[derive(Debug)]
pub enum Clause {
    For(Pattern, Expr),
    If(Expr),
}

/// Declares an enum whose variants each have a spelling.
macro_rules! spelled {
    ($name:ident, $spelling:ident: $($variant:ident $text:literal),*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name {
            $($variant),*
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn $spelling(self) -> &'static str {
                match self {
                    $(Self::$variant => $text),*
                }
            }

            pub fn spelled(text: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|each| each.$spelling() == text)
            }
        }
    };
}

spelled! { Operator, symbol:
    Add "+", Subtract "-", Multiply "*", Divide "/", FloorDivide "//", Remainder "%", Power "^",
    And "&", Or "|", Xor "xor", ShiftLeft "<<", ShiftRight ">>"
}

spelled! { Relation, symbol:
    Equal "==", NotEqual "!=", Less "<", AtMost "<=", Greater ">", AtLeast ">=",
    In "in", NotIn "not in"
}

spelled! { Mutation, name:
    Push "push", Pop "pop", PopFront "pop_front", Insert "insert", Add "add", Remove "remove"
}

impl Expr {
    pub fn is_lazy_comprehension(&self) -> bool {
        matches!(&self.kind, ExprKind::Comprehension(it) if it.collection == Collection::Lazy)
    }

    pub fn new(kind: ExprKind, span: Span) -> Self {
        Self { kind, span, in_parentheses: false }
    }
}

impl Pattern {
    /// The variables and places in it, from the left.
    pub fn places(&self) -> Vec<&Place> {
        match self {
            Self::Ignore => Vec::new(),
            Self::Place(place) => vec![place],
            Self::List(items, _) => items.iter().flat_map(Self::places).collect(),
            Self::Rest(rest) => rest.places(),
        }
    }
}

impl Statement {
    pub fn mistake(&self) -> Option<&Error> {
        if let StatementKind::Broken(broken) = &self.kind { Some(&broken.error) } else { None }
    }

    /// The names that a `let` or a `fn` brings in.
    pub fn declared(&self) -> Vec<&Name> {
        match &self.kind {
            StatementKind::Let(pattern, _) => {
                pattern.places().into_iter().map(|place| &place.name).collect()
            }
            StatementKind::Function(function) => function.name.iter().collect(),
            StatementKind::Broken(broken) => broken.declares.iter().collect(),
            _ => Vec::new(),
        }
    }
}
