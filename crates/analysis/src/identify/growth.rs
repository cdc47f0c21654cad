//! Guns and puffers: finds the machine behind a population that climbs by equal steps.
//!
//! A gun repeats where the pattern started, and goes on making cells when all that it has sent out is taken
//! away. A puffer repeats somewhere else each time, along with a stretch of the trail behind it.

use lifeloom_core::{EngineError, Point, Rect, Shape};

use super::Motion;
use super::clusters::islands;
use super::object::Laboratory;
use super::rhythm::Beat;

/// A gun may swing out this far past the cells that it starts with.
const GUN_MARGIN: i64 = 24;
/// The least of its surroundings that has to repeat with a puffer.
const PUFFER_MARGIN: i64 = 32;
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
    let start = laboratory.start.pattern().shape_from(&Point::default()).ok_or(EngineError::TooFarApart)?;
    let home = start.bounds().grown(GUN_MARGIN);
    let may_be_gun = keeps_making_cells(shape, home, beat, laboratory)?;
    let fronts = if may_be_gun { Vec::new() } else { extremes(shape, laboratory)? };

    let mut evolution = laboratory.evolve(shape)?;
    let longest = PERIODS_TRIED * beat.period;
    for period in (1..=longest).filter(|&period| longest.is_multiple_of(period)) {
        evolution.advance_watched(period - evolution.age(), laboratory.watcher())?;
        let later = evolution.shape()?;
        let repeats =
            |area: Rect, (dx, dy)| later.within(area.shifted(dx, dy)) == shape.within(area).shifted(dx, dy);
        let displacement = if may_be_gun {
            repeats(home, (0, 0)).then_some((0, 0))
        } else {
            let moves = fronts
                .iter()
                .zip(extremes(&later, laboratory)?)
                .map(|(&from, to)| (from, (to.0 - from.0, to.1 - from.1)));
            let puffs = |&((x, y), (dx, dy)): &((i64, i64), (i64, i64))| {
                // A third of the way back to where it started, so that the trail's own period counts too.
                let radius = dx.abs().max(dy.abs()).saturating_mul((age / period) as i64) / 3;
                let area = Rect::new(x, y, 1, 1).grown(radius.min(age as i64));
                radius >= PUFFER_MARGIN && !area.overlaps(start.bounds()) && repeats(area, (dx, dy))
            };
            moves.into_iter().find(puffs).map(|(_, displacement)| displacement)
        };
        if let Some(displacement) = displacement {
            let cells_per_period = (beat.gain * period) as f64 / beat.period as f64;
            return Ok(Some(Growth { motion: Motion { period, displacement }, cells_per_period }));
        }
    }
    Ok(None)
}

/// Whether the cells at `home`, left alone, still add to the population and still live there after a while.
fn keeps_making_cells(
    shape: &Shape,
    home: Rect,
    beat: Beat,
    laboratory: &mut Laboratory,
) -> Result<bool, EngineError> {
    let at_home = islands(shape).into_iter().filter(|island| island.bounds().overlaps(home));
    let mut evolution = laboratory.evolve(&at_home.flat_map(|island| island.cells().to_vec()).collect())?;
    let span = PERIODS_TRIED * beat.period;
    // Long enough for a slow ship that was only passing through to have left.
    let wait = (8 * home.width().max(home.height()) as u64).min(100_000).next_multiple_of(span);
    evolution.advance_watched(wait, laboratory.watcher())?;
    let (population, before) = (evolution.population(), evolution.shape()?.within(home));
    evolution.advance_watched(span, laboratory.watcher())?;
    let same_at_home = evolution.shape()?.within(home) == before && before == shape.within(home);
    Ok(evolution.population() > population && same_at_home)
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
