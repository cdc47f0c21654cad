//! One module for each subcommand.

pub mod identify;
pub mod patterns;
pub mod play;
pub mod rule;
pub mod run;
pub mod trace;
mod trace_text;
