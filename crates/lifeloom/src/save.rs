//! Saving a pattern, so that a file holds either all of the old one or all of the new one.

use std::ffi::OsStr;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use flate2::Compression;
use flate2::write::GzEncoder;
use lifeloom_formats::{Document, Format, WriteError, write};
use tempfile::NamedTempFile;

/// Why a pattern was not saved. The file, if there was one, is as it was.
#[derive(Debug, thiserror::Error)]
pub enum SaveError {
    /// The file's name does not say which format to write.
    #[error("its ending is not that of a format that can be written")]
    UnknownEnding,
    /// The caller asked to stop.
    #[error("writing was cancelled")]
    Cancelled,
    /// The format or the system refused.
    #[error(transparent)]
    Write(#[from] WriteError),
}

impl From<io::Error> for SaveError {
    fn from(error: io::Error) -> Self {
        Self::Write(error.into())
    }
}

/// Replaces a file in one step. Its ending picks the format.
pub fn save(path: impl AsRef<Path>, document: &Document) -> Result<(), SaveError> {
    Destination::new(path.as_ref())?.save(document, &AtomicBool::new(false))
}

/// A file to save a pattern in. Its ending picks the format, and a further `.gz` packs it.
#[derive(Clone, Debug)]
pub struct Destination {
    file: AtomicFile,
    format: Format,
    gzipped: bool,
}

impl Destination {
    /// Checks that the file can be written, so that a long run does not find out at its end.
    pub fn new(path: &Path) -> Result<Self, SaveError> {
        let (format, gzipped) = Self::format_of(path).ok_or(SaveError::UnknownEnding)?;
        Ok(Self { file: AtomicFile::new(path)?, format, gzipped })
    }

    /// The format that a file's name asks for, and whether it is to be packed.
    pub fn format_of(path: &Path) -> Option<(Format, bool)> {
        let gzipped = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("gz"));
        let unpacked = if gzipped { path.with_extension("") } else { path.to_owned() };
        Some((unpacked.extension().and_then(OsStr::to_str).and_then(Format::from_ending)?, gzipped))
    }

    /// Writes the document, unless `cancelled` is set on the way.
    pub fn save(&self, document: &Document, cancelled: &AtomicBool) -> Result<(), SaveError> {
        self.file.replace(cancelled, |output| {
            if !self.gzipped {
                return Ok(write(document, self.format, output)?);
            }
            let mut packer = GzEncoder::new(output, Compression::default());
            write(document, self.format, &mut packer)?;
            Ok(packer.try_finish()?)
        })
    }
}

/// A file that is replaced in one step or not at all.
#[derive(Clone, Debug)]
pub struct AtomicFile {
    path: PathBuf,
}

impl AtomicFile {
    /// Checks that the file can be written.
    pub fn new(path: &Path) -> Result<Self, SaveError> {
        // A link stays a link, and the file that it leads to is replaced or made.
        let target = fs::read_link(path).map_or(path.to_owned(), |target| path.with_file_name(target));
        let file = Self { path: fs::canonicalize(path).or_else(|_| std::path::absolute(target))? };
        file.draft()?;
        Ok(file)
    }

    /// Gives the file what `fill` writes, unless that fails or `cancelled` is set on the way.
    pub fn replace(
        &self,
        cancelled: &AtomicBool,
        fill: impl FnOnce(&mut dyn Write) -> Result<(), SaveError>,
    ) -> Result<(), SaveError> {
        let mut draft = self.draft()?;
        let written = fill(&mut Cancellable { output: draft.as_file_mut(), cancelled });
        if cancelled.load(Ordering::Relaxed) {
            return Err(SaveError::Cancelled);
        }
        written?;
        draft.as_file().sync_all()?;
        draft.persist(&self.path).map_err(|failure| failure.error)?;
        Ok(())
    }

    /// A new file beside the real one, with its permissions. It is removed when dropped.
    fn draft(&self) -> io::Result<NamedTempFile> {
        let existing = fs::metadata(&self.path).ok();
        match &existing {
            Some(file) if !file.is_file() => return Err(io::Error::other("it is not a regular file")),
            Some(file) if file.permissions().readonly() => return Err(io::Error::other("it is read-only")),
            _ => {}
        }
        let folder = self.path.parent().unwrap_or(&self.path);
        // Made the ordinary way, a new file gets the user's usual permissions.
        let create = |path: &Path| fs::File::create_new(path);
        let draft = tempfile::Builder::new().prefix(".lifeloom-").make_in(folder, create)?;
        if let Some(file) = existing {
            draft.as_file().set_permissions(file.permissions())?;
        }
        Ok(draft)
    }
}

struct Cancellable<'a> {
    output: &'a mut fs::File,
    cancelled: &'a AtomicBool,
}

impl Write for Cancellable<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.cancelled.load(Ordering::Relaxed) {
            return Err(io::Error::other(SaveError::Cancelled));
        }
        self.output.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}
