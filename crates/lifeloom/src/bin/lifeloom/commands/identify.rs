//! `lifeloom identify`: what a pattern is.

use std::io::{self, Write};

use clap::Args;
use lifeloom::Identity;

use crate::engine_options::EngineOptions;
use crate::failure::Failure;
use crate::input::Input;
use crate::report::{described, write_rows};
use crate::runner::Runner;
use crate::values;

#[derive(Args)]
#[command(group = Input::required())]
pub struct Identify {
    /// Give up after this many generations [default: a million, or ten seconds]
    #[arg(short = 'g', long, value_name = "N", value_parser = values::few_generations)]
    limit: Option<u64>,

    /// Report as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    input: Input,

    #[command(flatten)]
    engine: EngineOptions,
}

impl Identify {
    pub fn execute(self) -> Result<(), Failure> {
        let settings = self.engine.settings();
        let (document, seed) = self.input.load(settings.memory)?;
        let (universe, seed) = (&document.universe, seed.map(|seed| seed.to_string()));
        let identity = Runner::new(settings).identify(universe, self.limit)?;

        let output = &mut io::stdout().lock();
        if self.json {
            let mut report = identity.to_json(universe);
            report["seed"] = seed.into();
            return Ok(writeln!(output, "{report}")?);
        }
        let heading = [
            ("kind", Some(identity.kind().into())),
            ("name", identity.name(universe).map(String::from)),
            ("seed", seed),
            ("rule", Some(described(universe.law()))),
        ];
        let facts = identity.facts(universe).into_iter().map(|(label, text)| (label, Some(text)));
        let help =
            ("help", matches!(identity, Identity::Unknown(_)).then(|| "look further with --limit".into()));
        Ok(write_rows(output, heading.into_iter().chain(facts).chain([help]))?)
    }
}
