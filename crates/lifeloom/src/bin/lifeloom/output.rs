//! Where a command's pattern goes.

use std::io;
use std::path::{Path, PathBuf};

use lifeloom::{Destination, Document, Format, SaveError, WriteError};

use crate::failure::{Failure, is_dash};
use crate::interrupt::Interrupt;

pub enum Output {
    /// RLE on standard output.
    Standard,
    File(PathBuf, Destination),
}

impl Output {
    /// Fails now if the pattern could not be written later.
    pub fn new(path: &Path) -> Result<Self, Failure> {
        if is_dash(path) {
            return Ok(Self::Standard);
        }
        Ok(Self::File(path.to_owned(), Destination::new(path).map_err(|error| not_saved(path, error))?))
    }

    pub fn write(&self, document: &Document, interrupt: &Interrupt) -> Result<(), Failure> {
        match self {
            Self::File(path, file) => {
                file.save(document, interrupt.flag()).map_err(|error| not_saved(path, error))
            }
            Self::Standard => match lifeloom::write(document, Format::Rle, &mut io::stdout().lock()) {
                Err(WriteError::Io(error)) => Err(error.into()),
                result => result.map_err(|error| not_saved(Path::new("-"), error.into())),
            },
        }
    }
}

fn not_saved(path: &Path, error: SaveError) -> Failure {
    let help = match error {
        SaveError::Cancelled => return Failure::interrupted(format!("{} was not written", path.display())),
        SaveError::UnknownEnding => {
            let endings = Format::ENDINGS.map(|(ending, _)| format!(".{ending}"));
            format!("end the name in one of {}, and add .gz to pack it", endings.join(", "))
        }
        SaveError::Write(WriteError::TooLargeForPlaintext { .. }) => {
            "write .rle, which skips empty space".into()
        }
        SaveError::Write(WriteError::Io(_)) => {
            "check that the folder exists and has room, and that it and the file may be written to".into()
        }
    };
    Failure::new(format!("cannot write {}: {error}", path.display()), help)
}
