//! The dual simplex method on a dense tableau, with the long-step ratio test (Koberstein, 2005).
//!
//! Every variable has two bounds, so any basis is made dual feasible by moving variables from one
//! bound to the other. A search therefore saves nothing: it changes the bounds, and goes on from
//! the last basis. The multipliers of the rows give a bound that holds whatever their rounding
//! errors (Neumaier and Shcherbina, 2004), which `microlp` cannot, as it does not give them.

use super::{Range, Row};
use crate::limits::{Budget, Stoppable};
use crate::math::random::Random;

const TOLERANCE: f64 = 1e-7;
const SMALLEST_PIVOT: f64 = 1e-7;
/// Costs are nudged by about this share of the largest, so that ties do not make the method cycle.
const NUDGE: f64 = 1e-8;
/// The tableau is made afresh after so many pivots for each row, before its errors add up.
const PIVOTS_PER_ROW: usize = 200;

/// The columns come first among the variables, and then the total of each row, scaled down.
#[derive(Clone, Copy)]
struct Variable {
    low: f64,
    high: f64,
    value: f64,
}

impl Variable {
    /// How far it is above its bounds, or if negative below.
    fn excess(self) -> f64 {
        self.value - self.value.clamp(self.low, self.high)
    }
}

/// `unit` times the cost of any point that obeys the rows is at least `least`, and more by each
/// column's slope times its distance from the bound where that is cheapest.
pub struct Proof {
    pub unit: i128,
    pub least: i128,
    pub slopes: Vec<i128>,
}

pub struct Simplex {
    costs: Vec<i64>,
    cost_scale: f64,
    ranges: Vec<Range>,
    /// Each with its largest factor.
    rows: Vec<(Row, f64)>,
    variables: Vec<Variable>,
    /// For each basic variable, its factors on those that are not.
    tableau: Vec<Vec<f64>>,
    basic: Vec<usize>,
    nonbasic: Vec<usize>,
    reduced_costs: Vec<f64>,
    pivots: usize,
    /// In units of about ten nanoseconds.
    pub work: u64,
}

impl Simplex {
    pub fn new(costs: Vec<i64>, ranges: Vec<Range>) -> Self {
        let mut this = Self {
            cost_scale: costs.iter().map(|cost| cost.abs()).fold(1, i64::max) as f64,
            costs,
            ranges,
            rows: Vec::new(),
            variables: Vec::new(),
            tableau: Vec::new(),
            basic: Vec::new(),
            nonbasic: Vec::new(),
            reduced_costs: Vec::new(),
            pivots: 0,
            work: 0,
        };
        this.restart();
        this
    }

    /// Goes back to the basis of the rows' totals.
    fn restart(&mut self) {
        let mut random = Random::new(0);
        let mut nudge = || NUDGE * (1.0 + random.below(1000) as f64 / 1000.0);
        let scaled = |&cost: &i64| cost as f64 / self.cost_scale + nudge();
        self.reduced_costs = self.costs.iter().map(scaled).collect();
        let at_low = |&Range { low, high }: &Range| Variable {
            low: low as f64,
            high: high as f64,
            value: low as f64,
        };
        self.variables = self.ranges.iter().map(at_low).collect();
        self.nonbasic = (0..self.costs.len()).collect();
        self.basic.clear();
        self.tableau.clear();
        self.pivots = 0;
        for (row, _) in std::mem::take(&mut self.rows) {
            self.add_row(row);
        }
    }

    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    pub fn range(&self, column: usize) -> Range {
        self.ranges[column]
    }

    pub fn set_range(&mut self, column: usize, range: Range) {
        self.ranges[column] = range;
        self.variables[column].low = range.low as f64;
        self.variables[column].high = range.high as f64;
    }

    /// The value of each column.
    pub fn point(&self) -> Vec<f64> {
        self.variables[..self.costs.len()].iter().map(|variable| variable.value).collect()
    }

    pub fn add_row(&mut self, row: Row) {
        let scale = row.terms.iter().map(|(_, factor)| factor.abs()).fold(1, i64::max) as f64;
        let mut factors = vec![0.0; self.variables.len()];
        let mut value = 0.0;
        for &(column, factor) in &row.terms {
            factors[column] = factor as f64 / scale;
            value += factors[column] * self.variables[column].value;
        }
        let mut line: Vec<_> = self.nonbasic.iter().map(|&variable| factors[variable]).collect();
        for (other, &variable) in self.tableau.iter().zip(&self.basic) {
            self.work += add_multiple(&mut line, factors[variable], other);
        }
        self.work += factors.len() as u64 / 4;
        self.tableau.push(line);
        self.basic.push(self.variables.len());
        let (low, high) = (row.range.low as f64 / scale, row.range.high as f64 / scale);
        self.variables.push(Variable { low, high, value });
        self.rows.push((row, scale));
    }

    /// Drops the rows that do not hold the point where it is.
    pub fn drop_idle_rows(&mut self) {
        let columns = self.costs.len();
        for place in (0..self.basic.len()).rev() {
            let variable = self.basic[place];
            if variable >= columns {
                self.basic.swap_remove(place);
                self.tableau.swap_remove(place);
                self.rows.swap_remove(variable - columns);
                self.variables.swap_remove(variable);
                let moved = self.variables.len();
                let mut all = self.basic.iter_mut().chain(&mut self.nonbasic);
                if let Some(number) = all.find(|number| **number == moved) {
                    *number = variable;
                }
            }
        }
    }

    /// Finds the cheapest point, or comes near it. `None` if there is proved to be no point.
    pub fn solve(&mut self, budget: &Budget) -> Stoppable<Option<Proof>> {
        if self.pivots > PIVOTS_PER_ROW * (self.rows.len() + 10) {
            self.restart();
        }
        self.move_to_cheaper_bounds();
        for _ in 0..10 * self.rows.len() + 100 {
            budget.check()?;
            let Some(leaving) = self.most_out_of_bounds() else { break };
            match self.entering(leaving) {
                Some(entering) => self.pivot(leaving, entering),
                None if self.refutes(leaving) => return Ok(None),
                None => break,
            }
        }
        let multipliers = self.nonbasic.iter().zip(&self.reduced_costs);
        let multipliers = multipliers.map(|(&variable, cost)| (variable, cost * self.cost_scale));
        Ok(Some(self.proof(multipliers.collect(), 1)))
    }

    fn move_to_cheaper_bounds(&mut self) {
        self.work += self.nonbasic.len() as u64 / 4;
        for place in 0..self.nonbasic.len() {
            let Variable { low, high, value } = self.variables[self.nonbasic[place]];
            let is_high = match self.reduced_costs[place] {
                cost if cost.abs() > NUDGE / 100.0 => cost < 0.0,
                _ => value > low,
            };
            self.move_to(place, if is_high { high } else { low });
        }
    }

    /// Changes the nonbasic variable at this place, and the basic ones with it.
    fn move_to(&mut self, place: usize, value: f64) {
        let old = std::mem::replace(&mut self.variables[self.nonbasic[place]].value, value);
        if old != value {
            self.work += self.basic.len() as u64 / 8;
            for (line, &variable) in self.tableau.iter().zip(&self.basic) {
                self.variables[variable].value += line[place] * (value - old);
            }
        }
    }

    fn most_out_of_bounds(&self) -> Option<usize> {
        let excesses = self.basic.iter().map(|&variable| self.variables[variable].excess().abs());
        let outside = excesses.enumerate().filter(|&(_, excess)| excess > TOLERANCE);
        Some(outside.max_by(|a, b| a.1.total_cmp(&b.1))?.0)
    }

    /// The cheapest variable to bring the leaving one back to its bound. Those that could not do it
    /// alone are moved to their other bound first.
    fn entering(&mut self, leaving: usize) -> Option<usize> {
        let excess = self.variables[self.basic[leaving]].excess();
        let mut helpers = Vec::new();
        for (place, &factor) in self.tableau[leaving].iter().enumerate() {
            if factor.abs() > SMALLEST_PIVOT {
                let Variable { low, high, value } = self.variables[self.nonbasic[place]];
                let far_bound = if (factor > 0.0) == (excess > 0.0) { low } else { high };
                if far_bound != value {
                    let price = self.reduced_costs[place].abs() + NUDGE / 1000.0;
                    helpers.push((price / factor.abs(), place, far_bound));
                }
            }
        }
        self.work += self.nonbasic.len() as u64 / 4;
        let mut left = excess.abs();
        let mut flips = Vec::new();
        loop {
            self.work += helpers.len() as u64 / 8;
            let cheapest =
                (0..helpers.len()).min_by(|&a, &b| helpers[a].0.total_cmp(&helpers[b].0));
            let (_, place, far_bound) = helpers.swap_remove(cheapest?);
            let step = far_bound - self.variables[self.nonbasic[place]].value;
            left -= (step * self.tableau[leaving][place]).abs();
            if left <= TOLERANCE {
                for (place, far_bound) in flips {
                    self.move_to(place, far_bound);
                }
                return Some(place);
            }
            flips.push((place, far_bound));
        }
    }

    fn pivot(&mut self, leaving: usize, entering: usize) {
        self.pivots += 1;
        let pivot = self.tableau[leaving][entering];
        let variable = self.variables[self.basic[leaving]];
        let value = self.variables[self.nonbasic[entering]].value - variable.excess() / pivot;
        self.move_to(entering, value);
        self.variables[self.basic[leaving]].value =
            variable.value.clamp(variable.low, variable.high);

        // The entering variable in terms of the others, among which the leaving one takes its
        // place.
        let mut line = std::mem::take(&mut self.tableau[leaving]);
        line[entering] = -1.0;
        for factor in &mut line {
            *factor /= -pivot;
        }
        for other in self.tableau.iter_mut().chain([&mut self.reduced_costs]) {
            // The leaving line has been taken out, and so is empty.
            if let Some(factor) = other.get_mut(entering).map(std::mem::take) {
                self.work += add_multiple(other, factor, &line);
            }
        }
        self.tableau[leaving] = line;
        std::mem::swap(&mut self.basic[leaving], &mut self.nonbasic[entering]);
    }

    /// Whether this line of the tableau proves that no point obeys the rows (Farkas's lemma).
    fn refutes(&mut self, leaving: usize) -> bool {
        let sign = self.variables[self.basic[leaving]].excess().signum();
        let line = self.nonbasic.iter().zip(&self.tableau[leaving]);
        let multipliers = line.map(|(&variable, factor)| (variable, sign * factor));
        let multipliers = multipliers.chain([(self.basic[leaving], -sign)]).collect();
        self.proof(multipliers, 0).least > 0
    }

    /// The cost, times a weight, is a multiple of each row plus what is left on each column; and
    /// each of those is at least what its bounds allow. Only the multipliers of rows are read.
    fn proof(&mut self, multipliers: Vec<(usize, f64)>, weight: i128) -> Proof {
        const LARGEST_MULTIPLIER: f64 = (1u64 << 50) as f64;
        const LARGEST_UNIT: f64 = (1u64 << 40) as f64;
        let of_row = |&(variable, multiplier): &(usize, f64)| {
            let (row, scale) = &self.rows[variable.checked_sub(self.costs.len())?];
            Some((row, multiplier / scale))
        };
        let rows = multipliers.iter().filter_map(of_row);
        let largest = rows.clone().map(|(_, multiplier)| multiplier.abs()).fold(1.0, f64::max);
        let unit = (LARGEST_MULTIPLIER / largest).clamp(1.0, LARGEST_UNIT).floor();
        let least_over = |factor: i128, range: Range| {
            factor * i128::from(if factor > 0 { range.low } else { range.high })
        };
        let cost_unit = weight * unit as i128;
        let mut slopes: Vec<_> = self.costs.iter().map(|&it| cost_unit * i128::from(it)).collect();
        let mut least = 0;
        let mut work = slopes.len();
        for (row, multiplier) in rows {
            let multiplier = (multiplier * unit).clamp(-LARGEST_MULTIPLIER, LARGEST_MULTIPLIER);
            let multiplier = i128::from(multiplier as i64);
            least += least_over(multiplier, row.range);
            for &(column, factor) in &row.terms {
                slopes[column] -= multiplier * i128::from(factor);
            }
            work += row.terms.len();
        }
        least += slopes.iter().zip(&self.ranges).map(|(&a, &b)| least_over(a, b)).sum::<i128>();
        self.work += work as u64 / 4;
        Proof { unit: unit as i128, least, slopes }
    }
}

/// Returns the work that it took.
fn add_multiple(line: &mut [f64], factor: f64, other: &[f64]) -> u64 {
    // Less is what rounding has left of a zero.
    if factor.abs() < 1e-13 {
        return 0;
    }
    for (own, added) in line.iter_mut().zip(other) {
        *own += factor * added;
    }
    1 + line.len() as u64 / 40
}
