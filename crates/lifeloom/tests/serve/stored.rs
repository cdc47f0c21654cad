//! Worlds as version 1 stored them, which every later release has to open. Never make the samples anew.
//!
//! The sample for Redis is its rewritten append-only file, with the keys' lifetimes taken off.

use std::fs::File;
use std::io;
use std::process::Command;

use serde_json::json;

use crate::harness::{Process, ok, refused};
use crate::redis::Server;

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored");

fn has_the_sample(server: &Process, room: &str) {
    let (guest, state) = (server.client().guest(), server.client().room(room));
    let fields = ["title", "rule", "generation", "earliest", "speed", "paused"].map(|name| &state[name]);
    assert_eq!(json!(fields), json!(["Kept", "B36/S23:T16,16", "4", "0", 5.0, true]));
    assert_eq!(
        (&state["drawers"][0]["name"], &state["drawers"][0]["id"]),
        (&json!("Ada"), &state["owners"][0])
    );
    assert_eq!(guest.cells(room), [(2, 1), (3, 2), (1, 3), (2, 3), (3, 3)].into());
    refused(guest.draw(room, &[(0, 0)]), 403, "view-only");
    ok(guest.draw("main", &[(-19, -10)]));
    assert!(guest.cells("main").is_superset(&[(-20, -10), (-19, -10)].into()));
}

#[test]
fn a_folder_of_version_1_opens() {
    let mut server = Process::new("serve --no-clock --data .", &[]);
    let mut sample = flate2::read::GzDecoder::new(File::open(format!("{SAMPLES}/world-1.redb.gz")).unwrap());
    io::copy(&mut sample, &mut File::create(server.folder.path().join("world.redb")).unwrap()).unwrap();
    server.revive();
    has_the_sample(&server, "dpbzgg6jh589");
}

#[test]
#[ignore = "needs redis-server; scripts/test installs it and runs this"]
fn redis_of_version_1_opens_and_a_later_one_is_left_as_it_is() {
    let redis = Server::start(&["--enable-debug-command", "local"]);
    let mut load = Command::new("redis-cli");
    load.args(["-p", &redis.port.to_string(), "--pipe"])
        .stdin(File::open(format!("{SAMPLES}/world-1.resp")).unwrap());
    assert!(load.output().unwrap().status.success());
    let mut server = Process::start("serve --no-clock", &[("REDIS_URL", &redis.url())]);
    has_the_sample(&server, "hui4ccfesneh");

    server.kill();
    redis.ask(&["hset", "lifeloom:{lifeloom}:world", "version", "2"]);
    // Some keys are short-lived, and their end would change the digest too.
    redis.ask(&[
        "eval",
        "for _, key in ipairs(redis.call('keys', '*')) do redis.call('persist', key) end",
        "0",
    ]);
    let before = redis.ask(&["debug", "digest"]);
    assert!(server.refusal().contains("version 2"));
    assert_eq!((before.len(), redis.ask(&["debug", "digest"])), (40, before));
}
