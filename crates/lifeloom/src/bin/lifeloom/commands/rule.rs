//! `lifeloom rule`: what a rule does.

use std::io::{self, Write};

use clap::Args;
use lifeloom::{Edges, Fate, Law, Rule, Topology};

use crate::failure::Failure;
use crate::report::write_rows;
use crate::values;

const FATES: [(Fate, &str, &str); 4] = [
    (Fate::Deadly, "deadly", "every cell dies"),
    (Fate::Fragile, "fragile", "every cell stays as it is"),
    (Fate::Perfect, "perfect", "every cell lives"),
    (Fate::Flipping, "flipping", "live cells die and dead ones are born"),
];

#[derive(Args)]
pub struct Explain {
    /// A rule in any spelling, or its name: B36/S23, 23/36, HighLife
    #[arg(value_parser = values::law, default_value = "Life")]
    rule: Law,
}

impl Explain {
    pub fn execute(self) -> Result<(), Failure> {
        let (Law { rule, topology }, output) = (&self.rule, &mut io::stdout().lock());
        let Rule::Totalistic(table) = rule;
        let (birth, survival) = (table.counts(false), table.counts(true));
        let mut spellings = vec![
            format!("S{survival}/B{birth}"),
            format!("{survival}/{birth}"),
            format!("b{birth}s{survival}"),
        ];
        spellings.extend(rule.names().skip(1).map(String::from));
        let rows = [
            ("rule", Some(self.rule.to_string())),
            ("name", rule.name().map(String::from)),
            ("also", Some(spellings.join(", "))),
            ("board", Some(board(*topology))),
        ];
        write_rows(output, rows)?;

        writeln!(output, "\n{:12}{:19}what happens", "fate", "live neighbours")?;
        for (fate, name, meaning) in FATES {
            let counts: Vec<_> =
                (0..=8).filter(|&count| table.fate(count) == fate).map(|count| count.to_string()).collect();
            writeln!(
                output,
                "{name:12}{:19}{meaning}",
                if counts.is_empty() { "none".into() } else { counts.join(" ") }
            )?;
        }
        Ok(())
    }
}

fn board(board: Topology) -> String {
    let side = |cells: Option<i64>| cells.map_or("∞".into(), |cells| cells.to_string());
    let size = format!("{} × {}", side(board.width()), side(board.height()));
    match board.edges() {
        _ if board == Topology::INFINITE => "the infinite plane".into(),
        Edges::Dead => format!("{size}, with dead cells past the edges"),
        Edges::Joined => format!("{size}, with opposite edges joined"),
    }
}
