//! A complete search for cycles through every vertex, which decides one edge at a time and draws
//! the consequences: a vertex with two edges takes no more, one with only two left takes both, and
//! no path may close too soon.

use super::ring::Ring;
use crate::limits::{Budget, Stoppable};
use crate::math::random::Random;
use crate::math::sorting::StableSort;

/// How many of the latest path ends are compared when choosing where to branch.
const CANDIDATES: usize = 24;

pub enum Outcome {
    Found(Vec<u32>),
    Exhausted,
    Unfinished,
}

#[derive(Clone, Copy)]
struct Vertex {
    taken: u32,
    undecided: u32,
    /// The other end of its path; itself while it is bare.
    mate: u32,
}

/// An edge that was taken, and the two ends of the path that it made, each with its mate before.
struct Link {
    edge: u32,
    ends: [(u32, u32); 2],
}

/// An edge taken on trial, with the lengths of the two histories before it.
struct Branch {
    edge: u32,
    links: usize,
    refusals: usize,
}

pub struct Backtrack {
    vertices: Vec<Vertex>,
    verdicts: Vec<Option<bool>>,
    links: Vec<Link>,
    refusals: Vec<u32>,
    branches: Vec<Branch>,
    consequences: Vec<(u32, bool)>,
    /// Whether the search must turn back before it goes on.
    is_stuck: bool,
    /// The edges of a known cycle, to be tried first.
    guide: Vec<u32>,
    random: Random,
}

impl Backtrack {
    pub fn new(ring: &Ring, seed: u64, guide: Vec<u32>) -> Self {
        let vertex = |(degree, mate)| Vertex { taken: 0, undecided: degree as u32, mate };
        let mut search = Self {
            vertices: ring.graph.degrees().into_iter().zip(0..).map(vertex).collect(),
            verdicts: vec![None; ring.graph.edges.len()],
            links: Vec::new(),
            refusals: Vec::new(),
            branches: Vec::new(),
            consequences: Vec::new(),
            is_stuck: false,
            guide,
            random: Random::new(seed),
        };
        let images = (0..).zip(ring.images.iter().flatten());
        search
            .consequences
            .extend(images.filter(|(_, image)| image.is_none()).map(|(edge, _)| (edge, false)));
        search.is_stuck =
            !(0..ring.graph.order as u32).all(|vertex| search.review(ring, vertex, true));
        search
    }

    /// Goes on to the next cycle, unless that takes more than `effort` branches.
    pub fn advance(&mut self, ring: &Ring, effort: u64, budget: &Budget) -> Stoppable<Outcome> {
        for _ in 0..effort {
            while !self.is_stuck
                && let Some((edge, is_taken)) = self.consequences.pop()
            {
                budget.check()?;
                self.is_stuck = !self.decide(ring, edge, is_taken);
            }
            if self.is_stuck {
                let Some(branch) = self.branches.pop() else { return Ok(Outcome::Exhausted) };
                self.undo(ring, &branch);
                self.consequences.push((branch.edge, false));
            } else if let Some(edge) = self.choose(ring) {
                self.branches.push(Branch {
                    edge,
                    links: self.links.len(),
                    refusals: self.refusals.len(),
                });
                self.consequences.push((edge, true));
            } else {
                self.is_stuck = true;
                return Ok(Outcome::Found(self.links.iter().map(|link| link.edge).collect()));
            }
        }
        Ok(Outcome::Unfinished)
    }

    /// An edge from a recent path end with few choices, to the neighbour with fewest. `None` if the
    /// cycle is whole.
    fn choose(&mut self, ring: &Ring) -> Option<u32> {
        while let Some(edge) = self.guide.pop() {
            if self.verdicts[edge as usize].is_none() {
                return Some(edge);
            }
        }
        let choices = |&vertex: &u32| self.vertices[vertex as usize].undecided;
        let recent = self.links.iter().rev().flat_map(|link| link.ends.map(|end| end.0));
        let anywhere = || {
            (0..ring.graph.order as u32).filter(|vertex| choices(vertex) > 0).min_by_key(choices)
        };
        let vertex = recent
            .take(2 * CANDIDATES)
            .filter(|end| choices(end) > 0)
            .min_by_key(choices)
            .or_else(anywhere)?;
        let open = ring
            .adjacency
            .exits(vertex as usize)
            .iter()
            .filter(|exit| self.verdicts[exit.edge()].is_none());
        open.min_by_key(|exit| (choices(&exit.to), self.random.bits()))
            .map(|exit| exit.edge() as u32)
    }

    /// False on a contradiction.
    fn decide(&mut self, ring: &Ring, edge: u32, is_taken: bool) -> bool {
        if let Some(verdict) = self.verdicts[edge as usize] {
            return verdict == is_taken;
        }
        let pair @ [a, b] = ring.graph.edges[edge as usize];
        if is_taken {
            let (one, other) = (self.vertices[a as usize], self.vertices[b as usize]);
            let missing = ring.graph.order.saturating_sub(self.links.len() + 1);
            if one.taken == 2 || other.taken == 2 || (one.mate == b && missing > 0) {
                return false;
            }
            self.links.push(Link { edge, ends: [(one.mate, a), (other.mate, b)] });
            self.vertices[one.mate as usize].mate = other.mate;
            self.vertices[other.mate as usize].mate = one.mate;
            if missing > 1 {
                let mut ends = [one.mate, other.mate];
                ends.stable_sort_by_key(|&end| ring.adjacency.exits(end as usize).len());
                let closing =
                    ring.adjacency.exits(ends[0] as usize).iter().filter(|exit| exit.to == ends[1]);
                let others =
                    closing.map(|exit| exit.edge() as u32).filter(|&closing| closing != edge);
                self.consequences.extend(others.map(|closing| (closing, false)));
            }
        } else {
            self.refusals.push(edge);
        }
        self.verdicts[edge as usize] = Some(is_taken);
        self.consequences.extend(
            ring.images.as_ref().and_then(|images| Some((images[edge as usize]?, is_taken))),
        );
        for end in pair {
            self.vertices[end as usize].undecided -= 1;
            self.vertices[end as usize].taken += u32::from(is_taken);
        }
        pair.into_iter().all(|end| self.review(ring, end, is_taken))
    }

    /// Queues what the vertex forces. A full one does so only as it fills, or a hub would take
    /// quadratic time.
    fn review(&mut self, ring: &Ring, vertex: u32, has_grown: bool) -> bool {
        let Vertex { taken, undecided, .. } = self.vertices[vertex as usize];
        if undecided > 0 && (taken + undecided == 2 || (taken == 2 && has_grown)) {
            let open = ring
                .adjacency
                .exits(vertex as usize)
                .iter()
                .filter(|exit| self.verdicts[exit.edge()].is_none());
            self.consequences.extend(open.map(|exit| (exit.edge() as u32, taken < 2)));
        }
        taken + undecided >= 2
    }

    fn undo(&mut self, ring: &Ring, branch: &Branch) {
        for link in self.links[branch.links..].iter().rev() {
            link.ends.iter().for_each(|&(end, mate)| self.vertices[end as usize].mate = mate);
        }
        let links = self.links.drain(branch.links..).map(|link| (link.edge, 1));
        for (edge, taken) in
            links.chain(self.refusals.drain(branch.refusals..).map(|edge| (edge, 0)))
        {
            self.verdicts[edge as usize] = None;
            for end in ring.graph.edges[edge as usize] {
                self.vertices[end as usize].undecided += 1;
                self.vertices[end as usize].taken -= taken;
            }
        }
        self.consequences.clear();
        self.is_stuck = false;
    }
}
