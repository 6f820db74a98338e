//! What is to be covered: a board, or cells given by their coordinates. It decides what a solution
//! looks like.

use crate::math::lattice::Lattice;
use crate::math::space::{Dimensions, Point, Region};
use crate::puzzles::Proof;
use crate::puzzles::placing::boards::{same_shape, size_of};
use crate::report::counted;
use crate::value::coordinates::{name_of, point_of};
use crate::value::style::{Display, Holding, Marks, Panel};
use crate::value::{Board, Map, Value, brief};

#[derive(Clone)]
enum Form {
    /// With empty cells.
    Board(Board),
    /// The cells in the order that they were given.
    Coordinates(Vec<usize>),
}

#[derive(Clone)]
pub struct Site {
    pub region: Region,
    pub dimensions: Dimensions,
    pub lattice: Lattice,
    form: Form,
}

impl Site {
    pub fn of_board(board: &Board) -> Self {
        let form = Form::Board(board.with_contents(|_| Value::None));
        let lattice = board.shape().lattice;
        Self { region: Region::of_board(board.shape()), dimensions: Dimensions::Two, lattice, form }
    }

    /// The points all differ.
    pub fn of_points(points: &[Point], dimensions: Dimensions) -> Self {
        let region = Region::of_points(points);
        let cells = points.iter().filter_map(|&point| region.at(point)).collect();
        Self { region, dimensions, lattice: Lattice::Square, form: Form::Coordinates(cells) }
    }

    pub fn without(&self, cells: &[usize]) -> Self {
        let mut region = self.region.clone();
        for &cell in cells {
            region.present[cell] = false;
        }
        let form = match &self.form {
            Form::Board(board) => {
                let mut board = board.clone();
                for &cell in cells {
                    board.remove_cell(cell);
                }
                Form::Board(board)
            }
            Form::Coordinates(_) => Form::Coordinates(region.cells().collect()),
        };
        Self { region, form, ..*self }
    }

    pub fn is_board(&self) -> bool {
        matches!(self.form, Form::Board(_))
    }

    /// What a sentence calls it.
    pub fn noun(&self) -> &'static str {
        if self.is_board() { "board" } else { "region" }
    }

    pub fn area(&self) -> usize {
        self.region.cells().count()
    }

    pub fn size(&self) -> String {
        match &self.form {
            Form::Board(board) => size_of(board),
            Form::Coordinates(cells) => counted(cells.len(), "cell"),
        }
    }

    pub fn name_of(&self, cell: usize) -> Value {
        name_of(self.region.point(cell), self.dimensions)
    }

    /// A proof with the cells that it is about as its evidence.
    pub fn with_cells(&self, proof: Proof, cells: impl IntoIterator<Item = usize>) -> Proof {
        let cells: Vec<_> = cells.into_iter().collect();
        let names = Value::list(cells.iter().map(|&cell| self.name_of(cell)));
        proof.with("cells", names).showing([Panel::of(self.bare()).marked(Marks::on(cells))])
    }

    /// With nothing laid on it.
    pub fn bare(&self) -> Value {
        self.holding(vec![Value::None; self.region.present.len()], Holding::Labels)
    }

    /// A board or a map, given what each place holds.
    pub fn holding(&self, contents: Vec<Value>, holding: Holding) -> Value {
        match &self.form {
            Form::Board(board) => board.holding(contents).styled(holding.style()).into(),
            Form::Coordinates(cells) => {
                let entries =
                    cells.iter().map(|&cell| (self.name_of(cell), contents[cell].clone()));
                let mut map: Map = entries.collect();
                map.display = Some(Display::Layers(holding).into());
                map.into()
            }
        }
    }

    /// What each place holds in an answer, which is data; or else the fault in its form.
    pub fn contents_of(&self, answer: &Value) -> Result<Vec<Value>, Proof> {
        let map = match (&self.form, answer) {
            (Form::Board(board), _) => return Ok(same_shape(board, answer)?.contents().to_vec()),
            (_, Value::Map(map)) => map,
            _ => return Err(Proof::wrong_kind("a map from cells to pieces", answer)),
        };
        let mut contents = vec![Value::None; self.region.present.len()];
        for (name, content) in map.iter() {
            let point = point_of(name).filter(|&(_, dimensions)| dimensions == self.dimensions);
            let Some(cell) = point.and_then(|(point, _)| self.region.at(point)) else {
                let fault = Proof::fault(format!("The region has no cell {}.", brief(name)));
                return Err(fault.with("cells", [name]));
            };
            contents[cell] = content.clone();
        }
        Ok(contents)
    }
}
