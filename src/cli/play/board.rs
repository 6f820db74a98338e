//! A board on the terminal, as large as there is room for, with its coordinates.

use super::canvas::{Area, Canvas, Pen, Weight, width_of};
use super::marks::{HELD, Marks};
use crate::play::{Place, Spot};
use crate::render::color::{self, Color};
use crate::render::pieces::{self, clipped};
use crate::render::terminal::cell_colors;
use crate::report::Look;
use crate::value::Board;
use crate::value::style::Style;

const LONGEST_LABEL: usize = 8;
const WOOD: Color = [226, 200, 162];
/// By the arms that they have: 1 for up, 2 for down, 4 for left and 8 for right.
const LIGHT_JOINTS: &str = " ╵╷│╴┘┐┤╶└┌├─┴┬┼";
const HEAVY_JOINTS: &str = " ╹╻┃╸┛┓┫╺┗┏┣━┻┳╋";

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Line {
    None,
    Light,
    Heavy,
}

#[derive(Clone, Copy, PartialEq)]
enum Ruling {
    None,
    /// Only where a sudoku's boxes meet.
    Boxes,
    All,
}

/// The characters that a cell takes at the least, and its lines.
#[derive(Clone, Copy)]
struct Scale {
    width: usize,
    height: usize,
    ruling: Ruling,
}

/// From the largest.
fn scales(board: &Board, look: Look) -> Vec<Scale> {
    let scale = |width, height, ruling| Scale { width, height, ruling };
    let least = scale(3, 1, Ruling::None);
    let ruled = [scale(7, 3, Ruling::All), scale(3, 1, Ruling::All)];
    match board.style() {
        _ if board.shape().is_hexagonal() => vec![scale(5, 2, Ruling::None), least],
        // Without lines, neither barriers nor the outlines of pieces would show.
        Style::Tiles(_) | Style::Blocks(_) | Style::Tiling => ruled.to_vec(),
        Style::Form(_) => [&ruled[..], &[scale(3, 1, Ruling::Boxes)]].concat(),
        Style::Plain => [&ruled[..], &[least]].concat(),
        Style::Maze => vec![least],
        _ if look == Look::Plain => vec![scale(3, 1, Ruling::All), least],
        _ => vec![scale(7, 3, Ruling::None), scale(5, 2, Ruling::None), least],
    }
}

/// The board's cells are the places from `first`. `room` is a width and a height.
pub fn draw(board: &Board, first: Place, marks: Marks, look: Look, room: [usize; 2]) -> Canvas {
    let scales = scales(board, look);
    let mut grids = scales.iter().map(|&scale| Grid::new(board, scale, look));
    let fitting = grids.clone().find(|grid| grid.size()[0] <= room[0] && grid.size()[1] <= room[1]);
    let grid = fitting.or(grids.next_back()).expect("there is a scale");
    let mut canvas = grid.draw(first, marks);
    grid.add_coordinates(&mut canvas);
    canvas
}

/// Small and bare, to stand beside the game.
pub fn miniature(board: &Board) -> Canvas {
    let shape = board.shape();
    let labels: Vec<_> = (0..shape.present.len()).map(|cell| label(board, cell)).collect();
    let width = labels.iter().map(|label| width_of(label)).max().unwrap_or(0).max(1) + 1;
    let colors = cell_colors(board);
    let mut canvas = Canvas::default();
    for cell in shape.cells() {
        let (row, column) = shape.position(cell);
        let lean = if shape.is_hexagonal() { (shape.height - 1 - row) * width / 2 } else { 0 };
        let area = Area::line(lean + column * width, row, width);
        if let Style::Piece = board.style() {
            canvas.fill(area, '█', Pen::in_color(color::TEAL));
            continue;
        }
        let (text, pen) = match (board.style(), &*labels[cell]) {
            (_, "") => ("·", Pen::FAINT),
            (Style::Blocks(_), text) => (text, colors[cell].map_or(Pen::PLAIN, Pen::on)),
            (_, text) => (text, Pen::PLAIN),
        };
        canvas.fill(area, ' ', pen);
        canvas.write(area.x + width - 1 - width_of(text), row, text, pen);
    }
    canvas
}

fn label(board: &Board, cell: usize) -> String {
    let content = &board.contents()[cell];
    match pieces::glyph(board.style(), content) {
        Some(glyph) => glyph.to_owned(),
        None => clipped(&pieces::label_of(content), LONGEST_LABEL),
    }
}

struct Grid<'a> {
    board: &'a Board,
    look: Look,
    scale: Scale,
    cell_width: usize,
    /// Where each column and each row starts, and then where one more would.
    xs: Vec<usize>,
    ys: Vec<usize>,
}

/// Where so many cells of one size start, with room for a line before those that are ruled.
fn starts(first: usize, count: usize, size: usize, is_ruled: impl Fn(usize) -> bool) -> Vec<usize> {
    let mut next = first;
    let start = |index| {
        let start = next + usize::from(is_ruled(index));
        next = start + size;
        start
    };
    (0..=count).map(start).collect()
}

impl<'a> Grid<'a> {
    fn new(board: &'a Board, scale: Scale, look: Look) -> Self {
        let shape = board.shape();
        let widest = shape.cells().map(|cell| width_of(&label(board, cell))).max().unwrap_or(0);
        // The numbers that will come must not make the cells grow.
        let largest = match board.style() {
            Style::Form(form) if form.sum.is_none() => shape.width,
            Style::Form(_) | Style::Chess => shape.area().min(99),
            _ => 1,
        };
        let mut cell_width = (widest.max(largest.to_string().len()) + 2).max(scale.width);
        if scale.ruling == Ruling::All && matches!(board.style(), Style::Chess) {
            // A lone letter stands in the middle only of an odd width.
            cell_width |= 1;
        }
        if shape.is_hexagonal() {
            cell_width = cell_width.next_multiple_of(2);
        }
        let (box_height, box_width) = match board.style() {
            Style::Form(form) if let Some(boxes) = form.boxes => boxes,
            _ => (shape.height, shape.width),
        };
        let is_ruled = |index: usize, side: usize| match scale.ruling {
            Ruling::None => false,
            Ruling::Boxes => index.is_multiple_of(side.max(1)),
            Ruling::All => true,
        };
        let margin = shape.height.to_string().len() + 1;
        let xs = starts(margin, shape.width, cell_width, |column| is_ruled(column, box_width));
        let ys = starts(1, shape.height, scale.height, |row| is_ruled(row, box_height));
        Self { board, look, scale, cell_width, xs, ys }
    }

    /// Each row of hexagons lies half a cell to the left of the one above.
    fn lean(&self, row: usize) -> usize {
        let shape = self.board.shape();
        let rows_below = shape.height.saturating_sub(row + 1);
        if shape.is_hexagonal() { rows_below * self.cell_width / 2 } else { 0 }
    }

    fn size(&self) -> [usize; 2] {
        [self.xs[self.board.width()] + self.lean(0), self.ys[self.board.height()]]
    }

    fn area(&self, cell: usize) -> Area {
        let (row, column) = self.board.shape().position(cell);
        let x = self.xs[column] + self.lean(row);
        Area { x, y: self.ys[row], width: self.cell_width, height: self.scale.height }
    }

    fn add_coordinates(&self, canvas: &mut Canvas) {
        for column in 0..self.board.width() {
            let number = (column + 1).to_string();
            let indent = self.cell_width.saturating_sub(number.len()).div_ceil(2);
            canvas.write(self.xs[column] + self.lean(0) + indent, 0, &number, Pen::FAINT);
        }
        let digits = self.board.height().to_string().len();
        for row in 0..self.board.height() {
            let y = self.ys[row] + (self.scale.height - 1) / 2;
            canvas.write(self.lean(row), y, &format!("{:>digits$}", row + 1), Pen::FAINT);
        }
    }

    /// Missing hexagons are left out, as in pictures.
    fn has_walls(&self) -> bool {
        matches!(self.board.style(), Style::Maze) && !self.board.shape().is_hexagonal()
    }

    fn grounds(&self) -> Vec<Option<Color>> {
        let colors = cell_colors(self.board);
        let is_filled = |cell: usize| !self.board.contents()[cell].is_none();
        let ground = |(cell, color): (usize, Option<Color>)| match self.board.style() {
            Style::Chess if is_filled(cell) => Some(color::BLUE),
            Style::Pegs if !self.board.shape().is_hexagonal() => color.and(Some(WOOD)),
            Style::Tiles(_) => is_filled(cell).then_some(WOOD),
            Style::Blocks(_) | Style::Tiling => color.filter(|_| is_filled(cell)),
            Style::Maze if self.board.shape().present[cell] => Some(color::CREAM),
            Style::Plain | Style::Form(_) if self.scale.ruling != Ruling::None => None,
            _ => color,
        };
        colors.into_iter().enumerate().map(ground).collect()
    }

    fn draw(&self, first: Place, marks: Marks) -> Canvas {
        let mut canvas = Canvas::default();
        let mut grounds = self.grounds();
        if let Style::Blocks(_) = self.board.style() {
            // So that the room between the cells of a block changes color with them.
            for &cell in marks.held {
                grounds[cell] = Some(HELD);
            }
        }
        if self.scale.ruling != Ruling::None {
            self.rule(&mut canvas, &grounds);
        }
        for (cell, &ground) in grounds.iter().enumerate() {
            let mut pen = ground.map_or(Pen::PLAIN, Pen::on);
            if !self.board.shape().present[cell] {
                if self.has_walls() {
                    let wall = if self.look == Look::Plain { '█' } else { ' ' };
                    canvas.fill(self.area(cell), wall, pen);
                }
                continue;
            }
            let is_bare =
                self.scale.ruling != Ruling::All && (ground.is_none() || self.look == Look::Plain);
            let own = label(self.board, cell);
            let text = match &*own {
                "" | "∙" if marks.is_end(first + cell) => "★",
                "" if marks.is_target(first + cell) => "•",
                "" if marks.is_barred(first + cell) => "×",
                "" if matches!(self.board.style(), Style::Pegs) => "○",
                "" if is_bare && !self.has_walls() => "·",
                own => own,
            };
            match self.board.style() {
                _ if own.is_empty() && text != "★" => pen.weight = Weight::Faint,
                Style::Form(form) if !form.is_given[cell] => pen.ink = Some(color::TEAL),
                _ => pen.weight = Weight::Bold,
            }
            let starred = marks.is_end(first + cell) && text != "★" && text != "@";
            let text = if starred && self.cell_width > width_of(text) + 1 {
                &format!("★{text}")
            } else {
                text
            };
            marks.draw(&mut canvas, Spot::Place(first + cell), self.area(cell), text, pen);
        }
        canvas
    }

    /// The line between two places, of which either may be off the board.
    fn line_between(&self, a: Option<usize>, b: Option<usize>) -> Line {
        let (a, b) = match (a, b) {
            (None, None) => return Line::None,
            (Some(a), Some(b)) => (a, b),
            _ => return Line::Heavy,
        };
        let [one, other] = [a, b].map(|cell| &self.board.contents()[cell]);
        let box_of = |cell| match self.board.style() {
            Style::Form(form) => form.box_at(self.board.shape().position(cell)),
            _ => None,
        };
        match self.board.style() {
            Style::Tiles(barriers) if barriers.contains(&[a, b]) || barriers.contains(&[b, a]) => {
                Line::Heavy
            }
            Style::Blocks(_) | Style::Tiling if one != other => Line::Heavy,
            Style::Blocks(_) | Style::Tiling if !one.is_none() => Line::None,
            _ if box_of(a) != box_of(b) => Line::Heavy,
            _ => Line::Light,
        }
    }

    /// Draws, at each corner of a cell, the joint and the lines that run right and down from it.
    fn rule(&self, canvas: &mut Canvas, grounds: &[Option<Color>]) {
        let shape = self.board.shape();
        let has_room = |starts: &[usize], index: usize, size: usize| {
            index == 0 || starts[index] > starts[index - 1] + size
        };
        for row in 0..=shape.height {
            for column in 0..=shape.width {
                let at = |up: i64, left: i64| shape.at(row as i64 - up, column as i64 - left);
                let arms = [
                    self.line_between(at(1, 1), at(1, 0)),
                    self.line_between(at(0, 1), at(0, 0)),
                    self.line_between(at(1, 1), at(0, 1)),
                    self.line_between(at(1, 0), at(0, 0)),
                ];
                let [_, down, _, right] = arms;
                // Within a piece, its color fills the room for the line.
                let inside = at(0, 0).and_then(|cell| grounds[cell]).map_or(Pen::PLAIN, Pen::on);
                let mut stroke = |area: Area, arms: [Line; 4]| {
                    let (character, pen) = joint(arms).unwrap_or((' ', inside));
                    canvas.fill(area, character, pen);
                };
                let (x, y) = (self.xs[column], self.ys[row]);
                let is_across = has_room(&self.ys, row, self.scale.height);
                let is_down = has_room(&self.xs, column, self.cell_width);
                if is_across && column < shape.width {
                    stroke(
                        Area::line(x, y - 1, self.cell_width),
                        [Line::None, Line::None, right, right],
                    );
                }
                if is_down && row < shape.height {
                    let area = Area { x: x - 1, y, width: 1, height: self.scale.height };
                    stroke(area, [down, down, Line::None, Line::None]);
                }
                if is_across && is_down {
                    stroke(Area::line(x - 1, y - 1, 1), arms);
                }
            }
        }
    }
}

/// The character whose arms go up, down, left and right. Heavy arms hide light ones.
fn joint(arms: [Line; 4]) -> Option<(char, Pen)> {
    let (line, joints, pen) = match arms {
        _ if arms.contains(&Line::Heavy) => (Line::Heavy, HEAVY_JOINTS, Pen::PLAIN),
        _ if arms.contains(&Line::Light) => (Line::Light, LIGHT_JOINTS, Pen::FAINT),
        _ => return None,
    };
    let index = (0..4).filter(|&arm| arms[arm] == line).map(|arm| 1 << arm).sum();
    Some((joints.chars().nth(index)?, pen))
}
