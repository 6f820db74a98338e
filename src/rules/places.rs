//! Variables, and the parts of values: reading them and changing them.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use super::maps::{entries_of, guarded_map};
use super::merge::with_parts;
use super::operators::{is_list, is_set};
use super::run::{Flow, Frame, ObstacleKind, Run, abandon};
use super::unknown::{
    CollectionKind, Item, Unknown, address, collection, from_truth, is_integer, is_same, parts,
    small_integer, unknown,
};
use crate::limits::ensure_stack;
use crate::report::Result;
use crate::resolve::tree::{
    Area, Capture, Effects, Expr, Location, Mutation, Operator, Place, Step, Variable,
};
use crate::value::index::{self, Counting, Key};
use crate::value::{CodeId, Cx, Environment, Function, Shared, Value, data, mutate, slice};

/// What a cell holds.
pub fn contents(cell: &Shared) -> Value {
    let value = cell.take();
    cell.set(value.clone());
    value
}

/// One step into a value. Its operands may be unknown.
pub struct Link {
    operands: Vec<Value>,
    kind: LinkKind,
}

#[derive(Clone, Copy)]
enum LinkKind {
    Index(Counting),
    Cell,
    Field,
}

impl LinkKind {
    fn key(self, cx: Cx, operands: &[Value]) -> Result<Key> {
        let mut operand = |place: usize| data::to_data(cx, operands[place].clone());
        Ok(match self {
            Self::Index(counting) => Key::Index(operand(0)?, counting),
            Self::Cell => Key::Cell(operand(0)?, operand(1)?),
            Self::Field => Key::Field(operand(0)?),
        })
    }

    fn get(self, cx: Cx, target: &Value, operands: &[Value]) -> Result<Value> {
        let can_be_sliced =
            matches!(target, Value::List(_) | Value::Str(_)) || target.is_sequence();
        match (self, operands) {
            (Self::Index(_), [Value::Range(range)]) if can_be_sliced => {
                slice::slice_by_range(cx, target, range)
            }
            _ => {
                let key = self.key(cx, operands)?;
                index::get(cx, target, &key)
            }
        }
    }
}

fn key_of_map(key: &Key) -> Value {
    match key {
        Key::Index(key, _) | Key::Field(key) => key.clone(),
        Key::Cell(row, column) => [row, column].into(),
    }
}

/// Gives the new value of a place, from the old.
type Change<'a> = &'a mut dyn FnMut(&mut Run, Value) -> Flow<Value>;

impl Run {
    /// What is in a slot, which may be a cell.
    fn slot(&self, area: Area, slot: usize) -> &Value {
        match area {
            Area::Frame => &self.frame.slots[slot],
            Area::Captures => &self.frame.environment.captures[slot],
            Area::Globals => &self.script.globals[slot],
        }
    }

    fn at(&self, location: Location) -> Value {
        match location {
            Location::Direct(area, slot) => self.slot(area, slot).clone(),
            Location::Cell(area, slot) => match self.slot(area, slot) {
                Value::Shared(cell) => contents(cell),
                other => other.clone(),
            },
            Location::Sibling(code) => self.closure(code, self.frame.environment.clone()),
        }
    }

    pub fn read(&mut self, variable: &Variable) -> Flow<Value> {
        match self.at(variable.location.get()) {
            // Its `let` has not run.
            Value::Vacant(_) => Err(self.raise()),
            value => Ok(value),
        }
    }

    pub fn capture(&self, captures: &OnceCell<Vec<Capture>>) -> Rc<Environment> {
        let captures = captures.get().into_iter().flatten();
        Environment::new(captures.map(|capture| self.at(capture.from)).collect(), 0)
    }

    pub fn frame_for(&self, size: usize, captures: &OnceCell<Vec<Capture>>) -> Frame {
        Frame { slots: Rc::new(vec![Value::ABSENT; size]), environment: self.capture(captures) }
    }

    pub fn closure(&self, code: CodeId, environment: Rc<Environment>) -> Value {
        let name = self.script.function(code).signature.name.clone();
        Value::Function(Rc::new(Function { code, name, environment }))
    }

    pub fn new_cell(&mut self, value: Value) -> Value {
        let cell = Rc::new(Cell::new(value));
        let reached = self.reached();
        self.cells.insert(Rc::as_ptr(&cell).cast(), (cell.clone(), reached));
        Value::Shared(cell)
    }

    pub fn declare(&mut self, variable: &Variable, value: Value) {
        let (slot, value) = match variable.location.get() {
            Location::Cell(Area::Frame, slot) => match &self.frame.slots[slot] {
                // It was made when its block was entered.
                Value::Shared(cell) if contents(cell).is_vacant() => return cell.set(value),
                _ => (slot, self.new_cell(value)),
            },
            Location::Direct(Area::Frame, slot) => (slot, value),
            _ => unreachable!("a function declares its variables in its frame"),
        };
        Rc::make_mut(&mut self.frame.slots)[slot] = value;
    }

    fn change_variable(&mut self, variable: &Variable, change: Change) -> Flow<()> {
        let cell = match variable.location.get() {
            Location::Direct(Area::Frame, slot) => {
                // It is taken out, so that a list need not be copied to be changed.
                let old = std::mem::take(&mut Rc::make_mut(&mut self.frame.slots)[slot]);
                let new = change(self, old)?;
                Rc::make_mut(&mut self.frame.slots)[slot] = new;
                return Ok(());
            }
            Location::Cell(area, slot) => address(self.slot(area, slot)),
            _ => None,
        };
        let Some((cell, made_where)) = cell.and_then(|cell| self.cells.get(&cell)).cloned() else {
            return Err(abandon(ObstacleKind::Effect, Vec::new()));
        };
        // Cells are not copied for a branch, so the write is guarded instead.
        let old = contents(&cell);
        let new = change(self, old.clone())?;
        let reached = self.reached();
        self.cell_writes += 1;
        cell.set(if reached == made_where { new } else { self.merge(reached, &new, &old)? });
        Ok(())
    }

    pub fn key_of(&mut self, step: &Step) -> Flow<Link> {
        let (kind, operands) = match step {
            Step::Index(index, counting) => (LinkKind::Index(*counting), self.values([index])?),
            Step::Cell(row, column) => (LinkKind::Cell, self.values([row, column])?),
            Step::Field(name) => (LinkKind::Field, vec![name.clone()]),
        };
        Ok(Link { operands, kind })
    }

    pub fn part_of(&mut self, target: &Value, link: &Link) -> Flow<Value> {
        let Link { operands, kind } = link;
        if unknown(target).is_none() {
            if operands.iter().all(|operand| self.is_known(operand)) {
                return self.natively(|cx| kind.get(cx, target, operands));
            }
            return self.tabulate_natively(operands, |cx, row| kind.get(cx, target, row));
        }
        if let Some(entries) = guarded_map(target) {
            let key = if let [key] = &operands[..] { key.clone() } else { operands.clone().into() };
            let Item { present, value } = self.look_up(entries, &key)?;
            return self.raise_where(!present).map(|()| value);
        }
        if let (true, LinkKind::Index(counting), [index]) = (is_list(target), kind, &operands[..])
            && is_integer(index)
        {
            let mut items = self.items(target)?;
            let sign = if *counting == Counting::FromEnd { -1 } else { 1 };
            if sign < 0 {
                items.reverse();
            }
            let found = self.tabulate(operands, |this, row| {
                let place = small_integer(&row[0]).map_or(0, |place| sign * place);
                if !(1..=items.len() as i128).contains(&place) {
                    return Ok(None);
                }
                let Item { present, value } = this.item_at(&items, place as usize - 1)?;
                Ok(Some([from_truth(present), value].into()))
            })?;
            let Item { present, value } = self.as_item(&found)?;
            self.raise_where(!present)?;
            return Ok(value);
        }
        let all = [std::slice::from_ref(target), operands].concat();
        self.tabulate_natively(&all, |cx, row| kind.get(cx, &row[0], &row[1..]))
    }

    /// `parts` are the two ends and the step.
    pub fn slice(
        &mut self,
        target: Value,
        mut parts: Vec<Value>,
        counting: [Counting; 2],
    ) -> Flow<Value> {
        let target = self.made_plain(target)?;
        let cut = |cx: Cx, target: &Value, parts: &[Value]| {
            slice::slice(
                cx,
                target,
                [(&parts[0], counting[0]), (&parts[1], counting[1])],
                &parts[2],
            )
        };
        if unknown(&target).is_none() {
            return self.tabulate_natively(&parts, |cx, row| cut(cx, &target, row));
        }
        parts.push(target);
        self.tabulate_natively(&parts, |cx, row| cut(cx, &row[3], row))
    }

    /// A list whose length is known, as a plain one.
    pub fn made_plain(&mut self, value: Value) -> Flow<Value> {
        match collection(&value) {
            Some(it) if it.kind == CollectionKind::Sorted && it.items.iter().all(Item::is_sure) => {
                let items = self.items(&value)?;
                self.collect(CollectionKind::List, items)
            }
            _ => Ok(value),
        }
    }

    fn links_of(&mut self, place: &Place) -> Flow<Vec<Link>> {
        place.steps.iter().map(|step| self.key_of(step)).collect()
    }

    /// The target with the part that the links lead to changed. If it `may_add`, a map may gain the
    /// last key.
    fn changed(
        &mut self,
        target: Value,
        links: &[Link],
        may_add: bool,
        change: Change,
    ) -> Flow<Value> {
        let Some((link, inner)) = links.split_first() else { return change(self, target) };
        let mut target = self.made_plain(target)?;
        if unknown(&target).is_some() && guarded_map(&target).is_none() {
            return Err(self.too_many_cases(&[target]));
        }
        let is_replaced = may_add && inner.is_empty();
        if unknown(&target).is_none() && link.operands.iter().all(|operand| self.is_known(operand))
        {
            let key = self.natively(|cx| link.kind.key(cx, &link.operands))?;
            let old = match is_replaced {
                true => Value::None,
                false => {
                    self.natively(|_| index::get_mut(&mut target, &key).map(std::mem::take))?
                }
            };
            let new = ensure_stack(|| self.changed(old, inner, may_add, change))?;
            self.store(&mut target, key, new)?;
            return Ok(target);
        }
        // Only one case applies, so each may change what the last has left.
        for Item { present, value } in self.cases(&link.operands.clone().into())? {
            let link = Link { operands: parts(&value).cloned().collect(), kind: link.kind };
            let is_new_key =
                is_replaced && (matches!(target, Value::Map(_)) || unknown(&target).is_some());
            let changed = self.when(present, |this| {
                let key = this.natively(|cx| link.kind.key(cx, &link.operands))?;
                let old = match unknown(&target) {
                    _ if is_new_key => Value::None,
                    Some(_) => this.part_of(&target, &link)?,
                    None => {
                        this.natively(|_| index::get_mut(&mut target, &key).map(|old| old.clone()))?
                    }
                };
                Ok((key, this.changed(old.clone(), inner, may_add, change)?, old))
            })?;
            let Some((key, new, old)) = changed else { continue };
            if let (true, Some(mut entries)) =
                (is_new_key || unknown(&target).is_some(), entries_of(&target))
            {
                self.spend(entries.len() / 8)?;
                let is_known_key =
                    matches!(&target, Value::Map(map) if map.contains(&key_of_map(&key)));
                self.put(&mut entries, key_of_map(&key), Item { present, value: new })?;
                target = match is_known_key {
                    true => with_parts(&target, entries.into_values().map(|it| it.value).collect()),
                    false => Value::object(Unknown::Map(entries)),
                };
            } else {
                let merged = self.merge(present, &new, &old)?;
                self.store(&mut target, key, merged)?;
            }
        }
        Ok(target)
    }

    fn store(&mut self, target: &mut Value, key: Key, mut value: Value) -> Flow<()> {
        if matches!(target, Value::Board(_)) && self.is_known(&value) {
            value = self.natively(|cx| data::to_contents(cx, value))?;
        }
        self.natively(|_| index::set(target, key, value))
    }

    fn change_place(
        &mut self,
        place: &Place,
        links: &[Link],
        may_add: bool,
        change: Change,
    ) -> Flow<()> {
        self.change_variable(&place.variable, &mut |this, old| {
            this.changed(old, links, may_add, change)
        })
    }

    pub fn assign(&mut self, place: &Place, value: Value) -> Flow<()> {
        let links = self.links_of(place)?;
        self.change_place(place, &links, true, &mut |_, _| Ok(value.clone()))
    }

    pub fn update(&mut self, place: &Place, operator: Operator, value: &Expr) -> Flow<()> {
        let links = self.links_of(place)?;
        // The old value is the one from before the right side is worked out.
        let before =
            (value.effects != Effects::None).then(|| self.at(place.variable.location.get()));
        let value = self.value(value)?;
        if let Some(before) = before
            && !is_same(&before, &self.at(place.variable.location.get()))
        {
            return Err(self.too_many_cases(&[]));
        }
        self.change_place(place, &links, false, &mut |this, old| {
            this.binary(operator, old, value.clone())
        })
    }

    pub fn mutate(
        &mut self,
        mutation: Mutation,
        place: &Place,
        arguments: &[Expr],
        counting: Counting,
    ) -> Flow<Value> {
        let links = self.links_of(place)?;
        let mut arguments = self.values(arguments)?;
        let has_key = matches!(mutation, Mutation::Add | Mutation::Remove | Mutation::Insert);
        if has_key && let Some(key) = arguments.first_mut() {
            *key = self.data_of(std::mem::take(key))?;
        }
        // With an unknown link there is a result for each case, on its own path.
        let mut results = Vec::new();
        self.change_place(place, &links, false, &mut |this, old| {
            let (new, value) = this.mutated(mutation, old, arguments.clone(), counting)?;
            results.push(Item { present: this.reached(), value });
            Ok(new)
        })?;
        Ok(self.first_present(results, None)?.unwrap_or_default())
    }

    /// The container after the change, and what the change gives.
    fn mutated(
        &mut self,
        mutation: Mutation,
        target: Value,
        mut arguments: Vec<Value>,
        counting: Counting,
    ) -> Flow<(Value, Value)> {
        let mut target = self.made_plain(target)?;
        let looks_at_items = mutation == Mutation::Remove && matches!(target, Value::List(_));
        let is_plain =
            if looks_at_items { self.is_known(&target) } else { unknown(&target).is_none() };
        // A heap compares what it is given, and a list does not.
        let is_heap = matches!(target, Value::Heap(_));
        if is_heap && let Some(item) = arguments.first_mut() {
            *item = self.data_of(std::mem::take(item))?;
        }
        if is_plain
            && ((mutation == Mutation::Push && !is_heap)
                || arguments.first().is_none_or(|it| self.is_known(it)))
        {
            let result =
                self.natively(|_| mutate::apply(mutation, &mut target, &mut arguments, counting))?;
            return Ok((target, result));
        }
        let (kind, mut items) = match (mutation, &arguments[..]) {
            (Mutation::Push, [_]) if is_list(&target) => {
                (CollectionKind::List, self.items(&target)?)
            }
            (Mutation::Add, [_]) if is_set(&target) => {
                (CollectionKind::Set, self.members(&target)?)
            }
            _ => {
                arguments.push(target);
                let both = self.tabulate_natively(&arguments, |_, row| {
                    let (target, arguments) = row.split_last_mut().expect("it was pushed");
                    let result = mutate::apply(mutation, target, arguments, counting)?;
                    Ok([target.clone(), result].into())
                })?;
                let [target, result] =
                    <[_; 2]>::try_from(self.unpack(&both, 2)?).expect("it is a pair");
                return Ok((target, result));
            }
        };
        items.extend(arguments.pop().map(Item::sure));
        Ok((self.collect(kind, items)?, Value::None))
    }
}
