//! Where square and hexagonal cells lie on the page, and the outlines of regions of them.

use std::collections::BTreeMap;
use std::fmt::Write;

use rustc_hash::FxHashSet;
use svg::node::element::Group;

use super::canvas::{Canvas, Point, css, filled, rounded, stroke};
use crate::limits::{self, Stoppable};
use crate::math::grid::Shape;
use crate::math::lattice::{Lattice, Step};
use crate::render::color::Color;

/// From the middle of a cell to that of a neighbor.
pub const CELL: f64 = 48.0;
/// On a board with more places, the corners of a cell cannot be seen.
const MOST_OUTLINED: usize = 40_000;

/// Where a step goes on the page, in cells.
pub fn on_page(lattice: Lattice, down: f64, right: f64) -> Point {
    match lattice {
        Lattice::Square => Point(right, down),
        Lattice::Hexagonal => Point(right - down / 2.0, down * 0.75f64.sqrt()),
    }
}

/// The middle of a row and column, which may lie off the board.
pub fn center_at(shape: &Shape, row: f64, column: f64) -> Point {
    (on_page(shape.lattice, row, column) + Point(0.5, 0.5)) * CELL
}

pub fn center(shape: &Shape, cell: usize) -> Point {
    let (row, column) = shape.position(cell);
    center_at(shape, row as f64, column as f64)
}

/// The steps across the sides of a cell, clockwise.
fn sides(lattice: Lattice) -> &'static [Step] {
    match lattice {
        Lattice::Square => &[(-1, 0), (0, 1), (1, 0), (0, -1)],
        Lattice::Hexagonal => &[(-1, 0), (0, 1), (1, 1), (1, 0), (0, -1), (-1, -1)],
    }
}

/// Follows the borders of regions.
pub struct Tracer<'a> {
    shape: &'a Shape,
    /// How far within the cells the outlines run.
    inset: f64,
    /// The sides that are already on an outline, as a cell and a place in `sides`.
    traced: FxHashSet<(u32, u8)>,
}

impl<'a> Tracer<'a> {
    pub fn new(shape: &'a Shape, inset: f64) -> Self {
        Self { shape, inset, traced: FxHashSet::default() }
    }

    /// Adds to SVG path data each closed outline of a region that passes one of its cells, unless
    /// it has been added before.
    pub fn trace(&mut self, cell: usize, is_within: impl Fn(usize) -> bool, data: &mut String) {
        let shape = self.shape;
        let sides = sides(shape.lattice);
        let across = |cell, side: usize| shape.step(cell, sides[side]).filter(|&it| is_within(it));
        let outward =
            |side: usize| on_page(shape.lattice, sides[side].0.into(), sides[side].1.into());
        for first_side in (0..sides.len()).filter(|&side| across(cell, side).is_none()) {
            let mut corners = Vec::new();
            let (mut here, mut side) = (cell, first_side);
            while self.traced.insert((here as u32, side as u8)) {
                let before = outward(side);
                side = (side + 1) % sides.len();
                let corner = center(shape, here) + miter(before, outward(side)) * (CELL / 2.0);
                // Round the corner, through the region, to the next side that leaves it.
                while let Some(next) = across(here, side) {
                    here = next;
                    side = (side + sides.len() / 2 + 1) % sides.len();
                }
                if outward(side) != before {
                    corners.push(corner - miter(before, outward(side)) * self.inset);
                }
            }
            write_polygon(&corners, data);
        }
    }
}

/// The point that lies at 1 along each of two unit vectors.
fn miter(first: Point, second: Point) -> Point {
    (first + second) * (1.0 + first.dot(second)).recip()
}

fn write_polygon(corners: &[Point], data: &mut String) {
    let Some(first) = corners.first() else { return };
    let _ = write!(data, "M{first}");
    for [from, to] in corners.array_windows() {
        let _ = match *to - *from {
            Point(_, down) if down.abs() < 0.01 => write!(data, "H{}", rounded(to.0)),
            Point(right, _) if right.abs() < 0.01 => write!(data, "V{}", rounded(to.1)),
            _ => write!(data, "L{to}"),
        };
    }
    data.push('z');
}

/// SVG path data round each region of cells that have one key.
pub fn outlines<K: PartialEq>(shape: &Shape, key: impl Fn(usize) -> K) -> Stoppable<String> {
    let mut tracer = Tracer::new(shape, 0.0);
    let mut data = String::new();
    for cell in shape.cells() {
        limits::spend(16)?;
        tracer.trace(cell, |other| key(other) == key(cell), &mut data);
    }
    Ok(data)
}

/// SVG path data for the side that each pair of square cells share.
pub fn borders_between(shape: &Shape, pairs: &[[usize; 2]]) -> String {
    let border = |pair: &[usize; 2]| {
        let [one, other] = pair.map(|cell| center(shape, cell));
        let middle = (one + other) * 0.5;
        let Point(right, down) = middle - one;
        let [from, to] = [middle + Point(down, right), middle - Point(down, right)];
        format!("M{} {}L{} {}", rounded(from.0), rounded(from.1), rounded(to.0), rounded(to.1))
    };
    pairs.iter().map(border).collect()
}

/// The lines between all the cells.
pub fn grid_lines(shape: &Shape) -> Stoppable<String> {
    if shape.is_hexagonal() {
        return outlines(shape, |cell| cell);
    }
    let rows = outlines(shape, |cell| shape.position(cell).0)?;
    Ok(rows + &outlines(shape, |cell| shape.position(cell).1)?)
}

/// Makes the picture large enough for the cells.
pub fn cover(canvas: &mut Canvas, shape: &Shape) {
    let reach = if shape.is_hexagonal() { CELL / 3f64.sqrt() } else { CELL / 2.0 };
    for cell in shape.cells() {
        canvas.cover(center(shape, cell), reach);
    }
}

/// Fills each cell that has a color. One SVG path for each color keeps the file small.
pub fn fill(
    canvas: &mut Canvas,
    shape: &Shape,
    color: impl Fn(usize) -> Option<Color>,
) -> Stoppable<()> {
    if shape.present.len() > MOST_OUTLINED {
        return fill_in_runs(canvas, shape, color);
    }
    let mut tracer = Tracer::new(shape, 0.0);
    let mut regions = BTreeMap::<_, String>::new();
    for cell in shape.cells() {
        limits::spend(16)?;
        if let Some(own) = color(cell) {
            tracer.trace(cell, |other| color(other) == Some(own), regions.entry(own).or_default());
        }
    }
    for (color, data) in regions {
        // The stroke hides the seams that smoothing leaves between regions.
        canvas.add(filled(data, color).set("stroke", css(color)).set("stroke-width", 0.7));
    }
    Ok(())
}

/// Each run of one color along a row is a stroke as thick as the row. It is measured in half cells
/// from the run before, which takes a few bytes.
fn fill_in_runs(
    canvas: &mut Canvas,
    shape: &Shape,
    color: impl Fn(usize) -> Option<Color>,
) -> Stoppable<()> {
    #[derive(Default)]
    struct Runs {
        data: String,
        end: [i64; 2],
    }
    let mut runs = BTreeMap::<_, Runs>::new();
    for row in 0..shape.height {
        limits::spend(4 * shape.width)?;
        let cells = row * shape.width..(row + 1) * shape.width;
        let colors: Vec<_> = cells.map(|cell| shape.present[cell].then(|| color(cell))?).collect();
        let row = row as i64;
        let mut left = if shape.is_hexagonal() { -row } else { 0 };
        for run in colors.chunk_by(|a, b| a == b) {
            let length = 2 * run.len() as i64;
            if let Some(own) = run[0] {
                let Runs { data, end } = runs.entry(own).or_default();
                let _ = write!(data, "m{} {}h{length}", left - end[0], row - end[1]);
                *end = [left + length, row];
            }
            left += length;
        }
    }
    let pitch = on_page(shape.lattice, CELL, 0.0).1;
    let transform = format!("translate(0 {0}) scale({0} {pitch:.5})", CELL / 2.0);
    let mut group = Group::new()
        .set("transform", transform)
        .set("stroke-linecap", "butt")
        .set("shape-rendering", "crispEdges");
    for (color, Runs { data, .. }) in runs {
        group = group.add(stroke(data, &css(color), 1.0));
    }
    canvas.add(group);
    Ok(())
}
