//! Pictures of patterns as PNG, SVG and animated GIF, and plots of their population.

mod layout;
mod plot;

use std::borrow::Cow;
use std::io::{self, BufWriter, Write};

pub use layout::{LARGEST_SIDE, Layout};
use lifeloom_core::{Bounds, Engine, Frame, Viewport};
pub use plot::{Sample, write_plot_csv, write_plot_svg};

/// In hundredths of a second.
const FRAME_DELAY: u16 = 8;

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
