//! An SVG document that grows to fit, and the shapes that all pictures share.

use std::ops::{Add, Mul, Sub};

use svg::node::element::{Circle, Group, Path, Rectangle, Text};
use svg::{Document, Node};
use unicode_width::UnicodeWidthChar;

use crate::render::color::Color;

pub const FOREGROUND: &str = "#2b2b33";
pub const ACCENT: &str = "#c2272d";
/// For what is there to be looked up, such as coordinates.
pub const MUTED: &str = "#6b6f7b";
pub const MONOSPACE: &str = "ui-monospace, 'DejaVu Sans Mono', monospace";
const MARGIN: f64 = 16.0;
const LARGEST_SIDE: f64 = 1200.0;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Point(pub f64, pub f64);

impl Point {
    pub fn at_angle(angle: f64) -> Self {
        Self(angle.cos(), angle.sin())
    }

    /// Of one point or more.
    pub fn mean(points: impl ExactSizeIterator<Item = Self>) -> Self {
        let share = (points.len() as f64).recip();
        points.fold(Self::default(), Add::add) * share
    }

    pub fn to_array(self) -> [f64; 2] {
        [rounded(self.0), rounded(self.1)]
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

pub fn filled(data: String, color: Color) -> Path {
    Path::new().set("d", data).set("fill", css(color))
}

pub fn circle(center: Point, radius: f64, color: &str) -> Circle {
    Circle::new()
        .set("cx", rounded(center.0))
        .set("cy", rounded(center.1))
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

/// Centered on a point. The crate escapes markup; what XML cannot hold at all is replaced.
pub fn label(text: &str, center: Point, size: f64) -> Text {
    let text =
        text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), "\u{fffd}");
    // `y` is the baseline, which lies below the middle of the letters.
    Text::new(text)
        .set("x", rounded(center.0))
        .set("y", rounded(center.1 + size * 0.35))
        .set("font-size", rounded(size))
}

/// Fonts differ, so this is a little more than most need.
pub fn text_width(text: &str, size: f64) -> f64 {
    let in_ems = |letter: char| match letter {
        ' ' | ',' | '.' | ':' | ';' | '\'' | 'i' | 'j' | 'l' => 0.32,
        'f' | 'r' | 't' | '(' | ')' | '[' | ']' | '-' | '/' | 'I' => 0.41,
        'm' | 'w' | 'M' | 'W' => 0.97,
        _ if letter.is_uppercase() => 0.75,
        _ => 0.64 * letter.width().unwrap_or(1) as f64,
    };
    text.chars().map(in_ems).sum::<f64>() * size
}

/// In lines of at most this width, unless a word is longer. A cell such as `[1, 2]` is one word.
pub fn wrapped(text: &str, size: f64, width: f64) -> Vec<String> {
    let mut lines = Vec::new();
    for paragraph in text.lines() {
        let mut line = String::new();
        let words: Vec<_> = paragraph.split_whitespace().collect();
        let opens_cell =
            |word: &str| word.starts_with('[') && word.ends_with(',') && !word.contains(']');
        for word in words.chunk_by(|word, _| opens_cell(word)).map(|parts| parts.join(" ")) {
            if !line.is_empty() && text_width(&line, size) + text_width(&word, size) >= width {
                lines.push(std::mem::take(&mut line));
            }
            line.extend([if line.is_empty() { "" } else { " " }, &word]);
        }
        lines.push(line);
    }
    lines
}

#[derive(Clone)]
pub struct Canvas {
    elements: Vec<Box<dyn Node>>,
    /// The corners of the bounding box, once anything is covered.
    bounds: Option<[Point; 2]>,
    /// How deeply other pictures are placed within it.
    pub depth: usize,
    /// If it is the picture of one graph: where the vertices are, and how large.
    pub vertices: Vec<Point>,
    pub vertex_radius: f64,
}

impl Canvas {
    pub fn new() -> Self {
        Self {
            elements: Vec::new(),
            bounds: None,
            depth: 0,
            vertices: Vec::new(),
            vertex_radius: 0.0,
        }
    }

    pub fn add(&mut self, element: impl Into<Box<dyn Node>>) {
        self.elements.push(element.into());
    }

    /// Makes the picture large enough for all within `reach` of a point.
    pub fn cover(&mut self, point: Point, reach: f64) {
        self.cover_box(point, Point(reach, reach));
    }

    fn cover_box(&mut self, middle: Point, reach: Point) {
        let [low, high] = [middle - reach, middle + reach];
        let [least, most] = self.bounds.unwrap_or([low, high]);
        let least = Point(least.0.min(low.0), least.1.min(low.1));
        let most = Point(most.0.max(high.0), most.1.max(high.1));
        self.bounds = Some([least, most]);
    }

    /// Adds centered text, and makes room for it.
    pub fn write(&mut self, text: &str, center: Point, size: f64, color: &str) {
        self.add(label(text, center, size).set("fill", color));
        self.cover_box(center, Point(text_width(text, size), size * 1.2) * 0.5);
    }

    /// The same for text that starts at a point.
    pub fn write_from(&mut self, text: &str, start: Point, size: f64) {
        self.add(label(text, start, size).set("text-anchor", "start"));
        let reach = Point(text_width(text, size), size * 1.2) * 0.5;
        self.cover_box(start + Point(reach.0, 0.0), reach);
    }

    /// The top left one.
    pub fn corner(&self) -> Point {
        self.bounds.map_or(Point::default(), |[least, _]| least)
    }

    pub fn size(&self) -> Point {
        self.bounds.map_or(Point::default(), |[least, most]| most - least)
    }

    /// A large picture is shown smaller, so what is written beside it must be so many times larger.
    pub fn enlargement(&self) -> f64 {
        (self.size().0 / 900.0).max(1.0)
    }

    /// Adds another picture, with its top left corner at a point.
    pub fn place(&mut self, other: Self, corner: Point) {
        self.depth = self.depth.max(other.depth + 1);
        self.cover(corner, 0.0);
        self.cover(corner + other.size(), 0.0);
        let shift = format!("translate({})", corner - other.corner());
        self.add(other.elements.into_iter().fold(Group::new().set("transform", shift), Group::add));
    }

    /// Puts what `draw` adds into a group, by whose class a page can find it.
    pub fn grouped(&mut self, class: &str, draw: impl FnOnce(&mut Self)) {
        let first = self.elements.len();
        draw(self);
        let group = self.elements.drain(first..).fold(Group::new().set("class", class), Group::add);
        self.add(group);
    }

    /// The top left corner and the size of the whole, with its margin.
    pub fn view(&self) -> [Point; 2] {
        let margin = Point(MARGIN, MARGIN) * self.enlargement();
        [self.corner() - margin, self.size() + margin * 2.0]
    }

    pub fn finish(self) -> String {
        let [corner, size] = self.view();
        let shown = size * (LARGEST_SIDE / size.0).min(1.0);
        let document = Document::new()
            .set("viewBox", format!("{corner} {size}"))
            .set("width", shown.0.ceil())
            .set("height", shown.1.ceil())
            .set("font-family", "system-ui, 'DejaVu Sans', sans-serif")
            .set("text-anchor", "middle")
            .set("fill", FOREGROUND)
            .set("stroke-linejoin", "round")
            .set("stroke-linecap", "round")
            .add(rectangle(corner, size, "white"));
        format!("{}\n", self.elements.into_iter().fold(document, Document::add))
    }
}
