//! Puzzles that are solved move by move, and games of two players.

mod boat;
mod choices;
mod figures;
mod start;

use std::cell::OnceCell;
use std::cmp::Ordering;
use std::rc::Rc;

use boat::River;
use choices::{Choice, choices};

use super::check_size;
use super::position::{Advice, Position, Prospect, Reaction, Standing, bare_words, read_cells};
use super::scene::{Place, Scene, Spot, Steering};
use crate::math::lattice::Step;
use crate::puzzles::game::Game;
use crate::puzzles::{AnyPuzzle, Handling, Playable};
use crate::report::{Result, counted};
use crate::value::{Cx, DrawnOn, Object, Path, Value, brief, number, repr};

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

fn sorted(mut words: Vec<&str>) -> Vec<&str> {
    words.sort_unstable();
    words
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
    fn within_reach(&self, held: &[Place]) -> impl Iterator<Item = &Choice> {
        let is_empty_handed = held.is_empty();
        self.open_to(held).filter(move |choice| choice.from.is_empty() == is_empty_handed)
    }

    /// Whether every move has a button, since the figure may not tell them all apart.
    fn lists_moves(&self) -> bool {
        let is_on_graph =
            matches!(self.path.steps().drawn_on(), DrawnOn::Graph(_) | DrawnOn::Edges(_));
        is_on_graph || matches!(self.handling, Handling::Own { .. })
    }

    fn with_buttons(&self, held: &[Place]) -> impl Iterator<Item = &Choice> {
        let lists_moves = self.lists_moves();
        self.open_to(held).filter(move |choice| lists_moves || choice.to.is_empty())
    }

    fn is_steered_directly(&self, held: &[Place]) -> bool {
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

    /// Moves may be typed by their place in the list, unless they are all words, or a place could
    /// be taken for a move that is a number.
    fn are_numbered(&self) -> bool {
        let steps = || self.choices.iter().map(|choice| &choice.step);
        let has_number = steps().any(|step| matches!(step, Value::Int(_)));
        !has_number && !steps().all(|step| matches!(step, Value::Str(_)))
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

    fn spots_of(&self, choice: &Choice) -> Vec<Spot> {
        if let Handling::Boat = self.handling {
            return River::of(&self.state).spots_of(&choice.step);
        }
        let button = self.with_buttons(&[]).position(|other| other.step == choice.step);
        let places = choice.from.iter().chain(&choice.to).map(|&place| Spot::Place(place));
        button.map(Spot::Button).into_iter().chain(places).collect()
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
        let place = match spot {
            _ if matches!(self.handling, Handling::Boat) => {
                return self.pick_for_boat(cx, held, spot);
            }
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

    fn drag(&self, cx: Cx, held: &[Place], from: Place, to: Place) -> Result<Option<Reaction>> {
        let shift = Some(to as isize - from as isize);
        let mut within_reach = self.within_reach(held).filter(|_| held.contains(&from));
        let choice = match self.handling {
            // The cell that is held ends under the pointer.
            Handling::Blocks => within_reach.find(|choice| choice.shift == shift),
            _ => within_reach.find(|choice| choice.to.contains(&to)),
        };
        choice.map(|choice| self.make(cx, choice)).transpose()
    }

    fn push(&self, cx: Cx, held: &[Place], step: Step) -> Result<Option<Reaction>> {
        if let Handling::Boat = self.handling {
            return self.push_boat(cx, held, step.1);
        }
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

    fn typed(&self, cx: Cx, text: &str, _: Option<Place>) -> Result<Option<Reaction>> {
        let words = bare_words(text);
        let number = text.parse::<usize>().ok().filter(|_| self.are_numbered());
        let by_number = number.and_then(|number| self.choices.get(number.checked_sub(1)?));
        let board = match (self.path.steps().drawn_on(), &self.state) {
            (DrawnOn::Board(board), _) => Some(board),
            (_, Value::Board(board)) => Some(board.clone()),
            _ => None,
        };
        let is_named = |choice: &&Choice| {
            bare_words(&choice.label) == words
                || repr(&choice.step).is_ok_and(|written| bare_words(&written) == words)
        };
        let cells = board.and_then(|board| read_cells(&board, &words)).unwrap_or_default();
        let is_described = |choice: &&Choice| match cells[..] {
            [to] => choice.from.is_empty() && choice.to.contains(&to),
            [from, to] => choice.from.contains(&from) && choice.to.contains(&to),
            // The people in a boat may be named in any order.
            _ => {
                matches!(self.handling, Handling::Boat)
                    && sorted(bare_words(&choice.label)) == sorted(words.clone())
            }
        };
        let described: Vec<_> = self.choices.iter().filter(is_described).collect();
        let is_clear = described.len() == 1 || !matches!(self.handling, Handling::Own { .. });
        let described = described.into_iter().min_by_key(|it| it.step.size()).filter(|_| is_clear);
        let choice = by_number.or_else(|| self.choices.iter().find(is_named)).or(described);
        choice.map(|choice| Ok(Reaction::moved(self.after(cx, &choice.step)?))).transpose()
    }

    fn menu(&self) -> Vec<String> {
        let are_numbered = self.are_numbered();
        let entry = |(number, Choice { label, .. }): (usize, &Choice)| {
            if are_numbered { format!("{number}) {label}") } else { label.clone() }
        };
        (1..).zip(&self.choices).map(entry).collect()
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
