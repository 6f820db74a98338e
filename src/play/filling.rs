//! Filling in values: a sudoku, a Latin or magic square, or any `assign`.

use std::cell::OnceCell;
use std::rc::Rc;

use super::check_size;
use super::position::{
    Advice, Position, Prospect, Reaction, Standing, bare_words, read_cell, solved, word,
};
use super::scene::{Figure, Place, Scene, Spot};
use crate::limits::get_or_try_init;
use crate::puzzles::AnyPuzzle;
use crate::puzzles::assignment::{Assignment, Keys};
use crate::report::{Result, some_of};
use crate::value::{Cx, Value};

/// A key with no more values goes through them at each pick.
const MOST_CYCLED: usize = 2;
/// The values of a key with more have no buttons, and are typed.
const MOST_BUTTONS: usize = 100;
/// Typed, each empties a key, unless it is one of the values.
const ERASERS: [&str; 3] = ["", ".", "0"];

struct Shared {
    puzzle: AnyPuzzle,
    rules: Rc<Assignment>,
    /// With an objective, what the best solutions score.
    best: OnceCell<Option<Value>>,
}

pub struct Filling {
    shared: Rc<Shared>,
    /// For each key, given or entered.
    entries: Vec<Option<Value>>,
    standing: Standing,
}

impl Filling {
    pub fn start(cx: Cx, puzzle: &AnyPuzzle, rules: Rc<Assignment>) -> Result<Self> {
        let keys = rules.keys();
        check_size(keys.len())?;
        let given = |key| keys.is_given(key).then(|| keys.value(key, 0).clone());
        let entries = (0..keys.len()).map(given).collect();
        let shared = Shared { puzzle: puzzle.clone(), rules, best: OnceCell::new() };
        Self::new(cx, Rc::new(shared), entries)
    }

    fn new(cx: Cx, shared: Rc<Shared>, entries: Vec<Option<Value>>) -> Result<Self> {
        let mut filling = Self { shared, entries, standing: Standing::Open };
        let Shared { puzzle, rules, .. } = &*filling.shared;
        let is_full = filling.entries.iter().all(Option::is_some);
        let answer = filling.answer();
        let fault = if is_full {
            puzzle.fault(cx, &answer)?
        } else {
            AnyPuzzle::new(rules.begun(&filling.entries)?).obstacle(cx)?
        };
        filling.standing = match fault {
            Some(fault) => Standing::Stuck(fault.text),
            None if !is_full => Standing::Open,
            None if filling.is_best(cx, &answer)? => solved(),
            None => Standing::Stuck("It obeys the rules, but a better one does too.".to_owned()),
        };
        Ok(filling)
    }

    fn keys(&self) -> &Keys {
        self.shared.rules.keys()
    }

    fn is_best(&self, cx: Cx, solution: &Value) -> Result<bool> {
        let Shared { puzzle, rules, best } = &*self.shared;
        let Some(score) = rules.score(cx, solution)? else { return Ok(true) };
        let best = get_or_try_init(best, || match puzzle.solve(cx)?.found() {
            Some(best) => rules.score(cx, &best),
            None => Ok(None),
        })?;
        Ok(*best == Some(score))
    }

    fn key_at(&self, place: Place) -> Option<usize> {
        match self.keys().board() {
            Some(_) => self.keys().cells().binary_search(&place).ok(),
            None => (place < self.keys().len()).then_some(place),
        }
    }

    fn place_of(&self, key: usize) -> Place {
        self.keys().cells().get(key).copied().unwrap_or(key)
    }

    fn values(&self, key: usize) -> &[Value] {
        &self.keys().domains[key].values
    }

    fn enter(&self, cx: Cx, key: usize, entry: Option<&Value>) -> Result<Reaction> {
        if self.keys().is_given(key) {
            return Ok(Reaction::refuse("that cell is given"));
        }
        if self.entries[key].as_ref() == entry {
            return Ok(Reaction::Hold(Vec::new()));
        }
        let mut entries = self.entries.clone();
        entries[key] = entry.cloned();
        Ok(Reaction::moved(Self::new(cx, self.shared.clone(), entries)?))
    }

    fn enter_text(&self, cx: Cx, key: usize, text: &str) -> Result<Reaction> {
        let values = self.values(key);
        match values.iter().find(|value| bare_words(&word(value)) == bare_words(text)) {
            None if !ERASERS.contains(&text) && !self.keys().is_given(key) => {
                Ok(Reaction::Refuse(format!("The values there are {}.", some_of(values, word))))
            }
            value => self.enter(cx, key, value),
        }
    }

    fn read_key(&self, words: &[&str]) -> Option<usize> {
        let keys = self.keys();
        match keys.board() {
            Some(board) => self.key_at(read_cell(board, words)?),
            None => (0..keys.len()).find(|&key| bare_words(&word(keys.name(key))) == words),
        }
    }

    /// The values of the key in hand, if they have buttons.
    fn palette(&self, held: &[Place]) -> Option<(usize, &[Value])> {
        let key = self.key_at(*held.first()?)?;
        Some((key, self.values(key))).filter(|(_, values)| values.len() <= MOST_BUTTONS)
    }
}

impl Position for Filling {
    fn scene(&self, held: &[Place]) -> Scene {
        let keys = self.keys();
        let figure = match self.answer() {
            Value::Board(board) => Figure::Boards(vec![(*board).clone()]),
            _ => {
                let entry = |(key, entry): (usize, &Option<Value>)| {
                    [word(keys.name(key)), entry.as_ref().map_or(String::new(), word)]
                };
                Figure::Entries(self.entries.iter().enumerate().map(entry).collect())
            }
        };
        let buttons = self.palette(held).map_or(Vec::new(), |(_, values)| {
            values.iter().map(word).chain(["erase".to_owned()]).collect()
        });
        let help = "Type a value at the cursor, or pick the place and then a value. Delete erases.";
        Scene { buttons, ..Scene::new(figure, help) }
    }

    fn standing(&self) -> Standing {
        self.standing.clone()
    }

    fn pick(&self, cx: Cx, held: &[Place], spot: Spot) -> Result<Reaction> {
        match spot {
            Spot::Button(button) if let Some((key, values)) = self.palette(held) => {
                self.enter(cx, key, values.get(button))
            }
            Spot::Place(place) if let Some(key) = self.key_at(place) => {
                let values = self.values(key);
                if values.len() > MOST_CYCLED {
                    return Ok(Reaction::Hold(if held == [place] { vec![] } else { vec![place] }));
                }
                // From the last value, which is the 1 of `0..1` and the `true` of a truth.
                let present = values.iter().position(|it| Some(it) == self.entries[key].as_ref());
                let next = present.unwrap_or(values.len()).checked_sub(1);
                self.enter(cx, key, next.map(|next| &values[next]))
            }
            _ => Ok(Reaction::Hold(Vec::new())),
        }
    }

    fn typed(&self, cx: Cx, text: &str, at: Option<Place>) -> Result<Option<Reaction>> {
        let words = bare_words(text);
        let named = (1..words.len()).find_map(|cut| Some((self.read_key(&words[..cut])?, cut)));
        match (named, at.and_then(|at| self.key_at(at))) {
            (Some((key, cut)), _) => self.enter_text(cx, key, &words[cut..].join(" ")).map(Some),
            (None, Some(key)) => self.enter_text(cx, key, text).map(Some),
            (None, None) => Ok(None),
        }
    }

    fn is_whole(&self, text: &str, at: Option<Place>) -> bool {
        let Some(key) = at.and_then(|at| self.key_at(at)) else { return false };
        let labels = self.values(key).iter().map(word);
        let mut fitting = labels.filter(|label| label.starts_with(text));
        match (fitting.next(), fitting.next()) {
            (Some(only), None) => only == text,
            (Some(_), Some(_)) => false,
            (None, _) => !text.is_empty(),
        }
    }

    fn menu(&self) -> Vec<String> {
        let key = if self.keys().board().is_some() { "a row, a column" } else { "a key" };
        vec![format!("{key} and a value, or `.` to erase it")]
    }

    fn answer(&self) -> Value {
        self.keys().filled(|key| self.entries[key].clone().unwrap_or_default())
    }

    fn prospect(&self, cx: Cx) -> Result<Prospect> {
        let keys = self.keys();
        let found = self.shared.rules.completion(cx, &self.entries)?.found();
        let open = self.entries.iter().position(Option::is_none);
        let Some((solution, key)) = found.zip(open) else { return Ok(Prospect::Lost) };
        if !self.is_best(cx, &solution)? {
            return Ok(Prospect::Lost);
        }
        let value = keys.value_in(&solution, key).expect("a solution has every key");
        let text = format!("Try {} = {}.", word(keys.name(key)), word(value));
        Ok(Prospect::Winnable(Advice::at(text, [self.place_of(key)])))
    }

    fn reasoned_advice(&self, cx: Cx) -> Result<Option<Advice>> {
        let rules = &self.shared.rules;
        if rules.has_objective() {
            return Ok(None);
        }
        let forced = rules.next_forced(cx, &self.entries)?;
        Ok(forced.map(|forced| Advice::at(forced.text, [self.place_of(forced.key)])))
    }
}
