//! Periods that are too long to step through, by Shanks's baby steps and giant steps.
//!
//! The first n generations are noted. Then the pattern takes steps of n, which HashLife is good at, until it is one of
//! those again. That finds a period p in about 2√p steps.

use foldhash::{HashMap, HashSet};
use lifeloom_core::{EngineError, Shape};

use super::Motion;
use super::laboratory::Laboratory;
use crate::evolution::Evolution;

/// There are this many giant steps for each baby step, since they need no look at the cells unless the population fits.
const GIANT_STEPS: u64 = 4;

/// How the pattern, whose cells are `first`, comes back within `longest` generations and 4 `stride`², if it does.
pub(super) fn find(
    laboratory: &mut Laboratory,
    first: &Shape,
    now: &Evolution,
    stride: u64,
    longest: u64,
) -> Result<Option<Motion>, EngineError> {
    let first_side = side(first);
    if !is_like(now, first, first_side) {
        return Ok(None);
    }
    let (mut phases, mut populations, mut evolution) =
        (HashMap::default(), HashSet::default(), laboratory.replay(0)?);
    for age in 0..stride {
        // A later phase that is the same takes the place, so that the period found is the shortest.
        phases.insert(evolution.fingerprint(), age);
        populations.insert(evolution.population());
        evolution.advance_watched(1, laboratory.watcher())?;
    }
    while evolution.age() < (GIANT_STEPS * stride * stride).min(longest.saturating_add(stride)) {
        let population = evolution.population();
        if !is_like(&evolution, first, first_side) {
            break;
        }
        let phase = populations.contains(&population).then(|| phases.get(&evolution.fingerprint()));
        if let Some(Some(phase)) = phase {
            // A fingerprint is only a hint, and the pattern may have taken time to fall into this cycle.
            let period = evolution.age() - phase;
            let displacement = laboratory.replay(period)?.shape()?.displacement_from(first);
            return Ok(displacement.map(|displacement| Motion { period, displacement }));
        }
        evolution.advance_watched(stride, laboratory.watcher())?;
    }
    Ok(None)
}

/// Whether the pattern is still enough like its start for a long cycle to be worth looking for. A soup has thinned
/// out, and most else has sent gliders away.
fn is_like(evolution: &Evolution, first: &Shape, first_side: u64) -> bool {
    evolution.population() >= first.len() as u64 / 2 && evolution.side() <= 2 * first_side + 64
}

fn side(shape: &Shape) -> u64 {
    let bounds = shape.bounds();
    bounds.width().max(bounds.height()) as u64
}
