//! A sheet of paper, and the marks that all pictures share.

use std::ops::{Add, Mul, Sub};

use svg::node::element::{Circle, Path, Rectangle, Text};
use svg::{Document, Node};

use crate::render::pieces::Color;

pub const INK: &str = "#2b2b33";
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

    pub fn unit(self) -> Self {
        if self.length() > 1e-9 { self * self.length().recip() } else { Self(0.0, -1.0) }
    }

    /// A quarter turn.
    pub fn across(self) -> Self {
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
    (x * 10.0).round() / 10.0 + 0.0
}

pub fn css([red, green, blue]: Color) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

pub fn stroke(data: String, color: &str, width: f64) -> Path {
    Path::new().set("d", data).set("fill", "none").set("stroke", color).set("stroke-width", width)
}

pub fn disc(centre: Point, radius: f64, color: &str) -> Circle {
    Circle::new()
        .set("cx", rounded(centre.0))
        .set("cy", rounded(centre.1))
        .set("r", rounded(radius))
        .set("fill", color)
}

pub fn slab(corner: Point, size: Point, color: &str) -> Rectangle {
    let placed = Rectangle::new().set("x", rounded(corner.0)).set("y", rounded(corner.1));
    placed.set("width", rounded(size.0)).set("height", rounded(size.1)).set("fill", color)
}

/// Centred on a point. The crate escapes markup; what XML cannot hold at all is replaced.
pub fn label(text: &str, centre: Point, size: f64) -> Text {
    let text =
        text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), "\u{fffd}");
    Text::new(text)
        .set("x", rounded(centre.0))
        .set("y", rounded(centre.1 + size * 0.35))
        .set("font-size", rounded(size))
}

pub struct Canvas {
    marks: Vec<Box<dyn Node>>,
    least: Point,
    most: Point,
}

impl Canvas {
    pub fn new() -> Self {
        Self {
            marks: Vec::new(),
            least: Point(f64::MAX, f64::MAX),
            most: Point(f64::MIN, f64::MIN),
        }
    }

    pub fn add(&mut self, mark: impl Into<Box<dyn Node>>) {
        self.marks.push(mark.into());
    }

    /// Makes the paper large enough for all within `reach` of a point.
    pub fn cover(&mut self, Point(x, y): Point, reach: f64) {
        self.least = Point(self.least.0.min(x - reach), self.least.1.min(y - reach));
        self.most = Point(self.most.0.max(x + reach), self.most.1.max(y + reach));
    }

    pub fn finish(mut self) -> String {
        if self.least.0 > self.most.0 {
            self.cover(Point::default(), 0.0);
        }
        let (corner, size) = (
            self.least - Point(MARGIN, MARGIN),
            self.most - self.least + Point(MARGIN, MARGIN) * 2.0,
        );
        let shown = size * (LARGEST_SIDE / size.0).min(1.0);
        let paper = Document::new()
            .set("viewBox", format!("{corner} {size}"))
            .set("width", shown.0.ceil())
            .set("height", shown.1.ceil());
        let paper = paper
            .set("font-family", "system-ui, 'DejaVu Sans', sans-serif")
            .set("text-anchor", "middle")
            .set("fill", INK);
        let paper = paper
            .set("stroke-linejoin", "round")
            .set("stroke-linecap", "round")
            .add(slab(corner, size, "white"));
        format!("{}\n", self.marks.into_iter().fold(paper, Document::add))
    }
}
