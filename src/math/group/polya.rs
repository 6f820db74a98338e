//! Rows counted up to a group that moves their places (Redfield, 1927; Pólya, 1937).
//!
//! By Burnside's lemma, the number of classes is the mean number of rows that a member fixes. A row
//! is fixed if it has one item all along each cycle, so only a member's cycle type matters.

use num_bigint::BigUint;
use num_traits::{One, Pow};
use rustc_hash::FxHashMap;

use super::cycle_types::{Cycle, cycle_types};
use super::{Group, Structure};
use crate::limits::{Budget, Stoppable};
use crate::math::integers::binomial;

/// All the rows of some kind.
pub enum Rows {
    /// Each place has a palette, and takes any of its colors.
    Colorings { palette_of: Vec<usize>, colors: Vec<usize> },
    /// Each kind of item is used at most as often as it is in stock.
    Arrangements { stock: Vec<usize>, length: usize },
}

impl Rows {
    pub fn places(&self) -> usize {
        match self {
            Self::Colorings { palette_of, .. } => palette_of.len(),
            Self::Arrangements { length, .. } => *length,
        }
    }

    /// Only places of one class can be exchanged.
    pub fn class_of(&self, place: usize) -> usize {
        match self {
            Self::Colorings { palette_of, .. } => palette_of[place],
            Self::Arrangements { .. } => 0,
        }
    }

    /// A cycle of length 1 for each place that these cycles leave out.
    fn fixed_points(&self, cycles: &[Cycle]) -> Vec<Cycle> {
        let mut left = FxHashMap::<usize, usize>::default();
        for place in 0..self.places() {
            *left.entry(self.class_of(place)).or_default() += 1;
        }
        for cycle in cycles {
            *left.entry(cycle.class).or_default() -= cycle.length;
        }
        let of_class = |(class, places)| std::iter::repeat_n(Cycle { class, length: 1 }, places);
        left.into_iter().flat_map(of_class).collect()
    }

    /// The number of rows that have one item all along each of these cycles.
    fn fixed_by(&self, mut cycles: Vec<Cycle>, budget: &Budget) -> Stoppable<BigUint> {
        cycles.sort_unstable();
        match self {
            Self::Colorings { colors, .. } => {
                let by_palette = cycles.chunk_by(|a, b| a.class == b.class);
                Ok(by_palette
                    .map(|it| Pow::pow(BigUint::from(colors[it[0].class]), it.len()))
                    .product())
            }
            Self::Arrangements { stock, .. } => fill_cycles(&cycles, stock, budget),
        }
    }
}

fn choose(n: usize, k: usize) -> BigUint {
    n.checked_sub(k).map_or(BigUint::ZERO, |others| binomial(&n.into(), k.min(others) as u64))
}

/// The ways to give each cycle a kind of item, within the stock. The cycles are in order.
fn fill_cycles(cycles: &[Cycle], stock: &[usize], budget: &Budget) -> Stoppable<BigUint> {
    let alike: Vec<_> = cycles.chunk_by(PartialEq::eq).collect();
    let places = |empty: &[usize]| -> usize {
        empty.iter().zip(&alike).map(|(count, cycles)| count * cycles[0].length).sum()
    };
    // A state has the number of cycles of each length that are still empty.
    let start: Vec<_> = alike.iter().map(|cycles| cycles.len()).collect();
    let mut ways = FxHashMap::from_iter([(start, BigUint::one())]);
    let mut later_stock: usize = stock.iter().sum();
    for &items in stock {
        later_stock -= items;
        let mut next = FxHashMap::<Vec<usize>, BigUint>::default();
        for (empty, count) in ways {
            // The kind takes some cycles of one length after another.
            let mut pending = vec![(Vec::new(), items, count)];
            while let Some((left, items, count)) = pending.pop() {
                budget.check()?;
                let Some(&available) = empty.get(left.len()) else {
                    *next.entry(left).or_default() += count;
                    continue;
                };
                let length = alike[left.len()][0].length;
                for taken in 0..=available.min(items / length) {
                    let left = [&left[..], &[available - taken]].concat();
                    if places(&left) <= later_stock {
                        pending.push((
                            left,
                            items - taken * length,
                            &count * choose(available, taken),
                        ));
                    }
                }
            }
        }
        ways = next;
    }
    Ok(ways.remove(&vec![0; alike.len()]).unwrap_or_default())
}

/// The ways to choose `unordered` items, at most `most_alike` of a kind, and then to arrange
/// `ordered` of those that are left.
fn choose_and_arrange(
    stock: &[usize],
    [unordered, ordered]: [usize; 2],
    most_alike: usize,
    budget: &Budget,
) -> Stoppable<BigUint> {
    let mut ways = FxHashMap::from_iter([([0, 0], BigUint::one())]);
    for &items in stock {
        let mut next = FxHashMap::<[usize; 2], BigUint>::default();
        for ([chosen, arranged], count) in ways {
            for more_arranged in 0..=items.min(ordered - arranged) {
                let count = &count * choose(arranged + more_arranged, more_arranged);
                for more_chosen in 0..=most_alike.min(items - more_arranged).min(unordered - chosen)
                {
                    budget.check()?;
                    *next.entry([chosen + more_chosen, arranged + more_arranged]).or_default() +=
                        &count;
                }
            }
        }
        ways = next;
    }
    Ok(ways.remove(&[unordered, ordered]).unwrap_or_default())
}

impl Group {
    /// The number of classes of rows. The group moves only their places, each within its class.
    pub fn count_classes(&self, rows: &Rows, budget: &Budget) -> Stoppable<BigUint> {
        let Structure::Chain(chain) = &self.structure else {
            return self.count_classes_of_giant(rows, budget);
        };
        let class_of: Vec<_> = self.points.iter().map(|&place| rows.class_of(place)).collect();
        let mut fixed = BigUint::ZERO;
        for (mut cycles, members) in cycle_types(chain, &class_of, budget)? {
            budget.check()?;
            cycles.extend(rows.fixed_points(&cycles));
            fixed += members * rows.fixed_by(cycles, budget)?;
        }
        Ok(fixed / chain.order())
    }

    /// Under the symmetric group, only which items stand on its points matters. Under the
    /// alternating group, a class splits in two where those all differ.
    fn count_classes_of_giant(&self, rows: &Rows, budget: &Budget) -> Stoppable<BigUint> {
        let size = self.points.len();
        let unmoved =
            rows.fixed_points(&[Cycle { class: rows.class_of(self.points[0]), length: size }]);
        let (any, different) = match rows {
            Rows::Colorings { palette_of, colors } => {
                let colors = colors[palette_of[self.points[0]]];
                let others = rows.fixed_by(unmoved, budget)?;
                (choose(colors + size - 1, size) * &others, choose(colors, size) * others)
            }
            Rows::Arrangements { stock, .. } => {
                let ways = |most_alike| {
                    choose_and_arrange(stock, [size, unmoved.len()], most_alike, budget)
                };
                (ways(size)?, ways(1)?)
            }
        };
        Ok(if matches!(self.structure, Structure::Alternating) { any + different } else { any })
    }
}
