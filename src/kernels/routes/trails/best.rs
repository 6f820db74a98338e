//! Counts the circuits of a directed graph by the BEST theorem (de Bruijn, van Aardenne-Ehrenfest,
//! Smith and Tutte): they number the spanning trees directed to one root, times (d - 1)! for each
//! vertex with d exits.
//!
//! The trees are a minor of the Laplacian, found by Bareiss's exact elimination on sparse rows. A
//! row that a step does not touch would only be scaled, so it is left alone and remembers the pivot
//! that it was last scaled to.

use num_bigint::{BigInt, BigUint};
use rustc_hash::FxHashMap;

use crate::kernels::routes::vertex_order::VertexOrder;
use crate::limits::{Budget, Stoppable, Unit};
use crate::math::graph::Graph;

#[derive(Default)]
struct Row {
    entries: FxHashMap<u32, BigInt>,
    scale: BigInt,
}

/// The graph is balanced, and its edges are connected.
pub fn circuits(graph: &Graph, budget: &Budget) -> Stoppable<BigUint> {
    let degrees = graph.degrees();
    let mut order = VertexOrder::greedy(
        &graph.adjacency_both_ways(),
        |_, left| left.min(1) as f64,
        None,
        budget,
    )?
    .order;
    order.retain(|&vertex| degrees[vertex as usize] > 0);
    // The last vertex is the root, whose row and column the minor leaves out.
    order.pop();

    let mut rows: Vec<Row> =
        (0..graph.order).map(|_| Row { scale: 1.into(), ..Row::default() }).collect();
    let mut columns = vec![Vec::new(); graph.order];
    for &[from, to] in &graph.edges {
        *rows[from as usize].entries.entry(from).or_default() += 1;
        *rows[from as usize].entries.entry(to).or_default() -= 1;
        columns[to as usize].push(from);
    }
    let mut minor = BigInt::from(1);
    for (done, &vertex) in order.iter().enumerate() {
        budget.report(done as u64, Some(order.len() as u64), Unit::Layers);
        let mut top = std::mem::take(&mut rows[vertex as usize]);
        if top.scale != minor {
            for entry in top.entries.values_mut() {
                *entry = &*entry * &minor / &top.scale;
            }
        }
        minor = top.entries.remove(&vertex).expect("a vertex with an edge has a diagonal entry");
        for below in std::mem::take(&mut columns[vertex as usize]) {
            let row = &mut rows[below as usize];
            let Some(factor) = row.entries.remove(&vertex) else { continue };
            for entry in row.entries.values_mut() {
                *entry *= &minor;
            }
            for (&column, entry) in &top.entries {
                budget.check()?;
                let target = row.entries.entry(column).or_insert_with(|| {
                    columns[column as usize].push(below);
                    BigInt::ZERO
                });
                *target -= &factor * entry;
            }
            for entry in row.entries.values_mut() {
                *entry /= &row.scale;
            }
            row.scale = minor.clone();
        }
    }
    let mut circuits = minor.into_parts().1;
    for factor in degrees.into_iter().flat_map(|degree| 2..degree / 2) {
        budget.check()?;
        circuits *= factor;
    }
    Ok(circuits)
}
