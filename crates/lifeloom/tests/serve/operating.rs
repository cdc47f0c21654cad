//! Settings, restarts, logs and metrics.

use serde_json::{Value, json};

use crate::harness::{Client, Process, SECRET, ok, refused};
use crate::redis::{free_port, wait_until};

#[test]
fn the_embedded_store_keeps_every_acknowledged_edit_through_a_kill() {
    let mut server = Process::start("serve --no-clock", &[]);
    let ada = server.client().guest();
    let (room, edit) = (&ada.make_room(json!({})), json!({ "id": "once", "alive": [[1, 1], [2, 2]] }));
    ok(ada.edit(room, edit.clone()));
    ok(ada.edit(room, json!({ "id": "undo", "dead": [[2, 2]] })));
    server.kill();
    server.revive();
    ok(ada.edit(room, edit));
    assert_eq!(ada.cells(room), [(1, 1)].into());

    let second = server.command().args(["serve", "--port", &free_port().to_string()]).output().unwrap();
    assert!(String::from_utf8_lossy(&second.stderr).contains("one server at a time"));
}

#[test]
fn main_is_resized_only_if_every_cell_fits() {
    let mut server = Process::start("serve --no-clock", &[("WIDTH", "60")]);
    ok(server.client().guest().draw("main", &[(25, 0)]));
    let cells = server.client().cells("main");
    let restarts: [(&[_], _); 3] =
        [(&[], "P60,20"), (&[("HEIGHT", "31")], "P60,31"), (&[("WIDTH", "52")], "P52,31")];
    for (variables, board) in restarts {
        server.kill();
        server.variables = vec![("WIDTH", "40".into())];
        assert!(server.refusal().contains("would not fit on 40 ×"));
        server.variables = variables.iter().map(|&(name, value)| (name, String::from(value))).collect();
        server.revive();
        assert_eq!(server.client().room("main")["rule"], format!("B3/S23:{board}"));
        assert_eq!(server.client().cells("main"), cells);
    }
    assert_eq!(Process::start("serve --no-clock --width 5 --height 5", &[]).client().cells("main").len(), 3);
}

#[test]
fn bad_settings_are_refused_without_being_repeated() {
    for name in ["secret", "SECRET"] {
        for weak in ["hunter2", "", &"hunter2".repeat(9)] {
            let refusal = Process::new("serve", &[(name, weak)]).refusal();
            assert!(refusal.contains("too weak") && !refusal.contains("hunter"), "{refusal}");
        }
    }
    let nobody = format!("redis://:hunter2@127.0.0.1:{}", free_port());
    for command in ["serve", "clock"] {
        let process = Process::new(command, &[("REDIS_URL", &nobody)]);
        let refusal = process.refusal();
        assert!(refusal.contains("cannot reach Redis") && !refusal.contains("hunter"), "{refusal}");
        assert_eq!(process.folder.path().read_dir().unwrap().count(), 0);
    }
    assert!(Process::new("serve", &[("REDIS_URL", "")]).refusal().contains("a Redis URL looks like"));
    assert!(Process::new("clock", &[]).refusal().contains("needs Redis"));
    assert!(Process::new("serve", &[("WIDTH", "0")]).refusal().contains("--width"));
    let help = Process::new("", &[("secret", SECRET), ("REDIS_URL", &nobody)])
        .command()
        .args(["serve", "--help"])
        .output();
    let help = String::from_utf8(help.unwrap().stdout).unwrap();
    assert!(help.contains("REDIS_URL") && !help.contains("hunter") && !help.contains(SECRET));
}

#[test]
fn it_logs_json_counts_what_it_does_and_stops_cleanly() {
    let mut server = Process::start("serve", &[("secret", SECRET)]);
    let ada = server.client().guest();
    let room = ada.make_room(json!({}));
    ok(ada.draw("main", &[(0, 0)]));
    ada.draw("main", &[(99, 0)]);
    let metrics = ok(ada.get("/metrics"));
    for line in [
        "lifeloom_edit_seconds_count 1",
        "lifeloom_refusals_total{status=\"422\"} 1",
        "lifeloom_rooms 2",
        "# EOF",
    ] {
        assert!(metrics.as_str().unwrap().lines().any(|it| it == line), "{line} in {metrics}");
    }
    let proxied = Client { headers: vec![("x-forwarded-for", "192.0.2.1".into())], ..ada };
    refused(proxied.get("/metrics"), 403, "private network");
    assert!(server.terminate().success());
    let log = server.log();
    let lines: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(lines[0]["address"], format!("127.0.0.1:{}", server.port));
    assert_eq!(lines.last().unwrap()["is_clean"], true);
    assert!(!log.contains(SECRET) && !log.contains("eyJ") && !log.contains(&room));
}

/// A limit on the size of files stands in for the disk.
#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_loses_no_acknowledged_edit_and_needs_no_restart() {
    let mut server = Process::new("serve --no-clock", &[]);
    server.limit_files = Some(8);
    assert!(server.refusal().contains("File too large"));
    server.limit_files = Some(u32::MAX);
    server.revive();
    let ada = server.client().guest();
    let room = &ada.make_room(json!({ "paused": true }));
    ok(ada.draw(room, &[(1, 1)]));

    let limit = |bytes| {
        rlimit::prlimit(server.id() as _, rlimit::Resource::FSIZE, Some((bytes, rlimit::INFINITY)), None)
            .unwrap()
    };
    limit(4096);
    refused(ada.draw(room, &[(2, 2)]), 503, "store");
    refused(ada.get("/healthz"), 503, "store");
    limit(rlimit::INFINITY);
    wait_until("it has resumed", || ada.draw(room, &[(3, 3)]).0 == 200);
    assert_eq!(ada.cells(room), [(1, 1), (3, 3)].into());
}

#[test]
#[cfg(target_os = "linux")]
fn a_browser_that_cannot_be_started_leaves_no_key_in_the_log() {
    let server = Process::start("serve --open", &[("PATH", "/nowhere")]);
    wait_until("it has tried", || server.log().contains("cannot start a browser"));
    assert!(!server.log().contains("eyJ"), "{}", server.log());
}
