//! Golly reads what we write as the same cells, under the same rule.

mod common;

use std::process::Command;

use common::Folder;

/// The rule and cells of an RLE file. `bgolly` writes neither comments nor a position.
fn cells(folder: &Folder, name: &str) -> String {
    let rle = folder.output(&format!("run {name} -o -"));
    rle.lines().filter(|line| !line.starts_with('#')).collect()
}

/// What Golly makes of a file after some generations.
fn by_golly(folder: &Folder, name: &str, generations: u32, algorithm: &str) -> String {
    let mut golly = Command::new("bgolly");
    golly
        .args([
            "-a",
            algorithm,
            "-s",
            "/usr/share/golly/Rules/",
            "-q",
            "-q",
            "-m",
            &generations.to_string(),
            "-o",
        ])
        .args([folder.path("golly.rle"), folder.path(name)]);
    let output = golly.output().expect("bgolly is on the PATH");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    cells(folder, "golly.rle")
}

#[test]
#[ignore = "needs bgolly; scripts/test installs it and runs this"]
fn golly_continues_our_runs() {
    let folder = Folder::new();
    let runs = [
        ("gun.rle", ["a.rle", "a.cells", "a.lif", "a.rle.gz"].as_slice()),
        ("2o$2o40$300b3o!", &["a.rle", "a.cells", "a.lif"]),
        ("--soup 50x40 --seed 1 -r HighLife", &["a.rle", "a.lif"]),
        ("gun.rle -r Life:P70,41", &["a.rle", "a.lif"]),
        ("--soup 33x20 --seed 2 -r Life:T33,21", &["a.rle", "a.lif"]),
    ];
    for (input, names) in runs {
        folder.output(&format!("run {input} -g 200 -o ours.rle"));
        for name in names {
            folder.output(&format!("run {input} -g 90 -o {name}"));
            // Golly's -m is the generation to reach, and only RLE tells it where it starts.
            let until = if name.contains(".rle") { 200 } else { 110 };
            assert_eq!(
                by_golly(&folder, name, until, "QuickLife"),
                cells(&folder, "ours.rle"),
                "{input} as {name}"
            );
        }
    }
}

#[test]
#[ignore = "needs bgolly; scripts/test installs it and runs this"]
fn golly_agrees_on_each_family_and_board() {
    let folder = Folder::new();
    let boards =
        ["", ":T24+5,20", ":T24,20-3", ":K24*,20", ":K24*+1,20", ":K24,20*+1", ":C24,20", ":S22", ":T0,20"];
    let short = [
        ("B3/S2-i34q", "QuickLife"),
        ("B2/S34H", "QuickLife"),
        ("345/2/4", "Generations"),
        ("LifeHistory", "RuleLoader"),
    ];
    let on_boards = short
        .into_iter()
        .flat_map(|(rule, algorithm)| boards.map(|board| (format!("{rule}{board}"), algorithm)));
    let others =
        [("B013/S23", "QuickLife"), ("W110", "QuickLife"), ("R2,C4,M1,S4..9,B5..7,NN", "Larger than Life")];
    for (law, algorithm) in on_boards.chain(others.map(|(rule, algorithm)| (rule.into(), algorithm))) {
        folder.output(&format!("run --soup 20 --seed 3 -r {law} -g 2 -o start.rle"));
        folder.output("run start.rle -g 30 -o ours.rle");
        assert_eq!(by_golly(&folder, "start.rle", 32, algorithm), cells(&folder, "ours.rle"), "{law}");
    }
}
