//! Making graphs, and asking about them.

use std::rc::Rc;

use super::declare::builtins;
use crate::limits::{self, Stoppable};
use crate::math::combinatorics::tuples;
use crate::math::graph::Graph;
use crate::math::piece::Piece;
use crate::math::word_size::clamped;
use crate::math::{connectivity, isomorphism};
use crate::puzzles::markings;
use crate::puzzles::{AnyPuzzle, Exploration};
use crate::report::{Error, Result, fail, grouped};
use crate::value::{
    Board, Cursor, Cx, Data, FromValue, List, Network, Set, Value, data, expected, regions,
};

/// A move in a grid: how far it goes along each axis that it uses, as `(axis, distance)`.
type GridStep = Vec<(usize, i64)>;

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
    let Graph { order, directed, .. } = *network.graph();
    for from in 0..order {
        let first = if directed { 0 } else { from };
        for to in (first..order).filter(|&to| to != from) {
            cx.budget().check()?;
            let pair = [network.name_of(from).clone(), network.name_of(to).clone()];
            if cx.holds(test, &pair)? {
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
    Ok(cx.budget().reserve(clamped(order as u64 * 128 + edges as u64 * 16))?)
}

/// An undirected graph on the vertices from 0. `size` is about how many edges there will be.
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

/// Every way to lay a piece's moves along one or two of the axes, each in one of its two
/// directions.
fn forward_steps(piece: &Piece, sizes: &[usize]) -> Vec<GridStep> {
    let mut steps = Vec::new();
    for (first, &size) in sizes.iter().enumerate() {
        for (ahead, _) in piece.reach(size, 1) {
            if ahead > 0 {
                steps.push(vec![(first, ahead.into())]);
            }
        }
        for (second, &other) in sizes.iter().enumerate().skip(first + 1) {
            for (ahead, across) in piece.reach(size, other) {
                // A move with nothing across was found above, along one axis.
                if ahead > 0 && across != 0 {
                    steps.push(vec![(first, ahead.into()), (second, across.into())]);
                }
            }
        }
    }
    steps
}

fn of_board(cx: Cx, board: &Board, piece: Option<Value>) -> Result<Network> {
    make_room(cx, board.contents().len(), 0)?;
    markings::check_floor(board, &[]).map_err(|error| error.in_argument("from"))?;
    let piece = match piece {
        Some(piece) => Rc::<Piece>::from_value(cx, piece).map_err(|it| it.in_argument("by"))?,
        None => Piece::wazir().into(),
    };
    board.check_piece(&piece).map_err(|error| error.in_argument("by"))?;
    let graph = Graph::of_moves(board.shape(), &piece, cx.budget())?;
    let names = board.shape().cells().map(|cell| board.name_of(cell));
    let mut network = Network::named(graph, names);
    network.lattice = Some(board.shape().lattice);
    Ok(network)
}

builtins!(
    /// A graph from a list of edges, from vertices and their edges or a test, from a board and a
    /// piece, or from a puzzle.
    ///
    /// An edge is `[from, to]` or `[from, to, weight]`. On a board the move is one orthogonal step
    /// unless a piece is given. A puzzle gives its states, with an arrow for each move.
    ///
    /// > graph([[1, 2], [2, 3]], directed: true)
    /// graph { 1 -> 2, 2 -> 3 }
    /// > graph(1..4, (a, b) => a + b == 5)
    /// graph { 1, 2, 3, 1 -- 4, 2 -- 3 }
    #[tags(SometimesSolver)]
    #[symbolic(Graph)]
    fn graph(
        cx: Cx,
        from: Value,
        by: Option<Value>,
        #[named] directed: Option<bool>,
    ) -> Result<Value> {
        let blame = |error: Error| error.in_argument("from");
        let mut network = Network::new(directed.unwrap_or(false));
        match (&from, by, directed) {
            (Value::Object(_), None, None) => {
                return AnyPuzzle::from_value(cx, from)?.explore(cx, Exploration::Graph);
            }
            (Value::Board(board), piece, None) => network = of_board(cx, board, piece)?,
            (Value::Board(_) | Value::Object(_), ..) => {
                fail!("a board takes only a piece, and a puzzle nothing more")
            }
            (edges, None, _) => add_edges(cx, &mut network, edges, true).map_err(blame)?,
            (_, Some(by), _) => {
                for Data(vertex) in Vec::from_value(cx, from).map_err(blame)? {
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

    /// The edges of a graph in order, each `[from, to]`, or `[from, to, weight]` if the graph has
    /// weights.
    ///
    /// > edges(graph { A -- B: 3, B -- C })
    /// [["A", "B", 3], ["B", "C", 1]]
    fn edges(_: Cx, graph: Rc<Network>) -> Result<Value> {
        let edges = (0..graph.graph().edges.len()).map(|edge| graph.edge(edge));
        Ok(List::gather(edges)?.into())
    }

    /// The number of edge ends at a vertex. A loop adds two, and arrows count both in and out.
    ///
    /// > degree(graph { A -- B, A -- A }, "A")
    /// 3
    fn degree(_: Cx, graph: Rc<Network>, vertex: Data) -> Result<usize> {
        let vertex = graph.vertex(&vertex.0).map_err(|error| error.in_argument("vertex"))?;
        Ok(graph.degrees()[vertex])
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

    /// Whether a graph is in one piece, or some cells form one region by orthogonal steps.
    ///
    /// Arrows are ignored. No cells at all count as connected. With `on:` a board, cells join as
    /// they do there, which on a hexagonal one is in six directions.
    ///
    /// > is_connected(graph(board(3), knight))
    /// false
    /// > is_connected(cells(board { o o / . o }, "o"))
    /// true
    #[symbolic(IsConnected)]
    fn is_connected(cx: Cx, graph: Value, #[named] on: Option<Rc<Board>>) -> Result<bool> {
        let cells = match graph {
            Value::Graph(_) if on.is_some() => {
                return Err(Error::new("a graph has its own edges").in_argument("on"));
            }
            Value::Graph(graph) => return Ok(graph.graph().components().len() <= 1),
            Value::List(_) | Value::Set(_) | Value::Lazy(_) => Vec::from_value(cx, graph),
            Value::Board(_) => Err(expected("a graph or some cells", &graph)
                .hint("choose the cells, as in `cells(b, 1)`; or write `graph(b)`")),
            _ => Err(expected("a graph or some cells", &graph)),
        };
        let blame = |error: Error| error.in_argument("graph");
        let cells: Set = cells.map_err(blame)?.into_iter().map(|Data(cell)| cell).collect();
        let cells: Vec<_> = cells.keys().cloned().collect();
        let neighbors = regions::neighbors_of_cells(&cells, on.as_deref()).map_err(blame)?;
        Ok(connectivity::pieces(&neighbors, |_| true).len() <= 1)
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
        let edges = (0..n).flat_map(|a| (a + 1..n).map(move |b| [a, b]));
        numbered(cx, n, n.saturating_mul(n) / 2, edges).map(Network::numbered)
    }

    /// The vertices 1 to n in a ring.
    ///
    /// > cycle_graph(3)
    /// graph { 1 -- 2, 2 -- 3, 3 -- 1 }
    fn cycle_graph(cx: Cx, n: usize) -> Result<Network> {
        numbered(cx, n, n, (0..n).map(|a| [a, (a + 1) % n])).map(Network::numbered)
    }

    /// The cube of so many dimensions: the numbers from 0 below a power of two, joined when they
    /// differ in one bit.
    ///
    /// > neighbors(hypercube(3), 0)
    /// [1, 2, 4]
    fn hypercube(cx: Cx, dimensions: usize) -> Result<Network> {
        // 2^30 vertices are too many already, so the cap only keeps the shift from overflowing.
        let order = 1usize << dimensions.min(30);
        // Setting a bit that was clear gives each edge once, from its lower end.
        let edges = (0..order)
            .flat_map(|a| (0..dimensions).map(move |bit| [a, a | 1 << bit]))
            .filter(|[a, b]| a != b);
        let graph = numbered(cx, order, dimensions.saturating_mul(order) / 2, edges)?;
        Ok(Network::named(graph, (0..order).map(Value::from)))
    }

    /// The points of a grid in any number of dimensions, joined by one orthogonal step or by the
    /// moves of a piece.
    ///
    /// > neighbors(grid_graph([4, 4, 4], knight), [1, 1, 1])
    /// [[1, 2, 3], [1, 3, 2], [2, 1, 3], [2, 3, 1], [3, 1, 2], [3, 2, 1]]
    fn grid_graph(cx: Cx, sizes: Vec<usize>, piece: Option<Rc<Piece>>) -> Result<Network> {
        if sizes.len() > 64 {
            fail!("a grid has at most 64 dimensions");
        }
        let order = sizes.iter().fold(1usize, |order, &size| order.saturating_mul(size));
        make_room(cx, order, 0)?;
        let piece = piece.unwrap_or_else(|| Piece::wazir().into());
        let steps = if order == 0 { Vec::new() } else { forward_steps(&piece, &sizes) };
        // Points are numbered with the last axis running fastest.
        let stride = |axis: usize| sizes[axis + 1..].iter().product::<usize>() as i64;
        let edges = tuples(sizes.clone()).enumerate().flat_map(|(from, point)| {
            let fits = |&(axis, ahead): &(usize, i64)| {
                (0..sizes[axis] as i64).contains(&(point[axis] as i64 + ahead))
            };
            let offset = |step: &GridStep| {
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
        let names = tuples(sizes).map(|point| Value::list(point.into_iter().map(|at| at + 1)));
        Ok(Network::named(graph, names))
    }
);
