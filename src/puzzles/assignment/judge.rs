//! Runs a script's rules on assignments that are only partly made.
//!
//! A rule is handed a proxy for the map, which notes each key that is read and stops the rule at
//! the first that is unset. A rule that fails on it in any other way, as `values(v)` does, is put
//! off until there is a real map.

use std::cell::RefCell;
use std::rc::Rc;

use super::{Assignment, Numbering, Values};
use crate::kernels::constraints::{Judge, UNSET, Verdict};
use crate::report::{Error, Result, did_you_mean};
use crate::value::{Cx, Kind, Object, Value, brief, data};

#[derive(Default)]
struct Trial {
    values: Vec<u32>,
    reads: Vec<usize>,
    /// For each key, the last trial that read it.
    last_read: Vec<u64>,
    number: u64,
    /// Why the rule's own result is not to be believed.
    halt: Option<Halt>,
}

enum Halt {
    Waits(Verdict),
    NoSuchKey,
}

struct MapProxy {
    keys: Rc<Numbering>,
    values: Rc<Values>,
    trial: Rc<RefCell<Trial>>,
}

impl Object for MapProxy {
    fn kind(&self) -> Kind {
        Kind::Map
    }

    fn describe(&self) -> String {
        // Whatever shows the map depends on all of it.
        self.trial.borrow_mut().halt.get_or_insert(Halt::Waits(Verdict::NeedsAll));
        "assignment in the making".to_owned()
    }

    fn contains(&self, cx: Cx, key: &Value) -> Result<bool> {
        Ok(self.keys.contains(&*data::as_data(cx, key)?))
    }

    fn has_key(&self, key: &Value) -> bool {
        self.keys.contains(key)
    }

    fn index(&self, name: &Value) -> Result<Value> {
        let mut trial = self.trial.borrow_mut();
        let Some(key) = self.keys.get_index_of(name) else {
            trial.halt.get_or_insert(Halt::NoSuchKey);
            let names = self.keys.iter().filter_map(Value::as_str);
            let hint = name.as_str().and_then(|name| did_you_mean(name, names));
            let error = Error::new(format!("the assignment has no key {}", brief(name)));
            return Err(error.maybe_hint(hint));
        };
        let value = trial.values[key];
        if value == UNSET {
            trial.halt.get_or_insert(Halt::Waits(Verdict::Needs(key)));
            // The error only stops the rule; `halt` says why.
            return Err(Error::new(String::new()));
        }
        if trial.halt.is_none() && trial.last_read[key] != trial.number {
            trial.last_read[key] = trial.number;
            trial.reads.push(key);
        }
        Ok(self.values.of(key, value).clone())
    }
}

pub struct ScriptJudge<'a> {
    cx: Cx<'a>,
    puzzle: &'a Assignment,
    proxy: Value,
    trial: Rc<RefCell<Trial>>,
}

impl<'a> ScriptJudge<'a> {
    pub fn new(cx: Cx<'a>, puzzle: &'a Assignment) -> Self {
        let trial = Rc::<RefCell<Trial>>::default();
        let proxy = MapProxy {
            keys: puzzle.keys.clone(),
            values: puzzle.values.clone(),
            trial: trial.clone(),
        };
        Self { cx, puzzle, proxy: Value::object(proxy), trial }
    }
}

impl Judge for ScriptJudge<'_> {
    type Error = Error;

    fn judge_part(
        &mut self,
        rule: usize,
        values: &[u32],
        reads: &mut Vec<usize>,
    ) -> Result<Verdict> {
        let rule = &self.puzzle.rules[rule];
        let mut trial = self.trial.borrow_mut();
        values.clone_into(&mut trial.values);
        trial.reads.clear();
        trial.last_read.resize(values.len(), 0);
        trial.number += 1;
        // The proxy borrows the trial while the rule runs.
        drop(trial);
        let caught = *self.cx.caught_errors();
        let result = self.cx.holds(&rule.test, std::slice::from_ref(&self.proxy));
        // An error that the rule caught may have come of the proxy alone.
        let is_trusted = *self.cx.caught_errors() == caught;
        let mut trial = self.trial.borrow_mut();
        std::mem::swap(reads, &mut trial.reads);
        match (result, trial.halt.take()) {
            (Err(error), _) if !error.is_catchable() => Err(error),
            (Err(error), Some(Halt::NoSuchKey)) if is_trusted => {
                Err(rule.blame(error, &self.puzzle.map_of(values)))
            }
            (_, Some(Halt::Waits(verdict))) => Ok(verdict),
            (Ok(holds), None) if is_trusted => {
                Ok(if holds { Verdict::Holds } else { Verdict::Broken })
            }
            _ => Ok(Verdict::NeedsAll),
        }
    }

    fn judge_whole(&mut self, rule: usize, values: &[u32]) -> Result<bool> {
        self.puzzle.rules[rule].holds(self.cx, &self.puzzle.map_of(values))
    }
}
