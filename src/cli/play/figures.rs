//! Each kind of figure on the terminal.

use super::canvas::{Area, Canvas, Pen, width_of};
use super::marks::Marks;
use super::{board, graph};
use crate::play::{Figure, Shore, Spot};
use crate::render::color::{BLUE, BROWN, ORANGE};
use crate::render::pieces::clipped;
use crate::report::Look;
use crate::value::Board;

const LONGEST_NAME: usize = 16;

/// `room` is a width and a height, which the figure may still exceed.
pub fn draw(figure: &Figure, marks: Marks, look: Look, room: [usize; 2]) -> Canvas {
    match figure {
        Figure::Boards(boards) => layers(boards, marks, look, room),
        Figure::Rings(are_on) => rings(are_on, marks),
        Figure::River { shores, boat } => river(shores, *boat, marks),
        Figure::Graph { network, route, used } => graph::draw(network, route, used, marks, room),
        Figure::Entries(entries) => table(entries, marks, room[1]),
        Figure::Text(text) => {
            let mut canvas = Canvas::default();
            for (y, line) in text.lines().flat_map(|line| wrapped(line, room[0])).enumerate() {
                canvas.write(1, y, &line, Pen::BOLD);
            }
            canvas
        }
    }
}

/// In lines of at most a width, unless a word is longer.
pub fn wrapped(text: &str, width: usize) -> Vec<String> {
    let mut lines = Vec::new();
    let mut line = String::new();
    for word in text.split_inclusive(' ') {
        if !line.is_empty() && width_of(&line) + width_of(word.trim_end()) > width {
            lines.push(std::mem::take(&mut line));
        }
        line += word;
    }
    lines.push(line);
    lines
}

fn layers(boards: &[Board], marks: Marks, look: Look, room: [usize; 2]) -> Canvas {
    if let [only] = boards {
        return board::draw(only, 0, marks, look, room);
    }
    let mut canvas = Canvas::default();
    let mut first = 0;
    for (number, layer) in (1..).zip(boards) {
        let x = if number == 1 { 0 } else { canvas.width() + 2 };
        canvas.write(x + 2, 0, &format!("layer {number}"), Pen::FAINT);
        canvas.place(&board::draw(layer, first, marks, look, [0, 0]), x, 1);
        first += layer.contents().len();
    }
    canvas
}

/// Ring 1 is on the right. A ring that is on is threaded on the bar, and the others hang below.
fn rings(are_on: &[bool], marks: Marks) -> Canvas {
    const PITCH: usize = 6;
    let mut canvas = Canvas::default();
    canvas.fill(Area::line(0, 1, PITCH * are_on.len() + 3), '═', Pen::PLAIN);
    for (ring, &is_on) in are_on.iter().enumerate() {
        let x = 2 + PITCH * (are_on.len() - 1 - ring);
        let top = if is_on { 0 } else { 3 };
        let pen = if is_on { Pen::in_color(ORANGE) } else { Pen::PLAIN };
        canvas.write(x, top, "╭───╮", pen);
        canvas.put(x, top + 1, '│', pen);
        canvas.put(x + 4, top + 1, '│', pen);
        canvas.write(x, top + 2, "╰─┬─╯", pen);
        canvas.fill(Area { x: x + 2, y: top + 3, width: 1, height: 4 - top }, '│', Pen::FAINT);
        let number = (ring + 1).to_string();
        marks.draw(&mut canvas, Spot::Place(ring), Area::line(x, 7, 5), &number, Pen::PLAIN);
        // The whole ring can be clicked.
        if let Some((_, area)) = canvas.targets.last_mut() {
            *area = Area { y: 0, height: 8, ..*area };
        }
    }
    canvas
}

fn river(shores: &[Shore], boat: usize, marks: Marks) -> Canvas {
    const BOAT: &str = "╲______╱";
    const WATER: usize = 14;
    let people = || shores.iter().flat_map(|shore| &shore.people);
    let name = |person: &String| clipped(person, LONGEST_NAME);
    let width = people().map(|it| width_of(&name(it))).max().unwrap_or(0).max(10) + 2;
    let height = people().count().max(3) + 1;
    let mut canvas = Canvas::default();
    for (number, shore) in shores.iter().enumerate() {
        let x = number * (width + WATER + 2);
        canvas.write(x + 1, 0, shore.name, Pen::FAINT);
        for (place, person) in shore.people.iter().enumerate() {
            if number == boat {
                marks.draw_word(&mut canvas, Spot::Place(place), x, 1 + place, &name(person));
            } else {
                canvas.write(x + 1, 1 + place, &name(person), Pen::PLAIN);
            }
        }
        if number + 1 < shores.len() {
            for y in 0..height {
                let waves = if y % 2 == 0 { " ~   ~   ~   ~" } else { "   ~   ~   ~  " };
                canvas.write(x + width + 1, y, waves, Pen::on(BLUE));
            }
        }
    }
    // It lies against its shore: on the right of it, but for the last.
    let shore_x = boat * (width + WATER + 2);
    let x =
        if boat + 1 < shores.len() { shore_x + width + 1 } else { shore_x - 1 - width_of(BOAT) };
    let heads = "☺".repeat(marks.held.len().min(6));
    canvas.write(x, 1, &format!(" {heads:^6} "), Pen::on(BLUE));
    canvas.write(x, 2, BOAT, Pen::on(BROWN));
    canvas
}

/// In as many columns as the height calls for.
fn table(entries: &[[String; 2]], marks: Marks, height: usize) -> Canvas {
    let entries: Vec<_> =
        entries.iter().map(|it| it.each_ref().map(|text| clipped(text, LONGEST_NAME))).collect();
    let [names, values] =
        [0, 1].map(|part| entries.iter().map(|it| width_of(&it[part])).max().unwrap_or(0));
    let value_width = values.max(4) + 2;
    let rows = entries.len().div_ceil(entries.len().div_ceil(height.max(1)).max(1)).max(1);
    let mut canvas = Canvas::default();
    for (place, [name, value]) in entries.iter().enumerate() {
        let (x, y) = (place / rows * (names + value_width + 4), place % rows);
        canvas.write(x + 1, y, name, Pen::PLAIN);
        let (text, pen) = if value.is_empty() { ("__", Pen::FAINT) } else { (&**value, Pen::BOLD) };
        marks.draw(
            &mut canvas,
            Spot::Place(place),
            Area::line(x + names + 2, y, value_width),
            text,
            pen,
        );
    }
    canvas
}
