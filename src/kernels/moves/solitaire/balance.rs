//! The balance of jumps: however a game is ordered, what enters and leaves each hole must add up to
//! its change. That is an integer program (Kiyomi and Matsui, 2001), decided here by branching on
//! linear programs.
//!
//! Where numbers of jumps do balance, the few possible openings and endings are tried in turn,
//! since they may not.
//!
//! Floating point only guides the search. Each dead end is proved in integers, by weights on the
//! holes under which the jumps cannot make up the difference (Farkas's lemma); with no branching
//! these are Conway's pagoda function.

use microlp::{ComparisonOp, OptimizationDirection, Problem, Solution, Variable};

use super::Game;
use super::layout::{Jump, Position};
use crate::limits::{Budget, Stoppable};

/// One linear program cannot be interrupted, so larger boards go without this test.
const MAX_JUMPS: usize = 800;
const MAX_BRANCHES: usize = 2000;
/// How many jumps at the two ends may be fixed.
const MAX_FIXED: usize = 4;
const TOLERANCE: f64 = 1e-6;

pub enum Imbalance {
    /// Every jump takes the same number of pegs, and the pegs to be taken are no multiple of it.
    Pegs,
    /// A weight for each hole. No jump raises the total under the pegs, yet the goal's is above the
    /// start's.
    Pagoda(Vec<i64>),
    /// No whole numbers balance once up to `fixed` of the first and last jumps are chosen in every
    /// legal way.
    Cases { fixed: usize },
}

/// A game with some of its first and last jumps chosen.
#[derive(Clone)]
pub struct Case {
    /// A position, and the complement of the one it must reach: jumps are played forwards on both.
    pub ends: [Position; 2],
    /// The jumps that led to each end.
    pub fixed: [Vec<usize>; 2],
}

enum Branching {
    Whole(Vec<usize>),
    DeadEnds,
    GaveUp,
}

/// The least and the most times that each jump is played.
type Bounds = Vec<(i64, i64)>;

struct Balance<'a> {
    jumps: &'a [Jump],
    /// What each hole must gain.
    change: Vec<i64>,
    /// No game has more jumps than this.
    length: i64,
    branches: usize,
    dead_ends: Vec<Bounds>,
    budget: &'a Budget,
}

fn effect(jump: &Jump) -> impl Iterator<Item = (usize, i64)> {
    jump.changed().map(|hole| (hole, if hole == jump.to { 1 } else { -1 }))
}

fn gain(jump: &Jump, weights: &[i64]) -> i64 {
    effect(jump).map(|(hole, sign)| sign * weights[hole]).sum()
}

impl<'a> Balance<'a> {
    fn new(jumps: &'a [Jump], ends: &[Position; 2], budget: &'a Budget) -> Option<Self> {
        if !(1..=MAX_JUMPS).contains(&jumps.len()) {
            return None;
        }
        let [start, goal_complement] = ends;
        let gained = |(&peg, &hole): (&bool, &bool)| i64::from(!hole) - i64::from(peg);
        let change: Vec<i64> = start.iter().zip(goal_complement).map(gained).collect();
        let length = (-change.iter().sum::<i64>()).max(1);
        Some(Self { jumps, change, length, branches: 0, dead_ends: Vec::new(), budget })
    }

    fn unbounded(&self) -> Bounds {
        vec![(0, self.length); self.jumps.len()]
    }

    fn is_pagoda(&self, weights: &[i64]) -> bool {
        self.jumps.iter().all(|jump| gain(jump, weights) <= 0)
    }

    /// Numbers of jumps, perhaps fractional, that balance every hole.
    fn relaxed(&self, costs: &[f64]) -> Option<(Solution, Vec<Variable>)> {
        let mut problem = Problem::new(OptimizationDirection::Minimize);
        let mut holes = vec![Vec::new(); self.change.len()];
        let times: Vec<_> =
            costs.iter().map(|&cost| problem.add_var(cost, (0.0, f64::INFINITY))).collect();
        for (jump, &times) in self.jumps.iter().zip(&times) {
            for (hole, sign) in effect(jump) {
                holes[hole].push((times, sign as f64));
            }
        }
        for (terms, &change) in holes.into_iter().zip(&self.change) {
            problem.add_constraint(terms, ComparisonOp::Eq, change as f64);
        }
        Some((problem.solve().ok()?, times))
    }

    /// Whole weights under which jumps played within the bounds gain less than they must.
    fn certificate(&self, bounds: &Bounds) -> Option<Vec<i64>> {
        let mut problem = Problem::new(OptimizationDirection::Minimize);
        let mut positive = |cost| problem.add_var(cost, (0.0, f64::INFINITY));
        // A weight is the difference of two positive parts, so that its size can be minimized.
        let parts: Vec<[Variable; 2]> =
            self.change.iter().map(|_| [positive(1.0), positive(1.0)]).collect();
        let weighed = |hole: usize, times: i64| {
            [(parts[hole][0], times as f64), (parts[hole][1], -times as f64)]
        };
        let mut remaining = self.change.clone();
        let mut shortfall = Vec::new();
        for (jump, &(least, most)) in self.jumps.iter().zip(bounds) {
            for (hole, sign) in effect(jump) {
                remaining[hole] -= sign * least;
            }
            let mut terms: Vec<_> =
                effect(jump).flat_map(|(hole, sign)| weighed(hole, sign)).collect();
            if most < self.length {
                let excess = problem.add_var(0.0, (0.0, f64::INFINITY));
                terms.push((excess, -1.0));
                shortfall.push((excess, (least - most) as f64));
            }
            problem.add_constraint(terms, ComparisonOp::Le, 0.0);
        }
        for (hole, &change) in remaining.iter().enumerate() {
            shortfall.extend(weighed(hole, change));
        }
        problem.add_constraint(shortfall, ComparisonOp::Ge, 1.0);
        let solution = problem.solve().ok()?;
        // The weights are fractions of unknown denominator. All of 1 to 16 divide 720,720.
        let scales = (1..=60).chain([720_720]);
        let rounded = |scale: i32| -> Vec<i64> {
            let weight = |&[plus, minus]: &[Variable; 2]| {
                (solution[plus] - solution[minus]).clamp(-1e6, 1e6)
            };
            parts.iter().map(|parts| (weight(parts) * f64::from(scale)).round() as i64).collect()
        };
        scales.map(rounded).find(|weights| {
            let gains = self.jumps.iter().map(|jump| gain(jump, weights)).zip(bounds);
            let greatest = |(gain, &(least, most)): (i64, &(i64, i64))| {
                gain * if gain > 0 { most } else { least }
            };
            let possible: i64 = gains.map(greatest).sum();
            let needed: i64 =
                weights.iter().zip(&self.change).map(|(weight, change)| weight * change).sum();
            possible < needed
        })
    }

    /// Looks for whole numbers below a node, and notes the dead ends on the way.
    fn branch(
        &mut self,
        node: Solution,
        times: &[Variable],
        bounds: &Bounds,
    ) -> Stoppable<Branching> {
        self.budget.check()?;
        self.branches += 1;
        if self.branches > MAX_BRANCHES {
            return Ok(Branching::GaveUp);
        }
        let value = |jump: usize| node[times[jump]];
        // Jumps that are played least are the likeliest to be ruled out.
        let fractional =
            (0..times.len()).filter(|&jump| (value(jump) - value(jump).round()).abs() > TOLERANCE);
        let Some(jump) = fractional.min_by(|&a, &b| value(a).total_cmp(&value(b))) else {
            let whole = (0..times.len()).map(|jump| value(jump).round() as usize);
            return Ok(Branching::Whole(whole.collect()));
        };
        let floor = value(jump).floor() as i64;
        let (least, most) = bounds[jump];
        let above = (ComparisonOp::Ge, floor + 1, (floor + 1, most));
        let below = (ComparisonOp::Le, floor, (least, floor));
        for (relation, limit, range) in [above, below] {
            let mut bounds = bounds.clone();
            bounds[jump] = range;
            match node.clone().add_constraint([(times[jump], 1.0)], relation, limit as f64) {
                Ok(child) => match self.branch(child, times, &bounds)? {
                    Branching::DeadEnds => {}
                    ending => return Ok(ending),
                },
                Err(_) => self.dead_ends.push(bounds),
            }
        }
        Ok(Branching::DeadEnds)
    }

    fn whole_numbers(&mut self, costs: &[f64]) -> Stoppable<Branching> {
        self.budget.check()?;
        match self.relaxed(costs) {
            Some((root, times)) => self.branch(root, &times, &self.unbounded()),
            None => {
                self.dead_ends.push(self.unbounded());
                Ok(Branching::DeadEnds)
            }
        }
    }

    fn refute(&mut self) -> Stoppable<Option<Imbalance>> {
        let Branching::DeadEnds = self.whole_numbers(&vec![1.0; self.jumps.len()])? else {
            return Ok(None);
        };
        for bounds in &self.dead_ends {
            self.budget.check()?;
            match self.certificate(bounds) {
                None => return Ok(None),
                Some(weights) if self.branches == 0 && self.is_pagoda(&weights) => {
                    return Ok(Some(Imbalance::Pagoda(weights)));
                }
                Some(_) => {}
            }
        }
        Ok(Some(Imbalance::Cases { fixed: 0 }))
    }
}

/// A pagoda function which shows that the first end cannot reach the complement of the second.
pub fn pagoda(jumps: &[Jump], ends: &[Position; 2], budget: &Budget) -> Option<Vec<i64>> {
    let balance = Balance::new(jumps, ends, budget)?;
    balance.certificate(&balance.unbounded()).filter(|weights| balance.is_pagoda(weights))
}

/// Whole numbers of jumps that balance a case, leaning towards the jumps that cost least.
pub fn cheap_numbers(
    jumps: &[Jump],
    case: &Case,
    costs: &[f64],
    budget: &Budget,
) -> Stoppable<Option<Vec<usize>>> {
    let Some(mut balance) = Balance::new(jumps, &case.ends, budget) else { return Ok(None) };
    match balance.whole_numbers(costs)? {
        Branching::Whole(times) => Ok(Some(times)),
        Branching::DeadEnds | Branching::GaveUp => Ok(None),
    }
}

/// Proves a case impossible, or narrows it to one that resists. `branches` is the effort spent so
/// far.
fn refute(
    game: &Game,
    case: Case,
    branches: &mut usize,
    budget: &Budget,
) -> Stoppable<Result<Imbalance, Case>> {
    let Some(length) = game.length() else { return Ok(Ok(Imbalance::Pegs)) };
    let jumps = &game.layout.jumps;
    let Some(mut balance) = Balance::new(jumps, &case.ends, budget) else { return Ok(Err(case)) };
    let proof = balance.refute()?;
    *branches += balance.branches + 1;
    if proof.is_some()
        || case.fixed.concat().len() == MAX_FIXED.min(length)
        || *branches > MAX_BRANCHES
    {
        return Ok(proof.ok_or(case));
    }
    let legal = |end: usize| -> Vec<usize> {
        (0..jumps.len()).filter(|&jump| jumps[jump].is_legal(&case.ends[end])).collect()
    };
    // The end with fewer legal jumps makes fewer cases.
    let end = usize::from(legal(1).len() < legal(0).len());
    let mut deepest = 0;
    for jump in legal(end) {
        let mut narrower = case.clone();
        narrower.ends[end] = jumps[jump].after(&case.ends[end]);
        narrower.fixed[end].push(jump);
        match refute(game, narrower, branches, budget)? {
            Ok(Imbalance::Cases { fixed }) => deepest = deepest.max(fixed),
            Ok(_) => {}
            open => return Ok(open),
        }
    }
    Ok(Ok(Imbalance::Cases { fixed: deepest + 1 }))
}

#[derive(Default)]
pub struct Screening {
    pub refuted: Vec<(Position, Imbalance)>,
    /// For each goal that remains, a case that could not be refuted.
    pub open: Vec<Case>,
}

/// Takes from the game the goals that cannot be balanced.
pub fn screen_goals(game: &mut Game, budget: &Budget) -> Stoppable<Screening> {
    let mut screening = Screening::default();
    for goal in &game.goals {
        let ends = [game.start.clone(), goal.iter().map(|peg| !peg).collect()];
        match refute(game, Case { ends, fixed: Default::default() }, &mut 0, budget)? {
            Ok(proof) => screening.refuted.push((goal.clone(), proof)),
            Err(case) => screening.open.push(case),
        }
    }
    game.goals.retain(|goal| screening.refuted.iter().all(|(other, _)| other != goal));
    Ok(screening)
}
