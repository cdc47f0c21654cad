//! One thread's work: it runs soups, and names and counts what they leave.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicBool, Ordering};

use indexmap::IndexMap;
use lifeloom_core::{BigUint, EngineError, Law, Shape, Universe};
use lifeloom_engines::Settings;
use lifeloom_kernels::Kernel;

use super::dish::{Dish, ROUND};
use super::groups::Groups;
use super::{Census, Finds, Sample, Search, UNSETTLED};
use crate::identify::{Identity, Limit, ending, objects_in};

/// What the dish cannot finish is followed this much further.
const PATIENCE: Limit = Limit { period: 0, population: 60_000, ..Limit::generations(60_000) };
/// The memory of groups is emptied at this many, so that it does not grow with the search.
const MOST_GROUPS: usize = 100_000;

/// A place in [`Sieve::finds`].
type Kind = usize;

pub(super) struct Sieve<'a> {
    search: &'a Search,
    law: Law,
    settings: Settings,
    dish: Dish,
    groups: Groups,
    /// Of the present batch, by apgcode: the count, and the first soups.
    finds: IndexMap<String, (u64, Vec<u64>)>,
}

impl<'a> Sieve<'a> {
    pub fn new(search: &'a Search, settings: Settings) -> Self {
        let kernel =
            Kernel::new(&search.rule, settings.instructions).expect("the search has checked its rule");
        let law = Law { rule: search.rule.clone(), ..Law::default() };
        Self {
            search,
            law,
            settings,
            dish: Dish::new(kernel),
            groups: Groups::default(),
            finds: IndexMap::new(),
        }
    }

    /// The census of these soups or, once `stop` is set, of the first of them.
    pub fn sift(&mut self, soups: Range<u64>, stop: &AtomicBool) -> Result<Census, EngineError> {
        if self.groups.len().max(self.finds.len()) > MOST_GROUPS {
            self.groups = Groups::default();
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
                let (count, samples) = &mut self.finds[kind];
                *count += 1;
                if samples.len() < Finds::MOST_SAMPLES && samples.last() != Some(&soup) {
                    samples.push(soup);
                }
            }
            end = soup + 1;
        }
        for (apgcode, (count, samples)) in self.finds.iter_mut().filter(|(_, finds)| finds.0 > 0) {
            let finds =
                Finds { count: std::mem::take(count), samples: samples.drain(..).map(sample).collect() };
            census.objects.insert(apgcode.clone(), finds);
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
        if self.dish.run(self.search.symmetry, text) {
            if self.name_groups(kinds) {
                return Ok(Some(self.dish.busy_until as u64));
            }
            kinds.clear();
            self.dish.run(self.search.symmetry, text);
        }
        // A machine is recognised by how far it has come from its start, so what has spread far is begun again.
        let (is_spread, cells) = (self.dish.is_spread(), self.dish.take_cells());
        let (cells, skipped) = if is_spread {
            (self.search.symmetry.soup(text), 0)
        } else {
            (cells, self.dish.busy_until as u64)
        };
        let rest = Universe::new(cells.pattern(), self.law.clone(), BigUint::ZERO)?;
        let mut watcher = |_: &BigUint| {
            if stop.load(Ordering::Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let (codes, lifespan) = match ending(&rest, PATIENCE, &self.settings, &mut watcher)? {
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
        kinds.extend(codes.into_iter().map(|code| kind_of(&mut self.finds, code)));
        Ok(lifespan.map(|rest| skipped + rest))
    }

    /// Empties the dish, and says whether each group in it repeats alone.
    fn name_groups(&mut self, kinds: &mut Vec<Kind>) -> bool {
        let mut is_named = true;
        self.dish.harvest(|_, group| {
            let objects = self.groups.objects(group, || {
                let shape = Shape::from_iter(group.iter().map(|&(x, y)| (x.into(), y.into())));
                let codes = objects_in(&shape, ROUND as u64, &self.law, &self.settings)?;
                Some(codes.into_iter().map(|code| kind_of(&mut self.finds, code)).collect())
            });
            is_named &= objects.is_some();
            kinds.extend_from_slice(objects.unwrap_or_default());
        });
        is_named
    }
}

fn kind_of(finds: &mut IndexMap<String, (u64, Vec<u64>)>, apgcode: String) -> Kind {
    let entry = finds.entry(apgcode);
    let kind = entry.index();
    entry.or_default();
    kind
}
