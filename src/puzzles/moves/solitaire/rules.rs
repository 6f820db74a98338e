//! A move is written `[from, to]`, or for several jumps as all the holes that the peg stands on. It
//! is judged on the board itself, without the solver's table of jumps.

use smallvec::SmallVec;

use super::{PEG, Solitaire, pegs_on};
use crate::kernels::moves::Metric;
use crate::kernels::moves::solitaire::{Jump, Position};
use crate::limits;
use crate::puzzles::moves::play::{Rules, Ruling};
use crate::render::grid::table;
use crate::report::{Result, counted};
use crate::value::{Cx, Value, brief};

/// Those of one peg in a row; there is at least one.
pub type Jumps = SmallVec<[Jump; 1]>;

const FORM: &str = "a jump is two cells, `[from, to]`";

impl Solitaire {
    fn read_jump(&self, [from, to]: &[Value; 2]) -> Ruling<Jump> {
        let layout = self.layout();
        let cell = |name| {
            let found = self.board.find(name).map_err(|_| FORM)?;
            found.ok_or(format!("there is no hole {}", brief(name)))
        };
        let from = cell(from)?;
        let to = cell(to)?;
        let order = layout.rule.order;
        for step in layout.rule.directions() {
            let line = std::iter::successors(Some(from), |&cell| layout.shape.step(cell, step));
            let line: Vec<usize> = line.take(order + 2).map(|cell| layout.hole(cell)).collect();
            if line.get(order + 1) == Some(&layout.hole(to)) {
                return Ok(Jump {
                    from: line[0],
                    over: line[1..=order].to_vec(),
                    to: line[order + 1],
                });
            }
        }
        let holes = counted(order, "hole");
        Err(format!("a peg jumps along a line of the board, over exactly {holes}"))
    }

    fn judge_jump(&self, pegs: &Position, cells: &[Value; 2]) -> Ruling<Jump> {
        let name = |hole| brief(&self.name_of(hole));
        let jump = self.read_jump(cells)?;
        if !pegs[jump.from] {
            Err(format!("there is no peg on {}", name(jump.from)))
        } else if pegs[jump.to] {
            Err(format!("{} is not empty", name(jump.to)))
        } else if let Some(&hole) = jump.over.iter().find(|&&hole| !pegs[hole]) {
            Err(format!("there is no peg on {} to jump over", name(hole)))
        } else {
            Ok(jump)
        }
    }

    fn judge_jumps(&self, pegs: &Position, written: &Value) -> Ruling<Jumps> {
        let cells = written.as_list().filter(|cells| cells.len() >= 2).ok_or(FORM)?;
        if cells.len() > 2 && self.metric == Metric::Step {
            return Err(format!("{FORM}; `metric: \"move\"` makes one move of several"));
        }
        let mut pegs = pegs.clone();
        let mut jumps = Jumps::new();
        for pair in cells.array_windows() {
            let jump = self.judge_jump(&pegs, pair)?;
            pegs = jump.after(&pegs);
            jumps.push(jump);
        }
        Ok(jumps)
    }

    /// The holes that the peg stands on.
    fn stops(&self, jumps: &Jumps) -> impl Iterator<Item = Value> {
        let holes = [jumps[0].from].into_iter().chain(jumps.iter().map(|jump| jump.to));
        holes.map(|hole| self.name_of(hole))
    }

    /// A chain of jumps that leads from one position to another.
    fn chain_between(&self, before: &Position, after: &Position) -> Option<Value> {
        let mut found = None;
        // The first such chain ends the search. So does a stop, which the caller checks for.
        let _ = self.layout().each_move(before, Metric::Move, &mut |chain, reached| {
            limits::spend(reached.len()).map_err(drop)?;
            if reached == after {
                found = Some(self.jumps_of(chain));
                return Err(());
            }
            Ok(())
        });
        found.map(|jumps| Value::list(self.stops(&jumps)))
    }
}

impl Rules for Solitaire {
    type State = Position;
    type Move = Jumps;

    fn start(&self) -> Position {
        self.game.start.clone()
    }

    fn judge(&self, _: Cx, pegs: &Position, written: &Value) -> Result<Ruling<Jumps>> {
        Ok(self.judge_jumps(pegs, written))
    }

    fn apply(&self, pegs: &mut Position, jumps: &Jumps) {
        for jump in jumps {
            for hole in jump.emptied() {
                pegs[hole] = false;
            }
            pegs[jump.to] = true;
        }
    }

    fn joined(&self, mut moves: Vec<Jumps>) -> Vec<Jumps> {
        moves.dedup_by(|later, earlier| {
            let goes_on =
                self.metric == Metric::Move && earlier[earlier.len() - 1].to == later[0].from;
            if goes_on {
                earlier.append(later);
            }
            goes_on
        });
        moves
    }

    fn parts(&self, jumps: &Jumps) -> Option<Vec<Jumps>> {
        Some(jumps.iter().map(|jump| [jump.clone()].into()).collect())
    }

    fn is_goal(&self, _: Cx, pegs: &Position) -> Result<bool> {
        Ok(self.game.goals.contains(pegs))
    }

    fn write_state(&self, pegs: &Position) -> Value {
        self.marked(pegs, PEG).into()
    }

    fn read_state(&self, written: &Value) -> Option<Position> {
        match written {
            Value::Board(board) if board.shape() == self.board.shape() => pegs_on(board).ok(),
            _ => None,
        }
    }

    fn write_move(&self, _: &Position, jumps: &Jumps) -> Value {
        Value::list(self.stops(jumps))
    }

    fn move_between(&self, before: &Position, after: &Position) -> Option<Value> {
        if self.metric == Metric::Move {
            return self.chain_between(before, after);
        }
        let holes = || 0..before.len();
        let to = holes().find(|&hole| after[hole] && !before[hole])?;
        // The holes of a line are numbered in order, so the jumper came from the one farthest in
        // number.
        let emptied = holes().filter(|&hole| before[hole] && !after[hole]);
        let from = emptied.max_by_key(|hole| hole.abs_diff(to))?;
        Some([self.name_of(from), self.name_of(to)].into())
    }

    fn show(&self, moves: &[Jumps]) -> Result<String> {
        let row = |(number, jumps): (usize, &Jumps)| {
            let stops: Vec<_> = self.stops(jumps).map(|cell| brief(&cell)).collect();
            vec![number.to_string(), stops.join(" -> ")]
        };
        if moves.is_empty() {
            return Ok("no jumps".to_owned());
        }
        let rows: Vec<_> = (1..).zip(moves).map(row).collect();
        Ok(table(&rows))
    }
}
