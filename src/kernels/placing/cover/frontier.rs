//! An exact cover as a sweep: a step for each swept item, which covers it if it is still bare.
//!
//! A state starts with a window of bits, for the swept items ahead that are already covered. Item i
//! has bit i modulo the window's length, so nothing is shifted as the sweep moves on. Then comes a
//! bit for each other item that is in stock once, and a counter for each that is in stock more
//! often. A counter starts so high that one use too many carries into its top bit, the *guard*.

use super::Cover;
use crate::kernels::frontier::{Bits, Choice, Next, Sweep};

/// Where the parts of a state lie.
pub struct Fields {
    window: usize,
    /// The lowest bit of each item that is not swept, and then the end of the last.
    starts: Vec<usize>,
}

impl Fields {
    pub fn new(cover: &Cover) -> Self {
        let window = cover.span() + 1;
        let mut starts = vec![window];
        let mut end = window;
        for &stock in &cover.stock[cover.swept..] {
            let digits = (u32::BITS - stock.leading_zeros()) as usize;
            end += if stock == 1 { 1 } else { digits + 1 };
            starts.push(end);
        }
        Self { window, starts }
    }

    pub fn width(&self) -> usize {
        self.starts[self.starts.len() - 1]
    }
}

pub struct CoverSweep<B> {
    cover: Cover,
    fields: Fields,
    /// For each swept item, the options whose first item it is.
    options_at: Vec<Vec<u32>>,
    start: B,
    guards: B,
    /// All the bits of the counters.
    counters: B,
    /// The required items that are not swept.
    required: B,
}

/// An option, as it changes a state.
struct Change<B> {
    option: u32,
    /// The bits that must be clear.
    claims: B,
    /// Those bits, and its uses of the counters.
    adds: B,
}

pub struct Step<B> {
    own_bit: B,
    changes: Vec<Change<B>>,
    touched: B,
}

impl<B: Bits> CoverSweep<B> {
    pub fn new(cover: &Cover, fields: Fields) -> Self {
        let mut options_at = vec![Vec::new(); cover.swept];
        for (option, items) in (0..).zip(cover.options()) {
            options_at[items[0] as usize].push(option);
        }
        let width = fields.width();
        let mut start = B::zero(width);
        let mut guards = B::zero(width);
        let mut counters = B::zero(width);
        for (&stock, field) in cover.stock[cover.swept..].iter().zip(fields.starts.windows(2)) {
            if stock != 1 {
                let guard = field[1] - 1;
                let greatest = (1 << (guard - field[0])) - 1;
                start = start.union(&B::number(width, greatest - u64::from(stock), field[0]));
                guards.set(guard);
                counters = counters.union(&B::of(width, field[0]..field[1]));
            }
        }
        let required = B::of(width, fields.starts[..cover.required - cover.swept].iter().copied());
        Self { cover: cover.clone(), fields, options_at, start, guards, counters, required }
    }

    fn bit_of(&self, item: usize) -> usize {
        match item.checked_sub(self.cover.swept) {
            Some(other) => self.fields.starts[other],
            None => item % self.fields.window,
        }
    }

    fn change(&self, option: u32) -> Change<B> {
        let width = self.fields.width();
        let mut claims = B::zero(width);
        let mut uses = B::zero(width);
        // The sweep is leaving the first item, so that needs no bit.
        for &item in &self.cover.option(option as usize)[1..] {
            let bit = self.bit_of(item as usize);
            if self.cover.stock[item as usize] == 1 {
                claims.set(bit);
            } else {
                uses = uses.plus(&B::of(width, [bit]));
            }
        }
        Change { option, adds: claims.union(&uses), claims }
    }
}

impl<B: Bits> Sweep for CoverSweep<B> {
    type State = B;
    type Step = Step<B>;

    fn steps(&self) -> usize {
        self.cover.swept
    }

    fn start(&self) -> B {
        self.start.clone()
    }

    fn step(&self, item: usize) -> Step<B> {
        let own_bit = B::of(self.fields.width(), [self.bit_of(item)]);
        let changes: Vec<_> =
            self.options_at[item].iter().map(|&option| self.change(option)).collect();
        let mut touched = own_bit.union(&self.counters);
        for change in &changes {
            touched = touched.union(&change.claims);
        }
        Step { own_bit, changes, touched }
    }

    #[inline(always)]
    fn choices(&self, step: &Step<B>, state: &B, mut visit: impl FnMut(Choice, Next<B>)) {
        if state.intersects(&step.own_bit) {
            return visit(Choice::Nothing, Next::State(state.without(&step.own_bit)));
        }
        for change in &step.changes {
            if state.intersects(&change.claims) {
                continue;
            }
            let next = state.plus(&change.adds);
            if !next.intersects(&self.guards) {
                visit(Choice::One(change.option), Next::State(next));
            }
        }
    }

    fn most_choices(&self, step: &Step<B>) -> u64 {
        step.changes.len().max(1) as u64
    }

    #[inline(always)]
    fn invariant(&self, step: &Step<B>, state: &B) -> B {
        state.without(&step.touched)
    }

    fn is_solution(&self, state: &B) -> bool {
        state.union(&self.required) == *state
    }
}
