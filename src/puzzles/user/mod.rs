//! A puzzle that a script defines by its start, its moves and its goal.

mod chance;
mod invariant;
mod rules;
mod space;

use std::rc::Rc;

pub use rules::{Rules, in_state};
use rustc_hash::FxHashSet;
pub use space::Codec;
use space::{Cost, ScriptSpace};

use super::exploration::{Exploration, explore};
use super::proof::states_of;
use crate::kernels::search::{self, Explored, Routes, SimpleRoutes, Want};
use crate::kernels::share::{Portion, Share};
use crate::kernels::{Lookup, Pick};
use crate::math::graph::Graph;
use crate::puzzles::{
    Abilities, Answer, Counting, Handling, Hardest, Indexing, Moves, Playable, Proof, Puzzle,
    Reason, Reasons, StateSpace,
};
use crate::report::{Error, Result, counted};
use crate::value::style::Panel;
use crate::value::{Cx, Network, Path, Value, ValueIter, brief, iter_with};

/// An invariant is sought where all the states pack into so many bytes, at about one for a number.
const MOST_STUDIED_BYTES: usize = 20_000_000;

pub struct UserPuzzle {
    pub start: Value,
    pub rules: Rules,
    pub is_shortest: bool,
}

impl UserPuzzle {
    fn best_routes(&self, cx: Cx, codec: &mut Codec, from: &Value, want: Want) -> Result<Routes> {
        let budget = cx.budget().clone();
        let mut space = ScriptSpace::new(cx, &self.rules, codec);
        let start = space.start(from)?;
        if self.rules.cost.is_some() || self.rules.estimate.is_some() {
            search::cheapest(&mut space, start, want, &budget)
        } else {
            search::shortest(&mut space, start, want, &budget)
        }
    }

    fn best_path(&self, cx: Cx, from: &Value) -> Result<Option<Path>> {
        let mut codec = Codec::default();
        let mut routes = self.best_routes(cx, &mut codec, from, Want::One)?;
        let Some(route) = routes.next() else { return Ok(None) };
        ScriptSpace::new(cx, &self.rules, &mut codec).best_path(from, &route).map(Some)
    }

    fn any_path(&self, cx: Cx) -> Result<Option<Path>> {
        let budget = cx.budget().clone();
        let mut codec = Codec::default();
        let mut space = ScriptSpace::new(cx, &self.rules, &mut codec);
        let start = space.start(&self.start)?;
        let route = search::any_route(&mut space, start, &budget)?.next();
        route.map(|route| space.path(&self.start, &route)).transpose()
    }

    fn explore_all(&self, cx: Cx) -> Result<(Explored, Codec)> {
        let budget = cx.budget().clone();
        let mut codec = Codec::default();
        let mut space = ScriptSpace::new(cx, &self.rules, &mut codec);
        let start = space.start(&self.start)?;
        Ok((search::explore(&mut space, start, &budget, |_, _| ())?, codec))
    }

    /// The number of states that the start reaches.
    pub fn count_states(&self, cx: Cx) -> Result<usize> {
        Ok(self.explore_all(cx)?.0.states().len())
    }

    /// The graph of the moves, with their costs as its weights.
    fn weighed(&self, cx: Cx, moves: &Network) -> Result<Network> {
        let mut weighed =
            Network::named(Graph { edges: Vec::new(), ..*moves.graph() }, moves.names().cloned());
        for &[from, to] in &moves.graph().edges {
            let [before, after] = [from, to].map(|state| moves.name_of(state as usize));
            weighed.add_edge(from, to, Some(self.rules.cost_of(cx, before, after)?))?;
        }
        Ok(weighed)
    }

    pub fn last_state(&self, cx: Cx, moves: &[Value]) -> Result<Value> {
        Ok(self.replay(cx, moves)?.last_state())
    }
}

impl Puzzle for UserPuzzle {
    fn describe(&self) -> String {
        let kind = if self.rules.is_random { "random walk" } else { "puzzle" };
        format!("{kind} from {}", brief(&self.start))
    }

    fn panels(&self) -> Vec<Panel> {
        match (&self.start, &self.rules.goal) {
            (Value::Board(_), Some(goal @ Value::Board(_))) => {
                Panel::start_and_goal(&self.start, goal)
            }
            (Value::Board(_), _) => vec![Panel::of(&self.start)],
            _ => Vec::new(),
        }
    }

    fn abilities(&self) -> Abilities<'_> {
        Abilities {
            reasons: Some(self),
            counting: Some(self),
            indexing: Some(self),
            states: Some(self),
            moves: Some(self),
            play: Some(self),
            hardest: Some(self),
            ..Abilities::default()
        }
    }

    fn solutions(self: Rc<Self>, cx: Cx) -> Result<Box<dyn ValueIter>> {
        let mut codec = Codec::default();
        if self.is_shortest {
            let mut routes = self.best_routes(cx, &mut codec, &self.start, Want::All)?;
            return Ok(iter_with(move |cx| {
                let mut space = ScriptSpace::new(cx, &self.rules, &mut codec);
                let Some(route) = routes.next() else { return Ok(None) };
                Ok(Some(space.best_path(&self.start, &route)?.into()))
            }));
        }
        let start = ScriptSpace::new(cx, &self.rules, &mut codec).start(&self.start)?;
        let mut routes = SimpleRoutes::new(start, cx.budget());
        Ok(iter_with(move |cx| {
            let mut space = ScriptSpace::new(cx, &self.rules, &mut codec);
            let Some(route) = routes.next(&mut space)? else { return Ok(None) };
            Ok(Some(space.path(&self.start, &route)?.into()))
        }))
    }

    fn solve(self: Rc<Self>, cx: Cx) -> Result<Answer<Value>> {
        let path =
            if self.is_shortest { self.best_path(cx, &self.start)? } else { self.any_path(cx)? };
        Ok(Answer::of_complete_search(path.map(Value::from)))
    }

    fn fault(&self, cx: Cx, answer: &Value) -> Result<Option<Proof>> {
        let states = match states_of(cx, answer)? {
            Ok(states) => states,
            Err(fault) => return Ok(Some(fault)),
        };
        if states.first() != Some(&self.start) {
            let text = format!("It does not begin at the start, {}.", brief(&self.start));
            return Ok(Some(Proof::fault(text)));
        }
        for (number, pair) in (1usize..).zip(states.windows(2)) {
            if !self.rules.moves_from(cx, &pair[0])?.iter().any(|(_, state)| *state == pair[1]) {
                let text = format!(
                    "Move {number} is illegal: no move leads from {} to {}.",
                    brief(&pair[0]),
                    brief(&pair[1])
                );
                return Ok(Some(Proof::fault(text).with("move", number)));
            }
        }
        let last = &states[states.len() - 1];
        if self.rules.is_goal(cx, last)? {
            return Ok(None);
        }
        Ok(Some(Proof::fault(format!("It ends at {}, which is not a goal.", brief(last)))))
    }
}

impl Reasons for UserPuzzle {
    fn exhausted(&self, cx: Cx) -> Result<Proof> {
        let (explored, codec) = self.explore_all(cx)?;
        let states = explored.states().len();
        let bytes: usize = explored.states().map(<[u8]>::len).sum();
        let reached = match &self.rules.key {
            _ if bytes > MOST_STUDIED_BYTES => None,
            None => Some(explored.states().map(|state| codec.unpack(state)).collect()),
            Some(_) => invariant::reached_without_key(cx, &self.rules, &self.start, states)?,
        };
        if let Some(reached) = reached
            && let Some(proof) = invariant::find(cx, &self.rules, reached)?
        {
            return Ok(proof.with("states", states));
        }
        let text = format!(
            "The moves reach {} from the start, and none of them is a goal.",
            counted(states, "state")
        );
        Ok(Proof::new(Reason::Search, text).with("states", states))
    }
}

impl Counting for UserPuzzle {
    fn count(&self, cx: Cx, share: Share) -> Result<Portion> {
        let budget = cx.budget().clone();
        let mut codec = Codec::default();
        if !self.is_shortest {
            let mut space = ScriptSpace::new(cx, &self.rules, &mut codec);
            return SimpleRoutes::new(space.start(&self.start)?, &budget).count(&mut space, share);
        }
        share.undivided(|| {
            let mut routes = self.best_routes(cx, &mut codec, &self.start, Want::All)?;
            // Making one route into a path checks the estimate along it.
            if self.rules.estimate.is_some()
                && let Some(route) = routes.next()
            {
                ScriptSpace::new(cx, &self.rules, &mut codec).best_path(&self.start, &route)?;
            }
            Ok(routes.total(&budget)?)
        })
    }
}

impl Indexing for UserPuzzle {
    fn pick(&self, cx: Cx, pick: Pick) -> Result<Lookup<Value>> {
        if !self.is_shortest {
            return Ok(Lookup::NeedsListing);
        }
        let mut codec = Codec::default();
        let routes = self.best_routes(cx, &mut codec, &self.start, Want::All)?;
        let route = routes.pick(pick, cx.budget())?;
        let mut space = ScriptSpace::new(cx, &self.rules, &mut codec);
        route.try_map(|route| Ok(space.best_path(&self.start, &route)?.into()))
    }
}

impl StateSpace for UserPuzzle {
    fn explore(&self, cx: Cx, kind: Exploration) -> Result<Value> {
        let budget = cx.budget().clone();
        let mut codec = Codec::default();
        let mut space = ScriptSpace::new(cx, &self.rules, &mut codec);
        let start = space.start(&self.start)?;
        match explore(kind, &mut space, start, &budget, ScriptSpace::unpack)? {
            Value::Graph(moves) if self.rules.cost.is_some() => {
                self.weighed(cx, &moves).map(Value::from)
            }
            found => Ok(found),
        }
    }
}

impl Moves for UserPuzzle {
    fn replay(&self, cx: Cx, moves: &[Value]) -> Result<Path> {
        let mut states = vec![self.start.clone()];
        for (before, wanted) in moves.iter().enumerate() {
            let options = self.rules.moves_from(cx, &states[before])?;
            let Some((_, next)) = options.iter().find(|(name, _)| name == wanted) else {
                let names = Value::list(options.iter().map(|(name, _)| name));
                let from = brief(&states[before]);
                let message =
                    format!("move {} is illegal: {} from {from}", before + 1, brief(wanted));
                let hint = format!("the moves there are {}", brief(&names));
                return Err(Error::new(message).hint(hint));
            };
            states.push(next.clone());
        }
        self.rules.path(cx, states, moves.to_vec())
    }
}

impl Playable for UserPuzzle {
    fn handling(&self) -> Handling {
        Handling::Own { goal: self.rules.goal.clone().filter(|goal| !goal.is_function()) }
    }

    fn successors(&self, cx: Cx, moves: &[Value]) -> Result<Vec<(Value, Value)>> {
        let state = self.last_state(cx, moves)?;
        let mut successors = self.rules.moves_from(cx, &state)?;
        let mut seen = FxHashSet::default();
        successors.retain(|(name, _)| seen.insert(name.clone()));
        Ok(successors)
    }

    fn distance(&self, cx: Cx) -> Result<Answer<Value>> {
        let path = self.best_path(cx, &self.start)?;
        Ok(Answer::of_complete_search(path.map(|path| path.cost().clone())))
    }

    fn legal_moves(&self, cx: Cx, moves: &[Value]) -> Result<Vec<Value>> {
        Ok(self.successors(cx, moves)?.into_iter().map(|(name, _)| name).collect())
    }

    fn best_move(&self, cx: Cx, moves: &[Value]) -> Result<Answer<Value>> {
        let state = self.last_state(cx, moves)?;
        let path = self.best_path(cx, &state)?;
        Ok(Answer::of_complete_search(path.and_then(|path| path.steps().moves().next())))
    }
}

impl Hardest for UserPuzzle {
    fn hardest(&self, cx: Cx) -> Result<Answer<Value>> {
        let budget = cx.budget().clone();
        let mut codec = Codec::default();
        let mut space = ScriptSpace::new(cx, &self.rules, &mut codec);
        let start = space.start(&self.start)?;
        let state = match self.rules.cost {
            Some(_) => search::costliest(&mut space, start, &budget, Cost::plus)?,
            None => search::farthest(&mut space, start, &budget)?,
        };
        let Some(state) = state else { return Ok(Answer::Impossible) };
        Ok(Answer::of_complete_search(self.best_path(cx, &codec.unpack(&state))?.map(Value::from)))
    }
}
