//! Connected regions as a theory of `batsat`: a partial model is rejected as soon as it has cut one
//! in two. The clause that says so names the absent vertices between the pieces, like the cut
//! against the subtours of a salesman (Dantzig, Fulkerson and Johnson, 1954).

use batsat::{Lit, Theory, TheoryArg, lbool};

use crate::kernels::circuit::Neighbors;

/// A look takes time for each vertex, so larger regions wait until more literals have been set.
const VERTICES_PER_LITERAL: usize = 256;

/// Where the guard holds, the vertices that are present form one piece.
#[derive(Clone)]
pub struct Region<L> {
    pub guard: L,
    pub present: Vec<L>,
    pub neighbors: Neighbors,
}

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Unseen,
    Reached,
    /// Absent, and next to one that is reached.
    Border,
    /// On the other side.
    Beyond,
}

#[derive(Default)]
pub struct Regions {
    all: Vec<Region<Lit>>,
    /// Of all together.
    vertices: usize,
    levels: usize,
    /// The literals that have been set since the last look.
    news: usize,
    trail_length: usize,
}

impl Regions {
    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn add(&mut self, region: Region<Lit>) {
        self.vertices += region.present.len();
        self.all.push(region);
    }
}

fn value(model: &TheoryArg, literal: Lit) -> lbool {
    model.value(literal.var()) ^ !literal.sign()
}

impl Region<Lit> {
    /// A clause that the model breaks, if it keeps two vertices apart that are present.
    fn cut(&self, model: &TheoryArg) -> Option<Vec<Lit>> {
        if value(model, self.guard) != lbool::TRUE {
            return None;
        }
        let is_present = |&vertex: &usize| value(model, self.present[vertex]) == lbool::TRUE;
        let start = (0..self.present.len()).find(is_present)?;
        let mut marks = vec![Mark::Unseen; self.present.len()];
        marks[start] = Mark::Reached;
        let mut pending = vec![start];
        while let Some(vertex) = pending.pop() {
            for near in self.neighbors[vertex].iter().map(|&near| near as usize) {
                if marks[near] == Mark::Unseen {
                    let is_absent = value(model, self.present[near]) == lbool::FALSE;
                    marks[near] = if is_absent { Mark::Border } else { Mark::Reached };
                    pending.extend((!is_absent).then_some(near));
                }
            }
        }
        let apart =
            (start..marks.len()).filter(|&it| marks[it] == Mark::Unseen).find(is_present)?;
        // Only the part of the border that can be reached from the other side is needed.
        let mut clause = vec![!self.guard, !self.present[start], !self.present[apart]];
        marks[apart] = Mark::Beyond;
        pending.push(apart);
        while let Some(vertex) = pending.pop() {
            for near in self.neighbors[vertex].iter().map(|&near| near as usize) {
                match std::mem::replace(&mut marks[near], Mark::Beyond) {
                    Mark::Unseen => pending.push(near),
                    Mark::Border => clause.push(self.present[near]),
                    Mark::Reached | Mark::Beyond => {}
                }
            }
        }
        Some(clause)
    }
}

impl Theory for Regions {
    fn partial_check(&mut self, model: &mut TheoryArg) {
        let length = model.model().len();
        self.news += 1 + length.saturating_sub(std::mem::replace(&mut self.trail_length, length));
        if self.levels == 0 || self.news * VERTICES_PER_LITERAL >= self.vertices {
            self.final_check(model);
        }
    }

    fn final_check(&mut self, model: &mut TheoryArg) {
        self.news = 0;
        if let Some(mut clause) = self.all.iter().find_map(|region| region.cut(model)) {
            // Past level 0, the solver mishandles a conflict of one literal. That of the first in
            // the model, which always holds, pads it.
            clause.push(!model.model()[0]);
            model.raise_conflict(&clause, false);
        }
    }

    fn create_level(&mut self) {
        self.levels += 1;
    }

    fn pop_levels(&mut self, count: usize) {
        self.levels -= count;
    }

    fn n_levels(&self) -> usize {
        self.levels
    }

    fn explain_propagation(&mut self, _: Lit) -> &[Lit] {
        unreachable!("it sets no literal")
    }
}
