//! The most pieces, by clause learning. It is for a torus or a symmetric placement, whose frontier
//! is twice as wide as the board.

use super::search::Instance;
use crate::kernels::Outcome;
use crate::kernels::circuit::{Circuit, Int, Truth};
use crate::kernels::constraints::{Goal, Model, NoJudge, Rule, minimize};
use crate::limits::{Budget, Stoppable, Unit};

const MOST_CONFLICTS: u64 = 400_000;

/// The cells of as many more pieces as fit, or of `enough` or more; `None` if it gives up.
pub fn fullest(
    instance: &Instance,
    enough: usize,
    budget: &Budget,
) -> Stoppable<Option<Vec<usize>>> {
    let attacks = &instance.attacks;
    let mut circuit = Circuit::default();
    // One key for each orbit, kept at its first cell.
    let mut keys = vec![0; attacks.free.len()];
    for cell in attacks.free_cells().filter(|&cell| instance.element(cell) as usize == cell) {
        keys[cell] = circuit.key_count() as u32;
        circuit.add_key([0, 1].into());
    }
    let key_of = |cell: usize| keys[instance.element(cell) as usize];
    let has_piece = |circuit: &Circuit, cell: usize| Truth {
        term: circuit.key(key_of(cell)),
        is_negated: false,
    };
    let mut rules = Vec::new();
    for cell in attacks.free_cells() {
        budget.check()?;
        for target in attacks.targets_of(cell).into_iter().filter(|&it| attacks.free[it as usize]) {
            let both = [has_piece(&circuit, cell), has_piece(&circuit, target as usize)];
            rules.push(Rule::plain(!circuit.all(both)));
        }
    }
    // A clique holds one piece or none, so counting by cliques starts from their bound.
    let mut terms = Vec::new();
    for clique in &instance.cliques {
        let cells: Vec<_> = clique.iter().map(|&cell| has_piece(&circuit, cell as usize)).collect();
        let is_used = circuit.any(cells);
        terms.push((circuit.indicator(is_used), -1));
    }
    let objective = circuit.sum(&terms, 0).expect("a count is small");
    let objective = circuit.flat(objective);
    let enough = -(enough as Int);
    let goal = Goal { objective, enough, most_conflicts: MOST_CONFLICTS, wants_ties: false };
    let problem = Model { circuit: circuit.into(), rules }.problem(budget)?;
    let mut best = Vec::new();
    budget.report(0, None, Unit::DeadEnds(None));
    let outcome =
        minimize(&problem, goal, &mut |found, _| best = found.to_vec(), &mut NoJudge, budget)?;
    let cells = attacks.free_cells().filter(|&cell| best[key_of(cell) as usize] == 1);
    Ok(matches!(outcome, Outcome::Found(_)).then(|| cells.collect()))
}
