//! The colors of pictures and of the terminal.

/// Red, green and blue.
pub type Color = [u8; 3];

pub const WHITE: Color = [255, 255, 255];
pub const INK: Color = [43, 43, 51];

pub const CREAM: Color = [248, 244, 234];
pub const YELLOW: Color = [247, 218, 98];
pub const SKY: Color = [152, 200, 238];
pub const ORANGE: Color = [232, 146, 58];
pub const TEAL: Color = [53, 160, 143];
pub const RED: Color = [203, 72, 64];
pub const BLUE: Color = [42, 95, 168];
pub const BROWN: Color = [120, 50, 26];
pub const INDIGO: Color = [36, 30, 82];

/// From light to dark, in steps that a gray print keeps. A test holds them apart for the three
/// kinds of color blindness too.
pub const LADDER: [Color; 9] = [CREAM, YELLOW, SKY, ORANGE, TEAL, RED, BLUE, BROWN, INDIGO];

/// For pieces, which must differ from an empty cell and from their own outline.
pub const PALETTE: [Color; 7] = [YELLOW, SKY, ORANGE, TEAL, RED, BLUE, BROWN];

pub fn palette(index: usize) -> Color {
    PALETTE[index % PALETTE.len()]
}

/// One of `count` colors, at most nine, which are as far apart on the `LADDER` as can be.
pub fn rung(index: usize, count: usize) -> Color {
    let last = LADDER.len() - 1;
    match count {
        0 | 1 => TEAL,
        _ => LADDER[(index * last + (count - 1) / 2) / (count - 1)],
    }
}

/// From light at 0 to dark at 1, and darker all the way.
pub fn ramp(fraction: f64) -> Color {
    const STOPS: [Color; 6] = [CREAM, YELLOW, [128, 196, 120], TEAL, BLUE, INDIGO];
    let position = fraction.clamp(0.0, 1.0) * (STOPS.len() - 1) as f64;
    let stop = (position as usize).min(STOPS.len() - 2);
    mixed(STOPS[stop], STOPS[stop + 1], position - stop as f64)
}

/// The first color, with this share of the second.
pub fn mixed(first: Color, second: Color, share: f64) -> Color {
    let channel = |at: usize| f64::from(first[at]) * (1.0 - share) + f64::from(second[at]) * share;
    [0, 1, 2].map(|at| channel(at).round() as u8)
}

/// Black or white, whichever can be read on a color.
pub fn ink_on([red, green, blue]: Color) -> Color {
    let luma = 0.2126 * f64::from(red) + 0.7152 * f64::from(green) + 0.0722 * f64::from(blue);
    if luma < 125.0 { WHITE } else { INK }
}

/// A color of CSS, by its name or in any of its notations, as it looks on white.
pub fn parse(text: &str) -> Option<Color> {
    let parsed = color::parse_color(text).ok()?.to_alpha_color::<color::Srgb>().to_rgba8();
    Some(mixed(WHITE, [parsed.r, parsed.g, parsed.b], f64::from(parsed.a) / 255.0))
}

#[cfg(test)]
mod tests {
    use color::{Lab, LinearSrgb, OpaqueColor};

    use super::*;

    type Vision = [[f32; 3]; 3];

    const NORMAL: Vision = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    /// Protanopia, deuteranopia and tritanopia, after Machado, Oliveira and Fernandes (2009).
    const DICHROMATS: [Vision; 3] = [
        [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
        [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
        [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
    ];

    fn seen([red, green, blue]: Color, vision: Vision) -> OpaqueColor<Lab> {
        let light = OpaqueColor::from_rgb8(red, green, blue).convert::<LinearSrgb>().components;
        let mix = |row: [f32; 3]| (0..3).map(|at| row[at] * light[at]).sum::<f32>().clamp(0.0, 1.0);
        OpaqueColor::<LinearSrgb>::new(vision.map(mix)).convert()
    }

    fn lightness(color: Color) -> f32 {
        seen(color, NORMAL).components[0]
    }

    #[test]
    fn the_colors_differ_in_gray_and_for_the_color_blind() {
        for (place, &lighter) in LADDER.iter().enumerate() {
            for &darker in &LADDER[place + 1..] {
                assert!(lightness(lighter) - lightness(darker) > 7.5, "{lighter:?} {darker:?}");
                for vision in DICHROMATS {
                    let difference = seen(lighter, vision).difference(seen(darker, vision));
                    assert!(difference > 15.0, "{lighter:?} {darker:?} {difference}");
                }
            }
        }
    }

    #[test]
    fn the_ramp_only_darkens() {
        let steps: Vec<_> = (0..=32).map(|step| lightness(ramp(f64::from(step) / 32.0))).collect();
        assert!(steps.is_sorted_by(|lighter, darker| lighter > darker));
    }
}
