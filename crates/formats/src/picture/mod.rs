//! Pictures of patterns as PNG, SVG and animated GIF, and plots of their population.

mod plot;

use std::borrow::Cow;
use std::io::{self, BufWriter, Write};

use lifeloom_core::{BigInt, BigUint, Bounds, Colour, Engine, Frame, Law, Point, Viewport};
pub use plot::{Sample, write_plot_csv, write_plot_svg};

/// A picture is made about this many pixels wide or high, with cells of at most `LARGEST_CELL`.
const USUAL_SIDE: u32 = 800;
const LARGEST_CELL: u32 = 16;
/// A still picture keeps a pixel for each cell up to this size, and no picture is larger.
pub const LARGEST_SIDE: u32 = 4096;
const PAPER: Colour = [0xfb, 0xfa, 0xf6];
const INK: Colour = [0x16, 0x32, 0x4f];
/// From this many pixels to a cell, a line of paper is left between cells.
const GAP_FROM_SCALE: u32 = 6;
/// In hundredths of a second.
const FRAME_DELAY: u16 = 8;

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

    fn size(&self) -> (u32, u32) {
        (self.viewport.width * self.scale, self.viewport.height * self.scale)
    }

    fn has_gaps(&self) -> bool {
        self.scale >= GAP_FROM_SCALE
    }

    /// How much ink a pixel of a frame gets. Thin scatter gets more than its share, so that it can be seen.
    fn ink(&self, pixel: u8) -> u8 {
        match pixel {
            state if state == 0 || self.viewport.shrink == 0 => state,
            _ => 63 + (192.0 * (f32::from(pixel) / 255.0).sqrt()) as u8,
        }
    }

    /// The ink of each of the picture's pixels, row by row.
    fn raster(&self, frame: &Frame) -> Vec<u8> {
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
    fn palette(&self) -> Vec<Colour> {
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

/// Writes a frame of the layout's viewport as PNG.
pub fn write_png(layout: &Layout, frame: &Frame, output: &mut dyn Write) -> io::Result<()> {
    let (width, height) = layout.size();
    let mut encoder = png::Encoder::new(output, width, height);
    encoder.set_color(png::ColorType::Indexed);
    let (palette, mut raster) = (layout.palette(), layout.raster(frame));
    // Compressing takes nearly all the time, and two colours pack into an eighth of the bytes.
    if palette.len() == 2 {
        let packed =
            |pixels: &[u8]| pixels.iter().fold(0u8, |bits, pixel| bits << 1 | pixel) << (8 - pixels.len());
        raster = raster.chunks(width as usize).flat_map(|row| row.chunks(8).map(packed)).collect();
        encoder.set_depth(png::BitDepth::One);
    }
    encoder.set_palette(palette.into_flattened());
    encoder.set_filter(png::Filter::NoFilter);
    encoder.set_deflate_compression(png::DeflateCompression::Level(3));
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&raster)?;
    Ok(writer.finish()?)
}

/// Writes a frame of the layout's viewport as SVG.
pub fn write_svg(layout: &Layout, frame: &Frame, output: &mut dyn Write) -> io::Result<()> {
    let mut output = BufWriter::new(output);
    let ((width, height), Viewport { width: columns, height: rows, .. }) = (layout.size(), &layout.viewport);
    let hex = |[red, green, blue]: [u8; 3]| format!("#{red:02x}{green:02x}{blue:02x}");
    writeln!(
        output,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {columns} {rows}" shape-rendering="crispEdges">"#
    )?;
    writeln!(output, r#"<rect width="{columns}" height="{rows}" fill="{}"/>"#, hex(layout.palette()[0]))?;
    // One path for each shade, of one rectangle for each run.
    let (mut paths, mut digits) = (vec![Vec::new(); 256], itoa::Buffer::new());
    let (inset, longest) = if layout.has_gaps() { (".9", 1) } else { ("", usize::MAX) };
    for (y, row) in frame.pixels.chunks(frame.width as usize).enumerate() {
        let mut x = 0;
        for run in row.chunk_by(|a, b| a == b).flat_map(|run| run.chunks(longest)) {
            if run[0] != 0 {
                let (across, down) = (run.len() - usize::from(longest == 1), usize::from(longest != 1));
                let path = &mut paths[usize::from(layout.ink(run[0]))];
                let parts =
                    [("M", x, ""), (" ", y, ""), ("h", across, inset), ("v", down, inset), ("H", x, "z")];
                for (command, number, end) in parts {
                    path.extend(command.bytes().chain(digits.format(number).bytes()).chain(end.bytes()));
                }
            }
            x += run.len();
        }
    }
    for (path, colour) in paths.iter().zip(layout.palette()).filter(|(path, _)| !path.is_empty()) {
        write!(output, r#"<path fill="{}" d=""#, hex(colour))?;
        output.write_all(path)?;
        writeln!(output, r#""/>"#)?;
    }
    writeln!(output, "</svg>")?;
    output.flush()
}

/// Shows a visitor each generation that is to be a frame.
pub type Tour<'a> = dyn FnMut(&mut dyn FnMut(&dyn Engine) -> io::Result<()>) -> io::Result<()> + 'a;

/// Writes a run as a GIF that loops for ever. The tour is made twice, first for the box that `lay_out` has to show.
pub fn write_gif(
    tour: &mut Tour,
    lay_out: impl FnOnce(Option<Bounds>) -> io::Result<Layout>,
    output: &mut dyn Write,
) -> io::Result<()> {
    let mut window = None;
    tour(&mut |engine| {
        window = window.take().into_iter().chain(engine.bounds()).reduce(Bounds::union);
        Ok(())
    })?;
    let layout = lay_out(window)?;
    let [width, height] = <[u32; 2]>::from(layout.size()).map(u16::try_from);
    let (width, height) = (width.map_err(io::Error::other)?, height.map_err(io::Error::other)?);
    let mut encoder =
        gif::Encoder::new(BufWriter::new(output), width, height, layout.palette().as_flattened())
            .map_err(io::Error::other)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
    tour(&mut |engine| {
        let buffer = Cow::Owned(layout.raster(&engine.render(&layout.viewport)));
        let frame = gif::Frame { width, height, buffer, delay: FRAME_DELAY, ..gif::Frame::default() };
        encoder.write_frame(&frame).map_err(io::Error::other)
    })?;
    encoder.into_inner().map_err(io::Error::other)?.flush()
}
