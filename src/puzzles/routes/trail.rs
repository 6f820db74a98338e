//! Euler's puzzle of the bridges: a route along every edge of a graph once.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{MoveGraph, along_edges, euler};
use crate::kernels::routes::trails::{self, Alike, Trails};
use crate::kernels::routes::walk::{self, Ends, Move, edge_of, ends_of, move_of};
use crate::kernels::share::{Portion, Share};
use crate::limits;
use crate::math::graph::Graph;
use crate::puzzles::{
    Abilities, Answer, Count, Counting, Handling, Moves, Playable, Proof, Puzzle, Reasons,
    Symmetric, UpTo,
};
use crate::report::{Result, counted};
use crate::value::style::Panel;
use crate::value::{Cx, Network, Path, Value, ValueIter, iter_with};

/// The graph has a vertex.
pub struct Trail {
    pub network: Rc<Network>,
    pub ends: Ends,
}

impl Trail {
    fn move_graph(&self) -> MoveGraph {
        MoveGraph::Graph(self.network.clone())
    }

    fn trails(&self) -> Trails {
        Trails::new(self.network.graph().clone(), self.ends, Alike::None, 0)
    }

    /// The move that a value names, if the graph has it.
    fn read_move(&self, value: &Value) -> Option<Move> {
        let &Value::Int(number) = value else { return None };
        let graph = self.network.graph();
        let exists = (1..=graph.edges.len() as u64).contains(&number.unsigned_abs())
            && (number > 0 || !graph.directed);
        exists.then_some(number as Move)
    }

    /// Whether the reverse of each solution is another.
    fn is_reversible(&self) -> bool {
        let is_free = self.ends.start.or(self.ends.end).is_none();
        is_free || self.network.degrees().iter().all(|degree| degree % 2 == 0)
    }

    /// The moves so far, and which edges they have used. Without a given start, the first move
    /// chooses it.
    fn follow(&self, cx: Cx, moves: &[Value]) -> Result<(walk::Walk, Vec<bool>)> {
        let graph = self.network.graph();
        let first = moves.first().and_then(|first| self.read_move(first));
        let chosen = first.map(|step| ends_of(graph, step)[0]);
        let start = match self.ends.start.or(chosen) {
            Some(start) => start,
            None => self.trails().next(cx.budget())?.map_or(0, |walk| walk.start),
        };
        let mut at = start;
        let mut used = vec![false; graph.edges.len()];
        let mut steps = Vec::new();
        for wanted in moves {
            let is_legal = |&step: &Move| !used[edge_of(step)] && ends_of(graph, step)[0] == at;
            let Some(step) = self.read_move(wanted).filter(is_legal) else {
                let legal = self.moves_from(at, &used);
                let error = self.move_graph().illegal(steps.len(), wanted, at, legal);
                let note = "a move is the number of an unused edge, negative to walk it backwards";
                return Err(error.note(note));
            };
            at = ends_of(graph, step)[1];
            used[edge_of(step)] = true;
            steps.push(step);
        }
        Ok((walk::Walk { start, moves: steps }, used))
    }

    fn moves_from(&self, vertex: u32, used: &[bool]) -> Vec<Value> {
        let exits = self.network.adjacency().exits(vertex as usize).iter();
        exits.filter(|exit| !used[exit.edge()]).map(|&exit| move_of(exit).into()).collect()
    }

    /// A path's own moves, if they are edges that fit its vertices, can take one of two parallel
    /// edges twice.
    fn repeated_edge(&self, answer: &Value, vertices: &[u32]) -> Option<Proof> {
        let Value::Path(path) = answer else { return None };
        let graph = self.network.graph();
        let read = |(step, pair): (Value, &[u32])| {
            self.read_move(&step).filter(|&step| ends_of(graph, step) == pair)
        };
        let moves: Vec<Move> =
            path.steps().moves().zip(vertices.windows(2)).map(read).collect::<Option<_>>()?;
        let mut used = vec![false; graph.edges.len()];
        let index =
            moves.iter().position(|&step| std::mem::replace(&mut used[edge_of(step)], true))?;
        let text =
            format!("Move {} takes edge {} a second time.", index + 1, edge_of(moves[index]) + 1);
        // The moves of another kind of path are its vertices, which may be integers too.
        let is_numbered = !path.steps().moves().eq(path.steps().states().skip(1));
        is_numbered.then(|| Proof::fault(text).with("move", index + 1))
    }
}

impl Puzzle for Trail {
    fn describe(&self) -> String {
        let kind = if self.ends.closed { "closed trail" } else { "trail" };
        format!("{kind} along {}", counted(self.network.graph().edges.len(), "edge"))
    }

    fn panels(&self) -> Vec<Panel> {
        vec![Panel::of(self.network.clone())]
    }

    fn abilities(&self) -> Abilities<'_> {
        Abilities {
            reasons: Some(self),
            counting: Some(self),
            symmetry: Some(self),
            moves: Some(self),
            play: Some(self),
            ..Abilities::default()
        }
    }

    fn solutions(self: Rc<Self>, _: Cx) -> Result<Box<dyn ValueIter>> {
        let mut trails = self.trails();
        Ok(iter_with(move |cx| {
            let Some(walk) = trails.next(cx.budget())? else { return Ok(None) };
            Ok(Some(along_edges(&self.network, walk)?.into()))
        }))
    }

    fn fault(&self, cx: Cx, answer: &Value) -> Result<Option<Proof>> {
        let move_graph = self.move_graph();
        let graph = self.network.graph();
        let vertices = match move_graph.read(cx, answer)? {
            Ok(vertices) => vertices,
            Err(fault) => return Ok(Some(fault)),
        };
        let key = |a: u32, b: u32| if graph.directed || a <= b { (a, b) } else { (b, a) };
        let mut unused = FxHashMap::<_, usize>::default();
        for &[a, b] in &graph.edges {
            limits::spend(1)?;
            *unused.entry(key(a, b)).or_default() += 1;
        }
        for (number, pair) in (1usize..).zip(vertices.windows(2)) {
            cx.budget().check()?;
            let problem = match unused.get_mut(&key(pair[0], pair[1])) {
                None => "no edge leads",
                Some(0) => "no unused edge is left",
                Some(left) => {
                    *left -= 1;
                    continue;
                }
            };
            let text = format!(
                "Move {number} is illegal: {problem} from {} to {}.",
                move_graph.word(pair[0]),
                move_graph.word(pair[1])
            );
            return Ok(Some(Proof::fault(text).with("move", number)));
        }
        if let Some(&[a, b]) = graph.edges.iter().find(|&&[a, b]| unused[&key(a, b)] > 0) {
            let missed = counted(graph.edges.len() + 1 - vertices.len(), "edge");
            let [from, to] = [a, b].map(|vertex| move_graph.word(vertex));
            let text = format!("It misses {missed}: one from {from} to {to} is unused.");
            return Ok(Some(Proof::fault(text)));
        }
        if let Some(fault) = self.repeated_edge(answer, &vertices) {
            return Ok(Some(fault));
        }
        Ok(move_graph.bad_ends(self.ends, vertices[0], vertices[vertices.len() - 1]))
    }
}

impl Reasons for Trail {
    fn obstacle(&self, _: Cx) -> Result<Option<Proof>> {
        let graph = self.network.graph();
        let Some(obstacle) = trails::obstacle(graph, self.ends) else { return Ok(None) };
        Ok(Some(euler::no_trail(&self.move_graph(), graph, self.ends, &obstacle)))
    }
}

impl Counting for Trail {
    fn count(&self, cx: Cx, share: Share) -> Result<Portion> {
        Ok(share.undivided(|| trails::count(self.network.graph(), self.ends, cx.budget()))?)
    }
}

impl Symmetric for Trail {
    fn check_up_to(&self, up_to: UpTo) -> Result<()> {
        self.move_graph().check_up_to(up_to)
    }

    /// A trail and its reverse differ in the way that they take the first edge.
    fn images(&self, _: Cx, solution: &Value, _: UpTo) -> Result<Vec<Value>> {
        let is_backward = match solution {
            Value::Path(path) => path.steps().moves().any(|step| step == Value::Int(-1)),
            _ => false,
        };
        Ok(vec![u8::from(is_backward && self.is_reversible()).into(), Value::Int(0)])
    }

    fn count_classes(&self, cx: Cx, _: UpTo, share: Share) -> Result<Count> {
        let is_paired = self.is_reversible() && !self.network.graph().edges.is_empty();
        let class_size: u8 = if is_paired { 2 } else { 1 };
        Ok(Count::Known(self.count(cx, share)?.map(|trails| trails / class_size)))
    }
}

impl Moves for Trail {
    fn replay(&self, cx: Cx, moves: &[Value]) -> Result<Path> {
        along_edges(&self.network, self.follow(cx, moves)?.0)
    }
}

impl Playable for Trail {
    fn handling(&self) -> Handling {
        Handling::Trail
    }

    /// Every trail takes the same edges.
    fn distance(&self, cx: Cx) -> Result<Answer<Value>> {
        let Some(walk) = self.trails().next(cx.budget())? else { return Ok(Answer::Impossible) };
        Ok(Answer::Found(along_edges(&self.network, walk)?.cost().clone()))
    }

    fn legal_moves(&self, cx: Cx, moves: &[Value]) -> Result<Vec<Value>> {
        let graph = self.network.graph();
        let (walk, used) = self.follow(cx, moves)?;
        if moves.is_empty() && self.ends.start.is_none() {
            let vertices = 0..graph.order as u32;
            return Ok(vertices.flat_map(|vertex| self.moves_from(vertex, &used)).collect());
        }
        Ok(self.moves_from(walk.end(graph), &used))
    }

    fn best_move(&self, cx: Cx, moves: &[Value]) -> Result<Answer<Value>> {
        let graph = self.network.graph();
        let (walk, used) = self.follow(cx, moves)?;
        // The trail of the edges that are left, from here to where it must end.
        let free: Vec<usize> = (0..used.len()).filter(|&edge| !used[edge]).collect();
        let rest = Graph { edges: free.iter().map(|&edge| graph.edges[edge]).collect(), ..*graph };
        let end = if self.ends.closed { Some(walk.start) } else { self.ends.end };
        let ends = Ends { start: Some(walk.end(graph)), end, closed: false };
        let onward = Trails::new(rest, ends, Alike::None, 0).next(cx.budget())?;
        let first = onward.and_then(|onward| onward.moves.first().copied());
        let renumbered = |step: Move| step.signum() * (free[edge_of(step)] as Move + 1);
        Ok(Answer::of_complete_search(first.map(|step| renumbered(step).into())))
    }
}
