//! The terminal viewer.
//!
//! Three threads talk through channels. One waits for keys. The `simulation` owns the world, and renders what
//! the camera sees. The main thread keeps the `App`, which turns keys into commands, and draws it with
//! `view`. So a slow pattern never holds up a key, and with nothing to do all three sleep.

mod app;
mod messages;
mod pace;
mod plain;
mod simulation;
mod terminal;
mod view;

use std::path::Path;

use lifeloom_formats::Document;
pub use pace::Speed;
pub use plain::Plain;
pub use terminal::{Ending, Viewer};

/// False if the user has asked for no colour, by setting `NO_COLOR`.
pub fn colour_is_wanted() -> bool {
    std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// How the viewer reaches files. Errors are sentences for the status line.
pub trait Files: Send {
    /// The pattern that a file's name, or any other text that names a pattern, stands for.
    fn open(&self, input: &str) -> Result<Document, String>;

    /// Replaces a file, whole or not at all.
    fn save(&self, path: &Path, document: &Document) -> Result<(), String>;
}
