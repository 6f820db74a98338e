//! Labyrinths.

use std::rc::Rc;

use crate::builtins::declare::builtins;
use crate::kernels::routes::mazes;
use crate::math::piece::Piece;
use crate::math::random::Random;
use crate::puzzles::AnyPuzzle;
use crate::puzzles::routes::{Maze, MoveGraph, Solutions, Walls, along_edges};
use crate::report::{Error, Result};
use crate::value::style::Style;
use crate::value::{Board, Data, Network, Path, Value, expected};

fn between(
    place: Value,
    [start, end]: [Data; 2],
    piece: Option<Rc<Piece>>,
    solutions: Solutions,
) -> Result<AnyPuzzle> {
    let move_graph = super::move_graph(place, piece, Piece::wazir(), Walls::Block)?;
    let start = super::place(&move_graph, &start, "start")?;
    let end = super::place(&move_graph, &end, "end")?;
    move_graph.check_floor([start, end])?;
    Ok(AnyPuzzle::new(Maze::new(move_graph, start, end, solutions)))
}

builtins!(
    /// The shortest ways between two cells of a board or two vertices of a graph; with weights, the
    /// lightest.
    ///
    /// On a board the move is one orthogonal step unless a piece is given, and only `#` blocks. A
    /// board whose contents could be a drawing of walls is refused; `wall:` of `board` names them.
    /// A move is the cell or vertex that it comes to.
    ///
    /// > print(solve(maze(board { . # . / . . . }, [1, 1], [1, 3])))
    /// board {
    ///   v # *
    ///   > > ^
    /// }
    /// > distance(maze(board(8), "a1", "h8", piece: knight))
    /// 6
    fn maze(
        _: Cx,
        place: Value,
        start: Data,
        end: Data,
        piece: Option<Rc<Piece>>,
    ) -> Result<AnyPuzzle> {
        between(place, [start, end], piece, Solutions::Shortest)
    }

    /// Like `maze`, but every route that visits no place twice is a solution, however long.
    ///
    /// > count(simple_paths(board(4), "a1", "d4"))
    /// 184
    fn simple_paths(
        _: Cx,
        place: Value,
        start: Data,
        end: Data,
        piece: Option<Rc<Piece>>,
    ) -> Result<AnyPuzzle> {
        between(place, [start, end], piece, Solutions::Simple)
    }

    /// The closed path of Trémaux's rules, which walks every edge that it can reach once each way.
    ///
    /// > print(tremaux(graph { A -- B -- C -- A }, "A"))
    /// A -- B -- C -- A -- C -- B -- A
    fn tremaux(cx: Cx, graph: Rc<Network>, start: Data) -> Result<Path> {
        if graph.graph().directed {
            let error = Error::new("Trémaux's rules turn back along passages, which arrows forbid");
            return Err(error.in_argument("graph"));
        }
        let start = super::place(&MoveGraph::Graph(graph.clone()), &start, "start")?;
        let walk = mazes::tremaux(graph.graph(), start, cx.budget())?;
        along_edges(&graph, walk)
    }

    /// A board with walls that leave exactly one way between any two cells. The first and last
    /// corners are cells.
    ///
    /// It is square unless a width is given, and looks best with odd sides. The same `seed:` always
    /// gives the same maze; without one it draws on the same chance as `random`.
    ///
    /// > count(simple_paths(random_maze(21, 31, seed: 1), [1, 1], [21, 31]))
    /// 1
    #[tags(Random)]
    fn random_maze(
        cx: Cx,
        height: u64,
        width: Option<u64>,
        #[named] seed: Option<i64>,
    ) -> Result<Board> {
        let width = width.unwrap_or(height);
        for (parameter, side) in [("height", height), ("width", width)] {
            if side == 0 {
                return Err(expected("1 or more", &Value::Int(0)).in_argument(parameter));
            }
        }
        // Making an empty board first refuses one that is too large.
        let size = Board::empty(height, width)?.contents().len();
        let seed = seed.map_or_else(|| cx.random().bits(), i64::cast_unsigned);
        let shape =
            mazes::dig(height as usize, width as usize, &mut Random::new(seed), cx.budget())?;
        Ok(Board::new(shape, vec![Value::None; size]).styled(Style::Maze))
    }
);
