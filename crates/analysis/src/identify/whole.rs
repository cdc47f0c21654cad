//! Patterns that are not taken apart: those of more states, of a long range, or whose empty space strobes.
//!
//! Each generation is compared with the start and with one landmark, which moves on at every power of two.

use foldhash::HashMap;
use lifeloom_core::{EngineError, Pattern, Point};

use super::laboratory::Laboratory;
use super::object::MAX_PHASE_CELLS;
use super::{Identity, Limit, MAX_POPULATION, Motion, Object, Settled, Unknown, may_move};
use crate::evolution::Evolution;

/// Runs the laboratory's pattern until all of it repeats or `limit` is reached, and keeps `reached` up to date.
pub(super) fn follow(
    laboratory: &mut Laboratory,
    limit: Limit,
    reached: &mut Unknown,
) -> Result<Option<Identity>, EngineError> {
    let mut evolution = laboratory.replay(0)?;
    let mut landmarks = vec![(0, evolution.population(), evolution.pattern())];
    while evolution.age() < limit.generations {
        evolution.advance_watched(1, laboratory.watcher())?;
        let (age, population) = (evolution.age(), evolution.population());
        (reached.generations, reached.population) = (age, population);
        if population == 0 {
            return Ok(Some(Identity::Settled(Settled {
                lifespan: age,
                population,
                objects: Some(Vec::new()),
            })));
        }
        for (then, _, earlier) in
            landmarks.iter().filter(|landmark| landmark.1 == population && population <= MAX_POPULATION)
        {
            if let Some(motion) = motion(earlier, &evolution.pattern(), age - then, laboratory) {
                return Ok(Some(match then {
                    0 => Identity::Periodic(measured(motion, population, laboratory)?),
                    _ => Identity::Settled(settled(motion.period, *then, laboratory)?),
                }));
            }
        }
        if age.is_power_of_two() {
            landmarks.splice(1.., [(age, population, evolution.pattern())]);
        }
    }
    Ok(None)
}

/// How `earlier` has come back after `period`, if `later` is that.
fn motion(earlier: &Pattern, later: &Pattern, period: u64, laboratory: &Laboratory) -> Option<Motion> {
    let (from, to, law) = (earlier.bounds()?, later.bounds()?, laboratory.start.law());
    let displacement = to.top_left().offset_from(&from.top_left())?;
    let motion = Motion { period, displacement };
    let may_be = to.bottom_right().offset_from(&from.bottom_right()) == Some(displacement)
        && may_move(law.topology, displacement);
    (may_be
        && motion.goes_on_under(&law.rule)
        && earlier.shifted(&Point::new(displacement.0, displacement.1)) == *later)
        .then_some(motion)
}

/// The end of a pattern that repeats after `period` from the generation `age` at the latest.
fn settled(period: u64, age: u64, laboratory: &mut Laboratory) -> Result<Settled, EngineError> {
    let lifespan = laboratory.first_age_where(age, |evolution, laboratory| {
        let earlier = evolution.pattern();
        evolution.advance_watched(period, laboratory.watcher())?;
        Ok(motion(&earlier, &evolution.pattern(), period, laboratory).is_some())
    })?;
    Ok(Settled { lifespan, population: laboratory.replay(lifespan)?.population(), objects: None })
}

/// A cell counts as changing whenever its state does.
fn measured(motion: Motion, population: u64, laboratory: &mut Laboratory) -> Result<Object, EngineError> {
    if motion.period.saturating_mul(population) > MAX_PHASE_CELLS as u64 / 2 {
        return Ok(Object::unmeasured(motion));
    }
    let mut evolution = laboratory.replay(0)?;
    let mut phase = states(&evolution);
    // For each cell that is ever live, whether it ever changes.
    let mut changes_ever: HashMap<_, _> = phase.keys().map(|&cell| (cell, false)).collect();
    let (mut changes, mut fewest, mut most) = (0, population, population);
    for _ in 0..motion.period {
        evolution.advance_watched(1, laboratory.watcher())?;
        let next = states(&evolution);
        let gone = phase.keys().filter(|cell| !next.contains_key(*cell));
        for &cell in next.keys().filter(|cell| phase.get(*cell) != next.get(*cell)).chain(gone) {
            changes += 1;
            changes_ever.insert(cell, true);
        }
        (fewest, most, phase) = (fewest.min(next.len() as u64), most.max(next.len() as u64), next);
    }
    let changing = changes_ever.values().filter(|&&changes| changes || motion.moves()).count();
    Ok(Object {
        population: Some((fewest, most)),
        heat: Some(f64::from(changes) / motion.period as f64),
        volatility: Some(changing as f64 / changes_ever.len() as f64),
        ..Object::unmeasured(motion)
    })
}

fn states(evolution: &Evolution) -> HashMap<(i64, i64), u8> {
    let (pattern, mut states) = (evolution.pattern(), HashMap::default());
    let (left, top) = pattern.origin().offset_from(&Point::default()).unwrap_or_default();
    let Ok(()) = pattern.for_each_run(|run| {
        states.extend((run.x..run.x + run.length).map(|x| ((left + x, top + run.y), run.state)));
        Ok::<(), std::convert::Infallible>(())
    });
    states
}
