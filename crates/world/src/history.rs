//! A world's past in bounded memory: every edit, and a checkpoint now and then to recompute from.

use std::collections::VecDeque;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;

use lifeloom_core::{BigUint, Universe};
use num_traits::ToPrimitive;

use crate::Edit;

const MAX_CHECKPOINTS: usize = 128;
/// Undo goes back to an edit, so a checkpoint that leads to one is worth this many others.
const WORTH_BEFORE_EDIT: f64 = 1000.0;

/// An edit, and when it was made.
pub(crate) struct Entry {
    pub generation: BigUint,
    pub edit: Edit,
    /// Whether undo takes it back together with the one before, as it does the parts of a stroke.
    pub continues: bool,
    /// A number that is as good as unique to this edit. The sum over some edits stands for just those.
    fingerprint: u64,
}

pub(crate) struct Checkpoint {
    pub universe: Universe,
    /// The number of edits that are in it.
    pub edits: usize,
}

/// Edits are numbered from the world's start, also after the oldest have been forgotten.
pub(crate) struct History {
    /// In the order of time, and never empty. Nothing before the first is remembered.
    checkpoints: Vec<Checkpoint>,
    entries: VecDeque<Entry>,
    entry_bytes: usize,
    /// The sum of the fingerprints of all edits, forgotten ones too.
    revision: u64,
    edits_ever: u64,
    budget: usize,
}

impl History {
    /// `budget` is in bytes. One checkpoint is kept even if it is larger.
    pub fn new(start: Universe, budget: usize) -> Self {
        let checkpoints = vec![Checkpoint { universe: start, edits: 0 }];
        Self { checkpoints, entries: VecDeque::new(), entry_bytes: 0, revision: 0, edits_ever: 0, budget }
    }

    pub fn oldest(&self) -> &Checkpoint {
        &self.checkpoints[0]
    }

    /// The number of edits.
    pub fn len(&self) -> usize {
        self.oldest().edits + self.entries.len()
    }

    pub fn entry(&self, number: usize) -> Option<&Entry> {
        self.entries.get(number.checked_sub(self.oldest().edits)?)
    }

    /// The revision of a world that has had this many edits.
    pub fn revision(&self, edits: usize) -> u64 {
        let later = self.entries.range(edits - self.oldest().edits..);
        later.fold(self.revision, |sum, entry| sum.wrapping_sub(entry.fingerprint))
    }

    /// The number of edits up to and at this generation.
    pub fn edits_until(&self, generation: &BigUint) -> usize {
        self.oldest().edits + self.entries.partition_point(|entry| entry.generation <= *generation)
    }

    pub fn bytes(&self) -> usize {
        self.entry_bytes + self.checkpoints.iter().map(|kept| kept.universe.pattern().bytes()).sum::<usize>()
    }

    /// Adds an edit with this number. There is no checkpoint after it.
    pub fn insert(&mut self, number: usize, generation: BigUint, edit: Edit, continues: bool) {
        self.edits_ever += 1;
        let fingerprint = BuildHasherDefault::<DefaultHasher>::new().hash_one(self.edits_ever);
        self.revision = self.revision.wrapping_add(fingerprint);
        self.entry_bytes += edit.bytes();
        self.entries.insert(number - self.oldest().edits, Entry { generation, edit, continues, fingerprint });
    }

    /// Takes out the edits with these numbers. There is no checkpoint after them.
    pub fn remove(&mut self, numbers: Range<usize>) {
        let first = self.oldest().edits;
        for entry in self.entries.drain(numbers.start - first..numbers.end - first) {
            self.revision = self.revision.wrapping_sub(entry.fingerprint);
            self.entry_bytes -= entry.edit.bytes();
        }
    }

    /// The last checkpoint up to this moment, which is not before the oldest.
    pub fn latest_until(&self, generation: &BigUint, edits: usize) -> &Checkpoint {
        let until = |kept: &&Checkpoint| kept.universe.generation() <= generation && kept.edits <= edits;
        self.checkpoints.iter().rfind(until).unwrap_or(self.oldest())
    }

    /// Forgets the checkpoints after this moment.
    pub fn forget_checkpoints_after(&mut self, generation: &BigUint, edits: usize) {
        self.checkpoints.retain(|kept| kept.universe.generation() <= generation && kept.edits <= edits);
    }

    /// Adds a checkpoint that is later than all others, and forgets what no longer fits.
    pub fn keep(&mut self, checkpoint: Checkpoint) {
        self.checkpoints.push(checkpoint);
        while self.checkpoints.len() > MAX_CHECKPOINTS
            || (self.is_over_budget() && self.checkpoints.len() > 1)
        {
            let edits_are_the_bulk = 2 * self.entry_bytes > self.budget;
            match self.least_useful().filter(|_| !edits_are_the_bulk) {
                Some(index) => drop(self.checkpoints.remove(index)),
                None => self.forget_oldest(),
            }
        }
    }

    pub fn is_over_budget(&self) -> bool {
        self.bytes() > self.budget
    }

    /// The inner checkpoint whose loss leaves the smallest gap for its age. So recent ones stay close together.
    fn least_useful(&self) -> Option<usize> {
        let now = self.checkpoints.last()?.universe.generation();
        let float = |generations: BigUint| generations.to_f64().unwrap_or(f64::MAX);
        let worth = |[before, own, after]: &[Checkpoint; 3]| {
            let gap = float(after.universe.generation() - before.universe.generation());
            let weight = if after.edits > own.edits { WORTH_BEFORE_EDIT } else { 1.0 };
            weight * gap / (1.0 + float(now - own.universe.generation()))
        };
        let worths = (1..).zip(self.checkpoints.array_windows().map(worth));
        worths.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
    }

    fn forget_oldest(&mut self) {
        let count = self.checkpoints[1].edits - self.checkpoints.remove(0).edits;
        self.entry_bytes -= self.entries.drain(..count).map(|entry| entry.edit.bytes()).sum::<usize>();
    }
}
