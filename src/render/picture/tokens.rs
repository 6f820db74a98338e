//! What stands on a board: labels, pegs and chessmen, the pieces of a tiling, and blocks.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};
use svg::Node;
use svg::node::element::{Group, Text};

use super::canvas::{Canvas, FOREGROUND, Point, circle, css, filled, label, text_width};
use super::cells::{CELL, Tracer, center};
use super::coloring::Coloring;
use crate::limits::{self, Stoppable};
use crate::math::grid::Shape;
use crate::math::lattice::Step;
use crate::render::color::{self, Color, INK, PALETTE, ink_on, palette};
use crate::render::pieces::{colors_apart, glyph, label_of, pieces_of};
use crate::value::style::Style;
use crate::value::{Board, Value};

/// Made smaller where it would not fit a cell.
pub fn fitted(text: &str, at: Point) -> Text {
    let size_that_fits = CELL * 0.82 / text_width(text, 1.0).max(0.1);
    label(text, at, size_that_fits.min(CELL * 0.46))
}

pub fn text(content: &Value, at: Point, ink: Color) -> Text {
    let text = fitted(&label_of(content), at);
    if ink == INK { text } else { text.set("fill", css(ink)) }
}

/// A peg or a chessman; anything else as its text.
pub fn figure(style: &Style, content: &Value, at: Point, ink: Color) -> Box<dyn Node> {
    match (style, glyph(style, content)) {
        (Style::Pegs, Some(_)) => {
            let peg = circle(at, CELL * 0.32, &css(color::BROWN));
            Box::new(peg.set("stroke", css(ink)).set("stroke-width", 1.5))
        }
        (_, Some(glyph)) => Box::new(label(glyph, at, CELL * 0.85).set("fill", css(ink))),
        (_, None) => Box::new(text(content, at, ink)),
    }
}

/// What a piece is called, and its cells in order.
pub type Piece<'a> = (&'a Value, &'a Vec<u32>);

pub fn named<'a>(board: &'a Board, pieces: &'a [Vec<u32>]) -> Vec<Piece<'a>> {
    pieces.iter().map(|cells| (&board.contents()[cells[0] as usize], cells)).collect()
}

/// The cells of each block; or else each filled cell by itself.
pub fn sliding_pieces(board: &Board) -> Vec<Vec<u32>> {
    let pieces = pieces_of(board.contents());
    match board.style() {
        Style::Blocks(_) => pieces,
        _ => pieces.into_iter().flatten().map(|cell| vec![cell]).collect(),
    }
}

/// The middle of a piece, or of its nearest cell if that is not well within it.
fn label_place(shape: &Shape, piece: &[u32]) -> Point {
    let centers = || piece.iter().map(|&cell| center(shape, cell as usize));
    let mean = Point::mean(centers());
    let distance = |point: &Point| (*point - mean).length();
    let nearest = centers().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(mean);
    let near = centers().filter(|point| distance(point) < distance(&nearest) + 0.1).count();
    let is_between_cells = distance(&nearest) < CELL * if near > 2 { 0.75 } else { 0.55 };
    if near > 1 && is_between_cells { mean } else { nearest }
}

/// A tile or a block with its label, a little smaller than its cells.
pub fn block(shape: &Shape, (content, piece): Piece, color: Color) -> Group {
    let mut tracer = Tracer::new(shape, 6.0);
    let mut data = String::new();
    let is_within = |cell: usize| piece.binary_search(&(cell as u32)).is_ok();
    for &cell in piece {
        tracer.trace(cell as usize, is_within, &mut data);
    }
    // Two thick strokes give it a dark edge and round corners.
    let edge = filled(data.clone(), INK).set("stroke", FOREGROUND).set("stroke-width", 8);
    let face = filled(data, color).set("stroke", css(color)).set("stroke-width", 5.4);
    let name = text(content, label_place(shape, piece), ink_on(color));
    Group::new().add(edge).add(face).add(name)
}

pub fn add_tiling(
    canvas: &mut Canvas,
    board: &Board,
    pieces: &[Vec<u32>],
    colors: &[Color],
) -> Stoppable<()> {
    let contents = board.contents();
    let mut tracer = Tracer::new(board.shape(), 0.0);
    let mut outlines = BTreeMap::<_, String>::new();
    for (piece, color) in pieces.iter().zip(colors) {
        limits::spend(16 * piece.len())?;
        let data = outlines.entry(*color).or_default();
        for cell in piece.iter().map(|&cell| cell as usize) {
            tracer.trace(cell, |other| contents[other] == contents[cell], data);
        }
    }
    for (color, data) in outlines {
        canvas.add(filled(data, color).set("stroke", FOREGROUND).set("stroke-width", 2.4));
    }
    // A piece that has a name shows it once, and a mere number not at all.
    for (piece, &color) in pieces.iter().zip(colors) {
        let content = &contents[piece[0] as usize];
        if content.as_str().is_some() {
            canvas.add(text(content, label_place(board.shape(), piece), ink_on(color)));
        }
    }
    Ok(())
}

/// The shapes of the pieces drawn so far, as they lie. Each keeps its color throughout a sheet.
#[derive(Default)]
pub struct Forms(IndexSet<Vec<Step>, FxBuildHasher>);

impl Forms {
    fn number(&mut self, shape: &Shape, piece: &[u32]) -> usize {
        self.0.insert_full(shape.form_of(piece)).0
    }

    /// One for each piece: as the script asks, or else so that pieces that are alike look alike.
    pub fn colors(
        &mut self,
        board: &Board,
        pieces: &[Piece],
        coloring: Option<&Coloring>,
    ) -> Vec<Color> {
        let shape = board.shape();
        let contents: IndexSet<_, FxBuildHasher> = pieces.iter().map(|piece| piece.0).collect();
        let forms: FxHashSet<_> = pieces.iter().map(|piece| shape.form_of(piece.1)).collect();
        let are_few = |kinds: usize| kinds < pieces.len() && kinds <= PALETTE.len();
        let mut apart = Vec::new();
        if matches!(board.style(), Style::Tiling) && !are_few(forms.len()) {
            let cells = pieces_of(board.contents());
            apart = colors_apart(&cells, shape.present.len(), |cell| shape.neighbors(cell));
        }
        // Red is kept for the blocks that a goal is about.
        let not_red: Vec<_> = PALETTE.into_iter().filter(|&it| it != color::RED).collect();
        let color = |&(content, cells): &Piece| match board.style() {
            _ if let Some(coloring) = coloring => {
                coloring.of_place(shape, cells[0] as usize, content).unwrap_or(color::WHITE)
            }
            Style::Blocks(leading) if leading.contains(content) => color::RED,
            Style::Blocks(_) => not_red[self.number(shape, cells) % not_red.len()],
            _ if let Some(&Some(color)) = apart.get(cells[0] as usize) => color,
            _ if are_few(contents.len()) => {
                palette(contents.get_index_of(content).expect("it is there"))
            }
            _ => palette(self.number(shape, cells)),
        };
        pieces.iter().map(color).collect()
    }
}
