//! What a picture shows, how large, and in which colours.

use lifeloom_core::{BigInt, BigUint, Bounds, Colour, Frame, Law, Point, Viewport};

/// A picture is made about this many pixels wide or high, with cells of at most `LARGEST_CELL`.
const USUAL_SIDE: u32 = 800;
const LARGEST_CELL: u32 = 16;
/// A still picture keeps a pixel for each cell up to this size, and no picture is larger.
pub const LARGEST_SIDE: u32 = 4096;
pub(super) const PAPER: Colour = [0xfb, 0xfa, 0xf6];
pub(super) const INK: Colour = [0x16, 0x32, 0x4f];
/// From this many pixels to a cell, a line of paper is left between cells.
const GAP_FROM_SCALE: u32 = 6;

/// What a picture shows, and how large.
#[derive(Clone, Debug)]
pub struct Layout {
    /// The part of the grid.
    pub viewport: Viewport,
    /// The picture's pixels along the side of one of the viewport's.
    pub scale: u32,
    /// A colour for each state, unless there are just two.
    pub colours: Option<Vec<Colour>>,
}

impl Layout {
    /// A small board is shown whole. Otherwise the picture is of these cells, with a margin of one pixel. An animation,
    /// or whatever else has to be light, is shrunk sooner.
    pub fn fitting(cells: Option<Bounds>, law: &Law, is_light: bool) -> Self {
        let whole =
            law.topology.bounds().filter(|whole| whole.width().max(whole.height()) <= USUAL_SIDE.into());
        let margin = u32::from(whole.is_none());
        let bounds = whole.or(cells).unwrap_or_default();

        let (side, largest) =
            (bounds.width().max(bounds.height()), if is_light { USUAL_SIDE } else { LARGEST_SIDE });
        let shrink = ((side - 1u32) / (largest - 2 * margin)).bits() as u32;
        let pixels = |cells: BigUint| {
            u32::try_from((cells - 1u32) >> shrink).expect("it was shrunk to fit") + 1 + 2 * margin
        };
        let (width, height) = (pixels(bounds.width()), pixels(bounds.height()));
        let inset = BigInt::from(margin) << shrink;
        let corner = Point::new(bounds.left - &inset, bounds.top - &inset);
        Self {
            viewport: Viewport { corner, shrink, width, height },
            scale: (USUAL_SIDE / width.max(height)).clamp(1, LARGEST_CELL),
            colours: law.rule.colours(),
        }
    }

    /// The same with cells of this many pixels, unless that is too large.
    pub fn with_scale(cells: Option<Bounds>, law: &Law, scale: u32) -> Option<Self> {
        let layout = Self::fitting(cells, law, false);
        let Viewport { shrink, width, height, .. } = layout.viewport;
        (shrink == 0 && width.max(height).saturating_mul(scale) <= LARGEST_SIDE)
            .then_some(Self { scale, ..layout })
    }

    pub(super) fn size(&self) -> (u32, u32) {
        (self.viewport.width * self.scale, self.viewport.height * self.scale)
    }

    pub(super) fn has_gaps(&self) -> bool {
        self.scale >= GAP_FROM_SCALE
    }

    /// How much ink a pixel of a frame gets. Thin scatter gets more than its share, so that it can be seen.
    pub(super) fn ink(&self, pixel: u8) -> u8 {
        match pixel {
            state if state == 0 || self.viewport.shrink == 0 => state,
            _ => 127 + (128.0 * (f32::from(pixel) / 255.0).sqrt()) as u8,
        }
    }

    /// The ink of each of the picture's pixels, row by row.
    pub(super) fn raster(&self, frame: &Frame) -> Vec<u8> {
        let inks: [u8; 256] = std::array::from_fn(|pixel| self.ink(pixel as u8));
        let (scale, gap) = (self.scale as usize, usize::from(self.has_gaps()));
        if scale == 1 {
            return frame.pixels.iter().map(|&pixel| inks[usize::from(pixel)]).collect();
        }
        let mut raster = Vec::new();
        for row in frame.pixels.chunks(frame.width as usize) {
            let cell = |&pixel: &u8| {
                std::iter::repeat_n(inks[usize::from(pixel)], scale - gap).chain((gap == 1).then_some(0))
            };
            let line: Vec<u8> = row.iter().flat_map(cell).collect();
            raster.extend(line.repeat(scale - gap));
            raster.resize(raster.len() + gap * line.len(), 0);
        }
        raster
    }

    /// The colour for each amount of ink. Where a pixel is a cell, its ink is its state.
    pub(super) fn palette(&self) -> Vec<Colour> {
        let (paper, ink) = match &self.colours {
            Some(colours) if self.viewport.shrink == 0 => return colours.clone(),
            Some(colours) => (colours[0], if colours[0][1] < 128 { PAPER } else { INK }),
            None if self.viewport.shrink == 0 => return vec![PAPER, INK],
            None => (PAPER, INK),
        };
        let mix = |share: u32, channel: usize| {
            (u32::from(paper[channel]) * (255 - share) + u32::from(ink[channel]) * share) / 255
        };
        (0..256).map(|share| [0, 1, 2].map(|channel| mix(share, channel) as u8)).collect()
    }
}
