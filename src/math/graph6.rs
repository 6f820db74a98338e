//! McKay's graph6: the order, then the upper triangle of the adjacency matrix by columns, six bits
//! a character.

use super::graph::Graph;

pub const LARGEST_ORDER: usize = 50_000;
const OFFSET: u8 = 63;

#[derive(Debug, PartialEq, Eq)]
pub enum Malformed {
    Character(char),
    Length { expected: usize, found: usize },
    TooLarge,
}

fn pairs(order: usize) -> impl Iterator<Item = [u32; 2]> {
    (0..order as u32).flat_map(|high| (0..high).map(move |low| [low, high]))
}

fn matrix_length(order: usize) -> usize {
    (order * order.saturating_sub(1) / 2).div_ceil(6)
}

pub fn read(text: &str) -> Result<Graph, Malformed> {
    let text = text.trim().trim_start_matches(">>graph6<<");
    if let Some(invalid) = text.chars().find(|character| !('?'..='~').contains(character)) {
        return Err(Malformed::Character(invalid));
    }
    let sixes: Vec<u8> = text.bytes().map(|byte| byte - OFFSET).collect();
    let (order, matrix) = match sixes[..] {
        [63, 63, ..] => return Err(Malformed::TooLarge),
        [63, a, b, c, ref matrix @ ..] => {
            (usize::from(a) << 12 | usize::from(b) << 6 | usize::from(c), matrix)
        }
        [] | [63, ..] => {
            let expected = if sixes.is_empty() { 1 } else { 4 };
            return Err(Malformed::Length { expected, found: sixes.len() });
        }
        [order, ref matrix @ ..] => (order.into(), matrix),
    };
    if order > LARGEST_ORDER {
        return Err(Malformed::TooLarge);
    }
    if matrix.len() != matrix_length(order) {
        return Err(Malformed::Length {
            expected: sixes.len() - matrix.len() + matrix_length(order),
            found: sixes.len(),
        });
    }
    let edges =
        pairs(order).enumerate().filter(|(bit, _)| matrix[bit / 6] >> (5 - bit % 6) & 1 == 1);
    Ok(Graph::undirected(order, edges.map(|(_, pair)| pair).collect()))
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
