//! The shared world: rooms, and the [`store`]s that keep them.

pub mod store;
