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
fn by_golly(folder: &Folder, name: &str, generations: u32) -> String {
    let mut golly = Command::new("bgolly");
    golly
        .args(["-q", "-q", "-m", &generations.to_string(), "-o"])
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
            assert_eq!(by_golly(&folder, name, until), cells(&folder, "ours.rle"), "{input} as {name}");
        }
    }
}
