//! A move is written as the tile that slides, or as its cell when a tile just like it is also
//! beside the gap.

use super::{GAP, Label, Taquin, label_of, labels_of};
use crate::limits;
use crate::puzzles::moves::pictures::side_by_side;
use crate::puzzles::moves::play::{Rules, Ruling};
use crate::render::text;
use crate::report::{Result, counted, listed};
use crate::value::{Cx, Value, brief};

const LINE_WIDTH: usize = 80;

#[derive(PartialEq)]
pub struct Position {
    pub labels: Vec<Label>,
    pub gap: usize,
}

impl Position {
    fn new(labels: Vec<Label>) -> Option<Self> {
        Some(Self { gap: labels.iter().position(|&label| label == GAP)?, labels })
    }
}

impl Taquin {
    /// The cells beside the gap that hold a label.
    fn beside(&self, state: &Position, label: Label) -> Vec<usize> {
        self.site().neighbors[state.gap]
            .iter()
            .copied()
            .filter(|&cell| state.labels[cell] == label)
            .collect()
    }
}

impl Rules for Taquin {
    type State = Position;
    /// The cell of the tile that slides.
    type Move = usize;

    fn start(&self) -> Position {
        let labels = self.labelled.start.clone();
        Position { gap: labels.iter().take_while(|&&label| label != GAP).count(), labels }
    }

    fn judge(&self, _: Cx, state: &Position, written: &Value) -> Result<Ruling<usize>> {
        let around = &self.site().neighbors[state.gap];
        let meant = match (label_of(&self.tiles, written), self.board.find(written)) {
            (Some(label), _) => self.beside(state, label),
            (_, Ok(place)) => around
                .iter()
                .copied()
                .filter(|&cell| Some(self.site().places[cell]) == place)
                .collect(),
            _ => return Ok(Err("there is no such tile".to_owned())),
        };
        Ok(match meant[..] {
            [cell] => Ok(cell),
            [] if around.is_empty() => Err("no tile is beside the gap".to_owned()),
            [] => {
                let movable = around.iter().map(|cell| brief(&self.write_move(state, cell)));
                Err(format!("only {} can slide into the gap", listed(movable, "or")))
            }
            _ => {
                let cells = meant.iter().map(|&cell| brief(&self.name_of(cell)));
                Err(format!(
                    "several such tiles are beside the gap, so name the cell, {}",
                    listed(cells, "or")
                ))
            }
        })
    }

    fn apply(&self, state: &mut Position, &cell: &usize) {
        state.labels.swap(std::mem::replace(&mut state.gap, cell), cell);
    }

    fn is_goal(&self, _: Cx, state: &Position) -> Result<bool> {
        Ok(state.labels == self.labelled.goal)
    }

    fn write_state(&self, state: &Position) -> Value {
        self.board_of(&state.labels).into()
    }

    fn read_state(&self, written: &Value) -> Option<Position> {
        match written {
            Value::Board(board) if board.shape() == self.board.shape() => {
                Position::new(labels_of(&self.tiles, &super::with_zero_as_gap(board.clone()))?)
            }
            _ => None,
        }
    }

    fn write_move(&self, before: &Position, &cell: &usize) -> Value {
        let label = before.labels[cell];
        if self.beside(before, label).len() > 1 {
            self.name_of(cell)
        } else {
            self.tiles[label as usize].clone()
        }
    }

    fn move_between(&self, before: &Position, after: &Position) -> Option<Value> {
        (after.gap != before.gap).then(|| self.name_of(after.gap))
    }

    fn show(&self, moves: &[usize]) -> Result<String> {
        let mut state = self.start();
        let mut lines =
            vec![counted(moves.len(), "move") + if moves.is_empty() { "" } else { ":" }];
        for cell in moves {
            limits::spend(1)?;
            let word = text(&self.write_move(&state, cell))?;
            match lines.last_mut() {
                Some(line) if line.len() + word.len() < LINE_WIDTH => line.extend([" ", &word]),
                _ => lines.push(word),
            }
            self.apply(&mut state, cell);
        }
        let ends = [&self.labelled.start, &state.labels].map(|labels| self.board_of(labels));
        Ok(format!("{}\n{}", side_by_side(&ends, "->")?, lines.join("\n")))
    }
}
