//! Counts games by layers of positions with equally many pegs, up to symmetry, from both ends until
//! they meet (as Bell did for the English board). A layer gives, for each class of positions, the
//! ways into the whole class.
//!
//! A position's shard is a sum of random weights under its pegs, equal on holes that a symmetry
//! exchanges. A jump then always moves a position the same number of shards on, so each shard of
//! the next layer is gathered by itself, from one shard for each jump, in a table small enough to
//! stay in a core's cache.

use std::cmp::Ordering;

use num_bigint::BigUint;

use super::packed::{Packed, Pegs};
use super::pagodas::Pagodas;
use super::shards::{BLOCK, Shard, Tally, Ways};
use crate::kernels::parallel;
use crate::limits::{Budget, Stop, Unit};
use crate::math::random::Random;

const POSITIONS_PER_SHARD: usize = 1 << 10;
const MOST_SHARDS: usize = 1 << 11;
/// How many jumps are made before they are tallied.
const BATCH: usize = 512;
/// A layer pays for one linear program with this many positions, up to a limit.
const POSITIONS_PER_TRIAL: usize = 1 << 11;
const MAX_TRIALS: usize = 32;
const SAMPLES: usize = 1 << 11;
/// A board with no larger layer is not worth the setting up of many shards.
const SMALL_LAYER: usize = 1 << 12;

pub(super) enum Halt {
    Stopped(Stop),
    Overflow,
    OverCap,
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

/// Does some work that adds nothing up: with a cap on its layers, and again without one if need be.
pub(super) fn small_or_large<T>(work: impl Fn(usize) -> Result<T, Halt>) -> Result<T, Stop> {
    let mut result = work(SMALL_LAYER);
    if matches!(result, Err(Halt::OverCap)) {
        result = work(usize::MAX);
    }
    result.map_err(|halt| match halt {
        Halt::Stopped(stop) => stop,
        Halt::Overflow | Halt::OverCap => unreachable!("nothing is added up or capped"),
    })
}

pub(super) type Layer<const N: usize, W> = Vec<Shard<N, W>>;

pub(super) fn size<const N: usize, W>(layer: &Layer<N, W>) -> usize {
    layer.iter().map(|shard| shard.positions.len()).sum()
}

/// What to gather of the next layer, and what to make of each shard.
pub(super) trait Collector<const N: usize, W>: Sync {
    type Output: Send;

    fn takes(&self, _source: usize, _shard: usize) -> bool {
        true
    }

    /// Leaves the tally empty.
    fn finish(&self, game: &Packed<N>, shard: usize, tally: &mut Tally<N, W>) -> Self::Output;
}

/// Keeps the positions that no pagoda function rules out.
impl<const N: usize, W: Ways> Collector<N, W> for Pagodas<N> {
    type Output = Shard<N, W>;

    #[inline(always)]
    fn finish(&self, game: &Packed<N>, _: usize, tally: &mut Tally<N, W>) -> Shard<N, W> {
        let mut kept = Vec::with_capacity(tally.len());
        for known in tally.drain() {
            if !self.rule_out(known.0) {
                kept.push(known);
            }
        }
        Shard::new(kept, game.layout.holes())
    }
}

/// Counts the games that go on in a layer from the other end, in which pegs and holes are
/// exchanged.
struct Meeting<'a, const N: usize, W> {
    far: &'a Layer<N, W>,
    /// The shard of the full board.
    whole: usize,
    /// If given, only the jumps from a shard that compares so with the one that they meet.
    only: Option<Ordering>,
}

impl<const N: usize, W> Meeting<'_, N, W> {
    fn opposite(&self, shard: usize) -> usize {
        self.whole.wrapping_sub(shard) % self.far.len()
    }
}

impl<const N: usize, W: Ways + Into<BigUint>> Collector<N, W> for Meeting<'_, N, W> {
    type Output = BigUint;

    fn takes(&self, source: usize, shard: usize) -> bool {
        self.only.is_none_or(|only| source.cmp(&self.opposite(shard)) == only)
    }

    #[inline(always)]
    fn finish(&self, game: &Packed<N>, shard: usize, tally: &mut Tally<N, W>) -> BigUint {
        let mut games = BigUint::ZERO;
        let far =
            if tally.len() == 0 { &[] } else { &self.far[self.opposite(shard)].positions[..] };
        for (pegs, ways_out) in far {
            let images = game.images(*pegs ^ game.full);
            if let Some(ways_in) = tally.get(images.least()) {
                let stabilizer = game.maps.len() / images.distinct();
                games += ways_in.clone().into() * ways_out.clone().into() * stabilizer;
            }
        }
        for _ in tally.drain() {}
        games
    }
}

pub(super) struct LayerBuilder<'a, const N: usize> {
    game: &'a Packed<N>,
    /// A power of two.
    shards: usize,
    weights: Vec<usize>,
    /// How many shards each jump moves a position on, and its number. Those that read one shard
    /// are together.
    shifts: Vec<(usize, usize)>,
    cap: usize,
    budget: &'a Budget,
}

impl<'a, const N: usize> LayerBuilder<'a, N> {
    pub fn new(game: &'a Packed<N>, cap: usize, budget: &'a Budget) -> Self {
        let shards = (cap / POSITIONS_PER_SHARD).clamp(1, MOST_SHARDS).next_power_of_two();
        let mut random = Random::new(0);
        let mut weights = vec![0; game.layout.holes()];
        for hole in 0..weights.len() {
            let weight = random.below(shards);
            // The last hole of an orbit sets the weight of all its holes.
            for map in &game.maps {
                weights[map[hole]] = weight;
            }
        }
        let mut builder = Self { game, shards, weights, shifts: Vec::new(), cap, budget };
        for (number, jump) in game.layout.jumps.iter().enumerate() {
            let emptied = builder.shard_of(Pegs::on(jump.emptied()));
            let shift = builder.weights[jump.to].wrapping_sub(emptied) % shards;
            builder.shifts.push((shift, number));
        }
        builder.shifts.sort_unstable();
        builder
    }

    fn shard_of(&self, pegs: Pegs<N>) -> usize {
        let holes = (0..self.weights.len()).filter(|&hole| pegs.has(hole));
        let total: usize = holes.map(|hole| self.weights[hole]).sum();
        total % self.shards
    }

    pub fn first_layer<W: Ways>(&self, positions: impl Iterator<Item = Pegs<N>>) -> Layer<N, W> {
        let mut layer = vec![Vec::new(); self.shards];
        for pegs in positions {
            layer[self.shard_of(pegs)].push((self.game.images(pegs).least(), 1.into()));
        }
        layer.into_iter().map(|positions| Shard::new(positions, self.weights.len())).collect()
    }

    /// Gathers one shard of the layer after this one.
    fn gather<W: Ways, C: Collector<N, W>>(
        &self,
        (layer, collector): (&Layer<N, W>, &C),
        shard: usize,
        tally: &mut Tally<N, W>,
    ) -> Result<C::Output, Halt> {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx512bw") {
            // SAFETY: the processor has just been seen to have the feature.
            return unsafe { self.gather_with_avx512((layer, collector), shard, tally) };
        }
        self.gather_inline((layer, collector), shard, tally)
    }

    /// The same code, compiled so that the eight images of a position fit one register.
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx512bw")]
    fn gather_with_avx512<W: Ways, C: Collector<N, W>>(
        &self,
        job: (&Layer<N, W>, &C),
        shard: usize,
        tally: &mut Tally<N, W>,
    ) -> Result<C::Output, Halt> {
        self.gather_inline(job, shard, tally)
    }

    #[inline(always)]
    fn gather_inline<W: Ways, C: Collector<N, W>>(
        &self,
        (layer, collector): (&Layer<N, W>, &C),
        shard: usize,
        tally: &mut Tally<N, W>,
    ) -> Result<C::Output, Halt> {
        let mut reached = Vec::new();
        let sources = self
            .shifts
            .iter()
            .map(|&(shift, number)| (shard.wrapping_sub(shift) & (self.shards - 1), number));
        let sources = sources.filter(|&(source, _)| collector.takes(source, shard));
        let read: usize = sources.clone().map(|(source, _)| layer[source].positions.len()).sum();
        tally.restart(read / self.shifts.len().max(1));
        for (source, number) in sources {
            let source = &layer[source];
            let changed = self.game.flips[number].itself();
            for block in 0..source.blocks() {
                let mut legal = source.allowing(&self.game.layout.jumps[number], block);
                while legal != 0 {
                    let (pegs, ways) =
                        &source.positions[BLOCK * block + legal.trailing_zeros() as usize];
                    reached.push((*pegs ^ changed, ways));
                    legal &= legal - 1;
                }
                if reached.len() >= BATCH {
                    self.enter(&mut reached, tally)?;
                }
            }
        }
        self.enter(&mut reached, tally)?;
        self.budget.reserve_items::<(Pegs<N>, W)>(tally.len())?;
        Ok(collector.finish(self.game, shard, tally))
    }

    /// Three short loops, so that a wrong guess at a branch of the last does not hold up the
    /// others.
    #[inline(always)]
    fn enter<W: Ways>(
        &self,
        reached: &mut Vec<(Pegs<N>, &W)>,
        tally: &mut Tally<N, W>,
    ) -> Result<(), Halt> {
        tally.make_room(reached.len(), self.budget)?;
        for (pegs, _) in reached.iter_mut() {
            *pegs = self.game.images(*pegs).least();
        }
        tally.prefetch(reached.iter().map(|known| known.0));
        let mut fits = true;
        for &(pegs, ways) in reached.iter() {
            fits &= tally.add(pegs, ways);
        }
        reached.clear();
        if fits { Ok(()) } else { Err(Halt::Overflow) }
    }

    pub fn each_shard<W: Ways, C: Collector<N, W>>(
        &self,
        layer: &Layer<N, W>,
        collector: &C,
    ) -> Result<Vec<C::Output>, Halt> {
        if size(layer) > self.cap {
            return Err(Halt::OverCap);
        }
        let workers = if size(layer) < POSITIONS_PER_SHARD { 1 } else { parallel::threads() };
        let gather = |tally: &mut _, shard| self.gather((layer, collector), shard, tally);
        parallel::map_with(self.shards, workers, Tally::new, gather)
    }

    pub fn next<W: Ways>(
        &self,
        layer: &Layer<N, W>,
        pagodas: &mut Pagodas<N>,
    ) -> Result<Layer<N, W>, Halt> {
        let trials = MAX_TRIALS.min(size(layer) / POSITIONS_PER_TRIAL);
        if trials > 0 {
            let step = size(layer).div_ceil(SAMPLES);
            let sample = layer.iter().flat_map(|shard| shard.positions.iter().step_by(step));
            pagodas.learn(self.game, sample.map(|known| known.0).collect(), trials, self.budget)?;
        }
        self.each_shard(layer, pagodas)
    }

    /// The games that go by one jump from `near` to `far`.
    fn join<W: Ways + Into<BigUint>>(
        &self,
        near: &Layer<N, W>,
        far: &Layer<N, W>,
    ) -> Result<BigUint, Halt> {
        let through = |only| -> Result<BigUint, Halt> {
            let meeting = Meeting { far, whole: self.shard_of(self.game.full), only };
            let by_shard = self.each_shard(near, &meeting)?;
            Ok(by_shard.into_iter().sum())
        };
        // When a layer meets itself, each middle jump from one shard to another is matched by one
        // from that to this.
        let games = if std::ptr::eq(near, far) {
            through(Some(Ordering::Less))? * 2u32 + through(Some(Ordering::Equal))?
        } else {
            through(None)?
        };
        Ok(games / self.game.maps.len())
    }

    fn total<W: Ways + Into<BigUint>>(&self) -> Result<BigUint, Halt> {
        let game = self.game;
        let Some(length @ 1..) = game.length else {
            return Ok(u8::from(game.goals.contains(&game.start)).into());
        };
        let mut near = self.first_layer::<W>([game.start].into_iter());
        let mut far = self.first_layer(game.goals.iter().map(|&goal| goal ^ game.full));
        let mut forward = Pagodas::towards(game.goals.clone());
        let mut backward = Pagodas::towards(vec![game.start ^ game.full]);
        // When the goal is the complement of the start, both ends give the same layers.
        let is_own_reverse = game.goals == [game.start ^ game.full];
        let layers = if is_own_reverse { length / 2 } else { length - 1 };
        for done in 0..layers {
            self.budget.report(done as u64, Some(layers as u64 + 1), Unit::Layers);
            if is_own_reverse {
                far = near;
                near = self.next(&far, &mut forward)?;
            } else if size(&near) <= size(&far) {
                near = self.next(&near, &mut forward)?;
            } else {
                far = self.next(&far, &mut backward)?;
            }
        }
        let far = if is_own_reverse && length % 2 == 1 { &near } else { &far };
        if size(far) < size(&near) { self.join(far, &near) } else { self.join(&near, far) }
    }
}

/// The number of solutions, unless a layer of more than `cap` positions would have to be expanded.
pub fn count<const N: usize>(
    game: &Packed<N>,
    cap: usize,
    budget: &Budget,
) -> Result<Option<BigUint>, Stop> {
    let builder = LayerBuilder::new(game, cap, budget);
    // Words are faster, so big integers are used only once a count has overflowed.
    let mut total = builder.total::<u64>();
    if matches!(total, Err(Halt::Overflow)) {
        total = builder.total::<BigUint>();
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
        let (packed, budget) = (
            Packed::<1>::new(&super::super::Game { goals: vec![goal], ..game }),
            Budget::default(),
        );
        let builder = LayerBuilder::new(&packed, usize::MAX, &budget);
        assert!(matches!(builder.total::<u8>(), Err(Halt::Overflow)));
        assert_eq!(builder.total::<BigUint>().ok(), Some(479_001_600u32.into()));
    }
}
