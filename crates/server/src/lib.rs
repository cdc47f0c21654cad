//! The shared world: rooms in which many people draw on one live board.
//!
//! An edit comes in by `sockets` or `http`, is judged by its `room`, and goes into the room's log in a
//! [`store`]. A [`clock`] adds generations to the same log. Every instance replays the log, and sends frames
//! to those who watch. [`protocol`] has all that is said on the wire.
//!
//! Files come in through `upload`, and `study` identifies, traces and exports copies of a room's cells.

mod cells;
mod checks;
pub mod clock;
mod config;
mod http;
mod instance;
mod main_room;
mod metrics;
mod new_room;
mod players;
pub mod protocol;
mod refusal;
mod room;
mod server;
mod sockets;
pub mod store;
mod study;
mod tokens;
mod upload;

pub use config::{Config, Secret, limits};
pub use server::{Server, StartError};
pub use tokens::Tokens;
