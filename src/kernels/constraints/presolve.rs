//! From a model to a problem: rules fall into constraints, and what plainly follows is taken out of
//! the domains. So the givens of a sudoku cost the engines nothing.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::cliques::Differences;
use super::facts::{Facts, bounded_sum};
use super::linear::sums_clash;
use super::{Constraint, Domains, Model, Problem, Rule};
use crate::kernels::circuit::{Bounds, Circuit, Int, Node, Program, Term, Truth, Values, position};
use crate::limits::{Budget, Stoppable};
use crate::math::matching;

/// Whether each list can give a value of its own (Hall's condition, by a matching).
pub fn can_all_differ(lists: &[Vec<Int>], budget: &Budget) -> Stoppable<bool> {
    // A list with a value for each of the lists can always choose last.
    let short: Vec<_> = lists.iter().filter(|list| list.len() < lists.len()).collect();
    let mut values: Vec<Int> = short.iter().copied().flatten().copied().collect();
    values.sort_unstable();
    values.dedup();
    let number = |&value: &Int| position(&values, value).expect("all are listed") as u32;
    let edges: Vec<_> = short.iter().map(|list| list.iter().map(number).collect()).collect();
    Ok(matching::largest(&edges, values.len(), budget)?.partners.iter().all(Option::is_some))
}

/// The items of a `Distinct` that are always present, and are constants or functions of one key.
pub struct Group {
    pub constants: Vec<Int>,
    /// Each key, with the item's value at each of its positions.
    pub members: Vec<(u32, Values)>,
    /// Whether that is all of the items.
    pub is_whole: bool,
}

impl Group {
    pub fn of(circuit: &Circuit, truth: Truth) -> Option<Self> {
        let (Node::Distinct(items), false) = (circuit.node(truth.term), truth.is_negated) else {
            return None;
        };
        let mut constants = Vec::new();
        let mut members = Vec::new();
        for &(_, term) in items.iter().filter(|(present, _)| *present == Truth::TRUE) {
            if let Some(value) = circuit.as_constant(term) {
                constants.push(value);
            } else if let Some(key) = circuit.only_key(term) {
                members.extend(circuit.column(term, key).map(|column| (key, column)));
            }
        }
        let is_whole = constants.len() + members.len() == items.len();
        Some(Self { constants, members, is_whole })
    }
}

/// Strikes from each group the values that are taken. Says whether every key keeps a value.
fn strike_taken(groups: &[Group], domains: &mut [Vec<u32>], budget: &Budget) -> Stoppable<bool> {
    let mut groups_of = FxHashMap::<u32, Vec<usize>>::default();
    for (number, group) in groups.iter().enumerate() {
        for &(key, _) in &group.members {
            groups_of.entry(key).or_default().push(number);
        }
    }
    let mut pending: Vec<_> = (0..groups.len()).collect();
    let mut is_pending = vec![true; groups.len()];
    while let Some(number) = pending.pop() {
        budget.check()?;
        is_pending[number] = false;
        let group = &groups[number];
        let (settled, open): (Vec<_>, Vec<_>) =
            group.members.iter().partition(|(key, _)| domains[*key as usize].len() == 1);
        let settled =
            settled.iter().map(|(key, column)| column[domains[*key as usize][0] as usize]);
        let mut taken: Vec<_> = settled.chain(group.constants.iter().copied()).collect();
        taken.sort_unstable();
        if taken.windows(2).any(|pair| pair[0] == pair[1]) {
            return Ok(false);
        }
        for (key, column) in open.into_iter().filter(|_| !taken.is_empty()) {
            let domain = &mut domains[*key as usize];
            domain.retain(|&at| taken.binary_search(&column[at as usize]).is_err());
            match domain.len() {
                0 => return Ok(false),
                1 => {
                    for &other in &groups_of[key] {
                        if !std::mem::replace(&mut is_pending[other], true) {
                            pending.push(other);
                        }
                    }
                }
                _ => {}
            }
        }
    }
    Ok(true)
}

/// Keeps the positions at which a truth about one key holds.
fn restrict(circuit: &Circuit, truth: Truth, key: u32, domain: &mut Vec<u32>) {
    if let Some(column) = circuit.column(truth.term, key) {
        return domain.retain(|&at| truth.holds_at(column[at as usize]));
    }
    let program = Program::new(circuit, truth.term);
    domain.retain(|&at| truth.holds_at(program.value(circuit, |_| at)));
}

/// Strikes the values of a key that a sum of keys could not make up for. Says whether every key
/// keeps a value.
fn tighten_bounds(
    circuit: &Circuit,
    constraints: &[Constraint],
    domains: &mut [Vec<u32>],
    budget: &Budget,
) -> Stoppable<bool> {
    // A long chain could take a pass for each link, and the engines do as well.
    const MOST_PASSES: usize = 32;
    let sums = constraints.iter().filter_map(|constraint| bounded_sum(circuit, constraint.truth));
    let sums: Vec<_> =
        sums.filter(|(sum, _)| sum.terms.iter().all(|it| circuit.as_key(it.0).is_some())).collect();
    for _ in 0..MOST_PASSES {
        let mut has_changed = false;
        for (sum, allowed) in &sums {
            budget.check()?;
            let part = |&(term, factor): &(Term, Int)| {
                let key = circuit.as_key(term).expect("they were chosen so");
                let (values, open) = (circuit.key_values(key), &domains[key as usize]);
                let ends = Bounds {
                    low: values[open[0] as usize],
                    high: values[open[open.len() - 1] as usize],
                };
                (key, factor, ends.scaled(factor))
            };
            let parts: Vec<_> = sum.terms.iter().map(part).collect();
            let low: Int = parts.iter().map(|part| part.2.low).sum();
            let high: Int = parts.iter().map(|part| part.2.high).sum();
            for (key, factor, own) in parts {
                let room = Bounds {
                    low: allowed.low - (high - own.high),
                    high: allowed.high - (low - own.low),
                };
                if room.low > own.low || room.high < own.high {
                    let values = circuit.key_values(key);
                    domains[key as usize].retain(|&at| room.contains(factor * values[at as usize]));
                    has_changed = true;
                }
                if domains[key as usize].is_empty() {
                    return Ok(false);
                }
            }
        }
        if !has_changed {
            break;
        }
    }
    Ok(true)
}

/// Strikes the values that would put a vertex in a small region from too far away.
fn strike_distant(circuit: &Circuit, constraints: &[Constraint], domains: &mut [Vec<u32>]) {
    let mut facts = None;
    let truths = constraints.iter().map(|constraint| constraint.truth);
    for truth in truths.clone().filter(|truth| !truth.is_negated) {
        let Node::Connected(present, neighbors, _) = circuit.node(truth.term) else { continue };
        let facts = facts.get_or_insert_with(|| Facts::new(circuit, truths.clone()));
        let is_sure = |truth: &Truth| {
            let on_key = |key: u32| {
                let column = circuit.column(truth.term, key)?;
                Some(domains[key as usize].iter().all(|&at| truth.holds_at(column[at as usize])))
            };
            truth.as_constant().or_else(|| on_key(circuit.only_key(truth.term)?)) == Some(true)
        };
        let Some(root) = present.iter().position(is_sure) else { continue };
        let Some(region) = facts.small_region(present, neighbors, root) else { continue };
        for (&present, _) in present.iter().zip(region.distances).filter(|(_, it)| it.is_none()) {
            if let Some(key) = circuit.only_key(present.term) {
                restrict(circuit, !present, key, &mut domains[key as usize]);
            }
        }
    }
}

impl Model {
    pub fn problem(&self, budget: &Budget) -> Stoppable<Problem> {
        let mut truths = Vec::new();
        let mut opaque_rules = Vec::new();
        for (rule, form) in self.rules.iter().enumerate() {
            match *form {
                Rule::Encoded { holds, raises } => {
                    truths.extend([holds, !raises].map(|truth| Constraint { truth, rule }));
                }
                Rule::Opaque => opaque_rules.push(rule),
            }
        }
        let domains = Domains::whole(&self.circuit);
        let problem = Problem::new(&self.circuit, domains, truths, opaque_rules, budget)?;
        Ok(if sums_clash(&problem, budget)? {
            Problem::impossible(&self.circuit, None)
        } else {
            problem
        })
    }
}

impl Problem {
    fn new(
        shared: &Arc<Circuit>,
        domains: Domains,
        truths: Vec<Constraint>,
        opaque_rules: Vec<usize>,
        budget: &Budget,
    ) -> Stoppable<Self> {
        let circuit = &**shared;
        let mut domains = Arc::unwrap_or_clone(domains.0);
        let mut constraints = Vec::new();
        let mut seen = FxHashSet::default();
        for Constraint { truth, rule } in truths {
            for truth in circuit.conjuncts(truth).into_iter().filter(|&truth| seen.insert(truth)) {
                budget.check()?;
                match circuit.only_key(truth.term) {
                    Some(key) => restrict(circuit, truth, key, &mut domains[key as usize]),
                    None => constraints.push(Constraint { truth, rule }),
                }
            }
        }
        strike_distant(circuit, &constraints, &mut domains);
        let groups: Vec<_> =
            constraints.iter().filter_map(|it| Group::of(circuit, it.truth)).collect();
        if seen.contains(&Truth::FALSE)
            || domains.iter().any(Vec::is_empty)
            || !strike_taken(&groups, &mut domains, budget)?
            || !tighten_bounds(circuit, &constraints, &mut domains, budget)?
        {
            return Ok(Self::impossible(shared, None));
        }
        let mut problem = Self {
            circuit: shared.clone(),
            domains: Domains(Arc::new(domains)),
            keys: (0..circuit.key_count() as u32).collect(),
            constraints,
            opaque_rules,
            cliques: Vec::new(),
            clash: None,
        };
        let differences = Differences::of(&problem);
        for clique in differences.crowded_cliques(&problem, budget)? {
            let lists: Vec<_> = clique.iter().map(|&key| problem.open_values(key)).collect();
            if !can_all_differ(&lists, budget)? {
                let is_own_fault = clique
                    .iter()
                    .all(|&key| problem.domains.of(key).len() == circuit.key_values(key).len());
                return Ok(Self::impossible(
                    shared,
                    is_own_fault.then(|| differences.rules_of(&clique)),
                ));
            }
            problem.cliques.push(clique);
        }
        Ok(problem)
    }

    fn impossible(circuit: &Arc<Circuit>, clash: Option<Vec<usize>>) -> Self {
        Self {
            circuit: circuit.clone(),
            domains: Domains::whole(circuit),
            keys: Vec::new(),
            constraints: vec![Constraint { truth: Truth::FALSE, rule: 0 }],
            opaque_rules: Vec::new(),
            cliques: Vec::new(),
            clash,
        }
    }

    pub(super) fn open_values(&self, key: u32) -> Vec<Int> {
        let values = self.circuit.key_values(key);
        self.domains.of(key).iter().map(|&at| values[at as usize]).collect()
    }

    /// With one more truth, of a circuit that has grown from this one's. This is no part.
    pub fn with(
        &self,
        circuit: &Arc<Circuit>,
        truth: Truth,
        rule: usize,
        budget: &Budget,
    ) -> Stoppable<Self> {
        let truths = [&self.constraints[..], &[Constraint { truth, rule }]].concat();
        Self::new(circuit, self.domains.clone(), truths, self.opaque_rules.clone(), budget)
    }

    /// Whether it was seen, without search, to have no solution.
    pub(super) fn is_impossible(&self) -> bool {
        self.constraints.iter().any(|constraint| constraint.truth == Truth::FALSE)
    }

    /// Leaves the keys only these positions, which all its solutions have.
    pub fn narrow_to(&mut self, domains: Domains) {
        self.domains = domains;
    }

    /// How many values are open to all the keys together.
    pub(super) fn size(&self) -> usize {
        self.keys.iter().map(|&key| self.domains.of(key).len()).sum()
    }

    /// Parts that share no key that has a choice. No rule is opaque.
    pub(super) fn parts(&self) -> Vec<Self> {
        // A graph of the keys and, after them, the constraints.
        let key_count = self.keys.len();
        let scopes: Vec<_> =
            self.constraints.iter().map(|it| self.circuit.scope([it.truth.term])).collect();
        let mut neighbors = vec![Vec::new(); key_count + scopes.len()];
        for (number, scope) in scopes.iter().enumerate() {
            for &key in scope.iter().filter(|&&key| self.domains.of(key).len() > 1) {
                neighbors[self.place_of(key)].push((key_count + number) as u32);
                neighbors[key_count + number].push(self.place_of(key) as u32);
            }
        }
        let part = |mut piece: Vec<u32>| {
            piece.sort_unstable();
            let (own, numbers) =
                piece.split_at(piece.partition_point(|&it| (it as usize) < key_count));
            let numbers = numbers.iter().map(|&it| it as usize - key_count);
            let mut keys: Vec<_> = own.iter().map(|&place| self.keys[place as usize]).collect();
            keys.extend(numbers.clone().flat_map(|number| &scopes[number]));
            keys.sort_unstable();
            keys.dedup();
            let is_inside =
                |clique: &&Vec<u32>| clique.iter().all(|it| keys.binary_search(it).is_ok());
            Self {
                circuit: self.circuit.clone(),
                domains: self.domains.clone(),
                constraints: numbers.map(|number| self.constraints[number]).collect(),
                opaque_rules: Vec::new(),
                cliques: self.cliques.iter().filter(is_inside).cloned().collect(),
                clash: None,
                keys,
            }
        };
        crate::math::connectivity::pieces(&neighbors, |_| true).into_iter().map(part).collect()
    }
}
