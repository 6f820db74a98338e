//! Built-ins that take a collection to one value.

use std::cell::Cell;
use std::rc::Rc;

use crate::kernels::circuit::{Int, Truth};
use crate::resolve::tree::{Operator, Relation};
use crate::rules::comprehensions::{Order, Source};
use crate::rules::control::Jump;
use crate::rules::run::{Flow, Halt, Run, SetSize};
use crate::rules::unknown::{
    Collection, CollectionKind, Item, collection, from_truth, is_integer, small_integer,
};
use crate::value::{Symbolic, Value};

impl Run {
    pub(super) fn passes(&mut self, test: &Value, item: Value) -> Flow<Truth> {
        let result = self.call_value(test, vec![item], &[])?;
        self.truth_of(result)
    }

    /// `any`, `all` and `first`, which look no further than the item that decides them.
    pub fn search(
        &mut self,
        form: Symbolic,
        source: Source,
        test: Option<&Value>,
    ) -> Flow<Option<Value>> {
        if !matches!(form, Symbolic::Any | Symbolic::All | Symbolic::First) {
            return Ok(None);
        }
        let mut deciding = Vec::new();
        let order = Cell::new(Order::Known);
        let raises = self.raises.len();
        self.catching(Jump::Decided, |this| {
            this.each(source, &order, &mut |this, Item { present, value }| {
                let passes = match test {
                    Some(test) => this.passes(test, value.clone())?,
                    None if form == Symbolic::First => Truth::TRUE,
                    None => this.truth_of(value.clone())?,
                };
                let decides = if form == Symbolic::All { !passes } else { passes };
                if decides != Truth::FALSE {
                    deciding.push(Item { present: this.circuit.and(present, decides), value });
                }
                this.jump_where(decides, Jump::Decided)
            })
        })?;
        // Which item decides, and so whether an error is reached, would depend on the order.
        if order.get() == Order::Unknown && (form == Symbolic::First || self.raises.len() > raises)
        {
            return Err(self.too_many_cases(&[]));
        }
        if form == Symbolic::First {
            // Where some item is sure to be found, `none` is left out, as it is of another kind.
            let is_found = self.circuit.any(deciding.iter().map(|item| item.present));
            return self.first_present(deciding, (is_found != Truth::TRUE).then_some(Value::None));
        }
        let is_decided = self.circuit.any(deciding.iter().map(|item| item.present));
        Ok(Some(from_truth(if form == Symbolic::All { !is_decided } else { is_decided })))
    }

    pub(super) fn length(&mut self, value: &Value) -> Flow<Value> {
        let Some(Collection { kind, items }) = collection(value) else {
            return self.natively(|cx| value.length(cx));
        };
        let most = self.count_present(items);
        if matches!(kind, CollectionKind::List | CollectionKind::Sorted | CollectionKind::Unordered)
        {
            return Ok(self.integer_value(most));
        }
        let size = match self.count_values(items)? {
            Some(size) => size,
            None => {
                let different = self.items(value)?;
                self.count_present(&different)
            }
        };
        self.set_sizes.insert(size, Rc::new(SetSize { items: items.clone(), most }));
        Ok(self.integer_value(size))
    }

    pub(super) fn count(&mut self, value: &Value, test: &Value) -> Flow<Value> {
        let mut passing = Vec::new();
        self.each(Source::Value(value), &Cell::new(Order::Known), &mut |this, item| {
            let passes = this.passes(test, item.value)?;
            passing.push(this.circuit.and(item.present, passes));
            Ok(())
        })?;
        let count = self.count_where(passing);
        Ok(self.integer_value(count))
    }

    /// The values of the items, with `neutral` for each that is absent.
    fn padded(&mut self, value: &Value, neutral: i64) -> Flow<Vec<Value>> {
        let items = self.items_in_any_order(value)?;
        items.iter().map(|item| self.merge(item.present, &item.value, &neutral.into())).collect()
    }

    pub(super) fn sum(&mut self, value: &Value) -> Flow<Value> {
        let values = self.padded(value, 0)?;
        // The rounding of floats depends on the order.
        if collection(value).is_some_and(|it| it.kind == CollectionKind::Unordered)
            && !values.iter().all(is_integer)
        {
            return Err(self.too_many_cases(&values));
        }
        let terms: Option<Vec<_>> = values.iter().map(|it| Some((self.as_term(it)?, 1))).collect();
        if let Some(sum) = terms.and_then(|terms| self.circuit.sum(&terms, 0)) {
            return Ok(self.integer_value(sum));
        }
        values.into_iter().try_fold(0.into(), |sum, value| self.binary(Operator::Add, sum, value))
    }

    pub(super) fn product(&mut self, value: &Value) -> Flow<Option<Value>> {
        let values = self.padded(value, 1)?;
        if !values.iter().all(is_integer) {
            return Ok(None);
        }
        let times = |product, value| self.binary(Operator::Multiply, product, value);
        values.into_iter().try_fold(1.into(), times).map(Some)
    }

    /// `min` or `max` of several values, or of the items of the only one.
    pub(super) fn extreme(
        &mut self,
        is_max: bool,
        values: &[Value],
        key: Option<&Value>,
    ) -> Flow<Option<Value>> {
        let items = match values {
            [only] if !super::is_collection(only) => return Ok(None),
            [only] if key.is_none() => self.members(only)?,
            [only] => self.items(only)?,
            _ => values.iter().cloned().map(Item::sure).collect(),
        };
        let ranked = match key {
            Some(key) if key.is_function() => self.map_items(items, |this, value| {
                Ok([this.call_value(key, vec![value.clone()], &[])?, value].into())
            })?,
            Some(_) => return Ok(None),
            None => self.map_items(items, |_, value| Ok([value.clone(), value].into()))?,
        };
        let pair = |item: &Item| {
            let pair = item.value.as_list().expect("it was made a pair");
            (item.present, pair[0].clone(), pair[1].clone())
        };
        let ranked: Vec<_> = ranked.iter().map(pair).collect();
        if !ranked.iter().all(|(_, rank, _)| is_integer(rank)) {
            if key.is_none() {
                return Ok(None);
            }
            // The key has been called, so only the pairs may be tabulated.
            let pairs = ranked
                .into_iter()
                .map(|(present, rank, value)| Item { present, value: [rank, value].into() });
            let pairs = self.collect(CollectionKind::List, pairs.collect())?;
            return self.extreme_by_table(is_max, pairs).map(Some);
        }
        let has_some = self.circuit.any(ranked.iter().map(|(present, ..)| *present));
        self.raise_where(!has_some)?;
        // An absent item counts as the worst that any could be. A maximum is a negated minimum.
        let sign = if is_max { 1 } else { -1 };
        let mut ranks = Vec::new();
        for (_, rank, _) in &ranked {
            let rank = self.as_term(rank).expect("the ranks are integers");
            ranks.push(
                self.circuit.sum(&[(rank, sign)], 0).expect("the limits on size are symmetric"),
            );
        }
        let worst = ranks.iter().map(|&rank| self.circuit.bounds(rank).low).min();
        let worst = self.circuit.constant(worst.ok_or(Halt::PathEnded)?);
        let mut best = worst;
        for (&rank, (present, ..)) in ranks.iter().zip(&ranked) {
            let rank = self.circuit.if_else(*present, rank, worst);
            best = self.circuit.max(best, rank);
        }
        let best = self.circuit.sum(&[(best, sign)], 0).expect("the limits on size are symmetric");
        let best = self.integer_value(best);
        if key.is_none() {
            return Ok(Some(best));
        }
        let mut winners = Vec::new();
        for (present, rank, value) in ranked {
            let is_best = self.compare(
                if is_max { Relation::AtLeast } else { Relation::AtMost },
                &rank,
                &best,
            )?;
            winners.push(Item { present: self.circuit.and(present, is_best), value });
        }
        self.first_present(winners, None)?.ok_or(Halt::PathEnded).map(Some)
    }

    /// The second of the first pair whose first is the greatest, or the least.
    fn extreme_by_table(&mut self, is_max: bool, pairs: Value) -> Flow<Value> {
        let wanted = if is_max { std::cmp::Ordering::Greater } else { std::cmp::Ordering::Less };
        self.tabulate_natively(&[pairs], |cx, row| {
            let mut best: Option<(Value, Value)> = None;
            for pair in crate::rules::unknown::parts(&row[0]).filter_map(Value::as_list) {
                let rank = crate::value::data::to_data(cx, pair[0].clone())?;
                if best.as_ref().map_or(Ok(wanted), |best| rank.compare(&best.0))? == wanted {
                    best = Some((rank, pair[1].clone()));
                }
            }
            best.map(|best| best.1).ok_or_else(|| crate::report::Error::new(String::new()))
        })
    }

    pub(super) fn reduce(
        &mut self,
        value: &Value,
        join: &Value,
        start: Option<&Value>,
    ) -> Flow<Option<Value>> {
        let items = self.items(value)?;
        let mut total = start.cloned();
        let mut has_total = Truth::of(total.is_some());
        for Item { present, value } in items {
            total = Some(match total {
                None => value,
                Some(before) => {
                    let joined = |this: &mut Self| {
                        this.call_value(join, vec![before.clone(), value.clone()], &[])
                    };
                    let taken =
                        |this: &mut Self| this.either(has_total, joined, |_| Ok(value.clone()));
                    self.either(present, taken, |_| Ok(before.clone()))?
                }
            });
            has_total = self.circuit.or(has_total, present);
        }
        self.raise_where(!has_total)?;
        Ok(total)
    }

    /// Without a function, it adds.
    pub(super) fn accumulate(&mut self, value: &Value, join: Option<&Value>) -> Flow<Value> {
        let mut totals: Vec<Item> = Vec::new();
        let mut has_total = Truth::of(false);
        for Item { present, value } in self.items(value)? {
            let total = match totals.last().map(|last| last.value.clone()) {
                None => value,
                Some(before) => {
                    let joined = |this: &mut Self| match join {
                        Some(join) => {
                            this.call_value(join, vec![before.clone(), value.clone()], &[])
                        }
                        None => this.binary(Operator::Add, before.clone(), value.clone()),
                    };
                    let taken =
                        |this: &mut Self| this.either(has_total, joined, |_| Ok(value.clone()));
                    self.either(present, taken, |_| Ok(before.clone()))?
                }
            };
            totals.push(Item { present, value: total });
            has_total = self.circuit.or(has_total, present);
        }
        self.collect(CollectionKind::List, totals)
    }

    pub(super) fn number_from_digits(
        &mut self,
        digits: &Value,
        base: &Value,
    ) -> Flow<Option<Value>> {
        let digits = self.made_plain(digits.clone())?;
        let (Some(digits), Some(base)) = (digits.as_list(), small_integer(base)) else {
            return Ok(None);
        };
        let mut terms = Vec::new();
        let mut weight = Some::<Int>(1);
        for digit in digits.iter().rev() {
            let (Some(digit), Some(own)) = (self.as_term(digit), weight) else { return Ok(None) };
            terms.push((digit, own));
            weight = own.checked_mul(base);
        }
        let Some(number) = self.circuit.sum(&terms, 0).filter(|_| base.abs() >= 2) else {
            return Ok(None);
        };
        for (digit, _) in terms {
            let is_too_large = self.circuit.at_least(digit, base.abs());
            let is_large_enough = self.circuit.at_least(digit, 1 - base.abs());
            let is_wrong = self.circuit.or(is_too_large, !is_large_enough);
            self.raise_where(is_wrong)?;
        }
        Ok(Some(self.integer_value(number)))
    }

    pub(super) fn index_of(&mut self, value: &Value, wanted: &Value) -> Flow<Option<Value>> {
        if self.is_known(value) {
            return Ok(None);
        }
        let items = self.items(value)?;
        let holders = self.holders(wanted, &items)?;
        let mut places = Vec::new();
        let mut place = Value::Int(1);
        for (item, present) in items.iter().zip(holders) {
            places.push(Item { present, value: place.clone() });
            let step = self.merge(item.present, &1.into(), &0.into())?;
            place = self.binary(Operator::Add, place, step)?;
        }
        self.first_present(places, Some(Value::None))
    }
}
