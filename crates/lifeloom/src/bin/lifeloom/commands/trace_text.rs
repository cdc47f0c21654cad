//! A trace as text.

use std::io::{self, Write};

use lifeloom::{Motion, Rect, Shape, Trace, grouped};

use crate::failure::Failure;
use crate::report::{counted, described, write_rows};

const GAP: usize = 3;
/// The most characters in all pictures together.
const MAX_DRAWN: i64 = 20_000_000;
/// A list of cells or of recurrences is cut short after this many.
const MAX_LISTED: usize = 12;

pub struct Style {
    /// Of the terminal.
    pub width: usize,
    pub counters: bool,
    pub colour: bool,
}

/// The rows of a window, with `mark` giving each cell's text.
pub fn picture(window: Rect, mark: impl Fn((i64, i64)) -> &'static str) -> Vec<String> {
    (window.top..window.bottom).map(|y| (window.left..window.right).map(|x| mark((x, y))).collect()).collect()
}

impl Style {
    pub fn write(&self, trace: &Trace, shown: &[usize], output: &mut dyn Write) -> Result<(), Failure> {
        let drawn = shown
            .iter()
            .flat_map(|&step| [Some(&trace.steps[step].cells), self.counters.then(|| trace.after(step))]);
        let window = drawn.flatten().fold(Rect::EMPTY, |window, cells| window.union(cells.bounds()));
        let window = if window.is_empty() { Rect::new(0, 0, 1, 1) } else { window };
        if window.width().saturating_mul(window.height()).saturating_mul(shown.len() as i64) > MAX_DRAWN {
            let problem =
                format!("pictures of {} × {} cells are too much to print", window.width(), window.height());
            return Err(Failure::new(
                problem,
                "show fewer generations, use --json, or draw it with `lifeloom run -o FILE.png`",
            ));
        }
        let place =
            format!("({}, {}) to ({}, {})", window.left, window.top, window.right - 1, window.bottom - 1);
        write_rows(output, [("rule", Some(described(&trace.law))), ("window", Some(place))])?;
        if self.counters {
            let [stays, dies, is_born] =
                [(true, true), (true, false), (false, true)].map(|(now, next)| self.mark(now, next));
            writeln!(
                output,
                "{:12}{stays} will stay   {dies} will die (two stacked)   {is_born} will be born",
                "counters"
            )?;
        }
        self.write_pictures(trace, shown, window, output)?;
        write_counts(trace, output)?;
        Ok(write_findings(trace, output)?)
    }

    /// Gardner's game has a black counter on each live cell. Each that will die gets a second on top, and each
    /// cell that will be born gets a white one. Only then are any taken off or exchanged.
    fn mark(&self, is_live: bool, will_be: bool) -> &'static str {
        match (is_live, will_be, self.colour) {
            (true, true, _) => "O",
            (false, false, _) => ".",
            (true, false, false) => "8",
            (true, false, true) => "\x1b[1m8\x1b[0m",
            (false, true, false) => "+",
            (false, true, true) => "\x1b[1;32m+\x1b[0m",
        }
    }

    fn write_pictures(
        &self,
        trace: &Trace,
        shown: &[usize],
        window: Rect,
        output: &mut dyn Write,
    ) -> io::Result<()> {
        let title = |step: usize| match (&trace.first_generation + step, self.counters) {
            (generation, false) => format!("gen {generation}"),
            (generation, true) => format!("{generation} > {}", &generation + 1u32),
        };
        let cells = window.width() as usize;
        let column = shown.iter().map(|&step| title(step).len()).fold(cells, usize::max);
        for steps in shown.chunks(((self.width + GAP) / (column + GAP)).max(1)) {
            let titles: Vec<_> =
                steps.iter().map(|&step| title(step) + &" ".repeat(column - title(step).len())).collect();
            writeln!(output, "\n{}", titles.join(&" ".repeat(GAP)).trim_end())?;
            let draw = |&step: &usize| {
                let now = &trace.steps[step].cells;
                let next = if self.counters { trace.after(step) } else { now };
                picture(window, |cell| self.mark(now.contains(cell), next.contains(cell)))
            };
            let pictures: Vec<_> = steps.iter().map(draw).collect();
            for row in 0..window.height() as usize {
                let rows: Vec<_> = pictures.iter().map(|picture| picture[row].as_str()).collect();
                writeln!(output, "{}", rows.join(&" ".repeat(column - cells + GAP)))?;
            }
        }
        Ok(())
    }
}

fn write_counts(trace: &Trace, output: &mut dyn Write) -> io::Result<()> {
    writeln!(output, "\ngeneration  population  survived  died  born")?;
    for (index, step) in trace.steps.iter().enumerate() {
        write!(output, "{:>10}{:>12}", &trace.first_generation + index, step.cells.len())?;
        if index > 0 {
            write!(output, " {:>9} {:>5} {:>5}", step.survived, step.died, step.born)?;
        }
        writeln!(output)?;
    }
    Ok(())
}

fn write_findings(trace: &Trace, output: &mut dyn Write) -> io::Result<()> {
    let cells = |shape: &Shape| match shape.len() {
        0 => "none".into(),
        count => format!(
            "{}: {}",
            counted(count as u64, "cell"),
            listed(shape.iter().map(|(x, y)| format!("({x}, {y})")), " ")
        ),
    };
    let recurrence = |motion: &Motion| {
        let (dx, dy) = motion.displacement;
        let way = |cells: i64, [less, more]: [&str; 2]| {
            (cells != 0).then(|| format!("{} {}", cells.abs(), if cells < 0 { less } else { more }))
        };
        let ways: Vec<_> =
            [way(dx, ["left", "right"]), way(dy, ["up", "down"])].into_iter().flatten().collect();
        let place = if ways.is_empty() { "in the same place".into() } else { ways.join(" and ") };
        format!("at generation {}, {place}", grouped(&trace.first_generation + motion.period))
    };
    let returns = match trace.recurrences.as_slice() {
        [] => format!("not within {}", counted(trace.steps.len() as u64 - 1, "generation")),
        all => listed(all.iter().map(recurrence), &format!("\n{:19}", "")),
    };
    writeln!(output, "\n{:19}{}", "live throughout", cells(&trace.always_live))?;
    writeln!(output, "{:19}{}", "back after a gap", cells(&trace.returned))?;
    writeln!(output, "{:19}{returns}", "the shape returns")
}

fn listed(mut items: impl Iterator<Item = String>, separator: &str) -> String {
    let mut first: Vec<_> = items.by_ref().take(MAX_LISTED).collect();
    first.extend(
        Some(items.count()).filter(|&more| more > 0).map(|more| format!("and {} more", grouped(more))),
    );
    first.join(separator)
}
