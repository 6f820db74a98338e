//! A move is written as a block's label and its steps, as in `["A", "down", "left"]`. It is judged
//! on the board itself, without the solver's masks.

use super::{Sliding, blocks};
use crate::kernels::moves::Metric;
use crate::math::lattice::{Lattice, Step};
use crate::puzzles::moves::pictures::ends_and_moves;
use crate::puzzles::moves::play::{Rules, Ruling};
use crate::render::text;
use crate::report::{Result, listed};
use crate::value::{Board, Cx, Value, brief};

/// That of each block.
pub type Anchors = Vec<u8>;

pub struct Slide {
    pub block: usize,
    /// At least one.
    pub steps: Vec<Step>,
}

/// As it looks on the page.
fn direction(lattice: Lattice, step: Step) -> &'static str {
    match (lattice, step) {
        (_, (0, ..0)) => "left",
        (_, (0, _)) => "right",
        (Lattice::Square, (..0, _)) => "up",
        (Lattice::Square, _) => "down",
        (Lattice::Hexagonal, (..0, 0)) => "up-right",
        (Lattice::Hexagonal, (..0, _)) => "up-left",
        (Lattice::Hexagonal, (_, 0)) => "down-left",
        (Lattice::Hexagonal, _) => "down-right",
    }
}

impl Sliding {
    pub(super) fn cells_of(&self, block: usize, anchor: u8) -> Vec<usize> {
        self.blocks[block].cells(self.board.shape(), anchor.into()).expect("it lies on the board")
    }

    /// For each place, the block that covers it.
    fn occupants(&self, anchors: &[u8]) -> Vec<Option<usize>> {
        let mut occupants = vec![None; self.board.contents().len()];
        for (block, &anchor) in anchors.iter().enumerate() {
            for cell in self.cells_of(block, anchor) {
                occupants[cell] = Some(block);
            }
        }
        occupants
    }

    /// The anchor after one step of a block, which may have left its place among the `occupants`.
    fn stepped(
        &self,
        occupants: &[Option<usize>],
        block: usize,
        from: u8,
        step: Step,
    ) -> Ruling<u8> {
        let shape = self.board.shape();
        let name = |block: usize| brief(&self.labels[block]);
        let way = direction(shape.lattice, step);
        if !self.blocks[block].steps.contains(&step) {
            return Err(format!("{} slides only along its length", name(block)));
        }
        let to = shape.step(from.into(), step);
        let Some((to, cells)) = to.and_then(|to| Some((to, self.blocks[block].cells(shape, to)?)))
        else {
            return Err(format!("{} has no room to go {way}", name(block)));
        };
        match cells.iter().filter_map(|&cell| occupants[cell]).find(|&other| other != block) {
            Some(other) => {
                Err(format!("{} cannot go {way}, for {} is there", name(block), name(other)))
            }
            None => Ok(to as u8),
        }
    }

    /// Each anchor that a block can come to in one move, with a shortest way there.
    pub(super) fn slides_of(&self, anchors: &[u8], block: usize) -> Vec<(u8, Slide)> {
        let occupants = self.occupants(anchors);
        let mut reached = vec![(anchors[block], Slide { block, steps: Vec::new() })];
        let mut done = 0;
        while done < reached.len() && (done == 0 || self.metric == Metric::Move) {
            for &step in &self.blocks[block].steps {
                if let Ok(to) = self.stepped(&occupants, block, reached[done].0, step)
                    && reached.iter().all(|known| known.0 != to)
                {
                    let steps = [&reached[done].1.steps[..], &[step]].concat();
                    reached.push((to, Slide { block, steps }));
                }
            }
            done += 1;
        }
        reached.split_off(1)
    }

    /// The move that takes the block on one anchor to another.
    pub(super) fn slide_between(&self, anchors: &[u8], [from, to]: [u8; 2]) -> Option<Slide> {
        let block = anchors.iter().position(|&anchor| anchor == from)?;
        self.slides_of(anchors, block).into_iter().find(|known| known.0 == to).map(|known| known.1)
    }

    fn read_slide(&self, written: &Value) -> Ruling<Slide> {
        let lattice = self.board.shape().lattice;
        let Some([label, ways @ ..]) = written.as_list().filter(|list| list.len() > 1) else {
            return Err("a move is a block and a direction, such as `[\"A\", \"left\"]`".to_owned());
        };
        let block = self.labels.iter().position(|known| known == label);
        let block = block.ok_or_else(|| format!("there is no block {}", brief(label)))?;
        let step = |way: &Value| {
            let mut steps = lattice.steps().iter().copied();
            steps.find(|&step| way.as_str() == Some(direction(lattice, step))).ok_or_else(|| {
                let names =
                    lattice.steps().iter().map(|&it| format!("\"{}\"", direction(lattice, it)));
                format!("a direction is {}", listed(names, "or"))
            })
        };
        let steps: Vec<_> = ways.iter().map(step).collect::<Ruling<_>>()?;
        if steps.len() > 1 && self.metric == Metric::Step {
            return Err(
                "a move is one step; `metric: \"move\"` makes one move of several".to_owned()
            );
        }
        Ok(Slide { block, steps })
    }

    fn words(&self, slide: &Slide) -> impl Iterator<Item = Value> {
        let ways =
            slide.steps.iter().map(|&step| direction(self.board.shape().lattice, step).into());
        [self.labels[slide.block].clone()].into_iter().chain(ways)
    }

    pub(super) fn board_of(&self, anchors: &[u8]) -> Board {
        let occupants = self.occupants(anchors);
        self.board.with_contents(|cell| occupants[cell].map(|block| &self.labels[block]).into())
    }
}

impl Rules for Sliding {
    type State = Anchors;
    type Move = Slide;

    fn start(&self) -> Anchors {
        self.start.clone()
    }

    fn judge(&self, _: Cx, anchors: &Anchors, written: &Value) -> Result<Ruling<Slide>> {
        let occupants = self.occupants(anchors);
        Ok(self.read_slide(written).and_then(|slide| {
            let step = |from, &step| self.stepped(&occupants, slide.block, from, step);
            slide.steps.iter().try_fold(anchors[slide.block], step).map(|_| slide)
        }))
    }

    fn apply(&self, anchors: &mut Anchors, slide: &Slide) {
        for &step in &slide.steps {
            let to = self.board.shape().step(anchors[slide.block].into(), step);
            anchors[slide.block] = to.expect("the move is legal") as u8;
        }
    }

    fn joined(&self, mut slides: Vec<Slide>) -> Vec<Slide> {
        slides.dedup_by(|later, earlier| {
            let goes_on = self.metric == Metric::Move && earlier.block == later.block;
            if goes_on {
                earlier.steps.append(&mut later.steps);
            }
            goes_on
        });
        slides
    }

    fn parts(&self, &Slide { block, ref steps }: &Slide) -> Option<Vec<Slide>> {
        // A straight run is shown as one glide.
        Some(
            steps.chunk_by(|a, b| a == b).map(|run| Slide { block, steps: run.to_vec() }).collect(),
        )
    }

    fn is_goal(&self, _: Cx, anchors: &Anchors) -> Result<bool> {
        let mut pairs = self.blocks.iter().zip(anchors);
        Ok(pairs.all(|(block, &anchor)| block.goal.is_none_or(|goal| goal == anchor)))
    }

    fn write_state(&self, anchors: &Anchors) -> Value {
        self.board_of(anchors).into()
    }

    fn read_state(&self, written: &Value) -> Option<Anchors> {
        let Value::Board(board) = written else { return None };
        let found = (board.shape() == self.board.shape()).then(|| blocks::found_on(board))?;
        let anchor =
            |label: &Value| found.iter().find(|placed| placed.label == *label).map(|it| it.anchor);
        let anchors: Anchors = self.labels.iter().map(anchor).collect::<Option<_>>()?;
        let is_whole = |placed: &blocks::Placed| {
            let mut own = self.labels.iter().zip(self.blocks.iter());
            own.any(|(label, block)| *label == placed.label && block.form == placed.block.form)
        };
        found.iter().all(is_whole).then_some(anchors)
    }

    fn write_move(&self, _: &Anchors, slide: &Slide) -> Value {
        Value::list(self.words(slide))
    }

    fn move_between(&self, before: &Anchors, after: &Anchors) -> Option<Value> {
        let (&from, &to) = before.iter().zip(after).find(|(from, to)| from != to)?;
        Some(self.write_move(before, &self.slide_between(before, [from, to])?))
    }

    fn show(&self, slides: &[Slide]) -> Result<String> {
        let phrase = |slide| {
            let words = self.words(slide).map(|word| text(&word));
            Ok(words.collect::<Result<Vec<_>>>()?.join(" "))
        };
        let ends = [&self.start, &self.after(slides)].map(|anchors| self.board_of(anchors));
        ends_and_moves(&ends, slides.iter().map(phrase).collect::<Result<_>>()?, ",")
    }
}
