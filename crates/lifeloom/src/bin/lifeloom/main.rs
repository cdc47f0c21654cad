//! The `lifeloom` command. Each subcommand has a module in `commands`; the other modules are what they share.

mod checkpoint;
mod commands;
mod engine_options;
mod failure;
mod input;
mod interrupt;
mod output;
mod pictures;
mod progress;
mod report;
mod rule_options;
mod runner;
mod values;

use std::process::ExitCode;

use clap::error::{ContextKind, ErrorKind};
use clap::{CommandFactory, Parser, Subcommand};

#[cfg(feature = "server")]
use crate::commands::serve;
use crate::commands::{census, identify, manual, patterns, play, rule, run, trace};

/// Conway's Game of Life, fast. Without a command, it plays.
#[derive(Parser)]
#[command(version, max_term_width = 100, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    play: play::Play,
}

#[derive(Subcommand)]
enum Command {
    /// Watch and edit a pattern in the terminal, or a random soup (the default command)
    Play(play::Play),
    /// Advance a pattern, say what it has become, and save it
    Run(run::Run),
    /// Follow a small pattern step by step
    Trace(trace::Follow),
    /// Say what a pattern is: still life, oscillator, spaceship, gun, puffer, or one that dies or settles
    Identify(identify::Identify),
    /// Run random soups until they settle, and count the objects that they leave
    Census(census::Survey),
    /// Explain a rule
    Rule(rule::Explain),
    /// List or search the catalogue of classic patterns
    Patterns(patterns::Patterns),
    /// Serve a live board that many people draw on together in their browsers
    #[cfg(feature = "server")]
    Serve(serve::Serve),
    /// Tick the rooms of a world in Redis, beside `serve --no-clock`
    #[cfg(feature = "server")]
    Clock(serve::Clock),
    /// Print a link that makes whoever opens it within a day an owner of the room `main`
    #[cfg(feature = "server")]
    OwnerLink(serve::OwnerLink),
    /// Print the script that completes this command in a shell
    Completions(manual::Completions),
    /// Write the man pages
    Man(manual::Man),
}

fn main() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => misplaced_command(&error).unwrap_or(error).exit(),
    };
    let result = match cli.command.unwrap_or(Command::Play(cli.play)) {
        Command::Play(command) => command.execute(),
        Command::Run(command) => command.execute(),
        Command::Trace(command) => command.execute(),
        Command::Identify(command) => command.execute(),
        Command::Census(command) => command.execute(),
        Command::Rule(command) => command.execute(),
        Command::Patterns(command) => command.execute(),
        #[cfg(feature = "server")]
        Command::Serve(command) => command.execute(),
        #[cfg(feature = "server")]
        Command::Clock(command) => command.execute(),
        #[cfg(feature = "server")]
        Command::OwnerLink(command) => command.execute(),
        Command::Completions(command) => command.execute(Cli::command()),
        Command::Man(command) => command.execute(Cli::command()),
    };
    result.map_or_else(|failure| failure.report(), |()| ExitCode::SUCCESS)
}

/// A command that is misspelt or comes late is taken for `play`'s input, and clap then blames the next word.
fn misplaced_command(error: &clap::Error) -> Option<clap::Error> {
    error.get(ContextKind::InvalidSubcommand).filter(|_| error.kind() == ErrorKind::ArgumentConflict)?;
    let mut cli = Cli::command();
    let closest =
        |word: &str| lifeloom::closest_name(word, cli.get_subcommands().map(clap::Command::get_name));
    let meant = std::env::args_os().skip(1).find_map(|word| closest(word.to_str()?))?.to_string();
    Some(cli.error(
        ErrorKind::InvalidSubcommand,
        format!("did you mean `lifeloom {meant} …`? The command comes first"),
    ))
}
