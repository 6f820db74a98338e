//! Pictures.

use std::path::Path;
use std::rc::Rc;

use super::declare::builtins;
use crate::render::picture::{self, Colors, Options, Picture};
use crate::render::plot::{Plot, Scale};
use crate::report::{Error, Result};
use crate::value::{Cx, Effect, FromValue, Shown, Text, Value, choice, expected};

/// The scales of the x axis and the y axis.
struct Scales([Scale; 2]);

impl FromValue for Scales {
    fn from_value(_: Cx, value: Value) -> Result<Self> {
        use Scale::{Linear, Logarithmic};
        let named = [
            ("x", [Logarithmic, Linear]),
            ("y", [Linear, Logarithmic]),
            ("both", [Logarithmic, Logarithmic]),
        ];
        match value {
            Value::False => Ok(Self([Linear, Linear])),
            Value::True => Ok(Self([Linear, Logarithmic])),
            Value::Str(_) => choice(&value, &named).map(Self),
            _ => Err(expected("`true`, \"x\", \"y\" or \"both\"", &value)),
        }
    }
}

fn read_colors(colors: Value) -> Result<Option<Colors>> {
    match colors {
        Value::False => Ok(None),
        Value::True => Ok(Some(Colors::ByValue)),
        Value::Map(map) => Ok(Some(Colors::Given(map))),
        _ => Err(expected("`true`, or a map from values to colors", &colors)
            .hint("write one as in `{0: \"white\", 1: \"navy\"}`")
            .in_argument("colors")),
    }
}

builtins!(
    /// A picture of a board, a graph, a path, a puzzle or a proof, or a sheet of them; a value that
    /// `draw` and `save` take.
    ///
    /// A list, or a map from captions, makes a sheet at one scale, in so many `columns:`; so do
    /// the boards of a path, if that is given.
    /// `colors: true` fills a board's cells by their values, the greater darker. A map gives colors
    /// to values, to cells or to vertices: each a name, a code such as `"#1e90ff"`, or a number
    /// from 0 to 8. `on:` is a board or a graph, over which a path or a list of places is drawn as
    /// a route. `at:` is a map or a function that gives each vertex its point `[x, y]`, with y
    /// upwards.
    ///
    /// > picture(solutions(queens(6)), columns: 2)
    /// <picture of 4 figures>  # `save(ans, "name.svg")` writes it
    /// > save(picture(board([[r * c % 5 for c in 1..9] for r in 1..9]), colors: true), "table.svg")
    /// > save(picture(["a1", "b3", "c1"], on: board(3)), "route.svg")
    fn picture(
        cx: Cx,
        what: Value,
        #[named] columns: Option<usize>,
        #[named] colors: Option<Value>,
        #[named] on: Option<Value>,
        #[named] at: Option<Value>,
    ) -> Result<Value> {
        if columns == Some(0) {
            return Err(expected("1 or more", &Value::Int(0)).in_argument("columns"));
        }
        if let Some(on) = on.as_ref().filter(|on| !matches!(on, Value::Board(_) | Value::Graph(_)))
        {
            return Err(expected("a board or a graph", on).in_argument("on"));
        }
        if let Some(at) = at.as_ref().filter(|at| !matches!(at, Value::Map(_)) && !at.is_function())
        {
            return Err(expected("a map from each vertex to `[x, y]`", at).in_argument("at"));
        }
        let colors = colors.map_or(Ok(None), read_colors)?;
        Picture::of(cx, &what, &Options { columns, colors, on, at }).map(Value::object)
    }

    /// A picture of numbers, of `[x, y]` points, or of a map from names to either; with axes, ticks
    /// and a legend.
    ///
    /// Numbers stand at 1, 2, 3 and so on, and `none` is left out. A map from numbers to numbers is
    /// points, and one from names to numbers is bars. `log: true` makes the y axis logarithmic, for
    /// integers of any size; so does `"y"`, and there are `"x"` and `"both"`. `lines: true` joins
    /// the points. The REPL and `print` show it in characters.
    ///
    /// > save(plot({"2^n": [2^n for n in 1..20], "n!": map(1..20, factorial)}, log: true), "growth.svg")
    /// > save(plot([[x, x^2] for x in -10..10], lines: true), "parabola.svg")
    fn plot(
        cx: Cx,
        data: Value,
        #[named] log: Option<Scales>,
        #[named] lines: Option<bool>,
    ) -> Result<Value> {
        let scales = log.map_or([Scale::Linear; 2], |scales| scales.0);
        let plot = Plot::new(cx, &data, scales, lines.unwrap_or(false));
        let plot = plot.map_err(|error| error.in_argument("data"))?;
        Picture::of_plot(&plot).map(Value::object)
    }

    /// A picture as SVG text: one from `picture` or `plot`, or that of anything that `picture`
    /// takes.
    ///
    /// A route is drawn as a line over its board or graph, and a path of boards as an animation
    /// that plays in a browser. A puzzle is drawn as it is set, and what `explain` gives as a proof
    /// with its figure. A solid is a list of cells in space, or a map from them to their pieces; it
    /// is drawn whole, in layers, and as it is put together.
    ///
    /// > starts_with(draw((1 2 3)(4 5)), "<svg")
    /// true
    fn draw(cx: Cx, what: Value) -> Result<String> {
        picture::draw(cx, &what)
    }

    /// Writes the picture that `draw` gives to a file whose name ends in `.svg`.
    ///
    /// > save(complete_graph(5), "five.svg")
    fn save(cx: Cx, what: Value, file: Rc<Text>) -> Result<Effect> {
        let path = Path::new(&**file);
        if what.as_str().is_some() {
            let hint = "write `save(b, \"name.svg\")`; `write(file, text)` saves text";
            return Err(expected("something to draw", &what).in_argument("what").hint(hint));
        }
        if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg")) {
            let renamed = path.with_extension("svg");
            let hint = format!("name it \"{}\"; `write(file, text)` saves text", renamed.display());
            return Err(Error::new("a picture is saved as SVG").in_argument("file").hint(hint));
        }
        let picture = Picture::of(cx, &what, &Options::default())?.into_illustration();
        cx.host().write_file(path, &picture.svg).map_err(|error| error.in_argument("file"))?;
        if cx.host().takes_pictures() {
            cx.host().show(Shown { value: what, text: String::new(), picture: Some(picture) })?;
        }
        Ok(Effect::default())
    }
);
