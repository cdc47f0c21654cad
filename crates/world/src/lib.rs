//! What front ends drive. A [`World`] is an engine that can be edited and taken back in time, and a
//! [`Painted`] one has cells in their players' colours. A [`Camera`] says which part a screen shows.

mod camera;
mod colours;
mod edit;
mod history;
mod painted;
mod world;

pub use camera::{Camera, Dot};
pub use colours::Colours;
pub use edit::Edit;
pub use painted::{Painted, Painting};
pub use world::World;
