//! One total order over all data, with equality and hashing to match. None of it runs script code.
//!
//! What is not data is kept out by `data::to_data`; here it is merely told apart by its address.

use std::cmp::Ordering;
use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;

use rustc_hash::FxBuildHasher;

use super::{Kind, Value, guard, number};

const BYTES_PER_STEP: usize = 64;

impl Value {
    fn address(&self) -> usize {
        match self {
            Self::Native(builtin) => std::ptr::from_ref(*builtin).addr(),
            Self::Range(range) => Rc::as_ptr(range).addr(),
            Self::Lazy(lazy) => Rc::as_ptr(lazy).addr(),
            Self::Function(function) => Rc::as_ptr(function).addr(),
            Self::Object(object) => Rc::as_ptr(object).addr(),
            _ => 0,
        }
    }

    fn equals_slowly(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Str(a), Self::Str(b)) => {
                guard::spend(a.len().min(b.len()) / BYTES_PER_STEP);
                ***a == ***b
            }
            (Self::List(a), Self::List(b)) => {
                a.len() == b.len() && guard::descend(a.len(), || a[..] == b[..])
            }
            (Self::Set(a), Self::Set(b)) => {
                a.len() == b.len() && guard::descend(a.len(), || a.is_subset(b))
            }
            (Self::Map(a), Self::Map(b)) => {
                let agree = || a.iter().all(|(key, value)| b.get(key) == Some(value));
                a.len() == b.len() && guard::descend(a.len(), agree)
            }
            (Self::Vacant(a), Self::Vacant(b)) => a == b,
            (Self::Vacant(_), _) | (_, Self::Vacant(_)) => false,
            _ => self.cmp(other).is_eq(),
        }
    }

    fn compare_slowly(&self, other: &Self) -> Ordering {
        guard::spend(1);
        match (self, other) {
            (Self::Str(a), Self::Str(b)) => {
                guard::spend(a.len().min(b.len()) / BYTES_PER_STEP);
                str::cmp(a, b)
            }
            (Self::Big(a), Self::Big(b)) => {
                guard::spend(a.bits() as usize / 8 / BYTES_PER_STEP);
                a.cmp(b)
            }
            (Self::List(a), Self::List(b)) => {
                guard::descend(a.len().min(b.len()), || a[..].cmp(&b[..]))
            }
            (Self::Set(a), Self::Set(b)) => guard::descend(a.len(), || a.sorted().cmp(&b.sorted())),
            (Self::Map(a), Self::Map(b)) => guard::descend(a.len(), || a.sorted().cmp(&b.sorted())),
            (Self::Permutation(a), Self::Permutation(b)) => a.cmp(b),
            (Self::Piece(a), Self::Piece(b)) => a.cmp(b),
            (Self::Board(a), Self::Board(b)) => {
                guard::descend(a.contents().len(), || a.identity().cmp(&b.identity()))
            }
            (Self::Graph(a), Self::Graph(b)) => {
                guard::descend(1, || a.identity().cmp(b.identity()))
            }
            (Self::Path(a), Self::Path(b)) => guard::descend(1, || a.identity().cmp(&b.identity())),
            _ if self.is_number() && other.is_number() => number::compare(self, other),
            _ => {
                let rank =
                    |value: &Self| (value.kind(), matches!(value, Self::True), value.address());
                rank(self).cmp(&rank(other))
            }
        }
    }

    fn hash_slowly<H: Hasher>(&self, state: &mut H) {
        // A sum does not depend on the order of the entries.
        let unordered = |hashes: &mut dyn Iterator<Item = u64>| hashes.fold(0, u64::wrapping_add);
        match self {
            Self::Str(text) => {
                guard::spend(text.len() / BYTES_PER_STEP);
                state.write(text.as_bytes());
            }
            Self::List(list) => guard::descend(list.len(), || list[..].hash(state)),
            Self::Set(set) => guard::descend(set.len(), || {
                state.write_u64(unordered(
                    &mut set.keys().map(|member| scramble(FxBuildHasher.hash_one(member))),
                ));
            }),
            Self::Map(map) => guard::descend(map.len(), || {
                state.write_u64(unordered(
                    &mut map.iter().map(|entry| scramble(FxBuildHasher.hash_one(entry))),
                ));
            }),
            Self::Big(n) => n.hash(state),
            Self::Fraction(fraction) => (fraction.numer(), fraction.denom()).hash(state),
            Self::Float(float) => match number::exact(float.get()) {
                Some(exact) => exact.hash(state),
                None => state.write_u64(float.0),
            },
            Self::Permutation(permutation) => permutation.hash(state),
            Self::Piece(piece) => piece.hash(state),
            Self::Board(board) => {
                guard::descend(board.contents().len(), || board.identity().hash(state))
            }
            Self::Graph(graph) => guard::descend(1, || graph.identity().hash(state)),
            Self::Path(path) => guard::descend(1, || path.identity().hash(state)),
            Self::Vacant(marker) => state.write_u64(!marker),
            Self::True => state.write_u64(u64::MAX / 3),
            _ => state.write_u64(u64::MAX / 5 + u64::from(self.kind() == Kind::None)),
        }
    }
}

/// The hasher is nearly linear, so without this all sets with one sum would collide.
fn scramble(hash: u64) -> u64 {
    let mixed = (hash ^ hash >> 29).wrapping_add(1).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    mixed ^ mixed >> 32
}

impl PartialEq for Value {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Str(a), Self::Str(b)) if Rc::ptr_eq(a, b) => true,
            _ => self.equals_slowly(other),
        }
    }
}

impl Eq for Value {}

impl Ord for Value {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a.cmp(b),
            _ => self.compare_slowly(other),
        }
    }
}

impl PartialOrd for Value {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Value {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Int(n) => state.write_i64(*n),
            Self::Str(text) if let [letter] = text.as_bytes() => {
                state.write_u64(u64::MAX / 7 + u64::from(*letter))
            }
            _ => self.hash_slowly(state),
        }
    }
}
