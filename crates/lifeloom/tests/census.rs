//! `lifeloom census`.

mod common;

use std::process::Stdio;

use common::Folder;

#[test]
fn a_killed_search_resumes_and_counts_no_soup_twice() {
    let folder = Folder::new();
    let mut endless = folder
        .command("census --seed a_ -n 1e12 --state s.json --threads 1")
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    while !folder.path("s.json").exists() {
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    endless.kill().and_then(|()| endless.wait()).unwrap();
    let soups = folder.json("census --merge s.json")["soups"].as_u64().unwrap() + 700;
    assert_eq!(
        folder.json(&format!("census -n {soups} --state s.json")),
        folder.json(&format!("census -n {soups} --seed a_"))
    );
    let saved = folder.read("s.json");
    assert!(folder.refusal("census -s C4_1 --state s.json").contains("with C1"));
    assert_eq!(folder.read("s.json"), saved);
}

#[test]
fn parts_merge_into_each_kind_of_report_and_a_sample_is_an_input() {
    let folder = Folder::new();
    folder.output("census --seed a_ -n 60 -o a.json");
    folder.output("census --seed a_ --first 60 -n 40 -o b.json");
    assert_eq!(
        folder.output("census --merge a.json b.json -o c.csv -o c.html"),
        folder.output("census --seed a_ -n 100")
    );
    assert!(folder.refusal("census --merge a.json a.json").contains("both censuses"));
    assert!(folder.read("c.csv").contains(",\"block\",C1/a_"));
    assert_eq!(folder.read("c.html").matches("<svg").count(), folder.read("c.csv").lines().count() - 1);
    assert_eq!(folder.json("identify C1/a_0")["kind"], "settles");
}

#[test]
#[cfg(target_os = "linux")]
fn a_signal_that_comes_twice_at_once_still_gives_the_count() {
    let folder = Folder::new();
    let endless =
        folder.command("census -n 1e12 --state s.json --json").stdout(Stdio::piped()).spawn().unwrap();
    while !folder.path("s.json").exists() {
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    let twice = format!("kill -INT {0}; kill -TERM {0}", endless.id());
    std::process::Command::new("sh").args(["-c", &twice]).status().unwrap();
    let output = endless.wait_with_output().unwrap();
    assert!(output.status.code() == Some(130) && output.stdout.starts_with(b"{"), "{output:?}");
}
