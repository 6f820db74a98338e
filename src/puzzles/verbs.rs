//! What the verbs do for every puzzle: obstacles first, then the puzzle's best method, else a
//! listing or a refusal.

use std::rc::Rc;

use super::assignment::Assignment;
use super::solutions::Solutions;
use super::{Abilities, Answer, AnyPuzzle, Attempt, Exploration, Proof, Reason, UpTo};
use crate::report::{Error, Result, counted, fail};
use crate::value::style::{Display, Panel, Style};
use crate::value::{Cx, Path, Sequence, Value, brief};

fn not_by_moves(verb: &str) -> Error {
    Error::new(format!("`{verb}` is for puzzles that are solved move by move"))
}

impl AnyPuzzle {
    pub fn obstacle(&self, cx: Cx) -> Result<Option<Proof>> {
        self.abilities().reasons.map_or(Ok(None), |reasons| reasons.obstacle(cx))
    }

    pub(super) fn has_obstacle(&self, cx: Cx) -> Result<bool> {
        Ok(self.obstacle(cx)?.is_some())
    }

    pub fn solve(&self, cx: Cx) -> Result<Answer<Value>> {
        if self.has_obstacle(cx)? { Ok(Answer::Impossible) } else { self.0.clone().solve(cx) }
    }

    /// A method that gives up hands over to the complete search, and says so.
    pub fn solve_by(&self, cx: Cx, method: &Value) -> Result<Answer<Value>> {
        let Some(methods) = self.abilities().methods else {
            let error = Error::new("this puzzle has only one method");
            return Err(error.in_argument("method").hint("leave `method:` out"));
        };
        match methods.solve_by(cx, method)? {
            Attempt::Decided(answer) => Ok(answer),
            Attempt::GaveUp => {
                let name = brief(method);
                let puzzle = self.0.describe();
                cx.host().note(&format!(
                    "the method {name} is stuck on <{puzzle}>, so the default takes over"
                ));
                self.solve(cx)
            }
        }
    }

    pub fn solutions(&self, up_to: UpTo) -> Result<Solutions> {
        if up_to != UpTo::default() {
            let checked = match self.abilities().symmetry {
                Some(symmetry) => symmetry.check_up_to(up_to),
                None => Err(Error::new("`up_to:` does not apply to this puzzle")),
            };
            checked.map_err(|error| error.in_argument("up_to"))?;
        }
        Ok(Solutions { puzzle: self.clone(), up_to })
    }

    /// The puzzle that a lazy listing is to keep.
    pub fn at_present(&self, cx: Cx) -> Result<Self> {
        Ok(self.0.clone().at_present(cx)?.map_or_else(|| self.clone(), Self))
    }

    /// The same puzzle, stated by rules, if it can be.
    pub fn as_rules(&self) -> Result<Option<Rc<Assignment>>> {
        match self.abilities().rules {
            Some(rules) => Ok(Some(Rc::new(rules.assignment()?))),
            None => Ok(self.downcast()),
        }
    }

    pub fn is_unique(&self, cx: Cx) -> Result<bool> {
        if let Some(assignment) = self.downcast::<Assignment>() {
            return assignment.is_unique(cx);
        }
        let mut all = self.solutions(UpTo::default())?.iter(cx)?;
        Ok(all.next(cx)?.is_some() && all.next(cx)?.is_none())
    }

    pub fn fault(&self, cx: Cx, answer: &Value) -> Result<Option<Proof>> {
        self.0.fault(cx, answer)
    }

    /// Why an answer is right or wrong.
    pub fn judge(&self, cx: Cx, answer: &Value) -> Result<Proof> {
        let approval = || Proof::new(Reason::Witness, "The answer obeys every rule.");
        let proof = self.fault(cx, answer)?.unwrap_or_else(approval);
        let mut proof = proof.or_showing(|| self.with_answer(answer));
        // A board that was written by hand is shown as the puzzle's own.
        if let Some(Panel { subject: Value::Board(shown), .. }) = proof.panels.first_mut()
            && matches!(shown.style(), Style::Plain)
            && let Some(Panel { subject: Value::Board(own), .. }) = self.0.panels().first()
            && shown.shape() == own.shape()
        {
            *shown = own.holding(shown.contents().to_vec()).into();
        }
        Ok(proof)
    }

    /// The picture of an answer; or that of the puzzle, if the answer is of a kind that has none.
    fn with_answer(&self, answer: &Value) -> Vec<Panel> {
        let has_picture = match answer {
            Value::Map(map) => matches!(map.display.as_deref(), Some(Display::Layers(_))),
            _ => matches!(answer, Value::Board(_) | Value::Path(_)),
        };
        if has_picture { vec![Panel::of(answer)] } else { self.0.panels() }
    }

    pub fn explain(&self, cx: Cx) -> Result<Proof> {
        Ok(self.find_proof(cx)?.or_showing(|| self.0.panels()))
    }

    fn find_proof(&self, cx: Cx) -> Result<Proof> {
        let reasons = self.abilities().reasons;
        if let Some(obstacle) = self.obstacle(cx)? {
            return Ok(obstacle);
        }
        if let Some(reasons) = reasons {
            if let Some(proof) = reasons.invariant(cx)? {
                return Ok(proof);
            }
            if let Some(proof) = reasons.existence_proof(cx)? {
                return Ok(proof);
            }
        }
        let Answer::Found(solution) = self.0.clone().solve(cx)? else {
            return reasons.map_or(Ok(Proof::by_exhaustion()), |reasons| reasons.exhausted(cx));
        };
        let length = match &solution {
            Value::Path(path) => format!(" in {}", counted(path.len(), "move")),
            _ => String::new(),
        };
        let text = format!("It can be done{length}; the field `solution` shows how.");
        let panels = self.with_answer(&solution);
        let mut proof = Proof::new(Reason::Witness, text).with("solution", solution);
        proof.caption = Some(format!("It can be done{length}."));
        Ok(proof.showing(panels))
    }

    pub fn distance(&self, cx: Cx) -> Result<Answer<Value>> {
        match self.abilities().play {
            _ if self.has_obstacle(cx)? => Ok(Answer::Impossible),
            Some(play) => play.distance(cx),
            // Any puzzle without a solution has no way to one, moves or not.
            None => match self.solve(cx)? {
                Answer::Found(_) => Err(not_by_moves("distance")),
                Answer::Impossible => Ok(Answer::Impossible),
            },
        }
    }

    pub fn hardest(&self, cx: Cx) -> Result<Answer<Value>> {
        let Some(hardest) = self.abilities().hardest else {
            fail!("`hardest` is for a puzzle with states, moves between them and a goal";
                "`sliding`, `taquin`, `solitaire`, `crossing`, `maze` and `puzzle` make such")
        };
        if self.has_obstacle(cx)? { Ok(Answer::Impossible) } else { hardest.hardest(cx) }
    }

    pub fn explore(&self, cx: Cx, kind: Exploration) -> Result<Value> {
        match self.abilities().states {
            Some(states) => states.explore(cx, kind),
            None => fail!("this puzzle has no space of states to explore"),
        }
    }

    pub fn replay(&self, cx: Cx, moves: &[Value]) -> Result<Path> {
        self.abilities().moves.ok_or_else(|| not_by_moves("replay"))?.replay(cx, moves)
    }

    pub fn abilities(&self) -> Abilities<'_> {
        self.0.abilities()
    }
}
