//! Permutations, and the cycles of permutations and graphs.

use std::rc::Rc;

use super::declare::builtins;
use super::gap;
use crate::kernels::cycles::Cycles;
use crate::math::permutation::{LARGEST_POINT, Permutation};
use crate::math::sorting::StableSort;
use crate::report::{Error, Result, fail, grouped};
use crate::value::{Cx, FromValue, Network, Value, brief, data, expected, iter_with};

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

pub(super) fn check_extent(extent: usize) -> Result<()> {
    if extent > LARGEST_POINT {
        fail!("the points of a permutation run from 1 to {}", grouped(LARGEST_POINT));
    }
    Ok(())
}

fn from_images(images: &[Value]) -> Result<Permutation> {
    check_extent(images.len())?;
    let refusal = |why: String| {
        Error::new(format!("this list is no permutation: {why}"))
            .hint(format!("it should hold each of 1 to {} once", images.len()))
    };
    let mut seen = vec![false; images.len()];
    let mut points = Vec::with_capacity(images.len());
    for image in images {
        let point = match *image {
            Value::Int(n) if (1..=images.len() as i64).contains(&n) => n as usize - 1,
            _ => return Err(refusal(format!("it holds {}", brief(image)))),
        };
        if seen[point] {
            return Err(refusal(format!("{} comes twice", point + 1)));
        }
        seen[point] = true;
        points.push(point as u32);
    }
    Ok(Permutation::from_images(points))
}

fn checked_size(permutation: &Permutation, size: usize) -> Result<usize> {
    let extent = permutation.extent();
    if size < extent {
        let error = Error::new(format!("the permutation moves {extent}, which is beyond {size}"));
        return Err(error.in_argument("size"));
    }
    check_extent(size)?;
    Ok(size)
}

/// The argument for a parameter, as a permutation.
fn argument(cx: Cx, value: Value, parameter: &'static str) -> Result<Rc<Permutation>> {
    let form = AnyForm::from_value(cx, value).map_err(|error| error.in_argument(parameter))?;
    Ok(form.0)
}

fn cycles_of_graph(network: Rc<Network>) -> Value {
    Value::lazy(move |_: Cx| {
        let network = network.clone();
        let mut cycles = Cycles::new(network.graph());
        Ok(iter_with(move |cx| {
            let Some(cycle) = cycles.next(cx.budget())? else { return Ok(None) };
            Ok(Some(Value::list(cycle.into_iter().map(|vertex| network.name_of(vertex)))))
        }))
    })
}

builtins!(
    /// A permutation from the list of its images, or from cycles written as in GAP.
    ///
    /// > [perm([3, 1, 2]), perm("(1,2)(3,4)")]
    /// [(1 3 2), (1 2)(3 4)]
    fn perm(cx: Cx, form: Value) -> Result<Rc<Permutation>> {
        let permutation = match form.as_str() {
            Some(text) => gap::read_permutation(text).map(Rc::new),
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
    /// Each starts from its least member. Fixed points are left out, unless `size:` says how many
    /// points there are. A graph's cycles come lazily, as lists of vertices; an undirected cycle
    /// and its reverse are one.
    ///
    /// > cycles((4 2)(1 5 6), size: 6)
    /// [[1, 5, 6], [2, 4], [3]]
    /// > count(cycles(complete_graph(4)))
    /// 7
    fn cycles(cx: Cx, what: Value, #[named] size: Option<usize>) -> Result<Value> {
        if let (Value::Graph(network), None) = (&what, size) {
            return Ok(cycles_of_graph(network.clone()));
        }
        let permutation = argument(cx, what, "what")?;
        let mut cycles = permutation.cycles();
        if let Some(size) = size {
            for point in 0..checked_size(&permutation, size)? {
                if permutation.apply(point) == point {
                    cycles.push(vec![point as u32]);
                }
            }
        }
        cycles.stable_sort();
        let from_one = |cycle: Vec<u32>| Value::list(cycle.into_iter().map(|point| point + 1));
        Ok(Value::list(cycles.into_iter().map(from_one)))
    }

    /// 1 for an even permutation and -1 for an odd one; or the sign of a number.
    ///
    /// > [sign((1 2 3)), sign([2, 1]), sign(-5)]
    /// [1, -1, -1]
    fn sign(cx: Cx, what: Value) -> Result<i64> {
        if what.is_number() {
            // An `Ordering` is -1, 0 or 1.
            return Ok(what.cmp(&Value::Int(0)) as i64);
        }
        let permutation = argument(cx, what, "what")?;
        Ok(if permutation.is_even() { 1 } else { -1 })
    }

    /// The least power of a permutation that is the identity; or the number of members of a group.
    ///
    /// > order((1 2 3)(4 5))
    /// 6
    fn order(cx: Cx, what: Value) -> Result<Value> {
        if let Some(group) = what.as_object::<super::groups::Generated>() {
            return Ok(group.order(cx)?.clone().into());
        }
        Ok(argument(cx, what, "what")?.order().into())
    }

    /// The permutation that undoes one, in the same form.
    ///
    /// > [inverse((1 2 3)), inverse([2, 3, 1])]
    /// [(1 3 2), [3, 1, 2]]
    fn inverse(cx: Cx, permutation: Value) -> Result<Value> {
        let inverse = argument(cx, permutation.clone(), "permutation")?.inverse();
        if matches!(permutation, Value::Permutation(_)) {
            return Ok(inverse.into());
        }
        // The list may end in fixed points, which a permutation does not keep.
        let length = data::to_list(cx, &permutation)?.len();
        Ok(Value::list((0..length).map(|point| inverse.apply(point) + 1)))
    }

    /// The number of pairs that a permutation puts out of order.
    ///
    /// > inversions([3, 1, 2])
    /// 2
    fn inversions(_: Cx, permutation: AnyForm) -> Result<u64> {
        Ok(permutation.0.inversions())
    }
);
