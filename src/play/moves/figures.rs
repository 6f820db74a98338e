//! The figure of a position that is reached by moves.

use super::boat::River;
use crate::kernels::routes::walk::{Move, edge_of};
use crate::play::position::word;
use crate::play::scene::{Figure, Place, Scene};
use crate::puzzles::Handling;
use crate::render::grid::table;
use crate::render::pieces::numbered;
use crate::value::style::Panel;
use crate::value::{Board, DrawnOn, Network, Path, Value, shortened};

const LONGEST_TEXT: usize = 600;

/// A cell of a board or a vertex of a graph, by its name.
pub fn place_in(subject: &Value, name: &Value) -> Option<Place> {
    match subject {
        Value::Board(board) => board.find(name).ok()?,
        Value::Graph(network) => network.find(name),
        _ => None,
    }
}

fn help(handling: &Handling) -> &'static str {
    match handling {
        Handling::Start { .. } | Handling::Tour { .. } => {
            "Pick where to go. Visit each place once."
        }
        Handling::Maze { .. } => "Go to the star.",
        Handling::Trail => "Pick where to go. Use each edge once.",
        Handling::Tiles => "Slide a tile with an arrow key, or pick it.",
        Handling::Blocks => "Pick a block; then an arrow key, or the cell to slide it to.",
        Handling::Pegs => "Pick a peg; then an arrow key, or the hole to jump to.",
        Handling::Rings { .. } => "Pick a ring to take it off the bar, or to put it on.",
        Handling::Boat => "Pick who goes aboard; then row, with an arrow key or the button.",
        Handling::Own { .. } => "Pick a move.",
    }
}

/// With the figure, the goal, and the ends of a route.
pub fn scene(handling: &Handling, path: &Path, panels: &[Panel]) -> Scene {
    let state = path.last_state();
    let drawn_on = path.steps().drawn_on();
    let subject = match &drawn_on {
        DrawnOn::Board(board) => board.clone().into(),
        DrawnOn::Graph(network) | DrawnOn::Edges(network) => network.clone().into(),
        DrawnOn::None => Value::None,
    };
    let figure = match (handling, &subject, &state) {
        (Handling::Maze { .. }, Value::Board(board), _) => {
            Figure::Boards(vec![walked(board, path)])
        }
        (_, Value::Board(board), _) => Figure::Boards(Vec::from_iter(numbered(board, path))),
        (_, Value::Graph(network), _) => {
            let route: Vec<_> = path.steps().states().filter_map(|it| network.find(&it)).collect();
            let used = used_edges(network, &route, path);
            Figure::Graph { network: network.clone(), route, used }
        }
        (.., Value::Board(board)) => Figure::Boards(vec![(**board).clone()]),
        (Handling::Rings { .. }, _, Value::Str(digits)) => {
            Figure::Rings(digits.chars().rev().map(|digit| digit == '1').collect())
        }
        (Handling::Boat, ..) => River::of(&state).figure(),
        (Handling::Own { goal: Some(goal) }, ..) => {
            Figure::Text(format!("now:\n{}\n\ngoal:\n{}", state_text(&state), state_text(goal)))
        }
        _ => Figure::Text(format!("now:\n{}", state_text(&state))),
    };
    let end = match handling {
        Handling::Maze { end } | Handling::Tour { end: Some(end) } => place_in(&subject, end),
        _ => None,
    };
    let goal = match (handling, panels.get(1).map(|panel| &panel.subject)) {
        (_, Some(Value::Board(goal))) => Some((**goal).clone()),
        (Handling::Rings { goal: Value::Str(digits) }, _) if digits.contains('1') => {
            let ring = |digit| Some(if digit == '1' { "on" } else { "off" }.into());
            Board::from_rows(vec![digits.chars().map(ring).collect()]).ok()
        }
        _ => None,
    };
    let beside = Vec::from_iter(goal.map(|goal| ("goal".to_owned(), goal)));
    Scene { beside, here: place_in(&subject, &state), end, ..Scene::new(figure, help(handling)) }
}

/// With the walker, and a dot on each empty cell that was passed.
fn walked(board: &Board, path: &Path) -> Board {
    let mut walked = board.clone();
    let cells: Vec<_> = path.steps().states().filter_map(|it| board.find(&it).ok()?).collect();
    for &cell in cells.iter().filter(|&&cell| board.contents()[cell].is_none()) {
        *walked.content_mut(cell) = "∙".into();
    }
    if let Some(&here) = cells.last() {
        *walked.content_mut(here) = "@".into();
    }
    walked
}

fn used_edges(network: &Network, route: &[Place], path: &Path) -> Vec<usize> {
    if let DrawnOn::Edges(_) = path.steps().drawn_on() {
        let edge = |step| match step {
            Value::Int(number) => Some(edge_of(number as Move)),
            _ => None,
        };
        return path.steps().moves().filter_map(edge).collect();
    }
    let lightest = |&[from, to]: &[Place; 2]| network.lightest_exit(from, to);
    route.array_windows().filter_map(lightest).map(|exit| exit.edge()).collect()
}

/// A map has a line for each field, and a list of lists one for each of those.
fn state_text(state: &Value) -> String {
    const MOST_LINES: usize = 30;
    let text = |value: &Value| shortened(value, LONGEST_TEXT);
    match state {
        Value::Map(map) if (1..=MOST_LINES).contains(&map.len()) => {
            table(&map.iter().map(|(key, value)| vec![word(key), text(value)]).collect::<Vec<_>>())
        }
        Value::List(rows)
            if (1..=MOST_LINES).contains(&rows.len())
                && rows.iter().all(|row| row.as_list().is_some()) =>
        {
            rows.iter().map(text).collect::<Vec<_>>().join("\n")
        }
        _ => text(state),
    }
}
