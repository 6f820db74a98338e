//! Bridges: trails, strokes and Tarry's reduction.

use std::rc::Rc;

use crate::builtins::declare::builtins;
use crate::kernels::routes::trails;
use crate::limits;
use crate::puzzles::AnyPuzzle;
use crate::puzzles::routes::{MoveGraph, Trail, along_edges};
use crate::report::{Error, Result, counted, fail};
use crate::value::{Cx, Data, List, Network, Path, Value, brief, data};

/// `reduce(graph, vertex)`. By default the first vertex of least degree goes.
pub fn reduce(
    cx: Cx,
    network: &Network,
    vertex: Option<Value>,
    extra: Option<Value>,
) -> Result<Value> {
    let graph = network.graph();
    let degrees = network.degrees();
    let refuse = |message: &str| Err(Error::new(message).in_argument("what"));
    if extra.is_some() {
        fail!("`reduce` takes a graph and at most one vertex");
    }
    if graph.directed || graph.order < 2 {
        return refuse(
            "Tarry's method is for a graph without arrows that has at least two vertices",
        );
    }
    if let Some(odd) = degrees.iter().position(|degree| degree % 2 == 1) {
        let name = brief(network.name_of(odd));
        let edges = counted(degrees[odd], "edge");
        return refuse(&format!(
            "Tarry's method pairs the edges at each vertex, and {name} has {edges}"
        ));
    }
    let removed = match vertex {
        Some(name) => data::to_data(cx, name)
            .and_then(|name| network.vertex(&name))
            .map_err(|error| error.in_argument("with"))?,
        None => (0..graph.order).min_by_key(|&vertex| degrees[vertex]).expect("it has vertices"),
    };
    let names = || {
        let kept = (0..graph.order).filter(|&vertex| vertex != removed);
        kept.map(|vertex| network.name_of(vertex).clone())
    };
    let mut terms = List::default();
    for (times, rest) in trails::reduce(graph, removed as u32, cx.budget())? {
        limits::spend(graph.order)?;
        terms.push(Value::record([
            ("times", times.into()),
            ("graph", Network::named(rest, names()).into()),
        ]))?;
    }
    Ok(terms.into())
}

builtins!(
    /// The puzzle of the bridges: a route along every edge of a graph once.
    ///
    /// A move is an edge's number, negative when the edge is walked backwards. Trails are counted
    /// by Tarry's method, or with arrows by the BEST theorem.
    ///
    /// > print(solve(trail(graph { A -- B -- C -- A -- D })))
    /// A -- B -- C -- A -- D
    /// > count(trail(complete_graph(5), closed: true))
    /// 264
    fn trail(
        _: Cx,
        graph: Rc<Network>,
        #[named] start: Option<Data>,
        #[named] end: Option<Data>,
        #[named] closed: Option<bool>,
    ) -> Result<AnyPuzzle> {
        let move_graph = MoveGraph::Graph(graph.clone());
        super::check_not_empty(&move_graph).map_err(|error| error.in_argument("graph"))?;
        let ends = super::ends(&move_graph, start, end, closed)?;
        Ok(AnyPuzzle::new(Trail { network: graph, ends }))
    }

    /// The fewest trails that together take every edge once: the strokes of a pen that draws the
    /// graph.
    ///
    /// > [stroke.states for stroke in strokes(graph { A -- B -- C, B -- D })]
    /// [["A", "B", "C"], ["B", "D"]]
    fn strokes(cx: Cx, graph: Rc<Network>) -> Result<Vec<Path>> {
        let walks = trails::strokes(graph.graph(), cx.budget())?;
        walks.into_iter().map(|walk| along_edges(&graph, walk)).collect()
    }
);
