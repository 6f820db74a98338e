//! Judges a placement by making the pieces' moves, without the solver's tables of attacks.

use super::{Placement, motion_name};
use crate::puzzles::placing::boards::{cell_name, filled_cells, same_shape, with_cells};
use crate::puzzles::{Proof, Reason};
use crate::report::{Result, counted};
use crate::value::{Board, Cx, Value};

impl Placement {
    /// The places that a piece on a cell attacks, found by making its moves.
    pub fn targets(&self, cell: usize) -> Vec<usize> {
        let height = self.board.height() as i64;
        let width = self.board.width() as i64;
        let mut targets = Vec::new();
        for pattern in self.problem.piece.patterns() {
            for (down, right) in pattern.steps() {
                let mut row = cell as i64 / width;
                let mut column = cell as i64 % width;
                loop {
                    row += i64::from(down);
                    column += i64::from(right);
                    if self.problem.wraps {
                        row = row.rem_euclid(height);
                        column = column.rem_euclid(width);
                    }
                    let is_within = (0..height).contains(&row) && (0..width).contains(&column);
                    let target = (row * width + column) as usize;
                    if !is_within || target == cell {
                        break;
                    }
                    targets.push(target);
                    if !pattern.rides {
                        break;
                    }
                }
            }
        }
        targets
    }

    /// The first two pieces on a board that attack each other.
    pub(super) fn attack(&self, cx: Cx, board: &Board, reason: Reason) -> Result<Option<Proof>> {
        let is_filled = |&place: &usize| !board.contents()[place].is_none();
        for cell in filled_cells(board) {
            cx.budget().check()?;
            if let Some(other) = self.targets(cell).into_iter().find(is_filled) {
                let [a, b] = [cell, other].map(|cell| cell_name(board, cell));
                let text = format!("The {}s on {a} and {b} attack each other.", self.noun);
                return Ok(Some(with_cells(Proof::new(reason, text), board, [cell, other])));
            }
        }
        Ok(None)
    }

    /// A cell where another piece could stand, together with those that `symmetric:` asks for.
    fn room_for_another(&self, cx: Cx, board: &Board) -> Result<Option<usize>> {
        let mut is_free: Vec<bool> = board.shape().present.clone();
        for cell in filled_cells(board) {
            cx.budget().check()?;
            is_free[cell] = false;
            for target in self.targets(cell) {
                is_free[target] = false;
            }
        }
        for cell in (0..is_free.len()).filter(|&cell| is_free[cell]) {
            cx.budget().check()?;
            let mut orbit = vec![cell];
            let mut done = 0;
            while let Some(&member) = orbit.get(done) {
                for map in &self.problem.symmetries {
                    if !orbit.contains(&map[member]) {
                        orbit.push(map[member]);
                    }
                }
                done += 1;
            }
            let attacks_itself = self.targets(cell).iter().any(|target| orbit.contains(target));
            if !attacks_itself && orbit.iter().all(|&member| is_free[member]) {
                return Ok(Some(cell));
            }
        }
        Ok(None)
    }

    /// The first rule that an answer breaks.
    pub(super) fn judge(&self, cx: Cx, answer: &Value) -> Result<Option<Proof>> {
        let board = match same_shape(&self.board, answer) {
            Ok(board) => board,
            Err(fault) => return Ok(Some(fault)),
        };
        let noun = self.noun;
        let at = |cell, text| Ok(Some(with_cells(Proof::fault(text), board, [cell])));
        let is_empty = |cell: usize| board.contents()[cell].is_none();
        if let Some(&cell) = self.problem.given.iter().find(|&&cell| is_empty(cell)) {
            return at(cell, format!("The {noun} given on {} is gone.", cell_name(board, cell)));
        }
        if let Some(attack) = self.attack(cx, board, Reason::Fault)? {
            return Ok(Some(attack));
        }
        for (&symmetry, map) in self.symmetric.iter().zip(&self.problem.symmetries) {
            if let Some(cell) = filled_cells(board).find(|&cell| is_empty(map[cell])) {
                let from = cell_name(board, cell);
                let to = cell_name(board, map[cell]);
                let motion = motion_name(symmetry);
                let text =
                    format!("Under {motion}, the {noun} on {from} goes to {to}, which has none.");
                return at(cell, text);
            }
        }
        if self.wanted.is_none()
            && let Some(cell) = self.room_for_another(cx, board)?
        {
            let name = cell_name(board, cell);
            return at(cell, format!("There is room for another {noun}, on {name}."));
        }
        let placed = filled_cells(board).count();
        let wanted = self.pieces(cx)?.expect("this answer shows that the given pieces can stand");
        if placed == wanted {
            return Ok(None);
        }
        let demand =
            if self.wanted.is_some() { "the puzzle asks for" } else { "there is room for" };
        let text = format!("The board holds {}, and {demand} {wanted}.", counted(placed, noun));
        Ok(Some(Proof::fault(text)))
    }
}
