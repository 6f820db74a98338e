//! A move is written as the tile that slides, or as its cell when a tile just like it could slide
//! too, or as `[from, to]` when the tile could go two ways.

use super::{GAP, Label, Taquin, label_of, labels_of};
use crate::kernels::moves::taquin::Slide;
use crate::limits;
use crate::puzzles::moves::pictures::ends_and_moves;
use crate::puzzles::moves::play::{Rules, Ruling};
use crate::render::text;
use crate::report::{Result, listed};
use crate::value::{Cx, Value, brief};

#[derive(PartialEq)]
pub struct Position {
    pub labels: Vec<Label>,
    /// In increasing order.
    gaps: Vec<usize>,
}

impl Position {
    fn new(labels: Vec<Label>) -> Self {
        Self { gaps: (0..labels.len()).filter(|&cell| labels[cell] == GAP).collect(), labels }
    }

    /// As a sentence names where a tile goes.
    fn the_gap(&self) -> &'static str {
        if self.gaps.len() == 1 { "the gap" } else { "a gap" }
    }
}

/// What a written move says of its slide.
enum Clue {
    Tile(Label),
    /// Places of the board; `None` is a place that it does not have.
    From(Option<usize>),
    Between(Option<usize>, Option<usize>),
}

impl Taquin {
    /// Every legal move.
    pub(super) fn slides(&self, state: &Position) -> impl Iterator<Item = Slide> {
        let into =
            |&to: &usize| self.site().neighbors[to].iter().map(move |&from| Slide { from, to });
        state.gaps.iter().flat_map(into).filter(|slide| state.labels[slide.from] != GAP)
    }

    /// The moves that only a barrier forbids.
    fn barred_slides(&self, state: &Position) -> impl Iterator<Item = Slide> {
        let cells = self.barriers.iter().map(|pair| pair.map(|place| self.site().cell(place)));
        let across = cells.flat_map(|[a, b]| [Slide { from: a, to: b }, Slide { from: b, to: a }]);
        across.filter(|slide| state.labels[slide.from] != GAP && state.labels[slide.to] == GAP)
    }

    fn read_clue(&self, written: &Value) -> Option<Clue> {
        if let Some(label) = label_of(&self.tiles, written) {
            return Some(Clue::Tile(label));
        }
        if let Ok(from) = self.board.find(written) {
            return Some(Clue::From(from));
        }
        let [from, to] = written.as_list()? else { return None };
        Some(Clue::Between(self.board.find(from).ok()?, self.board.find(to).ok()?))
    }

    fn write_cells(&self, slide: Slide) -> Value {
        [self.name_of(slide.from), self.name_of(slide.to)].into()
    }
}

impl Rules for Taquin {
    type State = Position;
    type Move = Slide;

    fn start(&self) -> Position {
        Position::new(self.labeled.start.clone())
    }

    fn judge(&self, _: Cx, state: &Position, written: &Value) -> Result<Ruling<Slide>> {
        let Some(clue) = self.read_clue(written) else {
            return Ok(Err("there is no such tile".to_owned()));
        };
        let place = |cell: usize| Some(self.site().places[cell]);
        let fits = |slide: &Slide| match clue {
            Clue::Tile(label) => state.labels[slide.from] == label,
            Clue::From(from) => place(slide.from) == from,
            Clue::Between(from, to) => place(slide.from) == from && place(slide.to) == to,
        };
        let meant: Vec<Slide> = self.slides(state).filter(fits).collect();
        let gap = state.the_gap();
        let words = |slide: Slide| brief(&self.write_move(state, &slide));
        Ok(match meant[..] {
            [slide] => Ok(slide),
            [] if self.barred_slides(state).any(|slide| fits(&slide)) => {
                Err(format!("a barrier stands between that tile and {gap}"))
            }
            [] if self.slides(state).next().is_none() => Err(format!("no tile is beside {gap}")),
            [] => {
                let movable = listed(self.slides(state).map(words), "or");
                Err(format!("only {movable} can slide into {gap}"))
            }
            [first, ..] => {
                let is_one_tile = meant.iter().all(|slide| slide.from == first.from);
                let choices = listed(meant.into_iter().map(words), "or");
                Err(if is_one_tile {
                    format!("that tile is beside several gaps, so name both cells, {choices}")
                } else {
                    format!("several such tiles are beside {gap}, so name the cell, {choices}")
                })
            }
        })
    }

    fn apply(&self, state: &mut Position, &Slide { from, to }: &Slide) {
        state.labels.swap(from, to);
        state.gaps.retain(|&gap| gap != to);
        let place = state.gaps.partition_point(|&gap| gap < from);
        state.gaps.insert(place, from);
    }

    fn is_goal(&self, _: Cx, state: &Position) -> Result<bool> {
        Ok(state.labels == self.labeled.goal)
    }

    fn write_state(&self, state: &Position) -> Value {
        self.board_of(&state.labels).into()
    }

    fn read_state(&self, written: &Value) -> Option<Position> {
        match written {
            Value::Board(board) if board.shape() == self.board.shape() => {
                labels_of(&self.tiles, &super::with_zero_as_gap(board.clone())).map(Position::new)
            }
            _ => None,
        }
    }

    fn write_move(&self, before: &Position, &slide: &Slide) -> Value {
        let label = before.labels[slide.from];
        let others = || self.slides(before).filter(|&other| other != slide);
        if others().any(|other| other.from == slide.from) {
            self.write_cells(slide)
        } else if others().any(|other| before.labels[other.from] == label) {
            self.name_of(slide.from)
        } else {
            self.tiles[label as usize].clone()
        }
    }

    fn move_between(&self, before: &Position, after: &Position) -> Option<Value> {
        let from = *after.gaps.iter().find(|&&gap| before.labels[gap] != GAP)?;
        let to = *before.gaps.iter().find(|&&gap| after.labels[gap] != GAP)?;
        Some(self.write_cells(Slide { from, to }))
    }

    fn show(&self, moves: &[Slide]) -> Result<String> {
        let mut state = self.start();
        let mut words = Vec::new();
        for slide in moves {
            limits::spend(1)?;
            words.push(text(&self.write_move(&state, slide))?);
            self.apply(&mut state, slide);
        }
        let ends = [&self.labeled.start, &state.labels].map(|labels| self.board_of(labels));
        ends_and_moves(&ends, words, "")
    }
}
