//! A path of boards as a loop that plays in a browser (SMIL). Anything else shows its first board.

use std::collections::BTreeMap;
use std::rc::Rc;

use svg::node::element::{Animate, AnimateTransform, Group, Rectangle};

use super::board::Drawing;
use super::canvas::{ACCENT, Canvas, Point, rectangle};
use super::cells::center;
use super::check_count;
use super::tokens::{self, Forms};
use crate::math::connectivity;
use crate::math::grid::Shape;
use crate::render::color::INK;
use crate::render::pieces::pieces_of;
use crate::report::Result;
use crate::value::style::Style;
use crate::value::{Board, Playback, Value};

const SECONDS_PER_MOVE: f64 = 0.7;
/// In moves: the rest at each end, and the part of a move that is spent sliding.
const PAUSE: f64 = 2.0;
const SLIDE: f64 = 0.6;

/// `moves` has a name for each frame after the first.
pub fn playback(moves: Vec<String>) -> Playback {
    let [start, step, slide] = [PAUSE, 1.0, SLIDE].map(|length| length * SECONDS_PER_MOVE);
    Playback::Timed { start, step, slide, moves }
}

/// Something that stands on the board for a stretch of frames.
struct Token<'a> {
    content: &'a Value,
    /// Each frame in which it reaches a cell, with that cell; of a block, its first. It appears at
    /// the first.
    stops: Vec<(usize, u32)>,
    gone_at: Option<usize>,
}

/// What becomes of one token between two frames, by cells.
enum Change {
    Appears(u32),
    Moves { from: u32, to: u32 },
    Vanishes(u32),
}

fn cells_by_content(board: &Board) -> BTreeMap<&Value, Vec<u32>> {
    let with_content = |cells: Vec<u32>| (&board.contents()[cells[0] as usize], cells);
    pieces_of(board.contents()).into_iter().map(with_content).collect()
}

/// The cells that each block starts on.
type Blocks<'a> = BTreeMap<&'a Value, Vec<u32>>;

/// The contents whose cells are joined, and keep their shape from the first frame to the last.
fn blocks(boards: &[Rc<Board>]) -> Blocks<'_> {
    let shape = boards[0].shape();
    if matches!(boards[0].style(), Style::Tiles(_) | Style::Pegs | Style::Chess) {
        return Blocks::new();
    }
    let neighbors = shape.neighbor_lists();
    let mut blocks = cells_by_content(&boards[0]);
    blocks.retain(|_, cells| {
        let is_within = |cell: usize| cells.binary_search(&(cell as u32)).is_ok();
        cells.len() > 1 && connectivity::pieces(&neighbors, is_within).len() == 1
    });
    for board in boards {
        let now = cells_by_content(board);
        blocks
            .retain(|content, cells| now.get(content).is_some_and(|it| is_shift(shape, cells, it)));
    }
    blocks
}

/// Whether two lists of cells in order differ only by a slide.
fn is_shift(shape: &Shape, before: &[u32], after: &[u32]) -> bool {
    before.len() == after.len() && shape.form_of(before) == shape.form_of(after)
}

/// Pairs the cells that held one content with those that now do: all together if they slid as a
/// block, and otherwise each new cell with the farthest that was left, which is where a jump
/// starts. Both lists are in order.
fn changes(shape: &Shape, before: &[u32], after: &[u32]) -> Vec<Change> {
    let shift = |from: u32, to: u32| center(shape, to as usize) - center(shape, from as usize);
    let pairs = || before.iter().copied().zip(after.iter().copied());
    if is_shift(shape, before, after) {
        let moved = pairs().filter(|(from, to)| from != to);
        return moved.map(|(from, to)| Change::Moves { from, to }).collect();
    }
    let only_in = |cells: &[u32], others: &[u32]| -> Vec<u32> {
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

fn follow<'a>(boards: &'a [Rc<Board>], blocks: &Blocks) -> Vec<Token<'a>> {
    let mut tokens = Vec::<Token>::new();
    let mut before = BTreeMap::<_, Vec<_>>::new();
    // The number of the token on each cell.
    let mut standing = vec![0; boards[0].contents().len()];
    for (frame, board) in boards.iter().enumerate() {
        // A token may move onto a cell that another leaves in the same frame.
        let stood = standing.clone();
        let mut after = cells_by_content(board);
        for (_, cells) in after.iter_mut().filter(|(content, _)| blocks.contains_key(*content)) {
            cells.truncate(1);
        }
        // A content that has left the board still has tokens to take away.
        for &content in before.keys() {
            after.entry(content).or_default();
        }
        for (&content, cells) in &after {
            let old_cells = before.get(content).map_or(&[][..], Vec::as_slice);
            for change in changes(board.shape(), old_cells, cells) {
                match change {
                    Change::Appears(cell) => {
                        standing[cell as usize] = tokens.len();
                        tokens.push(Token { content, stops: vec![(frame, cell)], gone_at: None });
                    }
                    Change::Moves { from, to } => {
                        standing[to as usize] = stood[from as usize];
                        tokens[stood[from as usize]].stops.push((frame, to));
                    }
                    Change::Vanishes(cell) => tokens[stood[cell as usize]].gone_at = Some(frame),
                }
            }
        }
        before = after;
    }
    tokens
}

/// `None` unless the states are boards of one shape.
pub fn boards_of(states: impl Iterator<Item = Value>) -> Option<Vec<Rc<Board>>> {
    let mut boards = Vec::new();
    for state in states {
        let Value::Board(board) = state else { return None };
        boards.push(board);
    }
    let shape = boards.first()?.shape();
    boards.iter().all(|board| board.shape() == shape).then_some(boards)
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
        let (_, first_cell) = token.stops[0];
        let at = |cell: u32| center(shape, cell as usize);
        let position = |cell| (at(cell) - at(first_cell)).to_string();
        let later = token.stops[1..].iter().map(|&(frame, cell)| (frame, position(cell)));
        let later: Vec<_> = later.collect();
        if later.is_empty() {
            return group;
        }
        let (times, values) = self.key_frames(position(first_cell), &later);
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
    fn progress_bar(&self, corner: Point, width: f64) -> Rectangle {
        let growth = Animate::new()
            .set("attributeName", "width")
            .set("values", format!("0;{width:.0}"))
            .set("dur", self.duration())
            .set("repeatCount", "indefinite");
        rectangle(corner, Point(0.0, 3.0), ACCENT).add(growth)
    }
}

/// `drawing` is that of the first of the boards.
pub fn animate(boards: &[Rc<Board>], drawing: &Drawing, forms: &mut Forms) -> Result<Canvas> {
    let first = drawing.board;
    let shape = first.shape();
    check_count(first.contents().len(), 2500, "cells that move")?;
    let style = first.style();
    let has_figures = matches!(style, Style::Pegs | Style::Chess);
    let tray = match style {
        Style::Pegs | Style::Chess | Style::Tiles(_) => first.clone(),
        // Whatever else moves is a tile in a tray.
        _ => first.clone().styled(Style::Tiles(Rc::default())),
    };
    let mut canvas = Drawing { board: &tray, coloring: None, ..*drawing }.empty()?;

    let blocks = blocks(boards);
    let moving = follow(boards, &blocks);
    let cells_of = |token: &Token| match blocks.get(token.content) {
        Some(cells) => cells.clone(),
        None => vec![token.stops[0].1],
    };
    let pieces: Vec<Vec<u32>> = moving.iter().map(cells_of).collect();
    let named: Vec<_> = moving.iter().map(|token| token.content).zip(&pieces).collect();
    let colors = forms.colors(first, &named, drawing.coloring);

    let timeline = Timeline { length: (boards.len() - 1) as f64 + 2.0 * PAUSE };
    for ((token, piece), color) in moving.iter().zip(&pieces).zip(colors) {
        let at = center(shape, piece[0] as usize);
        let group = match has_figures {
            true => Group::new().add(tokens::figure(style, token.content, at, INK)),
            false => tokens::block(shape, (token.content, piece), color),
        };
        canvas.add(timeline.with_fades(timeline.with_slides(group, shape, token), token));
    }
    let corner = canvas.corner() + Point(0.0, canvas.size().1 + 6.0);
    canvas.add(timeline.progress_bar(corner, canvas.size().0));
    canvas.cover(corner + Point(0.0, 3.0), 0.0);
    Ok(canvas)
}
