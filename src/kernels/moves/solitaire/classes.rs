//! Position classes (Reiss, 1857; Hermary). A jump changes every hole of a short line, so two
//! positions that no sum of such lines turns into each other, counting modulo 2, can never be
//! joined. This is Gaussian elimination.

use num_bigint::BigUint;
use num_traits::Zero;

use super::Game;
use super::layout::{Layout, Position, Rule};
use crate::kernels::search::{self, Space, Successors, Want};
use crate::limits::{Budget, Stop, Stoppable};
use crate::math::grid::Shape;
use crate::math::sorting::StableSort;

const MAX_SIDE: usize = 100;

/// A set of holes of which every jump changes an even number.
pub type Marking = Position;

/// The class of a lone peg in each hole, as the least set of holes in it. Bit `ranks[hole]` stands
/// for a hole.
fn lone_classes(layout: &Layout, ranks: &[usize], budget: &Budget) -> Stoppable<Vec<BigUint>> {
    let bit = |rank: usize| BigUint::from(1u32) << rank;
    let mut pivots = vec![BigUint::ZERO; layout.holes()];
    // A jump and its reverse change the same holes, so one of them is enough.
    for jump in layout.jumps.iter().filter(|jump| jump.from < jump.to) {
        budget.check()?;
        let mut line: BigUint = jump.changed().map(|hole| bit(ranks[hole])).sum();
        while let Some(top) = line.bits().checked_sub(1) {
            let pivot = &mut pivots[top as usize];
            if pivot.is_zero() { std::mem::swap(pivot, &mut line) } else { line ^= &*pivot }
        }
    }
    let mut classes: Vec<BigUint> = Vec::new();
    for (rank, pivot) in pivots.iter().enumerate() {
        budget.check()?;
        let lower = (0..rank).filter(|&lower| pivot.bit(lower as u64));
        let class =
            if pivot.is_zero() { bit(rank) } else { sum(lower.map(|lower| &classes[lower])) };
        classes.push(class);
    }
    Ok(ranks.iter().map(|&rank| classes[rank].clone()).collect())
}

fn sum<'a>(classes: impl Iterator<Item = &'a BigUint>) -> BigUint {
    classes.fold(BigUint::ZERO, |sum, class| sum ^ class)
}

/// Two diagonals out of every three are the markings that read best.
fn stripes(layout: &Layout) -> impl Iterator<Item = Marking> {
    let marking = |(slope, skipped): (usize, usize)| -> Marking {
        (0..layout.holes())
            .map(|hole| layout.place(hole))
            .map(|(row, column)| (row + slope * column) % 3 != skipped)
            .collect()
    };
    let all = [1, 2]
        .into_iter()
        .flat_map(|slope| (0..3).map(move |skipped| (slope, skipped)))
        .map(marking);
    all.filter(|marked| {
        layout.jumps.iter().all(|jump| jump.changed().filter(|&hole| marked[hole]).count() % 2 == 0)
    })
}

/// The goals in the class of the start, and markings that between them rule out all the others.
pub fn screen_goals(game: &Game, budget: &Budget) -> Stoppable<(Vec<Position>, Vec<Marking>)> {
    let holes: Vec<usize> = (0..game.layout.holes()).collect();
    let classes = lone_classes(&game.layout, &holes, budget)?;
    let basis = holes.iter().filter(|&&hole| classes[hole].bit(hole as u64));
    let basis = basis.map(|&hole| classes.iter().map(|class| class.bit(hole as u64)).collect());
    let mut goals = game.goals.clone();
    let mut markings = Vec::new();
    for marked in stripes(&game.layout).chain(basis) {
        let parity = |position: &Position| {
            holes.iter().filter(|&&hole| marked[hole] && position[hole]).count() % 2
        };
        let before = goals.len();
        let wanted = parity(&game.start);
        goals.retain(|goal| parity(goal) == wanted);
        // One marking that rules out every goal is a shorter proof than several.
        if goals.is_empty() && game.goals.iter().all(|goal| parity(goal) != wanted) {
            return Ok((goals, vec![marked]));
        }
        if goals.len() < before {
            markings.push(marked);
        }
    }
    Ok((goals, markings))
}

/// The class of a position when lines may also run outside the board.
pub struct Reduced {
    /// The rows of the one congruent position that fits a square at the top left.
    pub square: Vec<Vec<bool>>,
    pub fewest_pegs: usize,
    /// The cells on which a lone peg is congruent to the position.
    pub finishes: Vec<usize>,
}

pub fn reduce(
    shape: &Shape,
    has_peg: impl Fn(usize) -> bool,
    rule: &Rule,
    budget: &Budget,
) -> Stoppable<Reduced> {
    let strides = rule.steps.iter().map(|step| step.0.unsigned_abs().max(step.1.unsigned_abs()));
    let stride = strides.max().unwrap_or(1) as usize;
    let two_jumps = stride.saturating_mul(rule.order + 1).saturating_mul(2);
    let side = shape.height.max(shape.width).max(two_jumps);
    if side > MAX_SIDE {
        return Err(Stop::TooLarge(
            "reduce takes boards up to 100 by 100, and jumps across up to 50 cells",
        ));
    }
    let plane = Layout::new(Shape::rectangle(side, side), rule.clone());
    // Ranked in growing squares, so that elimination drives the pegs to the top left.
    let rank = |(row, column): (usize, usize)| {
        if row >= column { row * row + row + column } else { column * column + row }
    };
    let ranks: Vec<usize> = (0..plane.holes()).map(|hole| rank(plane.place(hole))).collect();
    let classes = lone_classes(&plane, &ranks, budget)?;
    let class_at = |cell: usize| &classes[cell / shape.width * side + cell % shape.width];
    let class = sum(shape.cells().filter(|&cell| has_peg(cell)).map(class_at));
    let size =
        classes.iter().map(|class| (class.bits() as usize - 1).isqrt() + 1).max().unwrap_or(1);
    let square: Vec<Vec<bool>> = (0..size)
        .map(|row| (0..size).map(|column| class.bit(rank((row, column)) as u64)).collect())
        .collect();
    let finishes = shape.cells().filter(|&cell| *class_at(cell) == class).collect();
    let fewest_pegs = if rule.directions() == Rule::default().directions() {
        fewest_by_switching(&square, budget)?
    } else {
        fewest_by_search(classes, &class, budget)?
    };
    Ok(Reduced { square, fewest_pegs, finishes })
}

/// With the usual steps, the congruent positions in a square one larger are those made by switching
/// whole rows and columns, and pegs outside it fold into it. Each choice of columns leaves the rows
/// to be chosen one by one.
fn fewest_by_switching(square: &[Vec<bool>], budget: &Budget) -> Stoppable<usize> {
    let side = square.len() as u32 + 1;
    let rows =
        square.iter().map(|row| row.iter().fold(0u64, |bits, &peg| 2 * bits + u64::from(peg)));
    let rows: Vec<u64> = rows.chain([0]).collect();
    let mut fewest = usize::MAX;
    for columns in 0..1u64 << square.len() {
        budget.check()?;
        let in_rows = rows.iter().map(|row| (row ^ columns).count_ones());
        let pegs: u32 = in_rows.map(|pegs| pegs.min(side - pegs)).sum();
        fewest = fewest.min(pegs as usize);
    }
    Ok(fewest)
}

/// Classes, with the adding of one peg as a move.
struct AddPeg(Vec<BigUint>);

impl Space for AddPeg {
    type Error = Stop;

    fn expand(&mut self, class: &[u8], next: &mut Successors) -> Stoppable<()> {
        let class = BigUint::from_bytes_le(class);
        for peg in &self.0 {
            next.push(&(&class ^ peg).to_bytes_le());
        }
        Ok(())
    }

    fn is_goal(&mut self, class: &[u8]) -> Stoppable<bool> {
        Ok(class == [0])
    }
}

fn fewest_by_search(mut lone: Vec<BigUint>, class: &BigUint, budget: &Budget) -> Stoppable<usize> {
    lone.stable_sort();
    lone.dedup();
    let start = Successors::one(&class.to_bytes_le());
    let mut routes = search::shortest(&mut AddPeg(lone), start, Want::One, budget)?;
    let route = routes.next().expect("a class is a sum of the classes of lone pegs");
    Ok(route.choices.len())
}
