//! Pictures and plots of a run.

use std::io;
use std::path::Path;

use lifeloom::picture::{self, Layout, Sample};
use lifeloom::{BigUint, Bounds, Engine, Law, Universe};

use crate::failure::Failure;
use crate::output::{OutputFile, by_ending, unknown_ending};
use crate::runner::Runner;

/// The most steps between the frames of an animation, and between the points of a plot.
const ANIMATION_STEPS: u32 = 300;
pub const PLOT_STEPS: u32 = 10_000;

/// The generations between the steps of a run that has at most this many.
pub fn stride_for(generations: &BigUint, steps: u32) -> BigUint {
    (generations + steps - 1u32) / steps
}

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

    /// An animation of a whole run.
    pub fn animate(&self, start: &Universe, generations: &BigUint, runner: &Runner) -> Result<(), Failure> {
        // A stride that the common periods divide would make an oscillator stand still.
        let mut stride = stride_for(generations, ANIMATION_STEPS);
        while [2u32, 3, 5].iter().any(|factor| &stride % factor == BigUint::ZERO) {
            stride += 1u32;
        }
        let mut tour = |visit: &mut dyn FnMut(&dyn Engine) -> io::Result<()>| {
            let mut engine = runner.settings.start(start).map_err(Failure::from)?;
            let visit = |engine: &dyn Engine| visit(engine).map_err(|error| self.file.failure(error));
            Ok(runner.tour(engine.as_mut(), generations, &stride, visit)?)
        };
        let lay_out = |window| Ok(self.layout(window, start.law())?);
        self.file.write(runner.interrupt.flag(), |output| picture::write_gif(&mut tour, lay_out, output))
    }

    fn layout(&self, cells: Option<Bounds>, law: &Law) -> Result<Layout, Failure> {
        let Some(scale) = self.cell_size else {
            return Ok(Layout::fitting(cells, law, self.kind == Kind::Gif));
        };
        Layout::with_scale(cells, law, scale).ok_or_else(|| {
            let problem = format!(
                "with cells of {scale} pixels, the picture would pass the limit of {} pixels a side",
                picture::LARGEST_SIDE
            );
            Failure::new(problem, "give a smaller --cell-size, or none, or write .mc")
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
