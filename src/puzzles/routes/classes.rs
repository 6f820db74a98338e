//! Which routes `up_to:` counts as one.

use super::MoveGraph;
use super::move_graph::PieceBoard;
use crate::kernels::routes::walk::Ends;
use crate::math::grid::Symmetry;
use crate::puzzles::UpTo;
use crate::report::{Result, fail};
use crate::value::Value;

impl PieceBoard {
    fn moved(&self, cell_map: &[usize]) -> Vec<u32> {
        self.cells.iter().map(|&cell| self.places[cell_map[cell as usize]]).collect()
    }
}

impl MoveGraph {
    pub fn check_up_to(&self, up_to: UpTo) -> Result<()> {
        if up_to.symmetry && matches!(self, Self::Graph(_)) {
            fail!("a graph has no rotations or reflections";
                "`up_to: \"symmetry\"` is for a board");
        }
        if up_to.reversal && self.is_directed() {
            fail!("a route that follows arrows cannot be reversed");
        }
        Ok(())
    }

    /// Where a half turn sends every place.
    pub fn half_turn(&self) -> Result<Vec<u32>> {
        let Self::Board(piece_board) = self else {
            fail!("a graph cannot be turned"; "`symmetric:` is for a board")
        };
        let Some(map) = piece_board.board.shape().cell_map(Symmetry::HalfTurn.isometry()) else {
            fail!("a half turn does not keep the shape of this board")
        };
        Ok(piece_board.moved(&map))
    }

    /// Where each symmetry that is asked for sends every place, the identity first.
    pub fn symmetries(&self, up_to: UpTo) -> Vec<Vec<u32>> {
        if up_to.symmetry
            && let Self::Board(piece_board) = self
        {
            let symmetries = piece_board.board.shape().symmetries();
            return symmetries.iter().map(|(_, map)| piece_board.moved(map)).collect();
        }
        vec![(0..self.order() as u32).collect()]
    }

    pub fn places_of(&self, solution: &Value) -> Vec<u32> {
        let Value::Path(path) = solution else { unreachable!("a route's solution is a path") };
        path.steps().states().filter_map(|state| self.find(&state)).collect()
    }

    /// A solution that repeats no place, and then those of its images that have the right ends too.
    pub fn images(&self, places: &[u32], ends: Ends, up_to: UpTo) -> Vec<Value> {
        // A closed route lists its start twice.
        let places = &places[usize::from(ends.closed)..];
        let mut images = Vec::new();
        for map in self.symmetries(up_to) {
            let image: Vec<u32> = places.iter().map(|&place| map[place as usize]).collect();
            let reverse = up_to.reversal.then(|| image.iter().rev().copied().collect());
            for mut image in [image].into_iter().chain(reverse) {
                if ends.closed
                    && let Some(least) = image.iter().position(|&place| place == 0)
                {
                    image.rotate_left(least);
                }
                if ends.closed || ends.allow(image[0], image[image.len() - 1]) {
                    images.push(image.into());
                }
            }
        }
        images
    }
}
