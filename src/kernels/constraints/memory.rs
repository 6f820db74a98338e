//! Remembers each opaque rule as a decision tree, grown as the search meets its branches, so that a
//! rule on a few keys is run once for each choice of their values and is a table from then on.

use super::{Judge, Problem, UNSET, Verdict};

/// A rule with a larger tree reads so many keys that it will hardly be asked the same thing twice.
const ROOM_PER_RULE: usize = 1 << 16;
const ROOM: usize = 1 << 26;

/// What a slot can hold. Anything greater is the place of a fork: its key, and then a slot for each
/// value.
const UNKNOWN: u32 = 0;
const HOLDS: u32 = 1;
const BROKEN: u32 = 2;
const NEEDS_ALL: u32 = 3;
const FIRST_ROOT: usize = 4;

pub struct Memory {
    /// The judge's number for each rule.
    rules: Vec<usize>,
    slots: Vec<u32>,
    /// How many positions each key has.
    widths: Vec<usize>,
    /// How many more slots each rule may take.
    room: Vec<usize>,
    reads: Vec<usize>,
    /// For each key, the rules that have ever asked for it.
    pub readers: Vec<Vec<usize>>,
    known_readings: rustc_hash::FxHashSet<(usize, usize)>,
}

impl Memory {
    pub fn new(problem: &Problem) -> Self {
        let keys = problem.keys.len();
        let rules = problem.opaque_rules.len();
        let width = |&key: &u32| problem.circuit.key_values(key).len();
        Self {
            rules: problem.opaque_rules.clone(),
            slots: vec![UNKNOWN; FIRST_ROOT + rules],
            widths: problem.keys.iter().map(width).collect(),
            room: vec![ROOM_PER_RULE; rules],
            reads: Vec::new(),
            readers: vec![Vec::new(); keys],
            known_readings: Default::default(),
        }
    }

    pub fn rule_count(&self) -> usize {
        self.rules.len()
    }

    pub fn is_full(&self, rule: usize) -> bool {
        self.room[rule] == 0 || self.slots.len() > ROOM
    }

    #[inline(always)]
    pub fn verdict<J: Judge>(
        &mut self,
        judge: &mut J,
        rule: usize,
        values: &[u32],
    ) -> Result<Verdict, J::Error> {
        let mut slot = FIRST_ROOT + rule;
        loop {
            return Ok(match self.slots[slot] {
                UNKNOWN => return self.learn(judge, rule, values),
                HOLDS => Verdict::Holds,
                BROKEN => Verdict::Broken,
                NEEDS_ALL => Verdict::NeedsAll,
                fork => {
                    let key = self.slots[fork as usize] as usize;
                    if values[key] != UNSET {
                        slot = fork as usize + 1 + values[key] as usize;
                        continue;
                    }
                    Verdict::Needs(key)
                }
            });
        }
    }

    /// Whether all the rules hold, once every key is set.
    #[inline]
    pub fn accepts<J: Judge>(&mut self, judge: &mut J, values: &[u32]) -> Result<bool, J::Error> {
        let mut undecided = Vec::new();
        for rule in 0..self.rules.len() {
            match self.verdict(judge, rule, values)? {
                Verdict::Holds => {}
                Verdict::Broken => return Ok(false),
                Verdict::Needs(_) | Verdict::NeedsAll => undecided.push(self.rules[rule]),
            }
        }
        Ok(undecided.is_empty() || judge.objection(&undecided, values)?.is_none())
    }

    #[inline(never)]
    fn learn<J: Judge>(
        &mut self,
        judge: &mut J,
        rule: usize,
        values: &[u32],
    ) -> Result<Verdict, J::Error> {
        // The buffer is taken out and put back, so that no call allocates.
        let mut reads = std::mem::take(&mut self.reads);
        let verdict = judge.judge_part(self.rules[rule], values, &mut reads)?;
        if let Verdict::Needs(key) = verdict {
            self.note_reading(rule, key);
            reads.push(key);
        }
        self.record(rule, &reads, values, verdict);
        self.reads = reads;
        Ok(verdict)
    }

    fn note_reading(&mut self, rule: usize, key: usize) {
        if self.known_readings.insert((rule, key)) {
            self.readers[key].push(rule);
        }
    }

    fn record(&mut self, rule: usize, reads: &[usize], values: &[u32], verdict: Verdict) {
        let mut slot = FIRST_ROOT + rule;
        for &key in reads {
            if self.slots[slot] == UNKNOWN && !self.is_full(rule) {
                self.slots[slot] = self.slots.len() as u32;
                self.slots.push(key as u32);
                self.slots.resize(self.slots.len() + self.widths[key], UNKNOWN);
                self.room[rule] = self.room[rule].saturating_sub(self.widths[key] + 1);
                self.note_reading(rule, key);
            }
            let fork = self.slots[slot] as usize;
            // The tree had no room for this fork, or the rule stopped here to wait for the key.
            if fork < FIRST_ROOT || values[key] == UNSET {
                return;
            }
            slot = fork + 1 + values[key] as usize;
        }
        self.slots[slot] = match verdict {
            Verdict::Holds => HOLDS,
            Verdict::Broken => BROKEN,
            Verdict::Needs(_) | Verdict::NeedsAll => NEEDS_ALL,
        };
    }
}
