//! The values that every other part of lifeloom exchanges, and the [`Engine`] interface. No I/O.
//!
//! A [`Universe`] is a [`Pattern`] with its [`Rule`], [`Topology`] and generation. Formats turn bytes
//! into one and back; engines take one, advance it, and give one back.

mod block;
mod engine;
mod generations;
mod geometry;
mod memory;
mod pattern;
mod rule;
mod shape;
mod soup;
mod spelling;
mod text;
mod topology;
mod universe;
mod viewport;

pub use block::Block;
pub use engine::{Engine, EngineError, Watcher};
pub use generations::parse_generations;
pub use geometry::{Bounds, MAX_OFFSET, Point, Rect};
pub use memory::{Memory, OutOfMemory};
pub use num_bigint::{BigInt, BigUint};
pub use pattern::{
    Branch, NodeId, Pattern, PatternBuilder, Quadtree, Run, TreeBuilder, bounds_of, grandchildren,
    quarters_at, side_at,
};
pub use rule::{
    Background, Binary, Colour, Fate, Larger, Lattice, Law, Neighbourhood, Rule, RuleError, RuleTree, Square,
    Table, TableError, Totalistic, WALL, arrangement,
};
pub use shape::{Orientation, Shape};
pub use soup::Soup;
pub use spelling::{closest_name, simplified_name};
pub use text::{counted, grouped, printable};
pub use topology::{Axis, Edges, Image, Seams, Topology};
pub use universe::{Misfit, OutsideBoard, Universe};
pub use viewport::{Frame, Viewport};
