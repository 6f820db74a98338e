//! `==`, `<` and `in`.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::maps::{entries_of, guarded_map};
use super::merge::have_one_shape;
use super::operators::{is_list, is_set};
use super::run::{Flow, Run};
use super::unknown::{
    Collection, CollectionKind, Item, Unknown, as_truth, collection, is_integer, parts,
    small_integer, unknown,
};
use crate::kernels::circuit::{Int, Term, Truth};
use crate::limits::ensure_stack;
use crate::report::Result;
use crate::resolve::tree::Relation;
use crate::value::{Cx, Value, relations};

fn holds(cx: Cx, relation: Relation, a: &Value, b: &Value) -> Result<bool> {
    let accepts = match relation {
        Relation::Equal => return relations::equal(cx, a, b),
        Relation::NotEqual => return Ok(!relations::equal(cx, a, b)?),
        Relation::In => return relations::contains(cx, b, a),
        Relation::NotIn => return Ok(!relations::contains(cx, b, a)?),
        Relation::Less => Ordering::is_lt,
        Relation::AtMost => Ordering::is_le,
        Relation::Greater => Ordering::is_gt,
        Relation::AtLeast => Ordering::is_ge,
    };
    Ok(relations::order(cx, a, b)?.is_some_and(accepts))
}

impl Run {
    pub fn compare(&mut self, relation: Relation, a: &Value, b: &Value) -> Flow<Truth> {
        if self.is_known(a) && self.is_known(b) {
            return Ok(Truth::of(self.natively(|cx| holds(cx, relation, a, b))?));
        }
        match relation {
            Relation::Equal => self.equal(a, b),
            Relation::NotEqual => Ok(!self.equal(a, b)?),
            Relation::In => self.contains(b, a),
            Relation::NotIn => Ok(!self.contains(b, a)?),
            Relation::Less => self.exceeds(b, a, true),
            Relation::AtMost => self.exceeds(b, a, false),
            Relation::Greater => self.exceeds(a, b, true),
            Relation::AtLeast => self.exceeds(a, b, false),
        }
    }

    fn by_table(&mut self, relation: Relation, a: &Value, b: &Value) -> Flow<Truth> {
        let table = self.tabulate_natively(&[a.clone(), b.clone()], |cx, row| {
            holds(cx, relation, &row[0], &row[1]).map(Value::from)
        })?;
        Ok(as_truth(&table).expect("a comparison is true or false"))
    }

    fn difference(&mut self, a: &Value, b: &Value) -> Option<Term> {
        let (a, b) = (self.as_term(a)?, self.as_term(b)?);
        self.circuit.difference(a, b)
    }

    /// If one is the size of a set, and the other the length of what it was made of: that they are
    /// equal, which is that the items all differ.
    fn has_no_repeats(&mut self, size: &Value, length: &Value) -> Flow<Option<Truth>> {
        let Some(Unknown::Integer(size)) = unknown(size) else { return Ok(None) };
        let Some(set) = self.set_sizes.get(size).cloned() else { return Ok(None) };
        if self.as_term(length) != Some(set.most) {
            return Ok(None);
        }
        self.all_different(&set.items).map(Some)
    }

    /// `a > b`, or if it is not strict `a >= b`.
    fn exceeds(&mut self, a: &Value, b: &Value, is_strict: bool) -> Flow<Truth> {
        let (size, length) = if is_strict { (b, a) } else { (a, b) };
        if let Some(all_differ) = self.has_no_repeats(size, length)? {
            return Ok(if is_strict { !all_differ } else { all_differ });
        }
        if let Some(difference) = self.difference(a, b) {
            return Ok(self.circuit.at_least(difference, is_strict.into()));
        }
        if is_set(a) && is_set(b) {
            let includes = self.includes(a, b)?;
            let is_included = if is_strict { self.includes(b, a)? } else { Truth::FALSE };
            return Ok(self.circuit.and(includes, !is_included));
        }
        if let (Some(a), Some(b)) = (a.as_list(), b.as_list())
            && a.iter().chain(b).all(is_integer)
        {
            // As in a dictionary, from the last place to the first.
            let mut is_later = Truth::of(a.len() >= b.len() + usize::from(is_strict));
            for (a, b) in a.iter().zip(b).rev() {
                let is_greater = self.compare(Relation::Greater, a, b)?;
                let is_at_least = self.compare(Relation::AtLeast, a, b)?;
                let is_decided = self.circuit.or(is_greater, is_later);
                is_later = self.circuit.and(is_at_least, is_decided);
            }
            return Ok(is_later);
        }
        self.by_table(if is_strict { Relation::Greater } else { Relation::AtLeast }, a, b)
    }

    pub fn equal(&mut self, a: &Value, b: &Value) -> Flow<Truth> {
        self.spend(1)?;
        if self.is_known(a) && self.is_known(b) {
            // Within a container, whether an error is reached depends on the items before.
            let is_equal = self.attempt(|cx| relations::equal(cx, a, b))?;
            return is_equal.map(Truth::of).ok_or_else(|| self.too_many_cases(&[]));
        }
        for (size, length) in [(a, b), (b, a)] {
            if let Some(all_differ) = self.has_no_repeats(size, length)? {
                return Ok(all_differ);
            }
        }
        if let Some(difference) = self.difference(a, b) {
            return Ok(self.circuit.equals(difference, 0));
        }
        if let (Some(a), Some(b)) = (as_truth(a), as_truth(b)) {
            return Ok(self.circuit.choice(a, b, !b));
        }
        if is_list(a) && is_list(b) {
            return ensure_stack(|| self.equal_lists(a, b));
        }
        if is_set(a) && is_set(b) {
            return self.equal_sets(a, b);
        }
        if (guarded_map(a).is_some() || guarded_map(b).is_some())
            && let (Some(a), Some(b)) = (entries_of(a), entries_of(b))
        {
            return self.equal_maps(&a, &b);
        }
        let pairs: Option<Vec<_>> = match (a, b) {
            (Value::Board(_), Value::Board(_)) if have_one_shape(a, b) => {
                Some(parts(a).zip(parts(b)).collect())
            }
            (Value::Map(a), Value::Map(b)) if a.len() == b.len() => {
                a.iter().map(|(key, value)| Some((value, b.get(key)?))).collect()
            }
            _ => return self.equal_others(a, b),
        };
        let Some(pairs) = pairs else { return Ok(Truth::FALSE) };
        let each: Flow<Vec<_>> =
            ensure_stack(|| pairs.iter().map(|(a, b)| self.equal(a, b)).collect());
        Ok(self.circuit.all(each?))
    }

    fn equal_others(&mut self, a: &Value, b: &Value) -> Flow<Truth> {
        let is_coded = |value: &Value| matches!(unknown(value), Some(Unknown::Coded(_)));
        let is_scalar = |value: &Value| unknown(value).is_some() && collection(value).is_none();
        if is_scalar(a)
            && is_scalar(b)
            && (is_coded(a) || is_coded(b))
            && let Some(classes) = self.classes(&[a.clone(), b.clone()])?
        {
            let difference =
                self.circuit.difference(classes[0], classes[1]).expect("codes are small");
            return Ok(self.circuit.equals(difference, 0));
        }
        // What is left of the kinds that are known to differ.
        let is_plain = |value: &Value| {
            matches!(value, Value::None | Value::Str(_) | Value::Map(_) | Value::Board(_))
                || is_integer(value)
                || as_truth(value).is_some()
                || is_list(value)
                || is_set(value)
        };
        let is_settled = is_plain(a) && is_plain(b) && !(is_integer(a) && is_integer(b));
        if is_settled && !self.has_few_cases(&[a.clone(), b.clone()])? {
            // Comparing what is not data raises.
            self.data_of(a.clone())?;
            self.data_of(b.clone())?;
            return Ok(Truth::FALSE);
        }
        self.by_table(Relation::Equal, a, b)
    }

    fn equal_lists(&mut self, a: &Value, b: &Value) -> Flow<Truth> {
        for (sorted, other) in [(a, b), (b, a)] {
            if let Some(Collection { kind: CollectionKind::Sorted, items }) = collection(sorted)
                && self.is_known(other)
                && let Some(wanted) =
                    self.items(other)?.iter().map(|it| small_integer(&it.value)).collect()
            {
                return self.is_arrangement_of(items, wanted);
            }
        }
        let mut sides = [self.items(a)?, self.items(b)?];
        sides.sort_by_key(|items| items.iter().all(Item::is_sure));
        let [items, wanted] = sides;
        if items.iter().all(Item::is_sure) {
            if items.len() != wanted.len() {
                return Ok(Truth::FALSE);
            }
            let each = items.iter().zip(&wanted).map(|(a, b)| self.equal(&a.value, &b.value));
            let each: Flow<Vec<_>> = each.collect();
            return Ok(self.circuit.all(each?));
        }
        let length = self.count_present(&wanted);
        let values = if wanted.iter().all(Item::is_sure) {
            wanted.into_iter().map(|item| item.value).collect()
        } else {
            let places = 0..wanted.len().min(items.len());
            places.map(|place| Ok(self.item_at(&wanted, place)?.value)).collect::<Flow<Vec<_>>>()?
        };
        let matched = self.matched_length(&items, &values)?;
        let difference = self.circuit.difference(matched, length).expect("lengths are small");
        Ok(self.circuit.equals(difference, 0))
    }

    /// How many items are present, if they are the first of `wanted`; and otherwise -1. It is an
    /// automaton along the items.
    fn matched_length(&mut self, items: &[Item], wanted: &[Value]) -> Flow<Term> {
        let mut matched = self.circuit.constant(0);
        let failed = self.circuit.constant(-1);
        let last = wanted.len() as Int - 1;
        for item in items {
            let mut next = failed;
            if !wanted.is_empty() {
                let states = self.circuit.values(matched).cloned();
                let states = states.ok_or_else(|| self.too_many_cases(&[]))?;
                let options =
                    states.iter().map(|&state| wanted[state.clamp(0, last) as usize].clone());
                let expected = self.choose(matched, &options.collect::<Vec<_>>())?;
                let is_right = self.equal(&item.value, &expected)?;
                let step = |state: Int| if (0..=last).contains(&state) { state + 1 } else { -1 };
                let stepped = self.circuit.mapped(matched, step);
                next = self.circuit.select_by(is_right, stepped, failed);
            }
            matched = self.circuit.select_by(item.present, next, matched);
        }
        Ok(matched)
    }

    /// That these integers, once sorted, are those that are wanted.
    fn is_arrangement_of(&mut self, items: &[Item], wanted: Vec<Int>) -> Flow<Truth> {
        let length = self.count_present(items);
        let mut conditions = vec![Truth::of(wanted.is_sorted())];
        conditions.push(self.circuit.equals(length, wanted.len() as Int));
        let runs: Vec<_> = wanted.chunk_by(|a, b| a == b).collect();
        let allowed = Value::list(runs.iter().map(|run| run[0]));
        for item in items {
            let is_allowed = self.contains(&allowed, &item.value)?;
            conditions.push(self.circuit.or(!item.present, is_allowed));
        }
        if runs.len() == wanted.len() {
            conditions.push(self.all_different(items)?);
            return Ok(self.circuit.all(conditions));
        }
        for run in runs {
            let holders = self.holders(&run[0].into(), items)?;
            let count = self.count_where(holders);
            conditions.push(self.circuit.equals(count, run.len() as Int));
        }
        Ok(self.circuit.all(conditions))
    }

    fn equal_sets(&mut self, a: &Value, b: &Value) -> Flow<Truth> {
        let mut conditions = vec![self.includes(a, b)?, self.includes(b, a)?];
        for (set, other) in [(a, b), (b, a)] {
            // As many items as there are values must all differ, and from that much follows.
            if let (Some(Collection { items, .. }), Value::Set(other)) = (collection(set), other)
                && items.len() == other.len()
            {
                conditions.push(self.all_different(items)?);
            }
        }
        Ok(self.circuit.all(conditions))
    }

    fn includes(&mut self, set: &Value, part: &Value) -> Flow<Truth> {
        let mut conditions = Vec::new();
        for member in self.members(part)? {
            let is_in = self.contains(set, &member.value)?;
            conditions.push(self.circuit.or(!member.present, is_in));
        }
        Ok(self.circuit.all(conditions))
    }

    /// For each item, where it is present and equals the value.
    pub fn holders(&mut self, value: &Value, items: &[Item]) -> Flow<Vec<Truth>> {
        let holder = |item: &Item| {
            let is_equal = self.when(item.present, |this| this.equal(&item.value, value))?;
            Ok(self.circuit.and(item.present, is_equal.unwrap_or(Truth::FALSE)))
        };
        items.iter().map(holder).collect()
    }

    pub fn is_among(&mut self, value: &Value, items: &[Item]) -> Flow<Truth> {
        let holders = self.holders(value, items)?;
        Ok(self.circuit.any(holders))
    }

    pub fn contains(&mut self, container: &Value, item: &Value) -> Flow<Truth> {
        if let Some(entries) = guarded_map(container) {
            return Ok(self.look_up(entries, item)?.present);
        }
        let item = std::slice::from_ref(item);
        // Only the keys of a map and the shape of a board are looked at.
        let is_fixed =
            self.is_known(container) || matches!(container, Value::Map(_) | Value::Board(_));
        if is_fixed && self.has_few_cases(item)? {
            let table = self.tabulate_natively(item, |cx, row| {
                relations::contains(cx, container, &row[0]).map(Value::from)
            })?;
            return Ok(as_truth(&table).expect("a comparison is true or false"));
        }
        if let (Value::Range(range), true) = (container, is_integer(&item[0]))
            && range.step == 1.into()
            && let Some(length) = &range.length
        {
            let first = Value::from(range.first.clone());
            let end = Value::from(&range.first + length);
            let both =
                [self.exceeds(&item[0], &first, false)?, self.exceeds(&end, &item[0], true)?];
            return Ok(self.circuit.all(both));
        }
        if is_list(container) || is_set(container) {
            let item =
                if is_set(container) { self.data_of(item[0].clone())? } else { item[0].clone() };
            let members = self.members(container)?;
            return self.is_among(&item, &members);
        }
        self.by_table(Relation::In, &item[0], container)
    }

    /// A term that is the same for equal values; `None` if there are too many, or one is not data.
    pub fn class_of(&mut self, value: &Value) -> Flow<Option<Term>> {
        if !self.has_few_cases(std::slice::from_ref(value))? {
            return Ok(None);
        }
        let code = self.code_of(value)?;
        let codes = self.circuit.values(code).expect("it has few cases");
        let classes: Option<_> = codes.iter().map(|&code| self.codes.class(code)).collect();
        Ok(classes.map(|classes| self.circuit.table(&[code], classes)))
    }

    /// Terms that are equal just where these values are.
    fn classes(&mut self, values: &[Value]) -> Flow<Option<Vec<Term>>> {
        if values.iter().all(is_integer) {
            return Ok(values.iter().map(|value| self.as_term(value)).collect());
        }
        // A few lists of many cases, such as the rows of a board, are better compared item by item.
        let most = 16 * values.len().max(16);
        for list in values.iter().filter(|value| value.as_list().is_some()) {
            if self.count_cases(std::slice::from_ref(list))?.is_none_or(|cases| cases > most) {
                return Ok(None);
            }
        }
        values.iter().map(|value| self.class_of(value)).collect()
    }

    /// The items are data.
    pub fn all_different(&mut self, items: &[Item]) -> Flow<Truth> {
        let values: Vec<_> = items.iter().map(|item| item.value.clone()).collect();
        if let Some(classes) = self.classes(&values)? {
            return Ok(self.circuit.distinct(items.iter().map(|item| item.present).zip(classes)));
        }
        let mut conditions = Vec::new();
        for (place, item) in items.iter().enumerate() {
            let is_repeat = self.is_among(&item.value, &items[..place])?;
            conditions.push(self.circuit.or(!item.present, !is_repeat));
        }
        Ok(self.circuit.all(conditions))
    }

    /// How many different values the items have, if those are few enough to ask for each.
    pub fn count_values(&mut self, items: &[Item]) -> Flow<Option<Term>> {
        let values: Vec<_> = items.iter().map(|item| item.value.clone()).collect();
        let Some(classes) = self.classes(&values)? else { return Ok(None) };
        let mut holders = BTreeMap::<Int, Vec<Truth>>::new();
        for (item, class) in items.iter().zip(classes) {
            let class = self.circuit.flat(class);
            let Some(values) = self.circuit.values(class).cloned() else { return Ok(None) };
            // It is then less work to compare the items in pairs.
            if values.len() > 4 * items.len().max(16) {
                return Ok(None);
            }
            for &value in values.iter() {
                self.spend(1)?;
                let has_value = self.circuit.equals(class, value);
                holders.entry(value).or_default().push(self.circuit.and(item.present, has_value));
            }
        }
        let used: Vec<_> = holders.into_values().map(|holders| self.circuit.any(holders)).collect();
        Ok(Some(self.count_where(used)))
    }
}
