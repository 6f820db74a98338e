//! Small random groups against the closure of their generators.

use indexmap::IndexSet;

use super::polya::Rows;
use super::word::{Alphabet, images_of};
use super::word_table::WordTable;
use super::*;
use crate::math::combinatorics::tuples;

fn random_permutation(random: &mut Random, n: usize, swaps: usize) -> Permutation {
    let mut images: Vec<_> = (0..n as u32).collect();
    (0..swaps).for_each(|_| images.swap(random.below(n), random.below(n)));
    Permutation::from_images(images)
}

fn closure(generators: &[Permutation]) -> IndexSet<Permutation> {
    let (mut members, mut next) = (IndexSet::from([Permutation::default()]), 0);
    while let Some(member) = members.get_index(next).cloned() {
        members.extend(generators.iter().map(|generator| member.then(generator)));
        next += 1;
    }
    members
}

/// Those on 8 points include some that Jordan's theorem recognizes.
fn samples() -> impl Iterator<Item = Vec<Permutation>> {
    let mut random = Random::new(1);
    (0..150).map(move |round| {
        let (points, swaps) = if round < 140 { (6 + round % 2, 1 + round % 3) } else { (8, 12) };
        (0..round % 4).map(|_| random_permutation(&mut random, points, swaps)).collect()
    })
}

fn product(generators: &[Permutation], word: &[Power]) -> Permutation {
    let factors = word.iter().map(|it| generators[it.generator].power(&it.exponent.into()));
    factors.fold(Permutation::default(), |product, factor| product.then(&factor))
}

#[test]
fn a_group_is_the_closure_of_its_generators() -> Stoppable<()> {
    let (mut random, budget) = (Random::new(2), Budget::default());
    for generators in samples() {
        let members = closure(&generators);
        let group = Group::new(&generators, &budget)?;
        assert_eq!(group.order(), members.len().into());
        let listed = (0..members.len()).map(|index| group.member(index.into(), &budget));
        assert_eq!(listed.collect::<Stoppable<IndexSet<_>>>()?, members);
        for candidate in (0..40).map(|swaps| random_permutation(&mut random, 8, swaps % 5)) {
            assert_eq!(group.contains(&candidate), members.contains(&candidate));
        }
        let fixed: Vec<_> = (0..random.below(4)).map(|_| random.below(9)).collect();
        let fixing = members.iter().filter(|p| fixed.iter().all(|&point| p.apply(point) == point));
        assert_eq!(
            closure(&group.stabilizer(&fixed, &budget)?),
            fixing.cloned().collect::<IndexSet<_>>()
        );
    }
    Ok(())
}

#[test]
fn jordans_theorem_agrees_with_the_chain() -> Stoppable<()> {
    let (mut random, budget, mut giants) = (Random::new(2), Budget::default(), 0);
    for _ in 0..60 {
        let generators: Vec<_> = (0..2).map(|_| random_permutation(&mut random, 12, 20)).collect();
        let group = Group::new(&generators, &budget)?;
        giants += usize::from(!matches!(group.structure, Structure::Chain(_)));
        assert_eq!(group.order(), Chain::generated_by(generators, &budget)?.order());
    }
    assert!(giants > 20);
    Ok(())
}

#[test]
fn classes_are_those_that_the_generators_join() -> Stoppable<()> {
    const PLACES: usize = 8;
    let (mut random, budget) = (Random::new(3), Budget::default());
    for (round, generators) in samples().enumerate() {
        let colors = 2 + usize::from(round % 5 == 0 || round >= 140);
        let stock: Vec<_> = (0..colors).map(|_| 2 + random.below(4)).collect();
        let rows: Vec<_> = tuples(vec![colors; PLACES]).collect();
        let number = |row: Vec<usize>| row.iter().fold(0, |number, color| number * colors + color);
        let mut edges = Vec::new();
        for (from, row) in rows.iter().enumerate() {
            let moved = |p: &Permutation| (0..PLACES).map(|place| row[p.apply(place)]).collect();
            edges.extend(generators.iter().map(|p| [from as u32, number(moved(p)) as u32]));
        }
        let classes = Graph::undirected(rows.len(), edges).components();
        let is_in_stock = |class: &&Vec<u32>| {
            let used = |color| rows[class[0] as usize].iter().filter(|&&it| it == color).count();
            (0..colors).all(|color| used(color) <= stock[color])
        };
        let arrangements = classes.iter().filter(is_in_stock).count();

        let group = Group::new(&generators, &budget)?;
        let colorings = Rows::Colorings { palette_of: vec![0; PLACES], colors: vec![colors] };
        assert_eq!(group.count_classes(&colorings, &budget)?, classes.len().into());
        let rows = Rows::Arrangements { stock, length: PLACES };
        assert_eq!(group.count_classes(&rows, &budget)?, arrangements.into());
    }
    Ok(())
}

#[test]
fn a_word_multiplies_out_to_its_member() -> Stoppable<()> {
    let (mut random, budget) = (Random::new(4), Budget::default());
    for generators in samples().step_by(3) {
        let group = Group::new(&generators, &budget)?;
        let words = ShortWords::new(&group, &generators, &budget)?;
        let alphabet = Alphabet::new(&generators, 8);
        let table = WordTable::new(&alphabet, &alphabet.letters, &group.order(), &budget)?;
        for _ in 0..10 {
            let member = group.member(random.index_below(&group.order()), &budget)?;
            assert_eq!(product(&generators, &words.word_for(&member, &budget)?), member);
            let mut word = alphabet.identity();
            word.images = images_of(&member.inverse(), 8);
            table.undo(&alphabet, &mut word);
            assert_eq!(product(&generators, &word.powers), member);
        }
    }
    Ok(())
}

#[test]
fn random_generators_of_a_large_group_still_give_words() -> Stoppable<()> {
    let (mut random, budget) = (Random::new(5), Budget::default());
    let generators: Vec<_> = (0..2).map(|_| random_permutation(&mut random, 32, 201)).collect();
    let group = Group::new(&generators, &budget)?;
    let member = group.member(random.index_below(&group.order()), &budget)?;
    let word = ShortWords::new(&group, &generators, &budget)?.word_for(&member, &budget)?;
    assert!(word.len() < 20_000);
    assert_eq!(product(&generators, &word), member);
    Ok(())
}
