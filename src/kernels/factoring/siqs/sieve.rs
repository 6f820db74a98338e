//! Sieving one polynomial.
//!
//! Each x has a byte, to which every prime that divides g(x) adds its logarithm. Where the sum
//! comes near the logarithm of g(x) itself, the value is worth factoring.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::factor_base::FactorBase;
use super::parameters::Parameters;
use super::polynomial::Polynomial;
use super::relations::Relation;
use super::smoothness::Smoothness;
use crate::math::integers::bits;

/// Small primes sieve this much at a time, which stays in the processor's fastest cache.
const BLOCK: usize = 1 << 15;
/// A byte starts so that it reaches this at the threshold, and one bit marks the candidates.
const MARK: u8 = 128;
/// A multiple that falls beyond the end is added to one of these bytes instead, to save a branch.
const SPARE_BYTES: usize = 64;

pub struct Sieve<'a> {
    base: &'a FactorBase,
    smoothness: Smoothness<'a>,
    interval: usize,
    /// The indices of the primes that sieve a block at a time. Later ones sieve the whole interval.
    small: Range<usize>,
    /// Logarithms are scaled so that a sum fits in a byte.
    units_per_bit: f64,
    initial: u8,
    /// The logarithm of each prime.
    logs: Vec<u8>,
    /// The same, without the primes of the present A.
    family_logs: Vec<u8>,
    /// For each prime, how many multiples of each root are sure to be in its block or interval.
    sure_hits: Vec<u16>,
    /// For each small prime, its first two multiples in the next block.
    starts: [Vec<u32>; 2],
    bytes: Vec<u8>,
}

impl<'a> Sieve<'a> {
    pub fn new(base: &'a FactorBase, parameters: &Parameters) -> Self {
        let interval = parameters.interval;
        let block = BLOCK.min(interval);
        let first_sieved = base.count_below(parameters.least_sieved);
        let small = first_sieved..base.count_below(block as u32);
        let smoothness = Smoothness::new(base, first_sieved, parameters.large_prime_ratio);

        // Over an interval of length 2M the values reach M sqrt(kn / 8).
        let value_bits = (interval as f64 / 2.0).log2() + (base.log2_kn() - 3.0) / 2.0;
        let allowance = smoothness.large_prime_bits() + f64::from(parameters.unsieved_bits);
        let threshold = value_bits - allowance;
        let units_per_bit = f64::from(MARK) / value_bits;
        let mut logs = Vec::new();
        let mut sure_hits = Vec::new();
        for (index, &prime) in base.primes.iter().enumerate() {
            // The two roots of a prime that divides k are the same, and each adds half.
            let share = if base.square_roots[index] == 0 { 0.5 } else { 1.0 };
            logs.push((f64::from(prime).log2() * units_per_bit * share + 0.5) as u8);
            let length = if index < small.end { block } else { interval };
            sure_hits.push((length as u32 / prime) as u16);
        }
        Self {
            base,
            smoothness,
            interval,
            starts: [vec![0; small.len()], vec![0; small.len()]],
            small,
            units_per_bit,
            initial: MARK - (threshold * units_per_bit) as u8,
            family_logs: logs.clone(),
            logs,
            sure_hits,
            bytes: vec![0; interval + SPARE_BYTES],
        }
    }

    pub fn start_family(&mut self, polynomial: &Polynomial) {
        self.family_logs.copy_from_slice(&self.logs);
        for &index in &polynomial.factors {
            self.family_logs[index] = 0;
        }
    }

    /// Adds the polynomial's relations, partial or not, to `found`.
    pub fn find_relations(&mut self, polynomial: &Polynomial, found: &mut Vec<Relation>) {
        self.sieve_small_primes(polynomial);
        self.sieve_large_primes(polynomial);
        let mut coefficients = None;
        for (number, chunk) in self.bytes[..self.interval].as_chunks::<64>().0.iter().enumerate() {
            if chunk.iter().fold(0, |all, byte| all | byte) < MARK {
                continue;
            }
            let coefficients = coefficients.get_or_insert_with(|| polynomial.coefficients());
            for place in bits(marked_places(chunk)) {
                let x = (number * chunk.len() + place) as u32;
                let sieved_bits = f64::from(chunk[place] - self.initial) / self.units_per_bit;
                found.extend(self.smoothness.relation(polynomial, coefficients, x, sieved_bits));
            }
        }
    }

    #[inline(never)]
    fn sieve_small_primes(&mut self, polynomial: &Polynomial) {
        let small = self.small.clone();
        let primes = &self.base.primes[small.clone()];
        let logs = &self.family_logs[small.clone()];
        let sure_hits = &self.sure_hits[small.clone()];
        let [firsts, seconds] = &mut self.starts;
        firsts.copy_from_slice(&polynomial.roots.first[small.clone()]);
        seconds.copy_from_slice(&polynomial.roots.second[small]);
        let length = BLOCK.min(self.interval);
        for start in (0..self.interval).step_by(length) {
            let spare = self.interval - start;
            let bytes = &mut self.bytes[start..];
            bytes[..length].fill(self.initial);
            for index in 0..primes.len() {
                let progression = Progression {
                    prime: primes[index] as usize,
                    log: logs[index],
                    sure_hits: sure_hits[index],
                };
                let starts = [firsts[index], seconds[index]];
                [firsts[index], seconds[index]] =
                    progression.sieve(bytes, starts, length, spare + index % SPARE_BYTES);
            }
        }
    }

    #[inline(never)]
    fn sieve_large_primes(&mut self, polynomial: &Polynomial) {
        let roots = &polynomial.roots;
        for index in self.small.end..self.base.primes.len() {
            let progression = Progression {
                prime: self.base.primes[index] as usize,
                log: self.family_logs[index],
                sure_hits: self.sure_hits[index],
            };
            let starts = [roots.first[index], roots.second[index]];
            let spare = self.interval + index % SPARE_BYTES;
            progression.sieve(&mut self.bytes, starts, self.interval, spare);
        }
    }
}

/// A bit for each byte that has reached the mark.
fn marked_places(chunk: &[u8; 64]) -> u64 {
    let mut places = 0;
    for (index, &bytes) in chunk.as_chunks::<8>().0.iter().enumerate() {
        let marks = u64::from_le_bytes(bytes) & u64::from_le_bytes([MARK; 8]);
        // The multiplication moves the top bit of each byte into the highest byte, in order.
        places |= marks.wrapping_mul(0x0002_0408_1020_4081) >> 56 << (8 * index);
    }
    places
}

/// The multiples of one prime.
struct Progression {
    prime: usize,
    log: u8,
    sure_hits: u16,
}

impl Progression {
    /// Adds the logarithm at each multiple below `length`, and gives the starts for the next block.
    /// Neighboring primes have as many sure hits, so the processor foresees where the loop ends.
    #[inline(always)]
    fn sieve(&self, bytes: &mut [u8], starts: [u32; 2], length: usize, spare: usize) -> [u32; 2] {
        let mut places = starts.map(|start| start as usize);
        for _ in 0..self.sure_hits {
            for place in &mut places {
                bytes[*place] = bytes[*place].wrapping_add(self.log);
                *place += self.prime;
            }
        }
        places.map(|place| {
            let is_inside = place < length;
            let byte = &mut bytes[select_unpredictable(is_inside, place, spare)];
            *byte = byte.wrapping_add(self.log);
            (select_unpredictable(is_inside, place + self.prime, place) - length) as u32
        })
    }
}
