//! `lifeloom run`: read, advance, write, report.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Instant;

use clap::Args;
use lifeloom::{BigUint, Document, Engine, EngineError};

use crate::engine_options::EngineOptions;
use crate::failure::Failure;
use crate::input::Input;
use crate::interrupt::Interrupt;
use crate::output::Output;
use crate::progress::Progress;
use crate::report::{Measures, Report, grouped};
use crate::values;

/// Advance a pattern, say what it has become, and save it
#[derive(Args)]
#[command(after_help = "Examples:
  lifeloom run gun.rle -g 100000 -o out.rle
  lifeloom run 'b2o$2o$bo!' -g 1103 --json
  lifeloom run --soup 1000x1000 --rule HighLife:T1000,1000 -g 1e4")]
pub struct Run {
    /// How many generations to advance by: 1000, 1e9, 2^70
    #[arg(short, long, value_name = "N", default_value = "0", allow_hyphen_values = true)]
    #[arg(value_parser = values::generations)]
    generations: BigUint,

    /// Save the result as .rle, .cells or .lif, with .gz to pack it; - is RLE on standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Report as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    input: Input,

    #[command(flatten)]
    engine: EngineOptions,
}

impl Run {
    pub fn execute(self) -> Result<(), Failure> {
        let settings = self.engine.settings();
        let output = self.output.as_deref().map(Output::new).transpose()?;
        let (Document { mut universe, notes }, seed) = self.input.load(settings.memory)?;
        let name = notes.name.clone();
        // Until here there was nothing to lose, and Ctrl-C could simply end the program.
        let interrupt = Interrupt::catch();

        let (measures, stepping) = if self.generations == BigUint::ZERO {
            (Measures::of_universe(&universe), None)
        } else {
            let mut engine = settings.start(&std::mem::take(&mut universe))?;
            let start = Instant::now();
            self.advance(engine.as_mut(), &interrupt)?;
            let stepping = Some((engine.name(), start.elapsed()));
            if output.is_some() {
                universe = engine.snapshot();
            }
            (Measures::of_engine(engine.as_ref()), stepping)
        };
        if let Some(output) = &output {
            output.write(&Document { universe, notes }, &interrupt)?;
        }

        let report = Report { name, seed, measures, stepping };
        let stream: &mut dyn Write = match output {
            Some(Output::Standard) => &mut io::stderr(),
            _ => &mut io::stdout(),
        };
        Ok(if self.json { report.write_json(stream) } else { report.write_summary(stream) }?)
    }

    fn advance(&self, engine: &mut dyn Engine, interrupt: &Interrupt) -> Result<(), Failure> {
        let mut progress = Progress::new(engine.generation(), &self.generations);
        let outcome = engine.advance_watched(&self.generations, &mut |generation| {
            progress.show(generation);
            if interrupt.is_requested() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        outcome.map_err(|error| {
            let (generation, population) = (grouped(engine.generation()), grouped(engine.population()));
            let unsaved = if self.output.is_some() { ", and wrote nothing" } else { "" };
            let reached = format!("stopped at generation {generation} with {population} cells{unsaved}");
            match error {
                EngineError::Cancelled => Failure::interrupted(reached),
                error => Failure::from(error).within(reached),
            }
        })
    }
}
