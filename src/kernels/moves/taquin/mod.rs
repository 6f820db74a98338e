//! The taquin with one gap, on any shape: whether it can be solved, shortest solutions, and quick
//! ones.
//!
//! A solution is the list of cells that the gap moves to.

mod blocks;
mod deepening;
mod laps;
mod patterns;
mod quick;
mod reach;
mod site;
mod space;
mod table;
#[cfg(test)]
mod tests;
mod walker;

pub use reach::Obstacle;
pub use site::Site;
pub use space::Slides;

/// Tiles that are alike have the same label.
pub type Label = u32;

pub const GAP: Label = 0;

/// The start and the goal give a label for each cell of the site. They hold the same labels, and
/// one gap each.
#[derive(Clone)]
pub struct Taquin {
    pub site: Site,
    pub start: Vec<Label>,
    pub goal: Vec<Label>,
}

fn gap_of(labels: &[Label]) -> usize {
    labels.iter().position(|&label| label == GAP).unwrap_or(0)
}

/// Moves the gap from the first cell of the path to the last.
fn slide_along(labels: &mut [Label], path: &[usize]) {
    path.windows(2).for_each(|pair| labels.swap(pair[0], pair[1]));
}
