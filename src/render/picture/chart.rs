//! A plot as SVG. Series differ in their signs and dashes as well as in color.

use std::fmt::Write;

use super::canvas::{
    Canvas, FOREGROUND, MUTED, Point, css, filled, label, rectangle, stroke, text_width,
};
use crate::limits::{self, Stoppable};
use crate::render::color::{self, Color};
use crate::render::plot::{Datum, Drawn, Plot, Raster, Series, Tick};

const FIELD: Point = Point(600.0, 360.0);
const SIZE: f64 = 13.0;
const COLORS: [Color; 6] =
    [color::BLUE, color::ORANGE, color::INDIGO, color::TEAL, color::RED, color::BROWN];
const DASHES: [&str; 4] = ["none", "8 5", "1 5", "10 4 1 4"];
/// Path data from the middle of a point: a disc, a square, a triangle, a diamond and a wedge.
const SIGNS: [&str; 5] = [
    "m-3.6 0a3.6 3.6 0 0 0 7.2 0a3.6 3.6 0 0 0-7.2 0",
    "m-3.3-3.3h6.6v6.6h-6.6z",
    "m0-4.6l4.4 7.6h-8.8z",
    "m0-4.8l4.4 4.8l-4.4 4.8l-4.4-4.8z",
    "m0 4.6l4.4-7.6h-8.8z",
];
/// A series with more points has plain dots; or with lines, none.
const MOST_SIGNS: usize = 300;
const MOST_SIGNS_ON_LINES: usize = 60;

fn on_page(plot: &Plot, point: Datum) -> Point {
    let [across, down] = plot.position(point);
    Point(across * FIELD.0, down * FIELD.1)
}

/// Leaves out each segment that would paint no new pixel.
fn line_data(plot: &Plot, series: &Series) -> Stoppable<String> {
    let mut raster = Raster::new(FIELD.0 as usize, FIELD.1 as usize);
    let mut data = String::new();
    for run in &series.runs {
        let Some((&first, rest)) = run.split_first() else { continue };
        let mut last = first;
        let mut is_pen_down = false;
        if rest.is_empty() && raster.paint(raster.pixel(plot.position(first))) {
            let _ = write!(data, "M{}h0", on_page(plot, first));
        }
        for &point in rest {
            limits::spend(4)?;
            let [from, to] = [last, point].map(|it| raster.pixel(plot.position(it)));
            if from == to {
                continue;
            }
            let is_seen = raster.line(from, to);
            if is_seen && !is_pen_down {
                let _ = write!(data, "M{}", on_page(plot, last));
            }
            if is_seen {
                let _ = write!(data, "L{}", on_page(plot, point));
            }
            is_pen_down = is_seen;
            last = point;
        }
    }
    Ok(data)
}

/// One dot for each pixel that has a point, and a stroke for a row of them.
fn dot_data(plot: &Plot, series: &Series) -> Stoppable<String> {
    let [width, height] = [FIELD.0 as i32, FIELD.1 as i32];
    let mut raster = Raster::new(width as usize, height as usize);
    for point in series.points() {
        limits::spend(1)?;
        raster.paint(raster.pixel(plot.position(point)));
    }
    let mut data = "M.5 .5".to_owned();
    let mut pen = [0, 0];
    for y in 0..height {
        let painted: Vec<_> = (0..width).filter(|&x| raster.has([x, y])).collect();
        for run in painted.chunk_by(|left, right| left + 1 == *right) {
            let _ = write!(data, "m{} {}h{}", run[0] - pen[0], y - pen[1], run.len() - 1);
            pen = [run[run.len() - 1], y];
        }
    }
    Ok(data)
}

fn add_signs(canvas: &mut Canvas, number: usize, points: impl Iterator<Item = Point>) {
    let data = points.map(|point| format!("M{point}{}", SIGNS[number % SIGNS.len()])).collect();
    canvas.add(filled(data, COLORS[number % COLORS.len()]));
}

fn add_line(canvas: &mut Canvas, number: usize, data: String, is_smooth: bool) {
    let line = stroke(data, &css(COLORS[number % COLORS.len()]), if is_smooth { 1.8 } else { 1.2 });
    // Dashes along a jagged line would only look like noise.
    let dashes = if is_smooth { DASHES[number % DASHES.len()] } else { DASHES[0] };
    canvas.add(line.set("stroke-dasharray", dashes));
}

/// Draws a series, and its sample in the legend at a point, if there is one.
fn add_series(
    canvas: &mut Canvas,
    plot: &Plot,
    number: usize,
    key: Option<Point>,
) -> Stoppable<()> {
    let series = &plot.series[number];
    let color = css(COLORS[number % COLORS.len()]);
    let has_lines = plot.drawn == Drawn::Lines;
    if has_lines {
        let mut data = line_data(plot, series)?;
        let is_smooth = data.len() < 12_000;
        data.extend(key.map(|at| format!("M{}h28", at - Point(14.0, 0.0))));
        add_line(canvas, number, data, is_smooth);
    }
    if series.len() <= if has_lines { MOST_SIGNS_ON_LINES } else { MOST_SIGNS } {
        add_signs(canvas, number, series.points().map(|point| on_page(plot, point)).chain(key));
    } else if !has_lines {
        let width = if series.len() < 5000 { 2.6 } else { 1.4 };
        canvas.add(stroke(dot_data(plot, series)?, &color, width));
        if let Some(at) = key {
            canvas.add(stroke(format!("M{at}h0"), &color, 6.0));
        }
    }
    Ok(())
}

fn add_bars(canvas: &mut Canvas, plot: &Plot) {
    for [x, y] in plot.series[0].points() {
        let corner = on_page(plot, [x - 0.38, y.max(plot.base())]);
        let opposite = on_page(plot, [x + 0.38, y.min(plot.base())]);
        canvas.add(rectangle(corner, opposite - corner, &css(COLORS[0])));
    }
}

/// Below the x axis; upright if they would run into each other.
fn add_feet(canvas: &mut Canvas, ticks: &[Tick]) {
    let widest = ticks.iter().map(|tick| text_width(&tick.text, SIZE)).fold(0.0, f64::max);
    let pitch = match ticks {
        [.., before, last] => (last.fraction - before.fraction) * FIELD.0,
        _ => FIELD.0,
    };
    for Tick { fraction, text } in ticks {
        let at = Point(fraction * FIELD.0, FIELD.1 + SIZE + 2.0);
        if widest < pitch {
            canvas.write(text, at, SIZE, FOREGROUND);
            continue;
        }
        let upright = label(text, at, SIZE.min(pitch)).set("text-anchor", "end");
        canvas.add(upright.set("transform", format!("rotate(-90 {at})")));
        canvas.cover(at + Point(0.0, widest), 0.0);
    }
}

fn add_axes(canvas: &mut Canvas, plot: &Plot) {
    let feet = plot.axes[0].ticks(8);
    let mut grid = String::new();
    let mut axes = format!("M0 0V{}H{}", FIELD.1, FIELD.0);
    for tick in &feet {
        let foot = Point(tick.fraction * FIELD.0, FIELD.1);
        let _ = write!(axes, "M{foot}v5");
        if plot.drawn != Drawn::Bars {
            let _ = write!(grid, "M{foot}V0");
        }
    }
    add_feet(canvas, &feet);
    for Tick { fraction, text } in plot.axes[1].ticks(8) {
        let side = Point(0.0, (1.0 - fraction) * FIELD.1);
        let _ = write!(axes, "M{side}h-5");
        let _ = write!(grid, "M{side}H{}", FIELD.0);
        canvas.add(label(&text, side - Point(9.0, 0.0), SIZE).set("text-anchor", "end"));
        canvas.cover(side - Point(9.0 + text_width(&text, SIZE), 0.0), 0.0);
    }
    canvas.add(stroke(grid, "#e4e5e9", 1.0));
    canvas.add(stroke(axes, MUTED, 1.2));
}

pub fn draw(plot: &Plot) -> Stoppable<Canvas> {
    let mut canvas = Canvas::new();
    canvas.cover(Point::default(), 0.0);
    canvas.cover(FIELD, 0.0);
    add_axes(&mut canvas, plot);
    if plot.drawn == Drawn::Bars {
        add_bars(&mut canvas, plot);
        return Ok(canvas);
    }
    for (number, series) in plot.series.iter().enumerate() {
        let has_name = !series.name.is_empty();
        let key = has_name.then_some(Point(FIELD.0 + 30.0, 12.0 + 22.0 * number as f64));
        add_series(&mut canvas, plot, number, key)?;
        if let Some(at) = key {
            canvas.write_from(&series.name, at + Point(22.0, 0.0), SIZE + 1.0);
        }
    }
    Ok(canvas)
}
