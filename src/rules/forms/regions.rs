//! `is_connected` and `is_loop`.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::is_collection;
use crate::kernels::circuit::Truth;
use crate::math::word_size::clamped;
use crate::rules::run::{Flow, Run};
use crate::rules::unknown::{Item, from_truth};
use crate::value::Value;
use crate::value::regions::{edges_at_vertices, neighbors_of_cells, neighbors_of_edges};

impl Run {
    /// An item for each known value that each of these can be.
    pub fn known_cases(&mut self, items: Vec<Item>) -> Flow<Vec<Item>> {
        let mut all = Vec::new();
        for item in self.items_as_data(items)? {
            for case in self.cases(&item.value)? {
                all.push(Item { present: self.circuit.and(item.present, case.present), ..case });
            }
        }
        all.retain(|case| case.present != Truth::FALSE);
        Ok(all)
    }

    pub(super) fn is_connected(
        &mut self,
        cells: &Value,
        on: Option<&Value>,
    ) -> Flow<Option<Value>> {
        // Only the shape of the board counts, which is known even where its contents are not.
        let board = match on {
            Some(Value::Board(board)) => Some(&**board),
            Some(_) => return Ok(None),
            None => None,
        };
        let members = self.members(cells)?;
        let mut ways = IndexMap::<Value, Vec<Truth>, FxBuildHasher>::default();
        for Item { present, value } in self.known_cases(members)? {
            ways.entry(value).or_default().push(present);
        }
        let cells: Vec<_> = ways.keys().cloned().collect();
        let Some(neighbors) = self.attempt(|_| neighbors_of_cells(&cells, board))? else {
            return Ok(None);
        };
        let present = ways.into_values().map(|ways| self.circuit.any(ways)).collect();
        Ok(Some(from_truth(self.circuit.connected(present, neighbors.into(), None))))
    }

    /// For the arguments of `graph`: some edges, perhaps after their vertices. Vertices and edges
    /// alike become the vertices of one region.
    pub fn is_connected_graph(&mut self, arguments: &[Value]) -> Flow<Option<Value>> {
        let (vertices, edges) = match arguments {
            [edges] => (None, edges),
            [vertices, edges] if self.is_known(vertices) && is_collection(vertices) => {
                (Some(vertices), edges)
            }
            _ => return Ok(None),
        };
        if self.is_known(edges) || !is_collection(edges) {
            return Ok(None);
        }
        // For each vertex, the ways in which it can be present.
        let mut ways = IndexMap::<Value, Vec<Truth>, FxBuildHasher>::default();
        if let Some(vertices) = vertices {
            let items = self.items(vertices)?;
            ways.extend(
                self.known_cases(items)?.into_iter().map(|it| (it.value, vec![Truth::TRUE])),
            );
        }
        let members = self.members(edges)?;
        let edges = self.known_cases(members)?;
        let mut neighbors = Vec::new();
        for edge in &edges {
            let Some(ends @ [_, _]) = edge.value.as_list() else { return Ok(None) };
            if vertices.is_some() && !ends.iter().all(|end| ways.contains_key(end)) {
                return Ok(None);
            }
            let place = |end: &Value| {
                let entry = ways.entry(end.clone());
                let place = edges.len() + entry.index();
                entry.or_default().push(edge.present);
                place as u32
            };
            neighbors.push(ends.iter().map(place).collect::<Vec<_>>());
        }
        neighbors.resize(edges.len() + ways.len(), Vec::new());
        for edge in 0..edges.len() {
            for end in neighbors[edge].clone() {
                neighbors[end as usize].push(edge as u32);
            }
        }
        let mut present: Vec<_> = edges.iter().map(|edge| edge.present).collect();
        present.extend(ways.into_values().map(|ways| self.circuit.any(ways)));
        Ok(Some(from_truth(self.circuit.connected(present, neighbors.into(), None))))
    }

    /// There is an edge, each vertex has two or none, and the edges are in one piece.
    pub(super) fn is_loop(&mut self, pairs: &Value) -> Flow<Option<Value>> {
        let items = self.items(pairs)?;
        let cases = self.known_cases(items)?.into_iter();
        let (present, pairs): (Vec<_>, Vec<_>) = cases.map(|it| (it.present, it.value)).unzip();
        let Some(at_vertices) = self.attempt(|_| edges_at_vertices(&pairs))? else {
            return Ok(None);
        };
        let mut conditions = vec![self.circuit.any(present.iter().copied())];
        for edges in &at_vertices {
            self.spend(clamped((edges.len() as u64).pow(2) / 8))?;
            let degree = self.count_where(edges.iter().map(|&edge| present[edge as usize]));
            let is_single = self.circuit.equals(degree, 1);
            let is_fork = self.circuit.at_least(degree, 3);
            conditions.extend([!is_single, !is_fork]);
        }
        let neighbors = neighbors_of_edges(pairs.len(), &at_vertices);
        let mut ends = vec![[0; 2]; pairs.len()];
        for (edges, vertex) in at_vertices.iter().zip(0..) {
            for &edge in edges {
                // Each edge comes twice, and its second vertex pushes the first to the front.
                ends[edge as usize] = [ends[edge as usize][1], vertex];
            }
        }
        conditions.push(self.circuit.connected(present, neighbors.into(), Some(ends.into())));
        Ok(Some(from_truth(self.circuit.all(conditions))))
    }
}
