//! The symbolic forms that built-ins declare. A form gives `None` for arguments that it does not
//! deal with, and the call is then tabulated.

mod folds;
mod regions;
mod sequences;

use super::comprehensions::Source;
use super::maps::guarded_map;
use super::run::{Flow, ObstacleKind, Run, abandon};
use super::unknown::{CollectionKind, Unknown, from_truth, unknown};
use crate::value::{Builtin, Symbolic, Value};

fn given(value: &Value) -> Option<&Value> {
    (!value.is_vacant()).then_some(value)
}

/// Whether it can be walked, or at least is nothing that a built-in takes in another sense.
fn is_collection(value: &Value) -> bool {
    let is_plain =
        matches!(value, Value::List(_) | Value::Set(_) | Value::Str(_)) || value.is_sequence();
    is_plain || matches!(unknown(value), Some(Unknown::Collection(_)))
}

impl Run {
    /// There is an argument for each parameter, as for `Builtin::run`.
    pub fn by_form(
        &mut self,
        form: Symbolic,
        builtin: &Builtin,
        arguments: &[Value],
    ) -> Flow<Option<Value>> {
        use Symbolic as Form;
        let first = &arguments[0];
        let second = arguments.get(1).and_then(given);
        let function = second.filter(|it| it.is_function());
        let has_no_options = arguments.iter().skip(2).all(Value::is_vacant);
        match form {
            Form::Never => return Err(abandon(ObstacleKind::Effect, Vec::new())),
            Form::Keys | Form::Values | Form::Items if let Some(entries) = guarded_map(first) => {
                return self.listed(form, entries).map(Some);
            }
            Form::Len if let Some(entries) = guarded_map(first) => {
                let size = self.count_where(entries.values().map(|entry| entry.present));
                return Ok(Some(self.integer_value(size)));
            }
            Form::Rearranges | Form::Keys | Form::Values | Form::Items => {
                return self.rearranged(builtin, arguments);
            }
            Form::Graph => return Ok(None),
            Form::Chooses => return self.choices(builtin, arguments),
            Form::Get => return self.get(builtin, arguments),
            Form::Abs | Form::Int => return Ok(self.on_integer(form, first)),
            Form::Min | Form::Max => {
                return self.extreme(form == Form::Max, &arguments[2..], second);
            }
            Form::Cells => return self.cells(builtin, arguments),
            Form::Len if unknown(first).is_none() => {
                return self.natively(|cx| first.length(cx)).map(Some);
            }
            _ => {}
        }
        let is_coded = matches!(unknown(first), Some(Unknown::Coded(_)));
        let has_items = is_collection(first) || (is_coded && function.is_some());
        if !has_items {
            return Ok(None);
        }
        let takes_test = second.is_none() || function.is_some();
        if takes_test && let Some(result) = self.search(form, Source::Value(first), function)? {
            return Ok(Some(result));
        }
        if first.is_endless() {
            return Ok(None);
        }
        Ok(Some(match (form, second) {
            (Form::Len, _) => self.length(first)?,
            (Form::Count, None) if has_no_options => self.length(first)?,
            (Form::Count, Some(test)) if has_no_options && takes_test => self.count(first, test)?,
            (Form::Tally, _) => self.tally(first)?,
            (Form::Sum, _) => self.sum(first)?,
            (Form::Product, _) => return self.product(first),
            (Form::Reduce, Some(join))
                if takes_test && arguments[3..].iter().all(Value::is_vacant) =>
            {
                return self.reduce(first, join, given(&arguments[2]));
            }
            (Form::Accumulate, _) if takes_test => self.accumulate(first, function)?,
            (Form::TakeWhile, Some(test))
                if takes_test && !is_coded && first.as_str().is_none() =>
            {
                self.take_while(first, test)?
            }
            (Form::FromBase, Some(base)) => return self.number_from_digits(first, base),
            (Form::Map | Form::Filter, Some(function)) if takes_test => {
                self.derived(first, function, form == Form::Filter)?
            }
            (Form::Set, _) => self.deduplicated(CollectionKind::Set, first)?,
            (Form::Unique, _) => self.deduplicated(CollectionKind::Unique, first)?,
            (Form::Sorted, None) if has_no_options => return self.sorted(first),
            (Form::List | Form::Reversed | Form::Flatten | Form::Enumerate, _) => {
                self.relisted(form, first)?
            }
            (Form::Index, Some(item)) => return self.index_of(first, item),
            (Form::Runs, Some(value)) => self.runs(first, value)?,
            (Form::AllDifferent, _) => {
                let items = self.items_in_any_order(first)?;
                let items = self.items_as_data(items)?;
                from_truth(self.all_different(&items)?)
            }
            (Form::IsConnected, _) => return self.is_connected(first, second),
            (Form::IsLoop, _) => return self.is_loop(first),
            _ => return Ok(None),
        }))
    }

    fn on_integer(&mut self, form: Symbolic, value: &Value) -> Option<Value> {
        let term = match (form, unknown(value)?) {
            (Symbolic::Abs, Unknown::Integer(term)) => self.circuit.absolute(*term),
            (Symbolic::Int, Unknown::Integer(term)) => *term,
            (Symbolic::Int, Unknown::Truth(truth)) => self.circuit.indicator(*truth),
            _ => return None,
        };
        Some(self.integer_value(term))
    }
}
