//! Tilings as exact covers: the items are the cells and the pieces, and an option is a piece laid
//! somewhere.

mod coloring;
mod listing;
mod patches;
mod symmetry;
mod tile;
mod weights;

use std::cmp::Reverse;

use num_bigint::BigUint;

pub use coloring::{Imbalance, Pattern};
pub use tile::{Freedom, Tile, polyforms};
pub use weights::{Need, Weights};

use super::cover::{Cover, Method, QUICK_SEARCH};
use crate::kernels::Outcome;
use crate::kernels::frontier::Index;
use crate::kernels::share::{Portion, Share};
use crate::limits::{Budget, Stoppable};
use crate::math::sorting::StableSort;
use crate::math::space::{Region, bounds, minus, plus};

/// Pieces that are congruent to each other.
#[derive(Clone, Debug)]
pub struct Kind {
    pub tile: Tile,
    /// `None` for as many as are wanted.
    pub copies: Option<usize>,
    /// A cell that stays empty is covered by a gap, which is a piece of one cell.
    pub is_gap: bool,
}

/// One piece of a tiling.
pub struct Laid {
    pub kind: usize,
    pub cells: Vec<usize>,
}

/// Every way to lay each kind of piece in a region. If copies are counted, their area is the
/// region's.
pub struct Layouts {
    cover: Cover,
    region: Region,
    kinds: Vec<Kind>,
    freedom: Freedom,
    /// The cells along the shortest side first, which keeps a frontier short, and the item of each
    /// cell.
    cells: Vec<usize>,
    item_of: Vec<u32>,
    /// For each option, its kind of piece, and a number for the way that piece is turned.
    kind_of: Vec<u32>,
    form_of: Vec<u32>,
    index: Index,
}

/// The cells in an order that runs fastest along the shortest side.
fn sweep_order(region: &Region) -> Vec<usize> {
    let (_, sides) = bounds(region.points());
    let mut axes = [0, 1, 2];
    axes.stable_sort_by_key(|&axis| Reverse(sides[axis]));
    let [_, height, width] = region.sides;
    let strides = [height * width, width, 1];
    let mut places = vec![0];
    for axis in axes {
        let along = |start: usize| {
            (0..region.sides[axis]).map(move |offset| start + offset * strides[axis])
        };
        places = places.into_iter().flat_map(along).collect();
    }
    places.retain(|&place| region.present[place]);
    places
}

impl Layouts {
    pub fn new(
        region: &Region,
        kinds: &[Kind],
        freedom: &Freedom,
        budget: &Budget,
    ) -> Stoppable<Self> {
        budget.reserve(32 * region.present.len())?;
        let cells = sweep_order(region);
        let mut item_of = vec![0; region.present.len()];
        for (item, &cell) in (0..).zip(&cells) {
            item_of[cell] = item;
        }
        // A piece that there is one of is required, so that a search may branch on it; the area
        // settles the others.
        let mut counted: Vec<_> = (0..)
            .zip(kinds)
            .filter_map(|(kind, Kind { copies, .. })| Some(((*copies)? as u32, kind)))
            .collect();
        // It settles even how many there are, if all the pieces are alike.
        counted.retain(|&(copies, _)| copies == 1 || kinds.len() > 1);
        counted.sort_unstable();
        let singles = counted.partition_point(|&(copies, _)| copies == 1);
        let stock = counted[singles..].iter().map(|&(copies, _)| copies);
        let mut cover = Cover::new(cells.len(), cells.len() + singles, stock);
        let mut kind_of = Vec::new();
        let mut form_of = Vec::new();
        let mut items = Vec::new();
        for (kind, Kind { tile, .. }) in (0..).zip(kinds) {
            let place = counted.iter().position(|&(_, other)| other == kind);
            let own_item = place.map(|at| (cells.len() + at) as u32);
            // A piece has at most 48 forms, so those of different kinds never share a number.
            for (number, form) in (48 * kind..).zip(tile.forms(freedom)) {
                for &cell in &cells {
                    budget.check()?;
                    let shift = minus(region.point(cell), form.cells()[0]);
                    let under = form.cells().iter().map_while(|&part| region.at(plus(part, shift)));
                    items.clear();
                    items.extend(under.map(|cell| item_of[cell]));
                    if items.len() == form.cells().len() {
                        cover.push(items.iter().copied().chain(own_item), budget)?;
                        kind_of.push(kind);
                        form_of.push(number);
                    }
                }
            }
        }
        Ok(Self {
            cover,
            region: region.clone(),
            kinds: kinds.to_vec(),
            freedom: freedom.clone(),
            index: Index::default(),
            cells,
            item_of,
            kind_of,
            form_of,
        })
    }

    pub fn kind(&self, option: usize) -> usize {
        self.kind_of[option] as usize
    }

    pub fn cells(&self, option: usize) -> impl Iterator<Item = usize> {
        self.cover.option(option).iter().filter_map(|&item| self.cells.get(item as usize).copied())
    }

    /// A cell that no piece can cover.
    pub fn bare_cell(&self) -> Option<usize> {
        self.cells.get(self.cover.item_without_options()?).copied()
    }

    /// A kind of piece that must be used, and fits nowhere.
    pub fn unplaceable_kind(&self) -> Option<usize> {
        (0..self.kinds.len()).find(|&kind| {
            self.kinds[kind].copies.is_some() && self.kind_of.binary_search(&(kind as u32)).is_err()
        })
    }

    /// With many different pieces, few partial tilings leave the same cells and the same pieces.
    fn method(&self) -> Method {
        const FEW_PIECES: usize = 6;
        let singles = self.kinds.iter().filter(|kind| kind.copies == Some(1)).count();
        let repeated = self.kinds.iter().filter(|kind| kind.copies != Some(1));
        let copies: Option<usize> = repeated.map(|kind| kind.copies).sum();
        let are_varied = singles > FEW_PIECES && copies.is_some_and(|copies| copies <= singles);
        if !are_varied && !self.has_wide_frontier() {
            return Method::Frontier;
        }
        // In the plane, the first bare cell is nearly always hemmed in. In space it is not.
        if self.is_flat() { Method::InOrder } else { Method::Scarcest }
    }

    fn is_flat(&self) -> bool {
        self.region.sides.contains(&1)
    }

    /// Whether it is a solid whose pieces reach so far that a sweep would merge little, and keep
    /// much.
    fn has_wide_frontier(&self) -> bool {
        const WIDEST_FRONTIER: usize = 60;
        let has_many_gaps =
            self.kinds.iter().any(|it| it.is_gap && it.copies > Some(self.cells.len() / 4));
        !self.is_flat() && !has_many_gaps && self.cover.span() > WIDEST_FRONTIER
    }

    fn laid(&self, options: &[u32]) -> Vec<Laid> {
        let options = options.iter().map(|&option| option as usize);
        let laid = |option| Laid { kind: self.kind(option), cells: self.cells(option).collect() };
        options.map(laid).collect()
    }

    /// One tiling; `None` is a proof that there is none.
    pub fn find(&self, budget: &Budget) -> Stoppable<Option<Vec<Laid>>> {
        match self.cover.find_within(QUICK_SEARCH, budget)? {
            Outcome::Found(options) => return Ok(Some(self.laid(&options))),
            Outcome::Exhausted => return Ok(None),
            Outcome::GaveUp => {}
        }
        if self.kinds.iter().all(|kind| kind.copies.is_none())
            && let Outcome::Found(tiling) = patches::find(self, budget)?
        {
            return Ok(Some(tiling));
        }
        Ok(self.cover.find_at_length(budget)?.map(|options| self.laid(&options)))
    }

    /// `group` is a group of cell maps that keep the region and the set of pieces.
    pub fn count(&self, group: &[Vec<usize>], share: Share, budget: &Budget) -> Stoppable<Portion> {
        let Some(anchor) = self.anchor(group, budget)? else {
            return self.cover.count(self.method(), share, budget);
        };
        // One search for each number of tilings that a find may stand for.
        let mut total = BigUint::ZERO;
        for weight in anchor.weights() {
            let is_kept = |option| anchor.weight(option).is_none_or(|own| own == weight);
            let cover = self.cover.restricted(is_kept, budget)?;
            total += cover.count(self.method(), share, budget)?.count() * weight;
        }
        Ok(Portion::Divided(total))
    }

    /// The number of tilings that a rotation or reflection of the puzzle keeps.
    pub fn count_kept_by(&self, cell_map: &[usize], budget: &Budget) -> Stoppable<BigUint> {
        let method =
            if self.method() == Method::Frontier { Method::Frontier } else { Method::Scarcest };
        let symmetric = self.cover.kept_by(&self.images(cell_map, budget)?, budget)?;
        Ok(symmetric.count(method, Share::WHOLE, budget)?.count())
    }
}
