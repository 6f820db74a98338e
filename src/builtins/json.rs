//! JSON, for exchanging data with other programs.

use std::rc::Rc;

use num_bigint::BigInt;
use serde_json::Value as Json;

use super::declare::builtins;
use crate::render::{self, brief};
use crate::report::{Error, Result, fail};
use crate::value::{Data, Map, Text, Value, guard, number};

/// The reader stops there too.
const DEEPEST: usize = 127;

fn to_json(value: &Value, depth: usize) -> Result<Json> {
    guard::spend(1);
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
        Value::Int(_) | Value::Big(_) | Value::Float(_) => render::repr(value)
            .parse()
            .map(Json::Number)
            .map_err(|_| Error::new(format!("JSON has no {}", brief(value)))),
        Value::Str(_) | Value::Fraction(_) | Value::Permutation(_) | Value::Piece(_) => {
            Ok(render::text(value).into())
        }
        Value::List(list) => array(&mut list.iter()),
        Value::Set(set) => array(&mut set.keys()),
        Value::Map(map) => {
            let object: serde_json::Map<_, _> = map
                .iter()
                .map(|(key, value)| Ok((render::text(key), inner(value)?)))
                .collect::<Result<_>>()?;
            if object.len() < map.len() {
                fail!("two keys of this map would be the same string in JSON");
            }
            Ok(object.into())
        }
        Value::Board(board) => {
            let cells: Vec<_> = (0..board.contents().len())
                .map(|cell| board.get(cell).cloned().unwrap_or_else(|| "#".into()))
                .collect();
            to_json(&Value::list(cells.chunks(board.width().max(1)).map(Value::list)), depth)
        }
        Value::Graph(network) => record(vec![
            ("directed", network.graph().directed.into()),
            ("vertices", Value::list(network.names())),
            ("edges", Value::list((0..network.graph().edges.len()).map(|edge| network.edge(edge)))),
        ]),
        Value::Path(path) => record(vec![
            ("states", path.states().clone().into()),
            ("moves", path.moves().clone().into()),
            ("cost", path.cost().clone()),
        ]),
        _ => fail!("JSON cannot hold {}", value.described()),
    }
}

fn from_json(json: Json) -> Result<Value> {
    guard::spend(1);
    Ok(match json {
        Json::Null => Value::None,
        Json::Bool(truth) => truth.into(),
        Json::Number(digits) => {
            match number::patiently(
                digits.as_str().len() as u64 > number::SLOW_QUADRATIC_BITS,
                move || digits.as_str().parse::<BigInt>().map_err(|_| digits.as_f64()),
            ) {
                Ok(integer) => integer.into(),
                Err(float) => number::float(float.ok_or_else(|| {
                    Error::new("a number in this JSON is too large for a float")
                })?)?,
            }
        }
        Json::String(text) => text.into(),
        Json::Array(items) => items.into_iter().map(from_json).collect::<Result<Vec<_>>>()?.into(),
        Json::Object(fields) => fields
            .into_iter()
            .map(|(key, value)| Ok((key.into(), from_json(value)?)))
            .collect::<Result<Map>>()?
            .into(),
    })
}

builtins!(
    /// Data as JSON text.
    ///
    /// A set becomes an array, and a board its rows with `"#"` for no cell. Fractions, permutations and the keys of
    /// maps become strings. Graphs and paths become objects.
    ///
    /// > print(to_json({"sizes": 1..3, "best": none}))
    /// {"sizes":[1,2,3],"best":null}
    fn to_json(_: Cx, value: Data) -> Result<String> {
        Ok(to_json(&value.0, 0)?.to_string())
    }

    /// The data that some JSON text stands for. Integers keep all their digits.
    ///
    /// > from_json("[1, 2.5, null]")
    /// [1, 2.5, none]
    fn from_json(cx: Cx, text: Rc<Text>) -> Result<Value> {
        cx.budget().reserve(text.len().saturating_mul(32))?;
        let refusal = |error: serde_json::Error| match error.to_string() {
            cause if cause.starts_with("recursion limit") => {
                Error::new(format!("JSON nests at most {DEEPEST} deep"))
            }
            cause => Error::new(format!("this is not JSON: {cause}")),
        };
        from_json(serde_json::from_str(&text).map_err(|error| refusal(error).in_argument("text"))?)
    }
);
