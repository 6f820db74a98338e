//! A placement that a player has begun: the puzzle's board with more pieces on it.

use std::cell::OnceCell;

use super::Placement;
use crate::kernels::placing::pieces::Problem;
use crate::puzzles::placing::boards::filled_cells;
use crate::puzzles::{Answer, AnyPuzzle, Reason};
use crate::report::Result;
use crate::value::{Board, Cx, Value};

impl Placement {
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// What a cell with a piece holds.
    pub fn letter(&self) -> Value {
        self.letter.into()
    }

    /// A sentence on two pieces that attack each other, if any do.
    pub fn clash(&self, cx: Cx, board: &Board) -> Result<Option<String>> {
        Ok(self.attack(cx, board, Reason::Clash)?.map(|proof| proof.text))
    }

    /// A solution that has all the pieces of this board.
    pub fn completion(&self, cx: Cx, board: &Board) -> Result<Answer<Value>> {
        let Some(pieces) = self.pieces(cx)? else { return Ok(Answer::Impossible) };
        let begun = Self {
            board: board.clone(),
            problem: Problem { given: filled_cells(board).collect(), ..self.problem.clone() },
            symmetric: self.symmetric.clone(),
            wanted: Some(pieces as u64),
            most: OnceCell::new(),
            motions: OnceCell::new(),
            index: OnceCell::new(),
            ..*self
        };
        AnyPuzzle::new(begun).solve(cx)
    }
}
