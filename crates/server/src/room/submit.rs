//! The one way by which a player's request gets into a room's log: catch up, judge, append.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::record::Event;
use super::{Replica, Room};
use crate::protocol::{Player, RequestId, Stored};
use crate::refusal::Refusal;
use crate::store::{Append, Position, Quota, StoreError};
use crate::tokens::Bearer;

/// A player gets 20 edits a second in a room, and can save up five seconds of that.
pub(super) const EDIT_COST: Duration = Duration::from_millis(50);
pub(super) const BURST: Duration = Duration::from_secs(5);

impl Room {
    /// Stores the event that `judge` makes of the room as it is now, unless this `id` has been stored before.
    pub(super) async fn submit(
        self: &Arc<Self>,
        bearer: &Bearer,
        id: RequestId,
        cost: Duration,
        judge: impl Fn(&Replica, &Player) -> Result<Event, Refusal> + Send + Sync + 'static,
    ) -> Result<Stored, Refusal> {
        bearer.check_expiry()?;
        let (_in_flight, started, judge) = (self.instance.begin_write()?, Instant::now(), Arc::new(judge));
        // Few at a time, so that few are judged before the budget has seen what the others cost.
        let _turn = self.writers.acquire().await;
        loop {
            let (judge, player) = (judge.clone(), bearer.player.clone());
            let (event, basis) =
                self.read(move |replica| (judge(replica, &player), replica.timeline.position)).await?;
            let quota = Quota { cost, burst: BURST };
            let event = match event {
                Ok(event) => event,
                // Its first try may be what now stands in its way.
                Err(refusal) => return self.stored_before(bearer, &id, basis).await.ok_or(refusal),
            };
            let (body, schedule) = (&event.encode(), event.schedule());
            let entry = Append { player: &bearer.player.id, id: &id.0, body, basis, quota, schedule };
            match self.instance.store.append(&self.id, entry).await {
                Err(StoreError::Stale) => continue,
                appended => {
                    let position = appended.map_err(Refusal::counting("edits"))?;
                    self.instance.metrics.edit_seconds.observe(started.elapsed().as_secs_f64());
                    return Ok(Stored { position: position.sequence.to_string() });
                }
            }
        }
    }

    /// A store looks at the id first, so an entry whose basis was never in the log can only find its first try.
    async fn stored_before(&self, bearer: &Bearer, id: &RequestId, head: Position) -> Option<Stored> {
        let (player, basis) = (&bearer.player.id, Position { token: head.token ^ 1, ..head });
        let entry = Append { player, id: &id.0, body: &[], basis, quota: Quota::FREE, schedule: None };
        let position = self.instance.store.append(&self.id, entry).await.ok()?;
        Some(Stored { position: position.sequence.to_string() })
    }
}

pub(super) fn shut_out() -> Refusal {
    Refusal::forbidden("the room's owner has shut you out")
}
