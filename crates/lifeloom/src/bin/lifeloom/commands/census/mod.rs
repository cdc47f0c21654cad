//! `lifeloom census`: soup search.

mod report;

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};
use lifeloom::census::{Census, CensusError, Search, Symmetry};
use lifeloom::{EngineError, grouped};

use crate::engine_options::EngineOptions;
use crate::failure::Failure;
use crate::interrupt::Interrupt;
use crate::output::{OutputFile, by_ending, unknown_ending};
use crate::rule_options::{Folders, typed_law};
use crate::values;

const SAVE_GAP: Duration = Duration::from_secs(2);
const DRAWING_GAP: Duration = Duration::from_millis(200);
/// An object is rare if it first turns up after this many soups.
const RARE_AFTER: u64 = 20_000;

#[derive(Args)]
pub struct Survey {
    /// How many soups to run
    #[arg(short = 'n', long, value_name = "N", default_value = "100000", value_parser = values::few_generations)]
    soups: u64,
    /// The number of the first
    #[arg(long, value_name = "N", default_value = "0", value_parser = values::few_generations)]
    first: u64,
    /// Soup N comes from this text followed by N [default: the state file's, or a random one]
    #[arg(long, value_name = "TEXT")]
    seed: Option<String>,
    /// One of Catagolue's symmetries, such as C1, C2_4 or D8_1
    #[arg(short, long, default_value_t)]
    symmetry: Symmetry,
    /// A rule of two states
    #[arg(short, long, default_value = "B3/S23")]
    rule: String,
    /// Save the census here as it goes, and resume from here
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
    /// Add up these censuses, and run no soups
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["soups", "first", "seed", "symmetry", "rule", "state"])]
    merge: Vec<PathBuf>,
    /// Save the result as .json, .csv or .html; this may be given more than once
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,
    /// Report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    folders: Folders,
    #[command(flatten)]
    engine: EngineOptions,
}

impl Survey {
    pub fn execute(self) -> Result<(), Failure> {
        let prepare = |path: &PathBuf| {
            let write = by_ending(path, &report::FORMATS)
                .ok_or_else(|| unknown_ending(path, report::FORMATS.iter().map(|it| it.0)))?;
            Ok::<_, Failure>((OutputFile::new(path)?, write))
        };
        let outputs = self.output.iter().map(prepare).collect::<Result<Vec<_>, _>>()?;
        let census = match self.merge.split_first() {
            None => self.search()?,
            Some((first, others)) => others.iter().try_fold(read(first)?, |mut all, path| {
                all.merge(read(path)?)
                    .map(|()| all)
                    .map_err(|error| Failure::from(error).within(path.display()))
            })?,
        };
        for (file, write) in outputs {
            file.write(&AtomicBool::new(false), |output| write(&census, output))?;
        }
        self.print(&census)
    }

    fn print(&self, census: &Census) -> Result<(), Failure> {
        let mut output = io::BufWriter::new(io::stdout().lock());
        (if self.json { report::json } else { report::table })(census, &mut output)?;
        Ok(output.flush()?)
    }

    fn search(&self) -> Result<Census, Failure> {
        let state = self.state.as_deref().map(OutputFile::new).transpose()?;
        let earlier = self.state.as_deref().filter(|path| path.exists()).map(read).transpose()?;
        let random =
            || format!("{}_", String::from_iter(std::iter::repeat_with(fastrand::alphanumeric).take(12)));
        let seed = self
            .seed
            .clone()
            .or(earlier.as_ref().and_then(|census| census.seeds().next().map(String::from)))
            .unwrap_or_else(random);
        let search = Search::new(typed_law(&self.rule, &self.folders.beside(None))?, self.symmetry, &seed)?;
        let (mut census, soups) =
            (earlier.unwrap_or_else(|| search.empty_census()), self.first..self.first + self.soups);

        let save = |census: &Census| {
            state.iter().try_for_each(|file| {
                file.write(&AtomicBool::new(false), |output| report::json(census, output))
            })
        };
        let mut progress = Progress::new(
            &census,
            census.missing(&seed, soups.clone()).iter().map(|gap| gap.end - gap.start).sum(),
        );
        let (interrupt, mut saved, mut saving) = (Interrupt::catch(), Instant::now(), Ok(()));
        let outcome = search.run(&mut census, soups, &self.engine.settings(), &mut |census| {
            progress.show(census);
            if saved.elapsed() > SAVE_GAP {
                (saving, saved) = (save(census), Instant::now());
            }
            if interrupt.is_requested() || saving.is_err() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        progress.bar.finish_and_clear();
        if !matches!(outcome, Err(CensusError::Unlike(..))) {
            saving.and(save(&census))?;
        }
        match outcome {
            // What has been counted is worth having, but is not what the output files were to hold.
            Err(CensusError::Engine(EngineError::Cancelled)) => {
                self.print(&census)?;
                let rest = if state.is_some() {
                    "the same command goes on from there"
                } else {
                    "with --state, a search can be resumed"
                };
                Err(Failure::interrupted(format!("stopped after {} soups; {rest}", grouped(census.soups()))))
            }
            outcome => Ok(outcome.map(|()| census)?),
        }
    }
}

fn read(path: &Path) -> Result<Census, Failure> {
    let census = File::open(path)
        .map_err(|error| CensusError::Unreadable(error.to_string()))
        .and_then(Census::from_json);
    census.map_err(|error| Failure::from(error).within(path.display()))
}

/// A bar on standard error if that is a terminal, with the rare finds above it.
struct Progress {
    bar: ProgressBar,
    before: u64,
    known: HashSet<String>,
    drawn: Instant,
}

impl Progress {
    fn new(census: &Census, soups: u64) -> Self {
        let style = ProgressStyle::with_template(
            "{bar:24} {human_pos} of {human_len} soups  {per_sec:0}  about {eta} left",
        );
        let bar = ProgressBar::new(soups).with_style(style.expect("the template is valid"));
        let known = census.objects().into_iter().map(|object| object.0.into()).collect();
        Self { bar, before: census.soups(), known, drawn: Instant::now() }
    }

    fn show(&mut self, census: &Census) {
        if self.bar.is_hidden() || self.drawn.elapsed() < DRAWING_GAP {
            return;
        }
        self.drawn = Instant::now();
        self.bar.set_position(census.soups() - self.before);
        for (apgcode, finds) in census.objects() {
            // New still lifes are too many to be news.
            if self.known.insert(apgcode.into()) && census.soups() > RARE_AFTER && !apgcode.starts_with("xs")
            {
                let soup = finds.samples.first().map(|sample| census.sample_name(sample)).unwrap_or_default();
                self.bar.println(format!("rare: {} in {soup}", census.name(apgcode).unwrap_or(apgcode)));
            }
        }
    }
}

impl From<CensusError> for Failure {
    fn from(error: CensusError) -> Self {
        let help = match error {
            CensusError::Engine(error) => return error.into(),
            CensusError::Rule => "give a rule such as B3/S23 or B36/S23, with no board",
            CensusError::Seed => "write it like my_seed_",
            CensusError::Unlike(..) => {
                "give the same --rule and --symmetry as the census has; nothing was changed"
            }
            CensusError::Overlap(_) => "give each part of a search its own --first, or its own --seed",
            CensusError::Unreadable(_) => {
                "give a file from --state, --json or -o FILE.json; nothing was changed"
            }
        };
        Self::new(error, help)
    }
}
