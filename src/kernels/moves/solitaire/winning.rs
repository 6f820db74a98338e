//! The positions from which a game can be won. Layers grow from both ends until they meet, as for a
//! count; those from the goal then go on to the start, within those that the start reached.

use rustc_hash::FxHashSet;

use super::explore::Reached;
use super::layers::{Collector, Halt, Layer, LayerBuilder, size, small_or_large};
use super::packed::{Packed, Pegs};
use super::pagodas::Pagodas;
use super::shards::{Shard, Tally};
use crate::limits::{Budget, Stoppable, Unit};

type Classes<const N: usize> = FxHashSet<Pegs<N>>;

/// The class of a position from the goal's end, in which pegs and holes are exchanged.
fn reversed<const N: usize>(game: &Packed<N>, pegs: Pegs<N>) -> Pegs<N> {
    game.images(pegs ^ game.full).least()
}

fn positions<const N: usize>(layer: &Layer<N, Reached>) -> impl Iterator<Item = Pegs<N>> {
    layer.iter().flat_map(|shard| shard.positions.iter().map(|known| known.0))
}

/// Keeps what the start reaches.
struct Within<const N: usize>(Classes<N>);

impl<const N: usize> Collector<N, Reached> for Within<N> {
    type Output = Shard<N, Reached>;

    fn finish(&self, game: &Packed<N>, _: usize, tally: &mut Tally<N, Reached>) -> Self::Output {
        let kept = tally.drain().filter(|known| self.0.contains(&reversed(game, known.0)));
        Shard::new(kept.collect(), game.layout.holes())
    }
}

/// The least image of each position on a solution, and of some others that can be won.
pub fn classes<const N: usize>(game: &Packed<N>, budget: &Budget) -> Stoppable<Classes<N>> {
    small_or_large(|cap| gather(game, cap, budget))
}

fn gather<const N: usize>(
    game: &Packed<N>,
    cap: usize,
    budget: &Budget,
) -> Result<Classes<N>, Halt> {
    let Some(length @ 1..) = game.length else { return Ok(Classes::default()) };
    let builder = LayerBuilder::new(game, cap, budget);
    let mut near = vec![builder.first_layer::<Reached>([game.start].into_iter())];
    let mut far = vec![builder.first_layer(game.goals.iter().map(|&goal| goal ^ game.full))];
    let mut forward = Pagodas::towards(game.goals.clone());
    let mut backward = Pagodas::towards(vec![game.start ^ game.full]);
    for done in 1..length {
        budget.report(done as u64, Some(length as u64), Unit::Layers);
        let [from_start, from_goal] = [&near, &far].map(|layers| &layers[layers.len() - 1]);
        if size(from_start) <= size(from_goal) {
            near.push(builder.next(from_start, &mut forward)?);
        } else {
            far.push(builder.next(from_goal, &mut backward)?);
        }
    }
    while let Some(reached) = near.pop() {
        budget.reserve_items::<[Pegs<N>; 3]>(size(&reached))?;
        let within = Within(positions(&reached).collect());
        far.push(builder.each_shard(&far[far.len() - 1], &within)?);
    }
    let total = far.iter().map(size).sum();
    budget.reserve_items::<[Pegs<N>; 3]>(total)?;
    let mut classes = Classes::with_capacity_and_hasher(total, Default::default());
    for layer in far {
        budget.check()?;
        classes.extend(positions(&layer).map(|pegs| reversed(game, pegs)));
    }
    Ok(classes)
}
