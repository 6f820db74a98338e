//! A puzzle's rules as a circuit, with the variables as they are at one moment; and, if it has an
//! objective, with the best value as one more rule.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use super::judge::{Errors, ScriptJudge};
use super::{Aim, Keys, Name, Rule, Statement, Test};
use crate::kernels::Outcome;
use crate::kernels::circuit::{Int, Truth};
use crate::kernels::constraints::{
    self, Goal, Model, Optimum, Problem, Rule as Form, Search, Solver,
};
use crate::kernels::share::{Portion, Share};
use crate::limits::{Score, Stop, Unit};
use crate::report::{Cause, Error, Result, counted};
use crate::rules::{Objective, Obstacle, ObstacleKind, Translator, Unknowns};
use crate::value::{Cx, Value, brief, number, shortened};

/// How far the solutions are gone through to see whether an opaque rule raises, in the search's
/// units of work and in solutions.
const MOST_WORK_FOR_ERRORS: u64 = 1 << 24;
const MOST_SOLUTIONS_FOR_ERRORS: usize = 10_000;

/// How a claim about all the solutions was come to.
#[derive(Clone, Copy, PartialEq)]
pub enum Claim {
    /// Every candidate was shown to the opaque rules.
    Exhaustive,
    /// Most were passed over.
    Selective,
}

/// Which solutions a verb will ask for, where there is an objective.
#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    One,
    All,
}

pub struct Encoded {
    pub keys: Rc<Keys>,
    /// The puzzle's, then its objective, and then any that are being tried as clues.
    pub rules: Vec<Rule>,
    /// For each of those that is opaque, why.
    pub obstacles: Vec<Option<Obstacle>>,
    /// For each, whether it was seen to store what it is given, which must then be no proxy.
    pub keeps_argument: Vec<Cell<bool>>,
    pub model: Model,
    /// Without the clues.
    pub problem: Problem,
    /// A best solution, and a solver that has only such.
    pub best: Option<Vec<u32>>,
    pub oracle: Cell<Option<Solver>>,
    /// For rules that may not end.
    pub translator: Option<RefCell<Translator>>,
    is_free_of_errors: Cell<bool>,
}

/// The puzzle's assignment, in which each key has the unknown of the key that `source` gives it.
pub fn unknowns(keys: &Keys, translator: &Translator, source: impl Fn(usize) -> usize) -> Unknowns {
    let mut names = vec![Vec::new(); keys.len()];
    for key in 0..keys.len() {
        names[source(key)].push(keys.name(key).clone());
    }
    Unknowns { whole: keys.filled(|key| translator.key(source(key)).clone()), names }
}

/// A limit that is met while a rule is encoded names that rule.
pub fn while_encoding(error: Error, rule: &Rule, keys: &Keys) -> Error {
    match error.cause {
        Cause::Stopped(_) => error.note(format!("{} was being encoded", rule.described(keys))),
        _ => error,
    }
}

/// No one rule is to blame for a limit that is met by the values of the keys.
pub fn while_encoding_keys(stop: Stop, keys: &Keys) -> Error {
    let values: usize = keys.domains.iter().map(|domain| domain.values.len()).sum();
    let [keys, values] = [counted(keys.len(), keys.noun()), counted(values, "value")];
    Error::from(stop).note(format!("{keys}, with {values} in all, were being encoded"))
}

/// The rule is no objective.
pub fn translate(
    translator: &mut Translator,
    rule: &Rule,
    keys: &Keys,
    unknowns: &mut Unknowns,
) -> Result<std::result::Result<Form, Obstacle>> {
    let value = |key: usize| keys.value_in(&unknowns.whole, key).expect("it has every key").clone();
    let values = |group: &[usize]| group.iter().map(|&key| value(key)).collect::<Vec<_>>();
    let holds = match &rule.test {
        Test::Function(test) => {
            return translator
                .rule(test, unknowns)
                .map_err(|error| while_encoding(error, rule, keys));
        }
        Test::Distinct(group) => translator.distinct(values(group)),
        Test::Sum(group, total) => Ok(translator.add_up_to(&values(group), *total)),
        Test::Occurs(wanted, times) => {
            translator.occurs(wanted, *times, (0..keys.len()).map(value).collect())
        }
        Test::Score(..) => unreachable!("an objective is translated apart"),
    };
    Ok(Ok(Form::plain(holds.map_err(|error| while_encoding(error, rule, keys))?)))
}

impl Encoded {
    /// No key is without values.
    pub fn new(cx: Cx, statement: &Statement, clues: &[Rule], wanted: Wanted) -> Result<Self> {
        let keys = &statement.keys;
        let mut translator = Translator::new(cx, &keys.domains, &keys.codes)?;
        let mut unknowns = unknowns(keys, &translator, |key| key);
        let mut rules = statement.rules.clone();
        rules.extend(statement.objective.iter().map(|(aim, function)| Rule {
            name: Name::Objective(*aim),
            test: Test::Score(function.clone(), None),
        }));
        let own_rules = rules.len();
        rules.extend_from_slice(clues);
        let mut objective = None;
        let mut forms = Vec::new();
        let mut obstacles = Vec::new();
        for rule in &rules {
            let form = match (&rule.name, &rule.test) {
                (Name::Objective(aim), Test::Score(function, _)) => {
                    let translated = translator.objective(function, &mut unknowns);
                    translated.map_err(|error| while_encoding(error, rule, keys))?.map(|mut it| {
                        let circuit = translator.circuit();
                        let signed =
                            if *aim == Aim::Maximize { circuit.negative(it.term) } else { it.term };
                        it.term = circuit.flat(signed);
                        Form::Encoded { holds: Truth::TRUE, raises: objective.insert(it).raises }
                    })
                }
                _ => translate(&mut translator, rule, keys, &mut unknowns)?,
            };
            forms.push(*form.as_ref().unwrap_or(&Form::Opaque));
            obstacles.push(form.err());
        }
        let circuit = Arc::new(std::mem::take(translator.circuit()));
        let may_not_end = obstacles.iter().flatten().any(|it| it.kind == ObstacleKind::TooLong);
        // Whatever it remembers is of the circuit that was taken, so it is made anew.
        let translator = may_not_end.then(|| Translator::new(cx, &[], &keys.codes)).transpose()?;
        let own = Model { circuit: circuit.clone(), rules: forms[..own_rules].to_vec() };
        let mut this = Self {
            keys: keys.clone(),
            keeps_argument: vec![Cell::new(false); rules.len()],
            rules,
            obstacles,
            problem: own.problem(cx.budget()).map_err(|stop| while_encoding_keys(stop, keys))?,
            model: Model { circuit, rules: forms },
            best: None,
            oracle: Cell::new(None),
            translator: translator.map(RefCell::new),
            is_free_of_errors: Cell::new(false),
        };
        if let Some((aim, _)) = statement.objective {
            this.optimize(cx, own_rules - 1, aim, objective, wanted)?;
        }
        Ok(this)
    }

    pub fn judge<'a>(&'a self, cx: Cx<'a>, errors: Errors) -> ScriptJudge<'a> {
        ScriptJudge::new(cx, self, errors)
    }

    /// Finds the best value, and makes it the rule at `number`.
    fn optimize(
        &mut self,
        cx: Cx,
        number: usize,
        aim: Aim,
        objective: Option<Objective>,
        wanted: Wanted,
    ) -> Result<()> {
        let budget = cx.budget().clone();
        budget.report(0, None, Unit::DeadEnds(None));
        let mut best: Option<(Value, Vec<u32>)> = None;
        let mut on_better = |score: Value, positions: &[u32]| {
            let done = budget.progress().map_or(0, |progress| progress.done);
            let shown = number::to_float(&score).ok().map(Score::new);
            budget.report(done, None, Unit::DeadEnds(shown));
            best = Some((score, positions.to_vec()));
        };
        let optimum = match &objective {
            Some(Objective { term, ranked, .. }) => {
                let mut on_better = |positions: &[u32], least: Int| {
                    let value = if aim == Aim::Maximize { -least } else { least };
                    on_better(
                        ranked.as_ref().map_or(value.into(), |it| it[value as usize].clone()),
                        positions,
                    );
                };
                let judge = &mut self.judge(cx, Errors::Raise);
                let outcome = constraints::minimize(
                    &self.problem,
                    Goal { wants_ties: wanted == Wanted::All, ..Goal::least(*term) },
                    &mut on_better,
                    judge,
                    &budget,
                );
                outcome.map(|outcome| {
                    if let Outcome::Found(optimum) = outcome { Some(optimum) } else { None }
                })
            }
            None => self.score_every_solution(cx, number, aim, &mut on_better).map(|()| None),
        };
        let claim = if objective.is_some() { Claim::Selective } else { Claim::Exhaustive };
        let checked = optimum
            .and_then(|optimum| self.refuse_errors_of(cx, number + 1, claim).map(|()| optimum));
        let optimum = checked.map_err(|error| match (&best, error.cause) {
            (Some((score, positions)), Cause::Stopped(_)) => {
                let answer = shortened(&self.keys.answer(positions), 2000);
                error.note(format!("the best so far is {}, at {answer}", brief(score)))
            }
            _ => error,
        })?;
        let mut circuit = (*self.model.circuit).clone();
        let is_best = match (&objective, optimum.as_ref()) {
            (Some(objective), Some(best)) => !circuit.at_least(objective.term, best.least + 1),
            _ => Truth::of(best.is_some()),
        };
        self.model.circuit = Arc::new(circuit);
        if let Some(domains) = optimum.as_ref().and_then(|optimum| optimum.domains.clone()) {
            self.problem.narrow_to(domains);
        }
        self.problem = self.problem.with(&self.model.circuit, is_best, number, &budget)?;
        if let Some(Optimum { mut solver, .. }) = optimum {
            if let Some(solver) = &mut solver {
                solver.follow(&self.model.circuit);
            }
            self.oracle.set(solver);
            if let Form::Encoded { holds, .. } = &mut self.model.rules[number] {
                *holds = is_best;
            }
        }
        let (score, positions) = best.unzip();
        if let Test::Score(_, best) = &mut self.rules[number].test {
            *best = score;
        }
        self.best = positions;
        Ok(())
    }

    /// For an objective that is opaque.
    fn score_every_solution(
        &self,
        cx: Cx,
        number: usize,
        aim: Aim,
        on_better: &mut dyn FnMut(Value, &[u32]),
    ) -> Result<()> {
        let function = self.rules[number].function().expect("an objective is a function");
        let mut search = Search::new(&self.problem, None, cx.budget())?;
        let mut best = None;
        let mut judge = self.judge(cx, Errors::Raise);
        while let Some(positions) = search.next(&mut judge)? {
            let score = Rule::score(judge.cx, function, &self.keys.answer(positions))?;
            if best
                .as_ref()
                .is_none_or(|best| if aim == Aim::Minimize { score < *best } else { score > *best })
            {
                on_better(score.clone(), positions);
                best = Some(score);
            }
        }
        Ok(())
    }

    /// The solver that has found the optimum, or a new one.
    pub fn solver(&self, cx: Cx) -> Result<Solver> {
        let budget = cx.budget().clone();
        budget.report(0, None, Unit::DeadEnds(None));
        let new = || Solver::new(&self.problem, None, &self.judge(cx, Errors::Raise), &budget);
        self.oracle.take().map_or_else(new, Ok)
    }

    pub fn count(&self, cx: Cx, share: Share) -> Result<Portion> {
        self.refuse_errors(cx, Claim::Exhaustive)?;
        let budget = cx.budget().clone();
        let judge = &mut self.judge(cx, Errors::Raise);
        constraints::count(&self.problem, self.oracle.take(), share, judge, &budget)
    }

    /// A solution as a script's value, once the functions themselves have agreed to it. The opaque
    /// ones have done so in the search.
    pub fn answer(&self, cx: Cx, positions: &[u32]) -> Result<Value> {
        let answer = self.keys.answer(positions);
        for (rule, obstacle) in self.rules.iter().zip(&self.obstacles) {
            let is_encoded = obstacle.is_none() && rule.function().is_some();
            if is_encoded
                && !rule
                    .call(cx, &answer)
                    .map_err(|error| rule.blame(error, &self.keys, &answer))?
            {
                return Err(self.disagreement(&rule.described(&self.keys), &answer));
            }
        }
        Ok(answer)
    }

    /// The same; or, where a search has ended, `None` unless a rule may raise.
    pub fn answer_or_end(&self, cx: Cx, positions: Option<&[u32]>) -> Result<Option<Value>> {
        match positions {
            Some(positions) => self.answer(cx, positions).map(Some),
            None => self.refuse_errors(cx, Claim::Exhaustive).map(|()| None),
        }
    }

    fn disagreement(&self, who: &str, answer: &Value) -> Error {
        Error::new(format!("{who} does not give what the solver worked out for it"))
            .note(format!("it was given {}", shortened(answer, 400)))
            .hint("this is a fault in Rec; please report it, with the script")
    }

    /// Before a claim about all the solutions: raises the error of a rule, if there is an
    /// assignment on which one raises and none is false.
    pub fn refuse_errors(&self, cx: Cx, claim: Claim) -> Result<()> {
        if !self.is_free_of_errors.get() {
            let own = self.rules.iter().position(|it| matches!(it.name, Name::Objective(_)));
            // With an objective, that was done before it became a rule.
            if own.is_none() {
                self.refuse_errors_of(cx, self.rules.len(), claim)?;
            }
            self.is_free_of_errors.set(true);
        }
        Ok(())
    }

    /// The same for the first so many rules.
    pub fn refuse_errors_of(&self, cx: Cx, rules: usize, claim: Claim) -> Result<()> {
        let budget = cx.budget().clone();
        let model = Model {
            circuit: self.model.circuit.clone(),
            rules: self.model.rules[..rules].to_vec(),
        };
        let judge = &mut self.judge(cx, Errors::Ignore);
        if let Some(positions) = constraints::error_witness(&model, judge, &budget)? {
            let answer = self.keys.answer(&positions);
            let encoded =
                self.rules[..rules].iter().zip(&self.obstacles).filter(|(_, it)| it.is_none());
            for (rule, _) in encoded.filter(|(rule, _)| rule.function().is_some()) {
                rule.call(cx, &answer).map_err(|error| rule.blame(error, &self.keys, &answer))?;
            }
            return Err(self.disagreement("a rule", &answer));
        }
        if claim == Claim::Selective && model.rules.contains(&Form::Opaque) {
            let mut search = Search::new(&model.problem(&budget)?, None, &budget)?;
            let judge = &mut self.judge(cx, Errors::Raise);
            for _ in 0..MOST_SOLUTIONS_FOR_ERRORS {
                if !matches!(search.next_before(MOST_WORK_FOR_ERRORS, judge)?, Outcome::Found(_)) {
                    break;
                }
            }
        }
        Ok(())
    }
}
