//! The `lifeloom` command. Each subcommand has a module; the others are what they share.

mod engine_options;
mod failure;
mod input;
mod interrupt;
mod output;
mod progress;
mod report;
mod run;
mod values;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Conway's Game of Life, fast.
#[derive(Parser)]
#[command(version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Run),
}

fn main() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Run(run) => run.execute(),
    };
    result.map_or_else(|failure| failure.report(), |()| ExitCode::SUCCESS)
}
