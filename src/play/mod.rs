//! A person plays a puzzle, or a game against best play. This is all of that but the screen.
//!
//! A host shows the `Scene`, turns keys and clicks into `Action`s, and runs the `Task` that is
//! pending when it has time. Any call that takes a `Cx` may be stopped, and then changes nothing.

mod assembly;
mod filling;
mod moves;
mod pieces;
mod position;
mod scene;
mod tiles;

use std::cmp::Ordering;

pub use position::Standing;
use position::{Advice, Position, Prospect, Reaction};
pub use scene::{Figure, Place, Scene, Shore, Spot, Steering};

use crate::math::lattice::Step;
use crate::puzzles::AnyPuzzle;
use crate::report::{Result, counted, fail, grouped};
use crate::value::{Cx, Object, Value};

/// The most cells, keys, rings or vertices in a puzzle that is played.
const MOST_PLACES: usize = 10_000;

pub enum Action<'a> {
    Pick(Spot),
    /// From a place that has just been picked.
    Drag {
        from: Place,
        to: Place,
    },
    /// A move in words, and the place that the cursor is on.
    Type(&'a str, Option<Place>),
    /// Puts down what is in hand.
    LetGo,
    Undo,
    Hint,
}

/// Work that may take long.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Task {
    /// The computer's move. Play cannot go on without it.
    Reply,
    /// Whether it can still be won; or once it is won, how well. It may be given up.
    Assess,
}

struct Turn {
    position: Box<dyn Position>,
    /// Once it is known.
    prospect: Option<Prospect>,
    rating: Option<String>,
    is_assessed: bool,
}

impl Turn {
    fn new(position: Box<dyn Position>) -> Self {
        Self { position, prospect: None, rating: None, is_assessed: false }
    }

    fn prospect(&mut self, cx: Cx) -> Result<&Prospect> {
        let prospect = match (self.prospect.take(), self.position.standing()) {
            (Some(known), _) => known,
            (None, Standing::Open) => self.position.prospect(cx)?,
            (None, _) => Prospect::Lost,
        };
        Ok(self.prospect.insert(prospect))
    }
}

pub struct Play {
    puzzle: AnyPuzzle,
    /// From the start; never empty.
    turns: Vec<Turn>,
    held: Vec<Place>,
    hinted: Vec<Spot>,
    /// What came of the last action.
    remark: String,
}

fn check_size(places: usize) -> Result<()> {
    if places > MOST_PLACES {
        fail!(
            "a puzzle that is played has at most {} places, and this has {}",
            grouped(MOST_PLACES),
            grouped(places)
        );
    }
    Ok(())
}

fn first_position(cx: Cx, puzzle: &AnyPuzzle) -> Result<Box<dyn Position>> {
    match puzzle.panels().first().map(|panel| &panel.subject) {
        Some(Value::Board(board)) => check_size(board.contents().len())?,
        Some(Value::Graph(network)) => check_size(network.graph().order)?,
        _ => {}
    }
    Ok(if puzzle.abilities().play.is_some() {
        moves::start(cx, puzzle)?
    } else if let Some(rules) = puzzle.as_rules()? {
        Box::new(filling::Filling::start(cx, puzzle, rules)?)
    } else if let Some(placement) = puzzle.downcast() {
        Box::new(pieces::Pieces::start(cx, placement)?)
    } else if let Some(tiling) = puzzle.downcast() {
        Box::new(tiles::Tiles::start(cx, tiling)?)
    } else if puzzle.abilities().assembly.is_some() {
        Box::new(assembly::Assembly::new(cx, puzzle.clone(), Vec::new())?)
    } else {
        fail!("<{}> cannot be played", puzzle.describe())
    })
}

impl Play {
    pub fn new(cx: Cx, puzzle: AnyPuzzle) -> Result<Self> {
        let turns = vec![Turn::new(first_position(cx, &puzzle)?)];
        Ok(Self { puzzle, turns, held: Vec::new(), hinted: Vec::new(), remark: String::new() })
    }

    fn turn(&self) -> &Turn {
        self.turns.last().expect("the start is never undone")
    }

    fn turn_mut(&mut self) -> &mut Turn {
        self.turns.last_mut().expect("the start is never undone")
    }

    fn position(&self) -> &dyn Position {
        &*self.turn().position
    }

    pub fn puzzle(&self) -> &AnyPuzzle {
        &self.puzzle
    }

    pub fn is_at_start(&self) -> bool {
        self.turns.len() == 1
    }

    pub fn title(&self) -> String {
        const LONGEST_START: usize = 24;
        let whole = self.puzzle.describe();
        // A script's own puzzle is described by its start, which is on the screen.
        match whole.split_once(" from ") {
            Some((kind, start)) if start.len() > LONGEST_START => kind.to_owned(),
            _ => whole,
        }
    }

    pub fn scene(&self) -> Scene {
        let mut scene = self.position().scene(&self.held);
        let standing = self.standing();
        if standing != Standing::Open {
            scene.targets.clear();
        }
        if !standing.is_players_turn() {
            scene.buttons.clear();
        }
        scene
    }

    pub fn standing(&self) -> Standing {
        self.position().standing()
    }

    pub fn held(&self) -> &[Place] {
        &self.held
    }

    pub fn hinted(&self) -> &[Spot] {
        &self.hinted
    }

    pub fn remark(&self) -> &str {
        &self.remark
    }

    pub fn menu(&self) -> Vec<String> {
        self.position().menu()
    }

    pub fn moves_made(&self) -> usize {
        self.position().moves_made().unwrap_or(self.turns.len() - 1)
    }

    pub fn answer(&self) -> Value {
        self.position().answer()
    }

    pub fn is_whole(&self, text: &str, at: Option<Place>) -> bool {
        self.position().is_whole(text, at)
    }

    /// The word on how it stands: `Greater` is won, and `Less` cannot be won any more. There is
    /// none while it can be won, or while that is not known.
    pub fn verdict(&self) -> Option<(Ordering, String)> {
        let turn = self.turn();
        // Where every move can be taken back, each position is as good as the start.
        let is_reversible = self.position().is_reversible();
        let known = if is_reversible { &self.turns[0].prospect } else { &turn.prospect };
        let words = match (self.standing(), known) {
            (Standing::Over(result, words), _) => {
                let rating = turn.rating.as_ref().map_or(String::new(), |it| format!(" {it}"));
                return Some((result, words + &rating));
            }
            (Standing::Stuck(words), _) => words,
            (_, Some(Prospect::Lost)) if matches!(self.turns[0].prospect, Some(Prospect::Lost)) => {
                "This puzzle has no solution; `explain` says why.".to_owned()
            }
            (_, Some(Prospect::Lost)) => "It can no longer be won from here.".to_owned(),
            (_, Some(Prospect::Outplayed(Ordering::Equal, _))) => {
                return Some((Ordering::Equal, "From here, best play is a draw.".to_owned()));
            }
            (_, Some(Prospect::Outplayed(..))) => "I can force a win from here.".to_owned(),
            _ => return None,
        };
        Some((Ordering::Less, words))
    }

    pub fn act(&mut self, cx: Cx, action: Action) -> Result<()> {
        match action {
            Action::Undo => self.undo(),
            _ if !self.standing().is_players_turn() => {}
            Action::LetGo => self.react(Reaction::Hold(Vec::new())),
            Action::Hint => self.hint(cx)?,
            Action::Pick(spot) => self.react(self.position().pick(cx, &self.held, spot)?),
            Action::Drag { from, to } => {
                if let Some(reaction) = self.position().drag(cx, &self.held, from, to)? {
                    self.react(reaction);
                }
            }
            Action::Type(text, at) => {
                let refusal = || Reaction::Refuse("That is not a move from here.".to_owned());
                self.react(self.position().typed(cx, text.trim(), at)?.unwrap_or_else(refusal));
            }
        }
        Ok(())
    }

    /// An arrow key. Says whether it was taken; if not, it is for the cursor.
    pub fn push(&mut self, cx: Cx, step: Step) -> Result<bool> {
        if !self.standing().is_players_turn() {
            return Ok(false);
        }
        let Some(reaction) = self.position().push(cx, &self.held, step)? else { return Ok(false) };
        self.react(reaction);
        Ok(true)
    }

    fn react(&mut self, reaction: Reaction) {
        match reaction {
            Reaction::Hold(held) => {
                self.held = held;
                // A hint stays while it is being followed. The buttons may have changed.
                self.hinted.retain(|spot| matches!(spot, Spot::Place(_)));
                if !self.held.iter().any(|&place| self.hinted.contains(&Spot::Place(place))) {
                    self.hinted.clear();
                    self.remark.clear();
                }
            }
            Reaction::Move(position, held) => {
                self.turns.push(Turn::new(position));
                self.begin_turn(String::new());
                self.held = held;
            }
            Reaction::Refuse(sentence) => self.remark = sentence,
        }
    }

    fn begin_turn(&mut self, remark: String) {
        self.held.clear();
        self.hinted.clear();
        self.remark = remark;
    }

    /// In a game, the computer's move goes back with the player's.
    pub fn undo(&mut self) {
        if self.is_at_start() {
            return self.begin_turn("This is the start.".to_owned());
        }
        self.turns.pop();
        if self.standing() == Standing::Waiting {
            self.turns.pop();
        }
        self.begin_turn(String::new());
    }

    fn hint(&mut self, cx: Cx) -> Result<()> {
        let advice = match self.turn_mut().prospect(cx)?.clone() {
            Prospect::Winnable(plain) => self.position().reasoned_advice(cx)?.unwrap_or(plain),
            Prospect::Outplayed(_, advice) => advice,
            Prospect::Lost => Advice { text: self.way_back(cx)?, spots: Vec::new() },
        };
        self.begin_turn(advice.text);
        self.hinted = advice.spots;
        Ok(())
    }

    /// How far to undo, to where it could still be won.
    fn way_back(&mut self, cx: Cx) -> Result<String> {
        if let Some(proof) = self.puzzle.obstacle(cx)? {
            return Ok(proof.text);
        }
        for (undone, turn) in self.turns.iter_mut().rev().enumerate() {
            if !matches!(turn.prospect(cx)?, Prospect::Lost) {
                let times = if undone == 1 { "once".to_owned() } else { counted(undone, "time") };
                return Ok(format!("Undo {times}, and it can be won again."));
            }
        }
        Ok("It could not be won from the start.".to_owned())
    }

    pub fn pending(&self) -> Option<Task> {
        match self.standing() {
            Standing::Waiting => Some(Task::Reply),
            Standing::Stuck(_) => None,
            Standing::Open if self.position().is_reversible() && self.turns.len() > 1 => None,
            _ if self.turn().is_assessed => None,
            _ => Some(Task::Assess),
        }
    }

    /// Runs the task that is pending. If a reply fails, the player's move is taken back. An
    /// assessment that fails stays pending, until `give_up`.
    pub fn work(&mut self, cx: Cx) -> Result<()> {
        match self.standing() {
            Standing::Waiting => {
                let reply = self.position().reply(cx).inspect_err(|_| self.undo())?;
                if let Some((position, remark)) = reply {
                    self.turns.push(Turn::new(position));
                    self.begin_turn(remark);
                }
                return Ok(());
            }
            Standing::Over(..) => self.turn_mut().rating = self.position().rating(cx)?,
            _ => _ = self.turn_mut().prospect(cx)?,
        }
        self.turn_mut().is_assessed = true;
        Ok(())
    }

    /// Leaves this position without a verdict, unless a hint is asked for.
    pub fn give_up(&mut self) {
        self.turn_mut().is_assessed = true;
    }
}
