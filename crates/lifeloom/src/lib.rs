//! Conway's Game of Life: read a pattern, run it, and write it.
//!
//! ```
//! use lifeloom::{ReadOptions, Settings};
//!
//! let r_pentomino = lifeloom::read("b2o$2o$bo!".as_bytes(), &ReadOptions::default())?;
//! let mut engine = Settings::default().start(&r_pentomino.universe)?;
//! engine.advance(1103)?;
//! assert_eq!(engine.population(), 116u32.into());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! With `default-features = false`, this crate leaves out the command (`cli`) and the shared board (`server`).

mod save;

pub use lifeloom_analysis::{
    Growth, Identity, Limit, Motion, Object, RecordError, Settled, Step, Tally, Trace, TraceError, Unknown,
    catalogue, census, identify, is_taken_apart,
};
pub use lifeloom_core::*;
pub use lifeloom_engines::{InstructionSet, Method, Settings, Threads};
pub use lifeloom_formats::{
    Document, Format, Notes, Position, ReadError, ReadOptions, RuleFolders, WriteError, apgcode, link,
    picture, read, write,
};
#[cfg(feature = "server")]
pub use lifeloom_server as server;
pub use lifeloom_world::{Camera, Colours, Dot, Edit, Painted, Painting, World};
pub use save::{AtomicFile, Destination, SaveError};
