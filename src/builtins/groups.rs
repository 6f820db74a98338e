//! Permutation groups.

use std::cell::OnceCell;

use super::declare::builtins;
use super::permutations::AnyForm;
use crate::limits::get_or_try_init;
use crate::math::group::{self, Group};
use crate::math::permutation::Permutation;
use crate::report::{Result, counted};
use crate::syntax::ast::Operator;
use crate::value::{Cx, FromValue, Kind, Object, Value, arithmetic, expected};

/// A group as scripts see it.
pub(super) struct Generated {
    generators: Vec<Permutation>,
    /// Built when it is first needed, since `orbits` needs only the generators.
    group: OnceCell<Group>,
}

impl Generated {
    fn group(&self, cx: Cx) -> Result<&Group> {
        Ok(get_or_try_init(&self.group, || Group::new(&self.generators, cx.budget()))?)
    }

    pub fn order(&self, cx: Cx) -> Result<Value> {
        // The order is the product of the indexes along the chain of stabilizers.
        let mut order = Value::Int(1);
        for index in self.group(cx)?.indexes() {
            cx.budget().check()?;
            order = arithmetic::apply(Operator::Multiply, &order, &index.into())?;
        }
        Ok(order)
    }
}

impl Object for Generated {
    fn kind(&self) -> Kind {
        Kind::Group
    }

    fn describe(&self) -> String {
        format!("group with {}", counted(self.generators.len(), "generator"))
    }

    fn contains(&self, cx: Cx, item: &Value) -> Result<bool> {
        let AnyForm(permutation) = AnyForm::from_value(cx, item.clone())?;
        Ok(self.group(cx)?.contains(&permutation))
    }
}

builtins!(
    /// The group that some permutations generate. It has `order`, `orbits` and `in`, exact by
    /// Schreier-Sims.
    ///
    /// > let square = group([(1 2 3 4), (1 3)])
    /// > [order(square), (2 4) in square, (1 2) in square]
    /// [8, true, false]
    fn group(_: Cx, generators: Vec<AnyForm>) -> Result<Value> {
        let generators =
            generators.into_iter().map(|generator| Permutation::clone(&generator.0)).collect();
        Ok(Value::object(Generated { generators, group: OnceCell::new() }))
    }

    /// The lists of points that a group moves into one another. Fixed points are left out.
    ///
    /// > orbits(group([(1 2)(4 5), (5 6)]))
    /// [[1, 2], [4, 5, 6]]
    fn orbits(_: Cx, group: Value) -> Result<Value> {
        let Some(Generated { generators, .. }) = group.as_object() else {
            return Err(expected("a group", &group)
                .in_argument("group")
                .hint("make one with `group([p, q])`"));
        };
        let points = |orbit: Vec<u32>| Value::list(orbit.into_iter().map(|point| point + 1));
        Ok(Value::list(group::orbits(generators).into_iter().map(points)))
    }
);
