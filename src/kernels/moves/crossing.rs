//! River crossings as a space for the general search.
//!
//! People who are alike form a kind. A group is one number, with a digit for how many of each kind
//! it has, so that boarding and landing are a subtraction and an addition.

use rustc_hash::FxHashMap;

use crate::kernels::search::{Space, Successors};
use crate::limits::{Budget, Stop};

pub type Group = u128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shore {
    Left,
    Island,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Island {
    None,
    /// Every trip starts or ends on it.
    Compulsory,
    Optional,
}

pub struct Kind {
    pub number: usize,
    pub weight: u128,
    pub rows: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scene {
    /// Who is on each shore.
    pub groups: [Group; 3],
    pub boat: Shore,
}

impl Scene {
    pub fn on(&self, shore: Shore) -> Group {
        self.groups[shore as usize]
    }

    pub fn after(mut self, load: Group, to: Shore) -> Self {
        self.groups[self.boat as usize] -= load;
        self.groups[to as usize] += load;
        Self { boat: to, ..self }
    }
}

pub struct River {
    pub kinds: Vec<Kind>,
    pub capacity: u128,
    pub island: Island,
    /// The worth of each kind's digit.
    worths: Vec<Group>,
    everyone: Group,
}

impl River {
    /// `None` if there are too many people for a group to fit its number.
    pub fn new(kinds: Vec<Kind>, capacity: u128, island: Island) -> Option<Self> {
        let mut worths = Vec::new();
        let mut worth = 1 as Group;
        for kind in &kinds {
            worths.push(worth);
            worth = worth.checked_mul(kind.number as Group + 1)?;
        }
        Some(Self { kinds, capacity, island, worths, everyone: worth - 1 })
    }

    pub fn start(&self) -> Scene {
        Scene { groups: [self.everyone, 0, 0], boat: Shore::Left }
    }

    pub fn shores(&self) -> &'static [Shore] {
        if self.island == Island::None {
            &[Shore::Left, Shore::Right]
        } else {
            &[Shore::Left, Shore::Island, Shore::Right]
        }
    }

    pub fn destinations(&self, from: Shore) -> impl Iterator<Item = Shore> + use<> {
        let is_free = self.island != Island::Compulsory || from == Shore::Island;
        self.shores()
            .iter()
            .copied()
            .filter(move |&to| to != from && (is_free || to == Shore::Island))
    }

    /// How many of each kind a group has.
    pub fn numbers(&self, group: Group) -> Vec<usize> {
        let digit = |(kind, worth): (&Kind, &Group)| group / worth % (kind.number as Group + 1);
        self.kinds.iter().zip(&self.worths).map(|pair| digit(pair) as usize).collect()
    }

    pub fn group(&self, numbers: &[usize]) -> Group {
        numbers.iter().zip(&self.worths).map(|(&number, worth)| number as Group * worth).sum()
    }

    fn group_bytes(&self) -> usize {
        (Group::BITS - self.everyone.leading_zeros()).div_ceil(8) as usize
    }

    pub fn pack(&self, scene: Scene) -> Vec<u8> {
        // Those on the right are all the others, so they are not stored.
        let [left, island, _] = scene.groups.map(Group::to_le_bytes);
        [&left[..self.group_bytes()], &island[..self.group_bytes()], &[scene.boat as u8]].concat()
    }

    pub fn unpack(&self, state: &[u8]) -> Scene {
        let size = self.group_bytes();
        let [left, island] = [0, size].map(|at| {
            state[at..at + size].iter().rev().fold(0, |group, &byte| group << 8 | Group::from(byte))
        });
        let boat = [Shore::Left, Shore::Island, Shore::Right][state[2 * size] as usize];
        Scene { groups: [left, island, self.everyone - left - island], boat }
    }

    /// Visits every part of a group that fits the boat, and tells whether it has a rower.
    fn each_load<E>(
        &self,
        group: Group,
        mut visit: impl FnMut(Group, bool) -> Result<(), E>,
    ) -> Result<(), E> {
        let present = self.numbers(group);
        let mut aboard = vec![0; present.len()];
        let mut load = 0;
        let mut room = self.capacity;
        let mut rowers = 0;
        // An odometer: the first kind that can add a person does, and those before it step out.
        let mut index = 0;
        while let Some(kind) = self.kinds.get(index) {
            if aboard[index] < present[index] && kind.weight <= room {
                aboard[index] += 1;
                load += self.worths[index];
                room -= kind.weight;
                rowers += usize::from(kind.rows);
                visit(load, rowers > 0)?;
                index = 0;
            } else {
                let leaving = std::mem::take(&mut aboard[index]);
                load -= leaving as Group * self.worths[index];
                room += leaving as u128 * kind.weight;
                rowers -= leaving * usize::from(kind.rows);
                index += 1;
            }
        }
        Ok(())
    }
}

/// The rules that a script supplies.
pub trait Judge {
    type Error: From<Stop>;

    /// Never asked of an empty group, nor twice of one.
    fn is_safe(&mut self, group: Group) -> Result<bool, Self::Error>;

    fn is_goal(&mut self, scene: Scene) -> Result<bool, Self::Error>;
}

pub struct Ferry<'a, J> {
    river: &'a River,
    judge: J,
    verdicts: FxHashMap<Group, bool>,
    budget: Budget,
}

impl<'a, J: Judge> Ferry<'a, J> {
    pub fn new(river: &'a River, judge: J, budget: Budget) -> Self {
        // An empty shore is always safe.
        let verdicts = [(0, true)].into_iter().collect();
        Self { river, judge, verdicts, budget }
    }

    fn is_safe(&mut self, group: Group) -> Result<bool, J::Error> {
        if let Some(&verdict) = self.verdicts.get(&group) {
            return Ok(verdict);
        }
        let verdict = self.judge.is_safe(group)?;
        self.verdicts.insert(group, verdict);
        Ok(verdict)
    }
}

impl<J: Judge> Space for Ferry<'_, J> {
    type Error = J::Error;

    fn expand(&mut self, state: &[u8], next: &mut Successors) -> Result<(), J::Error> {
        let river = self.river;
        let scene = self.river.unpack(state);
        let ashore = scene.on(scene.boat);
        river.each_load(ashore, |load, has_rower| {
            self.budget.check()?;
            if has_rower && self.is_safe(load)? && self.is_safe(ashore - load)? {
                for to in river.destinations(scene.boat) {
                    if self.is_safe(scene.on(to) + load)? {
                        next.push(&river.pack(scene.after(load, to)));
                    }
                }
            }
            Ok(())
        })
    }

    fn is_goal(&mut self, state: &[u8]) -> Result<bool, J::Error> {
        self.judge.is_goal(self.river.unpack(state))
    }
}
