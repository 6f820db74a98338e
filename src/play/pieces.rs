//! Placing queens and their kin: a pick puts a piece down, or lifts it.

use std::rc::Rc;

use super::position::{
    Advice, Position, Prospect, Reaction, Standing, bare_words, cell_name, read_cell, solved,
};
use super::scene::{Figure, Place, Scene, Spot};
use crate::puzzles::placing::Placement;
use crate::puzzles::{Answer, Puzzle};
use crate::report::Result;
use crate::value::{Board, Cx, Value};

pub struct Pieces {
    puzzle: Rc<Placement>,
    board: Board,
    is_solved: bool,
}

impl Pieces {
    pub fn start(cx: Cx, puzzle: Rc<Placement>) -> Result<Self> {
        let board = puzzle.board().clone();
        Self::new(cx, puzzle, board)
    }

    fn new(cx: Cx, puzzle: Rc<Placement>, board: Board) -> Result<Self> {
        let is_solved = puzzle.fault(cx, &board.clone().into())?.is_none();
        Ok(Self { puzzle, board, is_solved })
    }

    fn has_piece(&self, cell: usize) -> bool {
        !self.board.contents()[cell].is_none()
    }

    fn toggle(&self, cx: Cx, cell: usize) -> Result<Reaction> {
        if !self.puzzle.board().contents()[cell].is_none() {
            return Ok(Reaction::refuse("that piece is given"));
        }
        let mut board = self.board.clone();
        let is_lifted = self.has_piece(cell);
        *board.content_mut(cell) = if is_lifted { Value::None } else { self.puzzle.letter() };
        Ok(match self.puzzle.clash(cx, &board)? {
            Some(clash) => Reaction::Refuse(clash.replace(" attack ", " would attack ")),
            None => Reaction::moved(Self::new(cx, self.puzzle.clone(), board)?),
        })
    }
}

impl Position for Pieces {
    fn scene(&self, _: &[Place]) -> Scene {
        let shape = self.board.shape();
        let pieces = shape.cells().filter(|&cell| self.has_piece(cell));
        let mut barred: Vec<_> = pieces.flat_map(|cell| self.puzzle.targets(cell)).collect();
        barred.retain(|&place| shape.present[place]);
        barred.sort_unstable();
        let help = "Pick a cell to put a piece there, or to lift it. None may attack another.";
        Scene { barred, ..Scene::new(Figure::Boards(vec![self.board.clone()]), help) }
    }

    fn standing(&self) -> Standing {
        if self.is_solved { solved() } else { Standing::Open }
    }

    fn pick(&self, cx: Cx, _: &[Place], spot: Spot) -> Result<Reaction> {
        match spot {
            Spot::Place(cell) => self.toggle(cx, cell),
            Spot::Button(_) => Ok(Reaction::Hold(Vec::new())),
        }
    }

    fn typed(&self, cx: Cx, text: &str, _: Option<Place>) -> Result<Option<Reaction>> {
        read_cell(&self.board, &bare_words(text)).map(|cell| self.toggle(cx, cell)).transpose()
    }

    fn menu(&self) -> Vec<String> {
        vec!["a row and a column, to put a piece there or to lift it".to_owned()]
    }

    fn answer(&self) -> Value {
        self.board.clone().into()
    }

    fn prospect(&self, cx: Cx) -> Result<Prospect> {
        let Answer::Found(Value::Board(solution)) = self.puzzle.completion(cx, &self.board)? else {
            return Ok(Prospect::Lost);
        };
        let is_new = |&cell: &usize| solution.contents()[cell] != self.board.contents()[cell];
        Ok(self.board.shape().cells().find(is_new).map_or(Prospect::Lost, |cell| {
            Prospect::Winnable(Advice::at(format!("Try {}.", cell_name(&self.board, cell)), [cell]))
        }))
    }
}
