//! The steps of a path such as `a[i][j].f`. Their common cases are followed by reference.

use std::rc::Rc;

use super::Compiler;
use super::items::ItemAddress;
use super::operands::Operand;
use crate::interp::machine::{Flow, Machine};
use crate::report::{Result, Span};
use crate::resolve::tree::Step;
use crate::value::index::{Counting, Key};
use crate::value::{Cx, FieldCache, Value, data};

/// One key of a path. `[row, column]` is two links, of which the first goes nowhere.
pub struct Link {
    pub key: Operand,
    /// If the key is itself an item of a list.
    key_address: Option<ItemAddress>,
    pub kind: LinkKind,
    /// A field's name, and where it was last found.
    name: Value,
    cache: FieldCache,
    /// Of the path up to here.
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq)]
pub enum LinkKind {
    Index,
    FromEnd,
    Row,
    Column,
    /// Its key is 0, and is not used.
    Field,
}

/// What a change may do on its way to a part.
#[derive(Clone, Copy)]
pub struct Access {
    /// Whether what it leaves is data, so that it may enter a board.
    pub keeps_data: bool,
    /// Whether it may copy a list that has another owner.
    pub copies: bool,
}

/// The keys of a path as far as they were small integers.
pub struct PartialKeys<const K: usize> {
    pub positions: [i64; K],
    pub done: usize,
    /// What came of the next key; vacant if it has not been worked out.
    pub next: Flow<Value>,
}

impl<const K: usize> PartialKeys<K> {
    pub const EMPTY: Self = Self { positions: [0; K], done: 0, next: Ok(Value::ABSENT) };

    pub fn whole(positions: [i64; K]) -> Self {
        Self { positions, done: K, next: Ok(Value::ABSENT) }
    }

    /// Fills in all the keys, with `evaluate` for the rest. A failure says how many there are.
    #[inline(always)]
    pub fn finish(
        self,
        machine: &mut Machine,
        links: &[Link],
        keys: &mut [Value],
        evaluate: impl Fn(&Operand, &mut Machine) -> Flow<Value>,
    ) -> std::result::Result<(), usize> {
        let mut next = self.next.map_err(|_| self.done)?;
        for (index, (link, slot)) in links.iter().zip(keys).enumerate() {
            let key = match self.positions.get(index) {
                Some(&position) if index < self.done => Value::Int(position),
                _ if !next.is_vacant() => std::mem::replace(&mut next, Value::ABSENT),
                _ => evaluate(&link.key, machine).map_err(|_| index)?,
            };
            std::mem::forget(std::mem::replace(slot, key));
        }
        std::mem::forget(next);
        Ok(())
    }
}

/// Works out the keys while they are small integers, which stay in registers. Without `CALLS` it
/// calls no node, so the node that it is part of saves no registers either.
#[inline(always)]
pub fn positions<const K: usize, const CALLS: bool>(
    machine: &mut Machine,
    links: &[Link; K],
) -> std::result::Result<[i64; K], PartialKeys<K>> {
    let mut positions = [0; K];
    for (done, link) in links.iter().enumerate() {
        positions[done] = match link.key.small(machine) {
            Some(position) => position,
            None if CALLS
                && let Some(address) = &link.key_address
                && let Some(Value::Int(position)) = address.find(machine) =>
            {
                *position
            }
            None if CALLS && link.key.is_tree() => match link.key.call(machine) {
                small @ Ok(Value::Int(position)) => {
                    std::mem::forget(small);
                    position
                }
                next => return Err(PartialKeys { positions, done, next }),
            },
            None => return Err(PartialKeys { positions, done, next: Ok(Value::ABSENT) }),
        };
    }
    Ok(positions)
}

#[inline(always)]
fn offset(position: i64) -> Option<usize> {
    // A position below 1 wraps to a huge offset, which the list's own bounds check refuses.
    usize::try_from(position.wrapping_sub(1) as u64).ok()
}

impl Link {
    /// Where an integer key leads, if no table must be searched. `before` is the key before it.
    #[inline(always)]
    pub fn step<'a>(
        &self,
        machine: &'a Machine,
        from: &'a Value,
        key: i64,
        before: i64,
    ) -> Option<&'a Value> {
        if let (Value::List(list), LinkKind::Index) = (from, self.kind) {
            return list.at(key);
        }
        // Keeps the test above from becoming one case of a jump table.
        std::hint::cold_path();
        match (from, self.kind) {
            (Value::Map(map), LinkKind::Field) => map.cached_field(&self.name, &self.cache),
            (Value::Str(text), LinkKind::Index) => {
                machine.ascii_strings.get(usize::from(text.ascii_at(key)?))
            }
            (Value::Board(_), LinkKind::Row) => Some(from),
            (Value::Board(board), LinkKind::Column) => board.contents().get(board.at(before, key)?),
            (Value::List(list), LinkKind::FromEnd) if key < 0 => {
                list.at(key + list.len() as i64 + 1)
            }
            _ => None,
        }
    }

    /// Where any key leads, if that needs no script code and is no error.
    #[inline(always)]
    pub fn follow<'a>(
        &self,
        machine: &'a Machine,
        from: &'a Value,
        key: &Value,
        before: &Value,
    ) -> Option<&'a Value> {
        match (from, self.kind, key, before) {
            (Value::Map(map), LinkKind::Index, ..) if key.is_small_data() => map.get(key),
            (Value::Map(map), LinkKind::Field, ..) => map.field(&self.name, &self.cache),
            (Value::Map(_), LinkKind::Row, ..) => Some(from),
            (Value::Map(map), LinkKind::Column, ..) if key.is_atom() && before.is_atom() => {
                map.get_pair(before, key)
            }
            (_, _, Value::Int(key), Value::Int(before)) => self.step(machine, from, *key, *before),
            (_, kind, Value::Int(key), _) if kind != LinkKind::Column => {
                self.step(machine, from, *key, 0)
            }
            _ => None,
        }
    }

    /// Like `step`, for a part that is to be changed.
    #[inline(always)]
    pub fn step_mut<'a>(
        &self,
        from: &'a mut Value,
        key: i64,
        before: i64,
        access: Access,
    ) -> Option<&'a mut Value> {
        if let Value::List(list) = from {
            let position = match self.kind {
                LinkKind::Index => key,
                LinkKind::FromEnd if key < 0 => key + list.len() as i64 + 1,
                _ => return None,
            };
            let items = if access.copies { list.make_mut().ok()? } else { list.unshared()? };
            return items.get_mut(offset(position)?);
        }
        std::hint::cold_path();
        if self.kind == LinkKind::Row {
            return Some(from);
        }
        match from {
            Value::Map(map) if self.kind == LinkKind::Field => {
                Rc::get_mut(map)?.cached_field_mut(&self.name, &self.cache)
            }
            Value::Board(board) if self.kind == LinkKind::Column && access.keeps_data => {
                let cell = board.at(before, key)?;
                Rc::get_mut(board)?.contents_mut().get_mut(cell)
            }
            _ => None,
        }
    }

    /// Like `follow`, for a part that is to be changed.
    #[inline(always)]
    pub fn follow_mut<'a>(
        &self,
        from: &'a mut Value,
        key: &Value,
        before: &Value,
        access: Access,
    ) -> Option<&'a mut Value> {
        if self.kind == LinkKind::Row {
            return Some(from);
        }
        if let Value::Map(map) = from {
            let map = Rc::get_mut(map)?;
            return match self.kind {
                LinkKind::Index if key.is_small_data() => map.get_mut(key),
                LinkKind::Field => map.field_mut(&self.name, &self.cache),
                _ => None,
            };
        }
        match (key, before) {
            (Value::Int(key), Value::Int(before)) => self.step_mut(from, *key, *before, access),
            (Value::Int(key), _) if self.kind != LinkKind::Column => {
                self.step_mut(from, *key, 0, access)
            }
            _ => None,
        }
    }

    /// Takes its keys, as data, for the general code; `None` for a row.
    #[inline]
    pub fn to_key(&self, cx: Cx, keys: &mut [Value], index: usize) -> Result<Option<Key>> {
        let mut key = |index: usize| data::to_data(cx, std::mem::take(&mut keys[index]));
        Ok(Some(match self.kind {
            LinkKind::Index => Key::Index(key(index)?, Counting::FromStart),
            LinkKind::FromEnd => Key::Index(key(index)?, Counting::FromEnd),
            LinkKind::Row => return Ok(None),
            LinkKind::Column => Key::Cell(key(index - 1)?, key(index)?),
            LinkKind::Field => Key::Field(self.name.clone()),
        }))
    }
}

/// Compiles `$body` with the number of links, up to 3, as the constant `$count`; else `$longer`.
macro_rules! for_count {
    ($links:expr, $count:ident => $body:expr, $longer:expr) => {
        match $links.len() {
            1 => {
                const $count: usize = 1;
                $body
            }
            2 => {
                const $count: usize = 2;
                $body
            }
            3 => {
                const $count: usize = 3;
                $body
            }
            _ => $longer,
        }
    };
}
pub(super) use for_count;

/// Whether a key of these links is a tree, which `positions` must then call.
pub fn have_calls(links: &[Link]) -> bool {
    links.iter().any(|link| link.key.is_tree())
}

impl Compiler<'_> {
    pub(super) fn links<'s>(&mut self, steps: impl Iterator<Item = (&'s Step, Span)>) -> Vec<Link> {
        let mut links = Vec::new();
        for (step, span) in steps {
            let link = |kind, key| Link {
                key,
                key_address: None,
                kind,
                name: Value::None,
                cache: FieldCache::new(0),
                span,
            };
            match step {
                Step::Index(key, Counting::FromStart) => {
                    let key_address = self.item_address(key);
                    links.push(Link { key_address, ..link(LinkKind::Index, self.operand(key)) });
                }
                Step::Index(key, Counting::FromEnd) => {
                    links.push(link(LinkKind::FromEnd, self.operand(key)))
                }
                Step::Cell(row, column) => {
                    links.push(link(LinkKind::Row, self.operand(row)));
                    links.push(link(LinkKind::Column, self.operand(column)));
                }
                Step::Field(name) => {
                    let field = link(LinkKind::Field, Operand::integer(0));
                    links.push(Link { name: name.clone(), ..field });
                }
            }
        }
        links
    }
}
