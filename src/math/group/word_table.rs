//! A stabilizer chain whose members are known as short words (Minkwitz, "An algorithm for solving
//! the factorization problem in permutation groups", 1998).
//!
//! Short words, and products of the table's own, are sifted through it. One that fills a gap, or is
//! shorter than the entry that it meets, takes that place. One that grows past a limit is dropped,
//! and the limit rises until the table is full. The same work then goes on for a while, to shorten
//! the entries.

use num_bigint::BigUint;

use super::conjugates::Conjugates;
use super::word::{Alphabet, Word};
use crate::limits::{Budget, Stop, Stoppable, Unit};
use crate::math::random::Random;

/// About the number of images that shortening a full table may look at.
const SHORTENING_STEPS: u64 = 100_000_000;
/// Products double in length from level to level. Past this, conjugates are the better way.
const LONG: usize = 200;
const LONGEST_WORD: usize = 10_000_000;

struct Level {
    base: usize,
    /// For each point but the base, a word that takes it there, and fixes the bases before.
    back: Vec<Option<Word>>,
    /// The points that have one.
    reached: Vec<usize>,
}

pub struct WordTable {
    levels: Vec<Level>,
}

/// The points in an order that leaves the shortest words for the last levels: each is the one that
/// the fewest move, of the words that fix all before it.
fn choose_base(alphabet: &Alphabet, seeds: &[Word]) -> Vec<usize> {
    let mut words: Vec<_> = seeds.iter().collect();
    let mut unchosen: Vec<_> = (0..alphabet.degree).collect();
    let mut base = Vec::new();
    while !words.is_empty() {
        let loss = |point: usize| -> f64 {
            let moving = words.iter().filter(|word| word.images[point] as usize != point);
            moving.map(|word| 1.0 / (word.length as u64).pow(2) as f64).sum()
        };
        let losses = unchosen.iter().map(|&point| loss(point)).enumerate();
        let (place, _) = losses.min_by(|a, b| a.1.total_cmp(&b.1)).expect("a word moves a point");
        let point = unchosen.remove(place);
        words.retain(|word| word.images[point] as usize == point);
        base.push(point);
    }
    base.extend(unchosen);
    base
}

struct Builder<'a> {
    alphabet: &'a Alphabet,
    levels: Vec<Level>,
    limit: usize,
    steps: u64,
    changes: usize,
    random: Random,
    budget: &'a Budget,
}

impl Builder<'_> {
    fn is_better(&self, depth: usize, point: usize, length: usize) -> bool {
        self.levels[depth].back[point].as_ref().is_none_or(|entry| length < entry.length)
    }

    /// Makes a word the entry for a point, and gives the one that it replaces.
    fn enter(&mut self, depth: usize, point: usize, word: Word) -> Option<Word> {
        self.changes += 1;
        let level = &mut self.levels[depth];
        let old = level.back[point].replace(word);
        if old.is_none() {
            level.reached.push(point);
        }
        old
    }

    fn sift(&mut self, mut word: Word) -> Stoppable<()> {
        self.budget.check()?;
        for depth in 0..self.levels.len() {
            let base = self.levels[depth].base;
            let image = word.images[base] as usize;
            if image == base {
                continue;
            }
            if word.length > self.limit {
                break;
            }
            self.steps += (self.alphabet.degree + word.powers.len()) as u64;
            if self.is_better(depth, image, word.length) {
                let Some(old) = self.enter(depth, image, self.alphabet.inverse(&word)) else {
                    break;
                };
                self.alphabet.append(&mut word, &old);
            } else if let Some(back) = &self.levels[depth].back[image] {
                self.alphabet.append(&mut word, back);
            }
        }
        Ok(())
    }

    /// Each entry, as its level and its point.
    fn entries(&self) -> Vec<[usize; 2]> {
        let levels = self.levels.iter().enumerate();
        levels
            .flat_map(|(depth, level)| level.reached.iter().map(move |&point| [depth, point]))
            .collect()
    }

    fn entry(&self, [depth, point]: [usize; 2]) -> &Word {
        self.levels[depth].back[point].as_ref().expect("the point has been reached")
    }

    /// Sifts products of an entry with one of its own level or a deeper one.
    fn multiply_entries(&mut self, products: usize) -> Stoppable<()> {
        let entries = self.entries();
        for _ in 0..products {
            let first = entries[self.random.below(entries.len())];
            let start = entries.partition_point(|entry| entry[0] < first[0]);
            let end = match self.random.below(2) {
                0 => entries.partition_point(|entry| entry[0] <= first[0]),
                _ => entries.len(),
            };
            let second = entries[start + self.random.below(end - start)];
            let mut pair = [first, second];
            self.random.shuffle(&mut pair);
            let [first, second] = pair.map(|entry| match self.random.below(2) {
                0 => self.entry(entry).clone(),
                _ => self.alphabet.inverse(self.entry(entry)),
            });
            self.steps += 3 * self.alphabet.degree as u64;
            self.sift(self.alphabet.product(&first, &second))?;
        }
        Ok(())
    }

    /// Puts an entry of a level, or of a deeper one, in front of each entry of that level, where
    /// that gives a point a shorter word.
    fn relax(&mut self) -> Stoppable<()> {
        for entry in self.entries() {
            self.budget.check()?;
            let forward = self.entry(entry).clone();
            let backward = self.alphabet.inverse(&forward);
            for (word, inverse) in [(&forward, &backward), (&backward, &forward)] {
                for depth in 0..=entry[0] {
                    self.steps += self.levels[depth].reached.len() as u64;
                    for place in 0..self.levels[depth].reached.len() {
                        let after = [depth, self.levels[depth].reached[place]];
                        let point = inverse.images[after[1]] as usize;
                        let length = word.length + self.entry(after).length;
                        if point != self.levels[depth].base && self.is_better(depth, point, length)
                        {
                            self.enter(
                                depth,
                                point,
                                self.alphabet.product(word, self.entry(after)),
                            );
                        }
                    }
                }
            }
        }
        Ok(())
    }

    /// Fills gaps with members that move few points, and so fix most of the base by themselves.
    fn add_conjugates(&mut self, seeds: &[Word]) -> Stoppable<()> {
        let Some(conjugates) = Conjugates::find(self.alphabet, seeds, self.budget)? else {
            return Ok(());
        };
        let mut depth_of = vec![0; self.alphabet.degree];
        for (depth, level) in self.levels.iter().enumerate() {
            depth_of[level.base] = depth;
        }
        for (conjugate, arrows) in conjugates.arrows().enumerate() {
            self.budget.check()?;
            let first = arrows.iter().min_by_key(|&&[_, image]| depth_of[image as usize]);
            let [point, base] = first.expect("it moves a point").map(|it| it as usize);
            if self.is_better(depth_of[base], point, usize::MAX) {
                self.enter(depth_of[base], point, conjugates.word(self.alphabet, conjugate));
            }
        }
        Ok(())
    }

    fn round(&mut self, seeds: &[Word]) -> Stoppable<()> {
        for seed in seeds {
            self.sift(seed.clone())?;
        }
        self.multiply_entries(2000 + 4 * self.entries().len())?;
        self.relax()
    }

    fn is_full(&self, order: &BigUint) -> bool {
        let indexes = self.levels.iter().map(|level| BigUint::from(level.reached.len() + 1));
        indexes.product::<BigUint>() == *order
    }
}

impl WordTable {
    /// The seeds are short words that differ from the identity, and include the generators.
    pub fn new(
        alphabet: &Alphabet,
        seeds: &[Word],
        order: &BigUint,
        budget: &Budget,
    ) -> Stoppable<Self> {
        let degree = alphabet.degree;
        budget.reserve_items::<Option<Word>>(degree.saturating_mul(degree))?;
        let level = |base| Level { base, back: vec![None; degree], reached: Vec::new() };
        let mut builder = Builder {
            alphabet,
            levels: choose_base(alphabet, seeds).into_iter().map(level).collect(),
            limit: 8,
            steps: 0,
            changes: 0,
            random: Random::new(0),
            budget,
        };
        while !builder.is_full(order) {
            if builder.limit > LONGEST_WORD {
                return Err(Stop::TooLarge(
                    "a word is sought among those of up to 10,000,000 moves",
                ));
            }
            builder.round(seeds)?;
            let was_short = builder.limit < LONG;
            builder.limit += builder.limit / 4;
            if was_short && builder.limit >= LONG {
                builder.add_conjugates(seeds)?;
            }
            budget.report(builder.changes as u64, None, Unit::Branches);
        }
        builder.levels.retain(|level| !level.reached.is_empty());
        builder.steps = 0;
        while builder.steps < SHORTENING_STEPS && std::mem::take(&mut builder.changes) > 0 {
            // A longer word can replace no entry.
            let lengths = builder.entries().into_iter().map(|entry| builder.entry(entry).length);
            builder.limit = lengths.max().unwrap_or(0);
            builder.round(&[])?;
        }
        budget.set_progress(None);
        Ok(Self { levels: builder.levels })
    }

    pub fn depth(&self) -> usize {
        self.levels.len()
    }

    /// Appends entries until the images, which are those of a member, are the identity's.
    pub fn undo(&self, alphabet: &Alphabet, word: &mut Word) {
        for level in &self.levels {
            if let Some(back) = &level.back[word.images[level.base] as usize] {
                alphabet.append(word, back);
            }
        }
    }
}
