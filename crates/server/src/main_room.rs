//! `main`, the room that everyone lands in: how it starts, and how it changes size.

use std::sync::Arc;

use lifeloom_analysis::catalogue;
use lifeloom_core::{BigUint, Edges, Law, Pattern, Rule, Topology, Universe};
use lifeloom_world::{Edit, Painted, Painting};

use crate::instance::Instance;
use crate::players::PALETTE;
use crate::refusal::Refusal;
use crate::room::{Pace, Settings, Snapshot};
use crate::store::{NewRoom, RoomId, StoreError};
use crate::{Config, StartError};

const DEFAULT_SIZE: (u32, u32) = (40, 20);
const SPEED: f64 = 0.5;
/// Each with the place of its middle. They are far enough apart to run on undisturbed.
const CLASSICS: [(&str, (i64, i64)); 6] = [
    ("pulsar", (-11, 0)),
    ("glider", (0, -7)),
    ("toad", (2, 6)),
    ("beacon", (15, -6)),
    ("blinker", (9, -7)),
    ("block", (17, 0)),
];

/// Makes `main` if there is none, and gives it the size that the operator asks for.
pub(crate) async fn prepare(instance: &Arc<Instance>) -> Result<(), StartError> {
    create(instance).await?;
    let room = instance.room(RoomId::main().as_str()).await?;
    loop {
        let config = instance.config.clone();
        let resized = room.read(move |replica| {
            let timeline = &replica.timeline;
            let board = wanted_board(&config, Some(timeline.board.engine().law().topology));
            (board != timeline.board.engine().law().topology)
                .then(|| (board, timeline.position, timeline.snapshot()))
        });
        let Some((board, head, mut snapshot)) = resized.await? else { return Ok(()) };
        let old = &snapshot.painting.universe;
        let (stored, law) = (old.law().topology, Law { topology: board, ..old.law().clone() });
        snapshot.painting.universe = Universe::new(old.pattern().clone(), law, old.generation().clone())
            .map_err(|_| StartError::WouldLoseCells { stored: size(stored), wanted: size(board) })?;
        match instance.store.install(&room.id, head, &snapshot.encode()).await {
            Err(StoreError::Stale) => continue,
            installed => installed?,
        };
        tracing::info!(from = %stored, to = %board, "resized main, with all its cells");
    }
}

/// A Redis that keeps nothing on disk comes back empty. New instances then need the secret that this one has.
pub(crate) async fn recreate(instance: &Instance) {
    let has_secret =
        instance.config.secret.is_some() || instance.store.secret(instance.tokens.secret()).await.is_ok();
    if has_secret && create(instance).await.is_ok() {
        tracing::error!("the store has lost its rooms, and main starts anew; check Redis's persistence");
    }
}

async fn create(instance: &Instance) -> Result<(), StartError> {
    let (painting, pace) = (classics(wanted_board(&instance.config, None))?, Pace::new(SPEED, false)?);
    let schedule = pace.schedule();
    let snapshot = &Snapshot { painting, settings: Settings::new(None, pace, Vec::new()) }.encode();
    let new = NewRoom {
        snapshot,
        schedule,
        always_runs: true,
        lifetime: None,
        is_temporary: false,
        room_limit: u32::MAX,
    };
    match instance.store.create(&RoomId::main(), new).await {
        Ok(()) | Err(StoreError::Exists) => Ok(()),
        Err(error) => Err(error.into()),
    }
}

fn size(board: Topology) -> (u32, u32) {
    (board.width().unwrap_or_default() as u32, board.height().unwrap_or_default() as u32)
}

fn wanted_board(config: &Config, stored: Option<Topology>) -> Topology {
    let (width, height) = stored.map_or(DEFAULT_SIZE, size);
    let (width, height) = (config.width.unwrap_or(width), config.height.unwrap_or(height));
    Topology::new(Edges::Dead, width.into(), height.into()).expect("32 bits are few enough")
}

/// Those of the classics that fit or, if none does, a blinker.
fn classics(board: Topology) -> Result<Painting, Refusal> {
    let empty = Universe::new(Pattern::default(), Law { rule: Rule::LIFE, topology: board }, BigUint::ZERO);
    let empty = Painting::plain(empty.expect("it has no cells"), PALETTE[0]);
    let mut painted = Painted::new(&empty, &Default::default())?;
    let mut stamp = |name, (x, y): (i64, i64), colour| {
        let shape = catalogue::find(name).expect("it is a classic").shape();
        painted.edit(&Edit::stamp(&shape, &lifeloom_core::Point::new(x, y), 1), colour).is_ok()
    };
    let colours = PALETTE.into_iter().cycle().skip(7).step_by(5);
    if CLASSICS.into_iter().zip(colours).filter(|&((name, at), colour)| stamp(name, at, colour)).count() == 0
    {
        stamp("blinker", (0, 0), PALETTE[7]);
    }
    Ok(painted.snapshot())
}
