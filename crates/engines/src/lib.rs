//! The engines. A kernel steps a block of cells; an engine decides which blocks to step.
//!
//! - `dense` steps every cell of a rectangle, in windows that stay in cache.
//! - `tiles` steps only where cells are changing.
//! - `ranges` does the same for the rules that see further than the next cell.
//! - `reference` runs the plain definition.
//! - `hashlife` remembers the future of each square that it has seen, and has StreamLife in it.
//! - `auto` moves a pattern to whichever of these is quickest for it.
//!
//! The first four are *grids*, which count in 64 bits; `anchored` makes an [`Engine`] of any grid.

mod anchored;
mod auto;
mod dense;
mod grid;
mod hashlife;
mod pages;
mod ranges;
mod reference;
mod render;
mod threads;
mod tiles;

use std::fmt;
use std::str::FromStr;

use lifeloom_core::{Engine, EngineError, Law, Memory, Universe};
pub use lifeloom_kernels::InstructionSet;
use lifeloom_kernels::Kernel;
pub use threads::Threads;

use crate::anchored::Anchored;

/// A way to advance a pattern. They all give the same cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// Picks one of the next four, and switches as the pattern changes. For long ranges it has one of its own.
    #[default]
    Auto,
    /// Steps every cell. The fastest for a busy board.
    Dense,
    /// Steps only where cells are changing. The fastest for sparse chaos.
    Tiles,
    /// Remembers the future of each square. The fastest for long runs of regular patterns, on the plane only.
    HashLife,
    /// HashLife that keeps apart streams of gliders that pass each other.
    Streams,
    /// The plain definition, thousands of times slower.
    Reference,
}

impl Method {
    /// Every method.
    pub const ALL: [Self; 6] =
        [Self::Auto, Self::Dense, Self::Tiles, Self::HashLife, Self::Streams, Self::Reference];

    /// What the method is called on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Dense => "dense",
            Self::Tiles => "tiles",
            Self::HashLife => "hashlife",
            Self::Streams => "streams",
            Self::Reference => "reference",
        }
    }
}

impl FromStr for Method {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|method| method.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| format!("the engines are {}", Self::ALL.map(Self::name).join(", ")))
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// How to run. Nothing here changes a result.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The engine.
    pub method: Method,
    /// The threads that it may use. By default one for each core.
    pub threads: Threads,
    /// The most that the engine and one snapshot of it may take together. By default there is no limit.
    pub memory: Memory,
    /// The bytes past which HashLife collects its garbage even if `memory` allows more. It takes more only when
    /// the pattern itself needs it. By default it uses all of `memory`.
    pub cache: u64,
    /// The vector instructions. By default the best that the processor has.
    pub instructions: InstructionSet,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            method: Method::Auto,
            threads: Threads::default(),
            memory: Memory::UNLIMITED,
            cache: u64::MAX,
            instructions: InstructionSet::default(),
        }
    }
}

impl Settings {
    fn kernel(&self, law: &Law) -> Result<Kernel, EngineError> {
        Kernel::new(&law.rule, self.instructions).ok_or(EngineError::NeedsShortRange)
    }

    /// An engine that holds `universe`.
    pub fn start(&self, universe: &Universe) -> Result<Box<dyn Engine>, EngineError> {
        Ok(match self.method {
            Method::Auto => Box::new(auto::Auto::new(universe, self)?),
            Method::Dense => Box::new(Anchored::<dense::Dense>::new(universe, self)?),
            Method::Tiles => Box::new(Anchored::<tiles::Tiles>::new(universe, self)?),
            Method::HashLife | Method::Streams => {
                let mut engine = hashlife::start(universe, self)?;
                engine.with_streams(self.method == Method::Streams);
                engine
            }
            Method::Reference => Box::new(Anchored::<reference::Reference>::new(universe, self)?),
        })
    }
}
