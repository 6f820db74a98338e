//! Built-ins that make one collection of another.

use crate::kernels::circuit::Truth;
use crate::math::word_size::clamped;
use crate::resolve::tree::Operator;
use crate::rules::maps::guarded_map;
use crate::rules::operators::is_list;
use crate::rules::run::{Flow, Run};
use crate::rules::unknown::{CollectionKind, Item, is_integer, parts, unknown};
use crate::value::{Builtin, Symbolic, Value};

impl Run {
    /// A built-in that never looks at the items of its lists, maps and boards runs as it is.
    pub(super) fn rearranged(
        &mut self,
        builtin: &Builtin,
        arguments: &[Value],
    ) -> Flow<Option<Value>> {
        let plain = arguments.iter().map(|argument| self.made_plain(argument.clone()));
        let arguments: Vec<_> = plain.collect::<Flow<_>>()?;
        if let Some(result) = self.attempt(|cx| (builtin.run)(cx, &mut arguments.clone()))? {
            return Ok(Some(result));
        }
        // It may have met an unknown where it wants a number or a cell.
        let is_passed_whole = |place: usize, value: &Value| match value {
            Value::Board(_) | Value::Map(_) => true,
            _ => place == 0 && matches!(value, Value::List(_)),
        };
        let others =
            arguments.iter().enumerate().filter(|&(place, it)| !is_passed_whole(place, it));
        let (places, operands): (Vec<_>, Vec<_>) =
            others.map(|(place, it)| (place, it.clone())).unzip();
        let table = self.tabulate_natively(&operands, |cx, row| {
            let mut arguments = arguments.clone();
            for (&place, value) in places.iter().zip(row) {
                arguments[place] = std::mem::take(value);
            }
            (builtin.run)(cx, &mut arguments)
        });
        table.map(Some)
    }

    /// `combinations` and its like: the built-in chooses among places, which are then filled in.
    pub(super) fn choices(
        &mut self,
        builtin: &Builtin,
        arguments: &[Value],
    ) -> Flow<Option<Value>> {
        let mut pool = Vec::new();
        let mut numbered = Vec::new();
        for argument in arguments {
            if is_list(argument) || matches!(argument, Value::Str(_)) {
                let items = self.items(argument)?;
                let items = self.items_as_data(items)?;
                numbered.push(Value::list(pool.len()..pool.len() + items.len()));
                pool.extend(items);
            } else if matches!(argument, Value::Int(_) | Value::Vacant(_)) {
                numbered.push(argument.clone());
            } else {
                return Ok(None);
            }
        }
        let all = self.natively(|cx| (builtin.run)(cx, &mut numbered))?;
        let mut choices = Vec::new();
        for choice in self.items(&all)? {
            let place = |it: &Value| {
                if let Value::Int(place) = *it { pool.get(place as usize) } else { None }
            };
            let chosen: Vec<_> = parts(&choice.value).filter_map(place).collect();
            let present = self.circuit.all(chosen.iter().map(|item| item.present));
            choices
                .push(Item { present, value: Value::list(chosen.iter().map(|item| &item.value)) });
        }
        self.collect(CollectionKind::List, choices).map(Some)
    }

    pub(super) fn get(&mut self, builtin: &Builtin, arguments: &[Value]) -> Flow<Option<Value>> {
        let [container, key, default] = arguments else {
            unreachable!("`get` has three parameters")
        };
        let container = self.made_plain(container.clone())?;
        if unknown(&container).is_none() {
            let found = self.tabulate_natively(std::slice::from_ref(key), |cx, row| {
                (builtin.run)(cx, &mut [container.clone(), row[0].clone(), default.clone()])
            });
            return found.map(Some);
        }
        let item = match (guarded_map(&container), key) {
            (Some(entries), _) => self.look_up(entries, key)?,
            (_, Value::Int(place @ 1..)) if is_list(&container) => {
                let items = self.items(&container)?;
                self.item_at(&items, clamped(*place as u64 - 1))?
            }
            _ => return Ok(None),
        };
        let default = super::given(default).unwrap_or(&Value::None);
        self.merge(item.present, &item.value, default).map(Some)
    }

    pub(super) fn cells(&mut self, builtin: &Builtin, arguments: &[Value]) -> Flow<Option<Value>> {
        let (Value::Board(board), Some(wanted)) = (&arguments[0], super::given(&arguments[1]))
        else {
            return self.rearranged(builtin, arguments);
        };
        let wanted = self.data_of(wanted.clone())?;
        let mut cells = Vec::new();
        for cell in board.shape().cells() {
            let present = self.equal(&board.contents()[cell], &wanted)?;
            cells.push(Item { present, value: board.name_of(cell) });
        }
        self.collect(CollectionKind::List, cells).map(Some)
    }

    /// `map`, or `filter`.
    pub(super) fn derived(
        &mut self,
        source: &Value,
        function: &Value,
        is_filter: bool,
    ) -> Flow<Value> {
        let derive = |this: &mut Self| {
            let items = this.items(source)?;
            if !is_filter {
                return this
                    .map_items(items, |this, item| this.call_value(function, vec![item], &[]));
            }
            let mut kept = Vec::new();
            for Item { present, value } in items {
                let passes = this.when(present, |this| this.passes(function, value.clone()))?;
                let present = this.circuit.and(present, passes.unwrap_or(Truth::FALSE));
                kept.push(Item { present, value });
            }
            Ok(kept)
        };
        if matches!(source, Value::Lazy(_)) {
            return self.ahead_of_time(derive);
        }
        let items = derive(self)?;
        self.collect(CollectionKind::List, items)
    }

    pub(super) fn deduplicated(&mut self, kind: CollectionKind, source: &Value) -> Flow<Value> {
        let items = self.items(source)?;
        let items = self.items_as_data(items)?;
        self.collect(kind, items)
    }

    pub(super) fn sorted(&mut self, source: &Value) -> Flow<Option<Value>> {
        let items = self.items_in_any_order(source)?;
        if !items.iter().all(|item| is_integer(&item.value)) {
            return Ok(None);
        }
        self.collect(CollectionKind::Sorted, items).map(Some)
    }

    /// `list`, `reversed`, `flatten` and `enumerate`.
    pub(super) fn relisted(&mut self, form: Symbolic, source: &Value) -> Flow<Value> {
        let mut items = self.items(source)?;
        match form {
            Symbolic::Reversed => items.reverse(),
            Symbolic::Flatten => {
                for Item { present, value } in std::mem::take(&mut items) {
                    for inner in
                        self.when(present, |this| this.items(&value))?.into_iter().flatten()
                    {
                        items.push(Item {
                            present: self.circuit.and(present, inner.present),
                            ..inner
                        });
                    }
                }
            }
            Symbolic::Enumerate => {
                let mut place = Value::Int(1);
                for item in &mut items {
                    item.value = [place.clone(), std::mem::take(&mut item.value)].into();
                    let step = self.merge(item.present, &1.into(), &0.into())?;
                    place = self.binary(Operator::Add, place, step)?;
                }
            }
            _ => {}
        }
        self.collect(CollectionKind::List, items)
    }

    /// The loop that a script would write: a run's length is kept where the run ends.
    pub(super) fn runs(&mut self, source: &Value, wanted: &Value) -> Flow<Value> {
        let items = self.items(source)?;
        let holders = self.holders(wanted, &items)?;
        let zero = self.circuit.constant(0);
        let mut length = zero;
        let mut runs = Vec::new();
        let steps = items.iter().map(|item| item.present).zip(holders);
        for (present, holds_value) in steps.chain([(Truth::TRUE, Truth::FALSE)]) {
            let has_begun = self.circuit.at_least(length, 1);
            let ends = self.circuit.all([present, !holds_value, has_begun]);
            runs.push(Item { present: ends, value: self.integer_value(length) });
            let longer = self.circuit.sum(&[(length, 1)], 1).expect("a length is small");
            let otherwise = self.circuit.select_by(present, zero, length);
            length = self.circuit.select_by(holds_value, longer, otherwise);
        }
        self.collect(CollectionKind::List, runs)
    }

    pub(super) fn take_while(&mut self, value: &Value, test: &Value) -> Flow<Value> {
        let mut taken = Vec::new();
        let mut goes_on = Truth::of(true);
        for Item { present, value } in self.items(value)? {
            let is_tested = self.circuit.and(goes_on, present);
            let tested = |this: &mut Self| this.call_value(test, vec![value.clone()], &[]);
            let passes = self.either(is_tested, tested, |_| Ok(Value::True))?;
            let passes = self.truth_of(passes)?;
            goes_on = self.circuit.and(goes_on, passes);
            taken.push(Item { present: self.circuit.and(goes_on, present), value });
        }
        self.collect(CollectionKind::List, taken)
    }
}
