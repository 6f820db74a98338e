//! A plot in characters. Lines and crowds of points are drawn in Braille, which has 2 by 4 dots to
//! a character; a few points get a sign each.

use unicode_width::UnicodeWidthStr;

use super::raster::place;
use super::{Axis, Drawn, Plot, Raster, Series};
use crate::limits::{self, Stoppable};
use crate::render::braille::Braille;
use crate::render::grid::table;

const COLUMNS: usize = 64;
const ROWS: usize = 16;
const SIGNS: [char; 8] = ['●', '×', '○', '+', '■', '△', '*', '◇'];
/// A single series with more points is drawn in Braille.
const MOST_SIGNS: usize = 64;

fn braille(dots: &Raster, row: usize, column: usize) -> char {
    let mut braille = Braille::default();
    for down in 0..4 {
        for right in 0..2 {
            if dots.has([(2 * column + right) as i32, (4 * row + down) as i32]) {
                braille.raise(down, right);
            }
        }
    }
    braille.character()
}

fn sign(series: usize) -> char {
    SIGNS.get(series).copied().unwrap_or_else(|| char::from(b'a' + (series - SIGNS.len()) as u8))
}

/// An axis across the page, and below it those of its numbers that have room.
fn foot(axis: &Axis, margin: usize) -> [String; 2] {
    let mut rule = vec!['─'; COLUMNS];
    let mut numbers = String::new();
    for tick in axis.ticks(7) {
        let column = place(tick.fraction, COLUMNS);
        rule[column] = '┬';
        let start = (margin + column).saturating_sub(tick.text.width() / 2);
        if numbers.is_empty() || start > numbers.width() {
            numbers += &" ".repeat(start - numbers.width());
            numbers += &tick.text;
        }
    }
    [format!("{}└{}", " ".repeat(margin - 1), String::from_iter(rule)), numbers]
}

impl Plot {
    pub fn characters(&self) -> Stoppable<String> {
        if self.drawn == Drawn::Bars {
            return Ok(self.bars());
        }
        let mut labels = vec![String::new(); ROWS];
        for tick in self.axes[1].ticks(ROWS / 3 + 1) {
            labels[place(1.0 - tick.fraction, ROWS)] = tick.text;
        }
        let margin = labels.iter().map(|label| label.width()).max().unwrap_or(0);
        let mut lines = Vec::new();
        for (label, row) in labels.iter().zip(self.field()?) {
            let rule = if label.is_empty() { '│' } else { '┤' };
            lines.push(format!("{label:>margin$} {rule}{}", String::from_iter(row)));
        }
        lines.extend(foot(&self.axes[0], margin + 2));
        let entry =
            |(number, series): (usize, &Series)| format!("{} {}", sign(number), series.name);
        let legend: Vec<_> = self.series.iter().enumerate().map(entry).collect();
        if self.series.iter().any(|series| !series.name.is_empty()) {
            lines.extend(legend.chunks(4).map(|row| " ".repeat(margin + 2) + &row.join("   ")));
        }
        Ok(lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n"))
    }

    /// The rows between the axes.
    fn field(&self) -> Stoppable<Vec<Vec<char>>> {
        let has_signs = self.series.len() > 1 || self.series[0].len() <= MOST_SIGNS;
        let mut dots = Raster::new(2 * COLUMNS, 4 * ROWS);
        for run in self.series.iter().flat_map(|series| &series.runs) {
            let mut last = None;
            for &point in run {
                limits::spend(1)?;
                let pixel = dots.pixel(self.position(point));
                if self.drawn == Drawn::Lines {
                    dots.line(last.unwrap_or(pixel), pixel);
                } else if !has_signs {
                    dots.paint(pixel);
                }
                last = Some(pixel);
            }
        }
        let row = |row| (0..COLUMNS).map(|column| braille(&dots, row, column)).collect();
        let mut field: Vec<Vec<_>> = (0..ROWS).map(row).collect();
        for (number, series) in self.series.iter().enumerate().filter(|_| has_signs) {
            for [across, down] in series.points().map(|point| self.position(point)) {
                field[place(down, ROWS)][place(across, COLUMNS)] = sign(number);
            }
        }
        Ok(field)
    }

    /// They lie on their sides, each after its name, above the numbers' axis.
    fn bars(&self) -> String {
        let numbers = &self.axes[1];
        let names = self.axes[0].names();
        let base = place(numbers.fraction(self.base()), COLUMNS);
        let mut rows: Vec<_> =
            names.iter().map(|name| vec![name.clone(), "│".to_owned()]).collect();
        for [x, y] in self.series[0].points() {
            let end = place(numbers.fraction(y), COLUMNS);
            let length = if y == self.base() { 0 } else { end.abs_diff(base) + 1 };
            rows[x as usize - 1][1] += &(" ".repeat(end.min(base)) + &"█".repeat(length));
        }
        let margin = names.iter().map(|name| name.width()).max().unwrap_or(0) + 3;
        format!("{}\n{}", table(&rows), foot(numbers, margin).join("\n"))
    }
}
