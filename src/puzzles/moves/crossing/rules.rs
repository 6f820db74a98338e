//! A state is written `{"left": [...], "right": [...], "boat": "left"}`, and a move as the list of
//! those aboard. With an island a state has that field too, and a move is
//! `{"aboard": [...], "to": "island"}`.

use super::{Crossing, Safety};
use crate::kernels::moves::crossing::{Island, Shore};
use crate::limits;
use crate::puzzles::moves::play::{Rules, Ruling};
use crate::render::grid::table;
use crate::render::text;
use crate::report::{Error, Result, listed};
use crate::value::{Cx, Value, brief};

/// How many of each kind of person.
type Numbers = Vec<usize>;

#[derive(PartialEq)]
pub struct Places {
    pub groups: [Numbers; 3],
    pub boat: Shore,
}

pub struct Trip {
    pub aboard: Numbers,
    pub to: Shore,
}

fn field(shore: Shore) -> &'static str {
    ["left", "island", "right"][shore as usize]
}

fn title(shore: Shore) -> &'static str {
    ["left bank", "island", "right bank"][shore as usize]
}

fn with_argument_note(error: Error, rule: &str, argument: &Value) -> Error {
    if error.is_catchable() {
        error.note(format!("`{rule}` was given {}", brief(argument)))
    } else {
        error
    }
}

impl Crossing {
    fn members<'a>(&'a self, numbers: &'a [usize]) -> impl Iterator<Item = &'a Value> {
        let kinds = self.people.iter().zip(numbers);
        kinds.flat_map(|(person, &number)| std::iter::repeat_n(person, number))
    }

    fn write_group(&self, numbers: &[usize]) -> Value {
        Value::list(self.members(numbers))
    }

    fn read_group(&self, written: &Value) -> Ruling<Numbers> {
        let members: Vec<&Value> = match written {
            Value::List(list) => list.iter().collect(),
            Value::Set(set) => set.keys().collect(),
            _ => return Err("a trip is a list of those aboard".to_owned()),
        };
        let mut numbers = vec![0; self.people.len()];
        for member in members {
            let Some(kind) = self.people.iter().position(|person| person == member) else {
                return Err(format!("{} is not one of the people", brief(member)));
            };
            numbers[kind] += 1;
        }
        Ok(numbers)
    }

    fn read_shore(&self, written: &Value) -> Option<Shore> {
        self.river.shores().iter().copied().find(|&shore| written.as_str() == Some(field(shore)))
    }

    fn read_trip(&self, from: Shore, written: &Value) -> Ruling<Trip> {
        let open: Vec<Shore> = self.river.destinations(from).collect();
        let names = || listed(open.iter().map(|&shore| format!("\"{}\"", field(shore))), "or");
        let form =
            || format!("say where the boat goes, as in {{\"aboard\": [...], \"to\": {}}}", names());
        let (aboard, to) = match (written, &open[..]) {
            (Value::Map(trip), _) => {
                let aboard = trip.get(&"aboard".into()).ok_or_else(form)?;
                let to = trip.get(&"to".into()).ok_or_else(form)?;
                let Some(to) = self.read_shore(to).filter(|to| open.contains(to)) else {
                    return Err(format!("from the {} the boat goes to {}", title(from), names()));
                };
                (aboard, to)
            }
            (_, &[to]) => (written, to),
            _ => return Err(form()),
        };
        Ok(Trip { aboard: self.read_group(aboard)?, to })
    }

    /// What is wrong with the load of a boat, whoever is safe with whom.
    fn check_load(&self, places: &Places, trip: Trip) -> Ruling<Trip> {
        let ashore = &places.groups[places.boat as usize];
        let kinds = &self.river.kinds;
        if let Some(kind) = (0..kinds.len()).find(|&kind| trip.aboard[kind] > ashore[kind]) {
            let how_many =
                if ashore[kind] == 0 { "no".to_owned() } else { format!("only {}", ashore[kind]) };
            let person = brief(&self.people[kind]);
            return Err(format!("the {} has {how_many} {person}", title(places.boat)));
        }
        let aboard = || kinds.iter().zip(&trip.aboard).filter(|(_, number)| **number > 0);
        let load: u128 = aboard().map(|(kind, &number)| kind.weight * number as u128).sum();
        if load > self.river.capacity {
            return Err("the boat cannot carry so much".to_owned());
        }
        if aboard().any(|(kind, _)| kind.rows) {
            Ok(trip)
        } else {
            Err("nobody aboard can row".to_owned())
        }
    }

    pub(super) fn is_safe(&self, cx: Cx, numbers: &[usize]) -> Result<bool> {
        match &self.safety {
            Safety::Test(test) if numbers.iter().any(|&number| number > 0) => {
                let group = self.write_group(numbers);
                cx.holds(test, std::slice::from_ref(&group))
                    .map_err(|error| with_argument_note(error, "safe", &group))
            }
            Safety::Jealous => {
                let (husbands, wives) = numbers.split_at(numbers.len() / 2);
                // A wife may be with a man only if her husband is there too.
                let has_men = husbands.contains(&1);
                Ok(!has_men || wives.iter().zip(husbands).all(|(wife, husband)| wife <= husband))
            }
            _ => Ok(true),
        }
    }

    fn names(&self, numbers: &[usize]) -> Result<String> {
        limits::spend(numbers.iter().sum())?;
        let has_spaces =
            self.people.iter().any(|person| text(person).is_ok_and(|it| it.contains(' ')));
        let names = self.members(numbers).map(text).collect::<Result<Vec<_>>>()?;
        if names.is_empty() {
            return Ok("-".to_owned());
        }
        Ok(names.join(if has_spaces { ", " } else { " " }))
    }
}

impl Rules for Crossing {
    type State = Places;
    type Move = Trip;

    fn start(&self) -> Places {
        self.places(self.start.unwrap_or_else(|| self.river.start()))
    }

    fn judge(&self, cx: Cx, places: &Places, written: &Value) -> Result<Ruling<Trip>> {
        let read = self.read_trip(places.boat, written);
        let trip = match read.and_then(|trip| self.check_load(places, trip)) {
            Ok(trip) => trip,
            illegal => return Ok(illegal),
        };
        let mut after = Places { groups: places.groups.clone(), ..*places };
        self.apply(&mut after, &trip);
        let shores =
            [places.boat, trip.to].map(|shore| (&after.groups[shore as usize], "on", title(shore)));
        let boat = (&trip.aboard, "in", "boat");
        for (group, preposition, place) in [boat].into_iter().chain(shores) {
            if !self.is_safe(cx, group)? {
                let group = brief(&self.write_group(group));
                return Ok(Err(format!("{group} is not safe {preposition} the {place}")));
            }
        }
        Ok(Ok(trip))
    }

    fn apply(&self, places: &mut Places, trip: &Trip) {
        for (kind, number) in trip.aboard.iter().enumerate() {
            places.groups[places.boat as usize][kind] -= number;
            places.groups[trip.to as usize][kind] += number;
        }
        places.boat = trip.to;
    }

    fn is_goal(&self, cx: Cx, places: &Places) -> Result<bool> {
        let Some(test) = &self.goal else {
            let not_across = &places.groups[..Shore::Right as usize];
            return Ok(not_across.iter().flatten().all(|&number| number == 0));
        };
        let state = self.write_state(places);
        cx.holds(test, std::slice::from_ref(&state))
            .map_err(|error| with_argument_note(error, "goal", &state))
    }

    fn write_state(&self, places: &Places) -> Value {
        let group =
            |&shore: &Shore| (field(shore), self.write_group(&places.groups[shore as usize]));
        let boat = ("boat", field(places.boat).into());
        Value::record(self.river.shores().iter().map(group).chain([boat]))
    }

    fn read_state(&self, written: &Value) -> Option<Places> {
        let Value::Map(fields) = written else { return None };
        let mut groups = std::array::from_fn(|_| vec![0; self.people.len()]);
        for &shore in self.river.shores() {
            groups[shore as usize] = self.read_group(fields.get(&field(shore).into())?).ok()?;
        }
        Some(Places { groups, boat: self.read_shore(fields.get(&"boat".into())?)? })
    }

    fn write_move(&self, _: &Places, trip: &Trip) -> Value {
        let aboard = self.write_group(&trip.aboard);
        if self.river.island == Island::None {
            return aboard;
        }
        Value::record([("aboard", aboard), ("to", field(trip.to).into())])
    }

    fn move_between(&self, before: &Places, after: &Places) -> Option<Value> {
        let to = after.boat;
        if to == before.boat {
            return None;
        }
        let gains = after.groups[to as usize].iter().zip(&before.groups[to as usize]);
        let aboard = gains.map(|(now, was)| now.checked_sub(*was)).collect::<Option<_>>()?;
        Some(self.write_move(before, &Trip { aboard, to }))
    }

    fn show(&self, trips: &[Trip]) -> Result<String> {
        let shores = self.river.shores();
        let row = |number: usize, trip: String, places: &Places| -> Result<Vec<String>> {
            let groups = shores.iter().map(|&shore| self.names(&places.groups[shore as usize]));
            [Ok(number.to_string()), Ok(trip)].into_iter().chain(groups).collect()
        };
        let titles = shores.iter().map(|&shore| title(shore));
        let heading = ["", "trip"].into_iter().chain(titles).map(str::to_owned);
        let mut places = self.start();
        let mut rows = vec![heading.collect(), row(0, String::new(), &places)?];
        for (number, trip) in (1..).zip(trips) {
            let arrow = if trip.to as usize > places.boat as usize { "->" } else { "<-" };
            self.apply(&mut places, trip);
            rows.push(row(number, format!("{arrow} {}", self.names(&trip.aboard)?), &places)?);
        }
        Ok(table(&rows))
    }
}
