//! Proofs that a board cannot be tiled, in words.

use super::boards::pointing;
use crate::kernels::placing::tiles::{Imbalance, Kind, Pattern};
use crate::limits::{Budget, Stoppable};
use crate::puzzles::{Proof, Reason};
use crate::report::{counted, listed};
use crate::value::Board;

fn in_order(numbers: impl IntoIterator<Item = usize>) -> Vec<usize> {
    numbers.into_iter().collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

pub fn by_area(
    kinds: &[Kind],
    area: usize,
    reuses: bool,
    budget: &Budget,
) -> Stoppable<Option<Proof>> {
    let board = format!("The board has {}", counted(area, "cell"));
    let proof = |text: String| Proof::new(Reason::Area, text).with("area", area);
    if !reuses || kinds.is_empty() {
        let total: usize =
            kinds.iter().map(|kind| kind.copies.unwrap_or(0) * kind.tile.cells().len()).sum();
        let advice = if total < area && total > 0 {
            " Each is used once, unless `reuse: true` is given."
        } else {
            ""
        };
        return Ok((total != area)
            .then(|| proof(format!("{board}, and the pieces have {total} in all.{advice}"))));
    }
    let (sizes, mut is_sum) =
        (in_order(kinds.iter().map(|kind| kind.tile.cells().len())), vec![true]);
    for total in 1..=area {
        budget.check()?;
        is_sum.push(sizes.iter().any(|&size| size <= total && is_sum[total - size]));
    }
    Ok((!is_sum[area]).then(|| {
        proof(format!(
            "{board}, and no number of pieces of {} cells adds up to that.",
            listed(sizes, "or")
        ))
    }))
}

fn painting(pattern: Pattern, period: usize) -> String {
    let leaves = |rest: usize| match (period, rest) {
        (2, 0) => "is even".to_owned(),
        (2, _) => "is odd".to_owned(),
        (_, 0) => format!("is a multiple of {period}"),
        _ => format!("is {rest} more than a multiple of {period}"),
    };
    match pattern {
        Pattern::Sum(rest) if period == 2 => {
            format!("row plus column {}, as on a chessboard", leaves(rest))
        }
        Pattern::Sum(rest) => format!("row plus column {}", leaves(rest)),
        Pattern::Difference(rest) => format!("row minus column {}", leaves(rest)),
        Pattern::Row(rest) => format!("row {}", leaves(rest)),
        Pattern::Column(rest) => format!("column {}", leaves(rest)),
        Pattern::RowAndColumn(row, column) => {
            format!("row {} and whose column {}", leaves(row), leaves(column))
        }
    }
}

/// `numbers` has, for each kind of piece, its place in the list of pieces.
pub fn by_coloring(board: &Board, numbers: &[usize], imbalance: Imbalance) -> Proof {
    let Imbalance { pattern, period, painted, covers, least, most, step } = imbalance;
    let mut alike = indexmap::IndexMap::<_, Vec<_>>::new();
    covers
        .iter()
        .zip(numbers)
        .filter(|(covers, _)| !covers.is_empty())
        .for_each(|(covers, number)| alike.entry(covers).or_default().push(number));
    let clauses = alike.iter().map(|(covers, pieces)| {
        let who = if alike.len() == 1 {
            "a piece".to_owned()
        } else {
            format!("piece {}", listed(pieces, "or"))
        };
        format!("{who} covers {}", listed(*covers, "or"))
    });
    let total = match painted.len() {
        _ if least == most => format!("exactly {least}"),
        count if count < least => format!("at least {least}"),
        count if count > most => format!("at most {most}"),
        _ if step == 2 => format!("an {} number", if least % 2 == 0 { "even" } else { "odd" }),
        _ => format!("{least} and some multiple of {step} more"),
    };
    let text = format!(
        "Paint the cells whose {}: that is {} of the {}. Of the painted cells, wherever it lies, {}. So pieces that \
         filled the board would cover {total}, and not {1}.",
        painting(pattern, period),
        painted.len(),
        board.shape().area(),
        clauses.collect::<Vec<_>>().join("; "),
    );
    pointing(Proof::new(Reason::Coloring, text), board, painted)
}
