//! A [`Trace`] as JSON.

use std::io::{self, BufWriter, Read, Write};

use encoding_rs_io::DecodeReaderBytesBuilder;
use lifeloom_core::{BigUint, MAX_OFFSET, Pattern, Shape, Universe};
use lifeloom_engines::Settings;
use serde::{Deserialize, Serialize};

use crate::{Trace, TraceError};

const FORMAT: &str = "lifeloom-trace";
const VERSION: u32 = 1;
/// More than the largest trace takes, with the largest coordinates.
const MAX_BYTES: u64 = 256 << 20;

type Cells = Vec<(i64, i64)>;

/// What every version has.
#[derive(Deserialize)]
struct Stamp {
    format: String,
    version: u32,
}

#[derive(Serialize, Deserialize)]
struct Record {
    format: String,
    version: u32,
    rule: String,
    steps: Vec<RecordedStep>,
    always_live: Cells,
    returned: Cells,
    recurrences: Vec<Recurrence>,
}

#[derive(Serialize, Deserialize)]
struct RecordedStep {
    generation: Big,
    population: usize,
    survived: usize,
    born: usize,
    died: usize,
    cells: Cells,
}

#[derive(Serialize, Deserialize)]
struct Recurrence {
    after: u64,
    displacement: (i64, i64),
}

/// A number that can pass 2^53. It is written as text, and read either way.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Big {
    Text(String),
    Number(u64),
}

/// Why a saved trace cannot be shown.
#[derive(Debug, thiserror::Error)]
pub enum RecordError {
    /// It is not JSON of the right form.
    #[error("this is not a trace record: {0}")]
    Json(#[from] serde_json::Error),
    /// It could not be read.
    #[error("the record cannot be read: {0}")]
    Io(#[from] io::Error),
    /// It is from a later release.
    #[error("this record is of version {0}, and this release reads version {VERSION}")]
    Version(u32),
    /// A part of it makes no sense.
    #[error("the record's {0}")]
    Invalid(String),
    /// It is past the limits of a trace.
    #[error(transparent)]
    Trace(#[from] TraceError),
}

impl Trace {
    /// Writes the whole trace as one line of JSON.
    pub fn write_record(&self, output: &mut dyn Write) -> io::Result<()> {
        let steps = self.steps.iter().enumerate().map(|(index, step)| RecordedStep {
            generation: Big::Text((&self.first_generation + index).to_string()),
            population: step.cells.len(),
            survived: step.survived,
            born: step.born,
            died: step.died,
            cells: step.cells.cells().into(),
        });
        let recurrences = self
            .recurrences
            .iter()
            .map(|seen| Recurrence { after: seen.period, displacement: seen.displacement });
        let record = Record {
            format: FORMAT.into(),
            version: VERSION,
            rule: self.law.in_full(),
            steps: steps.collect(),
            always_live: self.always_live.cells().into(),
            returned: self.returned.cells().into(),
            recurrences: recurrences.collect(),
        };
        let mut output = BufWriter::new(output);
        serde_json::to_writer(&mut output, &record)?;
        writeln!(output)?;
        output.flush()
    }

    /// Reads what [`Self::write_record`] wrote. The steps are run again, so a record cannot show a falsehood.
    pub fn read_record(input: impl Read, settings: &Settings) -> Result<Self, RecordError> {
        let invalid = |what: &str| RecordError::Invalid(what.into());
        let mut text = Vec::new();
        DecodeReaderBytesBuilder::new()
            .strip_bom(true)
            .build(input)
            .take(MAX_BYTES + 1)
            .read_to_end(&mut text)?;
        if text.len() as u64 > MAX_BYTES {
            return Err(invalid("size is past the limit of 256 MiB"));
        }
        match serde_json::from_slice(&text)? {
            Stamp { format, .. } if format != FORMAT => return Err(invalid("format is not lifeloom-trace")),
            Stamp { version, .. } if version != VERSION => return Err(RecordError::Version(version)),
            _ => {}
        }
        let record: Record = serde_json::from_slice(&text)?;

        let first = record.steps.first().ok_or_else(|| invalid("list of steps is empty"))?;
        let generation: BigUint = match &first.generation {
            Big::Number(number) => (*number).into(),
            Big::Text(digits) => (digits.len() <= 20_000)
                .then(|| digits.parse().ok())
                .flatten()
                .ok_or_else(|| invalid("first generation is not a number"))?,
        };
        if first.cells.iter().any(|(x, y)| x.unsigned_abs().max(y.unsigned_abs()) > MAX_OFFSET as u64) {
            return Err(TraceError::TooFar.into());
        }
        let law = record.rule.parse().map_err(|error| invalid(&format!("rule is wrong: {error}")))?;
        let start = Universe::new(Pattern::from_cells(first.cells.iter().copied()), law, generation)
            .map_err(|error| invalid(&format!("start is wrong: {error}")))?;

        let trace = Self::new(&start, record.steps.len() as u64 - 1, settings)?;
        let mut pairs = record.steps.into_iter().zip(&trace.steps);
        match pairs.position(|(recorded, step)| Shape::from_iter(recorded.cells) != step.cells) {
            Some(index) => {
                Err(invalid(&format!("step {index} does not follow from the one before under its rule")))
            }
            None => Ok(trace),
        }
    }
}
