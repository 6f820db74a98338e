//! Boards: a shape, and data in each cell.

use std::rc::Rc;

use super::style::{Form, Style};
use super::{Value, brief, expected};
use crate::limits::{self, ensure_stack};
use crate::math::grid::Shape;
use crate::math::lattice::{Isometry, Lattice};
use crate::math::piece::Piece;
use crate::report::{Error, Result, fail, grouped};

const MOST_CELLS: usize = 100_000_000;

#[derive(Clone)]
pub struct Board {
    shape: Rc<Shape>,
    /// In reading order; `none` where a cell is empty or missing.
    contents: Vec<Value>,
    style: Style,
}

impl Board {
    /// `contents` has an item for each place of the shape's rectangle.
    pub fn new(shape: impl Into<Rc<Shape>>, contents: Vec<Value>) -> Self {
        Self { shape: shape.into(), contents, style: Style::Plain }
    }

    /// The same shape and style, with an item for each place of the rectangle.
    pub fn holding(&self, contents: Vec<Value>) -> Self {
        Self { shape: self.shape.clone(), contents, style: self.style.clone() }
    }

    pub fn style(&self) -> &Style {
        &self.style
    }

    pub fn styled(mut self, style: Style) -> Self {
        self.style = style;
        self
    }

    /// As a grid to be filled in, whose givens are what it holds now.
    pub fn as_form(&self, boxes: Option<(usize, usize)>, sum: Option<i64>) -> Self {
        let is_given = self.contents.iter().map(|content| !content.is_none()).collect();
        self.clone().styled(Style::Form(Form { is_given, boxes, sum }.into()))
    }

    pub fn on_lattice(mut self, lattice: Lattice) -> Self {
        if self.shape.lattice != lattice {
            Rc::make_mut(&mut self.shape).lattice = lattice;
        }
        self
    }

    /// For what has a meaning only where the cells are squares.
    pub fn refuse_hexagons(&self, what: &str) -> Result<()> {
        if self.shape.is_hexagonal() {
            fail!("{what} needs square cells, and this board is hexagonal");
        }
        Ok(())
    }

    /// For the board that a puzzle starts from.
    pub fn check_lattice_of_goal(&self, goal: &Self) -> Result<()> {
        if goal.shape.lattice != self.shape.lattice {
            fail!("only one of the start and the goal is hexagonal"; "give both to `hexagonal`");
        }
        Ok(())
    }

    /// A hexagonal board takes only the piece that steps to a neighbor.
    pub fn check_piece(&self, piece: &Piece) -> Result<()> {
        if self.shape.is_hexagonal() && *piece != Piece::wazir() {
            fail!("{} has no moves on a hexagonal board", brief(&piece.clone().into());
                "`leaper(0, 1)` steps to the six neighbors; for other moves, make a graph with \
                 `graph(cells(b), test)`");
        }
        Ok(())
    }

    pub fn empty(height: u64, width: u64) -> Result<Self> {
        let Some(size) = height.checked_mul(width).filter(|&size| size <= MOST_CELLS as u64) else {
            fail!(
                "a board has at most {} cells, and this is {height} by {width}",
                grouped(MOST_CELLS)
            );
        };
        let size = size as usize;
        limits::reserve(size * size_of::<Value>())?;
        // All boards without cells are one board, and so compare equal.
        let (height, width) = if size == 0 { (0, 0) } else { (height as usize, width as usize) };
        Ok(Self::new(Shape::rectangle(height, width), vec![Value::None; size]))
    }

    /// From rows of equal length, in which `None` is a missing cell.
    pub fn from_rows(rows: Vec<Vec<Option<Value>>>) -> Result<Self> {
        let width = rows.first().map_or(0, Vec::len);
        if let Some(odd) = rows.iter().position(|row| row.len() != width) {
            fail!(
                "the rows of a board have one length, but row 1 has {width} cells and row {} has \
                 {}",
                odd + 1,
                rows[odd].len()
            );
        }
        let present = rows.iter().flatten().map(Option::is_some).collect();
        let height = if width == 0 { 0 } else { rows.len() };
        let contents = rows.into_iter().flatten().map(|cell| cell.unwrap_or(Value::None));
        Ok(Self::new(Shape::new(height, width, present), contents.collect()))
    }

    /// The same shape, with `content` of each cell's index in it.
    pub fn with_contents(&self, mut content: impl FnMut(usize) -> Value) -> Self {
        let each = |(cell, &present)| if present { content(cell) } else { Value::None };
        self.holding(self.shape.present.iter().enumerate().map(each).collect())
    }

    pub fn shape(&self) -> &Rc<Shape> {
        &self.shape
    }

    pub fn height(&self) -> usize {
        self.shape.height
    }

    pub fn width(&self) -> usize {
        self.shape.width
    }

    #[inline]
    pub fn contents(&self) -> &[Value] {
        &self.contents
    }

    /// What a cell holds, or `None` if it is missing.
    pub fn get(&self, cell: usize) -> Option<&Value> {
        self.shape.present[cell].then(|| &self.contents[cell])
    }

    pub fn content_mut(&mut self, cell: usize) -> &mut Value {
        &mut self.contents[cell]
    }

    #[inline]
    pub fn contents_mut(&mut self) -> &mut [Value] {
        &mut self.contents
    }

    pub fn remove_cell(&mut self, cell: usize) {
        Rc::make_mut(&mut self.shape).present[cell] = false;
        self.contents[cell] = Value::None;
    }

    /// A cell as scripts write it: `[row, column]`.
    pub fn name_of(&self, cell: usize) -> Value {
        let (row, column) = self.shape.position(cell);
        [row + 1, column + 1].into()
    }

    /// The cell at a row and column counted from 1.
    #[inline(always)]
    pub fn at(&self, row: i64, column: i64) -> Option<usize> {
        self.shape.at(row.wrapping_sub(1), column.wrapping_sub(1))
    }

    /// The row and column, from 1, that `[row, column]` or a chess name stands for. They may lie
    /// off the board.
    fn coordinates(&self, name: &Value) -> Result<(i64, i64)> {
        let coordinate = |value: &Value| match value {
            Value::Int(n) => Some(*n),
            // It has the form of a coordinate, and lies off any board.
            Value::Big(_) => Some(i64::MAX),
            _ => None,
        };
        let found = match (name.as_list(), name.as_str().map(str::as_bytes)) {
            (Some([row, column]), _) => coordinate(row).zip(coordinate(column)),
            (_, Some([file @ b'a'..=b'z', rank @ ..])) if rank.iter().all(u8::is_ascii_digit) => {
                let rank = String::from_utf8_lossy(rank).parse::<u32>().ok();
                // Ranks count from the bottom, and rows from the top.
                let row = rank.map(|rank| self.height() as i64 + 1 - i64::from(rank));
                let column = i64::from(file - b'a') + 1;
                row.map(|row| (row, column))
            }
            _ => None,
        };
        found.ok_or_else(|| {
            expected("a cell, such as [1, 2] or \"b1\"", name)
                .hint(format!("to find what a board holds, use `cells(b, {})`", brief(name)))
        })
    }

    /// The cell that a script names, or `None` if the board lacks it. What has not the form of a
    /// cell is an error.
    pub fn find(&self, name: &Value) -> Result<Option<usize>> {
        self.coordinates(name).map(|(row, column)| self.at(row, column))
    }

    /// The cell that a script names, which must be on the board.
    pub fn cell(&self, name: &Value) -> Result<usize> {
        let (row, column) = self.coordinates(name)?;
        self.at(row, column).ok_or_else(|| {
            let distance = |&cell: &usize| {
                let (r, c) = self.shape.position(cell);
                row.abs_diff(r as i64 + 1).saturating_add(column.abs_diff(c as i64 + 1))
            };
            let nearest = self.shape.cells().min_by_key(distance);
            let hint = nearest.map(|cell| {
                let nearest = brief(&self.name_of(cell));
                format!("rows and columns count from 1; the nearest cell is {nearest}")
            });
            let size = format!("{} by {}", self.height(), self.width());
            Error::new(format!("this {size} board has no cell {}", brief(name))).maybe_hint(hint)
        })
    }

    /// Turned or reflected, as `Shape::image` says.
    pub fn transformed(&self, isometry: Isometry) -> Result<Self> {
        let image = self.shape.image(isometry);
        let empty = Self::empty(image.height as u64, image.width as u64)?;
        let mut turned = empty.on_lattice(self.shape.lattice);
        let present = &mut Rc::make_mut(&mut turned.shape).present;
        present.fill(false);
        let moved = |cell: usize| {
            let (row, column) = image.position(self.shape.position(cell));
            row * image.width + column
        };
        for cell in self.shape.cells() {
            limits::spend(1)?;
            let to = moved(cell);
            present[to] = true;
            turned.contents[to] = self.contents[cell].clone();
        }
        let style = match &self.style {
            Style::Form(form) => {
                let mut is_given = vec![false; turned.contents.len()];
                for cell in self.shape.cells() {
                    is_given[moved(cell)] = form.is_given[cell];
                }
                let turn_box = |(height, width)| match isometry.swaps_axes() {
                    true => (width, height),
                    false => (height, width),
                };
                Style::Form(
                    Form { is_given, boxes: form.boxes.map(turn_box), sum: form.sum }.into(),
                )
            }
            Style::Tiles(barriers) => {
                // A script may have taken away a cell beside a barrier.
                let stands = |pair: &&[usize; 2]| pair.iter().all(|&at| self.shape.present[at]);
                let barriers = barriers.iter().filter(stands).map(|pair| pair.map(moved));
                Style::Tiles(Rc::new(barriers.collect()))
            }
            style => style.clone(),
        };
        Ok(turned.styled(style))
    }

    /// The same shape, with what each cell held moved to where a `Shape::cell_map` sends it.
    pub fn permuted(&self, cell_map: &[usize]) -> Self {
        let mut contents = vec![Value::None; self.contents.len()];
        for (content, &to) in self.contents.iter().zip(cell_map) {
            contents[to] = content.clone();
        }
        self.holding(contents)
    }

    /// What boards are compared by.
    pub(super) fn identity(&self) -> (Lattice, usize, usize, &[bool], &[Value]) {
        (self.shape.lattice, self.height(), self.width(), &self.shape.present, &self.contents)
    }
}

impl Drop for Board {
    fn drop(&mut self) {
        if self.contents.iter().all(Value::is_inline) {
            // They own nothing, so the drop code for each can be skipped.
            self.contents.drain(..).for_each(std::mem::forget);
        } else {
            // Boards within boards may nest deeper than the stack.
            ensure_stack(|| self.contents.clear());
        }
    }
}
