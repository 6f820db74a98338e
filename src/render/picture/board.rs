//! Boards, each in the style that its puzzle has given it.

use svg::node::element::Group;

use super::canvas::{Canvas, FOREGROUND, circle, css, stroke};
use super::cells::{self, CELL, center, outlines};
use super::coloring::Coloring;
use super::margins::Coordinates;
use super::tokens::{self, Forms};
use super::{check_count, margins, route};
use crate::math::grid::Shape;
use crate::render::color::{self, Color, WHITE, ink_on};
use crate::render::pieces::{WALL, checker, glyph, pieces_of};
use crate::report::Result;
use crate::value::style::{Marks, Style};
use crate::value::{Board, Value};

const WOOD: Color = [240, 226, 198];
const TRAY: Color = [226, 223, 217];
const THIN_LINE: &str = "#a9abb3";
/// On a board with more places, lines and checkers would only blur.
const MOST_RULED: usize = 10_000;

pub struct Drawing<'a> {
    pub board: &'a Board,
    pub coloring: Option<&'a Coloring>,
    pub marks: &'a Marks,
    pub coordinates: Option<Coordinates>,
}

/// The cells of a maze with its walls. The rectangle of a hexagonal one leans, so that is cut to
/// the hexagon round the cells.
fn with_walls(shape: &Shape) -> Shape {
    let mut whole = Shape { lattice: shape.lattice, ..Shape::rectangle(shape.height, shape.width) };
    let diagonal = |place: usize| {
        let (row, column) = shape.position(place);
        row as i64 - column as i64
    };
    let span = shape.cells().map(diagonal).min().zip(shape.cells().map(diagonal).max());
    if let (true, Some((least, most))) = (shape.is_hexagonal(), span) {
        for (place, is_present) in whole.present.iter_mut().enumerate() {
            *is_present = (least..=most).contains(&diagonal(place));
        }
    }
    whole
}

impl Drawing<'_> {
    /// The color of each place, beneath whatever stands on it.
    fn ground_colors(&self) -> Vec<Option<Color>> {
        let board = self.board;
        let shape = board.shape();
        let is_small = shape.present.len() <= MOST_RULED;
        let has_tokens =
            matches!(board.style(), Style::Tiling | Style::Tiles(_) | Style::Blocks(_));
        let coloring = self.coloring.filter(|_| !has_tokens);
        let asked = |cell: usize| coloring?.of_place(shape, cell, &board.contents()[cell]);
        let color = |cell: usize| match board.style() {
            Style::Maze if !shape.present[cell] => Some(WALL),
            _ if !shape.present[cell] => None,
            _ if let Some(asked) = asked(cell) => Some(asked),
            Style::Chess if is_small => Some(checker(shape, cell)),
            Style::Pegs => Some(WOOD),
            Style::Piece => Some(color::SKY),
            Style::Tiles(_) | Style::Blocks(_) => Some(TRAY),
            _ => None,
        };
        let mut colors: Vec<_> = (0..shape.present.len()).map(color).collect();
        super::coloring::paint_marks(self.marks, &mut colors);
        colors
    }

    /// The board with nothing on it.
    fn ground(&self, colors: &[Option<Color>]) -> Result<Canvas> {
        let style = self.board.style();
        let walled = matches!(style, Style::Maze).then(|| with_walls(self.board.shape()));
        let shape = walled.as_ref().unwrap_or(self.board.shape());
        let mut canvas = Canvas::new();
        cells::cover(&mut canvas, shape);
        cells::fill(&mut canvas, shape, |cell| colors[cell])?;
        let is_ruled = match style {
            Style::Plain | Style::Form(_) | Style::Piece | Style::Tiling => true,
            _ if shape.is_hexagonal() => true,
            Style::Maze => self.board.shape().is_rectangle(),
            Style::Chess | Style::Pegs | Style::Tiles(_) | Style::Blocks(_) => false,
        };
        let most_ruled = if self.coloring.is_some() { MOST_RULED / 4 } else { MOST_RULED };
        if is_ruled && shape.present.len() <= most_ruled {
            let color = if matches!(style, Style::Piece) { "#5d8cb3" } else { THIN_LINE };
            canvas.add(stroke(cells::grid_lines(shape)?, color, 1.0));
        }
        if let Style::Pegs = style
            && shape.present.len() <= MOST_RULED
        {
            let hole = |cell| circle(center(shape, cell), CELL * 0.13, "white");
            let holes = Group::new().set("stroke", "#8a7550").set("stroke-width", 1.2);
            canvas.add(shape.cells().map(hole).fold(holes, Group::add));
        }
        let box_of = |cell: usize| match style {
            Style::Form(form) => form.box_at(shape.position(cell)),
            _ => None,
        };
        canvas.add(stroke(outlines(shape, box_of)?, FOREGROUND, 2.4));
        if let Style::Tiles(barriers) = style
            && !barriers.is_empty()
        {
            let bars = stroke(cells::borders_between(shape, barriers), FOREGROUND, 6.0);
            canvas.add(bars.set("stroke-linecap", "round"));
        }
        if let Some(coordinates) = self.coordinates {
            margins::add_coordinates(&mut canvas, shape, coordinates);
        }
        Ok(canvas)
    }

    /// The board with nothing on it, for an animation.
    pub fn empty(&self) -> Result<Canvas> {
        self.ground(&self.ground_colors())
    }

    /// What each cell holds, as text or as a figure.
    fn add_labels(&self, canvas: &mut Canvas, colors: &[Option<Color>]) -> Result<()> {
        let board = self.board;
        let style = board.style();
        let has_text = self.coloring.is_none_or(|coloring| coloring.is_written(board));
        let is_written = |&cell: &usize| match &board.contents()[cell] {
            Value::None => false,
            content => has_text || glyph(style, content).is_some(),
        };
        let written = || board.shape().cells().filter(is_written);
        check_count(written().count(), 250_000, "pieces")?;
        let has_givens = matches!(style, Style::Form(form) if form.is_given.contains(&true));
        for cell in written() {
            let content = &board.contents()[cell];
            let at = center(board.shape(), cell);
            let ink = ink_on(colors[cell].unwrap_or(WHITE));
            if glyph(style, content).is_some() {
                canvas.add(tokens::figure(style, content, at, ink));
                continue;
            }
            let text = tokens::text(content, at, ink);
            canvas.add(match style {
                Style::Form(form) if form.is_given[cell] => text.set("font-weight", "bold"),
                _ if has_givens && colors[cell].is_none() => text.set("fill", css(color::BLUE)),
                _ => text,
            });
        }
        Ok(())
    }

    /// With a line through the cells of a route, which may be empty.
    pub fn draw(&self, forms: &mut Forms, route: &[usize]) -> Result<Canvas> {
        let board = self.board;
        check_count(board.contents().len(), 5_000_000, "cells")?;
        let colors = self.ground_colors();
        let mut canvas = self.ground(&colors)?;
        match board.style() {
            Style::Tiling => {
                let pieces = pieces_of(board.contents());
                let colors = forms.colors(board, &tokens::named(board, &pieces), self.coloring);
                tokens::add_tiling(&mut canvas, board, &pieces, &colors)?;
                route::add(&mut canvas, board, route);
            }
            Style::Tiles(_) | Style::Blocks(_) => {
                let pieces = tokens::sliding_pieces(board);
                check_count(pieces.len(), 250_000, "pieces")?;
                let pieces = tokens::named(board, &pieces);
                for (&piece, own) in pieces.iter().zip(forms.colors(board, &pieces, self.coloring))
                {
                    // A mark on the tray would be hidden, so the tile takes its color.
                    let mark = colors[piece.1[0] as usize].filter(|&it| it != TRAY);
                    canvas.add(tokens::block(board.shape(), piece, mark.unwrap_or(own)));
                }
                route::add(&mut canvas, board, route);
            }
            _ => {
                route::add(&mut canvas, board, route);
                self.add_labels(&mut canvas, &colors)?;
            }
        }
        if let Style::Form(form) = board.style()
            && let Some(sum) = form.sum
        {
            margins::add_sums(&mut canvas, board, sum);
        }
        Ok(canvas)
    }
}
