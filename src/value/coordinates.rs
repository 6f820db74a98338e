//! Cells as scripts name them: `[row, column]`, and in space `[row, column, layer]`.

use super::Value;
use crate::math::space::{Dimensions, Point};

/// Sums and differences of coordinates then stay far from overflow.
pub const FARTHEST: i64 = 100_000_000;

/// `None` for anything but a list of two or three integers that are not too far out. A flat cell
/// lies in layer 0.
pub fn point_of(name: &Value) -> Option<(Point, Dimensions)> {
    let coordinate = |value: &Value| match value {
        Value::Int(n) if n.unsigned_abs() <= FARTHEST as u64 => Some(*n as i32),
        _ => None,
    };
    match name.as_list()? {
        [row, column] => Some(([0, coordinate(row)?, coordinate(column)?], Dimensions::Two)),
        [row, column, layer] => {
            Some(([coordinate(layer)?, coordinate(row)?, coordinate(column)?], Dimensions::Three))
        }
        _ => None,
    }
}

pub fn name_of([layer, row, column]: Point, dimensions: Dimensions) -> Value {
    match dimensions {
        Dimensions::Two => [row, column].into(),
        Dimensions::Three => [row, column, layer].into(),
    }
}
