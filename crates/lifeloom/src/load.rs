//! A pattern from a file or a text, in one call.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use lifeloom_analysis::{catalogue, census};
use lifeloom_core::{BigUint, Law, Misfit, Pattern, RuleError, Universe};
use lifeloom_formats::{Document, Format, Notes, ReadError, ReadOptions, apgcode};

/// Why there is no pattern.
#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    /// The file could not be opened.
    #[error("cannot open {}: {}", .0.display(), .1)]
    Open(PathBuf, io::Error),
    /// The input of this name is wrong.
    #[error("{}; {}", .1.in_file(.0), .1.help)]
    Read(String, ReadError),
    /// The text is like an apgcode or a name, but is not one.
    #[error("{0}")]
    Name(String),
    /// The rule that was given is wrong.
    #[error("{}; {}", .0, .0.help)]
    Rule(#[from] RuleError),
    /// The cells do not go with that rule.
    #[error(transparent)]
    Misfit(#[from] Misfit),
}

/// The pattern in a file of any format. Its rule file may be beside it.
pub fn load(path: impl AsRef<Path>) -> Result<Document, LoadError> {
    load_with(path.as_ref(), ReadOptions::default())
}

/// Like [`load`], with another rule, folders of rules, or a limit on memory.
pub fn load_with(path: &Path, mut options: ReadOptions) -> Result<Document, LoadError> {
    let file = File::open(path).map_err(|error| LoadError::Open(path.into(), error))?;
    options.folders = options.folders.beside(path);
    read(path.display().to_string(), file, &options)
}

/// A name from the catalogue, an apgcode, a census's sample soup, or the text of any format. It opens no file.
pub fn parse(text: &str) -> Result<Document, LoadError> {
    parse_with(text, &ReadOptions::default())
}

/// Like [`parse`], with another rule, folders of rules, or a limit on memory.
pub fn parse_with(text: &str, options: &ReadOptions) -> Result<Document, LoadError> {
    if let Some((cells, notes)) = named_cells(text)? {
        let law = options.rule.as_deref().map(|rule| options.folders.law(rule)).transpose()?;
        return Ok(Document { universe: at_home(&cells, law.unwrap_or_default())?, notes });
    }
    read("the text".into(), text.as_bytes(), options).map_err(|error| {
        match catalogue::suggestion(&text[..text.floor_char_boundary(60)]) {
            Some(name) if !text.contains(['!', '$', '\n']) => {
                LoadError::Name(format!("no pattern is called {text:?}; did you mean {name:?}?"))
            }
            _ if Path::new(text)
                .extension()
                .and_then(|ending| Format::from_ending(ending.to_str()?))
                .is_some() =>
            {
                LoadError::Name(format!("{text:?} is the name of a file; open that with `load`"))
            }
            _ => error,
        }
    })
}

/// The cells that a name, an apgcode or a sample soup stands for, from (0, 0).
pub fn named_cells(text: &str) -> Result<Option<(Pattern, Notes)>, LoadError> {
    if text.contains(['.', '!', '$', '\n', '\\']) {
        return Ok(None);
    }
    if text.contains('/') {
        let notes = Notes { name: Some(text.into()), ..Notes::default() };
        return Ok(census::sample_soup(text).map(|soup| (soup.at_origin().pattern(), notes)));
    }
    if apgcode::is_apgcode(text) {
        let shape = apgcode::decode(text)
            .map_err(|why| LoadError::Name(format!("{text} is not an apgcode: {why}")))?;
        return Ok(Some((shape.pattern(), Notes::default())));
    }
    Ok(catalogue::find(text)
        .map(catalogue::Entry::document)
        .map(|it| (it.universe.pattern().clone(), it.notes)))
}

/// Cells from (0, 0) that have no place of their own: as they are on the plane, and centred on a board.
pub fn at_home(cells: &Pattern, law: Law) -> Result<Universe, Misfit> {
    let side = |cells: BigUint| i64::try_from(cells).unwrap_or(i64::MAX);
    let (width, height) =
        cells.bounds().map(|bounds| (side(bounds.width()), side(bounds.height()))).unwrap_or_default();
    Universe::new(cells.shifted(&law.topology.home(width, height)), law, BigUint::ZERO)
}

fn read(name: String, input: impl Read, options: &ReadOptions) -> Result<Document, LoadError> {
    lifeloom_formats::read(input, options).map_err(|error| LoadError::Read(name, error))
}
