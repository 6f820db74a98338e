//! Printing, files, chance, errors and help.

use std::path::Path;
use std::rc::Rc;

use num_bigint::BigInt;
use num_traits::Zero;

use super::declare::builtins;
use super::manual;
use crate::kernels::Lookup;
use crate::limits;
use crate::math::random::Random;
use crate::render;
use crate::report::{Error, Result, clean_text, fail};
use crate::value::{
    Callable, Cx, Effect, Items, Kind, Rest, Text, TextBuilder, Value, data, expected, number,
};

/// `None` if there are no items.
fn random_item(cx: Cx, items: &Value) -> Result<Option<Value>> {
    if let Some(generated) = items.as_generated() {
        match generated.random_item(cx)? {
            Lookup::Found(item) => return Ok(Some(item)),
            Lookup::Absent => return Ok(None),
            Lookup::NeedsListing => {}
        }
    }
    let list = data::to_list(cx, items)?;
    Ok((!list.is_empty()).then(|| list[cx.random().below(list.len())].clone()))
}

/// What has a picture, or can be played, stands on lines of its own.
fn print_with_pictures(cx: Cx, values: &[Value], sep: &str, end: &str) -> Result<()> {
    let mut line = TextBuilder::default();
    let mut follows_picture = false;
    for (place, value) in values.iter().enumerate() {
        let shown = render::inline::printed(cx, value)?;
        if shown.picture.is_some() || shown.value.kind().is_ok_and(|kind| kind == Kind::Puzzle) {
            cx.host().print(&std::mem::take(&mut line).finish())?;
            cx.host().show(shown)?;
            follows_picture = true;
        } else {
            line.push(if place == 0 || follows_picture { "" } else { sep })?;
            line.push(&shown.text)?;
            follows_picture = false;
        }
    }
    line.push(if follows_picture { end.strip_prefix('\n').unwrap_or(end) } else { end })?;
    cx.host().print(&line.finish())
}

builtins!(
    /// Shows some values on one line. `sep:` stands between them, a space by default, and `end:`
    /// after them.
    ///
    /// > print("n is", 8)
    /// n is 8
    fn print(
        cx: Cx,
        values: Rest,
        #[named] sep: Option<Rc<Text>>,
        #[named] end: Option<Rc<Text>>,
    ) -> Result<Effect> {
        let sep = sep.as_deref().map_or(" ", |sep| sep);
        let end = end.as_deref().map_or("\n", |end| end);
        if cx.host().takes_pictures() {
            return print_with_pictures(cx, &values.0, sep, end).map(|()| Effect::default());
        }
        let mut line = TextBuilder::default();
        for (place, value) in values.0.iter().enumerate() {
            line.push(if place == 0 { "" } else { sep })?;
            render::append_text(cx, &mut line, value)?;
        }
        line.push(end)?;
        cx.host().print(&line.finish()).map(|()| Effect::default())
    }

    /// A line that the user types, after a prompt if one is given; `none` at the end of the input.
    ///
    /// > let name = input()
    fn input(cx: Cx, prompt: Option<Rc<Text>>) -> Result<Effect> {
        Ok(Effect(cx.host().read_line(prompt.as_deref().map_or("", |prompt| prompt))?.into()))
    }

    /// The text of a UTF-8 file, without a byte order mark and with plain newlines.
    ///
    /// > write("numbers.txt", "1 2 3")
    /// > split(read("numbers.txt")).map(int)
    /// [1, 2, 3]
    fn read(cx: Cx, file: Rc<Text>) -> Result<String> {
        let text = cx.host().read_file(Path::new(&**file));
        Ok(clean_text(&text.map_err(|error| error.in_argument("file"))?))
    }

    /// Replaces a file with some text, all at once.
    ///
    /// > write("primes.json", to_json(primes(100)))
    fn write(cx: Cx, file: Rc<Text>, text: Rc<Text>) -> Result<Effect> {
        cx.host()
            .write_file(Path::new(&**file), &text)
            .map_err(|error| error.in_argument("file"))
            .map(|()| Effect::default())
    }

    /// The words after the script's name on the command line.
    ///
    /// > args()
    /// []
    fn args(cx: Cx) -> Result<Vec<String>> {
        Ok(cx.host().arguments().to_vec())
    }

    /// A random item of a collection or range; or a random float from 0 up to 1.
    ///
    /// > random(1..6) in 1..6
    /// true
    #[tags(Random)]
    fn random(cx: Cx, items: Option<Value>) -> Result<Value> {
        match items {
            None => number::float(cx.random().unit()),
            Some(Value::Range(ref range))
                if let Some(length) = range.length.as_ref().filter(|length| !length.is_zero()) =>
            {
                Ok(range.item(&BigInt::from(cx.random().below_big(length.magnitude())))?.into())
            }
            Some(items) => match random_item(cx, &items)? {
                Some(item) => Ok(item),
                None => fail!("there is nothing to choose from"),
            },
        }
    }

    /// The items in a random order, as a list.
    ///
    /// > sorted(shuffled(1..3))
    /// [1, 2, 3]
    #[tags(Random)]
    fn shuffled(cx: Cx, items: Items) -> Result<Value> {
        let mut list = items.0;
        let items = list.make_mut()?;
        for last in (1..items.len()).rev() {
            limits::spend(1)?;
            items.swap(last, cx.random().below(last + 1));
        }
        Ok(list.into())
    }

    /// Makes the random draws that follow the same in every run, on every machine.
    ///
    /// > seed(1891); let roll = random(1..6)
    /// > seed(1891); random(1..6) == roll
    /// true
    #[tags(Random)]
    fn seed(cx: Cx, n: i64) -> Result<Effect> {
        *cx.random() = Random::new(n as u64);
        Ok(Effect::default())
    }

    /// A time in seconds, as a float. The difference of two is how long something took.
    ///
    /// > let start = clock()
    /// > clock() >= start
    /// true
    fn clock(cx: Cx) -> Result<Value> {
        number::float(cx.host().clock())
    }

    /// The name of a value's kind.
    ///
    /// > [type(6/3), type(1/3), type(1..3)]
    /// ["integer", "fraction", "sequence"]
    #[tags(KeepsSequence)]
    fn r#type(_: Cx, value: Value) -> Result<&'static str> {
        Ok(value.kind()?.name())
    }

    /// Stops with an error.
    ///
    /// > attempt(() => error("no such peg"))
    /// {"error": "no such peg"}
    fn error(cx: Cx, message: Value) -> Result<Effect> {
        Err(Error::new(render::text(&data::to_shown(cx, &message)?)?))
    }

    /// Calls a function, and gives `{"value": v}` or `{"error": message}`. Ctrl-C, a hole and the
    /// limits are not caught.
    ///
    /// > [attempt(() => 6 // 2), attempt(() => 6 // 0)]
    /// [{"value": 3}, {"error": "division by zero"}]
    #[symbolic(Never)]
    fn attempt(cx: Cx, function: Value) -> Result<Effect> {
        let Ok(Callable(function)) = crate::value::FromValue::from_value(cx, function.clone())
        else {
            return Err(expected("a function", &function)
                .in_argument("function")
                .hint("write `attempt(() => ...)`"));
        };
        match cx.call(&function, &[]) {
            Ok(value) => Ok(Effect(Value::record([("value", value)]))),
            Err(error) if error.is_catchable() => {
                *cx.caught_errors() += 1;

                Ok(Effect(Value::record([("error", error.message.as_str().into())])))
            }
            Err(error) => Err(error),
        }
    }

    /// Shows the reference for a function, searches it for some words, or lists every name.
    ///
    /// > help(isqrt)
    /// isqrt(n)
    ///   The greatest integer whose square is at most n.
    ///
    ///   > isqrt(99)
    ///   9
    fn help(cx: Cx, subject: Option<Value>) -> Result<Effect> {
        let text =
            subject.map_or_else(manual::contents, |subject| manual::help(cx, &subject)) + "\n";
        cx.host().print(&text).map(|()| Effect::default())
    }
);
