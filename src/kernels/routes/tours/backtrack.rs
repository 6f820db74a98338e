//! The cycles through every vertex as a tree, which decides one edge at a time and draws the
//! consequences: a vertex with two edges takes no more, one with only two left takes both, and no
//! path may close too soon.
//!
//! A choice is twice an edge's number, plus one if the edge is taken.

use std::sync::Arc;

use super::cycle_form::CycleForm;
use crate::kernels::backtracking::Tree;
use crate::math::graph::Exit;
use crate::math::word_size::hash_pair;

/// How many of the latest paths are compared when choosing where to branch.
const CANDIDATES: usize = 24;

#[derive(Clone, Copy)]
struct Vertex {
    taken: u32,
    undecided: u32,
    /// The other end of its path; itself while it is bare.
    mate: u32,
}

/// An edge that was taken, and the two ends of the path that it made, each with its mate before.
#[derive(Clone)]
struct Link {
    edge: u32,
    ends: [(u32, u32); 2],
}

/// The lengths of the two histories before a choice.
#[derive(Clone)]
struct Mark {
    links: usize,
    refusals: usize,
}

#[derive(Clone)]
pub struct Backtrack {
    form: Arc<CycleForm>,
    vertices: Vec<Vertex>,
    /// Whether each edge is taken, once that is decided.
    decisions: Vec<Option<bool>>,
    links: Vec<Link>,
    refusals: Vec<u32>,
    marks: Vec<Mark>,
    consequences: Vec<(u32, bool)>,
    has_contradiction: bool,
    /// Whether each edge is on a cycle that is to be found first; empty if there is none.
    guide: Vec<bool>,
    /// Breaks ties.
    seed: u64,
}

impl Backtrack {
    pub fn new(form: &Arc<CycleForm>, seed: u64) -> Self {
        let vertex = |(degree, mate)| Vertex { taken: 0, undecided: degree as u32, mate };
        let mut search = Self {
            form: form.clone(),
            vertices: form.graph.degrees().into_iter().zip(0..).map(vertex).collect(),
            decisions: vec![None; form.graph.edges.len()],
            links: Vec::new(),
            refusals: Vec::new(),
            marks: Vec::new(),
            consequences: Vec::new(),
            has_contradiction: false,
            guide: Vec::new(),
            seed,
        };
        // An edge whose image is no edge cannot be on a symmetric cycle.
        for (edge, image) in (0..).zip(form.images.iter().flatten()) {
            if image.is_none() {
                search.consequences.push((edge, false));
            }
        }
        let is_possible = (0..form.graph.order as u32).all(|vertex| search.review(vertex, true));
        search.has_contradiction = !is_possible || !search.propagate();
        search
    }

    /// A tree whose first solution has these edges.
    pub fn guided(form: &Arc<CycleForm>, edges: &[u32]) -> Self {
        let mut guide = vec![false; form.graph.edges.len()];
        for &edge in edges {
            guide[edge as usize] = true;
        }
        Self { guide, ..Self::new(form, 0) }
    }

    /// The edges that are taken.
    pub fn edges(&self) -> Vec<u32> {
        self.links.iter().map(|link| link.edge).collect()
    }

    fn open_exits(&self, vertex: u32) -> impl Iterator<Item = &Exit> {
        let exits = self.form.adjacency.exits(vertex as usize).iter();
        exits.filter(|exit| self.decisions[exit.edge()].is_none())
    }

    /// An edge from a recent path end with few choices, to the neighbor with fewest.
    fn next_edge(&self) -> Option<u32> {
        let choices = |&vertex: &u32| self.vertices[vertex as usize].undecided;
        let is_open = |vertex: &u32| choices(vertex) > 0;
        let recent = self.links.iter().rev().take(CANDIDATES);
        let recent_ends = recent.flat_map(|link| link.ends.map(|(end, _)| end));
        let anywhere = || (0..self.vertices.len() as u32).filter(is_open).min_by_key(choices);
        let vertex = recent_ends.filter(is_open).min_by_key(choices).or_else(anywhere)?;
        let rank = |exit: &&Exit| {
            let is_guided = self.guide.get(exit.edge()) == Some(&true);
            (!is_guided, choices(&exit.to), hash_pair(self.seed, exit.edge() as u64))
        };
        self.open_exits(vertex).min_by_key(rank).map(|exit| exit.edge() as u32)
    }

    /// Draws every consequence. False on a contradiction.
    fn propagate(&mut self) -> bool {
        while let Some((edge, is_taken)) = self.consequences.pop() {
            if !self.decide(edge, is_taken) {
                return false;
            }
        }
        true
    }

    /// False on a contradiction.
    fn decide(&mut self, edge: u32, is_taken: bool) -> bool {
        if let Some(decision) = self.decisions[edge as usize] {
            return decision == is_taken;
        }
        if !is_taken {
            self.refusals.push(edge);
        } else if !self.link(edge) {
            return false;
        }
        self.decisions[edge as usize] = Some(is_taken);
        if let Some(images) = &self.form.images
            && let Some(image) = images[edge as usize]
        {
            self.consequences.push((image, is_taken));
        }
        let ends = self.form.graph.edges[edge as usize];
        for end in ends {
            self.vertices[end as usize].undecided -= 1;
            self.vertices[end as usize].taken += u32::from(is_taken);
        }
        ends.into_iter().all(|end| self.review(end, is_taken))
    }

    /// Joins two paths by an edge, if the rules allow it.
    fn link(&mut self, edge: u32) -> bool {
        let [a, b] = self.form.graph.edges[edge as usize];
        let [one, other] = [a, b].map(|end| self.vertices[end as usize]);
        let missing = self.vertices.len().saturating_sub(self.links.len() + 1);
        if one.taken == 2 || other.taken == 2 || (one.mate == b && missing > 0) {
            return false;
        }
        self.links.push(Link { edge, ends: [(one.mate, a), (other.mate, b)] });
        self.vertices[one.mate as usize].mate = other.mate;
        self.vertices[other.mate as usize].mate = one.mate;
        if missing > 1 {
            // An edge between the new path's ends would close it too soon. It is looked for from
            // the end with fewer edges, since the other may be a hub.
            let exits = |end: u32| self.form.adjacency.exits(end as usize);
            let is_in_order = exits(one.mate).len() <= exits(other.mate).len();
            let (near, far) =
                if is_in_order { (one.mate, other.mate) } else { (other.mate, one.mate) };
            for exit in exits(near) {
                if exit.to == far && exit.edge() != edge as usize {
                    self.consequences.push((exit.edge() as u32, false));
                }
            }
        }
        true
    }

    /// Queues what the vertex forces, and tells whether it can still have two edges. A full one
    /// forces only as it fills, or a hub would take quadratic time.
    fn review(&mut self, vertex: u32, has_grown: bool) -> bool {
        let Vertex { taken, undecided, .. } = self.vertices[vertex as usize];
        if undecided > 0 && (taken + undecided == 2 || (taken == 2 && has_grown)) {
            for exit in self.form.adjacency.exits(vertex as usize) {
                if self.decisions[exit.edge()].is_none() {
                    self.consequences.push((exit.edge() as u32, taken < 2));
                }
            }
        }
        taken + undecided >= 2
    }

    fn forget(&mut self, edge: u32, was_taken: bool) {
        self.decisions[edge as usize] = None;
        for end in self.form.graph.edges[edge as usize] {
            self.vertices[end as usize].undecided += 1;
            self.vertices[end as usize].taken -= u32::from(was_taken);
        }
    }
}

impl Tree for Backtrack {
    fn is_solved(&self) -> bool {
        !self.has_contradiction && self.links.len() == self.vertices.len()
    }

    fn choices(&self, out: &mut Vec<u32>) {
        if !self.has_contradiction
            && let Some(edge) = self.next_edge()
        {
            out.extend([2 * edge + 1, 2 * edge]);
        }
    }

    fn enter(&mut self, choice: u32) {
        self.marks.push(Mark { links: self.links.len(), refusals: self.refusals.len() });
        self.consequences.push((choice / 2, choice % 2 == 1));
        self.has_contradiction = !self.propagate();
    }

    fn leave(&mut self, _: u32) {
        let mark = self.marks.pop().expect("a choice was entered");
        while self.links.len() > mark.links
            && let Some(link) = self.links.pop()
        {
            for (end, mate) in link.ends {
                self.vertices[end as usize].mate = mate;
            }
            self.forget(link.edge, true);
        }
        while self.refusals.len() > mark.refusals
            && let Some(edge) = self.refusals.pop()
        {
            self.forget(edge, false);
        }
        self.consequences.clear();
        self.has_contradiction = false;
    }
}
