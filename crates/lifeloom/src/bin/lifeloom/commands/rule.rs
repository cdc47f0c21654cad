//! `lifeloom rule`: what a rule does.

use std::io::{self, Write};

use clap::Args;
use lifeloom::{
    Axis, Background, Binary, Edges, Fate, Larger, Lattice, Law, Neighbourhood, Rule, Seams, Square,
    Topology, arrangement, grouped, printable,
};

use crate::failure::Failure;
use crate::report::{Row, write_rows};
use crate::rule_options::{Folders, typed_law};

const FATES: [(Fate, &str, &str); 4] = [
    (Fate::Deadly, "deadly", "every cell dies"),
    (Fate::Fragile, "fragile", "every cell stays as it is"),
    (Fate::Perfect, "perfect", "every cell lives"),
    (Fate::Flipping, "flipping", "live cells die and dead ones are born"),
];
/// A neighbourhood is drawn up to this range.
const LARGEST_DRAWN: i64 = 10;
/// The small pictures that fit in a line.
const PICTURES_ACROSS: usize = 10;

#[derive(Args)]
pub struct Explain {
    /// A rule in any spelling, its name, or its file: B36/S23, HighLife, 345/2/4, Codd.rule
    #[arg(default_value = "Life")]
    rule: String,

    #[command(flatten)]
    folders: Folders,
}

impl Explain {
    pub fn execute(self) -> Result<(), Failure> {
        let (law, output) = (typed_law(&self.rule, &self.folders.beside(None))?, &mut io::stdout().lock());
        let Law { rule, topology } = &law;
        let others: Vec<_> =
            spellings(rule).into_iter().chain(rule.names().skip(1).map(String::from)).collect();
        let rows: [Row; 8] = [
            ("rule", Some(law.to_string())),
            ("name", rule.name().map(String::from)),
            ("also", Some(others.join(", ")).filter(|others| !others.is_empty())),
            ("family", Some(family(rule))),
            ("states", (rule.states() > 2).then(|| rule.states().to_string())),
            ("neighbours", Some(neighbours(rule))),
            ("empty space", background(rule.background())),
            ("board", Some(board(*topology))),
        ];
        write_rows(output, rows)?;

        match rule {
            Rule::Totalistic(fates) => write_lives(&(*fates).into(), output),
            Rule::Binary(live) | Rule::Generations(live, _) | Rule::History(live) => {
                write_lives(live, output)
            }
            Rule::Larger(rule) => write_counts(rule, output),
            Rule::Table(_) => Ok(()),
        }?;
        Ok(write_states(rule, output)?)
    }
}

fn spellings(rule: &Rule) -> Vec<String> {
    let counts = |live: &Binary| live.counts().map(|[birth, survival]| (birth, survival, live.suffix()));
    match rule {
        Rule::Generations(live, states) if let Some((birth, survival, suffix)) = counts(live) => {
            vec![format!("B{birth}/S{survival}/C{states}{suffix}")]
        }
        Rule::Larger(larger) if larger.hrot() != rule.to_string() => vec![larger.hrot().into()],
        _ if let Some((birth, survival, suffix)) = rule.binary().as_ref().and_then(counts) => vec![
            format!("S{survival}/B{birth}{suffix}"),
            format!("{survival}/{birth}{suffix}"),
            format!("b{birth}s{survival}{}", suffix.to_lowercase()),
        ],
        _ => Vec::new(),
    }
}

fn family(rule: &Rule) -> String {
    match rule {
        Rule::Binary(live) if live.counts().is_none() && live.wolfram_number().is_some() => {
            "Wolfram's, in one dimension: each generation is drawn below the one before"
        }
        Rule::Binary(live) if live.counts().is_none() => {
            "MAP: each way in which the neighbours can lie has its own fate"
        }
        Rule::Binary(live) if live.fates().is_none() => {
            "isotropic: where the neighbours lie matters, but not which way is up"
        }
        Rule::Totalistic(_) | Rule::Binary(_) => "totalistic: only the number of live neighbours matters",
        Rule::Generations(..) => "Generations: a cell takes time to die",
        Rule::History(_) => "History: the live cells follow a rule of two states, and leave a trace",
        Rule::Larger(_) => "Larger than Life: a cell counts the live cells in a wide neighbourhood",
        Rule::Table(table) => {
            let from = if table.is_built_in() { "built in" } else { "from a rule file" };
            return format!("a table of transitions, {from}");
        }
    }
    .into()
}

fn neighbours(rule: &Rule) -> String {
    let near = |count: usize| match count {
        8 => "the 8 cells around (Moore)".into(),
        6 => "6 on a grid of hexagons, held as all around but the north-east and the south-west".into(),
        4 => "the 4 cells beside, above and below (von Neumann)".into(),
        count => format!("the {count} cells beside"),
    };
    match rule {
        Rule::Binary(live) if live.counts().is_none() && live.wolfram_number().is_some() => {
            "the 3 cells above".into()
        }
        Rule::Totalistic(_) => near(Neighbourhood::Moore.size() as usize),
        Rule::Binary(live) | Rule::Generations(live, _) | Rule::History(live) => {
            near(live.neighbourhood().size() as usize)
        }
        Rule::Table(table) => near(table.tree().cells().len() - 1),
        Rule::Larger(rule) => {
            let count = rule.weights().flatten().filter(|&&weight| weight != 0).count();
            let cells = match rule.lattice() {
                Lattice::Square => "cells",
                Lattice::Hexagonal => "hexagons",
                Lattice::Triangular => "triangles",
            };
            format!("{} {cells} up to {} away ({})", grouped(count), rule.range(), rule.neighbourhood())
        }
    }
}

fn background(background: Background) -> Option<String> {
    let live = match background {
        Background::Dead => return None,
        Background::Live => "always live",
        Background::Strobing => "live in every odd generation",
    };
    Some(format!("{live}; patterns hold the cells that differ from it"))
}

fn board(board: Topology) -> String {
    let side = |cells: Option<i64>| cells.map_or("∞".into(), |cells| cells.to_string());
    let size = format!("{} × {}", side(board.width()), side(board.height()));
    let edges = |axis| if axis == Axis::X { "top and bottom" } else { "left and right" };
    match board.seams() {
        _ if board == Topology::INFINITE => "the infinite plane".into(),
        _ if board.edges() == Edges::Dead => format!("{size}, with dead cells past the edges"),
        Seams::Straight => format!("{size}, with opposite edges joined"),
        Seams::Shifted(axis, shift) => {
            format!("{size}, a torus whose {} are joined with a shift of {shift}", edges(axis))
        }
        Seams::Klein(axis, is_shifted) => {
            let shift = if is_shifted { " and a shift of 1" } else { "" };
            format!("{size}, a Klein bottle whose {} are joined with a twist{shift}", edges(axis))
        }
        Seams::Cross => format!("{size}, a cross-surface: opposite edges are joined with a twist"),
        Seams::Sphere => {
            format!("{size}, a sphere: the top is joined to the left, and the bottom to the right")
        }
    }
}

/// Which cells are live next, under a rule of range 1.
fn write_lives(live: &Binary, output: &mut dyn Write) -> io::Result<()> {
    if let Some(fates) = live.fates() {
        writeln!(output, "\n{:12}{:19}what happens", "fate", "live neighbours")?;
        for (fate, name, meaning) in FATES {
            let counts: Vec<_> = (0..fates.len())
                .filter(|&count| fates[count] == fate)
                .map(|count| count.to_string())
                .collect();
            writeln!(
                output,
                "{name:12}{:19}{meaning}",
                if counts.is_empty() { "none".into() } else { counts.join(" ") }
            )?;
        }
    } else if live.counts().is_some() {
        for (heading, middle) in [("A dead cell is born", 0), ("A live cell survives", Binary::MIDDLE)] {
            let (mut always, mut pictures) = (Vec::new(), Vec::new());
            for count in 0..=8 {
                let letters = [None].into_iter().chain(('a'..='z').map(Some));
                let ways = letters.filter_map(|letter| {
                    Some((format!("{count}{}", letter.unwrap_or(' ')), arrangement(count, letter)? | middle))
                });
                match ways.partition::<Vec<_>, _>(|way| live.lives(way.1)) {
                    (_, others) if others.is_empty() => always.push(count.to_string()),
                    (ways, _) => pictures.extend(ways),
                }
            }
            let always = (!always.is_empty()).then(|| format!("with any {} neighbours", always.join(" or ")));
            let drawn = (!pictures.is_empty()).then(|| "with these, turned or mirrored in any way:".into());
            let when = always.into_iter().chain(drawn).reduce(|one, other| format!("{one}, and {other}"));
            writeln!(output, "\n{heading} {}", when.unwrap_or("never".into()))?;
            write_pictures(&pictures, output)?;
        }
    } else if live.wolfram_number().is_some() {
        writeln!(output, "\nA live cell stays, and a dead one is born below these:")?;
        let rows = (1..8).rev().map(|above| above << 6).filter(|&square| live.lives(square));
        writeln!(output, "{}", rows.map(|square| picture_row(square, -1)).collect::<Vec<_>>().join("   "))?;
    } else {
        let ways = || (0..=Binary::FULL).filter(|square| square & !live.neighbourhood().cells() == 0);
        let [born, surviving] =
            [0, Binary::MIDDLE].map(|middle| ways().filter(|square| live.lives(square | middle)).count());
        let all = ways().count();
        writeln!(
            output,
            "\nOf the {all} ways, a dead cell is born in {born}, and a live cell survives in {surviving}."
        )?;
    }
    Ok(())
}

fn picture_row(square: Square, dy: i64) -> String {
    [-1, 0, 1].map(|dx| if Binary::is_set(square, dx, dy) { "O" } else { "." }).join(" ")
}

fn write_pictures(pictures: &[(String, Square)], output: &mut dyn Write) -> io::Result<()> {
    for pictures in pictures.chunks(PICTURES_ACROSS) {
        for dy in -2..=1 {
            let part = |(label, square): &(String, Square)| {
                format!("{:8}", if dy < -1 { label.clone() } else { picture_row(*square, dy) })
            };
            writeln!(output, "{}", pictures.iter().map(part).collect::<String>().trim_end())?;
        }
    }
    Ok(())
}

fn write_counts(rule: &Larger, output: &mut dyn Write) -> io::Result<()> {
    let counts = |was_live| {
        let run = |(from, to)| {
            if from == to { grouped(from) } else { format!("{} to {}", grouped(from), grouped(to)) }
        };
        let runs = rule.counts(was_live).iter().map(|counts| run(counts.clone().into_inner()));
        Some(
            runs.reduce(|runs, run| format!("{runs}, {run}"))
                .map_or("never".into(), |runs| format!("with a count of {runs}")),
        )
    };
    let has_weights = rule.weights().flatten().any(|&weight| weight != 0 && weight != 1);
    let counts_itself = rule.weights().nth(rule.range() as usize).is_some_and(|row| row[row.len() / 2] != 0);
    let count = format!(
        "the live cells{}, {} the cell itself",
        if has_weights { ", each times the weight of its place" } else { "" },
        if counts_itself { "with" } else { "without" }
    );
    let has_worth = rule.worth().iter().enumerate().any(|(state, &worth)| worth != u8::from(state == 1));
    let worth = has_worth.then(|| format!("{:?} for a cell in each state", rule.worth()));
    writeln!(output)?;
    write_rows(
        output,
        [("count", Some(count)), ("worth", worth), ("born", counts(false)), ("survives", counts(true))],
    )?;
    if rule.range() <= LARGEST_DRAWN {
        let mark = |&weight: &i16| match (has_weights, weight) {
            (true, _) => format!("{weight:5}"),
            (_, 0) => " .".into(),
            _ => " O".into(),
        };
        writeln!(output)?;
        rule.weights()
            .try_for_each(|row| writeln!(output, "{}", row.iter().map(mark).collect::<String>()))?;
    }
    Ok(())
}

fn write_states(rule: &Rule, output: &mut dyn Write) -> io::Result<()> {
    let last = rule.states() - 1;
    match rule {
        Rule::Generations(..) | Rule::Larger(_) if last > 1 => {
            let dying = if last == 2 {
                "state 2".into()
            } else {
                format!("the states 2 to {last}, one a generation")
            };
            return writeln!(
                output,
                "\nOnly state 1 is live. A cell that dies goes through {dying}, before it can be born again."
            );
        }
        Rule::History(_) => writeln!(
            output,
            "\nThe odd states are live. A mark stays through birth and death, and a wall kills what is beside it."
        )?,
        Rule::Table(_) => {}
        _ => return Ok(()),
    }
    let named: Vec<_> = (0..=last as u8)
        .filter_map(|state| Some(format!("\n{state:<12}{}", printable(rule.state_name(state)?))))
        .collect();
    if named.is_empty() { Ok(()) } else { writeln!(output, "\n{:12}meaning{}", "state", named.concat()) }
}
