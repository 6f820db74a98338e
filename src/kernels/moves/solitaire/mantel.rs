//! Mantel's count (1883; Note V of Lucas's first volume). A peg on the rim, where nothing can leap
//! it, goes only by jumping, and so must take pegs from a set of holes that no peg from outside can
//! enter. There may be too few.

use super::layout::{Layout, Position};
use super::{Game, pegs};
use crate::math::graph::Graph;

pub struct Shortage {
    pub rim: Position,
    /// The holes that jumps from the rim pass over, with all that their pegs can travel to.
    pub prey: Position,
    /// The pegs on the rim that must jump, and the pegs there are to take.
    pub jumpers: usize,
    pub supply: usize,
    /// Whether those are counted after the first jump: the one that does best, for all fall short.
    pub after_first_jump: bool,
}

fn prey_of(rim: &[bool], layout: &Layout) -> Position {
    let mut prey = vec![false; layout.holes()];
    for jump in layout.jumps.iter().filter(|jump| rim[jump.from]) {
        for &hole in &jump.over {
            prey[hole] = true;
        }
    }
    let travels = layout.jumps.iter().map(|jump| [jump.from as u32, jump.to as u32]).collect();
    for component in Graph::undirected(layout.holes(), travels).components() {
        if component.iter().any(|&hole| prey[hole as usize]) {
            for &hole in &component {
                prey[hole as usize] = true;
            }
        }
    }
    prey
}

fn shortage_on(rim: Position, game: &Game) -> Option<Shortage> {
    let layout = &game.layout;
    let length = game.length()?;
    let prey = prey_of(&rim, layout);
    // A lone last peg has made the last jump, so no peg may stay where it is.
    let lone = game.goals.iter().all(|goal| pegs(goal) == 1);
    let must_go: Position = (0..layout.holes())
        .map(|hole| rim[hole] && (lone || game.goals.iter().all(|goal| !goal[hole])))
        .collect();
    let tally = |position: &[bool]| {
        let pegs_on = |holes: &[bool]| {
            position.iter().zip(holes).filter(|&(&peg, &hole)| peg && hole).count()
        };
        (pegs_on(&must_go), pegs_on(&prey))
    };
    let spare =
        |&(jumpers, supply): &(usize, usize)| supply as i64 - (jumpers * layout.rule.order) as i64;
    let openings = layout.jumps.iter().filter(|jump| jump.is_legal(&game.start));
    let best_opening = openings.map(|jump| tally(&jump.after(&game.start))).max_by_key(spare);
    let stages = [Some(tally(&game.start)), best_opening].into_iter().take(length);
    let (stage, (jumpers, supply)) = stages
        .enumerate()
        .find_map(|(stage, counts)| Some((stage, counts.filter(|counts| spare(counts) < 0)?)))?;
    (jumpers > 0 && pegs(&prey) > 0).then_some(Shortage {
        rim,
        prey,
        jumpers,
        supply,
        after_first_jump: stage > 0,
    })
}

/// Tries the whole rim, then its part on each color of a checkerboard.
pub fn shortage(game: &Game) -> Option<Shortage> {
    let layout = &game.layout;
    let mut rim = vec![true; layout.holes()];
    for jump in &layout.jumps {
        for &hole in &jump.over {
            rim[hole] = false;
        }
    }
    [None, Some(0), Some(1)].into_iter().find_map(|color| {
        let has_color =
            |(row, column): (usize, usize)| color.is_none_or(|color| (row + column) % 2 == color);
        let part = (0..layout.holes()).map(|hole| rim[hole] && has_color(layout.place(hole)));
        shortage_on(part.collect(), game)
    })
}
