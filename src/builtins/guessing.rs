//! Guessing the rule of a sequence.

use num_rational::BigRational;

use super::declare::builtins;
use crate::kernels::guess::{self, Kind};
use crate::render::formula;
use crate::report::{Result, fail, grouped};
use crate::value::{Cursor, Cx, FromValue, Value, expected, number};

const MOST_TERMS: usize = 100_000;

struct Terms(Vec<BigRational>);

impl FromValue for Terms {
    fn from_value(cx: Cx, value: Value) -> Result<Self> {
        if !matches!(value, Value::List(_) | Value::Range(_) | Value::Lazy(_)) {
            return Err(expected("a list of numbers", &value));
        }
        let mut terms = Vec::new();
        let mut cursor = Cursor::finite(cx, &value)?;
        while let Some(term) = cursor.next(cx)? {
            if terms.len() == MOST_TERMS {
                fail!("a guess takes at most {} terms", grouped(MOST_TERMS));
            }
            let Some(exact) = number::rational(&term) else {
                let hint = matches!(term, Value::Float(_)).then(|| {
                    "a guess is exact, so write a fraction such as `1/2`, or use `round(x)`"
                        .to_owned()
                });
                let wanted = format!("an integer or a fraction as term {}", terms.len() + 1);
                return Err(expected(&wanted, &term).maybe_hint(hint));
            };
            terms.push(exact);
        }
        Ok(Self(terms))
    }
}

builtins!(
    /// The simplest rule for a list of exact numbers, or `none` if it finds none.
    ///
    /// The result is a map. `kind` is `"periodic"`; `"polynomial"`, also with one for each residue
    /// class; or `"recurrence"`, linear, with constant or polynomial coefficients. `text` is the
    /// formula for `a(n)`, from 1. `next` has ten more terms. `spare` counts the terms that confirm
    /// the rule and were not needed to fit it: at least 3, and more if they could agree by luck. A
    /// few first terms may be irregular.
    ///
    /// > guess([1, 3, 6, 10, 15, 21]).text
    /// "It seems that a(n) = n(n + 1)/2. This is a guess from 6 terms, with 3 to spare."
    /// > guess([1, 2, 5, 14, 42, 132, 429]).next[1..3]
    /// [1430, 4862, 16796]
    /// > [guess([1, 2, 4]), guess(take(primes(), 30))]
    /// [none, none]
    fn guess(cx: Cx, terms: Terms) -> Result<Option<Value>> {
        let Some(guess) = guess::guess(&terms.0, cx.budget())? else { return Ok(None) };
        let kind = match guess.kind {
            Kind::Periodic => "periodic",
            Kind::Polynomial => "polynomial",
            Kind::Recurrence => "recurrence",
        };
        let text = formula::text(&guess, &terms.0, cx.budget())?;
        let spare = guess.spare();
        Ok(Some(Value::record([
            ("kind", kind.into()),
            ("text", text.into()),
            ("next", guess.next.into()),
            ("spare", spare.into()),
        ])))
    }
);
