//! Script values. They are never shared: containers are counted references, copied on write.

pub mod arithmetic;
mod board;
mod builtin;
mod compare;
mod context;
mod convert;
pub mod coordinates;
pub mod data;
pub mod floats;
mod function;
mod heap;
pub mod index;
mod kind;
mod list;
mod memo;
pub mod mutate;
mod network;
pub mod number;
mod ownership;
pub mod packing;
mod path;
mod range;
pub mod regions;
pub mod relations;
mod sequence;
mod shown;
pub mod slice;
pub mod sorting;
pub mod source;
mod stream;
pub mod style;
mod table;
mod text;
pub mod weight;

use std::cell::Cell;
use std::rc::Rc;

use num_bigint::BigInt;
use num_rational::BigRational;

pub use board::Board;
pub use builtin::{
    Argument, Builtin, Effect, Parameter, Passing, Quick, Rest, Returned, Symbolic, Tag, Usage,
};
pub use context::{Context, Cx, Host, Object, Opaque, Quiet, no_files};
pub use convert::{Callable, Contents, Data, FromValue, Items, choice};
pub use function::{CodeId, Environment, Function, Signature};
pub use heap::Heap;
pub use kind::{Kind, expected, hole_error};
pub use list::List;
pub use memo::Memo;
pub use network::Network;
pub use path::{DrawnOn, ListedSteps, Path, Steps};
pub use range::Range;
pub use sequence::{Cursor, Lazy, Sequence, ValueIter, iter_of, iter_with};
pub use shown::{Illustration, Playback, Shown};
pub use source::{brief, repr, shortened};
pub use stream::{Feed, Next, Several, Stream};
pub use table::{FieldCache, Map, Set, Table};
pub use text::{Text, TextBuilder};

use crate::math::permutation::Permutation;
use crate::math::piece::Piece;

/// A float that is never NaN, kept as bits so that a value travels in two integer registers.
#[derive(Clone, Copy)]
pub struct Float(u64);

impl Float {
    /// `None` for NaN.
    #[inline(always)]
    pub fn new(x: f64) -> Option<Self> {
        (!x.is_nan()).then_some(Self(x.to_bits()))
    }

    #[inline(always)]
    pub fn get(self) -> f64 {
        f64::from_bits(self.0)
    }
}

/// A variable that closures share and change.
pub type Shared = Rc<Cell<Value>>;

/// `ownership` relies on its layout.
#[derive(Default)]
#[repr(u64)]
pub enum Value {
    #[default]
    None,
    False,
    True,
    Int(i64),
    Float(Float),
    Native(&'static Builtin),
    Hole,
    /// Never seen by a script: a variable before its `let`, an argument left out, or a table's
    /// removed key.
    Vacant(u64),
    /// Never fits an `Int`.
    Big(Rc<BigInt>),
    /// Never whole.
    Fraction(Rc<BigRational>),
    Str(Rc<Text>),
    List(List),
    Set(Rc<Set>),
    Map(Rc<Map>),
    Heap(Rc<Heap>),
    Range(Rc<Range>),
    Lazy(Rc<Lazy>),
    Permutation(Rc<Permutation>),
    Board(Rc<Board>),
    Graph(Rc<Network>),
    Piece(Rc<Piece>),
    Path(Rc<Path>),
    Function(Rc<Function>),
    Object(Rc<Opaque>),
    /// Never seen by a script.
    Shared(Shared),
    /// Never seen by a script: a comprehension on its way to a `Stream`.
    Feed(Rc<Box<dyn Feed>>),
}

impl Value {
    pub const ABSENT: Self = Self::Vacant(0);

    pub fn is_none(&self) -> bool {
        matches!(self, Self::None)
    }

    #[inline(always)]
    pub fn is_vacant(&self) -> bool {
        matches!(self, Self::Vacant(_))
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Self::Int(_) | Self::Big(_) | Self::Fraction(_) | Self::Float(_))
    }

    pub fn is_sequence(&self) -> bool {
        matches!(self, Self::Range(_) | Self::Lazy(_))
    }

    pub fn is_function(&self) -> bool {
        matches!(self, Self::Function(_) | Self::Native(_))
    }

    /// Whether the two own one block that an operator could change in place.
    pub fn shares_contents_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::List(a), Self::List(b)) => a.is_same(b),
            (Self::Set(a), Self::Set(b)) => Rc::ptr_eq(a, b),
            (Self::Map(a), Self::Map(b)) => Rc::ptr_eq(a, b),
            (Self::Str(a), Self::Str(b)) => Rc::ptr_eq(a, b),
            (Self::Big(a), Self::Big(b)) => Rc::ptr_eq(a, b),
            _ => false,
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::Str(text) = self { Some(text) } else { None }
    }

    pub fn as_list(&self) -> Option<&[Self]> {
        if let Self::List(list) = self { Some(list) } else { None }
    }

    pub fn list<T: Into<Self>>(items: impl IntoIterator<Item = T>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }

    /// A map with these field names.
    pub fn record(fields: impl IntoIterator<Item = (&'static str, Self)>) -> Self {
        fields.into_iter().map(|(name, value)| (Self::from(name), value)).collect::<Map>().into()
    }
}

impl std::fmt::Debug for Value {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&brief(self))
    }
}

#[test]
fn a_value_is_two_words() {
    assert_eq!(size_of::<Value>(), 16);
    assert_eq!(size_of::<crate::report::Result<Value>>(), 16);
}
