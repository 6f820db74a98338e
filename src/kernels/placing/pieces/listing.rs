//! Lists placements, and picks one out of those that a sweep counts.

use std::sync::Arc;

use super::Problem;
use super::frontier::Frontier;
use super::search::{Instance, Search};
use super::staircase::{Staircase, StaircaseSweep};
use crate::kernels::backtracking::{ParallelListing, Walker};
use crate::kernels::frontier::{self, Builder, Index, Listing};
use crate::kernels::placing::queens::RowByRow;
use crate::kernels::{Lookup, Outcome, Pick};
use crate::limits::{Budget, Stoppable};

/// With fewer rows any listing of queens is instant. With more, the first placement comes far
/// sooner from the search that fills the tightest row first.
const LISTED_ROW_BY_ROW: std::ops::RangeInclusive<usize> = 11..=18;

pub struct Placements(Source);

enum Source {
    Nothing,
    Search(Arc<Instance>, Walker<Search>),
    Queens {
        instance: Arc<Instance>,
        listing: ParallelListing<RowByRow>,
        /// The first cell of each line, and the distance between the cells of a line.
        firsts: Vec<u32>,
        stride: u32,
    },
    Sweep(Swept, Listing),
}

impl Placements {
    /// The cells of the next placement, the given ones included.
    pub fn next(&mut self, budget: &Budget) -> Stoppable<Option<Vec<usize>>> {
        Ok(match &mut self.0 {
            Source::Nothing => None,
            Source::Search(instance, walker) => {
                walker.next(budget)?.map(|choices| instance.cells(choices))
            }
            Source::Queens { instance, listing, firsts, stride } => {
                let Some(places) = listing.next(budget)? else { return Ok(None) };
                let cell = |(first, place): (&u32, u32)| first + place * *stride;
                let cells: Vec<_> = firsts.iter().zip(places).map(cell).collect();
                Some(instance.cells(&cells))
            }
            Source::Sweep(swept, listing) => {
                listing.next(budget)?.map(|elements| swept.cells(&elements))
            }
        })
    }
}

/// The placements of so many more pieces, as the solutions of a sweep.
#[derive(Clone)]
pub(super) struct Swept {
    instance: Arc<Instance>,
    missing: usize,
    /// Without one, the sweep goes cell by cell.
    staircase: Option<Arc<Staircase>>,
}

impl Swept {
    pub fn list(&self) -> Listing {
        let walker = Walker::new(Search::new(&self.instance, self.missing));
        Listing::new(SweptSearch { swept: self.clone(), walker })
    }

    pub fn cells(&self, elements: &[u32]) -> Vec<usize> {
        match &self.staircase {
            Some(staircase) => self.instance.cells(&staircase.decode(elements)),
            None => self.instance.cells(elements),
        }
    }
}

struct SweptSearch {
    swept: Swept,
    walker: Walker<Search>,
}

impl frontier::Search for SweptSearch {
    fn next_within(&mut self, nodes: u64, budget: &Budget) -> Stoppable<Outcome<Vec<u32>>> {
        let Swept { instance, staircase, .. } = &self.swept;
        let elements = |choices: &[u32]| match staircase {
            Some(staircase) => staircase.encode(&instance.elements(choices)),
            None => instance.elements(choices),
        };
        Ok(self.walker.next_within(nodes, budget)?.map(elements))
    }

    fn steps(&self) -> usize {
        match self.swept.staircase {
            Some(_) => self.swept.instance.cliques.len(),
            None => self.swept.instance.attacks.free.len(),
        }
    }

    fn sweep(&self, _: u64, budget: &Budget) -> Stoppable<Option<Box<dyn Builder>>> {
        let Swept { instance, missing, staircase } = self.swept.clone();
        Ok(Some(match staircase {
            Some(staircase) => frontier::builder(StaircaseSweep { staircase, pieces: missing }),
            None => Frontier::new(&instance, budget)?.builder(missing, budget)?,
        }))
    }
}

/// The placements of one number of pieces, ready to be indexed.
pub struct PlacementIndex {
    /// `None` if they can only be listed.
    swept: Option<Swept>,
    index: Index,
}

impl PlacementIndex {
    pub fn pick(&self, pick: Pick, budget: &Budget) -> Stoppable<Lookup<Vec<usize>>> {
        let Some(swept) = &self.swept else { return Ok(Lookup::NeedsListing) };
        let found = self.index.pick(pick, || Ok(swept.list()), budget)?;
        Ok(found.map(|elements| swept.cells(&elements)))
    }
}

impl Problem {
    pub(super) fn swept(
        &self,
        instance: Arc<Instance>,
        missing: usize,
        budget: &Budget,
    ) -> Stoppable<Swept> {
        let rook_board = self.rook_board(&instance.attacks, budget)?;
        let staircase = rook_board.as_ref().and_then(Staircase::new).map(Arc::new);
        Ok(Swept { instance, missing, staircase })
    }

    pub fn list(&self, pieces: usize, budget: &Budget) -> Stoppable<Placements> {
        let Some((instance, missing)) = self.instance_for(pieces, budget)? else {
            return Ok(Placements(Source::Nothing));
        };
        if self.has_few_frontiers() {
            let swept = self.swept(instance, missing, budget)?;
            let listing = swept.list();
            return Ok(Placements(Source::Sweep(swept, listing)));
        }
        if LISTED_ROW_BY_ROW.contains(&missing)
            && let Some((rows, lines)) = self.queen_rows(&instance.attacks, missing)
        {
            let [across, stride] = lines.strides(self.shape.width);
            let firsts = rows.iter().map(|row| row.number * across).collect();
            let listing = ParallelListing::new(RowByRow::new(rows), budget)?;
            return Ok(Placements(Source::Queens { instance, listing, firsts, stride }));
        }
        let walker = Walker::new(Search::new(&instance, missing));
        Ok(Placements(Source::Search(instance, walker)))
    }

    pub fn index(&self, pieces: usize, budget: &Budget) -> Stoppable<PlacementIndex> {
        let swept = match self.instance_for(pieces, budget)? {
            Some((instance, missing)) if self.has_few_frontiers() => {
                Some(self.swept(instance, missing, budget)?)
            }
            _ => None,
        };
        Ok(PlacementIndex { swept, index: Index::default() })
    }
}
