//! Lists placements, and picks one out of those that a sweep counts.

use std::sync::Arc;

use super::Problem;
use super::frontier::Frontier;
use super::search::{Instance, Search};
use crate::kernels::backtracking::{ParallelListing, Walker};
use crate::kernels::frontier::{self, Builder, Index, Listing};
use crate::kernels::placing::queens::RowByRow;
use crate::kernels::{Lookup, Outcome, Pick};
use crate::limits::{Budget, Stoppable};

/// With fewer rows any listing of queens is instant. With more, the first placement comes far
/// sooner from the search that fills the tightest row first.
const LISTED_ROW_BY_ROW: std::ops::RangeInclusive<usize> = 11..=18;

pub struct Placements(Option<(Arc<Instance>, Source)>);

enum Source {
    Search(Walker<Search>),
    /// With the first cell of each line, and the distance between the cells of a line.
    Queens {
        listing: ParallelListing<RowByRow>,
        firsts: Vec<u32>,
        stride: u32,
    },
    Frontier(Listing),
}

impl Placements {
    /// The cells of the next placement, the given ones included.
    pub fn next(&mut self, budget: &Budget) -> Stoppable<Option<Vec<usize>>> {
        let Some((instance, source)) = &mut self.0 else { return Ok(None) };
        Ok(match source {
            Source::Search(walker) => walker.next(budget)?.map(|choices| instance.cells(choices)),
            Source::Queens { listing, firsts, stride } => listing.next(budget)?.map(|places| {
                let cell = |(first, place): (&u32, u32)| first + place * *stride;
                instance.cells(&firsts.iter().zip(places).map(cell).collect::<Vec<_>>())
            }),
            Source::Frontier(listing) => listing.next(budget)?.map(|cells| instance.cells(&cells)),
        })
    }
}

struct SweptSearch {
    instance: Arc<Instance>,
    missing: usize,
    walker: Walker<Search>,
}

impl frontier::Search for SweptSearch {
    fn next_within(&mut self, nodes: u64, budget: &Budget) -> Stoppable<Outcome<Vec<u32>>> {
        let outcome = self.walker.next_within(nodes, budget)?;
        Ok(outcome.map(|choices| self.instance.elements(choices)))
    }

    fn steps(&self) -> usize {
        self.instance.attacks.free.len()
    }

    fn sweep(&self, _: u64, budget: &Budget) -> Stoppable<Option<Box<dyn Builder>>> {
        Frontier::new(&self.instance, budget)?.builder(self.missing, budget).map(Some)
    }
}

pub(super) fn list_by_sweep(instance: &Arc<Instance>, missing: usize) -> Listing {
    let walker = Walker::new(Search::new(instance, missing));
    Listing::new(SweptSearch { instance: instance.clone(), missing, walker })
}

/// The placements of one number of pieces, ready to be indexed.
pub struct PlacementIndex {
    /// With the number of pieces still to be placed, unless there is plainly no placement.
    instance: Option<(Arc<Instance>, usize)>,
    has_sweep: bool,
    index: Index,
}

impl PlacementIndex {
    pub fn pick(&self, pick: Pick, budget: &Budget) -> Stoppable<Lookup<Vec<usize>>> {
        let Some((instance, missing)) = &self.instance else { return Ok(Lookup::Absent) };
        if !self.has_sweep {
            return Ok(Lookup::NeedsListing);
        }
        let found = self.index.pick(pick, || Ok(list_by_sweep(instance, *missing)), budget)?;
        Ok(found.map(|elements| instance.cells(&elements)))
    }
}

impl Problem {
    pub fn list(&self, pieces: usize, budget: &Budget) -> Stoppable<Placements> {
        let Some((instance, missing)) = self.instance_for(pieces, budget)? else {
            return Ok(Placements(None));
        };
        let source = if self.has_few_frontiers() {
            Source::Frontier(list_by_sweep(&instance, missing))
        } else if LISTED_ROW_BY_ROW.contains(&missing)
            && let Some((rows, lines)) = self.queen_rows(&instance.attacks, missing)
        {
            let [across, stride] = lines.strides(self.shape.width);
            let firsts = rows.iter().map(|row| row.number * across).collect();
            let listing = ParallelListing::new(RowByRow::new(rows), budget)?;
            Source::Queens { listing, firsts, stride }
        } else {
            Source::Search(Walker::new(Search::new(&instance, missing)))
        };
        Ok(Placements(Some((instance, source))))
    }

    pub fn index(&self, pieces: usize, budget: &Budget) -> Stoppable<PlacementIndex> {
        Ok(PlacementIndex {
            instance: self.instance_for(pieces, budget)?,
            has_sweep: self.has_few_frontiers(),
            index: Index::default(),
        })
    }
}
