use super::conflict::with_only;
use super::*;
use crate::limits::Budget;
use crate::math::random::Random;

/// Rules that scramble what they read into the next key to read, or into their verdict.
struct Scrambled {
    keys: usize,
    seed: u64,
}

impl Scrambled {
    fn follow(&self, rule: usize, values: &[u32], reads: &mut Vec<usize>) -> Verdict {
        let mut random = Random::new(self.seed + rule as u64);
        for _ in 0..1 + random.below(3) {
            let key = random.below(self.keys);
            if values[key] == UNSET {
                return Verdict::Needs(key);
            }
            reads.extend(Some(key).filter(|key| !reads.contains(key)));
            random = Random::new(random.bits() ^ u64::from(values[key]));
        }
        if random.below(4) == 0 { Verdict::Broken } else { Verdict::Holds }
    }
}

impl Judge for Scrambled {
    type Error = Stop;

    fn judge_part(
        &mut self,
        rule: usize,
        values: &[u32],
        reads: &mut Vec<usize>,
    ) -> Result<Verdict, Stop> {
        reads.clear();
        Ok(if rule == 3 { Verdict::NeedsAll } else { self.follow(rule, values, reads) })
    }

    fn judge_whole(&mut self, rule: usize, values: &[u32]) -> Result<bool, Stop> {
        Ok(self.follow(rule, values, &mut Vec::new()) == Verdict::Holds)
    }
}

fn by_brute_force(problem: &Problem, judge: &mut Scrambled) -> Vec<Vec<u32>> {
    let mut all = problem.domains.iter().fold(vec![Vec::new()], |all, domain| {
        all.iter()
            .flat_map(|start: &Vec<u32>| {
                domain.iter().map(move |&value| [&start[..], &[value]].concat())
            })
            .collect()
    });
    all.retain(|values| {
        let differ = |group: &Vec<usize>| {
            group.iter().all(|&a| group.iter().all(|&b| a == b || values[a] != values[b]))
        };
        problem.groups.iter().all(differ)
            && problem.rules.iter().all(|&rule| judge.judge_whole(rule, values).unwrap())
    });
    all
}

#[test]
fn the_search_finds_what_brute_force_finds() {
    let (mut random, budget, mut impossible) = (Random::new(6), Budget::default(), 0);
    for round in 0..600 {
        // The wider spacings fill several words, and leave a rule room for one fork or none.
        let (keys, spacing) = (1 + random.below(5), [1, 1, 40, 9_000, 20_000][round % 5]);
        let domains = (0..keys)
            .map(|_| (0..4).filter(|_| random.below(5) > 0).map(|n| n * spacing).collect())
            .collect();
        let groups = (0..random.below(3))
            .map(|_| (0..keys).filter(|_| random.below(3) > 0).collect())
            .collect();
        let problem = Problem {
            domains,
            values: 4 * spacing as usize,
            groups,
            rules: (0..random.below(7)).collect(),
        };
        let mut judge = Scrambled { keys, seed: random.bits() >> 1 };
        let (mut search, mut found) = (Search::new(&problem, &budget).unwrap(), Vec::new());
        while let Some(values) = search.next(&mut judge).unwrap() {
            found.push(values.to_vec());
        }
        found.sort();
        assert_eq!(found, by_brute_force(&problem, &mut judge), "round {round}");
        if found.is_empty() {
            impossible += 1;
            let core = conflict(&problem, &mut judge, |_| false, &budget).unwrap();
            assert!(by_brute_force(&with_only(&problem, &core), &mut judge).is_empty());
            for left_out in 0..core.len() {
                let rest = [&core[..left_out], &core[left_out + 1..]].concat();
                assert!(!by_brute_force(&with_only(&problem, &rest), &mut judge).is_empty());
            }
        }
    }
    assert!((30..400).contains(&impossible), "{impossible}");
}
