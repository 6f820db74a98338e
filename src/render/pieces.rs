//! What a board's contents look like, on the terminal and in pictures alike.

use rustc_hash::FxHashSet;

use crate::math::graph::Graph;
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

fn region_colors(board: &Board) -> Option<Vec<usize>> {
    let (shape, contents) = (board.shape(), board.contents());
    let beside = |cell: usize| {
        crate::math::grid::ORTHOGONAL.into_iter().filter_map(move |step| shape.step(cell, step))
    };
    let joins =
        shape.cells().flat_map(|cell| beside(cell).map(move |other| [cell as u32, other as u32]));
    let joins =
        joins.filter(|&[a, b]| a < b && contents[a as usize] == contents[b as usize]).collect();
    let mut regions = Graph::undirected(contents.len(), joins).components();
    regions.retain(|region| !contents[region[0] as usize].is_none());
    let mut seen = FxHashSet::default();
    if regions.iter().all(|region| region.len() == 1)
        || !regions.iter().all(|region| seen.insert(&contents[region[0] as usize]))
    {
        return None;
    }
    regions.stable_sort_by_key(|region| &contents[region[0] as usize]);
    let mut colors = vec![usize::MAX; contents.len()];
    for (number, region) in regions.iter().enumerate() {
        let taken: FxHashSet<_> = region
            .iter()
            .flat_map(|&cell| beside(cell as usize))
            .map(|cell| colors[cell])
            .collect();
        let color = (number..number + PALETTE.len())
            .map(|color| color % PALETTE.len())
            .find(|color| !taken.contains(color));
        region.iter().for_each(|&cell| colors[cell as usize] = color.unwrap_or(0));
    }
    Some(colors)
}

/// The board with each cell of a path over it numbered by its first visit.
pub fn numbered(board: &Board, path: &Path) -> Option<Board> {
    let mut numbered = board.with_contents(|_| Value::None);
    for (number, state) in (1usize..).zip(path.steps().states()) {
        let content = numbered.content_mut(board.find(&state).ok()??);
        if content.is_none() {
            *content = number.into();
        }
    }
    Some(numbered)
}
