//! Boards: a shape, and data in each cell.

use std::rc::Rc;

use super::{Value, brief, expected};
use crate::limits::{self, Stoppable, ensure_stack};
use crate::math::grid::{Shape, Symmetry};
use crate::report::{Error, Result, fail, grouped};

const MOST_CELLS: usize = 100_000_000;

#[derive(Clone)]
pub struct Board {
    shape: Rc<Shape>,
    /// In reading order; `none` where a cell is empty or missing.
    contents: Vec<Value>,
}

impl Board {
    /// `contents` has an item for each place of the shape's rectangle.
    pub fn new(shape: impl Into<Rc<Shape>>, contents: Vec<Value>) -> Self {
        Self { shape: shape.into(), contents }
    }

    pub fn empty(height: usize, width: usize) -> Result<Self> {
        let Some(size) = height.checked_mul(width).filter(|&size| size <= MOST_CELLS) else {
            fail!(
                "a board has at most {} cells, and this is {height} by {width}",
                grouped(MOST_CELLS)
            );
        };
        limits::reserve(size * size_of::<Value>())?;
        // All boards without cells are one board, and so compare equal.
        let (height, width) = if size == 0 { (0, 0) } else { (height, width) };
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
        Ok(Self::new(Shape { height, width, present }, contents.collect()))
    }

    /// The same shape, with `content` of each cell's index in it.
    pub fn with_contents(&self, mut content: impl FnMut(usize) -> Value) -> Self {
        let each = |(cell, &present)| if present { content(cell) } else { Value::None };
        let contents = self.shape.present.iter().enumerate().map(each).collect();
        Self::new(self.shape.clone(), contents)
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

    /// The whole rectangle turned or reflected.
    pub fn transformed(&self, symmetry: Symmetry) -> Stoppable<Self> {
        let height = self.height();
        let width = self.width();
        let (new_height, new_width) =
            if symmetry.swaps_axes() { (width, height) } else { (height, width) };
        limits::reserve(size_of_val(&self.contents[..]))?;
        let mut shape = Shape::rectangle(new_height, new_width);
        let mut contents = vec![Value::None; height * width];
        for (cell, content) in self.contents.iter().enumerate() {
            limits::spend(1)?;
            let (row, column) = symmetry.apply(self.shape.position(cell), height, width);
            let to = row * new_width + column;
            shape.present[to] = self.shape.present[cell];
            contents[to] = content.clone();
        }
        Ok(Self::new(shape, contents))
    }

    /// The same shape, with what each cell held moved to where a `Shape::cell_map` sends it.
    pub fn permuted(&self, cell_map: &[usize]) -> Self {
        let mut contents = vec![Value::None; self.contents.len()];
        for (content, &to) in self.contents.iter().zip(cell_map) {
            contents[to] = content.clone();
        }
        Self::new(self.shape.clone(), contents)
    }

    /// What boards are compared by.
    pub(super) fn identity(&self) -> (usize, usize, &[bool], &[Value]) {
        (self.height(), self.width(), &self.shape.present, &self.contents)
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
