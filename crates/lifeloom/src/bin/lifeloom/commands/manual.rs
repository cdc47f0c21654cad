//! `lifeloom completions` and `lifeloom man`: the command line's own help, for shells and for `man`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::{Args, Command};
use clap_complete::Shell;

use crate::failure::Failure;

#[derive(Args)]
#[command(after_help = "Example:
  lifeloom completions bash > ~/.local/share/bash-completion/completions/lifeloom")]
pub struct Completions {
    shell: Shell,
}

impl Completions {
    pub fn execute(self, mut command: Command) -> Result<(), Failure> {
        // The generator panics if its output fails.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "lifeloom", &mut script);
        Ok(io::stdout().write_all(&script)?)
    }
}

#[derive(Args)]
pub struct Man {
    /// Where the pages go, such as ~/.local/share/man/man1
    folder: PathBuf,
}

impl Man {
    pub fn execute(self, command: Command) -> Result<(), Failure> {
        let written = std::fs::create_dir_all(&self.folder)
            .and_then(|()| clap_mangen::generate_to(command, &self.folder));
        written.map_err(|error| {
            Failure::new(
                format!("cannot write to {}: {error}", self.folder.display()),
                "choose another folder",
            )
        })
    }
}
