//! Reading a part of a value. A path such as `a[i][j].f` is followed by reference, and only what it
//! ends at is copied.

use std::rc::Rc;

use super::conditions::{as_condition, truth};
use super::operands::{Operand, Shape};
use super::{Compiler, Eval, Node, Test, node};
use crate::interp::machine::{Flow, Leaving, Machine};
use crate::interp::memory::{Room, for_room};
use crate::report::{Result, Span};
use crate::resolve::tree::{Expr, Range, Step};
use crate::value::index::{self, Counting, Key};
use crate::value::{Bookmark, Cx, Value, data};

/// One key of a path. `[row, column]` is two links, of which the first goes nowhere.
pub struct Link {
    pub key: Operand,
    pub kind: LinkKind,
    /// Of the path up to here.
    pub span: Span,
}

pub enum LinkKind {
    Index,
    FromEnd,
    Row,
    Column,
    /// Its key is not used.
    Field(Value, Bookmark),
}

impl Link {
    /// Where it leads, in the common cases. `before` is the key of the link before.
    #[inline(always)]
    fn follow<'a>(
        &self,
        machine: &'a Machine,
        from: &'a Value,
        key: &Value,
        before: &Value,
    ) -> Option<&'a Value> {
        match (&self.kind, from, key) {
            (LinkKind::Index, Value::List(list), Value::Int(position)) => list.at(*position),
            (LinkKind::Field(name, bookmark), Value::Map(map), _) => map.field(name, bookmark),
            (LinkKind::Row, ..) => Some(from),
            _ => self.follow_other(machine, from, key, before),
        }
    }

    #[inline(never)]
    fn follow_other<'a>(
        &self,
        machine: &'a Machine,
        from: &'a Value,
        key: &Value,
        before: &Value,
    ) -> Option<&'a Value> {
        match (&self.kind, from, key, before) {
            (LinkKind::Index, Value::Map(map), ..) if key.is_small_data() => map.get(key),
            (LinkKind::Index, Value::Str(text), Value::Int(position), _) => {
                machine.letters.get(usize::from(text.ascii_at(*position)?))
            }
            (LinkKind::FromEnd, Value::List(list), &Value::Int(back @ ..0), _) => {
                list.at(back + list.len() as i64 + 1)
            }
            (LinkKind::Column, Value::Board(board), Value::Int(column), Value::Int(row)) => {
                board.contents().get(board.at(*row, *column)?)
            }
            _ => None,
        }
    }

    /// The same, to be changed, where nothing on the way has another owner. A board is entered only
    /// for a change that `keeps_data`.
    #[inline(always)]
    pub fn follow_mut<'a>(
        &self,
        from: &'a mut Value,
        key: &Value,
        before: &Value,
        keeps_data: bool,
    ) -> Option<&'a mut Value> {
        match &self.kind {
            LinkKind::Index if matches!(from, Value::List(_)) => {
                let (Value::List(list), Value::Int(position)) = (from, key) else { return None };
                list.unshared()?.get_mut(usize::try_from(position.wrapping_sub(1) as u64).ok()?)
            }
            LinkKind::Field(name, bookmark) => {
                let Value::Map(map) = from else { return None };
                Rc::get_mut(map)?.field_mut(name, bookmark)
            }
            LinkKind::Row => Some(from),
            _ => self.follow_other_mut(from, key, before, keeps_data),
        }
    }

    #[inline(never)]
    fn follow_other_mut<'a>(
        &self,
        from: &'a mut Value,
        key: &Value,
        before: &Value,
        keeps_data: bool,
    ) -> Option<&'a mut Value> {
        match (&self.kind, key, before) {
            (LinkKind::Index, ..) if key.is_small_data() => {
                let Value::Map(map) = from else { return None };
                Rc::get_mut(map)?.get_mut(key)
            }
            (LinkKind::Column, Value::Int(column), Value::Int(row)) if keeps_data => {
                let Value::Board(board) = from else { return None };
                let cell = board.at(*row, *column)?;
                Some(Rc::get_mut(board)?.content_mut(cell))
            }
            _ => None,
        }
    }

    /// Takes its keys, as data, for the general code; `None` for a row.
    #[inline]
    pub fn to_key(&self, cx: Cx, keys: &mut [Value], place: usize) -> Result<Option<Key>> {
        let mut key = |place: usize| data::to_data(cx, std::mem::take(&mut keys[place]));
        Ok(Some(match &self.kind {
            LinkKind::Index => Key::Index(key(place)?, Counting::FromStart),
            LinkKind::FromEnd => Key::Index(key(place)?, Counting::FromEnd),
            LinkKind::Row => return Ok(None),
            LinkKind::Column => Key::Cell(key(place - 1)?, key(place)?),
            LinkKind::Field(name, _) => Key::Field(name.clone()),
        }))
    }
}

struct Path {
    root: Operand,
    links: Vec<Link>,
}

impl Path {
    /// `Keys` has just one place for each link. `quick` takes a borrowed result, and `general` any.
    fn into_node<Keys: Room, T>(
        self,
        quick: impl Fn(&Value) -> Option<T> + 'static,
        general: impl Fn(&mut Machine, Value) -> Flow<T> + 'static,
    ) -> Node<T> {
        node(move |machine| {
            let this = &self;
            let root = this.root.hold_container(machine)?;
            let mut keys = Keys::new(this.links.len());
            let links = &this.links[..keys.len()];
            for (place, link) in links.iter().enumerate() {
                match link.key.hold(machine) {
                    Ok(key) => std::mem::forget(std::mem::replace(&mut keys[place], key)),
                    Err(Leaving) => {
                        return Err(this.after_failed_key(machine, root, &mut keys[..place]));
                    }
                }
            }
            let (mut part, mut before) = (Some(this.root.view(machine, &root)), &root);
            for (link, key) in links.iter().zip(keys.iter()) {
                let key = link.key.view(machine, key);
                part = part.and_then(|from| link.follow(machine, from, key, before));
                before = key;
            }
            if let Some(result) = part.and_then(&quick) {
                root.discard();
                return Ok(result);
            }
            let part = this.follow_in_general(machine, root, &mut keys)?;
            general(machine, part)
        })
    }

    /// Follows as many links as there are keys.
    #[inline(never)]
    fn follow_in_general(
        &self,
        machine: &mut Machine,
        root: Value,
        keys: &mut [Value],
    ) -> Flow<Value> {
        let mut part = self.root.own(machine, root)?;
        for (place, link) in self.links.iter().enumerate().take(keys.len()) {
            keys[place] = link.key.own(machine, std::mem::take(&mut keys[place]))?;
            part = machine.at(link.span, |machine| match (&part, &keys[place], &link.kind) {
                (
                    Value::List(_) | Value::Str(_) | Value::Range(_) | Value::Lazy(_),
                    Value::Range(range),
                    LinkKind::Index | LinkKind::FromEnd,
                ) => index::slice_by_range(machine, &part, range),
                _ => match link.to_key(machine, keys, place)? {
                    Some(key) => index::get(machine, &part, &key),
                    None => Ok(part.clone()),
                },
            })?;
        }
        Ok(part)
    }

    /// An error in an earlier link comes first.
    #[cold]
    fn after_failed_key(&self, machine: &mut Machine, root: Value, keys: &mut [Value]) -> Leaving {
        if machine.error().is_none() {
            return Leaving;
        }
        let error = machine.take_error();
        self.follow_in_general(machine, root, keys).err().unwrap_or_else(|| machine.raise(error))
    }
}

impl Compiler<'_> {
    pub(super) fn links<'s>(&mut self, steps: impl Iterator<Item = (&'s Step, Span)>) -> Vec<Link> {
        let mut links = Vec::new();
        for (step, span) in steps {
            let mut link = |kind, key| links.push(Link { key, kind, span });
            match step {
                Step::Index(key, Counting::FromStart) => link(LinkKind::Index, self.operand(key)),
                Step::Index(key, Counting::FromEnd) => link(LinkKind::FromEnd, self.operand(key)),
                Step::Cell(row, column) => {
                    link(LinkKind::Row, self.operand(row));
                    link(LinkKind::Column, self.operand(column));
                }
                Step::Field(name) => {
                    link(LinkKind::Field(name.clone(), Bookmark::new(0)), Operand::integer(0))
                }
            }
        }
        links
    }

    fn whole_path(&mut self, root: &Expr, steps: &[(Step, Span)]) -> Path {
        Path {
            root: self.operand(root),
            links: self.links(steps.iter().map(|(step, span)| (step, *span))),
        }
    }

    pub(super) fn path(&mut self, root: &Expr, steps: &[(Step, Span)]) -> Eval {
        let path = self.whole_path(root, steps);
        for_room!(path.links.len(), Keys in 1, 2, 3 => {
            path.into_node::<Keys, _>(|part| Some(part.clone()), |_, part| Ok(part))
        })
    }

    pub(super) fn path_test(
        &mut self,
        root: &Expr,
        steps: &[(Step, Span)],
        wanted: bool,
        span: Span,
    ) -> Test {
        let path = self.whole_path(root, steps);
        for_room!(path.links.len(), Keys in 1, 2 => path.into_node::<Keys, _>(
            move |part| Some(as_condition(part)? == wanted),
            move |machine, part| Ok(truth(machine, part, &span)? == wanted),
        ))
    }

    pub(super) fn slice(
        &mut self,
        target: &Expr,
        range: &Range,
        counting: [Counting; 2],
        span: Span,
    ) -> Eval {
        let (target, [first, last, step]) = (self.operand(target), self.range_parts(range));
        node(move |machine| {
            let target = target.fetch(machine)?;
            let (first, last, step) =
                (first.fetch(machine)?, last.fetch(machine)?, step.fetch(machine)?);
            let ends = [(&first, counting[0]), (&last, counting[1])];
            machine.at(span, |machine| index::slice(machine, &target, ends, &step))
        })
    }
}
