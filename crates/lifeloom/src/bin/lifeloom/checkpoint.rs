//! `run --checkpoint`: a macrocell file that a run is saved in as it goes, and resumes from.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use flate2::CrcWriter;
use lifeloom::{BigUint, Document, Engine, Format, Law, Memory, Notes, ReadOptions, Rule, Universe, grouped};

use crate::failure::Failure;
use crate::output::OutputFile;

/// The file's comment, which goes on with a checksum of where the run began.
const LABEL: &str = "lifeloom checkpoint, version 1, of the run from ";
const LEAST_INTERVAL: Duration = Duration::from_secs(5);
/// A run takes at least this many times as long as saving it does.
const RUN_TO_SAVE_RATIO: u32 = 20;

pub struct Checkpoint {
    path: PathBuf,
    file: OutputFile,
    label: String,
    law: Law,
    /// The generation that is in the file.
    saved: BigUint,
    due: Instant,
}

impl Checkpoint {
    pub fn new(path: &Path, start: &Universe) -> Result<Self, Failure> {
        // The same cells always make the same macrocell file.
        let mut checksum = CrcWriter::new(io::sink());
        write(start.clone(), Notes::default(), &mut checksum)?;
        if let Rule::Table(table) = &start.law().rule {
            checksum.write_all(table.source().as_bytes())?;
        }
        Ok(Self {
            path: path.into(),
            file: OutputFile::new(path)?,
            label: format!("{LABEL}{:08x}-{}", checksum.crc().sum(), start.pattern().population()),
            law: start.law().clone(),
            saved: start.generation().clone(),
            due: Instant::now() + LEAST_INTERVAL,
        })
    }

    /// Where an earlier run towards `goal` got to, if there was one. Any other file is refused, and left as it is.
    pub fn resume(&mut self, goal: &BigUint, memory: Memory) -> Result<Option<Universe>, Failure> {
        let refuse = |why: String| {
            Failure::new(
                format!("cannot resume from {}: {why}", self.path.display()),
                "give the checkpoint another name, or remove that file",
            )
        };
        let file = match File::open(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            file => file.map_err(|error| refuse(error.to_string()))?,
        };
        let options = ReadOptions { rule: Some(self.law.in_full()), memory, ..ReadOptions::default() };
        let Document { universe, notes } =
            lifeloom::read(file, &options).map_err(|error| refuse(error.to_string()))?;
        match notes.comments.first() {
            Some(label) if *label == self.label => {}
            Some(label) if label.starts_with(LABEL) => {
                return Err(refuse("it is of another pattern or rule".into()));
            }
            _ => return Err(refuse("it is not a checkpoint of a version that this release reads".into())),
        }
        if universe.generation() > goal {
            return Err(refuse(format!(
                "it is at generation {}, which is past the goal",
                grouped(universe.generation())
            )));
        }
        self.saved = universe.generation().clone();
        Ok(Some(universe.under(self.law.clone())?))
    }

    pub fn is_due(&self, generation: &BigUint) -> bool {
        *generation != self.saved && Instant::now() >= self.due
    }

    /// Ctrl-C does not stop this, since saving is what it asks for.
    pub fn save(&mut self, engine: &dyn Engine) -> Result<(), Failure> {
        let (began, notes) =
            (Instant::now(), Notes { comments: vec![self.label.clone()], ..Notes::default() });
        self.file.write(&AtomicBool::new(false), |output| write(engine.snapshot(), notes, output))?;
        self.saved = engine.generation().clone();
        self.due = Instant::now() + LEAST_INTERVAL.max(began.elapsed() * RUN_TO_SAVE_RATIO);
        Ok(())
    }
}

fn write(universe: Universe, notes: Notes, output: &mut dyn io::Write) -> io::Result<()> {
    lifeloom::write(&Document { universe, notes }, Format::Macrocell, output).map_err(io::Error::other)
}
