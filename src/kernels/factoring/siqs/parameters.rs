//! The sizes that suit a number: measured up to 70 digits, and extrapolated from there.

/// The size of a number of 100 digits, which takes the sieve some hours.
pub const MOST_BITS: u64 = 333;

#[derive(Clone, Copy)]
pub struct Parameters {
    /// How many primes the factor base has.
    pub primes: usize,
    /// How many values of each polynomial are sieved.
    pub interval: usize,
    /// A large prime is at most this many times the last prime of the base.
    pub large_prime_ratio: u32,
    /// The primes below this are not sieved with, since they cost the most and tell the least.
    pub least_sieved: u32,
    /// How far the threshold is lowered, for those primes and for the smaller values.
    pub unsieved_bits: u32,
}

/// A row of the table. The interval is in units of 1024, and above 32 it is a multiple of that.
const fn row(primes: usize, interval: usize, ratio: u32, least: u32, bits: u32) -> Parameters {
    Parameters {
        primes,
        interval: interval * 1024,
        large_prime_ratio: ratio,
        least_sieved: least,
        unsieved_bits: bits,
    }
}

const FIRST_ROW_BITS: u64 = 60;
const BITS_PER_ROW: u64 = 20;

const TABLE: [Parameters; 15] = [
    row(48, 4, 15, 8, 4),
    row(96, 4, 25, 12, 6),
    row(208, 8, 40, 25, 9), // 100 bits, or 30 digits
    row(450, 16, 50, 40, 12),
    row(900, 16, 60, 70, 15),
    row(1700, 32, 80, 100, 17),
    row(3200, 32, 90, 130, 19),
    row(6000, 64, 100, 170, 20), // 200 bits, or 60 digits
    row(11000, 96, 110, 210, 22),
    row(19000, 128, 120, 250, 23),
    row(30000, 192, 130, 250, 24),
    row(44000, 256, 140, 250, 24),
    row(56000, 384, 150, 250, 24), // 300 bits, or 90 digits
    row(62000, 512, 170, 250, 24),
    // A row of the matrix is numbered in 16 bits, which bounds the base.
    row(65000, 512, 200, 250, 24),
];

impl Parameters {
    /// The nearest row, but with a number of primes that lies between the rows on either side.
    pub fn for_bits(bits: u64) -> Self {
        let beyond_first = bits.clamp(FIRST_ROW_BITS, MOST_BITS) - FIRST_ROW_BITS;
        let place = (beyond_first / BITS_PER_ROW) as usize;
        let share = (beyond_first % BITS_PER_ROW) as f64 / BITS_PER_ROW as f64;
        let below = TABLE[place];
        let above = TABLE[place + 1];
        let primes = below.primes + (share * (above.primes - below.primes) as f64) as usize;
        Self { primes, ..if share < 0.5 { below } else { above } }
    }
}
