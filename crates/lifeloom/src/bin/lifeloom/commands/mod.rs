//! One module for each subcommand.

pub mod census;
pub mod identify;
pub mod manual;
pub mod patterns;
pub mod play;
pub mod rule;
pub mod run;
#[cfg(feature = "server")]
pub mod serve;
pub mod trace;
mod trace_text;
