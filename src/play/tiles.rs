//! Tilings, flat or solid. A piece is laid by picking its cells, so nothing has to be turned.

use std::rc::Rc;

use super::check_size;
use super::position::{
    Advice, Position, Prospect, Reaction, Standing, bare_words, read_cells, solved,
};
use super::scene::{Figure, Place, Scene, Spot, Steering};
use crate::math::grid::Shape;
use crate::math::space::{Dimensions, Region};
use crate::puzzles::Puzzle;
use crate::puzzles::placing::tiling::Tiling;
use crate::report::{Result, listed};
use crate::value::style::Style;
use crate::value::{Board, Cx, Value, brief};

pub struct Tiles {
    puzzle: Rc<Tiling>,
    /// The cells of each piece.
    laid: Vec<Vec<Place>>,
    is_solved: bool,
}

impl Tiles {
    pub fn start(cx: Cx, puzzle: Rc<Tiling>) -> Result<Self> {
        check_size(puzzle.site().region.present.len())?;
        Self::new(cx, puzzle, Vec::new())
    }

    fn new(cx: Cx, puzzle: Rc<Tiling>, laid: Vec<Vec<Place>>) -> Result<Self> {
        let is_solved = puzzle.fault(cx, &puzzle.answer(&laid))?.is_none();
        Ok(Self { puzzle, laid, is_solved })
    }

    fn piece_on(&self, cell: Place) -> Option<usize> {
        self.laid.iter().position(|piece| piece.contains(&cell))
    }

    fn lay(&self, cx: Cx, cells: Vec<Place>) -> Result<Reaction> {
        if !self.puzzle.can_lay(&self.laid, &cells) {
            return Ok(Reaction::refuse("no piece that is left has that shape"));
        }
        let laid = [&self.laid[..], &[cells]].concat();
        Ok(Reaction::moved(Self::new(cx, self.puzzle.clone(), laid)?))
    }

    fn lift(&self, cx: Cx, piece: usize) -> Result<Reaction> {
        let mut laid = self.laid.clone();
        laid.remove(piece);
        Ok(Reaction::moved(Self::new(cx, self.puzzle.clone(), laid)?))
    }

    /// A board for each layer.
    fn layers(&self, region: &Region, content: impl Fn(Place) -> Value) -> Vec<Board> {
        let [layers, height, width] = region.sides;
        let layer = |layer: usize| {
            let places = layer * height * width..(layer + 1) * height * width;
            let shape = Shape::new(height, width, region.present[places.clone()].to_vec());
            Board::new(shape, places.map(&content).collect()).on_lattice(self.puzzle.site().lattice)
        };
        (0..layers).map(layer).collect()
    }

    /// The layers of a solid piece lie one below the other.
    fn pieces_left(&self) -> Vec<(String, Board)> {
        let mut pieces = Vec::new();
        for (tile, copies) in self.puzzle.pieces_left(&self.laid) {
            let region = Region::of_points(tile.cells());
            let [layers, height, width] = region.sides;
            let layers_apart = region.present.chunks(height * width).collect::<Vec<_>>();
            let present = layers_apart.join(&vec![false; width][..]);
            let shape = Shape::new(layers * (height + 1) - 1, width, present);
            let contents = vec![Value::None; shape.present.len()];
            let board = Board::new(shape, contents);
            let caption = match (copies, layers) {
                (Some(1), 1) => String::new(),
                (Some(1), _) => format!("{layers} layers"),
                (Some(copies), _) => format!("× {copies}"),
                (None, _) => "× any".to_owned(),
            };
            pieces
                .push((caption, board.on_lattice(self.puzzle.site().lattice).styled(Style::Piece)));
        }
        pieces
    }
}

impl Position for Tiles {
    fn scene(&self, held: &[Place]) -> Scene {
        let region = &self.puzzle.site().region;
        let mut numbers = vec![Value::None; region.present.len()];
        for (number, piece) in (1usize..).zip(&self.laid) {
            for &cell in piece {
                numbers[cell] = number.into();
            }
        }
        let layers = self.layers(region, |cell| numbers[cell].clone());
        let layers = layers.into_iter().map(|layer| layer.styled(Style::Tiling)).collect();
        let can_lay = !held.is_empty() && self.puzzle.can_lay(&self.laid, held);
        let help = "Pick the cells of a piece, or drag over them. Pick a piece to lift it.";
        Scene {
            beside: self.pieces_left(),
            buttons: Vec::from_iter(can_lay.then(|| "lay this piece".to_owned())),
            steering: Steering::Paint,
            ..Scene::new(Figure::Boards(layers), help)
        }
    }

    fn standing(&self) -> Standing {
        if self.is_solved { solved() } else { Standing::Open }
    }

    fn pick(&self, cx: Cx, held: &[Place], spot: Spot) -> Result<Reaction> {
        let mut cells = held.to_vec();
        let cell = match spot {
            Spot::Place(cell) => cell,
            Spot::Button(_) if held.is_empty() => return Ok(Reaction::Hold(cells)),
            Spot::Button(_) => return self.lay(cx, cells),
        };
        match self.piece_on(cell) {
            Some(piece) if held.is_empty() => return self.lift(cx, piece),
            Some(_) => return Ok(Reaction::refuse("that cell is covered")),
            None if held.contains(&cell) => cells.retain(|&other| other != cell),
            None => cells.push(cell),
        }
        let sizes = self.puzzle.pieces_left(&self.laid).into_iter().map(|it| it.0.cells().len());
        // A smaller piece waits for its button, since it may be the start of a larger one.
        if cells.len() >= sizes.max().unwrap_or(1) {
            return self.lay(cx, cells);
        }
        Ok(Reaction::Hold(cells))
    }

    fn typed(&self, cx: Cx, text: &str, _: Option<Place>) -> Result<Option<Reaction>> {
        let site = self.puzzle.site();
        let cell = |words: &[&str]| {
            site.region.cells().find(|&cell| bare_words(&brief(&site.name_of(cell))) == words)
        };
        let words = bare_words(text);
        let names = words.chunks(if site.dimensions == Dimensions::Three { 3 } else { 2 });
        let cells = match site.bare() {
            Value::Board(board) => read_cells(&board, &words),
            _ => names.map(cell).collect(),
        };
        let Some(mut cells) = cells else { return Ok(None) };
        cells.sort_unstable();
        cells.dedup();
        match cells.iter().find_map(|&cell| self.piece_on(cell)) {
            _ if cells.is_empty() => Ok(None),
            Some(piece) if cells.len() == 1 => self.lift(cx, piece).map(Some),
            Some(_) => Ok(Some(Reaction::refuse("one of those cells is covered"))),
            None => self.lay(cx, cells).map(Some),
        }
    }

    fn menu(&self) -> Vec<String> {
        vec!["the cells of a piece to lay it, or one of them to lift it".to_owned()]
    }

    fn answer(&self) -> Value {
        self.puzzle.answer(&self.laid)
    }

    fn prospect(&self, cx: Cx) -> Result<Prospect> {
        let Some(cells) = self.puzzle.next_piece(cx, &self.laid)?.found() else {
            return Ok(Prospect::Lost);
        };
        let names = cells.iter().map(|&cell| brief(&self.puzzle.site().name_of(cell)));
        Ok(Prospect::Winnable(Advice::at(format!("Try {}.", listed(names, "and")), cells)))
    }
}
