//! Permutations, and the cycles of permutations and graphs.

use std::rc::Rc;

use super::declare::builtins;
use crate::kernels::cycles::Cycles;
use crate::math::permutation::{LARGEST_POINT, Permutation};
use crate::math::sorting::StableSort;
use crate::report::{Error, Result, fail, grouped};
use crate::value::{Cx, FromValue, Value, brief, data, expected, iter_with};

/// A permutation, or the list of its images.
pub(super) struct AnyForm(pub Rc<Permutation>);

impl FromValue for AnyForm {
    fn from_value(cx: Cx, value: Value) -> Result<Self> {
        match value {
            Value::Permutation(permutation) => Ok(Self(permutation)),
            Value::List(_) | Value::Range(_) | Value::Lazy(_) => {
                Ok(Self(Rc::new(from_images(&data::to_list(cx, &value)?)?)))
            }
            _ => Err(expected("a permutation, or the list of its images", &value)),
        }
    }
}

fn check_extent(extent: usize) -> Result<()> {
    if extent > LARGEST_POINT {
        fail!("the points of a permutation run from 1 to {}", grouped(LARGEST_POINT));
    }
    Ok(())
}

fn from_images(images: &[Value]) -> Result<Permutation> {
    check_extent(images.len())?;
    let mut seen = vec![false; images.len()];
    let mut point = |image: &Value| match image {
        Value::Int(n @ 1..) if let Some(seen) = seen.get_mut(*n as usize - 1) => {
            if std::mem::replace(seen, true) {
                Err(format!("{n} comes twice"))
            } else {
                Ok(*n as u32 - 1)
            }
        }
        _ => Err(format!("it holds {}", brief(image))),
    };
    images
        .iter()
        .map(&mut point)
        .collect::<std::result::Result<_, _>>()
        .map(Permutation::from_images)
        .map_err(|why| {
            Error::new(format!("this list is no permutation: {why}"))
                .hint(format!("it should hold each of 1 to {} once", images.len()))
        })
}

/// GAP's notation, or Rec's.
fn from_text(text: &str) -> Result<Permutation> {
    let malformed = || expected("cycles such as \"(1,2)(3,4)\"", &text.into());
    let mut cycles = Vec::new();
    for cycle in text.trim().strip_suffix(')').ok_or_else(malformed)?.split(')') {
        let points = cycle
            .trim()
            .strip_prefix('(')
            .ok_or_else(malformed)?
            .split(|c: char| c == ',' || c.is_whitespace());
        let point = |digits: &str| {
            let point =
                digits.parse::<usize>().ok().filter(|&point| point > 0).ok_or_else(malformed)?;
            check_extent(point).map(|()| point as u32 - 1)
        };
        cycles.push(
            points.filter(|digits| !digits.is_empty()).map(point).collect::<Result<Vec<_>>>()?,
        );
    }
    Permutation::from_cycles(&cycles)
        .map_err(|twice| Error::new(format!("{} comes twice in these cycles", twice + 1)))
}

fn checked_size(permutation: &Permutation, size: usize) -> Result<usize> {
    if size < permutation.extent() {
        return Err(Error::new(format!(
            "the permutation moves {}, which is beyond {size}",
            permutation.extent()
        ))
        .in_argument("size"));
    }
    check_extent(size).map(|()| size)
}

builtins!(
    /// A permutation from the list of its images, or from cycles written as in GAP.
    ///
    /// > [perm([3, 1, 2]), perm("(1,2)(3,4)")]
    /// [(1 3 2), (1 2)(3 4)]
    fn perm(cx: Cx, form: Value) -> Result<Rc<Permutation>> {
        let permutation = match form.as_str() {
            Some(text) => from_text(text).map(Rc::new),
            None => AnyForm::from_value(cx, form).map(|form| form.0),
        };
        permutation.map_err(|error| error.in_argument("form"))
    }

    /// The images of 1, 2, 3 and so on, up to a size or to the last point that moves.
    ///
    /// > images((1 3 2), 4)
    /// [3, 1, 2, 4]
    fn images(_: Cx, permutation: Rc<Permutation>, size: Option<usize>) -> Result<Value> {
        let size = checked_size(&permutation, size.unwrap_or(permutation.extent()))?;
        Ok(Value::list((0..size).map(|point| permutation.apply(point) + 1)))
    }

    /// The cycles of a permutation, or the simple cycles of a graph.
    ///
    /// Each starts from its least member. Fixed points are left out, unless `size:` says how many points there are. A
    /// graph's cycles come lazily, as lists of vertices; an undirected cycle and its reverse are one.
    ///
    /// > cycles((4 2)(1 5 6), size: 6)
    /// [[1, 5, 6], [2, 4], [3]]
    /// > count(cycles(complete_graph(4)))
    /// 7
    fn cycles(cx: Cx, what: Value, #[named] size: Option<usize>) -> Result<Value> {
        if let (Value::Graph(network), None) = (what.clone(), size) {
            return Ok(Value::lazy(move |_: Cx| {
                let (mut cycles, network) = (Cycles::new(network.graph()), network.clone());
                Ok(iter_with(move |cx| {
                    Ok(cycles.next(cx.budget())?.map(|cycle| {
                        Value::list(cycle.into_iter().map(|vertex| network.name_of(vertex)))
                    }))
                }))
            }));
        }
        let AnyForm(permutation) =
            AnyForm::from_value(cx, what).map_err(|error| error.in_argument("what"))?;
        let size = size.map_or(Ok(0), |size| checked_size(&permutation, size))?;
        let mut cycles = permutation.cycles();
        cycles.extend(
            (0..size)
                .filter(|&point| permutation.apply(point) == point)
                .map(|fixed| vec![fixed as u32]),
        );
        cycles.stable_sort();
        Ok(Value::list(
            cycles.into_iter().map(|cycle| Value::list(cycle.into_iter().map(|point| point + 1))),
        ))
    }

    /// 1 for an even permutation and -1 for an odd one; or the sign of a number.
    ///
    /// > [sign((1 2 3)), sign([2, 1]), sign(-5)]
    /// [1, -1, -1]
    fn sign(cx: Cx, what: Value) -> Result<i64> {
        if what.is_number() {
            return Ok(what.cmp(&Value::Int(0)) as i64);
        }
        Ok(
            if AnyForm::from_value(cx, what).map_err(|error| error.in_argument("what"))?.0.is_even()
            {
                1
            } else {
                -1
            },
        )
    }

    /// The least power of a permutation that is the identity; or the number of members of a group.
    ///
    /// > order((1 2 3)(4 5))
    /// 6
    fn order(cx: Cx, what: Value) -> Result<Value> {
        if let Some(group) = what.as_object::<super::groups::Generated>() {
            return group.order(cx);
        }
        Ok(AnyForm::from_value(cx, what)
            .map_err(|error| error.in_argument("what"))?
            .0
            .order()
            .into())
    }

    /// The permutation that undoes one, in the same form.
    ///
    /// > [inverse((1 2 3)), inverse([2, 3, 1])]
    /// [(1 3 2), [3, 1, 2]]
    fn inverse(cx: Cx, permutation: Value) -> Result<Value> {
        let inverse = AnyForm::from_value(cx, permutation.clone())
            .map_err(|error| error.in_argument("permutation"))?
            .0
            .inverse();
        if matches!(permutation, Value::Permutation(_)) {
            return Ok(inverse.into());
        }
        Ok(Value::list(
            (0..data::to_list(cx, &permutation)?.len()).map(|point| inverse.apply(point) + 1),
        ))
    }

    /// The number of pairs that a permutation puts out of order.
    ///
    /// > inversions([3, 1, 2])
    /// 2
    fn inversions(_: Cx, permutation: AnyForm) -> Result<u64> {
        Ok(permutation.0.inversions())
    }
);
