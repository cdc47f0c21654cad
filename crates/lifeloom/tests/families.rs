//! Each command under the other families of rules.

mod common;

use common::Folder;

const SPARK: &str = "@RULE Spark\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n010002\n@COLORS\n2 1 2 3\n";

#[test]
fn rule_explains_each_family() {
    let folder = Folder::new();
    folder.write("Spark.rule", SPARK);
    for (rule, says) in [
        ("B03/S23", "empty space"),
        ("tlife", "isotropic"),
        ("B2/S34H", "hexagon"),
        ("W30", "Wolfram"),
        ("345/2/4", "Generations"),
        ("LifeHistory", "wall"),
        ("Bosco", "Larger than Life"),
        ("Spark.rule", "table of transitions"),
    ] {
        let text = folder.output(&format!("rule {rule}"));
        assert!(text.contains(says), "{text}");
    }
    assert!(folder.refusal("rule B3/S2-q").contains('^'));
}

#[test]
fn a_rule_file_beside_the_pattern_gives_its_steps_and_colours() {
    let folder = Folder::new();
    folder.write("a.rle", "x = 1, y = 1, rule = Spark\nA!");
    assert!(folder.refusal("run a.rle").contains("Spark"));
    folder.write("Spark.rule", SPARK);
    assert!(folder.output("run a.rle -g 1 -o -").contains(".B$BAB$.B!\n"));
    assert!(folder.output("run a.rle -o -").contains("@TABLE"));
    folder.output("run A! -r Spark.rule -o b.rle");
    assert_eq!(folder.json("run b.rle -r Spark.rule:T9")["rule"], "Spark:T9,9");
    folder.output("run a.rle -g 1 -o a.svg");
    assert!(folder.read("a.svg").contains("#010203"));
}

#[test]
fn identify_and_trace_work_or_say_why_not() {
    let folder = Folder::new();
    for (input, speed) in [("2A$2B! -r /2/3", "c orthogonal"), (".A$2.A$3A! -r LifeHistory", "c/4 diagonal")]
    {
        assert_eq!(folder.json(&format!("identify {input}"))["speed"], speed);
    }
    assert_eq!(folder.json("identify .BC$A2.C$.2C! -r WireWorld")["period"], 6);
    assert_eq!(folder.json("trace glider -r tlife")["recurrences"][0]["after"], 4);
    assert!(folder.refusal("trace 2A$2B! -r /2/3").contains("states"));
}

#[test]
fn a_named_rule_is_saved_in_the_notation_that_every_golly_reads() {
    assert!(Folder::new().output("run 3o! -r Bugs -o -").contains("rule = R5,C0,M1,S34..58,B34..45,NM\n"));
}
