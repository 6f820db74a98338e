//! Comprehensions, and the items that a built-in takes one by one.

use std::cell::Cell;

use super::collections::Walk;
use super::run::{Flow, ObstacleKind, Run, abandon};
use super::unknown::{CollectionKind, Item, collection, parts};
use crate::kernels::circuit::Truth;
use crate::report::Result;
use crate::resolve::tree::{self, Comprehension, Effects, ForClause};
use crate::value::{Cx, Map, Sequence, Value, ValueIter, data, iter_of, relations};

/// What a built-in takes item by item.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    Value(&'a Value),
    Comprehension(&'a Comprehension),
}

/// Is shown an item, on the path on which it is present.
type Visit<'a> = &'a mut dyn FnMut(&mut Run, Item) -> Flow<()>;

/// Whether items are visited in their true order.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    Known,
    Unknown,
}

/// A lazy comprehension that has been worked out.
struct Generated(Vec<Value>);

impl Sequence for Generated {
    fn iter(&self, _: Cx) -> Result<Box<dyn ValueIter>> {
        Ok(iter_of(self.0.clone()))
    }
}

fn changes_variables(comprehension: &Comprehension) -> bool {
    let levels = comprehension.levels.iter();
    let mut parts =
        levels.flat_map(|it| it.filters.iter().chain([&it.items])).chain(comprehension.results());
    parts.any(|part| part.effects == Effects::Changes)
}

impl Run {
    /// `order` is kept up to date, since a visit may end the walk.
    pub fn each(&mut self, source: Source, order: &Cell<Order>, visit: Visit) -> Flow<()> {
        let cell_writes = self.cell_writes;
        let (walked, has_changes) = match source {
            Source::Value(value) => (self.each_of(value, order, visit), false),
            Source::Comprehension(comprehension) => {
                let walked = self.each_choice(
                    &comprehension.levels,
                    Truth::TRUE,
                    order,
                    &mut |this, present| {
                        let value = this.value(&comprehension.item)?;
                        visit(this, Item { present, value })
                    },
                );
                (walked, changes_variables(comprehension))
            }
        };
        if order.get() == Order::Unknown && (has_changes || self.cell_writes != cell_writes) {
            return Err(self.too_many_cases(&[]));
        }
        walked
    }

    fn each_of(&mut self, value: &Value, order: &Cell<Order>, visit: Visit) -> Flow<()> {
        let mut walk = match collection(value).filter(|it| it.kind == CollectionKind::Unordered) {
            Some(unordered) => {
                order.set(Order::Unknown);
                Walk::Guarded(unordered.items.clone().into_iter())
            }
            None => self.walk(value)?,
        };
        self.repeat(!value.is_endless(), |this| {
            let Some(item) = this.next_item(&mut walk)? else { return Ok(false) };
            this.when(item.present, |this| visit(this, item)).map(|_| true)
        })
    }

    /// Binds the variables of a comprehension in each way. `visit` is told where that way is taken.
    fn each_choice(
        &mut self,
        levels: &[ForClause],
        present: Truth,
        order: &Cell<Order>,
        visit: &mut dyn FnMut(&mut Self, Truth) -> Flow<()>,
    ) -> Flow<()> {
        let Some((level, inner)) = levels.split_first() else { return visit(self, present) };
        let items = self.value(&level.items)?;
        self.each_of(&items, order, &mut |this, item| {
            this.bind(&level.pattern, item.value)?;
            let passes = this.all_hold(&level.filters)?;
            let present = this.circuit.all([present, item.present, passes]);
            this.when(passes, |this| this.each_choice(inner, present, order, visit)).map(drop)
        })?;
        self.forget(&level.pattern);
        Ok(())
    }

    /// The items; of a map, as pairs.
    fn gather(&mut self, comprehension: &Comprehension) -> Flow<(Vec<Item>, Order)> {
        let mut items = Vec::new();
        let order = Cell::new(Order::Known);
        self.each(Source::Comprehension(comprehension), &order, &mut |this, mut item| {
            if let tree::Collection::Map(value) = &comprehension.collection {
                item.value = [item.value, this.value(value)?].into();
            }
            items.push(item);
            Ok(())
        })?;
        Ok((items, order.get()))
    }

    fn gather_in_order(&mut self, comprehension: &Comprehension) -> Flow<Vec<Item>> {
        match self.gather(comprehension)? {
            (items, Order::Known) => Ok(items),
            (items, Order::Unknown) => {
                let all = self.collect(CollectionKind::Unordered, items)?;
                Err(self.too_many_cases(&[all]))
            }
        }
    }

    /// Makes at once what the script would make only when it is walked. So it must not raise.
    pub fn ahead_of_time(
        &mut self,
        work: impl FnOnce(&mut Self) -> Flow<Vec<Item>>,
    ) -> Flow<Value> {
        let raises = self.raises.len();
        let cell_writes = self.cell_writes;
        let items = self.region(Truth::TRUE, work)?.result;
        let is_harmless = self.raises.len() == raises && self.cell_writes == cell_writes;
        let Some(items) = items.filter(|_| is_harmless) else {
            return Err(abandon(ObstacleKind::Effect, Vec::new()));
        };
        let list = self.collect(CollectionKind::List, items)?;
        Ok(if self.is_known(&list) {
            Value::lazy(Generated(parts(&list).cloned().collect()))
        } else {
            list
        })
    }

    pub fn comprehension(&mut self, comprehension: &Comprehension) -> Flow<Value> {
        match &comprehension.collection {
            tree::Collection::List | tree::Collection::Consumed => {
                match self.gather(comprehension)? {
                    (items, Order::Known) => self.collect(CollectionKind::List, items),
                    (items, Order::Unknown) => self.collect(CollectionKind::Unordered, items),
                }
            }
            tree::Collection::Set => {
                let items = self.gather_in_order(comprehension)?;
                let members = self.items_as_data(items)?;
                self.collect(CollectionKind::Set, members)
            }
            tree::Collection::Map(_) => {
                let entries = self.gather_in_order(comprehension)?;
                self.map_of(entries)
            }
            tree::Collection::Lazy(routine) => {
                let frame = self.frame_for(routine.frame_size.get(), &routine.captures);
                let outer = std::mem::replace(&mut self.frame, frame);
                let sequence = self.ahead_of_time(|this| this.gather_in_order(comprehension));
                self.frame = outer;
                sequence
            }
        }
    }

    /// A map of pairs. Where its keys are unknown or come twice, it is tabulated.
    pub fn map_of(&mut self, entries: Vec<Item>) -> Flow<Value> {
        let mut map = Map::default();
        for entry in &entries {
            let Some([key, value]) = entry.value.as_list() else {
                unreachable!("an entry is a pair")
            };
            if !entry.is_sure() || !self.is_known(key) {
                break;
            }
            let key = self.data_of(key.clone())?;
            map.insert(key, value.clone())?;
        }
        if map.len() == entries.len() {
            return Ok(map.into());
        }
        let pairs = self.collect(CollectionKind::List, entries)?;
        self.tabulate_natively(&[pairs], |cx, row| {
            let mut map = Map::default();
            for pair in parts(&row[0]).filter_map(Value::as_list) {
                let key = data::to_data(cx, pair[0].clone())?;
                relations::add_entry(cx, &mut map, key, pair[1].clone())?;
            }
            Ok(map.into())
        })
    }
}
