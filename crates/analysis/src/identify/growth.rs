//! Guns and puffers: finds the machine behind a population that climbs by equal steps.
//!
//! A gun repeats where the pattern started, and goes on making cells when all that it has sent out is taken
//! away. A puffer repeats somewhere else each time, along with a stretch of the trail behind it.

use lifeloom_core::{EngineError, Point, Rect, Shape};
use num_integer::Integer;

use super::Motion;
use super::clusters::islands;
use super::laboratory::Laboratory;
use super::rhythm::Beat;

/// A gun may swing out this far past the cells that it starts with.
const GUN_MARGIN: i64 = 24;
/// By this age, the machine of a puffer or a stretcher has left the place where it started.
const LEAST_AGE: u64 = 1200;
/// The climb has to go on for this many times the age. A sawtooth's stream catches up with its far end sooner.
const FORESIGHT: u64 = 4;
/// What repeats alone within this many generations is debris, not a machine.
const DEBRIS_PERIOD: u64 = 4;
/// A machine that turns or mirrors itself has a longer period than its population, up to this many times.
const PERIODS_TRIED: u64 = 4;

/// A gun, if it stays in place, or else a puffer.
#[derive(Clone, Debug, PartialEq)]
pub struct Growth {
    /// How the machine repeats.
    pub motion: Motion,
    /// The mean number of cells that it adds in each period.
    pub cells_per_period: f64,
}

/// The machine in `shape`, the generation `age` of a pattern whose population has this beat.
pub(super) fn find(
    shape: &Shape,
    age: u64,
    beat: Beat,
    laboratory: &mut Laboratory,
) -> Result<Option<Growth>, EngineError> {
    if age < LEAST_AGE {
        return Ok(None);
    }
    let start = laboratory.start.pattern().shape_from(&Point::default()).ok_or(EngineError::TooFarApart)?;
    let (home, longest) = (start.bounds().grown(GUN_MARGIN), PERIODS_TRIED * beat.period);
    let mut evolution = laboratory.evolve(shape)?;
    evolution.advance_watched(longest, laboratory.watcher())?;
    let later = evolution.shape()?;
    let repeats = |later: &Shape, area: Rect, (dx, dy)| {
        later.within(area.shifted(dx, dy)) == shape.within(area).shifted(dx, dy)
    };

    let (area, (dx, dy)) = if repeats(&later, home, (0, 0))
        && keeps_making_cells(shape, home, beat, laboratory)?
    {
        (home, (0, 0))
    } else {
        let mut fronts = extremes(shape, laboratory)?.into_iter().zip(extremes(&later, laboratory)?);
        let puffer = fronts.find_map(|((x, y), to)| {
            let (dx, dy) = (to.0 - x, to.1 - y);
            // A third of the way back to where it started, so that the trail's own period counts too. That has
            // to take in the whole machine, or else one of its escorts could pass for it.
            let travelled = dx.abs().max(dy.abs()).min(longest as i64) as f64 * age as f64 / longest as f64;
            let radius = (travelled / 3.0) as i64;
            let area = Rect::new(x, y, 1, 1).grown(radius);
            let is_clear = radius >= home.width().max(home.height()) && !area.overlaps(start.bounds());
            (is_clear && repeats(&later, area, (dx, dy))).then_some((area, (dx, dy)))
        });
        let Some(puffer) = puffer else { return Ok(None) };
        puffer
    };

    let beats = (FORESIGHT * age / beat.period).max(PERIODS_TRIED);
    evolution.advance_watched(beats * beat.period - longest, laboratory.watcher())?;
    if evolution.population() != shape.len() as u64 + beats * beat.gain {
        return Ok(None);
    }

    let (mut evolution, whole) = (laboratory.evolve(shape)?, (dx.gcd(&dy) as u64).gcd(&longest));
    for laps in (1..=whole).rev().filter(|&laps| whole.is_multiple_of(laps)) {
        let motion = Motion { period: longest / laps, displacement: (dx / laps as i64, dy / laps as i64) };
        evolution.advance_watched(motion.period - evolution.age(), laboratory.watcher())?;
        if repeats(&evolution.shape()?, area, motion.displacement) {
            return Ok(Some(Growth {
                motion,
                cells_per_period: (beat.gain * motion.period) as f64 / beat.period as f64,
            }));
        }
    }
    Ok(None)
}

/// Whether the cells at `home`, when they are left alone, go on repeating and account for all of the growth.
fn keeps_making_cells(
    shape: &Shape,
    home: Rect,
    beat: Beat,
    laboratory: &mut Laboratory,
) -> Result<bool, EngineError> {
    let (nearby, span) = (shape.within(home.grown(2 * GUN_MARGIN)), PERIODS_TRIED * beat.period);
    let at_home = islands(&nearby).into_iter().filter(|island| island.bounds().overlaps(home));
    let mut evolution = laboratory.evolve(&at_home.flat_map(|island| island.cells().to_vec()).collect())?;
    // Long enough for a slow ship that was only passing through to have left.
    let wait = (home.width().max(home.height()).min(10_000) as u64 * 8).next_multiple_of(span);
    evolution.advance_watched(wait, laboratory.watcher())?;
    let population = evolution.population();
    evolution.advance_watched(span, laboratory.watcher())?;
    Ok(evolution.population() == population + PERIODS_TRIED * beat.gain
        && evolution.shape()?.within(home) == shape.within(home))
}

/// Of the cells that are not debris, the furthest up, down, left and right.
fn extremes(shape: &Shape, laboratory: &mut Laboratory) -> Result<Vec<(i64, i64)>, EngineError> {
    let mut active = Vec::new();
    for island in islands(shape) {
        if laboratory.alone(&island, DEBRIS_PERIOD)?.is_none() {
            active.extend(island.iter());
        }
    }
    let (cells, by_row) = (|| active.iter().copied(), |&(x, y): &(i64, i64)| (y, x));
    Ok([cells().min_by_key(by_row), cells().max_by_key(by_row), cells().min(), cells().max()]
        .into_iter()
        .flatten()
        .collect())
}
