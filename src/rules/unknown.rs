//! Values that depend on the keys.

use std::rc::Rc;

use num_traits::ToPrimitive;

use super::maps::Entries;
use super::run::Run;
use crate::kernels::circuit::{Int, LARGEST, Term, Truth};
use crate::limits::ensure_stack;
use crate::value::{Kind, Object, Value, data};

/// A container of so many items is looked through for unknowns only once.
const LARGE: usize = 32;

pub enum Unknown {
    Integer(Term),
    Truth(Truth),
    /// One of several known values, by its number among the `Codes`.
    Coded(Term),
    Collection(Collection),
    Map(Entries),
}

/// A collection whose size, or whose order, depends on the keys.
#[derive(Clone)]
pub struct Collection {
    pub kind: CollectionKind,
    pub items: Vec<Item>,
}

/// What is to be made of the items that are present. That is put off, since a rule mostly asks
/// something for which it is not needed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CollectionKind {
    List,
    /// Of the first of each set of equal items.
    Set,
    /// A list of those.
    Unique,
    /// A list of integers in order.
    Sorted,
    /// A list whose order is not known, as that of an unknown map's values.
    Unordered,
}

#[derive(Clone)]
pub struct Item {
    pub present: Truth,
    pub value: Value,
}

impl Item {
    pub fn sure(value: Value) -> Self {
        Self { present: Truth::TRUE, value }
    }

    pub fn is_sure(&self) -> bool {
        self.present == Truth::TRUE
    }
}

impl Object for Unknown {
    /// No error that names it is ever shown.
    fn kind(&self) -> Kind {
        Kind::Puzzle
    }

    fn describe(&self) -> String {
        "unknown".to_owned()
    }
}

pub fn unknown(value: &Value) -> Option<&Unknown> {
    value.as_object()
}

pub fn collection(value: &Value) -> Option<&Collection> {
    if let Some(Unknown::Collection(collection)) = unknown(value) { Some(collection) } else { None }
}

pub fn from_truth(truth: Truth) -> Value {
    truth.as_constant().map_or_else(|| Value::object(Unknown::Truth(truth)), Value::from)
}

pub fn as_truth(value: &Value) -> Option<Truth> {
    match (value, unknown(value)) {
        (Value::True, _) => Some(Truth::TRUE),
        (Value::False, _) => Some(Truth::FALSE),
        (_, Some(Unknown::Truth(truth))) => Some(*truth),
        _ => None,
    }
}

/// A known integer that a circuit can hold.
pub fn small_integer(value: &Value) -> Option<Int> {
    match value {
        Value::Int(n) => Some((*n).into()),
        Value::Big(n) => n.to_i128().filter(|n| (-LARGEST..=LARGEST).contains(n)),
        _ => None,
    }
}

pub fn is_integer(value: &Value) -> bool {
    small_integer(value).is_some() || matches!(unknown(value), Some(Unknown::Integer(_)))
}

/// The values that a list, a map or a board holds.
pub fn parts(value: &Value) -> impl Iterator<Item = &Value> {
    let (slice, map) = match value {
        Value::List(list) => (&list[..], None),
        Value::Board(board) => (board.contents(), None),
        Value::Map(map) => (&[][..], Some(map.values())),
        _ => (&[][..], None),
    };
    slice.iter().chain(map.into_iter().flatten())
}

/// Where the contents of a value lie. While it is held, they neither move nor change.
pub fn address(value: &Value) -> Option<*const ()> {
    Some(match value {
        Value::List(list) => list.as_ptr().cast(),
        Value::Set(set) => Rc::as_ptr(set).cast(),
        Value::Map(map) => Rc::as_ptr(map).cast(),
        Value::Heap(heap) => Rc::as_ptr(heap).cast(),
        Value::Board(board) => Rc::as_ptr(board).cast(),
        Value::Graph(graph) => Rc::as_ptr(graph).cast(),
        Value::Path(path) => Rc::as_ptr(path).cast(),
        Value::Lazy(lazy) => Rc::as_ptr(lazy).cast(),
        Value::Function(function) => Rc::as_ptr(function).cast(),
        Value::Object(object) => Rc::as_ptr(object).cast(),
        Value::Shared(cell) => Rc::as_ptr(cell).cast(),
        _ => return None,
    })
}

/// Whether no script could tell the two apart, and so not by the order of a set either.
pub fn is_same(a: &Value, b: &Value) -> bool {
    fn all_same<'a>(
        a: impl Iterator<Item = &'a Value>,
        b: impl Iterator<Item = &'a Value>,
    ) -> bool {
        ensure_stack(|| a.zip(b).all(|(a, b)| is_same(a, b)))
    }
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => a == b,
        _ if address(a).is_some() && address(a) == address(b) => true,
        (Value::List(x), Value::List(y)) => x.len() == y.len() && all_same(parts(a), parts(b)),
        (Value::Set(x), Value::Set(y)) => x.len() == y.len() && all_same(x.keys(), y.keys()),
        (Value::Map(x), Value::Map(y)) => {
            x.len() == y.len() && all_same(x.keys(), y.keys()) && all_same(parts(a), parts(b))
        }
        (Value::Board(x), Value::Board(y)) => {
            x.shape() == y.shape() && all_same(parts(a), parts(b))
        }
        (Value::Heap(x), Value::Heap(y)) => x.len() == y.len() && all_same(x.items(), y.items()),
        (Value::Range(a), Value::Range(b)) => a == b,
        (Value::Native(a), Value::Native(b)) => std::ptr::eq(*a, *b),
        (Value::Vacant(_), Value::Vacant(_)) | (Value::Hole, Value::Hole) => true,
        (Value::Object(_), Value::Object(_)) => match (unknown(a), unknown(b)) {
            (Some(Unknown::Integer(a)), Some(Unknown::Integer(b))) => a == b,
            (Some(Unknown::Coded(a)), Some(Unknown::Coded(b))) => a == b,
            (Some(Unknown::Truth(a)), Some(Unknown::Truth(b))) => a == b,
            _ => false,
        },
        _ => {
            let is_simple = |value: &Value| {
                address(value).is_none()
                    && !matches!(
                        value,
                        Value::Range(_) | Value::Native(_) | Value::Vacant(_) | Value::Hole
                    )
            };
            is_simple(a) && is_simple(b) && data::is_identical(a, b)
        }
    }
}

impl Run {
    /// Whether it has no unknown inside. A function counts as known, whatever it has captured.
    pub fn is_known(&mut self, value: &Value) -> bool {
        let size = match value {
            Value::Object(_) => return unknown(value).is_none(),
            Value::List(_) | Value::Map(_) | Value::Board(_) => value.size(),
            _ => return true,
        };
        let remembered = address(value).filter(|_| size >= LARGE);
        if remembered.is_some_and(|address| self.known_containers.contains_key(&address)) {
            return true;
        }
        let is_known = ensure_stack(|| parts(value).all(|part| self.is_known(part)));
        if is_known && let Some(address) = remembered {
            // A container that is changed after each look would leave a copy here each time.
            self.known_size += size;
            if self.known_size > 1 << 20 {
                self.known_containers.clear();
                self.known_size = 0;
            }
            self.known_containers.insert(address, value.clone());
        }
        is_known
    }

    pub fn integer_value(&self, term: Term) -> Value {
        self.circuit
            .as_constant(term)
            .map_or_else(|| Value::object(Unknown::Integer(term)), Value::from)
    }

    pub fn coded_value(&self, term: Term) -> Value {
        match self.circuit.as_constant(term) {
            Some(code) => self.codes.value(code).clone(),
            None => Value::object(Unknown::Coded(term)),
        }
    }

    pub fn as_term(&mut self, value: &Value) -> Option<Term> {
        match unknown(value) {
            Some(Unknown::Integer(term)) => Some(*term),
            _ => Some(self.circuit.constant(small_integer(value)?)),
        }
    }
}
