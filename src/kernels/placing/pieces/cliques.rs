//! Divides the free cells into few cliques, each of cells that all attack each other. A clique
//! holds one piece at most, so the number that still have a free cell bounds every search.

use super::attacks::Attacks;
use super::rooks::RookBoard;
use crate::limits::{Budget, Stoppable};
use crate::math::connectivity::two_coloring;
use crate::math::lattice::Step;
use crate::math::matching;
use crate::math::piece::Piece;

pub type Cliques = Vec<Vec<u32>>;

/// One step along each line that the piece rides, forwards in reading order.
pub fn directions(piece: &Piece) -> Vec<Step> {
    let steps =
        piece.patterns().iter().filter(|pattern| pattern.rides).flat_map(|pattern| pattern.steps());
    steps.filter(|&step| step > (0, 0)).collect()
}

pub fn fewest(attacks: &Attacks, piece: &Piece, budget: &Budget) -> Stoppable<Cliques> {
    if let Some(rook_board) = RookBoard::new(attacks, piece, budget)? {
        return rook_board.least_cover(budget);
    }
    let directions = directions(piece);
    if directions.is_empty()
        && let Some(is_dark) = two_colors(attacks)
    {
        return pairs(attacks, &is_dark, budget);
    }
    // A rider's greedy cliques take time cubic in the side, and on a large board seldom beat its
    // lines.
    const MOST_FOR_GREEDY_RIDERS: usize = 10_000;
    let mut best = match directions.first() {
        Some(&step) if attacks.free_cells().count() > MOST_FOR_GREEDY_RIDERS => {
            attacks.lines(step, budget)?
        }
        _ => greedily(attacks, budget)?,
    };
    for step in directions {
        best = std::cmp::min_by_key(best, attacks.lines(step, budget)?, Vec::len);
    }
    Ok(best)
}

fn greedily(attacks: &Attacks, budget: &Budget) -> Stoppable<Cliques> {
    let mut is_left = attacks.free.clone();
    let mut cliques = Vec::new();
    for cell in attacks.free_cells() {
        if !std::mem::take(&mut is_left[cell]) {
            continue;
        }
        let mut clique = vec![cell as u32];
        for target in attacks.targets_of(cell) {
            budget.check()?;
            if is_left[target as usize]
                && clique.iter().all(|&member| attacks.is_attack(member as usize, target as usize))
            {
                is_left[target as usize] = false;
                clique.push(target);
            }
        }
        cliques.push(clique);
    }
    Ok(cliques)
}

/// A coloring in which every attack changes color, as a knight's does, if there is one.
fn two_colors(attacks: &Attacks) -> Option<Vec<bool>> {
    let targets = |cell| attacks.targets_of(cell).into_iter().map(|target| target as usize);
    let colors = two_coloring(attacks.free.len(), attacks.free_cells(), targets)?;
    Some(colors.into_iter().map(|color| color == Some(true)).collect())
}

/// As many attacking pairs as can be, and the other cells alone. By König's theorem that many
/// pieces do fit.
fn pairs(attacks: &Attacks, is_dark: &[bool], budget: &Budget) -> Stoppable<Cliques> {
    let targets = |cell: usize| {
        budget.check().map(|()| if is_dark[cell] { attacks.targets_of(cell) } else { Vec::new() })
    };
    let edges: Vec<_> = (0..is_dark.len()).map(targets).collect::<Stoppable<_>>()?;
    let partners = matching::largest(&edges, edges.len(), budget)?.partners;
    let mut is_paired = vec![false; edges.len()];
    for &light in partners.iter().flatten() {
        is_paired[light as usize] = true;
    }
    let leaders = attacks.free_cells().filter(|&cell| !is_paired[cell]);
    Ok(leaders.map(|cell| [cell as u32].into_iter().chain(partners[cell]).collect()).collect())
}
