//! What a puzzle asks of this layer: unknowns for its keys, and a truth for each of its rules.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::domain::{Codes, Domain};
use super::run::{Flow, Frame, Halt, Obstacle, ObstacleKind, Run};
use super::unknown::{Item, as_truth, from_truth, is_integer};
use crate::interp::Script;
use crate::kernels::circuit::{Circuit, Int, Term, Truth};
use crate::kernels::constraints::Rule;
use crate::limits;
use crate::report::Result;
use crate::value::index::{self, Counting, Key};
use crate::value::{CodeId, Cx, Value, sorting};

/// The steps that one rule may take, and more for each value of each key.
const STEPS: u64 = 4_000_000;
const STEPS_PER_KEY: u64 = 4_000;
const STEPS_PER_VALUE: u64 = 8;
/// Those of a run in which the keys that stood in the way are known.
const STEPS_PER_ROW: u64 = 100_000;
/// How many such runs a rule may have.
const MOST_ROWS: usize = 1 << 13;

/// An assignment whose values are unknown.
pub struct Unknowns {
    /// A map or a board.
    pub whole: Value,
    /// For each key, what indexes it in that: several, where cells are tied together.
    pub names: Vec<Vec<Value>>,
}

/// A number that is to be made least, as an integer.
pub struct Objective {
    pub term: Term,
    pub raises: Truth,
    /// If the numbers are not all integers, the term is a place in this list of them.
    pub ranked: Option<Vec<Value>>,
}

/// What a function gives, and where it raises instead.
struct Outcome {
    result: Value,
    raises: Truth,
}

/// Makes of a function's result what is wanted of it, or raises.
type Finish = fn(&mut Run, Value) -> Flow<Value>;

pub struct Translator {
    run: Run,
    domains: Vec<Rc<Domain>>,
    /// The value of each key.
    keys: Vec<Value>,
    steps: u64,
    rows_left: usize,
    /// The rules that have used up their steps. Others that are written alike then get fewer.
    too_long: FxHashSet<CodeId>,
}

impl Translator {
    /// No domain is empty, and `codes` has numbered their values.
    pub fn new(cx: Cx, domains: &[Rc<Domain>], codes: &Codes) -> Result<Self> {
        let mut run = Run::new(Script::of(cx)?, codes.clone(), cx.budget());
        let mut keys = Vec::new();
        let mut steps = STEPS;
        for domain in domains {
            limits::spend(1)?;
            let term = run.circuit.add_key(domain.numbers.clone());
            keys.push(run.of_sort(domain.sort, term));
            steps += STEPS_PER_KEY + STEPS_PER_VALUE * domain.values.len() as u64;
        }
        let too_long = FxHashSet::default();
        Ok(Self { run, domains: domains.to_vec(), keys, steps, rows_left: 0, too_long })
    }

    pub fn key(&self, key: usize) -> &Value {
        &self.keys[key]
    }

    pub fn circuit(&mut self) -> &mut Circuit {
        &mut self.run.circuit
    }

    pub fn into_circuit(self) -> Circuit {
        self.run.circuit
    }

    /// For work on data, which has no obstacle and no limit but the budget.
    fn plainly(&mut self, work: impl FnOnce(&mut Run) -> Flow<Truth>) -> Result<Truth> {
        self.run.steps_left = u64::MAX;
        work(&mut self.run).map_err(|halt| match halt {
            Halt::Stopped(error) => error,
            _ => limits::Stop::TooLarge("the keys have too many values to be compared").into(),
        })
    }

    /// That these values of keys all differ.
    pub fn distinct(&mut self, values: Vec<Value>) -> Result<Truth> {
        self.plainly(|run| {
            run.all_different(&values.into_iter().map(Item::sure).collect::<Vec<_>>())
        })
    }

    /// That just so many of these values of keys are `wanted`.
    pub fn occurs(&mut self, wanted: &Value, times: usize, values: Vec<Value>) -> Result<Truth> {
        self.plainly(|run| {
            let holders =
                run.holders(wanted, &values.into_iter().map(Item::sure).collect::<Vec<_>>())?;
            let count = run.count_where(holders);
            Ok(run.circuit.equals(count, times as Int))
        })
    }

    /// That these values of keys, which are machine integers, add up to a total.
    pub fn add_up_to(&mut self, values: &[Value], total: i64) -> Truth {
        let terms: Vec<_> =
            values.iter().filter_map(|it| Some((self.run.as_term(it)?, 1))).collect();
        let sum = self.run.circuit.sum(&terms, 0).expect("machine integers leave room");
        self.run.circuit.equals(sum, total.into())
    }

    pub fn rule(
        &mut self,
        test: &Value,
        unknowns: &mut Unknowns,
    ) -> Result<std::result::Result<Rule, Obstacle>> {
        let outcome =
            self.translate(test, unknowns, |run, result| run.truth_of(result).map(from_truth))?;
        Ok(outcome.map(|Outcome { result, raises }| Rule::Encoded {
            holds: as_truth(&result).unwrap_or(Truth::FALSE),
            raises,
        }))
    }

    pub fn objective(
        &mut self,
        function: &Value,
        unknowns: &mut Unknowns,
    ) -> Result<std::result::Result<Objective, Obstacle>> {
        let number: Finish = |run, result| match is_integer(&result) {
            true => Ok(result),
            false => run.tabulate(&[result], |_, row| Ok(row.into_iter().find(Value::is_number))),
        };
        let Outcome { result, raises } = match self.translate(function, unknowns, number)? {
            Ok(outcome) => outcome,
            Err(obstacle) => return Ok(Err(obstacle)),
        };
        let result = if result.is_none() { Value::Int(0) } else { result };
        if let Some(term) = self.run.as_term(&result) {
            return Ok(Ok(Objective { term, raises, ranked: None }));
        }
        self.run.steps_left = self.steps;
        let code = self.run.code_of(&result).ok();
        let Some((code, codes)) =
            code.and_then(|it| Some((it, self.run.circuit.values(it)?.clone())))
        else {
            return Ok(Err(Obstacle {
                kind: ObstacleKind::TooManyCases,
                span: None,
                terms: Vec::new(),
            }));
        };
        let numbers: Vec<_> =
            codes.iter().map(|&code| self.run.codes.value(code).clone()).collect();
        let mut ranked = sorting::sorted_by(&numbers, &numbers, false)?.to_vec();
        ranked.dedup();
        let ranks = numbers.iter().map(|number| ranked.partition_point(|it| it < number) as Int);
        let term = self.run.circuit.table(&[code], ranks.collect());
        Ok(Ok(Objective { term, raises, ranked: Some(ranked) }))
    }

    /// Whether a rule is seen, in a limited number of steps, to be false of a known assignment.
    pub fn refutes(&mut self, test: &Value, answer: &Value) -> Result<bool> {
        self.run.steps_left = STEPS_PER_ROW;
        match self.once(test, answer, |_, result| Ok(result)) {
            Ok(outcome) => Ok(matches!(outcome.result, Value::False)),
            Err(Halt::Stopped(error)) => Err(error),
            Err(_) => Ok(false),
        }
    }

    fn translate(
        &mut self,
        function: &Value,
        unknowns: &mut Unknowns,
        finish: Finish,
    ) -> Result<std::result::Result<Outcome, Obstacle>> {
        let code =
            if let Value::Function(function) = function { Some(function.code) } else { None };
        let is_suspect = code.is_some_and(|code| self.too_long.contains(&code));
        let steps = if is_suspect { self.steps / 32 } else { self.steps };
        self.run.steps_left = steps;
        self.rows_left = MOST_ROWS;
        let mut obstacle = match self.once(function, &unknowns.whole, finish) {
            Err(Halt::Abandoned(obstacle)) => obstacle,
            Err(Halt::Stopped(error)) => return Err(error),
            other => return Ok(Ok(other.ok().expect("`once` has dealt with a path that ends"))),
        };
        self.run.steps_left = steps;
        match self.past(&obstacle, function, unknowns, finish) {
            Ok(outcome) => return Ok(Ok(outcome)),
            Err(Halt::Stopped(error)) => return Err(error),
            Err(Halt::Abandoned(later)) if later.kind == ObstacleKind::TooLong => {
                obstacle.kind = ObstacleKind::TooLong;
            }
            Err(_) => {}
        }
        self.too_long.extend(code.filter(|_| obstacle.kind == ObstacleKind::TooLong));
        Ok(Err(*obstacle))
    }

    /// One run. If it always raises, the result is `none`.
    fn once(&mut self, function: &Value, argument: &Value, finish: Finish) -> Flow<Outcome> {
        let run = &mut self.run;
        run.frame = Frame::default();
        run.raises.clear();
        run.cells.clear();
        let result =
            run.call_value(function, vec![argument.clone()], &[]).and_then(|it| finish(run, it));
        match result {
            Ok(result) => {
                Ok(Outcome { result, raises: run.circuit.any(std::mem::take(&mut run.raises)) })
            }
            Err(Halt::PathEnded) => Ok(Outcome { result: Value::None, raises: Truth::TRUE }),
            Err(halt) => Err(halt),
        }
    }

    /// Tabulates a function over the keys that an obstacle depends on, if those have few values.
    fn past(
        &mut self,
        obstacle: &Obstacle,
        function: &Value,
        unknowns: &mut Unknowns,
        finish: Finish,
    ) -> Flow<Outcome> {
        let keys = self.run.circuit.scope(obstacle.terms.iter().copied());
        let sizes = keys.iter().map(|&key| self.domains[key as usize].values.len());
        let rows = sizes.fold(1, usize::saturating_mul);
        if rows == 1 || rows > self.rows_left || obstacle.kind == ObstacleKind::Effect {
            return Err(Halt::Abandoned(Box::new(obstacle.clone())));
        }
        self.rows_left -= rows;
        self.by_cases(&keys, function, unknowns, finish)
    }

    fn by_cases(
        &mut self,
        keys: &[u32],
        function: &Value,
        unknowns: &mut Unknowns,
        finish: Finish,
    ) -> Flow<Outcome> {
        let Some((&key, rest)) = keys.split_first() else {
            let spare = self.run.steps_left.saturating_sub(STEPS_PER_ROW);
            self.run.steps_left -= spare;
            let outcome = self.once(function, &unknowns.whole, finish);
            self.run.steps_left += spare;
            return match outcome {
                Err(Halt::Abandoned(obstacle)) => self.past(&obstacle, function, unknowns, finish),
                outcome => outcome,
            };
        };
        let mut outcomes = Vec::new();
        for value in &self.domains[key as usize].clone().values {
            unknowns.set(key, value)?;
            let outcome = self.by_cases(rest, function, unknowns, finish);
            unknowns.set(key, &self.keys[key as usize])?;
            outcomes.push(outcome?);
        }
        let index = self.run.circuit.key(key);
        let raises: Vec<_> = outcomes.iter().map(|outcome| from_truth(outcome.raises)).collect();
        let raises = as_truth(&self.run.choose(index, &raises)?).expect("they are truths");
        let filler = outcomes
            .iter()
            .map(|it| it.result.clone())
            .find(|it| !it.is_none())
            .unwrap_or_default();
        let result = |outcome: Outcome| {
            if outcome.result.is_none() { filler.clone() } else { outcome.result }
        };
        let results: Vec<_> = outcomes.into_iter().map(result).collect();
        Ok(Outcome { result: self.run.choose(index, &results)?, raises })
    }
}

impl Unknowns {
    fn set(&mut self, key: u32, value: &Value) -> Flow<()> {
        for name in &self.names[key as usize] {
            let key = Key::Index(name.clone(), Counting::FromStart);
            index::set(&mut self.whole, key, value.clone()).map_err(Halt::Stopped)?;
        }
        Ok(())
    }
}
