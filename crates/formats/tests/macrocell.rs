//! Macrocell files: where their cells are, what is refused, and patterns that no other format holds.

use lifeloom_core::{BigInt, BigUint, Pattern, Point};
use lifeloom_formats::{Document, Format, ReadError, ReadOptions, WriteError, read, write};

const GLIDER: &str = "[M2] (golly 2.0)\n#R B3/S23\n#G 1,000\n.*$..*$***$\n4 0 0 0 1\n";

fn parsed(text: &str) -> Result<Document, ReadError> {
    read(text.as_bytes(), &ReadOptions::default())
}

/// A block in each 8 × 8 of a square of this level.
fn blocks(level: u32) -> String {
    let branches = (4..=level).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3));
    format!("[M2]\n**$**$\n{}", branches.collect::<String>())
}

#[test]
fn the_roots_south_east_quarter_starts_at_0_1_however_the_file_is_typed() {
    let expected = Pattern::from_cells([(1, 1), (2, 2), (0, 3), (1, 3), (2, 3)]);
    let by_cells = "[M2]\n#G 1000\n1 0 1 0 0\n1 0 0 1 0\n1 1 1 0 0\n1 1 0 0 0\n2 1 2 3 4\n3 0 0 0 5";
    let deep =
        format!("{GLIDER}5 0 0 0 0\n4 1 0 0 0\n5 4 0 0 0\n6 5 0 0 0\n7 0 3 0 6\n").replace("7 0 3", "7 0 0");
    for text in [
        GLIDER,
        &GLIDER.replace('\n', " \r\n\r\n"),
        &format!("My glider\n{}", GLIDER.trim().replace("[M", "[m")),
        by_cells,
        &deep,
    ] {
        let universe = parsed(text).unwrap().universe;
        assert_eq!((universe.pattern(), universe.generation()), (&expected, &1000u32.into()), "{text}");
    }
    let spaced = parsed("[M2]\n#R\u{a0}B36/S23\n#G\t5\n#N\u{a0}Pair\n**$").unwrap();
    assert_eq!(spaced, parsed("[M2]\n#R B36/S23\n#G 5\n#N Pair\n**$").unwrap());
    assert!(parsed(&format!("{GLIDER}**$\n")).unwrap_err().help.contains("cut short"));
    assert!(parsed("[M2]\n").unwrap().universe.pattern().is_empty());
}

#[test]
fn a_bad_node_is_refused_with_its_line() {
    for (line, words) in [
        ("5 0 0 0 3", "node 3"),
        ("6 2 0 0 0", "of level 4"),
        ("5 2 0 0", "four children"),
        ("5 2 0 0 0 0", "four children"),
        ("5 2 0 0 99999999999999999999", "four children"),
        ("99999 0 0 0 0", "from 1 to 40000"),
        ("0 0 0 0 0", "from 1 to 40000"),
        (".........*$", "8 × 8"),
        ("$$$$$$$$*$", "8 × 8"),
        ("bo$2bo$3o!", "not a node"),
        ("#G soon", "not a generation"),
        ("#FRAMES 2 0 8^1", "timeline"),
    ] {
        let error = parsed(&format!("{GLIDER}{line}\n")).unwrap_err();
        assert!(error.position.line == 6 && error.problem.contains(words), "{line}: {error}");
    }
}

#[test]
fn a_vast_pattern_is_written_as_macrocell_and_as_nothing_else() {
    for (level, shift) in [(20, 0), (70, 5), (3000, -77)] {
        let mut document = parsed(&blocks(level)).unwrap();
        let pattern = document.universe.pattern().shifted(&Point::new(shift, BigInt::from(shift) << 65));
        assert_eq!(pattern.population(), BigUint::from(1u32) << (2 * level - 4));
        document.universe =
            lifeloom_core::Universe::new(pattern.clone(), Default::default(), BigUint::ZERO).unwrap();

        let mut bytes = Vec::new();
        for format in [Format::Rle, Format::Plaintext, Format::Life106] {
            assert!(
                matches!(write(&document, format, &mut bytes), Err(WriteError::TooLargeForList))
                    && bytes.is_empty()
            );
        }
        write(&document, Format::Macrocell, &mut bytes).unwrap();
        let again = parsed(str::from_utf8(&bytes).unwrap()).unwrap().universe;
        assert_eq!(
            (again.pattern().population(), again.pattern().bounds()),
            (pattern.population(), pattern.bounds())
        );
    }
}
