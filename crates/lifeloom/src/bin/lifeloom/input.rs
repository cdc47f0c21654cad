//! Where a command's pattern comes from.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::Args;
use lifeloom::{BigUint, Document, Law, Memory, Notes, ReadOptions, Soup, Universe};

use crate::failure::{Failure, is_dash};
use crate::values;

#[derive(Args)]
pub struct Input {
    /// A pattern file (RLE, plaintext, Life 1.05 or 1.06, also gzipped), - for standard input, or RLE text
    #[arg(required_unless_present = "soup", conflicts_with_all = ["soup", "density", "seed"])]
    input: Option<PathBuf>,

    /// The rule and board, in place of the file's: B36/S23, HighLife, B3/S23:T100,80
    #[arg(short, long, value_parser = values::law)]
    rule: Option<Law>,

    /// A folder of rule files. No rule that can be run needs one
    #[arg(long, value_name = "DIR", hide_short_help = true)]
    rules: Option<PathBuf>,

    /// Start from a rectangle of random cells
    #[arg(long, value_name = "WxH", value_parser = values::size, help_heading = "Soup")]
    soup: Option<(u32, u32)>,

    /// The share of the soup that is live
    #[arg(long, default_value = "0.5", value_parser = values::density, help_heading = "Soup")]
    density: f64,

    /// The same seed gives the same soup [default: a random one]
    #[arg(long, value_name = "N", help_heading = "Soup")]
    seed: Option<u64>,
}

impl Input {
    /// The pattern, and its seed if it is a soup.
    pub fn load(&self, memory: Memory) -> Result<(Document, Option<u64>), Failure> {
        match (&self.input, self.soup) {
            (Some(path), _) => Ok((self.read(path, memory)?, None)),
            (None, size) => {
                let (width, height) = size.expect("clap requires an input or a soup");
                let seed = self.seed.unwrap_or_else(|| fastrand::u32(..).into());
                Ok((self.stir(Soup { width, height, density: self.density, seed }, memory)?, Some(seed)))
            }
        }
    }

    fn read(&self, path: &Path, memory: Memory) -> Result<Document, Failure> {
        let text = path.as_os_str().as_encoded_bytes();
        let (name, input): (String, Box<dyn Read>) = if is_dash(path) {
            ("standard input".into(), Box::new(io::stdin().lock()))
        } else {
            match File::open(path) {
                Ok(file) => (path.display().to_string(), Box::new(file)),
                Err(_) if text.trim_ascii_end().ends_with(b"!") => ("RLE text".into(), Box::new(text)),
                Err(error) => {
                    let help = "give a pattern file, - for standard input, or RLE text such as 'bo$2bo$3o!'";
                    return Err(Failure::new(format!("cannot open {}: {error}", path.display()), help));
                }
            }
        };
        lifeloom::read(input, &ReadOptions { law: self.rule.clone(), memory }).map_err(|error| {
            let at = error.position;
            Failure::new(error.problem, error.help).within(format!("{name}:{}:{}", at.line, at.column))
        })
    }

    fn stir(&self, soup: Soup, memory: Memory) -> Result<Document, Failure> {
        let Soup { width, height, density, seed } = soup;
        let law = self.rule.clone().unwrap_or_default();
        let pattern = soup.pattern(memory)?.shifted(&law.topology.home(width.into(), height.into()));
        let universe = Universe::new(pattern, law, BigUint::ZERO)
            .map_err(|error| Failure::new(error, "make the soup smaller or the board larger"))?;
        let recipe = format!("From a soup of {width}x{height} with density {density} and seed {seed}.");
        Ok(Document { universe, notes: Notes { comments: vec![recipe], ..Notes::default() } })
    }
}
