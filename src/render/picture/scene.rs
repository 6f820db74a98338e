//! Draws a subject with a script's options, which hold for all that is on a sheet.

use std::rc::Rc;

use super::canvas::{Canvas, MUTED, Point};
use super::coloring::Coloring;
use super::margins::Coordinates;
use super::sheet::{self, Caption, Entry};
use super::subject::{Route, Subject};
use super::tokens::Forms;
use super::{animation, board, check_depth, graph, solid, steps};
use crate::report::{Error, Result, fail};
use crate::value::style::{Marks, Style};
use crate::value::{Board, Cx, FromValue, Map, Network, Value, brief, expected, number};

pub enum Colors {
    ByValue,
    Given(Rc<Map>),
}

#[derive(Default)]
pub struct Options {
    /// Not 0.
    pub columns: Option<usize>,
    pub colors: Option<Colors>,
    /// A board or a graph.
    pub on: Option<Value>,
    /// A map or a function.
    pub at: Option<Value>,
}

/// The boards and the graphs within a subject.
#[derive(Default)]
struct Inventory<'a> {
    boards: Vec<&'a Board>,
    graphs: Vec<&'a Network>,
}

impl<'a> Inventory<'a> {
    fn of(subject: &'a Subject) -> Self {
        let mut all = Self::default();
        subject.visit(&mut |part| match part {
            Subject::Board(board, _) => all.boards.push(board),
            Subject::Region(board) => all.boards.push(board),
            Subject::Animation(boards) => all.boards.extend(boards.iter().map(|it| &**it)),
            Subject::Graph(network, _) => all.graphs.push(network),
            _ => {}
        });
        all
    }

    fn contents(&self) -> impl Iterator<Item = &'a Value> {
        self.boards.iter().flat_map(|board| board.shape().cells().map(|it| &board.contents()[it]))
    }

    fn coloring(&self, colors: &Colors) -> Result<Coloring> {
        match colors {
            Colors::ByValue if self.boards.is_empty() => {
                fail!("`colors: true` is for a board";
                    "for a graph, give a map from its vertices to colors")
            }
            Colors::ByValue => Coloring::by_value(self.contents()),
            Colors::Given(_) if self.boards.is_empty() && self.graphs.is_empty() => {
                fail!("`colors:` is for a board or a graph")
            }
            Colors::Given(map) => {
                let vertices = self.graphs.iter().flat_map(|network| network.names());
                let coloring = Coloring::given(map, self.contents().chain(vertices), &self.boards)?;
                // A map that misses everything has keys of the wrong kind, as "1" for 1.
                let held = self.contents().find(|content| !content.is_none());
                if let (true, Some(key), Some(held)) =
                    (coloring.is_empty(), map.keys().next(), held)
                    && key.kind()? != held.kind()?
                {
                    fail!("no cell holds {}, nor any other of these keys", key.described()?;
                        "the board holds values such as {}", brief(held));
                }
                Ok(coloring)
            }
        }
    }
}

struct Scene<'a> {
    cx: Cx<'a>,
    options: &'a Options,
    coloring: Option<&'a Coloring>,
    forms: Forms,
    columns: Option<usize>,
    is_among_many: bool,
    is_in_proof: bool,
}

pub fn draw(cx: Cx, subject: &Subject, options: &Options) -> Result<Canvas> {
    let inventory = Inventory::of(subject);
    if options.columns.is_some() && !matches!(subject, Subject::Sheet(_) | Subject::Figure(..)) {
        let message =
            "`columns:` is for a list or a map of things to draw, or for a path of boards";
        return Err(Error::new(message).in_argument("columns"));
    }
    if options.at.is_some() && inventory.graphs.is_empty() {
        return Err(Error::new("`at:` places the vertices of a graph").in_argument("at"));
    }
    let coloring = options.colors.as_ref().map(|colors| inventory.coloring(colors)).transpose();
    let coloring = coloring.map_err(|error| error.in_argument("colors"))?;
    let coloring = coloring.as_ref();
    let mut scene = Scene {
        cx,
        options,
        coloring,
        forms: Forms::default(),
        columns: options.columns,
        is_among_many: false,
        is_in_proof: false,
    };
    let canvas = scene.draw(subject, &Marks::default());
    let mut canvas = canvas.map_err(|error| error.in_argument("what"))?;
    check_depth(canvas.depth).map_err(|error| error.in_argument("what"))?;
    if let Some(coloring) = coloring
        && inventory.boards.iter().any(|board| !coloring.is_written(board))
    {
        coloring.add_key(&mut canvas);
    }
    Ok(canvas)
}

impl Scene<'_> {
    fn draw(&mut self, subject: &Subject, marks: &Marks) -> Result<Canvas> {
        self.cx.budget().check()?;
        let coloring = self.coloring;
        let drawing = |board, coordinates| board::Drawing { board, coloring, marks, coordinates };
        match subject {
            Subject::Board(board, route) => {
                let coordinates = self.coordinates(board, route);
                drawing(board, coordinates).draw(&mut self.forms, &route.cells)
            }
            Subject::Region(board) => drawing(board, None).draw(&mut self.forms, &[]),
            Subject::Animation(boards) => {
                let coordinates = self.coordinates(&boards[0], &Route::default());
                animation::animate(boards, &drawing(&boards[0], coordinates), &mut self.forms)
            }
            Subject::Graph(network, route) => {
                graph::check_size(network)?;
                let at = self.options.at.as_ref().map(|at| self.points(network, at)).transpose();
                let at = at.map_err(|error| error.in_argument("at"))?;
                graph::Drawing { network, at, coloring, marks }.draw(route)
            }
            Subject::Solid(solid, holding) => solid::draw(solid, *holding, marks),
            Subject::Cycles(permutation) => graph::cycles(permutation),
            Subject::Steps(path) => steps::listed(path),
            Subject::Drawn(picture) => Ok(Subject::picture_in(picture).canvas.clone()),
            Subject::Nothing => {
                let mut canvas = Canvas::new();
                canvas.write("none", Point::default(), 18.0, MUTED);
                Ok(canvas)
            }
            Subject::Marked(subject, marks) => self.draw(subject, marks),
            Subject::Sheet(entries) => self.sheet(entries),
            Subject::Figure(panels, text) => {
                self.is_in_proof = !text.is_empty();
                let picture = if panels.is_empty() { Canvas::new() } else { self.sheet(panels)? };
                self.is_in_proof = false;
                Ok(if text.is_empty() { picture } else { sheet::with_text(picture, text) })
            }
        }
    }

    fn coordinates(&self, board: &Board, route: &Route) -> Option<Coordinates> {
        match board.style() {
            // Its text names cells by their rows and columns.
            _ if self.is_in_proof => Some(Coordinates::Numbers),
            _ if route.has_chess_names => Some(Coordinates::Chess),
            Style::Chess => Some(Coordinates::Chess),
            Style::Piece => None,
            // Among many, the pattern is what matters.
            Style::Tiling | Style::Tiles(_) | Style::Blocks(_) if self.is_among_many => None,
            _ => Some(Coordinates::Numbers),
        }
    }

    fn sheet(&mut self, subjects: &[(Subject, Caption)]) -> Result<Canvas> {
        let was_among_many = self.is_among_many;
        // Only the outermost sheet has the script's columns.
        let columns = self.columns.take();
        self.is_among_many |= subjects.len() > 2;
        let mut entries = Vec::new();
        for (subject, caption) in subjects {
            let canvas = self.draw(subject, &Marks::default())?;
            entries.push(Entry { canvas, caption: caption.clone() });
        }
        self.is_among_many = was_among_many;
        Ok(sheet::arrange(entries, columns))
    }

    /// Where `at:` puts each vertex.
    fn points(&mut self, network: &Network, at: &Value) -> Result<Vec<[f64; 2]>> {
        const FARTHEST: f64 = 1e150;
        let mut points = Vec::new();
        for vertex in network.names() {
            let point = match at {
                Value::Map(map) if let Some(point) = map.get(vertex) => point.clone(),
                Value::Map(_) => fail!("this gives no point to the vertex {}", brief(vertex)),
                function => self.cx.call(function, std::slice::from_ref(vertex))?,
            };
            let wrong = || expected(&format!("a point `[x, y]` for {}", brief(vertex)), &point);
            let coordinate = |value: &Value| {
                let x = value.is_number().then(|| number::to_float(value).ok())??;
                (x.abs() < FARTHEST).then_some(x)
            };
            let [x, y] = <[Value; 2]>::from_value(self.cx, point.clone()).map_err(|_| wrong())?;
            points.push([coordinate(&x).ok_or_else(wrong)?, coordinate(&y).ok_or_else(wrong)?]);
        }
        Ok(points)
    }
}
