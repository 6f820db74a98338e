//! Why there is no tour, and why an answer is not one.

use rustc_hash::FxHashSet;

use super::move_graph::PieceBoard;
use super::{MoveGraph, Tour};
use crate::kernels::routes::tours::Obstacle;
use crate::math::graph::Graph;
use crate::math::word_size::clamped;
use crate::puzzles::{Proof, Reason};
use crate::report::grouped;
use crate::value::style::{Emphasis, Panel, Style};
use crate::value::{Board, Value, brief};

impl Tour {
    pub(super) fn proof(&self, obstacle: &Obstacle) -> Proof {
        let move_graph = &*self.move_graph;
        match obstacle {
            Obstacle::Disconnected(parts) => {
                let one = move_graph.word(parts[0][0]);
                let other = move_graph.word(parts[1][0]);
                let text =
                    format!("No moves lead from {one} to {other}, and a tour must visit both.");
                let components = Value::list(parts.iter().map(|part| move_graph.names(part)));
                let proof = Proof::new(Reason::Disconnected, text).with("components", components);
                proof.showing([self.colored(parts.iter().map(Vec::as_slice), Emphasis::Colors)])
            }
            Obstacle::Colors([more, fewer]) => {
                let text = format!(
                    "Color {} black, whatever is one move from black white, and whatever is one \
                     move from white black. That makes {} black and {} white, and every move \
                     changes color. {}",
                    move_graph.word(more[0]),
                    move_graph.counted(more.len()),
                    grouped(fewer.len()),
                    self.clash_of_colors(more, fewer)
                );
                let proof =
                    Proof::new(Reason::Coloring, text).with("colors", [more.len(), fewer.len()]);
                proof.showing([self.colored([&more[..]], Emphasis::Black)])
            }
            Obstacle::Crowding(marked) => {
                let clash = if 2 * marked.len() > move_graph.order() {
                    "A closed tour needs an unmarked one after each, and there are too few."
                } else {
                    "They are half of all, so a closed tour would stand on them at every second \
                     step. But every move also changes color, so they would all be of one color, \
                     and they are not."
                };
                let text = format!(
                    "Mark these {} of the {}: {}. No move joins two of them. {clash}",
                    grouped(marked.len()),
                    move_graph.counted(move_graph.order()),
                    move_graph.words(marked)
                );
                let proof =
                    Proof::new(Reason::Coloring, text).with("marked", move_graph.names(marked));
                proof.showing([self.colored([&marked[..]], Emphasis::Colors)])
            }
        }
    }

    /// The board or the graph, with no colors but those of some classes of places.
    fn colored<'a>(
        &self,
        classes: impl IntoIterator<Item = &'a [u32]>,
        emphasis: Emphasis,
    ) -> Panel {
        let subject = match &*self.move_graph {
            MoveGraph::Board(piece_board) => piece_board.styled().styled(Style::Plain).into(),
            graph => graph.subject(),
        };
        Panel::of(subject).marked(self.move_graph.marks(classes).with(emphasis))
    }

    fn clash_of_colors(&self, black: &[u32], white: &[u32]) -> String {
        let is_white = |place: &u32| white.binary_search(place).is_ok();
        let given: Vec<u32> = self.ends.start.into_iter().chain(self.ends.end).collect();
        match (black.len() - white.len(), given.iter().copied().find(is_white)) {
            _ if self.ends.closed => {
                "So a closed tour needs as many of one color as of the other.".to_owned()
            }
            (0, _) => format!(
                "So a tour ends on the color that it did not start on, but {} have the same.",
                self.move_graph.words(&given)
            ),
            (1, Some(end)) => format!(
                "So a tour must start and end on black, but {} is white.",
                self.move_graph.word(end)
            ),
            _ => "So in a tour the two numbers can differ by one at most.".to_owned(),
        }
    }

    /// After a search has found nothing, the plainest reason that there is.
    pub(super) fn dead_ends(&self, graph: &Graph) -> Proof {
        let degrees = graph.degrees();
        let is_spare = |place: u32| {
            self.ends.closed || (self.ends.start != Some(place) && self.ends.end != Some(place))
        };
        let dead: Vec<u32> = (0..graph.order as u32)
            .filter(|&place| degrees[place as usize] == 1 && is_spare(place))
            .collect();
        let free_ends = if self.ends.closed {
            0
        } else {
            [self.ends.start, self.ends.end].iter().filter(|end| end.is_none()).count()
        };
        if dead.len() <= free_ends {
            return Proof::new(Reason::Search, "Every possibility was tried, and none is a tour.");
        }
        let text = format!(
            "A {} with only one way in or out must be an end of the tour. That is so of {}, and \
             this tour has {}.",
            self.move_graph.noun(),
            self.move_graph.words(&dead),
            ["no end to spare", "only one end to spare", "only two ends"][free_ends]
        );
        let proof =
            Proof::new(Reason::Search, text).with("dead_ends", self.move_graph.names(&dead));
        proof.showing([self.colored([&dead[..]], Emphasis::Colors)])
    }

    /// The places of a board that is numbered in the order of the visits.
    pub(super) fn read_numbers(
        &self,
        piece_board: &PieceBoard,
        numbers: &Board,
    ) -> Result<Vec<u32>, Proof> {
        if numbers.shape() != piece_board.board.shape() {
            return Err(Proof::fault("The numbered board has not the shape of the puzzle's."));
        }
        let mut places = vec![None; piece_board.cells.len()];
        for (&cell, place) in piece_board.cells.iter().zip(0..) {
            let content = &numbers.contents()[cell as usize];
            // What is no positive integer gets an index that no slot has.
            let index = match content {
                Value::Int(number @ 1..) => clamped(*number as u64 - 1),
                _ => usize::MAX,
            };
            let text = match places.get_mut(index).map(|slot| slot.replace(place)) {
                Some(None) => continue,
                Some(Some(_)) => format!("The number {} is on two cells.", index + 1),
                None => format!(
                    "The cell {} needs a number from 1 to {}, and holds {}.",
                    self.move_graph.word(place),
                    places.len(),
                    if content.is_none() { "nothing".to_owned() } else { brief(content) }
                ),
            };
            return Err(Proof::fault(text));
        }
        // There are as many slots as cells and none was filled twice, so all are filled.
        let mut route: Vec<u32> = places.into_iter().flatten().collect();
        if self.ends.closed {
            route.push(route[0]);
        }
        Ok(route)
    }

    pub(super) fn judge(&self, places: &[u32]) -> Option<Proof> {
        let move_graph = &*self.move_graph;
        let first = places[0];
        let last = places[places.len() - 1];
        let returns = self.ends.closed && places.len() > 1 && first == last;
        let visits = &places[..places.len() - usize::from(returns)];
        if let Some(fault) = move_graph.bad_step(visits, true) {
            return Some(fault);
        }
        if visits.len() < move_graph.order() {
            let visited: FxHashSet<u32> = visits.iter().copied().collect();
            let missed: Vec<u32> =
                (0..move_graph.order() as u32).filter(|place| !visited.contains(place)).collect();
            let how_many = move_graph.counted(missed.len());
            let text = format!("It misses {how_many}: {}.", move_graph.words(&missed));
            return Some(Proof::fault(text));
        }
        let before = visits[visits.len() - 1];
        if self.ends.closed && !self.can_close(before, first) {
            let text = format!(
                "It cannot close: no move is left from {} to {}.",
                move_graph.word(before),
                move_graph.word(first)
            );
            return Some(Proof::fault(text).with("move", visits.len()));
        }
        if self.ends.closed && !returns {
            let start = move_graph.word(first);
            let text = format!("A closed tour comes back to its start, and lists {start} again.");
            return Some(Proof::fault(text));
        }
        move_graph.bad_ends(self.ends, first, last).or_else(|| self.asymmetry(places))
    }

    fn asymmetry(&self, places: &[u32]) -> Option<Proof> {
        let turn = self.half_turn.as_ref()?;
        let key = |a: u32, b: u32| (a.min(b), a.max(b));
        let moves: FxHashSet<_> = places.windows(2).map(|pair| key(pair[0], pair[1])).collect();
        let image = |pair: &[u32]| key(turn[pair[0] as usize], turn[pair[1] as usize]);
        let number = 1 + places.windows(2).position(|pair| !moves.contains(&image(pair)))?;
        let text =
            format!("A half turn takes move {number} to a move that the tour does not make.");
        Some(Proof::fault(text).with("move", number))
    }
}
