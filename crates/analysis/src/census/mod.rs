//! Soup search: runs Catagolue's soups until they settle, and counts what they leave.
//!
//! `symmetry` makes a soup, `dish` runs it, and `sieve` names the objects: from its memory of `groups`, by joining
//! those to `pieces`, or else with `identify`. Each thread hands in a [`Census`] for each batch.
//! Merging those gives the same in any order, so nothing depends on the threads.

mod dish;
mod groups;
mod pieces;
mod record;
mod sieve;
mod symmetry;
mod tally;

use std::num::NonZeroUsize;
use std::ops::{ControlFlow, Range};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use lifeloom_core::{EngineError, Law, Rule, Topology};
use lifeloom_engines::{Method, Settings, Threads};

use self::sieve::Sieve;
pub use self::symmetry::{Symmetry, sample_soup};
pub use self::tally::{Census, Finds, Sample};
use crate::identify::has_objects;

/// What a soup counts as if it has neither settled nor been seen to grow steadily. It is Catagolue's word.
pub const UNSETTLED: &str = "PATHOLOGICAL";
const BATCH: u64 = 500;
const WATCHER_GAP: Duration = Duration::from_millis(100);

/// Why a search or a merge was not done.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CensusError {
    /// The rule has no separate objects, or has a board.
    #[error(
        "a census needs the plane, and a rule of two states and range 1 whose empty space does not strobe"
    )]
    Rule,
    /// The seed could not be told from a soup's number, or be typed.
    #[error("a seed is up to 100 letters, digits, hyphens and underscores, and does not end in a digit")]
    Seed,
    /// Two censuses are of different things.
    #[error("one census is of {0}, and the other of {1}")]
    Unlike(String, String),
    /// They would count a soup twice.
    #[error("both censuses have counted the soup {0}")]
    Overlap(String),
    /// A file is not a census that this release reads.
    #[error("{0}")]
    Unreadable(String),
    /// An engine failed, or the watcher cancelled.
    #[error(transparent)]
    Engine(#[from] EngineError),
}

/// Which soups to run, and under which rule.
#[derive(Clone, Debug)]
pub struct Search {
    rule: Rule,
    symmetry: Symmetry,
    seed: String,
}

impl Search {
    /// Soup *n* comes from the seed followed by *n*.
    pub fn new(law: Law, symmetry: Symmetry, seed: &str) -> Result<Self, CensusError> {
        if law.topology != Topology::INFINITE
            || !has_objects(&law.rule)
            || !lifeloom_kernels::Kernel::runs(&law.rule)
        {
            return Err(CensusError::Rule);
        }
        check_seed(seed)?;
        Ok(Self { rule: law.rule, symmetry, seed: seed.into() })
    }

    /// A census of no soups, for [`Self::run`] to add to.
    pub fn empty_census(&self) -> Census {
        Census::new(self.rule.to_string(), self.symmetry)
    }

    /// Adds those of `soups` that `census` does not have yet. `watcher` is shown it several times a second, and may
    /// cancel. After any error it is still a true census, of fewer soups.
    pub fn run(
        &self,
        census: &mut Census,
        soups: Range<u64>,
        settings: &Settings,
        watcher: &mut dyn FnMut(&Census) -> ControlFlow<()>,
    ) -> Result<(), CensusError> {
        census.merge(self.empty_census())?;
        let in_batches = |gap: Range<u64>| {
            gap.clone()
                .step_by(BATCH as usize)
                .map(move |first| first..gap.end.min(first.saturating_add(BATCH)))
        };
        let batches = Mutex::new(census.missing(&self.seed, soups).into_iter().flat_map(in_batches));
        let (stop, threads) = (AtomicBool::new(false), settings.threads.count());
        // The clock plays no part in the tiles' work, so a soup that is handed to them ends the same every time.
        let alone = Settings {
            method: Method::Tiles,
            threads: Threads::at_most(NonZeroUsize::MIN),
            ..settings.clone()
        };
        let (sender, receiver) = mpsc::sync_channel(4 * threads);
        std::thread::scope(|scope| {
            for sender in vec![sender; threads] {
                let (batches, stop, mut sieve) = (&batches, &stop, Sieve::new(self, alone.clone()));
                scope.spawn(move || {
                    let next = || batches.lock().ok()?.next().filter(|_| !stop.load(Ordering::Relaxed));
                    std::iter::from_fn(next).try_for_each(|batch| sender.send(sieve.sift(batch, stop)))
                });
            }
            let mut outcome = Ok(());
            loop {
                match receiver.recv_timeout(WATCHER_GAP) {
                    Ok(batch) => {
                        outcome = outcome.and(batch.map_err(Into::into).and_then(|batch| census.merge(batch)))
                    }
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return outcome,
                }
                if outcome.is_ok() && watcher(census).is_break() {
                    outcome = Err(EngineError::Cancelled.into());
                }
                stop.store(outcome.is_err(), Ordering::Relaxed);
            }
        })
    }
}

/// If a seed could end in a digit, two seeds could have soups in common.
fn check_seed(seed: &str) -> Result<(), CensusError> {
    let is_plain =
        seed.len() <= 100 && seed.bytes().all(|mark| mark.is_ascii_alphanumeric() || b"_-".contains(&mark));
    if is_plain && !seed.ends_with(|mark: char| mark.is_ascii_digit()) {
        Ok(())
    } else {
        Err(CensusError::Seed)
    }
}
