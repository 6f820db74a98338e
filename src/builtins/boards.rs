//! Boards, and the pieces that move on them.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use std::rc::Rc;

use super::board_text;
use super::declare::{builtins, constants};
use super::lists::{Rows, columns_of};
use crate::math::lattice::{Isometry, Lattice};
use crate::math::piece::Piece;
use crate::report::{Error, Result, counted, fail};
use crate::value::style::Style;
use crate::value::{Board, Contents, Cx, Data, FromValue, List, Set, Value, brief, data, expected};

/// What stands for no cell: the characters of a string, the items of a list, or one value.
struct Walls(Vec<Value>);

impl FromValue for Walls {
    fn from_value(cx: Cx, value: Value) -> Result<Self> {
        let Data(value) = Data::from_value(cx, value)?;
        let is_several = matches!(value, Value::Str(_) | Value::List(_) | Value::Set(_));
        let walls = if is_several { data::to_list(cx, &value)?.to_vec() } else { vec![value] };
        Ok(Self(walls))
    }
}

impl Walls {
    /// A digit is a wall whether it is given as a number or as a character.
    fn has(&self, content: &Value) -> bool {
        let digit = match content {
            Value::Int(digit @ 0..=9) => Some(digit.to_string().into()),
            Value::Str(text) if text.len() == 1 => text.parse::<u8>().ok().map(Value::from),
            _ => None,
        };
        self.0.iter().any(|wall| wall == content || Some(wall) == digit.as_ref())
    }

    fn characters(&self) -> String {
        let text = |wall: &Value| wall.as_str().map_or_else(|| brief(wall), str::to_owned);
        self.0.iter().map(text).filter(|text| text.chars().count() == 1).collect()
    }
}

/// What the cells of each line hold, with missing cells left out.
fn lines(board: &Board, lines: impl Iterator<Item = impl Iterator<Item = usize>>) -> Result<Value> {
    let mut all = List::default();
    for cells in lines {
        let contents = List::gather(cells.filter_map(|cell| board.get(cell)))?;
        all.push(contents.into())?;
    }
    Ok(all.into())
}

/// All its rotations and reflections.
fn images(board: &Board) -> Result<Vec<Value>> {
    let isometries = board.shape().lattice.isometries();
    isometries.into_iter().map(|isometry| Ok(board.transformed(isometry)?.into())).collect()
}

fn pattern(a: usize, b: usize, make: fn(i32, i32) -> Piece) -> Result<Piece> {
    if a.max(b) == 0 || a.max(b) > 1_000_000 {
        fail!("a piece moves from 1 to 1,000,000 cells at a step");
    }
    Ok(make(a as i32, b as i32))
}

builtins!(
    /// An empty board, a board from a list of rows, or a board from text with one character a cell.
    ///
    /// In text, digits are integers, `.` and a space are empty, `#` is no cell, and blank first and
    /// last lines are dropped. `wall:` says what is no cell, in text or in rows: the characters of
    /// a string, a value, or a list of values.
    ///
    /// > board([[0, 1], [0, 0]], wall: 1)
    /// board {
    ///   0 #
    ///   0 0
    /// }
    /// > board(2, 3) == board { . . . / . . . }
    /// true
    /// > board([[1, 2], [3, none]]) == board("12\n3.")
    /// true
    fn board(
        cx: Cx,
        rows: Contents,
        columns: Option<u64>,
        #[named] wall: Option<Walls>,
    ) -> Result<Board> {
        let board = match (rows.0, columns, wall) {
            (Value::Str(text), None, wall) => {
                let walls = wall.map_or_else(|| "#".to_owned(), |wall| wall.characters());
                board_text::read(&text, |character| walls.contains(character))
            }
            (rows @ Value::List(_), None, wall) => {
                let rows = Vec::<Vec<Value>>::from_value(cx, rows)
                    .map_err(|error| error.in_argument("rows"))?;
                let is_wall = |content: &Value| wall.as_ref().is_some_and(|wall| wall.has(content));
                let cell = |content| if is_wall(&content) { None } else { Some(content) };
                let rows = rows.into_iter().map(|row| row.into_iter().map(cell).collect());
                Board::from_rows(rows.collect())
            }
            (_, _, Some(_)) => fail!("`wall:` is for a board made from text or from rows"),
            (height, ..) => u64::from_value(cx, height)
                .and_then(|height| Board::empty(height, columns.unwrap_or(height))),
        };
        board.map_err(|error| error.in_argument("rows"))
    }

    /// The same board with hexagons for its cells. Each has six neighbors: along its row, along its
    /// column, and along `[1, 1]`.
    ///
    /// On the page each row lies half a cell to the left of the one above. Turning it or reflecting
    /// it cuts away the outer rows and columns that have no cell.
    ///
    /// > let triangle = hexagonal(board { 1 # # / 2 3 # / 4 5 6 })
    /// > neighbors(triangle, [2, 1])
    /// [[1, 1], [2, 2], [3, 1], [3, 2]]
    /// > rotate(triangle, 2)
    /// hexagonal(board {
    ///     4 # #
    ///    5 2 #
    ///   6 3 1
    /// })
    #[symbolic(Rearranges)]
    fn hexagonal(_: Cx, board: Rc<Board>) -> Result<Board> {
        let board = Rc::unwrap_or_clone(board).on_lattice(Lattice::Hexagonal);
        // Boxes and sums belong to square cells.
        let is_form = matches!(board.style(), Style::Form(_));
        Ok(if is_form { board.styled(Style::Plain) } else { board })
    }

    /// The cells of a board in reading order, or those that hold a value.
    ///
    /// > cells(board { o . / # o }, "o")
    /// [[1, 1], [2, 2]]
    #[symbolic(Cells)]
    fn cells(cx: Cx, board: Rc<Board>, value: Option<Data>) -> Result<Value> {
        let known_count = if value.is_none() { board.contents().len() } else { 0 };
        cx.budget().reserve_items::<[Value; 6]>(known_count)?;
        let is_chosen = |cell: &usize| match &value {
            Some(Data(wanted)) => board.contents()[*cell] == *wanted,
            None => true,
        };
        let chosen = board.shape().cells().filter(is_chosen);
        Ok(List::gather(chosen.map(|cell| board.name_of(cell)))?.into())
    }

    /// What each row holds, from the top. Missing cells are left out.
    ///
    /// > rows(board { 1 2 / 3 4 })
    /// [[1, 2], [3, 4]]
    #[symbolic(Rearranges)]
    fn rows(_: Cx, board: Rc<Board>) -> Result<Value> {
        let width = board.width();
        let cells_of = |row| row * width..(row + 1) * width;
        lines(&board, (0..board.height()).map(cells_of))
    }

    /// What each column holds, from the left. Missing cells are left out.
    ///
    /// > columns(board { 1 2 / 3 4 })
    /// [[1, 3], [2, 4]]
    #[symbolic(Rearranges)]
    fn columns(_: Cx, board: Rc<Board>) -> Result<Value> {
        let width = board.width();
        let cells_of = |column| (column..board.contents().len()).step_by(width);
        lines(&board, (0..width).map(cells_of))
    }

    /// What the two long diagonals of a square board hold, each from the top.
    ///
    /// > diagonals(board { 1 2 / 3 4 })
    /// [[1, 4], [2, 3]]
    #[symbolic(Rearranges)]
    fn diagonals(_: Cx, board: Rc<Board>) -> Result<Value> {
        board.refuse_hexagons("`diagonals`").map_err(|error| error.in_argument("board"))?;
        let side = board.height();
        if side != board.width() {
            fail!(
                "only a square board has two long diagonals, and this has {} of {}",
                counted(side, "row"),
                board.width()
            );
        }
        let diagonal = |rises: bool| {
            let column = move |row| if rises { side - 1 - row } else { row };
            (0..side).map(move |row| row * side + column(row))
        };
        lines(&board, [diagonal(false), diagonal(true)].into_iter())
    }

    /// A board turned clockwise by a quarter turn, or by several. A hexagonal one turns by sixths.
    ///
    /// > rows(rotate(board { 1 2 / 3 4 }))
    /// [[3, 1], [4, 2]]
    #[symbolic(Rearranges)]
    fn rotate(_: Cx, board: Rc<Board>, turns: Option<i64>) -> Result<Board> {
        board.transformed(board.shape().lattice.rotation(turns.unwrap_or(1)))
    }

    /// A board reflected left for right.
    ///
    /// > rows(mirror(board { 1 2 / 3 4 }))
    /// [[2, 1], [4, 3]]
    #[symbolic(Rearranges)]
    fn mirror(_: Cx, board: Rc<Board>) -> Result<Board> {
        board.transformed(board.shape().lattice.mirror())
    }

    /// A board, or a list of lists of one length, with its rows made columns.
    ///
    /// > rows(transpose(board { 1 2 / 3 4 }))
    /// [[1, 3], [2, 4]]
    /// > transpose([[1, 2, 3], [4, 5, 6]])
    /// [[1, 4], [2, 5], [3, 6]]
    #[symbolic(Rearranges)]
    fn transpose(cx: Cx, board: Value) -> Result<Value> {
        let transposed = match board {
            Value::Board(board) => return Ok(board.transformed(Isometry::TRANSPOSE)?.into()),
            Value::List(_) | Value::Lazy(_) => {
                Rows::from_value(cx, board).and_then(|rows| columns_of(&rows))
            }
            _ => Err(expected("a board or a list of lists", &board)),
        };
        transposed.map_err(|error| error.in_argument("board"))
    }

    /// The different boards that rotations and reflections make of one, itself first.
    ///
    /// > len(symmetries(board { o . / . o }))
    /// 2
    fn symmetries(_: Cx, board: Rc<Board>) -> Result<Value> {
        let distinct = Set::from_iter(images(&board)?);
        Ok(Value::list(distinct.keys()))
    }

    /// The least of a board's rotations and reflections, which is the same for all of them.
    ///
    /// > canonical(board { 4 3 / 2 1 }) == board { 1 2 / 3 4 }
    /// true
    fn canonical(_: Cx, board: Rc<Board>) -> Result<Option<Value>> {
        Ok(images(&board)?.into_iter().min())
    }

    /// The cells one move from a cell of a board, or the vertices one edge from a vertex of a
    /// graph.
    ///
    /// On a board the move is one step across a side of the cell, unless a piece is given.
    ///
    /// > neighbors(board(8), "a8", knight)
    /// [[2, 3], [3, 2]]
    #[symbolic(Rearranges)]
    fn neighbors(_: Cx, place: Value, from: Data, piece: Option<Rc<Piece>>) -> Result<Value> {
        let blame = |error: Error| error.in_argument("from");
        match (&place, piece) {
            (Value::Board(board), piece) => {
                let cell = board.cell(&from.0).map_err(blame)?;
                let piece = piece.unwrap_or_else(|| Piece::wazir().into());
                board.check_piece(&piece).map_err(|error| error.in_argument("piece"))?;
                let reached = piece.neighbors(board.shape(), cell);
                Ok(Value::list(reached.into_iter().map(|cell| board.name_of(cell))))
            }
            (Value::Graph(network), None) => {
                let vertex = network.vertex(&from.0).map_err(blame)?;
                let exits = network.adjacency().exits(vertex);
                // Parallel edges lead to one neighbor.
                let distinct: IndexSet<_, FxBuildHasher> =
                    exits.iter().map(|exit| exit.to as usize).collect();
                Ok(Value::list(distinct.into_iter().map(|vertex| network.name_of(vertex))))
            }
            (Value::Graph(_), Some(piece)) => {
                fail!("a graph has its own edges, so {} cannot move on it", brief(&piece.into()))
            }
            _ => Err(expected("a board or a graph", &place).in_argument("place")),
        }
    }

    /// A board with some of its cells cut away.
    ///
    /// > without(board(2), ["a1", [1, 2]]) == board { . # / # . }
    /// true
    #[symbolic(Rearranges)]
    fn without(_: Cx, board: Rc<Board>, cells: Vec<Data>) -> Result<Board> {
        let cells = cells.iter().map(|cell| board.cell(&cell.0)).collect::<Result<Vec<_>>>();
        let cells = cells.map_err(|error| {
            error
                .in_argument("cells")
                .note("`without` takes a list of cells, as in `[[1, 1]]` or `[\"a1\"]`")
        })?;
        let mut board = Rc::unwrap_or_clone(board);
        for cell in cells {
            board.remove_cell(cell);
        }
        Ok(board)
    }

    /// A board with one value in every cell.
    ///
    /// > filled(board { . # / 1 . }, "o") == board { o # / o o }
    /// true
    fn filled(_: Cx, board: Rc<Board>, value: Contents) -> Result<Board> {
        Ok(board.with_contents(|_| value.0.clone()))
    }

    /// A fairy piece that jumps `a` cells along one axis and `b` along the other. Pieces are joined
    /// with `|`.
    ///
    /// > leaper(1, 2) == knight
    /// true
    fn leaper(_: Cx, a: usize, b: usize) -> Result<Piece> {
        pattern(a, b, Piece::leaper)
    }

    /// A fairy piece that repeats a leap any number of times in one direction.
    ///
    /// > rider(0, 1) | rider(1, 1)
    /// queen
    fn rider(_: Cx, a: usize, b: usize) -> Result<Piece> {
        pattern(a, b, Piece::rider)
    }
);

constants!(
    /// The chess queen.
    ///
    /// > len(neighbors(board(8), "d4", queen))
    /// 27
    fn queen(_: Cx) -> Result<Piece> {
        Ok(Piece::queen())
    }

    /// The chess rook.
    ///
    /// > len(neighbors(board(8), "d4", rook))
    /// 14
    fn rook(_: Cx) -> Result<Piece> {
        Ok(Piece::rook())
    }

    /// The chess bishop.
    ///
    /// > len(neighbors(board(8), "d4", bishop))
    /// 13
    fn bishop(_: Cx) -> Result<Piece> {
        Ok(Piece::bishop())
    }

    /// The chess king.
    ///
    /// > len(neighbors(board(8), "a1", king))
    /// 3
    fn king(_: Cx) -> Result<Piece> {
        Ok(Piece::king())
    }

    /// The chess knight.
    ///
    /// > len(neighbors(board(8), "d4", knight))
    /// 8
    fn knight(_: Cx) -> Result<Piece> {
        Ok(Piece::knight())
    }
);
