//! A solid in parallel projection, with what shows how its pieces fit: its layers pulled apart, and
//! its assembly piece by piece.
//!
//! Layers go up, rows come towards the viewer, and columns go right. In reading order no cube then
//! hides one that comes later, so they are painted in that order.

use svg::Node;
use svg::node::element::Path;

use super::canvas::{Canvas, FOREGROUND, Point, css, label, stroke};
use super::check_count;
use super::coloring::paint_marks;
use crate::math::sorting::StableSort;
use crate::math::space::{self, COLUMN, LAYER, ROW, minus, plus};
use crate::render::color::{Color, ink_on};
use crate::render::solid::Solid;
use crate::report::Result;
use crate::value::shortened;
use crate::value::style::{Holding, Marks};

const MOST_CUBES: usize = 20_000;
const MOST_STEPS: usize = 36;
const MOST_LAYERS_APART: usize = 24;
const PANELS_ABREAST: usize = 6;
const GAP: f64 = 28.0;
const CAPTION_SIZE: f64 = 14.0;

/// Where a step along each axis goes on the page. No cube lies exactly behind another.
const AXES: [Point; 3] = [Point(0.0, -27.0), Point(-17.0, 12.0), Point(27.0, 7.0)];
/// The light on the faces that each axis points out of.
const LIGHT: [f64; 3] = [1.0, 0.86, 0.7];
const EMPTY: Color = [255, 255, 255];

fn unit(axis: usize) -> space::Point {
    [0, 1, 2].map(|other| i32::from(other == axis))
}

fn projected(point: space::Point) -> Point {
    (0..3).fold(Point::default(), |sum, axis| sum + AXES[axis] * f64::from(point[axis]))
}

/// Some cubes of the solid, with a caption.
struct Panel {
    cells: Vec<usize>,
    caption: String,
    /// The piece that it adds, beside which the others are pale.
    newest: Option<usize>,
    /// The layer that is to lie on the floor.
    floor: i32,
}

struct Drawing<'a> {
    solid: &'a Solid,
    colors: Vec<Option<Color>>,
    canvas: Canvas,
}

impl Drawing<'_> {
    fn fill_of(&self, cell: usize, axis: usize, panel: &Panel) -> String {
        let contents = &self.solid.contents;
        let is_pale = panel.newest.is_some_and(|newest| contents[newest] != contents[cell]);
        let channel = |full: u8| {
            let full = f64::from(full);
            ((if is_pale { 0.3 * full + 0.7 * 255.0 } else { full }) * LIGHT[axis]) as u8
        };
        css(self.colors[cell].unwrap_or(EMPTY).map(channel))
    }

    /// `corner` is where the origin of the region goes.
    fn draw_panel(&mut self, panel: &Panel, corner: Point, has_labels: bool) {
        let Solid { region, contents, .. } = self.solid;
        let shown = |point| region.at(point).filter(|cell| panel.cells.binary_search(cell).is_ok());
        let origin = plus(region.origin, [panel.floor, 0, 0]);
        let on_page = |point| corner + projected(minus(point, origin));
        for &cell in &panel.cells {
            let cube = region.point(cell);
            for axis in (0..3).filter(|&axis| shown(plus(cube, unit(axis))).is_none()) {
                let base = plus(cube, unit(axis));
                let [along, across] = [unit((axis + 1) % 3), unit((axis + 2) % 3)];
                let corners =
                    [base, plus(base, along), plus(plus(base, along), across), plus(base, across)];
                let [a, b, c, d] = corners.map(on_page);
                let mut face = Path::new().set("d", format!("M{a}L{b} {c} {d}Z"));
                face.assign("fill", self.fill_of(cell, axis, panel));
                self.canvas.add(face.set("stroke", "#00000030").set("stroke-width", 0.6));

                // An edge is heavy unless the same piece's surface goes on flat beyond it.
                let beyond = [
                    minus(cube, across),
                    plus(cube, along),
                    plus(cube, across),
                    minus(cube, along),
                ];
                let goes_on = |next| {
                    shown(next).is_some_and(|other| contents[other] == contents[cell])
                        && shown(plus(next, unit(axis))).is_none()
                };
                let edges = [[a, b], [b, c], [c, d], [d, a]].into_iter().zip(beyond);
                let heavy = edges.filter(|&(_, next)| !goes_on(next));
                let outline: String =
                    heavy.map(|([from, to], _)| format!("M{from}L{to}")).collect();
                if !outline.is_empty() {
                    self.canvas.add(stroke(outline, FOREGROUND, 1.5));
                }
                if has_labels && axis == LAYER && !contents[cell].is_none() {
                    let text = contents[cell]
                        .as_str()
                        .map_or_else(|| shortened(&contents[cell], 4), str::to_owned);
                    let ink = css(ink_on(self.colors[cell].unwrap_or(EMPTY)));
                    self.canvas.add(label(&text, (a + c) * 0.5, 10.5).set("fill", ink));
                }
                for point in [a, b, c, d] {
                    self.canvas.cover(point, 1.0);
                }
            }
        }
    }

    /// Draws panels of so many layers in rows from `top` down, and gives where those end.
    fn draw_rows(&mut self, panels: &[Panel], layers: usize, top: f64, has_labels: bool) -> f64 {
        let [_, rows, columns] = self.solid.region.sides.map(|side| side as f64);
        let left = -AXES[ROW].0 * rows;
        let width = (left + AXES[COLUMN].0 * columns).max(5.0 * CAPTION_SIZE);
        let above = -AXES[LAYER].1 * layers as f64;
        let height = above + AXES[ROW].1 * rows + AXES[COLUMN].1 * columns + CAPTION_SIZE;
        let abreast = panels.len().div_ceil(panels.len().div_ceil(PANELS_ABREAST).max(1)).max(1);
        for (place, panel) in panels.iter().enumerate() {
            let [column, row] = [place % abreast, place / abreast].map(|it| it as f64);
            let corner = Point(column * (width + GAP), top + row * (height + GAP));
            self.draw_panel(panel, corner + Point(left, above), has_labels);
            if !panel.caption.is_empty() {
                let center = corner + Point(width / 2.0, height);
                self.canvas.add(label(&panel.caption, center, CAPTION_SIZE));
                self.canvas.cover(center, CAPTION_SIZE);
            }
        }
        top + panels.len().div_ceil(abreast) as f64 * (height + GAP)
    }
}

/// The pieces from the back and the bottom, so that each can be seen as it is added.
fn assembly(solid: &Solid) -> Vec<Panel> {
    let mut pieces = solid.pieces();
    let depth_of_cell = |&cell: &u32| {
        let [layer, row, column] = minus(solid.region.point(cell as usize), solid.region.origin);
        (2 * layer + row + column) as usize
    };
    // The mean, in thousandths.
    let depth = |piece: &Vec<u32>| {
        piece.iter().map(depth_of_cell).sum::<usize>() as u64 * 1000 / piece.len() as u64
    };
    pieces.stable_sort_by_key(depth);
    let mut cells = Vec::new();
    let mut steps = Vec::new();
    for piece in pieces {
        cells.extend(piece.iter().map(|&cell| cell as usize));
        cells.sort_unstable();
        let newest = piece[0] as usize;
        let caption = format!("+ {}", shortened(&solid.contents[newest], 8));
        steps.push(Panel { cells: cells.clone(), caption, newest: Some(newest), floor: 0 });
    }
    steps
}

/// One that holds labels, as that of a proof does, shows all its cells and is not put together.
pub fn draw(solid: &Solid, holding: Holding, marks: &Marks) -> Result<Canvas> {
    let region = &solid.region;
    let layers = region.sides[LAYER];
    check_count(region.cells().count(), MOST_CUBES, "cubes")?;
    let has_pieces = holding == Holding::Pieces;
    let mut colors = if has_pieces { solid.colors() } else { vec![None; solid.contents.len()] };
    paint_marks(marks, &mut colors);
    let mut drawing = Drawing { solid, colors, canvas: Canvas::new() };
    let panel = |cells, caption, floor| Panel { cells, caption, newest: None, floor };
    let is_shown = |&cell: &usize| !has_pieces || !solid.contents[cell].is_none();
    let whole = panel(region.cells().filter(is_shown).collect(), String::new(), 0);
    let pieces = solid.pieces().len();
    let has_inside = pieces > 1 || !has_pieces;
    let mut top = drawing.draw_rows(&[whole], layers, 0.0, has_inside);
    if has_inside && (2..=MOST_LAYERS_APART).contains(&layers) {
        let layer = |floor: i32| {
            let number = region.origin[LAYER] + floor;
            let cells = region.cells().filter(|&cell| region.point(cell)[LAYER] == number);
            panel(cells.collect(), format!("layer {number}"), floor)
        };
        top = drawing.draw_rows(&(0..layers as i32).map(layer).collect::<Vec<_>>(), 1, top, true);
    }
    if has_pieces && (2..=MOST_STEPS).contains(&pieces) {
        drawing.draw_rows(&assembly(solid), layers, top, false);
    }
    Ok(drawing.canvas)
}
