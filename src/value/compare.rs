//! One total order over all data, with equality and hashing to match. None of it runs script code.
//!
//! `Ord`, `Eq` and `Hash` cannot be stopped. They are for values that `data::to_data` has walked
//! within the budget, which takes about as long as they do. What is not data is kept out there;
//! here it is merely told apart by its address. `Value::compare` is the same order, and can be
//! stopped.

use std::cmp::Ordering;
use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;

use rustc_hash::FxBuildHasher;

use super::text::BYTES_PER_STEP;
use super::{Kind, Value, number};
use crate::limits::{self, Stoppable, ensure_stack};

impl Value {
    /// The place of a value that has no order within its kind.
    fn rank(&self) -> (Option<Kind>, bool, usize) {
        let address = match self {
            Self::Native(builtin) => std::ptr::from_ref(*builtin).addr(),
            Self::Range(range) => Rc::as_ptr(range).addr(),
            Self::Lazy(lazy) => Rc::as_ptr(lazy).addr(),
            Self::Function(function) => Rc::as_ptr(function).addr(),
            Self::Object(object) => Rc::as_ptr(object).addr(),
            _ => 0,
        };
        (self.kind_unless_hole(), matches!(self, Self::True), address)
    }

    fn equals_slowly(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Str(a), Self::Str(b)) => **a == **b,
            (Self::List(a), Self::List(b)) => {
                let are_equal = |pair| match pair {
                    (&Self::Int(a), &Self::Int(b)) => a == b,
                    (a @ &Self::List(_), b) => ensure_stack(|| a.equals_slowly(b)),
                    (a, b) => a.equals_slowly(b),
                };
                a.is_same(b) || (a.len() == b.len() && a.iter().zip(b.iter()).all(are_equal))
            }
            (Self::Set(a), Self::Set(b)) => {
                a.len() == b.len() && ensure_stack(|| a.keys().all(|member| b.contains(member)))
            }
            (Self::Map(a), Self::Map(b)) => {
                a.len() == b.len()
                    && ensure_stack(|| a.iter().all(|(key, value)| b.get(key) == Some(value)))
            }
            (Self::None, Self::None) | (Self::True, Self::True) | (Self::False, Self::False) => {
                true
            }
            // A table's markers for removed keys, and the marks in a memo's arguments.
            (Self::Vacant(a), Self::Vacant(b)) => a == b,
            (Self::Vacant(_) | Self::None | Self::Str(_), _) | (_, Self::Vacant(_)) => false,
            _ => self.cmp(other).is_eq(),
        }
    }

    fn compare_slowly(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Str(a), Self::Str(b)) => a.compare(b),
            (Self::List(a), Self::List(b)) => ensure_stack(|| a[..].cmp(&b[..])),
            (Self::Set(a), Self::Set(b)) => ensure_stack(|| a.sorted().cmp(&b.sorted())),
            (Self::Map(a), Self::Map(b)) => ensure_stack(|| a.sorted().cmp(&b.sorted())),
            (Self::Heap(a), Self::Heap(b)) => ensure_stack(|| a.identity().cmp(&b.identity())),
            (Self::Permutation(a), Self::Permutation(b)) => a.cmp(b),
            (Self::Piece(a), Self::Piece(b)) => a.cmp(b),
            (Self::Board(a), Self::Board(b)) => ensure_stack(|| a.identity().cmp(&b.identity())),
            (Self::Graph(a), Self::Graph(b)) => ensure_stack(|| a.identity().cmp(b.identity())),
            (Self::Path(a), Self::Path(b)) => ensure_stack(|| a.identity().cmp(&b.identity())),
            _ if self.is_number() && other.is_number() => number::compare(self, other),
            _ => self.rank().cmp(&other.rank()),
        }
    }

    /// The order of two pieces of data, within the budget.
    #[inline]
    pub fn compare(&self, other: &Self) -> Stoppable<Ordering> {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => Ok(a.cmp(b)),
            (Self::Str(a), Self::Str(b)) if a.characters() < BYTES_PER_STEP => Ok(a.compare(b)),
            _ => self.compare_spending(other),
        }
    }

    fn compare_spending(&self, other: &Self) -> Stoppable<Ordering> {
        match (self, other) {
            (Self::List(a), Self::List(b)) => {
                limits::spend(a.len().min(b.len()))?;
                for (a, b) in a.iter().zip(b.iter()) {
                    // Only a nested list recurses here, so only it pays for a check of the stack.
                    let is_nested = matches!(a, Self::List(_));
                    let order =
                        if is_nested { ensure_stack(|| a.compare(b))? } else { a.compare(b)? };
                    if order.is_ne() {
                        return Ok(order);
                    }
                }
                Ok(a.len().cmp(&b.len()))
            }
            (Self::Fraction(_), _) | (_, Self::Fraction(_))
                if let Some(order) = number::compare_long_fractions(self, other) =>
            {
                order
            }
            _ => limits::spend(self.size()).map(|()| self.compare_slowly(other)),
        }
    }

    /// About how many steps it takes to read its top level.
    pub fn size(&self) -> usize {
        1 + match self {
            Self::Str(text) => text.len() / BYTES_PER_STEP,
            Self::Big(n) => n.bits() as usize / 8 / BYTES_PER_STEP,
            Self::Fraction(x) => {
                (x.numer().bits() + x.denom().bits()) as usize / 8 / BYTES_PER_STEP
            }
            Self::List(list) => list.len(),
            Self::Set(set) => set.len(),
            Self::Map(map) => map.len(),
            Self::Heap(heap) => heap.len(),
            Self::Board(board) => board.contents().len(),
            Self::Graph(network) => network.graph().order + network.graph().edges.len(),
            Self::Path(path) => path.len(),
            Self::Permutation(permutation) => permutation.extent(),
            _ => 0,
        }
    }

    /// A number that is the same for equal values. An integer is its own.
    #[inline(always)]
    pub fn digest(&self) -> u64 {
        if let Self::Int(n) = self { *n as u64 } else { self.digest_slowly() }
    }

    fn digest_slowly(&self) -> u64 {
        match self {
            Self::Str(text) => text.digest(),
            Self::List(list) => digest_of_all(list),
            // A sum does not depend on the order of the entries.
            Self::Set(set) => ensure_stack(|| {
                set.keys().map(|member| scramble(member.digest())).fold(0, u64::wrapping_add)
            }),
            Self::Map(map) => ensure_stack(|| {
                let entry = |(key, value): (&Self, &Self)| {
                    scramble(scramble(key.digest()) ^ value.digest())
                };
                map.iter().map(entry).fold(0, u64::wrapping_add)
            }),
            Self::Heap(heap) => ensure_stack(|| {
                heap.items().map(|item| scramble(item.digest())).fold(0, u64::wrapping_add)
            }),
            Self::Big(n) => FxBuildHasher.hash_one(n),
            // A fraction is in lowest terms, so equal ones have equal terms.
            Self::Fraction(x) => FxBuildHasher.hash_one((x.numer(), x.denom())),
            // 2.0 equals 2, so it must hash as 2 does. Only an infinity keeps its own bits.
            Self::Float(x) => number::exact(x.get()).map_or(x.0, |exact| exact.digest()),
            Self::Permutation(permutation) => FxBuildHasher.hash_one(permutation),
            Self::Piece(piece) => FxBuildHasher.hash_one(piece),
            Self::Board(board) => ensure_stack(|| {
                digest_of_all(board.contents()) ^ FxBuildHasher.hash_one(board.shape())
            }),
            Self::Graph(graph) => ensure_stack(|| graph.identity().digest()),
            Self::Path(path) => ensure_stack(|| digest_of_all(path.identity().0)),
            Self::Vacant(marker) => !marker,
            // Arbitrary, but far from the small integers.
            Self::True => u64::MAX / 3,
            Self::False => u64::MAX / 5,
            _ => u64::MAX / 7,
        }
    }
}

#[inline]
pub fn digest_of_all(items: &[Value]) -> u64 {
    const MULTIPLIER: u64 = 0xf135_7aea_2e62_a9c5;
    let hash = items.iter().fold(items.len() as u64, |hash, item| {
        let digest =
            if let Value::List(_) = item { ensure_stack(|| item.digest()) } else { item.digest() };
        hash.wrapping_mul(MULTIPLIER).wrapping_add(digest)
    });
    scramble(hash)
}

/// Sums and products are linear, so without this all sets with one sum would collide.
#[inline]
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
        state.write_u64(self.digest());
    }
}
