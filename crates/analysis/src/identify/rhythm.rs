//! Finds the beat in a pattern's population.

/// The generations between two samples. The commonest periods divide it, and ash sleeps through it.
pub(super) const STRIDE: u64 = 12;
/// A beat has to hold for this many samples beyond its first repeats, so that chance is unlikely.
const CONFIRMATIONS: usize = 6;

/// The population at every [`STRIDE`]th generation.
pub(super) struct Rhythm(Vec<u64>);

/// The population has lately changed by the same amount over every span of one length.
#[derive(Clone, Copy, Debug)]
pub(super) struct Beat {
    /// That length, in generations.
    pub period: u64,
    /// That amount.
    pub gain: u64,
    /// The first sampled generation from which it holds.
    pub since: u64,
}

impl Rhythm {
    pub fn new(population: u64) -> Self {
        Self(vec![population])
    }

    pub fn push(&mut self, population: u64) {
        self.0.push(population);
    }

    /// The shortest beat that has held for long enough. One that has held for the last eighth of the whole run
    /// goes before that, since a short beat may only be a lull in a long one.
    pub fn beat(&self) -> Option<Beat> {
        self.beat_lasting(self.0.len() / 8).or_else(|| self.beat_lasting(0))
    }

    fn beat_lasting(&self, least: usize) -> Option<Beat> {
        let samples = &self.0;
        (1..=samples.len() / 3).find_map(|span| {
            let gains =
                (span..samples.len()).rev().map(|last| samples[last].checked_sub(samples[last - span]));
            let gain = gains.clone().next()??;
            let held = gains.take_while(|other| *other == Some(gain)).count();
            let since = (samples.len() - held - span) as u64 * STRIDE;
            (held >= least.max(2 * span + CONFIRMATIONS)).then_some(Beat {
                period: span as u64 * STRIDE,
                gain,
                since,
            })
        })
    }
}
