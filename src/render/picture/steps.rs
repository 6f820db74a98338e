//! A path whose states are not boards: the table that it prints as.

use crate::report::Result;
use unicode_width::UnicodeWidthStr;

use super::canvas::{Canvas, Point, label, slab};
use crate::render::text::path_text;
use crate::value::Path;

const SIZE: f64 = 14.0;
const LETTER: f64 = SIZE * 0.61;
const ROW: f64 = 30.0;

pub fn listed(path: &Path) -> Result<Canvas> {
    let (mut canvas, table) = (Canvas::new(), path_text(path)?);
    let lines: Vec<_> = table.lines().map(|line| &line[..line.floor_char_boundary(240)]).collect();
    let width = lines.iter().map(|line| line.width()).max().unwrap_or(0) as f64 * LETTER + 24.0;
    for (row, line) in lines.iter().enumerate() {
        let corner = Point(0.0, row as f64 * ROW);
        canvas.add(slab(
            corner,
            Point(width, ROW),
            if row % 2 == 0 { "#f6efe0" } else { "#fcfaf5" },
        ));
        let indent = (line.len() - line.trim_start_matches(' ').len()) as f64 * LETTER;
        let words = label(
            &line.trim_start().replace(' ', "\u{a0}"),
            corner + Point(12.0 + indent, ROW / 2.0),
            SIZE,
        );
        canvas.add(
            words
                .set("text-anchor", "start")
                .set("font-family", "ui-monospace, 'DejaVu Sans Mono', monospace"),
        );
    }
    canvas.cover(Point::default(), 0.0);
    canvas.cover(Point(width, lines.len() as f64 * ROW), 0.0);
    Ok(canvas)
}
