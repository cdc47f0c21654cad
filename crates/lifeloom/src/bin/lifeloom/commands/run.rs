//! `lifeloom run`: read, advance, write, report.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::Args;
use lifeloom::{BigUint, Document, Identity, Limit, Universe, grouped};

use crate::checkpoint::Checkpoint;
use crate::engine_options::EngineOptions;
use crate::failure::Failure;
use crate::input::Input;
use crate::output::{OutputFile, PatternOutput, by_ending};
use crate::pictures::{KINDS, Kind, PLOT_STEPS, Picture, Plot, stride_for};
use crate::report::{Measures, Report};
use crate::runner::Runner;
use crate::values;

#[derive(Args)]
#[command(group = Input::required(), after_help = "Examples:
  lifeloom run gun.rle -g 100000 -o out.rle
  lifeloom run acorn --until-settled --plot acorn.svg
  lifeloom run pulsar -g 2 -o pulsar.gif
  lifeloom run --soup 1000x1000 --rule HighLife:T1000,1000 -g 1e4 --json")]
pub struct Run {
    /// How many generations to advance by: 1000, 1e9, 2^70 [default: 0]
    #[arg(short, long, value_name = "N", allow_hyphen_values = true, value_parser = values::generations)]
    generations: Option<BigUint>,

    /// Advance until the pattern has died or settled; -g is then how far to look
    #[arg(long)]
    until_settled: bool,

    /// Save the result as .rle, .mc, .cells or .lif (also .gz), or draw it as .png, .svg or animated .gif; - is RLE
    /// on standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// The pixels along a cell in a picture [default: what suits the pattern]
    #[arg(long, value_name = "PIXELS", requires = "output", value_parser = clap::value_parser!(u32).range(1..=256))]
    cell_size: Option<u32>,

    /// Draw the population over time as .svg, or write it as .csv
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,

    /// Save the run in this file as it goes; the same command then resumes from there
    #[arg(long, value_name = "FILE", conflicts_with_all = ["plot", "until_settled"])]
    checkpoint: Option<PathBuf>,

    /// Report as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    input: Input,

    #[command(flatten)]
    engine: EngineOptions,
}

enum Output {
    Pattern(PatternOutput),
    Still(Picture),
    Animation(Picture),
}

impl Run {
    pub fn execute(self) -> Result<(), Failure> {
        let settings = self.engine.settings();
        if self.output.is_some() && [&self.plot, &self.checkpoint].contains(&&self.output) {
            return Err(Failure::new(
                "the output and the plot or checkpoint are the same file",
                "give them different names",
            ));
        }
        let output = self.output.as_deref().map(|path| self.output(path)).transpose()?;
        let mut plot = self.plot.as_deref().map(Plot::new).transpose()?;
        let (Document { mut universe, notes }, seed) = self.input.load(settings.memory)?;
        let runner = Runner::new(settings);
        let mut generations = match self.until_settled {
            true => self.lifespan(&universe, &runner)?.into(),
            false => self.generations.clone().unwrap_or_default(),
        };
        if let Some(Output::Animation(picture)) = &output {
            picture.animate(&universe, &generations, &runner)?;
        }

        let mut checkpoint =
            self.checkpoint.as_deref().map(|path| Checkpoint::new(path, &universe)).transpose()?;
        if let Some(checkpoint) = &mut checkpoint {
            let goal = universe.generation() + &generations;
            universe = checkpoint.resume(&goal, runner.settings.memory)?.unwrap_or(universe);
            generations = goal - universe.generation();
        }

        // Measuring or converting a pattern needs no engine.
        let needs_engine =
            generations != BigUint::ZERO || plot.is_some() || matches!(output, Some(Output::Still(_)));
        let (measures, stepping) = if needs_engine {
            let mut engine = runner.settings.start(&std::mem::take(&mut universe))?;
            let start = Instant::now();
            match (&mut checkpoint, &mut plot) {
                (Some(checkpoint), _) => runner.advance_saving(engine.as_mut(), &generations, checkpoint),
                (_, Some(plot)) => runner.tour(
                    engine.as_mut(),
                    &generations,
                    &stride_for(&generations, PLOT_STEPS),
                    |engine| {
                        plot.add(engine);
                        Ok(())
                    },
                ),
                _ => runner.tour(engine.as_mut(), &generations, &generations, |_| Ok(())),
            }?;
            let stepping = Some((engine.name(), start.elapsed()));
            match &output {
                Some(Output::Pattern(_)) => universe = engine.snapshot(),
                Some(Output::Still(picture)) => picture.still(engine.as_ref(), &runner)?,
                _ => {}
            }
            (Measures::of_engine(engine.as_ref()), stepping)
        } else {
            (Measures::of_universe(&universe), None)
        };
        let report = Report { name: notes.name.clone(), seed, measures, stepping };
        if let Some(Output::Pattern(output)) = &output {
            output.write(&Document { universe, notes }, runner.interrupt.flag())?;
        }
        plot.map(|plot| plot.write(&runner)).transpose()?;

        let stream: &mut dyn Write = match output {
            Some(Output::Pattern(PatternOutput::Standard)) => &mut io::stderr(),
            _ => &mut io::stdout(),
        };
        Ok(if self.json { report.write_json(stream) } else { report.write_summary(stream) }?)
    }

    fn output(&self, path: &Path) -> Result<Output, Failure> {
        let Some(kind) = by_ending(path, &KINDS) else {
            return PatternOutput::new(path, &KINDS.map(|kind| kind.0)).map(Output::Pattern);
        };
        let picture = Picture { kind, file: OutputFile::new(path)?, cell_size: self.cell_size };
        Ok(if kind == Kind::Gif { Output::Animation(picture) } else { Output::Still(picture) })
    }

    /// The generations until the pattern has settled.
    fn lifespan(&self, universe: &Universe, runner: &Runner) -> Result<u64, Failure> {
        // A run takes as long as it takes, so there is no deadline here.
        let given = self.generations.as_ref().map(|limit| limit.try_into().unwrap_or(u64::MAX));
        let identity = runner.identify(universe, Some(given.unwrap_or(Limit::default().generations)))?;
        match &identity {
            Identity::Empty | Identity::Periodic(_) => Ok(0),
            Identity::Settled(settled) => Ok(settled.lifespan),
            Identity::Growing(_) => Err(Failure::new(
                format!("the pattern does not settle: it grows steadily, as a {} does", identity.kind()),
                "leave out --until-settled, and say how far to run with -g",
            )),
            Identity::Unknown(unknown) => Err(Failure::new(
                format!(
                    "the pattern was not seen to settle within {} generations",
                    grouped(unknown.generations)
                ),
                "look further with a larger -g",
            )),
        }
    }
}
