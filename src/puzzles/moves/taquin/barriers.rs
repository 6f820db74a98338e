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
        let Some([one, other]) =
            pair.as_list().filter(|cells| !matches!(cells, [Value::Int(_), _]))
        else {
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
    pub(super) fn is_barred(&self, one: usize, other: usize) -> bool {
        self.barriers.binary_search(&[one.min(other), one.max(other)]).is_ok()
    }

    /// Adds to the proof for a taquin of one gap, if it could be solved without its barriers.
    pub(super) fn blaming_barriers(&self, mut proof: Proof) -> Proof {
        let unbarred = || {
            let site = Site::new(self.site().shape.clone());
            kernel::Taquin { site, ..(*self.labelled).clone() }
        };
        if !self.barriers.is_empty() && unbarred().obstacle().is_none() {
            proof.text += " Without the barriers it could be solved.";
        }
        proof
    }
}
