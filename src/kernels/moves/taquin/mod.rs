//! The taquin on any shape: whether it can be solved, shortest solutions, and quick ones. This file
//! picks the method.
//!
//! The methods for one gap give a solution as its *route*: the cells that the gap moves to.

mod best_first;
mod deepening;
mod estimates;
mod laps;
mod patterns;
mod quick;
mod reach;
mod site;
mod space;
mod table;
#[cfg(test)]
mod tests;
mod walker;

use num_bigint::BigUint;

pub use reach::Obstacle;
pub use site::Site;
pub use space::Slides;

use crate::kernels::Outcome;
use crate::kernels::search::Want;
use crate::kernels::share::{Portion, Share};
use crate::limits::{Budget, Stop, Stoppable};

const MOST_CELLS_SEARCHED: usize = 1024;

/// Tiles that are alike have the same label. Labels are numbered from 1, with none left out.
pub type Label = u32;

pub const GAP: Label = 0;

/// A tile's move, from its cell to a gap beside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slide {
    pub from: usize,
    pub to: usize,
}

/// Each shortest solution once.
pub type Solutions = Box<dyn Iterator<Item = Stoppable<Vec<Slide>>>>;

/// The start and the goal give a label for each cell of the site. They hold the same labels, and at
/// least one gap.
#[derive(Clone)]
pub struct Taquin {
    pub site: Site,
    pub start: Vec<Label>,
    pub goal: Vec<Label>,
}

/// The first gap.
fn gap_of(labels: &[Label]) -> usize {
    labels.iter().position(|&label| label == GAP).expect("a taquin has a gap")
}

/// Moves the gap from the first cell of the path to the last.
fn slide_along(labels: &mut [Label], path: &[usize]) {
    for pair in path.windows(2) {
        labels.swap(pair[0], pair[1]);
    }
}

fn slides_of(mut gap: usize, route: Vec<usize>) -> Vec<Slide> {
    let slide = |from| Slide { from, to: std::mem::replace(&mut gap, from) };
    route.into_iter().map(slide).collect()
}

impl Taquin {
    fn gaps(&self) -> usize {
        self.start.iter().filter(|&&label| label == GAP).count()
    }

    /// With one gap, there is a solution unless this finds an obstacle. With more, it finds none.
    pub fn obstacle(&self) -> Option<Obstacle> {
        if self.gaps() == 1 { self.plan().err() } else { None }
    }

    /// Whether a search is needed, and allowed.
    fn may_be_solved(&self) -> Stoppable<bool> {
        if self.obstacle().is_some() {
            return Ok(false);
        }
        if self.site.area() > MOST_CELLS_SEARCHED {
            return Err(Stop::TooLarge(
                "a shortest solution is sought on at most 1,024 cells; \
                 method: \"quick\" takes more",
            ));
        }
        Ok(true)
    }

    /// One shortest solution, or all of them.
    pub fn shortest(&self, want: Want, budget: &Budget) -> Stoppable<Solutions> {
        if !self.may_be_solved()? {
            return Ok(Box::new(std::iter::empty()));
        }
        if self.suits_best_first() {
            let site = self.site.clone();
            let routes = self.best_routes(want, budget)?.into_iter().flatten();
            return Ok(Box::new(routes.map(move |route| Ok(Slides::new(&site).along(&route)))));
        }
        let gap = gap_of(&self.start);
        let routes = self.deepen(budget)?;
        Ok(match want {
            Want::One => Box::new([Ok(slides_of(gap, routes.first))].into_iter()),
            Want::All => Box::new(routes.map(move |route| Ok(slides_of(gap, route?)))),
        })
    }

    /// The number of shortest solutions.
    pub fn count(&self, share: Share, budget: &Budget) -> Stoppable<Portion> {
        if !self.may_be_solved()? {
            return Ok(Portion::Divided(BigUint::ZERO));
        }
        if !self.suits_best_first() {
            return self.deepen(budget)?.count(share).map(Portion::divided);
        }
        share.undivided(|| match self.best_routes(Want::All, budget)? {
            Some(routes) => routes.total(budget),
            None => Ok(BigUint::ZERO),
        })
    }

    /// Some solution, at once.
    pub fn quick(&self, budget: &Budget) -> Stoppable<Outcome<Vec<Slide>>> {
        if self.obstacle().is_some() {
            return Ok(Outcome::Exhausted);
        }
        // All gaps but the first stand in for tiles of one more label, whose moves are left out.
        let stand_in = self.start.iter().max().expect("a taquin has a gap") + 1;
        let with_one_gap = |labels: &[Label]| {
            let mut filled: Vec<_> =
                labels.iter().map(|&label| if label == GAP { stand_in } else { label }).collect();
            filled[gap_of(labels)] = GAP;
            filled
        };
        let mut taquin = Self {
            site: self.site.clone(),
            start: with_one_gap(&self.start),
            goal: with_one_gap(&self.goal),
        };
        let mut slides = Vec::new();
        // If the parity is wrong, a move into one of the other gaps puts it right.
        if taquin.obstacle().is_some()
            && let Some(slide) = taquin.slide_onto(stand_in)
        {
            taquin.start.swap(slide.from, slide.to);
            slides.push(slide);
        }
        let Some(route) = taquin.quick_route(budget)? else { return Ok(Outcome::GaveUp) };
        let mut labels = taquin.start;
        for slide in slides_of(gap_of(&labels), route) {
            if labels[slide.from] != stand_in {
                slides.push(slide);
            }
            labels.swap(slide.from, slide.to);
        }
        Ok(Outcome::Found(slides))
    }

    /// A move of another tile, at the start, to a cell that has this label.
    fn slide_onto(&self, label: Label) -> Option<Slide> {
        let targets = (0..self.start.len()).filter(|&cell| self.start[cell] == label);
        let into = |to: usize| self.site.neighbors[to].iter().map(move |&from| Slide { from, to });
        targets.flat_map(into).find(|slide| ![GAP, label].contains(&self.start[slide.from]))
    }
}
