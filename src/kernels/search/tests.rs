//! Every search against plain backtracking, on small random graphs.

use num_bigint::BigUint;

use super::*;
use crate::kernels::share::Share;
use crate::kernels::{Lookup, Pick};
use crate::limits::Budget;
use crate::math::random::Random;

struct Map {
    /// The cost of each move that there is.
    costs: Vec<Vec<Option<u32>>>,
    goals: Vec<bool>,
    estimates: Vec<u32>,
}

impl Space for Map {
    type Error = Stop;

    fn expand(&mut self, state: &[u8], next: &mut Successors) -> Result<(), Stop> {
        let open = (0..self.costs.len()).filter(|&to| self.costs[state[0] as usize][to].is_some());
        open.clone().chain(open).for_each(|to| next.push(&[to as u8]));
        Ok(())
    }

    fn is_goal(&mut self, state: &[u8]) -> Result<bool, Stop> {
        Ok(self.goals[state[0] as usize])
    }
}

impl Weighted for Map {
    type Cost = u32;

    fn after_move(&mut self, spent: &u32, from: &[u8], to: &[u8]) -> Result<u32, Stop> {
        Ok(spent + self.costs[from[0] as usize][to[0] as usize].unwrap())
    }

    fn least_total(&mut self, spent: &u32, state: &[u8]) -> Result<u32, Stop> {
        Ok(spent + self.estimates[state[0] as usize])
    }
}

impl Map {
    fn routes_from(&self, route: &[u8]) -> Vec<Vec<u8>> {
        let last = route[route.len() - 1] as usize;
        if self.goals[last] {
            return vec![route.to_vec()];
        }
        let open = (0..self.costs.len() as u8)
            .filter(|&to| self.costs[last][to as usize].is_some() && !route.contains(&to));
        open.flat_map(|to| self.routes_from(&[route, &[to]].concat())).collect()
    }

    fn cost(&self, route: &[u8]) -> u32 {
        route.windows(2).map(|pair| self.costs[pair[0] as usize][pair[1] as usize].unwrap()).sum()
    }
}

fn best(routes: &[Vec<u8>], measure: impl Fn(&[u8]) -> u32) -> Vec<Vec<u8>> {
    let least = routes.iter().map(|route| measure(route)).min();
    routes.iter().filter(|route| Some(measure(route)) == least).cloned().collect()
}

#[test]
fn searches_agree_with_backtracking() -> Result<(), Stop> {
    let (mut random, budget) = (Random::new(1), Budget::default());
    let start = || Successors::one(&[0]);
    let listed = |routes: Routes| routes.map(|route| route.states.concat()).collect::<Vec<_>>();
    for round in 0..3000 {
        // In the last rounds, half of the moves or all of them are free.
        let cost = |draw: usize| match round {
            ..2000 => draw as u32 + 1,
            2000..2800 => draw as u32 % 2,
            _ => 0,
        };
        let size = 1 + random.below(8);
        let costs = (0..size)
            .map(|_| (0..size).map(|_| random.below(7).checked_sub(4).map(cost)).collect())
            .collect();
        let mut map = Map {
            costs,
            goals: (0..size).map(|_| random.below(5) == 0).collect(),
            estimates: Vec::new(),
        };
        for state in 0..size as u8 {
            let left =
                map.routes_from(&[state]).iter().map(|route| map.cost(route)).min().unwrap_or(9);
            map.estimates.push(random.below(left as usize + 1) as u32);
        }
        let all = map.routes_from(&[0]);
        let (fewest, cheap) =
            (best(&all, |route| route.len() as u32), best(&all, |route| map.cost(route)));
        for (routes, expected) in [
            (shortest(&mut map, start(), Want::All, &budget)?, &fewest),
            (cheapest(&mut map, start(), Want::All, &budget)?, &cheap),
        ] {
            assert_eq!(routes.total(&budget)?, expected.len().into());
            for (index, route) in expected.iter().enumerate().take(20) {
                let picked = routes.pick(Pick::At(&index.into()), &budget)?;
                assert!(matches!(picked, Lookup::Found(it) if it.states.concat() == *route));
            }
            assert_eq!(&listed(routes), expected);
        }
        for (routes, expected) in [
            (shortest(&mut map, start(), Want::One, &budget)?, &fewest),
            (cheapest(&mut map, start(), Want::One, &budget)?, &cheap),
            (any_route(&mut map, start(), &budget)?, &all),
        ] {
            assert!(
                listed(routes)
                    .first()
                    .map_or(expected.is_empty(), |route| expected.contains(route))
            );
        }
        let whole = SimpleRoutes::new(start(), &budget).count(&mut map, Share::WHOLE)?;
        assert_eq!(whole.count(), all.len().into());
        let mut shares = BigUint::ZERO;
        for index in 0..3 {
            let mut routes = SimpleRoutes::new(start(), &budget);
            shares += routes.count_parts(&mut map, Share { index, of: 3 }, 6)?;
        }
        assert_eq!(shares, all.len().into());
        let (mut simple, mut found) = (SimpleRoutes::new(start(), &budget), Vec::new());
        while let Some(route) = simple.next(&mut map)? {
            found.push(route.states.concat());
        }
        assert_eq!(found, all);
    }
    Ok(())
}
