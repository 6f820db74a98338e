//! Why the pieces cannot be placed, in words.

use super::{Placement, motion_name};
use crate::math::grid::Symmetry;
use crate::math::piece::Piece;
use crate::puzzles::{Proof, Reason, Reasons};
use crate::report::{Result, counted};
use crate::value::Cx;

impl Reasons for Placement {
    fn obstacle(&self, cx: Cx) -> Result<Option<Proof>> {
        if let Some(attack) = self.attack(cx, &self.board, Reason::Clash)? {
            return Ok(Some(attack));
        }
        Ok(self.overfull().or_else(|| self.left_over()).or_else(|| self.torus_remainders()))
    }

    fn exhausted(&self, cx: Cx) -> Result<Proof> {
        let noun = self.noun;
        let wanted = self.wanted.unwrap_or(0);
        Ok(match self.problem.bound(cx.budget())? {
            None => {
                let text = format!(
                    "The symmetry sends a given {noun} to a missing cell, or to one where it is \
                     attacked."
                );
                Proof::new(Reason::Clash, text)
            }
            Some(bound) if (bound as u64) < wanted => {
                let text = format!(
                    "The cells that can be used fall into {}, and in each the cells all attack \
                     one another. A group holds one {noun} at most, so there is no room for \
                     {wanted}.",
                    counted(bound, "group")
                );
                Proof::new(Reason::Search, text).with("groups", bound)
            }
            Some(_) => Proof::new(
                Reason::Search,
                format!("Every way to place {} was tried, and none works.", self.so_many(wanted)),
            ),
        })
    }
}

impl Placement {
    /// A symmetry moves pieces round in twos or fours, bar those on the cells that it leaves in
    /// place.
    fn left_over(&self) -> Option<Proof> {
        let wanted = self.wanted?;
        self.symmetric.iter().zip(&self.problem.symmetries).find_map(|(&symmetry, map)| {
            let period = if symmetry == Symmetry::QuarterTurn { 4 } else { 2 };
            let fixed = self.board.shape().cells().filter(|&cell| map[cell] == cell).count();
            let text = format!(
                "Under {}, the {}s fall into sets of {period}, and {wanted} of them leave {} over. \
                 Those need cells that stay in place, and the board has {}.",
                motion_name(symmetry),
                self.noun,
                wanted % period,
                if fixed == 0 { "none" } else { "only one" },
            );
            (wanted % period > fixed as u64).then(|| Proof::new(Reason::Parity, text))
        })
    }

    /// Pólya's theorem (1918): n queens fit on a torus of side n only if n is prime to 6.
    fn torus_remainders(&self) -> Option<Proof> {
        let side = self.board.height() as u64;
        let piece = &self.problem.piece;
        let is_full_torus = self.problem.wraps
            && side > 0
            && self.board.width() as u64 == side
            && self.wanted == Some(side);
        if !is_full_torus || *piece != Piece::queen() {
            return None;
        }
        let sum = side * (side - 1) / 2;
        let squares: u64 = (0..side).map(|rest| rest * rest).sum();
        let argument = if side.is_multiple_of(2) {
            format!(
                "Those remainders add up to {sum}. Adding r + c over the queens gives that sum \
                 both once and twice, so {sum}"
            )
        } else if side.is_multiple_of(3) {
            format!(
                "The squares of those remainders add up to {squares}. \
                 Adding (r + c)^2 + (r - c)^2 = 2r^2 + 2c^2 over the queens gives that sum both \
                 twice and four times, so {}",
                2 * squares
            )
        } else {
            return None;
        };
        let text = format!(
            "Each row r, each column c and each diagonal has one queen, so each of r, c, r + c \
             and r - c leaves every remainder by {side} once. {argument} would be a multiple of \
             {side}, and it is not."
        );
        Some(Proof::new(Reason::Parity, text))
    }

    /// More pieces are given than are wanted.
    fn overfull(&self) -> Option<Proof> {
        let given = self.problem.given.len();
        let wanted = self.wanted.filter(|&wanted| wanted < given as u64)?;
        let held = counted(given, self.noun);
        let text = format!("The board already holds {held}, and only {wanted} may stand on it.");
        Some(Proof::new(Reason::Clash, text))
    }
}
