//! The knight's tour and its kin.

use std::rc::Rc;

use crate::builtins::declare::builtins;
use crate::math::piece::Piece;
use crate::puzzles::AnyPuzzle;
use crate::puzzles::routes::{MagicTour, Tour, Walls};
use crate::report::Error;
use crate::value::{Data, Value, choice};

builtins!(
    /// A route that stands once on every cell of a board, by default with a knight, or on every
    /// vertex of a graph.
    ///
    /// Without `closed: true` any ends will do. `symmetric: "half_turn"` asks for a tour that looks
    /// the same upside down. `solve` is complete, and also takes the methods `"warnsdorff"`,
    /// `"euler"`, `"vandermonde"`, `"roget"` and `"moon"`.
    ///
    /// With `magic: true` the board is square, and the numbers of the visits have one sum in every
    /// row and column, though not in the diagonals.
    ///
    /// > print(solve(tour(board(3, 4), start: [1, 1], end: [3, 4])))
    /// board {
    ///    1  4  7 10
    ///    8 11  2  5
    ///    3  6  9 12
    /// }
    /// > count(tour(board(6), closed: true), up_to: "reversal")
    /// 9862
    fn tour(
        _: Cx,
        place: Value,
        piece: Option<Rc<Piece>>,
        #[named] start: Option<Data>,
        #[named] end: Option<Data>,
        #[named] closed: Option<bool>,
        #[named] symmetric: Option<Value>,
        #[named] magic: Option<bool>,
    ) -> Result<AnyPuzzle> {
        let move_graph = super::move_graph(place, piece, Piece::knight(), Walls::AreCrossed)?;
        let ends = super::ends(&move_graph, start, end, closed)?;
        if ends.start.is_some() && ends.start == ends.end && move_graph.order() > 1 {
            let error =
                Error::new(format!("a tour visits its first {} only once", move_graph.noun()));
            return Err(error
                .hint("to come back to the start, write `closed: true`")
                .in_argument("end"));
        }
        move_graph.check_floor(ends.start.into_iter().chain(ends.end))?;
        let blame = |error: Error| error.in_argument("symmetric");
        let mut half_turn = None;
        if let Some(name) = symmetric {
            choice(&name, &[("half_turn", ())]).map_err(blame)?;
            half_turn = Some(move_graph.half_turn().map_err(blame)?);
        }
        let tour = Tour::new(move_graph, ends, half_turn);
        if magic == Some(true) {
            let magic = MagicTour::new(tour).map_err(|error| error.in_argument("magic"))?;
            return Ok(AnyPuzzle::new(magic));
        }
        Ok(AnyPuzzle::new(tour))
    }
);
