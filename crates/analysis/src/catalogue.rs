//! Classic patterns of Conway's Life, by name.
//!
//! Discoverers and years follow Stephen Silver's Life Lexicon, and are left out where it gives none.

use std::sync::LazyLock;

use lifeloom_core::{Orientation, Point, Rule, Shape, Universe, closest_name, simplified_name};
use lifeloom_formats::{Document, Notes, ReadOptions};

/// No entry has more cells than this.
const MOST_CELLS: u32 = 1000;

/// One pattern of the catalogue.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Its usual name.
    pub name: &'static str,
    /// What else it is called.
    pub other_names: Vec<&'static str>,
    /// What [`Identity::kind`](crate::Identity::kind) says of it.
    pub kind: &'static str,
    /// Its period or, if it dies or settles, its lifespan.
    pub generations: u64,
    /// Who found it.
    pub discoverer: Option<&'static str>,
    /// When.
    pub year: Option<u16>,
    rle: &'static str,
}

static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let rows = include_str!("catalogue.tsv").lines().skip(1);
    rows.map(|row| Entry::parse(row).expect("the catalogue is well formed")).collect()
});

/// Every entry, from still lifes to methuselahs.
pub fn entries() -> &'static [Entry] {
    &ENTRIES
}

/// The entry with this name, whatever its letter case, spaces and punctuation.
pub fn find(name: &str) -> Option<&'static Entry> {
    let wanted = simplified_name(name);
    entries().iter().find(|entry| entry.names().any(|name| simplified_name(name) == wanted))
}

/// The entries that have every word of `query` in a name, or in their description, discoverer or year.
pub fn search(query: &str) -> Vec<&'static Entry> {
    let matches = |entry: &&Entry| {
        let facts = entry.names().map(String::from).chain([entry.description(), entry.credit()]);
        let is_methuselah = ["dies", "settles"].contains(&entry.kind);
        let facts: Vec<_> = facts
            .chain(is_methuselah.then(|| "methuselahs".into()))
            .map(|fact| simplified_name(&fact))
            .collect();
        query
            .split_whitespace()
            .map(simplified_name)
            .all(|word| facts.iter().any(|fact| fact.contains(&word)))
    };
    let mut found: Vec<_> = entries().iter().filter(matches).collect();
    let exact = find(query).map(|entry| entry.name);
    found.sort_by_key(|entry| Some(entry.name) != exact);
    found
}

/// The entry that has just these cells, in any place and orientation.
pub fn recognise(universe: &Universe) -> Option<&'static Entry> {
    let pattern = universe.pattern();
    let could_be = universe.law().rule == Rule::LIFE && pattern.population() <= MOST_CELLS.into();
    let shape = could_be.then(|| pattern.shape_from(pattern.origin()))??;
    let ways: Vec<_> = Orientation::all().map(|way| shape.oriented(way)).collect();
    entries().iter().find(|entry| ways.contains(&entry.shape()))
}

/// The name that `typed` was probably meant to be.
pub fn suggestion(typed: &str) -> Option<&'static str> {
    closest_name(typed, entries().iter().flat_map(Entry::names))
}

impl Entry {
    /// The pattern, with its name and discoverer.
    pub fn document(&self) -> Document {
        let notes = Notes {
            name: Some(self.name.into()),
            author: self.discoverer.map(String::from),
            comments: vec![],
        };
        let read = lifeloom_formats::read(self.rle.as_bytes(), &ReadOptions::default());
        Document { notes, ..read.expect("the catalogue is well formed") }
    }

    /// The cells, with their bounds starting at (0, 0).
    pub fn shape(&self) -> Shape {
        self.document().universe.pattern().shape_from(&Point::default()).expect("it is small").at_origin()
    }

    /// What it is, in a few words.
    pub fn description(&self) -> String {
        match self.kind {
            "still life" => self.kind.into(),
            "dies" | "settles" => format!("{} at {}", self.kind, self.generations),
            kind => format!("{kind}, period {}", self.generations),
        }
    }

    /// Who found it and when, as far as that is known.
    pub fn credit(&self) -> String {
        let known =
            self.discoverer.map(String::from).into_iter().chain(self.year.map(|year| year.to_string()));
        known.collect::<Vec<_>>().join(", ")
    }

    fn names(&self) -> impl Iterator<Item = &'static str> {
        std::iter::once(self.name).chain(self.other_names.iter().copied())
    }

    fn parse(row: &'static str) -> Option<Self> {
        let [name, others, kind, generations, discoverer, year, rle] =
            row.split('\t').collect::<Vec<_>>().try_into().ok()?;
        Some(Self {
            name,
            other_names: others.split_terminator(", ").collect(),
            kind,
            generations: generations.parse().ok()?,
            discoverer: Some(discoverer).filter(|name| !name.is_empty()),
            year: year.parse().ok(),
            rle,
        })
    }
}
