//! What is written reads back whole.

use lifeloom_core::{BigInt, BigUint, Pattern, Point, Universe};
use lifeloom_formats::{Document, Format, Notes, ReadOptions, WriteError, read, write};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

const FORMATS: [Format; 4] = [Format::Macrocell, Format::Rle, Format::Plaintext, Format::Life106];

fn written(document: &Document, format: Format) -> String {
    let mut bytes = Vec::new();
    write(document, format, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn reread(document: &Document, format: Format) -> Document {
    read(written(document, format).as_bytes(), &ReadOptions::default()).unwrap()
}

fn document() -> impl Strategy<Value = Document> {
    let runs =
        prop::collection::vec((-400..400i64, -40..40i64, prop_oneof![4 => 1..12i64, 1 => 1..600i64]), 0..60);
    let law = select(vec!["Life", "HighLife", "Seeds:T2001,80", "Life:P2000,81", "Life:T0,99"]);
    let text = || "[a-zé#!$=0-9]{1,5}( [a-z0-9=,]{1,5}){0,3}";
    let notes = (prop::option::of(text()), prop::option::of(text()), prop::collection::vec(text(), 0..3));
    (runs, law, 0..200u32, 0..200u32, notes).prop_map(|(runs, law, far, age, (name, author, comments))| {
        let cells = runs.into_iter().flat_map(|(x, y, length)| (x..x + length).map(move |x| (x, y)));
        let shift = if law.contains(':') { BigInt::ZERO } else { (BigInt::from(-1) << far) + 1 };
        let pattern = Pattern::from_cells(cells).shifted(&Point::new(shift.clone(), -shift));
        let universe =
            Universe::new(pattern, law.parse().unwrap(), (BigUint::from(1u32) << age) - 1u32).unwrap();
        Document { universe, notes: Notes { name, author, comments } }
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_format_keeps_everything(document in document()) {
        for format in FORMATS {
            prop_assert_eq!(&reread(&document, format), &document, "{:?}", format);
        }
        let rle = written(&document, Format::Rle);
        prop_assert!(rle.lines().skip_while(|line| !line.starts_with('x')).skip(1).all(|line| line.len() <= 70));
    }

    #[test]
    fn damage_gives_an_error_or_a_pattern_and_never_a_panic(
        document in document(),
        format in select(FORMATS.to_vec()),
        damage in prop::collection::vec((0..150usize, select(b"\n\r #!$=,-09boxOP.:\xc3\xff".to_vec())), 1..6),
    ) {
        let mut bytes = written(&document, format).into_bytes();
        damage.into_iter().for_each(|(at, byte)| bytes.insert(at.min(bytes.len()), byte));
        if let Err(error) = read(bytes.as_slice(), &ReadOptions::default()) {
            prop_assert!(!error.problem.contains(char::is_control), "{:?}", error);
        }
    }
}

#[test]
fn the_exact_text_of_each_format() {
    let source = "#CXRLE Pos=-1,5 Gen=9\n#N Pair\n#C Two cells.\nx = 13, y = 3, rule = B36/S23\no2$12bo!\n";
    let document = read(source.as_bytes(), &ReadOptions::default()).unwrap();
    assert_eq!(written(&document, Format::Rle), source);
    assert_eq!(
        written(&document, Format::Plaintext),
        "!Name: Pair\n!Rule: B36/S23\n!Position: -1 5\n!Generation: 9\n!Two cells.\nO\n.\n............O\n"
    );
    assert_eq!(
        written(&document, Format::Life106),
        "#Life 1.06\n#D Name: Pair\n#D Generation: 9\n#D Two cells.\n#R B36/S23\n-1 5\n11 7\n"
    );
}

#[test]
fn notes_cannot_turn_into_cells_or_settings() {
    let comments =
        ["Rule: Seeds", "Position: 5 5", "two\n3o!\r1 1", &"é".repeat(30_000)].map(String::from).into();
    let universe = Universe::new(Pattern::from_cells([(0, 0)]), Default::default(), BigUint::ZERO).unwrap();
    let document =
        Document { universe, notes: Notes { name: Some("a\nGeneration: 4".into()), author: None, comments } };
    for format in FORMATS {
        assert_eq!(reread(&document, format).universe, document.universe, "{format:?}");
        assert!(written(&document, format).lines().all(|line| line.len() < 20_000));
    }
}

#[test]
fn an_absurd_picture_is_refused_before_anything_is_written() {
    let document = read("o99999$99999bo!".as_bytes(), &ReadOptions::default()).unwrap();
    let mut output = Vec::new();
    let refusal = write(&document, Format::Plaintext, &mut output);
    assert!(matches!(refusal, Err(WriteError::TooLargeForPlaintext { .. })));
    assert_eq!(output, b"");
}

#[test]
fn a_comment_that_names_a_rule_stays_a_comment() {
    let document = read("x = 1, y = 1\no!\nRule 345/2/4\n".as_bytes(), &ReadOptions::default()).unwrap();
    for format in [Format::Plaintext, Format::Life106] {
        let mut saved = Vec::new();
        write(&document, format, &mut saved).unwrap();
        assert_eq!(read(saved.as_slice(), &ReadOptions::default()).unwrap().universe, document.universe);
    }
}
