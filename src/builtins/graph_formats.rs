//! Graphs as text for other programs: DOT and graph6.

use std::fmt::Write;
use std::rc::Rc;

use super::declare::builtins;
use super::dot;
use crate::math::graph6::{self, LARGEST_ORDER, LARGEST_SPARSE_ORDER, Malformed};
use crate::render;
use crate::report::{Error, Result, clean_text, counted, fail, grouped};
use crate::value::{Network, Text, Value, brief};

fn quoted_for_dot(value: &Value) -> Result<String> {
    // Backslashes go first, since the other escapes bring their own.
    let text = render::text(value)?.replace('\\', "\\\\").replace('"', "\\\"");
    // Graphviz reads HTML entities in a label.
    let text = text.replace('&', "&amp;").replace('\n', "\\n");
    Ok(format!("\"{text}\""))
}

fn graph6_error(fault: Malformed) -> Error {
    match fault {
        Malformed::Character('\n') => Error::new("this is several lines of graph6")
            .hint("write `lines(text).map(from_graph6)`"),
        Malformed::Character(character) => {
            Error::new(format!("graph6 has no character {}", brief(&character.into())))
        }
        Malformed::Length { expected, found } => {
            let fault = if found < expected { "cut short" } else { "too long" };
            let wanted = counted(expected, "character");
            Error::new(format!("this graph6 is {fault}: it should have {wanted}, and has {found}"))
        }
        Malformed::TooLarge => {
            let [dense, sparse] = [LARGEST_ORDER, LARGEST_SPARSE_ORDER].map(grouped);
            Error::new(format!(
                "graph6 is read for at most {dense} vertices, and sparse6 for {sparse}"
            ))
        }
    }
}

builtins!(
    /// A graph in the DOT language of Graphviz.
    ///
    /// > print(to_dot(graph { A -- B }))
    /// graph {
    ///   1 [label="A"]
    ///   2 [label="B"]
    ///   1 -- 2
    /// }
    fn to_dot(cx: Cx, graph: Rc<Network>) -> Result<String> {
        let keyword = if graph.graph().directed { "digraph" } else { "graph" };
        let arrow = if graph.graph().directed { "->" } else { "--" };
        let mut text = format!("{keyword} {{\n");
        for (vertex, name) in graph.names().enumerate() {
            cx.budget().check()?;
            let _ = writeln!(text, "  {} [label={}]", vertex + 1, quoted_for_dot(name)?);
        }
        for (edge, [from, to]) in graph.graph().edges.iter().enumerate() {
            cx.budget().check()?;
            let label = match graph.weights() {
                Some(weights) => format!(" [label={}]", quoted_for_dot(&weights[edge])?),
                None => String::new(),
            };
            let _ = writeln!(text, "  {} {arrow} {}{label}", from + 1, to + 1);
        }
        Ok(text + "}")
    }

    /// The graph that a text in the DOT language of Graphviz describes. Attributes are skipped.
    ///
    /// A name that is an integer, plainly written, becomes that integer; any other is a string.
    ///
    /// > edges(from_dot("""digraph { hall -> {1 "back yard"} [color=red] }"""))
    /// [["hall", 1], ["hall", "back yard"]]
    fn from_dot(_: Cx, text: Rc<Text>) -> Result<Network> {
        dot::read(&clean_text(&text)).map_err(|error| error.in_argument("text"))
    }

    /// The graph that a line of graph6, sparse6 or digraph6 stands for, with or without its header.
    /// Its vertices are 1, 2, 3 and so on.
    ///
    /// > from_graph6("C~") == complete_graph(4)
    /// true
    /// > edges(from_graph6("&AO"))
    /// [[1, 2]]
    fn from_graph6(cx: Cx, text: Rc<Text>) -> Result<Network> {
        // A character holds up to six edges, of eight bytes each.
        cx.budget().reserve(text.len().saturating_mul(48))?;
        let graph = graph6::read(&clean_text(&text));
        graph.map(Network::numbered).map_err(|fault| graph6_error(fault).in_argument("text"))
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
