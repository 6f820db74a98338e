//! Peg solitaire: any board, start, goal and kind of jump.

mod reasons;
mod reduce;
mod rules;

use std::cell::OnceCell;
use std::rc::Rc;

pub use reduce::reduce;

use super::play::{self, Rules};
use crate::kernels::moves::Metric;
use crate::kernels::moves::solitaire::{Game, Jumps, Layout, MAX_HOLES, Position, Rule, Verdict};
use crate::kernels::search::{Successors, Want};
use crate::kernels::share::{Portion, Share};
use crate::limits::get_or_try_init;
use crate::puzzles::exploration::{explore, summary};
use crate::puzzles::{
    Abilities, Answer, Count, Counting, Exploration, Handling, Hardest, Moves, Playable, Proof,
    Puzzle, Reasons, StateSpace, Symmetric, UpTo,
};
use crate::report::{Error, Result, counted, fail};
use crate::value::style::{Panel, Style};
use crate::value::{Board, Cx, Path, Value, ValueIter, brief, expected, iter_with};

pub const PEG: &str = "o";
const MOST_STEPS: usize = 16;
const LONGEST_STEP: u64 = 1000;
const MOST_PLACES: usize = 10_000;

#[derive(Clone)]
pub struct Solitaire {
    board: Rc<Board>,
    game: Rc<Game>,
    metric: Metric,
    /// Kept because `explain` asks for a solution and then for the reason that there is none.
    verdict: Rc<OnceCell<Verdict>>,
}

/// Reads the arguments `order:` and `steps:`.
pub fn rule(board: &Board, order: Option<u64>, steps: Option<Vec<[i64; 2]>>) -> Result<Rule> {
    let mut rule = Rule::along(board.shape().lattice);
    let order = order.unwrap_or(rule.order as u64);
    if !(1..MAX_HOLES as u64).contains(&order) {
        let wanted = format!("the number of pegs that a jump takes, from 1 to {}", MAX_HOLES - 1);
        return Err(expected(&wanted, &order.into()).in_argument("order"));
    }
    rule.order = order as usize;
    let Some(steps) = steps else { return Ok(rule) };
    let refuse =
        |error: Error| error.hint("the usual steps are `[[0, 1], [1, 0]]`").in_argument("steps");
    if !(1..=MOST_STEPS).contains(&steps.len()) {
        let message = format!("expected from 1 to {MOST_STEPS} steps, found {}", steps.len());
        return Err(refuse(Error::new(message)));
    }
    let is_step = |[down, right]: [i64; 2]| {
        (1..=LONGEST_STEP).contains(&down.unsigned_abs().max(right.unsigned_abs()))
    };
    if let Some(&odd) = steps.iter().find(|&&step| !is_step(step)) {
        return Err(refuse(expected(&format!("a step of 1 to {LONGEST_STEP} cells"), &odd.into())));
    }
    let steps = steps.iter().map(|&[down, right]| (down as i32, right as i32)).collect();
    Ok(Rule { steps, ..rule })
}

/// Whether each cell holds a peg.
fn pegs_on(board: &Board) -> Result<Position> {
    let read = |cell: usize| match &board.contents()[cell] {
        Value::None => Ok(false),
        peg if peg.as_str() == Some(PEG) => Ok(true),
        other => fail!("{} holds {}, which is no peg", brief(&board.name_of(cell)), brief(other);
            "write `o` for a peg, `.` for an empty hole and `#` where there is no hole"),
    };
    board.shape().cells().map(read).collect()
}

fn read_start(board: &Board) -> Result<Position> {
    if board.contents().len() > MOST_PLACES || !(1..=MAX_HOLES).contains(&board.shape().area()) {
        fail!(
            "a solitaire board has from 1 to {MAX_HOLES} holes, within a rectangle of at most \
             10,000 cells"
        );
    }
    pegs_on(board)
}

fn no_cell(wanted: &str, found: &Value) -> Error {
    let hint = matches!(found, Value::Int(0..=88))
        .then(|| format!("in Lucas's notation, write `from_lucas({})`", brief(found)));
    expected(wanted, found).maybe_hint(hint)
}

fn read_goals(board: &Board, layout: &Layout, goal: Option<Value>) -> Result<Vec<Position>> {
    Ok(match goal {
        None => (0..layout.holes()).map(|hole| layout.lone_peg(hole)).collect(),
        Some(Value::Board(goal)) if goal.shape() == board.shape() => vec![pegs_on(&goal)?],
        Some(Value::Board(goal)) => {
            board.check_lattice_of_goal(&goal)?;
            fail!("the goal has another shape than the start";
                "both need the same rows and columns, with `#` in the same places")
        }
        Some(cell) if board.find(&cell).is_ok() => {
            vec![layout.lone_peg(layout.hole(board.cell(&cell)?))]
        }
        Some(other) => return Err(no_cell("a cell for the last peg, or a board", &other)),
    })
}

impl Solitaire {
    pub fn new(
        board: Rc<Board>,
        hole: Option<Value>,
        goal: Option<Value>,
        rule: Rule,
        metric: Metric,
    ) -> Result<Self> {
        let mut start = read_start(&board).map_err(|error| error.in_argument("board"))?;
        let layout = Layout::new((**board.shape()).clone(), rule);
        if let Some(hole) = hole {
            if !start.contains(&true) {
                let error = Error::new("this board has no peg to take out")
                    .hint("`filled(b, \"o\")` fills it with pegs");
                return Err(error.in_argument("board"));
            }
            if board.find(&hole).is_err() {
                return Err(no_cell("one cell, such as [4, 4]", &hole).in_argument("hole"));
            }
            let cell = board.cell(&hole).map_err(|error| error.in_argument("hole"))?;
            start[layout.hole(cell)] = false;
        }
        let goals = read_goals(&board, &layout, goal).map_err(|error| error.in_argument("goal"))?;
        let board = Rc::new(Rc::unwrap_or_clone(board).styled(Style::Pegs));
        Ok(Self {
            board,
            game: Game { layout, start, goals }.into(),
            metric,
            verdict: Rc::default(),
        })
    }

    fn layout(&self) -> &Layout {
        &self.game.layout
    }

    fn name_of(&self, hole: usize) -> Value {
        self.board.name_of(self.layout().cells[hole])
    }

    /// The board with a mark on some of its holes.
    fn marked(&self, holes: &[bool], mark: &str) -> Board {
        self.board.with_contents(|cell| holes[self.layout().hole(cell)].then_some(mark).into())
    }

    fn verdict(&self, cx: Cx) -> Result<&Verdict> {
        Ok(get_or_try_init(&self.verdict, || self.game.solve(cx.budget()))?)
    }

    fn jumps_of(&self, chain: &[usize]) -> rules::Jumps {
        chain.iter().map(|&jump| self.layout().jumps[jump].clone()).collect()
    }

    /// Each chain is a move.
    fn path_of<C: AsRef<[usize]>>(&self, chains: impl IntoIterator<Item = C>) -> Value {
        self.path(chains.into_iter().map(|chain| self.jumps_of(chain.as_ref())).collect()).into()
    }

    fn starting_at(&self, start: Position) -> Rc<Self> {
        let game = Game { start, ..(*self.game).clone() }.into();
        Rc::new(Self { game, verdict: Rc::default(), ..self.clone() })
    }
}

impl Puzzle for Solitaire {
    fn describe(&self) -> String {
        format!("solitaire on {}", counted(self.layout().holes(), "hole"))
    }

    fn panels(&self) -> Vec<Panel> {
        let start = self.write_state(&self.game.start);
        match &self.game.goals[..] {
            [goal] => Panel::start_and_goal(start, self.write_state(goal)),
            _ => vec![Panel::of(start)],
        }
    }

    fn abilities(&self) -> Abilities<'_> {
        Abilities {
            reasons: Some(self),
            counting: Some(self),
            symmetry: Some(self),
            states: Some(self),
            moves: Some(self),
            play: Some(self),
            hardest: Some(self),
            ..Abilities::default()
        }
    }

    fn solutions(self: Rc<Self>, cx: Cx) -> Result<Box<dyn ValueIter>> {
        if self.metric == Metric::Step {
            let mut games = self.game.list(cx.budget())?;
            let path = move |jumps: Vec<_>| self.path_of(jumps.chunks(1));
            return Ok(iter_with(move |_| Ok(games.next().transpose()?.map(&path))));
        }
        let chains = self.game.chains(cx.budget())?;
        let mut routes = chains.shortest(Want::All)?;
        Ok(iter_with(move |_| {
            routes.next().map(|route| Ok(self.path_of(chains.chains(&route)?))).transpose()
        }))
    }

    fn solve(self: Rc<Self>, cx: Cx) -> Result<Answer<Value>> {
        let Ok(jumps) = self.verdict(cx)? else { return Ok(Answer::Impossible) };
        if self.metric == Metric::Step {
            return Ok(Answer::Found(self.path_of(jumps.chunks(1))));
        }
        let chains = self.game.chains(cx.budget())?;
        let route = chains.shortest(Want::One)?.next().expect("the game can be won");
        Ok(Answer::Found(self.path_of(chains.chains(&route)?)))
    }

    fn fault(&self, cx: Cx, answer: &Value) -> Result<Option<Proof>> {
        play::fault(self, cx, answer)
    }
}

impl Reasons for Solitaire {
    fn exhausted(&self, cx: Cx) -> Result<Proof> {
        self.proof(self.verdict(cx)?.as_ref().err())
    }
}

impl Counting for Solitaire {
    fn count(&self, cx: Cx, share: Share) -> Result<Portion> {
        Ok(share.undivided(|| match self.metric {
            Metric::Step => self.game.count(cx.budget()),
            Metric::Move => self.game.chains(cx.budget())?.shortest(Want::All)?.total(cx.budget()),
        })?)
    }
}

impl Symmetric for Solitaire {
    fn check_up_to(&self, up_to: UpTo) -> Result<()> {
        if up_to.reversal {
            fail!("a game of solitaire cannot be reversed";
                "`reciprocal_game` plays it with pegs and holes exchanged");
        }
        Ok(())
    }

    fn images(&self, _: Cx, solution: &Value, _: UpTo) -> Result<Vec<Value>> {
        let jumps = play::moves_of::<Self>(solution);
        let image = |map: Vec<usize>| {
            Value::list(jumps.iter().flatten().flat_map(|jump| [map[jump.from], map[jump.to]]))
        };
        Ok(self.game.symmetries().into_iter().map(image).collect())
    }

    fn count_classes(&self, cx: Cx, _: UpTo, share: Share) -> Result<Count> {
        if self.metric == Metric::Move {
            return Ok(Count::NeedsListing);
        }
        Ok(Count::Known(share.undivided(|| self.game.count_classes(cx.budget()))?))
    }
}

impl StateSpace for Solitaire {
    fn explore(&self, cx: Cx, kind: Exploration) -> Result<Value> {
        if kind == Exploration::Layers && self.metric == Metric::Step {
            let explored = self.game.explore(cx.budget())?;
            let cells = explored.farthest.len().saturating_mul(self.board.contents().len());
            cx.budget().reserve_items::<Value>(cells)?;
            let farthest = explored.farthest.iter().map(|pegs| self.write_state(pegs));
            return Ok(summary(explored.layers, Value::list(farthest)));
        }
        let mut space = Jumps::new(self.layout(), self.metric);
        let start = Successors::one(&space.pack(&self.game.start));
        explore(kind, &mut space, start, cx.budget(), |space, state| {
            self.write_state(&space.unpack(state))
        })
    }
}

impl Moves for Solitaire {
    fn replay(&self, cx: Cx, moves: &[Value]) -> Result<Path> {
        Ok(self.path(play::read_moves(self, cx, moves)?))
    }
}

impl Playable for Solitaire {
    fn handling(&self) -> Handling {
        Handling::Pegs
    }

    fn objection(&self, cx: Cx, moves: &[Value], step: &Value) -> Result<Option<String>> {
        play::objection(self, cx, moves, step)
    }

    fn distance(&self, cx: Cx) -> Result<Answer<Value>> {
        Ok(Rc::new(self.clone()).solve(cx)?.cost())
    }

    fn legal_moves(&self, cx: Cx, moves: &[Value]) -> Result<Vec<Value>> {
        let state = play::reached(self, cx, moves)?;
        let mut legal = Vec::new();
        self.layout().each_move(&state, self.metric, &mut |chain, _| {
            legal.push(self.write_move(&state, &self.jumps_of(chain)));
            cx.budget().check()
        })?;
        Ok(legal)
    }

    fn best_move(&self, cx: Cx, moves: &[Value]) -> Result<Answer<Value>> {
        Ok(self.starting_at(play::reached(self, cx, moves)?).solve(cx)?.first_move())
    }
}

impl Hardest for Solitaire {
    fn hardest(&self, cx: Cx) -> Result<Answer<Value>> {
        // Each jump brings the end nearer, so by jumps the start is the farthest.
        if self.metric == Metric::Step {
            return Rc::new(self.clone()).solve(cx);
        }
        match self.game.chains(cx.budget())?.farthest()? {
            Some(start) => self.starting_at(start).solve(cx),
            None => Ok(Answer::Impossible),
        }
    }
}
