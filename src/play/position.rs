//! What each kind of puzzle brings to play. A position never changes, so to undo is to forget one.

use std::cmp::Ordering;

use super::scene::{Place, Scene, Spot};
use crate::math::lattice::Step;
use crate::render::pieces::label_of;
use crate::report::Result;
use crate::value::{Board, Cx, Value, brief};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Standing {
    Open,
    /// Nothing can follow, for the reason in this sentence.
    Stuck(String),
    /// In a game, the computer is to move.
    Waiting,
    /// How it ended for the player, and the sentence for that.
    Over(Ordering, String),
}

impl Standing {
    pub fn is_over(&self) -> bool {
        matches!(self, Self::Over(..))
    }

    /// A player who is stuck may still try a move, or ask for a hint.
    pub fn is_players_turn(&self) -> bool {
        matches!(self, Self::Open | Self::Stuck(_))
    }
}

pub enum Reaction {
    /// These places are now in the player's hand.
    Hold(Vec<Place>),
    /// A new position, and the places that stay in hand.
    Move(Box<dyn Position>, Vec<Place>),
    Refuse(String),
}

impl Reaction {
    pub fn moved(position: impl Position + 'static) -> Self {
        Self::Move(Box::new(position), Vec::new())
    }

    /// From a clause such as "ring 3 cannot move".
    pub fn refuse(clause: &str) -> Self {
        let mut letters = clause.chars();
        let first = letters.next().into_iter().flat_map(char::to_uppercase);
        Self::Refuse(first.chain(letters).chain(['.']).collect())
    }
}

#[derive(Clone)]
pub struct Advice {
    pub text: String,
    /// What to pick, with nothing in hand; the first is to be picked first.
    pub spots: Vec<Spot>,
}

impl Advice {
    pub fn at(text: String, places: impl IntoIterator<Item = Place>) -> Self {
        Self { text, spots: places.into_iter().map(Spot::Place).collect() }
    }
}

/// What a complete search says of a position.
#[derive(Clone)]
pub enum Prospect {
    Winnable(Advice),
    /// A game that the computer's best play draws or wins. It still has a best move.
    Outplayed(Ordering, Advice),
    Lost,
}

pub trait Position {
    fn scene(&self, held: &[Place]) -> Scene;

    fn standing(&self) -> Standing;

    fn pick(&self, cx: Cx, held: &[Place], spot: Spot) -> Result<Reaction>;

    /// An arrow key. `None` leaves it to move the cursor.
    fn push(&self, _cx: Cx, _held: &[Place], _step: Step) -> Result<Option<Reaction>> {
        Ok(None)
    }

    /// The pointer has picked one place, and is let go on another. `None` if that is no move.
    fn drag(&self, _cx: Cx, _held: &[Place], _from: Place, _to: Place) -> Result<Option<Reaction>> {
        Ok(None)
    }

    /// A move in words, with the cursor on a place or not. `None` if it is none.
    fn typed(&self, cx: Cx, text: &str, at: Option<Place>) -> Result<Option<Reaction>>;

    /// Whether more letters could make it no other move, so that it needs no Enter.
    fn is_whole(&self, _text: &str, _at: Option<Place>) -> bool {
        false
    }

    /// What can be typed: the moves, or a description of them.
    fn menu(&self) -> Vec<String>;

    /// Where that is not the number of positions since the start.
    fn moves_made(&self) -> Option<usize> {
        None
    }

    /// What the player has made, as `verify` takes it.
    fn answer(&self) -> Value;

    /// Whether a move can always be taken back by another.
    fn is_reversible(&self) -> bool {
        false
    }

    /// It is `Open`.
    fn prospect(&self, cx: Cx) -> Result<Prospect>;

    /// Advice with its reason, for a position that can be won.
    fn reasoned_advice(&self, _cx: Cx) -> Result<Option<Advice>> {
        Ok(None)
    }

    /// While `Waiting`: the position after the computer's move, and a sentence for that.
    fn reply(&self, _cx: Cx) -> Result<Option<(Box<dyn Position>, String)>> {
        Ok(None)
    }

    /// Once it is won: how that compares with the best, in a sentence.
    fn rating(&self, _cx: Cx) -> Result<Option<String>> {
        Ok(None)
    }
}

pub fn solved() -> Standing {
    Standing::Over(Ordering::Greater, "Solved!".to_owned())
}

/// As a cell shows it; but `none`, which a cell leaves blank, is written out.
pub fn word(value: &Value) -> String {
    if value.is_none() { brief(value) } else { label_of(value) }
}

pub fn cell_name(board: &Board, cell: usize) -> String {
    label_of(&board.name_of(cell))
}

/// Brackets, quotes, commas, `=` and `and` need not be typed.
pub fn bare_words(text: &str) -> Vec<&str> {
    let words = text.split(|c: char| c.is_whitespace() || "[]{}\",=".contains(c));
    words.filter(|word| !word.is_empty() && *word != "and").collect()
}

/// `[row, column]`, from two numbers.
fn coordinates(words: &[&str]) -> Option<Value> {
    let [row, column] = words else { return None };
    Some([row.parse::<u64>().ok()?, column.parse().ok()?].into())
}

/// The cells that some words name, one after the other.
pub fn read_cells(board: &Board, mut words: &[&str]) -> Option<Vec<usize>> {
    let mut cells = Vec::new();
    while let Some(first) = words.first() {
        let length = if first.starts_with(|c: char| c.is_ascii_digit()) { 2 } else { 1 };
        let (name, rest) = words.split_at_checked(length)?;
        cells.push(read_cell(board, name)?);
        words = rest;
    }
    Some(cells)
}

/// The cell of `2 3`, or of `b3` as in chess.
pub fn read_cell(board: &Board, words: &[&str]) -> Option<usize> {
    let name = match words {
        [word] => (*word).into(),
        _ => coordinates(words)?,
    };
    board.find(&name).ok()?
}
