//! A room's share of this instance's memory and processor time.
//!
//! A budget never changes a replay. A room that is over it is paused through its log, and refuses what would
//! cost more. The generations that were in the log before the pause still happen, and clocks add few ahead.

use std::sync::Arc;
use std::time::Duration;

use axum::http::StatusCode;

use crate::instance::Instance;
use crate::refusal::Refusal;
use crate::store::Allowance;

/// A room can save up its share of this much time.
const BURST: Duration = Duration::from_secs(4);
/// A room that takes less than this runs even when the instance's memory is used up.
const SMALL_ROOM_BYTES: u64 = 256 << 10;

pub(super) struct Budget {
    instance: Arc<Instance>,
    time: Allowance,
    bytes: u64,
}

impl Budget {
    pub fn new(instance: Arc<Instance>, bytes: u64) -> Self {
        let mut budget = Self { instance, time: Allowance::default(), bytes: 0 };
        budget.charge(Duration::ZERO, bytes);
        budget
    }

    /// Notes the processor time that the room has just used, and the memory that it takes now.
    pub fn charge(&mut self, used: Duration, bytes: u64) {
        self.time.charge(used * 100 / self.instance.config.room_cpu.max(1));
        self.instance.metrics.room_bytes.inc_by(bytes as i64 - self.bytes as i64);
        self.bytes = bytes;
    }

    /// Why the room has to pause, if it has to.
    pub fn excess(&self) -> Option<&'static str> {
        let is_late = self.time.debt() > BURST;
        self.lack_of_memory()
            .or(is_late.then_some("it needs more processor time than a room gets; try a lower speed"))
    }

    pub fn check_memory(&self) -> Result<(), Refusal> {
        self.lack_of_memory()
            .map_or(Ok(()), |why| Err(Refusal::new(StatusCode::CONFLICT, format!("the room is full: {why}"))))
    }

    pub fn check_time(&self) -> Result<(), Refusal> {
        match self.time.debt().saturating_sub(BURST) {
            Duration::ZERO => Ok(()),
            wait => Err(Refusal::too_many("costly changes in this room", wait)),
        }
    }

    fn lack_of_memory(&self) -> Option<&'static str> {
        if self.bytes > self.instance.config.room_memory {
            return Some(
                "the pattern has outgrown a room's memory; erase some of it, rewind, or run it on your own machine with `lifeloom serve FILE`",
            );
        }
        (self.bytes > SMALL_ROOM_BYTES && self.instance.is_short_of_memory())
            .then_some("the server has no memory to spare for a large pattern just now")
    }
}

impl Drop for Budget {
    fn drop(&mut self) {
        self.charge(Duration::ZERO, 0);
    }
}
