//! A path of boards as a loop that plays in a browser (SMIL). Anything else shows its first board.

use std::collections::BTreeMap;
use std::rc::Rc;

use svg::node::element::{Animate, AnimateTransform, Group};

use super::board::{CELL, centre, ground, piece};
use super::canvas::{ACCENT, Canvas, INK, Point, css, slab};
use super::within;
use crate::render::pieces::{Style, palette};
use crate::report::Result;
use crate::value::{Board, Value};

const SECONDS_PER_MOVE: f64 = 0.7;
/// In moves: the rest at each end, and the part of a move that is spent sliding.
const PAUSE: f64 = 2.0;
const SLIDE: f64 = 0.6;

/// Something that stands on the board for a stretch of frames.
struct Token<'a> {
    content: &'a Value,
    /// The frame in which it reaches each cell.
    stops: Vec<(usize, usize)>,
    gone_at: Option<usize>,
}

fn cells_by_content(board: &Board) -> BTreeMap<&Value, Vec<usize>> {
    let mut cells = BTreeMap::<_, Vec<_>>::new();
    for (cell, content) in
        board.contents().iter().enumerate().filter(|(_, content)| !content.is_none())
    {
        cells.entry(content).or_default().push(cell);
    }
    cells
}

/// Pairs the cells that held one content with those that now do: all together if they slid as a
/// block, and otherwise each new cell with the farthest that was left, which is where a jump
/// starts.
fn movements(
    board: &Board,
    before: &[usize],
    after: &[usize],
) -> Vec<(Option<usize>, Option<usize>)> {
    let shift =
        |(&from, &to): (&usize, &usize)| centre(board.shape(), to) - centre(board.shape(), from);
    let mut shifts = before.iter().zip(after).map(shift);
    if before.len() == after.len()
        && shifts.next().is_some_and(|first| shifts.all(|other| other == first))
    {
        return before
            .iter()
            .zip(after)
            .filter(|(from, to)| from != to)
            .map(|(&from, &to)| (Some(from), Some(to)))
            .collect();
    }
    let only_in = |cells: &[usize], others: &[usize]| {
        cells.iter().copied().filter(|cell| others.binary_search(cell).is_err()).collect::<Vec<_>>()
    };
    let (mut left, mut moves) = (only_in(before, after), Vec::new());
    for to in only_in(after, before) {
        let farthest =
            (0..left.len()).max_by_key(|&place| shift((&left[place], &to)).length() as u64);
        moves.push((
            farthest.filter(|_| before.len() >= after.len()).map(|place| left.remove(place)),
            Some(to),
        ));
    }
    moves.extend(left.into_iter().map(|from| (Some(from), None)));
    moves
}

fn tokens(boards: &[Rc<Board>]) -> Vec<Token<'_>> {
    let (mut tokens, mut before) = (Vec::<Token>::new(), BTreeMap::<_, Vec<_>>::new());
    let mut standing = vec![0; boards[0].contents().len()];
    for (frame, board) in boards.iter().enumerate() {
        let (mut after, stood) = (cells_by_content(board), standing.clone());
        before.keys().for_each(|content| _ = after.entry(*content).or_default());
        for (&content, cells) in &after {
            for (from, to) in
                movements(board, before.get(content).map_or(&[], Vec::as_slice), cells)
            {
                let token = from.map_or(tokens.len(), |from| stood[from]);
                tokens.extend(from.is_none().then(|| Token {
                    content,
                    stops: Vec::new(),
                    gone_at: None,
                }));
                match to {
                    Some(to) => {
                        tokens[token].stops.push((frame, to));
                        standing[to] = token;
                    }
                    None => tokens[token].gone_at = Some(frame),
                }
            }
        }
        before = after;
    }
    tokens
}

/// `None` unless the states are boards of one shape.
pub fn of_boards(states: &[Value]) -> Option<Result<Canvas>> {
    let boards = states
        .iter()
        .map(|state| if let Value::Board(board) = state { Some(board.clone()) } else { None });
    let boards = boards
        .collect::<Option<Vec<_>>>()
        .filter(|boards| boards.iter().all(|board| board.shape() == boards[0].shape()))?;
    Some(
        within(boards.first()?.contents().len(), 2500, "cells that move")
            .and_then(|()| animate(&boards)),
    )
}

fn animate(boards: &[Rc<Board>]) -> Result<Canvas> {
    let (shape, length) = (boards[0].shape(), (boards.len() - 1) as f64 + 2.0 * PAUSE);
    let fullest = boards
        .iter()
        .rev()
        .max_by_key(|board| board.contents().iter().filter(|content| !content.is_none()).count());
    let (style, duration) =
        (Style::of(fullest.unwrap_or(&boards[0])), format!("{:.1}s", length * SECONDS_PER_MOVE));
    let has_tiles = matches!(style, Style::Labels | Style::Regions(_));
    let color = |cell: usize| {
        if has_tiles {
            shape.present[cell].then_some([222, 218, 210])
        } else {
            style.color(&boards[0], cell)
        }
    };
    let mut canvas = ground(shape, color, |_, _| true)?;
    // `changes` are the frames at which a value is reached, after the first value.
    let timeline = |first: String, changes: &[(usize, String)]| {
        let (mut times, mut values) = (vec![0.0], vec![first]);
        for (frame, value) in changes {
            times.extend([PAUSE + *frame as f64 - SLIDE, PAUSE + *frame as f64]);
            values.extend([values[values.len() - 1].clone(), value.clone()]);
        }
        times.push(length);
        values.push(values[values.len() - 1].clone());
        (
            times.iter().map(|time| format!("{:.6}", time / length)).collect::<Vec<_>>().join(";"),
            values.join(";"),
        )
    };
    let (tokens, contents) = (tokens(boards), cells_by_content(&boards[0]));
    for Token { content, stops, gone_at } in &tokens {
        let (born, start) = (stops[0].0, centre(shape, stops[0].1).to_string());
        let mut group = Group::new().set("transform", format!("translate({start})"));
        if has_tiles {
            let color = if matches!(style, Style::Regions(_)) {
                palette(contents.range::<&Value, _>(..content).count())
            } else {
                palette(2)
            };
            let side = Point(CELL - 4.0, CELL - 4.0);
            group = group.add(slab(side * -0.5, side, &css(color)).set("rx", 6).set("stroke", INK));
        }
        group = group.add(piece(&style, content, Point::default()));
        if stops.len() > 1 {
            let (times, values) = timeline(
                start,
                &Vec::from_iter(
                    stops[1..]
                        .iter()
                        .map(|&(frame, cell)| (frame, centre(shape, cell).to_string())),
                ),
            );
            let slide =
                AnimateTransform::new().set("attributeName", "transform").set("type", "translate");
            group = group.add(
                slide
                    .set("keyTimes", times)
                    .set("values", values)
                    .set("dur", &*duration)
                    .set("repeatCount", "indefinite"),
            );
        }
        let fades: Vec<_> = Some((born, "1".to_owned()))
            .filter(|_| born > 0)
            .into_iter()
            .chain(gone_at.map(|frame| (frame, "0".to_owned())))
            .collect();
        if !fades.is_empty() {
            let (times, values) = timeline(u8::from(born == 0).to_string(), &fades);
            let fade = Animate::new()
                .set("attributeName", "opacity")
                .set("keyTimes", times)
                .set("values", values);
            group = group
                .set("opacity", u8::from(born == 0))
                .add(fade.set("dur", &*duration).set("repeatCount", "indefinite"));
        }
        canvas.add(group);
    }
    let (corner, width) = (Point(0.0, shape.height as f64 * CELL + 8.0), shape.width as f64 * CELL);
    let growth = Animate::new()
        .set("attributeName", "width")
        .set("values", format!("0;{width}"))
        .set("dur", duration)
        .set("repeatCount", "indefinite");
    canvas.add(slab(corner, Point(0.0, 3.0), ACCENT).add(growth));
    Ok(canvas)
}
