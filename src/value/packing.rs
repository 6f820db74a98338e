//! States packed into bytes for the general search: a small integer takes one byte.
//!
//! Equal values have the same `Order::Canonical` bytes. What is rare in a state, or repeats in all
//! of them (a string, a board's shape), is kept once in a dictionary and packed as its number
//! there.

use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::style::Style;
use super::{Board, List, Map, Set, Value, number};
use crate::limits::{self, ensure_stack};
use crate::math::grid::Shape;

/// The bytes below `SMALL` stand for the integers from `-NEGATIVES` up.
const SMALL: u8 = 224;
const NEGATIVES: i64 = 16;
const SHORT_LIST: u8 = SMALL;
const LONGEST_SHORT_LIST: usize = 20;
const NONE: u8 = 245;
const FALSE: u8 = 246;
const TRUE: u8 = 247;
const INTEGER: u8 = 248;
const LIST: u8 = 249;
const SET: u8 = 250;
const MAP: u8 = 251;
const BOARD: u8 = 252;
const FLOAT: u8 = 253;
const KNOWN: u8 = 254;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    /// Sets and maps sorted, and floats made exact.
    Canonical,
    /// Just as the value is.
    Given,
}

#[derive(Default)]
pub struct Packer {
    known: IndexSet<Value, FxBuildHasher>,
    /// Each with the style of the first board that had it.
    shapes: IndexMap<Rc<Shape>, Style, FxBuildHasher>,
    /// Whether the canonical bytes written since this was last cleared differ from the given ones.
    pub rearranged: bool,
    met_non_data: bool,
}

impl Packer {
    /// Appends the value's bytes, and says whether it was data throughout.
    #[inline(always)]
    pub fn pack(&mut self, value: &Value, order: Order, out: &mut Vec<u8>) -> bool {
        // Most states are lists, which are spared the call of `write`.
        match value {
            Value::List(list) => self.write_list(list, order, out),
            _ => self.write(value, order, out),
        }
        !std::mem::take(&mut self.met_non_data)
    }

    #[inline(always)]
    fn write_list(&mut self, list: &[Value], order: Order, out: &mut Vec<u8>) {
        if list.len() <= LONGEST_SHORT_LIST {
            out.push(SHORT_LIST + list.len() as u8);
        } else {
            write_number(LIST, list.len() as u64, out);
        }
        self.write_items(list, order, out);
    }

    /// Most states are short lists of small integers, which go in one sweep.
    #[inline(always)]
    fn write_items(&mut self, items: &[Value], order: Order, out: &mut Vec<u8>) {
        if items.first().and_then(small_byte).is_some() {
            let start = out.len();
            let mut are_small = true;
            // Any other item gets a 0 for now, and the whole list is then written again.
            let byte_or_zero = |item| {
                small_byte(item).unwrap_or_else(|| {
                    std::hint::cold_path();
                    are_small = false;
                    0
                })
            };
            out.extend(items.iter().map(byte_or_zero));
            if are_small {
                return;
            }
            out.truncate(start);
        }
        self.write_all(items.iter(), order, out);
    }

    #[inline(never)]
    fn write_all<'a>(
        &mut self,
        items: impl Iterator<Item = &'a Value>,
        order: Order,
        out: &mut Vec<u8>,
    ) {
        for item in items {
            match item {
                _ if let Some(byte) = small_byte(item) => out.push(byte),
                Value::List(_) | Value::Set(_) | Value::Map(_) | Value::Board(_) => {
                    match limits::spend(1) {
                        Ok(()) => ensure_stack(|| self.write(item, order, out)),
                        // The caller then makes it data, and meets the stop there.
                        Err(_) => {
                            self.met_non_data = true;
                            return;
                        }
                    }
                }
                _ => self.write(item, order, out),
            }
        }
    }

    fn write(&mut self, value: &Value, order: Order, out: &mut Vec<u8>) {
        match value {
            Value::None => out.push(NONE),
            Value::False => out.push(FALSE),
            Value::True => out.push(TRUE),
            _ if let Some(byte) = small_byte(value) => out.push(byte),
            // Zigzag coding puts the sign in the lowest bit, so a small negative is short too.
            Value::Int(n) => write_number(INTEGER, ((n << 1) ^ (n >> 63)) as u64, out),
            Value::Float(x) => match number::exact(x.get()) {
                // 2.0 equals 2, so the two must have the same bytes.
                Some(exact) if order == Order::Canonical => {
                    self.rearranged = true;
                    self.write(&exact, order, out);
                }
                _ => write_number(FLOAT, x.0, out),
            },
            Value::List(list) => self.write_list(list, order, out),
            Value::Set(set) => {
                write_number(SET, set.len() as u64, out);
                if order == Order::Given || set.keys().is_sorted() {
                    return self.write_all(set.keys(), order, out);
                }
                self.rearranged = true;
                self.write_all(set.sorted().into_iter().map(|(member, ())| member), order, out);
            }
            Value::Map(map) => {
                write_number(MAP, map.len() as u64, out);
                if order == Order::Given || map.keys().is_sorted() {
                    return self.write_all(map.iter().flat_map(<[_; 2]>::from), order, out);
                }
                self.rearranged = true;
                self.write_all(map.sorted().into_iter().flat_map(<[_; 2]>::from), order, out);
            }
            Value::Board(board) => {
                // The boards of one search mostly share a shape, which this spares from hashing.
                let is_latest =
                    self.shapes.last().is_some_and(|(latest, _)| Rc::ptr_eq(latest, board.shape()));
                let shape = if is_latest {
                    self.shapes.len() - 1
                } else {
                    let entry = self.shapes.entry(board.shape().clone());
                    let number = entry.index();
                    entry.or_insert_with(|| board.style().clone());
                    number
                };
                write_number(BOARD, shape as u64, out);
                self.write_items(board.contents(), order, out);
            }
            Value::Range(_)
            | Value::Lazy(_)
            | Value::Function(_)
            | Value::Native(_)
            | Value::Object(_)
            | Value::Hole => {
                self.met_non_data = true;
            }
            _ => {
                // Looking first spares a clone for what is known already.
                let number = match self.known.get_index_of(value) {
                    Some(number) => number,
                    None => self.known.insert_full(value.clone()).0,
                };
                write_number(KNOWN, number as u64, out);
            }
        }
    }

    /// The value behind bytes that this packer wrote.
    pub fn unpack(&self, mut bytes: &[u8]) -> Value {
        self.read(&mut bytes)
    }

    #[inline]
    fn read_many<T: FromIterator<Value>>(&self, count: usize, bytes: &mut &[u8]) -> T {
        // Small integers take one byte each, so a run of them is read in one sweep.
        if let Some((small, rest)) = bytes.split_at_checked(count)
            && small.iter().all(|&byte| byte < SMALL)
        {
            *bytes = rest;
            return small.iter().map(|&byte| Value::Int(i64::from(byte) - NEGATIVES)).collect();
        }
        ensure_stack(|| (0..count).map(|_| self.read(bytes)).collect())
    }

    fn read(&self, bytes: &mut &[u8]) -> Value {
        let tag = *bytes.split_off_first().expect("this packer wrote a whole value");
        let number = if tag >= INTEGER { read_number(bytes) } else { 0 };
        match tag {
            ..SMALL => Value::Int(i64::from(tag) - NEGATIVES),
            SHORT_LIST..NONE => Value::List(self.read_many(usize::from(tag - SHORT_LIST), bytes)),
            NONE => Value::None,
            FALSE => Value::False,
            TRUE => Value::True,
            INTEGER => Value::Int((number >> 1) as i64 ^ -((number & 1) as i64)),
            FLOAT => Value::Float(super::Float(number)),
            LIST => self.read_many::<List>(number as usize, bytes).into(),
            SET => self.read_many::<Set>(number as usize, bytes).into(),
            MAP => {
                let entries = (0..number).map(|_| (self.read(bytes), self.read(bytes)));
                ensure_stack(|| entries.collect::<Map>()).into()
            }
            BOARD => {
                let (shape, style) =
                    self.shapes.get_index(number as usize).expect("it was kept by `pack`");
                let contents = self.read_many(shape.present.len(), bytes);
                Board::new(shape.clone(), contents).styled(style.clone()).into()
            }
            KNOWN.. => self.known[number as usize].clone(),
        }
    }
}

#[inline(always)]
fn small_byte(value: &Value) -> Option<u8> {
    match value {
        Value::Int(n) if (-NEGATIVES..i64::from(SMALL) - NEGATIVES).contains(n) => {
            Some((n + NEGATIVES) as u8)
        }
        _ => None,
    }
}

/// A tag, then seven bits a byte from the lowest. The top bit says that more follow (LEB128).
fn write_number(tag: u8, mut number: u64, out: &mut Vec<u8>) {
    out.push(tag);
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

fn read_number(bytes: &mut &[u8]) -> u64 {
    let mut number = 0;
    let mut shift = 0;
    while let Some(&byte) = bytes.split_off_first() {
        number |= u64::from(byte & 0x7f) << shift;
        shift += 7;
        if byte < 0x80 {
            break;
        }
    }
    number
}
