//! What can be found out about some of a room's cells, and made of them. It works on a copy, and changes nothing.

use std::io;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use lifeloom_analysis::{Limit, Trace, identify};
use lifeloom_core::{Binary, Bounds, Engine, Law, Memory, Point, Rect, Rule, Topology, Universe};
use lifeloom_engines::Settings;
use lifeloom_formats::picture::{self, Layout};
use lifeloom_formats::{Document, Format, WriteError};

use crate::cells::{Reader, dots};
use crate::protocol::{Film, Finding, Forecast, Prospect};
use crate::refusal::Refusal;
use crate::room::engine_settings;

/// The time that one request gets.
const PATIENCE: Duration = Duration::from_secs(5);
const MAX_LISTED_CELLS: u32 = 10_000_000;
const MAX_PLAINTEXT_AREA: u32 = 64 << 20;
const MAX_STEPS: u32 = 300;
const MAX_TRACED_CELLS: u32 = 2000;
const MAX_FORECAST_SIDE: i64 = 256;

/// One generation of a room, and the part of it that is meant.
pub(crate) struct Specimen {
    pub whole: Document,
    pub area: Option<Rect>,
    pub memory: Memory,
}

impl Specimen {
    /// The cells that are meant. A part is taken off its board, since its neighbours there are left behind too.
    pub fn cells(&self) -> Universe {
        self.area.map_or_else(|| self.whole.universe.clone(), |area| self.part(area))
    }

    fn part(&self, area: Rect) -> Universe {
        let whole = &self.whole.universe;
        let law = Law { topology: Topology::INFINITE, ..whole.law().clone() };
        Universe::new(whole.pattern().within(&bounds(area)), law, whole.generation().clone())
            .expect("the plane has room for it")
    }

    fn start(&self, universe: &Universe) -> Result<Box<dyn Engine>, Refusal> {
        engine_settings(self.memory).start(universe).map_err(Refusal::invalid)
    }

    pub fn identify(&self) -> Result<Finding, Refusal> {
        let (cells, limit) = (self.cells(), Limit { time: PATIENCE, ..Limit::default() });
        let identity =
            identify(&cells, limit, &engine_settings(self.memory), &mut |_| ControlFlow::Continue(()))
                .map_err(Refusal::invalid)?;
        Ok(Finding {
            kind: identity.kind().into(),
            name: identity.name(&cells).map(String::from),
            facts: identity.facts(&cells).into_iter().map(|(label, text)| [label.into(), text]).collect(),
        })
    }

    pub fn trace(&self, steps: u32) -> Result<Film, Refusal> {
        let cells = self.cells();
        let is_small = |all: Bounds| all.width().max(all.height()) <= MAX_TRACED_CELLS.into();
        if steps > 60
            || cells.pattern().population() > MAX_TRACED_CELLS.into()
            || !cells.pattern().bounds().is_none_or(is_small)
        {
            let why = format!(
                "a trace follows up to {MAX_TRACED_CELLS} cells, as far apart, for up to 60 generations; select fewer"
            );
            return Err(Refusal::invalid(why));
        }
        film(&cells, steps, &engine_settings(self.memory))
    }

    pub fn forecast(&self) -> Result<Forecast, Refusal> {
        let area = self.area.filter(|area| area.width().max(area.height()) <= MAX_FORECAST_SIDE);
        let area = area.ok_or_else(|| {
            Refusal::invalid(format_args!(
                "a forecast needs an area of up to {MAX_FORECAST_SIDE} cells a side"
            ))
        })?;
        let Law { rule, topology } = self.whole.universe.law();
        let start = if *topology == Topology::INFINITE {
            self.part(area.grown(rule.range()))
        } else {
            self.whole.universe.clone()
        };
        let mut engine = self.start(&start)?;
        let inside = |engine: &dyn Engine| -> foldhash::HashMap<_, _> {
            dots(&engine.snapshot().pattern().within(&bounds(area)))
                .into_iter()
                .map(|(x, y, state)| ((x, y), state))
                .collect()
        };
        // The rim may lie across a seam of the board.
        let mut now = inside(engine.as_ref());
        let shown = area.intersection(topology.area());
        let rim = shown.grown(1).squares(1).filter(|&(x, y)| !shown.contains(Rect::new(x, y, 1, 1)));
        let mut reader = Reader::new(engine.as_ref());
        now.extend(rim.filter_map(|cell| Some((cell, reader.state(topology.locate(cell)?)))));
        engine.advance(1).map_err(Refusal::invalid)?;
        let next = inside(engine.as_ref());

        let prospect = |(x, y): (i64, i64)| {
            let seen = |dx, dy| now.get(&(x + dx, y + dy)).copied().unwrap_or(0);
            let (now, next, neighbours) =
                (seen(0, 0), next.get(&(x, y)).copied().unwrap_or(0), live_neighbours(rule, seen));
            let at = [(x - area.left) as u32, (y - area.top) as u32];
            (now > 0 || next > 0 || neighbours > Some(0)).then_some(Prospect { at, now, next, neighbours })
        };
        Ok(Forecast {
            generation: start.generation().to_string(),
            cells: shown.squares(1).filter_map(prospect).collect(),
        })
    }

    /// A file with this ending, and its media type. Without an ending it is RLE, unless that would be too long.
    pub fn file(&self, ending: Option<&str>, steps: u32) -> Result<(&'static str, Vec<u8>), Refusal> {
        let (universe, mut file) = (self.cells(), Vec::new());
        let is_listed =
            universe.pattern().population() < MAX_LISTED_CELLS.into() && universe.pattern().is_walkable();
        let ending = ending.unwrap_or(if is_listed { "rle" } else { "mc" });
        let Some(format) = Format::from_ending(ending) else { return self.picture(&universe, ending, steps) };
        let is_too_wide = |all: Bounds| {
            format == Format::Plaintext && all.width() * all.height() > MAX_PLAINTEXT_AREA.into()
        };
        if (!is_listed && format != Format::Macrocell) || universe.pattern().bounds().is_some_and(is_too_wide)
        {
            return Err(Refusal::invalid(
                "the pattern is too large for this format; select a part, or download it as macrocell",
            ));
        }
        let notes = self.area.map_or(self.whole.notes.clone(), |_| Default::default());
        let refused = |error: WriteError| Refusal::invalid(format_args!("{error}; choose macrocell"));
        lifeloom_formats::write(&Document { universe, notes }, format, &mut file).map_err(refused)?;
        Ok(("text/plain; charset=utf-8", file))
    }

    fn picture(
        &self,
        universe: &Universe,
        ending: &str,
        steps: u32,
    ) -> Result<(&'static str, Vec<u8>), Refusal> {
        let (media, write): (_, fn(&_, &_, &mut dyn io::Write) -> _) = match ending {
            "png" => ("image/png", picture::write_png),
            "svg" => ("image/svg+xml", picture::write_svg),
            "gif" => return Ok(("image/gif", self.animation(universe, steps)?)),
            _ => return Err(Refusal::invalid("the formats are rle, mc, cells, lif, png, svg and gif")),
        };
        let (layout, mut file) =
            (Layout::fitting(universe.pattern().bounds(), universe.law(), ending == "svg"), Vec::new());
        write(&layout, &self.start(universe)?.render(&layout.viewport), &mut file)
            .expect("it goes to memory");
        Ok((media, file))
    }

    fn animation(&self, universe: &Universe, steps: u32) -> Result<Vec<u8>, Refusal> {
        if steps > MAX_STEPS {
            return Err(Refusal::invalid(format_args!("a GIF shows up to {MAX_STEPS} generations")));
        }
        let began = Instant::now();
        let mut tour = |visit: &mut dyn FnMut(&dyn Engine) -> io::Result<()>| {
            let mut engine = engine_settings(self.memory).start(universe).map_err(io::Error::other)?;
            for _ in 0..steps.max(1) {
                visit(engine.as_ref())?;
                engine.advance(1).map_err(io::Error::other)?;
                if began.elapsed() > PATIENCE {
                    let why = "that GIF takes too long to make; select less, or ask for fewer generations";
                    return Err(io::Error::other(why));
                }
            }
            Ok(())
        };
        let (lay_out, mut file) = (|window| Ok(Layout::fitting(window, universe.law(), true)), Vec::new());
        picture::write_gif(&mut tour, lay_out, &mut file).map_err(Refusal::invalid)?;
        Ok(file)
    }
}

/// The next generations of a small pattern.
pub(crate) fn film(cells: &Universe, steps: u32, settings: &Settings) -> Result<Film, Refusal> {
    let trace = Trace::new(&cells.in_small_numbers(), steps.into(), settings).map_err(Refusal::invalid)?;
    let first = trace.steps[0].cells.bounds();
    let frame = |step: &lifeloom_analysis::Step| {
        step.cells.iter().map(|(x, y)| [(x - first.left) as i32, (y - first.top) as i32]).collect()
    };
    let recurrence = trace
        .recurrences
        .first()
        .map(|motion| [motion.period as i32, motion.displacement.0 as i32, motion.displacement.1 as i32]);
    Ok(Film { frames: trace.steps.iter().map(frame).collect(), recurrence })
}

fn bounds(area: Rect) -> Bounds {
    area.bounds_from(&Point::default()).expect("an area is not empty")
}

fn live_neighbours(rule: &Rule, seen: impl Fn(i64, i64) -> u8) -> Option<u8> {
    let (live, square) = match rule {
        Rule::History(live) => (*live, Binary::square(|dx, dy| seen(dx, dy) % 2 == 1)),
        Rule::Generations(live, _) => (*live, Binary::square(|dx, dy| seen(dx, dy) == 1)),
        _ => (rule.binary().filter(|live| !live.lives(0))?, Binary::square(|dx, dy| seen(dx, dy) == 1)),
    };
    Some((square & live.neighbourhood().cells()).count_ones() as u8)
}
