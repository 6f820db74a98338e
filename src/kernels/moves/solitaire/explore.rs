//! Counts all the positions that a start reaches, a layer at a time and one of each symmetric
//! class.
//!
//! Every jump takes pegs, so no position is in two layers, and only the last layer is kept.

use super::layers::{Collector, Halt, Layer, LayerBuilder, size, small_or_large};
use super::packed::{Packed, with_width};
use super::shards::{Shard, Tally, Ways};
use super::{Game, Position};
use crate::limits::{Budget, Stoppable, Unit};

pub struct Explored {
    /// How many positions lie at each distance.
    pub layers: Vec<u64>,
    pub farthest: Vec<Position>,
}

/// In place of the ways into a position, which are not wanted here.
#[derive(Clone, Default)]
pub(super) struct Reached;

impl From<u8> for Reached {
    fn from(_: u8) -> Self {
        Self
    }
}

impl Ways for Reached {
    #[inline(always)]
    fn absorb(&mut self, _: &Self) -> bool {
        true
    }
}

/// Keeps every class, and counts its members.
struct EveryPosition;

impl<const N: usize> Collector<N, Reached> for EveryPosition {
    type Output = (Shard<N, Reached>, u64);

    #[inline(always)]
    fn finish(&self, game: &Packed<N>, _: usize, tally: &mut Tally<N, Reached>) -> Self::Output {
        let mut classes = Vec::with_capacity(tally.len());
        let mut positions = 0;
        for class in tally.drain() {
            positions += game.images(class.0).distinct() as u64;
            classes.push(class);
        }
        (Shard::new(classes, game.layout.holes()), positions)
    }
}

impl Game {
    pub fn explore(&self, budget: &Budget) -> Stoppable<Explored> {
        // The goals play no part, and would only take away symmetries.
        let game = Self { goals: Vec::new(), ..self.clone() };
        with_width!(game, N => {
            let packed = Packed::<N>::new(&game);
            small_or_large(|cap| explore(&packed, cap, budget))
        })
    }
}

fn explore<const N: usize>(
    game: &Packed<N>,
    cap: usize,
    budget: &Budget,
) -> Result<Explored, Halt> {
    let builder = LayerBuilder::new(game, cap, budget);
    let mut layer: Layer<N, Reached> = builder.first_layer([game.start].into_iter());
    let mut layers = vec![1];
    loop {
        budget.report(layers.iter().sum(), None, Unit::States);
        let (next, positions): (Layer<N, Reached>, Vec<u64>) =
            builder.each_shard(&layer, &EveryPosition)?.into_iter().unzip();
        if size(&next) == 0 {
            break;
        }
        layers.push(positions.into_iter().sum());
        layer = next;
    }
    let classes = layer.iter().flat_map(|shard| &shard.positions);
    budget.reserve(size(&layer).saturating_mul(8 * game.layout.holes()))?;
    let mut farthest: Vec<_> = classes.flat_map(|&(pegs, _)| game.images(pegs).all()).collect();
    farthest.sort_unstable();
    farthest.dedup();
    let holes = 0..game.layout.holes();
    let farthest = farthest.iter().map(|pegs| holes.clone().map(|hole| pegs.has(hole)).collect());
    Ok(Explored { layers, farthest: farthest.collect() })
}
