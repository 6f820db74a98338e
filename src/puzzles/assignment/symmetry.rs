//! Solutions on a board that are turns or reflections of each other.
//!
//! The rules need not be symmetric, so an image of a solution counts only if it is one too. Where
//! they are shown to be, Burnside's lemma counts the classes without listing them.

use std::sync::Arc;

use num_bigint::BigUint;

use super::encoded::{Claim, translate, unknowns};
use super::{Assignment, Rule};
use crate::kernels::Outcome;
use crate::kernels::circuit::Truth;
use crate::kernels::constraints::{self, Model, NoJudge, Rule as Form, Solver};
use crate::kernels::share::Share;
use crate::math::burnside::count_orbits;
use crate::puzzles::placing::boards;
use crate::puzzles::{Count, Counting, Puzzle, Symmetric, UpTo};
use crate::report::{Result, fail};
use crate::rules::Translator;
use crate::value::{Cx, Value};

/// To show that a constraint, turned, follows from the rules.
const MOST_CONFLICTS: u64 = 2_000;

impl Assignment {
    /// That the rules hold when each key has the unknown of the one that `source` gives it; `None`
    /// if one is opaque.
    fn holds_with(&self, translator: &mut Translator, source: &[usize]) -> Result<Option<Truth>> {
        let mut unknowns = unknowns(self.keys(), translator, |key| source[key]);
        let mut conditions = Vec::new();
        for rule in &self.statement.rules {
            match translate(translator, rule, self.keys(), &mut unknowns)? {
                Ok(Form::Encoded { holds, raises }) => conditions.extend([holds, !raises]),
                _ => return Ok(None),
            }
        }
        Ok(Some(translator.circuit().all(conditions)))
    }

    /// Whether each of these moves of the keys is seen to take solutions to solutions.
    fn is_kept_by(&self, cx: Cx, moves: &[Vec<usize>]) -> Result<bool> {
        let mut translator = Translator::new(cx, &self.keys().domains, &self.keys().codes)?;
        let truths = moves.iter().map(|source| self.holds_with(&mut translator, source));
        let Some(truths) = truths.collect::<Result<Option<Vec<_>>>>()? else { return Ok(false) };
        let circuit = Arc::new(translator.into_circuit());
        // The first move is the identity.
        let model = Model { circuit: circuit.clone(), rules: vec![Form::plain(truths[0])] };
        let mut known: rustc_hash::FxHashSet<_> =
            circuit.conjuncts(truths[0]).into_iter().collect();
        let mut solver = Solver::new(&model.problem(cx.budget())?, None, &NoJudge, cx.budget())?;
        for constraint in truths.iter().flat_map(|&truth| circuit.conjuncts(truth)) {
            if known.insert(constraint) {
                let fails = solver.literal_of(!constraint)?;
                if solver.solve_within(&[fails], MOST_CONFLICTS, &mut NoJudge)?
                    != Outcome::Exhausted
                {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// The solutions that a move of the keys leaves as they are; `None` if a rule is opaque.
    fn count_fixed_by(&self, cx: Cx, moved: &[usize]) -> Result<Option<BigUint>> {
        let orbit = |key: usize| {
            std::iter::successors(Some(key), move |&last| Some(moved[last]).filter(|&it| it != key))
        };
        let source: Vec<_> = (0..moved.len()).filter_map(|key| orbit(key).min()).collect();
        let mut translator = Translator::new(cx, &self.keys().domains, &self.keys().codes)?;
        let Some(holds) = self.holds_with(&mut translator, &source)? else { return Ok(None) };
        let mut circuit = translator.into_circuit();
        let mut rules = vec![Form::plain(holds)];
        // The keys that follow another are left out, by giving them one value.
        for key in (0..source.len() as u32).filter(|&key| source[key as usize] != key as usize) {
            rules.push(Form::plain(circuit.equals(circuit.key(key), circuit.key_values(key)[0])));
        }
        let problem = Model { circuit: circuit.into(), rules }.problem(cx.budget())?;
        Ok(Some(
            constraints::count(&problem, None, Share::WHOLE, &mut NoJudge, cx.budget())?.count(),
        ))
    }

    fn classes_by_burnside(&self, cx: Cx, share: Share) -> Result<Count> {
        let board = self.keys().board().expect("`check_up_to` has seen the board");
        let cells = self.keys().cells();
        let motions = boards::motions(board);
        if self.statement.objective.is_some() || motions.len() < board.shape().symmetries().len() {
            return Ok(Count::NeedsListing);
        }
        let key_of = |cell: usize| cells.binary_search(&cell).expect("a motion keeps the shape");
        let of_keys =
            |(_, map): &boards::Motion| cells.iter().map(|&cell| key_of(map[cell])).collect();
        let moves: Vec<Vec<_>> = motions.iter().map(of_keys).collect();
        if !self.is_kept_by(cx, &moves)? {
            return Ok(Count::NeedsListing);
        }
        self.encoded(cx)?.refuse_errors(cx, Claim::Exhaustive)?;
        let fixed = moves[1..].iter().map(|moved| self.count_fixed_by(cx, moved));
        let Some(mut fixed) = fixed.collect::<Result<Option<Vec<_>>>>()? else {
            return Ok(Count::NeedsListing);
        };
        let classes = share.undivided(|| {
            fixed.push(self.count(cx, Share::WHOLE)?.count());
            count_orbits(fixed, Ok::<_, crate::report::Error>)
        });
        classes.map(Count::Known)
    }
}

impl Symmetric for Assignment {
    fn check_up_to(&self, up_to: UpTo) -> Result<()> {
        if self.keys().board().is_none() {
            fail!("`up_to:` does not apply to this puzzle"; "it applies to `assign` on a board");
        }
        boards::only_symmetry(up_to)
    }

    fn images(&self, cx: Cx, solution: &Value, _: UpTo) -> Result<Vec<Value>> {
        let board = self.keys().board().expect("`check_up_to` has seen the board");
        let objective = self.statement.objective.as_ref().map(|(_, function)| function);
        self.within(cx, |cx| {
            let score = |cx: Cx, answer: &Value| {
                objective.map(|it| Rule::score(cx, it, answer)).transpose()
            };
            let mut images = vec![solution.clone()];
            for image in boards::images(solution, &board.shape().symmetries()) {
                // Only a lesser one can stand for the class instead. One on which a rule raises is
                // no solution, and the listing will come to that error if it matters.
                let is_solution = |cx: Cx| match self.fault(cx, &image) {
                    Err(error) if error.is_catchable() => Ok(false),
                    fault => Ok::<_, crate::report::Error>(fault?.is_none()),
                };
                if image < *solution
                    && is_solution(cx)?
                    && score(cx, &image)? == score(cx, solution)?
                {
                    images.push(image);
                    break;
                }
            }
            Ok(images)
        })
    }

    fn count_classes(&self, cx: Cx, _: UpTo, share: Share) -> Result<Count> {
        self.within(cx, |cx| self.classes_by_burnside(cx, share))
    }
}
