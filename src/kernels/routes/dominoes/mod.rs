//! Chains of dominoes. The tiles are the edges of a graph whose vertices are the numbers (Laisant),
//! so a chain is a trail; but identical tiles are not told apart, and a double lies only one way.

mod matador;

use num_bigint::BigUint;
use num_integer::Integer;
use rustc_hash::FxHashMap;

pub use matador::MOST_MATADOR_TILES;
use matador::{Laying, Matador};

use super::trails::{self, Alike, Trails};
use super::walk::{Ends, ends_of};
use crate::limits::{Budget, Stoppable};
use crate::math::burnside::count_orbits;
use crate::math::graph::Graph;

/// Its left half and its right, as vertices.
pub type Tile = [u32; 2];

/// Which halves may touch.
pub enum Touch {
    Equal,
    /// With the pips of each vertex.
    Matador(Vec<u8>),
}

fn kind([a, b]: Tile) -> Tile {
    [a.min(b), a.max(b)]
}

/// How many there are of each kind of tile, in order of kind.
fn stock(graph: &Graph) -> Vec<(Tile, usize)> {
    let mut stock = FxHashMap::<Tile, usize>::default();
    for &tile in &graph.edges {
        *stock.entry(kind(tile)).or_default() += 1;
    }
    let mut stock: Vec<_> = stock.into_iter().collect();
    stock.sort_unstable();
    stock
}

/// A chain that is its own reverse holds each tile but the doubles as often one way as the other.
pub fn may_be_palindrome(graph: &Graph) -> bool {
    stock(graph).iter().all(|&([a, b], copies)| a == b || copies % 2 == 0)
}

/// Rings of identical tiles may repeat themselves, so they are counted as necklaces are: a turn of
/// order d fixes just the rings that are d copies of a shorter one.
pub fn count(graph: &Graph, closed: bool, touch: &Touch, budget: &Budget) -> Stoppable<BigUint> {
    let tiles = graph.edges.len();
    if tiles == 0 {
        return Ok(1u32.into());
    }
    let stock = stock(graph);
    if !closed {
        return count_lines(graph.order, &stock, closed, touch, budget);
    }
    let common = stock.iter().fold(0, |common, (_, copies)| copies.gcd(&common));
    let mut fixed_by_order = FxHashMap::default();
    for repeats in (1..=common).filter(|repeats| common % repeats == 0) {
        let part: Vec<_> = stock.iter().map(|&(tile, copies)| (tile, copies / repeats)).collect();
        fixed_by_order.insert(repeats, count_lines(graph.order, &part, closed, touch, budget)?);
    }
    count_orbits(0..tiles, |turn| {
        let order = tiles / turn.gcd(&tiles);
        Ok(fixed_by_order.get(&order).cloned().unwrap_or(BigUint::ZERO))
    })
}

/// The lines that use up a stock of tiles, whose halves are below `order`. With `closed`, only
/// those whose ends could be joined.
fn count_lines(
    order: usize,
    stock: &[(Tile, usize)],
    closed: bool,
    touch: &Touch,
    budget: &Budget,
) -> Stoppable<BigUint> {
    let edges = stock.iter().flat_map(|&(tile, copies)| std::iter::repeat_n(tile, copies));
    let graph = Graph::undirected(order, edges.collect());
    let mut lines = match touch {
        Touch::Equal => trails::count(&graph, Ends { closed, ..Ends::default() }, budget)?,
        Touch::Matador(pips) => Matador::new(pips).count(&graph.edges, closed, budget)?,
    };
    if closed {
        // A ring can be cut before any tile.
        lines *= graph.edges.len();
    }
    // Trails tell apart the copies of a tile, and the two ways round of a double.
    for &([a, b], copies) in stock {
        let ways_round = if a == b { 2 } else { 1 };
        for copy in 1..=copies {
            budget.check()?;
            lines /= copy * ways_round;
        }
    }
    Ok(lines)
}

/// Turns a ring to begin where it reads least among the places that may come first.
fn turn(ring: &mut [Tile], may_lead: impl Fn(Tile) -> bool, budget: &Budget) -> Stoppable<()> {
    let from = |start: usize| ring[start..].iter().chain(&ring[..start]);
    let mut least = None;
    for start in (0..ring.len()).filter(|&start| may_lead(ring[start])) {
        budget.check()?;
        if least.is_none_or(|least| from(start).lt(from(least))) {
            least = Some(start);
        }
    }
    if let Some(least) = least {
        ring.rotate_left(least);
    }
    Ok(())
}

pub fn turn_to_least(ring: &mut [Tile], budget: &Budget) -> Stoppable<()> {
    turn(ring, |_| true, budget)
}

enum Source {
    Trails(Box<Trails>),
    Matador(Laying),
}

/// Lists chains. Every ring begins with a tile of the rarest kind.
pub struct Chains {
    source: Source,
    leader: Option<Tile>,
}

impl Chains {
    pub fn new(graph: &Graph, closed: bool, touch: &Touch) -> Self {
        let stock = stock(graph);
        let rarest = stock.iter().min_by_key(|(_, copies)| copies).map(|&(tile, _)| tile);
        let leader = if closed { rarest } else { None };
        let source = match touch {
            Touch::Matador(pips) if !stock.is_empty() => {
                Source::Matador(Laying::new(Matador::new(pips), stock, leader))
            }
            _ => {
                // A line has no leader, and its anchor is never used.
                let anchor =
                    graph.edges.iter().position(|&tile| Some(kind(tile)) == leader).unwrap_or(0);
                let ends = Ends { closed, ..Ends::default() };
                Source::Trails(Box::new(Trails::new(graph.clone(), ends, Alike::ByTarget, anchor)))
            }
        };
        Self { source, leader }
    }

    /// A ring comes here once from each of its leading tiles.
    fn next_line(&mut self, budget: &Budget) -> Stoppable<Option<Vec<Tile>>> {
        match &mut self.source {
            Source::Matador(laying) => laying.next(budget),
            Source::Trails(trails) => {
                let Some(walk) = trails.next(budget)? else { return Ok(None) };
                let tiles = walk.moves.iter().map(|&step| ends_of(trails.graph(), step));
                Ok(Some(tiles.collect()))
            }
        }
    }

    fn turned(&self, mut line: Vec<Tile>, budget: &Budget) -> Stoppable<Vec<Tile>> {
        turn(&mut line, |tile| Some(kind(tile)) == self.leader, budget)?;
        Ok(line)
    }

    /// One of the chains, without waiting for the line that begins where it should.
    pub fn any(mut self, budget: &Budget) -> Stoppable<Option<Vec<Tile>>> {
        self.next_line(budget)?.map(|line| self.turned(line, budget)).transpose()
    }

    pub fn next(&mut self, budget: &Budget) -> Stoppable<Option<Vec<Tile>>> {
        while let Some(line) = self.next_line(budget)? {
            if self.turned(line.clone(), budget)? == line {
                return Ok(Some(line));
            }
        }
        Ok(None)
    }
}
