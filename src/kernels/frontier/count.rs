//! Counts solutions by carrying, for each state of a layer, the number of ways to reach it.
//!
//! A layer is dealt into buckets by what the coming step cannot change (Jensen, 2003). So each
//! bucket is merged alone, in the cache and on any thread, and is freed as it is read: memory holds
//! one layer, and no table of it.

use std::ops::AddAssign;
use std::sync::{Mutex, PoisonError};

use num_bigint::BigUint;

use super::table::Table;
use super::{Next, State, Sweep};
use crate::kernels::parallel;
use crate::limits::{Budget, Stoppable, Unit};

const BUCKET_STATES: usize = 2048;
const MOST_BUCKETS: usize = 4096;
/// A bucket grows by chunks of this size, so that nothing is ever copied to make room.
const CHUNK_STATES: usize = 512;

/// The number of solutions.
pub fn count<S: Sweep>(sweep: &S, budget: &Budget) -> Stoppable<BigUint> {
    Ok(count_within(sweep, usize::MAX, budget)?.expect("no layer has so many states"))
}

/// The same, if no layer has more than `most_states`.
pub fn count_within<S: Sweep>(
    sweep: &S,
    most_states: usize,
    budget: &Budget,
) -> Stoppable<Option<BigUint>> {
    let Some(end) = Driver { sweep, most_states, budget }.run()? else { return Ok(None) };
    let solutions = end.last_layer.into_iter().filter(|(state, _)| sweep.is_solution(state));
    Ok(Some(end.solved + solutions.map(|(_, ways)| ways).sum::<BigUint>()))
}

/// The states that are left after the last step, each with the number of ways to reach it.
pub fn last_layer<S: Sweep>(sweep: &S, budget: &Budget) -> Stoppable<Vec<(S::State, BigUint)>> {
    let end = Driver { sweep, most_states: usize::MAX, budget }.run()?;
    Ok(end.expect("no layer has so many states").last_layer)
}

/// Counts start in a machine word, and move to a wider type before they could overflow.
trait Count: Clone + Default + Send + Into<BigUint> + for<'a> AddAssign<&'a Self> {
    type Wider: Count + From<Self>;

    /// How many times it can be doubled.
    fn spare_bits(&self) -> u32;
}

impl Count for u64 {
    type Wider = u128;

    fn spare_bits(&self) -> u32 {
        self.leading_zeros()
    }
}

impl Count for u128 {
    type Wider = BigUint;

    fn spare_bits(&self) -> u32 {
        self.leading_zeros()
    }
}

impl Count for BigUint {
    type Wider = Self;

    fn spare_bits(&self) -> u32 {
        u32::MAX
    }
}

/// Packed, or a wide state with a narrow count would be a quarter padding.
#[repr(Rust, packed(8))]
struct Entry<K, C>(K, C);

type Chunk<K, C> = Vec<Entry<K, C>>;
type Bucket<K, C> = Vec<Chunk<K, C>>;

fn size<K, C>(bucket: &Bucket<K, C>) -> usize {
    bucket.iter().map(Vec::len).sum()
}

struct Layer<K, C> {
    /// They number a power of two.
    buckets: Vec<Bucket<K, C>>,
    states: usize,
    /// Those of the greatest count.
    spare_bits: u32,
    /// The solutions that earlier steps finished.
    solved: BigUint,
}

struct End<K> {
    solved: BigUint,
    last_layer: Vec<(K, BigUint)>,
}

struct Driver<'a, S> {
    sweep: &'a S,
    most_states: usize,
    budget: &'a Budget,
}

impl<S: Sweep> Driver<'_, S> {
    fn run(&self) -> Stoppable<Option<End<S::State>>> {
        let first = Layer {
            buckets: vec![vec![vec![Entry(self.sweep.start(), 1u64)]]],
            states: 1,
            spare_bits: 1u64.spare_bits(),
            solved: BigUint::ZERO,
        };
        self.run_from(0, first)
    }

    fn run_from<C: Count>(
        &self,
        first_step: usize,
        mut layer: Layer<S::State, C>,
    ) -> Stoppable<Option<End<S::State>>> {
        let steps = self.sweep.steps();
        let step_at = |number: usize| (number < steps).then(|| self.sweep.step(number));
        let mut number = first_step;
        let mut coming = step_at(number);
        while let Some(step) = coming
            && layer.states > 0
        {
            if layer.states > self.most_states {
                return Ok(None);
            }
            if layer.may_overflow(self.sweep.most_choices(&step)) {
                return self.run_from(number, layer.widened(self.budget)?);
            }
            self.budget.report(number as u64, Some(steps as u64), Unit::Layers);
            number += 1;
            coming = step_at(number);
            // The last layer is not read by bucket, so any step will do to deal it.
            layer = self.next_layer(layer, &step, coming.as_ref().unwrap_or(&step))?;
        }
        Ok(Some(layer.into_end()))
    }

    fn next_layer<C: Count>(
        &self,
        layer: Layer<S::State, C>,
        step: &S::Step,
        step_after: &S::Step,
    ) -> Stoppable<Layer<S::State, C>> {
        let buckets = (layer.states / BUCKET_STATES).next_power_of_two().min(MOST_BUCKETS);
        // A small layer does not so much as start the threads.
        let workers = match layer.buckets.len() {
            1 => 1,
            jobs => jobs.min(parallel::threads()),
        };
        let queue = Mutex::new(layer.buckets);
        let take_bucket = || queue.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let work = |(): &mut (), _| {
            let mut part = Layer::empty(buckets);
            let mut merged = Table::new();
            while let Some(bucket) = take_bucket() {
                self.merge(bucket, step, &mut merged, &mut part.solved)?;
                self.deal(&mut merged, step_after, &mut part)?;
            }
            Ok(part)
        };
        let parts: Stoppable<Vec<_>> = parallel::map_with(workers, workers, || (), work);
        let mut next = Layer { solved: layer.solved, ..Layer::empty(buckets) };
        for part in parts? {
            next.absorb(part);
        }
        Ok(next)
    }

    /// Takes the step from each state of a bucket, and adds up the ways into equal states.
    fn merge<C: Count>(
        &self,
        bucket: Bucket<S::State, C>,
        step: &S::Step,
        merged: &mut Table<S::State, C>,
        solved: &mut BigUint,
    ) -> Stoppable<()> {
        let expected = 2 * size(&bucket);
        // Only an outsize bucket is worth asking the system about.
        let excess = expected.saturating_sub(BUCKET_STATES * 64);
        self.budget.reserve(excess.saturating_mul(Table::<S::State, C>::BYTES_PER_STATE))?;
        merged.prepare(expected);
        for chunk in bucket {
            self.budget.check()?;
            for Entry(state, ways) in chunk {
                self.sweep.choices(
                    step,
                    &state,
                    #[inline(always)]
                    |_, next| match next {
                        Next::State(next) => merged.add(next, &ways),
                        Next::Solved => *solved += ways.clone().into(),
                    },
                );
            }
        }
        Ok(())
    }

    /// Empties the table into the buckets that the coming step will read.
    fn deal<C: Count>(
        &self,
        merged: &mut Table<S::State, C>,
        coming: &S::Step,
        layer: &mut Layer<S::State, C>,
    ) -> Stoppable<()> {
        layer.states += merged.len();
        let mask = layer.buckets.len() - 1;
        for (state, ways) in merged.drain() {
            layer.spare_bits = layer.spare_bits.min(ways.spare_bits());
            let hash = self.sweep.invariant(coming, &state).hash();
            let bucket = &mut layer.buckets[(hash >> 40) as usize & mask];
            match bucket.last_mut() {
                Some(chunk) if chunk.len() < CHUNK_STATES => chunk.push(Entry(state, ways)),
                _ => {
                    self.budget.check()?;
                    let mut chunk = Vec::with_capacity(CHUNK_STATES);
                    chunk.push(Entry(state, ways));
                    bucket.push(chunk);
                }
            }
        }
        Ok(())
    }
}

impl<K, C: Count> Layer<K, C> {
    fn empty(buckets: usize) -> Self {
        Self {
            buckets: (0..buckets).map(|_| Vec::new()).collect(),
            states: 0,
            spare_bits: C::default().spare_bits(),
            solved: BigUint::ZERO,
        }
    }

    /// Adds what one thread made of the layer.
    fn absorb(&mut self, part: Self) {
        for (bucket, more) in self.buckets.iter_mut().zip(part.buckets) {
            bucket.extend(more);
        }
        self.states += part.states;
        self.spare_bits = self.spare_bits.min(part.spare_bits);
        self.solved += part.solved;
    }

    /// All the ways into a state come from one bucket, so a count of the next layer has no more
    /// terms than the largest bucket has choices.
    fn may_overflow(&self, choices_per_state: u64) -> bool {
        let largest = self.buckets.iter().map(size).max().expect("a layer has a bucket");
        let terms = (largest as u64).saturating_mul(choices_per_state);
        self.spare_bits <= terms.max(1).ilog2()
    }

    fn widened(self, budget: &Budget) -> Stoppable<Layer<K, C::Wider>> {
        let mut wider = Layer::<K, C::Wider>::empty(0);
        for bucket in self.buckets {
            let mut chunks = Vec::new();
            for chunk in bucket {
                budget.check()?;
                let entries = chunk.into_iter();
                chunks.push(
                    entries.map(|Entry(state, ways)| Entry(state, C::Wider::from(ways))).collect(),
                );
            }
            wider.buckets.push(chunks);
        }
        wider.states = self.states;
        // A wider type has at least one more word.
        wider.spare_bits = self.spare_bits + u64::BITS;
        wider.solved = self.solved;
        Ok(wider)
    }

    fn into_end(self) -> End<K> {
        let entries = self.buckets.into_iter().flatten().flatten();
        let last_layer = entries.map(|Entry(state, ways)| (state, ways.into())).collect();
        End { solved: self.solved, last_layer }
    }
}
