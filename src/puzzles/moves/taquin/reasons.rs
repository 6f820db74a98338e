//! Why a taquin cannot be solved, in words.

use super::Taquin;
use crate::kernels::moves::taquin::Obstacle;
use crate::puzzles::{Proof, Puzzle, Reason};
use crate::report::{counted, some_of};
use crate::value::style::Marks;
use crate::value::{Value, brief};

const GAP_HOME: &str =
    "First bring the gap to its place in the goal; all that is left to it is round trips.";

impl Taquin {
    pub(super) fn proof(&self, obstacle: Obstacle) -> Proof {
        let about = |reason, mut cells: Vec<usize>, claim: &dyn Fn(String) -> String| {
            cells.sort_unstable();
            let marks = Marks::on(cells.iter().map(|&cell| self.site().places[cell]));
            let panels = self.panels().into_iter().map(|panel| panel.marked(marks.clone()));
            let names: Vec<Value> = cells.into_iter().map(|cell| self.name_of(cell)).collect();
            let proof = Proof::new(reason, format!("{GAP_HOME} {}", claim(some_of(&names, brief))));
            proof.with("cells", names).showing(panels)
        };
        match obstacle {
            Obstacle::Parity { exchanges, gap_steps } => {
                let parity = |number: usize| if number.is_multiple_of(2) { "even" } else { "odd" };
                let text = format!(
                    "Count the gap as a tile, so that each move exchanges two tiles. The start \
                     becomes the goal by {}, so any solution has an {} number of moves. But each \
                     move also takes the gap one step, to the other color of a checkerboard. It \
                     is {} from its place, so any solution has an {} number of moves. No number \
                     is both.",
                    counted(exchanges, "exchange"),
                    parity(exchanges),
                    counted(gap_steps, "step"),
                    parity(gap_steps)
                );
                Proof::new(Reason::Parity, text)
                    .with("exchanges", exchanges)
                    .with("gap_steps", gap_steps)
            }
            Obstacle::BlockParity(cells) => about(Reason::Parity, cells, &|cells| {
                format!(
                    "A round trip shuffles the tiles on {cells} only among themselves, and always \
                     by an even number of exchanges. They need an odd number."
                )
            }),
            Obstacle::GapCutOff => Proof::new(
                Reason::Search,
                if self.barriers.is_empty() {
                    "The board is in pieces, and the gap cannot get to its place in the goal."
                } else {
                    "No way round the barriers leads the gap to its place in the goal."
                },
            ),
            Obstacle::Confined(cells) => about(Reason::Search, cells, &|cells| {
                format!(
                    "Where the gap can only come back the way it went, it puts back every tile \
                     that it moved. So no round trip changes which tiles are on {cells}, and the \
                     goal wants others there."
                )
            }),
            Obstacle::Ring(cells) => about(Reason::Search, cells, &|cells| {
                format!(
                    "The tiles on {cells} lie on a plain ring, where none can pass another. They \
                     can only turn round it, and the goal wants them in another order."
                )
            }),
        }
    }
}
