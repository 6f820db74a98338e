//! Which move a pick, a drag or an arrow key makes, given what is in hand.

use super::Moved;
use super::boat::River;
use super::choices::Choice;
use crate::math::lattice::Step;
use crate::play::position::Reaction;
use crate::play::scene::{Place, Spot};
use crate::puzzles::Handling;
use crate::report::Result;
use crate::value::{Cx, DrawnOn, Value};

impl Moved {
    /// A block stays in hand, so that it can be pushed on.
    fn make(&self, cx: Cx, choice: &Choice) -> Result<Reaction> {
        let next = self.after(cx, &choice.step)?;
        let held = match (&self.handling, &next.state, choice.to.first()) {
            (Handling::Blocks, Value::Board(board), Some(&cell)) => {
                let is_same = |&it: &usize| board.contents()[it] == board.contents()[cell];
                board.shape().cells().filter(is_same).collect()
            }
            _ => Vec::new(),
        };
        Ok(Reaction::Move(Box::new(next), held))
    }

    /// The choices that go on from what is in hand.
    fn open_to(&self, held: &[Place]) -> impl Iterator<Item = &Choice> {
        let first = held.first().copied();
        self.choices.iter().filter(move |choice| match first {
            None => true,
            Some(first) if choice.from.is_empty() => choice.to.contains(&first),
            Some(first) => choice.from.contains(&first),
        })
    }

    /// Those that one more pick, or an arrow, would make.
    pub(super) fn within_reach(&self, held: &[Place]) -> impl Iterator<Item = &Choice> {
        let is_empty_handed = held.is_empty();
        self.open_to(held).filter(move |choice| choice.from.is_empty() == is_empty_handed)
    }

    /// Whether every move has a button, since the figure may not tell them all apart.
    fn lists_moves(&self) -> bool {
        let is_on_graph =
            matches!(self.path.steps().drawn_on(), DrawnOn::Graph(_) | DrawnOn::Edges(_));
        is_on_graph || matches!(self.handling, Handling::Own { .. })
    }

    pub(super) fn with_buttons(&self, held: &[Place]) -> impl Iterator<Item = &Choice> {
        let lists_moves = self.lists_moves();
        self.open_to(held).filter(move |choice| lists_moves || choice.to.is_empty())
    }

    pub(super) fn is_steered_directly(&self, held: &[Place]) -> bool {
        match self.handling {
            Handling::Blocks => {
                !held.is_empty() && self.within_reach(held).any(|it| it.push.is_some())
            }
            _ => {
                let mut choices = self.within_reach(held).peekable();
                choices.peek().is_some() && choices.all(|choice| choice.push.is_some())
            }
        }
    }

    pub(super) fn on_pick(&self, cx: Cx, held: &[Place], spot: Spot) -> Result<Reaction> {
        let place = match spot {
            Spot::Place(place) => place,
            Spot::Button(button) => {
                let Some(choice) = self.with_buttons(held).nth(button) else {
                    return Ok(Reaction::Hold(Vec::new()));
                };
                return self.make(cx, choice);
            }
        };
        // A loop of a graph ends where it starts, and a block that is held may be dragged on.
        if held.contains(&place) && !matches!(self.handling, Handling::Trail | Handling::Blocks) {
            return Ok(Reaction::Hold(Vec::new()));
        }
        let fitting: Vec<_> = self.within_reach(held).filter(|it| it.to.contains(&place)).collect();
        // Of the ways to a cell the shortest is meant; but a script's moves may differ otherwise.
        let shortest = fitting.iter().min_by_key(|choice| choice.step.size());
        if let Some(choice) = shortest {
            if fitting.len() == 1 || !matches!(self.handling, Handling::Own { .. }) {
                return self.make(cx, choice);
            }
            if held.is_empty() {
                return Ok(Reaction::Hold(vec![place]));
            }
            return Ok(Reaction::refuse("several moves go there; pick one from the list"));
        }
        match self.choices.iter().find(|choice| choice.from.contains(&place)) {
            Some(choice) if matches!(self.handling, Handling::Blocks) => {
                Ok(Reaction::Hold(choice.from.clone()))
            }
            Some(_) => Ok(Reaction::Hold(vec![place])),
            None => self.objection(cx, held, place),
        }
    }

    pub(super) fn on_drag(
        &self,
        cx: Cx,
        held: &[Place],
        from: Place,
        to: Place,
    ) -> Result<Option<Reaction>> {
        let shift = Some(to as isize - from as isize);
        let mut within_reach = self.within_reach(held).filter(|_| held.contains(&from));
        let choice = match self.handling {
            // The cell that is held ends under the pointer.
            Handling::Blocks => within_reach.find(|choice| choice.shift == shift),
            _ => within_reach.find(|choice| choice.to.contains(&to)),
        };
        choice.map(|choice| self.make(cx, choice)).transpose()
    }

    pub(super) fn on_push(&self, cx: Cx, held: &[Place], step: Step) -> Result<Option<Reaction>> {
        if !self.is_steered_directly(held) {
            return Ok(None);
        }
        let fitting = self.within_reach(held).filter(|choice| choice.push == Some(step));
        Ok(Some(match fitting.min_by_key(|choice| choice.step.size()) {
            Some(choice) => self.make(cx, choice)?,
            None if held.is_empty() => Reaction::refuse("no move goes that way"),
            None => Reaction::refuse("it cannot go that way; Enter lets go of it"),
        }))
    }

    /// Why nothing comes of a pick.
    fn objection(&self, cx: Cx, held: &[Place], place: Place) -> Result<Reaction> {
        let attempt = match (&self.handling, &self.state, held) {
            (Handling::Rings { .. }, ..) => Some((place + 1).into()),
            (Handling::Pegs, Value::Board(board), &[peg]) if board.contents()[place].is_none() => {
                Some([board.name_of(peg), board.name_of(place)].into())
            }
            (Handling::Tiles, Value::Board(board), []) => Some(board.name_of(place)),
            _ => None,
        };
        if let Some(step) = attempt
            && let Some(clause) = self.rules().objection(cx, &self.made, &step)?
        {
            return Ok(Reaction::refuse(&clause));
        }
        let is_filled = matches!(&self.state, Value::Board(it) if !it.contents()[place].is_none());
        Ok(Reaction::refuse(if is_filled { "that cannot move now" } else { "no move goes there" }))
    }

    /// What is picked to make a move.
    pub(super) fn spots_of(&self, choice: &Choice) -> Vec<Spot> {
        if let Handling::Boat = self.handling {
            return River::of(&self.state).spots_of(&choice.step);
        }
        let button = self.with_buttons(&[]).position(|other| other.step == choice.step);
        let places = choice.from.iter().chain(&choice.to).map(|&place| Spot::Place(place));
        button.map(Spot::Button).into_iter().chain(places).collect()
    }
}
