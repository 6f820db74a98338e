//! The range of an axis, and its ticks at round numbers (Heckbert, 1990).

use crate::report::grouped;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scale {
    Linear,
    Logarithmic,
}

pub struct Tick {
    /// From 0 to 1 along the axis.
    pub fraction: f64,
    pub text: String,
}

pub struct Axis {
    scale: Scale,
    least: f64,
    most: f64,
    /// Whether all the values are, so that a tick between two would mean nothing.
    is_whole: bool,
    /// Whether floats can hardly tell its values apart, so that it shows them as one.
    pub is_flat: bool,
    /// For bars, what stands at 1, 2 and so on.
    names: Vec<String>,
}

/// `units` times a power of ten, exactly.
#[derive(Clone, Copy)]
struct Round {
    units: i64,
    exponent: i64,
}

impl Round {
    /// The least 1, 2 or 5 times a power of ten that is no less than a size.
    fn at_least(size: f64) -> Self {
        let exponent = size.log10().floor();
        match size / 10f64.powf(exponent) {
            ..=1.0001 => Self { units: 1, exponent: exponent as i64 },
            ..=2.0 => Self { units: 2, exponent: exponent as i64 },
            ..=5.0 => Self { units: 5, exponent: exponent as i64 },
            _ => Self { units: 1, exponent: exponent as i64 + 1 },
        }
    }

    fn value(self) -> f64 {
        self.units as f64 * 10f64.powi(self.exponent as i32)
    }

    fn logarithm(self) -> f64 {
        (self.units as f64).log10() + self.exponent as f64
    }

    /// Its multiples within a range.
    fn multiples(self, least: f64, most: f64) -> Vec<Self> {
        let times = (least / self.value()).ceil() as i64..=(most / self.value()).floor() as i64;
        times.map(|times| Self { units: times * self.units, ..self }).collect()
    }

    /// The power of ten of its first digit.
    fn magnitude(self) -> i64 {
        self.exponent + i64::from(self.units.unsigned_abs().max(1).ilog10())
    }

    fn in_figures(self) -> String {
        let sign = if self.units < 0 { "-" } else { "" };
        let digits = self.units.unsigned_abs().to_string();
        if self.exponent >= 0 {
            let whole =
                digits + &"0".repeat(if self.units == 0 { 0 } else { self.exponent as usize });
            // Four figures stay together, as a year's do.
            return format!("{sign}{}", if whole.len() > 4 { grouped(whole) } else { whole });
        }
        let places = self.exponent.unsigned_abs() as usize;
        let digits = format!("{digits:0>width$}", width = places + 1);
        let (whole, part) = digits.split_at(digits.len() - places);
        format!("{sign}{whole}.{part}").trim_end_matches('0').trim_end_matches('.').to_owned()
    }

    /// As in 2.5×10⁹.
    fn with_power(self) -> String {
        const RAISED: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
        let raise = |it: char| it.to_digit(10).map_or('⁻', |digit| RAISED[digit as usize]);
        let power: String = self.magnitude().to_string().chars().map(raise).collect();
        let factor = Self { exponent: self.exponent - self.magnitude(), ..self };
        match factor.in_figures().as_str() {
            "0" => "0".to_owned(),
            factor if self.magnitude() == 0 => factor.to_owned(),
            "1" => format!("10{power}"),
            "-1" => format!("-10{power}"),
            factor => format!("{factor}×10{power}"),
        }
    }
}

impl Axis {
    /// With room for some values, of which there is one. It takes in 0 if that is near, or if
    /// `needs_zero`.
    pub fn new(scale: Scale, values: impl Iterator<Item = f64>, needs_zero: bool) -> Self {
        let mut least = f64::INFINITY;
        let mut most = f64::NEG_INFINITY;
        let mut is_whole = true;
        for value in values {
            least = least.min(value);
            most = most.max(value);
            is_whole &= value.fract() == 0.0;
        }
        if scale == Scale::Linear && (needs_zero || (0.0..most / 4.0).contains(&least)) {
            least = least.min(0.0);
            most = most.max(0.0);
        }
        let size = least.abs().max(most.abs());
        let is_flat = most - least <= (size * 1e-12).max(1e-300);
        let margin = match most - least {
            span if !is_flat => span * 0.04,
            _ if scale == Scale::Logarithmic || size < 1e-300 || (is_whole && size < 10.0) => 1.0,
            _ => size / 10.0,
        };
        Self {
            scale,
            least: least - margin,
            most: most + margin,
            is_whole,
            is_flat,
            names: Vec::new(),
        }
    }

    pub fn of_names(names: Vec<String>) -> Self {
        let most = names.len() as f64 + 0.6;
        Self { scale: Scale::Linear, least: 0.4, most, is_whole: true, is_flat: false, names }
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    #[inline]
    pub fn fraction(&self, value: f64) -> f64 {
        (value - self.least) / (self.most - self.least)
    }

    /// 0, or the low end if it has no 0.
    pub fn base(&self) -> f64 {
        if self.scale == Scale::Linear { 0f64.clamp(self.least, self.most) } else { self.least }
    }

    /// Powers of ten; or on a short axis, numbers between them too.
    fn logarithmic_ticks(&self, wanted: usize) -> Vec<Round> {
        let span = self.most - self.least;
        if span > 2.5 {
            let stride = Round::at_least((span / wanted as f64).max(1.0));
            let powers = stride.multiples(self.least, self.most).into_iter();
            return powers
                .map(|it| Round { units: 1, exponent: it.value().round() as i64 })
                .collect();
        }
        let first = self.least.floor();
        if span > 1.0 {
            let decades = first as i64..=self.most as i64 + 1;
            let all = decades.flat_map(|exponent| [1, 2, 5].map(|units| Round { units, exponent }));
            return all.filter(|it| (self.least..=self.most).contains(&it.logarithm())).collect();
        }
        // The numbers may be too large for a float, so they are reckoned from a power below them.
        let [least, most] = [self.least, self.most].map(|end| 10f64.powf(end - first));
        let near = Round::at_least((most - least) / wanted as f64).multiples(least, most);
        near.into_iter().map(|it| Round { exponent: it.exponent + first as i64, ..it }).collect()
    }

    /// At most about so many.
    pub fn ticks(&self, wanted: usize) -> Vec<Tick> {
        if !self.names.is_empty() {
            let tick = |(place, name): (u32, &String)| Tick {
                fraction: self.fraction(place.into()),
                text: name.clone(),
            };
            return (1..).zip(&self.names).map(tick).collect();
        }
        let (rounds, position): (_, fn(Round) -> f64) = match self.scale {
            Scale::Linear => {
                let finest = if self.is_whole { 1.0 } else { 0.0 };
                let stride =
                    Round::at_least(((self.most - self.least) / wanted as f64).max(finest));
                (stride.multiples(self.least, self.most), Round::value)
            }
            Scale::Logarithmic => (self.logarithmic_ticks(wanted), Round::logarithm),
        };
        let are_short = rounds.iter().all(|it| it.units == 0 || (-4..=6).contains(&it.magnitude()));
        // Where the ticks differ only in a late figure, a power saves no room.
        let are_close = rounds.iter().any(|it| it.units.abs() > 10_000 && it.exponent.abs() < 4);
        let text = if are_short || are_close { Round::in_figures } else { Round::with_power };
        let tick = |round| Tick { fraction: self.fraction(position(round)), text: text(round) };
        rounds.into_iter().map(tick).collect()
    }
}

#[test]
fn ticks_are_round_numbers_at_any_size() {
    let texts = |scale, least: f64, most: f64| {
        let ticks = Axis::new(scale, [least, most].into_iter(), false).ticks(6);
        ticks.into_iter().map(|tick| tick.text).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(texts(Scale::Linear, 1.0, 3.0), "1 2 3");
    assert_eq!(texts(Scale::Linear, -0.25, 0.25), "-0.2 -0.1 0 0.1 0.2");
    assert_eq!(texts(Scale::Linear, 1.0, 5e4), "0 10,000 20,000 30,000 40,000 50,000");
    assert_eq!(texts(Scale::Linear, 1.0, 1.6e9), "0 5×10⁸ 10⁹ 1.5×10⁹");
    assert_eq!(texts(Scale::Linear, 7.0, 7.0), "6 7 8");
    assert_eq!(texts(Scale::Logarithmic, 0.0, 3.0), "1 10 100 1000");
    assert_eq!(texts(Scale::Logarithmic, 0.0, 1.4), "1 2 5 10 20");
    assert_eq!(texts(Scale::Logarithmic, -900.0, 900.0), "10⁻⁵⁰⁰ 1 10⁵⁰⁰");
    assert_eq!(
        texts(Scale::Logarithmic, 400.0, 400.5),
        "10⁴⁰⁰ 1.5×10⁴⁰⁰ 2×10⁴⁰⁰ 2.5×10⁴⁰⁰ 3×10⁴⁰⁰"
    );
}
