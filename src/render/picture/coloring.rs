//! The colors that a script asks for, and the key that says what they stand for.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::canvas::{Canvas, FOREGROUND, Point, css, rectangle, text_width};
use super::names::short_name;
use crate::limits;
use crate::math::grid::Shape;
use crate::math::word_size::clamped;
use crate::render::color::{self, Color, LADDER, ramp, rung};
use crate::render::pieces::WALL;
use crate::report::Result;
use crate::value::style::{Emphasis, Marks};
use crate::value::{Board, Map, Value, expected, number};

/// Values are written in colored cells only on a board of so many places.
const MOST_WRITTEN: usize = 400;
const MOST_IN_KEY: usize = 18;
/// More shades than these could not be told apart, and each costs a path.
const SHADES: f64 = 63.0;
const KEY_SIZE: f64 = 14.0;

pub struct Coloring {
    /// By what a cell holds, or by a vertex.
    colors: IndexMap<Value, Color, FxBuildHasher>,
    /// Where a script names cells, by their rows and columns from 0.
    of_cells: FxHashMap<(usize, usize), Color>,
    /// Whether the colors run from the first value to the last, too many to list.
    is_scale: bool,
    /// Whether the cells hold at most two values, which the colors tell apart.
    says_all: bool,
}

/// A color of CSS, or the number of one on the `LADDER`, from 0.
fn read_color(written: &Value) -> Result<Color> {
    let color = match *written {
        Value::Int(number @ 0..) => LADDER.get(clamped(number as u64)).copied(),
        _ => written.as_str().and_then(color::parse),
    };
    color.ok_or_else(|| {
        expected("a color", written).hint(
            "write a name such as \"red\", a code such as \"#1e90ff\", or a number from 0 to 8",
        )
    })
}

/// Where each of some numbers in order lies, from 0 at the first to 1 at the last; `None` if they
/// are not all finite numbers.
fn fractions(values: &[&Value]) -> Option<Vec<f64>> {
    let least = number::nearest_float(values.first()?)?;
    let span = number::nearest_float(values.last()?)? - least;
    if !span.is_normal() {
        return None;
    }
    values.iter().map(|value| Some((number::nearest_float(value)? - least) / span)).collect()
}

impl Coloring {
    /// Greater values are darker.
    pub fn by_value<'a>(values: impl Iterator<Item = &'a Value>) -> Result<Self> {
        let mut distinct = IndexSet::<_, FxBuildHasher>::default();
        for value in values.filter(|value| !value.is_none()) {
            limits::spend(1)?;
            distinct.insert(value);
        }
        distinct.sort_unstable();
        let values: Vec<_> = distinct.into_iter().collect();
        let count = values.len();
        let colors: Vec<_> = if count <= LADDER.len() {
            (0..count).map(|rank| rung(rank, count)).collect()
        } else {
            let by_rank = || (0..count).map(|rank| rank as f64 / (count - 1) as f64).collect();
            let shade = |fraction: f64| ramp((fraction * SHADES).round() / SHADES);
            fractions(&values).unwrap_or_else(by_rank).into_iter().map(shade).collect()
        };
        let colors = values.into_iter().cloned().zip(colors).collect();
        Ok(Self {
            colors,
            of_cells: FxHashMap::default(),
            is_scale: count > MOST_IN_KEY,
            says_all: count <= 2,
        })
    }

    /// A key of the map that is none of the `values` may be a cell of one of the `boards`.
    pub fn given<'a>(
        map: &Map,
        values: impl Iterator<Item = &'a Value>,
        boards: &[&Board],
    ) -> Result<Self> {
        let mut colors = IndexMap::<_, _, FxBuildHasher>::default();
        for (key, written) in map.iter() {
            limits::spend(1)?;
            colors.insert(key.clone(), read_color(written)?);
        }
        let mut is_met = vec![false; colors.len()];
        let mut kinds = Vec::new();
        for value in values {
            limits::spend(1)?;
            if let Some(place) = colors.get_index_of(value) {
                is_met[place] = true;
            }
            if kinds.len() <= 2 && !value.is_none() && !kinds.contains(&value) {
                kinds.push(value);
            }
        }
        let mut of_cells = FxHashMap::default();
        let mut is_met = is_met.into_iter();
        colors.retain(|key, color| {
            let is_value = is_met.next() == Some(true);
            let position = |board: &&Board| Some(board.shape().position(board.find(key).ok()??));
            if !is_value && let Some(position) = boards.iter().find_map(position) {
                of_cells.insert(position, *color);
            }
            is_value
        });
        // What stands for nothing needs no color to be understood.
        let is_told = |value: &&Value| {
            colors.contains_key(*value) || matches!(value, Value::Int(0) | Value::False)
        };
        let says_all = kinds.len() <= 2
            && kinds.iter().all(is_told)
            && of_cells.is_empty()
            && !colors.is_empty();
        Ok(Self { colors, of_cells, is_scale: false, says_all })
    }

    pub fn is_empty(&self) -> bool {
        self.colors.is_empty() && self.of_cells.is_empty()
    }

    pub fn of_value(&self, value: &Value) -> Option<Color> {
        self.colors.get(value).copied()
    }

    /// That of a cell with this content.
    pub fn of_place(&self, shape: &Shape, cell: usize, content: &Value) -> Option<Color> {
        let named = self.of_cells.get(&shape.position(cell)).copied();
        named.or_else(|| self.of_value(content))
    }

    /// Whether the cells show their values too. If not, a key does.
    pub fn is_written(&self, board: &Board) -> bool {
        !self.says_all && board.contents().len() <= MOST_WRITTEN
    }

    /// Adds the key below a picture, unless the values are too many to list.
    pub fn add_key(&self, canvas: &mut Canvas) {
        let size = KEY_SIZE * canvas.enlargement();
        let start = canvas.corner() + Point(size, canvas.size().1 + 1.5 * size);
        if self.is_scale {
            return self.add_scale(canvas, start, size);
        }
        if self.colors.len() > MOST_IN_KEY {
            return;
        }
        let room = canvas.size().0.max(14.0 * size);
        let mut at = start;
        for (value, &color) in &self.colors {
            let name = short_name(value);
            let width = text_width(&name, size) + 2.8 * size;
            if at.0 > start.0 && at.0 - start.0 + width > room {
                at = Point(start.0, at.1 + 1.6 * size);
            }
            let swatch = rectangle(at - Point(0.0, size / 2.0), Point(size, size), &css(color));
            canvas.add(swatch.set("stroke", FOREGROUND).set("stroke-width", (size / 14.0).round()));
            canvas.write_from(&name, at + Point(1.4 * size, 0.0), size);
            at.0 += width;
        }
    }

    fn add_scale(&self, canvas: &mut Canvas, start: Point, size: f64) {
        const STEPS: u8 = 24;
        let Some(((least, _), (most, _))) = self.colors.first().zip(self.colors.last()) else {
            return;
        };
        let least = short_name(least);
        canvas.write_from(&least, start, size);
        let mut at = start + Point(text_width(&least, size) + size / 2.0, -size / 2.0);
        for step in 0..=STEPS {
            let color = ramp(f64::from(step) / f64::from(STEPS));
            // Each is wider than its step, so that no seam shows.
            canvas.add(rectangle(at, Point(size * 0.5, size), &css(color)));
            at.0 += size * 0.4;
        }
        canvas.write_from(&short_name(most), at + Point(size, size) * 0.5, size);
    }
}

/// Gives the marked cells or vertices their colors.
pub fn paint_marks(marks: &Marks, colors: &mut [Option<Color>]) {
    const CLASSES: [Color; 5] = [color::ORANGE, color::SKY, color::TEAL, color::YELLOW, color::RED];
    for (class, &own) in marks.classes.iter().zip(CLASSES.iter().cycle()) {
        for &place in class {
            colors[place as usize] =
                Some(if marks.emphasis == Emphasis::Black { WALL } else { own });
        }
    }
}
