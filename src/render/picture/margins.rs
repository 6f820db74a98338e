//! What is written round a board: its coordinates, and the sums of a magic square.

use num_bigint::BigInt;
use svg::node::element::Group;

use super::canvas::{Canvas, MUTED, Point, css};
use super::cells::{CELL, center_at};
use super::tokens::fitted;
use crate::math::grid::Shape;
use crate::render::color::RED;
use crate::value::{Board, number};

const SIZE: f64 = 13.0;
/// As many as there are letters.
const MOST_FILES: usize = 26;
const MOST_COORDINATES: usize = 30;

/// The rows or columns, from 0, whose numbers are written: all, or the first and the round ones.
fn chosen(count: usize, stride: usize) -> impl Iterator<Item = usize> {
    (0..count).filter(move |line| *line == 0 || (line + 1) % stride == 0)
}

/// How far along a line its label stands. Hexagons lean, so there it is at the line's first cell.
fn line_start(shape: &Shape, mut places: impl Iterator<Item = usize>) -> Option<usize> {
    if shape.is_hexagonal() { places.position(|place| shape.present[place]) } else { Some(0) }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Coordinates {
    /// Those of the columns above, and of the rows on the left.
    Numbers,
    /// Files and ranks, where the board is small enough.
    Chess,
}

pub fn add_coordinates(canvas: &mut Canvas, shape: &Shape, coordinates: Coordinates) {
    let longest = shape.height.max(shape.width);
    let strides = (0..).flat_map(|power| [1, 5].map(|unit| unit * 10usize.pow(power)));
    let stride = strides.take(18).find(|it| longest <= MOST_COORDINATES * it).unwrap_or(longest);
    let size = SIZE * canvas.enlargement();
    // From the middle of the first cell to that of its label, in cells.
    let away = |letters: usize| 0.5 + size * (0.55 + 0.3 * letters as f64) / CELL;
    let has_files =
        coordinates == Coordinates::Chess && longest <= MOST_FILES && !shape.is_hexagonal();
    for row in chosen(shape.height, stride) {
        let cells = row * shape.width..(row + 1) * shape.width;
        let Some(start) = line_start(shape, cells) else { continue };
        let text = if has_files { shape.height - row } else { row + 1 }.to_string();
        let at = center_at(shape, row as f64, start as f64 - away(text.len()));
        canvas.write(&text, at, size, MUTED);
    }
    for column in chosen(shape.width, stride) {
        let cells = (column..shape.present.len()).step_by(shape.width);
        let Some(start) = line_start(shape, cells) else { continue };
        let (text, row) = match has_files {
            true => (char::from(b'a' + column as u8).into(), (shape.height - 1) as f64 + away(1)),
            false => ((column + 1).to_string(), start as f64 - away(1)),
        };
        // Beside a leaning edge, a longer number must move over.
        let aside = if shape.is_hexagonal() { 0.3 * size * (text.len() - 1) as f64 } else { 0.0 };
        canvas.write(&text, center_at(shape, row, column as f64) + Point(aside, 0.0), size, MUTED);
    }
}

/// Each at the end of its line. A line that is not yet full shows the sum that it must have.
pub fn add_sums(canvas: &mut Canvas, board: &Board, wanted: i64) {
    let side = board.height();
    let total = |cell_at: &dyn Fn(usize) -> usize| {
        let numbers = (0..side).map(|place| number::integer(&board.contents()[cell_at(place)]));
        numbers.sum::<Option<BigInt>>().unwrap_or_else(|| wanted.into())
    };
    let beyond = side as f64;
    let mut sums = vec![
        (total(&|place| place * side + place), beyond, beyond),
        (total(&|place| place * side + side - 1 - place), -1.0, beyond),
    ];
    for line in 0..side {
        sums.push((total(&|place| line * side + place), line as f64, beyond));
        sums.push((total(&|place| place * side + line), beyond, line as f64));
    }
    let mut group = Group::new().set("fill", css(RED)).set("font-style", "italic");
    for (sum, row, column) in sums {
        let at: Point = center_at(board.shape(), row, column);
        group = group.add(fitted(&sum.to_string(), at));
        canvas.cover(at, CELL * 0.42);
    }
    canvas.add(group);
}
