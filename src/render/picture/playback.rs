//! How a page can step through the picture of a path.

use super::animation;
use super::canvas::{Canvas, Point};
use super::cells::{CELL, center};
use super::subject::{MOST_FRAMES, Subject, name_of_move};
use crate::render::text::path_text;
use crate::report::Result;
use crate::value::{Playback, Value};

fn route(stops: impl Iterator<Item = Point>, radius: f64) -> Option<Playback> {
    let stops: Vec<_> = stops.take(MOST_FRAMES + 2).map(Point::to_array).collect();
    (2..=MOST_FRAMES + 1).contains(&stops.len()).then_some(Playback::Route { stops, radius })
}

/// `subject` was read from `what`, and drawn on the canvas.
pub fn of(what: &Value, subject: &Subject, canvas: &Canvas) -> Result<Option<Playback>> {
    Ok(match (subject, what) {
        (Subject::Board(board, over), _) => {
            route(over.cells.iter().map(|&cell| center(board.shape(), cell)), CELL * 0.42)
        }
        (Subject::Graph(network, edges), _) => {
            let ends = |&(edge, is_backward): &(usize, bool)| {
                let [from, to] = network.graph().edges[edge];
                if is_backward { [to, from] } else { [from, to] }
            };
            let first = edges.first().map(|edge| ends(edge)[0]);
            let vertices = first.into_iter().chain(edges.iter().map(|edge| ends(edge)[1]));
            let points = vertices.map(|vertex| canvas.vertices[vertex as usize]);
            route(points, canvas.vertex_radius + 4.0)
        }
        (Subject::Animation(boards), Value::Path(path)) if boards.len() > 1 => {
            let mut moves: Vec<_> = path.moves()?.iter().map(name_of_move).collect();
            // A long move is shown in several steps, which have no names.
            if moves.len() + 1 != boards.len() {
                moves = vec![String::new(); boards.len() - 1];
            }
            Some(animation::playback(moves))
        }
        (Subject::Steps(path), _) => {
            let mut heading: Vec<_> = path_text(path)?.lines().map(str::to_owned).collect();
            let first_state = heading.len().checked_sub(path.len() + 1);
            first_state.map(|first| Playback::Table { states: heading.split_off(first), heading })
        }
        (Subject::Drawn(picture), _) => Subject::picture_in(picture).playback.clone(),
        _ => None,
    })
}
