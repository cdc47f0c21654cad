//! What is left when a pattern has settled, and when that was.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use lifeloom_core::{EngineError, Shape};
use num_integer::Integer;

use super::clusters::clusters;
use super::laboratory::Laboratory;
use super::object::Cycle;
use super::rhythm::STRIDE;
use super::{Settled, Tally, may_move};

/// An object that turns a quarter at a time has four times the period of its population.
const PERIODS_WATCHED: u64 = 4;
/// On a board, where the whole may take very long to repeat, its objects are looked for up to this period.
const LONGEST_ON_BOARD: u64 = 60;

/// One generation as separate things that each repeat.
pub(super) struct Ash {
    pieces: Vec<Piece>,
    age: u64,
    /// For this many generations, the pieces were seen not to touch.
    watched: u64,
}

struct Piece {
    cycle: Rc<Cycle>,
    /// Where the cycle's (0, 0) is.
    corner: (i64, i64),
}

impl Ash {
    /// Takes apart `shape`, the generation `age` of a pattern whose population repeats after `period`.
    /// Nothing if some part of it does not repeat.
    pub fn of(
        shape: &Shape,
        age: u64,
        period: u64,
        laboratory: &mut Laboratory,
    ) -> Result<Option<Self>, EngineError> {
        Self::watch(shape, age, PERIODS_WATCHED * period, laboratory)
    }

    fn watch(
        shape: &Shape,
        age: u64,
        watched: u64,
        laboratory: &mut Laboratory,
    ) -> Result<Option<Self>, EngineError> {
        let (mut evolution, mut envelope) = (laboratory.evolve(shape)?, HashSet::from_iter(shape.iter()));
        for _ in 0..watched {
            evolution.advance_watched(1, laboratory.watcher())?;
            envelope.extend(evolution.shape()?.iter());
        }
        let mut pieces = Vec::new();
        for cluster in clusters(shape, envelope, laboratory.start.law().topology) {
            let Some(cycle) = laboratory.alone(&cluster, watched)? else { return Ok(None) };
            pieces.push(Piece { cycle, corner: (cluster.bounds().left, cluster.bounds().top) });
        }
        Ok(Some(Self { pieces, age, watched }))
    }

    /// Whether no two pieces will ever come near each other, on the infinite plane.
    pub fn stays_apart(&self) -> bool {
        let course = |Piece { cycle, corner }: &Piece| cycle.course().shifted(corner.0, corner.1);
        let courses: Vec<_> = self.pieces.iter().map(course).collect();
        let mut ships = courses.iter().enumerate().filter(|(_, course)| course.motion.moves());
        ships.all(|(index, ship)| {
            courses.iter().enumerate().all(|(other_index, &other)| {
                // Side by side, two ships have been through all that they ever will.
                let convoy = ship.motion.velocity() == other.motion.velocity()
                    && ship.motion.period.lcm(&other.motion.period) <= self.watched;
                index == other_index || convoy || !ship.will_meet(other)
            })
        })
    }

    /// The lifespan and the objects. The population has been regular `since` that generation.
    pub fn settled(&self, since: u64, laboratory: &mut Laboratory) -> Result<Settled, EngineError> {
        // The pattern has settled once it is just its final objects, run backwards.
        let predicted = |age: u64| -> Shape {
            let pieces = self.pieces.iter().map(|Piece { cycle, corner }| {
                cycle.at(age as i64 - self.age as i64).shifted(corner.0, corner.1)
            });
            pieces.flat_map(|piece| piece.cells().to_vec()).collect()
        };
        let mut last_unsettled = |from: u64, to: u64, stride: u64| -> Result<Option<u64>, EngineError> {
            let (mut evolution, mut last) = (laboratory.replay(from)?, None);
            while evolution.age() < to {
                if evolution.shape()? != predicted(evolution.age()) {
                    last = Some(evolution.age());
                }
                evolution.advance_watched(stride, laboratory.watcher())?;
            }
            Ok(last)
        };
        let from = since.saturating_sub(STRIDE);
        let roughly = match last_unsettled(from, self.age, STRIDE)? {
            Some(age) => age,
            None => last_unsettled(0, from, STRIDE)?.unwrap_or(0),
        };
        let lifespan = last_unsettled(roughly, roughly + STRIDE, 1)?.map_or(0, |age| age + 1);
        Ok(Settled {
            lifespan,
            population: predicted(lifespan).len() as u64,
            objects: Some(self.tallies(laboratory)?),
        })
    }

    fn tallies(&self, laboratory: &mut Laboratory) -> Result<Vec<Tally>, EngineError> {
        let mut distinct: HashMap<&Shape, (&Cycle, u64)> = HashMap::default();
        for Piece { cycle, .. } in &self.pieces {
            distinct.entry(&cycle.phases[0]).or_insert((cycle, 0)).1 += 1;
        }
        let mut counts: HashMap<String, u64> = HashMap::default();
        for (cycle, copies) in distinct.into_values() {
            for code in laboratory.codes(cycle)? {
                *counts.entry(code).or_default() += copies;
            }
        }
        let tallies = counts.into_iter().map(|(apgcode, count)| Tally {
            name: laboratory.name(&apgcode),
            apgcode,
            count,
        });
        let mut tallies: Vec<_> = tallies.collect();
        tallies.sort_by(|a, b| b.count.cmp(&a.count).then_with(|| a.apgcode.cmp(&b.apgcode)));
        Ok(tallies)
    }
}

/// The end of a pattern on a board, which is `shape` at the generation `age` and repeats that after `period`.
pub(super) fn settled_on_board(
    shape: &Shape,
    age: u64,
    period: u64,
    laboratory: &mut Laboratory,
) -> Result<Settled, EngineError> {
    let board = laboratory.start.law().topology;
    let moved =
        laboratory.replay(age + period)?.shape()?.displacement_from(shape).filter(|&by| may_move(board, by));
    let (dx, dy) = moved.unwrap_or_default();
    let settled = laboratory.first_age_where(age, |evolution, laboratory| {
        let expected: Shape =
            evolution.shape()?.iter().filter_map(|(x, y)| board.locate((x + dx, y + dy))).collect();
        evolution.advance_watched(period, laboratory.watcher())?;
        Ok(evolution.shape()? == expected)
    })?;
    // A ship's track may pass close to other things, which a shorter watch does not hold against it.
    let ash = match Ash::watch(shape, age, period.min(LONGEST_ON_BOARD), laboratory)? {
        None => Ash::watch(shape, age, 4, laboratory)?,
        ash => ash,
    };
    Ok(Settled {
        lifespan: settled,
        population: laboratory.replay(settled)?.population(),
        objects: ash.map(|ash| ash.tallies(laboratory)).transpose()?,
    })
}
