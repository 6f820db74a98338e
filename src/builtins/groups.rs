//! Permutation groups.

use std::cell::OnceCell;
use std::rc::Rc;

use num_bigint::{BigInt, BigUint};

use super::declare::builtins;
use super::gap;
use super::permutations::AnyForm;
use crate::kernels::Lookup;
use crate::limits::get_or_try_init;
use crate::math::group::{self, Group, ShortWords};
use crate::math::permutation::Permutation;
use crate::report::{Error, Result, counted, fail};
use crate::syntax::ast::Operator;
use crate::value::{
    Cx, FromValue, Kind, Object, Rest, Sequence, Value, ValueIter, arithmetic, expected, iter_with,
    number,
};

#[derive(Default)]
struct Inner {
    generators: Vec<Permutation>,
    /// What a word calls each generator.
    names: Vec<Value>,
    // These are built when they are first needed, since `orbits` needs only the generators.
    group: OnceCell<Group>,
    order: OnceCell<BigUint>,
    words: OnceCell<ShortWords>,
}

/// A group as scripts see it.
#[derive(Clone)]
pub(super) struct Generated(Rc<Inner>);

impl Generated {
    fn named(generators: Vec<Permutation>, names: Vec<Value>) -> Self {
        Self(Rc::new(Inner { generators, names, ..Inner::default() }))
    }

    fn numbered(generators: Vec<Permutation>) -> Self {
        let names = (1..=generators.len()).map(Value::from).collect();
        Self::named(generators, names)
    }

    fn group(&self, cx: Cx) -> Result<&Group> {
        Ok(get_or_try_init(&self.0.group, || Group::new(&self.0.generators, cx.budget()))?)
    }

    pub fn order(&self, cx: Cx) -> Result<&BigUint> {
        get_or_try_init(&self.0.order, || {
            // The order is the product of the indexes along the chain of stabilizers.
            let mut order = Value::Int(1);
            for index in self.group(cx)?.indexes() {
                cx.budget().check()?;
                order = arithmetic::apply(Operator::Multiply, &order, &index.into())?;
            }
            Ok(number::integer(&order).expect("it is a product of integers").into_parts().1)
        })
    }

    /// The number of classes of some rows, when the group moves their places.
    pub fn count_classes(&self, cx: Cx, what: Option<&Value>) -> Result<BigUint> {
        let Some(rows) = what.and_then(Value::as_generated).and_then(Sequence::rows) else {
            let message = "a group in `up_to:` counts the items of `cartesian` or `permutations`";
            let hint =
                "a choice of 3 places among 8 is an item of `permutations([1] * 3 + [0] * 5)`";
            return Err(Error::new(message).in_argument("what").hint(hint));
        };
        let places = rows.places();
        let refusal = |message: String| Err(Error::new(message).in_argument("up_to"));
        for generator in &self.0.generators {
            if generator.extent() > places {
                let point = generator.extent();
                let places = counted(places, "position");
                return refusal(format!(
                    "the group moves {point}, and each item has only {places}"
                ));
            }
            let is_mixed =
                |&place: &usize| rows.class_of(place) != rows.class_of(generator.apply(place));
            if let Some(place) = (0..generator.extent()).find(is_mixed) {
                let [from, to] = [place + 1, generator.apply(place) + 1];
                return refusal(format!(
                    "the group moves position {from} to {to}, which has other choices"
                ));
            }
        }
        Ok(self.group(cx)?.count_classes(&rows, cx.budget())?)
    }
}

impl FromValue for Generated {
    fn from_value(_: Cx, value: Value) -> Result<Self> {
        let group = value.as_object().cloned();
        group.ok_or_else(|| expected("a group", &value).hint("make one with `group([p, q])`"))
    }
}

impl Object for Generated {
    fn kind(&self) -> Kind {
        Kind::Group
    }

    fn describe(&self) -> String {
        format!("group with {}", counted(self.0.generators.len(), "generator"))
    }

    fn contains(&self, cx: Cx, item: &Value) -> Result<bool> {
        let AnyForm(permutation) = AnyForm::from_value(cx, item.clone())?;
        Ok(self.group(cx)?.contains(&permutation))
    }

    fn functions(&self) -> Option<Vec<Value>> {
        Some(Vec::new())
    }

    fn items(&self) -> Option<&dyn Sequence> {
        Some(self)
    }

    fn is_within(&self, cx: Cx, other: &Value) -> Result<Option<bool>> {
        let Some(other) = other.as_object::<Self>() else { return Ok(None) };
        let other = other.group(cx)?;
        Ok(Some(self.0.generators.iter().all(|generator| other.contains(generator))))
    }
}

impl Sequence for Generated {
    fn iter(&self, _: Cx) -> Result<Box<dyn ValueIter>> {
        let this = self.clone();
        let mut index = BigUint::ZERO;
        Ok(iter_with(move |cx| {
            let Lookup::Found(member) = this.item(cx, &index)? else { return Ok(None) };
            index += 1u8;
            Ok(Some(member))
        }))
    }

    fn length(&self, cx: Cx) -> Result<Option<BigInt>> {
        Ok(Some(self.order(cx)?.clone().into()))
    }

    fn item(&self, cx: Cx, index: &BigUint) -> Result<Lookup<Value>> {
        if index >= self.order(cx)? {
            return Ok(Lookup::Absent);
        }
        Ok(Lookup::Found(self.group(cx)?.member(index.clone(), cx.budget())?.into()))
    }

    fn random_item(&self, cx: Cx) -> Result<Lookup<Value>> {
        let order = self.order(cx)?;
        let index = cx.random().index_below(order);
        self.item(cx, &index)
    }
}

fn generated_by(cx: Cx, generators: Value) -> Result<Generated> {
    let permutations = |cx: Cx, all: Value| -> Result<Vec<_>> {
        let all = Vec::<AnyForm>::from_value(cx, all)?;
        Ok(all.into_iter().map(|generator| Rc::unwrap_or_clone(generator.0)).collect())
    };
    Ok(match &generators {
        Value::Str(text) => Generated::numbered(gap::read_group(text)?),
        Value::Map(named) => {
            let names = named.keys().cloned().collect();
            Generated::named(permutations(cx, Value::list(named.values()))?, names)
        }
        Value::Permutation(_) => {
            fail!("expected a list of generators, found a permutation"; "write `group([p])`")
        }
        _ if let Some(group) = generators.as_object::<Generated>() => group.clone(),
        _ => Generated::numbered(permutations(cx, generators)?),
    })
}

/// A point, from 0.
fn point_of(value: &Value) -> Result<usize> {
    match value {
        Value::Int(point @ 1..) => Ok(usize::try_from(point - 1).unwrap_or(usize::MAX)),
        _ => Err(expected("a point, from 1 up", value)
            .hint("give the points one by one, or as one list; each is then fixed")),
    }
}

builtins!(
    /// The group that some permutations generate: a list of them, a map from their names, or the
    /// text of a group as GAP prints it.
    ///
    /// It is a collection of its members, with `len`, `in`, `for`, `random`, `==`, and `<=` for a
    /// subgroup. None but `for` lists them.
    ///
    /// > let square = group({"turn": (1 2 3 4), "flip": (1 3)})
    /// > [len(square), (2 4) in square, group("Group([ (1,2)(3,4) ])") <= square]
    /// [8, true, true]
    fn group(cx: Cx, generators: Value) -> Result<Value> {
        let group =
            generated_by(cx, generators).map_err(|error| error.in_argument("generators"))?;
        Ok(Value::object(group))
    }

    /// The lists of points that a group moves into one another. Fixed points are left out.
    ///
    /// > orbits(group([(1 2)(4 5), (5 6)]))
    /// [[1, 2], [4, 5, 6]]
    fn orbits(_: Cx, group: Generated) -> Result<Value> {
        let points = |orbit: Vec<u32>| Value::list(orbit.into_iter().map(|point| point + 1));
        Ok(Value::list(group::orbits(&group.0.generators).into_iter().map(points)))
    }

    /// The subgroup of the members that fix each of some points, or each point of one list.
    ///
    /// > list(stabilizer(group([(1 2 3 4), (1 3)]), 1))
    /// [(), (2 4)]
    fn stabilizer(cx: Cx, group: Generated, points: Rest) -> Result<Value> {
        let points = match &points.0[..] {
            [all @ (Value::List(_) | Value::Range(_))] => Vec::from_value(cx, all.clone())?,
            several => several.to_vec(),
        };
        let points = points.iter().map(point_of).collect::<Result<Vec<_>>>()?;
        let generators = group.group(cx)?.stabilizer(&points, cx.budget())?;
        Ok(Value::object(Generated::numbered(generators)))
    }

    /// A member of a group as a short product of its generators, from left to right: a list of
    /// `[name, power]`. `none` if it is no member.
    ///
    /// Generators from a list are named 1, 2, 3 and so on. To solve a scrambled puzzle `p`, ask for
    /// the word of `p^-1`.
    ///
    /// > word(group({"turn": (1 2 3 4), "flip": (1 3)}), (2 4))
    /// [["flip", 1], ["turn", 2]]
    #[tags(Solver)]
    fn word(cx: Cx, group: Generated, member: AnyForm) -> Result<Option<Value>> {
        let Inner { generators, names, words, .. } = &*group.0;
        let group = group.group(cx)?;
        if !group.contains(&member.0) {
            return Ok(None);
        }
        let words = get_or_try_init(words, || ShortWords::new(group, generators, cx.budget()))?;
        let powers = words.word_for(&member.0, cx.budget())?;
        let pair = |power: group::Power| [names[power.generator].clone(), power.exponent.into()];
        Ok(Some(Value::list(powers.into_iter().map(pair))))
    }

    /// A permutation or a group as GAP writes it.
    ///
    /// > [to_gap((1 2)(3 4)), to_gap(group([(1 2 3), (1 2)]))]
    /// ["(1,2)(3,4)", "Group([ (1,2,3), (1,2) ])"]
    fn to_gap(_: Cx, what: Value) -> Result<String> {
        match &what {
            Value::Permutation(permutation) => Ok(gap::permutation_text(permutation)),
            _ if let Some(group) = what.as_object::<Generated>() => {
                Ok(gap::group_text(&group.0.generators))
            }
            _ => Err(expected("a permutation or a group", &what).in_argument("what")),
        }
    }
);
