//! The names of well-known rules.

use super::{Rule, RuleError, quoted};
use crate::{closest_name, simplified_name};

/// A rule's usual name comes before its others.
const NAMES: &[(&str, &str)] = &[
    ("Life", "B3/S23"),
    ("Conway", "B3/S23"),
    ("Conway's Life", "B3/S23"),
    ("Game of Life", "B3/S23"),
    ("Conway's Game of Life", "B3/S23"),
    ("2x2", "B36/S125"),
    ("34 Life", "B34/S34"),
    ("Amoeba", "B357/S1358"),
    ("Anneal", "B4678/S35678"),
    ("Assimilation", "B345/S4567"),
    ("Coagulations", "B378/S235678"),
    ("Coral", "B3/S45678"),
    ("Day & Night", "B3678/S34678"),
    ("Day and Night", "B3678/S34678"),
    ("Diamoeba", "B35678/S5678"),
    ("DotLife", "B3/S023"),
    ("DryLife", "B37/S23"),
    ("EightLife", "B3/S238"),
    ("Flock", "B3/S12"),
    ("Fredkin", "B1357/S02468"),
    ("Gnarl", "B1/S1"),
    ("HighLife", "B36/S23"),
    ("HoneyLife", "B38/S238"),
    ("Life without Death", "B3/S012345678"),
    ("Flakes", "B3/S012345678"),
    ("Live Free or Die", "B2/S0"),
    ("Long Life", "B345/S5"),
    ("LowLife", "B3/S13"),
    ("Maze", "B3/S12345"),
    ("Mazectric", "B3/S1234"),
    ("Morley", "B368/S245"),
    ("Move", "B368/S245"),
    ("Pedestrian Life", "B38/S23"),
    ("Pseudo Life", "B357/S238"),
    ("Replicator", "B1357/S1357"),
    ("Seeds", "B2/S"),
    ("Serviettes", "B234/S"),
    ("Persian Rug", "B234/S"),
    ("Stains", "B3678/S235678"),
    ("Vote", "B5678/S45678"),
    ("Walled Cities", "B45678/S2345"),
];

pub(super) fn all() -> impl Iterator<Item = (&'static str, Rule)> {
    NAMES.iter().map(|(name, table)| (*name, Rule::Totalistic(table.parse().expect("the table is valid"))))
}

pub(super) fn look_up(text: &str) -> Option<Rule> {
    let wanted = simplified_name(text);
    all().find(|(name, _)| simplified_name(name) == wanted).map(|(_, rule)| rule)
}

/// The error for text that was meant as a name, or nothing if it looks more like lists of counts.
pub(super) fn misspelt(text: &str) -> Option<RuleError> {
    let wanted = simplified_name(text);
    if text.contains('/') || !wanted.get(..3)?.chars().all(char::is_alphabetic) {
        return None;
    }
    let help = match closest_name(text, NAMES.iter().map(|entry| entry.0)) {
        Some(name) => format!("did you mean {name}?"),
        None => "only two-state birth/survival rules are supported; write one as in B3/S23".into(),
    };
    Some(RuleError { problem: format!("no rule is called {}", quoted(text)), help, span: 0..text.len() })
}
