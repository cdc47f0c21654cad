//! Where a command's pattern comes from.

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind};
use std::path::{Path, PathBuf};

use clap::{ArgGroup, Args};
use lifeloom::{
    BigUint, Document, Law, Memory, Notes, Pattern, ReadOptions, RuleFolders, Soup, Universe, catalogue,
};

use crate::failure::{Failure, is_dash};
use crate::rule_options::{Folders, typed_law};
use crate::values;

#[derive(Args, Default)]
pub struct Input {
    /// A pattern file, - for standard input, a name from the catalogue, an apgcode, or RLE text
    #[arg(conflicts_with_all = ["soup", "density", "seed"])]
    input: Option<PathBuf>,

    /// The rule and board, in place of the pattern's: B36/S23, HighLife, 345/2/4, Codd.rule, B3/S23:T100,80
    #[arg(short, long)]
    pub rule: Option<String>,

    #[command(flatten)]
    pub folders: Folders,

    /// Start from a rectangle of random cells
    #[arg(long, value_name = "WxH", value_parser = values::size, help_heading = "Soup")]
    pub soup: Option<(u32, u32)>,

    /// The share of the soup that is live
    #[arg(long, default_value = "0.5", value_parser = values::density, help_heading = "Soup")]
    density: f64,

    /// The same seed gives the same soup [default: a random one]
    #[arg(long, value_name = "N", help_heading = "Soup")]
    seed: Option<u64>,
}

/// An input that has been found, and not yet read.
pub enum Opened<'a> {
    /// Text, and what to call it in a message.
    Stream(String, Box<dyn BufRead + 'a>),
    /// Cells from (0, 0), which have no rule of their own.
    Cells(Pattern, Notes),
    Soup(Soup),
}

impl Input {
    /// For commands that have no pattern of their own to fall back on.
    pub fn required() -> ArgGroup {
        ArgGroup::new("start").args(["input", "soup"]).required(true)
    }

    /// The input that `text` names.
    pub fn named(text: &str, folders: Folders) -> Self {
        Self { input: Some(text.into()), folders, ..Self::default() }
    }

    pub fn rule_folders(&self) -> RuleFolders {
        self.folders.beside(self.input.as_deref().filter(|path| path.is_file()))
    }

    /// The law that takes the place of the pattern's, if there is one.
    pub fn law(&self) -> Result<Option<Law>, Failure> {
        self.rule.as_deref().map(|text| typed_law(text, &self.rule_folders())).transpose()
    }

    pub fn is_given(&self) -> bool {
        self.input.is_some() || self.soup.is_some()
    }

    /// The pattern, and its seed if it is a soup.
    pub fn load(&self, memory: Memory) -> Result<(Document, Option<u64>), Failure> {
        let opened = self.open()?;
        let seed = if let Opened::Soup(soup) = &opened { Some(soup.seed) } else { None };
        Ok((self.read(opened, memory)?, seed))
    }

    /// A file comes before anything else of the same name.
    pub fn open(&self) -> Result<Opened<'_>, Failure> {
        let Some(path) = &self.input else {
            let (width, height) = self.soup.expect("a command has an input or a soup");
            let seed = self.seed.unwrap_or_else(|| fastrand::u32(..).into());
            return Ok(Opened::Soup(Soup { width, height, density: self.density, seed }));
        };
        if is_dash(path) {
            return Ok(Opened::Stream("standard input".into(), Box::new(io::stdin().lock())));
        }
        let file = if path.is_dir() { Err(ErrorKind::IsADirectory.into()) } else { File::open(path) };
        match file {
            Ok(file) => Ok(Opened::Stream(path.display().to_string(), Box::new(BufReader::new(file)))),
            Err(error) if error.kind() == ErrorKind::PermissionDenied => Err(cannot_open(path, &error, None)),
            Err(error) => not_a_file(path, &error),
        }
    }

    pub fn read(&self, opened: Opened, memory: Memory) -> Result<Document, Failure> {
        match opened {
            Opened::Stream(name, input) => {
                // A name that is not found yet may be that of a table in the file.
                let rule = match self.rule.as_deref().and_then(RuleFolders::law_at_path) {
                    Some(Ok(law)) => Some(law.in_full()),
                    Some(Err(_)) => return Err(self.law().expect_err("it has just failed")),
                    None => self.rule.clone(),
                };
                lifeloom::read(input, &ReadOptions { rule, folders: self.rule_folders(), memory }).or_else(
                    |error| {
                        self.law()?;
                        Err(Failure::new(error.in_file(&name), error.help))
                    },
                )
            }
            Opened::Cells(pattern, notes) => Ok(Document {
                universe: lifeloom::at_home(&pattern, self.law()?.unwrap_or_default())?,
                notes,
            }),
            Opened::Soup(soup @ Soup { width, height, density, seed }) => {
                let recipe =
                    format!("From a soup of {width}x{height} with density {density} and seed {seed}.");
                let notes = Notes { comments: vec![recipe], ..Notes::default() };
                let law = self.law()?.unwrap_or_default();
                let cells = soup.pattern(memory)?.shifted(&law.topology.home(width.into(), height.into()));
                Ok(Document { universe: Universe::new(cells, law, BigUint::ZERO)?, notes })
            }
        }
    }
}

/// What else `path` may stand for, since opening it gave this error.
fn not_a_file<'a>(path: &'a Path, error: &io::Error) -> Result<Opened<'a>, Failure> {
    let text = path.to_str().unwrap_or_default();
    if text.contains('$') || text.trim_end().ends_with('!') {
        return Ok(Opened::Stream("RLE text".into(), Box::new(text.as_bytes())));
    }
    match lifeloom::named_cells(text).map_err(|error| Failure::new(error, "an apgcode looks like xq4_153"))? {
        Some((cells, notes)) => Ok(Opened::Cells(cells, notes)),
        None => Err(cannot_open(
            path,
            error,
            path.file_stem().and_then(|stem| catalogue::suggestion(stem.to_str()?)),
        )),
    }
}

fn cannot_open(path: &Path, error: &io::Error, suggestion: Option<&str>) -> Failure {
    let help = match suggestion {
        Some(name) => format!("did you mean {name:?}, from the catalogue?"),
        None => "give a pattern file, a name from `lifeloom patterns`, an apgcode, or RLE text such as 'bo$2bo$3o!'".into(),
    };
    Failure::new(format!("cannot open {}: {error}", path.display()), help)
}
