//! Things that repeat.

use std::ops::ControlFlow;
use std::sync::LazyLock;

use foldhash::HashMap;
use lifeloom_core::{EngineError, Law, Orientation, Rect, Shape, Watcher};
use lifeloom_engines::Settings;
use lifeloom_formats::apgcode;

use super::{Course, Motion, may_move};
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

    pub fn course(&self) -> Course {
        let (dx, dy) = self.motion.displacement;
        let phases = self.phases.iter().fold(Rect::EMPTY, |all, phase| all.union(phase.bounds()));
        Course { motion: self.motion, reach: phases.union(phases.shifted(-dx, -dy)).grown(1) }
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
    pub fn find(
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
            // What comes back to a later phase first never comes back to the first.
            if phase.is_empty() || phase == phases[phases.len() / 2] || cells > MAX_PHASE_CELLS {
                break;
            }
            phases.push(phase);
        }
        Ok(None)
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
