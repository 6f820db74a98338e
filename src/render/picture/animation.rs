//! A path of boards as a loop that plays in a browser (SMIL). Anything else shows its first board.

use std::collections::BTreeMap;
use std::rc::Rc;

use svg::node::element::{Animate, AnimateTransform, Group, Rectangle};

use super::board::{CELL, background, centre, piece};
use super::canvas::{ACCENT, Canvas, FOREGROUND, Point, css, rectangle};
use super::check_count;
use crate::math::grid::Shape;
use crate::render::pieces::{Color, Style, palette};
use crate::report::Result;
use crate::value::{Board, Value};

const SECONDS_PER_MOVE: f64 = 0.7;
/// In moves: the rest at each end, and the part of a move that is spent sliding.
const PAUSE: f64 = 2.0;
const SLIDE: f64 = 0.6;
const EMPTY_TRAY: Color = [222, 218, 210];

/// Something that stands on the board for a stretch of frames.
struct Token<'a> {
    content: &'a Value,
    /// Each frame in which it reaches a cell, with that cell. It appears at the first.
    stops: Vec<(usize, usize)>,
    gone_at: Option<usize>,
}

/// What becomes of one token between two frames, by cells.
enum Change {
    Appears(usize),
    Moves { from: usize, to: usize },
    Vanishes(usize),
}

fn cells_by_content(board: &Board) -> BTreeMap<&Value, Vec<usize>> {
    let mut cells = BTreeMap::<_, Vec<_>>::new();
    for (cell, content) in board.contents().iter().enumerate() {
        if !content.is_none() {
            cells.entry(content).or_default().push(cell);
        }
    }
    cells
}

/// Pairs the cells that held one content with those that now do: all together if they slid as a
/// block, and otherwise each new cell with the farthest that was left, which is where a jump
/// starts. Both lists are in order.
fn changes(shape: &Shape, before: &[usize], after: &[usize]) -> Vec<Change> {
    let shift = |from: usize, to: usize| centre(shape, to) - centre(shape, from);
    let pairs = || before.iter().copied().zip(after.iter().copied());
    let is_block = before.len() == after.len()
        && pairs().all(|(from, to)| shift(from, to) == shift(before[0], after[0]));
    if is_block {
        let moved = pairs().filter(|(from, to)| from != to);
        return moved.map(|(from, to)| Change::Moves { from, to }).collect();
    }
    let only_in = |cells: &[usize], others: &[usize]| -> Vec<usize> {
        cells.iter().copied().filter(|cell| others.binary_search(cell).is_err()).collect()
    };
    let has_grown = after.len() > before.len();
    let mut left = only_in(before, after);
    let mut changes = Vec::new();
    for to in only_in(after, before) {
        let farthest = (0..left.len()).max_by_key(|&place| shift(left[place], to).length() as u64);
        changes.push(match farthest {
            Some(place) if !has_grown => Change::Moves { from: left.remove(place), to },
            _ => Change::Appears(to),
        });
    }
    changes.extend(left.into_iter().map(Change::Vanishes));
    changes
}

fn tokens(boards: &[Rc<Board>]) -> Vec<Token<'_>> {
    let mut tokens = Vec::<Token>::new();
    let mut before = BTreeMap::<_, Vec<_>>::new();
    // The number of the token on each cell.
    let mut standing = vec![0; boards[0].contents().len()];
    for (frame, board) in boards.iter().enumerate() {
        // A token may move onto a cell that another leaves in the same frame.
        let stood = standing.clone();
        let mut after = cells_by_content(board);
        // A content that has left the board still has tokens to take away.
        for &content in before.keys() {
            after.entry(content).or_default();
        }
        for (&content, cells) in &after {
            let old_cells = before.get(content).map_or(&[][..], Vec::as_slice);
            for change in changes(board.shape(), old_cells, cells) {
                match change {
                    Change::Appears(cell) => {
                        standing[cell] = tokens.len();
                        tokens.push(Token { content, stops: vec![(frame, cell)], gone_at: None });
                    }
                    Change::Moves { from, to } => {
                        standing[to] = stood[from];
                        tokens[stood[from]].stops.push((frame, to));
                    }
                    Change::Vanishes(cell) => tokens[stood[cell]].gone_at = Some(frame),
                }
            }
        }
        before = after;
    }
    tokens
}

/// `None` unless the states are boards of one shape.
pub fn of_boards(states: &[Value]) -> Option<Result<Canvas>> {
    let mut boards = Vec::new();
    for state in states {
        let Value::Board(board) = state else { return None };
        boards.push(board.clone());
    }
    let shape = boards.first()?.shape();
    boards.iter().all(|board| board.shape() == shape).then(|| animate(&boards))
}

/// The loop that all the animations of a picture share.
struct Timeline {
    /// In moves, with the pauses.
    length: f64,
}

impl Timeline {
    fn duration(&self) -> String {
        format!("{:.1}s", self.length * SECONDS_PER_MOVE)
    }

    /// SMIL's `keyTimes` and `values`. `changes` are the frames at which later values are reached.
    fn key_frames(&self, first: String, changes: &[(usize, String)]) -> (String, String) {
        let mut times = vec![0.0];
        let mut values = vec![first.as_str()];
        let mut current = first.as_str();
        for (frame, value) in changes {
            // The old value is repeated, or the browser would glide all the way from the last
            // change.
            let arrival = PAUSE + *frame as f64;
            times.extend([arrival - SLIDE, arrival]);
            values.extend([current, value]);
            current = value;
        }
        times.push(self.length);
        values.push(current);
        let times: Vec<_> = times.iter().map(|time| format!("{:.6}", time / self.length)).collect();
        (times.join(";"), values.join(";"))
    }

    fn with_slides(&self, group: Group, shape: &Shape, token: &Token) -> Group {
        let position = |cell| centre(shape, cell).to_string();
        let (_, first_cell) = token.stops[0];
        let start = position(first_cell);
        let group = group.set("transform", format!("translate({start})"));
        let later = token.stops[1..].iter().map(|&(frame, cell)| (frame, position(cell)));
        let later: Vec<_> = later.collect();
        if later.is_empty() {
            return group;
        }
        let (times, values) = self.key_frames(start, &later);
        let slide = AnimateTransform::new()
            .set("attributeName", "transform")
            .set("type", "translate")
            .set("keyTimes", times)
            .set("values", values)
            .set("dur", self.duration())
            .set("repeatCount", "indefinite");
        group.add(slide)
    }

    fn with_fades(&self, group: Group, token: &Token) -> Group {
        let (first_frame, _) = token.stops[0];
        let mut fades = Vec::new();
        if first_frame > 0 {
            fades.push((first_frame, "1".to_owned()));
        }
        if let Some(frame) = token.gone_at {
            fades.push((frame, "0".to_owned()));
        }
        if fades.is_empty() {
            return group;
        }
        let opacity = if first_frame == 0 { "1" } else { "0" };
        let (times, values) = self.key_frames(opacity.to_owned(), &fades);
        let fade = Animate::new()
            .set("attributeName", "opacity")
            .set("keyTimes", times)
            .set("values", values)
            .set("dur", self.duration())
            .set("repeatCount", "indefinite");
        group.set("opacity", opacity).add(fade)
    }

    /// It grows under the board as the loop plays.
    fn progress_bar(&self, shape: &Shape) -> Rectangle {
        let corner = Point(0.0, shape.height as f64 * CELL + 8.0);
        let width = shape.width as f64 * CELL;
        let growth = Animate::new()
            .set("attributeName", "width")
            .set("values", format!("0;{width}"))
            .set("dur", self.duration())
            .set("repeatCount", "indefinite");
        rectangle(corner, Point(0.0, 3.0), ACCENT).add(growth)
    }
}

/// There is at least one board.
fn animate(boards: &[Rc<Board>]) -> Result<Canvas> {
    let first = &boards[0];
    let shape = first.shape();
    check_count(first.contents().len(), 2500, "cells that move")?;
    // The first board may be empty, and say nothing of the style. Reversed, since `max_by_key`
    // gives the last of a tie.
    let pieces = |board: &&Rc<Board>| board.contents().iter().filter(|it| !it.is_none()).count();
    let fullest = boards.iter().rev().max_by_key(pieces).expect("there is a board");
    let style = Style::of(fullest);
    let has_tiles = matches!(style, Style::Labels | Style::Regions(_));
    let color = |cell: usize| {
        if has_tiles { shape.present[cell].then_some(EMPTY_TRAY) } else { style.color(first, cell) }
    };
    let mut canvas = background(shape, color, |_, _| true)?;

    let timeline = Timeline { length: (boards.len() - 1) as f64 + 2.0 * PAUSE };
    let contents = cells_by_content(first);
    for token in tokens(boards) {
        let mut group = Group::new();
        if has_tiles {
            let color = match style {
                // By its rank among the contents, so that the cells of one block look alike.
                Style::Regions(_) => palette(contents.range::<&Value, _>(..token.content).count()),
                _ => palette(2),
            };
            let side = Point(CELL - 4.0, CELL - 4.0);
            let tile = rectangle(side * -0.5, side, &css(color));
            group = group.add(tile.set("rx", 6).set("stroke", FOREGROUND));
        }
        group = group.add(piece(&style, token.content, Point::default()));
        group = timeline.with_slides(group, shape, &token);
        canvas.add(timeline.with_fades(group, &token));
    }
    canvas.add(timeline.progress_bar(shape));
    Ok(canvas)
}
