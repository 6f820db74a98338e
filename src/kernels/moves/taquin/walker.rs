//! A depth-first walk through all move sequences whose length plus estimate stays within a bound.
//!
//! Where a reflection keeps the goal, the tables are also read for the reflected position, and the larger sum counts.

use std::sync::Arc;

use super::patterns::Patterns;
use super::{GAP, Taquin, gap_of};

const NO_CELL: u16 = u16::MAX;

/// How one view of the position changes when a tile moves.
#[derive(Clone, Copy)]
struct Digit {
    /// The place in `Walker::indices` of the tile's group.
    group: u32,
    worth: u32,
}

/// A step of the gap, and by how much it changes the cell of the tile that moves, in each view.
#[derive(Clone, Copy)]
struct Exit {
    to: u16,
    shifts: [i16; 2],
}

#[derive(Clone, Copy)]
struct Frame {
    gap: u16,
    /// The exits of the gap not yet tried, as bits.
    untried: u8,
    /// The exit that led here from the frame below.
    arrival: u8,
    estimates: [u32; 2],
}

pub enum Pause {
    /// The walk stands on the goal, or as deep as it was asked to go.
    Arrived,
    OutOfSteps,
    Finished,
}

#[derive(Clone)]
pub struct Walker {
    patterns: Arc<Patterns>,
    exits: Arc<[[Exit; 4]]>,
    digits: Arc<[[Digit; 2]]>,
    /// The tile on each cell, known by a cell of the goal that wants it.
    tiles: Vec<u16>,
    indices: Vec<u32>,
    frames: Vec<Frame>,
    /// How many frames belong to the route that leads to this walk's part of the tree.
    floor: usize,
    pub bound: u32,
    /// The least length plus estimate that was seen to pass the bound.
    pub next_bound: u32,
}

/// A symmetry that keeps the goal's gap and sends alike tiles to alike tiles; the identity if there is no other.
fn reflection(taquin: &Taquin) -> Vec<usize> {
    let (goal, gap) = (&taquin.goal, gap_of(&taquin.goal));
    let keeps_kinds = |map: &Vec<usize>| {
        (0..goal.len()).all(|a| (0..a).all(|b| (goal[a] == goal[b]) == (goal[map[a]] == goal[map[b]])))
    };
    let mut maps = taquin.site.symmetries().into_iter().filter(|map| map[gap] == gap);
    maps.rfind(keeps_kinds).unwrap_or_default()
}

impl Walker {
    pub fn new(taquin: &Taquin, patterns: Arc<Patterns>) -> Self {
        let (area, groups) = (taquin.site.area(), patterns.offsets.len());
        let views = [(0..area).collect(), reflection(taquin)];
        let digit = |view: usize, tile: usize| {
            let (group, worth) = patterns.digits[views[view][tile]];
            Digit { group: (view * groups + group) as u32, worth }
        };
        let digits: Arc<[[Digit; 2]]> = (0..area).map(|tile| [digit(0, tile), digit(1, tile)]).collect();
        let exit = |gap: usize, way: usize| match taquin.site.neighbors[gap].get(way) {
            Some(&to) => {
                Exit { to: to as u16, shifts: [0, 1].map(|view| views[view][gap] as i16 - views[view][to] as i16) }
            }
            None => Exit { to: NO_CELL, shifts: [0; 2] },
        };
        let (mut tiles, mut indices) = (vec![0; area], patterns.offsets.repeat(2));
        let by_label = |labels: &[u32]| {
            let mut cells: Vec<usize> = (0..area).filter(|&cell| labels[cell] != GAP).collect();
            cells.sort_by_key(|&cell| labels[cell]);
            cells
        };
        for (cell, tile) in by_label(&taquin.start).into_iter().zip(by_label(&taquin.goal)) {
            tiles[cell] = tile as u16;
            for (digit, view) in digits[tile].iter().zip(&views) {
                indices[digit.group as usize] += digit.worth * view[cell] as u32;
            }
        }
        let sum = |view: usize| {
            indices[view * groups..][..groups].iter().map(|&at| u32::from(patterns.costs[at as usize])).sum()
        };
        let (gap, estimates) = (gap_of(&taquin.start), [sum(0), sum(1)]);
        let untried = (1 << taquin.site.neighbors[gap].len()) - 1;
        Self {
            exits: (0..area).map(|gap| [0, 1, 2, 3].map(|way| exit(gap, way))).collect(),
            frames: vec![Frame { gap: gap as u16, untried, arrival: 0, estimates }],
            floor: 1,
            bound: estimates[0].max(estimates[1]),
            next_bound: u32::MAX,
            patterns,
            digits,
            tiles,
            indices,
        }
    }

    pub fn route(&self) -> Vec<usize> {
        self.frames[1..].iter().map(|frame| frame.gap as usize).collect()
    }

    pub fn is_solved(&self) -> bool {
        self.frames.last().is_some_and(|frame| frame.estimates[0] == 0)
    }

    /// Gives the walk of all that lies beyond the present position, which this one will then pass over.
    pub fn split(&mut self) -> Self {
        let branch = Self { floor: self.frames.len(), next_bound: u32::MAX, ..self.clone() };
        self.frames.last_mut().into_iter().for_each(|frame| frame.untried = 0);
        branch
    }

    /// Walks on until it reaches the goal or `depth`, counting down `steps`.
    pub fn walk(&mut self, depth: usize, steps: &mut u64) -> Pause {
        let Self { tiles, indices, frames, .. } = self;
        let (costs, exits, digits) = (&self.patterns.costs[..], &self.exits[..], &self.digits[..]);
        let Some(mut top) = frames.pop() else { return Pause::Finished };
        let moved = |index: u32, digit: Digit, shift: i16| index.wrapping_add(digit.worth.wrapping_mul(shift as u32));
        let pause = loop {
            if top.untried == 0 {
                if frames.len() < self.floor {
                    break Pause::Finished;
                }
                let Some(below) = frames.pop() else { break Pause::Finished };
                let (exit, tile) = (exits[below.gap as usize][top.arrival as usize & 3], tiles[below.gap as usize]);
                tiles[top.gap as usize] = tile;
                for (digit, shift) in digits[tile as usize].into_iter().zip(exit.shifts) {
                    indices[digit.group as usize] = moved(indices[digit.group as usize], digit, -shift);
                }
                top = below;
                continue;
            }
            if *steps == 0 {
                break Pause::OutOfSteps;
            }
            *steps -= 1;
            let way = top.untried.trailing_zeros() as u8;
            top.untried &= top.untried - 1;
            let exit = exits[top.gap as usize][way as usize & 3];
            let tile = tiles[exit.to as usize];
            let digit = digits[tile as usize];
            let before = [0, 1].map(|view| indices[digit[view].group as usize]);
            let after = [0, 1].map(|view| moved(before[view], digit[view], exit.shifts[view]));
            let cost = |index: u32| u32::from(costs[index as usize]);
            let estimates = [0, 1].map(|view| top.estimates[view] + cost(after[view]) - cost(before[view]));
            let least = frames.len() as u32 + 1 + estimates[0].max(estimates[1]);
            if least > self.bound {
                self.next_bound = self.next_bound.min(least);
                continue;
            }
            tiles[top.gap as usize] = tile;
            (0..2).for_each(|view| indices[digit[view].group as usize] = after[view]);
            let onward = exits[exit.to as usize].iter().enumerate();
            let untried = onward.map(|(way, next)| u8::from(next.to != NO_CELL && next.to != top.gap) << way).sum();
            frames.push(top);
            top = Frame { gap: exit.to, untried, arrival: way, estimates };
            if estimates[0] == 0 || frames.len() == depth {
                break Pause::Arrived;
            }
        };
        frames.push(top);
        pause
    }
}
