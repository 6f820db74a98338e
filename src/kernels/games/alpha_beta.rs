//! Alpha-beta with a table of bounds, asking only whether a value passes one threshold (Pearl,
//! 1980; Plaat and others, 1996).
//!
//! A position passes as soon as one of its moves leads to a position that fails the opposite test,
//! so its other moves are never searched. A few such questions close in on the exact value.

use std::ops;

use rustc_hash::FxHashSet;

use super::{Bound, Moves, Positions, Repeats, Score, Search, Step};
use crate::kernels::search::Id;
use crate::limits::{Budget, Stoppable};
use crate::math::sorting::StableSort;

#[derive(Clone)]
pub enum Question<S> {
    Above(S),
    AtLeast(S),
}

impl<S: Score> Question<S> {
    /// The one that some move must answer with no, for this one's answer to be yes.
    pub fn for_opponent(&self) -> Self {
        match self {
            Self::Above(score) => Self::AtLeast(score.opposite()),
            Self::AtLeast(score) => Self::Above(score.opposite()),
        }
    }

    fn is_met_by(&self, bound: &Bound<S>) -> bool {
        match (bound, self) {
            (Bound::Least, _) => false,
            (Bound::Greatest, _) => true,
            (Bound::Of(value), Self::Above(score)) => value > score,
            (Bound::Of(value), Self::AtLeast(score)) => value >= score,
        }
    }
}

impl<S> Bound<S> {
    /// As the end of a range.
    fn excluded(&self) -> ops::Bound<&S> {
        if let Self::Of(score) = self { ops::Bound::Excluded(score) } else { ops::Bound::Unbounded }
    }
}

impl<S: Score> Positions<S> {
    /// The answer, if the bounds give it.
    pub fn answer(&self, position: Id, question: &Question<S>) -> Option<bool> {
        let position = &self.all[position as usize];
        if question.is_met_by(&position.lower) {
            return Some(true);
        }
        (!question.is_met_by(&position.upper)).then_some(false)
    }

    /// A question whose answer narrows the bounds of a position that has no value yet. It halves
    /// the known scores that lie between them.
    pub fn next_question(&self, position: Id) -> Question<S> {
        let position = &self.all[position as usize];
        let ends = (position.lower.excluded(), position.upper.excluded());
        let mut between = self.scores.range::<S, _>(ends);
        match (between.nth(between.clone().count() / 2), &position.lower, &position.upper) {
            (Some(middle), ..) => Question::Above(middle.clone()),
            (_, Bound::Of(lower), _) => Question::Above(lower.clone()),
            (_, _, Bound::Of(upper)) => Question::AtLeast(upper.clone()),
            _ => Question::Above(S::zero()),
        }
    }

    /// Narrows the bounds of a position by those of its moves, of which it has one at least.
    fn narrow(&mut self, position: Id) {
        let after = || self.moves_from(position).iter().map(|&next| &self.all[next as usize]);
        let lower = after().map(|next| &next.upper).min().map_or(Bound::Least, Bound::opposite);
        let upper = after().map(|next| &next.lower).min().map_or(Bound::Greatest, Bound::opposite);
        let position = &mut self.all[position as usize];
        position.lower = lower.max(position.lower.clone());
        position.upper = upper.min(position.upper.clone());
    }

    /// Puts first the moves that leave the fewest replies, since those are the quickest to judge.
    fn order_moves(&mut self, position: Id) {
        let own = &self.all[position as usize];
        let moves = &mut self.moves[own.first_move..][..own.move_count as usize];
        moves.stable_sort_by_key(|&next| self.all[next as usize].move_count);
        self.all[position as usize].moves = Moves::Ordered;
    }
}

struct Frame {
    position: Id,
    /// The moves that have been looked at: first to order them, and then to judge them.
    tried: usize,
    is_judging: bool,
}

pub struct AlphaBeta<S> {
    root: Id,
    /// For the positions at an even depth, and at an odd one.
    questions: [Question<S>; 2],
    line: Vec<Frame>,
    on_line: FxHashSet<Id>,
}

impl<S: Score> AlphaBeta<S> {
    pub fn new(root: Id, question: Question<S>) -> Self {
        let questions = [question.clone(), question.for_opponent()];
        let line = vec![Frame { position: root, tried: 0, is_judging: false }];
        Self { root, questions, line, on_line: FxHashSet::from_iter([root]) }
    }
}

impl<S: Score> Search<S> for AlphaBeta<S> {
    type Output = Result<bool, Repeats>;

    fn advance(
        &mut self,
        positions: &mut Positions<S>,
        budget: &Budget,
    ) -> Stoppable<Step<Self::Output>> {
        while let Some(depth) = self.line.len().checked_sub(1) {
            budget.check()?;
            let frame = &mut self.line[depth];
            let position = frame.position;
            if positions.answer(position, &self.questions[depth % 2]).is_some() {
                self.on_line.remove(&position);
                self.line.pop();
                continue;
            }
            if !positions.is_expanded(position) {
                return Ok(Step::Expand(position));
            }
            let reply = &self.questions[(depth + 1) % 2];
            let moves = positions.moves_from(position);
            let is_refuted = |&next: &Id| positions.answer(next, reply) == Some(false);
            // A position that the table knows may decide it before any other is looked at.
            let is_first_look = frame.tried == 0 && !frame.is_judging;
            let next = moves.get(frame.tried);
            if next.is_some_and(is_refuted) || (is_first_look && moves.iter().any(is_refuted)) {
                positions.narrow(position);
                continue;
            }
            match (next, frame.is_judging) {
                (Some(&next), false) if !positions.is_expanded(next) => {
                    return Ok(Step::Expand(next));
                }
                (Some(&next), true) if positions.answer(next, reply).is_none() => {
                    if !self.on_line.insert(next) {
                        return Ok(Step::Done(Err(Repeats)));
                    }
                    self.line.push(Frame { position: next, tried: 0, is_judging: false });
                }
                (Some(_), _) => frame.tried += 1,
                (None, is_judging) => {
                    if is_judging {
                        positions.narrow(position);
                    } else if positions.all[position as usize].moves == Moves::AsGiven {
                        positions.order_moves(position);
                    }
                    *frame = Frame { position, tried: 0, is_judging: true };
                }
            }
        }
        let answer = positions.answer(self.root, &self.questions[0]);
        Ok(Step::Done(Ok(answer.expect("a position is left only when it has its answer"))))
    }
}
