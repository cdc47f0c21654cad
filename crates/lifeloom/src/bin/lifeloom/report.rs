//! What a run came to, for people and for programs.

use std::io::{self, Write};
use std::time::Duration;

pub use lifeloom::counted;
use lifeloom::{BigUint, Bounds, Engine, Law, Universe, grouped, printable};
use serde_json::json;

/// The state of a pattern in a few numbers.
pub struct Measures {
    law: Law,
    generation: BigUint,
    population: BigUint,
    bounds: Option<Bounds>,
}

impl Measures {
    pub fn of_universe(universe: &Universe) -> Self {
        let (law, generation) = (universe.law().clone(), universe.generation().clone());
        Self {
            law,
            generation,
            population: universe.pattern().population(),
            bounds: universe.pattern().bounds(),
        }
    }

    pub fn of_engine(engine: &dyn Engine) -> Self {
        let (law, generation) = (engine.law().clone(), engine.generation().clone());
        Self { law, generation, population: engine.population(), bounds: engine.bounds() }
    }
}

pub struct Report {
    pub name: Option<String>,
    /// Of a soup.
    pub seed: Option<u64>,
    pub measures: Measures,
    /// The engine that was in use at the end, and how long stepping took.
    pub stepping: Option<(&'static str, Duration)>,
}

impl Report {
    /// Numbers that can pass 2^53 are strings.
    pub fn write_json(&self, output: &mut dyn Write) -> io::Result<()> {
        let Measures { law, generation, population, bounds } = &self.measures;
        let bounds = bounds.as_ref().map(|Bounds { left, top, right, bottom }| {
            let [left, top, right, bottom] = [left, top, right, bottom].map(ToString::to_string);
            json!({ "left": left, "top": top, "right": right, "bottom": bottom })
        });
        let report = json!({
            "rule": law.to_string(),
            "generation": generation.to_string(),
            "population": population.to_string(),
            "bounds": bounds,
            "name": self.name,
            "seed": self.seed.map(|seed| seed.to_string()),
            "engine": self.stepping.map(|(engine, _)| engine),
            "seconds": self.stepping.map_or(0.0, |(_, time)| time.as_secs_f64()),
        });
        writeln!(output, "{report}")
    }

    pub fn write_summary(&self, output: &mut dyn Write) -> io::Result<()> {
        let Measures { law, generation, population, bounds } = &self.measures;
        let bounds = bounds.as_ref().map(|bounds| {
            let (width, height) = (grouped(bounds.width()), grouped(bounds.height()));
            format!("{width} × {height}, from {} to {}", bounds.top_left(), bounds.bottom_right())
        });
        let rows = [
            ("name", self.name.clone()),
            ("seed", self.seed.map(|seed| seed.to_string())),
            ("rule", Some(described(law))),
            ("generation", Some(grouped(generation))),
            ("population", Some(grouped(population))),
            ("bounds", bounds),
            ("time", self.stepping.map(|(engine, time)| format!("{time:.1?} ({engine})"))),
        ];
        write_rows(output, rows)
    }
}

/// A label, and its value if there is one.
pub type Row = (&'static str, Option<String>);

/// Writes each row that has a value on a line.
pub fn write_rows(output: &mut dyn Write, rows: impl IntoIterator<Item = Row>) -> io::Result<()> {
    let lines =
        rows.into_iter().filter_map(|(label, value)| Some(format!("{label:<12}{}\n", printable(&value?))));
    output.write_all(lines.collect::<String>().as_bytes())
}

/// A rule and board, with the rule's name if it has one.
pub fn described(law: &Law) -> String {
    law.rule.name().map_or(law.to_string(), |name| format!("{law} ({name})"))
}
