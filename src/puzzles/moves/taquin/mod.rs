//! The taquin: tiles that slide into gaps, on a board of any shape.

mod barriers;
mod reasons;
mod rules;

use std::rc::Rc;

use super::play::{self, Rules};
use crate::kernels::Outcome;
use crate::kernels::moves::taquin::{self as kernel, GAP, Label, Site, Slides};
use crate::kernels::search::{self, Successors, Want};
use crate::kernels::share::{Portion, Share};
use crate::math::sorting::StableSort;
use crate::puzzles::exploration::explore;
use crate::puzzles::{
    Abilities, Answer, Attempt, Counting, Exploration, Handling, Hardest, Methods, Moves, Playable,
    Proof, Puzzle, Reasons, StateSpace, Symmetric, UpTo,
};
use crate::report::{Error, Result, counted, fail, grouped};
use crate::value::style::{Panel, Style};
use crate::value::{Board, Cx, Path, Value, ValueIter, brief, choice, iter_with};

const MOST_CELLS: usize = 1 << 16;

#[derive(Clone)]
pub struct Taquin {
    board: Rc<Board>,
    /// Pairs of places, in order.
    barriers: Rc<Vec<[usize; 2]>>,
    /// The tile of each label, in order, the gap first.
    tiles: Rc<[Value]>,
    labeled: Rc<kernel::Taquin>,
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

/// On a board with no empty cell, 0 is a gap, as programs write it.
fn with_zero_as_gap(board: Rc<Board>) -> Rc<Board> {
    let contents = board.contents();
    if board.shape().cells().any(|cell| contents[cell].is_none()) {
        return board;
    }
    let content = |cell: usize| match &contents[cell] {
        Value::Int(0) => Value::None,
        held => held.clone(),
    };
    Rc::new(board.with_contents(content))
}

/// The gaps and then the tiles, in order.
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
        fail!("the tile {} could be taken for a cell", brief(list);
            "name each tile with a number or a string");
    }
    if !contents.first().is_some_and(Value::is_none) {
        fail!("this board has no gap"; "write `.` for the empty cell, or `none` in a list of rows");
    }
    Ok(contents)
}

fn check_goal(board: &Board, tiles: &[Value], goal: &Board) -> Result<()> {
    if goal.shape() != board.shape() {
        fail!("the goal has another shape than the start";
            "both need the same rows and columns, with `#` in the same places");
    }
    let wanted = inventory(goal)?;
    let Some((held, asked)) = tiles.iter().zip(&wanted).find(|(held, asked)| held != asked) else {
        return Ok(());
    };
    let times = |tiles: &[Value], tile: &Value| tiles.iter().filter(|&other| other == tile).count();
    if held.is_none() || asked.is_none() {
        fail!(
            "the start has {}, and the goal has {}",
            counted(times(tiles, &Value::None), "gap"),
            times(&wanted, &Value::None)
        );
    }
    // Both lists are sorted, so the lesser of the first two that differ is the one in surplus.
    let tile = held.min(asked);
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
    pub fn new(board: Rc<Board>, goal: Option<Rc<Board>>, barriers: &[Value]) -> Result<Self> {
        let hexagons = board.refuse_hexagons("a taquin");
        hexagons.map_err(|error| error.hint("`sliding` takes one").in_argument("board"))?;
        let barriers = barriers::read(&board, barriers);
        let barriers = Rc::new(barriers.map_err(|error| error.in_argument("barriers"))?);
        let style = Style::Tiles(barriers.clone());
        let board = Rc::new(Rc::unwrap_or_clone(with_zero_as_gap(board)).styled(style));
        let goal = goal.map(with_zero_as_gap);
        let mut tiles = inventory(&board).map_err(|error| error.in_argument("board"))?;
        if let Some(goal) = &goal {
            check_goal(&board, &tiles, goal).map_err(|error| error.in_argument("goal"))?;
        }
        tiles.dedup();
        let start = labels_of(&tiles, &board).expect("the tiles are this board's");
        let goal = match goal {
            Some(goal) => {
                labels_of(&tiles, &goal).expect("the goal was seen to have the same tiles")
            }
            None => {
                let mut in_order = start.clone();
                in_order.stable_sort_by_key(|&label| (label == GAP, label));
                in_order
            }
        };
        let site = Site::new((**board.shape()).clone()).with_barriers(&barriers);
        let labeled = Rc::new(kernel::Taquin { site, start, goal });
        Ok(Self { board, barriers, tiles: tiles.into(), labeled })
    }

    fn shortest_path(&self, cx: Cx) -> Result<Answer<Value>> {
        let slides = self.labeled.shortest(Want::One, cx.budget())?.next().transpose()?;
        Ok(Answer::of_complete_search(slides.map(|slides| self.path(slides).into())))
    }

    fn site(&self) -> &Site {
        &self.labeled.site
    }

    fn name_of(&self, cell: usize) -> Value {
        self.board.name_of(self.site().places[cell])
    }

    fn board_of(&self, labels: &[Label]) -> Board {
        let mut tiles = labels.iter().map(|&label| self.tiles[label as usize].clone());
        self.board.with_contents(|_| tiles.next().expect("each cell has a label"))
    }
}

impl Puzzle for Taquin {
    fn describe(&self) -> String {
        let taquin = format!("taquin on {} by {}", self.board.height(), self.board.width());
        match self.barriers.len() {
            0 => taquin,
            barriers => format!("{taquin} with {}", counted(barriers, "barrier")),
        }
    }

    fn panels(&self) -> Vec<Panel> {
        Panel::start_and_goal(self.board_of(&self.labeled.start), self.board_of(&self.labeled.goal))
    }

    fn abilities(&self) -> Abilities<'_> {
        Abilities {
            reasons: Some(self),
            counting: Some(self),
            symmetry: Some(self),
            methods: Some(self),
            states: Some(self),
            moves: Some(self),
            play: Some(self),
            hardest: Some(self),
            ..Abilities::default()
        }
    }

    fn solutions(self: Rc<Self>, cx: Cx) -> Result<Box<dyn ValueIter>> {
        let mut all = self.labeled.shortest(Want::All, cx.budget())?;
        Ok(iter_with(move |_| Ok(all.next().transpose()?.map(|slides| self.path(slides).into()))))
    }

    fn solve(self: Rc<Self>, cx: Cx) -> Result<Answer<Value>> {
        self.shortest_path(cx)
    }

    fn fault(&self, cx: Cx, answer: &Value) -> Result<Option<Proof>> {
        play::fault(self, cx, answer)
    }
}

impl Reasons for Taquin {
    fn obstacle(&self, _: Cx) -> Result<Option<Proof>> {
        Ok(self.labeled.obstacle().map(|obstacle| self.blaming_barriers(self.proof(obstacle))))
    }
}

impl Counting for Taquin {
    fn count(&self, cx: Cx, share: Share) -> Result<Portion> {
        Ok(self.labeled.count(share, cx.budget())?)
    }
}

impl Symmetric for Taquin {
    fn check_up_to(&self, up_to: UpTo) -> Result<()> {
        if up_to.reversal {
            Err(Error::new("a taquin's solution cannot be reversed, for it ends at the goal"))
        } else {
            Ok(())
        }
    }

    fn images(&self, _: Cx, solution: &Value, _: UpTo) -> Result<Vec<Value>> {
        let kernel::Taquin { site, start, goal } = &*self.labeled;
        let keeps = |map: &Vec<usize>| {
            (0..map.len()).all(|at| start[map[at]] == start[at] && goal[map[at]] == goal[at])
        };
        let image = |map: Vec<usize>| {
            let slides = play::moves_of::<Self>(solution).iter();
            Value::list(slides.flat_map(|slide| [map[slide.from], map[slide.to]]))
        };
        Ok(site.symmetries().into_iter().filter(keeps).map(image).collect())
    }
}

impl Methods for Taquin {
    fn solve_by(&self, cx: Cx, method: &Value) -> Result<Attempt> {
        let method = choice(method, &[("shortest", Method::Shortest), ("quick", Method::Quick)]);
        Ok(match method.map_err(|error| error.in_argument("method"))? {
            Method::Shortest => Attempt::Decided(self.shortest_path(cx)?),
            Method::Quick => match self.labeled.quick(cx.budget())? {
                Outcome::Found(slides) => Attempt::Decided(Answer::Found(self.path(slides).into())),
                Outcome::Exhausted => Attempt::Decided(Answer::Impossible),
                Outcome::GaveUp => Attempt::GaveUp,
            },
        })
    }
}

impl StateSpace for Taquin {
    fn explore(&self, cx: Cx, kind: Exploration) -> Result<Value> {
        let mut space = Slides::new(self.site());
        let start = Successors::one(&space.pack(&self.labeled.start));
        explore(kind, &mut space, start, cx.budget(), |space, state| {
            self.board_of(&space.labels(state).collect::<Vec<_>>()).into()
        })
    }
}

impl Moves for Taquin {
    fn replay(&self, cx: Cx, moves: &[Value]) -> Result<Path> {
        Ok(self.path(play::read_moves(self, cx, moves)?))
    }
}

impl Playable for Taquin {
    fn handling(&self) -> Handling {
        Handling::Tiles
    }

    fn quick_finish(&self, cx: Cx, moves: &[Value]) -> Result<Option<Vec<Value>>> {
        const MOST_CELLS_FOR_BEST: usize = 16;
        if self.board.shape().area() <= MOST_CELLS_FOR_BEST {
            return Ok(None);
        }
        let start = play::reached(self, cx, moves)?.labels;
        let rest = Self {
            labeled: kernel::Taquin { start, ..(*self.labeled).clone() }.into(),
            ..self.clone()
        };
        let Outcome::Found(slides) = rest.labeled.quick(cx.budget())? else { return Ok(None) };
        Ok(Some(rest.path(slides).steps().moves().collect()))
    }

    fn objection(&self, cx: Cx, moves: &[Value], step: &Value) -> Result<Option<String>> {
        play::objection(self, cx, moves, step)
    }

    fn distance(&self, cx: Cx) -> Result<Answer<Value>> {
        Ok(self.shortest_path(cx)?.cost())
    }

    fn legal_moves(&self, cx: Cx, moves: &[Value]) -> Result<Vec<Value>> {
        let state = play::reached(self, cx, moves)?;
        Ok(self.slides(&state).map(|slide| self.write_move(&state, &slide)).collect())
    }

    fn best_move(&self, cx: Cx, moves: &[Value]) -> Result<Answer<Value>> {
        let state = play::reached(self, cx, moves)?;
        let rest = kernel::Taquin { start: state.labels.clone(), ..(*self.labeled).clone() };
        let slides = rest.shortest(Want::One, cx.budget())?.next().transpose()?;
        let first = slides.and_then(|slides| slides.first().copied());
        Ok(Answer::of_complete_search(first.map(|slide| self.write_move(&state, &slide))))
    }
}

impl Hardest for Taquin {
    fn hardest(&self, cx: Cx) -> Result<Answer<Value>> {
        // Every move can be taken back, so the way from the goal is as long as the way to it.
        let kernel::Taquin { site, start, goal } = &*self.labeled;
        let mut space = Slides::new(site);
        let [start, goal] = [start, goal].map(|labels| space.pack(labels));
        let explored = search::explore(&mut space, Successors::one(&goal), cx.budget(), |_, _| ())?;
        if !explored.states().any(|state| state == start) {
            return Ok(Answer::Impossible);
        }
        let farthest = explored.farthest().next().expect("a layer has a state");
        let start = space.labels(farthest).collect();
        let labeled = kernel::Taquin { start, ..(*self.labeled).clone() }.into();
        Self { labeled, ..self.clone() }.shortest_path(cx)
    }
}
