//! `lifeloom trace`: a small pattern, step by step.

use std::io::{self, BufRead, BufWriter, IsTerminal, Write};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::Args;
use lifeloom::{Settings, Trace, TraceError, Universe};

use super::trace_text::Style;
use crate::engine_options::EngineOptions;
use crate::failure::{Failure, is_dash};
use crate::input::{Input, Opened};
use crate::interrupt::Interrupt;
use crate::output::{OutputFile, unknown_ending};
use crate::values;

const DEFAULT_GENERATIONS: u64 = 4;
/// Up to this many generations are all shown. Of a longer trace, the first few and the last are.
const ALL_SHOWN: usize = 16;
const DEFAULT_WIDTH: usize = 80;

#[derive(Args)]
#[command(group = Input::required(), after_help = "INPUT may also be a record that -o has saved.

Examples:
  lifeloom trace glider --counters
  lifeloom trace glider -g 40 --show 0,4,8,40 -o glider.json
  lifeloom trace glider.json --show 0-8")]
pub struct Follow {
    /// How many generations to follow [default: 4, or up to the last one shown]
    #[arg(short, long, value_name = "N", allow_hyphen_values = true, value_parser = values::few_generations)]
    generations: Option<u64>,

    /// The generations to draw, counted from the start: 0,1,4 or 0-8
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = values::span)]
    show: Vec<RangeInclusive<u64>>,

    /// Draw the moment between two generations, with coming deaths and births marked
    #[arg(long)]
    counters: bool,

    /// Save the whole record as JSON
    #[arg(short, long, value_name = "RECORD")]
    output: Option<PathBuf>,

    /// Print the record instead of the pictures
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    input: Input,

    #[command(flatten)]
    engine: EngineOptions,
}

impl Follow {
    pub fn execute(self) -> Result<(), Failure> {
        let to_standard_output = self.output.as_deref().is_some_and(is_dash);
        let record = self.output.as_deref().filter(|_| !to_standard_output);
        // A slip such as `trace gun.rle -o gun.rle` must not put JSON in place of a pattern.
        if let Some(path) = record.filter(|path| lifeloom::Destination::format_of(path).is_some()) {
            return Err(unknown_ending(path, ["json"].into_iter()));
        }
        let record = record.map(OutputFile::new).transpose()?;
        let trace = self.trace(&self.engine.settings())?;
        let shown = self.shown(trace.steps.len() - 1)?;
        if let Some(file) = record {
            file.write(Interrupt::catch().flag(), |output| trace.write_record(output))?;
        }

        let output = &mut BufWriter::new(io::stdout().lock());
        if self.json || to_standard_output {
            return Ok(trace.write_record(output)?);
        }
        let columns = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse::<u16>().ok());
        let width = columns
            .or(terminal_size::terminal_size().map(|(width, _)| width.0))
            .map_or(DEFAULT_WIDTH, usize::from);
        let colour = io::stdout().is_terminal() && lifeloom_tui::colour_is_wanted();
        Style { width, counters: self.counters, colour }.write(&trace, &shown, output)?;
        Ok(output.flush()?)
    }

    fn trace(&self, settings: &Settings) -> Result<Trace, Failure> {
        let mut opened = self.input.open()?;
        let is_record = starts_with_brace(&mut opened);
        let (start, least) = match opened {
            Opened::Stream(name, input) if is_record => {
                let help = "save a new one with `lifeloom trace PATTERN -o FILE`";
                let saved = Trace::read_record(input, settings)
                    .map_err(|error| Failure::new(error, help).within(name))?;
                (self.under_given_rule(saved.start())?, saved.steps.len() as u64 - 1)
            }
            opened => (self.input.read(opened, settings.memory)?.universe, DEFAULT_GENERATIONS),
        };
        let generations =
            self.generations.unwrap_or(self.show.iter().map(|span| *span.end()).fold(least, u64::max));
        Trace::new(&start, generations, settings).map_err(|error| match error {
            TraceError::Engine(error) => error.into(),
            TraceError::TooManyStates(_) => Failure::new(
                error,
                "step through it with `lifeloom play --paused`, or draw it with `lifeloom run -o FILE.gif`",
            ),
            error => Failure::new(error, "trace less, or use `lifeloom run`, which has no such limit"),
        })
    }

    fn under_given_rule(&self, start: Universe) -> Result<Universe, Failure> {
        let Some(law) = self.input.law()? else { return Ok(start) };
        Ok(start.under(law)?)
    }

    /// The steps to draw, of a trace whose last step is `last`.
    fn shown(&self, last: usize) -> Result<Vec<usize>, Failure> {
        if let Some(beyond) = self.show.iter().map(|span| *span.end()).find(|&step| step > last as u64) {
            return Err(Failure::new(
                format!("generation {beyond} is past the end of the trace, at {last}"),
                "raise -g, or leave it out",
            ));
        }
        Ok(match self.show.as_slice() {
            [] if last <= ALL_SHOWN => (0..=last).collect(),
            [] => (0..=DEFAULT_GENERATIONS as usize).chain([last]).collect(),
            spans => spans.iter().cloned().flatten().map(|step| step as usize).collect(),
        })
    }
}

/// Whether the input is JSON, which no pattern starts like.
fn starts_with_brace(opened: &mut Opened) -> bool {
    let Opened::Stream(_, input) = opened else { return false };
    let is_padding =
        |byte: &&u8| byte.is_ascii_whitespace() || [0, 0xEF, 0xBB, 0xBF, 0xFE, 0xFF].contains(byte);
    input.fill_buf().is_ok_and(|start| start.iter().find(|byte| !is_padding(byte)) == Some(&b'{'))
}
