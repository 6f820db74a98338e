//! A script's rules for its puzzle, called on plain values. An error in one names the state that
//! caused it.

use crate::render::{brief, shortened};
use crate::report::{Error, Result, fail};
use crate::syntax::ast::Operator;
use crate::value::{Cx, Listed, Path, Value, arithmetic, data, expected};

#[derive(Default)]
pub struct Rules {
    pub moves: Value,
    /// A state or a function.
    pub goal: Option<Value>,
    pub cost: Option<Value>,
    pub estimate: Option<Value>,
    pub key: Option<Value>,
}

/// Adds the state to an error that came of it.
pub fn in_state(error: Error, rule: &str, state: &Value) -> Error {
    if error.is_catchable() {
        error.note(format!("`{rule}` was given the state {}", shortened(state, 200)))
    } else {
        error
    }
}

impl Rules {
    /// A list of states, or a map from names to states.
    #[inline]
    pub fn raw_moves(&self, cx: Cx, state: &Value) -> Result<Value> {
        let moves =
            cx.call(&self.moves, std::slice::from_ref(state)).and_then(|moves| match moves {
                Value::List(_) | Value::Map(_) => Ok(moves),
                Value::Set(_) | Value::Range(_) | Value::Lazy(_) => data::to_list(cx, &moves),
                _ => Err(expected(
                    "`moves` to give a list of states, or a map from names to states",
                    &moves,
                )),
            });
        moves.map_err(|error| in_state(error, "moves", state))
    }

    /// Each move with the state that it leads to. A move without a name is that state.
    pub fn moves_from(&self, cx: Cx, state: &Value) -> Result<Vec<(Value, Value)>> {
        let moves = self.raw_moves(cx, state)?;
        Ok(match data::to_data(cx, moves).map_err(|error| in_state(error, "moves", state))? {
            Value::Map(named) => {
                named.iter().map(|(name, next)| (name.clone(), next.clone())).collect()
            }
            list => list
                .as_list()
                .unwrap_or_default()
                .iter()
                .map(|next| (next.clone(), next.clone()))
                .collect(),
        })
    }

    /// What tells this state from others.
    pub fn key_of(&self, cx: Cx, state: &Value) -> Result<Value> {
        let Some(key) = &self.key else { return Ok(state.clone()) };
        cx.call(key, std::slice::from_ref(state))
            .and_then(|key| data::to_data(cx, key))
            .map_err(|error| in_state(error, "key", state))
    }

    pub fn is_goal(&self, cx: Cx, state: &Value) -> Result<bool> {
        match &self.goal {
            None => fail!("this puzzle has no goal"; "give it `goal:`, with a state or a test"),
            Some(test) if test.is_function() => cx
                .holds(test, std::slice::from_ref(state))
                .map_err(|error| in_state(error, "goal", state)),
            Some(goal) => Ok(self.key_of(cx, state)? == self.key_of(cx, goal)?),
        }
    }

    /// `spent` plus the cost of a move.
    pub fn after_move(&self, cx: Cx, spent: &Value, from: &Value, to: &Value) -> Result<Value> {
        let cost = self
            .cost
            .as_ref()
            .map_or(Ok(Value::Int(1)), |cost| cx.call(cost, &[from.clone(), to.clone()]));
        let total = cost.and_then(|cost| {
            if !cost.is_number() || cost <= Value::Int(0) {
                return Err(expected("`cost` to give a positive number", &cost));
            }
            arithmetic::apply(Operator::Add, spent, &cost)
        });
        total.map_err(|error| {
            error.note(format!("`cost` was given the move from {} to {}", brief(from), brief(to)))
        })
    }

    /// `spent` plus the estimate of what is left.
    pub fn least_total(&self, cx: Cx, spent: &Value, state: &Value) -> Result<Value> {
        let Some(estimate) = &self.estimate else { return Ok(spent.clone()) };
        let total = cx.call(estimate, std::slice::from_ref(state)).and_then(|left| {
            match left.is_number() {
                true => arithmetic::apply(Operator::Add, spent, &left.max(Value::Int(0))),
                false => Err(expected("`estimate` to give a number", &left)),
            }
        });
        total.map_err(|error| in_state(error, "estimate", state))
    }

    pub fn path(&self, cx: Cx, states: Vec<Value>, moves: Vec<Value>) -> Result<Path> {
        let cost = states.windows(2).try_fold(Value::Int(0), |spent, pair| {
            self.after_move(cx, &spent, &pair[0], &pair[1])
        })?;
        Ok(Path::new(Listed { states: states.into(), moves: moves.into() }).with_cost(cost))
    }

    /// Along a solution the true cost of finishing is at most what the solution still spends.
    pub fn check_estimates(&self, cx: Cx, solution: &Path) -> Result<()> {
        let (states, mut left) = (solution.states(), Value::Int(0));
        for (place, state) in states.iter().enumerate().rev().filter(|_| self.estimate.is_some()) {
            if let Some(next) = states.get(place + 1) {
                left = self.after_move(cx, &left, state, next)?;
            }
            let estimate = self.least_total(cx, &Value::Int(0), state)?;
            let rounding = if let Value::Float(x) = left {
                crate::value::number::float(x.get() * (1.0 + 1e-9))?
            } else {
                left.clone()
            };
            if estimate > rounding {
                fail!("the estimate {} is too high: from {} a goal is reached for {}", brief(&estimate), brief(state), brief(&left);
                    "`estimate` may never exceed the true cost, or the best solution could be missed");
            }
        }
        Ok(())
    }
}
