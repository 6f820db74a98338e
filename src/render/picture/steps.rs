//! A path whose states are not boards: the table that it prints as.

use unicode_width::UnicodeWidthStr;

use super::canvas::{Canvas, MONOSPACE, Point, label, rectangle};
use crate::render::text::path_text;
use crate::report::Result;
use crate::value::Path;

const SIZE: f64 = 14.0;
const LETTER: f64 = SIZE * 0.61;
const ROW: f64 = 30.0;

pub fn listed(path: &Path) -> Result<Canvas> {
    let table = path_text(path)?;
    let lines: Vec<_> = table.lines().map(|line| &line[..line.floor_char_boundary(240)]).collect();
    let longest = lines.iter().map(|line| line.width()).max().unwrap_or(0);
    let width = longest as f64 * LETTER + 24.0;
    let mut canvas = Canvas::new();
    for (row, line) in lines.iter().enumerate() {
        let corner = Point(0.0, row as f64 * ROW);
        let stripe = if row % 2 == 0 { "#f6efe0" } else { "#fcfaf5" };
        canvas.add(rectangle(corner, Point(width, ROW), stripe));
        let indent = (line.len() - line.trim_start_matches(' ').len()) as f64 * LETTER;
        // SVG collapses a run of plain spaces, which would spoil the columns.
        let text = line.trim_start().replace(' ', "\u{a0}");
        let words = label(&text, corner + Point(12.0 + indent, ROW / 2.0), SIZE)
            .set("text-anchor", "start")
            .set("font-family", MONOSPACE);
        canvas.add(words);
    }
    canvas.cover(Point::default(), 0.0);
    canvas.cover(Point(width, lines.len() as f64 * ROW), 0.0);
    Ok(canvas)
}
