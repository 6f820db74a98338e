//! Tilings: cover a board with pieces, which may be turned and perhaps flipped.

use std::cell::OnceCell;
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::boards::{self, Motion, cell_name, filled_cells, pointing, same_shape, size_of};
use super::untileable;
use crate::kernels::placing::tiles::{Kind, Layouts, Tile};
use crate::kernels::share::{Portion, Share};
use crate::kernels::{Lookup, Pick};
use crate::math::burnside::count_orbits;
use crate::math::grid::{ORTHOGONAL, Shape};
use crate::puzzles::markings;
use crate::puzzles::{
    Abilities, Answer, Count, Counting, Indexing, Proof, Puzzle, Reason, Reasons, Symmetric, UpTo,
};
use crate::report::{Error, Result, counted};
use crate::value::{Board, Cx, Value, ValueIter, brief, iter_with};

pub struct Tiling {
    /// With empty cells.
    board: Board,
    /// The canonical form of each kind of piece, and where its copies come in the list of pieces,
    /// from 1.
    numbers: IndexMap<Tile, Vec<usize>, FxBuildHasher>,
    reuses: bool,
    flips: bool,
    layouts: OnceCell<Layouts>,
    motions: OnceCell<Vec<Motion>>,
}

/// The cells that hold each mark, in order of first appearance.
fn regions(board: &Board) -> IndexMap<&Value, Vec<usize>, FxBuildHasher> {
    let mut regions = IndexMap::<_, Vec<_>, _>::default();
    board
        .shape()
        .cells()
        .for_each(|cell| regions.entry(&board.contents()[cell]).or_default().push(cell));
    regions
}

/// Whether these places of a rectangle are joined by steps, and reach all four of its sides.
fn is_tight_piece(shape: &Shape) -> bool {
    let mut reached = vec![false; shape.present.len()];
    let mut pending: Vec<_> = shape.cells().take(1).collect();
    while let Some(cell) = pending.pop() {
        if !std::mem::replace(&mut reached[cell], true) {
            pending.extend(ORTHOGONAL.iter().filter_map(|&step| shape.step(cell, step)));
        }
    }
    reached == shape.present && shape.bounds() == (0, 0, shape.height, shape.width)
}

/// People draw a piece with `#` for its cells and `.` around them, which is just the other way round.
/// It shows in that the `#` make a proper piece, or that only they add up to the board.
fn refuse_pieces_drawn_in_hashes(board: &Board, pieces: &[Rc<Board>], reuses: bool) -> Result<()> {
    let hashes = |piece: &Board| Shape {
        present: piece.shape().present.iter().map(|present| !present).collect(),
        ..**piece.shape()
    };
    let is_bare =
        |piece: &Board| filled_cells(piece).next().is_none() && !piece.shape().is_rectangle();
    let cells: usize = pieces.iter().map(|piece| piece.shape().area()).sum();
    let others: usize = pieces.iter().map(|piece| piece.contents().len()).sum::<usize>() - cells;
    let only_hashes_fit = !reuses
        && others == board.shape().area()
        && cells != others
        && pieces.iter().all(|piece| is_bare(piece));
    let is_suspect =
        |piece: &Rc<Board>| is_bare(piece) && (only_hashes_fit || is_tight_piece(&hashes(piece)));
    let Some(place) = pieces.iter().position(is_suspect) else { return Ok(()) };
    Err(Error::new(format!("the cells of piece {} could be its `.` or its `#`", place + 1))
        .hint("if they are the `#`, write `board(text, wall: \". \")`; if they are the `.`, write `o` for them, or `filled(piece, \"o\")`")
        .in_argument("pieces"))
}

impl Tiling {
    pub fn new(
        cx: Cx,
        board: &Board,
        pieces: &[Rc<Board>],
        reuses: bool,
        flips: bool,
    ) -> Result<Self> {
        markings::check_region(board).map_err(|error| error.in_argument("board"))?;
        refuse_pieces_drawn_in_hashes(board, pieces, reuses)?;
        let mut numbers = IndexMap::<_, Vec<_>, _>::default();
        for (number, piece) in (1..).zip(pieces) {
            cx.budget().check()?;
            let (area, filled) = (piece.shape().area(), filled_cells(piece).count());
            if area == 0 {
                return Err(
                    Error::new(format!("piece {number} has no cells")).in_argument("pieces")
                );
            } else if filled != 0 && filled != area {
                return Err(Error::new(format!(
                    "piece {number} has both filled and empty cells, so its shape is unclear"
                ))
                .hint("write # where the piece has no cell, as in `board { o o / o # }`")
                .in_argument("pieces"));
            }
            markings::check_piece(piece, number).map_err(|error| error.in_argument("pieces"))?;
            numbers
                .entry(Tile::cut(piece.shape(), piece.shape().cells()).canonical(flips))
                .or_default()
                .push(number);
        }
        let board = board.with_contents(|_| Value::None);
        Ok(Self {
            board,
            numbers,
            reuses,
            flips,
            layouts: OnceCell::new(),
            motions: OnceCell::new(),
        })
    }

    fn kinds(&self) -> Vec<Kind> {
        self.numbers
            .iter()
            .map(|(tile, copies)| Kind {
                tile: tile.clone(),
                copies: (!self.reuses).then_some(copies.len()),
            })
            .collect()
    }

    fn layouts(&self, cx: Cx) -> Result<&Layouts> {
        if let Some(layouts) = self.layouts.get() {
            return Ok(layouts);
        }
        let layouts = Layouts::new(self.board.shape(), &self.kinds(), self.flips, cx.budget())?;
        Ok(self.layouts.get_or_init(|| layouts))
    }

    fn kind_of(&self, cells: &[usize]) -> Option<usize> {
        self.numbers.get_index_of(
            &Tile::cut(self.board.shape(), cells.iter().copied()).canonical(self.flips),
        )
    }

    /// Numbers pieces, given by kind and cells. Those that cannot be told apart take their numbers
    /// in reading order.
    fn numbered<C>(&self, pieces: impl Iterator<Item = (usize, C)>) -> Value
    where
        C: Iterator<Item = usize>,
    {
        let mut piece_at = vec![0; self.board.contents().len()];
        // For each piece, its kind, and its number once the reading has come to it.
        let mut laid = Vec::with_capacity(pieces.size_hint().0);
        for (kind, cells) in pieces {
            for cell in cells {
                piece_at[cell] = laid.len();
            }
            laid.push((kind, None));
        }
        let mut copies_met = vec![0; self.numbers.len()];
        let mut pieces_met = 0;
        let number_at = |cell: usize| {
            let (kind, number) = &mut laid[piece_at[cell]];
            let number = number.get_or_insert_with(|| {
                pieces_met += 1;
                copies_met[*kind] += 1;
                if self.reuses { pieces_met } else { self.numbers[*kind][copies_met[*kind] - 1] }
            });
            Value::Int(*number as i64)
        };
        self.board.with_contents(number_at).into()
    }

    fn show(&self, layouts: &Layouts, options: &[u32]) -> Value {
        let options = options.iter().map(|&option| option as usize);
        self.numbered(options.map(|option| (layouts.kind(option), layouts.cells(option))))
    }

    /// Those that keep the board and the set of pieces, which a reflection may not if pieces cannot
    /// be flipped.
    fn motions(&self) -> &[Motion] {
        self.motions.get_or_init(|| {
            let mut motions = self.board.shape().symmetries();
            motions.retain(|&(symmetry, _)| {
                self.numbers.iter().all(|(tile, copies)| {
                    let image = self.numbers.get(&tile.moved(symmetry).canonical(self.flips));
                    image.is_some_and(|others| self.reuses || others.len() == copies.len())
                })
            });
            motions
        })
    }

    /// The cell maps of the motions that send each piece to itself.
    fn piece_keeping_maps(&self) -> Vec<&[usize]> {
        let motions = self.motions().iter();
        let allowed = motions.filter(|(symmetry, _)| self.flips || symmetry.is_rotation());
        allowed.map(|(_, map)| &map[..]).collect()
    }
}

impl Puzzle for Tiling {
    fn describe(&self) -> String {
        let pieces = self.numbers.values().map(Vec::len).sum();
        format!(
            "tiling of {} by {}{}",
            size_of(&self.board),
            if self.reuses { "copies of " } else { "" },
            counted(pieces, "piece")
        )
    }

    fn abilities(&self) -> Abilities<'_> {
        Abilities {
            reasons: Some(self),
            counting: Some(self),
            indexing: Some(self),
            symmetry: Some(self),
            ..Abilities::default()
        }
    }

    fn solutions(self: Rc<Self>, cx: Cx) -> Result<Box<dyn ValueIter>> {
        let mut tilings = self.layouts(cx)?.list(&self.piece_keeping_maps(), cx.budget())?;
        Ok(iter_with(move |cx| {
            let layouts = self.layouts(cx)?;
            Ok(tilings.next(cx.budget())?.map(|options| self.show(layouts, &options)))
        }))
    }

    fn solve(self: Rc<Self>, cx: Cx) -> Result<Answer<Value>> {
        let Some(pieces) = self.layouts(cx)?.find(cx.budget())? else {
            return Ok(Answer::Impossible);
        };
        let pieces = pieces.iter().map(|piece| (piece.kind, piece.cells.iter().copied()));
        Ok(Answer::Found(self.numbered(pieces)))
    }

    fn fault(&self, cx: Cx, answer: &Value) -> Result<Option<Proof>> {
        let board = match same_shape(&self.board, answer)
            .map(|board| (board, boards::unfilled_or_changed(&self.board, board)))
        {
            Err(fault) | Ok((_, Some(fault))) => return Ok(Some(fault)),
            Ok((board, None)) => board,
        };
        let mut used = vec![0; self.numbers.len()];
        for (mark, cells) in regions(board) {
            cx.budget().check()?;
            let why = match self.kind_of(&cells) {
                None if self.flips => "do not have the shape of any piece".to_owned(),
                None => "do not have the shape of any piece, turned but not flipped".to_owned(),
                Some(kind) if !self.reuses && used[kind] == self.numbers[kind].len() => {
                    format!(
                        "have the shape of piece {}, which is already used",
                        self.numbers[kind][0]
                    )
                }
                Some(kind) => {
                    used[kind] += 1;
                    continue;
                }
            };
            return Ok(Some(pointing(
                Proof::fault(format!("The cells marked {} {why}.", brief(mark))),
                board,
                cells,
            )));
        }
        let unused = self
            .numbers
            .values()
            .zip(used)
            .find_map(|(copies, used)| copies.get(used).filter(|_| !self.reuses));
        Ok(unused.map(|&number| {
            Proof::fault(format!("Piece {number} is not used.")).with("piece", number)
        }))
    }
}

impl Reasons for Tiling {
    fn obstacle(&self, cx: Cx) -> Result<Option<Proof>> {
        let kinds = self.kinds();
        if let Some(proof) =
            untileable::by_area(&kinds, self.board.shape().area(), self.reuses, cx.budget())?
        {
            return Ok(Some(proof));
        }
        let firsts: Vec<_> = self.numbers.values().map(|copies| copies[0]).collect();
        Ok(self
            .layouts(cx)?
            .imbalance(cx.budget())?
            .map(|imbalance| untileable::by_coloring(&self.board, &firsts, imbalance)))
    }

    fn exhausted(&self, cx: Cx) -> Result<Proof> {
        let (layouts, proof) = (self.layouts(cx)?, |text: String| Proof::new(Reason::Search, text));
        Ok(match (layouts.misfit().map(|kind| self.numbers[kind][0]), layouts.bare_cell()) {
            (Some(number), _) => {
                proof(format!("Piece {number} fits nowhere on the board.")).with("piece", number)
            }
            (_, Some(cell)) => pointing(
                proof(format!("No piece can cover {}.", cell_name(&self.board, cell))),
                &self.board,
                [cell],
            ),
            _ => proof(
                "Every way to lay the pieces was tried, and none covers the board.".to_owned(),
            ),
        })
    }
}

impl Counting for Tiling {
    fn count(&self, cx: Cx, share: Share) -> Result<Portion> {
        Ok(self.layouts(cx)?.count(&self.piece_keeping_maps(), share, cx.budget())?)
    }
}

impl Indexing for Tiling {
    fn pick(&self, cx: Cx, pick: Pick) -> Result<Lookup<Value>> {
        let layouts = self.layouts(cx)?;
        Ok(layouts.pick(pick, cx.budget())?.map(|options| self.show(layouts, &options)))
    }
}

impl Symmetric for Tiling {
    fn check_up_to(&self, up_to: UpTo) -> Result<()> {
        boards::only_symmetry(up_to)
    }

    /// A tiling is known by where its pieces meet, so each cell is marked with the first cell of
    /// its piece.
    fn images(&self, _: Cx, solution: &Value, _: UpTo) -> Result<Vec<Value>> {
        let Value::Board(board) = solution else { return Ok(Vec::new()) };
        let regions = regions(board);
        let image = |(_, map): &Motion| {
            let mut marks = vec![0; map.len()];
            for cells in regions.values() {
                let first = cells.iter().map(|&cell| map[cell]).min().unwrap_or(0);
                cells.iter().for_each(|&cell| marks[map[cell]] = first);
            }
            marks.into()
        };
        Ok(self.motions().iter().map(image).collect())
    }

    fn count_classes(&self, cx: Cx, _: UpTo, share: Share) -> Result<Count> {
        let fixed_by = |motion: &Motion| {
            if boards::is_identity(motion) {
                return Ok(self.count(cx, Share::WHOLE)?.count());
            }
            Ok(self.layouts(cx)?.count_kept_by(&motion.1, cx.budget())?)
        };
        share.undivided(|| count_orbits(self.motions(), fixed_by)).map(Count::Known)
    }
}
