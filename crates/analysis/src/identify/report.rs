//! An identity, for people and for programs.

use lifeloom_core::{Universe, counted, grouped};
use serde_json::{Value, json};

use super::{Growth, Identity, Motion, Object, Settled, Tally, Unknown, is_taken_apart};
use crate::catalogue;

/// A label, and what there is to say.
type Row = (&'static str, Option<String>);

impl Identity {
    /// What the catalogue calls `universe`, whose identity this is.
    pub fn name(&self, universe: &Universe) -> Option<&'static str> {
        match self {
            Self::Periodic(object) => object.name,
            _ => catalogue::recognise(universe).map(|entry| entry.name),
        }
    }

    /// Its measures in words, each with a label. A list has a label only on its first line.
    pub fn facts(&self, universe: &Universe) -> Vec<(&'static str, String)> {
        rows(self, is_taken_apart(universe))
            .into_iter()
            .filter_map(|(label, text)| Some((label, text?)))
            .collect()
    }

    /// Its kind, name, rule and measures as a JSON object.
    pub fn to_json(&self, universe: &Universe) -> Value {
        let mut report =
            json!({ "kind": self.kind(), "name": self.name(universe), "rule": universe.law().to_string() });
        for (key, value) in details(self).as_object().into_iter().flatten() {
            report[key] = value.clone();
        }
        report
    }
}

fn details(identity: &Identity) -> Value {
    match identity {
        Identity::Empty => json!({}),
        Identity::Periodic(Object { motion, population, heat, volatility, apgcode, .. }) => json!({
            "period": motion.period,
            "displacement": motion.displacement,
            "speed": motion.speed(),
            "population_range": population,
            "apgcode": apgcode,
            "heat": heat,
            "volatility": volatility,
        }),
        Identity::Growing(Growth { motion, cells_per_period }) => json!({
            "period": motion.period,
            "displacement": motion.displacement,
            "speed": motion.speed(),
            "growth": cells_per_period,
            "apgcode": null,
            "heat": null,
            "volatility": null,
        }),
        Identity::Settled(Settled { lifespan, population, objects }) => {
            let tally = |Tally { apgcode, name, count }: &Tally| json!({ "apgcode": apgcode, "count": count, "name": name });
            let objects = objects.as_ref().map(|objects| objects.iter().map(tally).collect::<Vec<_>>());
            json!({ "lifespan": lifespan, "population": population, "objects": objects })
        }
        Identity::Unknown(Unknown { generations, population }) => {
            json!({ "generations": generations, "population": population })
        }
    }
}

fn rows(identity: &Identity, is_taken_apart: bool) -> Vec<Row> {
    const WHOLE: &str = "with more states, a longer range or strobing, a pattern is not taken apart";
    match identity {
        Identity::Empty => Vec::new(),
        Identity::Periodic(Object { motion, population, heat, volatility, apgcode, .. }) => {
            let range = |(fewest, most): (u64, u64)| {
                if fewest == most {
                    grouped(most)
                } else {
                    format!("{} to {}", grouped(fewest), grouped(most))
                }
            };
            let measures = [
                ("population", population.map(range)),
                ("heat", heat.map(|heat| rounded(heat, 1))),
                ("volatility", volatility.map(|volatility| rounded(volatility, 2))),
                ("apgcode", apgcode.clone()),
            ];
            motion_rows(*motion).into_iter().chain(measures).collect()
        }
        Identity::Growing(Growth { motion, cells_per_period }) => {
            let growth = ("growth", Some(format!("{} cells a period", rounded(*cells_per_period, 1))));
            let basis = ("note", Some("inferred from steady growth and a machine that repeats".into()));
            motion_rows(*motion).into_iter().chain([growth, basis]).collect()
        }
        Identity::Settled(Settled { lifespan, population, objects }) => {
            let mut rows = vec![
                ("lifespan", Some(counted(*lifespan, "generation"))),
                ("population", (*population > 0).then(|| grouped(population))),
                (
                    "objects",
                    objects.is_none().then(|| {
                        format!(
                            "not counted: {}",
                            if is_taken_apart {
                                "they do not all repeat apart from the board"
                            } else {
                                WHOLE
                            }
                        )
                    }),
                ),
            ];
            let objects = objects.as_deref().unwrap_or_default();
            let digits = objects.first().map_or(0, |commonest| grouped(commonest.count).len());
            let width = objects.iter().map(|tally| tally.name.map_or(0, str::len)).max().unwrap_or(0);
            for (index, Tally { apgcode, name, count }) in objects.iter().enumerate() {
                let line =
                    format!("{:>digits$} × {:width$}  {apgcode}", grouped(count), name.unwrap_or_default());
                rows.push((if index == 0 { "objects" } else { "" }, Some(line)));
            }
            rows
        }
        Identity::Unknown(Unknown { generations, population }) => vec![
            ("followed", Some(format!("for {}, and could not tell", counted(*generations, "generation")))),
            ("population", Some(format!("{} by then", grouped(population)))),
            ("note", (!is_taken_apart).then(|| format!("{WHOLE}; only all of it repeating is seen"))),
        ],
    }
}

fn motion_rows(motion: Motion) -> [Row; 3] {
    let (dx, dy) = motion.displacement;
    [
        ("period", Some(grouped(motion.period))),
        ("moves", motion.moves().then(|| format!("({dx}, {dy}) a period"))),
        ("speed", motion.speed()),
    ]
}

/// With halves rounded up, as tables of these measures have them, and with no zeros at the end.
fn rounded(value: f64, places: i32) -> String {
    let scale = 10f64.powi(places);
    ((value * scale).round() / scale).to_string()
}
