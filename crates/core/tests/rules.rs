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
fn each_family_is_written_as_golly_does_and_reads_back() {
    for (text, expected) in [
        ("b03s23", "B03/S23"),
        ("b3/s2-i34q", "B3/S2-i34q"),
        ("B2ceikn/S12", "B2-a/S12"),
        ("B3aceijknqry/S23", "B3/S23"),
        ("34/2h", "B2/S34H"),
        ("b13s012v", "B13/S012V"),
        ("w110", "W110"),
        (
            "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA",
            "B3/S23",
        ),
        ("B2/S345/C4", "345/2/4"),
        ("g4b2s345", "345/2/4"),
        ("23/3/2", "B3/S23"),
        ("brians-brain", "/2/3"),
        ("lifehistory", "LifeHistory"),
        ("HighLifeHistory", "B36/S23History"),
        ("5,34,45,34,58", "R5,C0,M1,S34..58,B34..45,NM"),
        ("r2,c2,s5-9,12,b7-8,nn", "R2,C0,S5-9,12,B7-8,NN"),
        ("wireworld:k8*+1,6", "WireWorld:K8*+1,6"),
        ("Life:s12", "B3/S23:S12"),
    ] {
        assert_eq!(canonical(text), expected);
        assert_eq!(canonical(expected), expected);
    }
}

#[test]
fn every_table_survives_being_written_and_read() {
    let fates = [Fate::Deadly, Fate::Fragile, Fate::Perfect, Fate::Flipping];
    let tables = (0..1 << 18).map(|bits: usize| std::array::from_fn(|n| fates[bits >> (2 * n) & 3]));
    let rules: Vec<_> = tables.filter_map(Totalistic::new).collect();
    assert_eq!(rules.len(), 1 << 17);
    for rule in rules {
        assert_eq!(rule.to_string().parse(), Ok(Rule::Totalistic(rule)));
    }
}

#[test]
fn every_name_leads_to_its_rule() {
    for (name, rule) in Rule::named() {
        assert!(rule.names().any(|known| known == name) || matches!(rule, Rule::Table(_)), "{name}");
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
        ("345/2/400", "400", "2 to 256 states"),
        ("23/03/4", "23/03/4", "0 neighbours"),
        ("B2q/S23", "2q", "2"),
        ("B7/S23H", "7", "a cell has 6"),
        ("W31", "W31", "odd"),
        ("MAPAAAA!A", "!", "base 64"),
        ("R501,C0,S1,B1", "R501", "1 to 500"),
        ("R2,C0,S9-5,B7", "S9-5", "backwards"),
        ("R1,C0,S2-3,B9", "B9", "a cell has 8"),
        ("R2,C0,S5,B7,NZ", "NZ", "not one of"),
        ("B0/S8History", "B0/S8History", "no History form"),
        ("JvN29", "JvN29", "Golly's JvN rules"),
        ("B3/S23Super", "B3/S23Super", "Golly's Super rules"),
        ("LifeInvestigator", "LifeInvestigator", "Golly's Investigator rules"),
        ("Bosco:T9,20", ":T9,20", "twice its range"),
        ("23", "23", "which counts"),
        ("", "", "which counts"),
        ("HighLyfe", "HighLyfe", "did you mean HighLife?"),
        ("Life:X8,8", ":X8,8", "torus"),
        ("Life:T8+2,8+1", ":T8+2,8+1", "shift"),
        ("Life:S8,9", ":S8,9", "sphere"),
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
    for board in [
        "T1,1", "T3,4", "T0,5", "T40,2", "P3,4", "P6,0", "P0,0", "T5+2,3", "T4,6-1", "K4*,3", "K6*+1,3",
        "K5,4*", "C3,4", "S3",
    ] {
        let board: Topology = board.parse().unwrap();
        for (x, y) in window.squares(1) {
            let images = board.images(board.area(), Rect::new(x, y, 1, 1));
            let seen: Vec<_> = images
                .map(|image| image.inverse().rect(Rect::new(x, y, 1, 1)))
                .map(|cell| (cell.left, cell.top))
                .collect();
            assert_eq!(seen, Vec::from_iter(board.locate((x, y))), "{board} at {x}, {y}");
        }
    }
}
