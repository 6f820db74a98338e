//! One value for several, of which the keys choose one.

use super::maps::{entries_of, guarded_map};
use super::run::{Flow, Run};
use super::unknown::{
    CollectionKind, Item, Unknown, as_truth, collection, from_truth, is_integer, is_same, parts,
    unknown,
};
use crate::kernels::circuit::{Term, Truth};
use crate::limits::ensure_stack;
use crate::value::{Map, Value};

/// Whether the two are containers that differ only in the values that they hold.
pub fn have_one_shape(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::List(a), Value::List(b)) => a.len() == b.len(),
        (Value::Board(a), Value::Board(b)) => a.shape() == b.shape(),
        (Value::Map(a), Value::Map(b)) => {
            a.len() == b.len() && a.keys().zip(b.keys()).all(|(a, b)| is_same(a, b))
        }
        _ => false,
    }
}

/// A list, a board or a map like this one, that holds other values.
pub fn with_parts(like: &Value, parts: Vec<Value>) -> Value {
    match like {
        Value::Board(board) => board.holding(parts).into(),
        Value::Map(map) => map.keys().cloned().zip(parts).collect::<Map>().into(),
        _ => parts.into(),
    }
}

/// Whether it is a list or a set, and which.
fn mergeable_kind(value: &Value) -> Option<CollectionKind> {
    match (value, collection(value).map(|it| it.kind)) {
        (Value::Set(_), _) | (_, Some(CollectionKind::Set)) => Some(CollectionKind::Set),
        (Value::List(_), _) | (_, Some(_)) => Some(CollectionKind::List),
        _ => None,
    }
}

impl Run {
    pub fn merge(&mut self, condition: Truth, then: &Value, otherwise: &Value) -> Flow<Value> {
        if let Some(holds) = condition.as_constant().or(is_same(then, otherwise).then_some(true)) {
            return Ok(if holds { then.clone() } else { otherwise.clone() });
        }
        self.spend(1)?;
        if is_integer(then) && is_integer(otherwise) {
            let [then, otherwise] =
                [then, otherwise].map(|it| self.as_term(it).expect("an integer"));
            let term = self.circuit.if_else(condition, then, otherwise);
            return Ok(self.integer_value(term));
        }
        if let (Some(then), Some(otherwise)) = (as_truth(then), as_truth(otherwise)) {
            return Ok(from_truth(self.circuit.choice(condition, then, otherwise)));
        }
        if have_one_shape(then, otherwise) {
            let pairs = parts(then).zip(parts(otherwise));
            let merged = ensure_stack(|| pairs.map(|(a, b)| self.merge(condition, a, b)).collect());
            let merged: Flow<_> = merged;
            return Ok(with_parts(then, merged?));
        }
        if let Some(kind) = mergeable_kind(then)
            && mergeable_kind(otherwise) == Some(kind)
        {
            return self.merge_collections(kind, condition, [then, otherwise]);
        }
        if let (Some(then), Some(otherwise)) = (entries_of(then), entries_of(otherwise)) {
            return self.merge_maps(condition, then, otherwise);
        }
        let options = if condition.is_negated { [then, otherwise] } else { [otherwise, then] };
        self.choose_by_code(condition.term, &options.map(Value::clone))
    }

    /// What the two begin with is kept once, so a `push` in one branch is one item with a guard.
    fn merge_collections(
        &mut self,
        kind: CollectionKind,
        condition: Truth,
        sides: [&Value; 2],
    ) -> Flow<Value> {
        let items_of = if kind == CollectionKind::Set { Self::members } else { Self::items };
        let mut items = items_of(self, sides[0])?;
        let other = items_of(self, sides[1])?;
        let is_shared = |(a, b): &(&Item, &Item)| is_same(&a.value, &b.value);
        let shared = items.iter().zip(&other).take_while(is_shared).count();
        for (place, item) in items.iter_mut().enumerate() {
            let otherwise = if place < shared { other[place].present } else { Truth::FALSE };
            item.present = self.circuit.choice(condition, item.present, otherwise);
        }
        for Item { present, value } in other.into_iter().skip(shared) {
            items.push(Item { present: self.circuit.and(!condition, present), value });
        }
        self.collect(kind, items)
    }

    /// There is an option for each of the index's values.
    pub fn choose(&mut self, index: Term, options: &[Value]) -> Flow<Value> {
        self.spend(options.len())?;
        let first = &options[0];
        if options.iter().all(|option| is_same(option, first)) {
            return Ok(first.clone());
        }
        if options.iter().all(is_integer) {
            let terms: Vec<_> = options.iter().filter_map(|option| self.as_term(option)).collect();
            let term = self.circuit.select(index, &terms);
            return Ok(self.integer_value(term));
        }
        if let Some(truths) = options.iter().map(as_truth).collect::<Option<Vec<_>>>() {
            let terms: Vec<_> = truths.into_iter().map(|it| self.circuit.indicator(it)).collect();
            let term = self.circuit.select(index, &terms);
            return Ok(from_truth(self.circuit.equals(term, 1)));
        }
        let is_structure = |this: &mut Self, option: &Value| {
            !this.is_known(option)
                && (collection(option).is_some()
                    || guarded_map(option).is_some()
                    || unknown(option).is_none())
        };
        if !options.iter().any(|option| is_structure(self, option)) {
            return self.choose_by_code(index, options);
        }
        if options.iter().all(|option| have_one_shape(option, first)) {
            let rows: Vec<Vec<_>> = options.iter().map(|option| parts(option).collect()).collect();
            let mut chosen = Vec::new();
            for place in 0..rows[0].len() {
                let column: Vec<_> = rows.iter().map(|row| row[place].clone()).collect();
                chosen.push(ensure_stack(|| self.choose(index, &column))?);
            }
            return Ok(with_parts(first, chosen));
        }
        let indices = self.circuit.values(index).expect("an index has values").clone();
        let mut chosen = first.clone();
        for (&at, option) in indices.iter().zip(options).skip(1) {
            let is_chosen = self.circuit.equals(index, at);
            chosen = self.merge(is_chosen, option, &chosen)?;
        }
        Ok(chosen)
    }

    /// For options of different kinds.
    fn choose_by_code(&mut self, index: Term, options: &[Value]) -> Flow<Value> {
        let codes: Flow<Vec<_>> = options.iter().map(|option| self.code_of(option)).collect();
        let term = self.circuit.select(index, &codes?);
        Ok(self.coded_value(term))
    }

    /// A value's number among the codes, as a term.
    pub fn code_of(&mut self, value: &Value) -> Flow<Term> {
        if let Some(Unknown::Coded(term)) = unknown(value) {
            return Ok(*term);
        }
        let code = self.tabulate(std::slice::from_ref(value), |this, row| {
            Ok(Some(this.codes.code(&row[0])?.into()))
        })?;
        Ok(self.as_term(&code).expect("a code is an integer"))
    }
}
