//! `lifeloom identify`: what a pattern is.

use std::io::{self, Write};

use clap::Args;
use lifeloom::{
    Growth, Identity, Motion, Object, Settled, Tally, Unknown, catalogue, grouped, is_taken_apart,
};
use serde_json::{Value, json};

use crate::engine_options::EngineOptions;
use crate::failure::Failure;
use crate::input::Input;
use crate::report::{Row, counted, described, write_rows};
use crate::runner::Runner;
use crate::values;

#[derive(Args)]
#[command(group = Input::required())]
pub struct Identify {
    /// Give up after this many generations [default: a million, or ten seconds]
    #[arg(short = 'g', long, value_name = "N", value_parser = values::few_generations)]
    limit: Option<u64>,

    /// Report as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    input: Input,

    #[command(flatten)]
    engine: EngineOptions,
}

impl Identify {
    pub fn execute(self) -> Result<(), Failure> {
        let settings = self.engine.settings();
        let (document, seed) = self.input.load(settings.memory)?;
        let (universe, seed) = (&document.universe, seed.map(|seed| seed.to_string()));
        let identity = Runner::new(settings).identify(universe, self.limit)?;
        let name = match &identity {
            Identity::Periodic(object) => object.name,
            _ => catalogue::recognise(universe).map(|entry| entry.name),
        };

        let output = &mut io::stdout().lock();
        if self.json {
            let mut report = json!({ "kind": identity.kind(), "name": name, "rule": universe.law().to_string(), "seed": seed });
            for (key, value) in details(&identity).as_object().into_iter().flatten() {
                report[key] = value.clone();
            }
            return Ok(writeln!(output, "{report}")?);
        }
        let heading = [
            ("kind", Some(identity.kind().into())),
            ("name", name.map(String::from)),
            ("seed", seed),
            ("rule", Some(described(universe.law()))),
        ];
        Ok(write_rows(output, heading.into_iter().chain(rows(&identity, is_taken_apart(universe))))?)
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
            ("help", Some("look further with --limit".into())),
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
