//! Barriers: pairs of neighboring cells between which nothing slides.

use super::Taquin;
use crate::kernels::moves::taquin::{self as kernel, Site};
use crate::limits;
use crate::puzzles::Proof;
use crate::report::{Result, fail};
use crate::value::{Board, Value, brief};

/// Each as two places of the board, in order and without repeats.
pub fn read(board: &Board, written: &[Value]) -> Result<Vec<[usize; 2]>> {
    let mut barriers = Vec::new();
    for pair in written {
        limits::spend(1)?;
        let is_one_cell = matches!(pair.as_list(), Some([Value::Int(_), _]));
        let (Some([one, other]), false) = (pair.as_list(), is_one_cell) else {
            fail!("expected a pair of cells, found {}", brief(pair);
                "write a list of pairs, as `barriers: [[[1, 2], [2, 2]]]` for one under [1, 2]");
        };
        let places = [board.cell(one)?, board.cell(other)?];
        let [from, to] = places.map(|place| board.shape().position(place));
        if from.0.abs_diff(to.0) + from.1.abs_diff(to.1) != 1 {
            fail!(
                "{} and {} share no side, so no barrier stands between them",
                brief(one),
                brief(other)
            );
        }
        barriers.push([places[0].min(places[1]), places[0].max(places[1])]);
    }
    barriers.sort_unstable();
    barriers.dedup();
    Ok(barriers)
}

impl Taquin {
    /// Adds to the proof for a taquin of one gap, if it could be solved without its barriers.
    pub(super) fn blaming_barriers(&self, mut proof: Proof) -> Proof {
        let unbarred = || {
            let site = Site::new(self.site().shape.clone());
            kernel::Taquin { site, ..(*self.labeled).clone() }
        };
        if !self.barriers.is_empty() && unbarred().obstacle().is_none() {
            proof.text += " Without the barriers it could be solved.";
        }
        proof
    }
}
