//! Simple paths as a tree, to count them where no sweep can. A choice is the place of an exit among
//! those of the vertex that the path has come to.

use std::sync::Arc;

use super::Problem;
use crate::kernels::backtracking::Tree;
use crate::math::graph::{Adjacency, Graph};

#[derive(Clone)]
pub struct PathTree {
    forward: Arc<Adjacency>,
    backward: Arc<Adjacency>,
    end: u32,
    path: Vec<u32>,
    is_on_path: Vec<bool>,
}

impl PathTree {
    pub(super) fn new(Problem { graph, start, end }: &Problem) -> Self {
        let edges = graph.edges.iter().map(|&[from, to]| [to, from]).collect();
        let mut is_on_path = vec![false; graph.order];
        is_on_path[*start as usize] = true;
        Self {
            forward: Arc::new(graph.adjacency()),
            backward: Arc::new(Graph { edges, ..*graph }.adjacency()),
            end: *end,
            path: vec![*start],
            is_on_path,
        }
    }

    fn last(&self) -> u32 {
        self.path[self.path.len() - 1]
    }
}

impl Tree for PathTree {
    fn is_solved(&self) -> bool {
        self.last() == self.end
    }

    /// Only the exits from which the end can still be reached, so that no branch is a dead end.
    fn choices(&self, out: &mut Vec<u32>) {
        let mut reaches_end = vec![false; self.is_on_path.len()];
        let mut pending = vec![self.end as usize];
        reaches_end[self.end as usize] = true;
        while let Some(vertex) = pending.pop() {
            for before in self.backward.neighbors(vertex) {
                if !self.is_on_path[before] && !reaches_end[before] {
                    reaches_end[before] = true;
                    pending.push(before);
                }
            }
        }
        let exits = (0..).zip(self.forward.neighbors(self.last() as usize));
        out.extend(exits.filter(|&(_, to)| reaches_end[to]).map(|(place, _)| place));
    }

    fn enter(&mut self, choice: u32) {
        let to = self.forward.exits(self.last() as usize)[choice as usize].to;
        self.is_on_path[to as usize] = true;
        self.path.push(to);
    }

    fn leave(&mut self, _: u32) {
        let left = self.path.pop().expect("a choice was entered");
        self.is_on_path[left as usize] = false;
    }
}
