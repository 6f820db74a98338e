//! Looks for a magic square by simulated annealing: swap two numbers, and keep the swap unless it
//! takes the lines much further from their sum. Large squares have so many solutions that this
//! beats backtracking; failure proves nothing.

use super::Magic;
use crate::limits::{Budget, Stoppable, Unit};
use crate::math::random::Random;

const COOLING: f64 = 0.9;
/// Each attempt stays twice as long at each temperature as the one before.
const ATTEMPTS: u32 = 9;

struct State {
    lines_of: Vec<Vec<usize>>,
    /// The numbers that are not given, in order, and the cell of each.
    numbers: Vec<i64>,
    cells: Vec<usize>,
    /// How far each line is above the magic sum.
    excess: Vec<i64>,
    /// The total of those distances, without their signs.
    error: i128,
}

impl State {
    fn add(&mut self, cell: usize, amount: i64) {
        for &line in &self.lines_of[cell] {
            let before = self.excess[line];
            self.excess[line] += amount;
            self.error += i128::from(self.excess[line].abs() - before.abs());
        }
    }

    fn swap(&mut self, a: usize, b: usize) {
        let difference = self.numbers[b] - self.numbers[a];
        self.add(self.cells[a], difference);
        self.add(self.cells[b], -difference);
        self.cells.swap(a, b);
    }
}

/// The given numbers are among the square's.
pub fn find(magic: &Magic, seed: u64, budget: &Budget) -> Stoppable<Option<Vec<i64>>> {
    let mut random = Random::new(seed);
    let mut numbers = magic.numbers.clone();
    for given in magic.given.iter().flatten() {
        let Ok(at) = numbers.binary_search(given) else { return Ok(None) };
        numbers.remove(at);
    }
    let gaps = numbers.windows(2).map(|pair| pair[1] - pair[0]);
    let Some(least_gap) = gaps.filter(|&gap| gap > 0).min() else { return Ok(None) };
    let count = numbers.len();
    let spread = numbers[numbers.len() - 1] - numbers[0];
    let mut cells: Vec<_> =
        (0..magic.given.len()).filter(|&cell| magic.given[cell].is_none()).collect();
    random.shuffle(&mut cells);
    let square_of = |state: &State| {
        let mut square: Vec<_> = magic.given.iter().map(|given| given.unwrap_or(0)).collect();
        for (&cell, &number) in state.cells.iter().zip(&state.numbers) {
            square[cell] = number;
        }
        square
    };
    // The sums start as those of an empty square, and each number is then added.
    let excess = vec![-magic.sum(); magic.line_count()];
    let error = i128::from(magic.sum().abs()) * magic.line_count() as i128;
    let mut state = State { lines_of: magic.lines_through(), numbers, cells, excess, error };
    for (cell, number) in square_of(&state).into_iter().enumerate() {
        state.add(cell, number);
    }
    for attempt in 0..ATTEMPTS {
        budget.report(attempt.into(), Some(ATTEMPTS.into()), Unit::Branches);
        let mut temperature = spread as f64 / 8.0;
        while temperature > least_gap as f64 / 10.0 {
            for _ in 0..(50 * count as u64) << attempt {
                budget.check()?;
                // Near numbers make small changes, so every scale of distance is tried about as
                // often.
                let a = random.below(count);
                let scale = random.below(count.ilog2() as usize + 1);
                let b = (a + 1 + random.below(1 << scale)) % count;
                let before = state.error;
                state.swap(a, b);
                // Nearly exponential, without a logarithm, whose last digit may differ between
                // machines.
                let allowed =
                    temperature * (f64::from(random.bits().trailing_zeros()) + random.unit());
                if state.error == 0 {
                    return Ok(Some(square_of(&state)));
                } else if (state.error - before) as i64 as f64 > allowed {
                    state.swap(a, b);
                }
            }
            temperature *= COOLING;
        }
    }
    Ok(None)
}
