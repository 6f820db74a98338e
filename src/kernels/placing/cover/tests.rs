//! Every method against a plain walk over all sets of options.

use super::*;
use crate::math::random::Random;

fn plainly(cover: &Cover, from: usize, stock: &[u32], chosen: &[u32], found: &mut Vec<Vec<u32>>) {
    if stock[..cover.required].iter().all(|&left| left == 0) {
        found.push(chosen.to_vec());
    }
    for option in from..cover.option_count() {
        let mut left = stock.to_vec();
        let mut take = |&item: &u32| {
            left[item as usize].checked_sub(1).map(|rest| left[item as usize] = rest).is_some()
        };
        if cover.option(option).iter().all(&mut take) {
            plainly(cover, option + 1, &left, &[chosen, &[option as u32]].concat(), found);
        }
    }
}

fn random_cover(random: &mut Random, budget: &Budget) -> Stoppable<Cover> {
    let swept = 1 + random.below(9);
    let (required, most) = (swept + random.below(2), 1 + random.below(3));
    let spare: Vec<_> = (0..random.below(3)).map(|_| 1 + random.below(most) as u32).collect();
    let mut cover = Cover::new(swept, required, spare);
    for _ in 0..random.below(30) {
        let first = random.below(swept);
        let stock = cover.stock.iter().enumerate().filter(|&(item, _)| item != first);
        let units =
            stock.flat_map(|(item, &stock)| std::iter::repeat_n(item as u32, stock as usize));
        let items: Vec<_> = units.filter(|_| random.below(6) == 0).chain([first as u32]).collect();
        cover.push(items, budget)?;
    }
    Ok(cover)
}

#[test]
fn every_method_agrees_with_trying_all_sets_of_options() -> Stoppable<()> {
    let (mut random, budget) = (Random::new(8), &Budget::default());
    let sorted = |mut options: Vec<u32>| {
        options.sort_unstable();
        options
    };
    for _ in 0..600 {
        let (cover, mut expected) = (random_cover(&mut random, budget)?, Vec::new());
        plainly(&cover, 0, &cover.stock, &[], &mut expected);
        let (mut covers, mut listed) = (cover.list(budget)?, Vec::new());
        while let Some(options) = covers.next(budget)? {
            listed.push(sorted(options.to_vec()));
        }
        listed.sort();
        assert_eq!(listed, expected, "{cover:?}");
        assert!(
            cover
                .find(budget)?
                .map_or(expected.is_empty(), |found| expected.contains(&sorted(found))),
            "{cover:?}"
        );
        for method in [Method::Scarcest, Method::InOrder, Method::Frontier] {
            let of = 1 + random.below(3);
            let shares = (0..of).map(|index| cover.count(method, Share { index, of }, budget));
            assert_eq!(
                shares.sum::<Stoppable<BigUint>>()?,
                expected.len().into(),
                "{method:?} on {cover:?}"
            );
        }
    }
    Ok(())
}
