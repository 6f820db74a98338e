//! River crossings. Everyone starts on the left bank, with the boat.

mod party;
mod rules;

use std::rc::Rc;

pub use party::{Party, Safety};
use rules::{Places, Trip};

use super::play::{self, Rules};
use crate::kernels::moves::crossing::{Ferry, Group, Judge, River, Scene};
use crate::kernels::search::{self, Route, Routes, Space, Successors, Want};
use crate::kernels::share::{Portion, Share};
use crate::kernels::{Lookup, Pick};
use crate::puzzles::exploration::explore;
use crate::puzzles::{
    Abilities, Answer, Counting, Exploration, Handling, Hardest, Indexing, Moves, Playable, Proof,
    Puzzle, Reason, Reasons, StateSpace,
};
use crate::report::{Error, Result, counted};
use crate::value::{Cx, Path, Value, ValueIter, iter_with};

#[derive(Clone)]
pub struct Crossing {
    /// One of each kind; equal values are people who cannot be told apart.
    people: Rc<[Value]>,
    river: Rc<River>,
    safety: Safety,
    /// A test of a state; by default everyone is on the right bank.
    goal: Option<Value>,
    /// By default everyone is on the left bank.
    start: Option<Scene>,
}

struct ScriptJudge<'a> {
    cx: Cx<'a>,
    crossing: &'a Crossing,
}

impl Judge for ScriptJudge<'_> {
    type Error = Error;

    fn is_safe(&mut self, group: Group) -> Result<bool> {
        self.crossing.is_safe(self.cx, &self.crossing.river.numbers(group))
    }

    fn is_goal(&mut self, scene: Scene) -> Result<bool> {
        self.crossing.is_goal(self.cx, &self.crossing.places(scene))
    }
}

impl Crossing {
    fn ferry<'a>(&'a self, cx: Cx<'a>) -> Ferry<'a, ScriptJudge<'a>> {
        let budget = cx.budget().clone();
        Ferry::new(&self.river, ScriptJudge { cx, crossing: self }, budget)
    }

    fn places(&self, scene: Scene) -> Places {
        Places { groups: scene.groups.map(|group| self.river.numbers(group)), boat: scene.boat }
    }

    fn pack(&self, places: &Places) -> Vec<u8> {
        let groups = places.groups.each_ref().map(|group| self.river.group(group));
        self.river.pack(Scene { groups, boat: places.boat })
    }

    fn routes(&self, cx: Cx, from: &Places, want: Want) -> Result<Routes> {
        let budget = cx.budget().clone();
        search::shortest(&mut self.ferry(cx), Successors::one(&self.pack(from)), want, &budget)
    }

    fn trip(&self, before: &[u8], after: &[u8]) -> Trip {
        let [before, after] = [before, after].map(|state| self.river.unpack(state));
        let landed = after.on(after.boat) - before.on(after.boat);
        Trip { aboard: self.river.numbers(landed), to: after.boat }
    }

    fn trips(&self, route: &Route) -> Vec<Trip> {
        route.states.windows(2).map(|pair| self.trip(&pair[0], &pair[1])).collect()
    }
}

impl Puzzle for Crossing {
    fn describe(&self) -> String {
        format!("crossing for {}", self.river.kinds.iter().map(|kind| kind.number).sum::<usize>())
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
        let mut routes = self.routes(cx, &self.start(), Want::All)?;
        Ok(iter_with(move |_| Ok(routes.next().map(|route| self.path(self.trips(&route)).into()))))
    }

    fn solve(self: Rc<Self>, cx: Cx) -> Result<Answer<Value>> {
        let route = self.routes(cx, &self.start(), Want::One)?.next();
        Ok(Answer::of_complete_search(route.map(|route| self.path(self.trips(&route)).into())))
    }

    fn fault(&self, cx: Cx, answer: &Value) -> Result<Option<Proof>> {
        play::fault(self, cx, answer)
    }
}

impl Reasons for Crossing {
    fn exhausted(&self, cx: Cx) -> Result<Proof> {
        let states = self.routes(cx, &self.start(), Want::One)?.states_seen();
        let text = format!(
            "A state says who is where, and where the boat is. Safe trips reach only {} from the \
             start, and the goal is not among them; `explore` and `graph` show which.",
            counted(states, "state")
        );
        Ok(Proof::new(Reason::Search, text).with("states", states))
    }
}

impl Counting for Crossing {
    fn count(&self, cx: Cx, share: Share) -> Result<Portion> {
        share.undivided(|| Ok(self.routes(cx, &self.start(), Want::All)?.total(cx.budget())?))
    }
}

impl Indexing for Crossing {
    fn pick(&self, cx: Cx, pick: Pick) -> Result<Lookup<Value>> {
        let routes = self.routes(cx, &self.start(), Want::All)?;
        Ok(routes.pick(pick, cx.budget())?.map(|route| self.path(self.trips(&route)).into()))
    }
}

impl StateSpace for Crossing {
    fn explore(&self, cx: Cx, kind: Exploration) -> Result<Value> {
        let budget = cx.budget().clone();
        let start = Successors::one(&self.pack(&self.start()));
        explore(kind, &mut self.ferry(cx), start, &budget, |_, state| {
            self.write_state(&self.places(self.river.unpack(state)))
        })
    }
}

impl Moves for Crossing {
    fn replay(&self, cx: Cx, moves: &[Value]) -> Result<Path> {
        Ok(self.path(play::read_moves(self, cx, moves)?))
    }
}

impl Playable for Crossing {
    fn handling(&self) -> Handling {
        Handling::Boat
    }

    fn objection(&self, cx: Cx, moves: &[Value], step: &Value) -> Result<Option<String>> {
        play::objection(self, cx, moves, step)
    }

    fn distance(&self, cx: Cx) -> Result<Answer<Value>> {
        let route = self.routes(cx, &self.start(), Want::One)?.next();
        Ok(Answer::of_complete_search(route.map(|route| route.choices.len().into())))
    }

    fn legal_moves(&self, cx: Cx, moves: &[Value]) -> Result<Vec<Value>> {
        let places = play::reached(self, cx, moves)?;
        let state = self.pack(&places);
        let mut next = Successors::default();
        self.ferry(cx).expand(&state, &mut next)?;
        Ok(next.states().map(|after| self.write_move(&places, &self.trip(&state, after))).collect())
    }

    fn best_move(&self, cx: Cx, moves: &[Value]) -> Result<Answer<Value>> {
        let places = play::reached(self, cx, moves)?;
        let route = self.routes(cx, &places, Want::One)?.next();
        let first = route.and_then(|route| self.trips(&route).into_iter().next());
        Ok(Answer::of_complete_search(first.map(|trip| self.write_move(&places, &trip))))
    }
}

impl Hardest for Crossing {
    fn hardest(&self, cx: Cx) -> Result<Answer<Value>> {
        let budget = cx.budget().clone();
        let start = Successors::one(&self.pack(&self.start()));
        let Some(state) = search::farthest(&mut self.ferry(cx), start, &budget)? else {
            return Ok(Answer::Impossible);
        };
        Rc::new(Self { start: Some(self.river.unpack(&state)), ..self.clone() }).solve(cx)
    }
}
