//! What a puzzle says that its values look like. Nothing but their display depends on it.

use std::rc::Rc;

use super::Value;

/// What a board is, in a picture and on a terminal.
#[derive(Clone, Default)]
pub enum Style {
    /// A grid with labels.
    #[default]
    Plain,
    /// Checkered, with the letters of chessmen as their figures.
    Chess,
    /// Holes, with `o` as a peg.
    Pegs,
    /// Missing cells are walls.
    Maze,
    /// One polyomino or polyhex.
    Piece,
    /// The cells that hold one value are a piece that has been laid.
    Tiling,
    /// Each filled cell is a tile in a tray. It has the pairs of places with a barrier between
    /// them.
    Tiles(Rc<Vec<[usize; 2]>>),
    /// The cells that hold one value are a block in a tray. It has the labels of those that stand
    /// out, since the goal is about them.
    Blocks(Rc<Vec<Value>>),
    /// A grid to be filled in.
    Form(Rc<Form>),
}

#[derive(Clone, Default)]
pub struct Form {
    /// For each place, whether it was filled from the start.
    pub is_given: Vec<bool>,
    /// The height and width of a sudoku's boxes.
    pub boxes: Option<(usize, usize)>,
    /// What the rows, the columns and the diagonals of a magic square must add up to.
    pub sum: Option<i64>,
}

impl Form {
    /// The row and column, among the boxes, of the one that holds a cell; if there are boxes.
    pub fn box_at(&self, (row, column): (usize, usize)) -> Option<(usize, usize)> {
        self.boxes.map(|(height, width)| (row / height, column / width))
    }
}

/// How a map that a puzzle has made is shown.
pub enum Display {
    /// Its keys are cells, which are printed as the layers of a solid.
    Layers(Holding),
    /// It is a proof, and this is its picture.
    Proof(Figure),
}

/// What the cells of a solid hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holding {
    Pieces,
    Labels,
}

impl Holding {
    /// That of a flat board with such contents.
    pub fn style(self) -> Style {
        match self {
            Self::Pieces => Style::Tiling,
            Self::Labels => Style::Plain,
        }
    }
}

/// The picture of a puzzle or of a proof, before it is drawn.
#[derive(Clone, Debug, Default)]
pub struct Figure {
    pub panels: Vec<Panel>,
    /// Paragraphs that stand below.
    pub text: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Panel {
    pub subject: Value,
    pub caption: &'static str,
    pub marks: Marks,
}

/// What is picked out on a board or a graph.
#[derive(Clone, Debug, Default)]
pub struct Marks {
    /// Cells or vertices by their numbers. Each class has a color.
    pub classes: Vec<Vec<u32>>,
    pub emphasis: Emphasis,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Emphasis {
    #[default]
    Colors,
    /// The one class is painted black, as a coloring proof says.
    Black,
    /// Colors, and the degree of each vertex beside it.
    Degrees,
}

impl Marks {
    pub fn on(places: impl IntoIterator<Item = usize>) -> Self {
        let class = places.into_iter().map(|place| place as u32).collect();
        Self { classes: vec![class], emphasis: Emphasis::Colors }
    }

    pub fn with(self, emphasis: Emphasis) -> Self {
        Self { emphasis, ..self }
    }
}

impl Panel {
    pub fn of(subject: impl Into<Value>) -> Self {
        Self { subject: subject.into(), ..Self::default() }
    }

    pub fn start_and_goal(start: impl Into<Value>, goal: impl Into<Value>) -> Vec<Self> {
        vec![Self::of(start).captioned("start"), Self::of(goal).captioned("goal")]
    }

    pub fn captioned(self, caption: &'static str) -> Self {
        Self { caption, ..self }
    }

    pub fn marked(self, marks: Marks) -> Self {
        Self { marks, ..self }
    }
}
