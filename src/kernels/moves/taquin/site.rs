//! The cells of a shape, numbered in reading order, and short paths between them.

use std::collections::VecDeque;

use crate::math::grid::Shape;
use crate::math::lattice::ORTHOGONAL;
use crate::math::sorting::StableSort;

#[derive(Clone, PartialEq, Eq)]
pub struct Site {
    pub shape: Shape,
    /// Where each cell is in the shape.
    pub places: Vec<usize>,
    pub neighbors: Vec<Vec<usize>>,
}

impl Site {
    pub fn new(shape: Shape) -> Self {
        let mut site = Self { places: shape.cells().collect(), shape, neighbors: Vec::new() };
        let around = |&place: &usize| -> Vec<usize> {
            ORTHOGONAL
                .iter()
                .filter_map(|&step| site.shape.step(place, step))
                .map(|to| site.cell(to))
                .collect()
        };
        site.neighbors = site.places.iter().map(around).collect();
        site
    }

    /// With nothing sliding between these pairs of places. Only `neighbors` knows of barriers.
    pub fn with_barriers(mut self, barriers: &[[usize; 2]]) -> Self {
        for barrier in barriers {
            let [one, other] = barrier.map(|place| self.cell(place));
            self.neighbors[one].retain(|&cell| cell != other);
            self.neighbors[other].retain(|&cell| cell != one);
        }
        self
    }

    pub fn area(&self) -> usize {
        self.places.len()
    }

    /// The number of the cell at a place of the shape.
    pub fn cell(&self, place: usize) -> usize {
        self.places.partition_point(|&earlier| earlier < place)
    }

    pub fn position(&self, cell: usize) -> (usize, usize) {
        self.shape.position(self.places[cell])
    }

    /// The fewest steps from each cell to any of some cells, if it can get there.
    pub fn distances(&self, targets: impl Iterator<Item = usize>) -> Vec<Option<u32>> {
        let mut distances = vec![None; self.area()];
        let mut queue: VecDeque<_> = targets.map(|cell| (cell, 0)).collect();
        while let Some((cell, steps)) = queue.pop_front() {
            if distances[cell].is_none() {
                distances[cell] = Some(steps);
                queue.extend(self.neighbors[cell].iter().map(|&next| (next, steps + 1)));
            }
        }
        distances
    }

    /// The rotations and reflections that keep the shape and its barriers, as distinct maps of
    /// cells, the identity first.
    pub fn symmetries(&self) -> Vec<Vec<usize>> {
        let maps = self.shape.symmetries().into_iter();
        let mut maps: Vec<Vec<usize>> = maps
            .map(|(_, map)| self.places.iter().map(|&place| self.cell(map[place])).collect())
            .collect();
        maps.retain(|map| {
            let keeps = |cell: usize| {
                let images = &self.neighbors[map[cell]];
                self.neighbors[cell].iter().all(|&next| images.contains(&map[next]))
            };
            (0..self.area()).all(keeps)
        });
        maps.stable_sort();
        maps.dedup();
        maps
    }
}

const UNSEEN: usize = usize::MAX;

/// Finds many short paths on one site, each at a cost that depends only on how far it has to look.
pub struct PathFinder<'a> {
    site: &'a Site,
    came_from: Vec<usize>,
    seen: Vec<usize>,
}

impl<'a> PathFinder<'a> {
    pub fn new(site: &'a Site) -> Self {
        Self { site, came_from: vec![UNSEEN; site.area()], seen: Vec::new() }
    }

    /// A shortest path through open cells to the nearest end, with both its ends; empty if there is
    /// none.
    pub fn path(
        &mut self,
        from: usize,
        is_open: impl Fn(usize) -> bool,
        is_end: impl Fn(usize) -> bool,
    ) -> Vec<usize> {
        // Only the cells that the last search saw are reset.
        for cell in self.seen.drain(..) {
            self.came_from[cell] = UNSEEN;
        }
        self.seen.push(from);
        self.came_from[from] = from;
        let mut next = 0;
        while let Some(&cell) = self.seen.get(next) {
            if is_end(cell) {
                let back = std::iter::successors(Some(cell), |&cell| {
                    (cell != from).then(|| self.came_from[cell])
                });
                let mut path: Vec<usize> = back.collect();
                path.reverse();
                return path;
            }
            for &neighbor in &self.site.neighbors[cell] {
                if self.came_from[neighbor] == UNSEEN && is_open(neighbor) {
                    self.came_from[neighbor] = cell;
                    self.seen.push(neighbor);
                }
            }
            next += 1;
        }
        Vec::new()
    }
}
