//! The whole screen: a heading, the figure with its buttons, a few lines of words, and the keys.

use std::cmp::Ordering;

use crossterm::event::KeyCode;

use super::board;
use super::canvas::{Area, Canvas, Pen, Target, width_of};
use super::figures::{self, wrapped};
use super::marks::{GREEN, Marks};
use crate::play::{Figure, Play, Scene, Spot, Standing};
use crate::render::color::{RED, YELLOW};
use crate::render::pieces::clipped;
use crate::report::{Look, counted};

/// The rows that are not the body's.
const TRIM: usize = 4;
/// The columns that are kept for buttons and the goal, so that the figure never jumps.
const SIDE: usize = 22;
const LONGEST_BUTTON: usize = 60;

/// What the screen shows beside the game itself.
pub struct Status<'a> {
    /// A move that is being typed.
    pub typed: Option<&'a str>,
    /// It stands in place of the game's own remark.
    pub notice: Option<&'a str>,
}

/// The figure, and the buttons and small boards beside it or below it.
pub fn body(
    play: &Play,
    scene: &Scene,
    cursor: Option<Spot>,
    look: Look,
    size: [usize; 2],
) -> Canvas {
    let [width, height] = [size[0], size[1].saturating_sub(TRIM)];
    let cursor = cursor.filter(|_| scene.has_cursor());
    let marks = Marks { scene: Some(scene), cursor, held: play.held(), hinted: play.hinted() };
    let mut body = figures::draw(&scene.figure, marks, look, [width.saturating_sub(SIDE), height]);
    let is_wide = matches!(scene.figure, Figure::River { .. } | Figure::Rings(_) | Figure::Text(_));
    let [x, mut y] = match body.width() + SIDE / 2 + 3 <= width && !is_wide {
        true => [body.width() + 3, 1],
        false => [0, body.height() + 1],
    };
    let room = [width.saturating_sub(x), height.saturating_sub(y)];
    if !scene.buttons.is_empty() {
        let buttons = buttons(&scene.buttons, marks, room);
        body.place(&buttons, x, y);
        y += buttons.height() + 1;
    }
    body.place(&beside(scene, room[0]), x, y);
    body
}

/// Words stand one below the other while they fit, and short values in a square.
fn buttons(labels: &[String], marks: Marks, room: [usize; 2]) -> Canvas {
    let labels: Vec<_> = labels.iter().map(|label| clipped(label, LONGEST_BUTTON)).collect();
    // The last may be `erase`, below the values.
    let widest = |labels: &[String]| labels.iter().map(|it| width_of(it)).max().unwrap_or(0);
    let are_values = labels.len() > 3 && widest(&labels[..labels.len() - 1]) <= 3;
    let (in_grid, wanted) = match are_values {
        true => {
            // Below the figure they take as few rows as they can.
            let side = if room[1] == 0 { labels.len() } else { (labels.len() - 1).isqrt().max(3) };
            (labels.len() - usize::from(widest(&labels) > 3), side)
        }
        false => (labels.len(), labels.len().div_ceil(room[1].max(1))),
    };
    let pitch = widest(&labels[..in_grid]) + 3;
    let columns = wanted.min(room[0] / pitch).max(1);
    let mut canvas = Canvas::default();
    for (button, label) in labels.iter().enumerate() {
        let [x, y] = match button < in_grid {
            true => [button % columns * pitch, button / columns],
            false => [0, canvas.height()],
        };
        marks.draw_word(&mut canvas, Spot::Button(button), x, y, label);
    }
    canvas
}

/// In rows, as words are set.
fn beside(scene: &Scene, width: usize) -> Canvas {
    let mut canvas = Canvas::default();
    let [mut x, mut y] = [0, 0];
    for (caption, board) in &scene.beside {
        let miniature = board::miniature(board);
        let needed = miniature.width().max(width_of(caption));
        if x > 0 && x + needed > width {
            [x, y] = [0, canvas.height() + usize::from(!caption.is_empty())];
        }
        canvas.write(x, y, caption, Pen::FAINT);
        canvas.place(&miniature, x, y + 1);
        x += needed + 2;
    }
    canvas
}

/// The part of the body that is seen. It moves as little as will keep the focus in it.
pub fn scrolled(window: Area, body: &Canvas, focus: Option<Area>, size: [usize; 2]) -> Area {
    let [width, height] = [size[0], size[1].saturating_sub(TRIM)];
    let follow = |start: usize, seen: usize, whole: usize, focus: Option<(usize, usize)>| {
        // Two more are kept in sight, for the coordinates and for what comes next.
        let start = focus.map_or(start, |(from, length)| {
            start.max((from + length + 2).saturating_sub(seen)).min(from.saturating_sub(4))
        });
        start.min(whole.saturating_sub(seen))
    };
    Area {
        x: follow(window.x, width, body.width(), focus.map(|it| (it.x, it.width))),
        y: follow(window.y, height, body.height(), focus.map(|it| (it.y, it.height))),
        width,
        height,
    }
}

pub fn frame(play: &Play, scene: &Scene, body: &Canvas, window: Area, status: &Status) -> Canvas {
    let mut frame = Canvas::default();
    let count = counted(play.moves_made(), "move");
    let title = clipped(&play.title(), window.width.saturating_sub(count.len() + 7));
    let x = frame.write(0, 0, &title, Pen::BOLD);
    frame.write(x + 3, 0, &count, Pen::PLAIN);
    let spare = window.height.saturating_sub(body.height());
    let top = 1 + usize::from(spare > 0);
    // The words stay near the figure on a tall screen; on a short one, long words cover its foot.
    let words = words(play, scene, status, window.width);
    let rows = words.len().clamp(2, window.height.max(2));
    let y = (top + body.height().max(8) + 1).min(window.height + 3 - rows);
    frame.place_part(body, Area { height: y.saturating_sub(top), ..window }, 0, top);
    for (row, (line, pen)) in words.iter().take(rows).enumerate() {
        frame.write(0, y + row, line, *pen);
    }
    let y = y + rows;
    let mut x = 0;
    let keys = [('u', "undo"), ('h', "hint"), ('/', "type a move"), ('q', "quit")];
    for (key, purpose) in keys {
        let middle = frame.write(x, y, &key.to_string(), Pen::BOLD);
        let end = frame.write(middle + 1, y, purpose, Pen::FAINT);
        frame.targets.push((Target::Key(KeyCode::Char(key)), Area::line(x, y, end - x)));
        x = end + 3;
    }
    let steering =
        if scene.has_cursor() { "arrows and Enter, or the mouse" } else { "arrows, or the mouse" };
    frame.write(x, y, steering, Pen::FAINT);
    frame
}

/// The verdict; and then what is typed, or the latest remark, or how to play.
fn words(play: &Play, scene: &Scene, status: &Status, width: usize) -> Vec<(String, Pen)> {
    let in_lines = |text: &str, pen| wrapped(text, width).into_iter().map(move |line| (line, pen));
    let mut lines = Vec::new();
    let verdict = play.verdict();
    if let Some((result, words)) = &verdict {
        let color = match result {
            Ordering::Greater => GREEN,
            Ordering::Equal => YELLOW,
            Ordering::Less => RED,
        };
        lines.extend(in_lines(&format!(" {words} "), Pen::on(color)));
    }
    let remark = match (status.typed, status.notice) {
        (Some(typed), _) => &format!("move: {typed}▏"),
        (_, Some(notice)) => notice,
        _ => play.remark(),
    };
    if !remark.is_empty() {
        lines.extend(in_lines(remark, Pen::BOLD));
    } else if verdict.is_none() || (play.standing() == Standing::Open && play.moves_made() == 0) {
        lines.extend(in_lines(scene.help, Pen::PLAIN));
    }
    lines
}

/// The spot that lies nearest in a direction. A row counts as two columns, as it looks.
pub fn spot_toward(body: &Canvas, from: Spot, (down, right): (i32, i32)) -> Option<Spot> {
    // A step to the side counts for so many steps ahead, so that the cursor keeps to its line.
    const SIDEWAYS: i64 = 4;
    let spans = |area: Area| {
        [[area.x, area.x + area.width], [2 * area.y, 2 * (area.y + area.height)]]
            .map(|span| span.map(|end| end as i64))
    };
    let here = spans(body.area_of(from)?);
    let (along, sign) = if down == 0 { (0, i64::from(right)) } else { (1, i64::from(down)) };
    let across = 1 - along;
    let distance = |area: Area| {
        let there = spans(area);
        let offset = |axis: usize| there[axis][0] - here[axis][0];
        // It is negative where the two overlap.
        let gap =
            |axis: usize| (there[axis][0] - here[axis][1]).max(here[axis][0] - there[axis][1]);
        let is_ahead = sign * offset(along) > 0 && gap(along) >= 0;
        let off_line = (gap(across) + 1).max(0);
        is_ahead.then(|| (gap(along) + SIDEWAYS * off_line, offset(across).abs()))
    };
    let spots = body.spots().filter_map(|(spot, area)| Some((distance(area)?, spot)));
    spots.min_by_key(|(distance, _)| *distance).map(|(_, spot)| spot)
}
