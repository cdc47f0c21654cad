//! The names of well-known rules.

use super::notation::before_ending;
use super::table::BUILT_IN;
use super::{Rule, RuleError, quoted};
use crate::{closest_name, simplified_name};

/// A rule's usual name comes before its others. Each rule is spelt as [`spelling`] does.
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
    ("AntiLife", "B0123478/S01234678"),
    ("tlife", "B3/S2-i34q"),
    ("Just Friends", "B2-a/S12"),
    ("LeapLife", "B2n3/S23-q"),
    ("Brian's Brain", "/2/3"),
    ("Star Wars", "345/2/4"),
    ("Banners", "2367/3457/5"),
    ("Bloomerang", "234/34678/24"),
    ("Caterpillars", "124567/378/4"),
    ("Fireworks", "2/13/21"),
    ("Frogs", "12/34/3"),
    ("Lava", "12345/45678/8"),
    ("Sticks", "3456/2/6"),
    ("Transers", "345/26/5"),
    ("Bosco's Rule", "R5,C0,M1,S34..58,B34..45,NM"),
    ("Bosco", "R5,C0,M1,S34..58,B34..45,NM"),
    ("Bugs", "R5,C0,M1,S34..58,B34..45,NM"),
    ("Bugsmovie", "R10,C0,M1,S123..212,B123..170,NM"),
    ("Globe", "R8,C0,M0,S163..223,B74..252,NM"),
    ("Majority", "R4,C0,M1,S41..81,B41..81,NM"),
    ("Waffle", "R7,C0,M1,S100..200,B75..170,NM"),
];

/// The families of Golly that are left out, each with the endings of its rules' names.
const UNSUPPORTED: [(&str, &[&str]); 3] =
    [("JvN", &["JvN29", "Nobili32", "Hutton32"]), ("Super", &["Super"]), ("Investigator", &["Investigator"])];

pub(super) fn of(rule: &Rule) -> impl Iterator<Item = &'static str> + use<> {
    let (rule, spelling) = (rule.clone(), rule.to_string());
    let is_meant = move |known: &str| match rule {
        // It keeps the notation that it was given in.
        Rule::Larger(_) => {
            known.starts_with('R') && Rule::from_notation(known).is_ok_and(|known| known == rule)
        }
        // A table may call itself anything.
        Rule::Table(_) => false,
        _ => known == spelling,
    };
    NAMES.iter().filter(move |entry| is_meant(entry.1)).map(|entry| entry.0)
}

pub(super) fn all() -> impl Iterator<Item = (&'static str, Rule)> {
    every_name().filter_map(|name| Some((name, find(name)?)))
}

fn every_name() -> impl Iterator<Item = &'static str> {
    NAMES.iter().map(|entry| entry.0).chain(BUILT_IN.iter().map(|entry| entry.0))
}

fn find(name: &str) -> Option<Rule> {
    let wanted = simplified_name(name);
    let spelt_out = NAMES.iter().find(|entry| simplified_name(entry.0) == wanted);
    let table = || {
        BUILT_IN
            .iter()
            .find(|entry| simplified_name(entry.0) == wanted)
            .map(|entry| Rule::Table(entry.1.clone()))
    };
    spelt_out.map(|entry| Rule::from_notation(entry.1).expect("it is valid")).or_else(table)
}

/// The rule that a text names, or why there is none. It gives nothing for text that looks more like a notation.
pub(super) fn look_up(text: &str) -> Option<Result<Rule, RuleError>> {
    if let Some(rule) = find(text) {
        return Some(Ok(rule));
    }
    if let Some(base) = before_ending(text, "History").and_then(find) {
        return Some(base.with_history(text));
    }
    let refuse = |problem: String, help: String| Some(Err(RuleError { problem, help, span: 0..text.len() }));
    let is_of = |endings: &[&str]| endings.iter().any(|ending| before_ending(text, ending).is_some());
    if let Some((family, _)) = UNSUPPORTED.into_iter().find(|family| is_of(family.1)) {
        let problem = format!("{} is one of Golly's {family} rules, which are not supported", quoted(text));
        return refuse(problem, "run it in Golly, or give the rule as a .rule file".into());
    }
    let start = simplified_name(text).get(..3)?.to_owned();
    let is_word = start.chars().all(char::is_alphabetic) && !text.trim_start().starts_with("MAP");
    if text.contains(['/', ',']) || !is_word {
        return None;
    }
    let help = match closest_name(text, every_name()) {
        Some(name) => format!("did you mean {name}?"),
        None => "write the rule out, as in B3/S23, or give its .rule file or the folder of rules that has it"
            .into(),
    };
    refuse(format!("no rule is called {}", quoted(text)), help)
}
