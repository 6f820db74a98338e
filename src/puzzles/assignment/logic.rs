//! What follows from the rules: whether the solution is unique, what is forced, the steps to it,
//! and the clues that it needs.

use std::rc::Rc;

use super::encoded::{Claim, Encoded, Wanted};
use super::judge::Errors;
use super::{Assignment, Rule, Test};
use crate::kernels::constraints::{self, Clues, Deduction, Deductions, Search, UNSET, Unfit};
use crate::puzzles::{Puzzle, Reasons};
use crate::report::{Error, Result, fail, listed};
use crate::value::{Cx, Map, Sequence, Value, ValueIter, brief, data, iter_of, iter_with};

/// A frozen puzzle's steps.
struct Steps(Rc<Assignment>);

/// For each key, its position if all the solutions agree on it.
type SharedPositions = Vec<Option<u32>>;

impl Sequence for Steps {
    fn iter(&self, cx: Cx) -> Result<Box<dyn ValueIter>> {
        let puzzle = self.0.clone();
        let Some((encoded, mut steps)) = puzzle.begin_deductions(cx)? else {
            return Ok(iter_of([]));
        };
        Ok(iter_with(move |cx| {
            let step =
                puzzle.within(cx, |cx| steps.next(&mut encoded.judge(cx, Errors::Ignore)))?;
            Ok(step.map(|step| shown(&encoded, &step)))
        }))
    }
}

fn no_solution(consequence: &str) -> Error {
    Error::new(format!("the puzzle has no solution, so {consequence}"))
        .hint("`explain(p)` names rules that cannot hold together")
}

pub(super) fn sentence(encoded: &Encoded, step: &Deduction) -> String {
    const MOST_NAMED: usize = 8;
    let keys = &encoded.keys;
    let key = keys.name(step.key as usize);
    let rules = step.rules.iter().take(MOST_NAMED);
    let mut words: Vec<_> = rules.map(|&rule| encoded.rules[rule].described(keys)).collect();
    if step.rules.len() > MOST_NAMED {
        words[MOST_NAMED - 1] = format!("{} other rules", step.rules.len() + 1 - MOST_NAMED);
    }
    let name = key.as_str().map_or_else(|| brief(key), str::to_owned);
    let verb = if step.is_placed { "must be" } else { "cannot be" };
    let reason = match words.is_empty() {
        true => "its only value".to_owned(),
        false => format!("by {}", listed(words, "and")),
    };
    format!("{name} {verb} {}, {reason}.", brief(keys.value(step.key as usize, step.position)))
}

fn shown(encoded: &Encoded, step: &Deduction) -> Value {
    let keys = &encoded.keys;
    Value::record([
        ("key", keys.name(step.key as usize).clone()),
        ("value", keys.value(step.key as usize, step.position).clone()),
        ("placed", step.is_placed.into()),
        ("because", Value::list(step.rules.iter().map(|&rule| encoded.rules[rule].label()))),
        ("text", sentence(encoded, step).into()),
    ])
}

impl Assignment {
    pub fn is_unique(&self, cx: Cx) -> Result<bool> {
        if self.obstacle(cx)?.is_some() {
            return Ok(false);
        }
        let encoded = self.encoded(cx)?;
        encoded.refuse_errors(cx, Claim::Selective)?;
        let mut found = Vec::new();
        if encoded.problem.has_opaque_rules() {
            let mut search = Search::new(&encoded.problem, encoded.oracle.take(), cx.budget())?;
            let judge = &mut encoded.judge(cx, Errors::Raise);
            while found.len() < 2
                && let Some(solution) = search.next(judge)?
            {
                found.push(solution.to_vec());
            }
        } else {
            let mut solver = encoded.solver(cx)?;
            while found.len() < 2 && solver.solve(&[], &mut encoded.judge(cx, Errors::Raise))? {
                found.push(solver.assignment.clone());
                solver.exclude(&found[0])?;
            }
        }
        for solution in &found {
            encoded.answer(cx, solution)?;
        }
        Ok(found.len() == 1)
    }

    /// `None` if nothing is forced but the givens.
    pub(super) fn begin_deductions(&self, cx: Cx) -> Result<Option<(Rc<Encoded>, Deductions)>> {
        let Some((encoded, mut goals)) = self.shared_positions(cx)? else {
            return Err(no_solution("there is nothing to deduce"));
        };
        for (key, goal) in goals.iter_mut().enumerate() {
            goal.take_if(|_| self.keys().is_given(key));
        }
        if goals.iter().all(Option::is_none) {
            return Ok(None);
        }
        let steps = Deductions::new(encoded.model.clone(), goals, cx.budget())?;
        Ok(Some((encoded, steps)))
    }

    /// `None` if there is no solution.
    fn shared_positions(&self, cx: Cx) -> Result<Option<(Rc<Encoded>, SharedPositions)>> {
        if self.obstacle(cx)?.is_some() {
            return Ok(None);
        }
        let encoded = self.encoded(cx)?;
        let shared = self.within(cx, |cx| {
            encoded.refuse_errors(cx, Claim::Selective)?;
            let mut solver = encoded.solver(cx)?;
            let shared = constraints::forced(&mut solver, &mut encoded.judge(cx, Errors::Raise))?;
            if shared.is_some() {
                encoded.answer(cx, &solver.assignment)?;
            }
            Ok(shared)
        })?;
        Ok(shared.map(|shared| (encoded, shared)))
    }

    /// In a part of a board, an empty cell must not be taken for a cell that holds `none`.
    fn refuse_empty_values(&self, verb: &str) -> Result<()> {
        let keys = self.keys();
        if keys.board().is_some()
            && keys.domains.iter().any(|it| it.position(&Value::None).is_some())
        {
            fail!("`{verb}` leaves cells empty, and this board has `none` among its values";
                "use another value for an empty cell, such as 0 or \"-\"");
        }
        Ok(())
    }

    pub fn forced(&self, cx: Cx) -> Result<Option<Value>> {
        self.refuse_empty_values("forced")?;
        let Some((_, shared)) = self.shared_positions(cx)? else { return Ok(None) };
        let positions: Vec<_> = shared.into_iter().map(|it| it.unwrap_or(UNSET)).collect();
        Ok(Some(self.keys().part(&positions)))
    }

    pub fn deductions(self: Rc<Self>, cx: Cx) -> Result<Value> {
        Ok(Value::lazy(Steps(self.frozen(cx)?)))
    }

    pub fn minimal_clues(&self, cx: Cx, clues: &Value) -> Result<Value> {
        if self.obstacle(cx)?.is_some() {
            return Err(no_solution("no clues can make it unique"));
        }
        match clues {
            Value::Map(rules) if !rules.is_empty() && rules.values().all(Value::is_function) => {
                self.minimal_rules(cx, rules)
            }
            Value::List(rules) if rules.iter().any(Value::is_function) => {
                let error = Error::new("clues that are rules need names")
                    .hint("give a map, as in `{\"odd\": v => v.x % 2 == 1}`");
                Err(error.in_argument("clues"))
            }
            _ => self.minimal_givens(cx, clues),
        }
    }

    fn minimal_givens(&self, cx: Cx, clues: &Value) -> Result<Value> {
        self.refuse_empty_values("minimal_clues")?;
        let unfit = |text: &str| {
            Error::new("the clues do not fit the puzzle").note(text).in_argument("clues")
        };
        let clues = data::as_data(cx, clues).map_err(|error| error.in_argument("clues"))?;
        let positions =
            self.keys().positions_in_part(&clues).map_err(|fault| unfit(&fault.text))?;
        if !positions.contains(&UNSET)
            && let Some(fault) = self.fault(cx, &clues)?
        {
            return Err(unfit(&fault.text));
        }
        let givens = (0..).zip(positions).filter(|&(_, position)| position != UNSET);
        let givens: Vec<_> = givens.collect();
        let encoded = self.encoded(cx)?;
        encoded.refuse_errors(cx, Claim::Selective)?;
        let mut kept = vec![UNSET; self.keys().len()];
        for number in needed(cx, &encoded, &Clues::Givens(givens.clone()), givens.len())? {
            let (key, position) = givens[number];
            kept[key as usize] = position;
        }
        Ok(match self.keys().part(&kept) {
            Value::Board(clues) => super::keys::with_givens_shown(clues).into(),
            clues => clues,
        })
    }

    fn minimal_rules(&self, cx: Cx, clues: &Map) -> Result<Value> {
        let rule = |(name, test): (&Value, &Value)| Rule::named(name, Test::Function(test.clone()));
        let rules: Vec<_> = clues.iter().map(rule).collect();
        let encoded = Encoded::new(cx, &self.statement, &rules, Wanted::All)?;
        let all = encoded.rules.len();
        let first = all - rules.len();
        encoded.refuse_errors_of(cx, first, Claim::Selective)?;
        encoded.refuse_errors_of(cx, all, Claim::Selective)?;
        let kept =
            needed(cx, &encoded, &Clues::Rules(encoded.model.clone(), first..all), rules.len())?;
        let entry =
            |number: usize| (rules[number].label(), rules[number].function().cloned().into());
        Ok(kept.into_iter().map(entry).collect::<Map>().into())
    }
}

/// The numbers of the clues that stay, of so many, when they are dropped in a random order.
fn needed(cx: Cx, encoded: &Encoded, clues: &Clues, count: usize) -> Result<Vec<usize>> {
    let mut order: Vec<_> = (0..count).collect();
    cx.random().shuffle(&mut order);
    let solver = encoded.solver(cx)?;
    let judge = &mut encoded.judge(cx, Errors::Ignore);
    constraints::needed_clues(solver, clues, &order, judge)?.map_err(|unfit| {
        let error = match unfit {
            Unfit::NoSolution if encoded.best.is_some() => {
                Error::new("no best solution of the puzzle agrees with all the clues")
                    .note("the best value is that of the puzzle without the clues")
            }
            Unfit::NoSolution => Error::new("no solution of the puzzle agrees with all the clues"),
            Unfit::SeveralSolutions => {
                Error::new("even all the clues leave more than one solution")
                    .hint("`forced` shows what they settle")
            }
        };
        error.in_argument("clues")
    })
}
