//! What a board's contents look like, on the terminal and in pictures alike.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::color::{Color, PALETTE};
use crate::math::grid::Shape;
use crate::value::style::Style;
use crate::value::{Board, Path, Value, brief, shortened};

pub const WALL: Color = [62, 66, 82];
const CHECKERS: [Color; 3] = [[243, 229, 203], [205, 168, 122], [226, 200, 162]];
const GLYPHS: [(&str, &str); 5] = [("Q", "♛"), ("R", "♜"), ("B", "♝"), ("K", "♚"), ("N", "♞")];

/// The figure of a chessman or a peg, if the content is one in this style.
pub fn glyph(style: &Style, content: &Value) -> Option<&'static str> {
    let letter = content.as_str()?;
    match style {
        Style::Pegs => (letter == "o").then_some("●"),
        Style::Chess => GLYPHS.iter().find(|(known, _)| *known == letter).map(|(_, glyph)| *glyph),
        _ => None,
    }
}

pub fn label_of(content: &Value) -> String {
    match content {
        Value::None => String::new(),
        Value::Str(text) if !text.contains(char::is_control) => text.to_string(),
        Value::Str(_) => shortened(content, usize::MAX),
        _ => brief(content),
    }
}

/// With at most so many letters, and dots for the rest.
pub fn clipped(text: &str, letters: usize) -> String {
    match text.char_indices().nth(letters) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

/// The cell at the bottom left is dark, as in chess. Hexagons need three colors.
pub fn checker(shape: &Shape, cell: usize) -> Color {
    let (row, column) = shape.position(cell);
    match shape.is_hexagonal() {
        true => CHECKERS[(row + column) % 3],
        false => CHECKERS[(shape.height - row + column) % 2],
    }
}

/// The cells that hold each content, in the order of those.
pub fn pieces_of(contents: &[Value]) -> Vec<Vec<u32>> {
    let mut pieces = IndexMap::<_, Vec<_>, FxBuildHasher>::default();
    for (content, cell) in contents.iter().zip(0..).filter(|(content, _)| !content.is_none()) {
        pieces.entry(content).or_default().push(cell);
    }
    pieces.sort_unstable_keys();
    pieces.into_values().collect()
}

/// For each of so many places, a color that its piece shares with no piece beside it.
pub fn colors_apart<I: Iterator<Item = usize>>(
    pieces: &[Vec<u32>],
    places: usize,
    beside: impl Fn(usize) -> I,
) -> Vec<Option<Color>> {
    let mut colors = vec![None; places];
    for (rank, piece) in pieces.iter().enumerate() {
        let neighbors = piece.iter().flat_map(|&cell| beside(cell as usize));
        let taken: FxHashSet<_> = neighbors.filter_map(|cell| colors[cell]).collect();
        // Each piece tries the color of its rank first, so it mostly keeps it in every solution.
        let mut choices =
            PALETTE.into_iter().cycle().skip(rank % PALETTE.len()).take(PALETTE.len());
        // A long piece can touch every color, and must then repeat one.
        let color = choices.find(|color| !taken.contains(color)).unwrap_or(PALETTE[0]);
        for &cell in piece {
            colors[cell as usize] = Some(color);
        }
    }
    colors
}

/// The board with each cell of a path over it numbered by its first visit.
pub fn numbered(board: &Board, path: &Path) -> Option<Board> {
    let mut numbered = board.with_contents(|_| Value::None);
    for (number, state) in (1usize..).zip(path.steps().states()) {
        let Ok(Some(cell)) = board.find(&state) else { return None };
        let content = numbered.content_mut(cell);
        if content.is_none() {
            *content = number.into();
        }
    }
    Some(numbered)
}
