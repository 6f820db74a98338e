//! Counts games by layers of positions with equally many pegs, up to symmetry, from both ends until they meet
//! (as Bell did for the English board). A layer gives, for each class of positions, the ways into the whole class.
//!
//! A position's shard is a sum of random weights under its pegs, equal on holes that a symmetry exchanges. A jump
//! then always moves a position the same number of shards on, so each shard of the next layer is gathered by itself,
//! from one shard for each jump, in a table small enough to stay in a core's cache.

use hashbrown::HashTable;
use num_bigint::BigUint;
use rayon::prelude::*;

use super::packed::{Packed, Pegs};
use super::pagodas::Pagodas;
use crate::math::budget::{Budget, Stop, Unit};
use crate::math::random::Random;

const SHARDS: usize = 1 << u8::BITS;
/// How many positions are scanned for a jump at a time.
const BATCH: usize = 256;
/// A layer pays for one linear program with this many positions, up to a limit.
const POSITIONS_PER_TRIAL: usize = 1 << 11;
const MAX_TRIALS: usize = 32;
const SAMPLES_PER_SHARD: usize = 8;

trait Ways: Clone + Send + Sync + From<u8> + Into<BigUint> {
    /// Adds, and tells whether the sum fits.
    fn absorb(&mut self, more: &Self) -> bool;
}

impl Ways for u64 {
    #[inline(always)]
    fn absorb(&mut self, more: &Self) -> bool {
        self.checked_add(*more).map(|sum| *self = sum).is_some()
    }
}

impl Ways for BigUint {
    fn absorb(&mut self, more: &Self) -> bool {
        *self += more;
        true
    }
}

enum Halt {
    Stopped(Stop),
    Overflow,
    OverCap,
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

type Table<const N: usize, W> = HashTable<(Pegs<N>, W)>;

/// The positions of each shard, with their ways.
type Layer<const N: usize, W> = Vec<Vec<(Pegs<N>, W)>>;

#[inline(always)]
fn add<const N: usize, W: Ways>(table: &mut Table<N, W>, pegs: Pegs<N>, ways: &W) -> Result<(), Halt> {
    let hash = pegs.scramble();
    match table.find_mut(hash, |known| known.0 == pegs) {
        Some(known) => known.1.absorb(ways).then_some(()).ok_or(Halt::Overflow),
        None => {
            table.insert_unique(hash, (pegs, ways.clone()), |known| known.0.scramble());
            Ok(())
        }
    }
}

fn size<T>(layer: &[Vec<T>]) -> usize {
    layer.iter().map(Vec::len).sum()
}

struct Counter<'a, const N: usize> {
    game: &'a Packed<N>,
    weights: Vec<u8>,
    /// For each jump: the pegs it needs among the holes it changes, and how many shards it moves a position on.
    jumps: Vec<(Pegs<N>, u8)>,
    cap: usize,
    budget: &'a Budget,
}

impl<'a, const N: usize> Counter<'a, N> {
    fn new(game: &'a Packed<N>, cap: usize, budget: &'a Budget) -> Self {
        let (mut random, mut weights) = (Random::new(0), vec![0; game.layout.holes()]);
        for hole in 0..weights.len() {
            let weight = random.bits() as u8;
            game.maps.iter().for_each(|map| weights[map[hole]] = weight);
        }
        let mut counter = Self { game, weights, jumps: Vec::new(), cap, budget };
        for jump in &game.layout.jumps {
            let needed = Pegs::on(jump.emptied());
            counter.jumps.push((needed, counter.weights[jump.to].wrapping_sub(counter.shard_of(needed))));
        }
        counter
    }

    fn shard_of(&self, pegs: Pegs<N>) -> u8 {
        (0..self.weights.len()).filter(|&hole| pegs.has(hole)).fold(0, |sum, hole| sum.wrapping_add(self.weights[hole]))
    }

    fn first_layer<W: Ways>(&self, positions: impl Iterator<Item = Pegs<N>>) -> Layer<N, W> {
        let mut layer = vec![Vec::new(); SHARDS];
        positions.for_each(|pegs| layer[self.shard_of(pegs) as usize].push((self.game.images(pegs).least(), 1.into())));
        layer
    }

    /// Fills the table with one shard of the layer after this one.
    fn gather<W: Ways>(&self, layer: &Layer<N, W>, shard: u8, table: &mut Table<N, W>) -> Result<(), Halt> {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx512f") {
            // SAFETY: the processor has just been seen to have the feature.
            return unsafe { self.gather_with_avx512(layer, shard, table) };
        }
        self.gather_inline(layer, shard, table)
    }

    /// The same code, compiled so that the eight images of a position fit one register.
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx512f")]
    fn gather_with_avx512<W: Ways>(&self, layer: &Layer<N, W>, shard: u8, table: &mut Table<N, W>) -> Result<(), Halt> {
        self.gather_inline(layer, shard, table)
    }

    #[inline(always)]
    fn gather_inline<W: Ways>(&self, layer: &Layer<N, W>, shard: u8, table: &mut Table<N, W>) -> Result<(), Halt> {
        table.clear();
        let (mut legal, mut reached) = ([0u8; BATCH], [Pegs::NONE; BATCH]);
        for (&(needed, shift), flips) in self.jumps.iter().zip(&self.game.flips) {
            let changed = flips.itself();
            for batch in layer[shard.wrapping_sub(shift) as usize].chunks(BATCH) {
                if table.len() + BATCH > table.capacity() {
                    self.budget.reserve_items::<(Pegs<N>, W)>(4 * table.len())?;
                }
                self.budget.check()?;
                // Three short loops, so that only the last has a branch that cannot be foreseen.
                let mut found = 0;
                for (index, (pegs, _)) in batch.iter().enumerate() {
                    legal[found % BATCH] = index as u8;
                    found += usize::from(*pegs & changed == needed);
                }
                for (&index, after) in legal[..found].iter().zip(&mut reached) {
                    *after = self.game.images(batch[index as usize].0 ^ changed).least();
                }
                for (&index, &after) in legal[..found].iter().zip(&reached) {
                    add(table, after, &batch[index as usize].1)?;
                }
            }
        }
        Ok(())
    }

    /// Gathers each shard of the next layer, and gives what `finish` makes of it.
    fn each_shard<W: Ways, T: Send>(
        &self,
        layer: &Layer<N, W>,
        finish: impl Fn(u8, &mut Table<N, W>) -> Result<T, Stop> + Sync,
    ) -> Result<Vec<T>, Halt> {
        if size(layer) > self.cap {
            return Err(Halt::OverCap);
        }
        let shards = (0..SHARDS).into_par_iter().with_min_len(if size(layer) < SHARDS { SHARDS } else { 1 });
        let results = shards.map_init(Table::new, |table, shard| {
            self.gather(layer, shard as u8, table)?;
            Ok(finish(shard as u8, table)?)
        });
        results.collect()
    }

    fn next<W: Ways>(&self, layer: &Layer<N, W>, pagodas: &mut Pagodas<N>) -> Result<Layer<N, W>, Halt> {
        let trials = MAX_TRIALS.min(size(layer) / POSITIONS_PER_TRIAL);
        if trials > 0 {
            let step = size(layer).div_ceil(SHARDS * SAMPLES_PER_SHARD);
            let sample = layer.iter().flat_map(|shard| shard.iter().step_by(step)).map(|known| known.0).collect();
            pagodas.learn(self.game, sample, trials, self.budget)?;
        }
        self.each_shard(layer, |_, table| {
            self.budget.reserve_items::<(Pegs<N>, W)>(table.len())?;
            let mut hopeful = Vec::with_capacity(table.len());
            hopeful.extend(table.drain().filter(|known| !pagodas.condemn(known.0)));
            hopeful.shrink_to_fit();
            Ok(hopeful)
        })
    }

    /// The games that go by one jump from `near` to `far`, in which pegs and holes are exchanged.
    fn join<W: Ways>(&self, near: &Layer<N, W>, far: &Layer<N, W>) -> Result<BigUint, Halt> {
        let (game, whole) = (self.game, self.shard_of(self.game.full));
        let shares = self.each_shard(near, |shard, table| {
            let through = far[whole.wrapping_sub(shard) as usize].iter().filter_map(|(pegs, ways_out)| {
                let images = game.images(*pegs ^ game.full);
                let (_, ways_in) = table.find(images.least().scramble(), |known| known.0 == images.least())?;
                Some(ways_in.clone().into() * ways_out.clone().into() * (game.maps.len() / images.distinct()))
            });
            Ok(through.sum::<BigUint>())
        })?;
        Ok(shares.into_iter().sum::<BigUint>() / game.maps.len())
    }

    fn total<W: Ways>(&self) -> Result<BigUint, Halt> {
        let game = self.game;
        let Some(length @ 1..) = game.length else { return Ok(u8::from(game.goals.contains(&game.start)).into()) };
        let mut near = self.first_layer::<W>([game.start].into_iter());
        let mut far = self.first_layer(game.goals.iter().map(|&goal| goal ^ game.full));
        let mut outward = Pagodas::towards(game.goals.clone());
        let mut homeward = Pagodas::towards(vec![game.start ^ game.full]);
        // When the goal is the complement of the start, both ends give the same layers.
        let is_own_reverse = game.goals == [game.start ^ game.full];
        let layers = if is_own_reverse { length / 2 } else { length - 1 };
        for done in 0..layers {
            self.budget.report(done as u64, Some(layers as u64 + 1), Unit::Layers);
            if is_own_reverse {
                far = near;
                near = self.next(&far, &mut outward)?;
            } else if size(&near) <= size(&far) {
                near = self.next(&near, &mut outward)?;
            } else {
                far = self.next(&far, &mut homeward)?;
            }
        }
        let far = if is_own_reverse && length % 2 == 1 { &near } else { &far };
        if size(far) < size(&near) { self.join(far, &near) } else { self.join(&near, far) }
    }
}

/// The number of solutions, unless a layer of more than `cap` positions would have to be expanded.
pub fn count<const N: usize>(game: &Packed<N>, cap: usize, budget: &Budget) -> Result<Option<BigUint>, Stop> {
    let counter = Counter::new(game, cap, budget);
    let mut total = counter.total::<u64>();
    if matches!(total, Err(Halt::Overflow)) {
        total = counter.total::<BigUint>();
    }
    match total {
        Err(Halt::Stopped(stop)) => Err(stop),
        total => Ok(total.ok()),
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::figure;
    use super::*;

    impl Ways for u8 {
        fn absorb(&mut self, more: &Self) -> bool {
            self.checked_add(*more).map(|sum| *self = sum).is_some()
        }
    }

    #[test]
    fn an_overflow_is_noticed_and_big_integers_take_over() {
        // Twelve jumps that can be played in any order.
        let game = figure(&["oo.#oo.#oo.#oo."; 3].join("/###############/"), None);
        let goal = (0..36).map(|hole| hole % 3 == 2).collect();
        let (packed, budget) = (Packed::<1>::new(&super::super::Game { goals: vec![goal], ..game }), Budget::default());
        let counter = Counter::new(&packed, usize::MAX, &budget);
        assert!(matches!(counter.total::<u8>(), Err(Halt::Overflow)));
        assert_eq!(counter.total::<BigUint>().ok(), Some(479_001_600u32.into()));
    }
}
