//! Going to a far generation. One instance works it out beside the room, which stays paused and can be watched.
//!
//! The jump's start, its progress and its result are all events. So every instance shows it, any of them can cancel
//! it, and a rewind leads back to where it began.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use lifeloom_core::{BigUint, EngineError, Memory, Universe};
use lifeloom_world::Painting;
use tokio::sync::OwnedSemaphorePermit;
use tokio_util::sync::CancellationToken;

use super::Room;
use super::record::{Change, Event, Jump, Pace, Snapshot};
use super::replica::HARD_LIMIT;
use super::timeline::engine_settings;
use crate::instance::blocking;

/// After this long, the room gets the generation that has been reached.
const LONGEST: Duration = Duration::from_secs(120);
const PROGRESS_GAP: Duration = Duration::from_millis(300);

impl Room {
    /// Makes the jump with this id, if it is still the room's.
    pub(super) async fn jump(self: Arc<Self>, id: u64, _turn: OwnedSemaphorePermit) {
        let current = async || {
            let jump = self
                .read(move |replica| (replica.timeline.settings.jump, replica.timeline.position))
                .await
                .ok()?;
            Some((jump.0.filter(|jump| jump.id == id)?, jump.1))
        };
        let (Ok(start), Some((jump, _))) =
            (self.read(|replica| replica.timeline.snapshot()).await, current().await)
        else {
            return;
        };
        let (reached, cancelled) =
            (Arc::new(AtomicU64::new(jump.reached)), self.instance.stopped.child_token());
        let _stop_working = cancelled.clone().drop_guard();
        let (told, memory, universe) =
            (reached.clone(), self.instance.config.room_memory, start.painting.universe);
        let mut work =
            std::pin::pin!(blocking(move || advance(&universe, jump.goal, memory, &told, &cancelled)));
        let (arrival, notice) = loop {
            if let Ok(outcome) = tokio::time::timeout(PROGRESS_GAP, &mut work).await {
                break outcome;
            }
            let Some((_, basis)) = current().await else { return };
            self.append_own(
                basis,
                &Event::Progress(Jump { reached: reached.load(Ordering::Relaxed), ..jump }),
            )
            .await;
        };

        let Some((_, basis)) = current().await else { return };
        let speed = start.settings.pace.speed;
        if let Some(universe) = arrival {
            let snapshot =
                Snapshot { painting: Painting::plain(universe, jump.colour), settings: start.settings };
            let snapshot = blocking(move || snapshot.encode()).await;
            self.append_own(basis, &Event::Change(Change::Arrive { jump: id, snapshot })).await;
        }
        if let Some(notice) = notice {
            self.append_own(basis, &Event::Pace(Pace { speed, paused: true, notice: Some(notice.into()) }))
                .await;
        }
    }
}

/// Where the room is to go, if anywhere, and why that is not the goal.
fn advance(
    start: &Universe,
    goal: u64,
    room_memory: u64,
    reached: &AtomicU64,
    cancelled: &CancellationToken,
) -> (Option<Universe>, Option<&'static str>) {
    const TOO_LARGE: &str = "the jump needs more memory than a room gets; try a nearer generation";
    let settings = engine_settings(Memory::new(room_memory.saturating_mul(HARD_LIMIT)));
    let Ok(mut engine) = lifeloom_engines::Settings { cache: u64::MAX, ..settings }.start(start) else {
        return (None, Some(TOO_LARGE));
    };
    let began = Instant::now();
    // A running room may have ticked past the goal before it paused.
    let left = BigUint::from(goal).max(start.generation().clone()) - start.generation();
    let outcome = engine.advance_watched(&left, &mut |now| {
        reached.store(now.try_into().unwrap_or(goal), Ordering::Relaxed);
        if cancelled.is_cancelled() || began.elapsed() > LONGEST {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    });
    let arrival = engine.snapshot();
    match outcome {
        _ if arrival.pattern().bytes() as u64 > room_memory => (None, Some(TOO_LARGE)),
        Ok(()) => (Some(arrival), None),
        Err(EngineError::Cancelled) => {
            (Some(arrival), Some("this is as far as a jump gets in two minutes; jump again to go on"))
        }
        Err(_) => (None, Some(TOO_LARGE)),
    }
}

#[test]
fn a_room_that_is_past_its_goal_stays_where_it_is() {
    let start = Universe::new(Default::default(), Default::default(), 9u32.into()).unwrap();
    assert_eq!(
        advance(&start, 5, 1 << 20, &AtomicU64::new(0), &CancellationToken::new()),
        (Some(start), None)
    );
}
