//! How much a split on each column has raised the cost so far, which tells what the next will do
//! (Bénichou and others, 1971).

/// For steps in one direction: the sum of the rises, each for a whole step, and their number.
#[derive(Clone, Copy, Default)]
struct Rises {
    total: f64,
    count: f64,
}

/// Downward and upward.
pub struct Pseudocosts {
    by_column: Vec<[Rises; 2]>,
    /// What is expected of a column that has not been tried.
    overall: [Rises; 2],
}

impl Pseudocosts {
    pub fn new(columns: usize) -> Self {
        Self { by_column: vec![Default::default(); columns], overall: Default::default() }
    }

    pub fn learn(&mut self, column: usize, step: f64, rise: f64) {
        for both in [&mut self.by_column[column], &mut self.overall] {
            let rises = &mut both[usize::from(step > 0.0)];
            rises.total += rise.max(0.0) / step.abs();
            rises.count += 1.0;
        }
    }

    fn expected_rise(&self, column: usize, step: f64) -> f64 {
        let known = [self.by_column[column], self.overall].map(|it| it[usize::from(step > 0.0)]);
        let rate = known.iter().find(|it| it.count > 0.0).map_or(1.0, |it| it.total / it.count);
        (rate * step.abs()).max(1e-6)
    }

    /// The higher, the better it is to split a column whose value has this fractional part.
    pub fn score(&self, column: usize, fraction: f64) -> f64 {
        self.expected_rise(column, -fraction) * self.expected_rise(column, 1.0 - fraction)
    }
}
