//! Things that repeat, and their measures.

use std::ops::ControlFlow;
use std::rc::Rc;
use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use lifeloom_core::{EngineError, Law, Orientation, Rule, Shape, Topology, Universe, Watcher};
use lifeloom_engines::Settings;
use lifeloom_formats::apgcode;

use super::{Motion, may_move};
use crate::catalogue;
use crate::evolution::Evolution;

/// The most cells that are kept over all phases of one object.
pub(super) const MAX_PHASE_CELLS: usize = 30_000_000;
/// An object with a longer code than this is *oversized*, and its code gives only its kind.
const MAX_CODE_LENGTH: usize = 1280;

/// A still life, oscillator or spaceship.
#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    /// Its period and displacement.
    pub motion: Motion,
    /// The fewest and the most cells of any phase. This and the next two need every phase, and are nothing if those
    /// have more than 30 million cells in all.
    pub population: Option<(u64, u64)>,
    /// The mean number of cells that change in a generation.
    pub heat: Option<f64>,
    /// Of the cells that are ever live, the share that are not always live.
    pub volatility: Option<f64>,
    /// Catagolue's code. Nothing if the object needs the edges of its board, has too many phases, or is under a rule
    /// whose patterns are not taken apart.
    pub apgcode: Option<String>,
    /// Its name in the catalogue.
    pub name: Option<&'static str>,
}

impl Object {
    pub(super) fn unmeasured(motion: Motion) -> Self {
        Self { motion, population: None, heat: None, volatility: None, apgcode: None, name: None }
    }
}

/// All phases of something that repeats.
pub(super) struct Cycle {
    pub motion: Motion,
    pub phases: Vec<Shape>,
    /// Whether it is the same object when it is turned or mirrored.
    is_isotropic: bool,
}

impl Cycle {
    /// The cells this many generations after the first phase, or before it if that is negative.
    pub fn at(&self, generations: i64) -> Shape {
        let (Motion { period, displacement: (dx, dy) }, t) = (self.motion, generations);
        let laps = t.div_euclid(period as i64);
        self.phases[t.rem_euclid(period as i64) as usize].shifted(laps * dx, laps * dy)
    }

    pub fn apgcode(&self) -> String {
        let prefix = match self.motion {
            motion if motion.moves() => format!("q{}", motion.period),
            Motion { period: 1, .. } => format!("s{}", self.phases[0].len()),
            Motion { period, .. } => format!("p{period}"),
        };
        // A digit holds at most 5 cells, and two digits skip at most 39 columns.
        let may_fit = |phase: &&Shape| {
            let side = phase.bounds().width().max(phase.bounds().height());
            phase.len() <= 5 * MAX_CODE_LENGTH && side <= 20 * MAX_CODE_LENGTH as i64
        };
        let phases: Vec<_> = self.phases.iter().filter(may_fit).collect();
        let ways: Vec<_> = Orientation::all().take(if self.is_isotropic { 8 } else { 1 }).collect();
        match apgcode::canonical(phases.iter().copied(), &ways) {
            code if !phases.is_empty() && code.len() <= MAX_CODE_LENGTH => format!("x{prefix}_{code}"),
            _ => format!("ov_{prefix}"),
        }
    }

    /// How `shape` repeats within `longest` generations, if it does.
    fn find(
        shape: &Shape,
        law: &Law,
        longest: u64,
        settings: &Settings,
        watcher: &mut Watcher,
    ) -> Result<Option<Self>, EngineError> {
        let mut evolution = Evolution::of_shape(shape, law, settings)?;
        let (mut phases, mut cells) = (vec![shape.clone()], 0);
        for period in 1..=longest {
            evolution.advance_watched(1, watcher)?;
            let phase = evolution.shape()?;
            if let Some(displacement) =
                phase.displacement_from(shape).filter(|&by| may_move(law.topology, by))
            {
                return Ok(Some(Self {
                    motion: Motion { period, displacement },
                    phases,
                    is_isotropic: law.rule.is_isotropic(),
                }));
            }
            cells += phase.len();
            if phase.is_empty() || cells > MAX_PHASE_CELLS {
                break;
            }
            phases.push(phase);
        }
        Ok(None)
    }
}

/// Runs experiments under the rule of one pattern, and remembers what they showed.
pub(super) struct Laboratory<'a, 'w> {
    pub start: &'a Universe,
    pub settings: &'a Settings,
    watcher: &'a mut Watcher<'w>,
    /// For each shape, the longest period that was looked for, and what was found.
    known: HashMap<Shape, (u64, Option<Rc<Cycle>>)>,
}

impl<'a, 'w> Laboratory<'a, 'w> {
    pub fn new(start: &'a Universe, settings: &'a Settings, watcher: &'a mut Watcher<'w>) -> Self {
        Self { start, settings, watcher, known: HashMap::default() }
    }

    pub fn watcher(&mut self) -> &mut Watcher<'w> {
        self.watcher
    }

    pub fn rule(&self) -> &Rule {
        &self.start.law().rule
    }

    /// Runs cells on the pattern's own board.
    pub fn evolve(&self, shape: &Shape) -> Result<Evolution, EngineError> {
        Evolution::of_shape(shape, self.start.law(), self.settings)
    }

    /// Runs the pattern again, up to this generation.
    pub fn replay(&mut self, age: u64) -> Result<Evolution, EngineError> {
        let mut evolution = Evolution::new(self.start, self.settings)?;
        evolution.advance_watched(age, self.watcher)?;
        Ok(evolution)
    }

    /// The first generation at which something `holds` that does so for ever after, and is known to at `latest`.
    pub fn first_age_where(
        &mut self,
        mut latest: u64,
        holds: impl Fn(&mut Evolution, &mut Self) -> Result<bool, EngineError>,
    ) -> Result<u64, EngineError> {
        let mut earliest = 0;
        while earliest < latest {
            let middle = u64::midpoint(earliest, latest);
            if holds(&mut self.replay(middle)?, self)? { latest = middle } else { earliest = middle + 1 }
        }
        Ok(latest)
    }

    /// How `shape` repeats when it is alone on the plane, moved so that its bounds start at (0, 0).
    pub fn alone(&mut self, shape: &Shape, longest: u64) -> Result<Option<Rc<Cycle>>, EngineError> {
        let shape = shape.at_origin();
        if let Some((tried, cycle)) = self.known.get(&shape)
            && (cycle.is_some() || *tried >= longest)
        {
            return Ok(cycle.clone());
        }
        let plane = Law { rule: self.rule().clone(), topology: Topology::INFINITE };
        let cycle = Cycle::find(&shape, &plane, longest, self.settings, self.watcher)?.map(Rc::new);
        self.known.insert(shape, (longest, cycle.clone()));
        Ok(cycle)
    }

    /// The apgcode of each part of a cycle that would run the same apart.
    pub fn codes(&mut self, cycle: &Cycle) -> Result<Vec<String>, EngineError> {
        let parts = super::parts::parts(cycle, self.rule());
        let alone = parts
            .iter()
            .filter(|_| parts.len() > 1)
            .map(|part| Ok(self.alone(part, cycle.motion.period)?.map(|part| part.apgcode())));
        let codes = alone.collect::<Result<Option<Vec<_>>, EngineError>>()?;
        Ok(codes.filter(|codes| !codes.is_empty()).unwrap_or_else(|| vec![cycle.apgcode()]))
    }

    /// The name of the object with this code.
    pub fn name(&self, apgcode: &str) -> Option<&'static str> {
        (*self.rule() == Rule::LIFE).then(|| name_in_life(apgcode))?
    }

    /// The whole pattern, with its measures if its phases are few enough.
    pub fn whole_or_motion(&mut self, shape: &Shape, motion: Motion) -> Result<Object, EngineError> {
        let is_small = motion.period.saturating_mul(shape.len() as u64) <= MAX_PHASE_CELLS as u64 / 2;
        let measured = if is_small { self.whole(shape, motion.period)? } else { None };
        Ok(measured.unwrap_or(Object::unmeasured(motion)))
    }

    /// The measures of the whole pattern, which is known to repeat within `longest` generations.
    pub fn whole(&mut self, shape: &Shape, longest: u64) -> Result<Option<Object>, EngineError> {
        let law = self.start.law();
        let Some(cycle) = Cycle::find(shape, law, longest, self.settings, self.watcher)? else {
            return Ok(None);
        };
        let (motion, phases) = (cycle.motion, &cycle.phases);
        let needs_no_edges = law.topology == Topology::INFINITE
            || self.alone(shape, motion.period)?.is_some_and(|alone| alone.motion == motion);
        let apgcode = needs_no_edges.then(|| cycle.apgcode());

        let changes = |(phase, next): (&Shape, Shape)| {
            phase.len() + next.len() - 2 * next.iter().filter(|&cell| phase.contains(cell)).count()
        };
        let changes: usize = phases.iter().zip((1..).map(|t| cycle.at(t))).map(changes).sum();
        let ever: HashSet<_> = phases.iter().flat_map(Shape::iter).collect();
        let always =
            phases.iter().fold(shape.clone(), |always, phase| always.filtered(|cell| phase.contains(cell)));
        let populations = || phases.iter().map(|phase| phase.len() as u64);
        Ok(Some(Object {
            motion,
            population: populations().min().zip(populations().max()),
            heat: Some(changes as f64 / motion.period as f64),
            volatility: Some(if motion.moves() {
                1.0
            } else {
                1.0 - always.len() as f64 / ever.len() as f64
            }),
            name: apgcode.as_deref().and_then(|code| self.name(code)),
            apgcode,
        }))
    }
}

/// What the catalogue calls the object with this code.
pub(crate) fn name_in_life(apgcode: &str) -> Option<&'static str> {
    static NAMES: LazyLock<HashMap<String, &str>> = LazyLock::new(|| {
        let periodic = catalogue::entries()
            .iter()
            .filter(|entry| ["still life", "oscillator", "spaceship"].contains(&entry.kind));
        let code = |entry: &catalogue::Entry| {
            let cycle = Cycle::find(
                &entry.shape(),
                &Law::default(),
                entry.generations,
                &Settings::default(),
                &mut |_| ControlFlow::Continue(()),
            );
            Some((cycle.ok()??.apgcode(), entry.name))
        };
        periodic.filter_map(code).collect()
    });
    NAMES.get(apgcode).copied()
}
