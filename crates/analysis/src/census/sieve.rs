//! One thread's work: it runs soups, and names and counts what they leave.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicBool, Ordering};

use lifeloom_core::{BigUint, EngineError, Law, Universe};
use lifeloom_engines::Settings;
use lifeloom_kernels::Kernel;

use super::dish::{Dish, Outcome, ROUND};
use super::groups::{Groups, Kind};
use super::pieces::objects_among;
use super::{Census, Finds, Sample, Search, UNSETTLED};
use crate::identify::{Identity, Limit, ending};

/// What the dish cannot finish is followed this far.
const PATIENCE: Limit = Limit { period: 0, population: 60_000, ..Limit::generations(60_000) };
/// Objects of longer periods are left to `identify`, since the parts of a puffer would each be run this long in vain.
const LONGEST_PERIOD: u64 = 192;
/// The memory of groups is emptied at this many, so that it does not grow with the search.
const MOST_GROUPS: usize = 100_000;

pub(super) struct Sieve<'a> {
    search: &'a Search,
    law: Law,
    settings: Settings,
    dish: Dish,
    groups: Groups,
    /// Of the present batch, by kind: the count, and the first soups.
    finds: Vec<(u64, Vec<u64>)>,
}

impl<'a> Sieve<'a> {
    pub fn new(search: &'a Search, settings: Settings) -> Self {
        let kernel =
            Kernel::new(&search.rule, settings.instructions).expect("the search has checked its rule");
        let law = Law { rule: search.rule.clone(), ..Law::default() };
        let groups = Groups::new(law.clone(), settings.clone());
        Self { search, law, settings, dish: Dish::new(kernel), groups, finds: Vec::new() }
    }

    /// The census of these soups or, once `stop` is set, of the first of them.
    pub fn sift(&mut self, soups: Range<u64>, stop: &AtomicBool) -> Result<Census, EngineError> {
        if self.groups.len() > MOST_GROUPS {
            self.groups = Groups::new(self.law.clone(), self.settings.clone());
            self.finds.clear();
        }
        let (mut census, mut kinds, mut end) = (self.search.empty_census(), Vec::new(), soups.start);
        let search = self.search;
        let sample = |number| Sample { seed: search.seed.clone(), number };
        for soup in soups.clone().take_while(|_| !stop.load(Ordering::Relaxed)) {
            match self.settle(&format!("{}{soup}", search.seed), &mut kinds, stop) {
                Err(EngineError::Cancelled) => break,
                Ok(Some(lifespan)) if census.is_long_lived(lifespan) => {
                    census.add_long_lived(lifespan, sample(soup))
                }
                outcome => drop(outcome?),
            }
            for &kind in &kinds {
                if kind >= self.finds.len() {
                    self.finds.resize(kind + 1, Default::default());
                }
                let (count, samples) = &mut self.finds[kind];
                *count += 1;
                if samples.len() < Finds::MOST_SAMPLES && samples.last() != Some(&soup) {
                    samples.push(soup);
                }
            }
            end = soup + 1;
        }
        for (kind, (count, samples)) in self.finds.iter_mut().enumerate().filter(|(_, finds)| finds.0 > 0) {
            let finds =
                Finds { count: std::mem::take(count), samples: samples.drain(..).map(sample).collect() };
            census.objects.insert(self.groups.apgcode(kind).into(), finds);
        }
        census.mark_counted(&search.seed, soups.start..end);
        Ok(census)
    }

    /// Lists what a soup leaves in `kinds`, and gives about how long it took to settle, if it did.
    fn settle(
        &mut self,
        text: &str,
        kinds: &mut Vec<Kind>,
        stop: &AtomicBool,
    ) -> Result<Option<u64>, EngineError> {
        kinds.clear();
        let longest = match self.dish.run(self.search.symmetry, text) {
            Outcome::Asleep if self.name_groups(kinds) => return Ok(Some(self.dish.busy_until as u64)),
            Outcome::Asleep => {
                kinds.clear();
                self.dish.run(self.search.symmetry, text);
                Some(ROUND as u64)
            }
            Outcome::Familiar(period) => Some(period.min(LONGEST_PERIOD)),
            Outcome::Unfinished => None,
        };
        let loose = self.dish.take_groups();
        if let Some(objects) = longest.and_then(|longest| objects_among(loose, longest, &mut self.groups)) {
            *kinds = objects;
            return Ok(Some(self.dish.busy_until as u64));
        }
        // A machine is recognised by how far it has come from its start, so the soup is begun again.
        let soup = Universe::new(self.search.symmetry.soup(text).pattern(), self.law.clone(), BigUint::ZERO)?;
        let mut watcher = |_: &BigUint| {
            if stop.load(Ordering::Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let (codes, lifespan) = match ending(&soup, PATIENCE, &self.settings, &mut watcher)? {
            Identity::Empty => (Vec::new(), Some(0)),
            Identity::Settled(settled) => {
                let tallies = settled.objects.into_iter().flatten();
                (
                    tallies.flat_map(|tally| vec![tally.apgcode; tally.count as usize]).collect(),
                    Some(settled.lifespan),
                )
            }
            Identity::Growing(growth) => {
                let period = growth.motion.period;
                (vec![format!("yl{period}_{}", growth.cells_per_period.round())], None)
            }
            Identity::Periodic(_) | Identity::Unknown(_) => (vec![UNSETTLED.into()], None),
        };
        kinds.extend(codes.into_iter().map(|code| self.groups.kind_of(code)));
        Ok(lifespan)
    }

    /// Empties the dish, and says whether each group in it repeats alone.
    fn name_groups(&mut self, kinds: &mut Vec<Kind>) -> bool {
        let mut is_named = true;
        self.dish.harvest(|_, group| match self.groups.fate(group, ROUND as u64) {
            Some((_, objects)) => kinds.extend(objects),
            None => is_named = false,
        });
        is_named
    }
}
