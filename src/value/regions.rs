//! Cells as the vertices of a grid, and pairs as the edges of a graph.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Board, Value, expected};
use crate::limits;
use crate::report::{Result, fail};

/// For each of these cells, which all differ, those that are its neighbors on the board; or without
/// one, those that are an orthogonal step away.
pub fn neighbors_of_cells(cells: &[Value], board: Option<&Board>) -> Result<Vec<Vec<u32>>> {
    let Some(board) = board else { return orthogonal_neighbors(cells) };
    let cells = cells.iter().map(|cell| board.cell(cell)).collect::<Result<Vec<_>>>()?;
    let places: FxHashMap<_, _> = cells.iter().copied().zip(0u32..).collect();
    if places.len() < cells.len() {
        fail!("one cell is named in two ways"; "write each as `[row, column]`");
    }
    let beside = |&cell: &usize| {
        board.shape().neighbors(cell).filter_map(|other| places.get(&other).copied()).collect()
    };
    Ok(cells.iter().map(beside).collect())
}

fn orthogonal_neighbors(cells: &[Value]) -> Result<Vec<Vec<u32>>> {
    let mut places = FxHashMap::default();
    let mut points = Vec::new();
    for (cell, place) in cells.iter().zip(0u32..) {
        let coordinate = |value: &Value| if let Value::Int(n) = *value { Some(n) } else { None };
        let point = cell.as_list().and_then(|list| list.iter().map(coordinate).collect());
        let point: Vec<_> = point.ok_or_else(|| expected("cells, such as [1, 2]", cell))?;
        places.insert(point.clone(), place);
        points.push(point);
    }
    let mut neighbors = vec![Vec::new(); cells.len()];
    for (place, mut point) in points.into_iter().enumerate() {
        for axis in 0..point.len() {
            limits::spend(point.len())?;
            let own = point[axis];
            let Some(next) = own.checked_add(1) else { continue };
            point[axis] = next;
            if let Some(&near) = places.get(&point) {
                neighbors[place].push(near);
                neighbors[near as usize].push(place as u32);
            }
            point[axis] = own;
        }
    }
    Ok(neighbors)
}

/// For each vertex that the pairs name, the pairs that have it as an end; twice for a loop.
pub fn edges_at_vertices(pairs: &[Value]) -> Result<Vec<Vec<u32>>> {
    let mut edges = IndexMap::<_, Vec<_>, FxBuildHasher>::default();
    for (pair, number) in pairs.iter().zip(0u32..) {
        limits::spend(1)?;
        let Some(ends @ [_, _]) = pair.as_list() else {
            return Err(expected("pairs of vertices, such as [\"A\", \"B\"]", pair));
        };
        for end in ends {
            edges.entry(end).or_default().push(number);
        }
    }
    Ok(edges.into_values().collect())
}

/// For each of so many edges, those that share an end with it.
pub fn neighbors_of_edges(count: usize, at_vertices: &[Vec<u32>]) -> Vec<Vec<u32>> {
    let mut neighbors = vec![Vec::new(); count];
    for edges in at_vertices {
        for &edge in edges {
            neighbors[edge as usize].extend(edges.iter().filter(|&&other| other != edge));
        }
    }
    neighbors
}
