//! Regions of the cubic grid, and the 48 symmetries of the cube. A flat region has one layer,
//! whose cells may be hexagons.
//!
//! A cell is its index in reading order: layer by layer, and row by row within a layer.

use super::grid::Shape;
use super::lattice::{Isometry, Lattice};

/// A layer, a row and a column.
pub type Point = [i32; 3];

pub const LAYER: usize = 0;
pub const ROW: usize = 1;
pub const COLUMN: usize = 2;

/// To the cells that share a face with one.
pub const FACE_STEPS: [Point; 6] =
    [[-1, 0, 0], [0, -1, 0], [0, 0, -1], [0, 0, 1], [0, 1, 0], [1, 0, 0]];

pub fn plus(a: Point, b: Point) -> Point {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
}

pub fn minus(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

/// The least corner of the box that holds some points, and its sides.
pub fn bounds(points: impl IntoIterator<Item = Point>) -> (Point, [usize; 3]) {
    let mut points = points.into_iter();
    let Some(mut least) = points.next() else { return ([0; 3], [0; 3]) };
    let mut most = least;
    for point in points {
        for axis in 0..3 {
            least[axis] = least[axis].min(point[axis]);
            most[axis] = most[axis].max(point[axis]);
        }
    }
    (least, minus(most, least).map(|span| span as usize + 1))
}

/// The number of places in that box, which a `Region` of the points would keep.
pub fn box_volume(points: &[Point]) -> usize {
    let (_, sides) = bounds(points.iter().copied());
    sides.into_iter().fold(1, usize::saturating_mul)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dimensions {
    Two,
    Three,
}

/// A rotation or a reflection, as the rows of its matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn([Point; 3]);

impl Turn {
    /// The 8 of the square, the 12 of the hexagon or the 48 of the cube, the identity first.
    pub fn all(dimensions: Dimensions, lattice: Lattice) -> Vec<Self> {
        const ORDERS: [[usize; 3]; 6] =
            [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
        if lattice == Lattice::Hexagonal {
            return lattice.isometries().into_iter().map(Self::within_layer).collect();
        }
        let mut all = Vec::new();
        // Each axis of the image is some axis of the original, perhaps reversed.
        for axes in ORDERS {
            for reversed in 0..8 {
                let mut rows = [[0; 3]; 3];
                for (axis, row) in rows.iter_mut().enumerate() {
                    row[axes[axis]] = if reversed >> axis & 1 == 1 { -1 } else { 1 };
                }
                all.push(Self(rows));
            }
        }
        all.retain(|turn| dimensions == Dimensions::Three || turn.0[LAYER] == [1, 0, 0]);
        all
    }

    fn within_layer(Isometry { down, right }: Isometry) -> Self {
        Self([[1, 0, 0], [0, down.0, right.0], [0, down.1, right.1]])
    }

    /// Whether its determinant is positive.
    pub fn is_rotation(self) -> bool {
        let [a, b, c] = self.0;
        let term = |axis: usize| {
            let [next, last] = [(axis + 1) % 3, (axis + 2) % 3];
            a[axis] * (b[next] * c[last] - b[last] * c[next])
        };
        (0..3).map(term).sum::<i32>() > 0
    }

    pub fn apply(self, point: Point) -> Point {
        self.0.map(|row| row[0] * point[0] + row[1] * point[1] + row[2] * point[2])
    }
}

/// To the cells that share a side or a face with one.
pub fn steps(dimensions: Dimensions, lattice: Lattice) -> Vec<Point> {
    match dimensions {
        Dimensions::Two => lattice.steps().iter().map(|&(down, right)| [0, down, right]).collect(),
        Dimensions::Three => FACE_STEPS.to_vec(),
    }
}

/// Which places of a box are cells.
#[derive(Clone, Debug)]
pub struct Region {
    /// The point of the first place.
    pub origin: Point,
    pub sides: [usize; 3],
    pub present: Vec<bool>,
}

impl Region {
    /// Its cells have the board's numbers, and its rows and columns count from 1.
    pub fn of_board(shape: &Shape) -> Self {
        let sides = [1, shape.height, shape.width];
        Self { origin: [0, 1, 1], sides, present: shape.present.clone() }
    }

    pub fn of_points(points: &[Point]) -> Self {
        let (origin, sides) = bounds(points.iter().copied());
        let mut region = Self { origin, sides, present: vec![false; sides.iter().product()] };
        for &point in points {
            let place = region.place(point).expect("it is within the bounds");
            region.present[place] = true;
        }
        region
    }

    pub fn whole_box(sides: [usize; 3]) -> Self {
        Self { origin: [0; 3], sides, present: vec![true; sides.iter().product()] }
    }

    pub fn cells(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.present.len()).filter(|&cell| self.present[cell])
    }

    pub fn points(&self) -> impl Iterator<Item = Point> + '_ {
        self.cells().map(|cell| self.point(cell))
    }

    pub fn point(&self, place: usize) -> Point {
        let [_, height, width] = self.sides;
        let offsets = [place / width / height, place / width % height, place % width];
        plus(self.origin, offsets.map(|offset| offset as i32))
    }

    #[inline]
    fn place(&self, point: Point) -> Option<usize> {
        let mut place = 0;
        for (offset, side) in minus(point, self.origin).into_iter().zip(self.sides) {
            place = place * side + usize::try_from(offset).ok().filter(|&offset| offset < side)?;
        }
        Some(place)
    }

    /// The cell at a point, if there is one.
    #[inline]
    pub fn at(&self, point: Point) -> Option<usize> {
        self.place(point).filter(|&place| self.present[place])
    }

    pub fn neighbors(&self, cell: usize) -> impl Iterator<Item = usize> + '_ {
        let point = self.point(cell);
        FACE_STEPS.into_iter().filter_map(move |step| self.at(plus(point, step)))
    }

    /// Where a turn sends each place, if it keeps the region. Places that are no cell stay put.
    pub fn cell_map(&self, turn: Turn) -> Option<Vec<usize>> {
        let (corner, _) = bounds(self.points());
        let (turned_corner, _) = bounds(self.points().map(|point| turn.apply(point)));
        let shift = minus(corner, turned_corner);
        let image = |place: usize| match self.present[place] {
            true => self.at(plus(turn.apply(self.point(place)), shift)),
            false => Some(place),
        };
        (0..self.present.len()).map(image).collect()
    }
}
