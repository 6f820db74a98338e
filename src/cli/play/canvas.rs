//! Characters in colors, on a grid that grows to fit, with the areas that can be pointed at.

use std::fmt::Write;

use crossterm::event::KeyCode;
use unicode_normalization::UnicodeNormalization;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::play::Spot;
use crate::render::color::{Color, ink_on};
use crate::render::terminal::color_code;
use crate::report::{Look, visible};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Weight {
    #[default]
    Normal,
    Bold,
    Faint,
}

/// Where a color is `None`, the terminal's own stands.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Pen {
    pub ink: Option<Color>,
    pub ground: Option<Color>,
    pub weight: Weight,
}

impl Pen {
    pub const PLAIN: Self = Self { ink: None, ground: None, weight: Weight::Normal };
    pub const BOLD: Self = Self { weight: Weight::Bold, ..Self::PLAIN };
    pub const FAINT: Self = Self { weight: Weight::Faint, ..Self::PLAIN };

    pub fn on(ground: Color) -> Self {
        Self { ink: Some(ink_on(ground)), ground: Some(ground), weight: Weight::Normal }
    }

    pub fn in_color(ink: Color) -> Self {
        Self { ink: Some(ink), ..Self::BOLD }
    }

    fn escape_code(self) -> String {
        let mut code = match self.weight {
            Weight::Normal => "\x1b[0",
            Weight::Bold => "\x1b[0;1",
            Weight::Faint => "\x1b[0;2",
        }
        .to_owned();
        for (which, color) in [(38, self.ink), (48, self.ground)] {
            if let Some(color) = color {
                let _ = write!(code, ";{which};5;{}", color_code(color));
            }
        }
        code + "m"
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Area {
    pub x: usize,
    pub y: usize,
    pub width: usize,
    pub height: usize,
}

impl Area {
    pub fn line(x: usize, y: usize, width: usize) -> Self {
        Self { x, y, width, height: 1 }
    }

    pub fn holds(self, x: usize, y: usize) -> bool {
        (self.x..self.x + self.width).contains(&x) && (self.y..self.y + self.height).contains(&y)
    }
}

/// What a click stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Spot(Spot),
    Key(KeyCode),
}

#[derive(Clone, Copy, PartialEq)]
struct Cell {
    /// `None` is the second half of a wide character.
    character: Option<char>,
    pen: Pen,
}

const BLANK: Cell = Cell { character: Some(' '), pen: Pen::PLAIN };

#[derive(Default)]
pub struct Canvas {
    rows: Vec<Vec<Cell>>,
    pub targets: Vec<(Target, Area)>,
}

/// As it is drawn: on one line, and unable to give orders to the terminal.
pub fn printable(text: &str) -> String {
    visible(text).replace(['\n', '\t'], " ").nfc().collect()
}

pub fn width_of(text: &str) -> usize {
    printable(text).width()
}

impl Canvas {
    pub fn width(&self) -> usize {
        self.rows.iter().map(Vec::len).max().unwrap_or(0)
    }

    pub fn height(&self) -> usize {
        self.rows.len()
    }

    fn set(&mut self, x: usize, y: usize, cell: Cell) {
        if self.rows.len() <= y {
            self.rows.resize(y + 1, Vec::new());
        }
        let row = &mut self.rows[y];
        if row.len() <= x {
            row.resize(x + 1, BLANK);
        }
        row[x] = cell;
    }

    pub fn put(&mut self, x: usize, y: usize, character: char, pen: Pen) {
        self.set(x, y, Cell { character: Some(character), pen });
    }

    /// Gives the column after it.
    pub fn write(&mut self, mut x: usize, y: usize, text: &str, pen: Pen) -> usize {
        for character in printable(text).chars() {
            let width = character.width().unwrap_or(0);
            for half in 0..width {
                self.set(x + half, y, Cell { character: (half == 0).then_some(character), pen });
            }
            x += width;
        }
        x
    }

    pub fn fill(&mut self, area: Area, character: char, pen: Pen) {
        for y in area.y..area.y + area.height {
            for x in area.x..area.x + area.width {
                self.put(x, y, character, pen);
            }
        }
    }

    pub fn place(&mut self, other: &Self, x: usize, y: usize) {
        let whole = Area { x: 0, y: 0, width: other.width(), height: other.height() };
        self.place_part(other, whole, x, y);
    }

    /// Copies the part of another canvas that is seen through a window.
    pub fn place_part(&mut self, other: &Self, window: Area, x: usize, y: usize) {
        for (down, row) in other.rows.iter().skip(window.y).take(window.height).enumerate() {
            for (right, &cell) in row.iter().skip(window.x).take(window.width).enumerate() {
                self.set(x + right, y + down, cell);
            }
        }
        for &(target, area) in other.targets.iter().filter(|(_, it)| window.holds(it.x, it.y)) {
            let moved = Area { x: area.x - window.x + x, y: area.y - window.y + y, ..area };
            self.targets.push((target, moved));
        }
    }

    /// What can be picked, in the order in which it was drawn.
    pub fn spots(&self) -> impl Iterator<Item = (Spot, Area)> {
        self.targets.iter().filter_map(|&(target, area)| match target {
            Target::Spot(spot) => Some((spot, area)),
            Target::Key(_) => None,
        })
    }

    pub fn area_of(&self, spot: Spot) -> Option<Area> {
        self.targets.iter().find(|(it, _)| *it == Target::Spot(spot)).map(|(_, area)| *area)
    }

    /// Each row, cut to a width.
    pub fn lines(&self, look: Look, width: usize) -> Vec<String> {
        self.rows.iter().map(|row| line(&row[..row.len().min(width)], look)).collect()
    }
}

fn line(cells: &[Cell], look: Look) -> String {
    let mut text = String::new();
    let mut pen = Pen::PLAIN;
    let mut is_half_drawn = false;
    for (x, cell) in cells.iter().enumerate() {
        if std::mem::take(&mut is_half_drawn) {
            continue;
        }
        if look == Look::Colored && cell.pen != pen {
            pen = cell.pen;
            text += &pen.escape_code();
        }
        // Half of a wide character may have been cut off or drawn over.
        let is_wide = cell.character.is_some_and(|it| it.width() == Some(2));
        is_half_drawn = is_wide && cells.get(x + 1).is_some_and(|next| next.character.is_none());
        text.push(cell.character.filter(|_| is_half_drawn == is_wide).unwrap_or(' '));
    }
    if pen != Pen::PLAIN {
        text += &Pen::PLAIN.escape_code();
    }
    text.trim_end().to_owned()
}
