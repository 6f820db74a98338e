//! Checks the arguments of a crossing: who travels, who rows, and what the boat bears.

use std::rc::Rc;

use indexmap::IndexMap;
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive};
use rustc_hash::FxBuildHasher;

use super::Crossing;
use crate::kernels::moves::crossing::{Island, Kind, River};
use crate::limits;
use crate::math::gcd::over_common_denominator;
use crate::report::{Error, Result, fail};
use crate::value::{Cx, FromValue, Value, brief, expected, number};

const MOST_KINDS: usize = 127;

#[derive(Clone)]
pub enum Safety {
    Anyone,
    /// A script's test of a list of people.
    Test(Value),
    /// The first half of the people are husbands, and the second half their wives in the same
    /// order.
    Jealous,
}

pub struct Party {
    pub people: Vec<Value>,
    pub boat: Value,
    pub safety: Safety,
    pub rowers: Option<Vec<Value>>,
    /// A map or a function.
    pub weight: Option<Value>,
    pub island: Island,
    pub goal: Option<Value>,
}

impl FromValue for Island {
    fn from_value(_: Cx, value: Value) -> Result<Self> {
        match value {
            Value::False => Ok(Self::None),
            Value::True => Ok(Self::Compulsory),
            _ if value.as_str() == Some("optional") => Ok(Self::Optional),
            _ => Err(expected("`true`, `false` or \"optional\"", &value).hint(
                "with `true` every trip starts or ends on the island; \"optional\" allows trips \
                 from bank to bank",
            )),
        }
    }
}

/// A float counts as the decimal that was written, so that 0.1 and 0.2 fit a boat for 0.3.
fn positive(value: &Value) -> Option<BigRational> {
    let exact = if let Value::Float(x) = value {
        let decimal = x.get().to_string();
        let places = decimal.split_once('.').map_or(0, |(_, places)| places.len());
        let digits = decimal.replace('.', "").parse().ok()?;
        BigRational::new(digits, BigInt::from(10).pow(places as u32))
    } else {
        number::rational(value)?
    };
    exact.is_positive().then_some(exact)
}

impl Party {
    fn weight_of(&self, cx: Cx, person: &Value) -> Result<BigRational> {
        let weight = match &self.weight {
            None => return Ok(BigRational::one()),
            Some(Value::Map(weights)) => match weights.get(person) {
                Some(weight) => weight.clone(),
                None => fail!("no weight is given for {}", brief(person)),
            },
            Some(function) if function.is_function() => {
                cx.call(function, std::slice::from_ref(person))?
            }
            Some(other) => {
                return Err(expected("a map from people to weights, or a function", other));
            }
        };
        positive(&weight)
            .ok_or_else(|| expected(&format!("a positive weight for {}", brief(person)), &weight))
    }

    fn capacity(&self) -> Result<BigRational> {
        match positive(&self.boat) {
            Some(capacity) if capacity.is_integer() || self.weight.is_some() => Ok(capacity),
            _ if self.weight.is_some() => {
                Err(expected("the weight that the boat bears, above 0", &self.boat))
            }
            _ => Err(expected("the number of people that the boat holds, 1 or more", &self.boat)),
        }
    }

    fn check_rowers(&self, is_traveler: impl Fn(&Value) -> bool) -> Result<()> {
        let Some(rowers) = &self.rowers else { return Ok(()) };
        match rowers.iter().find(|rower| !is_traveler(rower)) {
            Some(unknown) => fail!("{} is not one of the people", brief(unknown)),
            None if rowers.is_empty() => {
                fail!("nobody can row"; "leave `rowers:` out if everyone can")
            }
            None => Ok(()),
        }
    }

    pub fn into_crossing(self, cx: Cx) -> Result<Crossing> {
        let too_many = || {
            Error::new(format!(
                "too many people: a crossing takes {MOST_KINDS}, or more if some are alike"
            ))
        };
        let mut numbers = IndexMap::<&Value, usize, FxBuildHasher>::default();
        for person in &self.people {
            limits::spend(1)?;
            *numbers.entry(person).or_default() += 1;
            if numbers.len() > MOST_KINDS {
                return Err(too_many().in_argument("people"));
            }
        }
        self.check_rowers(|rower| numbers.contains_key(rower))
            .map_err(|error| error.in_argument("rowers"))?;
        let capacity = self.capacity().map_err(|error| error.in_argument("boat"))?;
        let weights =
            numbers.keys().map(|person| self.weight_of(cx, person)).collect::<Result<Vec<_>>>();
        let weights = weights.map_err(|error| error.in_argument("weight"))?;
        // The search works in whole numbers, so every weight is scaled by one denominator.
        let (weights, unit) = over_common_denominator(&weights);
        let mut kinds = Vec::new();
        for ((person, &number), weight) in numbers.iter().zip(&weights) {
            let too_fine =
                || Error::new("these weights have too many digits").in_argument("weight");
            let rows = self.rowers.as_ref().is_none_or(|rowers| rowers.contains(person));
            let weight = weight.to_u64().ok_or_else(too_fine)?.into();
            kinds.push(Kind { number, weight, rows });
        }
        // A boat too large for the type bears everyone anyway.
        let capacity = (capacity * &unit).to_integer().to_u128().unwrap_or(u128::MAX);
        if !kinds.is_empty() && !kinds.iter().any(|kind| kind.rows && kind.weight <= capacity) {
            return Err(Error::new("this boat bears nobody who can row it").in_argument("boat"));
        }
        let river = River::new(kinds, capacity, self.island)
            .ok_or_else(|| too_many().in_argument("people"))?;
        let people: Rc<[Value]> = numbers.into_keys().cloned().collect();
        Ok(Crossing {
            people,
            river: river.into(),
            safety: self.safety,
            goal: self.goal,
            start: None,
        })
    }
}
