//! A random walk: a script's puzzle whose moves are made by chance.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Signed, Zero};

use super::rules::{Rules, in_state};
use super::space::ScriptSpace;
use super::{Codec, UserPuzzle};
use crate::kernels::chance::Walk;
use crate::kernels::search::{self, Space, Successors};
use crate::math::gcd::over_common_denominator;
use crate::math::graph::Graph;
use crate::report::{Error, Result, fail};
use crate::value::{Cx, Map, Value, brief, data, expected, number};

/// The states that can come next, each with a weight in proportion to its chance.
pub type Odds = Vec<(Value, BigInt)>;

fn probability_of(state: &Value, written: &Value) -> Result<BigRational> {
    let wanted = || format!("the probability of {} to be exact, and from 0 to 1", brief(state));
    match number::rational(written) {
        Some(chance) if !chance.is_negative() => Ok(chance),
        _ if matches!(written, Value::Float(_)) => {
            Err(expected(&wanted(), written).hint("write a fraction, as `3/10` for 0.3"))
        }
        _ => Err(expected(&wanted(), written)
            .hint("a map goes from states to probabilities; equally likely states go in a list")),
    }
}

fn odds_in(map: &Map) -> Result<Odds> {
    let chances = map.iter().map(|(state, written)| probability_of(state, written));
    let chances = chances.collect::<Result<Vec<_>>>()?;
    let (weights, common) = over_common_denominator(&chances);
    let total: BigInt = weights.iter().sum();
    if total != common && !map.is_empty() {
        let hint = "a map has each state once, so add up the chances of the ways to one state";
        let is_short = total < common;
        let total = brief(&BigRational::new(total, common).into());
        let error = Error::new(format!("the probabilities add up to {total}, and not to 1"));
        return Err(error.maybe_hint(is_short.then(|| hint.to_owned())));
    }
    Ok(map.keys().cloned().zip(weights).filter(|(_, weight)| !weight.is_zero()).collect())
}

impl Rules {
    /// Whether it is a goal, of which a walk need have none.
    pub fn stops_walk(&self, cx: Cx, state: &Value) -> Result<bool> {
        Ok(self.goal.is_some() && self.is_goal(cx, state)?)
    }

    /// For a state that is no goal.
    pub fn odds(&self, cx: Cx, state: &Value) -> Result<Odds> {
        let given = cx.call(&self.moves, std::slice::from_ref(state));
        let odds = given.and_then(|moves| match &moves {
            Value::Map(map) => odds_in(map),
            Value::List(_) | Value::Set(_) | Value::Range(_) | Value::Lazy(_) => {
                let states = data::to_list(cx, &moves)?;
                Ok(states.iter().map(|next| (next.clone(), BigInt::one())).collect())
            }
            _ => Err(expected(
                "`moves` to give a list of states, or a map from states to probabilities",
                &moves,
            )),
        });
        odds.map_err(|error| in_state(error, "moves", state))
    }

    /// The states that can come next, as a list.
    pub(super) fn possible_moves(&self, cx: Cx, state: &Value) -> Result<Value> {
        let odds = if self.stops_walk(cx, state)? { Odds::new() } else { self.odds(cx, state)? };
        Ok(Value::list(odds.into_iter().map(|(next, _)| next)))
    }
}

/// Keeps the weight of each move, in the order that the search meets them.
struct Recorder<'a> {
    space: ScriptSpace<'a>,
    rules: &'a Rules,
    weights: Vec<BigInt>,
    is_goal: Vec<bool>,
}

impl Space for Recorder<'_> {
    type Error = Error;

    fn expand(&mut self, state: &[u8], next: &mut Successors) -> Result<()> {
        let is_goal = self.rules.goal.is_some() && self.space.is_goal(state)?;
        self.is_goal.push(is_goal);
        if is_goal {
            return Ok(());
        }
        let state = self.space.unpack(state);
        next.keep_repeats();
        for (after, weight) in self.rules.odds(self.space.cx, &state)? {
            self.space.push(&after, next).map_err(|error| in_state(error, "moves", &state))?;
            self.weights.push(weight);
        }
        Ok(())
    }
}

impl UserPuzzle {
    fn walk(&self, cx: Cx) -> Result<Walk> {
        let budget = cx.budget().clone();
        let mut codec = Codec::default();
        let mut space = ScriptSpace::new(cx, &self.rules, &mut codec);
        let start = space.start(&self.start)?;
        let rules = &self.rules;
        let mut recorder = Recorder { space, rules, weights: Vec::new(), is_goal: Vec::new() };
        let mut edges = Vec::new();
        let explored =
            search::explore(&mut recorder, start, &budget, |from, to| edges.push([from, to]));
        let explored = explored.map_err(|error| match error.is_catchable() {
            true => error,
            false => {
                error.hint("an exact answer needs all the states, so there must be an end to them")
            }
        })?;
        if let Some(goal) = rules.goal.as_ref().filter(|goal| !goal.is_function())
            && !recorder.is_goal.contains(&true)
        {
            let kind = |value: &Value| value.kind().ok().filter(|_| !value.is_number());
            if explored.states().all(|state| kind(&recorder.space.unpack(state)) != kind(goal)) {
                recorder.space.cx.host().note(&format!(
                    "the goal is {}, and no state of this walk is of that kind; for several goals, \
                     give a test",
                    goal.described()?
                ));
            }
        }
        let order = explored.states().len();
        let moves = Graph { order, directed: true, edges };
        Ok(Walk { moves, weights: recorder.weights, is_goal: recorder.is_goal })
    }

    /// That of reaching a goal.
    pub fn probability(&self, cx: Cx) -> Result<Value> {
        if self.rules.goal.is_none() {
            fail!("this walk has no goal"; "give it `goal:`, with a state or a test");
        }
        Ok(self.walk(cx)?.probability(cx.budget())?.into())
    }

    /// The mean number of moves until it ends.
    pub fn expected_length(&self, cx: Cx) -> Result<Value> {
        match self.walk(cx)?.length(cx.budget())? {
            Some(length) => Ok(length.into()),
            None => number::float(f64::INFINITY),
        }
    }
}
