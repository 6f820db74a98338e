//! A script's rules for its puzzle, called on plain values. An error in one names the state that
//! caused it.

use crate::report::{Error, Result, fail};
use crate::syntax::ast::Operator;
use crate::value::{
    Cx, ListedSteps, Path, Value, arithmetic, brief, data, expected, number, shortened, weight,
};

#[derive(Default)]
pub struct Rules {
    pub moves: Value,
    /// A state or a function.
    pub goal: Option<Value>,
    pub cost: Option<Value>,
    pub estimate: Option<Value>,
    pub key: Option<Value>,
    /// Whether the moves are made by chance, so that a map of them gives probabilities.
    pub is_random: bool,
}

/// Adds the state to an error that came of it.
pub fn in_state(error: Error, rule: &str, state: &Value) -> Error {
    if error.is_catchable() {
        error.note(format!("`{rule}` was given the state {}", shortened(state, 200)))
    } else {
        error
    }
}

/// An estimate as the search adds it. Where floats are about, rounding alone may lift a true
/// estimate over the exact total, so it is lowered by far more than rounding and far less than a
/// mistake.
pub fn safe_estimate(estimate: &Value, has_float_costs: bool) -> Result<Value> {
    if !has_float_costs && !matches!(estimate, Value::Float(_)) {
        return Ok(estimate.clone());
    }
    let lowered = number::to_float(estimate)? * (1.0 - 1e-9);
    // Dropping the last 20 bits keeps the sums short.
    let lowered = f64::from_bits(lowered.to_bits() >> 20 << 20);
    Ok(number::exact(lowered).unwrap_or_else(|| estimate.clone()))
}

impl Rules {
    /// A list of states, or a map from names to states.
    #[inline]
    pub fn raw_moves(&self, cx: Cx, state: &Value) -> Result<Value> {
        if self.is_random {
            return self.possible_moves(cx, state);
        }
        let wanted = "`moves` to give a list of states, or a map from names to states";
        let given = cx.call(&self.moves, std::slice::from_ref(state));
        let moves = given.and_then(|moves| match moves {
            Value::List(_) | Value::Map(_) => Ok(moves),
            Value::Set(_) | Value::Range(_) | Value::Lazy(_) => {
                data::to_list(cx, &moves).map(Value::List)
            }
            _ => Err(expected(wanted, &moves)),
        });
        moves.map_err(|error| in_state(error, "moves", state))
    }

    /// Each move with the state that it leads to. A move without a name is that state.
    pub fn moves_from(&self, cx: Cx, state: &Value) -> Result<Vec<(Value, Value)>> {
        let moves = self.raw_moves(cx, state)?;
        let moves = data::to_data(cx, moves).map_err(|error| in_state(error, "moves", state))?;
        if let Value::Map(named) = &moves {
            return Ok(named.iter().map(|(name, next)| (name.clone(), next.clone())).collect());
        }
        let states = moves.as_list().expect("`raw_moves` gives a map or a list");
        Ok(states.iter().map(|next| (next.clone(), next.clone())).collect())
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

    /// The cost of a move, as the script gives it.
    pub fn cost_of(&self, cx: Cx, from: &Value, to: &Value) -> Result<Value> {
        let Some(cost) = &self.cost else { return Ok(Value::Int(1)) };
        let cost = cx.call(cost, &[from.clone(), to.clone()]).and_then(|cost| {
            if !cost.is_number() || cost < Value::Int(0) {
                return Err(expected("`cost` to give a number that is 0 or more", &cost));
            }
            Ok(cost)
        });
        cost.map_err(|error| {
            error.note(format!("`cost` was given the move from {} to {}", brief(from), brief(to)))
        })
    }

    /// The estimate of what is left, as the script gives it, but never below 0.
    pub fn estimate_of(&self, cx: Cx, state: &Value) -> Result<Value> {
        let Some(estimate) = &self.estimate else { return Ok(Value::Int(0)) };
        let left = cx.call(estimate, std::slice::from_ref(state)).and_then(|left| {
            if !left.is_number() {
                return Err(expected("`estimate` to give a number", &left));
            }
            Ok(left.max(Value::Int(0)))
        });
        left.map_err(|error| in_state(error, "estimate", state))
    }

    fn costs(&self, cx: Cx, states: &[Value]) -> Result<Vec<Value>> {
        states.windows(2).map(|pair| self.cost_of(cx, &pair[0], &pair[1])).collect()
    }

    pub fn path(&self, cx: Cx, states: Vec<Value>, moves: Vec<Value>) -> Result<Path> {
        let cost = weight::total(&self.costs(cx, &states)?)?;
        Ok(Path::new(ListedSteps { states: states.into(), moves: moves.into() }).with_cost(cost))
    }

    /// Along a solution the true cost of finishing is at most what the solution still spends.
    pub fn check_estimates(&self, cx: Cx, solution: &Path) -> Result<()> {
        if self.estimate.is_none() {
            return Ok(());
        }
        let states = solution.states()?;
        let costs = self.costs(cx, states)?;
        let has_floats = matches!(solution.cost(), Value::Float(_));
        let mut left = Value::Int(0);
        for (place, state) in states.iter().enumerate().rev() {
            if let Some(cost) = costs.get(place) {
                left = arithmetic::apply(Operator::Add, &left, &weight::exact(cost))?;
            }
            let estimate = self.estimate_of(cx, state)?;
            if safe_estimate(&estimate, has_floats)? > left {
                let left = weight::total(&costs[place..])?;
                let [estimate, state, left] = [&estimate, state, &left].map(brief);
                fail!("the estimate {estimate} is too high: from {state} a goal is reached for \
                    {left}";
                    "`estimate` may never exceed the true cost, or the best solution could be \
                     missed");
            }
        }
        Ok(())
    }
}
