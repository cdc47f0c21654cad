//! Conway's Game of Life: read a pattern, run it, and write it.
//!
//! ```
//! let r_pentomino = lifeloom::parse("b2o$2o$bo!")?.universe;
//! let mut engine = lifeloom::Settings::default().start(&r_pentomino)?;
//! engine.advance(1103)?;
//! assert_eq!(engine.population(), 116u32.into());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`load`] and [`save`] take files. A [`Pattern`] of any size can be cut, turned and combined:
//!
//! ```
//! use lifeloom::{Point, Rect};
//!
//! let mut gun = lifeloom::parse("Gosper glider gun")?;
//! let mut engine = lifeloom::Settings::default().start(&gun.universe)?;
//! engine.advance(30_000_000_000)?;
//! let home = Rect::new(0, 0, 36, 9).bounds_from(&Point::default()).unwrap();
//! assert_eq!(engine.snapshot().pattern().within(&home), *gun.universe.pattern());
//!
//! gun.universe = engine.snapshot();
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("later.mc");
//! lifeloom::save(&path, &gun)?;
//! assert_eq!(lifeloom::load(&path)?, gun);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`identify`] says what a pattern is, and [`census`] searches soups. Each takes a watcher, which may cancel it:
//!
//! ```
//! use std::ops::ControlFlow::Continue;
//! use lifeloom::{Law, Limit, Settings, census::Search};
//!
//! let (ship, settings) = (lifeloom::parse("xq4_6frc")?.universe, Settings::default());
//! assert_eq!(lifeloom::identify(&ship, Limit::default(), &settings, &mut |_| Continue(()))?.kind(), "spaceship");
//!
//! let search = Search::new(Law::default(), "C1".parse()?, "example_")?;
//! let mut census = search.empty_census();
//! search.run(&mut census, 0..1000, &settings, &mut |_| Continue(()))?;
//! assert_eq!(census.name(census.objects()[0].0), Some("block"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! With `default-features = false`, this crate leaves out the command (`cli`) and the shared board (`server`).

mod load;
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
pub use load::{LoadError, at_home, load, load_with, named_cells, parse, parse_with};
pub use save::{AtomicFile, Destination, SaveError, save};
