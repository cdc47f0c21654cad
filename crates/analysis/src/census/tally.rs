//! What a search has found.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use lifeloom_core::Rule;
use rangemap::RangeSet;

use super::{CensusError, Symmetry};

const MOST_LONG_LIVED: usize = 10;

/// The objects that some soups leave. Its size depends on the kinds of object, and not on the number of soups.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Census {
    pub(super) rule: String,
    pub(super) symmetry: Symmetry,
    /// By seed.
    pub(super) counted: BTreeMap<String, RangeSet<u64>>,
    /// By apgcode.
    pub(super) objects: BTreeMap<String, Finds>,
    /// The longest first.
    pub(super) long_lived: Vec<(Reverse<u64>, Sample)>,
}

/// All that was found of one object.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Finds {
    /// How many.
    pub count: u64,
    /// The first soups that leave it.
    pub samples: Vec<Sample>,
}

impl Finds {
    pub(super) const MOST_SAMPLES: usize = 10;
}

/// One soup.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sample {
    /// Its search's seed.
    pub seed: String,
    /// Its number.
    pub number: u64,
}

impl Census {
    pub(super) fn new(rule: String, symmetry: Symmetry) -> Self {
        let (counted, objects, long_lived) = Default::default();
        Self { rule, symmetry, counted, objects, long_lived }
    }

    /// The rule.
    pub fn rule(&self) -> &str {
        &self.rule
    }

    /// The soups' symmetry.
    pub fn symmetry(&self) -> Symmetry {
        self.symmetry
    }

    /// The seeds that it has soups of.
    pub fn seeds(&self) -> impl Iterator<Item = &str> {
        self.counted.keys().map(String::as_str)
    }

    /// The number of soups.
    pub fn soups(&self) -> u64 {
        self.counted
            .values()
            .flat_map(RangeSet::iter)
            .fold(0, |sum, range| sum.saturating_add(range.end - range.start))
    }

    /// Those of a seed's soups that it has not counted.
    pub fn missing(&self, seed: &str, soups: Range<u64>) -> Vec<Range<u64>> {
        self.counted.get(seed).unwrap_or(&RangeSet::new()).gaps(&soups).collect()
    }

    /// Each apgcode, the commonest first.
    pub fn objects(&self) -> Vec<(&str, &Finds)> {
        let mut objects = Vec::from_iter(self.objects.iter().map(|(code, finds)| (code.as_str(), finds)));
        objects.sort_by_key(|object| Reverse(object.1.count));
        objects
    }

    /// The soups that took longest to settle, each after a generation by which it had.
    pub fn long_lived(&self) -> impl Iterator<Item = (u64, &Sample)> {
        self.long_lived.iter().map(|(Reverse(lifespan), sample)| (*lifespan, sample))
    }

    /// What the catalogue calls an object.
    pub fn name(&self, apgcode: &str) -> Option<&'static str> {
        (self.rule == Rule::LIFE.to_string()).then(|| crate::identify::name_in_life(apgcode))?
    }

    /// What to call a soup, so that it can be given as an input.
    pub fn sample_name(&self, Sample { seed, number }: &Sample) -> String {
        format!("{}/{seed}{number}", self.symmetry)
    }

    /// Adds another census of the same rule and symmetry, unless that would count a soup twice.
    pub fn merge(&mut self, other: Self) -> Result<(), CensusError> {
        let [own, others] =
            [&*self, &other].map(|census| format!("{} with {}", census.rule, census.symmetry));
        if own != others {
            return Err(CensusError::Unlike(own, others));
        }
        for (seed, soups) in &other.counted {
            if let Some(both) = self.counted.get(seed).and_then(|own| own.intersection(soups).next()) {
                return Err(CensusError::Overlap(format!("{seed}{}", both.start)));
            }
        }
        other
            .counted
            .into_iter()
            .for_each(|(seed, soups)| self.counted.entry(seed).or_default().extend(soups));
        for (apgcode, Finds { count, samples }) in other.objects {
            let finds = self.objects.entry(apgcode).or_default();
            finds.count = finds.count.saturating_add(count);
            finds.samples.extend(samples);
            finds.samples.sort();
            finds.samples.truncate(Finds::MOST_SAMPLES);
        }
        other
            .long_lived
            .into_iter()
            .for_each(|(Reverse(lifespan), sample)| self.add_long_lived(lifespan, sample));
        Ok(())
    }

    pub(super) fn mark_counted(&mut self, seed: &str, soups: Range<u64>) {
        if !soups.is_empty() {
            self.counted.entry(seed.into()).or_default().insert(soups);
        }
    }

    pub(super) fn is_long_lived(&self, lifespan: u64) -> bool {
        self.long_lived.get(MOST_LONG_LIVED - 1).is_none_or(|(Reverse(least), _)| lifespan >= *least)
    }

    pub(super) fn add_long_lived(&mut self, lifespan: u64, sample: Sample) {
        self.long_lived.push((Reverse(lifespan), sample));
        self.long_lived.sort();
        self.long_lived.truncate(MOST_LONG_LIVED);
    }
}
