//! Euler trails: routes along every edge once.

mod best;
mod hierholzer;
mod multigraph;
mod tarry;
mod terms;

use num_bigint::BigUint;

pub use hierholzer::{Alike, Trails, strokes};
pub(super) use multigraph::{Bundle, Multigraph};
pub use tarry::reduce;
pub(super) use terms::{Terms, check_holding};

use super::walk::Ends;
use crate::limits::{Budget, Stoppable};
use crate::math::graph::Graph;

/// Why there is no trail.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// The parts that hold edges, or an end that was asked for.
    Disconnected(Vec<Vec<u32>>),
    /// The vertices of odd degree, or with arrows those entered and left unequally, do not fit the
    /// ends.
    Odd(Vec<u32>),
}

/// Where trails may run.
enum Span {
    Closed,
    /// With whether they may also run the other way.
    Between(u32, u32, bool),
}

/// For each vertex: with arrows, its exits less its entrances; without, its degree's parity.
pub fn surpluses(graph: &Graph) -> Vec<i64> {
    let mut surpluses = vec![0; graph.order];
    for &[from, to] in &graph.edges {
        surpluses[from as usize] += 1;
        surpluses[to as usize] -= 1;
    }
    if !graph.directed {
        for surplus in &mut surpluses {
            *surplus &= 1;
        }
    }
    surpluses
}

/// Euler's theorem (1736), whose converse is Hierholzer's: there is a trail unless this finds an
/// obstacle.
pub fn obstacle(graph: &Graph, ends: Ends) -> Option<Obstacle> {
    let mut matters = vec![false; graph.order];
    for &vertex in graph.edges.iter().flatten().chain(&ends.start).chain(&ends.end) {
        matters[vertex as usize] = true;
    }
    let mut parts = graph.components();
    parts.retain(|part| matters[part[0] as usize]);
    if parts.len() > 1 { Some(Obstacle::Disconnected(parts)) } else { span(graph, ends).err() }
}

/// Judges by the degrees alone.
fn span(graph: &Graph, ends: Ends) -> Result<Span, Obstacle> {
    let surpluses = surpluses(graph);
    let odd: Vec<u32> =
        (0..graph.order as u32).filter(|&vertex| surpluses[vertex as usize] != 0).collect();
    let fits = |from: u32, to: u32| surpluses[from as usize] == 1 && ends.allow(from, to);
    match odd[..] {
        [] if ends.start.zip(ends.end).is_none_or(|(start, end)| start == end) => Ok(Span::Closed),
        [a, b] if !ends.closed && fits(a, b) => Ok(Span::Between(a, b, fits(b, a))),
        [a, b] if !ends.closed && fits(b, a) => Ok(Span::Between(b, a, false)),
        _ => Err(Obstacle::Odd(odd)),
    }
}

/// A graph without edges has one trail, of no moves.
pub fn count(graph: &Graph, ends: Ends, budget: &Budget) -> Stoppable<BigUint> {
    let (None, Ok(span)) = (obstacle(graph, ends), span(graph, ends)) else {
        return Ok(BigUint::ZERO);
    };
    if graph.edges.is_empty() {
        return Ok(1u32.into());
    }
    let circuits = |graph: &Graph| {
        if graph.directed { best::circuits(graph, budget) } else { tarry::circuits(graph, budget) }
    };
    Ok(match (span, ends.start.or(ends.end)) {
        (Span::Closed, _) if ends.closed => circuits(graph)?,
        // A circuit may be cut open wherever it passes a vertex.
        (Span::Closed, Some(vertex)) => circuits(graph)? * (graph.degrees()[vertex as usize] / 2),
        (Span::Closed, None) => circuits(graph)? * graph.edges.len(),
        (Span::Between(from, to, both_ways), _) => {
            // One more edge closes each trail into a circuit, which without arrows is counted both
            // ways round.
            let mut joined = graph.clone();
            joined.edges.push([to, from]);
            circuits(&joined)? >> u8::from(!graph.directed && !both_ways)
        }
    })
}
