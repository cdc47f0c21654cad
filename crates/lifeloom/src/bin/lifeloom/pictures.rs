//! Pictures and plots of a run.

use std::io;
use std::path::Path;

use lifeloom::picture::{self, Animation, Layout, Sample};
use lifeloom::{BigUint, Bounds, Engine, Law, Point, Universe, Viewport};

use crate::failure::Failure;
use crate::output::{OutputFile, by_ending, unknown_ending};
use crate::runner::Runner;

/// A picture is made about this many pixels wide or high, with cells of at most `LARGEST_CELL`.
const USUAL_SIDE: u32 = 800;
const LARGEST_CELL: u32 = 16;
/// A still picture keeps a pixel for each cell up to this size, and no picture is larger.
const LARGEST_SIDE: u32 = 4096;
/// The most steps between the frames of an animation, and between the points of a plot.
const ANIMATION_STEPS: u32 = 300;
pub const PLOT_STEPS: u32 = 10_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Png,
    Svg,
    Gif,
}

pub const KINDS: [(&str, Kind); 3] = [("png", Kind::Png), ("svg", Kind::Svg), ("gif", Kind::Gif)];

pub struct Picture {
    pub kind: Kind,
    pub file: OutputFile,
    /// The pixels along a cell, if the user has chosen.
    pub cell_size: Option<u32>,
}

impl Picture {
    /// A picture of the present generation.
    pub fn still(&self, engine: &dyn Engine, runner: &Runner) -> Result<(), Failure> {
        let layout = self.layout(engine.bounds(), engine.law())?;
        let frame = engine.render(&layout.viewport);
        let write = if self.kind == Kind::Png { picture::write_png } else { picture::write_svg };
        self.file.write(runner.interrupt.flag(), |output| write(&layout, &frame, output))
    }

    /// An animation of a whole run. That is run twice, first to find a window that holds every frame.
    pub fn animate(&self, start: &Universe, generations: &BigUint, runner: &Runner) -> Result<(), Failure> {
        let tour = |visit: &mut dyn FnMut(&dyn Engine) -> Result<(), Failure>| {
            runner.tour(runner.settings.start(start)?.as_mut(), generations, ANIMATION_STEPS, visit)
        };
        let mut window: Option<Bounds> = None;
        tour(&mut |engine| {
            window = window.take().into_iter().chain(engine.bounds()).reduce(Bounds::union);
            Ok(())
        })?;
        let layout = self.layout(window, start.law())?;
        self.file.write(runner.interrupt.flag(), |output| {
            let mut animation = Animation::new(&layout, output)?;
            let toured = tour(&mut |engine| Ok(animation.add(&engine.render(&layout.viewport))?));
            toured.map_err(|failure| io::Error::other(failure.sentence()))?;
            animation.finish()
        })
    }

    /// A small board is shown whole. Otherwise the picture is of the cells, with a margin of one pixel.
    fn layout(&self, cells: Option<Bounds>, law: &Law) -> Result<Layout, Failure> {
        let whole =
            law.topology.bounds().filter(|whole| whole.width().max(whole.height()) <= USUAL_SIDE.into());
        let margin = u32::from(whole.is_none());
        let bounds = whole.or(cells).unwrap_or_default();

        let largest =
            if self.kind == Kind::Gif && self.cell_size.is_none() { USUAL_SIDE } else { LARGEST_SIDE };
        let side = bounds.width().max(bounds.height());
        let shrink = ((side - 1u32) / (largest - 2 * margin)).bits() as u32;
        let pixels = |cells: BigUint| {
            u32::try_from((cells - 1u32) >> shrink).expect("it was shrunk to fit") + 1 + 2 * margin
        };
        let (width, height) = (pixels(bounds.width()), pixels(bounds.height()));
        let scale = self.cell_size.unwrap_or((USUAL_SIDE / width.max(height)).clamp(1, LARGEST_CELL));
        if self.cell_size.is_some() && (shrink > 0 || width.max(height) * scale > LARGEST_SIDE) {
            let problem = format!(
                "with cells of {scale} pixels, the picture would pass the limit of {LARGEST_SIDE} pixels a side"
            );
            return Err(Failure::new(problem, "give a smaller --cell-size, or none, or write .mc"));
        }
        let inset = lifeloom::BigInt::from(margin) << shrink;
        let corner = Point::new(bounds.left - &inset, bounds.top - &inset);
        Ok(Layout {
            viewport: Viewport { corner, shrink, width, height },
            scale,
            colours: law.rule.colours(),
        })
    }
}

type PlotWriter = fn(&[Sample], &mut dyn io::Write) -> io::Result<()>;

/// Population over time.
pub struct Plot {
    file: OutputFile,
    write: PlotWriter,
    samples: Vec<Sample>,
}

impl Plot {
    pub fn new(path: &Path) -> Result<Self, Failure> {
        let writers: [(&str, PlotWriter); 2] =
            [("svg", picture::write_plot_svg), ("csv", picture::write_plot_csv)];
        let write = by_ending(path, &writers)
            .ok_or_else(|| unknown_ending(path, writers.iter().map(|writer| writer.0)))?;
        Ok(Self { file: OutputFile::new(path)?, write, samples: Vec::new() })
    }

    pub fn add(&mut self, engine: &dyn Engine) {
        self.samples
            .push(Sample { generation: engine.generation().clone(), population: engine.population() });
    }

    pub fn write(&self, runner: &Runner) -> Result<(), Failure> {
        self.file.write(runner.interrupt.flag(), |output| (self.write)(&self.samples, output))
    }
}
