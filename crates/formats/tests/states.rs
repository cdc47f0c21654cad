//! More than two states, MCell, and rule files.

use std::fs;

use lifeloom_core::{Memory, PatternBuilder, Universe};
use lifeloom_formats::{Document, Format, ReadError, ReadOptions, RuleFolders, WriteError, read, write};

const TABLE: &str =
    "@RULE Spark# a remark\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n0,1,0,0,0,2\n";

fn try_read(text: &str) -> Result<Document, ReadError> {
    read(text.as_bytes(), &ReadOptions::default())
}

fn universe(text: &str) -> Universe {
    try_read(text).unwrap().universe
}

fn written(document: &Document, format: Format) -> Result<String, WriteError> {
    let mut bytes = Vec::new();
    write(document, format, &mut bytes).map(|()| String::from_utf8(bytes).unwrap())
}

#[test]
fn all_256_states_survive_rle_and_macrocell_and_are_refused_by_the_others() {
    let mut builder = PatternBuilder::new(256, Memory::UNLIMITED);
    builder.add_row(-100, 7, &Vec::from_iter(0..=255)).unwrap();
    let document = Document {
        universe: Universe::new(builder.finish(), "/2/256".parse().unwrap(), 3u32.into()).unwrap(),
        ..Document::default()
    };
    for format in [Format::Rle, Format::Macrocell] {
        assert_eq!(universe(&written(&document, format).unwrap()), document.universe);
    }
    assert!(written(&document, Format::Rle).unwrap().ends_with("yNyO!\n"));
    for format in [Format::Plaintext, Format::Life106] {
        assert!(matches!(written(&document, format), Err(WriteError::TooSimple(_))));
    }
}

#[test]
fn a_state_that_the_rule_lacks_is_refused() {
    let error = try_read("x = 3, y = 1, rule = /2/3\nABC!").unwrap_err();
    assert!(error.problem.contains("state 3"), "{error}");
}

#[test]
fn mcell_is_read_with_its_rule_and_board() {
    let mcell = "#MCell 4.20\n#GAME Generations\n#RULE 345/2/4\n#BOARD 8x6\n#WRAP 1\n#L A2B$\n#L .C\n";
    let read = universe(&mcell.replace('\n', "\r\n"));
    assert_eq!(read, universe("#CXRLE Pos=-1,-1\nx = 3, y = 2, rule = 345/2/4:T8,6\nA2B$.C!"));
    assert_eq!(universe("#MCell 4.20\n#GAME Life\n#CCOLORS 9\n#L ADB"), universe("3o!"));
    assert!(try_read("#MCell 4.20\n#GAME Margolus\n#L A").unwrap_err().problem.contains("Margolus"));
}

#[test]
fn a_table_after_the_cells_is_used_and_kept() {
    let document = try_read(&format!("x = 2, y = 1, rule = Spark\nAB!\n\n{TABLE}")).unwrap();
    assert_eq!(document.universe.law().rule.states(), 3);
    for format in [Format::Rle, Format::Macrocell] {
        assert_eq!(universe(&written(&document, format).unwrap()), document.universe);
    }
    let error = try_read(&format!("x = 2, y = 1, rule = Spark\nAB!\n{TABLE}0,1\n")).unwrap_err();
    assert_eq!(error.position.line, 9);
}

#[test]
fn a_name_reads_no_file_outside_its_folder() {
    let root = tempfile::tempdir().unwrap();
    let inside = root.path().join("inside");
    fs::create_dir(&inside).unwrap();
    fs::write(inside.join("Spark.rule"), TABLE.replace('\n', "\r\n")).unwrap();
    fs::write(root.path().join("Secret.rule"), TABLE).unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink(root.path().join("Secret.rule"), inside.join("Link.rule")).unwrap();
    let folders = RuleFolders { shared: vec![inside], ..RuleFolders::default() };
    assert_eq!(folders.law("spark:T9").unwrap().to_string(), "Spark:T9,9");
    for name in ["../Secret", "..\\Secret", "Link", root.path().join("Secret").to_str().unwrap()] {
        assert!(folders.law(name).is_err(), "{name}");
    }
}
