//! Making graphs, asking about them, and writing them for other programs.

use std::fmt::Write;
use std::rc::Rc;

use super::declare::builtins;
use crate::limits::{self, Stoppable};
use crate::math::combinatorics::tuples;
use crate::math::graph::Graph;
use crate::math::graph6::{self, LARGEST_ORDER, Malformed};
use crate::math::isomorphism;
use crate::math::piece::Piece;
use crate::puzzles::markings;
use crate::puzzles::{AnyPuzzle, Exploration};
use crate::render::{self};
use crate::report::{Error, Result, clean_text, counted, fail, grouped};
use crate::value::{
    Cursor, Cx, Data, FromValue, List, Network, Text, Value, brief, data, expected,
};

fn add_edges(cx: Cx, network: &mut Network, edges: &Value, may_add_vertices: bool) -> Result<()> {
    let mut cursor = Cursor::finite(cx, edges)?;
    while let Some(edge) = cursor.next(cx)? {
        let edge = data::to_data(cx, edge)?;
        let Some([from, to, weight @ ..]) = edge.as_list().filter(|parts| parts.len() <= 3) else {
            return Err(expected("an edge, `[from, to]` or `[from, to, weight]`", &edge));
        };
        let [from, to] = [from, to].map(|end| {
            if may_add_vertices {
                Ok(network.add_vertex(end.clone()))
            } else {
                network.vertex(end).map(|known| known as u32)
            }
        });
        network.add_edge(from?, to?, weight.first().cloned())?;
    }
    Ok(())
}

/// Without arrows, the test is asked once for each pair, the earlier vertex first.
fn add_where(cx: Cx, network: &mut Network, test: &Value) -> Result<()> {
    let (order, directed) = (network.graph().order, network.graph().directed);
    for from in 0..order {
        for to in (if directed { 0 } else { from }..order).filter(|&to| to != from) {
            cx.budget().check()?;
            if cx.holds(test, &[network.name_of(from).clone(), network.name_of(to).clone()])? {
                network.add_edge(from as u32, to as u32, None)?;
            }
        }
    }
    Ok(())
}

/// Refuses a graph that would not fit, before it is built.
fn make_room(cx: Cx, order: usize, edges: usize) -> Result<()> {
    const MOST: usize = 1_000_000_000;
    if order.max(edges) > MOST {
        fail!("a graph has at most {} vertices, and as many edges", grouped(MOST));
    }
    Ok(cx.budget().reserve(order * 128 + edges * 16)?)
}

fn numbered(
    cx: Cx,
    order: usize,
    size: usize,
    edges: impl Iterator<Item = [usize; 2]>,
) -> Result<Graph> {
    make_room(cx, order, size)?;
    let edges = edges.map(|ends| limits::spend(1).map(|()| ends.map(|end| end as u32)));
    Ok(Graph::undirected(order, edges.collect::<Stoppable<_>>()?))
}

/// Every way to lay a piece's moves along one or two of the axes, each in one of its two directions.
fn forward_steps(piece: &Piece, sizes: &[usize]) -> Vec<Vec<(usize, i64)>> {
    let mut steps = Vec::new();
    for (first, &size) in sizes.iter().enumerate() {
        let along = piece.reach(size, 1).into_iter().filter(|step| step.0 > 0);
        steps.extend(along.map(|(ahead, _)| vec![(first, ahead.into())]));
        for (second, &other) in sizes.iter().enumerate().skip(first + 1) {
            let across =
                piece.reach(size, other).into_iter().filter(|step| step.0 > 0 && step.1 != 0);
            steps.extend(
                across.map(|(ahead, aside)| vec![(first, ahead.into()), (second, aside.into())]),
            );
        }
    }
    steps
}

fn quoted_for_dot(value: &Value) -> Result<String> {
    let text = render::text(value)?.replace('\\', "\\\\").replace('"', "\\\"");
    Ok(format!("\"{}\"", text.replace('&', "&amp;").replace('\n', "\\n")))
}

builtins!(
    /// A graph from a list of edges, from vertices and their edges or a test, from a board and a piece, or from a puzzle.
    ///
    /// An edge is `[from, to]` or `[from, to, weight]`. On a board the move is one orthogonal step unless a piece is
    /// given. A puzzle gives its states, with an arrow for each move.
    ///
    /// > graph([[1, 2], [2, 3]], directed: true)
    /// graph { 1 -> 2, 2 -> 3 }
    /// > graph(1..4, (a, b) => a + b == 5)
    /// graph { 1, 2, 3, 1 -- 4, 2 -- 3 }
    #[tags(SometimesSolver)]
    fn graph(
        cx: Cx,
        from: Value,
        by: Option<Value>,
        #[named] directed: Option<bool>,
    ) -> Result<Value> {
        let mut network = Network::new(directed.unwrap_or(false));
        match (&from, by, directed) {
            (Value::Object(_), None, None) => {
                return AnyPuzzle::from_value(cx, from)?.explore(cx, Exploration::Graph);
            }
            (Value::Board(board), piece, None) => {
                let piece = piece.map_or_else(
                    || Ok(Piece::wazir().into()),
                    |piece| Rc::<Piece>::from_value(cx, piece),
                );
                make_room(cx, board.contents().len(), 0)?;
                markings::check_floor(board, &[]).map_err(|error| error.in_argument("from"))?;
                let graph = Graph::of_moves(
                    board.shape(),
                    &*piece.map_err(|error| error.in_argument("by"))?,
                    cx.budget(),
                )?;
                network =
                    Network::named(graph, board.shape().cells().map(|cell| board.name_of(cell)));
            }
            (Value::Board(_) | Value::Object(_), ..) => {
                fail!("a board takes only a piece, and a puzzle nothing more")
            }
            (edges, None, _) => add_edges(cx, &mut network, edges, true)
                .map_err(|error| error.in_argument("from"))?,
            (_, Some(by), _) => {
                for Data(vertex) in
                    Vec::from_value(cx, from).map_err(|error| error.in_argument("from"))?
                {
                    limits::spend(1)?;
                    network.add_vertex(vertex);
                }
                let added = if by.is_function() {
                    add_where(cx, &mut network, &by)
                } else {
                    add_edges(cx, &mut network, &by, false)
                };
                added.map_err(|error| error.in_argument("by"))?;
            }
        }
        Ok(network.into())
    }

    /// The vertices of a graph, in the order in which they were named.
    ///
    /// > vertices(graph { A -- B, C })
    /// ["A", "B", "C"]
    fn vertices(_: Cx, graph: Rc<Network>) -> Result<Value> {
        Ok(Value::list(graph.names()))
    }

    /// The edges of a graph in order, each `[from, to]`, or `[from, to, weight]` if the graph has weights.
    ///
    /// > edges(graph { A -- B: 3, B -- C })
    /// [["A", "B", 3], ["B", "C", 1]]
    fn edges(_: Cx, graph: Rc<Network>) -> Result<Value> {
        Ok(List::gather((0..graph.graph().edges.len()).map(|edge| graph.edge(edge)))?.into())
    }

    /// The number of edge ends at a vertex. A loop adds two, and arrows count both in and out.
    ///
    /// > degree(graph { A -- B, A -- A }, "A")
    /// 3
    fn degree(_: Cx, graph: Rc<Network>, vertex: Data) -> Result<usize> {
        Ok(graph.degrees()[graph.vertex(&vertex.0).map_err(|error| error.in_argument("vertex"))?])
    }

    /// The connected parts of a graph, each as a list of vertices. Arrows are ignored.
    ///
    /// > components(graph { 1 -- 2, 3 })
    /// [[1, 2], [3]]
    fn components(_: Cx, graph: Rc<Network>) -> Result<Value> {
        let names = |part: Vec<u32>| {
            Value::list(part.into_iter().map(|vertex| graph.name_of(vertex as usize)))
        };
        Ok(Value::list(graph.graph().components().into_iter().map(names)))
    }

    /// Whether a graph is all of one piece. Arrows are ignored.
    ///
    /// > is_connected(graph(board(3), knight))
    /// false
    fn is_connected(_: Cx, graph: Rc<Network>) -> Result<bool> {
        Ok(graph.graph().components().len() <= 1)
    }

    /// Whether two graphs differ only in the names of their vertices. Weights are ignored.
    ///
    /// > is_isomorphic(hypercube(2), cycle_graph(4))
    /// true
    fn is_isomorphic(cx: Cx, a: Rc<Network>, b: Rc<Network>) -> Result<bool> {
        Ok(isomorphism::is_isomorphic(a.graph(), b.graph(), cx.budget())?)
    }

    /// The graph on 1 to n with an edge between every two vertices.
    ///
    /// > len(edges(complete_graph(7)))
    /// 21
    fn complete_graph(cx: Cx, n: usize) -> Result<Network> {
        numbered(
            cx,
            n,
            n.saturating_mul(n) / 2,
            (0..n).flat_map(|a| (a + 1..n).map(move |b| [a, b])),
        )
        .map(Network::numbered)
    }

    /// The vertices 1 to n in a ring.
    ///
    /// > cycle_graph(3)
    /// graph { 1 -- 2, 2 -- 3, 3 -- 1 }
    fn cycle_graph(cx: Cx, n: usize) -> Result<Network> {
        numbered(cx, n, n, (0..n).map(|a| [a, (a + 1) % n])).map(Network::numbered)
    }

    /// The cube of so many dimensions: the numbers from 0 below a power of two, joined when they differ in one bit.
    ///
    /// > neighbors(hypercube(3), 0)
    /// [1, 2, 4]
    fn hypercube(cx: Cx, dimensions: usize) -> Result<Network> {
        let order = 1usize << dimensions.min(30);
        let edges = (0..order)
            .flat_map(|a| (0..dimensions).map(move |bit| [a, a | 1 << bit]))
            .filter(|[a, b]| a != b);
        Ok(Network::named(
            numbered(cx, order, dimensions.saturating_mul(order) / 2, edges)?,
            (0..order).map(Value::from),
        ))
    }

    /// The points of a grid in any number of dimensions, joined by one orthogonal step or by the moves of a piece.
    ///
    /// > neighbors(grid_graph([4, 4, 4], knight), [1, 1, 1])
    /// [[1, 2, 3], [1, 3, 2], [2, 1, 3], [2, 3, 1], [3, 1, 2], [3, 2, 1]]
    fn grid_graph(cx: Cx, sizes: Vec<usize>, piece: Option<Rc<Piece>>) -> Result<Network> {
        if sizes.len() > 64 {
            fail!("a grid has at most 64 dimensions");
        }
        let order = sizes.iter().fold(1usize, |order, &size| order.saturating_mul(size));
        make_room(cx, order, 0)?;
        let steps = if order == 0 {
            Vec::new()
        } else {
            forward_steps(&piece.unwrap_or_else(|| Piece::wazir().into()), &sizes)
        };
        let stride = |axis: usize| sizes[axis + 1..].iter().product::<usize>() as i64;
        let edges = tuples(sizes.clone()).enumerate().flat_map(|(from, point)| {
            let fits = |&(axis, ahead): &(usize, i64)| {
                (0..sizes[axis] as i64).contains(&(point[axis] as i64 + ahead))
            };
            let offset = |step: &Vec<(usize, i64)>| {
                step.iter().map(|&(axis, ahead)| ahead * stride(axis)).sum::<i64>()
            };
            let mut edges: Vec<_> = steps
                .iter()
                .filter(|step| step.iter().all(fits))
                .map(|step| [from, (from as i64 + offset(step)) as usize])
                .collect();
            edges.sort_unstable();
            edges
        });
        let graph = numbered(cx, order, order.saturating_mul(steps.len()), edges)?;
        Ok(Network::named(
            graph,
            tuples(sizes).map(|point| Value::list(point.into_iter().map(|at| at + 1))),
        ))
    }

    /// A graph in the DOT language of Graphviz.
    ///
    /// > print(to_dot(graph { A -- B }))
    /// graph {
    ///   1 [label="A"]
    ///   2 [label="B"]
    ///   1 -- 2
    /// }
    fn to_dot(cx: Cx, graph: Rc<Network>) -> Result<String> {
        let (mut text, arrow) = if graph.graph().directed {
            ("digraph {\n".to_owned(), "->")
        } else {
            ("graph {\n".to_owned(), "--")
        };
        for (vertex, name) in graph.names().enumerate() {
            cx.budget().check()?;
            let _ = writeln!(text, "  {} [label={}]", vertex + 1, quoted_for_dot(name)?);
        }
        for (edge, [from, to]) in graph.graph().edges.iter().enumerate() {
            cx.budget().check()?;
            let weight =
                graph.weights().map(|weights| quoted_for_dot(&weights[edge])).transpose()?;
            let label = weight.map(|weight| format!(" [label={weight}]"));
            let _ =
                writeln!(text, "  {} {arrow} {}{}", from + 1, to + 1, label.unwrap_or_default());
        }
        Ok(text + "}")
    }

    /// The graph that a line of graph6 stands for, with or without its header. Its vertices are 1, 2, 3 and so on.
    ///
    /// > from_graph6("C~") == complete_graph(4)
    /// true
    fn from_graph6(cx: Cx, text: Rc<Text>) -> Result<Network> {
        cx.budget().reserve(text.len().saturating_mul(48))?;
        graph6::read(&clean_text(&text)).map(Network::numbered).map_err(|fault| {
            let error = match fault {
                Malformed::Character('\n') => Error::new("this is several lines of graph6")
                    .hint("write `lines(text).map(from_graph6)`"),
                Malformed::Character(character) => {
                    Error::new(format!("graph6 has no character {}", brief(&character.into())))
                }
                Malformed::Length { expected, found } => {
                    let fault = if found < expected { "cut short" } else { "too long" };
                    Error::new(format!(
                        "this graph6 is {fault}: it should have {}, and has {found}",
                        counted(expected, "character")
                    ))
                }
                Malformed::TooLarge => Error::new(format!(
                    "graph6 is read for at most {} vertices",
                    grouped(LARGEST_ORDER)
                )),
            };
            error.in_argument("text")
        })
    }

    /// A simple graph as a line of graph6. Names and weights are lost.
    ///
    /// > to_graph6(complete_graph(4))
    /// "C~"
    fn to_graph6(_: Cx, graph: Rc<Network>) -> Result<String> {
        if graph.graph().order > LARGEST_ORDER {
            fail!("graph6 is written for at most {} vertices", grouped(LARGEST_ORDER));
        }
        graph6::write(graph.graph())
            .ok_or_else(|| Error::new("graph6 holds no arrows, loops or repeated edges"))
    }
);
