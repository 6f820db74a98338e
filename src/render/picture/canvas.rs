//! An SVG document that grows to fit, and the shapes that all pictures share.

use std::ops::{Add, Mul, Sub};

use svg::node::element::{Circle, Path, Rectangle, Text};
use svg::{Document, Node};

use crate::render::pieces::Color;

pub const FOREGROUND: &str = "#2b2b33";
pub const ACCENT: &str = "#c2272d";
const MARGIN: f64 = 16.0;
const LARGEST_SIDE: f64 = 1200.0;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Point(pub f64, pub f64);

impl Point {
    pub fn at_angle(angle: f64) -> Self {
        Self(angle.cos(), angle.sin())
    }

    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    pub fn dot(self, other: Self) -> f64 {
        self.0 * other.0 + self.1 * other.1
    }

    /// The same direction with length 1, or upwards if it has none.
    pub fn unit(self) -> Self {
        if self.length() > 1e-9 { self * self.length().recip() } else { Self(0.0, -1.0) }
    }

    /// A quarter turn.
    pub fn perpendicular(self) -> Self {
        Self(self.1, -self.0)
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + other * -1.0
    }
}

impl Mul<f64> for Point {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self(self.0 * factor, self.1 * factor)
    }
}

impl std::fmt::Display for Point {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{} {}", rounded(self.0), rounded(self.1))
    }
}

pub fn rounded(x: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (x * 10.0).round() / 10.0 + 0.0
}

pub fn css([red, green, blue]: Color) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

pub fn stroke(data: String, color: &str, width: f64) -> Path {
    Path::new().set("d", data).set("fill", "none").set("stroke", color).set("stroke-width", width)
}

pub fn circle(centre: Point, radius: f64, color: &str) -> Circle {
    Circle::new()
        .set("cx", rounded(centre.0))
        .set("cy", rounded(centre.1))
        .set("r", rounded(radius))
        .set("fill", color)
}

pub fn rectangle(corner: Point, size: Point, color: &str) -> Rectangle {
    Rectangle::new()
        .set("x", rounded(corner.0))
        .set("y", rounded(corner.1))
        .set("width", rounded(size.0))
        .set("height", rounded(size.1))
        .set("fill", color)
}

/// Centred on a point. The crate escapes markup; what XML cannot hold at all is replaced.
pub fn label(text: &str, centre: Point, size: f64) -> Text {
    let text =
        text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), "\u{fffd}");
    // `y` is the baseline, which lies below the middle of the letters.
    Text::new(text)
        .set("x", rounded(centre.0))
        .set("y", rounded(centre.1 + size * 0.35))
        .set("font-size", rounded(size))
}

pub struct Canvas {
    elements: Vec<Box<dyn Node>>,
    /// The corners of the bounding box.
    least: Point,
    most: Point,
}

impl Canvas {
    pub fn new() -> Self {
        Self {
            elements: Vec::new(),
            least: Point(f64::MAX, f64::MAX),
            most: Point(f64::MIN, f64::MIN),
        }
    }

    pub fn add(&mut self, element: impl Into<Box<dyn Node>>) {
        self.elements.push(element.into());
    }

    /// Makes the picture large enough for all within `reach` of a point.
    pub fn cover(&mut self, Point(x, y): Point, reach: f64) {
        self.least = Point(self.least.0.min(x - reach), self.least.1.min(y - reach));
        self.most = Point(self.most.0.max(x + reach), self.most.1.max(y + reach));
    }

    pub fn finish(mut self) -> String {
        let is_empty = self.least.0 > self.most.0;
        if is_empty {
            self.cover(Point::default(), 0.0);
        }
        let margin = Point(MARGIN, MARGIN);
        let corner = self.least - margin;
        let size = self.most - self.least + margin * 2.0;
        let shown = size * (LARGEST_SIDE / size.0).min(1.0);
        let mut document = Document::new()
            .set("viewBox", format!("{corner} {size}"))
            .set("width", shown.0.ceil())
            .set("height", shown.1.ceil())
            .set("font-family", "system-ui, 'DejaVu Sans', sans-serif")
            .set("text-anchor", "middle")
            .set("fill", FOREGROUND)
            .set("stroke-linejoin", "round")
            .set("stroke-linecap", "round")
            .add(rectangle(corner, size, "white"));
        for element in self.elements {
            document = document.add(element);
        }
        format!("{document}\n")
    }
}
