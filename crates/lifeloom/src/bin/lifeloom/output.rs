//! Files that a command writes. Each is checked before the work starts, and replaced whole after it.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use lifeloom::{AtomicFile, Destination, Document, Format, SaveError, WriteError};

use crate::failure::{Failure, is_dash};

/// Where a pattern goes.
pub enum PatternOutput {
    /// RLE on standard output.
    Standard,
    File(PathBuf, Destination),
}

impl PatternOutput {
    /// `other_endings` are those that the caller could have written itself, for the message.
    pub fn new(path: &Path, other_endings: &[&str]) -> Result<Self, Failure> {
        if is_dash(path) {
            return Ok(Self::Standard);
        }
        match Destination::new(path) {
            Ok(destination) => Ok(Self::File(path.to_owned(), destination)),
            Err(SaveError::UnknownEnding) => {
                let endings =
                    Format::ENDINGS.iter().map(|known| known.0).chain(other_endings.iter().copied());
                Err(unknown_ending(path, endings))
            }
            Err(error) => Err(not_saved(path, error)),
        }
    }

    pub fn write(&self, document: &Document, cancelled: &AtomicBool) -> Result<(), Failure> {
        match self {
            Self::File(path, file) => file.save(document, cancelled).map_err(|error| not_saved(path, error)),
            Self::Standard => match lifeloom::write(document, Format::Rle, &mut io::stdout().lock()) {
                Err(WriteError::Io(error)) => Err(error.into()),
                result => result.map_err(|error| not_saved(Path::new("-"), error.into())),
            },
        }
    }
}

/// A file for anything but a pattern.
pub struct OutputFile {
    path: PathBuf,
    file: AtomicFile,
}

impl OutputFile {
    pub fn new(path: &Path) -> Result<Self, Failure> {
        Ok(Self {
            path: path.to_owned(),
            file: AtomicFile::new(path).map_err(|error| not_saved(path, error))?,
        })
    }

    pub fn write(
        &self,
        cancelled: &AtomicBool,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        self.file.replace(cancelled, |output| Ok(fill(output)?)).map_err(|error| match error {
            SaveError::Write(WriteError::Io(error)) => self.failure(error),
            error => not_saved(&self.path, error),
        })
    }

    /// What an error in writing it means. A failure of the work behind the writing stays what it was.
    pub fn failure(&self, error: io::Error) -> Failure {
        error.downcast().unwrap_or_else(|error| not_saved(&self.path, error.into()))
    }
}

/// Which of `choices` the ending of a file's name picks.
pub fn by_ending<T: Copy>(path: &Path, choices: &[(&str, T)]) -> Option<T> {
    let ending = path.extension()?;
    choices.iter().find(|choice| ending.eq_ignore_ascii_case(choice.0)).map(|choice| choice.1)
}

pub fn unknown_ending<'a>(path: &Path, endings: impl Iterator<Item = &'a str>) -> Failure {
    let endings: Vec<_> = endings.map(|ending| format!(".{ending}")).collect();
    let problem = format!("cannot write {}: {}", path.display(), SaveError::UnknownEnding);
    Failure::new(problem, format!("end the name in one of {}", endings.join(", ")))
}

fn not_saved(path: &Path, error: SaveError) -> Failure {
    let help = match error {
        SaveError::Cancelled => return Failure::interrupted(format!("{} was not written", path.display())),
        SaveError::Write(WriteError::TooLargeForPlaintext { .. }) => {
            "write .rle or .mc, which skip empty space"
        }
        SaveError::Write(WriteError::TooSimple(_)) => "write .rle or .mc",
        SaveError::Write(WriteError::TooLargeForList) => "write .mc, which holds a pattern of any size",
        _ => "check that the folder exists and has room, and that it and the file may be written to",
    };
    Failure::new(format!("cannot write {}: {error}", path.display()), help)
}
