//! The resolved tree: the syntax tree with every name bound, and all that later stages must know.
//!
//! The binder builds it. The passes after it fill in its `Cell`s: `layout` says where each variable
//! lives, and `liveness` when it may be read and when it is last used.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use super::symbols::VariableId;
use crate::report::Span;
pub use crate::syntax::ast::{Mark, Mutation, Name, Operator, Relation};
use crate::value::index::Counting;
use crate::value::{Builtin, CodeId, Signature, Value};

/// The top level of a file, or one entry at the REPL.
pub struct Program {
    pub statements: Vec<TopLevel>,
}

pub struct TopLevel {
    pub statement: Statement,
    /// The slots of the variables that its blocks declare.
    pub frame_size: Cell<usize>,
}

pub struct Statement {
    pub kind: StatementKind,
    pub mark: Mark,
    pub span: Span,
}

pub enum StatementKind {
    /// A `let`, or an assignment.
    Bind(Pattern, Expr),
    /// `+=` and its like.
    Update(Place, Operator, Expr),
    Function(Variable, Rc<Function>),
    For(Pattern, Expr, Block),
    While(Expr, Block),
    Break,
    Continue,
    Return(Option<Expr>),
    Check(Expr, Option<Expr>),
    /// The file's number among those that this one uses.
    Use(usize),
    /// Without a body where exercises are passed over.
    Exercise(Option<Block>),
    Hint,
    Expression(Expr),
    /// It has been refused, so the program will not be compiled.
    Invalid,
}

pub struct Block {
    pub statements: Vec<Statement>,
    pub span: Span,
    /// What its `fn`s capture. They are made together, when the block is entered.
    pub captures: OnceCell<Vec<Capture>>,
}

/// Code that runs in a frame of its own: a function, or a comprehension that is kept for later.
pub struct Routine {
    pub code: CodeId,
    /// The outer variables that it reads, and the `fn`s that it calls or hands on.
    pub reads: Vec<Reference>,
    pub calls: Vec<VariableId>,
    /// A function's arguments are its first slots.
    pub frame_size: Cell<usize>,
    /// Empty for a `fn`, whose block has them.
    pub captures: OnceCell<Vec<Capture>>,
}

#[derive(Clone, Copy)]
pub struct Reference {
    pub id: VariableId,
    pub span: Span,
}

/// What is copied into a new closure, and where the enclosing frame has it.
#[derive(Clone, Copy)]
pub struct Capture {
    pub id: VariableId,
    pub from: Location,
}

pub struct Function {
    pub routine: Rc<Routine>,
    pub signature: Rc<Signature>,
    pub is_memo: bool,
    pub parameters: Vec<Parameter>,
    pub parameters_span: Span,
    pub body: Block,
}

pub struct Parameter {
    pub pattern: Pattern,
    pub default: Option<Expr>,
}

/// One place where a variable is named.
pub struct Variable {
    pub id: VariableId,
    pub name: Name,
    pub location: Cell<Location>,
    pub read_time: Cell<ReadTime>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    /// The value is in the slot.
    Direct(Area, usize),
    /// The slot holds a cell that closures share.
    Cell(Area, usize),
    /// A `fn` of the running function's own block, which is made when it is wanted as a value.
    Sibling(CodeId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Area {
    Frame,
    Captures,
    Globals,
}

/// How a variable that is an operand may be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReadTime {
    /// At once, since a later operand may change it.
    Immediate,
    /// At any time until the operation, so it can be lent rather than copied.
    Deferred,
    /// As for `Deferred`, and never again, so its value can be moved.
    LastUse,
}

pub enum Pattern {
    Ignore,
    Declare(Variable),
    Assign(Place),
    List(Vec<Pattern>, Span),
    /// Stands in a list, at most once.
    Rest(Box<Pattern>),
}

/// A variable, or a part of one, that is changed.
pub struct Place {
    pub variable: Variable,
    pub steps: Vec<Step>,
    pub span: Span,
    /// A bit for each slot of the frame whose value will not be read again. Letting those go may
    /// spare a copy.
    pub dead_slots: Cell<u128>,
}

pub enum Step {
    Index(Expr, Counting),
    Cell(Expr, Expr),
    /// The name, as a string.
    Field(Value),
}

pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
    pub effects: Effects,
}

/// What working out an expression may do to variables, from the least to the most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effects {
    #[default]
    None,
    /// It may run functions, and so change what functions change.
    Calls,
    /// It has an assignment, or a change in place.
    Changes,
}

pub enum ExprKind {
    Constant(Value),
    Variable(Variable),
    Builtin(&'static Builtin),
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
    Compare(Box<Expr>, Vec<(Relation, Expr)>),
    Range(Box<Range>),
    /// `x.f(y)` is `f(x, y)` here.
    Call(Box<Expr>, Vec<Argument>),
    /// With how its first argument counts, if that is an index.
    Mutate(Mutation, Box<Place>, Vec<Expr>, Counting),
    /// Steps into a value, each with the span of the expression up to it. Only the first may have
    /// effects.
    Path(Box<Expr>, Vec<(Step, Span)>),
    /// With how its two ends count.
    Slice(Box<Expr>, Box<Range>, [Counting; 2]),
    If(Vec<(Expr, Block)>, Option<Block>),
    Function(Rc<Function>),
    /// A name that has been refused.
    Unknown,
}

pub enum TextPart {
    Fixed(String),
    /// A value, and its format.
    Value(Expr, Option<Expr>),
}

/// A vertex in a graph literal, with the weight of the edge that led to it.
pub struct GraphVertex {
    pub vertex: Expr,
    pub weight: Option<Expr>,
}

pub struct Range {
    pub first: Expr,
    pub last: Expr,
    pub step: Option<Expr>,
}

pub struct Argument {
    pub name: Option<Rc<str>>,
    pub value: Expr,
    /// With its name.
    pub span: Span,
}

pub struct Comprehension {
    pub collection: Collection,
    pub levels: Vec<ForClause>,
    /// The key, in a map.
    pub item: Expr,
}

pub enum Collection {
    List,
    Set,
    /// With the value for each key.
    Map(Expr),
    /// The only argument of a built-in that takes its items at once.
    Consumed,
    /// It copies the variables that it names, and runs when it is walked.
    Lazy(Rc<Routine>),
}

/// A `for` clause, with the `if` clauses that follow it.
pub struct ForClause {
    pub pattern: Pattern,
    pub items: Expr,
    pub filters: Vec<Expr>,
}

impl Variable {
    pub fn new(id: VariableId, name: &Name) -> Self {
        // `layout` sets the true location. Reading at once is safe if `liveness` says no more.
        let location = Cell::new(Location::Direct(Area::Frame, 0));
        Self { id, name: name.clone(), location, read_time: Cell::new(ReadTime::Immediate) }
    }
}

impl Expr {
    pub fn as_variable(&self) -> Option<&Variable> {
        if let ExprKind::Variable(variable) = &self.kind { Some(variable) } else { None }
    }

    pub fn as_integer(&self) -> Option<i64> {
        if let ExprKind::Constant(Value::Int(n)) = self.kind { Some(n) } else { None }
    }

    pub fn as_builtin(&self) -> Option<&'static Builtin> {
        if let ExprKind::Builtin(builtin) = self.kind { Some(builtin) } else { None }
    }
}

impl Pattern {
    pub fn is_rest(&self) -> bool {
        matches!(self, Self::Rest(_))
    }

    /// The variables that it declares, from the left.
    pub fn declared(&self) -> Vec<&Variable> {
        match self {
            Self::Declare(variable) => vec![variable],
            Self::List(items, _) => items.iter().flat_map(Self::declared).collect(),
            Self::Rest(rest) => rest.declared(),
            Self::Ignore | Self::Assign(_) => Vec::new(),
        }
    }
}

impl Statement {
    pub fn as_function(&self) -> Option<(&Variable, &Rc<Function>)> {
        match &self.kind {
            StatementKind::Function(variable, function) => Some((variable, function)),
            _ => None,
        }
    }
}

impl Block {
    pub fn functions(&self) -> impl Iterator<Item = (&Variable, &Rc<Function>)> {
        self.statements.iter().filter_map(Statement::as_function)
    }
}

impl Function {
    /// The name of a parameter that is no pattern.
    pub fn parameter_name(&self, position: usize) -> Option<&str> {
        match &self.parameters[position].pattern {
            Pattern::Declare(variable) => Some(&variable.name.text),
            _ => None,
        }
    }
}
