//! Placements as a sweep: a step for each cell, which takes a piece or stays empty. A piece of
//! short reach leaves few states.
//!
//! A state is the number of pieces so far, in its lowest bits, and then a window of bits for the
//! cells ahead that they attack. The cell of step i has bit i modulo the window's length. Cells
//! that a symmetry fills together, an *orbit*, share one step.

use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::Zero;

use super::attacks::Attacks;
use super::polynomial::{self, PieceCounter, Polynomial};
use super::search::Instance;
use crate::kernels::frontier::{self, Bits, Builder, Choice, Next, Sweep, with_bits};
use crate::limits::{Budget, Stoppable};
use crate::math::sorting::StableSort;

/// The order in which a board is swept.
pub struct Frontier {
    instance: Arc<Instance>,
    /// Parts of the board that do not attack each other, each as the first cells of its orbits in
    /// the order of the sweep.
    blocks: Vec<Vec<usize>>,
    /// Where each cell's orbit comes in its block.
    turns: Vec<usize>,
    /// How many cliques have their last turn at this cell.
    cliques_ending: Vec<usize>,
}

/// The free cells that attacks and orbits join to `start`. They are struck out of `is_left`.
fn take_block(
    attacks: &Attacks,
    start: usize,
    is_left: &mut [bool],
    budget: &Budget,
) -> Stoppable<Vec<usize>> {
    let mut block = Vec::new();
    let mut reach = |cell: usize, block: &mut Vec<usize>| {
        if std::mem::take(&mut is_left[cell]) {
            block.push(cell);
        }
    };
    reach(start, &mut block);
    let mut done = 0;
    while let Some(&cell) = block.get(done) {
        budget.check()?;
        for partner in attacks.orbit(cell) {
            reach(partner, &mut block);
        }
        attacks.each_target(cell, |target| reach(target, &mut block));
        done += 1;
    }
    Ok(block)
}

impl Frontier {
    pub fn new(instance: &Arc<Instance>, budget: &Budget) -> Stoppable<Arc<Self>> {
        let attacks = &instance.attacks;
        // Along the shorter side first, which keeps the window short.
        let is_by_columns = attacks.width > attacks.height;
        let order = |&cell: &usize| (if is_by_columns { cell % attacks.width } else { 0 }, cell);
        let leader = |cell| attacks.orbit(cell).min_by_key(order).expect("an orbit has its cell");

        let mut is_left = attacks.free.clone();
        let mut blocks = Vec::new();
        let mut turns = vec![0; is_left.len()];
        for start in attacks.free_cells() {
            let mut block = take_block(attacks, start, &mut is_left, budget)?;
            if block.is_empty() {
                continue;
            }
            block.retain(|&cell| leader(cell) == cell);
            block.stable_sort_by_key(order);
            for (turn, &cell) in block.iter().enumerate() {
                for member in attacks.orbit(cell) {
                    turns[member] = turn;
                }
            }
            blocks.push(block);
        }
        let mut cliques_ending = vec![0; turns.len()];
        for clique in &instance.cliques {
            let last = clique.iter().max_by_key(|&&cell| turns[cell as usize]);
            cliques_ending[leader(*last.expect("a clique has a cell") as usize)] += 1;
        }
        Ok(Arc::new(Self { instance: instance.clone(), blocks, turns, cliques_ending }))
    }

    /// There are no more `pieces` than cliques.
    pub fn count(self: &Arc<Self>, pieces: usize, budget: &Budget) -> Stoppable<BigUint> {
        let slack = self.instance.cliques.len() - pieces;
        let factors = self.blocks.iter().map(|block| self.polynomial(block, pieces, slack, budget));
        polynomial::coefficient_of_product(factors, pieces, budget)
    }

    /// The most pieces that fit.
    pub fn most(self: &Arc<Self>, budget: &Budget) -> Stoppable<usize> {
        let cliques = self.instance.cliques.len();
        let mut most = 0;
        for block in &self.blocks {
            let ways = self.polynomial(block, cliques, cliques, budget)?;
            most += ways.iter().rposition(|ways| !ways.is_zero()).expect("a block may stay empty");
        }
        Ok(most)
    }

    /// One sweep of all the blocks in turn. There are no more `pieces` than cliques.
    pub fn builder(
        self: &Arc<Self>,
        pieces: usize,
        budget: &Budget,
    ) -> Stoppable<Box<dyn Builder>> {
        let slack = self.instance.cliques.len() - pieces;
        let plan = Plan::new(self, self.blocks.concat(), pieces, slack, budget)?;
        Ok(with_bits!(plan.width(), B => frontier::builder(plan.sweep::<B>())))
    }

    /// The ways to place up to `most` pieces on a block. Those that leave more than `slack` cliques
    /// empty may be missed.
    fn polynomial(
        self: &Arc<Self>,
        block: &[usize],
        most: usize,
        slack: usize,
        budget: &Budget,
    ) -> Stoppable<Polynomial> {
        let plan = Plan::new(self, block.to_vec(), most, slack, budget)?;
        let counter = plan.counter;
        with_bits!(plan.width(), B => polynomial::of_sweep(&plan.sweep::<B>(), counter, budget))
    }

    /// Visits how many turns ahead each orbit is that a piece here rules out.
    fn each_ahead(&self, cell: usize, mut visit: impl FnMut(usize)) {
        let attacks = &self.instance.attacks;
        for member in attacks.orbit(cell) {
            attacks.each_target(member, |target| {
                if self.turns[target] > self.turns[cell] {
                    visit(self.turns[target] - self.turns[cell]);
                }
            });
        }
    }
}

/// A sweep of some whole blocks, before the type of its states is chosen.
struct Plan {
    frontier: Arc<Frontier>,
    cells: Vec<usize>,
    counter: PieceCounter,
    window: usize,
    /// The fewest and the most pieces that may stand after each step.
    least: Vec<usize>,
    most: usize,
}

impl Plan {
    fn new(
        frontier: &Arc<Frontier>,
        cells: Vec<usize>,
        most: usize,
        slack: usize,
        budget: &Budget,
    ) -> Stoppable<Self> {
        let mut window = 1;
        let mut least = Vec::new();
        let mut cliques_passed = 0;
        for &cell in &cells {
            budget.check()?;
            frontier.each_ahead(cell, |ahead| window = window.max(ahead + 1));
            cliques_passed += frontier.cliques_ending[cell];
            least.push(cliques_passed.saturating_sub(slack));
        }
        let counter = PieceCounter::up_to(most);
        Ok(Self { frontier: frontier.clone(), cells, counter, window, least, most })
    }

    fn width(&self) -> usize {
        self.counter.bits + self.window
    }

    fn sweep<B: Bits>(self) -> PieceSweep<B> {
        PieceSweep { full: B::number(self.width(), self.most as u64, 0), plan: self }
    }
}

struct PieceSweep<B> {
    plan: Plan,
    /// The one state with the most pieces. What they attack no longer matters.
    full: B,
}

struct Step<B> {
    /// The least cell of the orbit, which stands for it in a solution.
    element: u32,
    own_bit: B,
    attacked: B,
    /// The size of the orbit, and the same as a state, to be added.
    pieces: usize,
    increment: B,
    least: usize,
    touched: B,
}

impl<B: Bits> Sweep for PieceSweep<B> {
    type State = B;
    type Step = Step<B>;

    fn steps(&self) -> usize {
        self.plan.cells.len()
    }

    fn start(&self) -> B {
        B::zero(self.plan.width())
    }

    fn step(&self, number: usize) -> Step<B> {
        let Plan { frontier, counter, window, .. } = &self.plan;
        let cell = self.plan.cells[number];
        let width = self.plan.width();
        let bit_of = |ahead: usize| counter.bits + (number + ahead) % window;
        let own_bit = B::of(width, [bit_of(0)]);
        let mut attacked = B::zero(width);
        frontier.each_ahead(cell, |ahead| attacked.set(bit_of(ahead)));
        let pieces = frontier.instance.attacks.orbit(cell).count();
        Step {
            element: frontier.instance.element(cell),
            touched: attacked.union(&own_bit).union(&B::of(width, 0..counter.bits)),
            own_bit,
            attacked,
            pieces,
            increment: B::number(width, pieces as u64, 0),
            least: self.plan.least[number],
        }
    }

    #[inline(always)]
    fn choices(&self, step: &Step<B>, state: &B, mut visit: impl FnMut(Choice, Next<B>)) {
        let placed = self.plan.counter.read(state);
        if placed >= step.least {
            visit(Choice::Nothing, Next::State(state.without(&step.own_bit)));
        }
        let with_more = placed + step.pieces;
        if state.intersects(&step.own_bit) || !(step.least..=self.plan.most).contains(&with_more) {
            return;
        }
        let next = if with_more == self.plan.most {
            self.full.clone()
        } else {
            state.union(&step.attacked).plus(&step.increment)
        };
        visit(Choice::One(step.element), Next::State(next));
    }

    fn most_choices(&self, _: &Step<B>) -> u64 {
        2
    }

    #[inline(always)]
    fn invariant(&self, step: &Step<B>, state: &B) -> B {
        state.without(&step.touched)
    }

    fn is_solution(&self, state: &B) -> bool {
        *state == self.full
    }
}
