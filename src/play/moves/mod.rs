//! Puzzles that are solved move by move, and games of two players.

mod boat;
mod choices;
mod figures;
mod hand;
mod start;
mod words;

use std::cell::OnceCell;
use std::cmp::Ordering;
use std::rc::Rc;

use boat::River;
use choices::{Choice, choices};

use super::check_size;
use super::position::{Advice, Position, Prospect, Reaction, Standing};
use super::scene::{Place, Scene, Spot, Steering};
use crate::math::lattice::Step;
use crate::puzzles::game::Game;
use crate::puzzles::{AnyPuzzle, Handling, Playable};
use crate::report::{Result, counted};
use crate::value::{Cx, Object, Path, Value, brief, number};

struct Moved {
    puzzle: AnyPuzzle,
    handling: Handling,
    made: Vec<Value>,
    path: Rc<Path>,
    state: Value,
    choices: Vec<Choice>,
    standing: Standing,
    /// The rest of a quick finish. Hints keep to it, since a new one might lead back here.
    plan: OnceCell<Vec<Value>>,
}

fn rules(puzzle: &AnyPuzzle) -> &dyn Playable {
    puzzle.abilities().play.expect("only such a puzzle is played so")
}

pub fn start(cx: Cx, puzzle: &AnyPuzzle) -> Result<Box<dyn Position>> {
    match rules(puzzle).handling() {
        Handling::Start { end } => {
            let subject = puzzle.panels().swap_remove(0).subject;
            return Ok(Box::new(start::Start { puzzle: puzzle.clone(), subject, end }));
        }
        Handling::Rings { goal: Value::Str(digits) } => check_size(digits.len())?,
        _ => {}
    }
    Ok(Box::new(Moved::new(cx, puzzle.clone(), Vec::new())?))
}

/// How a game has ended. The player moved first.
fn result_of(cx: Cx, game: &Game, path: &Path) -> Result<Standing> {
    let score = game.score_of(cx, &path.last_state())?;
    let yours = if path.len().is_multiple_of(2) { score } else { number::negate(&score)? };
    let result = yours.cmp(&Value::Int(0));
    let (winner, margin) = match result {
        Ordering::Greater => ("You win", yours),
        Ordering::Less => ("I win", number::negate(&yours)?),
        Ordering::Equal => return Ok(Standing::Over(result, "It is a draw.".to_owned())),
    };
    let by = if game.has_scores() { format!(" by {}", brief(&margin)) } else { String::new() };
    Ok(Standing::Over(result, format!("{winner}{by}.")))
}

fn solved_in(path: &Path) -> Standing {
    let has_cost = *path.cost() != path.len().into();
    let cost =
        if has_cost { format!(", at a cost of {}", brief(path.cost())) } else { String::new() };
    Standing::Over(Ordering::Greater, format!("Solved in {}{cost}.", counted(path.len(), "move")))
}

impl Moved {
    fn new(cx: Cx, puzzle: AnyPuzzle, made: Vec<Value>) -> Result<Self> {
        let path = Rc::new(puzzle.replay(cx, &made)?);
        let game = puzzle.downcast::<Game>();
        let is_solved = game.is_none() && puzzle.fault(cx, &path.clone().into())?.is_none();
        // A script's `moves` need not work on a goal, where no search calls it.
        let choices =
            if is_solved { Vec::new() } else { choices(cx, rules(&puzzle), &made, &path)? };
        let standing = match game {
            Some(game) if choices.is_empty() => result_of(cx, &game, &path)?,
            Some(_) if made.len() % 2 == 1 => Standing::Waiting,
            None if is_solved => solved_in(&path),
            None if choices.is_empty() => {
                Standing::Stuck("There is no move left, and it is not solved.".to_owned())
            }
            _ => Standing::Open,
        };
        let handling = rules(&puzzle).handling();
        Ok(Self {
            state: path.last_state(),
            puzzle,
            handling,
            made,
            path,
            choices,
            standing,
            plan: OnceCell::new(),
        })
    }

    fn rules(&self) -> &dyn Playable {
        rules(&self.puzzle)
    }

    fn after(&self, cx: Cx, step: &Value) -> Result<Self> {
        let made = [&self.made, std::slice::from_ref(step)].concat();
        let mut next = Self::new(cx, self.puzzle.clone(), made)?;
        if let Some([first, rest @ ..]) = self.plan.get().map(Vec::as_slice)
            && first == step
        {
            next.plan = rest.to_vec().into();
        }
        Ok(next)
    }

    fn best_choice(&self, cx: Cx) -> Result<Option<(Value, Option<&Choice>)>> {
        if self.puzzle.obstacle(cx)?.is_some() {
            return Ok(None);
        }
        if self.plan.get().is_none()
            && let Some(plan) = self.rules().quick_finish(cx, &self.made)?
        {
            self.plan.get_or_init(|| plan);
        }
        let step = match self.plan.get().and_then(|plan| plan.first()) {
            Some(planned) => Some(planned.clone()),
            None => self.rules().best_move(cx, &self.made)?.found(),
        };
        Ok(step.map(|step| (step.clone(), self.choices.iter().find(|it| it.step == step))))
    }
}

impl Position for Moved {
    fn scene(&self, held: &[Place]) -> Scene {
        let mut scene = figures::scene(&self.handling, &self.path, &self.puzzle.panels());
        if let Handling::Boat = self.handling {
            return Scene { buttons: River::of(&self.state).buttons(), ..scene };
        }
        scene.buttons = self.with_buttons(held).map(|choice| choice.label.clone()).collect();
        // A trail that may start anywhere has no place yet.
        if matches!(self.handling, Handling::Trail) && self.within_reach(&[]).next().is_none() {
            scene.here = scene.here.filter(|_| !self.made.is_empty());
        }
        if self.is_steered_directly(held) {
            let next = self.within_reach(held).flat_map(|choice| &choice.to);
            scene.steering = Steering::Direct(*held.iter().chain(next).next().unwrap_or(&0));
        }
        if scene.has_cursor()
            && matches!(&self.state, Value::Board(it) if it.shape().is_hexagonal())
        {
            scene.help = "Pick what is to move, and then where it goes.";
        }
        if !held.is_empty() || (scene.here.is_some() && scene.steering == Steering::Cursor) {
            scene.targets = self.within_reach(held).flat_map(|it| it.to.clone()).collect();
        }
        if let (Handling::Pegs, Some(jumps)) = (&self.handling, self.made.last()) {
            let landing = jumps.as_list().and_then(<[Value]>::last);
            scene.here = landing.and_then(|hole| figures::place_in(&self.state, hole));
        }
        scene
    }

    fn standing(&self) -> Standing {
        self.standing.clone()
    }

    fn pick(&self, cx: Cx, held: &[Place], spot: Spot) -> Result<Reaction> {
        match self.handling {
            Handling::Boat => self.pick_for_boat(cx, held, spot),
            _ => self.on_pick(cx, held, spot),
        }
    }

    fn drag(&self, cx: Cx, held: &[Place], from: Place, to: Place) -> Result<Option<Reaction>> {
        self.on_drag(cx, held, from, to)
    }

    fn push(&self, cx: Cx, held: &[Place], step: Step) -> Result<Option<Reaction>> {
        match self.handling {
            Handling::Boat => self.push_boat(cx, held, step.1),
            _ => self.on_push(cx, held, step),
        }
    }

    fn typed(&self, cx: Cx, text: &str, _: Option<Place>) -> Result<Option<Reaction>> {
        let after = self.meant_by(text).map(|choice| self.after(cx, &choice.step));
        Ok(after.transpose()?.map(Reaction::moved))
    }

    fn menu(&self) -> Vec<String> {
        self.labels()
    }

    fn moves_made(&self) -> Option<usize> {
        let is_game = self.puzzle.downcast::<Game>().is_some();
        Some(if is_game { self.path.len().div_ceil(2) } else { self.path.len() })
    }

    fn answer(&self) -> Value {
        self.path.clone().into()
    }

    fn is_reversible(&self) -> bool {
        matches!(self.handling, Handling::Tiles | Handling::Blocks | Handling::Rings { .. })
    }

    fn prospect(&self, cx: Cx) -> Result<Prospect> {
        let Some((step, choice)) = self.best_choice(cx)? else { return Ok(Prospect::Lost) };
        let label =
            choice.map_or_else(|| choices::label(&self.handling, &step), |it| it.label.clone());
        let spots = choice.map_or(Vec::new(), |choice| self.spots_of(choice));
        let advice = Advice { text: format!("Try {label}."), spots };
        let game = self.puzzle.downcast::<Game>();
        Ok(match game.map(|game| game.outcome(cx, Some(&self.state))).transpose()? {
            Some(outcome @ (Ordering::Less | Ordering::Equal)) => {
                Prospect::Outplayed(outcome, advice)
            }
            _ => Prospect::Winnable(advice),
        })
    }

    fn reply(&self, cx: Cx) -> Result<Option<(Box<dyn Position>, String)>> {
        // A script's `moves` may draw on chance, and so give the search other moves than these.
        let best = self.best_choice(cx)?.and_then(|(_, choice)| choice);
        let Some(choice) = best.or(self.choices.first()) else { return Ok(None) };
        Ok(Some((Box::new(self.after(cx, &choice.step)?), format!("I play {}.", choice.label))))
    }

    fn rating(&self, cx: Cx) -> Result<Option<String>> {
        let is_weighted = *self.path.cost() != self.path.len().into();
        let are_all_alike = match self.handling {
            Handling::Tour { .. } => !is_weighted,
            Handling::Trail => true,
            _ => self.puzzle.downcast::<Game>().is_some(),
        };
        if are_all_alike {
            return Ok(None);
        }
        Ok(Some(match self.puzzle.distance(cx)?.found() {
            Some(best) if best < *self.path.cost() => format!("The best is {}.", brief(&best)),
            _ => "It cannot be done better.".to_owned(),
        }))
    }
}
