//! The two sides of a comparison that failed, and where they differ.

use crate::report::{Result, counted};
use crate::value::{Cx, Value, brief, relations, shortened, slice};

/// A generated sequence is shown by its first items, since it may be long.
pub fn beginning(cx: Cx, value: &Value) -> Result<Value> {
    const MOST: usize = 1000;
    match value {
        Value::Lazy(_) => Ok(slice::take(cx, value, MOST)?.into()),
        _ => Ok(value.clone()),
    }
}

/// Each side has been cut to its `beginning`.
pub fn sides(cx: Cx, left: &Value, right: &Value, should_be_equal: bool) -> Result<Vec<String>> {
    const ROOM: usize = 200;
    let mut lines = vec![
        format!(" left: {}", shortened(left, ROOM)),
        format!("right: {}", shortened(right, ROOM)),
    ];
    if should_be_equal && let Some(line) = difference(cx, left, right)? {
        lines.push(line);
    }
    Ok(lines)
}

fn difference(cx: Cx, left: &Value, right: &Value) -> Result<Option<String>> {
    let contrast = |place: String, a: &Value, b: &Value| {
        Some(format!("they differ at {place}: {} against {}", brief(a), brief(b)))
    };
    let only =
        |side: &str, what: &str, item: &Value| format!("only the {side} has {what}{}", brief(item));
    Ok(match (left, right) {
        (Value::List(a), Value::List(b)) => {
            for (offset, (a, b)) in a.iter().zip(b.iter()).enumerate() {
                if !relations::equal(cx, a, b)? {
                    return Ok(contrast(format!("item {}", offset + 1), a, b));
                }
            }
            (a.len() != b.len()).then(|| {
                format!("the left has {}, and the right {}", counted(a.len(), "item"), b.len())
            })
        }
        (Value::Board(a), Value::Board(b)) if a.shape() == b.shape() => {
            let Some(cell) = a.shape().cells().find(|&cell| a.get(cell) != b.get(cell)) else {
                return Ok(None);
            };
            let place = format!("cell {}", brief(&a.name_of(cell)));
            contrast(place, &a.contents()[cell], &b.contents()[cell])
        }
        (Value::Board(_), Value::Board(_)) => Some("the boards differ in shape".to_owned()),
        (Value::Set(a), Value::Set(b)) => {
            if let Some(member) = a.keys().find(|member| !b.contains(member)) {
                return Ok(Some(only("left", "", member)));
            }
            b.keys().find(|member| !a.contains(member)).map(|member| only("right", "", member))
        }
        (Value::Map(a), Value::Map(b)) => {
            for (key, value) in a.iter() {
                match b.get(key) {
                    None => return Ok(Some(only("left", "the key ", key))),
                    Some(other) if !relations::equal(cx, value, other)? => {
                        return Ok(contrast(format!("the key {}", brief(key)), value, other));
                    }
                    Some(_) => {}
                }
            }
            b.keys().find(|key| !a.contains(key)).map(|key| only("right", "the key ", key))
        }
        // A sequence may equal a list, so there the kinds explain nothing.
        _ if left.kind()? != right.kind()? && !left.is_sequence() && !right.is_sequence() => {
            let left = left.kind()?.with_article();
            let right = right.kind()?.with_article();
            Some(format!("the left is {left}, and the right {right}"))
        }
        _ => None,
    })
}
