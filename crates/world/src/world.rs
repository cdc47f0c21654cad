//! An engine with a past.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use lifeloom_core::{BigUint, Engine, EngineError, Universe, Watcher};
use lifeloom_engines::Settings;

use crate::Edit;
use crate::history::{Checkpoint, History};

/// History's part of the memory limit, and the most that it takes of a large one.
const HISTORY_PERCENT: u64 = 25;
const MAX_HISTORY_BYTES: u64 = 256 << 20;
/// A checkpoint is due after this much stepping, which is then about what a step back costs.
const STEPPING_PER_CHECKPOINT: Duration = Duration::from_millis(20);
/// For a large pattern it is due later, so that stepping takes this many times as long as checkpoints do.
const STEPPING_TO_CHECKPOINT_RATIO: u32 = 12;

/// A universe that can be run, edited, and taken back to any generation that its history still holds.
///
/// Going back keeps later edits, and they happen again when their generation comes.
pub struct World {
    engine: Box<dyn Engine>,
    settings: Settings,
    history: History,
    /// How many of the history's edits have happened.
    edits: usize,
    /// The time spent on stepping since the last checkpoint, and on making that.
    stepping: Duration,
    checkpointing: Duration,
}

impl World {
    /// A world whose history starts with `universe`.
    pub fn new(universe: Universe, settings: &Settings) -> Result<Self, EngineError> {
        let budget = settings.memory.share(HISTORY_PERCENT).bytes().min(MAX_HISTORY_BYTES) as usize;
        let settings = Settings { memory: settings.memory.share(100 - HISTORY_PERCENT), ..settings.clone() };
        Ok(Self {
            engine: settings.start(&universe)?,
            history: History::new(universe, budget),
            settings,
            edits: 0,
            stepping: Duration::ZERO,
            checkpointing: Duration::ZERO,
        })
    }

    /// The present generation, to look at.
    pub fn engine(&self) -> &dyn Engine {
        self.engine.as_ref()
    }

    /// The earliest generation that [`Self::step_back`] can reach.
    pub fn earliest(&self) -> &BigUint {
        self.history.oldest().universe.generation()
    }

    /// About how much memory the history takes.
    pub fn history_bytes(&self) -> usize {
        self.history.bytes()
    }

    /// Stands for the edits that the present holds: equal numbers mean the same edits.
    pub fn revision(&self) -> u64 {
        self.history.revision(self.edits)
    }

    /// Stands for all edits, also those that a step back has left in the future.
    pub fn latest_revision(&self) -> u64 {
        self.history.revision(self.history.len())
    }

    /// Moves on by this many generations, unless `watcher` cancels.
    pub fn advance(&mut self, by: u64, watcher: &mut Watcher) -> Result<(), EngineError> {
        let goal = self.engine.generation() + by;
        let result = self.play_until(&goal, self.history.edits_until(&goal), watcher);
        self.checkpoint_if_due();
        result
    }

    /// Goes back by this many generations, or as far as history reaches. Says whether it moved at all.
    pub fn step_back(&mut self, by: u64) -> Result<bool, EngineError> {
        let available = self.engine.generation() - self.earliest();
        if by == 0 || available == BigUint::ZERO {
            return Ok(false);
        }
        let goal = self.engine.generation() - available.min(by.into());
        self.go_to(&goal, self.history.edits_until(&goal))?;
        Ok(true)
    }

    /// Makes a change, whole or not at all. If it `continues` the last one, undo takes both back together.
    pub fn edit(&mut self, edit: Edit, continues: bool) -> Result<(), EngineError> {
        self.checkpoint_if_due();
        let now = self.engine.generation().clone();
        if let Err(error) = edit.apply(&mut self.engine, &self.settings) {
            if matches!(edit, Edit::Cells { .. }) && !matches!(error, EngineError::Misfit(_)) {
                self.go_to(&now, self.edits)?;
            }
            return Err(error);
        }
        self.history.insert(self.edits, now, edit, continues);
        self.edits += 1;
        if self.history.is_over_budget() {
            self.checkpoint();
        }
        Ok(())
    }

    /// Goes back to just before the last edit, and forgets it. Says whether there was one.
    pub fn undo(&mut self) -> Result<bool, EngineError> {
        let remembered = self.history.oldest().edits..self.edits;
        let starts_stroke =
            |&number: &usize| self.history.entry(number).is_some_and(|entry| !entry.continues);
        let Some(first) = remembered.clone().rfind(starts_stroke).or(remembered.clone().min()) else {
            return Ok(false);
        };
        let generation = self.history.entry(first).expect("it is remembered").generation.clone();
        self.go_to(&generation, first)?;
        self.history.remove(first..remembered.end);
        Ok(true)
    }

    /// Goes to the moment just after the last edit of all, whether that is past or still to come.
    pub fn go_to_last_edit(&mut self) -> Result<(), EngineError> {
        let edits = self.history.len();
        let last = edits.checked_sub(1).and_then(|number| self.history.entry(number));
        let generation = last.map_or(self.earliest(), |entry| &entry.generation).clone();
        self.go_to(&generation, edits)
    }

    /// Recomputes the moment at `generation` when `edits` edits had happened.
    fn go_to(&mut self, generation: &BigUint, edits: usize) -> Result<(), EngineError> {
        let checkpoint = self.history.latest_until(generation, edits);
        self.engine = self.settings.start(&checkpoint.universe)?;
        (self.edits, self.stepping) = (checkpoint.edits, Duration::ZERO);
        self.history.forget_checkpoints_after(self.engine.generation(), self.edits);
        // In halves, which leaves checkpoints close to the goal for the next step back.
        loop {
            let halfway = (self.engine.generation() + generation + 1u32) / 2u32;
            self.play_until(&halfway, edits, &mut |_| ControlFlow::Continue(()))?;
            if halfway == *generation {
                return Ok(());
            }
            self.checkpoint_if_due();
        }
    }

    /// Steps up to `goal`, and on the way applies those of the first `edits` edits that fall due.
    fn play_until(&mut self, goal: &BigUint, edits: usize, watcher: &mut Watcher) -> Result<(), EngineError> {
        loop {
            let next = self
                .history
                .entry(self.edits)
                .filter(|entry| self.edits < edits && entry.generation <= *goal);
            let (start, until) = (Instant::now(), next.map_or(goal, |entry| &entry.generation));
            let result = self.engine.advance_watched(&(until - self.engine.generation()), watcher);
            self.stepping += start.elapsed();
            result?;
            let Some(entry) = next else { return Ok(()) };
            match entry.edit.apply(&mut self.engine, &self.settings) {
                // An edit that was made since, at an earlier generation, has left no room for this one.
                Err(EngineError::Misfit(_)) => {}
                result => result?,
            }
            self.edits += 1;
        }
    }

    fn checkpoint_if_due(&mut self) {
        if self.stepping >= STEPPING_PER_CHECKPOINT.max(self.checkpointing * STEPPING_TO_CHECKPOINT_RATIO) {
            self.checkpoint();
        }
    }

    fn checkpoint(&mut self) {
        let start = Instant::now();
        self.history.keep(Checkpoint { universe: self.engine.snapshot(), edits: self.edits });
        (self.stepping, self.checkpointing) = (Duration::ZERO, start.elapsed());
    }
}
