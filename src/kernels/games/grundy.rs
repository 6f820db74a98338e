//! The Grundy value of a position: the least number that none of its moves has (Sprague, 1935;
//! Grundy, 1939).

use rustc_hash::FxHashSet;

use super::{Positions, Repeats, Score, Search, Step};
use crate::kernels::search::Id;
use crate::limits::{Budget, Stoppable};

pub struct Grundy {
    root: Id,
    /// Positions that wait for the values of their moves.
    line: Vec<Id>,
    on_line: FxHashSet<Id>,
    is_taken: Vec<bool>,
}

impl Grundy {
    pub fn new(root: Id) -> Self {
        Self { root, line: vec![root], on_line: FxHashSet::default(), is_taken: Vec::new() }
    }
}

impl<S: Score> Search<S> for Grundy {
    type Output = Result<u32, Repeats>;

    fn advance(
        &mut self,
        positions: &mut Positions<S>,
        budget: &Budget,
    ) -> Stoppable<Step<Self::Output>> {
        while let Some(&position) = self.line.last() {
            budget.check()?;
            if positions.all[position as usize].grundy.is_some() {
                self.on_line.remove(&position);
                self.line.pop();
                continue;
            }
            if !positions.is_expanded(position) {
                return Ok(Step::Expand(position));
            }
            self.on_line.insert(position);
            let moves = positions.moves_from(position);
            let waiting = self.line.len();
            self.is_taken.clear();
            self.is_taken.resize(moves.len(), false);
            for &next in moves {
                match positions.all[next as usize].grundy {
                    None if self.on_line.contains(&next) => return Ok(Step::Done(Err(Repeats))),
                    None => self.line.push(next),
                    // With n moves, the least number that is missing is at most n.
                    Some(value) if (value as usize) < moves.len() => {
                        self.is_taken[value as usize] = true
                    }
                    Some(_) => {}
                }
            }
            if self.line.len() == waiting {
                let missing = self.is_taken.iter().take_while(|&&is_taken| is_taken).count();
                positions.all[position as usize].grundy = Some(missing as u32);
            }
        }
        let value = positions.all[self.root as usize].grundy;
        Ok(Step::Done(Ok(value.expect("a position is left only when it has its value"))))
    }
}
