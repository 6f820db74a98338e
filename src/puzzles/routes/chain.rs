//! Dominoes laid end to end, in a line or a ring.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{MoveGraph, euler};
use crate::kernels::routes::dominoes::{self, Chains, MOST_MATADOR_TILES, Tile, Touch};
use crate::kernels::routes::trails::{self, Alike, Trails};
use crate::kernels::routes::walk::{Ends, ends_of};
use crate::kernels::share::{Portion, Share};
use crate::limits;
use crate::math::graph::Graph;
use crate::puzzles::{
    Abilities, Answer, Assembled, Count, Counting, Proof, Puzzle, Reasons, Symmetric, UpTo,
};
use crate::report::{Result, counted, fail};
use crate::value::{Cx, Network, Value, ValueIter, brief, data, expected, iter_with};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rule {
    Match,
    Matador,
}

pub struct Chain {
    /// A vertex for each number, and an edge for each tile.
    network: Rc<Network>,
    closed: bool,
    touch: Touch,
}

impl Chain {
    pub fn new(tiles: &[Value], closed: bool, rule: Rule) -> Result<Self> {
        let mut network = Network::new(false);
        for tile in tiles {
            limits::spend(1)?;
            let Some([a, b]) = tile.as_list() else {
                return Err(expected("a tile, such as [2, 5]", tile));
            };
            let (a, b) = (network.add_vertex(a.clone()), network.add_vertex(b.clone()));
            network.add_edge(a, b, None)?;
        }
        let pips = |half: &Value| match half {
            Value::Int(pips @ 0..) => Ok((*pips).min(u8::MAX.into()) as u8),
            _ => Err(expected("a number of pips", half)),
        };
        let touch = match rule {
            Rule::Match => Touch::Equal,
            Rule::Matador if tiles.len() > MOST_MATADOR_TILES => {
                fail!(
                    "a matador chain has at most {MOST_MATADOR_TILES} tiles, and this has {}",
                    tiles.len()
                )
            }
            Rule::Matador => Touch::Matador(network.names().map(pips).collect::<Result<_>>()?),
        };
        Ok(Self { network: Rc::new(network), closed, touch })
    }

    fn chains(&self) -> Chains {
        Chains::new(self.network.graph(), self.closed, &self.touch)
    }

    fn shown(&self, tiles: Vec<Tile>) -> Value {
        let named = |tile: Tile| Value::from(tile.map(|half| self.network.name_of(half as usize)));
        Value::list(tiles.into_iter().map(named))
    }

    /// The rule as the manual states it, on the answer's own values.
    fn may_follow(&self, left: &[Value], right: &[Value]) -> bool {
        let (Touch::Matador(_), [Value::Int(a), Value::Int(b)], [Value::Int(c), Value::Int(d)]) =
            (&self.touch, left, right)
        else {
            return left[1] == right[0];
        };
        const MATADORS: [[i64; 2]; 5] = [[0, 0], [1, 6], [2, 5], [3, 4], [7, 7]];
        let is_matador = |x: i64, y: i64| MATADORS.contains(&[x.min(y), x.max(y)]);
        b.saturating_add(*c) == 7
            || ((*b == 0 || [*a, *b] == [7, 7]) && is_matador(*c, *d))
            || ((*c == 0 || [*c, *d] == [7, 7]) && is_matador(*a, *b))
    }
}

impl Chain {
    /// The vertices of each tile in a line that is legal so far.
    fn laid(&self, chosen: &[Value]) -> Vec<[u32; 2]> {
        let halves = |tile: &Value| {
            let [a, b] = tile.as_list()? else { return None };
            Some([self.network.find(a)? as u32, self.network.find(b)? as u32])
        };
        chosen.iter().filter_map(halves).collect()
    }

    fn unused(&self, laid: &[[u32; 2]]) -> Vec<[u32; 2]> {
        let mut unused = self.network.graph().edges.clone();
        for &[a, b] in laid {
            if let Some(place) = unused.iter().position(|&tile| tile == [a, b] || tile == [b, a]) {
                unused.remove(place);
            }
        }
        unused
    }

    fn named(&self, halves: [u32; 2]) -> [Value; 2] {
        halves.map(|half| self.network.name_of(half as usize).clone())
    }
}

impl Assembled for Chain {
    fn next_items(&self, chosen: &[Value]) -> Vec<Value> {
        let laid = self.laid(chosen);
        let last = laid.last().map(|&tile| self.named(tile));
        let mut turned: Vec<_> =
            self.unused(&laid).into_iter().flat_map(|[a, b]| [[a, b], [b, a]]).collect();
        turned.sort_unstable();
        turned.dedup();
        let fits = |tile: &[Value; 2]| last.as_ref().is_none_or(|last| self.may_follow(last, tile));
        turned.into_iter().map(|tile| self.named(tile)).filter(fits).map(Value::from).collect()
    }

    /// The rest of the line is a trail along the tiles that are left.
    fn best_item(&self, cx: Cx, chosen: &[Value]) -> Result<Answer<Value>> {
        if matches!(self.touch, Touch::Matador(_)) {
            fail!("a matador chain gives no hints");
        }
        let laid = self.laid(chosen);
        let rest = Graph { edges: self.unused(&laid), ..*self.network.graph() };
        let start = laid.last().map(|tile| tile[1]);
        let end = laid.first().map(|tile| tile[0]).filter(|_| self.closed);
        let ends = Ends { start, end, closed: self.closed && laid.is_empty() };
        let walk = Trails::new(rest.clone(), ends, Alike::None, 0).next(cx.budget())?;
        let first = walk.and_then(|walk| walk.moves.first().map(|&step| ends_of(&rest, step)));
        Ok(Answer::of_complete_search(first.map(|tile| self.named(tile).into())))
    }
}

/// The two halves of each tile, if the answer is a list of tiles.
fn tiles_of(answer: &Value) -> Option<Vec<&[Value]>> {
    let tiles = answer.as_list()?.iter();
    tiles.map(|tile| tile.as_list().filter(|halves| halves.len() == 2)).collect()
}

impl Puzzle for Chain {
    fn describe(&self) -> String {
        let kind = if self.closed { "ring" } else { "chain" };
        format!("{kind} of {}", counted(self.network.graph().edges.len(), "tile"))
    }

    fn abilities(&self) -> Abilities<'_> {
        Abilities {
            reasons: Some(self),
            counting: Some(self),
            symmetry: Some(self),
            assembly: Some(self),
            ..Abilities::default()
        }
    }

    fn solutions(self: Rc<Self>, _: Cx) -> Result<Box<dyn ValueIter>> {
        let mut chains = self.chains();
        Ok(iter_with(move |cx| Ok(chains.next(cx.budget())?.map(|tiles| self.shown(tiles)))))
    }

    fn solve(self: Rc<Self>, cx: Cx) -> Result<Answer<Value>> {
        // A ring is a line too, and by the matador rule it is found far sooner.
        if !self.closed && matches!(self.touch, Touch::Matador(_)) {
            let rings = Chains::new(self.network.graph(), true, &self.touch);
            if let Some(ring) = rings.any(cx.budget())? {
                return Ok(Answer::Found(self.shown(ring)));
            }
        }
        let tiles = self.chains().any(cx.budget())?;
        Ok(Answer::of_complete_search(tiles.map(|tiles| self.shown(tiles))))
    }

    fn fault(&self, cx: Cx, answer: &Value) -> Result<Option<Proof>> {
        let is_collection = answer.is_sequence() || answer.as_list().is_some();
        let answer =
            if is_collection { data::to_data(cx, answer.clone())? } else { answer.clone() };
        let Some(tiles) = tiles_of(&answer) else {
            return Ok(Some(Proof::wrong_kind("a list of tiles such as [2, 5]", &answer)));
        };
        let kind = |a: &Value, b: &Value| Value::from([a.min(b), a.max(b)]);
        let shown = |tile: &[Value]| brief(&Value::list(tile));
        let mut unused = IndexMap::<Value, usize, FxBuildHasher>::default();
        for ends in &self.network.graph().edges {
            cx.budget().check()?;
            let [a, b] = ends.map(|end| self.network.name_of(end as usize));
            *unused.entry(kind(a, b)).or_default() += 1;
        }
        for (index, tile) in tiles.iter().enumerate() {
            cx.budget().check()?;
            let text = match unused.get_mut(&kind(&tile[0], &tile[1])) {
                None => format!("There is no tile {}.", shown(tile)),
                Some(left @ 1..) => {
                    *left -= 1;
                    if index == 0 || self.may_follow(tiles[index - 1], tile) {
                        continue;
                    }
                    format!(
                        "Tile {}, which is {}, may not follow {}.",
                        index + 1,
                        shown(tile),
                        shown(tiles[index - 1])
                    )
                }
                Some(_) => format!("The tile {} is used once too often.", shown(tile)),
            };
            return Ok(Some(Proof::fault(text).with("tile", index + 1)));
        }
        if let Some((missed, _)) = unused.iter().find(|(_, left)| **left > 0) {
            return Ok(Some(Proof::fault(format!("It leaves out the tile {}.", brief(missed)))));
        }
        if self.closed
            && let (Some(first), Some(last)) = (tiles.first(), tiles.last())
            && !self.may_follow(last, first)
        {
            let text = format!(
                "The ring does not close: {} may not follow {}.",
                shown(first),
                shown(last)
            );
            return Ok(Some(Proof::fault(text)));
        }
        Ok(None)
    }
}

impl Reasons for Chain {
    fn obstacle(&self, _: Cx) -> Result<Option<Proof>> {
        let Touch::Equal = self.touch else { return Ok(None) };
        let ends = Ends { closed: self.closed, ..Ends::default() };
        let Some(obstacle) = trails::obstacle(self.network.graph(), ends) else { return Ok(None) };
        let move_graph = MoveGraph::Graph(self.network.clone());
        Ok(Some(euler::no_chain(&move_graph, self.closed, &obstacle)))
    }
}

impl Counting for Chain {
    fn count(&self, cx: Cx, share: Share) -> Result<Portion> {
        let graph = self.network.graph();
        Ok(share.undivided(|| dominoes::count(graph, self.closed, &self.touch, cx.budget()))?)
    }
}

impl Symmetric for Chain {
    fn check_up_to(&self, up_to: UpTo) -> Result<()> {
        if up_to.symmetry {
            fail!("a chain has no rotations or reflections"; "write `up_to: \"reversal\"`");
        }
        Ok(())
    }

    fn images(&self, cx: Cx, solution: &Value, _: UpTo) -> Result<Vec<Value>> {
        let halves =
            solution.as_list().unwrap_or_default().iter().filter_map(Value::as_list).flatten();
        let mut halves: Vec<u32> =
            halves.filter_map(|half| self.network.find(half)).map(|half| half as u32).collect();
        let mut images = Vec::new();
        // The chain, and then its reverse, in which each tile is turned round too.
        for _ in 0..2 {
            let mut tiles = halves.as_chunks().0.to_vec();
            if self.closed {
                dominoes::turn_to_least(&mut tiles, cx.budget())?;
            }
            images.push(tiles.into());
            halves.reverse();
        }
        Ok(images)
    }

    fn count_classes(&self, cx: Cx, _: UpTo, share: Share) -> Result<Count> {
        if dominoes::may_be_palindrome(self.network.graph()) {
            return Ok(Count::NeedsListing);
        }
        Ok(Count::Known(self.count(cx, share)?.map(|chains| chains / 2u8)))
    }
}
