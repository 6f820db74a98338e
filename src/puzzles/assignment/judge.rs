//! Runs the opaque rules, on assignments that are whole or only partly made.
//!
//! A rule is handed a proxy for the assignment, which notes each key that is read and stops the
//! rule at the first that is unset. A rule that fails on it in any other way, as `values(v)` does,
//! is put off until there is a real one.

use std::cell::RefCell;
use std::rc::Rc;

use super::Keys;
use super::encoded::{Encoded, while_encoding, while_encoding_keys};
use crate::interp;
use crate::kernels::constraints::{Judge, Objection, UNSET, Verdict};
use crate::limits::{Stop, Stopwatch};
use crate::report::{Error, Result, fail};
use crate::rules::{Obstacle, ObstacleKind};
use crate::value::{Cx, Kind, Object, Value, brief, relations};

const CALLS_PER_LOOK_AT_CLOCK: u64 = 16;
const LONGEST_QUOTATION: usize = 60;

/// What it means if a rule raises on an assignment on which none is false.
#[derive(Clone, Copy, PartialEq)]
pub enum Errors {
    Raise,
    /// Only some of the rules are in force, so nothing. A rule that does not end soon is passed
    /// over too, since one that is left out may have guarded it.
    Ignore,
}

#[derive(Default)]
struct Trial {
    positions: Vec<u32>,
    reads: Vec<usize>,
    /// For each key, the last trial that read it.
    last_read: Vec<u64>,
    number: u64,
    /// Why the rule's own result is not to be believed.
    halt: Option<Verdict>,
    /// The rule has kept the proxy, which now never changes.
    is_kept: bool,
}

struct Proxy {
    keys: Rc<Keys>,
    trial: Rc<RefCell<Trial>>,
}

impl Proxy {
    fn for_keys(keys: &Rc<Keys>) -> (Value, Rc<RefCell<Trial>>) {
        let trial = Rc::<RefCell<Trial>>::default();
        (Value::object(Self { keys: keys.clone(), trial: trial.clone() }), trial)
    }

    /// The error only stops the rule.
    fn halt<T>(&self, verdict: Verdict) -> Result<T> {
        let mut trial = self.trial.borrow_mut();
        if trial.is_kept {
            fail!("a rule has kept this assignment while it was only partly made";
                "keep the values that you need, as in `seen.push([v.x, v.y])`");
        }
        trial.halt.get_or_insert(verdict);
        Err(Error::new(String::new()))
    }
}

impl Object for Proxy {
    fn kind(&self) -> Kind {
        if self.keys.board().is_some() { Kind::Board } else { Kind::Map }
    }

    fn describe(&self) -> String {
        // Whatever shows the assignment depends on all of it.
        let mut trial = self.trial.borrow_mut();
        trial.halt.get_or_insert(Verdict::NeedsAll);
        format!("partial assignment {}", brief(&self.keys.part(&trial.positions)))
    }

    fn contains(&self, cx: Cx, key: &Value) -> Result<bool> {
        match self.keys.board() {
            Some(board) => relations::contains(cx, &board.clone().into(), key),
            None => Ok(self.has_key(&*crate::value::data::as_data(cx, key)?)),
        }
    }

    fn has_key(&self, key: &Value) -> bool {
        // What has not the form of a cell is an error, to which `index` leads.
        let is_no_cell = self.keys.board().is_some_and(|board| board.find(key).is_err());
        is_no_cell || self.keys.find(key).is_some()
    }

    fn index(&self, name: &Value) -> Result<Value> {
        // On a board a string may be a cell or a field, which look alike here.
        let is_ambiguous = self.keys.board().is_some() && name.as_str().is_some();
        let Some(key) = self.keys.find(name).filter(|_| !is_ambiguous) else {
            return self.halt(Verdict::NeedsAll);
        };
        let position = self.trial.borrow().positions[key];
        if position == UNSET {
            return self.halt(Verdict::Needs(key));
        }
        let mut trial = self.trial.borrow_mut();
        if trial.halt.is_none() && trial.last_read[key] != trial.number {
            trial.last_read[key] = trial.number;
            trial.reads.push(key);
        }
        Ok(self.keys.value(key, position).clone())
    }
}

pub struct ScriptJudge<'a> {
    pub cx: Cx<'a>,
    encoded: &'a Encoded,
    errors: Errors,
    proxy: Value,
    trial: Rc<RefCell<Trial>>,
    /// The rules on which the proxy has failed, though every key was set.
    needs_whole: Vec<usize>,
    /// Until the note has been given.
    stopwatch: Option<Stopwatch>,
    calls: u64,
}

/// The expression that makes a rule opaque, with its place and what is wrong with it.
pub fn explain_obstacle(cx: Cx, obstacle: &Obstacle) -> Result<String> {
    let why = match obstacle.kind {
        ObstacleKind::Effect => "has an effect, or can only be run on known values",
        ObstacleKind::TooManyCases => "has too many cases to be worked out beforehand",
        ObstacleKind::TooLong => "goes on too long to be worked out beforehand",
    };
    let Some(span) = obstacle.span else { return Ok(format!("it {why}")) };
    let source = interp::sources(cx)?.get(span.source).clone();
    let text = source.slice(span);
    let shown: String =
        text.lines().next().unwrap_or_default().chars().take(LONGEST_QUOTATION).collect();
    let more = if shown.len() < text.len() { " ..." } else { "" };
    let line = source.line_number(span.start as usize);
    Ok(format!("`{shown}{more}`, at {}:{line}, {why}", source.name()))
}

impl<'a> ScriptJudge<'a> {
    pub fn new(cx: Cx<'a>, encoded: &'a Encoded, errors: Errors) -> Self {
        let (proxy, trial) = Proxy::for_keys(&encoded.keys);
        let stopwatch = Some(Stopwatch::start());
        Self { cx, encoded, errors, proxy, trial, needs_whole: Vec::new(), stopwatch, calls: 0 }
    }

    fn has_obstacle(&self, rule: usize, kind: ObstacleKind) -> bool {
        self.encoded.obstacles[rule].as_ref().is_some_and(|it| it.kind == kind)
    }

    fn may_not_end(&self, rule: usize) -> bool {
        self.has_obstacle(rule, ObstacleKind::TooLong)
    }

    /// Once the search has lasted a while, tells what makes it slow.
    fn note_if_slow(&mut self, rule: usize) -> Result<()> {
        self.calls += 1;
        if self.calls.is_multiple_of(CALLS_PER_LOOK_AT_CLOCK)
            && self.stopwatch.take_if(|stopwatch| stopwatch.has_passed_a_second()).is_some()
            && let Some(obstacle) = &self.encoded.obstacles[rule]
        {
            let name = self.encoded.rules[rule].described(&self.encoded.keys);
            let why = explain_obstacle(self.cx, obstacle)?;
            self.cx
                .host()
                .note(&format!("{name} is tested on one candidate at a time, since {why}"));
        }
        Ok(())
    }

    fn with_proxy(
        &mut self,
        rule: usize,
        positions: &[u32],
        reads: &mut Vec<usize>,
    ) -> Result<Verdict> {
        if self.encoded.keeps_argument[rule].get() {
            reads.clear();
            return Ok(Verdict::NeedsAll);
        }
        self.note_if_slow(rule)?;
        let mut trial = self.trial.borrow_mut();
        positions.clone_into(&mut trial.positions);
        trial.reads.clear();
        trial.last_read.resize(positions.len(), 0);
        trial.number += 1;
        // The proxy borrows the trial while the rule runs.
        drop(trial);
        let caught = *self.cx.caught_errors();
        let result = self.encoded.rules[rule].call(self.cx, &self.proxy);
        // An error that the rule caught may have come of the proxy alone.
        let is_trusted = *self.cx.caught_errors() == caught;
        let mut trial = self.trial.borrow_mut();
        std::mem::swap(reads, &mut trial.reads);
        let halt = trial.halt.take();
        let is_kept = matches!(&self.proxy, Value::Object(it) if Rc::strong_count(it) > 1);
        trial.is_kept = is_kept;
        drop(trial);
        if is_kept {
            (self.proxy, self.trial) = Proxy::for_keys(&self.encoded.keys);
            // Without an effect, only garbage can be holding it.
            self.encoded.keeps_argument[rule].set(self.has_obstacle(rule, ObstacleKind::Effect));
        }
        match (result, halt) {
            (Err(error), _) if !error.is_catchable() => Err(error),
            (_, Some(verdict)) => Ok(verdict),
            (Ok(holds), None) if is_trusted => {
                Ok(if holds { Verdict::Holds } else { Verdict::Broken })
            }
            _ => Ok(Verdict::NeedsAll),
        }
    }
}

impl Judge for ScriptJudge<'_> {
    type Error = Error;

    fn judge_part(
        &mut self,
        rule: usize,
        positions: &[u32],
        reads: &mut Vec<usize>,
    ) -> Result<Verdict> {
        if self.may_not_end(rule) {
            reads.clear();
            return Ok(Verdict::NeedsAll);
        }
        self.with_proxy(rule, positions, reads)
    }

    fn objection(&mut self, rules: &[usize], positions: &[u32]) -> Result<Option<Objection>> {
        let Encoded { keys, rules: all_rules, translator, .. } = self.encoded;
        let (doubtful, others): (Vec<_>, Vec<_>) =
            rules.iter().partition(|&&it| self.may_not_end(it));
        let mut answer = None;
        let mut first_error = None;
        for number in others.into_iter().chain(doubtful) {
            let rule = &all_rules[number];
            let everything =
                || Some(Objection { rule: number, keys: (0..positions.len()).collect() });
            if self.may_not_end(number) && (self.errors == Errors::Ignore || first_error.is_some())
            {
                let answer = answer.get_or_insert_with(|| keys.answer(positions));
                let mut translator =
                    translator.as_ref().expect("it is kept for such rules").borrow_mut();
                match &rule.test {
                    super::Test::Function(test) if translator.refutes(test, answer)? => {
                        return Ok(everything());
                    }
                    _ => continue,
                }
            }
            if !self.needs_whole.contains(&number) {
                let mut reads = Vec::new();
                match self.with_proxy(number, positions, &mut reads)? {
                    Verdict::Holds => continue,
                    Verdict::Broken => return Ok(Some(Objection { rule: number, keys: reads })),
                    Verdict::Needs(_) | Verdict::NeedsAll => self.needs_whole.push(number),
                }
            }
            self.note_if_slow(number)?;
            let answer = answer.get_or_insert_with(|| keys.answer(positions));
            match rule.call(self.cx, answer) {
                Ok(true) => {}
                Ok(false) => return Ok(everything()),
                Err(error) if !error.is_catchable() => return Err(error),
                Err(error) => {
                    _ = first_error.get_or_insert_with(|| rule.blame(error, keys, answer))
                }
            }
        }
        first_error.filter(|_| self.errors == Errors::Raise).map_or(Ok(None), Err)
    }

    fn stopped_in(&self, rule: usize, stop: Stop) -> Error {
        match self.encoded.rules.get(rule) {
            Some(rule) => while_encoding(stop.into(), rule, &self.encoded.keys),
            None => stop.into(),
        }
    }

    fn stopped_in_keys(&self, stop: Stop) -> Error {
        while_encoding_keys(stop, &self.encoded.keys)
    }
}
