//! Tilings: cover a board with pieces, which may be turned and perhaps flipped.

mod pieces;
mod reasons;

use std::cell::OnceCell;
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::boards::{self, Motion, size_of, with_cells};
use crate::kernels::placing::tiles::{Kind, Layouts, Tile};
use crate::kernels::share::{Portion, Share};
use crate::kernels::{Lookup, Pick};
use crate::limits::get_or_try_init;
use crate::math::burnside::count_orbits;
use crate::puzzles::markings;
use crate::puzzles::{
    Abilities, Answer, Count, Counting, Indexing, Proof, Puzzle, Symmetric, UpTo,
};
use crate::report::{Result, counted};
use crate::value::{Board, Cx, Value, ValueIter, brief, iter_with};

/// The canonical form of each kind of piece, and where its copies come in the list of pieces,
/// from 1.
type Numbers = IndexMap<Tile, Vec<usize>, FxBuildHasher>;

pub struct Tiling {
    /// With empty cells.
    board: Board,
    numbers: Numbers,
    reuses: bool,
    flips: bool,
    layouts: OnceCell<Layouts>,
    motions: OnceCell<Vec<Motion>>,
}

/// The cells that hold each mark, in order of first appearance.
fn regions(board: &Board) -> IndexMap<&Value, Vec<usize>, FxBuildHasher> {
    let mut regions = IndexMap::<_, Vec<_>, _>::default();
    for cell in board.shape().cells() {
        regions.entry(&board.contents()[cell]).or_default().push(cell);
    }
    regions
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
        let numbers = pieces::read(cx, board, pieces, reuses, flips)?;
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
        let kind = |(tile, copies): (&Tile, &Vec<usize>)| {
            let copies = if self.reuses { None } else { Some(copies.len()) };
            Kind { tile: tile.clone(), copies }
        };
        self.numbers.iter().map(kind).collect()
    }

    fn layouts(&self, cx: Cx) -> Result<&Layouts> {
        let make = || Layouts::new(self.board.shape(), &self.kinds(), self.flips, cx.budget());
        Ok(get_or_try_init(&self.layouts, make)?)
    }

    fn kind_of(&self, cells: &[usize]) -> Option<usize> {
        let tile = Tile::cut(self.board.shape(), cells.iter().copied());
        self.numbers.get_index_of(&tile.canonical(self.flips))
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
        let board = match boards::completed(&self.board, answer) {
            Ok(board) => board,
            Err(fault) => return Ok(Some(fault)),
        };
        let mut used = vec![0; self.numbers.len()];
        for (mark, cells) in regions(board) {
            cx.budget().check()?;
            let why = match self.kind_of(&cells) {
                None if self.flips => "do not have the shape of any piece".to_owned(),
                None => "do not have the shape of any piece, turned but not flipped".to_owned(),
                Some(kind) if !self.reuses && used[kind] == self.numbers[kind].len() => {
                    let number = self.numbers[kind][0];
                    format!("have the shape of piece {number}, which is already used")
                }
                Some(kind) => {
                    used[kind] += 1;
                    continue;
                }
            };
            let text = format!("The cells marked {} {why}.", brief(mark));
            return Ok(Some(with_cells(Proof::fault(text), board, cells)));
        }
        if self.reuses {
            return Ok(None);
        }
        for (copies, used) in self.numbers.values().zip(used) {
            if let Some(&number) = copies.get(used) {
                let text = format!("Piece {number} is not used.");
                return Ok(Some(Proof::fault(text).with("piece", number)));
            }
        }
        Ok(None)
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
                let images = cells.iter().map(|&cell| map[cell]);
                let first = images.min().expect("a region has a cell");
                for &cell in cells {
                    marks[map[cell]] = first;
                }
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
