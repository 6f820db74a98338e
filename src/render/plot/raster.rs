//! A grid of pixels that remembers which are painted. It draws a plot for the terminal, and thins
//! one for SVG: what would paint no new pixel is left out.

pub type Pixel = [i32; 2];

/// Which of so many equal parts of a line holds a fraction from 0 to 1.
#[inline]
pub fn place(fraction: f64, parts: usize) -> usize {
    ((fraction * parts as f64) as usize).min(parts - 1)
}

pub struct Raster {
    width: usize,
    height: usize,
    is_painted: Vec<bool>,
}

impl Raster {
    pub fn new(width: usize, height: usize) -> Self {
        Self { width, height, is_painted: vec![false; width * height] }
    }

    /// The pixel of a point whose coordinates run from 0 to 1.
    #[inline]
    pub fn pixel(&self, [x, y]: [f64; 2]) -> Pixel {
        [place(x, self.width) as i32, place(y, self.height) as i32]
    }

    pub fn has(&self, [x, y]: Pixel) -> bool {
        self.is_painted[y as usize * self.width + x as usize]
    }

    /// Says whether it was bare.
    #[inline]
    pub fn paint(&mut self, [x, y]: Pixel) -> bool {
        !std::mem::replace(&mut self.is_painted[y as usize * self.width + x as usize], true)
    }

    /// Paints a straight line, and says whether any of it was bare.
    pub fn line(&mut self, from: Pixel, to: Pixel) -> bool {
        const POINT: u32 = 16;
        let steps = (to[0] - from[0]).abs().max((to[1] - from[1]).abs());
        // In fixed point, from the middle of the first pixel.
        let stride = [0, 1].map(|axis| ((to[axis] - from[axis]) << POINT) / steps.max(1));
        let mut at = from.map(|start| (start << POINT) + (1 << (POINT - 1)));
        let mut was_bare = false;
        for _ in 0..=steps {
            was_bare |= self.paint(at.map(|coordinate| coordinate >> POINT));
            at = [at[0] + stride[0], at[1] + stride[1]];
        }
        was_bare
    }
}
