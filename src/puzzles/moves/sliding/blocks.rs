//! Reads the blocks of a sliding puzzle, and its goal.

use crate::kernels::moves::sliding::{Block, MOST_PLACES};
use crate::math::connectivity;
use crate::math::lattice::Step;
use crate::math::sorting::StableSort;
use crate::render::pieces::pieces_of;
use crate::report::{Error, Result, fail};
use crate::value::{Board, Value, brief};

/// A block as it lies on a board.
pub struct Placed {
    pub label: Value,
    pub anchor: u8,
    pub block: Block,
}

/// Each free to slide every way. The board has at most `MOST_PLACES`.
pub fn found_on(board: &Board) -> Vec<Placed> {
    let placed = |cells: Vec<u32>| {
        let steps = board.shape().lattice.steps().to_vec();
        let block = Block { form: board.shape().form_of(&cells), steps, goal: None };
        Placed { label: board.contents()[cells[0] as usize].clone(), anchor: cells[0] as u8, block }
    };
    pieces_of(board.contents()).into_iter().map(placed).collect()
}

fn check_whole(board: &Board) -> Result<()> {
    let neighbors = board.shape().neighbor_lists();
    for cells in pieces_of(board.contents()) {
        let label = &board.contents()[cells[0] as usize];
        let parts = connectivity::pieces(&neighbors, |cell| board.contents()[cell] == *label);
        if let [one, other, ..] = &parts[..] {
            let [one, other] = [one, other].map(|part| brief(&board.name_of(part[0] as usize)));
            let name = brief(label);
            fail!("the block {name} is in {} parts: {one} is not joined to {other}", parts.len();
                "give each block a label of its own; write `.` for an empty cell and `#` for a \
                 wall");
        }
    }
    Ok(())
}

fn read_start(board: &Board, is_lengthwise: bool) -> Result<Vec<Placed>> {
    if board.contents().len() > MOST_PLACES {
        let size = format!("{} by {}", board.height(), board.width());
        fail!("a sliding puzzle has at most {MOST_PLACES} cells, and this is {size}");
    }
    check_whole(board)?;
    if board.shape().cells().all(|cell| !board.contents()[cell].is_none()) {
        fail!("this board has no empty cell"; "write `.` for one, or `none` in a list of rows");
    }
    let mut blocks = found_on(board);
    if !is_lengthwise {
        return Ok(blocks);
    }
    for Placed { label, block, .. } in &mut blocks {
        let is_along = |&(down, right): &Step| {
            (0..).zip(&block.form).all(|(times, &offset)| offset == (times * down, times * right))
        };
        let Some((down, right)) = block.form.get(1).copied().filter(is_along) else {
            let name = brief(label);
            fail!("the block {name} is no straight bar, so it has no length to slide along";
                "with `lengthwise: true` each block has two cells or more in a line; a wall is \
                 `#`");
        };
        block.steps = vec![(-down, -right), (down, right)];
    }
    Ok(blocks)
}

fn set_goals(board: &Board, blocks: &mut [Placed], goal: &Board) -> Result<()> {
    board.check_lattice_of_goal(goal)?;
    if (goal.height(), goal.width()) != (board.height(), board.width()) {
        fail!(
            "the goal is {} by {}, and the start is {} by {}",
            goal.height(),
            goal.width(),
            board.height(),
            board.width()
        );
    }
    if let Some(cell) = board.shape().cells().find(|&cell| goal.get(cell).is_none()) {
        fail!("the start has a cell {}, and the goal has none", brief(&board.name_of(cell));
            "write `.` where anything may stand");
    }
    let wanted = found_on(goal);
    if wanted.is_empty() {
        fail!("the goal names no block"; "write a block's label where it is to end");
    }
    for Placed { label, anchor, block } in wanted {
        let name = brief(&label);
        let Some(own) = blocks.iter_mut().find(|placed| placed.label == label) else {
            fail!("the start has no block {name}"; "write `.` where anything may stand");
        };
        if own.block.form != block.form {
            fail!("the block {name} has another shape in the goal than at the start";
                "a block slides without turning, and the goal shows all its cells");
        }
        if block.cells(board.shape(), anchor.into()).is_none() {
            fail!("the goal has the block {name} where the start has a wall");
        }
        own.block.goal = Some(anchor);
    }
    Ok(())
}

/// With those that are alike side by side.
pub fn read(board: &Board, goal: &Board, is_lengthwise: bool) -> Result<Vec<Placed>> {
    let blame = |parameter| move |error: Error| error.in_argument(parameter);
    let mut blocks = read_start(board, is_lengthwise).map_err(blame("board"))?;
    set_goals(board, &mut blocks, goal).map_err(blame("goal"))?;
    blocks.stable_sort_by(|a, b| a.block.cmp(&b.block));
    Ok(blocks)
}
