//! A move is written `[from, to]`. It is judged on the board itself, without the solver's table of
//! jumps.

use super::{PEG, Solitaire, pegs_on};
use crate::kernels::moves::solitaire::{Jump, Position};
use crate::puzzles::moves::play::{Rules, Ruling};
use crate::render::grid::table;
use crate::report::{Result, counted};
use crate::value::{Cx, Value, brief};

impl Solitaire {
    fn read_jump(&self, written: &Value) -> Ruling<Jump> {
        let layout = self.layout();
        let form = "a jump is two cells, `[from, to]`";
        let Some([from, to]) = written.as_list() else { return Err(form.to_owned()) };
        let cell = |name| {
            let found = self.board.find(name).map_err(|_| form)?;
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
}

impl Rules for Solitaire {
    type State = Position;
    type Move = Jump;

    fn start(&self) -> Position {
        self.game.start.clone()
    }

    fn judge(&self, _: Cx, pegs: &Position, written: &Value) -> Result<Ruling<Jump>> {
        let name = |hole| brief(&self.name_of(hole));
        let jump = match self.read_jump(written) {
            Ok(jump) => jump,
            illegal => return Ok(illegal),
        };
        let why = if !pegs[jump.from] {
            format!("there is no peg on {}", name(jump.from))
        } else if pegs[jump.to] {
            format!("{} is not empty", name(jump.to))
        } else if let Some(&hole) = jump.over.iter().find(|&&hole| !pegs[hole]) {
            format!("there is no peg on {} to jump over", name(hole))
        } else {
            return Ok(Ok(jump));
        };
        Ok(Err(why))
    }

    fn apply(&self, pegs: &mut Position, jump: &Jump) {
        for hole in jump.emptied() {
            pegs[hole] = false;
        }
        pegs[jump.to] = true;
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

    fn write_move(&self, _: &Position, jump: &Jump) -> Value {
        [self.name_of(jump.from), self.name_of(jump.to)].into()
    }

    fn move_between(&self, before: &Position, after: &Position) -> Option<Value> {
        let holes = || 0..before.len();
        let to = holes().find(|&hole| after[hole] && !before[hole])?;
        // The holes of a line are numbered in order, so the jumper came from the one farthest in
        // number.
        let emptied = holes().filter(|&hole| before[hole] && !after[hole]);
        let from = emptied.max_by_key(|hole| hole.abs_diff(to))?;
        Some([self.name_of(from), self.name_of(to)].into())
    }

    fn show(&self, jumps: &[Jump]) -> Result<String> {
        let name = |hole| brief(&self.name_of(hole));
        let row = |(number, jump): (usize, &Jump)| {
            vec![number.to_string(), format!("{} -> {}", name(jump.from), name(jump.to))]
        };
        if jumps.is_empty() {
            return Ok("no jumps".to_owned());
        }
        let rows: Vec<_> = (1..).zip(jumps).map(row).collect();
        Ok(table(&rows))
    }
}
