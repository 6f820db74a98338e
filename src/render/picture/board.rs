//! Boards: chequered, tiled in colour or walled as a maze, with their pieces and a route over them.

use std::collections::BTreeMap;
use std::fmt::Write;

use svg::Node;
use svg::node::element::Path;
use unicode_width::UnicodeWidthStr;

use super::canvas::{ACCENT, Canvas, INK, Point, css, disc, label, stroke};
use super::within;
use crate::limits;
use crate::math::grid::Shape;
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
    (0..shape.present.len()).filter(|&cell| !shape.present[cell]).filter(is_between).count()
        > shape.area() / 6
}

/// Fills the cells, and draws a line between neighbours that are not `joined` and around the
/// outside.
pub fn ground(
    shape: &Shape,
    color: impl Fn(usize) -> Option<Color>,
    joined: impl Fn(usize, usize) -> bool,
) -> Result<Canvas> {
    let (mut canvas, mut fills, mut lines) =
        (Canvas::new(), BTreeMap::<_, String>::new(), String::new());
    canvas.cover(Point::default(), 0.0);
    canvas.cover(Point(shape.width as f64, shape.height as f64) * CELL, 0.0);
    for cell in 0..shape.present.len() {
        limits::spend(16)?;
        let (middle, half) = (centre(shape, cell), CELL / 2.0);
        // Neighbours in a row that have one colour are filled together.
        if let Some(own) = color(cell)
            .filter(|&own| cell.is_multiple_of(shape.width) || color(cell - 1) != Some(own))
        {
            let rest_of_row = cell..(cell + 1).next_multiple_of(shape.width);
            let width =
                rest_of_row.take_while(|&next| color(next) == Some(own)).count() as f64 * CELL;
            let _ = write!(
                fills.entry(own).or_default(),
                "M{}h{width}v{CELL}h-{width}z",
                middle - Point(half, half)
            );
        }
        for (down, right) in
            crate::math::grid::ORTHOGONAL.into_iter().filter(|_| shape.present[cell])
        {
            let out = Point(right.into(), down.into()) * half;
            if shape
                .step(cell, (down, right))
                .is_none_or(|other| other > cell && !joined(cell, other))
            {
                let _ = write!(
                    lines,
                    "M{}L{}",
                    middle + out + out.across(),
                    middle + out - out.across()
                );
            }
        }
    }
    for (color, data) in fills {
        canvas.add(
            Path::new().set("d", data).set("fill", css(color)).set("shape-rendering", "crispEdges"),
        );
    }
    canvas.add(stroke(lines, INK, 2.0));
    Ok(canvas)
}

pub fn piece(style: &Style, content: &Value, at: Point) -> Box<dyn Node> {
    let text = style.label(content);
    match style {
        Style::Pegs => {
            Box::new(disc(at, CELL * 0.32, "#7a2f20").set("stroke", INK).set("stroke-width", 1.5))
        }
        Style::Chessmen => Box::new(label(&text, at, CELL * 0.85)),
        _ => {
            Box::new(label(&text, at, (CELL * 1.35 / text.width().max(1) as f64).min(CELL * 0.42)))
        }
    }
}

pub fn still(board: &Board, route: &[usize]) -> Result<Canvas> {
    let (shape, contents, style) = (board.shape(), board.contents(), Style::of(board));
    within(contents.len(), 5_000_000, "cells")?;
    let (is_tiling, is_maze) =
        (matches!(style, Style::Regions(_)), matches!(style, Style::Labels) && is_maze(shape));
    let is_plain = is_maze || (!is_tiling && contents.len() > MOST_CHEQUERED);
    let color = |cell: usize| match shape.present[cell] {
        true if is_plain => Some(FLOOR),
        false if is_maze => Some(WALL),
        _ => style.color(board, cell),
    };
    let mut canvas = ground(shape, color, |a, b| !is_tiling || contents[a] == contents[b])?;
    let filled = || shape.cells().filter(|&cell| !contents[cell].is_none());
    if !is_tiling {
        within(filled().count(), 250_000, "pieces")?;
        filled().for_each(|cell| canvas.add(piece(&style, &contents[cell], centre(shape, cell))));
    } else if filled().all(|cell| contents[cell].as_str().is_some()) {
        let mut seen = rustc_hash::FxHashSet::default();
        filled()
            .filter(|&cell| seen.insert(&contents[cell]))
            .for_each(|cell| canvas.add(piece(&style, &contents[cell], centre(shape, cell))));
    }
    if let (Some(&first), Some(&last)) = (route.first(), route.last()) {
        let line: Vec<_> = route.iter().map(|&cell| centre(shape, cell).to_string()).collect();
        canvas.add(stroke(
            format!("M{}", line.join("L")),
            ACCENT,
            if is_maze { 12.0 } else { 3.5 },
        ));
        let stops =
            if first == last && route.len() > 1 { &route[..route.len() - 1] } else { route };
        let is_numbered = !is_maze && stops.len() <= MOST_NUMBERED;
        for (number, &cell) in
            (1..).zip(stops).filter(|&(_, &cell)| is_numbered || cell == first || cell == last)
        {
            let (at, is_end) = (centre(shape, cell), cell == first || cell == last);
            canvas.add(
                disc(at, 12.0, if is_end { ACCENT } else { "white" })
                    .set("stroke", ACCENT)
                    .set("stroke-width", 2),
            );
            if is_numbered {
                canvas.add(
                    label(&number.to_string(), at, 11.5)
                        .set("fill", if is_end { "white" } else { INK }),
                );
            }
        }
    }
    Ok(canvas)
}
