//! Every method against a plain walk over all sets of options.

use super::*;
use crate::kernels::frontier::WideBits;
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
    let budget = &Budget::default();
    let mut random = Random::new(8);
    let sorted = |mut options: Vec<u32>| {
        options.sort_unstable();
        options
    };
    for _ in 0..600 {
        let cover = random_cover(&mut random, budget)?;
        let mut expected = Vec::new();
        plainly(&cover, 0, &cover.stock, &[], &mut expected);
        let is_right = |found| expected.contains(&sorted(found));
        assert!(cover.find(budget)?.map_or(expected.is_empty(), is_right), "{cover:?}");

        let check_listing = |next: &mut dyn FnMut() -> Option<Vec<u32>>| {
            let mut listed: Vec<_> = std::iter::from_fn(next).map(sorted).collect();
            listed.sort();
            assert_eq!(listed, expected, "{cover:?}");
        };
        let mut by_diagram = cover.list_by_sweep(budget)?.with_head_start(0);
        check_listing(&mut || by_diagram.next(budget).unwrap());
        if let Some(filtered) = Filtered::new(&cover) {
            let mut walker = backtracking::Walker::new(filtered.clone());
            check_listing(&mut || Some(filtered.options(walker.next(budget).unwrap()?.to_vec())));
        }
        for method in [Method::Scarcest, Method::InOrder, Method::Frontier] {
            let mut covers = cover.list(method, budget)?;
            check_listing(&mut || covers.next(budget).unwrap());
            let of = 1 + random.below(3);
            let mut total = BigUint::ZERO;
            for index in 0..of {
                total += cover.count(method, Share { index, of }, budget)?.count();
            }
            assert_eq!(total, expected.len().into(), "{method:?} on {cover:?}");
        }
        // Only covers too large for this test choose the wide states.
        let wide = CoverSweep::<WideBits>::new(&cover, Fields::new(&cover));
        assert_eq!(count_within(&wide, usize::MAX, budget)?, Some(expected.len().into()));
    }
    Ok(())
}
