//! Boards: chequered, tiled in colour or walled as a maze, with their pieces and a route over them.

use std::collections::BTreeMap;
use std::fmt::Write;

use rustc_hash::FxHashSet;
use svg::Node;
use svg::node::element::Path;
use unicode_width::UnicodeWidthStr;

use super::canvas::{ACCENT, Canvas, FOREGROUND, Point, circle, css, label, stroke};
use super::check_count;
use crate::limits;
use crate::math::grid::{ORTHOGONAL, Shape};
use crate::render::pieces::{Color, Style};
use crate::report::Result;
use crate::value::{Board, Value};

pub const CELL: f64 = 48.0;
const WALL: Color = [62, 66, 82];
const FLOOR: Color = [250, 247, 240];
/// Smaller squares than these could not be seen, and would only swell the file.
const MOST_CHEQUERED: usize = 40_000;
const MOST_NUMBERED: usize = 400;

pub fn centre(shape: &Shape, cell: usize) -> Point {
    let (row, column) = shape.position(cell);
    Point(column as f64 + 0.5, row as f64 + 0.5) * CELL
}

/// Whether its missing cells are walls between the others, rather than notches in its outline.
fn is_maze(shape: &Shape) -> bool {
    let is_between = |&cell: &usize| {
        [(0, 1), (1, 0)].iter().any(|&(down, right)| {
            shape.step(cell, (down, right)).and(shape.step(cell, (-down, -right))).is_some()
        })
    };
    let missing = (0..shape.present.len()).filter(|&cell| !shape.present[cell]);
    missing.filter(is_between).count() > shape.area() / 6
}

/// Fills the cells, and draws a line between neighbours that are not `joined` and around the
/// outside.
pub fn background(
    shape: &Shape,
    color: impl Fn(usize) -> Option<Color>,
    joined: impl Fn(usize, usize) -> bool,
) -> Result<Canvas> {
    let mut canvas = Canvas::new();
    canvas.cover(Point::default(), 0.0);
    canvas.cover(Point(shape.width as f64, shape.height as f64) * CELL, 0.0);
    // One SVG path for each colour and one for all the lines keep a large board's file small.
    let mut fills = BTreeMap::<_, String>::new();
    let mut lines = String::new();
    let half = CELL / 2.0;
    for cell in 0..shape.present.len() {
        limits::spend(16)?;
        let middle = centre(shape, cell);
        // Neighbours in a row that have one colour are filled together.
        if let Some(own) = color(cell)
            && (cell.is_multiple_of(shape.width) || color(cell - 1) != Some(own))
        {
            let rest_of_row = cell..(cell + 1).next_multiple_of(shape.width);
            let run = rest_of_row.take_while(|&next| color(next) == Some(own)).count();
            let width = run as f64 * CELL;
            let corner = middle - Point(half, half);
            let _ = write!(fills.entry(own).or_default(), "M{corner}h{width}v{CELL}h-{width}z");
        }
        if !shape.present[cell] {
            continue;
        }
        for (down, right) in ORTHOGONAL {
            let needs_line = match shape.step(cell, (down, right)) {
                // Of two neighbours, only the earlier draws the line between them.
                Some(other) => other > cell && !joined(cell, other),
                None => true,
            };
            if needs_line {
                let out = Point(right.into(), down.into()) * half;
                let side = middle + out;
                let _ =
                    write!(lines, "M{}L{}", side + out.perpendicular(), side - out.perpendicular());
            }
        }
    }
    for (color, data) in fills {
        let fill = Path::new().set("d", data).set("fill", css(color));
        // Smoothed edges would leave seams between the rows.
        canvas.add(fill.set("shape-rendering", "crispEdges"));
    }
    canvas.add(stroke(lines, FOREGROUND, 2.0));
    Ok(canvas)
}

pub fn piece(style: &Style, content: &Value, at: Point) -> Box<dyn Node> {
    let text = style.label(content);
    match style {
        Style::Pegs => {
            let peg = circle(at, CELL * 0.32, "#7a2f20");
            Box::new(peg.set("stroke", FOREGROUND).set("stroke-width", 1.5))
        }
        Style::Chessmen => Box::new(label(&text, at, CELL * 0.85)),
        _ => {
            let size_that_fits = CELL * 1.35 / text.width().max(1) as f64;
            Box::new(label(&text, at, size_that_fits.min(CELL * 0.42)))
        }
    }
}

/// The board, with a line through the cells of a route, which may be empty.
pub fn draw(board: &Board, route: &[usize]) -> Result<Canvas> {
    let shape = board.shape();
    let contents = board.contents();
    let style = Style::of(board);
    check_count(contents.len(), 5_000_000, "cells")?;
    let is_tiling = matches!(style, Style::Regions(_));
    let is_maze = matches!(style, Style::Labels) && is_maze(shape);
    let is_plain = is_maze || (!is_tiling && contents.len() > MOST_CHEQUERED);
    let color = |cell: usize| match shape.present[cell] {
        true if is_plain => Some(FLOOR),
        false if is_maze => Some(WALL),
        _ => style.color(board, cell),
    };
    let mut canvas = background(shape, color, |a, b| !is_tiling || contents[a] == contents[b])?;
    let filled = || shape.cells().filter(|&cell| !contents[cell].is_none());
    let piece_on = |cell: usize| piece(&style, &contents[cell], centre(shape, cell));
    if !is_tiling {
        check_count(filled().count(), 250_000, "pieces")?;
        for cell in filled() {
            canvas.add(piece_on(cell));
        }
    } else if filled().all(|cell| contents[cell].as_str().is_some()) {
        // A tile that has a name shows it once, and a mere number not at all.
        let mut seen = FxHashSet::default();
        for cell in filled() {
            if seen.insert(&contents[cell]) {
                canvas.add(piece_on(cell));
            }
        }
    }
    add_route(&mut canvas, shape, route, is_maze);
    Ok(canvas)
}

fn add_route(canvas: &mut Canvas, shape: &Shape, route: &[usize], is_maze: bool) {
    let (Some(&first), Some(&last)) = (route.first(), route.last()) else { return };
    let line: Vec<_> = route.iter().map(|&cell| centre(shape, cell).to_string()).collect();
    let thickness = if is_maze { 12.0 } else { 3.5 };
    canvas.add(stroke(format!("M{}", line.join("L")), ACCENT, thickness));

    // The last number of a closed route would hide the first.
    let stops = if first == last && route.len() > 1 { &route[..route.len() - 1] } else { route };
    let is_numbered = !is_maze && stops.len() <= MOST_NUMBERED;
    for (number, &cell) in (1..).zip(stops) {
        let at = centre(shape, cell);
        let is_end = cell == first || cell == last;
        if is_numbered || is_end {
            let fill = if is_end { ACCENT } else { "white" };
            canvas.add(circle(at, 12.0, fill).set("stroke", ACCENT).set("stroke-width", 2));
        }
        if is_numbered {
            let color = if is_end { "white" } else { FOREGROUND };
            canvas.add(label(&number.to_string(), at, 11.5).set("fill", color));
        }
    }
}
