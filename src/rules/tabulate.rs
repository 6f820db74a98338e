//! Any operation on operands that have few values, by working it out for each choice of them.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::domain::Sort;
use super::merge::with_parts;
use super::run::{Flow, Halt, ObstacleKind, Run, abandon};
use super::unknown::{
    Collection, CollectionKind, Item, Unknown, from_truth, is_same, parts, small_integer, unknown,
};
use crate::kernels::circuit::{Int, Term, Truth, Values, for_each_row, position};
use crate::limits::ensure_stack;
use crate::report::Result;
use crate::value::{Cx, Set, Value};

/// For several unknowns. One alone may have as many as it has values.
const MOST_ROWS: usize = 1 << 15;

/// Where a row has the value of a term.
enum Reading {
    Input(usize),
    /// The input is a key, and this is the term's value at each of its positions.
    Function(usize, Values),
}

/// The terms whose values make up the rows of a table.
struct Inputs {
    terms: Vec<Term>,
    values: Vec<Values>,
    readings: FxHashMap<Term, Reading>,
}

impl Inputs {
    fn read(&self, term: Term, row: &[Int]) -> Int {
        match &self.readings[&term] {
            Reading::Input(input) => row[*input],
            Reading::Function(input, column) => {
                column[position(&self.values[*input], row[*input]).expect("a row has such values")]
            }
        }
    }

    fn holds(&self, truth: Truth, row: &[Int]) -> bool {
        truth.as_constant().unwrap_or_else(|| truth.holds_at(self.read(truth.term, row)))
    }
}

impl Run {
    /// The terms of the unknowns within these values, each once.
    pub fn terms_in(&mut self, values: &[Value]) -> Flow<Vec<Term>> {
        Ok(self.unknowns_in(values)?.0)
    }

    /// The same, and whether those terms tell the order of every collection.
    fn unknowns_in(&mut self, values: &[Value]) -> Flow<(Vec<Term>, bool)> {
        let mut has_known_order = true;
        let mut terms = IndexSet::<Term, FxBuildHasher>::default();
        let mut pending: Vec<_> = values.iter().rev().collect();
        while let Some(value) = pending.pop() {
            self.spend(1)?;
            match unknown(value) {
                Some(Unknown::Integer(term) | Unknown::Coded(term)) => _ = terms.insert(*term),
                Some(Unknown::Truth(truth)) => _ = terms.insert(truth.term),
                Some(Unknown::Collection(collection)) => {
                    let unsure = collection.items.iter().filter(|item| !item.is_sure());
                    terms.extend(unsure.map(|item| item.present.term));
                    pending.extend(collection.items.iter().map(|item| &item.value));
                    has_known_order &= collection.kind != CollectionKind::Unordered;
                }
                Some(Unknown::Map(entries)) => {
                    terms.extend(entries.values().map(|item| item.present.term));
                    pending.extend(entries.values().map(|item| &item.value));
                    has_known_order = false;
                }
                None if self.is_known(value) => {}
                None => pending.extend(parts(value)),
            }
        }
        Ok((terms.into_iter().collect(), has_known_order))
    }

    pub fn too_many_cases(&mut self, values: &[Value]) -> Halt {
        match self.terms_in(values) {
            Ok(terms) => abandon(ObstacleKind::TooManyCases, terms),
            Err(halt) => halt,
        }
    }

    /// `None` if they make too many rows.
    fn inputs(&mut self, terms: &[Term]) -> Option<Inputs> {
        let mut uses = FxHashMap::<u32, usize>::default();
        for key in terms.iter().filter_map(|&term| self.circuit.only_key(term)) {
            *uses.entry(key).or_default() += 1;
        }
        let mut inputs = IndexSet::<Term, FxBuildHasher>::default();
        let mut readings = FxHashMap::default();
        for &term in terms {
            let flat = self.circuit.flat(term);
            // Terms of one key change together, so the key is their one input.
            let is_by_key = |key: &u32| uses[key] > 1 || self.circuit.values(flat).is_none();
            let key = self.circuit.only_key(term).filter(is_by_key);
            let reading = match key.and_then(|key| Some((key, self.circuit.column(term, key)?))) {
                Some((key, column)) => {
                    Reading::Function(inputs.insert_full(self.circuit.key(key)).0, column)
                }
                None => Reading::Input(inputs.insert_full(flat).0),
            };
            readings.insert(term, reading);
        }
        let values = inputs.iter().map(|&input| self.circuit.values(input).cloned());
        let values: Vec<_> = values.collect::<Option<_>>()?;
        let rows = values.iter().try_fold(1usize, |rows, values| rows.checked_mul(values.len()))?;
        let terms = inputs.into_iter().collect();
        (values.len() == 1 || rows <= MOST_ROWS).then_some(Inputs { terms, values, readings })
    }

    /// Whether `tabulate` would take these operands.
    pub fn has_few_cases(&mut self, operands: &[Value]) -> Flow<bool> {
        Ok(self.count_cases(operands)?.is_some())
    }

    /// The rows of their table, if it would.
    pub fn count_cases(&mut self, operands: &[Value]) -> Flow<Option<usize>> {
        let (terms, has_known_order) = self.unknowns_in(operands)?;
        let inputs = has_known_order.then(|| self.inputs(&terms)).flatten();
        Ok(inputs.map(|inputs| inputs.values.iter().map(|values| values.len()).product()))
    }

    /// What a value is in one row.
    fn in_row(&mut self, value: &Value, inputs: &Inputs, row: &[Int]) -> Value {
        match unknown(value) {
            Some(Unknown::Integer(term)) => inputs.read(*term, row).into(),
            Some(Unknown::Coded(term)) => self.codes.value(inputs.read(*term, row)).clone(),
            Some(Unknown::Truth(truth)) => inputs.holds(*truth, row).into(),
            Some(Unknown::Collection(Collection { kind, items })) => {
                let present = items.iter().filter(|item| inputs.holds(item.present, row));
                let values = present.map(|item| self.in_row(&item.value, inputs, row));
                let mut values: Vec<_> = ensure_stack(|| values.collect());
                match kind {
                    CollectionKind::List | CollectionKind::Unordered => values.into(),
                    CollectionKind::Set => Set::from_iter(values).into(),
                    CollectionKind::Unique => Value::list(Set::from_iter(values).keys()),
                    CollectionKind::Sorted => {
                        values.sort_unstable_by_key(small_integer);
                        values.into()
                    }
                }
            }
            Some(Unknown::Map(_)) => unreachable!("its order is not known"),
            None if self.is_known(value) => value.clone(),
            None => {
                let parts = parts(value).map(|part| self.in_row(part, inputs, row));
                with_parts(value, ensure_stack(|| parts.collect()))
            }
        }
    }

    /// `operation` is given the operands without their unknowns, and gives `None` where it raises.
    /// Its results may have unknowns of their own.
    pub fn tabulate(
        &mut self,
        operands: &[Value],
        mut operation: impl FnMut(&mut Self, Vec<Value>) -> Flow<Option<Value>>,
    ) -> Flow<Value> {
        let (terms, has_known_order) = self.unknowns_in(operands)?;
        if !has_known_order {
            return Err(abandon(ObstacleKind::TooManyCases, terms));
        }
        if terms.is_empty() {
            let inputs = Inputs { terms, values: Vec::new(), readings: FxHashMap::default() };
            let known = operands.iter().map(|it| self.in_row(it, &inputs, &[])).collect();
            return operation(self, known)?.ok_or_else(|| self.raise());
        }
        let Some(inputs) = self.inputs(&terms) else {
            return Err(abandon(ObstacleKind::TooManyCases, terms));
        };
        let mut results = Vec::new();
        let mut outcome = Ok(());
        for_each_row(&inputs.values.iter().collect::<Vec<_>>(), |row| {
            if outcome.is_ok() {
                let known = operands.iter().map(|it| self.in_row(it, &inputs, row)).collect();
                outcome = operation(self, known).and_then(|result| {
                    // Large results cost as they should, so that a table of them stops in time.
                    let size = result.as_ref().filter(|it| it.as_object::<Unknown>().is_none());
                    let steps = terms.len() + size.map_or(0, Value::size) / 4;
                    results.push(result);
                    self.spend(steps)
                });
            }
        });
        if let Err(Halt::Abandoned(obstacle)) = &mut outcome {
            obstacle.terms.extend(terms);
        }
        outcome?;
        self.table_of(&inputs.terms, results)
    }

    /// The same for an operation of `value`, or a built-in.
    pub fn tabulate_natively(
        &mut self,
        operands: &[Value],
        operation: impl Fn(Cx, &mut [Value]) -> Result<Value>,
    ) -> Flow<Value> {
        self.tabulate(operands, |this, mut row| this.attempt(|cx| operation(cx, &mut row)))
    }

    fn table_of(&mut self, inputs: &[Term], results: Vec<Option<Value>>) -> Flow<Value> {
        let Some(filler) = results.iter().flatten().next().cloned() else {
            return Err(self.raise());
        };
        if results.iter().any(Option::is_none) {
            let raises = results.iter().map(|result| result.is_none().into()).collect();
            let raises = self.circuit.table(inputs, raises);
            let raises = self.circuit.equals(raises, 1);
            self.raise_where(raises)?;
        }
        let results: Vec<_> =
            results.into_iter().map(|it| it.unwrap_or_else(|| filler.clone())).collect();
        if results.iter().all(|result| self.is_known(result)) {
            let (sort, numbers) = Sort::numbers(results.iter(), &mut self.codes)?;
            let term = self.circuit.table(inputs, numbers);
            return Ok(self.of_sort(sort, term));
        }
        if let [only] = *inputs {
            return self.choose(only, &results);
        }
        let mut options: Vec<Value> = Vec::new();
        let mut rows = Vec::new();
        for result in results {
            if !options.last().is_some_and(|last| is_same(last, &result)) {
                options.push(result);
            }
            rows.push(options.len() as Int - 1);
        }
        let index = self.circuit.table(inputs, rows);
        // Rows that no assignment reaches may have been dropped.
        let reached = self.circuit.values(index).expect("a table has values").iter();
        let options: Vec<_> = reached.map(|&option| options[option as usize].clone()).collect();
        self.choose(index, &options)
    }

    pub fn of_sort(&mut self, sort: Sort, term: Term) -> Value {
        match sort {
            Sort::Integer => self.integer_value(term),
            Sort::Truth => from_truth(self.circuit.equals(term, 1)),
            Sort::Coded => self.coded_value(term),
        }
    }

    /// Each known value that this one can be, with where it is that.
    pub fn cases(&mut self, value: &Value) -> Flow<Vec<Item>> {
        if self.is_known(value) {
            return Ok(vec![Item::sure(value.clone())]);
        }
        let term = self.code_of(value)?;
        let Some(codes) = self.circuit.values(term).cloned() else {
            return Err(abandon(ObstacleKind::TooManyCases, vec![term]));
        };
        self.spend(codes.len())?;
        let case = |&code| Item {
            present: self.circuit.equals(term, code),
            value: self.codes.value(code).clone(),
        };
        Ok(codes.iter().map(case).collect())
    }
}
