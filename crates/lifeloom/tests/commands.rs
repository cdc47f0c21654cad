//! `trace`, `identify`, `rule`, `patterns`, and the kinds of input that they all take.

mod common;

use common::Folder;
use serde_json::json;

#[test]
fn the_gliders_trace_is_as_the_manual_shows_it() {
    let trace = Folder::new().output("trace glider");
    assert!(
        trace.contains(".O..    ....    ....    ....    ....\n..O.    O.O.    ..O.    .O..    ..O.\n"),
        "{trace}"
    );
    assert!(include_str!("../../../docs/analysis.md").contains(&trace), "{trace}");
}

#[test]
fn counters_mark_coming_deaths_and_births() {
    let trace = Folder::new().output("trace glider -g 0 --counters");
    assert!(trace.contains("\n0 > 1\n.8.\n+.O\n8OO\n.+.\n"), "{trace}");
}

#[test]
fn pictures_wrap_to_the_terminal() {
    let output = Folder::new().command("trace glider --show 0-3,40").env("COLUMNS", "44").output().unwrap();
    let trace = String::from_utf8(output.stdout).unwrap();
    let titles: Vec<_> = trace.lines().filter(|line| line.starts_with("gen ")).collect();
    assert_eq!(titles, ["gen 0           gen 1", "gen 2           gen 3", "gen 40"]);
    assert!(trace.contains("at generation 40, 10 right and 10 down"));
}

#[test]
fn a_saved_record_shows_the_same_again() {
    let folder = Folder::new();
    let first = folder.output("trace glider -r HighLife -g 9 --counters -o record.json");
    assert_eq!(folder.output("trace record.json --counters"), first);
    let record = folder.json("trace record.json -g 4");
    assert_eq!((&record["always_live"], &record["returned"]), (&json!([]), &json!([[2, 1]])));
    assert_eq!(record["steps"][4]["cells"], json!([[2, 1], [3, 2], [1, 3], [2, 3], [3, 3]]));
    assert!(folder.refusal("trace glider -g 2 --show 3").contains("past the end"));
    assert!(folder.refusal("trace gun.rle -o gun.rle").contains(".json"));
}

#[test]
fn identify_reports_for_people_and_programs() {
    let folder = Folder::new();
    let glider = folder.json("identify bo$2bo$3o!");
    for (key, value) in [
        ("kind", json!("spaceship")),
        ("name", json!("glider")),
        ("period", json!(4)),
        ("displacement", json!([1, 1])),
        ("speed", json!("c/4 diagonal")),
        ("apgcode", json!("xq4_153")),
        ("heat", json!(4.0)),
    ] {
        assert_eq!(glider[key], value);
    }
    assert_eq!(
        folder.json("identify r-pentomino")["objects"][0],
        json!({"apgcode": "xs4_33", "count": 8, "name": "block"})
    );
    assert!(folder.output("identify xp4_37bkic").contains("heat        7\nvolatility  0.63\n"));
    assert!(
        folder.output("identify gun.rle").starts_with("kind        gun\nname        Gosper glider gun\n")
    );
    assert!(folder.output("identify acorn --limit 600").contains("for 600 generations, and could not tell"));
}

#[test]
fn a_run_can_stop_where_the_pattern_settles() {
    let folder = Folder::new();
    let acorn = folder.json("run acorn --until-settled");
    assert_eq!((&acorn["generation"], &acorn["population"]), (&json!("5206"), &json!("633")));
    assert_eq!(folder.json("run pulsar --until-settled")["generation"], "0");
    assert!(folder.refusal("run gun.rle --until-settled").contains("as a gun does"));
    assert!(folder.refusal("run acorn --until-settled -g 1200").contains("within 1,200 generations"));
}

#[test]
fn a_rule_is_explained_by_its_fates() {
    let explanation = Folder::new().output("rule 23/13");
    for line in [
        "also        S23/B13, 23/13, b13s23",
        "deadly      0 4 5 6 7 8 ",
        "fragile     2 ",
        "perfect     3 ",
        "flipping    1 ",
    ] {
        assert!(explanation.contains(line), "{explanation}");
    }
    assert!(Folder::new().output("rule b36s23:t9,8").contains("name        HighLife\n"));
}

#[test]
fn the_catalogue_is_listed_and_searched() {
    let folder = Folder::new();
    assert!(folder.output("patterns").lines().count() >= 50);
    assert!(folder.output("patterns guy").ends_with("Richard Guy, 1970\n\n.O.\n..O\nOOO\n"));
    assert!(folder.refusal("patterns pentadecatlon").contains("did you mean \"pentadecathlon\"?"));
}

#[test]
fn a_file_comes_before_a_name_and_a_misspelt_name_gets_a_suggestion() {
    let folder = Folder::new();
    for arguments in ["idnetify glider", "-r HighLife identify glider"] {
        assert!(folder.refusal(arguments).contains("did you mean `lifeloom identify"), "{arguments}");
    }
    assert_eq!(folder.json("run Pulsar")["population"], "48");
    assert_eq!(folder.json("run xs4_33 -r Life:T2,2")["bounds"]["left"], "-1");
    folder.write("Pulsar", "3o!");
    assert_eq!(folder.json("run Pulsar")["population"], "3");
    for (input, says) in
        [("glidre", "did you mean \"glider\""), ("./glider", "cannot open"), ("xs5_33", "4 cells, not 5")]
    {
        assert!(folder.refusal(&format!("identify {input}")).contains(says), "{input}");
    }
}

#[test]
fn the_manual_and_the_completions_know_every_option() {
    let folder = Folder::new();
    folder.output("man pages");
    assert!(folder.read("pages/lifeloom.1").contains("identify"));
    assert!(folder.read("pages/lifeloom-run.1").contains("checkpoint"));
    for shell in ["bash", "zsh", "fish"] {
        assert!(folder.output(&format!("completions {shell}")).contains("until-settled"), "{shell}");
    }
}
