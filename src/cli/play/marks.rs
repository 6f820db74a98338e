//! How the cursor, the hand and a hint show on a spot. Each has brackets, so none needs color.

use super::canvas::{Area, Canvas, Pen, Target, Weight, width_of};
use crate::play::{Place, Scene, Spot};
use crate::render::color::{Color, SKY, YELLOW};

pub const GREEN: Color = [135, 215, 135];
/// No piece has either of these.
pub const HELD: Color = [175, 135, 255];
const HINT: Color = [255, 135, 215];

/// A figure without marks has `Marks::default()`.
#[derive(Clone, Copy, Default)]
pub struct Marks<'a> {
    pub scene: Option<&'a Scene>,
    pub cursor: Option<Spot>,
    pub held: &'a [Place],
    pub hinted: &'a [Spot],
}

impl Marks<'_> {
    pub fn is_target(&self, place: Place) -> bool {
        self.scene.is_some_and(|scene| scene.targets.contains(&place))
    }

    pub fn is_barred(&self, place: Place) -> bool {
        self.scene.is_some_and(|scene| scene.barred.binary_search(&place).is_ok())
    }

    pub fn is_end(&self, place: Place) -> bool {
        self.scene.is_some_and(|scene| scene.end == Some(place))
    }

    fn of(&self, spot: Spot) -> (Option<Color>, Option<[char; 2]>) {
        let place = if let Spot::Place(place) = spot { Some(place) } else { None };
        let is_held = place.is_some_and(|place| self.held.contains(&place));
        let is_here = place.is_some() && self.scene.is_some_and(|scene| scene.here == place);
        let (color, brackets) = if is_held {
            (Some(HELD), Some(['<', '>']))
        } else if self.hinted.contains(&spot) {
            (Some(HINT), Some(['*', '*']))
        } else if place.is_some_and(|place| self.is_target(place)) {
            (Some(GREEN), None)
        } else if is_here {
            (Some(SKY), Some(['(', ')']))
        } else {
            (None, None)
        };
        match self.cursor == Some(spot) {
            true if is_held => (color, Some(['{', '}'])),
            true => (color.or(Some(YELLOW)), Some(['[', ']'])),
            false => (color, brackets),
        }
    }

    /// Draws a label in the middle of an area, which is at least two wider, and makes that a spot.
    pub fn draw(&self, canvas: &mut Canvas, spot: Spot, area: Area, label: &str, pen: Pen) {
        let (color, brackets) = self.of(spot);
        let pen = color.map_or(pen, |color| Pen { weight: Weight::Bold, ..Pen::on(color) });
        canvas.fill(area, ' ', pen);
        let y = area.y + (area.height - 1) / 2;
        canvas.write(
            area.x + area.width.saturating_sub(width_of(label)).div_ceil(2),
            y,
            label,
            pen,
        );
        if let Some([left, right]) = brackets {
            canvas.put(area.x, y, left, pen);
            canvas.put(area.x + area.width - 1, y, right, pen);
        }
        if self.scene.is_some() {
            canvas.targets.push((Target::Spot(spot), area));
        }
    }

    /// The same for a label on a line, which starts at a point.
    pub fn draw_word(&self, canvas: &mut Canvas, spot: Spot, x: usize, y: usize, label: &str) {
        self.draw(canvas, spot, Area::line(x, y, width_of(label) + 2), label, Pen::PLAIN);
    }
}
