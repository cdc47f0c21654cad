//! Streams of bytes to patterns and back: RLE, macrocell, plaintext, Life 1.05 and 1.06, and MCell. Also rule
//! files, apgcodes and pictures.
//!
//! ```
//! use lifeloom_formats::{Format, ReadOptions, read, write};
//!
//! let glider = read(".O.\n..O\nOOO\n".as_bytes(), &ReadOptions::default())?;
//! let mut rle = Vec::new();
//! write(&glider, Format::Rle, &mut rle)?;
//! assert_eq!(rle, b"x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod apgcode;
pub mod link;
mod notes;
pub mod picture;
mod read;
mod rule_files;
mod write;

use lifeloom_core::Universe;
pub use notes::Notes;
pub use read::{Position, ReadError, ReadOptions, read};
pub use rule_files::{RuleFolders, read_rule_file};
pub use write::{Format, WriteError, write};

/// All that a pattern file holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Document {
    /// The cells, rule, board and generation.
    pub universe: Universe,
    /// What the file says about them.
    pub notes: Notes,
}
