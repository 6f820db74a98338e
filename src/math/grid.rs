//! The shape of a board, and the eight symmetries of the square.
//!
//! A cell is its index in reading order: `row * width + column`, both from 0.

use super::lattice::{Isometry, Lattice, Step};

/// Which places of a rectangle are cells.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub height: usize,
    pub width: usize,
    pub present: Vec<bool>,
    pub lattice: Lattice,
}

/// Where a rotation or reflection puts a shape, once it is pushed to the top left.
#[derive(Clone, Copy)]
pub struct Image {
    isometry: Isometry,
    corner: Step,
    pub height: usize,
    pub width: usize,
}

impl Image {
    /// The least rectangle that holds what becomes of these rows and columns.
    fn around(isometry: Isometry, positions: impl Iterator<Item = (usize, usize)>) -> Self {
        let mut turned = positions.map(|(row, column)| isometry.turn((row as i32, column as i32)));
        let Some(first) = turned.next() else {
            return Self { isometry, corner: (0, 0), height: 0, width: 0 };
        };
        let mut least = first;
        let mut most = first;
        for (row, column) in turned {
            least = (least.0.min(row), least.1.min(column));
            most = (most.0.max(row), most.1.max(column));
        }
        let height = (most.0 - least.0 + 1) as usize;
        let width = (most.1 - least.1 + 1) as usize;
        Self { isometry, corner: least, height, width }
    }

    /// Where the row and column of a cell go.
    #[inline]
    pub fn position(self, (row, column): (usize, usize)) -> (usize, usize) {
        let (row, column) = self.isometry.turn((row as i32, column as i32));
        ((row - self.corner.0) as usize, (column - self.corner.1) as usize)
    }
}

impl Shape {
    /// Of square cells.
    pub fn new(height: usize, width: usize, present: Vec<bool>) -> Self {
        Self { height, width, present, lattice: Lattice::Square }
    }

    pub fn rectangle(height: usize, width: usize) -> Self {
        Self::new(height, width, vec![true; height * width])
    }

    pub fn is_hexagonal(&self) -> bool {
        self.lattice == Lattice::Hexagonal
    }

    pub fn is_rectangle(&self) -> bool {
        self.present.iter().all(|&present| present)
    }

    pub fn cells(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.present.len()).filter(|&cell| self.present[cell])
    }

    pub fn area(&self) -> usize {
        self.cells().count()
    }

    /// The row and column of a cell.
    pub fn position(&self, cell: usize) -> (usize, usize) {
        (cell / self.width, cell % self.width)
    }

    /// The cell at a row and column, if there is one.
    #[inline(always)]
    pub fn at(&self, row: i64, column: i64) -> Option<usize> {
        let inside =
            (0..self.height as i64).contains(&row) && (0..self.width as i64).contains(&column);
        if !inside {
            return None;
        }
        let cell = row as usize * self.width + column as usize;
        self.present[cell].then_some(cell)
    }

    pub fn step(&self, cell: usize, (down, right): Step) -> Option<usize> {
        let (row, column) = self.position(cell);
        self.at(row as i64 + i64::from(down), column as i64 + i64::from(right))
    }

    /// The cells that share a side with one, in reading order.
    pub fn neighbors(&self, cell: usize) -> impl Iterator<Item = usize> + '_ {
        self.lattice.steps().iter().filter_map(move |&step| self.step(cell, step))
    }

    /// Those of each place.
    pub fn neighbor_lists(&self) -> Vec<Vec<u32>> {
        let beside = |place| self.neighbors(place).map(|cell| cell as u32).collect();
        (0..self.present.len()).map(beside).collect()
    }

    /// The step from the first of some cells to each of them, which is the same wherever they
    /// slide.
    pub fn form_of(&self, cells: &[u32]) -> Vec<Step> {
        let offset = |&cell: &u32| {
            let [first, own] = [cells[0], cell].map(|it| self.position(it as usize));
            (own.0 as i32 - first.0 as i32, own.1 as i32 - first.1 as i32)
        };
        cells.iter().map(offset).collect()
    }

    /// The least rectangle that holds every cell, as top, left, height and width.
    pub fn bounds(&self) -> (usize, usize, usize, usize) {
        let mut top = self.height;
        let mut left = self.width;
        let mut bottom = 0;
        let mut right = 0;
        for (row, column) in self.cells().map(|cell| self.position(cell)) {
            top = top.min(row);
            left = left.min(column);
            bottom = bottom.max(row + 1);
            right = right.max(column + 1);
        }
        if bottom == 0 { (0, 0, 0, 0) } else { (top, left, bottom - top, right - left) }
    }

    fn image_of_cells(&self, isometry: Isometry) -> Image {
        Image::around(isometry, self.cells().map(|cell| self.position(cell)))
    }

    /// A square board turns with its whole rectangle. That of a hexagonal one would grow at each
    /// turn, so only its cells count.
    pub fn image(&self, isometry: Isometry) -> Image {
        if self.is_hexagonal() || self.present.is_empty() {
            return self.image_of_cells(isometry);
        }
        Image::around(isometry, [(0, 0), (self.height - 1, self.width - 1)].into_iter())
    }

    /// Where an isometry sends each place, if it keeps the shape. Places that are no cell stay put.
    pub fn cell_map(&self, isometry: Isometry) -> Option<Vec<usize>> {
        let (top, left, ..) = self.bounds();
        let image = self.image_of_cells(isometry);
        let moved = |place: usize| {
            if !self.present[place] {
                return Some(place);
            }
            let (row, column) = image.position(self.position(place));
            self.at((top + row) as i64, (left + column) as i64)
        };
        (0..self.present.len()).map(moved).collect()
    }

    /// Where the symmetry sends each place, if it keeps the `bounds`. Places outside them stay put.
    pub fn place_map(&self, symmetry: Symmetry) -> Option<Vec<usize>> {
        let (top, left, height, width) = self.bounds();
        if symmetry.swaps_axes() && height != width {
            return None;
        }
        let mut map: Vec<usize> = (0..self.present.len()).collect();
        let place = |(row, column): (usize, usize)| (row + top) * self.width + column + left;
        for row in 0..height {
            for column in 0..width {
                map[place((row, column))] = place(symmetry.apply((row, column), height, width));
            }
        }
        Some(map)
    }

    /// The isometries that keep the shape, the identity first, each with its `cell_map`.
    pub fn symmetries(&self) -> Vec<(Isometry, Vec<usize>)> {
        let with_map = |isometry| Some((isometry, self.cell_map(isometry)?));
        self.lattice.isometries().into_iter().filter_map(with_map).collect()
    }
}

/// The isometries of square cells, by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symmetry {
    Identity,
    /// A quarter turn clockwise.
    QuarterTurn,
    HalfTurn,
    ThreeQuarterTurn,
    /// Left for right.
    Mirror,
    /// Top for bottom.
    Flip,
    /// About the diagonal from the top left.
    Transpose,
    /// About the diagonal from the bottom left.
    AntiTranspose,
}

impl Symmetry {
    pub const ALL: [Self; 8] = [
        Self::Identity,
        Self::QuarterTurn,
        Self::HalfTurn,
        Self::ThreeQuarterTurn,
        Self::Mirror,
        Self::Flip,
        Self::Transpose,
        Self::AntiTranspose,
    ];

    pub fn swaps_axes(self) -> bool {
        matches!(
            self,
            Self::QuarterTurn | Self::ThreeQuarterTurn | Self::Transpose | Self::AntiTranspose
        )
    }

    /// Where a row and column of a `height` by `width` rectangle land in its image.
    pub fn apply(
        self,
        (row, column): (usize, usize),
        height: usize,
        width: usize,
    ) -> (usize, usize) {
        let from_bottom = height - 1 - row;
        let from_right = width - 1 - column;
        match self {
            Self::Identity => (row, column),
            Self::QuarterTurn => (column, from_bottom),
            Self::HalfTurn => (from_bottom, from_right),
            Self::ThreeQuarterTurn => (from_right, row),
            Self::Mirror => (row, from_right),
            Self::Flip => (from_bottom, column),
            Self::Transpose => (column, row),
            Self::AntiTranspose => (from_right, from_bottom),
        }
    }

    pub fn isometry(self) -> Isometry {
        Isometry { down: self.turn((1, 0)), right: self.turn((0, 1)) }
    }

    pub fn turn(self, (down, right): Step) -> Step {
        match self {
            Self::Identity => (down, right),
            Self::QuarterTurn => (right, -down),
            Self::HalfTurn => (-down, -right),
            Self::ThreeQuarterTurn => (-right, down),
            Self::Mirror => (down, -right),
            Self::Flip => (-down, right),
            Self::Transpose => (right, down),
            Self::AntiTranspose => (-right, -down),
        }
    }
}
