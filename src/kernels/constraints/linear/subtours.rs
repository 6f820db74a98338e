//! Rows against a loop that falls into several (Dantzig, Fulkerson and Johnson, 1954): if it passes
//! a vertex inside a set and one outside, then it crosses the set's border twice.

use super::form::Form;
use super::{Range, Row};
use crate::kernels::circuit::Int;
use crate::math::sorting::StableSort;

/// A row that is broken by less is not worth its place.
const LEAST_SHORTFALL: f64 = 0.05;

/// Edges, of which those that are present form one cycle.
pub struct Loop {
    /// The ends of each, and 1 where it is present.
    pub edges: Vec<([u32; 2], Form)>,
}

impl Loop {
    /// Rows that a point breaks. The sets that are tried are those that the heaviest edges join,
    /// one after another.
    pub fn broken_rows(&self, point: &[f64], ranges: &[Range]) -> Vec<Row> {
        let weight = |form: &Form| {
            let terms = form.terms.iter().map(|&(column, factor)| factor as f64 * point[column]);
            form.constant as f64 + terms.sum::<f64>()
        };
        let edges =
            self.edges.iter().map(|(ends, form)| (ends.map(|it| it as usize), weight(form)));
        let mut used: Vec<_> = edges.filter(|&(_, weight)| weight > 1e-6).collect();
        used.stable_sort_by(|a, b| b.1.total_cmp(&a.1));
        let vertices = self.edges.iter().flat_map(|(ends, _)| ends).max().map_or(0, |&it| it + 1);
        let mut degrees = vec![0.0; vertices as usize];
        for &(ends, weight) in &used {
            degrees[ends[0]] += weight;
            degrees[ends[1]] += weight;
        }
        let mut pieces: Vec<_> = (0..degrees.len()).collect();
        let mut rows = Vec::new();
        for &(ends, _) in &used {
            let [piece, joined] = ends.map(|vertex| pieces[vertex]);
            if piece == joined {
                continue;
            }
            for own in pieces.iter_mut().filter(|own| **own == joined) {
                *own = piece;
            }
            let is_inside = |vertex: usize| pieces[vertex] == piece;
            let busiest = |side: bool| {
                let all = (0..degrees.len()).filter(|&vertex| is_inside(vertex) == side);
                all.max_by(|&a, &b| f64::total_cmp(&degrees[a], &degrees[b]))
            };
            let (Some(inner), Some(outer)) = (busiest(true), busiest(false)) else { break };
            // The border, less the degrees of those two, is at least -2.
            let factor = |ends: [usize; 2]| {
                let at_chosen = ends.iter().filter(|&&end| end == inner || end == outer).count();
                Int::from(is_inside(ends[0]) != is_inside(ends[1])) - at_chosen as Int
            };
            let total: f64 = used.iter().map(|&(ends, weight)| factor(ends) as f64 * weight).sum();
            if total < -2.0 - LEAST_SHORTFALL {
                rows.extend(self.row(factor, ranges));
            }
        }
        rows
    }

    fn row(&self, factor: impl Fn([usize; 2]) -> Int, ranges: &[Range]) -> Option<Row> {
        let mut total = Form::default();
        for (ends, form) in &self.edges {
            match factor(ends.map(|end| end as usize)) {
                0 => {}
                factor => total.add(form, factor)?,
            }
        }
        total.between(-2, Int::MAX, ranges)
    }
}
