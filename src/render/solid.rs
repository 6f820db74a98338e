//! Cells in space with what they hold, and their text in layers.

use unicode_width::UnicodeWidthStr;

use super::color::Color;
use super::pieces::{colors_apart, pieces_of};
use crate::limits::{self, Stoppable};
use crate::math::space::{Dimensions, LAYER, Region, box_volume};
use crate::value::coordinates::point_of;
use crate::value::source::cell_text;
use crate::value::style::Display;
use crate::value::{Map, Value};

/// The places of the box round the cells.
const MOST_PLACES: usize = 4_000_000;
const LINE: usize = 100;
const BETWEEN_LAYERS: &str = "    ";

pub struct Solid {
    pub region: Region,
    pub dimensions: Dimensions,
    /// For each place; `none` where it is empty or no cell.
    pub contents: Vec<Value>,
}

impl Solid {
    /// `None` unless all the names are cells of one kind, and lie near enough to each other.
    pub fn of<'a>(cells: impl Iterator<Item = (&'a Value, &'a Value)> + Clone) -> Option<Self> {
        let (_, dimensions) = point_of(cells.clone().next()?.0)?;
        let point = |(name, _)| point_of(name).filter(|it| it.1 == dimensions).map(|it| it.0);
        let points: Vec<_> = cells.clone().map(point).collect::<Option<_>>()?;
        if box_volume(&points) > MOST_PLACES {
            return None;
        }
        let region = Region::of_points(&points);
        let mut contents = vec![Value::None; region.present.len()];
        for (point, (_, content)) in points.into_iter().zip(cells) {
            contents[region.at(point)?] = content.clone();
        }
        Some(Self { region, dimensions, contents })
    }

    /// For a map that is a puzzle's solution, and still has only numbers and names in its cells.
    pub fn shown_for(map: &Map) -> Option<Self> {
        let has_layers = matches!(map.display.as_deref(), Some(Display::Layers(_)));
        let is_shown = has_layers && map.values().all(Value::is_atom);
        is_shown.then(|| Self::of(map.iter()))?
    }

    /// The cells that hold each content, in the order of those.
    pub fn pieces(&self) -> Vec<Vec<u32>> {
        pieces_of(&self.contents)
    }

    /// For each place, the color of its piece.
    pub fn colors(&self) -> Vec<Option<Color>> {
        colors_apart(&self.pieces(), self.contents.len(), |cell| self.region.neighbors(cell))
    }

    /// The layers side by side, each as the rows of a board. `paint` may color the text of a
    /// place.
    pub fn text(&self, paint: impl Fn(usize, String) -> String) -> Stoppable<String> {
        let [layers, height, width] = self.region.sides;
        let text = |place: usize| {
            limits::spend(1)?;
            cell_text(self.region.present[place].then(|| &self.contents[place]))
        };
        let texts = (0..self.contents.len()).map(text).collect::<Stoppable<Vec<_>>>()?;
        let widest = texts.iter().map(|text| text.width()).max().unwrap_or(0);
        limits::reserve(widest.saturating_mul(texts.len()))?;
        let padded = |place: usize| {
            paint(place, format!("{}{} ", " ".repeat(widest - texts[place].width()), texts[place]))
        };
        let title = |layer: usize| format!("layer {}", self.region.origin[LAYER] + layer as i32);
        let row_width = width * (widest + 1);
        let layer_width = row_width.max(title(0).len()).max(title(layers - 1).len());
        let row_text = |layer: usize, row: usize| {
            let start = (layer * height + row) * width;
            (start..start + width).map(padded).collect::<String>()
                + &" ".repeat(layer_width - row_width)
        };
        let line = |parts: Vec<String>| parts.join(BETWEEN_LAYERS).trim_end().to_owned();

        let abreast = (LINE / (layer_width + BETWEEN_LAYERS.len())).max(1);
        let mut bands = Vec::new();
        for first in (0..layers).step_by(abreast) {
            let band = || first..layers.min(first + abreast);
            let mut lines = Vec::new();
            if self.dimensions == Dimensions::Three {
                lines.push(line(
                    band()
                        .map(|layer| title(layer) + &" ".repeat(layer_width - title(layer).len()))
                        .collect(),
                ));
            }
            for row in 0..height {
                limits::spend(width)?;
                lines.push(line(band().map(|layer| row_text(layer, row)).collect()));
            }
            bands.push(lines.join("\n"));
        }
        Ok(bands.join("\n\n"))
    }
}
