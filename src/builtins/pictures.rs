//! Pictures.

use std::path::Path;
use std::rc::Rc;

use super::declare::builtins;
use crate::render::picture;
use crate::report::Error;
use crate::value::{Effect, Text, Value, expected};

builtins!(
    /// A picture of a board, a graph, a permutation, a path or a solid, as SVG text.
    ///
    /// A route is drawn as a line over its board or graph, and a path of boards as an animation
    /// that plays in a browser. A solid is a list of cells in space, or a map from them to their
    /// pieces; it is drawn whole, in layers, and as it is put together.
    ///
    /// > starts_with(draw((1 2 3)(4 5)), "<svg")
    /// true
    fn draw(_: Cx, what: Value) -> Result<String> {
        picture::draw(&what).map_err(|error| error.in_argument("what"))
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
        let text = picture::draw(&what).map_err(|error| error.in_argument("what"))?;
        cx.host().write_file(path, &text).map_err(|error| error.in_argument("file"))?;
        Ok(Effect::default())
    }
);
