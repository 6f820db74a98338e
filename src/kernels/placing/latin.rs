//! Latin squares and sudokus as exact covers: each cell has one symbol, and each row, column and
//! box has each symbol. Large ones with givens also go to the engines for rules.

use num_bigint::BigUint;

use super::cover::{Cover, Covers, Method};
use crate::kernels::Outcome;
use crate::kernels::circuit::{Circuit, Int, Truth, Values};
use crate::kernels::constraints::{Attempts, Model, NoJudge, Problem, Rule, Search, count_if_few};
use crate::kernels::share::Share;
use crate::limits::{Budget, Stop, Stoppable, get_or_try_insert};
use crate::math::integers::factorial;

const LARGEST_SEARCHED: usize = 100;
/// Up to this side, exact cover is never lost for long.
const LARGEST_EASY: usize = 9;
const FIRST_NODES: u64 = 4_000;
const CONFLICTS_PER_NODE: u64 = 2;

/// Symbols count from 0.
#[derive(Clone, Debug)]
pub struct Latin {
    pub side: usize,
    /// The height and width of a sudoku's boxes.
    pub boxes: Option<(usize, usize)>,
    pub given: Vec<Option<usize>>,
}

/// For each option, its cell and symbol, in order.
pub struct Entries(Vec<(usize, usize)>);

impl Entries {
    fn square(&self, options: &[u32]) -> Vec<usize> {
        let mut square = vec![0; options.len()];
        for &option in options {
            let (cell, symbol) = self.0[option as usize];
            square[cell] = symbol;
        }
        square
    }
}

pub enum Squares {
    ByCover(Box<Covers>, Entries),
    ByRules(Latin, Box<Search>),
}

impl Squares {
    pub fn next(&mut self, budget: &Budget) -> Stoppable<Option<Vec<usize>>> {
        Ok(match self {
            Self::ByCover(covers, entries) => covers.next(budget)?.map(|it| entries.square(&it)),
            Self::ByRules(latin, search) => search.next(&mut NoJudge)?.map(|it| latin.square(it)),
        })
    }
}

impl Latin {
    /// The items that a symbol in a cell covers. They are numbered in families: the cells, then the
    /// symbols of each row, of each column and of each box.
    fn items(&self, cell: usize, symbol: usize) -> impl Iterator<Item = usize> + use<> {
        let side = self.side;
        let row = cell / self.side;
        let column = cell % self.side;
        let in_box = self.boxes.map(|(height, width)| row / height * height + column / width);
        let units = [row, column].into_iter().chain(in_box).zip(1..);
        units.map(move |(unit, family)| (family * side + unit) * side + symbol).chain([cell])
    }

    fn check_size(&self) -> Stoppable<()> {
        if self.side > LARGEST_SEARCHED {
            return Err(Stop::TooLarge(
                "a search for Latin squares or sudokus takes at most 100 rows",
            ));
        }
        Ok(())
    }

    fn cover(&self, budget: &Budget) -> Stoppable<(Cover, Entries)> {
        self.check_size()?;
        let items = self.given.len() * (3 + usize::from(self.boxes.is_some()));
        let mut cover = Cover::new(items, items, []);
        let mut entries = Vec::new();
        let mut is_taken = vec![false; items];
        for (cell, given) in self.given.iter().enumerate() {
            if let Some(symbol) = *given {
                for item in self.items(cell, symbol) {
                    is_taken[item] = true;
                }
            }
        }
        // An option that clashes with a given symbol is left out from the start.
        for cell in 0..self.given.len() {
            for symbol in 0..self.side {
                let is_given = self.given[cell] == Some(symbol);
                if is_given || self.items(cell, symbol).all(|item| !is_taken[item]) {
                    cover.push(self.items(cell, symbol).map(|item| item as u32), budget)?;
                    entries.push((cell, symbol));
                }
            }
        }
        Ok((cover, Entries(entries)))
    }

    fn is_blank(&self) -> bool {
        self.given.iter().all(Option::is_none)
    }

    pub fn find(&self, budget: &Budget) -> Stoppable<Option<Vec<usize>>> {
        if self.is_blank() {
            // Each row is the first, moved along by a box's width, and by one more in each new band
            // of boxes.
            let (height, width) = self.boxes.unwrap_or((1, self.side));
            let symbol =
                |row: usize, column| (row % height * width + row / height + column) % self.side;
            let square =
                (0..self.given.len()).map(|cell| symbol(cell / self.side, cell % self.side));
            return Ok(Some(square.collect()));
        }
        // Exact cover is the quicker on most, and clause learning on those that are large and
        // tight.
        let (cover, entries) = self.cover(budget)?;
        let mut attempts = None;
        let mut nodes = FIRST_NODES;
        loop {
            let outcome = match cover.find_within(nodes, budget)? {
                Outcome::GaveUp => {
                    let new = || Attempts::new(&self.problem(budget)?, &NoJudge, budget);
                    let attempts = get_or_try_insert(&mut attempts, new)?;
                    attempts
                        .next_within(nodes * CONFLICTS_PER_NODE, budget)?
                        .map(|it| self.square(&it))
                }
                outcome => outcome.map(|options| entries.square(&options)),
            };
            match outcome {
                Outcome::Found(square) => return Ok(Some(square)),
                Outcome::Exhausted => return Ok(None),
                Outcome::GaveUp => nodes *= 4,
            }
        }
    }

    /// The same puzzle as rules, with a key for each cell.
    fn problem(&self, budget: &Budget) -> Stoppable<Problem> {
        self.check_size()?;
        let mut circuit = Circuit::default();
        let symbols: Values = (0..self.side as Int).collect();
        let mut units = vec![Vec::new(); 4 * self.side];
        for (cell, given) in self.given.iter().enumerate() {
            let key =
                circuit.add_key(given.map_or(symbols.clone(), |symbol| [symbol as Int].into()));
            for item in self.items(cell, 0).filter(|&item| item != cell) {
                units[item / self.side].push((Truth::TRUE, key));
            }
        }
        let rules = units.into_iter().map(|unit| Rule::plain(circuit.distinct(unit))).collect();
        Model { circuit: circuit.into(), rules }.problem(budget)
    }

    fn square(&self, positions: &[u32]) -> Vec<usize> {
        self.given.iter().zip(positions).map(|(given, &at)| given.unwrap_or(at as usize)).collect()
    }

    /// Whether a plain search through all its solutions may be lost in dead ends.
    fn may_be_tight(&self) -> bool {
        self.side > LARGEST_EASY && !self.is_blank()
    }

    fn is_dense(&self) -> bool {
        4 * self.given.iter().flatten().count() >= self.given.len()
    }

    pub fn list(&self, budget: &Budget) -> Stoppable<Squares> {
        if self.may_be_tight() && self.is_dense() {
            let search = Search::new(&self.problem(budget)?, None, budget)?;
            return Ok(Squares::ByRules(self.clone(), Box::new(search)));
        }
        let (cover, entries) = self.cover(budget)?;
        Ok(Squares::ByCover(Box::new(cover.list(Method::Scarcest, budget)?), entries))
    }

    fn completions(&self, share: Share, budget: &Budget) -> Stoppable<BigUint> {
        let (cover, _) = self.cover(budget)?;
        Ok(cover.count(Method::Scarcest, share, budget)?.count())
    }

    /// On a blank board the symbols can be renamed, so the first row is taken in order.
    pub fn count(&self, share: Share, budget: &Budget) -> Stoppable<BigUint> {
        self.check_size()?;
        if self.may_be_tight()
            && share == Share::WHOLE
            && let Some(count) = count_if_few(&self.problem(budget)?, budget)?
        {
            return Ok(count);
        }
        if !self.is_blank() || self.side < 2 {
            return self.completions(share, budget);
        }
        let mut reduced = self.clone();
        for column in 0..self.side {
            reduced.given[column] = Some(column);
        }
        let count = match self.boxes {
            Some(_) => reduced.completions(share, budget)?,
            None => {
                // The rows below the second may come in any order.
                let row_orders = factorial(self.side as u64 - 2);
                reduced.by_second_row(&mut Vec::new(), share, budget)? * row_orders
            }
        };
        Ok(count * factorial(self.side as u64))
    }

    /// Counts the squares whose lower rows are in order of their first symbols, and whose second
    /// row, as a permutation, has these `cycles` and others no longer. All second rows with the
    /// same lengths of cycles have as many.
    fn by_second_row(
        &mut self,
        cycles: &mut Vec<usize>,
        share: Share,
        budget: &Budget,
    ) -> Stoppable<BigUint> {
        let side = self.side;
        let start = cycles.iter().sum::<usize>();
        if start == side {
            // The first cycle sends 0 to 1, so the first column reads in order.
            for row in 2..side {
                self.given[row * side] = Some(row);
            }
            let alike = cycles.chunk_by(|a, b| a == b).map(|same| {
                factorial(same.len() as u64) * BigUint::from(same[0]).pow(same.len() as u32)
            });
            // Cauchy's formula for the permutations that have these lengths of cycles.
            let second_rows = factorial(side as u64) / alike.product::<BigUint>();
            return Ok(second_rows * self.completions(share, budget)?);
        }
        let mut total = BigUint::ZERO;
        let longest = cycles.last().map_or(side, |&last| last.min(side - start));
        // No cycle has length 1, which would repeat a symbol in a column.
        for length in (2..=longest).rev() {
            for at in 0..length {
                self.given[side + start + at] = Some(start + (at + 1) % length);
            }
            cycles.push(length);
            total += self.by_second_row(cycles, share, budget)?;
            cycles.pop();
        }
        Ok(total)
    }

    /// The number of squares that a rotation or reflection of the puzzle keeps.
    pub fn count_kept_by(&self, cell_map: &[usize], budget: &Budget) -> Stoppable<BigUint> {
        let (cover, Entries(entries)) = self.cover(budget)?;
        let image = |&(cell, symbol): &(usize, usize)| {
            entries.partition_point(|&entry| entry < (cell_map[cell], symbol)) as u32
        };
        let images: Vec<_> = entries.iter().map(image).collect();
        let symmetric = cover.kept_by(&images, budget)?;
        Ok(symmetric.count(Method::Scarcest, Share::WHOLE, budget)?.count())
    }
}

#[test]
fn reduced_squares_give_the_count_of_all() {
    let blank = |side, boxes| Latin { side, boxes, given: vec![None; side * side] };
    for latin in (0..=4).map(|side| blank(side, None)).chain([blank(4, Some((2, 2)))]) {
        let budget = Budget::default();
        assert_eq!(latin.count(Share::WHOLE, &budget), latin.completions(Share::WHOLE, &budget));
    }
}
