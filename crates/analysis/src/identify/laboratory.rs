//! Experiments on parts of a pattern, which every kind of inquiry makes.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use lifeloom_core::{EngineError, Law, Rule, Shape, Topology, Universe, Watcher};
use lifeloom_engines::Settings;

use super::Motion;
use super::object::{Cycle, MAX_PHASE_CELLS, Object, name_in_life};
use crate::evolution::Evolution;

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
