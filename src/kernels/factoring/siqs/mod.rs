//! The self-initializing quadratic sieve (Pomerance, 1982; Alford and Pomerance, 1995; described by
//! Contini, 1997).
//!
//! If x^2 = y^2 modulo n, then gcd(x - y, n) is a proper divisor at least half of the time. Such a
//! pair is put together from many small congruences, in which a square equals a product of small
//! primes: some of them, multiplied, have every prime an even number of times.
//!
//! | term | meaning | file |
//! |---|---|---|
//! | multiplier | a small k for which kn is a square modulo many small primes | `factor_base` |
//! | factor base | the small primes modulo which kn is a square | `factor_base` |
//! | polynomial | g(x) = Ax^2 + Bx + C, where (2Ax + B)^2 = 4A g(x) + kn | `polynomial` |
//! | family | the polynomials that share an A | `leading`, `roots` |
//! | relation | an x at which g(x) is a product of primes of the base | `sieve`, `relations` |
//! | partial relation | the same but for one large prime; two with one prime make a relation | |
//! | dependency | a set of relations whose product is a square | `nullspace` |

mod factor_base;
mod leading;
mod nullspace;
mod parameters;
mod polynomial;
mod relations;
mod roots;
mod sieve;
mod smoothness;
mod wide;

use std::sync::Mutex;

use num_bigint::BigUint;

use self::factor_base::FactorBase;
use self::leading::LeadingCoefficients;
pub use self::parameters::MOST_BITS;
use self::parameters::Parameters;
use self::polynomial::Polynomial;
use self::relations::Relations;
use self::sieve::Sieve;
use crate::kernels::parallel;
use crate::limits::{Budget, Stoppable, Unit, lock};

/// Each relation beyond the number of primes gives one more dependency.
const SPARE_RELATIONS: usize = 16;
/// A smaller number is done in about the time that it takes to wake a thread.
const THREADED_BITS: u64 = 96;

/// A proper divisor of an odd composite of 65 to `MOST_BITS` bits that is no perfect power.
pub fn find_divisor(n: &BigUint, budget: &Budget) -> Stoppable<BigUint> {
    let parameters = Parameters::for_bits(n.bits());
    let base = FactorBase::new(n, parameters.primes, budget)?;
    if let Some(prime) = base.divisor_of(n) {
        return Ok(prime.into());
    }
    // Asked now, so that hours of sieving do not end in a refusal.
    budget.reserve(nullspace::bytes_needed(base.rows()))?;
    let workers = if n.bits() < THREADED_BITS { 1 } else { parallel::threads() };
    let shared = Mutex::new(Shared {
        coefficients: LeadingCoefficients::new(&base, parameters.interval),
        relations: Relations::default(),
    });
    let mut wanted = base.rows() + SPARE_RELATIONS;
    loop {
        let job = |(): &mut (), _| collect(&base, &parameters, &shared, wanted, budget);
        parallel::map_with(workers, workers, || (), job)?;
        let relations = &lock(&shared).relations;
        if let Some(divisor) = relations.find_divisor(n, &base, budget)? {
            return Ok(divisor);
        }
        wanted = relations.count() + SPARE_RELATIONS;
    }
}

/// What the threads take from, and add to.
struct Shared<'a> {
    coefficients: LeadingCoefficients<'a>,
    relations: Relations,
}

/// One thread's work: sieves family after family, until there are enough relations.
fn collect(
    base: &FactorBase,
    parameters: &Parameters,
    shared: &Mutex<Shared>,
    wanted: usize,
    budget: &Budget,
) -> Stoppable<()> {
    let mut sieve = Sieve::new(base, parameters);
    let mut found = Vec::new();
    while lock(shared).relations.count() < wanted {
        let factors = lock(shared).coefficients.choose(budget)?;
        let mut polynomial = Polynomial::first(base, factors, parameters.interval, budget)?;
        sieve.start_family(&polynomial);
        loop {
            budget.check()?;
            sieve.find_relations(&polynomial, &mut found);
            if !found.is_empty() {
                let relations = &mut lock(shared).relations;
                relations.add(&mut found, budget)?;
                let count = relations.count().min(wanted);
                budget.report(count as u64, Some(wanted as u64), Unit::Relations);
                if count == wanted {
                    return Ok(());
                }
            }
            if !polynomial.advance() {
                break;
            }
        }
    }
    Ok(())
}
