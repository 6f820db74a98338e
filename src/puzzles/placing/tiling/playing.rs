//! A tiling that a player has begun. A piece that is laid is the list of its cells.

use std::cell::OnceCell;

use super::{Numbers, Site, Tiling, marked_cells};
use crate::kernels::placing::tiles::{Freedom, Tile};
use crate::puzzles::{Answer, AnyPuzzle};
use crate::report::Result;
use crate::value::{Cx, Value};

impl Tiling {
    pub fn site(&self) -> &Site {
        &self.site
    }

    fn numbers_left(&self, laid: &[Vec<usize>]) -> Numbers {
        let mut numbers = self.numbers.clone();
        if !self.options.reuses {
            for kind in laid.iter().filter_map(|cells| self.kind_of(cells)) {
                numbers[kind].pop();
            }
            numbers.retain(|_, copies| !copies.is_empty());
        }
        numbers
    }

    /// Each shape that can still be laid, with how often; `None` is as often as one likes.
    pub fn pieces_left(&self, laid: &[Vec<usize>]) -> Vec<(Tile, Option<usize>)> {
        let copies = |numbers: Vec<usize>| (!self.options.reuses).then_some(numbers.len());
        self.numbers_left(laid).into_iter().map(|(tile, it)| (tile, copies(it))).collect()
    }

    /// Whether some cells have the shape of a piece that is left.
    pub fn can_lay(&self, laid: &[Vec<usize>], cells: &[usize]) -> bool {
        let tile = Tile::cut(&self.site.region, cells.iter().copied());
        self.numbers_left(laid).contains_key(&tile.canonical(&self.freedom))
    }

    /// As a solution is written, with the other cells empty.
    pub fn answer(&self, laid: &[Vec<usize>]) -> Value {
        let with_kind =
            |cells: &'_ Vec<usize>| Some((self.kind_of(cells)?, cells.clone().into_iter()));
        self.numbered(laid.iter().filter_map(with_kind))
    }

    /// One more piece of a solution that has these, which are not one yet.
    pub fn next_piece(&self, cx: Cx, laid: &[Vec<usize>]) -> Result<Answer<Vec<usize>>> {
        let site = self.site.without(&laid.concat());
        let numbers = self.numbers_left(laid);
        if site.area() == 0 || numbers.is_empty() {
            return Ok(Answer::Impossible);
        }
        let rest = Self {
            freedom: Freedom::new(site.dimensions, site.lattice, self.options.flips),
            site: site.clone(),
            numbers,
            options: self.options,
            layouts: OnceCell::new(),
            weights: OnceCell::new(),
            cell_maps: OnceCell::new(),
        };
        let Answer::Found(solution) = AnyPuzzle::new(rest).solve(cx)? else {
            return Ok(Answer::Impossible);
        };
        let contents = site.contents_of(&solution).expect("it is a solution on that site");
        Ok(Answer::of_complete_search(marked_cells(&contents).into_values().next()))
    }
}
