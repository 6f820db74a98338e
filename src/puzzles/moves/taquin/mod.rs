//! The taquin: tiles that slide into one gap, on a board of any shape.

mod reasons;
mod rules;

use std::rc::Rc;

use num_bigint::BigUint;

use super::play::{self, Rules};
use crate::kernels::moves::taquin::{self as kernel, GAP, Label, Site, Slides};
use crate::kernels::search::Successors;
use crate::math::sorting::StableSort;
use crate::puzzles::exploration::explore;
use crate::puzzles::{Exploration, Proof, Puzzle, UpTo};
use crate::report::{Error, Result, fail, grouped};
use crate::value::{Board, Cx, Path, Value, ValueIter, brief, choice, iter_of, iter_with};

const MOST_CELLS: usize = 1 << 16;

#[derive(Clone)]
pub struct Taquin {
    board: Rc<Board>,
    /// The tile of each label, in order, the gap first.
    tiles: Rc<[Value]>,
    labelled: Rc<kernel::Taquin>,
}

#[derive(Clone, Copy)]
enum Method {
    Shortest,
    Quick,
}

fn sorted_contents(board: &Board) -> Vec<Value> {
    let mut contents: Vec<Value> =
        board.shape().cells().map(|cell| board.contents()[cell].clone()).collect();
    contents.stable_sort_by(|a, b| (!a.is_none(), a).cmp(&(!b.is_none(), b)));
    contents
}

/// On a board with no empty cell, 0 is the gap, as programs write it.
fn with_zero_as_gap(board: Rc<Board>) -> Rc<Board> {
    let contents = board.contents();
    if board.shape().cells().any(|cell| contents[cell].is_none()) {
        return board;
    }
    let content =
        |cell: usize| Some(&contents[cell]).filter(|held| !matches!(held, Value::Int(0))).into();
    Rc::new(board.with_contents(content))
}

/// The gap and then the tiles, in order.
fn inventory(board: &Board) -> Result<Vec<Value>> {
    if board.contents().len() > MOST_CELLS {
        fail!(
            "a taquin has at most {} cells, and this is {} by {}",
            grouped(MOST_CELLS),
            board.height(),
            board.width()
        );
    }
    let contents = sorted_contents(board);
    if let Some(list) = contents.iter().find(|tile| tile.as_list().is_some()) {
        fail!("the tile {} could be taken for a cell", brief(list); "name each tile with a number or a string");
    }
    match contents.iter().filter(|tile| tile.is_none()).count() {
        0 => {
            fail!("this board has no gap"; "write `.` for the empty cell, or `none` in a list of rows")
        }
        1 => Ok(contents),
        gaps => {
            fail!("a taquin has one gap, and this board has {gaps}"; "write `#` where there is no cell")
        }
    }
}

fn check_goal(board: &Board, tiles: &[Value], goal: &Board) -> Result<()> {
    if goal.shape() != board.shape() {
        fail!("the goal has another shape than the start"; "both need the same rows and columns, with `#` in the same places");
    }
    let wanted = inventory(goal)?;
    let Some((held, asked)) = tiles.iter().zip(&wanted).find(|(held, asked)| held != asked) else {
        return Ok(());
    };
    let (tile, times) = (held.min(asked), |tiles: &[Value], tile| {
        tiles.iter().filter(|&other| other == tile).count()
    });
    fail!(
        "the goal has other tiles: the start has {} of the tile {}, and the goal has {}",
        times(tiles, tile),
        brief(tile),
        times(&wanted, tile)
    )
}

fn label_of(tiles: &[Value], tile: &Value) -> Option<Label> {
    if tile.is_none() {
        Some(GAP)
    } else {
        tiles[1..].binary_search(tile).ok().map(|place| place as Label + 1)
    }
}

fn labels_of(tiles: &[Value], board: &Board) -> Option<Vec<Label>> {
    board.shape().cells().map(|cell| label_of(tiles, &board.contents()[cell])).collect()
}

impl Taquin {
    pub fn new(board: Rc<Board>, goal: Option<Rc<Board>>) -> Result<Self> {
        let board = with_zero_as_gap(board);
        let goal = goal.map(with_zero_as_gap);
        let mut tiles = inventory(&board).map_err(|error| error.in_argument("board"))?;
        goal.iter()
            .try_for_each(|goal| check_goal(&board, &tiles, goal))
            .map_err(|error| error.in_argument("goal"))?;
        tiles.dedup();
        let start = labels_of(&tiles, &board).unwrap_or_default();
        let goal = goal.and_then(|goal| labels_of(&tiles, &goal)).unwrap_or_else(|| {
            let mut in_order = start.clone();
            in_order.stable_sort_by_key(|&label| (label == GAP, label));
            in_order
        });
        let labelled =
            kernel::Taquin { site: Site::new((**board.shape()).clone()), start, goal }.into();
        Ok(Self { board, tiles: tiles.into(), labelled })
    }

    fn site(&self) -> &Site {
        &self.labelled.site
    }

    fn name_of(&self, cell: usize) -> Value {
        self.board.name_of(self.site().places[cell])
    }

    fn board_of(&self, labels: &[Label]) -> Board {
        let mut tiles = labels.iter().map(|&label| self.tiles[label as usize].clone());
        self.board.with_contents(|_| tiles.next().unwrap_or_default())
    }
}

impl Puzzle for Taquin {
    fn describe(&self) -> String {
        format!("taquin on {} by {}", self.board.height(), self.board.width())
    }

    fn obstacle(&self, _: Cx) -> Result<Option<Proof>> {
        Ok(self.labelled.obstacle().map(|obstacle| self.proof(obstacle)))
    }

    fn solutions(self: Rc<Self>, cx: Cx) -> Result<Box<dyn ValueIter>> {
        let Some(mut routes) = self.labelled.shortest(cx.budget())? else { return Ok(iter_of([])) };
        Ok(iter_with(move |_| Ok(routes.next().transpose()?.map(|route| self.path(route).into()))))
    }

    fn solve(self: Rc<Self>, cx: Cx) -> Result<Option<Value>> {
        Ok(self.labelled.shortest(cx.budget())?.map(|routes| self.path(routes.first).into()))
    }

    fn solve_by(self: Rc<Self>, cx: Cx, method: &Value) -> Result<Option<Value>> {
        let method = choice(method, &[("shortest", Method::Shortest), ("quick", Method::Quick)]);
        let quick = match method.map_err(|error| error.in_argument("method"))? {
            Method::Quick => self.labelled.quick(cx.budget())?,
            Method::Shortest => None,
        };
        quick.map_or_else(|| self.clone().solve(cx), |route| Ok(Some(self.path(route).into())))
    }

    fn count(&self, cx: Cx) -> Result<Option<BigUint>> {
        Ok(Some(
            self.labelled.shortest(cx.budget())?.map_or(Ok(0), |routes| routes.total())?.into(),
        ))
    }

    fn check_up_to(&self, up_to: UpTo) -> Result<()> {
        if up_to.reversal {
            Err(Error::new("a taquin's solution cannot be reversed, for it ends at the goal"))
        } else {
            Ok(())
        }
    }

    fn images(&self, _: Cx, solution: &Value, _: UpTo) -> Result<Vec<Value>> {
        let kernel::Taquin { site, start, goal } = &*self.labelled;
        let keeps = |map: &Vec<usize>| {
            (0..map.len()).all(|at| start[map[at]] == start[at] && goal[map[at]] == goal[at])
        };
        let image = |map: Vec<usize>| {
            Value::list(play::moves_of::<Self>(solution).iter().map(|&cell| map[cell]))
        };
        Ok(site.symmetries().into_iter().filter(keeps).map(image).collect())
    }

    fn fault(&self, cx: Cx, answer: &Value) -> Result<Option<Proof>> {
        play::fault(self, cx, answer)
    }

    fn explore(&self, cx: Cx, kind: Exploration) -> Result<Value> {
        let mut space = Slides::new(self.site());
        let start = Successors::one(&space.pack(&self.labelled.start));
        explore(kind, &mut space, start, cx.budget(), |space, state| {
            self.board_of(&space.unpack(state)).into()
        })
    }

    fn replay(&self, cx: Cx, moves: &[Value]) -> Result<Path> {
        Ok(self.path(play::read_moves(self, cx, moves)?))
    }

    fn legal_moves(&self, cx: Cx, moves: &[Value]) -> Result<Vec<Value>> {
        let state = play::reached(self, cx, moves)?;
        Ok(self.site().neighbors[state.gap]
            .iter()
            .map(|cell| self.write_move(&state, cell))
            .collect())
    }

    fn best_move(&self, cx: Cx, moves: &[Value]) -> Result<Option<Value>> {
        let state = play::reached(self, cx, moves)?;
        let routes = kernel::Taquin { start: state.labels.clone(), ..(*self.labelled).clone() }
            .shortest(cx.budget())?;
        Ok(routes.and_then(|routes| routes.first.first().map(|cell| self.write_move(&state, cell))))
    }
}
