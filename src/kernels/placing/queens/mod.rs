//! A queen on every row: counted with vectors, or constructed.

mod lanes;
mod listing;
mod sweep;

pub use listing::RowByRow;
use sweep::{Engine, Stack};

use crate::kernels::share::Share;
use crate::limits::{Budget, Stoppable};
use crate::math::integers::bits;

/// The most rows and columns that the vector count takes.
pub const WIDEST: usize = 32;

/// A row that needs a queen, and the columns where she may stand. Rows are kept in increasing
/// order.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub number: u32,
    pub free: u32,
}

/// Each way to fill these rows stands for `weight` solutions.
struct Part {
    weight: u32,
    rows: Vec<Row>,
}

/// The rows that are left, and what is free on them, once a queen stands at this row and column.
fn after(rows: &[Row], (number, column): (u32, u32)) -> Vec<Row> {
    let narrowed = |row: &Row| {
        let queen = 1u32 << column;
        let gap = row.number.abs_diff(number);
        Row { free: row.free & !(queen | queen << gap | queen >> gap), ..*row }
    };
    rows.iter().filter(|row| row.number != number).map(narrowed).collect()
}

/// Places the queens of the four edges first, one arrangement for each class under the eight
/// symmetries, as in Preusser and Engelhardt, "Putting queens in carry chains, No. 27" (2017).
fn by_edges(side: u32) -> Vec<Part> {
    let last = side - 1;
    let mut parts = Vec::new();
    let empty: Vec<_> =
        (0..side).map(|number| Row { number, free: u32::MAX >> (32 - side) }).collect();
    for code in 0..side.pow(4) {
        let digits = [code / side / side / side, code / side / side, code / side, code];
        let edges = digits.map(|digit| digit % side);
        let [left, right, top, bottom] = edges;
        let queens = [(0, top), (last, bottom), (left, 0), (right, last)];
        let agree = |a: (u32, u32), b: (u32, u32)| {
            let down = a.0.abs_diff(b.0);
            let across = a.1.abs_diff(b.1);
            a == b || (down != 0 && across != 0 && down != across)
        };
        if left > right
            || 2 * left > last
            || !(1..4).all(|a| (0..a).all(|b| agree(queens[a], queens[b])))
        {
            continue;
        }
        // Two reflections, taken in turn, make all eight symmetries.
        let mut images = [edges; 8];
        for at in 1..8 {
            let [left, right, top, bottom] = images[at - 1];
            images[at] = if at % 2 == 0 {
                [top, bottom, left, right]
            } else {
                [right, left, last - top, last - bottom]
            };
        }
        if images.iter().all(|image| edges <= *image) {
            let weight = 8 / images.iter().filter(|image| edges == **image).count() as u32;
            let rows = queens.into_iter().fold(empty.clone(), |rows, queen| after(&rows, queen));
            parts.push(Part { weight, rows });
        }
    }
    parts
}

impl Part {
    /// The ways to fill the first row, or the part itself if it has none left.
    fn finer(&self) -> impl Iterator<Item = Self> {
        let Row { number, free } = self.rows.first().copied().unwrap_or(Row { number: 0, free: 1 });
        bits(free.into()).map(move |column| Self {
            weight: self.weight,
            rows: after(&self.rows, (number, column as u32)),
        })
    }
}

/// The parts of one share, after cutting until there are enough to deal. Those of other shares are
/// not kept.
fn dealt(mut all: Vec<Part>, share: Share, budget: &Budget) -> Stoppable<Vec<Part>> {
    let ours = |parts: &mut dyn Iterator<Item = Part>| {
        let mut kept = Vec::new();
        for (at, part) in parts.enumerate() {
            budget.check()?;
            if share.has_part(at) {
                kept.push(part);
            }
        }
        Ok(kept)
    };
    while all.len() < share.parts_wanted() && all.iter().any(|part| part.rows.len() > 4) {
        budget.check()?;
        let branches =
            |part: &Part| part.rows.first().map_or(1, |row| row.free.count_ones() as usize);
        if all.iter().map(branches).sum::<usize>() >= share.parts_wanted() {
            return ours(&mut all.iter().flat_map(Part::finer));
        }
        all = all.iter().flat_map(Part::finer).collect();
    }
    ours(&mut all.into_iter())
}

fn count_parts(all: Vec<Part>, engine: Engine, share: Share, budget: &Budget) -> Stoppable<u128> {
    let all = dealt(all, share, budget)?;
    let depth = all.iter().map(|part| part.rows.len()).max().unwrap_or(0);
    let count = |stacks: &mut Vec<Stack>, part: &Part| {
        Ok(u128::from(engine.count(&part.rows, stacks, budget)?) * u128::from(part.weight))
    };
    Share::WHOLE.sum_parts(&all, budget, || vec![Stack::EMPTY; depth], count)
}

fn count_with(rows: Vec<Row>, engine: Engine, share: Share, budget: &Budget) -> Stoppable<u128> {
    let side = rows.len() as u32;
    let is_whole = |(at, row): (u32, &Row)| row.number == at && row.free == u32::MAX >> (32 - side);
    let is_square = side > 1 && (0..).zip(&rows).all(is_whole);
    let parts = if is_square { by_edges(side) } else { vec![Part { weight: 1, rows }] };
    count_parts(parts, engine, share, budget)
}

/// One share of the ways to put a queen on each of these rows.
pub fn count(rows: Vec<Row>, share: Share, budget: &Budget) -> Stoppable<u128> {
    count_with(rows, Engine::fastest(), share, budget)
}

/// Like `count`, on a whole square of side 2 or more, but every share after the first is made of
/// whole classes of eight.
pub fn count_by_eights(side: u32, share: Share, budget: &Budget) -> Stoppable<u128> {
    let (plain, symmetric) = by_edges(side).into_iter().partition(|part| part.weight == 8);
    let rest = if share.index == 0 {
        count_parts(symmetric, Engine::fastest(), Share::WHOLE, budget)?
    } else {
        0
    };
    Ok(rest + count_parts(plain, Engine::fastest(), share, budget)?)
}

/// The column of each row's queen on a square of side 4 or more: two staircases of knight's moves,
/// mended as Hoffman, Loessi and Moore (1969) show. When the side is prime to 6, it is a solution
/// on the torus too.
pub fn staircase(side: usize, wraps: bool) -> Option<Vec<usize>> {
    if side < 4 || (wraps && !matches!(side % 6, 1 | 5)) {
        return None;
    }
    let (mut odd, mut even): (Vec<_>, Vec<_>) = (0..side).partition(|column| column % 2 == 1);
    match side % 6 {
        2 => {
            even.swap(0, 1);
            even[2..].rotate_left(1);
        }
        3 => {
            odd.rotate_left(1);
            even.rotate_left(2);
        }
        _ => {}
    }
    Some([odd, even].concat())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::Random;

    fn plainly(rows: &[Row]) -> u128 {
        let Some(row) = rows.first() else { return 1 };
        bits(row.free.into()).map(|column| plainly(&after(rows, (row.number, column as u32)))).sum()
    }

    #[test]
    fn every_engine_agrees_with_plain_backtracking() {
        let mut random = Random::new(3);
        let squares = (0..=11)
            .map(|side| (0..side).map(|number| Row { number, free: (1 << side) - 1 }).collect());
        let ragged = (0..60).map(|case| {
            let (height, width) = if case % 2 == 0 { (12, 11) } else { (32, 32) };
            let mut numbers: Vec<u32> = (0..height).collect();
            random.shuffle(&mut numbers);
            numbers.truncate(1 + random.below(if width == 32 { 4 } else { 11 }));
            numbers.sort_unstable();
            let row = |number| Row {
                number,
                free: (random.bits() | random.bits()) as u32 >> (32 - width),
            };
            numbers.into_iter().map(row).collect::<Vec<_>>()
        });
        for rows in squares.chain(ragged) {
            let (expected, budget) = (plainly(&rows), Budget::default());
            for engine in Engine::available() {
                assert_eq!(
                    count_with(rows.clone(), engine, Share::WHOLE, &budget),
                    Ok(expected),
                    "{rows:?}"
                );
                let undivided = engine.count(&rows, &mut vec![Stack::EMPTY; rows.len()], &budget);
                assert_eq!(undivided, Ok(expected as u64), "{rows:?}");
            }
        }
    }
}
