//! What a board's contents look like, on the terminal and in pictures alike.

use rustc_hash::FxHashSet;

use crate::math::graph::Graph;
use crate::math::grid::ORTHOGONAL;
use crate::math::sorting::StableSort;
use crate::value::{Board, Path, Value, brief, shortened};

pub type Color = [u8; 3];

const LIGHT: Color = [245, 222, 179];
const DARK: Color = [205, 164, 115];
const GLYPHS: [(&str, &str); 5] = [("Q", "♛"), ("R", "♜"), ("B", "♝"), ("K", "♚"), ("N", "♞")];

/// Told apart by most eyes, and light enough for black text.
const PALETTE: [Color; 12] = [
    [239, 138, 128],
    [128, 177, 230],
    [250, 210, 100],
    [140, 205, 140],
    [190, 150, 220],
    [250, 165, 90],
    [110, 210, 205],
    [245, 170, 205],
    [195, 215, 100],
    [185, 160, 130],
    [160, 165, 245],
    [190, 195, 200],
];

pub fn palette(index: usize) -> Color {
    PALETTE[index % PALETTE.len()]
}

pub enum Style {
    Chessmen,
    Pegs,
    /// Cells with the same content touch, as in a tiling. Each cell has a colour that no other
    /// piece beside it has.
    Regions(Vec<usize>),
    Labels,
}

fn glyph(content: &Value) -> Option<&'static str> {
    GLYPHS.iter().find(|(letter, _)| content.as_str() == Some(letter)).map(|(_, glyph)| *glyph)
}

impl Style {
    pub fn of(board: &Board) -> Self {
        let mut contents = board.contents().iter().filter(|content| !content.is_none());
        if contents.clone().all(|content| content.as_str() == Some("o")) {
            return if contents.next().is_some() { Self::Pegs } else { Self::Labels };
        }
        if contents.all(|content| glyph(content).is_some()) {
            Self::Chessmen
        } else {
            region_colors(board).map_or(Self::Labels, Self::Regions)
        }
    }

    pub fn label(&self, content: &Value) -> String {
        match (self, content) {
            (_, Value::None) => String::new(),
            (Self::Pegs, _) => "●".to_owned(),
            (Self::Chessmen, _) if let Some(glyph) = glyph(content) => glyph.to_owned(),
            (_, Value::Str(text)) if !text.contains(char::is_control) => text.to_string(),
            (_, Value::Str(_)) => shortened(content, usize::MAX),
            _ => brief(content),
        }
    }

    /// `None` for a missing cell. The cell at the bottom left is dark, as in chess.
    pub fn color(&self, board: &Board, cell: usize) -> Option<Color> {
        let (row, column) = board.shape().position(cell);
        Some(match (self, board.get(cell)?) {
            (Self::Regions(_), Value::None) => LIGHT,
            (Self::Regions(colors), _) => palette(colors[cell]),
            _ if (board.height() - row + column) % 2 == 1 => DARK,
            _ => LIGHT,
        })
    }
}

/// `None` unless the board looks like a tiling: each content fills one connected region, and some
/// region has several cells.
fn region_colors(board: &Board) -> Option<Vec<usize>> {
    let shape = board.shape();
    let contents = board.contents();
    let beside =
        |cell: usize| ORTHOGONAL.into_iter().filter_map(move |step| shape.step(cell, step));
    let mut joins = Vec::new();
    for cell in shape.cells() {
        for other in beside(cell) {
            if cell < other && contents[cell] == contents[other] {
                joins.push([cell as u32, other as u32]);
            }
        }
    }
    let content_of = |region: &[u32]| &contents[region[0] as usize];
    let mut regions = Graph::undirected(contents.len(), joins).components();
    regions.retain(|region| !content_of(region).is_none());
    if regions.iter().all(|region| region.len() == 1) {
        return None;
    }
    let mut seen = FxHashSet::default();
    if !regions.iter().all(|region| seen.insert(content_of(region))) {
        return None;
    }
    regions.stable_sort_by_key(|region| content_of(region));
    Some(colors_apart(&regions, contents.len(), beside))
}

/// For each of so many places, a colour that its piece shares with no piece beside it.
pub(super) fn colors_apart<I: Iterator<Item = usize>>(
    pieces: &[Vec<u32>],
    places: usize,
    beside: impl Fn(usize) -> I,
) -> Vec<usize> {
    let mut colors = vec![usize::MAX; places];
    for (rank, piece) in pieces.iter().enumerate() {
        let neighbors = piece.iter().flat_map(|&cell| beside(cell as usize));
        let taken: FxHashSet<_> = neighbors.map(|cell| colors[cell]).collect();
        // Each piece tries the colour of its rank first, so it mostly keeps it in every solution.
        let mut choices = (rank..rank + PALETTE.len()).map(|color| color % PALETTE.len());
        // A long piece can touch every colour, and must then repeat one.
        let color = choices.find(|color| !taken.contains(color)).unwrap_or(0);
        for &cell in piece {
            colors[cell as usize] = color;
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
