//! How rules and boards are spelt.

use lifeloom_core::{Fate, Law, Rect, Rule, Topology, Totalistic};

fn canonical(text: &str) -> String {
    text.parse::<Law>().unwrap_or_else(|error| panic!("{text}: {error}")).to_string()
}

#[test]
fn every_spelling_of_life_is_life() {
    let spellings = [
        "B3/S23",
        "b3s23",
        "23/3",
        "S23/B3",
        "s23b3",
        "B3_S23",
        " B3 / S32 ",
        "B3/S2,3",
        "B3/23",
        "23/B3",
        "S23/3",
        "Life",
        "LIFE",
        "conway's life",
        "B3/S23:T0,0",
    ];
    for text in spellings {
        assert_eq!(canonical(text), "B3/S23", "{text}");
    }
}

#[test]
fn short_forms_names_and_boards() {
    for (text, expected) in [
        ("/2", "B2/S"),
        ("B234", "B234/S"),
        ("23/", "B/S23"),
        ("Seeds", "B2/S"),
        ("Day & Night", "B3678/S34678"),
        ("daynight", "B3678/S34678"),
        ("DayAndNight", "B3678/S34678"),
        ("34 Life", "B34/S34"),
        ("2x2:t30", "B36/S125:T30,30"),
        ("23/36:p7, 0", "B36/S23:P7,0"),
    ] {
        assert_eq!(canonical(text), expected);
    }
}

#[test]
fn every_table_survives_being_written_and_read() {
    let fates = [Fate::Deadly, Fate::Fragile, Fate::Perfect, Fate::Flipping];
    let tables = (0..1 << 18).map(|bits: usize| std::array::from_fn(|n| fates[bits >> (2 * n) & 3]));
    let rules: Vec<_> = tables.filter_map(Totalistic::new).collect();
    assert_eq!(rules.len(), 1 << 17);
    for rule in rules {
        assert_eq!(rule.to_string().parse(), Ok(rule));
    }
}

#[test]
fn every_name_leads_to_its_rule() {
    for (name, rule) in Rule::named() {
        assert_eq!(name.parse(), Ok(rule), "{name}");
    }
    assert_eq!("23/36".parse::<Rule>().unwrap().name(), Some("HighLife"));
}

#[test]
fn errors_point_at_the_wrong_part() {
    for (text, part, says) in [
        ("B9/S23", "9", "a cell has 8"),
        ("B3/S2é", "é", "out of place"),
        ("B3/B23", "B", "out of place"),
        ("345/2/4", "/", "out of place"),
        ("B03/S23", "B03/S23", "0 neighbours"),
        ("23", "23", "which counts"),
        ("", "", "which counts"),
        ("HighLyfe", "HighLyfe", "did you mean HighLife?"),
        ("Life:K8*,8", ":K8*,8", "neither a torus nor a plane"),
        ("Life:T8+2,8", ":T8+2,8", "shift"),
        ("Life:T8,", ":T8,", "width and a height"),
        ("Life:T2000000000000000000,1", ":T2000000000000000000,1", "10^18"),
    ] {
        let error = text.parse::<Law>().unwrap_err();
        assert_eq!(&text[error.span.clone()], part);
        assert!(format!("{error} {}", error.help).contains(says), "{text}: {error:?}");
    }
}

#[test]
fn images_agree_with_locate() {
    let window = Rect::new(-9, -7, 20, 16);
    for board in ["T1,1", "T3,4", "T0,5", "T40,2", "P3,4", "P6,0", "P0,0"] {
        let board: Topology = board.parse().unwrap();
        for (x, y) in window.squares(1) {
            let images = board.images(board.area(), Rect::new(x, y, 1, 1));
            let seen: Vec<_> = images.map(|(dx, dy)| (x - dx, y - dy)).collect();
            assert_eq!(seen, Vec::from_iter(board.locate((x, y))), "{board} at {x}, {y}");
        }
    }
}
