//! Products of generators, each kept with the permutation that it comes to.

use num_traits::ToPrimitive;

use crate::math::permutation::Permutation;

/// A generator, by its place among them, with its exponent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Power {
    pub generator: usize,
    pub exponent: i32,
}

#[derive(Clone, Default)]
pub struct Word {
    /// The image of every point.
    pub images: Vec<u32>,
    /// No two neighbors have the same generator.
    pub powers: Vec<Power>,
    /// The sum of the sizes of the exponents.
    pub length: usize,
}

pub struct Alphabet {
    /// Each generator and its inverse.
    pub letters: Vec<Word>,
    /// The order of each generator, unless it is beyond any exponent.
    orders: Vec<Option<i32>>,
    pub degree: usize,
}

pub fn images_of(p: &Permutation, degree: usize) -> Vec<u32> {
    (0..degree).map(|point| p.apply(point) as u32).collect()
}

impl Alphabet {
    /// The generators move only points below the degree.
    pub fn new(generators: &[Permutation], degree: usize) -> Self {
        let orders: Vec<_> = generators.iter().map(|p| p.order().to_i32()).collect();
        let mut letters = Vec::new();
        for (generator, p) in generators.iter().enumerate() {
            let letter = |p: &Permutation, exponent| Word {
                images: images_of(p, degree),
                powers: vec![Power { generator, exponent }],
                length: 1,
            };
            match orders[generator] {
                Some(1) => {}
                Some(2) => letters.push(letter(p, 1)),
                _ => letters.extend([letter(p, 1), letter(&p.inverse(), -1)]),
            }
        }
        Self { letters, orders, degree }
    }

    pub fn identity(&self) -> Word {
        Word { images: (0..self.degree as u32).collect(), ..Word::default() }
    }

    /// The exponent nearest to 0 that gives the same power; of two, the positive one.
    fn reduced(&self, generator: usize, exponent: i32) -> i32 {
        let Some(order) = self.orders[generator] else { return exponent };
        let rest = exponent.rem_euclid(order);
        if rest > order / 2 { rest - order } else { rest }
    }

    /// Multiplies a word by another on its right.
    pub fn append(&self, word: &mut Word, more: &Word) {
        for image in &mut word.images {
            *image = more.images[*image as usize];
        }
        word.length += more.length;
        // Powers of one generator that meet are joined, and may cancel.
        let mut rest = &more.powers[..];
        while let Some(&Power { generator, exponent }) = rest.first()
            && let Some(last) = word.powers.pop_if(|last| last.generator == generator)
        {
            rest = &rest[1..];
            let joined = self.reduced(generator, last.exponent + exponent);
            word.length -= (last.exponent.abs() + exponent.abs() - joined.abs()) as usize;
            if joined != 0 {
                word.powers.push(Power { generator, exponent: joined });
            }
        }
        word.powers.extend_from_slice(rest);
    }

    pub fn product(&self, first: &Word, second: &Word) -> Word {
        let mut product = first.clone();
        self.append(&mut product, second);
        product
    }

    pub fn inverse(&self, word: &Word) -> Word {
        let mut images = vec![0; self.degree];
        for (point, &image) in (0..).zip(&word.images) {
            images[image as usize] = point;
        }
        let undone = |&Power { generator, exponent }: &Power| Power {
            generator,
            exponent: self.reduced(generator, -exponent),
        };
        Word { images, powers: word.powers.iter().rev().map(undone).collect(), length: word.length }
    }
}
