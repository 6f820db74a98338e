//! Moves that are typed.

use super::Moved;
use super::choices::Choice;
use crate::play::position::{bare_words, read_cells};
use crate::puzzles::Handling;
use crate::value::{DrawnOn, Value, repr};

fn sorted(mut words: Vec<&str>) -> Vec<&str> {
    words.sort_unstable();
    words
}

impl Moved {
    /// Moves may be typed by their place in the list, unless they are all words, or a place could
    /// be taken for a move that is a number.
    fn are_numbered(&self) -> bool {
        let steps = || self.choices.iter().map(|choice| &choice.step);
        let has_number = steps().any(|step| matches!(step, Value::Int(_)));
        !has_number && !steps().all(|step| matches!(step, Value::Str(_)))
    }

    /// By its number, by its label, as a script writes it, or by its cells.
    pub(super) fn meant_by(&self, text: &str) -> Option<&Choice> {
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
        by_number.or_else(|| self.choices.iter().find(is_named)).or(described)
    }

    pub(super) fn labels(&self) -> Vec<String> {
        let are_numbered = self.are_numbered();
        let entry = |(number, Choice { label, .. }): (usize, &Choice)| {
            if are_numbered { format!("{number}) {label}") } else { label.clone() }
        };
        (1..).zip(&self.choices).map(entry).collect()
    }
}
