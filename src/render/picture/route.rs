//! A route over a board.

use svg::node::element::Path;

use super::canvas::{ACCENT, Canvas, FOREGROUND, Point, circle, label, stroke};
use super::cells::{CELL, center};
use crate::value::style::Style;
use crate::value::{Board, Value};

const MOST_NUMBERED: usize = 400;

/// A line through the cells, which may be none.
pub fn add(canvas: &mut Canvas, board: &Board, route: &[usize]) {
    if !route.is_empty() {
        canvas.grouped("route", |canvas| add_line(canvas, board, route));
    }
}

fn add_line(canvas: &mut Canvas, board: &Board, route: &[usize]) {
    let points: Vec<_> = route.iter().map(|&cell| center(board.shape(), cell)).collect();
    let corners: Vec<_> = points.iter().map(Point::to_string).collect();
    let data = format!("M{}", corners.join("L"));
    let has_labels = !board.contents().iter().all(Value::is_none);
    if matches!(board.style(), Style::Chess) && !has_labels && route.len() <= MOST_NUMBERED + 1 {
        canvas.add(stroke(data, ACCENT, 3.0));
        return add_numbers(canvas, &points);
    }
    // Under labels it is pale, as a highlighter is; and broad, unless it leaps and so may tangle.
    let is_leap = |[from, to]: &[Point; 2]| (*to - *from).length() > 1.5 * CELL;
    let has_leaps = points.array_windows().any(is_leap);
    let (color, width) = match board.style() {
        Style::Tiling | Style::Tiles(_) | Style::Blocks(_) => (FOREGROUND, 4.0),
        _ if has_labels => ("#f2ac8a", if has_leaps { 4.0 } else { 11.0 }),
        Style::Maze => (ACCENT, 9.0),
        _ => (ACCENT, 4.0),
    };
    canvas.add(stroke(data, color, width));
    canvas.add(circle(points[0], width + 5.0, color));
    if let [.., before, last] = points[..] {
        let ahead = (last - before).unit() * (width + 6.0);
        let wing = ahead.perpendicular();
        let back = last - ahead * 0.7;
        let head = format!("M{}L{}L{}z", last + ahead * 1.1, back + wing * 0.9, back - wing * 0.9);
        canvas.add(Path::new().set("d", head).set("fill", color));
    }
    if has_leaps && route.len() <= MOST_NUMBERED {
        add_corner_numbers(canvas, route, &points);
    }
}

/// The number of the first visit to each cell, where it hides no label.
fn add_corner_numbers(canvas: &mut Canvas, route: &[usize], points: &[Point]) {
    for (place, &at) in points.iter().enumerate() {
        if !route[..place].contains(&route[place]) {
            let corner = at - Point(0.28, 0.34) * CELL;
            canvas.add(label(&(place + 1).to_string(), corner, 10.5).set("fill", ACCENT));
        }
    }
}

fn add_numbers(canvas: &mut Canvas, points: &[Point]) {
    let ends = [points[0], points[points.len() - 1]];
    // The last number of a closed route would hide the first.
    let is_closed = ends[0] == ends[1] && points.len() > 1;
    for (number, &at) in (1..).zip(&points[..points.len() - usize::from(is_closed)]) {
        let (fill, ink) =
            if ends.contains(&at) { (ACCENT, "white") } else { ("white", FOREGROUND) };
        canvas.add(circle(at, 12.0, fill).set("stroke", ACCENT).set("stroke-width", 2));
        canvas.add(label(&number.to_string(), at, 11.5).set("fill", ink));
    }
}
