//! Two-player games on a graph of positions, worked backwards from their ends (Zermelo, 1913;
//! Sprague and Grundy).

use crate::limits::{Budget, Stoppable};
use crate::math::graph::Graph;

/// For the player who is to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Win,
    Loss,
    /// Best play goes on for ever.
    Draw,
}

/// Visits positions from the ends backwards. `settles(from, to, is_last)` hears that `to` is
/// settled, and whether all the moves of `from` now are, and says whether that settles `from`.
/// Gives the positions settled, in order.
fn work_backwards(
    moves: &Graph,
    budget: &Budget,
    mut settles: impl FnMut(usize, usize, bool) -> bool,
) -> Stoppable<Vec<usize>> {
    budget.reserve_items::<[u64; 2]>(moves.edges.len())?;
    let reversed = moves.edges.iter().map(|&[from, to]| [to, from]).collect();
    let origins = Graph { edges: reversed, ..*moves }.adjacency();
    // For each position, its moves that are not yet settled; 0 once it is settled itself.
    let mut open = vec![0u32; moves.order];
    for &[from, _] in &moves.edges {
        open[from as usize] += 1;
    }
    let mut settled: Vec<_> = (0..moves.order).filter(|&position| open[position] == 0).collect();
    let mut next = 0;
    while let Some(&to) = settled.get(next) {
        budget.check()?;
        next += 1;
        for from in origins.exits(to).iter().map(|exit| exit.to as usize) {
            if open[from] > 0 {
                open[from] -= 1;
                if settles(from, to, open[from] == 0) {
                    open[from] = 0;
                    settled.push(from);
                }
            }
        }
    }
    Ok(settled)
}

/// Each position's outcome, and its rank: a winner who always moves to a loss of lower rank does
/// end the game.
pub fn outcomes(
    moves: &Graph,
    at_end: Outcome,
    budget: &Budget,
) -> Stoppable<Vec<(Outcome, usize)>> {
    let mut outcomes = vec![(at_end, 0); moves.order];
    // A position that has a move is a draw unless it is settled below.
    for &[from, _] in &moves.edges {
        outcomes[from as usize].0 = Outcome::Draw;
    }
    let mut rank = 0;
    work_backwards(moves, budget, |from, to, is_last| {
        rank += 1;
        outcomes[from] = match outcomes[to].0 {
            Outcome::Loss => (Outcome::Win, rank),
            _ if is_last => (Outcome::Loss, rank),
            _ => return false,
        };
        true
    })?;
    Ok(outcomes)
}

/// The Grundy value of position 0, which reaches all the others; `None` if a position can repeat.
pub fn grundy(moves: &Graph, budget: &Budget) -> Stoppable<Option<usize>> {
    let order = work_backwards(moves, budget, |_, _, is_last| is_last)?;
    if order.len() < moves.order {
        return Ok(None);
    }
    let adjacency = moves.adjacency();
    let mut values = vec![0; moves.order];
    // Values are stamped with the position that reaches them, so the table is never cleared.
    let mut last_reached_from = vec![usize::MAX; moves.order + 1];
    for position in order {
        budget.check()?;
        for exit in adjacency.exits(position) {
            last_reached_from[values[exit.to as usize]] = position;
        }
        values[position] = last_reached_from.iter().take_while(|&&from| from == position).count();
    }
    Ok(values.first().copied())
}
