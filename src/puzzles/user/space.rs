//! A script's puzzle as the general search sees it: states are packed going in, and unpacked for
//! each call.

use super::rules::{Rules, in_state, safe_estimate};
use crate::kernels::search::{Route, Space, Successors, Weighted};
use crate::report::{Error, Result, fail};
use crate::syntax::ast::Operator;
use crate::value::packing::{Order, Packer};
use crate::value::{Cx, Path, Value, arithmetic, brief, data, weight};

/// What outlives one turn of a search.
#[derive(Default)]
pub struct Codec {
    packer: Packer,
    key: Vec<u8>,
    form: Vec<u8>,
    /// The bytes of a goal state, while every state is stored as its key.
    goal: Option<Vec<u8>>,
    has_named_moves: bool,
    has_float_costs: bool,
}

impl Codec {
    pub fn unpack(&self, state: &[u8]) -> Value {
        self.packer.unpack(state)
    }

    /// Leaves in `key` the bytes that a state is known by, and says whether it was data.
    #[inline]
    fn pack_key(&mut self, state: &Value, key: Option<&Value>) -> bool {
        self.key.clear();
        self.packer.rearranged = key.is_some();
        self.packer.pack(key.unwrap_or(state), Order::Canonical, &mut self.key)
    }

    /// Adds a state, with what `key:` gives for it if there is one. Says whether it was data;
    /// nothing is added otherwise.
    #[inline]
    pub fn push(&mut self, state: &Value, key: Option<&Value>, next: &mut Successors) -> bool {
        if !self.pack_key(state, key) {
            return false;
        }
        if !self.packer.rearranged {
            next.push(&self.key);
            return true;
        }
        self.form.clear();
        self.goal = None;
        let is_data = self.packer.pack(state, Order::Given, &mut self.form);
        if is_data {
            next.push_keyed(&self.key, &self.form);
        }
        is_data
    }
}

pub struct ScriptSpace<'a> {
    pub cx: Cx<'a>,
    rules: &'a Rules,
    codec: &'a mut Codec,
}

impl<'a> ScriptSpace<'a> {
    pub fn new(cx: Cx<'a>, rules: &'a Rules, codec: &'a mut Codec) -> Self {
        Self { cx, rules, codec }
    }

    pub fn start(&mut self, state: &Value) -> Result<Successors> {
        // A goal that is a state is then recognized by its bytes, without unpacking anything.
        if let Some(goal) = &self.rules.goal
            && !goal.is_function()
            && self.rules.key.is_none()
        {
            self.pack_key(goal)?;
            self.codec.goal = Some(self.codec.key.clone());
        }
        let mut start = Successors::default();
        self.push(state, &mut start)?;
        Ok(start)
    }

    pub fn unpack(&self, state: &[u8]) -> Value {
        self.codec.unpack(state)
    }

    #[inline]
    fn key_if_given(&mut self, state: &Value) -> Result<Option<Value>> {
        match self.rules.key {
            Some(_) => self.rules.key_of(self.cx, state).map(Some),
            None => Ok(None),
        }
    }

    /// Leaves the key's bytes in the codec, and says whether the state was data.
    fn pack_key(&mut self, state: &Value) -> Result<bool> {
        let key = self.key_if_given(state)?;
        Ok(self.codec.pack_key(state, key.as_ref()))
    }

    #[inline]
    pub fn push(&mut self, state: &Value, next: &mut Successors) -> Result<()> {
        let key = self.key_if_given(state)?;
        if self.codec.push(state, key.as_ref(), next) {
            return Ok(());
        }
        // Only data can be packed, so anything else is made data first.
        let state = data::to_data(self.cx, state.clone())?;
        self.push(&state, next)
    }

    /// The search went on from whichever of several alike states it met first, so the real states
    /// are found by making the moves again.
    pub fn path(&mut self, start: &Value, route: &Route) -> Result<Path> {
        if self.rules.key.is_none() && !self.codec.has_named_moves {
            let states: Vec<_> = route.states.iter().map(|state| self.unpack(state)).collect();
            return self.rules.path(self.cx, states.clone(), states[1..].to_vec());
        }
        let mut states = vec![start.clone()];
        let mut moves = Vec::new();
        for (place, (&choice, key)) in route.choices.iter().zip(&route.keys[1..]).enumerate() {
            let options = self.rules.moves_from(self.cx, &states[place])?;
            // The search's own choice is nearly always the one, so it is tried first.
            for (name, state) in options.get(choice).into_iter().chain(&options) {
                if self.pack_key(state)? && self.codec.key == *key {
                    moves.push(name.clone());
                    states.push(state.clone());
                    break;
                }
            }
            if moves.len() == place {
                fail!("the moves from {} are not those that the search met", brief(&states[place]);
                    "`moves` must give the same each time, and states with one `key` must have \
                     alike moves");
            }
        }
        self.rules.path(self.cx, states, moves)
    }

    pub fn best_path(&mut self, start: &Value, route: &Route) -> Result<Path> {
        let path = self.path(start, route)?;
        self.rules.check_estimates(self.cx, &path)?;
        Ok(path)
    }
}

impl Space for ScriptSpace<'_> {
    type Error = Error;

    fn expand(&mut self, state: &[u8], next: &mut Successors) -> Result<()> {
        let state = self.unpack(state);
        let pushed = match self.rules.raw_moves(self.cx, &state)? {
            Value::Map(named) => {
                self.codec.has_named_moves = true;
                next.keep_repeats();
                named.values().try_for_each(|after| self.push(after, next))
            }
            list => {
                let states = list.as_list().expect("`raw_moves` gives a map or a list");
                states.iter().try_for_each(|after| self.push(after, next))
            }
        };
        pushed.map_err(|error| {
            if error.notes.is_empty() { in_state(error, "moves", &state) } else { error }
        })
    }

    fn is_goal(&mut self, state: &[u8]) -> Result<bool> {
        match &self.codec.goal {
            Some(goal) => Ok(goal == state),
            None => self.rules.is_goal(self.cx, &self.codec.packer.unpack(state)),
        }
    }
}

/// A number, which starts at zero.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cost(Value);

impl Cost {
    pub fn plus(&self, other: &Self) -> Result<Self> {
        arithmetic::apply(Operator::Add, &self.0, &other.0).map(Self)
    }
}

impl Default for Cost {
    fn default() -> Self {
        Self(Value::Int(0))
    }
}

impl Weighted for ScriptSpace<'_> {
    type Cost = Cost;

    fn after_move(&mut self, spent: &Cost, from: &[u8], to: &[u8]) -> Result<Cost> {
        // Without a `cost:` the states are not looked at, so they are not unpacked.
        let [from, to] = [from, to]
            .map(|state| if self.rules.cost.is_some() { self.unpack(state) } else { Value::None });
        let cost = self.rules.cost_of(self.cx, &from, &to)?;
        self.codec.has_float_costs |= matches!(cost, Value::Float(_));
        spent.plus(&Cost(weight::exact(&cost)))
    }

    fn least_total(&mut self, spent: &Cost, state: &[u8]) -> Result<Cost> {
        if self.rules.estimate.is_none() {
            return Ok(spent.clone());
        }
        let state = self.unpack(state);
        let estimate = self.rules.estimate_of(self.cx, &state)?;
        let left = safe_estimate(&estimate, self.codec.has_float_costs)?;
        spent.plus(&Cost(left))
    }
}
