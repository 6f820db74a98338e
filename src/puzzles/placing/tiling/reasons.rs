//! Proofs that a board cannot be tiled, in words.

use super::Tiling;
use crate::kernels::placing::tiles::{Imbalance, Kind, Pattern};
use crate::limits::{Budget, Stoppable};
use crate::puzzles::placing::boards::{cell_name, with_cells};
use crate::puzzles::{Proof, Reason, Reasons};
use crate::report::{Result, counted, listed};
use crate::value::{Board, Cx};

impl Reasons for Tiling {
    fn obstacle(&self, cx: Cx) -> Result<Option<Proof>> {
        let area = self.board.shape().area();
        if let Some(proof) = by_area(&self.kinds(), area, self.reuses, cx.budget())? {
            return Ok(Some(proof));
        }
        let Some(imbalance) = self.layouts(cx)?.imbalance(cx.budget())? else { return Ok(None) };
        let firsts: Vec<_> = self.numbers.values().map(|copies| copies[0]).collect();
        Ok(Some(by_coloring(&self.board, &firsts, imbalance)))
    }

    fn exhausted(&self, cx: Cx) -> Result<Proof> {
        let layouts = self.layouts(cx)?;
        if let Some(kind) = layouts.unplaceable_kind() {
            let number = self.numbers[kind][0];
            let text = format!("Piece {number} fits nowhere on the board.");
            return Ok(Proof::new(Reason::Search, text).with("piece", number));
        }
        if let Some(cell) = layouts.bare_cell() {
            let text = format!("No piece can cover {}.", cell_name(&self.board, cell));
            return Ok(with_cells(Proof::new(Reason::Search, text), &self.board, [cell]));
        }
        let text = "Every way to lay the pieces was tried, and none covers the board.";
        Ok(Proof::new(Reason::Search, text))
    }
}

fn by_area(kinds: &[Kind], area: usize, reuses: bool, budget: &Budget) -> Stoppable<Option<Proof>> {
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
        let text = format!("{board}, and the pieces have {total} in all.{advice}");
        return Ok((total != area).then(|| proof(text)));
    }
    let mut sizes: Vec<_> = kinds.iter().map(|kind| kind.tile.cells().len()).collect();
    sizes.sort_unstable();
    sizes.dedup();
    // For each total from 0, whether some pieces add up to it.
    let mut is_sum = vec![true];
    for total in 1..=area {
        budget.check()?;
        is_sum.push(sizes.iter().any(|&size| size <= total && is_sum[total - size]));
    }
    if is_sum[area] {
        return Ok(None);
    }
    let sizes = listed(sizes, "or");
    Ok(Some(proof(format!("{board}, and no number of pieces of {sizes} cells adds up to that."))))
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
fn by_coloring(board: &Board, numbers: &[usize], imbalance: Imbalance) -> Proof {
    let Imbalance { pattern, period, painted, covers, least, most, step } = imbalance;
    let mut alike = indexmap::IndexMap::<_, Vec<_>>::new();
    for (covers, number) in covers.iter().zip(numbers) {
        if !covers.is_empty() {
            alike.entry(covers).or_default().push(number);
        }
    }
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
        "Paint the cells whose {}: that is {} of the {}. Of the painted cells, wherever it lies, \
         {}. So pieces that filled the board would cover {total}, and not {1}.",
        painting(pattern, period),
        painted.len(),
        board.shape().area(),
        clauses.collect::<Vec<_>>().join("; "),
    );
    with_cells(Proof::new(Reason::Coloring, text), board, painted)
}
