//! Reads what a script gives to be drawn.

use std::rc::Rc;

use super::animation::boards_of;
use super::sheet::Caption;
use super::{Options, Picture, check_count, check_depth};
use crate::kernels::routes::walk::{Move, edge_of};
use crate::limits::{self, ensure_stack};
use crate::math::grid::Shape;
use crate::math::permutation::Permutation;
use crate::math::space::Dimensions;
use crate::render::pieces::label_of;
use crate::render::solid::Solid;
use crate::report::{Error, Result, counted, fail, grouped};
use crate::value::coordinates::point_of;
use crate::value::style::{Display, Holding, Marks, Panel};
use crate::value::{
    Board, Cx, DrawnOn, List, Map, Network, Path, Value, brief, data, expected, slice,
};

const MOST_ON_A_SHEET: usize = 5000;
pub const MOST_FRAMES: usize = 2000;

/// Over a board.
#[derive(Default)]
pub struct Route {
    /// There may be none.
    pub cells: Vec<usize>,
    /// Whether the script named them as in chess.
    pub has_chess_names: bool,
}

pub enum Subject {
    Board(Rc<Board>, Route),
    /// With the edges of a route, each with whether it goes backwards.
    Graph(Rc<Network>, Vec<(usize, bool)>),
    /// Cells that were given by their coordinates, which a board would number differently.
    Region(Board),
    Solid(Solid, Holding),
    Cycles(Rc<Permutation>),
    Animation(Vec<Rc<Board>>),
    /// A path whose states have no picture.
    Steps(Rc<Path>),
    /// A value that holds a `Picture`.
    Drawn(Value),
    /// On a sheet, a puzzle without a solution.
    Nothing,
    Marked(Box<Subject>, Marks),
    Sheet(Vec<(Subject, Caption)>),
    /// The panels of a puzzle or of a proof, and the paragraphs below them.
    Figure(Vec<(Subject, Caption)>, Vec<String>),
}

impl Subject {
    pub fn describe(&self) -> String {
        match self {
            Self::Board(_, route) if !route.cells.is_empty() => "a route".to_owned(),
            Self::Board(..) | Self::Region(_) => "a board".to_owned(),
            Self::Graph(..) => "a graph".to_owned(),
            Self::Solid(..) => "a solid".to_owned(),
            Self::Cycles(_) => "a permutation".to_owned(),
            Self::Animation(_) | Self::Steps(_) => "a path".to_owned(),
            Self::Drawn(picture) => Self::picture_in(picture).subject.clone(),
            Self::Nothing => "nothing".to_owned(),
            Self::Marked(subject, _) => subject.describe(),
            Self::Sheet(entries) => counted(entries.len(), "figure"),
            Self::Figure(_, text) if text.is_empty() => "a puzzle".to_owned(),
            Self::Figure(..) => "a proof".to_owned(),
        }
    }

    pub fn picture_in(drawn: &Value) -> &Picture {
        drawn.as_object().expect("`Drawn` holds a picture")
    }

    /// Visits it, and all that is within it.
    pub fn visit<'a>(&'a self, visitor: &mut dyn FnMut(&'a Self)) {
        visitor(self);
        match self {
            Self::Marked(subject, _) => subject.visit(visitor),
            Self::Sheet(entries) | Self::Figure(entries, _) => {
                for (subject, _) in entries {
                    subject.visit(visitor);
                }
            }
            _ => {}
        }
    }
}

/// Empty if the move is just the board that it leads to.
pub fn name_of_move(step: &Value) -> String {
    match step.as_list() {
        _ if matches!(step, Value::Board(_)) => String::new(),
        Some(parts) => parts.iter().map(label_of).collect::<Vec<_>>().join(" "),
        None => label_of(step),
    }
}

/// Each state of a path of boards, under the move that led to it.
fn in_frames(path: &Path) -> Result<Subject> {
    let caption = |(number, step): (usize, &Value)| match name_of_move(step) {
        name if name.is_empty() => number.to_string(),
        name => format!("{number}. {name}"),
    };
    let captions =
        ["start".to_owned()].into_iter().chain((1..).zip(path.moves()?.iter()).map(caption));
    let boards = boards_of(path.states()?.iter().cloned()).expect("it can be animated");
    let boards = boards.into_iter().map(|board| Subject::Board(board, Route::default()));
    Ok(Subject::Sheet(boards.zip(captions).collect()))
}

pub fn read(cx: Cx, what: &Value, options: &Options) -> Result<Subject> {
    if what.is_none() {
        return Err(expected("something to draw", what));
    }
    let subject = Reader { cx, on: options.on.as_ref(), entries: 0, depth: 0 }.read(what)?;
    match (what, &subject) {
        (Value::Path(path), Subject::Animation(_)) if options.columns.is_some() => in_frames(path),
        _ => Ok(subject),
    }
}

struct Reader<'a> {
    cx: Cx<'a>,
    /// The board or the graph that routes run over, if the script gives one.
    on: Option<&'a Value>,
    /// On all the sheets so far.
    entries: usize,
    /// The sheets that what is being read lies within.
    depth: usize,
}

impl Reader<'_> {
    fn read(&mut self, what: &Value) -> Result<Subject> {
        limits::spend(1)?;
        match what {
            Value::None => Ok(Subject::Nothing),
            Value::Path(path) => match self.on {
                Some(on) => route_on(on, path.states()?),
                None => of_path(path),
            },
            Value::List(_) | Value::Set(_) | Value::Lazy(_) | Value::Range(_) => self.items(what),
            Value::Map(map) => self.map(map),
            _ if self.on.is_some() => Err(expected("a route to draw on the board or graph", what)
                .hint("a route is a path, or a list of cells or vertices")),
            Value::Board(board) => Ok(Subject::Board(board.clone(), Route::default())),
            Value::Graph(network) => Ok(Subject::Graph(network.clone(), Vec::new())),
            Value::Permutation(permutation) => Ok(Subject::Cycles(permutation.clone())),
            Value::Object(_) if what.as_object::<Picture>().is_some() => {
                Ok(Subject::Drawn(what.clone()))
            }
            Value::Object(object) => match object.panels() {
                panels if panels.is_empty() => {
                    fail!("{} has no picture", brief(what);
                        "a puzzle on a board or a graph has one; of another, draw `solve(p)` or \
                         `graph(p)`")
                }
                panels => self.figure(&panels, &[]),
            },
            _ => Err(expected(
                "a board, a graph, a permutation, a path, a solid or a puzzle to draw",
                what,
            )),
        }
    }

    fn figure(&mut self, panels: &[Panel], text: &[String]) -> Result<Subject> {
        let mut entries = Vec::new();
        for Panel { subject, caption, marks } in panels {
            let subject = Reader { cx: self.cx, on: None, ..*self }.read(subject)?;
            entries.push((Subject::Marked(subject.into(), marks.clone()), (*caption).to_owned()));
        }
        Ok(Subject::Figure(entries, text.to_vec()))
    }

    fn sheet<'v>(&mut self, items: impl Iterator<Item = (&'v Value, Caption)>) -> Result<Subject> {
        self.depth += 1;
        check_depth(self.depth)?;
        let mut entries = Vec::new();
        for (item, caption) in items {
            self.entries += 1;
            if self.entries > MOST_ON_A_SHEET {
                fail!("a sheet has at most {} figures", grouped(MOST_ON_A_SHEET);
                    "`take(xs, 100)` gives the first 100");
            }
            entries.push((ensure_stack(|| self.read(item))?, caption));
        }
        self.depth -= 1;
        if entries.is_empty() {
            fail!("there is nothing to draw, for this is empty");
        }
        Ok(Subject::Sheet(entries))
    }

    fn is_place(&self, item: &Value) -> bool {
        match self.on {
            // What is neither a place nor a route is taken for a place, for the better report.
            Some(Value::Graph(network))
                if data::is_data(item) == Ok(true) && network.find(item).is_some() =>
            {
                true
            }
            Some(_) => point_of(item).is_some() || item.is_number() || item.as_str().is_some(),
            None => point_of(item).is_some(),
        }
    }

    /// A route, a solid or a sheet, as its first item shows.
    fn items(&mut self, what: &Value) -> Result<Subject> {
        let items: List = match what {
            Value::Lazy(_) | Value::Range(_) => slice::take(self.cx, what, MOST_ON_A_SHEET + 1)?,
            _ => data::to_list(self.cx, what)?,
        };
        match items.first() {
            Some(first) if self.is_place(first) => {
                let is_whole = items.len() <= MOST_ON_A_SHEET || !what.is_sequence();
                let places = if is_whole { items } else { data::to_list(self.cx, what)? };
                let places = data::to_data(self.cx, places.into())?;
                let places = places.as_list().expect("a list stays a list");
                self.on.map_or_else(|| piece_in_space(places, what), |on| route_on(on, places))
            }
            Some(first) if first.is_number() => Err(expected("something to draw", what)
                .hint("`plot(xs)` shows numbers, and `board(rows)` makes a table of them")),
            _ => self.sheet(items.iter().map(|item| (item, Caption::new()))),
        }
    }

    fn map(&mut self, map: &Map) -> Result<Subject> {
        let holding = match map.display.as_deref() {
            Some(Display::Proof(figure)) => return self.figure(&figure.panels, &figure.text),
            Some(Display::Layers(holding)) => *holding,
            None => Holding::Pieces,
        };
        let is_figure = |value: &Value| {
            matches!(value, Value::Board(_) | Value::Graph(_) | Value::Path(_) | Value::Object(_))
        };
        if self.on.is_none()
            && !map.values().any(is_figure)
            && let Some(solid) = Solid::of(map.iter())
        {
            return Ok(of_solid(solid, holding));
        }
        self.sheet(map.iter().map(|(caption, item)| (item, caption_of(caption))))
    }
}

fn caption_of(key: &Value) -> Caption {
    key.as_str().map_or_else(|| label_of(key), str::to_owned)
}

fn of_solid(solid: Solid, holding: Holding) -> Subject {
    if solid.dimensions == Dimensions::Three {
        return Subject::Solid(solid, holding);
    }
    let [_, height, width] = solid.region.sides;
    let shape = Shape::new(height, width, solid.region.present);
    Subject::Region(Board::new(shape, solid.contents).styled(holding.style()))
}

/// Cells in the plane could as well be a route, or points.
fn piece_in_space(cells: &[Value], what: &Value) -> Result<Subject> {
    match Solid::of(cells.iter().map(|cell| (cell, &Value::True))) {
        Some(piece) if piece.dimensions == Dimensions::Three => {
            Ok(Subject::Solid(piece, Holding::Pieces))
        }
        _ => Err(expected("something to draw", what).hint(
            "for a route over a board, write `picture(cells, on: b)`; for points, `plot(points)`; \
             for a table, `board(rows)`",
        )),
    }
}

fn route_on(on: &Value, places: &[Value]) -> Result<Subject> {
    limits::spend(places.len())?;
    match on {
        Value::Board(board) => {
            let cells = places.iter().map(|place| board.cell(place)).collect::<Result<_>>()?;
            let has_chess_names = places.iter().any(|place| place.as_str().is_some());
            Ok(Subject::Board(board.clone(), Route { cells, has_chess_names }))
        }
        Value::Graph(network) => {
            let stops = places.iter().map(|place| network.vertex(place));
            let stops = stops.collect::<Result<Vec<_>>>()?;
            let edges = stops.array_windows().map(|&[from, to]| lightest_edge(network, from, to));
            Ok(Subject::Graph(network.clone(), edges.collect::<Result<_>>()?))
        }
        _ => Err(expected("a board or a graph", on).in_argument("on")),
    }
}

/// The edge that a shortest route takes between two vertices, and whether it goes backwards.
fn lightest_edge(network: &Network, from: usize, to: usize) -> Result<(usize, bool)> {
    network.lightest_exit(from, to).map(|exit| (exit.edge(), exit.is_backward())).ok_or_else(|| {
        let [from, to] = [from, to].map(|vertex| brief(network.name_of(vertex)));
        Error::new(format!("no edge leads from {from} to {to}"))
    })
}

fn of_path(path: &Rc<Path>) -> Result<Subject> {
    let steps = path.steps();
    match steps.drawn_on() {
        DrawnOn::Board(board) => {
            let cells = steps.states().map(|state| board.cell(&state)).collect::<Result<_>>()?;
            Ok(Subject::Board(board, Route { cells, has_chess_names: false }))
        }
        DrawnOn::Graph(network) => route_on(&network.into(), path.states()?),
        DrawnOn::Edges(network) => {
            let edge = |number| match number {
                // It is negative when the edge is walked backwards.
                Value::Int(n) => Some((edge_of(n as Move), n < 0)),
                _ => None,
            };
            Ok(Subject::Graph(network, steps.moves().filter_map(edge).collect()))
        }
        DrawnOn::None => {
            check_count(path.len(), MOST_FRAMES, "moves")?;
            // Listing the states first refuses those that are too large to hold.
            path.states()?;
            Ok(boards_of(steps.frames())
                .map_or_else(|| Subject::Steps(path.clone()), Subject::Animation))
        }
    }
}
