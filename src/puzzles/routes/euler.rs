//! Euler's argument, in the words of bridges and in those of dominoes.

use super::MoveGraph;
use crate::kernels::routes::trails::{Obstacle, surpluses};
use crate::kernels::routes::walk::Ends;
use crate::math::graph::Graph;
use crate::puzzles::{Proof, Reason};
use crate::report::{counted, grouped, some_of};
use crate::value::Value;
use crate::value::style::{Emphasis, Panel};

fn with_evidence(move_graph: &MoveGraph, obstacle: &Obstacle, text: String) -> Proof {
    let (proof, marks) = match obstacle {
        Obstacle::Disconnected(parts) => {
            let names = Value::list(parts.iter().map(|part| move_graph.names(part)));
            let proof = Proof::new(Reason::Disconnected, text).with("components", names);
            (proof, move_graph.marks(parts.iter().map(Vec::as_slice)))
        }
        Obstacle::Odd(odd) => {
            let proof =
                Proof::new(Reason::OddVertices, text).with("vertices", move_graph.names(odd));
            (proof, move_graph.marks([&odd[..]]).with(Emphasis::Degrees))
        }
    };
    proof.showing([Panel::of(move_graph.subject()).marked(marks)])
}

pub fn no_trail(move_graph: &MoveGraph, graph: &Graph, ends: Ends, obstacle: &Obstacle) -> Proof {
    let text = match obstacle {
        Obstacle::Disconnected(parts) => format!(
            "No edges lead from {} to {}, and the trail would have to reach both.",
            move_graph.word(parts[0][0]),
            move_graph.word(parts[1][0])
        ),
        Obstacle::Odd(odd) if graph.directed => unbalanced(move_graph, graph, ends, odd),
        Obstacle::Odd(odd) => uneven(move_graph, graph, ends, odd),
    };
    with_evidence(move_graph, obstacle, text)
}

/// What the ends that were asked for add to the argument.
fn asked(move_graph: &MoveGraph, ends: Ends) -> String {
    let start = ends.start.map(|start| move_graph.word(start));
    let end = ends.end.map(|end| move_graph.word(end));
    match (start, end) {
        _ if ends.closed => "be closed".to_owned(),
        (Some(start), Some(end)) => format!("run from {start} to {end}"),
        (Some(start), None) => format!("start at {start}"),
        (None, Some(end)) => format!("end at {end}"),
        (None, None) => "exist".to_owned(),
    }
}

fn uneven(move_graph: &MoveGraph, graph: &Graph, ends: Ends, odd: &[u32]) -> String {
    let degrees = graph.degrees();
    let named = some_of(odd, |&vertex| {
        format!("{} ({})", move_graph.word(vertex), counted(degrees[vertex as usize], "edge"))
    });
    let finding = match odd.len() {
        0 => format!(
            "No vertex is odd, so a trail ends where it starts, and cannot {}.",
            asked(move_graph, ends)
        ),
        2 => format!(
            "The odd ones are {named}, so a trail runs between them, and cannot {}.",
            asked(move_graph, ends)
        ),
        many => {
            let many = move_graph.counted(many);
            format!("Here {many} are odd: {named}. A trail has only two ends.")
        }
    };
    format!(
        "Each time a trail passes through a vertex it uses two of the edges there, so a vertex \
         with an odd number of edges must be one of its ends. {finding}"
    )
}

fn unbalanced(move_graph: &MoveGraph, graph: &Graph, ends: Ends, odd: &[u32]) -> String {
    let degrees = graph.degrees();
    let surpluses = surpluses(graph);
    let named = some_of(odd, |&vertex| {
        let degree = degrees[vertex as usize] as i64;
        let surplus = surpluses[vertex as usize];
        let entrances = (degree - surplus) / 2;
        let exits = (degree + surplus) / 2;
        format!("{} ({entrances} in, {exits} out)", move_graph.word(vertex))
    });
    let finding = if odd.is_empty() {
        "Every vertex is balanced".to_owned()
    } else {
        format!("The unbalanced vertices are {named}")
    };
    format!(
        "A trail leaves each vertex as often as it enters, except that an open one leaves its \
         start once more and enters its end once more. {finding}, so a trail cannot {}.",
        asked(move_graph, ends)
    )
}

/// The vertices are the numbers on the tiles, and each tile is an edge.
pub fn no_chain(move_graph: &MoveGraph, closed: bool, obstacle: &Obstacle) -> Proof {
    let text = match obstacle {
        Obstacle::Disconnected(parts) => format!(
            "No run of tiles leads from {} to {}, and both would have to be in the chain.",
            move_graph.word(parts[0][0]),
            move_graph.word(parts[1][0])
        ),
        Obstacle::Odd(odd) => format!(
            "Inside a chain the halves touch in equal pairs, so a number that is on an odd number \
             of halves must show at an end. There are {} such numbers: {}. {}",
            grouped(odd.len()),
            move_graph.words(odd),
            if closed { "A ring has no ends." } else { "A chain has only two ends." }
        ),
    };
    with_evidence(move_graph, obstacle, text)
}
