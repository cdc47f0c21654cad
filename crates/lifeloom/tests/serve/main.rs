//! `lifeloom serve` and `lifeloom clock` as real processes on loopback. Sockets and browsers are tested with the
//! web client, in `crates/server/web/tests`.

#![cfg(all(unix, feature = "server"))]

#[path = "../common/mod.rs"]
mod common;
mod harness;
mod limits;
mod operating;
#[path = "../../../server/tests/stores/servers.rs"]
#[expect(dead_code, reason = "only the stores' tests need a cluster")]
mod redis;
mod rights;
mod rooms;
mod scaling;
mod stored;
