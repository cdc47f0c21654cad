//! Files as people save and type them, and files that are wrong.

use std::io::{self, Read, Write};

use flate2::{Compression, write::GzEncoder};
use lifeloom_core::{Memory, Pattern, Point};
use lifeloom_formats::{Document, ReadError, ReadOptions, read};

const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

const GLIDERS: &[&str] = &[
    "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n",
    "bo$2bo$3o!",
    "bo$\n2bo$\n3o\n",
    "X=3,Y=3,RULE=b3s23\nBO$2BO$3O!",
    "x = 3 y = 3\nrule = Life\n.A$2.A$3A!",
    "x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
    "x = 1, y = 1,\n\n b o $ 2\nb\u{a0}x\n#C between\n$3o!\nfree text 5o\n",
    "A glider, 2 of 3!\n2024-01-05\n\n#C hello\nx = 3, y = 3\nbo$2bo$3o!",
    "The glider\nbo$2bo$3o!",
    "#P 7 7\n#R -22 -57\nx = 3, y = 3\nbo$2bo$3o!",
    "!Name: g\n\n.O\n!note\n..O\nOOO\n\n\n",
    "The glider\n\n.*.  \n..*\n***",
    " X\n  X\nXXX\n",
    "    .o.\n    ..o\n    ooo\n",
    "010\n001\n111\n",
    "0 1 0\n0 0 1\n1 1 1\n",
    "0,1,0\n0,0,1\n1,1,1\n",
    ".\tO\t.\n.\t.\tO\nO\tO\tO\n",
    "#Life 1.05\n#D a glider\n#N\n#P 1 0\n\n*\n#P 0 1\n..*\n***\n",
    "#P\n.*\n..*\n***\n",
    "#Life 1.06\n1 0\n2 1\n\n0 2\n  1\t2 \n+2, 2\n2 2",
    "Glider\n#LIFE 1.06\n2 2\n1 2\n0 2\n2 1\n1 0\n",
    "1 0\n2 1\n0 2\n1 2\n2 2\n",
    "Boat\n----\n```\n.O.\n..O\nOOO\n```\n",
    "p46\nbo$2bo$3o!",
    "What about rule=B36/S23?\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!",
    "#Life 1.05\n#P1 0\n*\n#P0 1\n..*\n***\n",
];

/// Gives its bytes one at a time, as a slow pipe might.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&mut self.0).take(1).read(buffer)
    }
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::default());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

fn try_read(bytes: impl AsRef<[u8]>) -> Result<Document, ReadError> {
    read(bytes.as_ref(), &ReadOptions { memory: Memory::new(1 << 30), ..ReadOptions::default() })
}

fn pattern(text: &str) -> Pattern {
    try_read(text).unwrap().universe.pattern().clone()
}

#[test]
fn every_way_to_write_a_glider_in_every_way_to_save_it() {
    for text in GLIDERS {
        let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let saved = [
            text.as_bytes().to_vec(),
            text.replace('\n', "\r\n").into(),
            text.replace('\n', "\r").into(),
            format!("\u{feff}\n\n{text}").into(),
            gzip(&utf16),
            utf16,
        ];
        for bytes in saved {
            let document =
                read(Trickle(&bytes), &ReadOptions::default()).unwrap_or_else(|e| panic!("{text}: {e}"));
            assert_eq!(document.universe.pattern(), &Pattern::from_cells(GLIDER), "{text}");
        }
    }
}

#[test]
fn line_ends_and_counts_may_straddle_buffers() {
    let rows = 40_000;
    let expected = Pattern::from_cells((0..rows).map(|y| (12, y)));
    for padding in 0..8 {
        let comment = "#".repeat(padding);
        assert_eq!(pattern(&format!("{comment}\r\n{}!", "12bo$\r\n".repeat(rows as usize))), expected);
        assert_eq!(pattern(&format!("{comment}\r\n{}", "............O\r\n".repeat(rows as usize))), expected);
    }
}

#[test]
fn notes_are_kept_in_any_encoding() {
    let notes = try_read(b"title\n#N Glider\n#O Zo\xeb\n#C  indented\n#Note\no!\nafter").unwrap().notes;
    assert_eq!((notes.name.unwrap(), notes.author.unwrap()), ("Glider".into(), "Zoë".into()));
    assert_eq!(notes.comments, ["title", " indented", "Note", "after"]);
}

#[test]
fn rules_positions_and_generations() {
    for (text, law, corner, generation) in [
        ("#CXRLE Pos=-7,11 Gen=1,000\nx = 1, y = 1, rule = 23/36\no!", "B36/S23", (-7, 11), 1000u32),
        ("#r 23/36\nx = 1, y = 1\no!", "B36/S23", (0, 0), 0),
        ("#Life 1.05\n#R B234\n#P -3 4\n*", "B234/S", (-3, 4), 0),
        ("!Rule: Day & Night\n!Position: 1 2\n!Generation: 3\nO", "B3678/S34678", (1, 2), 3),
        ("#Life 1.05\n#R23/36\n#D Rule: Life\n#P-3 4\n*", "B36/S23", (-3, 4), 0),
        ("x = 1, y = 1, rule = B36/S23\n#R 23/3\no!", "B36/S23", (0, 0), 0),
        ("!Rule: B36/S23 (HighLife)\nO", "B36/S23", (0, 0), 0),
        ("!Rule B36/S23\nO", "B36/S23", (0, 0), 0),
        ("# rule = B36/S23, HighLife\nO", "B36/S23", (0, 0), 0),
        ("Rule: B36/S23\nO", "B36/S23", (0, 0), 0),
        ("!Rule: works in most of them\nO", "B3/S23", (0, 0), 0),
        ("x = 5, y = 4, rule = Life:T9,9\no!", "B3/S23:T9,9", (-2, -2), 0),
        ("x = 50, y = 4, rule = Life:T9,9\no!", "B3/S23:T9,9", (-4, -2), 0),
        ("!Rule: Life:P5,1\nO....", "B3/S23:P5,1", (-2, 0), 0),
    ] {
        let universe = try_read(text).unwrap().universe;
        assert_eq!(universe.law().to_string(), law, "{text}");
        assert_eq!(universe.pattern().cells(), [Point::new(corner.0, corner.1)], "{text}");
        assert_eq!(universe.generation(), &generation.into(), "{text}");
    }
}

#[test]
fn a_given_rule_stands_in_for_one_that_is_not_known() {
    let options = ReadOptions { rule: Some("Seeds".into()), ..ReadOptions::default() };
    let document = read("x = 1, y = 1, rule = Mystery\no!".as_bytes(), &options).unwrap();
    assert_eq!(document.universe.law().to_string(), "B2/S");
}

#[test]
fn long_runs_and_wide_gaps() {
    let line = (0..1000).map(|x| (x + 999_999_999_999, 5_000_000_000));
    assert_eq!(pattern("o5000000000$999999999999b1000o!"), Pattern::from_cells(line.chain([(0, 0)])));
}

#[test]
fn errors_say_where_and_what() {
    for (text, line, column, says) in [
        ("", 1, 1, "empty"),
        ("#C only a comment\n", 2, 1, "no pattern"),
        ("<!DOCTYPE html>\n<html>Not found</html>\n", 1, 1, "any known format"),
        ("#C é\r\nx = 3, y = 3, rule = B3/S29\r\no!", 2, 27, "9 neighbours"),
        ("x = 3, y = three\no!", 1, 12, "whole number"),
        ("x = 3, y = 3, rul = B36/S23\no!", 1, 15, "unknown part"),
        ("width = 3, rule = B36/S23\no!", 1, 1, "any known format"),
        ("#CXRLE Pos=1;;x\no!", 1, 12, "not a position"),
        ("x = 3, y = 3\nbo$\n2b?o$3o!", 3, 3, "'?' has no meaning"),
        ("x = 3, y = 3\nbo#2bo$3o!", 2, 3, "'#' has no meaning"),
        ("x = 3, y = 3\nbo\u{1b}[2J!", 2, 3, "'\\u{1b}'"),
        ("x = 3, y = 3\nA.B!", 2, 3, "state"),
        ("x = 3, y = 3\nbo$0o!", 2, 5, "count of 0"),
        ("x = 3, y = 3\nbo$2", 2, 5, "ends in a count"),
        ("x = 9, y = 1, rule = Life:T6,6\n9o!", 2, 1, "do not fit"),
        ("o$\n99999999999999o!", 2, 15, "memory limit"),
        ("99999999999999999999999999999bo!", 1, 30, "10^18"),
        (".O.\n.?O\n", 2, 2, "'?' is not a cell"),
        (".O?\n..O\n", 1, 3, "'?' is not a cell"),
        ("#..\n.##\n", 1, 1, "'#' is not a cell"),
        (".O.\n  O\nOOO\n", 2, 3, "how many dead cells"),
        (".O.  glider\n..O\nOOO\n", 1, 6, "'g' is not a cell"),
        ("gen 0: .O.\n..O\n", 1, 1, "any known format"),
        ("x: 3, y: 1, rule: B36/S23\n3o!", 1, 1, "any known format"),
        ("!Rule: Brians Brawn\nO", 1, 8, "no rule is called"),
        ("bob\nbbo\nooo\n", 1, 1, "partly a picture"),
        ("x = 3, y = 3\n.o.\n..o\nooo\n", 2, 1, "partly a picture"),
        ("x = 3, y = 1\n! a comment\n3o!\n", 2, 2, "before its first cell"),
        ("Glider\n******\n.O.\n", 2, 1, "both O and *"),
        ("oOo\nooO\n", 1, 1, "both O and o"),
        ("0,1,0\n0,,1\n", 2, 4, "how many dead cells"),
        (". O .\n    O\n", 2, 5, "how many dead cells"),
        ("XOX\nOXO\n", 1, 1, "which are live"),
        (".0.\n000\n", 1, 1, "which are live"),
        ("0 1\n1 1\n", 1, 1, "coordinates or a picture"),
        ("#Life 1.05\n#P 1\n*", 2, 1, "two coordinates"),
        ("#Life 1.06\n1 2\n1 3\n3\n", 4, 1, "not a pair"),
        ("#Life 1.06\n0 0\n99999999999999999999999 0\n", 3, 1, "10^18"),
    ] {
        let error = try_read(text).expect_err(text);
        assert!(error.problem.contains(says), "{text}: {error}");
        assert_eq!((error.position.line, error.position.column), (line, column), "{text}: {error}");
        assert!(!error.help.is_empty());
    }
}

#[test]
fn many_runs_that_only_together_are_too_large_are_refused_unpainted() {
    let error = try_read("1000000o32$".repeat(10_000)).unwrap_err();
    assert!(error.problem.contains("memory limit"), "{error}");
}

#[test]
fn damaged_and_endless_inputs_are_refused() {
    let packed = gzip(b"bo$2bo$3o!");
    assert!(try_read(&packed[..packed.len() - 3]).unwrap_err().problem.contains("cannot be read"));

    let bomb = [gzip(b"x = 0, y = 0\n"), gzip(&[b'b'; 1 << 20]).repeat(1000)].concat();
    assert!(try_read(bomb).unwrap_err().problem.contains("far too much"));

    for (byte, says) in [(0, "any known format"), (b'#', "1 MiB")] {
        assert!(read(io::repeat(byte), &ReadOptions::default()).unwrap_err().problem.contains(says));
    }
    assert!(try_read("#C\n".repeat(1 << 20)).unwrap_err().problem.contains("16 MiB"));
}
