//! What the latest edits have changed, so that their players can take them back. None of this is stored: an instance
//! learns it from replaying the log.

use std::collections::VecDeque;

use super::work::Difference;

const MOST_EDITS: usize = 20_000;
/// They take at most this part of a room's memory, but the latest is always kept.
const MEMORY_DIVISOR: u64 = 4;

pub(super) struct Receipts {
    /// The oldest first.
    kept: VecDeque<Receipt>,
    bytes: u64,
    most_bytes: u64,
}

struct Receipt {
    sequence: u64,
    player: String,
    differences: Box<[Difference]>,
}

impl Receipt {
    fn bytes(&self) -> u64 {
        (size_of::<Self>() + self.player.len() + size_of_val(&*self.differences)) as u64
    }
}

impl Receipts {
    pub fn new(room_memory: u64) -> Self {
        Self { kept: VecDeque::new(), bytes: 0, most_bytes: room_memory / MEMORY_DIVISOR }
    }

    pub fn add(&mut self, sequence: u64, player: String, differences: Vec<Difference>) {
        let receipt = Receipt { sequence, player, differences: differences.into() };
        self.bytes += receipt.bytes();
        while (self.bytes > self.most_bytes || self.kept.len() >= MOST_EDITS)
            && let Some(oldest) = self.kept.pop_front()
        {
            self.bytes -= oldest.bytes();
        }
        self.kept.push_back(receipt);
    }

    /// What a player's edit at this place in the log changed.
    pub fn find(&self, sequence: u64, player: &str) -> Option<&[Difference]> {
        let receipt =
            &self.kept[self.kept.binary_search_by_key(&sequence, |receipt| receipt.sequence).ok()?];
        (receipt.player == player).then_some(&receipt.differences)
    }
}
