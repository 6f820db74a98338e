//! Carries the counts through the steps, one layer of states at a time.
//!
//! A layer is dealt into buckets by what the coming step cannot change (Jensen, 2003). So each
//! bucket is merged alone, in the cache and on any thread, and is freed as it is read: memory holds
//! one layer, and no table of it.

use std::ops::AddAssign;
use std::sync::{Mutex, PoisonError};

use num_bigint::BigUint;

use super::plan::{Plan, Step};
use super::state::{Packed, Rule};
use super::tally::Tally;
use crate::kernels::parallel;
use crate::limits::{Budget, Stoppable, Unit};

const BUCKET_STATES: usize = 2048;
const MOST_BUCKETS: usize = 4096;
const CHUNK_STATES: usize = 512;

/// Counts start in a machine word, and move to a wider type before they could overflow.
trait Count: Clone + Default + Send + Into<BigUint> + for<'a> AddAssign<&'a Self> {
    type Wider: Count + From<Self>;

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

struct Layer<K, C> {
    buckets: Vec<Vec<Chunk<K, C>>>,
    states: usize,
    spare_bits: u32,
    cycles: BigUint,
}

impl Plan {
    /// The cycles, each once whatever its direction.
    pub fn count(&self, budget: &Budget) -> Stoppable<BigUint> {
        if self.width <= u64::SLOTS {
            self.carry(Layer::<u64, u64>::first(), 0, budget)
        } else {
            self.carry(Layer::<u128, u64>::first(), 0, budget)
        }
    }

    fn carry<K: Packed, C: Count>(
        &self,
        mut layer: Layer<K, C>,
        from: usize,
        budget: &Budget,
    ) -> Stoppable<BigUint> {
        for (index, step) in self.steps.iter().enumerate().skip(from) {
            // A state has few sources: a choice of two edges, and for each the path that it joined,
            // either way round.
            let sources = ((step.edges.len() as u64 + 1) * u64::from(self.width + 4)).pow(2);
            if layer.spare_bits <= sources.ilog2() {
                return self.carry(layer.widened(budget)?, index, budget);
            }
            budget.report(index as u64, Some(self.steps.len() as u64), Unit::Layers);
            layer = layer.after(step, self.steps.get(index + 1).unwrap_or(step), budget)?;
        }
        Ok(layer.cycles)
    }
}

impl<K: Packed> Layer<K, u64> {
    fn first() -> Self {
        let buckets = vec![vec![vec![Entry(K::default(), 1)]]];
        Self { buckets, states: 1, spare_bits: 1u64.spare_bits(), cycles: BigUint::ZERO }
    }
}

impl<K: Packed, C: Count> Layer<K, C> {
    fn widened(self, budget: &Budget) -> Stoppable<Layer<K, C::Wider>> {
        let widen = |chunk: Chunk<K, C>| {
            budget.check().map(|()| {
                chunk
                    .into_iter()
                    .map(|Entry(state, count)| Entry(state, C::Wider::from(count)))
                    .collect()
            })
        };
        let buckets =
            self.buckets.into_iter().map(|bucket| bucket.into_iter().map(widen).collect());
        let spare_bits = self.spare_bits + u64::BITS;
        Ok(Layer {
            buckets: buckets.collect::<Stoppable<_>>()?,
            states: self.states,
            spare_bits,
            cycles: self.cycles,
        })
    }

    fn after(self, step: &Step, next: &Step, budget: &Budget) -> Stoppable<Self> {
        let (rule, next) = (Rule::new(step), Rule::new(next));
        let buckets = (self.states / BUCKET_STATES).next_power_of_two().min(MOST_BUCKETS);
        let workers =
            if self.buckets.len() > 1 { parallel::threads().min(self.buckets.len()) } else { 1 };
        let queue = Mutex::new(self.buckets);
        let work = |_| {
            let (mut share, mut merged) = (Self::empty(buckets), Tally::default());
            let take = || queue.lock().unwrap_or_else(PoisonError::into_inner).pop();
            while let Some(bucket) = take() {
                let expected = 2 * bucket.iter().map(Vec::len).sum::<usize>();
                budget.reserve_items::<(K, C, [u32; 4])>(
                    expected.saturating_sub(BUCKET_STATES * 64),
                )?;
                merged.expect(expected);
                for chunk in bucket {
                    share.merge(chunk, &rule, &mut merged, budget)?;
                }
                share.deal(&mut merged, &next, budget)?;
            }
            Ok(share)
        };
        let shares: Stoppable<Vec<Self>> = parallel::map(workers, work);
        let mut layer = Self { cycles: self.cycles, ..Self::empty(buckets) };
        for share in shares? {
            layer
                .buckets
                .iter_mut()
                .zip(share.buckets)
                .for_each(|(bucket, more)| bucket.extend(more));
            layer.states += share.states;
            layer.spare_bits = layer.spare_bits.min(share.spare_bits);
            layer.cycles += share.cycles;
        }
        Ok(layer)
    }

    fn empty(buckets: usize) -> Self {
        let buckets = (0..buckets).map(|_| Vec::new()).collect();
        Self { buckets, states: 0, spare_bits: C::default().spare_bits(), cycles: BigUint::ZERO }
    }

    fn merge(
        &mut self,
        chunk: Chunk<K, C>,
        rule: &Rule<K>,
        into: &mut Tally<K, C>,
        budget: &Budget,
    ) -> Stoppable<()> {
        budget.check()?;
        for Entry(state, count) in chunk {
            rule.apply(
                state,
                #[inline(always)]
                |next, _| match next {
                    Some(next) => into.add(next, &count),
                    None => self.cycles += count.clone().into(),
                },
            );
        }
        Ok(())
    }

    fn deal(&mut self, merged: &mut Tally<K, C>, next: &Rule<K>, budget: &Budget) -> Stoppable<()> {
        self.states += merged.len();
        let mask = self.buckets.len() - 1;
        for (state, count) in merged.drain() {
            self.spare_bits = self.spare_bits.min(count.spare_bits());
            let bucket =
                &mut self.buckets[(next.invariant(state).scrambled() >> 40) as usize & mask];
            match bucket.last_mut() {
                Some(chunk) if chunk.len() < CHUNK_STATES => chunk.push(Entry(state, count)),
                _ => {
                    budget.check()?;
                    let mut chunk = Vec::with_capacity(CHUNK_STATES);
                    chunk.push(Entry(state, count));
                    bucket.push(chunk);
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernels::routes::frontier::Cover;
    use crate::kernels::routes::subsets::{Visit, count_if_cheaper};
    use crate::kernels::routes::walk::Ends;
    use crate::math::graph::Graph;
    use crate::math::random::Random;

    /// Only searches too long for a test choose the wide word, so here it is forced.
    #[test]
    fn both_words_count_as_the_subsets_do() {
        let (budget, mut random, mut total) = (Budget::default(), Random::new(1), BigUint::ZERO);
        for _ in 0..60 {
            let order = 3 + random.below(9);
            let edges = (0..3 * order).map(|_| [0; 2].map(|_| random.below(order) as u32));
            let graph = Graph::undirected(order, edges.filter(|[a, b]| a != b).collect());
            let wanted =
                count_if_cheaper(&graph, Ends::CLOSED, Visit::All, None, &budget).unwrap().unwrap()
                    >> 1u8;
            let plan = Plan::new(&graph, Cover::All, &budget).unwrap().unwrap();
            assert_eq!(
                plan.carry(Layer::<u64, u64>::first(), 0, &budget).unwrap(),
                wanted,
                "{graph:?}"
            );
            assert_eq!(
                plan.carry(Layer::<u128, u64>::first(), 0, &budget).unwrap(),
                wanted,
                "{graph:?}"
            );
            total += wanted;
        }
        assert!(total > BigUint::from(1000u32));
    }
}
