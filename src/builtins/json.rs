//! JSON, for exchanging data with other programs.

use std::fmt;
use std::rc::Rc;

use num_bigint::BigInt;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::Value as Json;
use serde_json::value::RawValue;

use super::declare::builtins;
use crate::limits;
use crate::render;
use crate::report::{Error, Result, fail};
use crate::value::{Cx, Data, Map, Text, Value, brief, number, relations, repr};

/// `serde_json` reads no deeper.
const DEEPEST: usize = 127;

fn to_json(value: &Value, depth: usize) -> Result<Json> {
    limits::spend(1)?;
    let is_container = !value.is_number()
        && !matches!(value, Value::None | Value::True | Value::False | Value::Str(_));
    if is_container && depth >= DEEPEST {
        fail!("JSON nests at most {DEEPEST} deep");
    }
    let inner = |value: &Value| to_json(value, depth + 1);
    let array = |items: &mut dyn Iterator<Item = &Value>| {
        items.map(inner).collect::<Result<_>>().map(Json::Array)
    };
    let record = |fields: Vec<(&'static str, Value)>| to_json(&Value::record(fields), depth);
    match value {
        Value::None => Ok(Json::Null),
        Value::True | Value::False => Ok(Json::Bool(*value == Value::True)),
        Value::Int(_) | Value::Big(_) | Value::Float(_) => match repr(value)?.parse() {
            Ok(number) => Ok(Json::Number(number)),
            // Only an infinity is not written as JSON writes numbers.
            Err(_) => fail!("JSON has no {}", brief(value)),
        },
        Value::Str(_) | Value::Fraction(_) | Value::Permutation(_) | Value::Piece(_) => {
            Ok(render::text(value)?.into())
        }
        Value::List(list) => array(&mut list.iter()),
        Value::Set(set) => array(&mut set.keys()),
        Value::Heap(heap) => array(&mut heap.sorted()?.iter()),
        Value::Map(map) => {
            let mut object = serde_json::Map::new();
            for (key, value) in map.iter() {
                object.insert(render::text(key)?, inner(value)?);
            }
            if object.len() < map.len() {
                fail!("two keys of this map would be the same string in JSON");
            }
            Ok(object.into())
        }
        Value::Board(board) => {
            let content = |cell| board.get(cell).cloned().unwrap_or_else(|| "#".into());
            let cells: Vec<_> = (0..board.contents().len()).map(content).collect();
            // `chunks` refuses 0, which is the width of an empty board.
            let rows = cells.chunks(board.width().max(1)).map(Value::list);
            to_json(&Value::list(rows), depth)
        }
        Value::Graph(network) => record(vec![
            ("directed", network.graph().directed.into()),
            ("vertices", Value::list(network.names())),
            ("edges", Value::list((0..network.graph().edges.len()).map(|edge| network.edge(edge)))),
        ]),
        Value::Path(path) => record(vec![
            ("states", path.states()?.clone().into()),
            ("moves", path.moves()?.clone().into()),
            ("cost", path.cost().clone()),
        ]),
        _ => fail!("JSON cannot hold {}", value.described()?),
    }
}

/// The fields of an object as they are written, repeats included.
struct Fields<'a>(Vec<(String, &'a RawValue)>);

impl<'a> Visitor<'a> for Fields<'a> {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(mut self, mut fields: M) -> std::result::Result<Self, M::Error> {
        while let Some(field) = fields.next_entry()? {
            self.0.push(field);
        }
        Ok(self)
    }
}

fn not_json(error: serde_json::Error) -> Error {
    Error::new(format!("this is not JSON: {error}")).in_argument("text")
}

/// Reads one level at a time. The library's own tree would lose a repeated key, and gives one key a
/// meaning of its own.
fn from_json(cx: Cx, json: &RawValue, depth: usize) -> Result<Value> {
    let text = json.get();
    limits::spend(1 + text.len() / 64)?;
    if text.starts_with(['[', '{']) && depth >= DEEPEST {
        return Err(Error::new(format!("JSON nests at most {DEEPEST} deep")).in_argument("text"));
    }
    Ok(match text {
        "null" => Value::None,
        "true" => Value::True,
        "false" => Value::False,
        _ if text.starts_with('"') => {
            serde_json::from_str::<String>(text).map_err(not_json)?.into()
        }
        _ if text.starts_with('[') => {
            let items: Vec<&RawValue> = serde_json::from_str(text).map_err(not_json)?;
            let items = items.into_iter().map(|item| from_json(cx, item, depth + 1));
            items.collect::<Result<Vec<_>>>()?.into()
        }
        _ if text.starts_with('{') => {
            let mut reader = serde_json::Deserializer::from_str(text);
            let Fields(fields) = reader.deserialize_map(Fields(Vec::new())).map_err(not_json)?;
            let mut map = Map::default();
            for (key, value) in fields {
                let value = from_json(cx, value, depth + 1)?;
                relations::add_entry(cx, &mut map, key.into(), value).map_err(|error| {
                    error.hint("a key has one value; remove the other from the JSON")
                })?;
            }
            map.into()
        }
        _ => number_from_json(text)?,
    })
}

fn number_from_json(text: &str) -> Result<Value> {
    if text.contains(['.', 'e', 'E']) {
        return match text.parse::<f64>() {
            Ok(x) if x.is_finite() => number::float(x),
            _ => fail!("a number in this JSON is too large for a float"),
        };
    }
    let digits = text.to_owned();
    let is_slow = digits.len() as u64 > number::SLOW_QUADRATIC_BITS;
    let integer = number::off_thread_if(is_slow, move || digits.parse::<BigInt>())?;
    Ok(integer.expect("the reader has checked the digits").into())
}

builtins!(
    /// Data as JSON text.
    ///
    /// A set becomes an array, and a board its rows with `"#"` for no cell. Fractions, permutations
    /// and the keys of maps become strings. Graphs and paths become objects.
    ///
    /// > print(to_json({"sizes": 1..3, "best": none}))
    /// {"sizes":[1,2,3],"best":null}
    fn to_json(_: Cx, value: Data) -> Result<String> {
        Ok(to_json(&value.0, 0)?.to_string())
    }

    /// The data that some JSON text stands for. Integers keep all their digits.
    ///
    /// Two values for one key are an error.
    ///
    /// > from_json("[1, 2.5, null]")
    /// [1, 2.5, none]
    fn from_json(cx: Cx, text: Rc<Text>) -> Result<Value> {
        cx.budget().reserve(text.len().saturating_mul(32))?;
        let text = text.trim_start_matches('\u{feff}');
        let json = serde_json::from_str(text).map_err(not_json)?;
        from_json(cx, json, 0)
    }
);
