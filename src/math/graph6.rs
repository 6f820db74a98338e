//! McKay's graph6: the order, then the upper triangle of the adjacency matrix by columns, six bits
//! a character. His digraph6 has the whole matrix, by rows, and his sparse6 a list of the edges.

use super::graph::Graph;

pub const LARGEST_ORDER: usize = 50_000;
pub const LARGEST_SPARSE_ORDER: usize = 10_000_000;
const OFFSET: u8 = 63;

#[derive(Debug, PartialEq, Eq)]
pub enum Malformed {
    Character(char),
    Length { expected: usize, found: usize },
    TooLarge,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Plain,
    Sparse,
    Directed,
}

fn pairs(order: usize) -> impl Iterator<Item = [u32; 2]> {
    (0..order as u32).flat_map(|high| (0..high).map(move |low| [low, high]))
}

fn matrix_length(order: usize) -> usize {
    (order * order.saturating_sub(1) / 2).div_ceil(6)
}

/// The number that some digits make, of so many bits each and the highest first.
fn number(digits: impl IntoIterator<Item = u8>, bits: u32) -> u64 {
    digits.into_iter().fold(0, |number, digit| number << bits | u64::from(digit))
}

fn bits_of(sixes: &[u8]) -> impl Iterator<Item = u8> {
    sixes.iter().flat_map(|six| (0..6).rev().map(move |place| six >> place & 1))
}

/// The order, and what follows it.
fn split_order(sixes: &[u8], largest: usize) -> Result<(usize, &[u8]), Malformed> {
    let digits = match sixes {
        [63, 63, ..] => 2..8,
        [63, ..] => 1..4,
        _ => 0..1,
    };
    let Some(written) = sixes.get(digits.clone()) else {
        return Err(Malformed::Length { expected: digits.end, found: sixes.len() });
    };
    let order = number(written.iter().copied(), 6);
    if order > largest as u64 {
        return Err(Malformed::TooLarge);
    }
    Ok((order as usize, &sixes[digits.end..]))
}

/// A bit for each of `pairs` says whether it is an edge.
fn edges_of_matrix(matrix: &[u8], pairs: impl Iterator<Item = [u32; 2]>) -> Vec<[u32; 2]> {
    pairs.zip(bits_of(matrix)).filter(|&(_, bit)| bit == 1).map(|(pair, _)| pair).collect()
}

/// Each entry is a bit that moves on to the next vertex, and a number: a later vertex to jump to,
/// or else the other end of an edge. What runs past the order is padding.
fn edges_of_entries(order: usize, entries: &[u8]) -> Vec<[u32; 2]> {
    let width = order.next_power_of_two().trailing_zeros() as usize;
    let mut bits = bits_of(entries);
    let mut edges = Vec::new();
    let mut vertex = 0;
    for _ in 0..entries.len() * 6 / (width + 1) {
        vertex += number(bits.by_ref().take(1), 1);
        let other = number(bits.by_ref().take(width), 1);
        if other > vertex {
            vertex = other;
        } else if vertex < order as u64 {
            edges.push([other as u32, vertex as u32]);
        }
    }
    edges
}

pub fn read(text: &str) -> Result<Graph, Malformed> {
    let text = text.trim();
    let headers = [">>graph6<<", ">>sparse6<<", ">>digraph6<<"];
    let text = headers.iter().find_map(|header| text.strip_prefix(header)).unwrap_or(text);
    let (format, body) = match text.split_at_checked(1) {
        Some((":", body)) => (Format::Sparse, body),
        Some(("&", body)) => (Format::Directed, body),
        _ => (Format::Plain, text),
    };
    if let Some(invalid) = body.chars().find(|character| !('?'..='~').contains(character)) {
        return Err(Malformed::Character(invalid));
    }
    let sixes: Vec<u8> = body.bytes().map(|byte| byte - OFFSET).collect();
    if format == Format::Sparse {
        let (order, entries) = split_order(&sixes, LARGEST_SPARSE_ORDER)?;
        return Ok(Graph::undirected(order, edges_of_entries(order, entries)));
    }
    let (order, matrix) = split_order(&sixes, LARGEST_ORDER)?;
    let directed = format == Format::Directed;
    let length = if directed { (order * order).div_ceil(6) } else { matrix_length(order) };
    if matrix.len() != length {
        let expected = text.len() - matrix.len() + length;
        return Err(Malformed::Length { expected, found: text.len() });
    }
    let vertices = || 0..order as u32;
    let edges = if directed {
        edges_of_matrix(matrix, vertices().flat_map(|from| vertices().map(move |to| [from, to])))
    } else {
        edges_of_matrix(matrix, pairs(order))
    };
    Ok(Graph { order, directed, edges })
}

/// `None` for a graph with arrows, loops or repeated edges. The order is at most `LARGEST_ORDER`.
pub fn write(graph: &Graph) -> Option<String> {
    let mut matrix = vec![0u8; matrix_length(graph.order)];
    for &[a, b] in &graph.edges {
        let (low, high) = (a.min(b) as usize, a.max(b) as usize);
        let bit = high * high.saturating_sub(1) / 2 + low;
        if graph.directed || low == high || matrix[bit / 6] >> (5 - bit % 6) & 1 == 1 {
            return None;
        }
        matrix[bit / 6] |= 1 << (5 - bit % 6);
    }
    let order = if graph.order < 63 {
        vec![graph.order]
    } else {
        vec![63, graph.order >> 12, graph.order >> 6, graph.order]
    };
    let sixes = order.into_iter().map(|six| six as u8 & 63).chain(matrix);
    Some(sixes.map(|six| char::from(six + OFFSET)).collect())
}
