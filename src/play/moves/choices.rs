//! The legal moves of a position, each with its words and with what a hand does to make it.

use crate::kernels::routes::walk::{Move, ends_of};
use crate::math::lattice::Step;
use crate::play::position::{cell_name, word};
use crate::play::scene::Place;
use crate::puzzles::{Handling, Playable};
use crate::report::{Result, listed};
use crate::value::{Board, Cx, DrawnOn, Network, Path, Value};

#[derive(Default)]
pub struct Choice {
    /// As `replay` takes it.
    pub step: Value,
    pub label: String,
    /// One of these is picked first, unless there are none.
    pub from: Vec<Place>,
    /// A pick of one of these makes the move. With none, it needs a button.
    pub to: Vec<Place>,
    /// The arrow key that makes it.
    pub push: Option<Step>,
    /// What a block's move adds to the number of each of its cells.
    pub shift: Option<isize>,
}

/// The words for any move of such a puzzle, where they need no position.
pub fn label(handling: &Handling, step: &Value) -> String {
    let parts = || step.as_list().unwrap_or(&[]).iter().map(word).collect::<Vec<_>>();
    match (handling, step) {
        (Handling::Pegs, _) => parts().join(" to "),
        (Handling::Blocks, _) => parts().join(" "),
        (Handling::Rings { .. }, Value::Int(ring)) => format!("ring {ring}"),
        (Handling::Rings { .. }, _) => "rings 1 and 2".to_owned(),
        (Handling::Boat, Value::Map(trip)) => {
            let words = trip.values().map(|part| match part {
                Value::List(_) => label(handling, part),
                _ => format!("to the {}", word(part)),
            });
            words.collect::<Vec<_>>().join(" ")
        }
        (Handling::Boat, _) => listed(parts(), "and"),
        _ => word(step),
    }
}

/// The arrow that points from one cell to another in its row or column.
fn arrow(board: &Board, from: Place, to: Place) -> Option<Step> {
    let [from, to] = [from, to].map(|cell| board.shape().position(cell));
    let step = (to.0.cmp(&from.0) as i32, to.1.cmp(&from.1) as i32);
    (!board.shape().is_hexagonal() && step.0.abs() + step.1.abs() == 1).then_some(step)
}

fn cell(board: &Board, name: &Value) -> Option<Place> {
    board.find(name).ok().flatten()
}

fn cells_where(board: &Board, test: impl Fn(Place, &Value) -> bool) -> Vec<Place> {
    board.shape().cells().filter(|&cell| test(cell, &board.contents()[cell])).collect()
}

pub fn choices(cx: Cx, rules: &dyn Playable, made: &[Value], path: &Path) -> Result<Vec<Choice>> {
    let handling = rules.handling();
    let state = path.last_state();
    let by_state = matches!(handling, Handling::Tiles | Handling::Blocks | Handling::Own { .. });
    let successors = if by_state {
        rules.successors(cx, made)?
    } else {
        rules.legal_moves(cx, made)?.into_iter().map(|step| (step, Value::None)).collect()
    };
    let drawn_on = path.steps().drawn_on();
    let choice = |(step, after): (Value, Value)| {
        let plain = Choice { label: label(&handling, &step), step, ..Choice::default() };
        match (&handling, &drawn_on, &state, &after) {
            (_, DrawnOn::Board(board), ..) => on_route(plain, board, &state, &handling),
            (_, DrawnOn::Graph(network), ..) => {
                Choice { to: Vec::from_iter(network.find(&plain.step)), ..plain }
            }
            (_, DrawnOn::Edges(network), ..) => along_edge(plain, network),
            (Handling::Pegs, _, Value::Board(board), _) => jump(plain, board),
            (Handling::Rings { .. }, ..) if let Value::Int(ring) = plain.step => {
                Choice { to: vec![ring as usize - 1], ..plain }
            }
            (Handling::Blocks, _, Value::Board(before), Value::Board(after)) => {
                block_slide(plain, before, after)
            }
            (.., Value::Board(before), Value::Board(after)) if before.shape() == after.shape() => {
                change_of_board(plain, before, after, &handling)
            }
            _ => plain,
        }
    };
    let mut choices: Vec<_> = successors.into_iter().map(choice).collect();
    if matches!(drawn_on, DrawnOn::Edges(_)) {
        // A loop is the same either way round.
        choices.dedup_by(|later, earlier| later.label == earlier.label);
        // Where every edge starts at one vertex, that need not be picked.
        if choices.iter().all(|it| it.from == choices[0].from) {
            for choice in &mut choices {
                choice.from.clear();
            }
        }
    }
    Ok(choices)
}

fn on_route(plain: Choice, board: &Board, here: &Value, handling: &Handling) -> Choice {
    let Some((from, to)) = cell(board, here).zip(cell(board, &plain.step)) else { return plain };
    let is_step = board.shape().neighbors(from).any(|near| near == to);
    let is_walk = is_step && matches!(handling, Handling::Maze { .. });
    Choice { to: vec![to], push: arrow(board, from, to).filter(|_| is_walk), ..plain }
}

fn along_edge(plain: Choice, network: &Network) -> Choice {
    let Value::Int(number) = plain.step else { return plain };
    let ends = ends_of(network.graph(), number as Move).map(|end| end as Place);
    let [from, to] = ends.map(|end| word(network.name_of(end)));
    let is_parallel = |edge: &&[u32; 2]| ends.iter().all(|&end| edge.contains(&(end as u32)));
    let label = match network.graph().edges.iter().filter(is_parallel).count() {
        2.. if ends[0] != ends[1] => format!("{from} to {to} by edge {}", number.unsigned_abs()),
        _ => format!("{from} to {to}"),
    };
    Choice { label, from: vec![ends[0]], to: vec![ends[1]], ..plain }
}

/// A chain of jumps is made one jump at a time, so only its first is picked.
fn jump(plain: Choice, board: &Board) -> Choice {
    let stops = plain.step.as_list().unwrap_or(&[]).iter();
    let stops: Vec<_> = stops.filter_map(|stop| cell(board, stop)).collect();
    let [from, to, ..] = stops[..] else { return plain };
    Choice { from: vec![from], to: vec![to], push: arrow(board, from, to), ..plain }
}

fn block_slide(plain: Choice, before: &Board, after: &Board) -> Choice {
    let Some([block, ways @ ..]) = plain.step.as_list() else { return plain };
    let [from, mut to] = [before, after].map(|board| cells_where(board, |_, held| held == block));
    let push = arrow(before, from[0], to[0]).filter(|_| ways.len() == 1);
    let shift = Some(to[0] as isize - from[0] as isize);
    to.retain(|cell| !from.contains(cell));
    Choice { from, to, push, shift, ..plain }
}

/// What was picked is read from how the board changes, unless the move is named by a cell.
fn change_of_board(plain: Choice, before: &Board, after: &Board, handling: &Handling) -> Choice {
    let changed = cells_where(before, |cell, held| *held != after.contents()[cell]);
    let emptied = cells_where(after, |cell, held| held.is_none() && changed.contains(&cell));
    let filled = cells_where(before, |cell, held| held.is_none() && changed.contains(&cell));
    if let (Handling::Tiles, &[from], &[to]) = (handling, &emptied[..], &filled[..]) {
        let push = arrow(before, from, to);
        // With one gap, a tile has only one way to go.
        return match cells_where(before, |_, held| held.is_none()).len() {
            1 => Choice { to: emptied, push, ..plain },
            _ => Choice { from: emptied, to: filled, push, ..plain },
        };
    }
    if let Some(named) = cell(before, &plain.step) {
        return Choice { to: vec![named], ..plain };
    }
    let name = |&cell: &Place| cell_name(before, cell);
    let names = |cells: &[Place]| listed(cells.iter().map(name), "and");
    let (from, to, words) = match (&emptied[..], &filled[..], &changed[..]) {
        ([], [], [_, _]) => {
            (changed.clone(), changed.clone(), format!("change {}", names(&changed)))
        }
        ([], [], _) => (Vec::new(), changed.clone(), format!("change {}", names(&changed))),
        ([], [only], _) if changed.len() == 1 => (
            Vec::new(),
            filled.clone(),
            format!("{} on {}", word(&after.contents()[*only]), name(only)),
        ),
        ([], ..) => (Vec::new(), filled.clone(), format!("fill {}", names(&filled))),
        (_, [], _) => (Vec::new(), emptied.clone(), format!("empty {}", names(&emptied))),
        _ => {
            (emptied.clone(), filled.clone(), format!("{} to {}", names(&emptied), names(&filled)))
        }
    };
    let is_unnamed = matches!(plain.step, Value::Board(_));
    Choice { from, to, label: if is_unnamed { words } else { plain.label }, ..plain }
}
