//! What every front end drives: a [`World`] is an engine that can be edited and taken back in time, and a
//! [`Camera`] says which part of it a screen shows.

mod camera;
mod edit;
mod history;
mod world;

pub use camera::{Camera, Dot};
pub use edit::Edit;
pub use world::World;
