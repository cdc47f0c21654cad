//! Says what kind of thing a pattern is.
//!
//! The pattern is run, and its population is noted every few generations. That is cheap, and only gives
//! hints. A population that repeats suggests that the pattern has settled, and one that climbs by equal steps
//! suggests a gun or a puffer. Each hint is then checked on the cells themselves:
//!
//! - `ash` takes the pattern apart into objects, and shows by the `course` of each that they will never meet;
//! - `growth` finds the machine that makes the new cells;
//! - `long_period` leaps ahead, to see whether the start comes back after millions of generations;
//! - `laboratory` runs parts alone and measures each `object` that repeats, and `parts` splits objects that only sit side by side.
//!
//! All that is for two states and the nearest neighbours. Under any other rule, `whole` looks for all cells to repeat.

mod ash;
mod clusters;
mod course;
mod growth;
mod laboratory;
mod long_period;
mod motion;
mod object;
mod parts;
mod report;
mod rhythm;
mod whole;

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use lifeloom_core::{
    Background, BigUint, Edges, EngineError, Lattice, Law, Point, Rule, Shape, Topology, Universe, Watcher,
};
use lifeloom_engines::Settings;

use self::ash::Ash;
pub(crate) use self::course::{Course, will_meet};
pub use self::growth::Growth;
use self::laboratory::Laboratory;
pub use self::motion::Motion;
pub use self::object::Object;
pub(crate) use self::object::name_in_life;
use self::rhythm::{Rhythm, STRIDE};
use crate::evolution::{Evolution, without_marks};

/// The most cells that are held as a list.
const MAX_POPULATION: u64 = 5_000_000;
/// The generation at which long periods are first looked for.
const FIRST_LONG_SEARCH: u64 = 256 * STRIDE;

/// What a pattern is.
#[derive(Clone, Debug, PartialEq)]
pub enum Identity {
    /// It has no cells.
    Empty,
    /// A still life, oscillator or spaceship from the start.
    Periodic(Object),
    /// A gun or a puffer.
    Growing(Growth),
    /// It takes time to die, or to become objects that repeat.
    Settled(Settled),
    /// It did none of these within the limit.
    Unknown(Unknown),
}

/// The end of a pattern that takes time to settle.
#[derive(Clone, Debug, PartialEq)]
pub struct Settled {
    /// The generations until only the final objects are left.
    pub lifespan: u64,
    /// The number of cells then.
    pub population: u64,
    /// The final objects, the commonest first. Nothing if they depend on the edges of a board, or if the rule's
    /// patterns are not [taken apart](is_taken_apart).
    pub objects: Option<Vec<Tally>>,
}

/// How many there are of one object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tally {
    /// Catagolue's code for it.
    pub apgcode: String,
    /// Its name in the catalogue.
    pub name: Option<&'static str>,
    /// The number of copies.
    pub count: u64,
}

/// How far a pattern was followed without an answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unknown {
    /// The generations that were run.
    pub generations: u64,
    /// The number of cells then.
    pub population: u64,
}

/// When to give up.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    /// After this many generations.
    pub generations: u64,
    /// The longest period that is looked for by leaping ahead.
    pub period: u64,
    /// Or past this many cells, where a pattern is taken apart.
    pub population: u64,
    /// Or after this long.
    pub time: Duration,
}

impl Limit {
    /// After this many generations, however long they take.
    pub const fn generations(generations: u64) -> Self {
        Self { generations, period: generations, population: u64::MAX, time: Duration::MAX }
    }
}

/// A million generations and periods up to a billion, or ten seconds.
impl Default for Limit {
    fn default() -> Self {
        Self {
            generations: 1_000_000,
            period: 1_000_000_000,
            population: u64::MAX,
            time: Duration::from_secs(10),
        }
    }
}

impl Identity {
    /// `empty`, `still life`, `oscillator`, `spaceship`, `gun`, `puffer`, `dies`, `settles` or `unknown`.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Empty => "empty",
            Self::Periodic(object) => object.motion.kind(),
            Self::Growing(growth) if growth.motion.moves() => "puffer",
            Self::Growing(_) => "gun",
            Self::Settled(Settled { population: 0, .. }) => "dies",
            Self::Settled(_) => "settles",
            Self::Unknown(_) => "unknown",
        }
    }
}

/// Whether [`identify`] can find the separate objects, guns and puffers in a pattern. Otherwise it tells only whether
/// all of it dies or repeats.
pub fn is_taken_apart(universe: &Universe) -> bool {
    has_objects(&without_marks(universe).law().rule)
}

pub(crate) fn has_objects(rule: &Rule) -> bool {
    rule.states() == 2
        && rule.range() == 1
        && rule.background() != Background::Strobing
        && rule.lattice() != Lattice::Triangular
}

/// Finds out what a pattern is. `watcher` is told the generations since the start, and may cancel.
pub fn identify(
    universe: &Universe,
    limit: Limit,
    settings: &Settings,
    watcher: &mut Watcher,
) -> Result<Identity, EngineError> {
    if universe.pattern().is_empty() {
        return Ok(Identity::Empty);
    }
    let start = without_marks(universe).in_small_numbers();
    let follow = if has_objects(&start.law().rule) { follow } else { whole::follow };

    let (began, mut out_of_time) = (Instant::now(), false);
    let mut with_deadline = |age: &BigUint| {
        watcher(age)?;
        out_of_time = began.elapsed() > limit.time;
        if out_of_time { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let mut reached = Unknown { generations: 0, population: 0 };
    match follow(&mut Laboratory::new(&start, settings, &mut with_deadline), limit, &mut reached) {
        Err(EngineError::Cancelled) if out_of_time => Ok(Identity::Unknown(reached)),
        result => Ok(result?.unwrap_or(Identity::Unknown(reached))),
    }
}

/// The course of some cells and the apgcodes of the objects in them, if they repeat within `longest` generations.
pub(crate) fn objects_in(
    shape: &Shape,
    longest: u64,
    law: &Law,
    settings: &Settings,
) -> Option<(Course, Vec<String>)> {
    let (start, mut never) =
        (Universe::default().under(law.clone()).ok()?, |_: &BigUint| ControlFlow::Continue(()));
    let mut laboratory = Laboratory::new(&start, settings, &mut never);
    let cycle = laboratory.alone(shape, longest).ok()??;
    let bounds = shape.bounds();
    Some((cycle.course().shifted(bounds.left, bounds.top), laboratory.codes(&cycle).ok()?))
}

/// Like [`identify`], but what repeats from the start has settled, and is taken apart too.
pub(crate) fn ending(
    universe: &Universe,
    limit: Limit,
    settings: &Settings,
    watcher: &mut Watcher,
) -> Result<Identity, EngineError> {
    let identity = identify(universe, limit, settings, watcher)?;
    let Identity::Periodic(Object { motion, .. }) = identity else { return Ok(identity) };
    let shape = universe.pattern().shape_from(&Point::default()).ok_or(EngineError::TooFarApart)?;
    let mut laboratory = Laboratory::new(universe, settings, watcher);
    let Some(ash) = Ash::of(&shape, 0, motion.period, &mut laboratory)? else { return Ok(identity) };
    ash.settled(0, &mut laboratory).map(Identity::Settled)
}

/// Runs the laboratory's pattern until it is known or `limit` is reached, and keeps `reached` up to date.
fn follow(
    laboratory: &mut Laboratory,
    limit: Limit,
    reached: &mut Unknown,
) -> Result<Option<Identity>, EngineError> {
    let (mut evolution, board) = (laboratory.replay(0)?, laboratory.start.law().topology);
    let mut rhythm = Rhythm::new(evolution.population());
    // The pattern is compared with its start, and on a board also with ever later generations.
    let first = (evolution.population() <= MAX_POPULATION).then(|| evolution.shape()).transpose()?;
    let (mut landmark, mut next_inquiry): (Option<(u64, Shape)>, _) = (None, 0);
    loop {
        evolution.advance_watched(STRIDE, laboratory.watcher())?;
        let (age, population) = (evolution.age(), evolution.population());
        rhythm.push(population);
        *reached = Unknown { generations: age, population };
        let is_last = age >= limit.generations || population > limit.population;

        if population <= MAX_POPULATION {
            let repeats = |earlier: &Shape| -> Result<bool, EngineError> {
                let moved = (earlier.len() as u64 == population).then(|| evolution.shape()).transpose()?;
                let moved = moved.and_then(|shape| shape.displacement_from(earlier));
                Ok(moved.is_some_and(|by| may_move(board, by)))
            };
            if let Some(first) = &first
                && repeats(first)?
                && let Some(object) = laboratory.whole(first, age)?
            {
                return Ok(Some(Identity::Periodic(object)));
            }
            // Each search goes four times as far as the last.
            if let Some(first) = &first
                && board == Topology::INFINITE
                && limit.period > 0
                && age >= FIRST_LONG_SEARCH
                && (age / STRIDE).is_power_of_two()
                && let Some(motion) =
                    long_period::find(laboratory, first, &evolution, age / STRIDE * 4, limit.period)?
            {
                return Ok(Some(Identity::Periodic(laboratory.whole_or_motion(first, motion)?)));
            }
            if board != Topology::INFINITE {
                if let Some((then, shape)) = &landmark
                    && repeats(shape)?
                {
                    let settled = ash::settled_on_board(shape, *then, age - then, laboratory)?;
                    return Ok(Some(Identity::Settled(settled)));
                }
                if (age / STRIDE).is_power_of_two() {
                    landmark = Some((age, evolution.shape()?));
                }
            } else if age >= next_inquiry || is_last || population == 0 {
                if let Some(identity) = inquire(&evolution, &rhythm, laboratory)? {
                    return Ok(Some(identity));
                }
                next_inquiry = age + age / 4;
            }
        }
        if is_last {
            return Ok(None);
        }
    }
}

/// Whether a pattern that has moved like this can go on doing so for ever.
fn may_move(board: Topology, (dx, dy): (i64, i64)) -> bool {
    (dx, dy) == (0, 0)
        || (board.edges() == Edges::Joined && !board.turns_cells())
        || ((dx == 0 || board.width().is_none()) && (dy == 0 || board.height().is_none()))
}

/// Follows up what the population hints at, on the infinite plane.
fn inquire(
    evolution: &Evolution,
    rhythm: &Rhythm,
    laboratory: &mut Laboratory,
) -> Result<Option<Identity>, EngineError> {
    let Some(beat) = rhythm.beat() else { return Ok(None) };
    let (shape, age) = (evolution.shape()?, evolution.age());
    if beat.gain > 0 {
        return Ok(growth::find(&shape, age, beat, laboratory)?.map(Identity::Growing));
    }
    let ash = Ash::of(&shape, age, beat.period, laboratory)?;
    ash.filter(Ash::stays_apart)
        .map(|ash| ash.settled(beat.since, laboratory).map(Identity::Settled))
        .transpose()
}
