//! The symmetries of a solitaire board, which come from its steps and not from how it is drawn.
//!
//! A triangle is written as a sheared one with three directions. Its symmetries are the linear maps
//! that send the directions to each other and, after a shift, the holes too. Such a map is fixed by
//! where it sends two directions that are not in line, so trying each pair finds them all.

use rustc_hash::FxHashSet;

use super::Layout;
use crate::math::lattice::Step;

type Point = (i64, i64);

/// Where each hole goes.
type HoleMap = Vec<usize>;

fn widened((down, right): Step) -> Point {
    (down.into(), right.into())
}

fn cross(a: Point, b: Point) -> i64 {
    a.0 * b.1 - a.1 * b.0
}

/// The linear map that sends the two points of `from` to those of `to`.
struct Linear {
    from: [Point; 2],
    to: [Point; 2],
}

impl Linear {
    /// `None` if the image is not a point of the grid.
    fn image(&self, point: Point) -> Option<Point> {
        // Cramer's rule gives the point's coordinates along the two of `from`.
        let area = cross(self.from[0], self.from[1]);
        let first = cross(point, self.from[1]);
        let second = cross(self.from[0], point);
        let row = first * self.to[0].0 + second * self.to[1].0;
        let column = first * self.to[0].1 + second * self.to[1].1;
        (row % area == 0 && column % area == 0).then_some((row / area, column / area))
    }
}

impl Layout {
    /// The distinct maps of holes that keep the jumps; the identity first.
    pub(super) fn symmetries(&self) -> Vec<HoleMap> {
        let ends: FxHashSet<_> = self.jumps.iter().map(|jump| (jump.from, jump.to)).collect();
        let mut maps = vec![(0..self.holes()).collect::<HoleMap>()];
        for map in self.motions() {
            let keeps_jumps = ends.iter().all(|&(from, to)| ends.contains(&(map[from], map[to])));
            if keeps_jumps && !maps.contains(&map) {
                maps.push(map);
            }
        }
        maps
    }

    fn motions(&self) -> Vec<HoleMap> {
        let directions: Vec<Point> = self.rule.directions().into_iter().map(widened).collect();
        let pairs = directions.iter().flat_map(|&a| directions.iter().map(move |&b| [a, b]));
        let bases: Vec<[Point; 2]> = pairs.filter(|&[a, b]| cross(a, b) != 0).collect();
        let Some(&from) = bases.first() else {
            // Steps along one line do not fix the plane, which is then as it is drawn.
            let holes =
                |cells: Vec<usize>| self.cells.iter().map(|&it| self.hole(cells[it])).collect();
            return self.shape.symmetries().into_iter().map(|(_, cells)| holes(cells)).collect();
        };
        let keeps_directions = |linear: &Linear| {
            let is_direction = |image| directions.contains(&image);
            directions.iter().all(|&step| linear.image(step).is_some_and(is_direction))
        };
        let linears = bases.iter().map(|&to| Linear { from, to }).filter(keeps_directions);
        linears.filter_map(|linear| self.hole_map(&linear)).collect()
    }

    /// The map of holes, if a shift brings the image of the board back onto it.
    fn hole_map(&self, linear: &Linear) -> Option<HoleMap> {
        let (top, left) = self.place(0);
        let image = |hole: usize| {
            let (row, column) = self.place(hole);
            linear.image((row as i64 - top as i64, column as i64 - left as i64))
        };
        let images: Vec<Point> = (0..self.holes()).map(image).collect::<Option<_>>()?;
        // The first image in reading order must be the first hole.
        let first = *images.iter().min()?;
        let shifted = |&(row, column): &Point| {
            let cell = self.shape.at(row - first.0 + top as i64, column - first.1 + left as i64)?;
            Some(self.hole(cell))
        };
        images.iter().map(shifted).collect()
    }
}

/// A largest subgroup whose order divides 8, the identity first. Any such subgroup grows into one
/// of the largest, by Sylow's theorem, so the members can be taken greedily.
pub(super) fn subgroup_within_eight(group: &[HoleMap]) -> Vec<HoleMap> {
    let mut subgroup = group[..1].to_vec();
    for member in group {
        let mut larger = subgroup.clone();
        let mut pending = vec![member.clone()];
        while let Some(new) = pending.pop() {
            if !larger.contains(&new) {
                larger.push(new.clone());
                let product = |a: &HoleMap, b: &HoleMap| a.iter().map(|&hole| b[hole]).collect();
                for old in &larger {
                    pending.push(product(old, &new));
                    pending.push(product(&new, old));
                }
            }
        }
        if 8 % larger.len() == 0 {
            subgroup = larger;
        }
    }
    subgroup
}
