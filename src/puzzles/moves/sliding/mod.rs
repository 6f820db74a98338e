//! Sliding blocks of any shape, as in Klotski and Rush Hour.

mod blocks;
mod rules;

use std::collections::BTreeSet;
use std::rc::Rc;

use rules::{Anchors, Slide};

use super::play::{self, Rules};
use crate::kernels::moves::Metric;
use crate::kernels::moves::sliding::{Block, Tray};
use crate::kernels::search::{self, Route, Routes, Want};
use crate::kernels::share::{Portion, Share};
use crate::kernels::{Lookup, Pick};
use crate::puzzles::exploration::explore;
use crate::puzzles::{
    Abilities, Answer, Counting, Exploration, Handling, Hardest, Indexing, Moves, Playable, Proof,
    Puzzle, Reason, Reasons, StateSpace, Symmetric, UpTo,
};
use crate::report::{Result, counted, fail};
use crate::value::style::{Panel, Style};
use crate::value::{Board, Cx, Path, Value, ValueIter, iter_with};

#[derive(Clone)]
pub struct Sliding {
    board: Rc<Board>,
    labels: Rc<[Value]>,
    blocks: Rc<[Block]>,
    start: Anchors,
    metric: Metric,
    tray: Rc<Tray>,
}

impl Sliding {
    pub fn new(board: &Board, goal: &Board, metric: Metric, is_lengthwise: bool) -> Result<Self> {
        let placed = blocks::read(board, goal, is_lengthwise)?;
        let with_goals = placed.iter().filter(|placed| placed.block.goal.is_some());
        let mut leading: Vec<_> = with_goals.map(|placed| placed.label.clone()).collect();
        // Where most blocks have a goal, none stands out.
        if 2 * leading.len() > placed.len() {
            leading.clear();
        }
        let blocks: Rc<[_]> = placed.iter().map(|placed| placed.block.clone()).collect();
        Ok(Self {
            board: board.clone().styled(Style::Blocks(leading.into())).into(),
            tray: Tray::new(board.shape(), &blocks, metric).into(),
            start: placed.iter().map(|placed| placed.anchor).collect(),
            labels: placed.into_iter().map(|placed| placed.label).collect(),
            blocks,
            metric,
        })
    }

    fn routes(&self, cx: Cx, want: Want) -> Result<Routes> {
        Ok(search::shortest(&mut &*self.tray, self.tray.start(&self.start), want, cx.budget())?)
    }

    /// The search does not tell alike blocks apart, so each move is made again on the real ones.
    fn path_along(&self, route: &Route) -> Value {
        let mut anchors = self.start();
        let mut slides = Vec::<Slide>::new();
        for [before, after] in route.keys.array_windows() {
            let slide = self.slide_between(&anchors, Tray::slide(before, after));
            let slide = slide.expect("the search makes legal moves");
            self.apply(&mut anchors, &slide);
            slides.push(slide);
        }
        self.path(slides).into()
    }

    fn shortest_from(&self, cx: Cx, start: Anchors) -> Result<Answer<Value>> {
        let puzzle = Self { start, ..self.clone() };
        let route = puzzle.routes(cx, Want::One)?.next();
        Ok(Answer::of_complete_search(route.map(|route| puzzle.path_along(&route))))
    }

    /// The cells that a block at an anchor is sent to, in order.
    fn image(&self, map: &[usize], block: usize, anchor: u8) -> Vec<usize> {
        let mut cells: Vec<_> =
            self.cells_of(block, anchor).into_iter().map(|it| map[it]).collect();
        cells.sort_unstable();
        cells
    }

    /// The maps of cells that send each block onto a block, and its goal onto that one's.
    fn symmetries(&self) -> Vec<Vec<usize>> {
        let places = |map: &[usize]| {
            let ends = |block: usize| {
                let goal = self.blocks[block].goal.map(|goal| self.image(map, block, goal));
                (self.image(map, block, self.start[block]), goal)
            };
            (0..self.blocks.len()).map(ends).collect::<BTreeSet<_>>()
        };
        let maps: Vec<_> = self.board.shape().symmetries().into_iter().map(|it| it.1).collect();
        let own = places(&maps[0]);
        maps.into_iter().filter(|map| places(map) == own).collect()
    }
}

impl Puzzle for Sliding {
    fn describe(&self) -> String {
        let blocks = counted(self.blocks.len(), "block");
        format!("sliding of {blocks} on {} by {}", self.board.height(), self.board.width())
    }

    fn panels(&self) -> Vec<Panel> {
        let mut goal = self.board.with_contents(|_| Value::None);
        for (block, label) in self.labels.iter().enumerate() {
            for cell in self.blocks[block].goal.iter().flat_map(|&it| self.cells_of(block, it)) {
                *goal.content_mut(cell) = label.clone();
            }
        }
        Panel::start_and_goal(self.board_of(&self.start), goal)
    }

    fn abilities(&self) -> Abilities<'_> {
        Abilities {
            reasons: Some(self),
            counting: Some(self),
            indexing: Some(self),
            symmetry: Some(self),
            states: Some(self),
            moves: Some(self),
            play: Some(self),
            hardest: Some(self),
            ..Abilities::default()
        }
    }

    fn solutions(self: Rc<Self>, cx: Cx) -> Result<Box<dyn ValueIter>> {
        let mut routes = self.routes(cx, Want::All)?;
        Ok(iter_with(move |_| Ok(routes.next().map(|route| self.path_along(&route)))))
    }

    fn solve(self: Rc<Self>, cx: Cx) -> Result<Answer<Value>> {
        self.shortest_from(cx, self.start())
    }

    fn fault(&self, cx: Cx, answer: &Value) -> Result<Option<Proof>> {
        play::fault(self, cx, answer)
    }
}

impl Reasons for Sliding {
    fn exhausted(&self, cx: Cx) -> Result<Proof> {
        let states = self.routes(cx, Want::One)?.states_seen();
        let has_alike = self.blocks.array_windows().any(|[one, next]| one == next);
        let text = format!(
            "The blocks can slide into {}{}, and the goal is not among them.",
            counted(states, "position"),
            if has_alike { ", where those of one shape without a goal are alike" } else { "" }
        );
        Ok(Proof::new(Reason::Search, text).with("states", states))
    }
}

impl Counting for Sliding {
    fn count(&self, cx: Cx, share: Share) -> Result<Portion> {
        share.undivided(|| Ok(self.routes(cx, Want::All)?.total(cx.budget())?))
    }
}

impl Indexing for Sliding {
    fn pick(&self, cx: Cx, pick: Pick) -> Result<Lookup<Value>> {
        let routes = self.routes(cx, Want::All)?;
        Ok(routes.pick(pick, cx.budget())?.map(|route| self.path_along(&route)))
    }
}

impl Symmetric for Sliding {
    fn check_up_to(&self, up_to: UpTo) -> Result<()> {
        if up_to.reversal {
            fail!("a sliding puzzle's solution cannot be reversed, for it ends at the goal");
        }
        Ok(())
    }

    /// A move is known by the first cell of its block, before and after.
    fn images(&self, _: Cx, solution: &Value, _: UpTo) -> Result<Vec<Value>> {
        let image = |map: Vec<usize>| {
            let mut anchors = self.start();
            let mut cells = Vec::new();
            for slide in play::moves_of::<Self>(solution) {
                cells.push(self.image(&map, slide.block, anchors[slide.block])[0]);
                self.apply(&mut anchors, slide);
                cells.push(self.image(&map, slide.block, anchors[slide.block])[0]);
            }
            cells.into()
        };
        Ok(self.symmetries().into_iter().map(image).collect())
    }
}

impl StateSpace for Sliding {
    fn explore(&self, cx: Cx, kind: Exploration) -> Result<Value> {
        let start = self.tray.start(&self.start);
        explore(kind, &mut &*self.tray, start, cx.budget(), |_, state| self.board_of(state).into())
    }
}

impl Moves for Sliding {
    fn replay(&self, cx: Cx, moves: &[Value]) -> Result<Path> {
        Ok(self.path(play::read_moves(self, cx, moves)?))
    }
}

impl Playable for Sliding {
    fn handling(&self) -> Handling {
        Handling::Blocks
    }

    fn objection(&self, cx: Cx, moves: &[Value], step: &Value) -> Result<Option<String>> {
        play::objection(self, cx, moves, step)
    }

    fn distance(&self, cx: Cx) -> Result<Answer<Value>> {
        Ok(self.shortest_from(cx, self.start())?.cost())
    }

    fn legal_moves(&self, cx: Cx, moves: &[Value]) -> Result<Vec<Value>> {
        let anchors = play::reached(self, cx, moves)?;
        let slides = (0..anchors.len()).flat_map(|block| self.slides_of(&anchors, block));
        Ok(slides.map(|(_, slide)| self.write_move(&anchors, &slide)).collect())
    }

    fn best_move(&self, cx: Cx, moves: &[Value]) -> Result<Answer<Value>> {
        let anchors = play::reached(self, cx, moves)?;
        Ok(self.shortest_from(cx, anchors)?.first_move())
    }
}

impl Hardest for Sliding {
    fn hardest(&self, cx: Cx) -> Result<Answer<Value>> {
        match search::farthest(&mut &*self.tray, self.tray.start(&self.start), cx.budget())? {
            Some(anchors) => self.shortest_from(cx, anchors),
            None => Ok(Answer::Impossible),
        }
    }
}
