//! What players can do.

use lifeloom::Totalistic;
use lifeloom_reference::{Live, next_generation};
use serde_json::json;

use crate::harness::{Process, number, ok, refused};
use crate::redis::wait_until;

const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

#[test]
fn main_starts_with_life_on_it_and_ticks() {
    let server = Process::start("serve", &[]);
    let client = server.client();
    let main = client.room("main");
    assert_eq!(
        (&main["rule"], &main["speed"], &main["paused"]),
        (&json!("B3/S23:P40,20"), &json!(0.5), &json!(false))
    );
    assert!(number(&main["population"]) > 50 && main["lifetime_seconds"].is_null());
    wait_until("main ticks", || number(&client.room("main")["generation"]) > number(&main["generation"]));
    assert!(ok(client.get("/")).as_str().unwrap().contains("<script type=\"module\""));
    assert_eq!(
        ok(client.get("/api/patterns"))[0],
        json!({ "name": "block", "description": "still life", "credit": "", "cells": [[0, 0], [1, 0], [0, 1], [1, 1]] })
    );
}

#[test]
fn an_edit_lands_once_and_a_bad_one_not_at_all() {
    let server = Process::start("serve --no-clock", &[]);
    let (ada, mut expected) = (server.client().guest(), server.client().cells("main"));
    let first = json!({ "id": "first", "alive": [[-20, -10], ["19", "9"]], "dead": [[17, 0]] });
    let stored = ok(ada.edit("main", first.clone()));
    ok(ada.edit("main", json!({ "id": 2, "dead": [[19, 9]] })));
    assert_eq!(ok(ada.edit("main", first)), stored);

    for (edit, words) in [
        (
            json!({ "id": "x", "alive": [[0, 0], [20, 0]] }),
            "(20, 0) is off the board P40,20, which goes from (-20, -10) to (19, 9)",
        ),
        (json!({ "id": "x", "dead": [[0, i64::MIN]] }), "more than"),
        (json!({ "id": "x", "alive": [[0, 0]], "dead": [[0, 0]] }), "both alive and dead"),
        (json!({ "id": "x", "alive": [[0, 0.5]] }), "alive[0][1]: expected a whole number"),
        (json!({ "id": "x", "alive": [[0]] }), "alive[0]"),
        (json!({ "id": "x", "live": [[0, 0]] }), "unknown field `live`"),
        (json!({ "id": "", "alive": [[0, 0]] }), "an id has"),
        (json!({ "alive": [[0, 0]] }), "missing field `id`"),
    ] {
        refused(ada.edit("main", edit), 422, words);
    }
    refused(ada.send("POST", "/api/rooms/main/edits", "{"), 400, "JSON");
    for room in ["nowhere", "MAIN", "%ff", "a%7Db"] {
        refused(ada.draw(room, &[(0, 0)]), 404, "no such room");
    }
    assert!(expected.insert((-20, -10)) && expected.remove(&(17, 0)));
    assert_eq!(ada.cells("main"), expected);
}

#[test]
fn an_owner_steps_rewinds_changes_the_rule_and_clears() {
    let server = Process::start("serve", &[]);
    let (ada, board) = (server.client().guest(), "T6,6".parse().unwrap());
    let room = &ada.make_room(json!({ "rule": "life:T6,6", "paused": true }));
    ok(ada.draw(room, &GLIDER));
    let mut past = vec![Live::from(GLIDER)];
    for _ in 0..10 {
        ok(ada.act(room, "step", json!({})));
        past.push(next_generation(past.last().unwrap(), &Totalistic::LIFE, board));
    }
    assert_eq!(ada.cells(room), past[10]);

    ok(ada.act(room, "rule", json!({ "rule": "HighLife" })));
    ok(ada.act(room, "clear", json!({})));
    ok(ada.act(room, "speed", json!({ "speed": 60 })));
    ok(ada.act(room, "run", json!({})));
    wait_until("it runs", || number(&ada.room(room)["generation"]) > 20);
    assert_eq!((ada.cells(room), &ada.room(room)["rule"]), (Live::new(), &json!("B36/S23:T6,6")));
    for generation in [9, 3, 0] {
        ok(ada.act(room, "rewind", json!({ "generation": generation })));
        assert_eq!(ada.cells(room), past[generation]);
    }
    assert_eq!((&ada.room(room)["paused"], &ada.room(room)["rule"]), (&json!(true), &json!("B3/S23:T6,6")));
    refused(ada.act(room, "rewind", json!({ "generation": 1 })), 422, "from 0 to 0");
    refused(ada.act(room, "speed", json!({ "speed": 0 })), 422, "a speed is 0.1 to");
    refused(ada.act(room, "rule", json!({ "rule": "B3/S23:T7,7" })), 422, "keeps its board");
    refused(ada.act(room, "rule", json!({ "rule": "B9/S" })), 422, "9");
}

#[test]
fn a_fork_has_the_cells_and_then_goes_its_own_way() {
    let server = Process::start("serve --no-clock", &[]);
    let ada = server.client().guest();
    let (main, far) = (ada.cells("main"), (100_000_000_000_000_000, -9_007_199_254_740_993));
    let fork = &ada.make_room(json!({ "fork": "main", "rule": "B3/S23", "title": " <b>Mine</b> " }));
    assert_eq!(ada.cells(fork), main);
    ok(ada.draw(fork, &[far]));
    let state = ada.room(fork);
    assert_eq!(
        (&state["title"], &state["speed"], &state["owners"][0]),
        (&json!("<b>Mine</b>"), &json!(0.5), &ada.player()["id"])
    );
    assert_eq!(
        (&state["bounds"]["top"], &state["drawers"]),
        (&json!("-9007199254740993"), &json!([ada.player()]))
    );
    assert_eq!(ada.cells("main"), main);

    let soup = &ada.make_room(json!({ "rule": "B3/S23:P33,7", "soup": 1 }));
    assert_eq!(ada.cells(soup).len(), 33 * 7);
    refused(ada.post("/api/rooms", json!({ "fork": "main", "rule": "B3/S23:T8,8" })), 422, "do not fit");
    refused(ada.post("/api/rooms", json!({ "rule": "B3/S23:T1000001,8" })), 422, "1000000");
    refused(ada.post("/api/rooms", json!({ "title": "a\nb" })), 422, "control");
}

#[test]
fn every_route_is_in_the_openapi_description_with_its_schemas() {
    let server = Process::start("serve", &[]);
    let description = ok(server.client().get("/api/openapi.json"));
    for path in [
        "/healthz",
        "/api/players",
        "/api/rooms/{room}",
        "/api/rooms/{room}/pattern",
        "/api/rooms/{room}/edits",
    ] {
        assert!(description["paths"][path].is_object(), "{path}");
    }
    for reference in description.to_string().split("\"$ref\":\"#").skip(1) {
        assert!(description.pointer(reference.split('"').next().unwrap()).is_some(), "{reference}");
    }
}

#[test]
fn a_room_opens_a_macrocell_file_and_leaps_through_billions_of_generations() {
    let server = Process::start("serve", &[]);
    let ada = server.client().guest();
    refused(ada.send("POST", "/api/files", "[M2]\n4 0 0 0 1\n"), 422, "the pattern:2:1");
    let made = ok(ada.send("POST", "/api/files?speed=1e10", "[M2]\n.*$..*$***$\n4 0 0 0 1\n"));
    let room = made["id"].as_str().unwrap();
    wait_until("it has leapt", || number(&ada.room(room)["generation"]) > 1_000_000_000);
    ok(ada.act(room, "rewind", json!({ "generation": 999_999_999 })));
    ok(ada.act(room, "step", json!({})));
    assert_eq!(ada.cells(room), GLIDER.map(|(x, y)| (x + 250_000_000, y + 250_000_001)).into());
}

#[test]
fn a_request_that_its_own_first_try_forbids_is_answered_as_that_was() {
    let server = Process::start("serve", &[]);
    let ada = server.client().guest();
    let room = &ada.make_room(json!({ "paused": true }));
    ok(ada.draw(room, &GLIDER));
    let jump = |id| {
        ada.post(
            &format!("/api/rooms/{room}/actions"),
            json!({ "id": id, "action": "jump", "generation": 1000 }),
        )
    };
    let stored = ok(jump("first"));
    wait_until("it has arrived", || ada.room(room)["generation"] == "1000");
    assert_eq!(ok(jump("first")), stored);
    refused(jump("second"), 422, "later generation");

    let cells_at = |generation| ada.get(&format!("/api/rooms/{room}/pattern?generation={generation}"));
    assert!(ok(cells_at(0)).as_str().unwrap().contains("bo$2bo$3o!"));
    for missing in [-1, 500, 1001] {
        refused(cells_at(missing), 422, "does not have generation");
    }
}
