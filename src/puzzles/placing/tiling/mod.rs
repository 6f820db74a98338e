//! Tilings and packings: fill a board or a region of space with pieces, which may be turned and
//! perhaps flipped.

mod pieces;
mod playing;
mod reasons;
mod site;

use std::cell::OnceCell;
use std::rc::Rc;

use indexmap::IndexMap;
pub use pieces::Drawn;
use rustc_hash::FxBuildHasher;
pub use site::Site;

use super::boards;
use crate::kernels::placing::tiles::{Freedom, Kind, Layouts, Tile, Weights};
use crate::kernels::share::{Portion, Share};
use crate::kernels::{Lookup, Pick};
use crate::limits::get_or_try_init;
use crate::math::burnside::count_orbits;
use crate::math::space::Turn;
use crate::puzzles::{
    Abilities, Answer, Count, Counting, Indexing, Proof, Puzzle, Symmetric, UpTo,
};
use crate::report::{Result, counted};
use crate::value::style::{Holding, Panel};
use crate::value::{Cx, Value, ValueIter, brief, data, iter_with};

/// The canonical form of each kind of piece, and where its copies come in the list of pieces,
/// from 1.
type Numbers = IndexMap<Tile, Vec<usize>, FxBuildHasher>;

#[derive(Clone, Copy)]
pub struct Options {
    pub reuses: bool,
    pub flips: bool,
    /// Whether every cell must be covered, as it is where pieces are reused.
    pub fills: bool,
}

pub struct Tiling {
    site: Site,
    numbers: Numbers,
    options: Options,
    freedom: Freedom,
    layouts: OnceCell<Layouts>,
    weights: OnceCell<Option<Weights>>,
    cell_maps: OnceCell<Vec<Vec<usize>>>,
}

/// The cells that hold each mark, in order of first appearance.
fn marked_cells(contents: &[Value]) -> IndexMap<&Value, Vec<usize>, FxBuildHasher> {
    let mut marked = IndexMap::<_, Vec<_>, _>::default();
    for (cell, mark) in contents.iter().enumerate().filter(|(_, mark)| !mark.is_none()) {
        marked.entry(mark).or_default().push(cell);
    }
    marked
}

impl Tiling {
    pub fn new(cx: Cx, site: Site, pieces: &[Drawn], options: Options) -> Result<Self> {
        let freedom = Freedom::new(site.dimensions, site.lattice, options.flips);
        let numbers = pieces::read(cx, &site, pieces, options, &freedom)?;
        Ok(Self {
            site,
            freedom,
            numbers,
            options,
            layouts: OnceCell::new(),
            weights: OnceCell::new(),
            cell_maps: OnceCell::new(),
        })
    }

    /// Those of `numbers`, and then the gaps if there is room for any.
    fn kinds(&self) -> Vec<Kind> {
        let kind = |(tile, copies): (&Tile, &Vec<usize>)| {
            let copies = if self.options.reuses { None } else { Some(copies.len()) };
            Kind { tile: tile.clone(), copies, is_gap: false }
        };
        let mut kinds: Vec<_> = self.numbers.iter().map(kind).collect();
        let covered = self.numbers.iter().map(|(tile, copies)| tile.cells().len() * copies.len());
        let gaps = self.site.area().saturating_sub(covered.sum());
        if !self.options.fills && gaps > 0 {
            kinds.push(Kind { tile: Tile::new([[0; 3]]), copies: Some(gaps), is_gap: true });
        }
        kinds
    }

    fn layouts(&self, cx: Cx) -> Result<&Layouts> {
        let make = || Layouts::new(&self.site.region, &self.kinds(), &self.freedom, cx.budget());
        Ok(get_or_try_init(&self.layouts, make)?)
    }

    fn kind_of(&self, cells: &[usize]) -> Option<usize> {
        let tile = Tile::cut(&self.site.region, cells.iter().copied());
        self.numbers.get_index_of(&tile.canonical(&self.freedom))
    }

    /// Numbers pieces, given by kind and cells. Those that cannot be told apart take their numbers
    /// in reading order.
    fn numbered<C>(&self, pieces: impl Iterator<Item = (usize, C)>) -> Value
    where
        C: Iterator<Item = usize>,
    {
        let mut piece_at = vec![None; self.site.region.present.len()];
        // For each piece, its kind, and its number once the reading has come to it.
        let mut laid = Vec::with_capacity(pieces.size_hint().0);
        for (kind, cells) in pieces.filter(|&(kind, _)| kind < self.numbers.len()) {
            for cell in cells {
                piece_at[cell] = Some(laid.len() as u32);
            }
            laid.push((kind, None));
        }
        let mut copies_met = vec![0; self.numbers.len()];
        let mut pieces_met = 0;
        let number_of = |piece: Option<u32>| {
            let Some(piece) = piece else { return Value::None };
            let (kind, number) = &mut laid[piece as usize];
            let number = number.get_or_insert_with(|| {
                pieces_met += 1;
                copies_met[*kind] += 1;
                if self.options.reuses {
                    pieces_met
                } else {
                    self.numbers[*kind][copies_met[*kind] - 1]
                }
            });
            Value::Int(*number as i64)
        };
        self.site.holding(piece_at.into_iter().map(number_of).collect(), Holding::Pieces)
    }

    fn show(&self, layouts: &Layouts, options: &[u32]) -> Value {
        let options = options.iter().map(|&option| option as usize);
        self.numbered(options.map(|option| (layouts.kind(option), layouts.cells(option))))
    }

    /// Whether a turn keeps the set of pieces, which a reflection may not if they cannot be
    /// flipped.
    fn keeps_pieces(&self, turn: Turn) -> bool {
        self.numbers.iter().all(|(tile, copies)| {
            let image = self.numbers.get(&tile.moved(turn).canonical(&self.freedom));
            image.is_some_and(|others| self.options.reuses || others.len() == copies.len())
        })
    }

    /// Where each symmetry of the puzzle sends the cells, the identity first.
    fn cell_maps(&self, cx: Cx) -> Result<&[Vec<usize>]> {
        let maps = get_or_try_init(&self.cell_maps, || -> Result<_> {
            let mut maps = Vec::new();
            for turn in Turn::all(self.site.dimensions, self.site.lattice) {
                cx.budget().reserve_items::<usize>(self.site.region.present.len())?;
                // In a thin region, several turns move the cells alike.
                if let Some(map) = self.site.region.cell_map(turn)
                    && !maps.contains(&map)
                    && (turn.is_rotation() || self.keeps_pieces(turn))
                {
                    maps.push(map);
                }
            }
            Ok(maps)
        });
        Ok(maps?)
    }
}

impl Puzzle for Tiling {
    fn describe(&self) -> String {
        let pieces = self.numbers.values().map(Vec::len).sum();
        format!(
            "{} of {} by {}{}",
            if self.options.fills { "tiling" } else { "packing" },
            self.site.size(),
            if self.options.reuses { "copies of " } else { "" },
            counted(pieces, "piece")
        )
    }

    fn panels(&self) -> Vec<Panel> {
        vec![Panel::of(self.site.bare())]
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
        let mut tilings = self.layouts(cx)?.list(self.cell_maps(cx)?, cx.budget())?;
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
        // A function among the marks could not be compared.
        let answer =
            if let Value::Map(_) = answer { &data::to_data(cx, answer.clone())? } else { answer };
        let contents = match self.site.contents_of(answer) {
            Ok(contents) => contents,
            Err(fault) => return Ok(Some(fault)),
        };
        if self.options.fills
            && let Some(cell) = self.site.region.cells().find(|&cell| contents[cell].is_none())
        {
            let text = format!("The cell {} is empty.", brief(&self.site.name_of(cell)));
            return Ok(Some(self.site.with_cells(Proof::fault(text), [cell])));
        }
        let Options { reuses, flips, .. } = self.options;
        let mut used = vec![0; self.numbers.len()];
        for (mark, cells) in marked_cells(&contents) {
            cx.budget().check()?;
            let why = match self.kind_of(&cells) {
                None if flips => "do not have the shape of any piece".to_owned(),
                None => "do not have the shape of any piece, turned but not flipped".to_owned(),
                Some(kind) if !reuses && used[kind] == self.numbers[kind].len() => {
                    let number = self.numbers[kind][0];
                    format!("have the shape of piece {number}, which is already used")
                }
                Some(kind) => {
                    used[kind] += 1;
                    continue;
                }
            };
            let text = format!("The cells marked {} {why}.", brief(mark));
            return Ok(Some(self.site.with_cells(Proof::fault(text), cells)));
        }
        if reuses {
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
        Ok(self.layouts(cx)?.count(self.cell_maps(cx)?, share, cx.budget())?)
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
    fn images(&self, cx: Cx, solution: &Value, _: UpTo) -> Result<Vec<Value>> {
        let Ok(contents) = self.site.contents_of(solution) else { return Ok(Vec::new()) };
        let pieces = marked_cells(&contents);
        let image = |map: &Vec<usize>| {
            let empty = map.len();
            let mut marks = vec![empty; map.len()];
            for cells in pieces.values() {
                let images = cells.iter().map(|&cell| map[cell]);
                let first = images.min().expect("a piece has a cell");
                for &cell in cells {
                    marks[map[cell]] = first;
                }
            }
            marks.into()
        };
        Ok(self.cell_maps(cx)?.iter().map(image).collect())
    }

    fn count_classes(&self, cx: Cx, _: UpTo, share: Share) -> Result<Count> {
        let maps = self.cell_maps(cx)?;
        let fixed_by = |map: &Vec<usize>| {
            if *map == maps[0] {
                return Ok(self.count(cx, Share::WHOLE)?.count());
            }
            Ok(self.layouts(cx)?.count_kept_by(map, cx.budget())?)
        };
        share.undivided(|| count_orbits(maps, fixed_by)).map(Count::Known)
    }
}
