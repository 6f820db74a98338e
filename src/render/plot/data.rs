//! Reads what a script gives to be plotted.

use std::f64::consts::LN_10;

use super::{Axis, Datum, Drawn, Plot, Scale, Series};
use crate::math::real;
use crate::render::pieces::{clipped, label_of};
use crate::report::{Error, Result, fail, grouped};
use crate::value::{Cursor, Cx, Map, Value, brief, expected, number};

const MOST_POINTS: usize = 10_000_000;
const MOST_SERIES: usize = 24;
const MOST_BARS: usize = 100;
const LONGEST_NAME: usize = 40;
/// So that the length of an axis is still a float.
const LARGEST: f64 = 1e300;

fn coordinate(value: &Value, scale: Scale) -> Result<f64> {
    let size = number::nearest_float(value).ok_or_else(|| expected("a number to plot", value))?;
    if matches!(value, Value::Float(_)) && size.is_infinite() {
        fail!("{} has no place on a plot", brief(value); "put `none` for it, which is left out");
    }
    match scale {
        Scale::Linear if size.abs() > LARGEST => {
            fail!("{} is too large for a plain scale", brief(value); "give `log: true`")
        }
        Scale::Linear => Ok(size),
        Scale::Logarithmic if *value <= Value::Int(0) => {
            fail!("a log scale has no place for {}", brief(value);
                "leave out what is not above 0, or put `none` for it")
        }
        Scale::Logarithmic => Ok(match number::rational(value) {
            Some(exact) if !size.is_normal() => real::ln(&exact) / LN_10,
            _ => size.log10(),
        }),
    }
}

/// The exact values along an axis.
#[derive(Default)]
struct Spread {
    first: Option<Value>,
    is_varied: bool,
}

impl Spread {
    fn add(&mut self, value: &Value) {
        self.is_varied = self.is_varied || self.first.get_or_insert_with(|| value.clone()) != value;
    }
}

/// Collects the points of one series after another.
struct Reader {
    scales: [Scale; 2],
    spreads: [Spread; 2],
    runs: Vec<Vec<Datum>>,
    /// The items of this series so far.
    count: usize,
}

impl Reader {
    fn add(&mut self, x: &Value, y: &Value) -> Result<()> {
        self.count += 1;
        if self.count > MOST_POINTS {
            fail!("a plot has at most {} points in a series", grouped(MOST_POINTS));
        }
        let run = self.runs.last_mut().expect("there is always a run");
        match y {
            Value::None if run.is_empty() => {}
            Value::None => self.runs.push(Vec::new()),
            _ => {
                let note = |error: Error| error.note(format!("it is in item {}", self.count));
                let across = coordinate(x, self.scales[0]).map_err(note)?;
                run.push([across, coordinate(y, self.scales[1]).map_err(note)?]);
                self.spreads[0].add(x);
                self.spreads[1].add(y);
            }
        }
        Ok(())
    }

    /// Numbers, which stand at 1, 2, 3 and so on; or points, or a map from x to y.
    fn read(&mut self, cx: Cx, name: String, data: &Value) -> Result<Series> {
        self.runs = vec![Vec::new()];
        self.count = 0;
        match data {
            Value::Map(map) => {
                for (x, y) in map.sorted() {
                    self.add(x, y)?;
                }
            }
            Value::List(_) | Value::Set(_) | Value::Range(_) | Value::Lazy(_) => {
                self.read_items(cx, data)?
            }
            _ => return Err(expected("a list of numbers or of `[x, y]` points", data)),
        }
        Ok(Series { name, runs: std::mem::take(&mut self.runs) })
    }

    fn read_items(&mut self, cx: Cx, items: &Value) -> Result<()> {
        let mut cursor = Cursor::finite(cx, items)?;
        let mut has_points = None;
        while let Some(item) = cursor.next(cx)? {
            cx.budget().check()?;
            let is_point = item.as_list().is_some();
            if !item.is_none() && *has_points.get_or_insert(is_point) != is_point {
                fail!("this has both numbers and points";
                    "write every item as `[x, y]`, or every item as a number");
            }
            match item.as_list() {
                Some([x, y]) => self.add(x, y)?,
                Some(_) => {
                    return Err(expected("a point `[x, y]`", &item)
                        .hint("several series go in a map, as in `{\"a\": xs, \"b\": ys}`"));
                }
                None => self.add(&(self.count + 1).into(), &item)?,
            }
        }
        Ok(())
    }
}

fn name_of(key: &Value) -> String {
    clipped(&label_of(key), LONGEST_NAME)
}

fn is_height(value: &Value) -> bool {
    value.is_number() || value.is_none()
}

fn named_series(cx: Cx, map: &Map, reader: &mut Reader) -> Result<Vec<Series>> {
    if map.len() > MOST_SERIES {
        fail!("a plot has at most {MOST_SERIES} series, and this has {}", grouped(map.len()));
    }
    let series = |(name, data): (&Value, &Value)| {
        let series = reader.read(cx, name_of(name), data);
        series.map_err(|error| error.note(format!("in the series {}", brief(name))))
    };
    map.iter().map(series).collect()
}

impl Plot {
    pub fn new(cx: Cx, data: &Value, scales: [Scale; 2], has_lines: bool) -> Result<Self> {
        let mut reader = Reader { scales, spreads: Default::default(), runs: Vec::new(), count: 0 };
        let mut names = Vec::new();
        let series = match data {
            Value::Map(map) if !map.values().all(is_height) => named_series(cx, map, &mut reader)?,
            Value::Map(map) if !map.keys().all(Value::is_number) => {
                if map.len() > MOST_BARS {
                    fail!(
                        "a plot has at most {MOST_BARS} bars, and this has {}",
                        grouped(map.len())
                    );
                }
                names = map.keys().map(name_of).collect();
                let heights = Value::list(map.values());
                reader.scales[0] = Scale::Linear;
                vec![reader.read(cx, String::new(), &heights)?]
            }
            _ => vec![reader.read(cx, String::new(), data)?],
        };
        if series.iter().all(|series| series.len() == 0) {
            fail!("there is nothing to plot");
        }
        let drawn = match has_lines {
            true => Drawn::Lines,
            false if names.is_empty() => Drawn::Dots,
            false => Drawn::Bars,
        };
        let axis = |axis: usize| {
            let values = series.iter().flat_map(Series::points).map(|point| point[axis]);
            Axis::new(scales[axis], values, drawn == Drawn::Bars)
        };
        let across = if names.is_empty() { axis(0) } else { Axis::of_names(names) };
        let axes = [across, axis(1)];
        if axes.iter().zip(&reader.spreads).any(|(axis, spread)| axis.is_flat && spread.is_varied) {
            fail!("these numbers differ too little to be told apart on a plot";
                "subtract the first from them all; or for tiny ones, give `log: true`");
        }
        Ok(Self { axes, series, drawn })
    }
}
