//! Magic squares as a tree: each cell in its turn takes a number that leaves its lines within reach
//! of their sum.

use std::sync::Arc;

use smallvec::SmallVec;

use super::Magic;
use super::plan::{self, Turn};
use crate::kernels::backtracking::Tree;
use crate::limits::{Budget, Stop, Stoppable};

const LARGEST: usize = 50;

pub struct Rules {
    turns: Vec<Turn>,
    given: Vec<Option<i64>>,
    /// The different numbers, in order. A choice is a position in this list.
    numbers: Vec<i64>,
    sum: i64,
}

impl Rules {
    pub fn square(&self, choices: &[u32]) -> Vec<i64> {
        let mut square = vec![0; choices.len()];
        for (turn, &choice) in self.turns.iter().zip(choices) {
            square[turn.cell] = self.numbers[choice as usize];
        }
        square
    }

    /// The inverse of `square`.
    pub fn choices(&self, square: &[i64]) -> Vec<u32> {
        let choice =
            |turn: &Turn| self.numbers.partition_point(|&number| number < square[turn.cell]) as u32;
        self.turns.iter().map(choice).collect()
    }
}

#[derive(Clone)]
pub struct Search {
    pub rules: Arc<Rules>,
    turn: usize,
    stock: Vec<usize>,
    square: Vec<i64>,
    /// What each line lacks of the sum.
    lacks: Vec<i64>,
}

/// The sums of the first 0, 1, ... `most` of the numbers in stock.
fn running_sums<'a>(
    stock: impl Iterator<Item = (&'a i64, &'a usize)>,
    most: usize,
) -> SmallVec<[i64; 8]> {
    let mut sums = smallvec::smallvec![0];
    let mut sum = 0;
    for (number, &copies) in stock {
        for _ in 0..copies {
            if SmallVec::len(&sums) > most {
                return sums;
            }
            sum += number;
            sums.push(sum);
        }
    }
    sums
}

impl Search {
    pub fn new(magic: &Magic, budget: &Budget) -> Stoppable<Self> {
        if magic.side > LARGEST {
            return Err(Stop::TooLarge("a search for magic squares takes at most 50 rows"));
        }
        let (numbers, stock) =
            magic.numbers.chunk_by(|a, b| a == b).map(|same| (same[0], same.len())).unzip();
        let rules = Rules {
            turns: plan::turns(magic, budget)?,
            given: magic.given.clone(),
            numbers,
            sum: magic.sum(),
        };
        let square = vec![0; magic.given.len()];
        let lacks = vec![rules.sum; magic.line_count()];
        Ok(Self { rules: Arc::new(rules), turn: 0, stock, square, lacks })
    }
}

impl Tree for Search {
    fn is_solved(&self) -> bool {
        self.turn == self.square.len()
    }

    fn choices(&self, out: &mut Vec<u32>) {
        let Rules { turns, given, numbers, sum } = &*self.rules;
        let turn = &turns[self.turn];
        let (mut least, mut most) =
            given[turn.cell].map_or((i64::MIN, i64::MAX), |number| (number, number));
        if let Some(formula) = &turn.formula {
            let term = |&(cell, times): &(usize, i128)| times * i128::from(self.square[cell]);
            let known: i128 = formula.terms.iter().map(term).sum();
            let multiple = formula.sums * i128::from(*sum) - known;
            // A division of 128 bits is slow, and most divisors are 1 or -1.
            let quotient = if formula.divisor.abs() == 1 {
                multiple * formula.divisor
            } else {
                multiple / formula.divisor
            };
            let Ok(number) = i64::try_from(quotient) else { return };
            if quotient * formula.divisor != multiple {
                return;
            }
            if !numbers.binary_search(&number).is_ok_and(|choice| self.stock[choice] > 0) {
                return;
            }
            least = number;
            most = number;
        }
        let longest = turn.lines.iter().map(|&(_, later)| later).max().unwrap_or(0);
        let stock = numbers.iter().zip(&self.stock);
        let smallest = running_sums(stock.clone(), longest);
        let largest = running_sums(stock.rev(), longest);
        // The later cells of a line must be able to make up what this one leaves.
        for &(line, later) in &turn.lines {
            least = least.max(self.lacks[line] - largest[later]);
            most = most.min(self.lacks[line] - smallest[later]);
        }
        let first = numbers.partition_point(|&number| number < least);
        let within = (first..numbers.len()).take_while(|&at| numbers[at] <= most);
        out.extend(within.filter(|&choice| self.stock[choice] > 0).map(|choice| choice as u32));
    }

    fn enter(&mut self, choice: u32) {
        let turn = &self.rules.turns[self.turn];
        let number = self.rules.numbers[choice as usize];
        for &(line, _) in &turn.lines {
            self.lacks[line] -= number;
        }
        self.square[turn.cell] = number;
        self.stock[choice as usize] -= 1;
        self.turn += 1;
    }

    fn leave(&mut self, choice: u32) {
        self.turn -= 1;
        self.stock[choice as usize] += 1;
        let number = self.rules.numbers[choice as usize];
        for &(line, _) in &self.rules.turns[self.turn].lines {
            self.lacks[line] += number;
        }
    }
}
