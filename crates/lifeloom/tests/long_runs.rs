//! Runs that are too long or too large for a list of cells.

mod common;

use common::Folder;

#[test]
fn a_trillion_generations_are_saved_as_macrocell_and_run_on() {
    let folder = Folder::new();
    assert!(folder.refusal("run gun.rle -g 1e12 -o out.rle").contains("write .mc"));
    assert_eq!(folder.file_count(), 1);
    folder.output("run gun.rle -g 999999999997 -o out.mc.gz");
    let report = folder.json("run out.mc.gz -g 3");
    assert_eq!(
        (&report["generation"], &report["population"]),
        (&"1000000000000".into(), &"166666666713".into())
    );
    assert!(folder.refusal("run gun.rle --rule Life:T99 -g 1 --engine hashlife").contains("infinite plane"));
}

#[test]
fn a_run_resumes_from_its_own_checkpoint_after_a_kill_and_from_no_other_file() {
    let folder = Folder::new();
    let soup = "run --soup 256 --seed 1 --rule B3678/S34678:T300,300";
    let mut endless =
        folder.command(&format!("{soup} -g 1e15 --checkpoint saved --engine reference")).spawn().unwrap();
    while !folder.path("saved").exists() {
        assert!(endless.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
    endless.kill().unwrap();
    endless.wait().unwrap();
    let reached: u64 = folder.json("run saved")["generation"].as_str().unwrap().parse().unwrap();
    assert!(
        folder.refusal(&format!("{soup} -g {} --checkpoint saved", reached - 1)).contains("past the goal")
    );
    let goal = reached + 100;
    assert_eq!(
        folder.output(&format!("{soup} -g {goal} --checkpoint saved -o -")),
        folder.output(&format!("{soup} -g {goal} -o -"))
    );
    assert_eq!(folder.json("run saved")["generation"], goal.to_string());

    assert!(folder.refusal("run glider -g 1e9 --checkpoint saved").contains("another pattern"));
    folder.write("later", &folder.read("saved").replace("version 1", "version 2"));
    for file in ["later", "gun.rle"] {
        let before = folder.read(file);
        assert!(folder.refusal(&format!("{soup} -g 1e9 --checkpoint {file}")).contains("not a checkpoint"));
        assert_eq!(folder.read(file), before);
    }
}

/// Under B36/S125 ("2x2"), a bar of 2 × 4n cells is an oscillator of period 2 (2^k − 1), where k is the least with
/// 2^k = ±1 modulo 2n + 1. For n = 27, k is 20.
#[test]
fn identify_finds_a_period_in_the_millions() {
    let folder = Folder::new();
    let report = folder.json("identify 108o$108o! --rule B36/S125 -g 1e8");
    assert_eq!((&report["kind"], &report["period"]), (&"oscillator".into(), &2_097_150.into()));
}

/// Every later release has to resume from this sample.
#[test]
fn a_checkpoint_of_version_1_resumes() {
    let folder = Folder::new();
    folder.write("saved", include_str!("stored/run-1.checkpoint"));
    assert!(folder.refusal("run glider -r HighLife -g 7 --checkpoint saved").contains("at generation 8"));
    assert_eq!(folder.json("run glider -r HighLife -g 12 --checkpoint saved")["bounds"]["left"], "3");
}
