//! The cheapest solution of a sweep: each state keeps the least cost at which it is reached, and
//! the way there.

use hashbrown::HashTable;

use super::{Choice, Next, State, Sweep};
use crate::limits::{Budget, Stoppable};

/// How a state is best reached: from which state of the layer before, and by what.
type Way = (u32, Choice);

/// The table wants good bits at both ends.
fn hash_of(state: &impl State) -> u64 {
    let hash = state.hash();
    hash ^ hash >> 32
}

/// The elements of a solution whose `costs` add up to the least. `None` if there is no solution, or
/// the layers have more than so many states in all. No solution is whole before the last step.
pub fn cheapest_within<S: Sweep>(
    sweep: &S,
    costs: &[i128],
    mut most_states: u64,
    budget: &Budget,
) -> Stoppable<Option<Vec<u32>>> {
    let mut layer = vec![(sweep.start(), 0)];
    let mut all_ways = Vec::<Vec<Way>>::new();
    let mut elements = Vec::new();
    for number in 0..sweep.steps() {
        let step = sweep.step(number);
        let mut next = Vec::<(S::State, i128)>::new();
        let mut ways = Vec::new();
        let mut places = HashTable::<u32>::new();
        for (from, (state, cost)) in (0..).zip(&layer) {
            budget.check()?;
            sweep.choices(&step, state, |choice, reached| {
                let Next::State(state) = reached else { unreachable!("no solution ends early") };
                elements.clear();
                choice.add_to(&mut elements);
                let cost = cost + elements.iter().map(|&it| costs[it as usize]).sum::<i128>();
                match places.find(hash_of(&state), |&place| next[place as usize].0 == state) {
                    Some(&place) if cost < next[place as usize].1 => {
                        next[place as usize].1 = cost;
                        ways[place as usize] = (from, choice);
                    }
                    Some(_) => {}
                    None => {
                        let rehash = |&place: &u32| hash_of(&next[place as usize].0);
                        places.insert_unique(hash_of(&state), next.len() as u32, rehash);
                        next.push((state, cost));
                        ways.push((from, choice));
                    }
                }
            });
            if next.len() as u64 > most_states {
                return Ok(None);
            }
        }
        most_states -= next.len() as u64;
        all_ways.push(ways);
        layer = next;
    }
    let solutions = (0..layer.len()).filter(|&place| sweep.is_solution(&layer[place].0));
    let Some(mut place) = solutions.min_by_key(|&place| layer[place].1) else { return Ok(None) };
    elements.clear();
    for ways in all_ways.iter().rev() {
        let (from, choice) = ways[place];
        choice.add_to(&mut elements);
        place = from as usize;
    }
    Ok(Some(elements))
}
