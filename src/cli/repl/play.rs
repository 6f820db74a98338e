//! `:play`: a person makes the moves of a puzzle, or plays a game against best play.

use std::cmp::Ordering;
use std::rc::Rc;

use super::Repl;
use super::editor::Input;
use crate::cli::console::say;
use crate::puzzles::AnyPuzzle;
use crate::puzzles::game::Game;
use crate::report::{Origin, Result, counted};
use crate::value::{Cx, DrawnOn, FromValue, Path, Value, brief, number, repr};

const MOST_LISTED: usize = 40;

struct Position {
    /// The last state, or the whole path where that is how the puzzle is seen.
    view: Value,
    path: Rc<Path>,
    is_over: bool,
    moves: Vec<Value>,
}

/// A move or a vertex, as it is typed.
fn word(value: &Value) -> String {
    value.as_str().map_or_else(|| brief(value), str::to_owned)
}

impl Position {
    fn after(cx: Cx, puzzle: &AnyPuzzle, made: &[Value]) -> Result<Self> {
        let moves = puzzle.legal_moves(cx, made)?;
        let path = Rc::new(puzzle.replay(cx, made)?);
        let is_over = match puzzle.downcast::<Game>() {
            Some(_) => moves.is_empty(),
            None => puzzle.fault(cx, &path.clone().into())?.is_none(),
        };
        let steps = path.steps();
        let last = path.states()?.last().expect("a path has a state").clone();
        let is_whole = !matches!(steps.drawn_on(), DrawnOn::None)
            || (!matches!(last, Value::Board(_)) && steps.text()?.is_some());
        let view = if is_whole { path.clone().into() } else { last };
        Ok(Self { is_over, path, moves, view })
    }

    /// Moves may be typed by their place in the list, unless they are all words, or a place could
    /// be taken for a move that is a number.
    fn are_numbered(&self) -> bool {
        let has_number = self.moves.iter().any(|each| matches!(each, Value::Int(_)));
        !has_number && !self.moves.iter().all(|each| matches!(each, Value::Str(_)))
    }

    fn listed(&self, place: usize) -> String {
        if self.are_numbered() {
            format!("{}) {}", place + 1, brief(&self.moves[place]))
        } else if let (DrawnOn::Edges(network), &Value::Int(step)) =
            (self.path.steps().drawn_on(), &self.moves[place])
        {
            let [a, b] = network.graph().edges[step.unsigned_abs() as usize - 1]
                .map(|end| word(network.name_of(end as usize)));
            if step > 0 { format!("{step} ({a} to {b})") } else { format!("{step} ({b} to {a})") }
        } else {
            word(&self.moves[place])
        }
    }

    fn menu(&self) -> String {
        let listed: Vec<_> =
            (0..self.moves.len().min(MOST_LISTED)).map(|place| self.listed(place)).collect();
        let is_tall = listed.iter().map(String::len).sum::<usize>() > 80 && self.are_numbered();
        let more = if self.moves.len() > MOST_LISTED {
            format!(" ... ({})", counted(self.moves.len(), "move"))
        } else {
            String::new()
        };
        match listed.len() {
            0 => "There is no move from here; `undo` takes one back.".to_owned(),
            _ if is_tall => format!("Moves:\n  {}{more}", listed.join("\n  ")),
            _ => format!("Moves:  {}{more}", listed.join("   ")),
        }
    }

    /// Brackets, quotes and commas need not be typed, and a cell may go by its chess name.
    fn find(&self, typed: &str) -> Option<&Value> {
        let words = |text: &str| {
            text.split(|c: char| c.is_whitespace() || "[]{}\",".contains(c))
                .filter(|word| !word.is_empty())
                .collect::<Vec<_>>()
                .join(" ")
        };
        let by_place = typed
            .parse::<usize>()
            .ok()
            .filter(|_| self.are_numbered())
            .and_then(|place| self.moves.get(place.checked_sub(1)?));
        let cell = match self.path.steps().drawn_on() {
            DrawnOn::Board(board) => {
                board.find(&typed.into()).ok().flatten().map(|cell| board.name_of(cell))
            }
            _ => None,
        };
        by_place.or_else(|| {
            self.moves.iter().find(|&each| {
                Some(each) == cell.as_ref()
                    || repr(each).is_ok_and(|text| words(&text) == words(typed))
            })
        })
    }
}

impl Repl<'_> {
    pub(super) fn play(&mut self, code: &str) -> Result<()> {
        let value = self.evaluate(Origin::Typed, code)?.unwrap_or_default();
        let puzzle = self.session.with_context(|cx| AnyPuzzle::from_value(cx, value))?;
        let game = puzzle.downcast::<Game>();
        // In a game, every second move is the computer's.
        let moves_per_turn = if game.is_some() { 2 } else { 1 };
        let mut made = Vec::new();
        loop {
            let position = self.session.with_context(|cx| Position::after(cx, &puzzle, &made))?;
            self.show(&position.view)?;
            match &game {
                Some(game) if position.is_over => {
                    return self.announce_result(game, &position.path);
                }
                None if position.is_over => return self.congratulate(&puzzle, &position.path),
                Some(_) if made.len() % 2 == 1 => {
                    let reply = self.session.with_context(|cx| puzzle.best_move(cx, &made))?;
                    let reply = reply.found().expect("a game that is not over has a best move");
                    say(&format!("I play {}.", word(&reply)))?;
                    made.push(reply);
                    continue;
                }
                _ => {}
            }
            say(&position.menu())?;
            if made.is_empty() {
                say("Type a move, or undo, hint or quit.")?;
            }
            loop {
                let prompt = format!("move {}> ", made.len() / moves_per_turn + 1);
                let Input::Line(typed) = self.editor.reply(&prompt) else { return Ok(()) };
                match (position.find(typed.trim()), typed.trim().trim_start_matches(':')) {
                    (Some(chosen), _) => break made.push(chosen.clone()),
                    (_, "undo" | "u") if made.is_empty() => say("This is the start.")?,
                    (_, "undo" | "u") => break made.truncate(made.len() - moves_per_turn),
                    (_, "hint" | "h") => self.hint(&puzzle, &position, &made)?,
                    (_, "quit" | "q") => return Ok(()),
                    _ => say("That is not a move from here. \
                         Type one of the moves, or undo, hint or quit.")?,
                }
            }
        }
    }

    /// A hint that is interrupted leaves the game as it was.
    fn hint(&mut self, puzzle: &AnyPuzzle, position: &Position, made: &[Value]) -> Result<()> {
        let best = self.session.with_context(|cx| Ok(puzzle.best_move(cx, made)?.found()));
        match best.map(|best| position.moves.iter().position(|each| Some(each) == best.as_ref())) {
            Ok(Some(place)) => say(&format!("Try {}", position.listed(place))),
            Ok(None) => say("It cannot be finished from here."),
            Err(error) => {
                self.runner.report_error(&error);
                Ok(())
            }
        }
    }

    fn announce_result(&mut self, game: &Game, path: &Rc<Path>) -> Result<()> {
        self.session.define("ans", path.clone().into());
        let last = path.states()?.last().expect("a path has a state");
        let score = self.session.with_context(|cx| game.score_of(cx, last))?;
        let yours = if path.len().is_multiple_of(2) { score } else { number::negate(&score)? };
        let (result, margin) = match yours.cmp(&Value::Int(0)) {
            Ordering::Greater => ("You win", yours),
            Ordering::Less => ("I win", number::negate(&yours)?),
            Ordering::Equal => return say("It is a draw."),
        };
        if game.has_scores() {
            say(&format!("{result} by {}.", brief(&margin)))
        } else {
            say(&format!("{result}."))
        }
    }

    fn congratulate(&mut self, puzzle: &AnyPuzzle, path: &Rc<Path>) -> Result<()> {
        self.session.define("ans", path.clone().into());
        let has_cost = *path.cost() != path.len().into();
        let cost =
            if has_cost { format!(", at a cost of {}", brief(path.cost())) } else { String::new() };
        say(&format!("Solved in {}{cost}.", counted(path.len(), "move")))?;
        match self.session.with_context(|cx| puzzle.distance(cx))?.found() {
            Some(best) if best < *path.cost() => say(&format!("The best is {}.", brief(&best))),
            _ => say("It cannot be done better."),
        }
    }
}
